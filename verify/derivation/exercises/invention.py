"""Tables made up on an everyday topic, with a target that follows the attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import NamedTuple

from verify.data.table import Column, Continuous, Nominal, Table, is_measurement
from verify.derivation.exercises.draws import Draws
from verify.derivation.exercises.plan import Plan
from verify.derivation.exercises.topics import TOPICS, Feature, Topic
from verify.errors import InputError, unknown_name
from verify.exact import decimal_places
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.nodes import Position
from verify.trees.splitter import Stop
from verify.trees.statistics import Moments
from verify.wording import Message

_NOISE = 2
"""A numeric target lies up to this far from what the attributes say."""


class _Row(NamedTuple):
    levels: tuple[int, ...]
    noise: int


class Invention:
    """The columns depend on the seed alone, so all variants and both languages share them."""

    def __init__(self, plan: Plan) -> None:
        if plan.topic is not None and plan.topic not in TOPICS:
            raise unknown_name(Message("exercise.topic"), plan.topic, TOPICS)
        self._plan, draws = plan, Draws(plan.seed, "columns")
        self.topic = plan.topic or TOPICS[plan.seed % len(TOPICS)]
        self.depth = plan.asked_depth or 2
        topic = Topic.named(self.topic, plan.lang)
        nominal, numeric = self._kinds(topic)
        kept = {*draws.sample(topic.nominal, nominal), *draws.sample(topic.numeric, numeric)}
        self._features = [f for f in (*topic.nominal, *topic.numeric) if f in kept]
        first, middle, last = topic.classes.values
        labels = (first, middle, last) if plan.classes == 3 else (first, last)
        self._regression = plan.rules.scoring.regression
        self._target = topic.classes._replace(values=labels)
        if self._regression:
            self._target = _centred(topic.amount, plan.lang) if _shrinks(plan) else topic.amount
        self._size = plan.rows or plan.usual_rows(self.depth, plan.is_binary)
        self._weights: list[int] = []

    def _kinds(self, topic: Topic) -> tuple[int, int]:
        """How many attributes are nominal, and how many numeric."""
        plan, rules = self._plan, self._plan.rules
        total = plan.attributes or (3 if plan.is_binary else max(4, self.depth + 1))
        numeric = plan.numeric
        if numeric is None:
            usual = int(plan.is_binary and rules.scoring.regression)
            numeric = total if rules.quirks.numbers_only else usual
            numeric = max(numeric, total - len(topic.nominal))
        elif plan.attributes is None:
            total = max(total, numeric)
        if numeric > total:
            raise InputError(Message("exercise.more numeric", numeric=numeric, n=total))
        if numeric > len(topic.numeric) or total - numeric > len(topic.nominal):
            most = {"nominal": len(topic.nominal), "numeric": len(topic.numeric)}
            raise InputError(Message("exercise.too many attributes", **most))
        if not plan.is_binary and not numeric and self.depth > total:
            raise InputError(Message("exercise.too deep", depth=self.depth, n=total))
        return total - numeric, numeric

    @property
    def _stops_by_itself(self) -> bool:
        """A numeric target seldom comes out pure, so there the depth is a rule of the exercise."""
        return not self._regression and self._plan.depth_limit is None

    def starts(self, draws: Draws) -> Iterator[list[_Row]]:
        """Each with new weights, which say how much each attribute bears on the target."""
        total = len(self._features)
        while True:
            bearing = draws.sample(range(total), min(total, self.depth + draws.below(2)))
            self._weights = [(2 + draws.below(4)) * (n in bearing) for n in range(total)]
            rows: list[_Row] = []
            while len(rows) < self._size:
                rows.append(self._row(rows, draws))
            yield rows

    def changed(self, rows: Sequence[_Row], draws: Draws) -> list[_Row]:
        others = list(rows)
        old = others.pop(place := draws.below(len(rows)))
        new = self._row(others, draws)
        keeps_levels = self._regression and draws.below(2)
        others.insert(place, old._replace(noise=new.noise) if keeps_levels else new)
        return others

    def _row(self, others: Sequence[_Row], draws: Draws) -> _Row:
        """Unlike the others, if there are combinations enough."""
        sizes = [len(feature.values) for feature in self._features]
        taken = {row.levels for row in others} if 2 * prod(sizes) >= 3 * self._size else set()
        while (levels := tuple(map(draws.below, sizes))) in taken:
            continue
        return _Row(levels, draws.below(2 * _NOISE + 1) - _NOISE)

    def table(self, rows: Sequence[_Row]) -> Table:
        columns = tuple(
            _column(feature, [feature.values[row.levels[n]] for row in rows])
            for n, feature in enumerate(self._features)
        )
        labels = list(map(self._label, rows))
        target = Nominal.of(self._target.name, labels)
        if self._regression:
            target = replace(target, numbers=_numbers(target.name, labels))
        return Table(columns, target)

    def _label(self, row: _Row) -> str:
        parts = zip(self._weights, row.levels, self._features, strict=True)
        burden = sum(Fraction(w * level, len(f.values) - 1) for w, level, f in parts)
        share, values = Fraction(burden, sum(self._weights)), self._target.values
        if self._regression:
            best, worst = map(int, values)
            return str(best + round(share * (worst - best)) + row.noise)
        return values[min(int(share * len(values)), len(values) - 1)]

    def flaws(self, root: Position) -> Iterator[bool]:
        """What would make the table look thin, or the work long."""
        table, nodes = root.table, list(root.walk())
        for feature, column in zip(self._features, table.attributes, strict=True):
            yield len(column.values) < min(len(feature.values), 3, self._size // 2)
        for node in nodes:
            if isinstance(moments := node.sample.statistics, Moments):
                yield decimal_places(moments.mean) not in (0, 1, 2)
            elif self._stops_by_itself and not node.children:
                yield node.decision.stop is Stop.DEPTH
        if self._regression:
            yield self._size > 4 and not is_measurement(table.numeric_target)
        else:
            counts, wanted = root.sample.counts, len(self._target.values)
            yield len(counts) < wanted or 2 * wanted * min(counts) < sum(counts)
            yield sum(bool(node.children) for node in nodes) > 2 * self.depth


def _shrinks(plan: Plan) -> bool:
    """Leaves are drawn towards 0, so a target far from 0 would make every split too dear."""
    scoring = plan.rules.scoring
    return isinstance(scoring, RegressionCriterion) and scoring.leaf_value(Moments.of([1])) < 1


def _centred(amount: Feature, lang: str) -> Feature:
    best, worst = map(int, amount.values)
    middle = (best + worst) // 2
    name = Message("exercise.centred", name=amount.name).text(lang)
    return amount._replace(name=name, values=(str(best - middle), str(worst - middle)))


def _numbers(name: str, cells: Sequence[str]) -> Continuous:
    return Continuous.of(name, list(map(Fraction, cells)))


def _column(feature: Feature, cells: Sequence[str]) -> Column:
    return _numbers(feature.name, cells) if feature.is_numeric else Nominal.of(feature.name, cells)
