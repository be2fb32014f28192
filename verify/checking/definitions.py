"""A formula in symbols, tried on a few small tables against the quantity that it claims to define.

Agreement proves nothing, and what its symbols stand for is only supposed. So the most that can
come of it is a question.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul, truediv
from typing import Literal, NamedTuple, TypeAlias

from verify.checking.claims import Doubt, Unchecked
from verify.checking.findings import Cause, Finding, Verdict, Why
from verify.errors import VerifyError
from verify.exact import Exact, exact, log
from verify.trees import measures
from verify.trees.quantities import Quantity

Axis: TypeAlias = Literal["classes", "branches"]
Index: TypeAlias = str | int | None
"""The letter of a sum, a fixed position from 0, or None for all."""
_Table: TypeAlias = tuple[tuple[int, ...], ...]


class RowCount(NamedTuple):
    """How many rows of a class a branch has."""

    branch: Index = None
    label: Index = None


class Measured(NamedTuple):
    quantity: Quantity
    branch: Index = None


class Operation(NamedTuple):
    sign: Literal["+", "×", "/", "^", "log"]
    operands: tuple["Term", ...]


class Summation(NamedTuple):
    letter: str
    over: Axis
    term: "Term"
    other_than: str | None = None


Term: TypeAlias = Fraction | RowCount | Measured | Operation | Summation


class Interpretation(NamedTuple):
    term: Term
    pair: Axis | None = None
    """The formula is for just two of these."""


@dataclass(frozen=True, kw_only=True)
class Definition(Unchecked):
    quantity: Quantity
    """What its name most likely stands for."""
    meanings: tuple[Term, ...]
    """All that some author might define under that name."""
    readings: tuple[Interpretation, ...]
    """Every way to take its symbols, the likeliest first."""


USUAL_FORMS = {
    Quantity.ENTROPY: "Ent(D) = −Σₖ pₖ log₂ pₖ",
    Quantity.GINI: "Gini(D) = 1 − Σₖ pₖ²",
    Quantity.CONDITIONAL_ENTROPY: "Ent(D|a) = Σᵥ |Dᵥ|/|D| × Ent(Dᵥ)",
    Quantity.GAIN: "Gain(D, a) = Ent(D) − Σᵥ |Dᵥ|/|D| × Ent(Dᵥ)",
    Quantity.SPLIT_INFO: "SplitInfo(a) = −Σᵥ |Dᵥ|/|D| × log₂(|Dᵥ|/|D|)",
    Quantity.GAIN_RATIO: "GainRatio(D, a) = Gain(D, a) / SplitInfo(a)",
    Quantity.GINI_INDEX: "Gini(D, a) = Σᵥ |Dᵥ|/|D| × Gini(Dᵥ)",
}
_TABLES: tuple[_Table, ...] = (
    ((3, 1), (1, 5)),
    ((2, 1, 1), (1, 3, 4)),
    ((1, 2), (4, 1), (2, 4)),
)
"""A row for each branch. No count is 0, so every logarithm has a value; and the branches and
classes differ in number and in size, so that one cannot pass for the other."""
_HIGHEST_POWER = 8
"""Definitions square; a huge exponent would never finish."""


def _classes(table: _Table) -> list[int]:
    return list(map(sum, zip(*table, strict=True)))


_MEASURES: dict[Quantity, Callable[[_Table], Exact]] = {
    Quantity.ENTROPY: lambda table: measures.entropy(_classes(table)),
    Quantity.GINI: lambda table: measures.gini(_classes(table)),
    Quantity.CONDITIONAL_ENTROPY: measures.conditional_entropy,
    Quantity.GAIN: measures.gain,
    Quantity.SPLIT_INFO: measures.split_info,
    Quantity.GAIN_RATIO: measures.gain_ratio,
    Quantity.GINI_INDEX: measures.gini_index,
}


def check_definition(claim: Definition) -> Finding:
    finding = Finding(
        claim=claim,
        place=claim.place,
        verdict=Verdict.UNCHECKED,
        printed=claim.printed,
        doubt=claim.doubt or Doubt.DEFINITION,
    )
    if any(_fits(reading, claim.meanings) for reading in claim.readings):
        return finding
    for reading in claim.readings:
        for table, value in _values(reading):
            if value != (usual := _measure(claim.quantity, table)):
                error = replace(
                    finding,
                    verdict=Verdict.WRONG,
                    doubt=None,
                    basis="counts",
                    counts=tuple(tuple(map(Fraction, branch)) for branch in table),
                    quantity=claim.quantity,
                    value=usual,
                    right=(USUAL_FORMS[claim.quantity],),
                    causes=(Cause(Why.DEFINITION, gives=value),),
                )
                return replace(finding, suspicion=error)
    return finding


@lru_cache(maxsize=1024)
def _fits(reading: Interpretation, meanings: Sequence[Term]) -> bool:
    values = _values(reading)
    return bool(values) and any(
        all(value == _value(meaning, table, {}) for table, value in values) for meaning in meanings
    )


def _values(reading: Interpretation) -> list[tuple[_Table, Exact]]:
    """On those tables where it has one."""
    values = []
    for table in _TABLES:
        if reading.pair is None or _count(reading.pair, table) == 2:
            try:
                values.append((table, _value(reading.term, table, {})))
            except (ArithmeticError, IndexError, VerifyError):
                continue
    return values


def _count(axis: Axis, table: _Table) -> int:
    return len(table if axis == "branches" else table[0])


@lru_cache(maxsize=256)
def _measure(quantity: Quantity, table: _Table) -> Exact:
    return _MEASURES[quantity](table)


def _value(term: Term, table: _Table, at: Mapping[str, int]) -> Exact:
    def chosen(index: Index, count: int) -> Sequence[int]:
        return range(count) if index is None else [at[index] if isinstance(index, str) else index]

    match term:
        case RowCount(branch, label):
            labels = chosen(label, len(table[0]))
            return exact(sum(table[v][k] for v in chosen(branch, len(table)) for k in labels))
        case Measured(quantity, branch):
            return _measure(quantity, tuple(table[v] for v in chosen(branch, len(table))))
        case Summation(index, over, inner, other_than):
            positions = (n for n in range(_count(over, table)) if n != at.get(other_than or ""))
            return reduce(add, (_value(inner, table, {**at, index: n}) for n in positions))
        case Operation(sign, operands):
            return _operate(sign, [_value(operand, table, at) for operand in operands])
    return exact(term)


def _operate(sign: str, values: Sequence[Exact]) -> Exact:
    if sign in "+×/":
        return reduce({"+": add, "×": mul, "/": truediv}[sign], values)
    last = values[-1].as_fraction()
    if last is None:
        raise ArithmeticError
    if sign == "log":
        return log(last)
    if last.denominator > 1 or not 0 < last <= _HIGHEST_POWER:
        raise ArithmeticError
    return reduce(mul, [values[0]] * last.numerator)
