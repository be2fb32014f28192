"""Rows that are shared out let a tree have far more nodes than the table has rows."""

from verify.errors import LimitError
from verify.trees.sample import Sample
from verify.wording import Message

MAX_EXTRA_SPLITS = 50_000
"""Most inner nodes beyond the number of training rows. Only missing values allow any."""


def check_size(splits: int, root: Sample) -> None:
    if splits > len(root.rows) + MAX_EXTRA_SPLITS:
        rows, most = f"{len(root.rows):,}", f"{len(root.rows) + MAX_EXTRA_SPLITS:,}"
        raise LimitError(Message("growth.many splits", rows=rows, most=most))
