"""The true value and working of whatever a figure is about."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from verify.checking.claims import Condition, Subject
from verify.checking.locator import (
    Locator,
    Spot,
    branch_condition,
    cut,
    cut_name,
    for_task,
    grouping,
    neighbours,
    risk_of,
    with_rules,
)
from verify.checking.stages import Stages
from verify.checking.tree_truth import OF_SUBTREE, OF_WHOLE_TREE, counted, tree_working
from verify.data.table import Nominal
from verify.errors import InputError
from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Expr, Quotient, Sum
from verify.trees.candidates import candidate_splits
from verify.trees.chi_square import Contingency
from verify.trees.criteria import CRITERIA, MEASURED_BY, Criterion
from verify.trees.pruning.pessimistic import upper_limit, z_of
from verify.trees.quantities import (
    IMPURITIES,
    REGRESSION_NODE_MEASURES,
    REGRESSION_SPLIT_MEASURES,
    SPLIT_MEASURES,
    Quantity,
)
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Grouping, Split
from verify.trees.splitter import best_of
from verify.trees.statistics import Moments
from verify.trees.terms import Working, share, value_formula, weight_formula
from verify.trees.working import (
    impurity_working,
    mean_gain_working,
    regression_working,
    split_working,
)
from verify.wording import Message

_RATIO = next(name for name, criterion in CRITERIA.items() if criterion.is_ratio)
CRITERION_OF = {Quantity.GAIN_RATIO: _RATIO} | {
    quantity: criterion.name
    for quantity, criterion in MEASURED_BY.items()
    if quantity is not criterion.impurity_name and quantity not in Criterion.quantities()
}
"""The quantities that rank splits, each with its criterion."""
OF_SPLIT = (
    SPLIT_MEASURES
    | REGRESSION_SPLIT_MEASURES
    | {Quantity.RHO, Quantity.CHI_SQUARE, *Criterion.quantities()[1:]}
)
_OF_NUMBERS = (
    REGRESSION_NODE_MEASURES | REGRESSION_SPLIT_MEASURES | {Quantity.LOSS, Quantity.RESIDUAL}
)
_OF_CLASSES = (
    IMPURITIES
    | SPLIT_MEASURES
    | {Quantity.MEAN_GAIN, Quantity.ACCURACY, Quantity.MISCLASSIFIED, Quantity.CHI_SQUARE}
    | {Quantity.PESSIMISTIC_ERROR, Quantity.ERROR_LIMIT}
)


@dataclass(frozen=True, eq=False)
class Truth:
    subject: Subject
    spot: Spot
    working: Working
    split: Split | None = None
    rows: tuple[str, ...] | None = None
    named: Mapping[Expr, Subject] = field(default_factory=dict)
    """What those parts are about whose place in the working does not show it."""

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
            if isinstance(expr, Working) and (about := self._part(expr, about)):
                found[expr] = about
            pending += [(child, about) for child in expr.children()]
        return found | {self.working: self.subject}

    def _part(self, part: Working, outer: Subject | None) -> Subject | None:
        if part in self.named or outer is None or outer.quantity is Quantity.LOSS:
            return self.named.get(part)
        setting, node = outer.setting, outer.node
        known = Condition(outer.attribute or "", "known")
        if part.attribute is not None:
            test = self.split and self.split.test
            threshold = cut_name(test) if isinstance(test, Cut) else None
            values = () if not test or threshold else _first_group(test)
            node = (*node, known) if part.known_only else node
            return Subject(setting, part.quantity, node, part.attribute, threshold, values)
        label = None if part.label is None else setting.table.target.text(part.label)
        if part.branch is None:
            return Subject(setting, part.quantity, node, label=label)
        if self.split is None or part.branch >= len(self.split.branches):
            return None
        if self.split.has_missing and known not in node:
            node = (*node, known)
        node = (*node, branch_condition(self.split.test, part.branch))
        return Subject(setting, part.quantity, node, label=label)


def _first_group(test: object) -> tuple[str, ...]:
    if isinstance(test, Grouping) and not test.multiway:
        return branch_condition(test, 0).values
    return ()


def ranking_rules(subject: Subject) -> Rules:
    """The subject's rules, with the criterion that its quantity implies."""
    criterion = CRITERION_OF.get(subject.quantity, subject.setting.rules.criterion)
    return with_rules(subject.setting, criterion=criterion).rules


def _suited(subject: Subject) -> Subject:
    """With rules for the kind of target that it needs, and by the criterion's own name."""
    setting, quantity = subject.setting, subject.quantity
    if quantity in _OF_NUMBERS or quantity in _OF_CLASSES or subject.label is not None:
        setting = for_task(setting, regression=quantity in _OF_NUMBERS)
    names = dict(zip(Criterion.quantities(), setting.rules.scoring.quantities(), strict=True))
    is_same = setting is subject.setting and quantity not in names
    own = names.get(quantity, quantity)
    return subject if is_same else replace(subject, setting=setting, quantity=own)


class Truths:
    def __init__(self, locator: Locator, stages: Stages) -> None:
        self.locator, self._stages = locator, stages
        self.all = cache(lambda subject: tuple(self._find(_suited(subject))))
        """Every right answer: there are several where splits tie exactly."""

    def of(self, subject: Subject) -> Truth:
        return self.all(subject)[0]

    def _find(self, subject: Subject) -> Iterator[Truth]:
        setting, quantity = subject.setting, subject.quantity
        spot = self.locator.spot(setting, subject.node)
        if quantity in OF_WHOLE_TREE or quantity in OF_SUBTREE:
            working, parts, rows = tree_working(subject, self.locator, self._stages)
            yield Truth(subject, spot, working, rows=rows, named=parts)
        elif quantity in OF_SPLIT:
            for split in _splits(subject, spot, self.locator):
                if quantity is Quantity.GAIN_RATIO and sum(map(bool, split.sizes)) < 2:
                    raise InputError(Message("truth.one branch"))
                working = split_working(quantity, split, setting.rules, setting.base)
                yield Truth(subject, spot, working, split)
        elif quantity is Quantity.THRESHOLD:
            for split in _splits(subject, spot, self.locator):
                yield from (Truth(subject, spot, way, split) for way in _thresholds(spot, split))
        elif quantity is Quantity.BRANCHES:
            split = _splits(subject, spot, self.locator)[0]
            for branches in (len(split.sizes), sum(map(bool, split.sizes))):
                yield Truth(subject, spot, counted(branches, quantity), split)
        else:
            yield Truth(subject, spot, self._at_node(subject, spot))

    def _at_node(self, subject: Subject, spot: Spot) -> Working:
        setting, quantity, sample = subject.setting, subject.quantity, spot.sample
        rules = setting.rules
        if quantity in MEASURED_BY:
            return impurity_working(quantity, sample.statistics, setting.base, rules)
        if quantity is Quantity.MEAN_GAIN:
            rules = with_rules(setting, criterion=_RATIO).rules
            splits = [c.split for c in self.locator.decision(spot, rules).candidates]
            if not splits:
                raise InputError(Message("truth.no mean gain"))
            return mean_gain_working(splits, rules, setting.base)
        if quantity is Quantity.RISK:
            return risk_of(setting, sample.root).working(sample.statistics)
        if quantity is Quantity.WEIGHT:
            return counted(_weight(subject, spot), quantity)
        if quantity in (Quantity.BRANCH_SHARE, Quantity.EXPECTED_COUNT):
            return _of_branch(subject, spot)
        if not sample.rows:
            raise InputError(Message("truth.empty node"))
        if quantity is Quantity.ERROR_LIMIT:
            return upper_limit(sample.counts, z_of(rules))
        if quantity in REGRESSION_NODE_MEASURES:
            assert isinstance(sample.statistics, Moments)
            return regression_working(quantity, sample.statistics, rules)
        return share(_weight(subject, spot), sample.weight, quantity)


def _weight(subject: Subject, spot: Spot) -> Rational:
    table, sample = subject.setting.table, spot.sample
    if subject.label is not None:
        return sample.counts[table.target.code(subject.label)]
    if subject.row is not None:
        return dict(sample.items()).get(table.rows([subject.row])[0], 0)
    return sample.weight


def _of_branch(subject: Subject, spot: Spot) -> Working:
    """A branch's share of its parent's known rows, or the count of a class that this gives."""
    if spot.parent is None:
        raise InputError(Message("truth.root is no branch"))
    table = subject.setting.table
    column = table.column(spot.path[-1].attribute)
    own, parent = spot.sample.known(column), spot.parent.sample.known(column)
    if not parent.weight:
        raise InputError(Message("truth.empty node"))
    if subject.quantity is Quantity.BRANCH_SHARE:
        return share(own.weight, parent.weight, subject.quantity)
    rest = tuple(whole - part for whole, part in zip(parent.counts, own.counts, strict=True))
    return Contingency([own.counts, rest]).expected_working(
        0, table.target.code(subject.label or "")
    )


def _splits(subject: Subject, spot: Spot, locator: Locator) -> tuple[Split, ...]:
    """The split that the subject names or, where it names none, its attribute's best ones."""
    sample, rules = spot.sample, ranking_rules(subject)
    if subject.attribute is None:
        raise InputError(Message("truth.no attribute", quantity=subject.quantity))
    if not sample.rows:
        raise InputError(Message("truth.empty node"))
    column = sample.table.column(subject.attribute)
    if subject.threshold is not None:
        return (sample.split(cut(sample, column, subject.threshold)),)
    if subject.values:
        return (sample.split(grouping(column, subject.values)),)
    multiway = isinstance(column, Nominal) and rules.nominal_splits == "multiway"
    if not multiway:
        # On many rows, screening every attribute is quicker than scoring all the cuts of one.
        for candidate in locator.decision(spot, rules).candidates:
            if candidate.attribute == column.name:
                return candidate.splits
    if not multiway and (best := best_of(candidate_splits(sample, column, rules), rules)):
        return best.splits
    if isinstance(column, Nominal):
        return (sample.split(Grouping.by_value(column)),)
    raise InputError(Message("truth.no threshold here", column=column.name))


def _thresholds(spot: Spot, split: Split) -> Iterator[Working]:
    """The midpoint and, as C4.5 prints the same cut, the value below it."""
    for low, high in neighbours(spot.sample, split.column):
        if isinstance(split.test, Cut) and low <= split.test.threshold < high:
            ends = Sum((value_formula(low), value_formula(high)))
            midpoint = Quotient(ends, weight_formula(2))
            yield Working(midpoint, exact((low + high) / 2), Quantity.THRESHOLD)
            yield Working(value_formula(low), exact(low), Quantity.THRESHOLD)
