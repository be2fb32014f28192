"""The base of a post's logarithms, and the working that strays from it."""

from collections.abc import Iterator
from dataclasses import replace

from verify.checking.claims import Reference
from verify.formulas.shapes import logarithms, rebuilt
from verify.formulas.syntax import Base, Log
from verify.posts.mentions.records import Result
from verify.posts.subjects.entries import bases_named_in

_BASES: tuple[Base, ...] = (2, "e", 10)


class OwnBases:
    def __init__(self, words: str) -> None:
        self.latest: Base = 2
        self._named = set(bases_named_in(words))
        self._lines: dict[Base, list[int]] = {}
        """Those of the workings that hold in each."""

    def note(self, result: Result, line: int) -> None:
        if base := _base_of(result):
            self.latest = base
            self._lines.setdefault(base, []).append(line)

    def references(self, result: Result) -> Iterator[Reference]:
        """The first `log` that gives its result only in another base than most before it, and one
        that the post does not name: a calculator's other key may have been taken for it."""
        usual = max(self._lines, key=lambda base: len(self._lines[base]), default=None)
        base = _base_of(result)
        if usual and base and base not in (usual, *self._named) and not self._lines[base][1:]:
            step = result.outline.workings[0]
            formula = rebuilt(step, lambda n: replace(n, base=usual) if isinstance(n, Log) else n)
            # Some work in nats or in base 10 at first, and turn to bits.
            if usual == 2 or self._lines[usual][2:]:
                yield Reference(formula, (self._lines[usual][-1],), is_likely=True)


def _base_of(result: Result) -> Base | None:
    bases = {node.base or 2 for node in logarithms(*result.steps)}
    if not (len(bases) == 1 and result.is_sound and result.digits and result.digits.is_telling):
        return None
    return next((base for base in _BASES if base in bases), 2)
