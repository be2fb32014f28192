"""Tables of counts: a row for each branch and a column for each class, or the other way round."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import Grid
from verify.posts.mentions.grids import header_caption, names_cuts
from verify.posts.mentions.names import IMPURITIES

_WHOLE = re.compile(r"[0-9]{1,9}")
_TOTAL = re.compile(
    r"(?i)(?:row |grand )?totals?|sum|count|size|rows|weight|all|[合总]计|总数|样本数量?|数量|个数"
    r"|(?:number of |# ?)?(?:samples|instances|examples)|\|\w+\|"
)
_AROUND_CLASS = re.compile(
    r"(?i)^(?:# ?(?:of )?|n_(?!\{?[ij]\}?$)|(?:number|no\.|count) of "
    r"|.{1,24}[=:] ?(?=\w\w))|_\{?\w\}?$"
    r"|的?个?数量?$| count$| ?= ?\w$"
)


class CountRow(NamedTuple):
    lead: str | None
    """None where it is the label of the grid's row."""
    cells: tuple[tuple[str, Traced], ...]
    total: Traced | None
    is_certain: bool


def count_rows(grid: Grid, is_label: Callable[[str], bool]) -> dict[int, list[CountRow]]:
    """The counts in a table, by the index of the row after which they are complete."""
    header, *body = grid.rows
    if body and len(header) == len(body[0]) - 1:
        header = (Traced("", []), *header)
    rows = {n: row for n, row in enumerate(body, 1) if len(row) == len(header)}
    columns = [
        index
        for index, cell in enumerate(header)
        if index or (is_label(cell.text) and header[1:] and is_label(header[1].text))
        if header_caption(cell.text).measure is None or is_label(class_named(cell.text))
        if not names_cuts(cell.text) or is_label(cell.text)
        if 2 * sum(bool(_WHOLE.fullmatch(row[index].text)) for row in rows.values()) > len(rows)
    ]
    rows = {n: r for n, r in rows.items() if all(_WHOLE.fullmatch(r[i].text) for i in columns)}
    if not (columns and rows):
        return {}
    names = {index: class_named(header[index].text) for index in columns}
    names |= (bare := _bare_labels(names, is_label))
    by_class = {n: row for n, row in rows.items() if is_label(class_named(row[0].text))}
    labelled = [index for index in columns if is_label(names[index])]
    # A row that has an impurity is a node, though it be named `True` or `Yes`.
    has_impurity = any(header_caption(cell.text).measure in IMPURITIES for cell in header[1:])
    is_by_column = any(header_caption(row[0].text).measure in IMPURITIES for row in body)
    is_two_way = len(by_class) > 1 and not (has_impurity or header[0].text)
    if len(by_class) > 1 and (len(labelled) < 2 or is_by_column) and not has_impurity:
        turned = [
            CountRow(
                header[index if columns[1:] else 0].text,
                tuple((class_named(row[0].text), row[index]) for row in by_class.values()),
                None,
                is_certain=len(by_class) >= len(rows) - 1,
            )
            for index in columns
        ]
        return {max(by_class): turned}
    total = next((i for i in columns if _TOTAL.fullmatch(names[i])), None)
    total = total or next((i for i in columns if _is_sum(i, columns, list(rows.values()))), None)
    if len({names[index] for index in labelled}) < len(labelled):
        return {}  # Several tables stand side by side.
    classes = labelled if labelled[1:] else [index for index in columns if index != total]
    is_summed = total is not None and _is_sum(total, columns, list(rows.values()))
    # With yes and no on both sides, and no name in the corner, either may be the classes.
    is_certain = (bool(labelled[1:]) or is_summed) and not is_two_way
    is_certain &= not bare  # `left yes` and `left no` count only one side of their row's split.
    return {
        n: [
            CountRow(
                None if columns[0] else "",
                tuple((names[index], row[index]) for index in classes),
                row[total] if total else None,
                is_certain,
            )
        ]
        for n, row in rows.items()
        if classes[1:]
    }


def class_named(header: str) -> str:
    """The `yes` of `# yes`, of `Play = yes` and of `yes = p`."""
    return _AROUND_CLASS.sub("", " ".join(header.split()))


def _bare_labels(names: dict[int, str], is_label: Callable[[str], bool]) -> dict[int, str]:
    """`Disease yes` and `Disease no` are two classes of one thing."""
    parts = {index: name.rpartition(" ") for index, name in names.items()}
    own = {index: part for index, part in parts.items() if part[0] and is_label(part[2])}
    is_shared = len(own) > 1 and len({subject for subject, _, _ in own.values()}) == 1
    return {index: label for index, (_, _, label) in own.items()} if is_shared else {}


def _is_sum(column: int, columns: Sequence[int], rows: Sequence[Sequence[Traced]]) -> bool:
    return len(columns) > 2 and all(
        2 * int(row[column].text) == sum(int(row[i].text) for i in columns) for row in rows
    )
