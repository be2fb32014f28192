"""Which column of a printed table is the target."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from verify.posts.mentions.counts import NEGATIVE, POSITIVE
from verify.trees.criteria import CRITERIA

_CLASS_NAME = re.compile(
    r"(?i)(?<![a-z])(?:class|label|target|play|decision|outcome|buys|approv|default)|^y$"
    r"|好瓜|类别|分类|标签|标记|^(?:result|结果)"
)
REGRESSION = re.compile(
    r"(?i)regression.tree|(?:variance|deviation).reduction|reduction in variance|squared error"
    r"|\b(?:SDR|SSE|MSE|RSS)\b|回归树|提升树|平方(?:损失|误差)|均方误差|标准差"
)
_AMOUNT = re.compile(r"-?\d{1,12}(?:\.\d{1,12})?")
_BEFORE_A_BAR = re.compile(r"\( ?([^\W\d]\w{1,40}) ?\|")
"""The `mode` of `H(mode | rain)`."""
_DECIMAL = re.compile(r"(?<![\d.])(\d?)\.(\d{2,5})")
_WEIGHT_BY_PLACES = {5: 3, 4: 3, 3: 2, 2: 1}


def amount_column(columns: Mapping[str, Sequence[str]], words: str) -> str | None:
    """The last, if it holds many different numbers and the post speaks of regression."""
    *others, last = columns
    cells = columns[last]
    is_amount = all(map(_AMOUNT.fullmatch, cells)) and 2 * len(set(cells)) > len(cells) > 4
    has_class = any(_CLASS_NAME.search(name) for name in others)
    return last if is_amount and not has_class and REGRESSION.search(words) else None


def class_column(
    columns: Mapping[str, Sequence[str]], times: Sequence[int], words: str
) -> str | None:
    """As declared, by its name, or else the last, unless the post's figures fit the first or the
    last far better. `times` says how often each row counts."""
    repeating = [
        n for n, cells in columns.items() if 1 < len(set(cells)) <= max(len(cells) * 0.6, 2)
    ]
    last = list(columns)[-1]
    questions = [name for name in columns if name.endswith("?")]
    named = [name for name in repeating if _CLASS_NAME.search(name) or [name] == questions]
    # Y is the class beside x₁ and x₂, but an attribute between X and Z.
    named = [name for name in named if name != "Y" or "Z" not in columns]
    declared = [name for name in repeating if _is_declared(name, words)]
    if len(declared) == 1:
        return declared[0]
    possible = [name for name in repeating if name in named or _may_be_labels(columns[name])]
    unscored = [name for name in possible if not _is_scored(name, words)]
    usual = next((name for name in reversed(named) if name in unscored), None)
    usual = usual or (last if last in possible else None)
    conditioned = set(unscored).intersection(_BEFORE_A_BAR.findall(words))
    if len(columns) < 3:
        return usual
    if len(conditioned) == 1 and usual not in named:
        usual = conditioned.pop()

    def figures(name: str | None) -> set[float]:
        others = [columns[other] for other in repeating if other != name]
        found = _figures(columns[name], others, times) if name else ()
        return {round(figure, 9) for figure in found}

    for rival in (n for n in (last, *possible[:1]) if n != usual and n in unscored):
        # The gain between the two is the same whichever is the class.
        first, second = figures(rival), figures(usual)
        # A name such as `class`, or an answer in each row, is as good as a figure at three places.
        is_marked = usual in named or (
            usual and _are_answers(columns[usual]) > _are_answers(columns[rival])
        )
        support = _support(second - first, words) + _WEIGHT_BY_PLACES[3] * bool(is_marked)
        if _support(first - second, words) > 2 * support:
            return rival
    return usual


def _are_answers(cells: Sequence[str]) -> bool:
    """Yes and no, or a word and its denial."""
    short, *others = sorted({cell.casefold() for cell in cells}, key=len)
    return len(others) == 1 and (
        others[0].endswith(short) or {short, *others} <= {*POSITIVE, *NEGATIVE}
    )


def _may_be_labels(cells: Sequence[str]) -> bool:
    """Numbers that stand for classes start at about 0; others count or measure."""
    if all(map(str.isdecimal, cells)):
        return max(map(int, cells)) <= len(set(cells)) + 2
    return not any("." in cell or "/" in cell for cell in cells)


def _is_declared(name: str, words: str) -> bool:
    before = r"(?:(?i:target|class|label)(?: variable| attribute)? is|[Pp]redict(?:ing)?"
    before += r"|目标(?:变量|属性)?[为是]|预测)"
    after = (
        r"(?:is|as|be) (?:the|our) (?i:target|class|label)\b|作?[为是](?:类标|类别标|目标[变属])"
    )
    own = re.escape(name)
    patterns = (
        rf"{before}[\s*$`\"“]*{own}(?![A-Za-z])",
        rf"(?<![A-Za-z]){own}[\s*$`\"”]*(?:{after})",
    )
    return any(re.search(pattern, words) for pattern in patterns)


def _is_scored(name: str, words: str) -> bool:
    """As in `Gain(D, name)`, `Gain(name)` and `Gini(D, name)`. `Gini(name)` may be the class's."""
    first = r"[^(),]{1,12}, ?"
    score = rf"(?:[Gg]ain|IG|\bg)\W{{0,2}}\((?:{first})?|Gini\w{{0,6}}\({first}"
    return bool(re.search(rf"(?:{score}){re.escape(name)}\)", words))


def _figures(
    labels: Sequence[str], attributes: Sequence[Sequence[str]], times: Sequence[int]
) -> Iterator[float]:
    """The impurities and scores at the root."""
    splits = []
    for cells in ([""] * len(labels), *attributes):
        branches: dict[str, Counter[str]] = {}
        for value, label, count in zip(cells, labels, times, strict=True):
            branches.setdefault(value, Counter())[label] += max(count, 1)
        splits.append([tuple(branch.values()) for branch in branches.values()])
    for criterion in (CRITERIA["entropy"](), CRITERIA["gini"]()):
        yield (before := float(criterion.impurity(splits[0][0])))
        for split in splits[1:]:
            yield (after := float(criterion.index(split)))
            yield before - after


def _support(figures: set[float], words: str) -> int:
    """How many of them the post prints, rounded or cut off. 0, 0.5 and 1 are everywhere."""
    printed = _decimals(words)
    return sum(
        max(
            weight * (f"{figure:.{places}f}" in printed or f"{figure:.9f}"[: places + 2] in printed)
            for places, weight in _WEIGHT_BY_PLACES.items()
        )
        for figure in figures
        if round(figure * 2, 6) % 1
    )


@lru_cache(maxsize=1)
def _decimals(words: str) -> frozenset[str]:
    return frozenset(f"{whole or 0}.{places}" for whole, places in _DECIMAL.findall(words))
