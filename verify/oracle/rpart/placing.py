"""A fit laid over the rows.

A printout does not say everything about where rows went: a cut is rounded, and surrogates are left
out. Of the ways that remain, the one that best fits the children's own figures is taken.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from verify.data.table import MISSING, Continuous, Nominal, Ordinal
from verify.errors import InputError, unknown_name
from verify.exact import Rational
from verify.oracle.allowance import Arithmetic
from verify.oracle.given import GivenBranch, Stated
from verify.oracle.importers.naming import find_value, label_code
from verify.oracle.rpart.fit import FitNode, FitSplit, RpartFit
from verify.oracle.rpart.variables import column_for, level_groups
from verify.oracle.rpart_rules.fallbacks import divided, possible_fallbacks
from verify.trees.fallback import Fallback, Surrogate
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Test
from verify.trees.statistics import Moments
from verify.wording import Message

_Key: TypeAlias = tuple[tuple[int, ...], str, tuple[int | None, ...]]


class Placed(NamedTuple):
    """A split of the fit as a test on the table."""

    test: Test
    left: int
    """The branch that R calls left."""


@dataclass
class Place:
    node: FitNode
    sample: Sample
    sure: bool
    """Its rows are certainly those that R had here."""
    split: Placed | None = None
    branches: tuple[GivenBranch, ...] = ()


def _key(sample: Sample, test: Test) -> _Key:
    codes = (code for code in sample.codes_present(test.column) if code != MISSING)
    return tuple(sample.rows), test.column.name, tuple(map(test.branch_of, codes))


@dataclass(frozen=True)
class FitRouter:
    """Sends rows as the fit did at its own splits, and as the rules do at any other."""

    otherwise: Callable[[Sample, Test], Fallback]
    chosen: dict[_Key, Fallback] = field(default_factory=dict)

    def __call__(self, sample: Sample, test: Test) -> Fallback:
        return self.chosen.get(_key(sample, test)) or self.otherwise(sample, test)


def place(fit: RpartFit, root: Sample, rules: Rules) -> list[Place]:
    """The nodes in R's order. `root` is made to send its rows as the fit did."""
    assert root.fallback
    root.fallback = router = FitRouter(root.fallback)
    arithmetic, order = Arithmetic(root, rules), _depth_first(fit)
    indices = {number: index for index, number in enumerate(order)}
    places = {1: Place(fit.nodes[1], root, True)}
    for number in order:
        here = places[number]
        if here.node.split is None:
            continue
        ways, complete = [], True
        for split in _readings(here.node.split, here.sample):
            stated = stated_surrogates(here.node, here.sample, split.left)
            rests, are_all = possible_fallbacks(here.sample, *split, rules, arithmetic, stated)
            complete &= are_all
            children = [2 * number + (branch != split.left) for branch in (0, 1)]
            for rest in rests:
                sides = divided(here.sample, split.test, rest.branch_of_row)
                parts = dict(zip(children, sides, strict=True))
                off = sum(len(misfits(fit.nodes[c], part, arithmetic)) for c, part in parts.items())
                ways.append((off, split, rest, parts))
        # A cut is read in the way that does it most credit, unless the figures rule that out.
        # One figure that is off may be the fit's fault; more show that no way is R's.
        fewest = min(way[0] for way in ways)
        fitting = [way for way in ways if way[0] == fewest or fewest > 1]
        if len(tests := dict.fromkeys(way[1].test for way in fitting)) > 1:
            best = max(tests, key=lambda test: here.sample.split(test).decrease(rules))
            fitting = [way for way in fitting if way[1].test == best]
        least, here.split, rest, parts = min(fitting, key=lambda way: way[0])
        sure = here.sure and complete and sum(way[0] <= least for way in ways) == 1
        router.chosen[_key(here.sample, here.split.test)] = rest
        places |= {child: Place(fit.nodes[child], part, sure) for child, part in parts.items()}
        groups = here.split.test.branch_values() if here.node.split.cut is None else ((), ())
        here.branches = tuple(
            GivenBranch(indices[child], group if isinstance(group, tuple) else ())
            for child, group in zip(parts, groups, strict=True)
        )
    return [places[number] for number in order]


def _depth_first(fit: RpartFit) -> list[int]:
    return sorted(fit.nodes, key=bin)


def stated_surrogates(node: FitNode, sample: Sample, left: int) -> list[Surrogate] | None:
    if node.surrogates is None:
        return None
    readings = (next(_readings(split, sample)) for split in node.surrogates)
    return [Surrogate(test, own != left) for test, own in readings]


def _readings(split: FitSplit, sample: Sample) -> Iterator[Placed]:
    column = column_for(sample.table, split.variable)
    if isinstance(column, Nominal):
        yield Placed(Grouping(column, _codes(split, column)), 0)
    elif isinstance(column, Ordinal):
        yield _ordinal_cut(split, column, sample)
    else:
        if split.cut is None or split.cut.value is None:
            raise InputError(Message("rpart.no cut", name=column.name))
        for threshold in _thresholds(split.cut, column, sample):
            yield Placed(Cut(column, threshold, strict=True), int(not split.lower_left))


def _codes(split: FitSplit, column: Nominal) -> tuple[tuple[int, ...], ...]:
    groups = []
    for names in level_groups(split, column.values):
        codes = {name: find_value(column, name) for name in names}
        for name, code in codes.items():
            if code is None:
                raise unknown_name(Message("rpart.level of", name=column.name), name, column.values)
        groups.append(tuple(sorted(code for code in codes.values() if code is not None)))
    return tuple(groups)


def _ordinal_cut(split: FitSplit, column: Ordinal, sample: Sample) -> Placed:
    """R lists the levels up to the midpoint, which may be a level itself, as the lower side."""
    if split.groups is None:
        raise InputError(Message("rpart.not ordered", name=column.name))
    ranks = _codes(split, Nominal(column.name, column.levels, ()))
    lower, upper = sorted(ranks)
    if not lower or lower[-1] >= upper[0]:
        raise InputError(Message("rpart.not ordered", name=column.name))
    stated = Stated(lower[-1] + Fraction(1, 4), "", Fraction(1, 4))
    threshold = _thresholds(stated, column, sample)[0]
    return Placed(Cut(column, threshold, strict=True), int(ranks[0] is upper))


def _thresholds(stated: Stated, column: Continuous, sample: Sample) -> list[Fraction]:
    """The node's midpoints that would be stated so, or else the stated number itself."""
    assert stated.value is not None
    values = [column.values[code] for code in sample.codes_present(column) if code != MISSING]
    near = bisect_left(values, stated.value)
    size = max(map(abs, values[max(0, near - 1) : near + 1]), default=0)
    reach = stated.slack + Fraction(size, 2**50)
    middles = ((lower + upper) / 2 for lower, upper in pairwise(values))
    return [middle for middle in middles if abs(middle - stated.value) <= reach] or [stated.value]


def fits(stated: Stated, true: Rational, margin: Rational = 0) -> bool:
    return stated.value is not None and abs(stated.value - true) <= stated.slack + margin


def misfits(node: FitNode, sample: Sample, arithmetic: Arithmetic) -> set[str]:
    """Which of the node's figures are not those of these rows."""
    checks = {"rows": fits(node.rows, len(sample.rows))}
    margin, statistics = arithmetic.share(sample), sample.statistics
    if node.weight:
        checks["weight"] = fits(node.weight, sample.weight, margin * sample.weight)
    if isinstance(statistics, Moments):
        assert isinstance(node.prediction, Stated)
        checks["risk"] = fits(node.risk, statistics.squared_error, arithmetic.score(sample))
        checks["value"] = fits(node.prediction, statistics.mean, arithmetic.value(sample))
    else:
        right = statistics[label_code(sample.table, node.prediction) or 0]
        checks["risk"] = fits(node.risk, sample.weight - right, margin * sample.weight)
        checks["shares"] = _same_shares(node.shares, sample, margin)
    return {name for name, holds in checks.items() if not holds}


def _same_shares(stated: Sequence[Stated], sample: Sample, margin: Fraction) -> bool:
    """In any order, since R's order of the classes is not printed."""
    true = sorted((Fraction(count, sample.weight or 1) for count in sample.counts), reverse=True)
    ranked = sorted(stated, key=lambda share: share.value or 0, reverse=True)
    pairs = zip(ranked, true + [Fraction(0)] * len(ranked), strict=False)
    return all(fits(share, own, margin) for share, own in pairs)


def threshold_of(here: Place) -> Stated | None:
    """The exact one, under the text that R gave."""
    if not (here.split and here.node.split and isinstance(cut := here.split.test, Cut)):
        return None
    stated = here.node.split.cut or Stated(None, str(float(cut.threshold)))
    return replace(stated, value=cut.threshold, slack=Fraction(0))
