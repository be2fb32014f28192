"""`verify.derive`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Unpack

from verify.api.tables import table_of
from verify.api.trees import Tree, grow
from verify.data.loader import load_cases, make_case
from verify.data.table import Case, Table
from verify.derivation.builder import derive_steps
from verify.derivation.holdout import held_out
from verify.derivation.numbering import Numbering
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Steps
from verify.errors import InputError, unknown_name
from verify.exact import rational
from verify.formulas.syntax import Base
from verify.reports.derivation import html
from verify.reports.derivation.chapter import chapter
from verify.reports.derivation.drawing import DRAWINGS, drawing
from verify.reports.derivation.markdown import markdown
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.record import derivation_json
from verify.reports.derivation.tex import tex
from verify.trees.keywords import RuleKeywords
from verify.trees.pruning.reduced_error import Method
from verify.trees.rules import Rules, rule_set
from verify.wording import Message

DOCUMENTS = {"md": markdown, "html": html.page, "tex": tex}
FORMATS = (*DOCUMENTS, "json", *DRAWINGS)


@dataclass(frozen=True, eq=False, repr=False)
class Derivation:
    """A tree with its working. It prints as Markdown, and typesets itself in a notebook."""

    tree: Tree
    _lang: str
    _options: Presentation
    _held_out: tuple[int, ...]
    _validation: tuple[Case, ...]
    _case: Case | None

    @cached_property
    def _steps(self) -> Steps:
        return derive_steps(self.tree, self._options, self._held_out, self._validation, self._case)

    def render(self, format: str = "md") -> str:
        """The working as "md", "html", "tex" or "json", or the tree as "text", "svg" or "dot"."""
        if format in DRAWINGS:
            return (
                drawing(self.tree, format, self._lang, self._case, places=self._options.places)
                + "\n"
            )
        if format == "json":
            return derivation_json(self._steps, self._lang) + "\n"
        if format not in DOCUMENTS:
            raise unknown_name(Message("derive.format"), format, FORMATS)
        return DOCUMENTS[format](chapter(self._steps, self._lang))

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Derivation of {self.tree.table.name} by {self.tree.rules.name}>"

    def _repr_html_(self) -> str:
        return html.fragment(chapter(self._steps, self._lang))


def derive(
    data: Any,
    rules: str | Rules | None = None,
    *,
    lang: str = "en",
    title: str | None = None,
    places: int = 3,
    notation: str = "zhou",
    base: Base = 2,
    carry: bool = False,
    closed_forms: bool = True,
    tables_only: bool = False,
    node: int | str | None = None,
    depth: int | None = None,
    full: bool = False,
    validation: Any = None,
    seed: int | None = None,
    prune: Method | None = None,
    prune_on_equal: bool = False,
    classify: Mapping[str, object] | Sequence[object] | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Derivation:
    """Grow a tree on `data` and show the working. `data` is what `load` takes, or a grown tree.

    rules, overrides: as for `grow`; by default "id3".
    lang, notation, title: "en" or "zh"; "zhou", "lihang" or "mitchell"; the heading.
    closed_forms: whether exact forms such as log₂(3) − 2/3 are given beside the decimals.
    places, base, carry: decimal places; the logarithms' base, or "e"; whether rounded terms are
        carried forward, as in the books.
    tables_only, node, depth, full: results without working; one node, by number or by path;
        nodes down to a depth, counted from `node` if that is given; no limit on the length.
    validation, seed: row numbers, another table or file, or a share such as 0.3 and its seed.
    prune, prune_on_equal: "pre" or "post"; whether the tree also changes at equal accuracy.
    classify: a new row, whose way down the tree is shown.

    >>> print(derive("weather", max_depth=1).render("text"), end="")
    play  (no: 5, yes: 9)
    ├─ outlook = sunny → no  (no: 3, yes: 2)
    ├─ outlook = overcast → yes  (yes: 4)
    └─ outlook = rain → yes  (no: 2, yes: 3)
    """
    Prose(lang)  # refuses an unknown language before any work is done
    table = data.table if isinstance(data, Tree) else table_of(data)
    options = Presentation(
        places,
        notation,
        base,
        carry,
        tables_only,
        node,
        depth,
        full,
        title,
        closed_forms,
        len(table),
    )
    chosen = data.rules if isinstance(data, Tree) else rule_set(rules or "id3", **overrides)
    rows, cases = _validation(table, validation, seed, chosen)
    case = None if classify is None else make_case(classify, table)
    if isinstance(data, Tree):
        if rules is not None or overrides:
            raise InputError(Message("derive.keeps its rules"))
        tree, (rows, cases) = data, _held_out_of(data, rows, cases)
    else:
        apart = set(rows)
        train = [table.row_id(row) for row in range(len(table)) if row not in apart]
        tree = grow(table, chosen, train=train if rows else None)
    if prune is not None:
        if tree.pruning:
            raise InputError(Message("derive.pruned already"))
        if not cases:
            raise InputError(Message("derive.needs validation"))
        tree = tree.prune(prune, cases, on_equal=prune_on_equal)
    elif prune_on_equal:
        raise InputError(Message("derive.on equal alone"))
    if node is not None:
        Numbering.of(tree).find(node)  # refuses a wrong name now, and not when it is first shown
    return Derivation(tree, lang, options, rows, cases, case)


def _validation(
    table: Table, given: Any, seed: int | None, rules: Rules
) -> tuple[tuple[int, ...], tuple[Case, ...]]:
    """The rows of the table to hold out, and all the validation cases."""
    if isinstance(given, float | Fraction | Decimal | int):
        share = rational(str(given))
        if not 0 < share < 1:
            raise InputError(Message("derive.share range", given=given))
        rows = held_out(table, share, seed or 0, by_class=not rules.scoring.regression)
    elif seed is not None:
        raise InputError(Message("derive.seed alone"))
    elif given is None:
        return (), ()
    elif _all_are(given):
        raise InputError(Message("derive.no rows named"))
    elif _all_are(given, Case):
        return (), tuple(given)
    elif _all_are(given, str, int):
        rows = table.rows(given)
    else:
        return (), load_cases(given, table)
    return rows, tuple(map(table.case, rows))


def _all_are(given: Any, *kinds: type) -> bool:
    items: Iterable[object] = given
    return isinstance(given, list | tuple | set | range) and all(
        isinstance(i, kinds) for i in items
    )


def _held_out_of(
    tree: Tree, rows: tuple[int, ...], cases: tuple[Case, ...]
) -> tuple[tuple[int, ...], tuple[Case, ...]]:
    """A grown tree is tested on the rows that it was pruned on, or else did not see."""
    table, training = tree.table, set(tree.sample.rows)
    if seen := [table.row_id(row) for row in rows if row in training]:
        raise InputError(Message("derive.trained on", row=seen[0]))
    if cases:
        return rows, cases
    unseen = [row for row in range(len(table)) if row not in training and table.case(row).weight]
    cases = tuple(map(table.case, unseen))
    if tree.pruning and tree.pruning.before.cases != cases:
        return (), tree.pruning.before.cases
    return tuple(unseen), cases
