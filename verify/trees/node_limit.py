"""Rows that are shared out let a tree have far more nodes than the table has rows."""

from verify.errors import LimitError
from verify.trees.sample import Sample

MAX_EXTRA_SPLITS = 50_000
"""Most inner nodes beyond the number of training rows. Only a table with gaps can have any."""


def check_size(splits: int, root: Sample) -> None:
    if splits > len(root.rows) + MAX_EXTRA_SPLITS:
        raise LimitError(
            f"the tree on these {len(root.rows):,} rows passes "
            f"{len(root.rows) + MAX_EXTRA_SPLITS:,} splits, because rows with gaps go down every "
            "branch and ever smaller shares of them are split again. Set --min-weight 2, as C4.5 "
            "does, or --max-depth (in Python: min_weight, max_depth)"
        )
