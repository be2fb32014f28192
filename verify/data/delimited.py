"""CSV, TSV, space-separated text and Markdown tables as grids of cells."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

from verify.data.draft import Draft
from verify.data.layout import Line, draft_of_grid
from verify.data.limits import MAX_COLUMNS, check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError

_SEPARATORS = ",;\t|，；、 "
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 40, 4000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?')
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*--)[-:| \t]+|\|(?: ?:?-:? ?\|)+")
_WRAPPED = re.compile(r"(\*\*|`)(.+)\1")


def draft_of_text(source: str, lines: list[str], options: Options, reading: Reading) -> Draft:
    skip = options.skip or 0
    rules = [
        row
        for row, line in enumerate(lines)
        if row > skip and "|" in line and _MARKDOWN_RULE.fullmatch(line.strip())
        if "|" in lines[row - 1]
    ]
    if rules and options.separator in (None, "|"):
        return _markdown(source, lines, rules, options, reading)
    separator = options.separator
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0].strip("\n ,;"))):
        separator, lines = separator or hint[1], ["", *lines[1:]]
    lines = [""] * min(skip, len(lines)) + lines[skip:]
    separator = separator or _sniff(lines)
    grid = _split(source, lines, separator)
    draft = draft_of_grid(source, grid, options, replace(reading, separator=separator))
    if len(draft.columns) == 1 and options.separator is None:
        raise InputError(
            f"{source} has one column only; a table needs attributes and a class. "
            "If its cells are separated by an unusual character, name it with --separator"
        )
    return draft


def _sniff(lines: Sequence[str]) -> str:
    import clevercsv

    sample = "\n".join(_single_spaced(line) for line in lines[:_SAMPLE_LINES] if line.strip())
    sample = sample[:_SAMPLE_CHARACTERS]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(_SEPARATORS)) if sample else None
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _single_spaced(line: str) -> str:
    return re.sub("[ \u3000\u00a0]+", " ", line).strip(" \n")


def _split(source: str, lines: Sequence[str], separator: str) -> list[Line]:
    if separator == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    check_size(source, 1, max((line.count(separator) for line in lines), default=0) // 2)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    grid, number = [], 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                check_size(source, 1, len(cells))
            grid.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {number}: {error}") from None
    return grid


def _markdown(
    source: str, lines: Sequence[str], rules: Sequence[int], options: Options, reading: Reading
) -> Draft:
    start = end = rules[0]
    while end < len(lines) and "|" in lines[end]:
        end += 1
    grid = [
        Line(row + 1, _markdown_cells(lines[row]))
        for row in range(start - 1, end)
        if not _MARKDOWN_RULE.fullmatch(lines[row].strip()) or "--" not in lines[row]
        if row != start
    ]
    reading = replace(reading, format="markdown", separator="|")
    if others := tuple(str(row) for row in rules if row > end):
        reading = reading.noting(Note("other_tables", "", others))
    header = bool(grid[0].filled) if options.header is None else options.header
    return draft_of_grid(source, grid, replace(options, header=header, skip=0), reading)


def _markdown_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]
    cells = [found[2] if (found := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
    return [re.sub(r"\\([|\\*_<>$`\[\]])", r"\1", cell) for cell in cells]
