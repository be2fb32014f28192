"""`verify.derive`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, Unpack, cast, get_args

from verify.api import trees
from verify.api.tables import table_of
from verify.api.trees import BoostedTrees, Tree
from verify.api.validation_rows import held_out_of, validation_rows
from verify.data.loader import make_case
from verify.data.table import Case
from verify.derivation.boosting import BoostingSteps, boosting_steps
from verify.derivation.builder import derive_steps
from verify.derivation.numbering import Numbering
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Steps
from verify.errors import InputError, unknown_name
from verify.formulas.syntax import Base
from verify.reports.derivation import html
from verify.reports.derivation.blocks import Handout, Paragraph
from verify.reports.derivation.chapter import boosting, chapter, if_then, what_if
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.derivation.drawing import DRAWINGS, boosted_drawing, drawing
from verify.reports.derivation.markdown import markdown
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.record import boosting_json, derivation_json
from verify.reports.derivation.tex import tex
from verify.reports.derivation.text import text
from verify.trees.forcing import Force, node_where
from verify.trees.keywords import RuleKeywords, Setting
from verify.trees.pruning.cost_complexity import PruningPath, Ties
from verify.trees.rules import Rules, rule_set
from verify.trees.training_rows import suited
from verify.wording import Message

DOCUMENTS = {"md": markdown, "html": html.page, "tex": tex}
FORMATS = (*DOCUMENTS, "json", *DRAWINGS)


Pruning: TypeAlias = Literal["pre", "post", "cost-complexity"]


@dataclass(frozen=True, eq=False, repr=False)
class Derivation:
    """A tree with its working. It prints as Markdown, and typesets itself in a notebook."""

    tree: Tree
    """Under boosting, that of the first round."""
    _lang: str
    _options: Presentation
    _held_out: tuple[int, ...]
    _validation: tuple[Case, ...]
    _case: Case | None
    _path: PruningPath | None = None
    boosted: BoostedTrees | None = None

    @cached_property
    def _steps(self) -> Steps | BoostingSteps:
        given = self._options, self._held_out, self._validation, self._case
        if self.boosted:
            return boosting_steps(self.boosted, *given)
        return derive_steps(self.tree, *given, self._path)

    def _handout(self) -> Handout:
        if isinstance(self._steps, BoostingSteps):
            return boosting.chapter(self._steps, self._lang)
        return chapter(self._steps, self._lang)

    def render(self, format: str = "md") -> str:
        """The working as "md", "html", "tex" or "json", or the tree as "text", "svg" or "dot"."""
        if format in DRAWINGS:
            return self._drawing(format)
        if format in DOCUMENTS:
            return DOCUMENTS[format](self._handout())
        if format != "json":
            raise unknown_name(Message("derive.format"), format, FORMATS)
        if isinstance(self._steps, BoostingSteps):
            return boosting_json(self._steps, self._lang) + "\n"
        return derivation_json(self._steps, self._lang) + "\n"

    def _drawing(self, form: str) -> str:
        lang, options = self._lang, self._options
        if self.boosted:
            return boosted_drawing(self.boosted, form, lang, self._case, options.places) + "\n"
        drawn = drawing(self.tree, form, lang, self._case, places=options.places) + "\n"
        if form == "text" and (options.if_then or self.tree.forced):
            # As the tree is whole in this format, so are its rules.
            whole = replace(options, full=True, node=None, depth=0, tables_only=True)
            writer = Writer(derive_steps(self.tree, whole, self._held_out, self._validation), lang)
            for section in (*what_if.sections(writer), *if_then.sections(writer)):
                results = (block for block in section.blocks if not isinstance(block, Paragraph))
                drawn += "\n" + text(Handout(section.title, tuple(results), lang))
        return drawn

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Derivation of {self.tree.table.name} by {self.tree.rules.name}>"

    def _repr_html_(self) -> str:
        return html.fragment(self._handout())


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
    prune: Pruning | None = None,
    prune_on_equal: bool = False,
    tied_links: Ties = "together",
    summed_risk: bool = False,
    force: Force | None = None,
    chi_square: bool = False,
    if_then: bool = False,
    boost: int | None = None,
    learning_rate: Setting = 1,
    boost_from: Literal["zero", "mean"] = "zero",
    classify: Mapping[str, object] | Sequence[object] | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Derivation:
    """Grow a tree on `data` and show the working. `data` is what `grow` takes, or a grown tree.

    rules, overrides: as for `grow`; by default "id3".
    lang, notation, title: "en" or "zh"; "zhou", "lihang" or "mitchell"; the heading.
    closed_forms: whether exact forms such as log₂(3) − 2/3 are given beside the decimals.
    places, base, carry: decimal places; the logarithms' base, or "e"; whether rounded terms are
        carried forward, as in the books.
    tables_only, node, depth, full: results without working; one node, by number or by path;
        nodes down to a depth, counted from `node` if that is given; no limit on the length.
    validation, seed: row numbers, another table or file, or a share such as 0.3 and its seed.
    prune, prune_on_equal: "pre", "post" or "cost-complexity"; whether under the first two the
        tree also changes at equal accuracy.
    tied_links, summed_risk: under the last, whether tied links go "together" or "one-by-one";
        whether risks are sums, not shares of the training weight.
    force: splits to take whatever they score, as for `grow`.
    chi_square, if_then: add each split's χ²; add the tree as if-then rules.
    boost, learning_rate, boost_from: rounds of boosted regression trees, stumps unless
        `max_depth` is given; the factor on each; whether to start from "zero" or the "mean".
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
        rows=len(table),
        chi_square=chi_square,
        if_then=if_then,
    )
    is_boosted, by_links = boost is not None, prune == "cost-complexity"
    _refuse_alone(
        "--boost", is_boosted, learning_rate=learning_rate != 1, boost_from=boost_from != "zero"
    )
    _refuse_alone("--prune pre|post", prune in ("pre", "post"), prune_on_equal=prune_on_equal)
    _refuse_alone(
        "--prune cost-complexity",
        by_links,
        tied_links=tied_links != "together",
        summed_risk=summed_risk,
    )
    if isinstance(data, Tree) and (rules is not None or overrides or force or is_boosted):
        raise InputError(Message("derive.keeps its rules"))
    default = "cart-regression" if is_boosted else "id3"
    chosen = data.rules if isinstance(data, Tree) else rule_set(rules or default, **overrides)
    chosen = chosen if isinstance(data, Tree) or "criterion" in overrides else suited(chosen, table)
    if chi_square and chosen.scoring.regression:
        raise InputError(Message("derive.chi needs classes"))
    rows, cases = validation_rows(table, validation, seed, chosen)
    case = None if classify is None else make_case(classify, table)
    apart = set(rows)
    train = [table.row_id(row) for row in range(len(table)) if row not in apart] if rows else None
    if boost is not None:
        of_one_tree = {"node": node, "depth": depth, "prune": prune, "force": force or None}
        for name, value in (of_one_tree | {"if-then": if_then or None}).items():
            if value is not None:
                raise InputError(Message("derive.not boosted", flag=f"--{name}"))
        model = trees.boost(
            table,
            boost,
            rules or default,
            learning_rate=learning_rate,
            start=boost_from,
            leaf_places=places if carry else None,
            train=train,
            **overrides,
        )
        first = cast(Tree, model.rounds[0].tree)
        return Derivation(
            first, lang, replace(options, carry=False), rows, cases, case, None, model
        )
    if isinstance(data, Tree):
        tree, (rows, cases) = data, held_out_of(data, rows, cases)
    else:
        tree = trees.grow(table, rules or default, train=train, force=force, **overrides)
    if node is not None:
        tree, number = _with_node(tree, node)
        options = replace(options, node=number)
    path = None
    if prune is not None and (tree.pruning or tree.selection):
        raise InputError(Message("derive.pruned already"))
    if by_links:
        path = tree.pruning_path(ties=tied_links, summed=summed_risk)
        tree = tree.selected(path, cases) if cases else tree
    elif prune is not None:
        if not cases and prune in get_args(Pruning):
            raise InputError(Message("derive.needs validation"))
        tree = tree.prune(prune, cases, on_equal=prune_on_equal)
    return Derivation(tree, lang, options, rows, cases, case, path)


def _refuse_alone(needed: str, is_given: bool, **given: bool) -> None:
    for name in (name for name in given if given[name] and not is_given):
        flag = "--" + name.replace("_", "-")
        raise InputError(Message("derive.goes with", flag=flag, needed=needed))


def _with_node(tree: Tree, node: int | str) -> tuple[Tree, int]:
    """The node's number, in this tree or else in one that is forced to have such a node."""
    numbering = Numbering.of(tree)
    try:
        return tree, numbering.numbers[numbering.find(node)]
    except InputError:
        if not isinstance(node, str) or node.strip().isdecimal() or tree.pruning or tree.selection:
            raise
    position = node_where(numbering.grown, node)
    if position not in numbering.numbers:
        earlier = (",".join(split.position.children[0].path()) for split in tree.forced)
        tree = Tree.grown(tree.sample, tree.rules, [*earlier, node])
        numbering = Numbering.of(tree)
        position = node_where(numbering.grown, node)
    return tree, numbering.numbers[position]
