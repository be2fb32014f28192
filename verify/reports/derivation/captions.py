"""The short texts that name branches and nodes, alike in prose and in every kind of picture."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from verify.data.table import Column
from verify.derivation.picture import DrawnNode, Picture
from verify.exact import Rational, decimal_text, exact, fraction_text
from verify.reports.derivation.prose import Prose
from verify.reports.formulas.closed_forms import is_short
from verify.trees.nodes import Label
from verify.trees.splits import Cut, Test, threshold_text
from verify.trees.statistics import Moments

MAX_CLASSES_IN_CAPTION = 4
_HAS_MISSING: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()


def weight_text(weight: Rational, places: int = 3) -> str:
    """5, 1/3 or 4+2/3; a rounded decimal after ≈ if the fraction is too long to read."""
    whole, part = divmod(weight, 1)
    if not part:
        return fraction_text(whole)
    if not is_short(part):
        rounded = exact(weight).round(max(places, 3))
        return f"{'' if rounded == weight else '≈'}{rounded:f}"
    return f"{fraction_text(whole)}+{fraction_text(part)}" if whole else fraction_text(part)


def value_text(value: Rational, places: int) -> str:
    """A leaf's value: whole if it is that short, or else rounded, to at least three digits."""
    while value and abs(value) * 10**places < 100:
        places += 1
    rounded = exact(value).round(places)
    return (decimal_text(value) if rounded == value else f"{rounded:f}").replace("-", "−")


def label_text(label: Label, places: int) -> str:
    return label if isinstance(label, str) else value_text(label, places)


def counts_text(
    counts: Sequence[Rational],
    classes: Sequence[str],
    words: Prose,
    most: int | None = MAX_CLASSES_IN_CAPTION,
) -> str:
    """`yes: 9, no: 5`, without the classes that have no rows; for many classes, the total."""
    if most and sum(map(bool, counts)) > most:
        return words.text("in all", n=weight_text(sum(counts)))
    pairs = zip(classes, counts, strict=True)
    return ", ".join(f"{c}: {weight_text(n)}" for c, n in pairs if n) or words.text("no rows")


def missing_alone(test: Test) -> bool:
    return test.unbounded if isinstance(test, Cut) else not test.groups[-1]


def relation(test: Test, branch: int, words: Prose) -> tuple[str, str]:
    if missing_alone(test):
        return ":", words.text("missing" if branch else "known")
    if isinstance(test, Cut):
        return test.signs[branch], threshold_text(test)
    value = test.branch_values()[branch]
    values = (value,) if isinstance(value, str) else value
    return ("=", values[0]) if len(values) == 1 else ("∈", "{" + ", ".join(values) + "}")


def takes_missing(test: Test, branch: int) -> bool:
    """Whether rows with a missing value join this branch's own."""
    return test.gap_branch == branch and not missing_alone(test)


def _or_missing(test: Test, branch: int, words: Prose) -> str:
    if not takes_missing(test, branch):
        return ""
    if test.column not in _HAS_MISSING:
        _HAS_MISSING[test.column] = test.column.missing_count() > 0
    return words.text("or missing") if _HAS_MISSING[test.column] else ""


def condition(test: Test, branch: int, words: Prose) -> str:
    """`纹理 = 清晰`, `密度 ≤ 0.3815` or `income ∈ {low, high}`."""
    sign, value = relation(test, branch, words)
    joint = ": " if sign == ":" else f" {sign} "
    return test.column.name + joint + value + _or_missing(test, branch, words)


def edge_caption(shape: DrawnNode, words: Prose) -> str:
    if shape.above is None:
        return ""
    sign, value = relation(shape.above, shape.branch, words)
    shown = f"{sign} {value}" if sign in "≤><≥" else value
    return shown + _or_missing(shape.above, shape.branch, words)


def node_caption(shape: DrawnNode, picture: Picture, words: Prose) -> list[str]:
    """The attribute or the class, then lines of small print."""
    title = label_caption(shape, picture, words)
    if shape.test and not shape.is_leaf:
        title = shape.test.column.name + "?"
    lines = [title, contents_caption(shape, picture, words)]
    if shape.test and shape.is_leaf:
        lines.append(words.text("was", attribute=shape.test.column.name))
    if shape.hidden:
        lines.append(words.text("more nodes", n=shape.hidden))
    return lines


def label_caption(shape: DrawnNode, picture: Picture, words: Prose) -> str:
    if shape.value is not None:
        return value_text(shape.value, picture.places)
    if shape.label is None:
        return words.text("no class") if picture.classes else "…"
    return picture.classes[shape.label]


def contents_caption(shape: DrawnNode, picture: Picture, words: Prose) -> str:
    statistics = shape.statistics
    if not isinstance(statistics, Moments):
        return "…" if statistics is None else counts_text(statistics, picture.classes, words)
    size = weight_text(statistics.weight)
    return f"n {size[0]} {size[1:]}" if size[0] == "≈" else f"n = {size}"
