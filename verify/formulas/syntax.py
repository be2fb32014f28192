"""The syntax tree of a formula. Nodes compare by identity: two `0.918`s are two figures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from verify.exact import Exact

Base: TypeAlias = int | Literal["e"]


class Place(NamedTuple):
    """Line and column, from 1, in characters of the file as given."""

    line: int
    column: int = 1


@dataclass(frozen=True, eq=False)
class Expr:
    place: Place | None = field(default=None, kw_only=True)
    """Where the expression starts, if it was read from a file."""

    def children(self) -> tuple["Expr", ...]:
        return ()

    def walk(self) -> Iterator["Expr"]:
        """This node and all below it, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children())


@dataclass(frozen=True, eq=False)
class Number(Expr):
    """A number without sign. `71.4%` has text "71.4", value 0.714 and 3 places."""

    text: str
    """The characters as they stand at `place`, without a percent sign."""
    value: Fraction
    places: int | None = None
    """Decimal places of `value` that were printed; None for an integer, which is exact."""
    percent: bool = False

    @classmethod
    def exact(cls, count: int | Fraction) -> "Number":
        """A count or weight that the source implies but does not print."""
        return cls(str(count), Fraction(count))


@dataclass(frozen=True, eq=False)
class Name(Expr):
    """A symbol such as `Ent(D)` or `p_k`, whose value the formula does not give."""

    text: str


@dataclass(frozen=True, eq=False)
class Negation(Expr):
    operand: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)


@dataclass(frozen=True, eq=False)
class Sum(Expr):
    """`a - b` is a sum of a and the negation of b. Brackets show as nesting."""

    terms: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.terms


@dataclass(frozen=True, eq=False)
class Product(Expr):
    factors: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.factors


@dataclass(frozen=True, eq=False)
class Quotient(Expr):
    top: Expr
    bottom: Expr

    def children(self) -> tuple[Expr, ...]:
        return self.top, self.bottom


@dataclass(frozen=True, eq=False)
class Power(Expr):
    base: Expr
    exponent: Expr

    def children(self) -> tuple[Expr, ...]:
        return self.base, self.exponent


@dataclass(frozen=True, eq=False)
class Root(Expr):
    """A square root."""

    radicand: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.radicand,)


@dataclass(frozen=True, eq=False)
class Log(Expr):
    argument: Expr
    base: Base | None = None
    """None where the source wrote a bare `log`."""

    def children(self) -> tuple[Expr, ...]:
        return (self.argument,)


@dataclass(frozen=True, eq=False)
class Impurity(Expr):
    """Counts as arguments: `I(9,5)` has one group, `info([2,3],[4,0])` the weighted mean of two."""

    name: str
    measure: Literal["entropy", "gini"]
    groups: tuple[tuple[Expr, ...], ...]

    def children(self) -> tuple[Expr, ...]:
        return tuple(count for group in self.groups for count in group)


@dataclass(frozen=True, eq=False)
class Part(Expr):
    """A quantity of our own working, which can be shown by name, by value or written out."""

    definition: Expr
    value: Exact

    def children(self) -> tuple[Expr, ...]:
        return (self.definition,)
