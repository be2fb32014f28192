"""Moved: import from `verify.trees.fast`."""

from verify.trees.fast.best_splits import BestSplits

Foresight = BestSplits
