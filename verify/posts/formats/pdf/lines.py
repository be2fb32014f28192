"""A page's words as lines, in the order of reading."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.checking.pages import Box
from verify.posts.formats.blocks import PICTURE
from verify.posts.formats.pdf.drawings import Drawings
from verify.posts.formats.pdf.formulas import SCRIPT_SIZE, is_script
from verify.posts.formats.pdf.symbols import UNKNOWN
from verify.posts.formats.pdf.words import Word, Words, box_of, centred, size_of, text_of

_LEVEL = 0.28
"""Ems. Baselines that are closer are one line; a fraction's parts stand further off."""
BETWEEN_CELLS = 0.45
"""Wider than the spaces of a sentence or a formula; as narrow as a browser sets two cells."""
WELL_APART = 0.75
"""Wider than even a typewriter's space."""
_BULLET = re.compile(f"[•◦▪▫■□●○◆◇⚫♦❖➢➤►▶▸✓✔‣⁃·§¨Ø{UNKNOWN}]")
_EQUATION_NUMBER = re.compile(r"[(（]\d{1,2}(?:[.-]\d{1,2})?[)）]")
_COLUMN = 100
"""Words. Where so many are drawn between two neighbours, a gutter parts those."""
_MOST_SORTED = 500
"""Parts of a page. Each pair is compared, so more are left in the order of drawing."""
_FEWEST_LETTERS = 8
"""Outlines in one cluster. Fewer are an icon or an arrow, not a formula."""
_SCAN, _STAMP = 400, 40
"""A picture of so many points, under fewer characters than this, is no mere background."""


@dataclass(eq=False)
class PrintedLine:
    cells: list[list[Word]]
    """Its words, parted wherever two cells of a table could meet."""
    is_item: bool = False

    def __post_init__(self) -> None:
        words = self.words
        self.box, self.size = box_of(words), size_of(words)
        self.baseline = max(words, key=lambda w: (not w.is_centred, round(w.size))).baseline
        self.order = min(word.order for word in words)

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell]


def lines_of(words: Words, drawings: Drawings) -> list[PrintedLine]:
    shown = _add_pictures(words, drawings)
    orders = sorted(word.order for word in words)
    lines = [line for row in _rows(words) for line in _parted(row, drawings.uprights, orders)]
    _mark_intrusions(lines, words, drawings)
    lines = _without_notes(lines)
    last = orders[-1] if orders else 0
    return [*lines, *(PrintedLine([[centred(PICTURE, [None], box, 1, last)]]) for box in shown)]


def _add_pictures(words: Words, drawings: Drawings) -> list[Box]:
    """A shape in a line's space is a part of it that we cannot read. Returns the other pictures."""
    shown = []
    for box, count in [
        *_clusters(drawings.marks),
        *((p, _FEWEST_LETTERS) for p in drawings.pictures),
    ]:
        level = [
            word
            for word in words.near(box, 20, 0)
            if box.bottom < word.baseline + 0.6 * word.size and box.top > word.baseline + 0.1
        ]
        over = [w for w in level if -w.box.beside(box) > min(w.box.width, box.width) / 2]
        is_stamped_scan = box.height > _SCAN and sum(len(word.text) for word in over) < _STAMP
        if over and not is_stamped_scan:
            continue  # It lies behind the text, or rings it.
        beside = [w for w in level if w.box.beside(box) < 0.8 * w.size > box.height / 4]
        if beside:
            host = min(beside, key=lambda word: word.box.beside(box))
            is_first = all(word.box.x > box.x for word in beside)
            is_bullet = is_first and box.width < min(1.5 * box.height, 1.2 * host.size)
            text = "•" if is_bullet else PICTURE
            mark = Word(text, [None], box, host.baseline, host.size, host.order)
            mark.is_damaged = not is_bullet
            words.add(mark)
        elif count >= _FEWEST_LETTERS and box.width > 40 and box.height > 8:
            shown.append(box)
    return shown


def _clusters(marks: Sequence[Box]) -> list[tuple[Box, int]]:
    """Letters that were turned into outlines are drawn one after another."""
    clusters: list[tuple[Box, int]] = []
    for mark in marks:
        reach = max(mark.width, mark.height, 4)
        if clusters and max(mark.beside(last := clusters[-1][0]), mark.above(last)) < reach:
            clusters[-1] = Box.around([last, mark]), clusters[-1][1] + 1
        else:
            clusters.append((mark, 1))
    return clusters


def _rows(words: Words) -> list[list[Word]]:
    """The largest words make the rows, and smaller ones join that of their nearest neighbour."""
    rows: list[list[Word]] = []
    row_of: dict[Word, list[Word]] = {}
    by_height: dict[int, list[list[Word]]] = {}
    for word in sorted(words, key=lambda word: (-round(word.size * 2), word.box.left)):
        near = [w for w in words.near(word.box, 1.2 * word.size, word.size) if w in row_of]
        hosts = [w for w in near if _is_level(word, row_of[w][0]) or _hangs_on(word, w, row_of[w])]
        if hosts:
            host = min(hosts, key=lambda host: _remoteness(word, host))
            row = row_of[host]
            for rival in hosts if not _is_drawn_after(word, host) else ():
                if row_of[rival] is not row and abs(word.box.beside(rival.box)) < 0.1 * word.size:
                    word.is_damaged = rival.is_damaged = True
        else:
            height = round(word.baseline / 8)
            level = (row for step in (0, -1, 1) for row in by_height.get(height + step, ()))
            row = next((row for row in level if _is_level(word, row[0])), [])
            if not row:
                rows.append(row)
                by_height.setdefault(height, []).append(row)
        row.append(word)
        row_of[word] = row
    return rows


def _is_level(word: Word, other: Word) -> bool:
    return abs(word.baseline - other.baseline) < _LEVEL * min(other.size, 1.5 * word.size)


def _hangs_on(word: Word, host: Word, row: list[Word]) -> bool:
    is_after = host.box.left < word.box.left and word.box.beside(host.box) < 0.5 * row[0].size
    if not is_after or word.box.beside(host.box) < -0.4 * word.size < 0 < host.size - word.size:
        return False
    return is_script(word, host) or (_is_level(word, host) and host.size < row[0].size)


def _remoteness(word: Word, host: Word) -> tuple[bool, float]:
    distance = abs(word.box.beside(host.box)) + abs(word.baseline - host.baseline) / 2
    return not _is_drawn_after(word, host), distance


def _is_drawn_after(word: Word, host: Word) -> bool:
    """At once, but for the line break that the library puts before a change of height."""
    return 0 <= word.order - host.order - len(host.text) <= 2


def _parted(row: list[Word], uprights: Sequence[Box], orders: list[int]) -> Iterator[PrintedLine]:
    """Words far apart are on one line only if nothing else was drawn between them."""
    row = sorted(row, key=lambda word: word.box.left)
    box = box_of(row)
    walls = sorted(wall.x for wall in uprights if wall.bottom < box.y < wall.top)
    cells, right = [[row[0]]], row[0].box.right
    for word in row[1:]:
        size = max(word.size, cells[-1][0].size)
        is_walled = bisect_left(walls, right - 0.5) < bisect_left(walls, word.box.left + 0.5)
        least = WELL_APART if cells[-1][-1].text[-1] in ":," else BETWEEN_CELLS
        if is_walled or word.box.left - right > least * size:
            cells.append([])
        cells[-1].append(word)
        right = max(right, word.box.right)
    lines = [[cells[0]]]
    for cell in cells[1:]:
        words = [*lines[-1][-1], *cell]
        turns = sorted(word.order for word in words)
        others = bisect_left(orders, turns[-1] + 1) - bisect_left(orders, turns[0]) - len(turns)
        distance = box_of(cell).beside(box_of(lines[-1][-1])) / size_of(words)
        is_open = lines[-1][-1][-1].text[-1] in "=≈+×-" or cell[0].text[0] in "=≈+×"
        is_open &= others < _COLUMN
        if others > 0 and distance > (4 if is_open else WELL_APART):
            lines.append([])
        lines[-1].append(cell)
    return filter(None, map(_without_labels, lines))


def _without_labels(cells: list[list[Word]]) -> PrintedLine | None:
    """Neither an item's bullet nor an equation's number is a factor."""
    first, *others = [word for cell in cells for word in cell]
    if _EQUATION_NUMBER.fullmatch(text_of(cells[-1])):
        if len(cells) == 1:
            return None
        is_far = box_of(cells[-1]).beside(box_of(cells[-2])) > first.size
        is_formula = any(word.text[0] in "+-×" or re.search("[=≈]", word.text) for word in others)
        cells = cells[:-1] if is_far and (is_formula or first.text[0] in "=≈+-×") else cells
    is_dash = first.text in "-–—*" and bool(
        others and re.match(r"(?!l[no])[^\W\d]", others[0].text)
    )
    # A lost sign would stand as close to its term as a minus does.
    is_apart = not others or first.text != UNKNOWN or not re.match(r"[\d.({\[]|log", others[0].text)
    is_item = (is_dash and len(cells) < 3) or bool(_BULLET.fullmatch(first.text) and is_apart)
    cells = [cell for cell in [cells[0][is_item:], *cells[1:]] if cell]
    return PrintedLine(cells, is_item) if cells else None


def _without_notes(lines: list[PrintedLine]) -> list[PrintedLine]:
    """Small labels between two lines of a formula, as under braces, are none of its steps."""
    notes: set[PrintedLine] = set()
    lower = sorted(lines, key=lambda line: line.baseline)
    for index, step in enumerate(lower):
        between: list[PrintedLine] = []
        for line in lower[index + 1 : index + 20] if step.words[0].text[0] in "=≈+" else ():
            if line.baseline - step.baseline > 5 * step.size:
                break
            if line.size < SCRIPT_SIZE * step.size:
                between.append(line)
            elif line.box.beside(step.box) < 0:
                notes.update(note for note in between if note.box.beside(line.box) < 0)
                break
    return [line for line in lines if line not in notes]


def _mark_intrusions(lines: Sequence[PrintedLine], words: Words, drawings: Drawings) -> None:
    """A line is whole only if nothing unexplained reaches into it."""
    line_of = {word: line for line in lines for word in line.words}
    short = sorted((rule for rule in drawings.rules if rule.width < 200), key=lambda rule: rule.y)
    levels = [rule.y for rule in short]
    for line in lines:
        first, last = (bisect_left(levels, y) for y in (line.box.bottom, line.box.top + line.size))
        strokes = short[first:last]
        for cell in line.cells:
            size, box = size_of(cell), box_of(cell)
            core = Box(box.left, line.baseline + 0.1 * size, box.right, line.baseline + 0.5 * size)
            strangers = [
                word
                for word in words.near(core, 0.6 * size, 0.1 * size)
                if line_of.get(word, line if word.box.x < box.left else None) is not line
                and not word.is_centred
            ]
            is_crossed = any(r.above(core) < 0 and r.beside(core) < 0.6 * size for r in strokes)
            is_rooted = any(r.above(core) < 0 and r.beside(core) < 0 for r in drawings.radicals)
            is_rooted |= any(_is_roof(rule, cell, size) for rule in strokes)
            is_whole = drawings.is_whole and not (strangers or is_crossed or is_rooted)
            cell[0].is_damaged |= not is_whole


def _is_roof(rule: Box, cell: Sequence[Word], size: float) -> bool:
    """Of a root, or the bar of a fraction whose numerator was not found."""
    under = [w for w in cell if w.box.beside(rule) < 0 and 0 < rule.y - w.box.top < 0.3 * size]
    return bool(under) and rule.width < box_of(cell).width and rule.left > cell[0].box.left


def in_reading_order(
    boxes: Sequence[Box], orders: Sequence[int], reaches: Sequence[float]
) -> list[int]:
    """As drawn, which follows the columns, but nothing before what stands straight above it.

    `reaches` say how far above itself each part looks for one that it carries on.
    """
    if len(boxes) > _MOST_SORTED:
        return sorted(range(len(boxes)), key=lambda index: orders[index])
    below = [
        [j for j, b in enumerate(boxes) if b.y < a.bottom and b.left < a.right and a.left < b.right]
        for a in boxes
    ]
    waiting = Counter(index for lower in below for index in lower)
    ready = {index for index in range(len(boxes)) if not waiting[index]}
    result: list[int] = []
    following: list[int] = []
    while ready:
        last = min(following or ready, key=lambda index: orders[index])
        ready.remove(last)
        result.append(last)
        waiting.subtract(below[last])
        freed = [index for index in below[last] if not waiting[index]]
        ready.update(freed)
        following = [index for index in freed if boxes[index].above(boxes[last]) < reaches[index]]
    return result
