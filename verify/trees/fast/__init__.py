"""Everything that only saves time. Each function gives what the plain splitter would.

Floats with proven bounds only drop what cannot win and settle what is plain; every other node goes
to `trees.splitter.decide`. NumPy is imported only once a table is large enough to pay for it.

    scope        which path takes which work
    estimates    the float logarithm and the error bounds that all paths rest on
    bitsets      small nominal tables
    cut_scan     the cuts at one node, for regression
    one_node     the complete decision at one node
    best_splits  what has been proved of a node
    survey       the trees of scikit-learn's models, for the judge; it is its own door

The bulk path takes many nodes at a time, each step mirroring one of the plain splitter:

    frame, targets          the table, the rules' numbers and a numeric target as arrays
    batch                   the rows of many nodes, with float weights and their errors
    sweep, weighted_sweep   drop most cuts before they are tallied
    runs                    each node's rows sorted by each column, tallied between possible cuts
    candidates              the splits that the tallies allow
    scores                  bounds on their scores; each column's possibly best splits
    ties, contenders        the splits that may win, and the ties among them that are plain
    splitter                what is plain at each node, and the exact decision where nothing is
    routes                  sends rows down tests
    builder, given_tree     grows a whole tree; follows one that is given
"""

from collections.abc import Callable, Collection
from contextlib import suppress

from verify.trees.fast import bitsets, scope
from verify.trees.fast.best_splits import BestSplits, ForkOf
from verify.trees.fast.one_node import decide_quickly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.structure import Node

__all__ = ["BestSplits", "best_splits_of", "decide_quickly", "grow_quickly"]


def grow_quickly(sample: Sample, rules: Rules, depth: int, used: Collection[str]) -> Node | None:
    """The whole tree, if a fast path takes it."""
    if bitsets.can_grow(sample, rules):
        return bitsets.grow(sample, rules, depth)
    if scope.bulk_pays(sample) and scope.bulk_can_divide(sample, rules):
        from verify.trees.fast.builder import grow

        with suppress(scope.Unfit):
            return grow(sample, rules, depth, used)
    return None


def best_splits_of(
    root: Sample, rules: Rules, fork_of: ForkOf, sample_of: Callable[[int], Sample]
) -> dict[int, BestSplits]:
    """What growth decides at those nodes of a given tree where a fast path can prove it."""
    if bitsets.can_grow(root, rules):
        return bitsets.best_splits(root, rules, fork_of)
    if scope.bulk_pays(root) and scope.bulk_can_divide(root, rules):
        from verify.trees.fast.given_tree import best_splits

        with suppress(scope.Unfit):
            return best_splits(root, rules, fork_of, sample_of)
    return {}
