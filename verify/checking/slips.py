"""Workings that cannot be what their author calculated, and the small repairs that mend them.

Where one repair makes a working well-formed and gives the printed result, the author calculated
rightly and mistyped the working. The result then stands.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from itertools import permutations

from verify.checking.digits import Figure
from verify.exact import exact
from verify.formulas.shapes import (
    Shape,
    distributed,
    is_figure,
    is_plain,
    log_in,
    logarithms,
    rebuilt,
    roughly,
    shape_of,
    share_in,
    shares_of,
    substituted,
    terms_of,
    unsigned,
)
from verify.formulas.syntax import (
    Expr,
    Impurity,
    Log,
    Negation,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
)

_MAX_NODES = 200
"""A longer working has so many repairs that one would give the result by chance."""
_MOST_CLASSES = 6
"""Each pair of their shares is moved in turn."""
_SUMS_TO_ONE = 0.021
"""Shares at two places, cut off, may be a hundredth short each."""
_ROUGH_LOG = 0.04
"""A logarithm at one place. A share in decimals moves it by as much again."""


class Flaw(Enum):
    SIGN = auto()
    """A negative entropy, or terms of one sum with different signs."""
    ARGUMENT = auto()
    """p·log q."""
    BASE = auto()
    SHARES = auto()
    """Class shares that do not add up to one, or weights that add up to more."""
    SHORT = auto()
    """Weights that add up to less, as they do where a pure branch is left out."""


def flaws_of(step: Expr) -> list[Flaw]:
    found = [flaw for terms in _sums(step) for flaw in _flaws_in(terms)]
    bases = {log.base or 2 for log in logarithms(step)}
    if len(bases) > 1 or not bases <= {2, "e", 10}:
        found.append(Flaw.BASE)
    if roughly(step) < -_SUMS_TO_ONE and any(len(terms) > 1 for terms in _sums(step)):
        found.append(Flaw.SIGN)
    return found


def idle_weight(step: Expr) -> Expr | None:
    """Where the weights pass 1, that of its one pure branch, which leaves its value alone."""
    terms = [term for _, term in terms_of(step) if isinstance(term, Product)]
    idle = [share for term in terms if not roughly(term) and (share := share_in(term))]
    others = sum(roughly(share) for term in terms if roughly(term) and (share := share_in(term)))
    return idle[0] if len(idle) == 1 and 1 - roughly(idle[0]) < others < 1 else None


def short_total_of_classes(step: Expr) -> Expr | None:
    """The sum of the shares of an entropy with its logarithms worked out, if a class is missing."""
    shares = shares_of(step)
    is_short = shares[1:] and sum(map(roughly, shares)) < 1 - _SUMS_TO_ONE
    return Sum(tuple(shares)) if is_short and is_entropy_worked_out(step) else None


def is_entropy_worked_out(step: Expr) -> bool:
    """`0.67 × 0.58 + 0.33 × 1.6` has the form of a weighted sum, with its logarithms worked out."""
    terms = [(share_in(term), term) for _, term in terms_of(step)]
    shares = [(share, roughly(term)) for share, term in terms if share and roughly(share) > 0]
    is_each = all(
        abs(abs(term) / roughly(p) + math.log2(roughly(p)))
        < _ROUGH_LOG * (1 + isinstance(p, Number))
        for p, term in shares
    )
    is_bare = not logarithms(step)
    return shape_of(step) is Shape.AVERAGE and len(shares) == len(terms) and is_each and is_bare


def share_totals(step: Expr) -> Iterator[tuple[list[Expr], bool]]:
    """The shares in each of its sums, and whether they are those of classes."""
    for terms in _sums(step):
        if len(terms) > 1:
            shares = [share for _, term in terms if (share := share_in(term))]
            yield shares, all(log_in(term) or isinstance(term, Power) for _, term in terms)


def _sums(step: Expr) -> Iterator[list[tuple[bool, Expr]]]:
    """Of each outermost sum, the terms that carry a share, with their signs."""
    terms = list(terms_of(step))
    shared = [(minus, term) for minus, term in terms if share_in(term)]
    squares = [term for term in shared if log_in(term[1]) or isinstance(term[1], Power)]
    yield from filter(None, (squares, [term for term in shared if term not in squares]))
    for _, term in terms:
        # Above the line of `(6 × 0.65 + 4 × 0.81) / 10` the decimals are impurities.
        for part in term.children() if distributed(term) == [term] else ():
            if isinstance(unsigned(part), Sum):
                yield from _sums(part)


def _flaws_in(terms: list[tuple[bool, Expr]]) -> Iterator[Flaw]:
    values = [(-1 if minus else 1) * roughly(term) for minus, term in terms]
    if min(values) < 0 < max(values):
        yield Flaw.SIGN
    shares = [roughly(share) for _, term in terms if (share := share_in(term))]
    for (_, term), value in zip(terms, shares, strict=True):
        if log := log_in(term):
            argument = roughly(log.argument)
            # p·log(1/p) is as good.
            if abs((1 / argument if argument > 1 else argument) - value) > _SUMS_TO_ONE / 2:
                yield Flaw.ARGUMENT
    if len(terms) > 1 and abs(sum(shares) - 1) > _SUMS_TO_ONE:
        of_classes = all(log_in(term) or isinstance(term, Power) for _, term in terms)
        yield Flaw.SHARES if of_classes or sum(shares) > 1 else Flaw.SHORT


def repairs(step: Expr) -> Iterator[Expr]:
    """The workings, one slip away, that have fewer flaws."""
    flaws = len(flaws_of(step)) if sum(1 for _ in step.walk()) <= _MAX_NODES else 0
    for repaired in _edits(step) if flaws else ():
        if len(flaws_of(repaired)) < flaws:
            yield repaired


def with_a_branch_resized(step: Expr) -> Iterator[Expr]:
    """Where one branch of `6/12 × B(2/4)` or `6/14 × I(2, 3)` has other rows than its weight, the
    working with one of its numbers changed to give it those."""
    for _, term in terms_of(step):
        weight = share_in(term)
        call = next((c for c in term.children() if isinstance(c, Impurity)), None)
        if not (call and isinstance(weight, Quotient) and is_plain(weight)):
            continue
        size = Fraction(roughly(weight.top))
        counts = [c for c in call.children() if isinstance(c, Number) and not c.places]
        missing = size - sum(count.value for count in counts)
        if len(counts) > 1:
            moved = (c for c in counts if abs(missing) == 1 and c.value + missing >= 0)
            yield from (substituted(step, {c: Number.exact(c.value + missing)}) for c in moved)
            continue
        for share in (s for s in call.children() if isinstance(s, Quotient) and is_plain(s)):
            if size % Fraction(roughly(share.bottom)) and roughly(share.top) <= size:
                yield substituted(step, {share.bottom: Number.exact(size)})


def with_a_square_restored(step: Expr) -> Iterator[Expr]:
    """`1 - 0.2² - 0.8`, whose shares add up to one."""
    (_, first), *others = terms_of(step)
    bare = [term for _, term in others if is_plain(term)]
    squares = [roughly(term.base) for _, term in others if isinstance(term, Power)]
    is_gini = roughly(first) == 1 and len(bare) == 1 and len(squares) == len(others) - 1 > 0
    if is_gini and abs(sum(squares) + roughly(bare[0]) - 1) < _SUMS_TO_ONE:
        yield substituted(step, {bare[0]: Power(_copy(bare[0]), Number.exact(2))})


def with_one_copied(
    step: Expr, earlier: Iterable[Number], fresh: Collection[Number]
) -> Iterator[Expr]:
    """The working with an earlier result in place of one decimal that is none. Among many, one
    gives any result, so it is a slip of the hand away, or is `fresh` and still unused."""
    known = {number.value: replace(number, place=None) for number in earlier}
    own = [node for node in step.walk() if isinstance(node, Number)]
    unused = {number.value for number in fresh} - {number.value for number in own}
    for node in own:
        if (node.places or 0) > 1 and node.value not in known:
            alike = (n for n in known.values() if n.places == node.places)
            meant = (
                n for n in alike if n.value in unused or Figure(node).typing_slip(exact(n.value))
            )
            yield from (substituted(step, {node: number}) for number in meant)


def _edits(step: Expr) -> Iterator[Expr]:
    yield Negation(step)
    yield rebuilt(step, lambda n: replace(n, base=2) if isinstance(n, Log) else n)
    for terms in _sums(step):
        for minus in (False, True):
            # A lost bracket turns the signs of all the terms after the first.
            odd = [term for negated, term in terms if (negated != (roughly(term) < 0)) == minus]
            if odd:
                yield substituted(step, {term: Negation(term) for term in odd})
        yield from (substituted(step, changes) for changes in _share_edits([t for _, t in terms]))
    # Each entropy of a weighted sum may lack its minus in the same way.
    yield rebuilt(step, _signed(lambda node: isinstance(node, Sum) and roughly(node) < 0))


def _signed(is_turned: Callable[[Expr], bool]) -> Callable[[Expr], Expr]:
    return lambda node: Negation(node) if is_turned(node) else node


def _share_edits(terms: list[Expr]) -> Iterator[dict[Expr, Expr]]:
    shares = [share for term in terms if (share := share_in(term))]
    for term, share in zip(terms, shares, strict=True):
        log = log_in(term)
        if log:
            yield {share: _copy(log.argument)}
            yield {log.argument: _copy(share)}
        if rest := _rest([other for other in shares if other is not share]):
            yield {share: rest} | ({log.argument: _copy(rest)} if log else {})


def _copy(expr: Expr) -> Expr:
    return rebuilt(expr, lambda node: replace(node, place=None))


def _rest(shares: list[Expr]) -> Expr | None:
    """One less the others, written as they are."""
    if not shares or not 0 < sum(map(roughly, shares)) < 1:
        return None
    numbers = [share for share in shares if isinstance(share, Number)]
    if len(numbers) == len(shares):
        value = 1 - sum(number.value for number in numbers)
        return Number(str(float(value)), Fraction(value), max(n.places or 0 for n in numbers))
    fractions = [s for s in shares if isinstance(s, Quotient) and all(map(is_figure, s.children()))]
    if len(fractions) == len(shares) and len({roughly(f.bottom) for f in fractions}) == 1:
        top = Fraction(roughly(fractions[0].bottom)) - sum(
            Fraction(roughly(f.top)) for f in fractions
        )
        return Quotient(Number.exact(top), _copy(fractions[0].bottom))
    return None


def with_short_decimals_exact(step: Expr) -> Expr:
    """0.4, or 0.75 beside 0.25, as the value that it shows and not as a rounded one."""
    numbers = [node for node in step.walk() if isinstance(node, Number) and node.places]
    values = {number.value for number in numbers}
    exact = (
        number
        for number in numbers
        if number.places == 1
        or (number.places == 2 and number.value * 20 % 1 == 0 and 1 - number.value in values)
    )
    return substituted(step, {number: replace(number, places=None) for number in exact})


def with_one_share_moved(step: Expr) -> Iterator[Expr]:
    """An impurity with each of its decimal shares a unit larger, and another a unit smaller."""
    numbers = [node for node in step.walk() if isinstance(node, Number) and node.places]
    units = {number.value: Figure(number).unit for number in numbers}
    is_impurity = shape_of(step) in (Shape.ENTROPY, Shape.GINI) and len(units) <= _MOST_CLASSES
    shares = {roughly(share) for share in shares_of(step)} if is_impurity else set()
    if shares and shares == set(map(float, units)):
        unit = min(units.values())
        for up, down in permutations(units, 2):
            moved = {up: up + unit, down: max(down - unit, Fraction(0))}
            yield substituted(
                step, {n: replace(n, value=moved.get(n.value, n.value)) for n in numbers}
            )


def with_shares_moved(step: Expr) -> Iterator[Expr]:
    """An impurity of two shares at one place, with them as they are and at either extreme."""
    numbers = [node for node in step.walk() if isinstance(node, Number) and node.places]
    low, high = (f((n.value for n in numbers), default=Fraction(0)) for f in (min, max))
    is_pair = all(n.places == 1 and n.value in (low, high) for n in numbers) and low + high == 1
    if is_pair and low < high and shape_of(step) in (Shape.ENTROPY, Shape.GINI):
        for shift in Fraction(-1, 20), Fraction(0), Fraction(1, 20):
            moved = {low: low + shift, high: high - shift}
            yield substituted(step, {n: replace(n, value=moved[n.value]) for n in numbers})
