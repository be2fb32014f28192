"""The base of a bare `log` whose own chain does not show it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from verify.formulas.shapes import logarithms
from verify.formulas.syntax import Base
from verify.posts.mentions.parses import with_bare_logs_in
from verify.posts.mentions.records import Mention, Result


def with_logs_as_used(mentions: Iterable[Mention]) -> list[Mention]:
    """A working that misses its result has the base of most that give theirs, so that a post in
    nats is not corrected in bits."""
    found = list(mentions)
    results = [m for m in found if isinstance(m, Result) and m.digits and m.workings]
    votes: Counter[Base] = Counter()
    for result in results:
        # A lone logarithm may be on its way to a change of base.
        is_witness = result.outline.shape and result.digits and result.digits.is_telling
        if is_witness and result.is_sound and len(bases := _bases(result)) == 1:
            votes[bases.pop() or 2] += 1
    usual: tuple[Base, ...] = ("e", 10)
    base = next((base for base in usual if 2 * votes[base] > votes.total()), None)
    if base is None:
        return found
    rebased: dict[Mention, Mention] = {
        result: replace(result, steps=tuple(with_bare_logs_in(base, s) for s in result.steps))
        for result in results
        if None in _bases(result)
        and not (result.digits and result.workings[0].meets(result.digits))
    }
    return [rebased.get(mention, mention) for mention in found]


def _bases(result: Result) -> set[Base | None]:
    return {log.base for log in logarithms(*result.steps)}
