"""Moved: import from `verify.trees.fast`."""

from verify.trees.fast.one_node import decide_quickly
from verify.trees.fast.scope import Unfit, bulk_can, bulk_pays

__all__ = ["Unfit", "bulk_can", "bulk_pays", "decide_quickly"]
