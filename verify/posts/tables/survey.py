"""Rough values of every quantity at any node of a table, to tell which one a figure means.

These floats choose among readings. The checker then judges the chosen one exactly.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from verify.checking.claims import Condition, Path
from verify.data.table import GAP, Column, Continuous, Nominal, Table
from verify.exact import decimal_text
from verify.formulas.syntax import Base
from verify.posts.notation.shapes import average_impurity, impurity
from verify.trees.quantities import IMPURITIES, Quantity

MAX_CUTS_TRIED = 200
"""Of one attribute at one node. With more, a figure must name its threshold."""
_FEW_VALUES = 6
_IMPURITY_OF = {
    **dict.fromkeys((Quantity.GINI, Quantity.GINI_INDEX, Quantity.GINI_DECREASE), "gini"),
    **dict.fromkeys((Quantity.ERROR, Quantity.ERROR_INDEX, Quantity.ERROR_DECREASE), "error"),
}
AVERAGES = (Quantity.CONDITIONAL_ENTROPY, Quantity.GINI_INDEX, Quantity.ERROR_INDEX)


class Question(NamedTuple):
    """A `Subject` without its setting."""

    quantity: Quantity
    node: Path = ()
    attribute: str | None = None
    side: Condition | None = None
    """One side of a binary split. None is one branch per value, or the best threshold."""
    label: str | None = None
    is_other_way: bool = False
    """By the less usual convention: the best binary split of a nominal attribute for Gini, and
    gaps as one more outcome for split information."""
    base: Base = 2


class Answer(NamedTuple):
    value: float
    total: float
    """The weight of the rows that it is worked out from."""
    before: float | None = None
    """For a split, the impurity of the node."""


def impurity_of(quantity: Quantity) -> str:
    return _IMPURITY_OF.get(quantity, "entropy")


class Survey:
    def __init__(self, table: Table, training: Sequence[int] | None, numbering: Nominal) -> None:
        self.table = table
        self.columns: dict[str, Column] = {numbering.name: numbering}
        self.columns |= {column.name: column for column in table.attributes}
        rows = range(len(table)) if training is None else training
        self._root = {row: float(table.weights[row]) if table.weights else 1.0 for row in rows}
        self.rows = cache(self._rows)
        self.counts = cache(self._counts)
        self.sides = cache(self._sides)
        self.answer = cache(self._answer)
        self.best = cache(self._best)
        self.branches = cache(self._branches)
        self.has_gaps = cache(self._has_gaps)
        self._by_code = cache(self._count_by_code)
        self._cut = cache(self._cut_between)
        self._codes = cache(self._passing_codes)
        self._best_side = cache(self._find_best_side)

    def _rows(self, node: Path) -> dict[int, float]:
        if not node:
            return self._root
        above, last = self.rows(node[:-1]), node[-1]
        codes = self.columns[last.attribute].codes
        known = {row: weight for row, weight in above.items() if codes[row] != GAP}
        if last.operator == "known":
            return known
        passing = self._codes(last)
        rows = {row: weight for row, weight in known.items() if codes[row] in passing}
        if rows and len(known) < len(above):
            share = sum(rows.values()) / (sum(known.values()) or 1)
            rows |= {row: weight * share for row, weight in above.items() if row not in known}
        return rows

    def _passing_codes(self, condition: Condition) -> range | set[int]:
        column = self.columns[condition.attribute]
        if isinstance(column, Nominal):
            return {column.index[value] for value in condition.values}
        cut = bisect_right(column.values, Fraction(condition.values[0]))
        return range(cut) if condition.operator == "<=" else range(cut, len(column.values))

    def _counts(self, node: Path) -> list[float]:
        counts = [0.0] * len(self.table.target.values)
        for row, weight in self.rows(node).items():
            counts[self.table.target.codes[row]] += weight
        return counts

    def _count_by_code(self, node: Path, attribute: str) -> dict[int, list[float]]:
        codes, target = self.columns[attribute].codes, self.table.target
        counts: dict[int, list[float]] = {}
        for row, weight in self.rows(node).items():
            if codes[row] != GAP:
                counts.setdefault(codes[row], [0.0] * len(target.values))[target.codes[row]] += (
                    weight
                )
        return counts

    def _has_gaps(self, attribute: str) -> bool:
        return sum(map(sum, self._by_code((), attribute).values())) < sum(self.counts(())) - 1e-9

    def _sides(self, node: Path, attribute: str) -> list[Condition]:
        """One side of each binary split."""
        column, present = self.columns[attribute], sorted(self._by_code(node, attribute))
        if len(present) > MAX_CUTS_TRIED:
            return []
        if isinstance(column, Continuous):
            return [self._cut(attribute, low, high) for low, high in pairwise(present)]
        values = [column.values[code] for code in present]
        sizes = range(1, len(values) // 2 + 1 if len(values) <= _FEW_VALUES else 2)
        return [
            Condition(attribute, "in", group) for n in sizes for group in combinations(values, n)
        ]

    def _cut_between(self, attribute: str, low: int, high: int) -> Condition:
        column = self.columns[attribute]
        assert isinstance(column, Continuous)
        midpoint = (column.values[low] + column.values[high]) / 2
        return Condition(attribute, "<=", (decimal_text(midpoint),))

    def _branches(self, node: Path, attribute: str) -> list[Condition]:
        """Of the split by value, or at the best threshold."""
        column = self.columns[attribute]
        if isinstance(column, Nominal):
            return [Condition(attribute, "in", (v,)) for v in column.values[:MAX_CUTS_TRIED]]
        side = self._best_side(node, attribute, "entropy")
        return [side, self.other_side(side)] if side else []

    def other_side(self, side: Condition) -> Condition:
        column = self.columns[side.attribute]
        if isinstance(column, Nominal):
            others = tuple(value for value in column.values if value not in side.values)
            return Condition(side.attribute, "in", others)
        return Condition(side.attribute, "<=" if side.operator == ">" else ">", side.values)

    def _find_best_side(self, node: Path, attribute: str, measure: str) -> Condition | None:
        def after(side: Condition) -> float:
            return round(average_impurity(measure, self._split(node, attribute, side)), 12)

        return min(self.sides(node, attribute), key=after, default=None)

    def _split(self, node: Path, attribute: str, side: Condition | None) -> list[list[float]]:
        by_code = self._by_code(node, attribute)
        if side is None:
            return list(by_code.values())
        codes = self._codes(side)
        parts = ([c for code, c in by_code.items() if (code in codes) == s] for s in (True, False))
        return [list(map(sum, zip(*part, strict=True))) for part in parts if part]

    def _answer(self, question: Question) -> Answer | None:
        if question.base != 2:
            bits = self.answer(question._replace(base=2))
            unit = math.log2(math.e if question.base == "e" else question.base)
            return bits and Answer(
                bits.value / unit, bits.total, bits.before and bits.before / unit
            )
        quantity, node = question.quantity, question.node
        counts = self.counts(node)
        total = sum(counts)
        if quantity in IMPURITIES:
            return Answer(impurity(impurity_of(quantity), counts), total)
        if not total:
            return None
        if quantity is Quantity.CLASS_SHARE:
            return Answer(counts[self.table.target.index[question.label or ""]] / total, total)
        if quantity is Quantity.BRANCH_SHARE:
            known = Condition(node[-1].attribute, "known")
            whole = sum(self.counts((*node[:-1], known)))
            return Answer(sum(self.counts((*node[:-1], known, node[-1]))) / whole, whole)
        if quantity is Quantity.MEAN_GAIN:
            gains = [gain for _, gain in self._scores(node, Quantity.GAIN, False)]
            return Answer(sum(gains) / len(gains), total) if gains else None
        return self._of_split(question, total)

    def _of_split(self, question: Question, total: float) -> Answer | None:
        quantity, side = question.quantity, question.side
        measure = impurity_of(quantity)
        is_continuous = isinstance(self.columns[question.attribute or ""], Continuous)
        is_binary = is_continuous or (question.is_other_way and measure == "gini")
        node, attribute = question.node, question.attribute or ""
        if not side and is_binary and not (side := self._best_side(node, attribute, measure)):
            return None
        groups = self._split(node, attribute, side)
        sizes = list(map(sum, groups))
        known = sum(sizes)
        if not known:
            return None
        if quantity is Quantity.THRESHOLD:
            return Answer(float(side.values[0]), known) if side and is_continuous else None
        if quantity is Quantity.RHO:
            return Answer(known / total, total)
        before = impurity(measure, list(map(sum, zip(*groups, strict=True))))
        after = average_impurity(measure, groups)
        if quantity in AVERAGES:
            return Answer(after, known)
        gain = (before - after) * known / total
        information = impurity("entropy", [*sizes, (total - known) * question.is_other_way])
        if quantity is Quantity.SPLIT_INFO:
            return Answer(information, known)
        if quantity is Quantity.GAIN_RATIO:
            return Answer(gain / information, known) if information else None
        return Answer(gain, known, before)

    def _scores(self, node: Path, by: Quantity, is_binary: bool) -> Iterator[tuple[str, float]]:
        for column in self.table.attributes:
            answer = self.answer(Question(by, node, column.name, is_other_way=is_binary))
            if answer and len(self._by_code(node, column.name)) > 1:
                yield column.name, answer.value

    def _best(self, node: Path, by: Quantity, is_other_way: bool = False) -> list[str]:
        """The attributes that tie for best. The other way with gain ratio is C4.5's filter."""
        scores = dict(self._scores(node, by, is_other_way and by is Quantity.GINI_DECREASE))
        if by is Quantity.GAIN_RATIO and is_other_way and scores:
            gains = dict(self._scores(node, Quantity.GAIN, False))
            mean = sum(gains.values()) / len(gains)
            scores = {name: score for name, score in scores.items() if gains[name] > mean - 1e-9}
        top = max(scores.values(), default=0.0)
        return [name for name, score in scores.items() if math.isclose(score, top, abs_tol=1e-9)]
