"""Likely causes of a wrong figure: each is a way to get it by recomputing."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations, product

from verify.checking.claims import Subject
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Tally, Why
from verify.checking.locator import branch_condition, with_rules, without_gaps
from verify.checking.truth import Truth, Truths
from verify.data.table import Nominal
from verify.errors import VerifyError
from verify.exact import Exact, decimal_text, exact
from verify.formulas.syntax import Base
from verify.trees.candidates import candidate_splits
from verify.trees.measures import Counts
from verify.trees.quantities import IMPURITIES, SPLIT_MEASURES, Quantity
from verify.trees.splits import Cut, Split
from verify.trees.working import IN_BITS, impurity_working

_MAX_TRIES = 60
"""Of any one kind. With many more, one would give the figure by chance."""
_MAX_ROWS_COUNTED = 100_000
"""Each try counts the table again, so a large table gets fewer."""
_BASES: tuple[Base, ...] = (2, "e", 10)
_WEIGHTED = {
    Quantity.GAIN: Quantity.ENTROPY,
    Quantity.CONDITIONAL_ENTROPY: Quantity.ENTROPY,
    Quantity.GINI_INDEX: Quantity.GINI,
    Quantity.GINI_DECREASE: Quantity.GINI,
}
_DECREASES = Quantity.GAIN, Quantity.GINI_DECREASE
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
    if split and about.quantity in SPLIT_MEASURES and any(split.unknown):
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
    impurity, base = _WEIGHTED[about.quantity], about.setting.base
    branches = [impurity_working(impurity, c, base).value for c in split.counts if any(c)]
    before, total = impurity_working(impurity, split.known, base).value, sum(branches, exact(0))
    for after in (total, total / max(len(branches), 1)):
        decrease = about.quantity in _DECREASES
        yield Cause(Why.UNWEIGHTED), (before - after) * split.rho if decrease else after
    if about.quantity in _DECREASES and about.node:
        root = Subject(about.setting, impurity)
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
        Why.KNOWN_ONLY: [replace(about, node=without_gaps(about.node))],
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
            for family in (SPLIT_MEASURES, IMPURITIES)
            if about.quantity in family
            for quantity in sorted(family)
            if "error" not in quantity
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
    for rule, choices in changes.items():
        for choice in choices if about.attribute else ():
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
                yield replace(about, threshold=decimal_text(other.test.threshold))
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
    elif split and about.quantity in _WEIGHTED and about.setting.base == 2:
        for table in islice(_one_row_off(split.counts), _MAX_TRIES):
            value = replace(split, counts=table).measure(about.quantity, about.setting.rules)
            if figure.is_rounded(value):
                fitting.append(tuple(_changed_branches(truth, split, table, truths)))
    return [Cause(Why.POSSIBLE_MISCOUNT, fitting[0])] if len(fitting) == 1 else []


def _changed_branches(
    truth: Truth, split: Split, table: tuple[Counts, ...], truths: Truths
) -> Iterator[Tally]:
    about = truth.subject
    for branch, (stated, counts) in enumerate(zip(table, split.counts, strict=True)):
        if stated != counts:
            path = without_gaps((*about.node, branch_condition(split.test, branch)))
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
