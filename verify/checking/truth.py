"""The true value and working of whatever a figure is about."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from verify.checking.claims import Condition, Subject
from verify.checking.locator import (
    Locator,
    Spot,
    branch_condition,
    cut,
    grouping,
    neighbours,
    with_rules,
)
from verify.checking.stages import Stages
from verify.data.table import Nominal
from verify.errors import InputError
from verify.exact import Exact, Rational, decimal_text, exact
from verify.formulas.syntax import Expr, Negation, Number, Quotient, Sum
from verify.trees.candidates import candidate_splits
from verify.trees.quantities import IMPURITIES, SPLIT_MEASURES, Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Grouping, Split
from verify.trees.splitter import best_of
from verify.trees.working import (
    Working,
    impurity_working,
    mean_gain_working,
    share,
    split_working,
    weight_formula,
)

_MANY_ROWS = 500
"""Above this, screening every attribute is quicker than scoring all the cuts of one."""
CRITERION_OF = {
    Quantity.GAIN: "entropy",
    Quantity.CONDITIONAL_ENTROPY: "entropy",
    Quantity.GAIN_RATIO: "gain-ratio",
    Quantity.GINI_INDEX: "gini",
    Quantity.GINI_DECREASE: "gini",
    Quantity.ERROR_INDEX: "error",
    Quantity.ERROR_DECREASE: "error",
}
"""The quantities that rank splits, each with its rule."""


@dataclass(frozen=True, eq=False)
class Truth:
    subject: Subject
    spot: Spot
    working: Working
    split: Split | None = None
    rows: tuple[str, ...] | None = None

    @property
    def value(self) -> Exact:
        return self.working.value

    @cached_property
    def key(self) -> Hashable:
        """Equal for two figures that are about the same thing, however they name it."""
        about = self.subject
        test = self.split and self.split.test
        return self.spot, about.quantity, test, about.label, about.row, about.stage

    @cached_property
    def parts(self) -> dict[Expr, Subject]:
        """What each named quantity in the working is about."""
        found: dict[Expr, Subject] = {}
        pending: list[tuple[Expr, Subject | None]] = [(self.working.definition, self.subject)]
        while pending:
            expr, about = pending.pop()
            if isinstance(expr, Working) and about and (about := self._part(expr, about)):
                found[expr] = about
            pending += [(child, about) for child in expr.children()]
        return found | {self.working: self.subject}

    def _part(self, part: Working, outer: Subject) -> Subject | None:
        setting, node = outer.setting, outer.node
        known = Condition(outer.attribute or "", "known")
        if part.attribute is not None:
            test = self.split and self.split.test
            threshold = decimal_text(test.threshold) if isinstance(test, Cut) else None
            values = () if not test or threshold else _first_group(test)
            node = (*node, known) if part.known_only else node
            return Subject(setting, part.quantity, node, part.attribute, threshold, values)
        if part.label is not None:
            return Subject(
                setting, part.quantity, node, label=setting.table.target.text(part.label)
            )
        if part.branch is None:
            return Subject(setting, part.quantity, node)
        if self.split is None or part.branch >= len(self.split.counts):
            return None
        if any(self.split.unknown) and known not in node:
            node = (*node, known)
        return Subject(
            setting, part.quantity, (*node, branch_condition(self.split.test, part.branch))
        )


def _first_group(test: object) -> tuple[str, ...]:
    if isinstance(test, Grouping) and not test.multiway:
        return branch_condition(test, 0).values
    return ()


def ranking_rules(subject: Subject) -> Rules:
    """The subject's rules, with the criterion that its quantity implies."""
    criterion = CRITERION_OF.get(subject.quantity, subject.setting.rules.criterion)
    return with_rules(subject.setting, criterion=criterion).rules


class Truths:
    def __init__(self, locator: Locator, stages: Stages) -> None:
        self.locator, self._stages = locator, stages
        self.all = cache(lambda subject: tuple(self._find(subject)))
        """Every right answer: there are several where splits tie exactly."""

    def of(self, subject: Subject) -> Truth:
        return self.all(subject)[0]

    def _find(self, subject: Subject) -> Iterator[Truth]:
        setting, quantity = subject.setting, subject.quantity
        spot = self.locator.spot(setting, subject.node)
        if quantity in (Quantity.ACCURACY, Quantity.MISCLASSIFIED):
            result = self._stages.tree(setting, subject.stage).evaluate()
            right, total = result.right_weight, result.total_weight
            accuracy = quantity is Quantity.ACCURACY
            working = share(right, total, quantity) if accuracy else _count(total - right, quantity)
            yield Truth(subject, spot, working, rows=result.right)
        elif quantity in SPLIT_MEASURES or quantity is Quantity.RHO:
            for split in _splits(subject, spot, self.locator):
                if quantity is Quantity.GAIN_RATIO and sum(map(bool, split.sizes)) < 2:
                    raise InputError("the gain ratio is undefined for a single branch")
                working = split_working(quantity, split, setting.rules, setting.base)
                yield Truth(subject, spot, working, split)
        elif quantity is Quantity.THRESHOLD:
            for split in _splits(subject, spot, self.locator):
                yield from (Truth(subject, spot, way, split) for way in _thresholds(spot, split))
        elif quantity is Quantity.BRANCHES:
            split = _splits(subject, spot, self.locator)[0]
            for branches in (len(split.sizes), sum(map(bool, split.sizes))):
                yield Truth(subject, spot, _count(branches, quantity), split)
        else:
            yield Truth(subject, spot, self._at_node(subject, spot))

    def _at_node(self, subject: Subject, spot: Spot) -> Working:
        setting, quantity, sample = subject.setting, subject.quantity, spot.sample
        if quantity in IMPURITIES:
            return impurity_working(quantity, sample.counts, setting.base)
        if quantity is Quantity.MEAN_GAIN:
            rules = with_rules(setting, criterion="gain-ratio").rules
            splits = [c.split for c in self.locator.decision(spot, rules).candidates]
            if not splits:
                raise InputError("no attribute can split this node, so there is no mean gain")
            return mean_gain_working(splits, rules, setting.base)
        weight = sample.weight
        if subject.label is not None:
            weight = sample.counts[setting.table.target.code(subject.label)]
        elif subject.row is not None:
            weight = dict(sample.items()).get(setting.table.rows([subject.row])[0], 0)
        if quantity is Quantity.WEIGHT:
            return _count(weight, quantity)
        whole = sample.weight
        if quantity is Quantity.BRANCH_SHARE:
            if spot.parent is None:
                raise InputError("the root is no branch, so it has no share")
            column = setting.table.column(spot.path[-1].attribute)
            weight, whole = sample.known(column).weight, spot.parent.sample.known(column).weight
        if not whole:
            raise InputError("a share of an empty node is undefined")
        return share(weight, whole, quantity)


def _count(weight: Rational, quantity: Quantity) -> Working:
    return Working(weight_formula(weight), exact(weight), quantity)


def _splits(subject: Subject, spot: Spot, locator: Locator) -> tuple[Split, ...]:
    """The split that the subject names or, where it names none, its attribute's best ones."""
    sample, rules = spot.sample, ranking_rules(subject)
    if subject.attribute is None:
        raise InputError(f"{subject.quantity} needs an attribute")
    if not sample.rows:
        raise InputError("no row reaches this node")
    column = sample.table.column(subject.attribute)
    if subject.threshold is not None:
        return (sample.split(cut(sample, column, subject.threshold)),)
    if subject.values:
        return (sample.split(grouping(column, subject.values)),)
    multiway = isinstance(column, Nominal) and rules.nominal_splits == "multiway"
    if not multiway and len(sample.rows) > _MANY_ROWS:
        for candidate in locator.decision(spot, rules).candidates:
            if candidate.attribute == column.name:
                return candidate.splits
    if not multiway and (best := best_of(candidate_splits(sample, column, rules), rules)):
        return best.splits
    if isinstance(column, Nominal):
        return (sample.split(Grouping.by_value(column)),)
    raise InputError(f"{column.name} has no threshold at this node")


def _thresholds(spot: Spot, split: Split) -> Iterator[Working]:
    """The midpoint and, as C4.5 prints the same cut, the value below it."""
    for low, high in neighbours(spot.sample, split.column):
        if isinstance(split.test, Cut) and low <= split.test.threshold < high:
            ends = Sum((decimal_formula(low), decimal_formula(high)))
            midpoint = Quotient(ends, weight_formula(2))
            yield Working(midpoint, exact((low + high) / 2), Quantity.THRESHOLD)
            yield Working(decimal_formula(low), exact(low), Quantity.THRESHOLD)


def decimal_formula(value: Fraction) -> Expr:
    """A cell of the table, which is exact although it is written as a decimal."""
    number = Number(decimal_text(abs(value)), Fraction(abs(value)))
    return Negation(number) if value < 0 else number
