"""What all parts of a chapter share: the language, the notation and the ways of giving figures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from verify.derivation.nodes import tied_labels
from verify.derivation.picture import picture
from verify.derivation.steps import Group, Some, Steps
from verify.exact import Exact, Rational, decimal_places, exact
from verify.formulas.syntax import Quotient
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import Block, Equations, Formula, Line, Paragraph, TreeFigure
from verify.reports.derivation.captions import weight_text
from verify.reports.derivation.prose import prose_for
from verify.reports.formulas import Equation, Math, Names, boxes, chain, formula, plain
from verify.reports.formulas.chains import carried, rounded
from verify.reports.formulas.closed_forms import fraction_formula, is_short
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation
from verify.trees.quantities import Quantity
from verify.trees.splits import Test
from verify.trees.statistics import Moments
from verify.trees.terms import Working, weight_formula

MAX_NAMED_DEPTH = 8
"""A deeper node is named by its parent's number, not by its whole path."""
MAX_EXTRA_PLACES, MAX_DATUM_PLACES = 12, 20
PLOT_PLACES = 20
"""An irrational value is rounded to these before it is placed in a plot."""


class Writer:
    def __init__(self, steps: Steps, lang: str, *topics: str) -> None:
        """`topics` are tables of sentences that go before the usual ones."""
        self.steps, self.words = (
            steps,
            prose_for(steps.tree.rules, lang, steps.options.notation, *topics),
        )
        self.options, self.limits = steps.options, steps.options.limits
        self.table, self.rules = steps.tree.table, steps.tree.rules
        self.criterion, self.is_regression = self.rules.scoring, self.rules.scoring.regression
        self.classes = () if self.is_regression else self.table.target.values
        shrunk = bool(self.rules.reg_lambda or self.rules.reg_alpha)
        self.names = Names(self.options.notation, shrunk=shrunk)
        self.has_missing = any(column.missing_count() for column in self.table.attributes)
        self.has_cut = False

    @property
    def leaf_quantity(self) -> Quantity | None:
        """In regression, what a leaf holds: the mean or the median."""
        if not isinstance(self.criterion, RegressionCriterion):
            return None
        return self.criterion.leaf_working(Moments.of([0])).quantity

    def by_criterion(self, key: str) -> str:
        """The criterion's own form of a sentence, if it has one."""
        own = f"{key} {self.criterion.name}"
        return own if self.words.has(own) else key

    def names_for(self, test: Test, known: bool = False) -> Names:
        return replace(self.names, test=test, known=known)

    def cut(self, key: str, /, **values: int) -> Paragraph:
        """What was left out. The closing notes say how to get it."""
        self.has_cut = True
        return Paragraph(self.words.line(key, **values), aside=True)

    def title(self, position: Position) -> Line:
        words, numbers = self.words, self.steps.numbering.numbers
        if (parent := position.parent) is None:
            return words.line("root")
        if position.depth > MAX_NAMED_DEPTH:
            last = captions.condition(parent.test, position.branch, words)
            return words.line(
                "deep node", n=numbers[position], parent=numbers[parent], condition=last
            )
        path = (captions.condition(test, branch, words) for test, branch in position.steps())
        separator = words.text("path comma")
        return words.line("node", n=numbers[position], path=separator.join(path))

    def ids(self, ids: Some[str] | Sequence[str]) -> str:
        """`{1, 4, 6}`."""
        some = ids if isinstance(ids, Some) else Some.first(ids, self.limits.row_ids, len(ids))
        more = [self.words.text("and more", n=some.left_out)] if some.left_out else []
        return "{" + ", ".join([*some, *more]) + "}"

    def rows(self, group: Group) -> str:
        return self.ids(Some(tuple(name for name, _ in group.rows), group.rows.total))

    def weight(self, weight: Rational) -> str:
        return weight_text(weight, self.options.places)

    def counts(self, group: Group) -> str:
        """For a sentence. Of many classes, those without rows are left out."""
        counts, weighted = group.statistics, group.is_weighted
        if isinstance(counts, Moments):
            assert group.leaf
            key = "with value" if self.names.shrunk else f"with {group.leaf.quantity}"
            return self.words.text(key, value=self.value(group.leaf.value))
        few = len(counts) <= captions.MAX_CLASSES_IN_CAPTION
        pairs = [(label, n) for label, n in zip(self.classes, counts, strict=True) if n or few]
        if len(pairs) > self.limits.classes:
            return self.words.text("many classes", n=len(pairs))
        key = "weight of class" if weighted else "of class"
        return self.words.listed(
            self.words.text(key, n=self.weight(n), label=label) for label, n in pairs
        )

    def label(self, position: Position) -> str:
        return captions.label_text(position.label, self.options.places)

    def datum(self, value: Rational) -> str:
        """A row's target: as it was given, or rounded if it has no short decimal."""
        short = decimal_places(Fraction(value))
        if short is None or short > MAX_DATUM_PLACES:
            return self.figure(exact(value))
        places = max(short, self.table.numeric_target.places)
        return f"{exact(value).round(places):f}".replace("-", "−")

    def data(self, group: Group) -> str:
        return ", ".join([*map(self.datum, group.values), *["…"] * bool(group.rows.left_out)])

    def value(self, value: Exact | Rational) -> str:
        return self.figure(value if isinstance(value, Exact) else exact(value))

    def named(self, names: Iterable[str]) -> str:
        """A list of the user's names, each in quotation marks."""
        quoted = [self.words.text("name", name=name) for name in names]
        return self.words.listed(quoted, self.limits.attributes)

    def label_tie(self, position: Position) -> Line:
        """What broke a tie for the node's majority, if there was one."""
        tied = tied_labels(position)
        if not tied:
            return ()
        preferred = self.classes[position.node.label] == self.rules.prefer_label
        names = self.named(self.classes[code] for code in tied)
        return self.words.line(
            f"label {'preferred' if preferred else self.rules.label_ties}", labels=names
        )

    def chain(
        self, working: Working, names: Names, places: int | None = None, **settings: bool
    ) -> Equation:
        settings["closed"] = self.options.closed_forms and settings.get("closed", True)
        settings.setdefault("decimals", self.is_regression)
        places = places or self.options.places
        return chain(working, names, places, carry=self.options.carry, **settings)

    def figures(
        self, name: Math, working: Working, places: int | None = None, closed: bool = True
    ) -> Equation:
        """A chain that goes from a name of the caller's straight to the figures."""
        worked = self.chain(working, self.names, places, named=False, closed=closed)
        return replace(worked, name=name)

    def result(self, name: Math, value: Exact, places: int | None = None) -> Equation:
        """A value without its working."""
        return Equation(name, (_decimal(value, places or self.options.places),))

    def stated(self, name: Math, value: Exact, places: int | None = None) -> Formula:
        """`α = 1/6 ≈ 0.167`, for a sentence."""
        fraction, equation = value.as_fraction(), self.result(name, value, places)
        short = fraction is not None and fraction.denominator > 1 and is_short(fraction)
        if fraction and short and self.options.closed_forms and not self.is_regression:
            equation = replace(
                equation, name=name + boxes.EQUALS + formula(fraction_formula(fraction))
            )
        return Formula(equation.math)

    def picture(self, root: Position, **marks: Any) -> Iterator[Block]:
        """`marks` are the collapsed nodes, or a row whose way is to be shown."""
        numbers, most = self.steps.numbering.numbers, self.limits.drawn_nodes
        drawn = picture(root, numbers, most=most, places=self.options.places, **marks)
        yield TreeFigure(drawn)
        if drawn.hidden:
            yield self.cut("picture cut", n=drawn.hidden)

    def equations(self, chains: Iterable[Equation]) -> list[Block]:
        """The chains, and the correct value of any that rounded terms led astray."""
        listed = tuple(chains)
        notes = [
            self.words.line(
                "carried", equation=Formula(c.name + boxes.ABOUT + _number(c.corrected))
            )
            for c in listed
            if c.corrected is not None
        ]
        return [Equations(listed), *([Paragraph(self.words.join(notes))] if notes else [])]

    def figure(self, value: Exact, places: int | None = None) -> str:
        return plain(formula(rounded(value, places or self.options.places)))

    def carried(self, working: Working) -> str:
        """The digits at the end of the working's chain, when rounded terms are carried."""
        return plain(formula(carried(working, self.options.places)))

    def places_to_tell(self, pairs: Iterable[tuple[Exact, Exact]]) -> int:
        """So many places that values which differ do not look tied."""
        places = self.options.places
        for one, other in pairs:
            while (
                places < self.options.places + MAX_EXTRA_PLACES
                and one.round(places) == other.round(places)
                and one != other
            ):
                places += 1
        return places

    def ratio(self, part: Rational, whole: Rational, percent: bool = False) -> Formula:
        """`5/7 ≈ 71.4%`, or the decimal alone if the fraction is too long."""
        value = exact(Fraction(part, whole) * (100 if percent else 1))
        places = max(1, self.options.places - 2) if percent else self.options.places
        relation, decimal = _decimal(value, places)
        decimal += boxes.sign("%") * percent
        if not (is_short(part) and is_short(whole)):
            return Formula(decimal if relation == boxes.EQUALS else boxes.NEARLY + decimal)
        fraction = formula(Quotient(weight_formula(part), weight_formula(whole)))
        return Formula(fraction + relation + decimal)

    def accuracy(self, evaluation: Evaluation) -> Formula:
        return self.ratio(evaluation.right_weight, evaluation.total_weight, percent=True)


def _decimal(value: Exact, places: int) -> tuple[Math, Math]:
    relation = boxes.EQUALS if value == value.round(places) else boxes.ABOUT
    return relation, formula(rounded(value, places))


def _number(decimal: object) -> Math:
    return boxes.number(f"{decimal:f}".replace("-", "−"))
