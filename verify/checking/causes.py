"""Likely causes of a wrong figure: each is a way to get it by recomputing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations, product

from verify.checking.claims import Subject
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Tally, Why
from verify.checking.locator import branch_condition, cut_name, known_rows_only, with_rules
from verify.checking.truth import CRITERION_OF, Truth, Truths
from verify.data.table import Nominal
from verify.errors import VerifyError
from verify.exact import Exact, exact
from verify.formulas.syntax import Base
from verify.trees.candidates import candidate_splits
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import (
    IMPURITIES,
    REGRESSION_IMPURITIES,
    REGRESSION_SPLIT_MEASURES,
    SPLIT_MEASURES,
    Quantity,
)
from verify.trees.splits import Cut, Split
from verify.trees.statistics import Counts, Statistics, weight_of
from verify.trees.working import IN_BITS, impurity_working

_MAX_TRIES = 60
"""Of any one kind. With many more, one would give the figure by chance."""
_MAX_ROWS_COUNTED = 100_000
"""Each try counts the table again, so a large table gets fewer."""
_BASES: tuple[Base, ...] = (2, "e", 10)
_WEIGHTED = {
    quantity: criterion
    for quantity, criterion in MEASURED_BY.items()
    if quantity in CRITERION_OF and not criterion.is_sum
}
"""The measures that weight their branches."""
_SELDOM_MEANT = Quantity.ERROR, Quantity.ERROR_INDEX, Quantity.ERROR_DECREASE
_MISCOUNTED = (_WEIGHTED.keys() & SPLIT_MEASURES).difference(_SELDOM_MEANT)
_RISKS = Quantity.RISK, Quantity.SUBTREE_RISK, Quantity.LINK, Quantity.ALPHA
_COMPLEMENTS = Quantity.GINI, Quantity.GINI_INDEX, Quantity.ERROR, Quantity.ACCURACY


def guess_causes(figure: Figure, value: Exact, truth: Truth | None, truths: Truths) -> list[Cause]:
    """Mistakes of method come first; the figure must have digits enough to tell them."""
    if figure.comes_from(-value):
        return [Cause(Why.SIGN)]
    causes: dict[Why, Cause] = {}
    if truth and figure.significant >= 2:
        for cause, result in _recomputed(truth, truths):
            if cause.why not in causes and _gives(result, figure, value):
                causes[cause.why] = cause
    if slip := figure.typing_slip(value):
        causes[slip] = Cause(slip)
    if truth and not causes and (figure.significant >= 3 or truth.subject.quantity in IMPURITIES):
        return _possible_miscount(figure, truth, truths)
    return list(causes.values())


def _gives(result: Exact, figure: Figure, value: Exact) -> bool:
    return figure.comes_from(result) and result != value


def _recomputed(truth: Truth, truths: Truths) -> Iterator[tuple[Cause, Exact]]:
    about, split = truth.subject, truth.split
    if split and about.quantity in _WEIGHTED:
        yield from _misweighted(truth, split, truths)
    if split and about.quantity in SPLIT_MEASURES and split.has_missing:
        yield Cause(Why.FORGOT_RHO), truth.value / split.rho
    if about.quantity in _COMPLEMENTS:
        yield Cause(Why.COMPLEMENT), 1 - truth.value
    for cause, other in _neighbouring_subjects(truth):
        try:
            yield cause, truths.of(other).value
        except VerifyError:
            continue


def _misweighted(truth: Truth, split: Split, truths: Truths) -> Iterator[tuple[Cause, Exact]]:
    about = truth.subject
    setting, criterion = about.setting, _WEIGHTED[about.quantity]
    impurity, is_decrease = criterion.impurity_name, about.quantity is criterion.decrease_name

    def measure(statistics: Statistics) -> Exact:
        return impurity_working(impurity, statistics, setting.base, setting.rules).value

    branches = [measure(branch) for branch in split.branches if weight_of(branch)]
    before, total = measure(split.routed), sum(branches, exact(0))
    for after in (total, total / max(len(branches), 1)):
        yield Cause(Why.UNWEIGHTED), (before - after) * split.rho if is_decrease else after
    if is_decrease and about.node:
        root = Subject(setting, impurity)
        shift = (truths.of(root).value - before) * split.rho
        yield Cause(Why.ROOT_IMPURITY, other=root), truth.value + shift


def _neighbouring_subjects(truth: Truth) -> Iterator[tuple[Cause, Subject]]:
    about = truth.subject
    setting, table = about.setting, about.setting.table
    if about.quantity in IN_BITS:
        for base in _BASES:
            other = replace(about, setting=replace(setting, base=base))
            yield Cause(Why.LOG_BASE, base=base), other
    kinds = {
        Why.KNOWN_ONLY: [replace(about, node=known_rows_only(about.node))],
        Why.CONVENTION: _other_conventions(about),
        Why.OTHER_NODE: _other_nodes(about),
        Why.OTHER_ATTRIBUTE: (
            replace(about, attribute=column.name, threshold=None, values=())
            for column in table.attributes
            if about.attribute not in (None, column.name)
        ),
        Why.OTHER_SPLIT: _other_splits(truth),
        Why.OTHER_QUANTITY: (
            replace(about, quantity=quantity)
            for family in (
                SPLIT_MEASURES,
                IMPURITIES,
                REGRESSION_SPLIT_MEASURES,
                REGRESSION_IMPURITIES,
            )
            if about.quantity in family
            for quantity in sorted(family)
            if quantity not in _SELDOM_MEANT
        ),
    }
    for why, others in kinds.items():
        for other in islice(others, min(_MAX_TRIES, _MAX_ROWS_COUNTED // len(table))):
            yield Cause(why, other=other), other


def _other_conventions(about: Subject) -> Iterator[Subject]:
    changes = {
        "split_info": ("known", "unknown-branch"),
        "gini_missing": ("decrease", "index"),
        "nominal_splits": ("multiway", "one-vs-rest"),
    }
    changes = changes if about.attribute else {}
    if about.setting.rules.scoring.regression:
        changes["variance"] = ("population", "sample")
    if about.quantity in _RISKS:
        changes["ccp_risk"] = ("errors", "impurity")
    for rule, choices in changes.items():
        for choice in choices:
            with suppress(VerifyError):
                yield replace(about, setting=with_rules(about.setting, **{rule: choice}))


def _other_nodes(about: Subject) -> Iterator[Subject]:
    """The nodes above, and the other branches of the same test."""
    node = about.node
    yield from (replace(about, node=node[:depth]) for depth in range(len(node)))
    if node and node[-1].operator != "known":
        last, column = node[-1], about.setting.table.column(node[-1].attribute)
        if isinstance(column, Nominal):
            siblings = [last._replace(values=(value,)) for value in column.values]
        else:
            siblings = [last._replace(operator=">" if last.operator == "<=" else "<=")]
        yield from (replace(about, node=(*node[:-1], sibling)) for sibling in siblings)


def _other_splits(truth: Truth) -> Iterator[Subject]:
    about, split = truth.subject, truth.split
    if split and (isinstance(split.test, Cut) or not split.test.multiway):
        rules = with_rules(about.setting, nominal_splits="one-vs-rest").rules
        for other in candidate_splits(truth.spot.sample, split.column, rules):
            if isinstance(other.test, Cut):
                yield replace(about, threshold=cut_name(other.test))
            else:
                yield replace(about, values=branch_condition(other.test, 0).values)


def _possible_miscount(figure: Figure, truth: Truth, truths: Truths) -> list[Cause]:
    """A miscount of one row is named only if it is the only one that gives the figure."""
    about, split = truth.subject, truth.split
    fitting: list[tuple[Tally, ...]] = []
    if about.quantity in IMPURITIES:
        for (counts,) in islice(_one_row_off((truth.spot.sample.counts,)), _MAX_TRIES):
            if figure.comes_from(
                impurity_working(about.quantity, counts, about.setting.base).value
            ):
                fitting.append((replace(truth.spot.tally(), stated=counts),))
    elif split and about.quantity in _MISCOUNTED and about.setting.base == 2:
        for table in islice(_one_row_off(split.counts), _MAX_TRIES):
            value = replace(split, branches=table).measure(about.quantity, about.setting.rules)
            if figure.is_rounded(value):
                fitting.append(tuple(_changed_branches(truth, split, table, truths)))
    return [Cause(Why.POSSIBLE_MISCOUNT, fitting[0])] if len(fitting) == 1 else []


def _changed_branches(
    truth: Truth, split: Split, table: tuple[Counts, ...], truths: Truths
) -> Iterator[Tally]:
    about = truth.subject
    for branch, (stated, counts) in enumerate(zip(table, split.counts, strict=True)):
        if stated != counts:
            path = known_rows_only((*about.node, branch_condition(split.test, branch)))
            yield replace(truths.locator.spot(about.setting, path).tally(), stated=stated)


def _one_row_off(table: tuple[Counts, ...]) -> Iterator[tuple[Counts, ...]]:
    """The tables in which one row has moved to another branch or to another class."""
    cells = list(product(range(len(table)), range(len(table[0]))))
    for source, target in permutations(cells, 2):
        if table[source[0]][source[1]] >= 1 and (source[0] == target[0] or source[1] == target[1]):
            yield tuple(
                tuple(n - ((b, k) == source) + ((b, k) == target) for k, n in enumerate(counts))
                for b, counts in enumerate(table)
            )
