"""The base of a post's logarithms, and the figure that strays from it."""

from collections.abc import Sequence
from dataclasses import replace
from math import e, log2

from verify.checking.claims import Reference
from verify.formulas.shapes import logarithms, rebuilt, roughly
from verify.formulas.syntax import Base, Expr, Log, Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.records import Result
from verify.posts.subjects.entries import bases_named_in
from verify.trees.quantities import Quantity
from verify.trees.working import IN_BITS, impurity_working

_BASES: tuple[Base, ...] = (2, "e", 10)
_TO_BITS = (log2(e), log2(10), 1 / log2(e), 1 / log2(10))
"""The factors and divisors with which a calculator's logarithms come to base 2."""


class OwnBases:
    def __init__(self, words: str) -> None:
        self.latest: Base = 2
        """That of the last working."""
        self._named = set(bases_named_in(words))
        self._lines: dict[Base, list[int]] = {}
        """Those of the figures that hold in each."""

    def note(self, result: Result) -> None:
        self.latest = _base_of_working(result) or self.latest

    def stray(self, result: Result, counted: Sequence[Reference], line: int) -> Reference | None:
        """The first figure that holds only in nats or in base 10, unlike most before it, in a post
        that names no such base: a calculator's other key may have been taken for `log`."""
        digits = result.digits
        fitting = [r for r in counted if digits and digits.fits(roughly(r.formula))]
        bases = {_base_of(r.formula) if r.quantity in IN_BITS else None for r in fitting}
        is_told = digits and digits.significant > 2 and len(bases) == 1
        base = _base_of_working(result) or (bases.pop() if is_told else None)
        usual = max(self._lines, key=lambda base: len(self._lines[base]), default=None)
        if base is None:
            return None
        self._lines.setdefault(base, []).append(line)
        if usual is None or base in (2, usual, *self._named) or self._lines[base][1:]:
            return None
        if _base_of_working(result):
            step = result.outline.workings[0]
            formula = rebuilt(step, lambda n: replace(n, base=usual) if isinstance(n, Log) else n)
            return Reference(formula, (self._lines[usual][-1],), is_likely=True)
        own = fitting[0]
        if own.quantity not in (Quantity.ENTROPY, Quantity.SPLIT_INFO):
            return None
        counts = own.counts[0] if own.quantity is Quantity.ENTROPY else tuple(map(sum, own.counts))
        formula = impurity_working(Quantity.ENTROPY, counts, usual)
        return replace(own, formula=formula, is_proved=False, is_likely=True)


def _base_of_working(result: Result) -> Base | None:
    if not (result.is_sound and result.digits and result.digits.is_telling):
        return None
    numbers = (Digits.of(node) for node in result.steps[0].walk() if isinstance(node, Number))
    is_converted = any(n and n.is_telling and any(map(n.fits, _TO_BITS)) for n in numbers)
    return None if is_converted else _base_of(*result.steps)


def _base_of(*steps: Expr) -> Base | None:
    bases = {node.base or 2 for node in logarithms(*steps)}
    return next((base for base in _BASES if base in bases), 2) if len(bases) == 1 else None
