"""Tables drawn with characters: pipes, box lines, tabs, commas, spaces or lists in code."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.blocks import CELL, Block, Grid, Line

_LINE = re.compile(r"[^\n]+")
_RULE = re.compile(
    r"[ \t>]*(?:[ \t|:+]*[-=]{2}[-=|:+ \t]*|[ \t|]*(?:[:：]?[-–—]+[:：]?[ \t]*\|)+[-–—:：| \t]*"
    r"|[ \u2500-\u257f]+)"
)
_ANY_BAR = r"\\\||(\|\||[|│┃║])|(\\\\)"
_IN_FORMULA = r"\$[^$\n]{1,400}\$|\\\(.{1,400}?\\\)|`[^`\n]+`|\([^()|\n]{1,40}\|[^()|\n]{1,40}\)"
_SIZE = r"\|[A-Z](?:[_^]?\{?\w{1,12}\}?)?\|(?=[/)}])|(?<=[/({])\|[A-Z](?:[_^]?\{?\w{1,12}\}?)?\|"
_BARS = tuple(
    re.compile(pattern + _ANY_BAR) for pattern in (f"{_IN_FORMULA}|", f"{_IN_FORMULA}|{_SIZE}|", "")
)
"""The ways to tell a table's bars from a formula's, the likeliest first."""
_FRAME = "|│┃║"
_TAB = re.compile(r"(?<=\S) *\t")
_TABBED_ROW = r"[^\n=\t\x1f]{1,40}(?:\t[^\n\t=\x1f]{1,40})+\t?$"
_TABBED_ROWS = re.compile(rf"(?m)^{_TABBED_ROW}(?:\n\n?{_TABBED_ROW})+")
_ITEM = re.compile(r"[\s\u200b]*(?:[*_]*(?:\(?\w{1,2}[.)、]|[-*+•·])[*_]*)? *\t")
_ARITHMETIC = re.compile(r"\) *[-+*/]|[*/] *\(|\b(?:log|sqrt|exp)\w* ?\(")
_CONNECTIVE = re.compile(r"[-–—→>~]+|is|of|for|(?i:.*(?:gain|entropy|gini|熵|增益|基尼).*)")
_SEPARATORS = tuple(map(re.compile, (r" *, *", r" *; *", r" {2,}", r" +")))
_LITERAL_MARKS = re.compile(r"^[^\[(]*=|\bu(?=['\"])|[\[\]()'\"]|, *$|(?<=[\])]),? *#.*|np\.array")
_LITERAL = re.compile(r"[\[(] *(?:u?['\"]|\d).*,.*[\])]")
_WORDY = re.compile(r"=(?<![<>]=)|[。:;!]|[a-z]\.$")
_DECIMAL = re.compile(r"-?\d*\.\d+")
_CSV = re.compile(r"[\w.-]+(?:,[\w.-]+){2,}")
_FEWEST_ROWS = 4
"""Fewer lines have as many words each by chance."""
_LONGEST_CELL = 24
"""Characters. More between two commas is a clause."""
_NAMES_SOUGHT = 40
"""Lines. A program names its columns in the function that holds its rows."""


def with_cells_marked(source: Traced) -> Traced:
    """Marks the cells of pipe, box-drawn and tabbed tables, and drops their rules."""
    source = source.edited(_bar_edits(source.text))
    return source.edited(_tab_edits(source.text))


def _tab_edits(text: str) -> Iterator[Edit]:
    for table in _TABBED_ROWS.finditer(text) if "\t" in text else ():
        rows = list(_LINE.finditer(text, *table.span()))
        # A tab also indents a paragraph, and follows the number of a list's item.
        if all(_ITEM.match(row[0]) and row[0].rstrip().count("\t") == 1 for row in rows):
            continue
        for row in rows:
            yield row.start(), row.start(), CELL
            tabs = _TAB.finditer(text, row.start(), row.start() + len(row[0].rstrip()))
            yield from ((*tab.span(), CELL) for tab in tabs)


def _bar_edits(text: str) -> Iterator[Edit]:
    lines = list(_LINE.finditer(text))
    is_rule = [bool(_RULE.fullmatch(line[0][:600])) for line in lines] + [False]
    is_framed = [_is_framed(line[0]) for line in lines] + [False]
    width = 0
    """Bars in the row above; 0 outside a table."""
    for index, line in enumerate(lines):
        if is_rule[index]:
            if width or re.search(r"[|+\u2500-\u257f]", line[0]):
                start = lines[index - 1].end() if width else max(line.start() - 1, 0)
                yield start, line.end(), ""
            continue
        above_rule = is_rule[index + 1] and "|" in lines[index + 1][0]
        is_apart = index > 0 and line.start() > lines[index - 1].end() + 1
        if above_rule:
            width = lines[index + 1][0].count("|")
        marks = _marks(text, line, width)
        bars = sum(bool(mark[1]) for mark in marks)
        # Some converters put a whole table on one line, with `||` between its rows.
        is_doubled = all(mark[1] == "||" for mark in marks if mark[1])
        on_one_line = bars > 8 and not (is_doubled or above_rule or is_rule[index - 1])
        has_neighbour = is_framed[index + 1] or is_rule[index + 1] or is_rule[index - 1]
        starts = above_rule or (is_framed[index] and bars > 2 and (has_neighbour or on_one_line))
        goes_on = width > 0 and (not is_apart or is_framed[index])
        if goes_on and is_apart and bars == width and not above_rule:
            yield lines[index - 1].end(), line.start() - 1, ""
        width = bars if starts or goes_on else 0
        if width:
            doubled = CELL if is_doubled else "\n" + CELL if on_one_line else CELL * 2
            yield from _row_edits(line, marks, doubled)


def _is_framed(line: str) -> bool:
    """`|D| = |D1| + |D2|` is a formula."""
    body = line.lstrip("> \t").rstrip()
    is_formula = re.match(r"\|\w{1,9}\| *[=/]", body)
    return len(body) > 2 and body[0] in _FRAME and body[-1] in _FRAME and not is_formula


def _marks(text: str, line: re.Match[str], width: int) -> list[re.Match[str]]:
    """A row's bars, read so that it has as many as the row above, if it can be."""
    readings = []
    for pattern in _BARS:
        readings.append(list(pattern.finditer(text, *line.span())))
        if not width or sum(bool(mark[1]) for mark in readings[-1]) == width:
            is_row = pattern is not _BARS[-1] or _is_framed(line[0])
            return readings[-1 if is_row else 0]
    return readings[0]


def _row_edits(line: re.Match[str], marks: list[re.Match[str]], doubled: str) -> Iterator[Edit]:
    if line[0].lstrip("> \t")[:1] not in _FRAME:
        yield line.start(), line.start(), CELL
    end = line.start() + len(line[0].rstrip())
    for mark in marks:
        if mark[1] and mark.end() == end and (mark[1] != "||" or doubled == CELL):
            yield mark.start(), line.end(), ""
        elif mark[1] or mark[2]:
            yield *mark.span(), doubled if mark[1] == "||" else CELL if mark[1] else " "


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
        rows = [fields[index][1] for index in run]
        fewest = 2 if is_wide or has_figures else _FEWEST_ROWS - _has_header_and_numbers(rows)
        if len(run) >= fewest and len(first) > 1:
            if _are_sentences(rows):
                continue
            header = _header(lines, fields, run, is_code)
            grids[run[0]] = Grid(tuple(map(tuple, [header, *rows] if header else rows)))
            taken.update(run)
    for index, line in enumerate(lines):
        if index in grids:
            yield grids[index]
        elif index not in taken:
            yield line


def _has_header_and_numbers(rows: Sequence[Sequence[Traced]]) -> bool:
    """As the two branches of a split have, with their counts."""
    header, *body = ([cell.text.replace(".", "").isdigit() for cell in row[1:]] for row in rows)
    return len(header) > 1 and not any(header) and all(map(all, body))


def _are_sentences(rows: Sequence[Sequence[Traced]]) -> bool:
    """A loop prints the same word or sign in each line, as in `age - gain - 0.083`."""
    columns = ({cell.text for cell in column} for column in zip(*rows, strict=True))
    return any(len(words) == 1 and _CONNECTIVE.fullmatch(*words) for words in columns)


def _fields(line: Line, is_code: bool) -> tuple[bool, list[Traced]]:
    """Whether the line is a list in code, and its fields if it could be a table's row."""
    text = line.text
    if line.heading or len(text.text) > 300 or text.text.startswith(">>>"):
        return False, []
    if _ARITHMETIC.search(text.text):
        return False, []
    is_literal = bool(_LITERAL.search(text.text)) and (is_code or "'" in text.text)
    if is_literal:
        text = text.sub(_LITERAL_MARKS, "")
    if (is_code and not is_literal and not _CSV.fullmatch(text.text)) or _WORDY.search(text.text):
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
