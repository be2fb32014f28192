"""Finding the table in a grid of cells: titles, blank rows and columns, the header, footers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.data.cells import clean, text_column
from verify.data.draft import Draft, column_names, default_names
from verify.data.headers import SAMPLE_ROWS, is_header, stands_apart
from verify.data.limits import MAX_CELL_LENGTH, check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError, LimitError

_TOTAL = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计|总和", re.IGNORECASE)
_RULE = re.compile(r"[-=+_:─━ ]*[-=─━]{3}[-=+_:─━ ]*")


class Line(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if clean(cell)]

    @property
    def text(self) -> str:
        return clean(" ".join(self.cells))


def draft_of_grid(source: str, grid: Sequence[Line], options: Options, reading: Reading) -> Draft:
    lines = [line for line in grid if line.number > (options.skip or 0) and _has_content(line)]
    if not lines:
        raise InputError(f"{source} is empty" + (" below the skipped lines" if grid else ""))
    lines, skipped = _without_margins(lines, options, reading)
    lines = _rectangular(source, lines, options, reading)
    rows = [line.cells for line in lines]
    header = None
    if options.header or (
        options.header is None and is_header(f"{source}, line {lines[0].number}", rows, options)
    ):
        header = rows[0]
        skipped += [line for line in lines[1:] if line.cells == header]
        lines = [line for line in lines if line.cells != header]
        if options.skip is None and stands_apart([line.cells for line in lines[:SAMPLE_ROWS]]):
            raise InputError(
                f"{source}, line {lines[0].number}: {lines[0].text[:60]!r} looks like a second "
                f"header. If the names are on this line, give --skip {lines[0].number - 1}; "
                "if it is a row of data, --skip 0; if it is neither, delete it"
            )
    notes = [Note("skipped", "", (str(line.number), line.text)) for line in sorted(skipped)]
    rows, numbers = [line.cells for line in lines], [line.number for line in lines]
    return draft_of_rows(source, header, rows, options, reading.noting(*notes), numbers)


def draft_of_rows(
    source: str,
    header: Sequence[str] | None,
    rows: Sequence[Sequence[str]],
    options: Options,
    reading: Reading,
    lines: Sequence[int] | None = None,
) -> Draft:
    if not rows:
        raise InputError(f"{source} has no rows" + (" below its header" if header else ""))
    width = len(header or rows[0])
    check_size(source, len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width or not width:
            raise InputError(f"{source}, row {number}: {len(row)} cells where {width} are expected")
    if options.names and len(options.names) != width:
        raise InputError(f"{source} has {width} columns, but {len(options.names)} names are given")
    names, notes = column_names(options.names or header or default_names(width))
    columns = list(map(text_column, names, zip(*rows, strict=True)))
    reading = replace(reading.noting(*notes), header=header is not None)
    draft = Draft(source, columns, reading, lines=lines)
    for column in columns:
        if len(longest := max(column.values, key=len)) > MAX_CELL_LENGTH:
            place = draft.place(column.codes.index(column.code(longest)), column.name)
            raise LimitError(f"{place}: a cell may hold {MAX_CELL_LENGTH:,} characters")
    return draft


def _has_content(line: Line) -> bool:
    first = next(filter(None, map(clean, line.cells)), None)
    return first is not None and not (_RULE.fullmatch(first[:200]) and _RULE.fullmatch(line.text))


def _without_margins(
    lines: list[Line], options: Options, reading: Reading
) -> tuple[list[Line], list[Line]]:
    """The table's own lines; and the titles, comments and footers around them."""
    sample = lines[:SAMPLE_ROWS]
    length = _usual([len(line.cells) for line in sample])
    shapes = [line.filled for line in sample if len(line.cells) == length]
    used = Counter(position for shape in shapes for position in shape)
    width = max(map(len, shapes))
    last = max(position for position, count in used.items() if 2 * count >= max(used.values()))

    def is_comment(line: Line) -> bool:
        return len(line.cells) != length and line.cells[0].startswith(("# ", "##", "//", "% "))

    def is_title(line: Line) -> bool:
        if reading.separator == " ":
            return not length - 1 <= len(line.cells) <= length
        filled = line.filled
        if width == 2 and len(line.cells) == length and filled[-1] >= last:
            return False  # a header over row numbers
        return 2 * len(filled) <= width and (len(filled) <= 2 or filled[-1] < last)

    def is_footer(line: Line) -> bool:
        filled = line.filled
        first = clean(line.cells[filled[0]]).rstrip(":：")
        if _TOTAL.fullmatch(first):
            return sum(line.cells[filled[0]] in other.cells for other in lines) == 1
        return width > 1 and len(filled) == 1 and filled[0] < last

    skipped = [line for line in lines if is_comment(line)]
    lines = [line for line in lines if not is_comment(line)] if skipped else lines
    start, end = 0, len(lines)
    while options.skip is None and start < end - 1 and is_title(lines[start]):
        start += 1
    while end > start + 2 and is_footer(lines[end - 1]):
        end -= 1
    return lines[start:end], skipped + lines[:start] + lines[end:]


def _usual(lengths: Sequence[int]) -> int:
    """The commonest length. Lines of one cell count only if there are no others."""
    counts = Counter(length for length in lengths if length > 1)
    return max(counts, key=counts.__getitem__, default=1)


def _rectangular(source: str, lines: list[Line], options: Options, reading: Reading) -> list[Line]:
    """Lines of one length, without the columns that are blank from top to bottom."""
    length = _usual([len(line.cells) for line in lines])
    if _lacks_corner(lines, length) and options.header is not False:
        lines = [Line(lines[0].number, ["", *lines[0].cells]), *lines[1:]]
    check_size(source, len(lines), length)
    regular = [line.cells for line in lines if len(line.cells) == length]
    kept = [p for p in range(length) if any(clean(cells[p]) for cells in regular)]
    for line in lines:
        if len(line.cells) != length and not len(line.cells) > kept[-1] >= line.filled[-1]:
            raise _ragged(source, line, length, reading)
    if len(kept) == length and len(regular) == len(lines):
        return lines
    return [Line(line.number, [line.cells[position] for position in kept]) for line in lines]


def _lacks_corner(lines: Sequence[Line], length: int) -> bool:
    """R and pandas print no name over the row numbers."""
    firsts = [line.cells[0].strip() for line in lines[1:]]
    return (
        len(lines[0].cells) == length - 1
        and all(map(str.isdecimal, firsts))
        and len(set(firsts)) == len(firsts)
        and firsts in ([str(n) for n in range(s, s + len(firsts))] for s in (0, 1))
    )


def _ragged(source: str, line: Line, length: int, reading: Reading) -> InputError:
    if reading.separator == " ":
        advice = "Put quotes around a cell that holds a space, and write a gap as ?"
    elif len(line.cells) > length:
        advice = f"Put quotes around a cell that holds {reading.separator!r}"
    else:
        advice = "Give every column a cell, with ? for a gap"
    return InputError(
        f"{source}, line {line.number}: {len(line.cells)} cells where most lines have {length}, in "
        f"{line.text[:60]!r}. {advice}. --separator names another separator, and --skip passes "
        "over lines above the table"
    )
