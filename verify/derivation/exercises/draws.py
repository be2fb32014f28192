"""Seeded draws. They rest on SHA-256 alone, since `random` may change with Python."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

_T = TypeVar("_T")


class Draws:
    """
    >>> draws = Draws(7, "example")
    >>> [draws.below(10) for _ in range(3)] == [*map(Draws(7, "example").below, [10] * 3)]
    True
    """

    def __init__(self, seed: int, purpose: str) -> None:
        self._key, self._drawn = f"{seed}:{purpose}", 0

    def below(self, limit: int) -> int:
        self._drawn += 1
        return int.from_bytes(sha256(f"{self._key}:{self._drawn}".encode()).digest()) % limit

    def choice(self, items: Sequence[_T]) -> _T:
        return items[self.below(len(items))]

    def sample(self, items: Iterable[_T], size: int) -> list[_T]:
        """`size` different ones, in the order drawn."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(size)]
