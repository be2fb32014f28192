"""Where rpart may have sent the rows that a split cannot, and the surrogates that it states."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, groupby, islice, pairwise, permutations, product
from math import factorial, prod

from verify.data.table import MISSING, cell_at
from verify.oracle.allowance import Arithmetic
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.trees.fallback import Fallback, Surrogate, branch_for
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Grouping, Test, branch_text
from verify.trees.surrogates import all_surrogates, close_calls, fallback
from verify.wording import Message

MAX_ORDERS = 120
"""Of tied surrogates at one node."""


def waiting_rows(sample: Sample, test: Test) -> list[int]:
    codes = test.column.codes
    return [r for r in sample.rows if codes[r] == MISSING or test.branch_of(codes[r]) is None]


def possible_fallbacks(
    sample: Sample,
    test: Test,
    left: int,
    rules: Rules,
    arithmetic: Arithmetic,
    stated: Sequence[Surrogate] | None = None,
) -> tuple[list[Fallback], bool]:
    """Those that send the rows differently, the rules' own first; and whether those are all.

    Of surrogates that agree equally, the first in the model's formula leads, and a printout does
    not show the formula. Weights that doubles cannot add break such ties, and others, at random.
    """
    waiting, sizes = waiting_rows(sample, test), sample.split(test).sizes
    if not waiting:
        return [Fallback((), None)], True
    orders: list[Sequence[Surrogate]] = [stated or ()]
    is_exact, complete = arithmetic.weighs_exactly(sample), True
    if stated is None and rules.max_surrogates and rules.use_surrogates:
        ranked = all_surrogates(sample, test, left, rules)
        ties = [list(tied) for _, tied in groupby(ranked, lambda own: own.agreement)]
        starts = [sum(map(len, ties[:place])) for place in range(len(ties))]
        ties = [tied for tied, at in zip(ties, starts, strict=True) if at < rules.max_surrogates]
        orders = list(islice(_orders(ties), MAX_ORDERS))
        complete = prod(factorial(len(tied)) for tied in ties) <= MAX_ORDERS
        if not is_exact:
            margin = arithmetic.share(sample)
            leads = (a.agreement - b.agreement for a, b in pairwise(ranked))
            complete &= not any(0 < lead <= 2 * margin for lead in leads)
            columns = close_calls(sample, test, margin * sample.weight)
            complete &= all(column.codes[row] == MISSING for column in columns for row in waiting)
    found = [fallback(order, sizes, rules) for order in orders]
    level = not is_exact and max(sizes) - min(sizes) <= arithmetic.share(sample) * sample.weight
    if level and rules.max_surrogates and rules.use_surrogates == 2:
        found += [replace(own, heavier=side) for own in found for side in (0, 1, None)]
    distinct: dict[tuple[int | None, ...], Fallback] = {}
    for own in found:
        distinct.setdefault(tuple(map(own.branch_of_row, waiting)), own)
    return list(distinct.values()), complete


def _orders(ties: list[list[Surrogate]]) -> Iterator[list[Surrogate]]:
    """Lazily, which `product` is not."""
    if not ties:
        yield []
        return
    for rest in _orders(ties[1:]):
        yield from (list(chain(first, rest)) for first in permutations(ties[0]))


def every_division(sample: Sample, test: Test) -> Iterator[list[Sample]]:
    """Each waiting row goes left, goes right or stays."""
    waiting = waiting_rows(sample, test)
    for sides in product((0, 1, None), repeat=len(waiting)):
        yield divided(sample, test, dict(zip(waiting, sides, strict=True)).__getitem__)


def divided(sample: Sample, test: Test, send: Callable[[int], int | None]) -> list[Sample]:
    """`send` gives the branch of a row that the test cannot place."""
    parts: list[list[int]] = [[], []]
    for place, row in enumerate(sample.rows):
        branch = branch_for(test, cell_at(test.column, row))
        if (branch := send(row) if branch is None else branch) is not None:
            parts[branch].append(place)
    rows, weights = sample.rows, sample.root_weights
    return [
        Sample(
            sample.table, [rows[p] for p in own], weights and [weights[p] for p in own], sample.root
        )
        for own in parts
    ]


def judge_surrogates(
    sample: Sample,
    test: Test,
    left: int,
    rules: Rules,
    arithmetic: Arithmetic,
    stated: Sequence[tuple[Surrogate, Fraction]],
) -> NodeFinding | None:
    """Each comes with the agreement that the fit reports."""

    def finding(key: str, own: Surrogate, certain: bool = True, **values: Fraction) -> NodeFinding:
        numbers = {name: f"{float(value):.15g}" for name, value in values.items()}
        message = Message(f"rpart.surrogate.{key}", split=branch_text(own.test, 0), **numbers)
        verdict = NodeVerdict.WRONG if certain else NodeVerdict.ROUNDING
        return NodeFinding(verdict, "split", Reason.MISSING_ROUTED, message=message)

    margin = arithmetic.share(sample)
    kept = [_measured(own, sample, test, rules) for own, _ in stated]
    for own, (_, reported) in zip(kept, stated, strict=True):
        if own.agreed <= own.majority:
            return finding("useless", own)
        if abs(own.agreement - reported) > margin:
            return finding("misreported", own, stated=reported, true=own.agreement)
    for earlier, later in pairwise(kept):
        if later.agreement > earlier.agreement + margin:
            return finding("out of order", later)
    by_column = {own.test.column: own.agreement for own in kept}
    full = len(kept) >= rules.max_surrogates
    last = min(by_column.values(), default=Fraction(1)) if full else Fraction(0)
    for best in all_surrogates(sample, test, left, rules) if rules.max_surrogates else ():
        if best.agreement > by_column.get(best.test.column, last) + margin:
            # Rounded weights decide where a balanced level goes, and so whether a factor is barred.
            balanced = not arithmetic.weighs_exactly(sample) and isinstance(best.test, Grouping)
            return finding("missed", best, not balanced, true=best.agreement)
    return None


def _measured(surrogate: Surrogate, sample: Sample, test: Test, rules: Rules) -> Surrogate:
    agreed, sizes, column = Fraction(0), [Fraction(0), Fraction(0)], surrogate.test.column
    for row, weight in sample.items():
        own = branch_for(test, cell_at(test.column, row))
        other = branch_for(surrogate.test, cell_at(column, row))
        if own is not None and (other is not None or rules.surrogate_style == "all-rows"):
            sizes[own] += weight
            agreed += weight * (other is not None and own == other ^ surrogate.flipped)
    return replace(surrogate, agreed=agreed, total=sum(sizes), majority=max(sizes))
