"""The first table of a Markdown file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.data.draft import Draft, Source
from verify.data.inference.layout import draft_of_grid
from verify.data.inference.margins import Line
from verify.data.options import Options
from verify.data.reading import Note, Reading

_RULE = re.compile(r"(?=.*-)[-:| \t]+")
_WRAPPED = re.compile(r"(\*\*|`)(.+)\1")


def table_starts(lines: Sequence[str], options: Options) -> list[int]:
    """The index of each table's header: a line with bars, over a rule, under a line without."""
    if options.separator not in (None, "|"):
        return []
    skip = options.skip or 0
    return [
        row
        for row in range(skip, len(lines) - 1)
        if "|" in lines[row] and (row == skip or "|" not in lines[row - 1])
        if "|" in lines[row + 1] and _RULE.fullmatch(lines[row + 1].strip())
    ]


def draft_of_markdown(
    source: Source, lines: Sequence[str], starts: Sequence[int], options: Options, encoding: str
) -> Draft:
    start, limit = starts[0], starts[1] if starts[1:] else len(lines)
    grid = [Line(start + 1, _cells(lines[start]))]
    for row in range(start + 2, limit):
        if not lines[row].strip():
            continue
        cells, resumes = _cells(lines[row]), not lines[row - 1].strip()
        # Rows go on after a blank line, though a page would no longer draw them as a table.
        is_row = lines[row].lstrip().startswith("|") or len(cells) == len(grid[0].cells)
        if "|" not in lines[row] or (resumes and not is_row):
            break
        grid.append(Line(row + 1, cells))
    reading = Reading("markdown", encoding, "|")
    if starts[1:]:
        reading = reading.noting(Note("other_tables", "", tuple(str(s + 1) for s in starts[1:])))
    header = options.header if options.header is not None or not grid[0].filled else True
    return draft_of_grid(source, grid, replace(options, header=header, skip=0), reading)


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]
    cells = [found[2] if (found := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
    return [re.sub(r"\\([|\\*_<>$`\[\]])", r"\1", cell) for cell in cells]
