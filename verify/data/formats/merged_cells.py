"""Cells that a spreadsheet shows as one."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.data.inference.margins import is_total


class Merge(NamedTuple):
    """Rows and columns count from 0, and both ends belong to it."""

    top: int
    left: int
    bottom: int
    right: int


def unmerge(rows: list[list[str]], merges: Sequence[Merge], *, has_header: bool) -> None:
    """A merged cell stands for each that it covers, and a header of several rows becomes one."""
    width = len(rows[0])
    merges = [
        Merge(top, left, min(bottom, len(rows) - 1), min(right, width - 1))
        for top, left, bottom, right in merges
        if 0 <= top < len(rows) and 0 <= left < width
    ]
    # A title or a footnote is alone in its row, and must stay so.
    wide = [sum(map(bool, cells)) > 1 for cells in rows]
    if not merges or not any(wide):
        return
    first = wide.index(True)
    last = max((merge.bottom for merge in merges if merge.top == first), default=first)
    is_header = (
        has_header and first < last < len(rows) - 1 and _is_header(rows, merges, first, last)
    )
    for merge in merges:
        across = merge.top > first and not is_total(rows[merge.top][merge.left])
        if wide[merge.top] or merge.left == merge.right:
            right = merge.right if across or (is_header and merge.top <= last) else merge.left
            for cells in rows[merge.top : merge.bottom + 1]:
                cells[merge.left : right + 1] = [rows[merge.top][merge.left]] * (
                    right + 1 - merge.left
                )
    if is_header:
        names = _names(rows[first : last + 1])
        rows[first : last + 1] = [*([""] * width for _ in range(first, last)), names]


def _is_header(rows: list[list[str]], merges: Sequence[Merge], first: int, last: int) -> bool:
    """Cells are merged down through these rows, and none of their texts comes again below."""
    down = [merge for merge in merges if (merge.top, merge.bottom) == (first, last)]
    across = [merge for merge in merges if merge.top == first and merge.left < merge.right]
    named = [position for position, cell in enumerate(rows[first]) if cell]
    is_spanned = bool(across) or any(merge.left == named[-1] for merge in down)
    below = [set(cells) for cells in zip(*rows[last + 1 :], strict=True)]
    return is_spanned and not any(
        cell and cell in below[position]
        for cells in rows[first : last + 1]
        for position, cell in enumerate(cells)
    )


def _names(tiers: list[list[str]]) -> list[str]:
    """The lowest name of each column, with those above it where it needs them to be told apart."""
    parts = [list(dict.fromkeys(filter(None, cells))) or [""] for cells in zip(*tiers, strict=True)]
    lowest, tops = [names[-1] for names in parts], [names[0] for names in parts]
    return [
        names[-1] if lowest.count(names[-1]) == 1 < tops.count(names[0]) else " ".join(names)
        for names in parts
    ]
