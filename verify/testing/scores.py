"""Testing one number, or the function that computes it."""

import numbers
from collections.abc import Callable, Iterator
from decimal import ROUND_HALF_DOWN, Decimal
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from verify.errors import InputError, unknown_name
from verify.exact import Exact, digits_text, exact, in_base
from verify.oracle.conform.shrinker import shrink
from verify.oracle.conform.vectors import draw_counts
from verify.oracle.importers.naming import stated
from verify.trees import measures
from verify.wording import Message

_ALLOWANCE = {"float32": Fraction(1, 2**18), "float64": Fraction(1, 2**40)}
_OF_NODES = ("entropy", "gini")
_MEASURES = (*_OF_NODES, "gain", "gain_ratio", "split_info", "gini_index")
_Counts: TypeAlias = tuple[tuple[int, ...], ...]


def assert_score(actual: Any, expected: Any, *, tolerance: Any = None) -> None:
    """Fail unless `actual` is the exact number `expected`, as far as its type can hold it.

    A double may be off by 2**-40 and a float32 by 2**-18; a Decimal or text must be correctly
    rounded to the places that it shows; any other number must be equal. `tolerance` replaces all
    of that with an absolute bound.

    >>> assert_score(0.8112781244591328, measures.entropy([1, 3]))
    >>> assert_score("0.811", measures.entropy([1, 3]))
    """
    __tracebackhide__ = True
    if complaint := _complaint(actual, exact(expected), tolerance):
        raise AssertionError(str(complaint))


def _complaint(actual: Any, expected: Exact, tolerance: Any) -> Message | None:
    wanted = Message("testing.expected", digits=digits_text(expected), exactly=expected)
    if not isinstance(actual, numbers.Real | Decimal | Exact | str):
        return Message("testing.no number", given=actual, wanted=wanted)
    number = stated(actual, Message("testing.a score"))
    if number.value is None:
        return Message("testing.got", given=number.text, wanted=wanted)
    value = actual if isinstance(actual, Exact) else exact(number.value)
    if _agrees(actual, value, expected, tolerance):
        return None
    complaint = Message(
        "testing.off", given=number.text, wanted=wanted, by=digits_text(abs(value - expected), 3)
    )
    if expected and _agrees(actual, value, in_base(expected, "e"), tolerance):
        return Message("testing.natural log", complaint=complaint)
    return complaint


def _agrees(actual: Any, value: Exact, expected: Exact, tolerance: Any) -> bool:
    if tolerance is not None:
        return abs(value - expected) <= (stated(tolerance, "tolerance").value or 0)
    if isinstance(actual, numbers.Rational | Exact):
        return value == expected
    if isinstance(actual, numbers.Real):
        return abs(value - expected) <= _ALLOWANCE.get(type(actual).__name__, _ALLOWANCE["float64"])
    places = 0 if "/" in str(actual) else -int(Decimal(actual).as_tuple().exponent)
    if places <= 0:  # a bare 0 or 1 claims that very value
        return value == expected
    return value in (expected.round(places), expected.round(places, ROUND_HALF_DOWN))


def check_score(
    score: Callable[[Any], Any],
    measure: str,
    *,
    tables: int = 300,
    seed: int = 0,
    tolerance: Any = None,
) -> None:
    """Call `score` on generated counts, and fail with the smallest that it gets wrong.

    For "entropy" and "gini" it gets a list of class counts. For "gain", "gain_ratio",
    "split_info" and "gini_index" it gets one such list for each branch, none of them empty.
    """
    __tracebackhide__ = True
    if measure not in _MEASURES:
        raise unknown_name(Message("testing.measure"), measure, _MEASURES)
    if tables < 1:
        raise InputError(Message("conform.no tables", n=tables))
    least = 1 if measure in _OF_NODES else 2

    def argument(counts: _Counts) -> Any:
        return list(counts[0]) if least == 1 else list(map(list, counts))

    def complaint(counts: _Counts) -> Message | None:
        expected = getattr(measures, measure)(argument(counts))
        try:
            actual = score(argument(counts))
        except Exception as error:
            return Message("testing.raised", name=type(error).__name__, error=error)
        return _complaint(actual, expected, tolerance)

    def simpler(counts: _Counts) -> Iterator[_Counts]:
        return (case for case in _variants(counts) if len(case) >= least and all(map(any, case)))

    rng = Random(seed)
    for _ in range(tables):
        if complaint(counts := draw_counts(rng)[: 1 if least == 1 else None]):
            counts = shrink(counts, simpler, lambda case: bool(complaint(case)))
            raise AssertionError(f"{measure}({argument(counts)}): {complaint(counts)}")


def _variants(counts: _Counts) -> Iterator[_Counts]:
    for i in range(len(counts)):
        yield counts[:i] + counts[i + 1 :]
    for j in range(len(counts[0]) if len(counts[0]) > 2 else 0):
        yield tuple(row[:j] + row[j + 1 :] for row in counts)
    for i, row in enumerate(counts):
        for j, count in enumerate(row):
            for lower in (0, count // 2, count - 1) if count else ():
                yield (*counts[:i], (*row[:j], lower, *row[j + 1 :]), *counts[i + 1 :])
