"""A grid of cells becomes named columns."""

from collections.abc import Sequence
from dataclasses import replace

from verify.data.cells import clean, text_column
from verify.data.draft import Draft, column_names
from verify.data.inference.header import (
    SAMPLE_ROWS,
    is_header,
    stands_apart,
    starts_anew,
    starts_with_units,
)
from verify.data.inference.margins import Line, usual_length, without_margins
from verify.data.limits import MAX_CELL_LENGTH, check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError, LimitError

_MOST_BLANKS_TRIED = 5


def draft_of_grid(source: str, grid: Sequence[Line], options: Options, reading: Reading) -> Draft:
    lines = [line for line in grid if line.number > (options.skip or 0) and line.has_content()]
    if not lines:
        raise InputError(
            f"{source} is empty" + (" below the skipped lines" if options.skip else "")
        )
    lines, skipped = without_margins(lines, options.skip is None, reading.separator == " ")
    lines = _rectangular(source, lines, options, reading)
    header = None
    place = f"{source}, line {lines[0].number}"
    if options.header or (options.header is None and is_header(place, _sample(lines), options)):
        lines, aside = _without_aside(lines)
        reading = reading.noting(*aside)
        header = lines[0].cells
        lines, headings = _below_header(source, lines, options)
        skipped += headings
    _check_one_table(source, lines)
    notes = [Note("skipped", "", (str(line.number), line.text)) for line in sorted(skipped)]
    rows, numbers = [line.cells for line in lines], [line.number for line in lines]
    return draft_of_rows(source, header, rows, options, reading.noting(*notes), numbers)


def _sample(lines: Sequence[Line]) -> list[Sequence[str]]:
    return [line.cells for line in lines[:SAMPLE_ROWS]]


def _without_aside(lines: list[Line]) -> tuple[list[Line], list[Note]]:
    """Remarks and sums to the right of the table have no name, and leave some rows empty."""
    width = max(lines[0].filled, default=0) + 1
    if width == len(lines[0].cells) or all(clean(line.cells[-1]) for line in lines[1:]):
        return lines, []
    first = next(text for line in lines if (text := clean(" ".join(line.cells[width:]))))
    kept = [Line(line.number, line.cells[:width]) for line in lines]
    return [line for line in kept if line.has_content()], [Note("aside", "", (first,))]


def _check_one_table(source: str, lines: Sequence[Line]) -> None:
    after_blanks = [
        row for row in range(1, len(lines)) if lines[row].number > lines[row - 1].number + 1
    ]
    for row in after_blanks[:_MOST_BLANKS_TRIED]:
        if starts_anew(lines[row].cells, _sample(lines[:row])):
            raise InputError(
                f"{source}, line {lines[row].number}: {lines[row].text[:60]!r} seems to start "
                "another table. Move that elsewhere or, if it is a row of data, delete the blank "
                "line above it"
            )


def _below_header(
    source: str, lines: list[Line], options: Options
) -> tuple[list[Line], list[Line]]:
    """The rows of data; and a row of units, or the header again where files were joined."""
    header, *rows = lines
    headings = [rows.pop(0)] if starts_with_units(_sample(rows)) else []
    others = [line for line in rows if line.cells != header.cells]
    if len(others) < len(rows) and all(line.cells[-1] != header.cells[-1] for line in others):
        headings += [line for line in rows if line.cells == header.cells]
        rows = others
    if options.skip is None and stands_apart(_sample(rows)):
        raise InputError(
            f"{source}, line {rows[0].number}: {rows[0].text[:60]!r} looks like a second "
            f"header. If the names are on this line, give --skip {rows[0].number - 1}; "
            f"if it is a row of data, --skip {header.number - 1}; if it is neither, delete it"
        )
    return rows, headings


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
    names, notes = column_names(options.names or header or (f"x{n + 1}" for n in range(width)))
    columns = list(map(text_column, names, zip(*rows, strict=True)))
    reading = replace(reading.noting(*notes), header=header is not None)
    draft = Draft(source, columns, reading, lines=lines)
    for column in columns:
        if len(longest := max(column.values, key=len)) > MAX_CELL_LENGTH:
            place = draft.place(column.codes.index(column.code(longest)), column.name)
            raise LimitError(f"{place}: a cell may hold {MAX_CELL_LENGTH:,} characters")
    return draft


def _rectangular(source: str, lines: list[Line], options: Options, reading: Reading) -> list[Line]:
    """Lines of one length, without the columns that are blank from top to bottom."""
    length = usual_length(len(line.cells) for line in lines)
    if _lacks_corner(lines, length) and options.header is not False:
        lines = [Line(lines[0].number, ["", *lines[0].cells]), *lines[1:]]
    check_size(source, len(lines) - 1, length)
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
    runs = ([str(n) for n in range(start, start + len(firsts))] for start in (0, 1))
    full = any(clean(line.cells[-1]) for line in lines[1:])
    return len(lines[0].cells) == length - 1 and len(firsts) > 1 and full and firsts in runs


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
