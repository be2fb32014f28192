"""The complete decision at one node."""

from collections.abc import Collection
from contextlib import suppress

from verify.trees.fast import scope
from verify.trees.fast.cut_scan import CutScan
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splitter import Decision, decide, early_stop


def decide_quickly(
    sample: Sample, rules: Rules, depth: int = 0, used: Collection[str] = ()
) -> Decision:
    """The same as `decide`, having first dropped the splits that cannot be their column's best."""
    if stop := early_stop(sample, rules, depth):
        return Decision(stop)
    if scope.bulk_pays(sample) and scope.bulk_can(sample, rules):
        from verify.trees.fast.splitter import decide_alone

        with suppress(scope.Unfit):
            return decide_alone(sample, rules, depth, used)
    if scope.scan_can(rules):
        return decide(sample, rules, depth, used, CutScan(sample, rules))
    return decide(sample, rules, depth, used)
