"""Rows counted by class, in the many ways of saying `4 yes, 2 no`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Number
from verify.posts.formats.blocks import IDEOGRAPH

POSITIVE = (
    *("yes", "positive", "pos", "true", "是", "正", "正例", "正类", "正样本", "好瓜"),
    *"+py",
)
NEGATIVE = (
    *("no", "negative", "neg", "false", "否", "反", "负", "反例", "负例", "负类", "反类"),
    *("负样本", "反样本", "坏瓜", "-", "n"),
)
_ROWS = (
    r"(?:samples?|examples?|instances?|rows?|cases?|records?|tuples?|observations?|days?|people"
    r"|items?|elements?|(?:data ?)?points?|occurrences?)"
)
_ROWS_ZH = (
    r"(?:[个条例]?(?:训练)?(?:样本|样例|实例|记录|数据|元组)"
    r"|[个条例人天次名位只封单件份张台辆颗笔户家场篇])"
)
_AMONG = r"[之当]?[中里]面?,?有?"
_WHOLE_FIRST = re.compile(rf"\d+ ?{_ROWS_ZH}{_AMONG}(\d+)")
"""`10人中4人批准`: the 中 is no class, and the 10 is the total."""
_COUNT = (
    r"(?:(?<![\d./_^{A-Za-z])|(?<=\d[PY]))(?<!\d,(?=\d{3}))"
    r"(?P<count>\d{1,7})(?![\d/%]|\.\d|,\d{3}\b)"
)
_OF_ALL = r"(?:(?:out )?of (?:the )?\d+ |of (?:them|which|these) )?"
_VERB = (
    r"(?:(?:are|is|were|of|in|with|from|say|belongs? to|labell?ed(?: as)?"
    r"|为|是(?=\w)|属于)\s*){0,2}"
)
_ITS_SHARE = r"\([\d.]{1,5} ?%\)"
_BETWEEN = re.compile(
    rf"(?:'?e?s\b)?(?:\([^()]{{1,8}}\)| {_ITS_SHARE})?"
    r"[\"'\s,;、/&|]*(?:and|vs\.?|(?<=[A-Z])\+|和|与|及)?\s*(?:有|另外?有?)?\s*"
)
_TOTAL = re.compile(
    rf"(?<![<>≤≥…~-])(?<![<>≤≥] ){_COUNT}\s*(?:{_ROWS}|{_ROWS_ZH})?\s*(?:[(:\[→]"
    rf"|(?<=\D),?\s*(?:其中有?|{_AMONG}|with|of which)?)\s*$"
)
_ANY_LABEL = (
    rf"(?!(?i:and|or|of|out|to|in|is|are|the|bits?|log|x|times)\b|{_ROWS}\b)"
    r"[^\W\d_\u0530-\U0010ffff]{1,20}(?:['-][a-z]+)?(?: (?!and\b|or\b|vs\b)[A-Za-z]{1,20}\b){0,2}?"
    rf"(?=\"?(?: {_ROWS})?\s*(?:[,;.:)\]/→]|(?:and|vs|has|have|gives?)\b|{_ITS_SHARE}, \d|$))"
    rf"|(?:(?![和与及]){IDEOGRAPH}){{1,6}}(?=[\d\W和与及]|$)"
)
_ANY_COUNT_FIRST = re.compile(
    rf"{_COUNT}\s*{_OF_ALL}(?:(?:{_ROWS}|{_ROWS_ZH})\s*)?{_VERB}[\"']?(?P<label>{_ANY_LABEL})"
)
_ANY_LABEL_FIRST = re.compile(
    rf"(?<![^\W\d])[\"']?(?P<label>[^\W\d]{{1,20}}?)[\"']?\s*"
    rf"(?:[:=]|有|(?<={IDEOGRAPH})(?<![第共计有是为])(?=\d+ ?{_ROWS_ZH}))"
    rf"\s*{_COUNT}(?: ?{_ROWS_ZH})?"
    r"(?! *[-+*×] *\d)"
)
_BARE = re.compile(
    rf"(?:(?<![\w\])])|(?<={IDEOGRAPH}))[\[(] ?(\d{{1,7}}(?: ?, ?\d{{1,7}}){{1,9}}) ?[\])]"
    r"(?! ?(?:[+*×/=]|-(?!>)))"
)
_SLASHED = re.compile(
    r"(?<![\d./:、(=+*×A-Za-z-])(?<![=+*×/-] )"
    r"((?:0|[1-9]\d{0,2})(?: ?[/:、] ?(?:0|[1-9]\d{0,2})){2,5})"
    r"(?![\d/:]|、\d|\.\d| ?[-+*×/=])"
)
_PAIR = re.compile(r"(\d{1,4}) ?[:/] ?(\d{1,4})")
_PAIRS = re.compile(rf"{_PAIR.pattern}(?: ?[,;、] ?{_PAIR.pattern})+")
"""A cell that is all pairs, as `4:0, 2:4`."""
_SIGNS_FIRST = re.compile(
    r"(?<![\d)}=+*×/-])(?<![\d)}=+*×/-] )\+(\d{1,7})(?:, ?| |/)-(\d{1,7})(?![\d/.]| ?[-+*×/=](?!>))"
)
_SIGNED = re.compile(r"\{ ?[A-Za-z]?\d{1,4}[+-](?: ?, ?[A-Za-z]?\d{1,4}[+-]){0,200} ?\\?\}")
_LABELS = re.compile(r"[\[{] ?((?:\"?'?[^\W_]{1,8}\"?'? ?, ?){0,60}\"?'?[^\W_]{1,8}\"?'?) ?[\]}]")
_SHARES = re.compile(
    r"(?<![\w\])])[\[({] ?0?\.\d{1,3}(?: ?, ?0?\.\d{1,3}){1,9} ?[\])}](?! ?[-+*×/=])"
    r"|(?<![\d./({=+*×-])(?<![=+*×-] )\b\d{1,3}(?:[/:]|% ?[/:-] ?)\d{1,2}\b%?(?![\d./)}]| *[-+*×=])"
    r"|(?<![\d.])\d\d?% [A-Za-z ]{1,20}(?:,|and|, and) \d\d?% [A-Za-z]+(?: [A-Z]\b)?"
)
_NUMBER = re.compile(r"[\d.]+")
_ITEM = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Counted:
    start: int
    end: int
    counts: tuple[tuple[str, Number], ...]
    total: Number | None = None
    is_certain: bool = True


class CountReader:
    def __init__(self, labels: Iterable[str], text: str, origin: Origin) -> None:
        """`labels` are the classes of the post's tables. Other words that `text` counts side by
        side more than once are classes too."""
        self.origin = origin
        self._lists_rows = any(max(times.values()) > 1 for _, times in _signed_lists(text))
        """`{9+, 5-}` counts rows, unless the post has lists such as `{1-, 2-, 6+}`."""
        names = {name.casefold() for name in (*POSITIVE, *NEGATIVE, *labels)} - set("+-pny")
        names = {name for name in names if name and not name[0].isdigit()} | _recurring(text)
        known = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
        label = rf"(?i:{known})(?:(?=e?s\b)|(?![A-Za-z]))|[A-Z] ?类|类别? ?\d(?=有)"
        label += r"|(?i:class) \w\b|C_?\{?\d\}?"
        self._label = re.compile(rf"(?:{label}|[-+pnPNY])")
        self._count_first = re.compile(
            rf"{_COUNT}(?!为)\s*{_OF_ALL}(?:(?:{_ROWS}|{_ROWS_ZH})\s*)?{_VERB}"
            r"(?:class (?=\"))?[\"']?"
            rf"(?P<label>{label}|(?<=\d)[A-Z]\b|[-+](?! ?[A-Za-z]| *[\d(.{{])|\+(?= \d+-(?! ?\d))"
            r"|(?<=\")[-+]|(?<=\d)[PY](?=\d+N)|(?<=\d)N(?![A-Za-z]))"
            rf"(?:\"? {_ROWS})?"
        )
        self._label_first = re.compile(
            rf"(?<![A-Za-z])(?P<label>{label}|(?<!\d)[-+](?=: ?\d))[\"']?(?:\([^()]{{1,8}}\))?\s*"
            rf"(?:{_ROWS}|实例|样本|的)?(?:数量|个数|数|count)?\s*(?:[:=(]|共?有|为)?\s*{_COUNT}\)?"
            rf"(?:\s*{_ROWS_ZH})?(?! *[-+*×] *\d|、\d+[、,])"
        )

    def is_label(self, text: str) -> bool:
        return bool(self._label.fullmatch(text))

    def counts(self, line: Traced) -> list[Counted]:
        """Each run of counts of different classes. Of two that overlap, the surer is kept."""
        text = line.text
        if not re.search(r"\d|[\[{]", text):
            return []
        known = _runs(self._count_first, text) + _runs(self._label_first, text)
        others = _runs(_ANY_COUNT_FIRST, text) + _runs(_ANY_LABEL_FIRST, text)
        found = [self._counted(line, run) for run in known if run[1:]]
        found.sort(key=lambda counted: (counted.start, -len(counted.counts)))
        unsure = [self._counted(line, run, is_certain=False) for run in others if run[1:]]
        # A list that goes on past the labels that we know may have more classes.
        longer = [
            u for u in unsure for k in found if u.start == k.start and u.counts[len(k.counts) :]
        ]
        signed = _signed_lists(text) if self._lists_rows else ()
        rows = [Counted(*span, _tally(times), None, False) for span, times in signed]
        found = [*rows, *longer, *found, *unsure]
        found = [counted for counted in found if not _is_numbering(counted)]
        for both in _SIGNS_FIRST.finditer(text):
            plus, minus = (self.origin.number(line[slice(*both.span(n))]) for n in (1, 2))
            found.append(Counted(*both.span(), (("+", plus), ("-", minus))))
        found += self._listed(line)
        # A pure node: `4 yes`.
        alone = (run for run in _runs(self._count_first, text) if not run[1:])
        alone = (run for run in alone if not _is_open_range(run[0]))
        found += [self._counted(line, run, is_certain=False) for run in alone]
        kept: list[Counted] = []
        for counted in found:
            if all(counted.end <= other.start or other.end <= counted.start for other in kept):
                kept.append(counted)
        kept.sort(key=lambda counted: counted.start)
        ends = [0, *(counted.end for counted in kept)]
        return [self._with_total(c, line, end) for c, end in zip(kept, ends, strict=False)]

    def single(self, line: Traced) -> tuple[str, Number] | None:
        """A line that is one class's count, such as `Yes = 3`."""
        text = line.stripped("- ,;.。")
        found = self._label_first.fullmatch(text.text) or self._count_first.fullmatch(text.text)
        is_count = found and not _is_open_range(found)
        return (found["label"], self._count(text, found)) if found and is_count else None

    def _counted(self, line: Traced, run: list[re.Match[str]], is_certain: bool = True) -> Counted:
        counts = tuple((item["label"], self._count(line, item)) for item in run)
        (_, first), *others = counts
        # `5 people, 4 stayed, 1 left` starts with its total.
        if not is_certain and others[1:] and re.fullmatch(f"{_ROWS}|{_ROWS_ZH}", run[0]["label"]):
            is_total = first.value == sum(count.value for _, count in others)
            return Counted(run[0].start(), run[-1].end(), tuple(others), first, is_total)
        # So does `strangers: 10, spam 6, ham 4`, after its name.
        is_named = others[1:] and ":" in run[0][0] and ":" not in run[1][0]
        if not is_certain and is_named and first.value == sum(n.value for _, n in others):
            return Counted(run[0].start("count"), run[-1].end(), tuple(others), first)
        return Counted(run[0].start(), run[-1].end(), counts, None, is_certain)

    def _with_total(self, counted: Counted, line: Traced, free: int) -> Counted:
        """A total that the counts add up to shows them to be all the classes."""
        found = _TOTAL.search(line.text, max(free, counted.start - 24), counted.start)
        if not found or counted.total:
            return counted
        total = self._count(line, found)
        adds_up = total.value == sum(count.value for _, count in counted.counts)
        if not (adds_up or counted.is_certain):
            return counted
        # Beside two classes, `3 missing` is no third.
        known = sum(self.is_label(label) for label, _ in counted.counts)
        is_certain = counted.is_certain or known < 2
        return replace(counted, start=found.start(), total=total, is_certain=is_certain)

    def _listed(self, line: Traced) -> Iterator[Counted]:
        """The rows' labels, as in `[N, N, Y]`; shares, as in `80/20`; or bare counts, `[2, 1]`."""
        lists = [(found, Counter(_ITEM.findall(found[1]))) for found in _LABELS.finditer(line.text)]
        # A list with a repeat is of labels, and so is any other that holds only the same ones.
        labels = {
            label
            for _, times in lists
            if times.total() > max(len(times), 2) and _may_be_labels(times)
            for label in times
        }
        for found, times in lists:
            if labels & times.keys() and len(times.keys() - labels) < 2:
                yield Counted(*found.span(), _tally(times), None, all(map(self.is_label, times)))
        pairs = list(_PAIR.finditer(line.text)) if _PAIRS.fullmatch(line.text) else []
        # Shares have one denominator, and are less than 1.
        if any(":" in pair[0] or int(pair[1]) > int(pair[2]) for pair in pairs):
            for pair in pairs:
                counts = tuple(("", self.origin.number(line[slice(*pair.span(n))])) for n in (1, 2))
                yield Counted(*pair.span(), counts, None, is_certain=False)
        for found in _SHARES.finditer(line.text):
            parts = [Fraction(part) for part in _NUMBER.findall(found[0])]
            if sum(parts) in (1, 100) and max(parts) != 1:
                per_mille = (1000 * part / sum(parts) for part in parts)
                counts = tuple(("", Number.exact(part)) for part in per_mille)
                yield Counted(*found.span(), counts, None, is_certain=False)
        for found in (*_BARE.finditer(line.text), *_SLASHED.finditer(line.text)):
            spans = (item.span() for item in _ITEM.finditer(line.text, *found.span(1)))
            counts = tuple(("", self.origin.number(line[a:b])) for a, b in spans)
            # Four or more that only rise are the numbers of rows.
            if len(counts) < 4 or any(a.value >= b.value for (_, a), (_, b) in pairwise(counts)):
                yield Counted(*found.span(), counts, None, is_certain=False)

    def _count(self, line: Traced, found: re.Match[str]) -> Number:
        return self.origin.number(line[slice(*found.span("count"))])


def _tally(times: Counter[str]) -> tuple[tuple[str, Number], ...]:
    return tuple((label, Number.exact(count)) for label, count in times.items())


def _may_be_labels(times: Counter[str]) -> bool:
    """Words, or codes that leave none out. `[2, 8, 0, 2]` and `[2, 1, 1]` are counts."""
    if not any(map(str.isdigit, times)):
        return all(map(str.isalpha, times))
    codes = "".join(sorted(times))
    return codes in "01" or (codes in "0123" and times.total() > len(times) + 2)


def _signed_lists(text: str) -> Iterator[tuple[tuple[int, int], Counter[str]]]:
    return (
        (found.span(), Counter(re.findall("[+-]", found[0]))) for found in _SIGNED.finditer(text)
    )


def _is_open_range(item: re.Match[str]) -> bool:
    """`30+` is an age, and `[4+]` a pure node."""
    return item["label"] == "+" and not item.string.endswith(("[", "("), 0, item.start())


def _is_numbering(counted: Counted) -> bool:
    """`1 good, 2 fair, 3 poor` gives values their codes."""
    numbers = [count.value for _, count in counted.counts]
    return not counted.is_certain and numbers[:3] == [1, 2, 3]


def _runs(pattern: re.Pattern[str], text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    for item in pattern.finditer(text):
        run = runs[-1] if runs else []
        is_next = run and _BETWEEN.fullmatch(text, run[-1].end(), item.start())
        whole = _WHOLE_FIRST.match(text, item.start())
        if whole and not is_next and int(whole[1]) <= int(item["count"]):
            continue
        if is_next and all(item["label"] != other["label"] for other in run):
            run.append(item)
        else:
            runs.append([item])
    return runs


def _starts_with_its_number(run: list[re.Match[str]], leading: dict[str, list[int]]) -> bool:
    """In `分支1里有3正2反` and `分支2里有…`, the 1 and the 2 count nothing."""
    first = run[0]
    if not (run[2:] or first.string[max(first.start() - 1, 0)].isalpha()):
        return False
    return leading[first["label"]][:2] in ([0, 1], [1, 2], [2, 3])


def _recurring(text: str) -> set[str]:
    """Labels that are counted together, with different numbers, in two places. A word that
    counts rows is no class: `7 次打了 5 次` is 5 of 7."""
    seen: dict[frozenset[str], set[tuple[str, ...]]] = {}
    runs = _runs(_ANY_COUNT_FIRST, text)
    leading: dict[str, list[int]] = {}
    for first, *_ in runs:
        leading.setdefault(first["label"], []).append(int(first["count"]))
    # `9 messages, 1 of them spam` has no two classes.
    runs = [run for run in runs if not any(re.search(r"\d of (?:th|wh)", i[0]) for i in run[1:2])]
    for run in (run for run in runs if not _starts_with_its_number(run, leading)):
        labels = frozenset(re.sub(r"(?<=\w{3})s$", "", item["label"].casefold()) for item in run)
        if len(labels) > 1 and not any(re.fullmatch(_ROWS_ZH, label) for label in labels):
            seen.setdefault(labels, set()).add(tuple(item["count"] for item in run))
    return {label for labels, counts in seen.items() if len(counts) > 1 for label in labels}
