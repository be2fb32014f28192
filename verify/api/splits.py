"""`verify.split`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from verify.api.derivations import DOCUMENTS, FORMATS
from verify.derivation.counts import CountSteps, CountTable, count_steps
from verify.derivation.presentation import Presentation
from verify.errors import unknown_name
from verify.exact import Exact
from verify.formulas.syntax import Base
from verify.reports.derivation import html
from verify.reports.derivation.counts import count_handout, count_json
from verify.reports.derivation.drawing import DRAWINGS, drawing
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.text import text
from verify.trees.given_counts import read_counts
from verify.wording import Message

_WRITERS = DOCUMENTS | {"text": text}


@dataclass(frozen=True, eq=False, repr=False)
class WorkedSplit:
    """The working of one split. It prints as text, and typesets itself in a notebook."""

    _steps: CountSteps
    _lang: str

    @property
    def measures(self) -> dict[str, Exact]:
        """The exact results by name, such as "entropy", "gain" and "gini_index"."""
        workings = (working for run in self._steps.workings.values() for working in run)
        return {w.quantity.value: w.value for w in workings if w.branch is None}

    def render(self, format: str = "text") -> str:
        """The working as "text", "md", "html", "tex" or "json", or a picture as "svg" or "dot"."""
        if format in _WRITERS:
            return _WRITERS[format](count_handout(self._steps, self._lang))
        if format == "json":
            return count_json(self._steps) + "\n"
        if format not in DRAWINGS:
            raise unknown_name(Message("derive.format"), format, FORMATS)
        return drawing(self._steps.table.tree, format, self._lang) + "\n"

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return html.fragment(count_handout(self._steps, self._lang))


def split(
    counts: Any,
    *,
    branches: Iterable[object] | None = None,
    classes: Iterable[object] | None = None,
    attribute: str | None = None,
    error: bool = False,
    chi2: bool = False,
    lang: str = "en",
    notation: str = "zhou",
    places: int = 3,
    base: Base = 2,
    carry: bool = False,
    closed_forms: bool = False,
    title: str | None = None,
) -> WorkedSplit:
    """Work out one split from its class counts, with a row for each branch, or one node's.

    counts: what `gain` or `entropy` takes. A dict of branches, a pandas crosstab or a Series
        brings its names along.
    branches, classes, attribute: names to show.
    error, chi2: also the misclassification rate, or Pearson's χ².
    The other keywords are as for `derive`.

    >>> split({"sunny": [2, 3], "overcast": [4, 0], "rain": [3, 2]}).measures["gain"].round(3)
    Decimal('0.247')
    """
    words = Prose(lang, ("split",))
    options = Presentation(
        places=places,
        notation=notation,
        base=base,
        carry=carry,
        title=title,
        closed_forms=closed_forms,
    )
    given = read_counts(counts)
    rows = tuple(given.rows)
    width = len(rows[0]) if rows else 0
    own_branches = given.branches or range(1, len(rows) + 1)
    own_classes = given.classes or [words.text("class", n=n + 1) for n in range(width)]
    name = given.attribute if attribute is None else attribute
    table = CountTable(
        rows,
        _names(own_branches if branches is None else branches),
        _names(own_classes if classes is None else classes),
        None if name is None else str(name),
        None if given.target is None else str(given.target),
    )
    return WorkedSplit(count_steps(table, options, error, chi2), lang)


def _names(given: Iterable[object]) -> tuple[str, ...]:
    if isinstance(given, str):
        return tuple(name.strip() for name in given.replace("，", ",").split(","))
    return tuple(map(str, given))
