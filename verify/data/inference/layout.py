"""A grid of cells becomes named columns."""

from collections.abc import Sequence
from dataclasses import replace

from verify.data.cells import clean, text_column
from verify.data.draft import Draft, Source, column_names, line_of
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
from verify.wording import Message

_MOST_BLANKS_TRIED = 5


def draft_of_grid(
    source: Source, grid: Sequence[Line], options: Options, reading: Reading
) -> Draft:
    lines = [line for line in grid if line.number > (options.skip or 0) and line.has_content()]
    if not lines:
        key = "layout.empty below" if options.skip else "layout.empty"
        raise InputError(Message(key, source=source))
    lines, skipped = without_margins(lines, options.skip is None, reading.separator == " ")
    lines = _rectangular(source, lines, options, reading)
    header = None
    place = line_of(source, lines[0].number)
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
    """Remarks and sums to the right of the table have no name, and leave many rows empty."""
    width = max(lines[0].filled, default=0) + 1
    # An unnamed column that lacks only a few cells is a column with missing values.
    filled = sum(bool(clean(line.cells[-1])) for line in lines[1:])
    if width == len(lines[0].cells) or 5 * filled >= 4 * (len(lines) - 1):
        return lines, []
    first = next(text for line in lines if (text := clean(" ".join(line.cells[width:]))))
    kept = [Line(line.number, line.cells[:width]) for line in lines]
    return [line for line in kept if line.has_content()], [Note("aside", "", (first,))]


def _check_one_table(source: Source, lines: Sequence[Line]) -> None:
    after_blanks = [
        row for row in range(1, len(lines)) if lines[row].number > lines[row - 1].number + 1
    ]
    for row in after_blanks[:_MOST_BLANKS_TRIED]:
        if starts_anew(lines[row].cells, _sample(lines[:row])):
            place, text = line_of(source, lines[row].number), lines[row].text[:60]
            raise InputError(Message("layout.second table", place=place, text=text))


def _below_header(
    source: Source, lines: list[Line], options: Options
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
            Message(
                "layout.second header",
                place=line_of(source, rows[0].number),
                text=rows[0].text[:60],
                if_names=rows[0].number - 1,
                if_data=header.number - 1,
            )
        )
    return rows, headings


def draft_of_rows(
    source: Source,
    header: Sequence[str] | None,
    rows: Sequence[Sequence[str]],
    options: Options,
    reading: Reading,
    lines: Sequence[int] | None = None,
) -> Draft:
    if not rows:
        raise InputError(
            Message("layout.only header" if header else "layout.no rows", source=source)
        )
    width = len(header or rows[0])
    check_size(source, len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width or not width:
            place = Message("place.row", source=source, n=number)
            raise InputError(Message("layout.row length", place=place, n=len(row), width=width))
    if options.names and len(options.names) != width:
        raise InputError(Message("layout.names", source=source, width=width, n=len(options.names)))
    names, notes = column_names(options.names or header or (f"x{n + 1}" for n in range(width)))
    columns = list(map(text_column, names, zip(*rows, strict=True)))
    reading = replace(reading.noting(*notes), header=header is not None)
    draft = Draft(source, columns, reading, lines=lines)
    for column in columns:
        if len(longest := max(column.values, key=len)) > MAX_CELL_LENGTH:
            place = draft.place_of(column, longest)
            raise LimitError(Message("limits.cell", place=place, limit=f"{MAX_CELL_LENGTH:,}"))
    return draft


def _rectangular(
    source: Source, lines: list[Line], options: Options, reading: Reading
) -> list[Line]:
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


def _ragged(source: Source, line: Line, length: int, reading: Reading) -> InputError:
    if reading.separator == " ":
        advice = Message("layout.quote spaces")
    elif len(line.cells) > length:
        advice = Message("layout.quote separators", separator=reading.separator)
    else:
        advice = Message("layout.fill cells")
    place, sizes = line_of(source, line.number), {"n": len(line.cells), "width": length}
    return InputError(
        Message("layout.ragged", place=place, text=line.text[:60], advice=advice, **sizes)
    )
