"""An impurity of counts that the post gave for a node of its table, and gave wrongly.

It is about that node, whatever else its digits fit.
"""

from collections.abc import Mapping
from dataclasses import replace

from verify.checking.claims import Calculation, Counts, Doubt, Subject
from verify.formulas.shapes import roughly
from verify.formulas.syntax import Base
from verify.posts.mentions.records import ClassCounts, Mention, Result
from verify.posts.subjects.count_tables import is_score
from verify.trees.quantities import IMPURITIES


class StatedMiscounts:
    def __init__(self, misfits: Mapping[Mention, Counts]) -> None:
        self._misfits = misfits
        self._fresh: dict[tuple[int, ...], Counts | None] = {}
        """By their numbers, the counts since the last score of a split; None where they hold."""

    def note(self, mention: Mention) -> None:
        if isinstance(mention, ClassCounts):
            counts = tuple(sorted(int(count.value) for _, count in mention.counts if count.value))
            # Two branches with the same counts cannot be told apart.
            self._fresh[counts] = None if counts in self._fresh else self._misfits.get(mention)
        elif isinstance(mention, Result) and is_score(mention):
            self._fresh = {}

    def placed(self, claim: Calculation, result: Result, base: Base) -> Calculation:
        if not result.digits:
            return claim
        for own in claim.references:
            if own.quantity not in IMPURITIES or not result.digits.nears(roughly(own.formula)):
                continue
            stated = self._fresh.get(tuple(sorted(int(n) for n in own.counts[0] if n)))
            if stated and own.quantity:
                subject = Subject(replace(stated.setting, base=base), own.quantity, stated.node)
                if not claim.doubt and claim.subject and claim.subject.node == subject.node:
                    return replace(claim, alternatives=())
                return replace(
                    claim,
                    subject=subject,
                    alternatives=(),
                    doubt=Doubt.MEANING,
                    grounds=stated.grounds,
                    is_likely=True,
                    is_placed=True,
                )
        return claim
