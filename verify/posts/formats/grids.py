"""Tables drawn with characters: pipes, box lines, tabs, commas, spaces or lists in code."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.blocks import CELL, Block, Grid, Line

_LINE = re.compile(r"[^\n]+")
_RULE = re.compile(r"[ |:+]*[-=]{2}[-=|:+ ]*|[ |]*(?::?-+:? *\|)+[-:| ]*|[ \u2500-\u257f]+")
_BAR = re.compile(r"\$[^$\n]{1,400}\$|\\\||\([^()|\n]{1,20}\|[^()|\n]{1,30}\)|(\|\||[|│┃║])|(\\\\)")
_SEPARATORS = tuple(map(re.compile, (r" *, *", r" *; *", r" {2,}", r" +")))
_LITERAL_MARKS = re.compile(r"^[^\[(]*=|\bu(?=['\"])|[\[\]()'\"]|, *$|(?<=[\])]),? *#.*|np\.array")
_LITERAL = re.compile(r"[\[(] *(?:u?['\"]|\d).*,.*[\])]")
_WORDY = re.compile(r"=(?<![<>]=)|[。:;!]|[a-z]\.$")
_DECIMAL = re.compile(r"-?\d*\.\d+")
_FEWEST_ROWS = 4
_LONGEST_CELL = 24
_NAMES_SOUGHT = 40


def with_bars_as_cells(source: Traced) -> Traced:
    """Marks the cells of pipe and box-drawn tables, and drops their rules."""
    return source.edited(_bar_edits(source.text))


def _bar_edits(text: str) -> Iterator[Edit]:
    lines = list(_LINE.finditer(text))
    is_rule = [bool(_RULE.fullmatch(line[0][:600])) for line in lines]
    in_table = False
    for index, line in enumerate(lines):
        if is_rule[index]:
            if in_table or re.search(r"[|+\u2500-\u257f]", line[0]):
                yield line.start() - bool(line.start()), line.end(), ""
            continue
        marks = list(_BAR.finditer(text, *line.span()))
        bars = [mark for mark in marks if mark[1]]
        body = line[0].lstrip("> ").rstrip()
        is_framed = len(bars) > 2 and body[:1] in "|│┃║" and body[-1:] in "|│┃║"
        above_rule = is_rule[index + 1 : index + 2] == [True] and "|" in lines[index + 1][0]
        in_table = bool(bars) and (is_framed or above_rule or in_table)
        if not in_table:
            continue
        if body[:1] not in "|│┃║":
            yield line.start(), line.start(), CELL
        # Some converters put a whole table on one line, with `||` between its rows.
        on_one_line = len(bars) > 8 and not above_rule and not is_rule[index - 1]
        for mark in marks:
            if mark[1] == "||":
                yield *mark.span(), "\n" + CELL if on_one_line else CELL * 2
            elif mark[1] and mark.end() == line.start() + len(line[0].rstrip()):
                yield mark.start(), line.end(), ""
            elif mark[1] or mark[2]:
                yield *mark.span(), CELL if mark[1] else " "


def grid_of(rows: Sequence[Traced]) -> list[Block]:
    """The table whose rows have marked cells; nothing if it is empty."""
    cells = [[cell.stripped() for cell in row.split(re.compile(CELL))[1:]] for row in rows]
    cells = [row for row in cells if any(cell.text for cell in row)]
    return [Grid(tuple(map(tuple, _regrouped(cells))))] if cells else []


def _regrouped(rows: list[list[Traced]]) -> list[list[Traced]]:
    """Mends a converted table whose header runs on into its first row, whole or in two parts."""
    sizes = [len(row) for row in rows]
    cells = [cell for row in rows for cell in row]
    for parts in (1, 2) if len(rows) > 2 else ():
        width = sum(sizes[-parts:])
        is_periodic = sizes[1:-parts] == sizes[1 + parts :]
        if is_periodic and sizes[0] > width + 1 and len(cells) % width == 0:
            return [cells[start : start + width] for start in range(0, len(cells), width)]
    return rows


def with_aligned_grids(lines: Sequence[Line], *, is_code: bool = False) -> Iterator[Block]:
    """Runs of lines with the same number of short fields are tables too."""
    fields = [_fields(line, is_code) for line in lines]
    runs = [
        list(run)
        for _, run in groupby(range(len(lines)), lambda i: (fields[i][0], len(fields[i][1])))
    ]
    grids: dict[int, Grid] = {}
    taken: set[int] = set()
    for run in runs:
        first = fields[run[0]][1]
        # Thresholds in one line and their scores in the next.
        is_wide = len(first) > _FEWEST_ROWS and all(f.text[0].isdigit() for f in first[1:])
        has_figures = len(first) > 2 and all(_DECIMAL.fullmatch(f.text) for f in first[1:])
        if len(run) >= (2 if is_wide or has_figures else _FEWEST_ROWS) and len(first) > 1:
            rows = [fields[index][1] for index in run]
            header = _header(lines, fields, run, is_code)
            grids[run[0]] = Grid(tuple(map(tuple, [header, *rows] if header else rows)))
            taken.update(run)
    for index, line in enumerate(lines):
        if index in grids:
            yield grids[index]
        elif index not in taken:
            yield line


def _fields(line: Line, is_code: bool) -> tuple[bool, list[Traced]]:
    """Whether the line is a list in code, and its fields if it could be a table's row."""
    text = line.text
    if line.heading or len(text.text) > 300 or text.text.startswith(">>>"):
        return False, []
    is_literal = bool(_LITERAL.search(text.text)) and (is_code or "'" in text.text)
    if is_literal:
        text = text.sub(_LITERAL_MARKS, "")
    if (is_code and not is_literal) or _WORDY.search(text.text):
        return False, []
    for separator in _SEPARATORS:
        fields = separator.split(text.text.strip(" ,"))
        if len(fields) > 1 and all(map(_is_field, fields)):
            return is_literal, text.stripped(" ,").split(separator)
    return False, []


def _is_field(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_CELL and text.count(" ") < 2 and "  " not in text


def _header(
    lines: Sequence[Line],
    fields: Sequence[tuple[bool, list[Traced]]],
    run: Sequence[int],
    is_code: bool,
) -> list[Traced] | None:
    """Column names that stand apart from the rows, or that do not line up with them."""
    is_literal, first = fields[run[0]]
    nothing = Traced("", [])
    if is_literal:
        nearby = range(max(run[0] - _NAMES_SOUGHT, 0), min(run[-1] + _NAMES_SOUGHT, len(lines)))
        for index in sorted(nearby, key=lambda index: abs(index - run[-1])):
            names = fields[index][1]
            if re.search(r"(?i)(label|col|feat|head|attr|name)\w* *=", lines[index].text.text):
                if len(names) == len(first):
                    return names
                if len(names) == len(first) - 1:
                    return [*names, nothing]
        return None
    if is_code or not run[0] or not fields[run[0] - 1][1]:
        return None
    # Rows that are numbered, or named before their figures, have nothing above their first cell.
    if first[0].text.isdigit() or all(_DECIMAL.fullmatch(cell.text) for cell in first[1:]):
        for separator in _SEPARATORS:
            above = lines[run[0] - 1].text.stripped(" ,").split(separator)
            if len(above) == len(first) - 1 > 1:
                return [nothing, *above]
    return None
