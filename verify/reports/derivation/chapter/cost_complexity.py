"""Weakest-link pruning: the risks, each step's links, the sequence of α and the choice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from verify.derivation.attributes import around
from verify.derivation.steps import PathSteps, WeakestLinks
from verify.exact import Exact, exact
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Equations,
    Formula,
    Line,
    Paragraph,
    Plot,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter.definitions import defined, summed
from verify.reports.derivation.chapter.writer import PLOT_PLACES, Writer
from verify.reports.formulas import Equation, Math, boxes
from verify.reports.formulas.boxes import (
    EQUALS,
    MINUS,
    PLUS,
    Scripts,
    Stacked,
    call,
    indexed,
    variable,
)
from verify.reports.formulas.names import size
from verify.trees.nodes import Position
from verify.trees.pruning.cost_complexity import Link, Selection, Subtree
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.quantities import Quantity

MAX_NODES_DRAWN_AT_EACH_STEP = 20
_G, _T, _ALPHA = map(variable, "gtα")
_BRANCH, _ONE = indexed("T", _T), boxes.number("1")


def sections(writer: Writer) -> Iterator[Section]:
    if steps := writer.steps.path:
        yield _Sequence(writer, steps).section()


class _Sequence:
    def __init__(self, writer: Writer, steps: PathSteps) -> None:
        self._writer, self._words, self._steps = writer, writer.words, steps
        self._path, self._selection = steps.path, writer.steps.tree.selection
        self._numbers = writer.steps.numbering.numbers
        chosen = self._selection.chosen.number if self._selection else len(self._path.subtrees)
        self._listed = around(self._path.subtrees, chosen, writer.limits.table_rows)
        self._places = writer.places_to_tell(pairwise(tree.alpha for tree in self._listed))
        self._letter = writer.names.of(Quantity.RISK)[:-1]
        self._worked: dict[Position, int] = {}
        """The number of leaves that each link had when it was last worked out."""

    def section(self) -> Section:
        writer, steps = self._writer, self._steps.steps
        blocks = [*self._about(), *self._risks()]
        if steps.left_out:
            blocks.append(writer.cut("first steps cut", n=steps.left_out))
        blocks += map(self._step, steps)
        blocks.append(Section(self._words.line("sequence"), tuple(self._summary())))
        return Section(self._words.line("ccp_alpha"), tuple(blocks), foldable=True)

    def _node(self, position: Position) -> Math:
        return indexed("t", self._numbers[position])

    def _risk(self, argument: Math) -> Math:
        return call(self._letter, argument)

    def _about(self) -> Iterator[Block]:
        writer, words, risk = self._writer, self._words, self._path.risk
        whole, rows, tree = variable("N"), indexed("D", _T), variable("T")
        own = call(writer.names.of(writer.criterion.impurity_name)[:-1], rows)
        if risk.kind == "errors":
            own = call(variable("E"), _T)
        elif not writer.criterion.is_sum:
            own = size(rows) + boxes.BESIDE + own
        is_summed = risk.whole != writer.steps.tree.sample.weight
        leaf, cost = variable("l"), call((Scripts(self._letter, _ALPHA),), tree)
        symbols = {"t": _T, "risk": self._risk(_T), "errors": own, "rows": rows, "branch": _BRANCH}
        symbols |= {"leaves": size(_BRANCH), "l": leaf, "cost": cost, "alpha": _ALPHA}
        symbols |= {"g": call(_G, _T), "first": indexed("T", 0)}
        named = {key: Formula(math) for key, math in symbols.items()}
        keys = "about risk", f"risk {risk.kind}", *["risk whole"] * (not is_summed), "about links"
        total = writer.stated(whole, exact(risk.whole))
        yield Paragraph(words.join(words.line(key, n=total, **named) for key in keys))
        link = Stacked(self._risk(_T) + MINUS + self._risk(_BRANCH), size(_BRANCH) + MINUS + _ONE)
        yield Equations(
            (
                defined(self._risk(_T), own if is_summed else (Stacked(own, whole),)),
                defined(self._risk(_BRANCH), summed(leaf), self._risk(leaf)),
                defined(cost, self._risk(tree), PLUS, _ALPHA, size(tree)),
                defined(call(_G, _T), (link,)),
            )
        )
        yield words.say("about weakest", **named)

    def _risks(self) -> Iterator[Block]:
        writer, risks = self._writer, self._path.risks
        if writer.options.tables_only or len(risks) > writer.limits.drawn_nodes:
            return
        chains = []
        for position in sorted(risks, key=self._numbers.__getitem__):
            if not position.sample.rows:
                chains.append(writer.result(self._risk(self._node(position)), exact(0)))
                continue
            working = self._path.risk.working(position.sample.statistics)
            chains.append(writer.figures(self._risk(self._node(position)), working, self._places))
        blocks = writer.equations(chains)
        if len(risks) <= MAX_NODES_DRAWN_AT_EACH_STEP:
            blocks = [Beside(tuple(writer.picture(self._path.grown)), tuple(blocks))]
        yield Section(self._words.line("risks"), tuple(blocks))

    def _step(self, step: WeakestLinks) -> Section:
        writer, words, before = self._writer, self._words, step.before
        least = before.weakest[0].strength
        places = writer.places_to_tell((least, link.strength) for link in step.links)
        places = max(places, self._places)
        head = cells(
            words.line("node column"), *map(Formula, (self._risk(_T), self._risk(_BRANCH)))
        )
        head += cells(Formula(size(_BRANCH)), Formula(call(_G, _T)))
        rows = (
            cells(
                Formula(self._node(link.position)),
                *(writer.figure(risk, places) for risk in (link.risk, link.subtree_risk)),
                *(str(link.leaves), writer.figure(link.strength, places)),
            )
            for link in step.links
        )
        marked = frozenset(n for n, link in enumerate(step.links) if link.strength == least)
        table: list[Block] = [Tabular(head, tuple(rows), "lrrrr", marked)]
        if step.links.left_out:
            table.append(writer.cut("links cut", n=step.links.left_out))
        changed = [link for link in step.links if self._worked.get(link.position) != link.leaves]
        self._worked |= {link.position: link.leaves for link in changed}
        chains = [chain for link in changed for chain in self._link(link, before, places)]
        worked = chains and not writer.options.tables_only
        blocks = [Beside(tuple(table), tuple(writer.equations(chains)))] if worked else table
        outcome = Paragraph(self._outcome(step, places))
        if len(self._path.risks) <= MAX_NODES_DRAWN_AT_EACH_STEP:
            tree = writer.picture(self._path.grown, collapsed=step.after.collapsed, whole=False)
            blocks = [*blocks, Beside((outcome,), tuple(tree))]
        else:
            blocks = [*blocks, outcome]
        title = words.line("link step", n=step.after.number, tree=_name(before))
        return Section(title, tuple(blocks))

    def _link(self, link: Link, tree: Subtree, places: int) -> Iterator[Equation]:
        writer, node = self._writer, self._node(link.position)
        own, below = self._risk(node), self._risk(indexed("T", node))
        if link.leaves <= writer.limits.worked_branches:
            ends = list(leaves_of(link.position, tree))
            working = self._path.risk.subtree_working(end.sample.statistics for end in ends)
            named = boxes.joined(PLUS, (self._risk(self._node(end)) for end in ends))
            chain = writer.figures(below, working, places, closed=False)
            yield replace(chain, steps=((EQUALS, named), *chain.steps))
        named = (Stacked(own + MINUS + below, boxes.number(str(link.leaves)) + MINUS + _ONE),)
        chain = writer.figures(call(_G, node), link.working, places)
        yield replace(chain, steps=((EQUALS, named), *chain.steps))

    def _nodes(self, positions: Sequence[Position]) -> str:
        numbers = sorted(map(self._numbers.__getitem__, positions))
        return self._words.listed(map(str, numbers), self._writer.limits.row_ids)

    def _outcome(self, step: WeakestLinks, places: int) -> Line:
        words, after = self._words, step.after
        weakest = [link.position for link in step.before.weakest]
        alpha = self._writer.stated(indexed("α", after.number), after.alpha, places)
        key = "weakest link" if len(weakest) == 1 else "weakest links"
        lines = [words.line(key, nodes=self._nodes(weakest), alpha=alpha, g=Formula(call(_G, _T)))]
        if len(weakest) > 1:
            lines.append(words.line(f"links {self._path.ties}"))
        cut = self._nodes(after.cut)
        gives = words.line("gives", n=len(after.cut), nodes=cut, tree=_name(after), k=after.leaves)
        return words.join([*lines, gives])

    def _summary(self) -> Iterator[Block]:
        writer, words, selection = self._writer, self._words, self._selection
        head = cells(words.line("tree column"), Formula(_ALPHA), words.line("leaves column"))
        head += cells(Formula(self._risk(variable("T"))), words.line("cut column"))
        rows = [
            cells(
                _name(tree),
                writer.figure(tree.alpha, self._places),
                str(tree.leaves),
                writer.figure(tree.risk, self._places),
                self._nodes(tree.cut) if tree.cut else "",
            )
            for tree in self._listed
        ]
        marked: frozenset[int] = frozenset()
        if selection:
            head += cells(words.line("validation column"))
            scores = self._scores(selection)
            rows = [row + cells(score) for row, score in zip(rows, scores, strict=True)]
            marked = frozenset({self._listed.index(selection.chosen)})
        yield words.say("about sequence", alpha=Formula(_ALPHA))
        yield Tabular(head, tuple(rows), "l" + "r" * (len(head) - 1), marked)
        if len(self._listed) < (total := len(self._path.subtrees)):
            yield writer.cut("subtrees cut", shown=len(self._listed), total=total)
        if selection:
            yield Paragraph(self._choice(selection))
        if total > 1:
            yield self._plot()

    def _scores(self, selection: Selection) -> Iterator[str | Formula]:
        writer, whole = self._writer, sum(case.weight for case in selection.cases)
        losses = [selection.losses[tree.number] for tree in self._listed]
        places = writer.places_to_tell((exact(min(losses)), exact(loss)) for loss in losses)
        for loss in losses:
            if writer.is_regression:
                yield writer.figure(exact(loss), places)
            else:
                yield writer.ratio(whole - loss, whole, percent=True)

    def _choice(self, selection: Selection) -> Line:
        key = "chosen" if len(selection.tied) == 1 else "chosen of tied"
        return self._words.line(key, tree=_name(selection.chosen), n=len(selection.tied))

    def _plot(self) -> Plot:
        def point(alpha: Exact, tree: Subtree) -> tuple[Fraction, Fraction]:
            return Fraction(alpha.round(PLOT_PLACES)), Fraction(tree.leaves)

        trees = self._path.subtrees
        ends = [tree.alpha for tree in trees[1:]] + [trees[-1].alpha * Fraction(6, 5)]
        line = [point(a, t) for t, end in zip(trees, ends, strict=True) for a in (t.alpha, end)]
        marked = None
        if self._selection:
            chosen = self._selection.chosen
            marked = point(chosen.alpha, chosen), self._words.text("chosen mark")
        name = self._words.text("leaves column")
        return Plot("α", name, tuple(line[::2]), tuple(line), marked, from_zero=True)


def _name(tree: Subtree) -> Formula:
    return Formula(indexed("T", tree.number))
