"""CSV, TSV and space-separated text as a grid of cells."""

import csv
import re
from collections.abc import Sequence

from verify.data.draft import Draft, Source, line_of
from verify.data.inference.layout import draft_of_grid
from verify.data.inference.margins import Line, usual_length
from verify.data.limits import MAX_CELL_LENGTH, check_size
from verify.data.options import Options
from verify.data.reading import Reading
from verify.errors import InputError, LimitError
from verify.wording import Message

_SEPARATORS = ",;\t|，；、"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 40, 4000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*')
_TYPED_BY_HAND = {
    ",": ("，", ","),
    "，": (",", "，"),
    "\t": (r"[^\S\n]+", "\t"),
    " ": (r"[^\S\n]{2,}|\t", "\t"),
}
"""What else may have been typed for a separator, and the separator to put in its place."""
_APOSTROPHES = re.compile(r"'(.*)'|'([-=+@].+)")
"""Weka's quotes, and the mark that keeps a spreadsheet from running a cell as a formula."""


def draft_of_text(source: Source, lines: list[str], options: Options, encoding: str) -> Draft:
    separator, skip = options.separator, min(options.skip or 0, len(lines))
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0].rstrip("\n"))):
        separator, skip = separator or hint[1], skip or 1
    lines = [""] * skip + lines[skip:]
    separator = separator or _sniff(lines)
    grid = _split(source, lines, separator)
    if options.separator is None and separator in _TYPED_BY_HAND and not _is_even(grid):
        pattern, instead = _TYPED_BY_HAND[separator]
        mended = [re.sub(pattern, instead, line.strip(" ")) for line in lines]
        if mended != lines and _is_even(other := _split(source, mended, instead)):
            grid = other
    draft = draft_of_grid(source, grid, options, Reading("text", encoding, separator))
    if len(draft.columns) == 1 and options.separator is None:
        raise InputError(Message("layout.one column", source=source))
    return draft


def _sniff(lines: Sequence[str]) -> str:
    filled = (line.rstrip("\n") for line in lines if line.strip())
    sample = "\n".join(line[:200] for line, _ in zip(filled, range(_SAMPLE_LINES), strict=False))
    # Padding must not pass for a separator.
    sample = re.sub(r"[^\S\n\t]+", " ", sample[:_SAMPLE_CHARACTERS])
    sample = re.sub(f" ?([\n{_SEPARATORS}]) ?", r"\1", sample).strip(" ")
    present = [separator for separator in f"{_SEPARATORS} " if separator in sample] or [","]
    if len(present) == 1:
        return present[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _is_even(grid: Sequence[Line]) -> bool:
    """All lines have as many cells as one another, from the first that has several."""
    lengths = [len(line.cells) for line in grid if line.cells not in ([], [""])]
    start = next((row for row, length in enumerate(lengths) if length > 1), None)
    return start is not None and len(set(lengths[start:])) == 1


def _split(source: Source, lines: Sequence[str], separator: str) -> list[Line]:
    if separator == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    width = usual_length(line.count(separator) + 1 for line in lines[:_SAMPLE_LINES])
    check_size(source, len(lines) - 1, width)
    check_size(source, 1, max(lines, key=len, default="").count(separator) + 1)
    # The empty line at the end is swallowed if a quote is still open.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    grid, number = [], 1
    try:
        for cells in reader:
            if reader.line_num > number and (
                reader.line_num > len(lines) or _holds_rows(cells, separator)
            ):
                raise InputError(Message("layout.open quote", place=line_of(source, number)))
            if cells and "'" in lines[number - 1]:
                cells = [_without_apostrophes(cell) for cell in cells]
            grid.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        place, limit = line_of(source, number), f"{MAX_CELL_LENGTH:,}"
        raise LimitError(Message("limits.cell or quote", place=place, limit=limit)) from None
    return grid


def _holds_rows(cells: Sequence[str], separator: str) -> bool:
    """Two stray quotes have made one cell of the rows between them."""
    return separator != " " and any(
        "\n" in cell and cell.count(separator) >= max(len(cells) - 1, 1) for cell in cells
    )


def _without_apostrophes(cell: str) -> str:
    found = _APOSTROPHES.fullmatch(cell.strip())
    return (found[1] or found[2] or "") if found else cell
