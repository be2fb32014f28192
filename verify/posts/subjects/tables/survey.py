"""Any quantity at any node of a table, from the engine, with what a working would show of it."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from verify.checking.claims import Boosting, Condition, Path, Setting, Subject
from verify.checking.locator import Locator, Spot, branch_condition, cut, grouping, neighbours
from verify.data.table import MISSING, Continuous, Nominal, Table
from verify.errors import VerifyError
from verify.exact import Exact, Rational, decimal_text, exact, in_base
from verify.formulas.syntax import Base
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import REGRESSION_NODE_MEASURES, Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Grouping, Split
from verify.trees.working import IN_BITS, regression_working

MAX_BRANCHES = 60
"""Values or thresholds of one attribute that are tried in turn. Of more, one fits by chance."""
_FEW_VALUES = 6
"""Up to this many values have at most 31 ways to fall in two groups."""


class Query(NamedTuple):
    """A `Subject` without its setting."""

    quantity: Quantity
    node: Path = ()
    attribute: str | None = None
    side: Condition | None = None
    """One side of a binary split. None is one branch per value, or the best threshold."""
    label: str | None = None
    is_other_way: bool = False
    """By the less usual convention: a nominal attribute's best split in two, missing values as
    one more outcome of the split information, or the variance of a sample."""
    base: Base = 2
    round: int = 0
    """Of boosting; 0 for a single tree."""


class Answer(NamedTuple):
    """The doubles nearest to the exact values. They find a subject and never judge a figure."""

    value: float
    total: Rational
    """The rows that its shares are out of."""
    before: float | None = None
    """The impurity that a gain starts from."""
    branches: int = 0
    """Those that have rows."""


def has_two_divisors(quantity: Quantity) -> bool:
    """Whether it rests on a variance, which may be of a population or of a sample."""
    criterion = MEASURED_BY.get(quantity)
    return (criterion.impurity_name if criterion else quantity) in (Quantity.VARIANCE, Quantity.SD)


class Survey:
    def __init__(
        self, table: Table, training: tuple[int, ...] | None, numbering: Nominal, round: int = 0
    ) -> None:
        self.table, self._training = table, training
        self._boosting = Boosting(round) if round else None
        self._in_round = cache(lambda later: Survey(table, training, numbering, later))
        self.is_regression = table.target_is_measurement
        self.columns = {column.name: column for column in (numbering, *table.attributes)}
        self._numbered = replace(table, attributes=tuple(self.columns.values()))
        self._extra = set(self.columns) - {column.name for column in table.attributes}
        self._locator = Locator()
        self.setting = cache(self._setting)
        self.spot = cache(self._spot)
        self.answer = cache(self._answer)
        self.sides = cache(self._sides)
        self.best = cache(self._best)
        self.has_missing = cache(lambda name: bool(self.columns[name].missing_count()))
        self._split = cache(self._find_split)
        self._impurity = cache(self._find_impurity)

    def _setting(self, is_numbered: bool = False, **conventions: Any) -> Setting:
        if self.is_regression:
            conventions.setdefault("criterion", "squared-error")
        table = self._numbered if is_numbered else self.table
        return Setting(table, Rules(**conventions), self._training, boosting=self._boosting)

    def _setting_of(self, query: Query) -> Setting:
        conventions: dict[str, Any] = {}
        criterion = MEASURED_BY.get(query.quantity)
        if criterion:
            conventions["criterion"] = criterion.name
        if query.is_other_way and has_two_divisors(query.quantity):
            conventions["variance"] = "sample"
        elif query.is_other_way:
            conventions |= {"nominal_splits": "subsets"} if criterion else _UNKNOWN_AS_A_BRANCH
        names = {query.attribute, *(condition.attribute for condition in query.node)}
        return self.setting(not self._extra.isdisjoint(names), **conventions)

    def subject(self, query: Query) -> Subject:
        if query.round:
            return self._in_round(query.round).subject(query._replace(round=0))
        side = query.side
        return Subject(
            replace(self._setting_of(query), base=query.base),
            query.quantity,
            query.node,
            query.attribute,
            side.values[0] if side and side.operator != "in" else None,
            side.values if side and side.operator == "in" else (),
            query.label,
        )

    def _spot(self, node: Path) -> Spot:
        is_numbered = any(condition.attribute in self._extra for condition in node)
        return self._locator.spot(self.setting(is_numbered), node)

    def size(self, node: Path) -> Rational:
        return self.spot(node).sample.weight

    def is_mixed(self, node: Path) -> bool:
        return not self.setting().rules.scoring.is_pure(self.spot(node).sample.statistics)

    def _sides(self, node: Path, attribute: str) -> list[Condition]:
        """One side of each way to split in two."""
        column, sample = self.columns[attribute], self.spot(node).sample
        if isinstance(column, Continuous):
            middles = [(low + high) / 2 for low, high in neighbours(sample, column)]
            return [Condition(attribute, "<=", (decimal_text(middle),)) for middle in middles]
        values = [column.values[c] for c in sorted(sample.codes_present(column)) if c != MISSING]
        most = len(values) // 2 if len(values) <= _FEW_VALUES else 1
        groups = (group for size in range(most) for group in combinations(values, size + 1))
        return [Condition(attribute, "in", group) for group in groups]

    def cuts_near(self, node: Path, attribute: str, value: Fraction) -> list[Fraction]:
        sides = self.sides(node, attribute)
        above = bisect(sides, value, key=lambda side: Fraction(side.values[0]))
        return [Fraction(side.values[0]) for side in sides[max(above - 1, 0) : above + 1]]

    def cut_below(self, node: Path, attribute: str, value: Fraction) -> Condition | None:
        """What `< value` comes to, if that is a row's own value and so differs from `≤`."""
        pairs = neighbours(self.spot(node).sample, self.columns[attribute])
        middles = (decimal_text((low + high) / 2) for low, high in pairs if high == value)
        return next((Condition(attribute, "<=", (middle,)) for middle in middles), None)

    def branches(self, node: Path, attribute: str) -> list[Condition]:
        """Of the split by value, or at the best threshold."""
        column = self.columns[attribute]
        if isinstance(column, Nominal):
            return [Condition(attribute, "in", (value,)) for value in column.values[:MAX_BRANCHES]]
        split = self._split(node, attribute, None, self.setting().rules)
        return [branch_condition(split.test, branch) for branch in (0, 1)] if split else []

    def other_side(self, side: Condition) -> Condition:
        column = self.columns[side.attribute]
        if isinstance(column, Nominal):
            others = tuple(value for value in column.values if value not in side.values)
            return Condition(side.attribute, "in", others)
        return Condition(side.attribute, "<=" if side.operator == ">" else ">", side.values)

    def _find_split(
        self, node: Path, attribute: str, side: Condition | None, rules: Rules | None
    ) -> Split | None:
        """`rules` choose among an attribute's splits; without them, each value is a branch."""
        spot, column = self.spot(node), self.columns[attribute]
        if side and side.operator == "in":
            return spot.sample.split(grouping(column, side.values))
        if side:
            return spot.sample.split(cut(spot.sample, column, side.values[0]))
        if rules is None:
            assert isinstance(column, Nominal)
            return spot.sample.split(Grouping.by_value(column))
        candidates = self._locator.decision(spot, rules).candidates
        return next((c.split for c in candidates if c.attribute == attribute), None)

    def _answer(self, query: Query) -> Answer | None:
        if query.round:
            return self._in_round(query.round).answer(query._replace(round=0))
        try:
            return self._of_split(query) if query.attribute else self._of_node(query)
        except (VerifyError, ZeroDivisionError):
            return None

    def _find_impurity(self, quantity: Quantity, statistics: Any, is_sample: bool) -> Exact:
        rules = self.setting(variance="sample").rules if is_sample else self.setting().rules
        if quantity in REGRESSION_NODE_MEASURES:
            return regression_working(quantity, statistics, rules).value
        return rules.criterion_of(quantity).impurity(statistics)

    def _of_node(self, query: Query) -> Answer | None:
        quantity, node = query.quantity, query.node
        sample = self.spot(node).sample
        total = sample.weight
        if quantity is Quantity.CLASS_SHARE:
            value = exact(Fraction(sample.counts[self.table.target.code(query.label or "")], total))
        elif quantity is Quantity.BRANCH_SHARE:
            known = (*node[:-1], Condition(node[-1].attribute, "known"))
            total = self.size(known)
            value = exact(Fraction(self.size((*known, node[-1])), total))
        elif quantity is Quantity.LOSS:
            value = exact(self._locator.boosted(self.setting()).rounds[-1].loss)
        elif quantity is Quantity.MEAN_GAIN:
            gains = [c.gain for c in self._locator.decision(self.spot(node), Rules()).candidates]
            value = sum(gains, exact(0)) / len(gains)
        else:
            is_sample = query.is_other_way and self.is_regression
            value = self._impurity(quantity, sample.statistics, is_sample)
        return Answer(_nearest(value, query), total)

    def _of_split(self, query: Query) -> Answer | None:
        quantity, attribute = query.quantity, query.attribute or ""
        rules = self._setting_of(query).rules
        is_chosen = rules.nominal_splits != "multiway" or not isinstance(
            self.columns[attribute], Nominal
        )
        chooser = rules if is_chosen and not query.side else None
        split = self._split(query.node, attribute, query.side, chooser)
        if split is None or not (known := sum(split.sizes)):
            return None
        if quantity is Quantity.THRESHOLD:
            return (
                Answer(float(split.test.threshold), known) if isinstance(split.test, Cut) else None
            )
        value = _nearest(split.measure(quantity, rules), query)
        if quantity is Quantity.RHO:
            return Answer(value, split.weight)
        branches = sum(map(bool, split.sizes))
        if quantity is not rules.scoring.decrease_name:
            return Answer(value, known, None, branches)
        before = self._impurity(
            rules.scoring.impurity_name, split.routed, rules.variance == "sample"
        )
        return Answer(value, known, _nearest(before, query), branches)

    def _best(self, node: Path, **conventions: Any) -> list[str]:
        """The attributes that tie for best."""
        try:
            decision = self._locator.decision(self.spot(node), self.setting(**conventions).rules)
        except VerifyError:
            return []
        return [candidate.attribute for candidate in decision.tied]

    def terms(self, query: Query) -> Iterator[float]:
        """What a figure that is named after a quantity may be a term of: the node's own impurity
        in a score, or a branch's impurity times its share."""
        criterion = MEASURED_BY.get(query.quantity)
        if criterion and query.attribute:
            if query.quantity is Quantity.CONDITIONAL_ENTROPY:
                parts = [
                    self.answer(query),
                    self.answer(query._replace(quantity=Quantity.SPLIT_INFO)),
                ]
                yield sum(part.value for part in parts if part)  # The joint entropy.
            own = self.answer(Query(criterion.impurity_name, query.node, base=query.base))
            yield from [own.value] if own else []
        elif (
            query.node and (answer := self.answer(query)) and (whole := self.size(query.node[:-1]))
        ):
            yield answer.value * answer.total / whole


_UNKNOWN_AS_A_BRANCH = {"split_info": "unknown-branch"}


def _nearest(value: Exact, query: Query) -> float:
    return float(in_base(value, query.base) if query.quantity in IN_BITS else value)
