"""What a name in a program may stand for. None is anything that we do not follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from verify.formulas.syntax import Expr, Negation, Number

MOST_PARTS = 2000
"""Of one value. Each assignment can double them."""


@dataclass(frozen=True)
class Items:
    """A list, a tuple, or a dictionary."""

    values: tuple["Value", ...]
    keys: tuple["Value", ...] = ()
    is_vector: bool = False
    """Arithmetic applies to each of its values."""

    @property
    def in_turn(self) -> tuple["Value", ...]:
        """What a loop goes through."""
        return self.keys or self.values

    def column(self, key: "Value") -> "Items":
        cells = (row.at(key) if isinstance(row, Items) else None for row in self.values)
        return Items(tuple(cells), is_vector=True)

    def at(self, key: "Value") -> "Value":
        if self.keys:
            pairs = zip(self.keys, self.values, strict=True)
            return next((value for own, value in pairs if plain(own) == plain(key)), None)
        index = self.index(key)
        return None if index is None else self.values[index]

    def index(self, key: "Value") -> int | None:
        if isinstance(key, Negation) and (back := whole(key.operand)):
            return len(self.values) - back if back <= len(self.values) else None
        index = whole(key)
        return index if index is not None and index < len(self.values) else None


@dataclass(frozen=True)
class Text:
    """Words with values set into them."""

    parts: tuple["Value", ...]


Value: TypeAlias = Expr | str | Items | Text | None


def whole(value: Value) -> int | None:
    return int(value.value) if isinstance(value, Number) and value.value.denominator == 1 else None


def plain(value: Value) -> object:
    """Two labels are the same if these are equal."""
    return value.value if isinstance(value, Number) else value


def leaves(value: Value) -> Iterator[Expr | str | None]:
    """In the order in which they are printed."""
    pending = [value]
    while pending:
        match pending.pop():
            case Text(parts=parts):
                pending += reversed(parts)
            case Items(values=values, keys=()):
                pending += reversed(values)
            case Items(values=values, keys=keys):
                pending += reversed(
                    [part for pair in zip(keys, values, strict=True) for part in pair]
                )
            case leaf:
                yield leaf
