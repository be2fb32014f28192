"""Goes through a document once and lists its mentions."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import merge
from typing import Any, TypeAlias

from verify.checking.claims import Doubt
from verify.errors import InputError, LimitError
from verify.formulas.parsing import parse_step
from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import is_figure, is_numeric, is_worked, terms_of
from verify.formulas.syntax import Name, Number
from verify.posts.formats.blocks import PICTURE, Grid, Line
from verify.posts.formats.document import Document
from verify.posts.mentions import dumps, edges, grids, prose
from verify.posts.mentions.ambiguities import CLOSE
from verify.posts.mentions.bases import with_logs_as_used
from verify.posts.mentions.calls import with_calls_as_used
from verify.posts.mentions.count_grids import CountRow, count_rows
from verify.posts.mentions.counts import CountReader
from verify.posts.mentions.equations import Equation, equations_in
from verify.posts.mentions.grid_layouts import in_plain_layout
from verify.posts.mentions.leaves import leaf_label
from verify.posts.mentions.letters import with_letters_as_used
from verify.posts.mentions.logs import logs_in
from verify.posts.mentions.names import (
    BARE_RATIO,
    Caption,
    Measure,
    caption_of,
    last_clause,
    measures_in,
)
from verify.posts.mentions.numerals import Numeral, TextRow, numerals_of
from verify.posts.mentions.parses import (
    apart,
    has_decimal_commas,
    holds,
    parsed_as_meant,
    with_decimal_points,
    without_thousands_commas,
)
from verify.posts.mentions.pieces import function_opened, piece_in
from verify.posts.mentions.records import (
    ClassCounts,
    DataGrid,
    Leaf,
    Listing,
    Mention,
    Prose,
    Result,
    Unread,
)
from verify.posts.mentions.selections import selections_in, without_announcements
from verify.posts.mentions.vocabulary import other_words

_Span: TypeAlias = tuple[int, int, partial[Any]]
"""A part of a line, and the mention that it makes once its place is given."""
_LONGEST_LABEL = 48
"""Characters. A longer line is a sentence, which may name a branch in passing."""
_OWNER = re.compile(r" for ([^\d,.;]{1,24}?)(?=[,.;]| and |$)")
_NAMED_AFTER = re.compile(
    r" ?\(([^()\d]{1,24})\)"
    f"|{_OWNER.pattern}"
    r"| (?:\w+ )?(?:on|to|in|into) the (left|right)\b"
)
_NEAR = 4
"""Blocks from a worked figure. Further off, a decimal is likely to be about something else."""
_STRAY = re.compile(r"(?<![A-Za-z\d.])[01]?\.\d{2,40}(?!\.?\d)")
_IS_GIVEN = re.compile(r"(?:[<>≤≥]|(?<![A-Za-z])t ?=|大于|小于|等于) ?$")
"""A threshold in a condition is no result."""
_ONE_ROW = re.compile(r"(?<![_^])\{ ?[A-Za-z]?\d+ ?\}")
"""The words before a set of one are its own."""
_BRACKETED = re.compile(r"[(\[]\d+[+-]?(?:, ?\d+[+-]?)+[)\]]")
_SPANNING_RESULT = re.compile(r"= ?\d?\.\d+$")
"""A last row such as `Gain = 0.247` has one cell for the whole table."""
_GOES_ON = re.compile(r"[a-z\d]")
_RUNS_ON = re.compile(r" ?- ?(?:max|min)|:\d")
_DEFINING = re.compile(r"∑|log|max")


def mentions_of(
    document: Document, data: Collection[Grid], labels: Iterable[str]
) -> tuple[list[Mention], list[Numeral]]:
    """`data` are the grids that hold examples and no results; `labels` are their classes."""
    reader = _Reader(document, data, labels)
    mentions = reader.read()
    return mentions, numerals_of(reader.rows, mentions, document.origin)


class _Reader:
    def __init__(self, document: Document, data: Collection[Grid], labels: Iterable[str]) -> None:
        self.document, self.origin = document, document.origin
        self.data = {id(grid) for grid in data}
        self.counts = CountReader(labels, document.words_on_topic, self.origin)
        self.has_commas = has_decimal_commas(document.words)
        self.has_weights = bool(dumps.WEIGHTS.search(document.origin.text))
        self.found: list[Mention] = []
        self.strays: list[Unread] = []
        self.rows: list[TextRow] = []
        self.block, self.is_uncounted = 0, False
        self.grid: int | None = None
        self.awaited: Caption | None = None
        """What the line above announced without giving its value."""
        self.tail: Traced | None = None
        self.function: tuple[str, str] | None = None
        """The one whose pieces are being listed."""
        self.single_counts: list[tuple[int, str, Number]] = []

    def read(self) -> list[Mention]:
        blocks = self.document.blocks
        on_topic = self.document.on_topic
        logged = {index: log for log in logs_in(blocks) for index in log}
        for index, block in enumerate(blocks):
            self.block += 1
            self.is_uncounted = isinstance(block, Line) and block.is_uncounted
            if isinstance(block, Line) and index in logged:
                if index == logged[index].start and not on_topic.isdisjoint(logged[index]):
                    unread = partial(Unread, printed="", doubt=Doubt.OTHER_PROGRAM)
                    self._add(unread, block.text.origins[0])
            elif isinstance(block, Grid) and id(block) in self.data:
                self._add(partial(DataGrid, cells=block), block.at)
            elif isinstance(block, Grid) and index in on_topic:
                for number, part in enumerate(in_plain_layout(block)):
                    if number:
                        self.block += 1
                    self.grid = self.block
                    self._grid(part)
                self.grid = None
            elif isinstance(block, Line) and index in on_topic:
                following = blocks[index : index + dumps.LINES_OF_A_NODE]
                if not self._tree_nodes([b.text for b in following if isinstance(b, Line)]):
                    self._note_row([block.text], is_heading=bool(block.heading))
                    self._line(block.text, block.heading)
            elif isinstance(block, Line) and block.heading:
                self._words(block.text, block.heading, is_whole=True)
        self._end_single_counts()
        said = with_logs_as_used(without_announcements(self.found))
        found = with_calls_as_used(with_letters_as_used(said))
        return list(merge(found, self._passed_over(), key=lambda mention: mention.block))

    def _passed_over(self) -> Iterator[Unread]:
        """Decimals among the words near a worked figure. A clean report must own up to them."""
        figures = (s for s in self.found if isinstance(s, Result) and s.caption.measure)
        worked = {figure.block + step for figure in figures for step in range(-_NEAR, _NEAR + 1)}
        return (stray for stray in self.strays if stray.block in worked)

    def _add(self, make: partial[Any], at: int) -> None:
        mention = make(at=at, block=self.block, grid=self.grid)
        if isinstance(mention, Result):
            caption = self._as_a_ratio(mention.caption)
            mention = replace(mention, caption=caption, is_uncounted=self.is_uncounted)
        is_own_name = (
            self.found and isinstance(self.found[-1], Prose) and self.found[-1].block == self.block
        )
        earlier = len(self.found) - 1 - bool(is_own_name)
        if earlier >= 0 and (joined := _carried_on(self.found[earlier], mention)):
            self.found[earlier:] = [joined]
        else:
            self.found.append(mention)

    def _as_a_ratio(self, caption: Caption) -> Caption:
        """A bare `ratio`, just after a gain or a split information, is their ratio."""
        if caption.measure or not BARE_RATIO.fullmatch(caption.name):
            return caption
        last = next((m for m in self.found[:-4:-1] if isinstance(m, Result)), None)
        is_next = last and last.caption.measure in (Measure.GAIN, Measure.SPLIT_INFO)
        return replace(caption, measures=(Measure.GAIN_RATIO,), about="") if is_next else caption

    def _words(self, text: Traced, heading: int = 0, *, is_whole: bool = False) -> None:
        if text.text.strip():
            is_label = bool(heading) or (is_whole and len(text.text) <= _LONGEST_LABEL)
            make = partial(Prose, text=text.text, heading=heading, is_label=is_label)
            self._add(make, text.origins[0])
        for stray in _STRAY.finditer(text.text) if not heading else ():
            if not _IS_GIVEN.search(text.text, max(stray.start() - 12, 0), stray.start()):
                at, doubt = text.origins[stray.start()], Doubt.MEANING
                number = self.origin.number(text[slice(*stray.span())])
                self.strays.append(
                    Unread(at=at, block=self.block, printed=stray[0], doubt=doubt, number=number)
                )

    def _tree_nodes(self, lines: Sequence[Traced]) -> bool:
        nodes = list(dumps.tree_nodes(lines, self.origin))
        for printed, counts, is_weighted in nodes:
            steps = (counts, self.origin.number(printed))
            is_open = self.has_weights and not is_weighted
            node = partial(Result, steps=steps, caption=Caption(counts.name), is_open=is_open)
            self._add(node, printed.origins[0])
        return bool(nodes)

    def _with_plain_numbers(self, text: Traced) -> Traced:
        if self.has_commas or has_decimal_commas(text.text):
            return with_decimal_points(text)
        return without_thousands_commas(text) if "," in text.text else text

    def _note_row(self, cells: Sequence[Traced], *, is_heading: bool = False) -> None:
        plain = tuple(map(self._with_plain_numbers, cells))
        self.rows.append(TextRow(plain, self.block, self.grid, is_heading))

    def _line(self, text: Traced, heading: int = 0, named: Caption | None = None) -> None:
        """`named` is what a figure with no name of its own is called."""
        text = self._with_plain_numbers(text)
        if self.grid is None and "=" in text.text:
            text = edges.without_item_number(text)
        if (label := leaf_label(text)) and self.found and isinstance(self.found[-1], Prose):
            self._add(partial(Leaf, label=label.text, above=self.found[-1].text), label.origins[0])
        tail, self.tail = self._carried_into(text), None
        if single := self.counts.single(text):
            if any(single[0] == label for _, label, _ in self.single_counts):
                self._end_single_counts()
            self.single_counts.append((text.origins[0], *single))
            return
        self._end_single_counts()
        if self._piece(text):
            return
        named, self.awaited = None if heading else named or self.awaited, dumps.prompted(text.text)
        if self.awaited:
            return
        spans = _without_overlaps([*self._chains(text, named), *self._lists(text)])
        # The number in a heading such as `Try 3.5` belongs to its words.
        figures = self._figures(text, spans, named, tail)
        spans += [span for span in figures if not heading or _is_named(span)]
        spans = _without_overlaps(spans)
        spans += [(end, end, make) for end, make in selections_in(text, bool(heading))]
        done = 0
        for start, end, make in sorted(spans, key=lambda span: span[:2]):
            caption = make.keywords.get("caption")
            lead_end = start
            if caption and caption.is_symbol:
                lead_end = max(text.text.rfind(caption.name, done, end), done)
            self._words(text[done : min(start, lead_end)], heading, is_whole=start < _LONGEST_LABEL)
            if caption:
                trail = edges.trail_of(text.text[end : end + _LONGEST_LABEL])
                make = partial(make, end=text.origins[end - 1], trail=trail)
            self._add(make, text.origins[min(start, len(text.text) - 1)])
            done = max(done, end)
        self._words(text[done:], heading, is_whole=not done)
        is_in_columns = "  " in text.text or text.text[-1:].isdigit()
        if not (heading or is_in_columns) and self.grid is None and done < len(text.text):
            self.tail = text[max(done, len(text.text) - _LONGEST_LABEL) :]
        if PICTURE in text.text:
            at = text.origins[text.text.index(PICTURE)]
            self._add(partial(Unread, printed="", doubt=Doubt.PICTURE), at)
        rest = text.text[done:]
        if (not spans or rest.endswith(":")) and (caption := caption_of(rest.rstrip(":"))).measure:
            is_announcing = rest.endswith((":", "为", "是", "is")) or caption.is_symbol
            self.awaited = caption if is_announcing else None

    def _carried_into(self, text: Traced) -> Traced | None:
        """The end of the line above, where a paragraph is wrapped in the middle of a sentence."""
        if not (self.tail and _GOES_ON.match(text.text)) or "  " in text.text:
            return None
        above, here = (
            self.origin.locate(at).line for at in (self.tail.origins[-1], text.origins[0])
        )
        return self.tail if here - above == 1 and self.tail.text[-1] not in ".。!?" else None

    def _piece(self, text: Traced) -> bool:
        opened = function_opened(text.text)
        function = opened or self.function
        piece = piece_in(text.text, function) if function else None
        self.function = function if opened or piece or len(text.text) < 3 else None
        if piece:
            start, end, caption = piece
            steps = (parse_step(text[start:end], self.origin),)
            make = partial(Result, steps=steps, caption=caption, end=text.origins[end - 1])
            self._add(make, text.origins[start])
        return piece is not None

    def _end_single_counts(self, fewest: int = 2) -> None:
        if len(self.single_counts) >= fewest:
            counts = tuple((label, count) for _, label, count in self.single_counts)
            self._add(partial(ClassCounts, lead="", counts=counts), self.single_counts[0][0])
        self.single_counts = []

    def _chains(self, text: Traced, named: Caption | None) -> Iterator[_Span]:
        signed = edges.with_arrows_as_signs(text)
        for chain in equations_in(signed, self.origin):
            has_arrow = signed.text[chain.start : chain.end] != text.text[chain.start : chain.end]
            caption = _name_of(chain, named if chain.start < 3 else None)
            if not caption.measure and (owner := _OWNER.match(text.text, chain.end)):
                caption = Caption(owner[1], about=owner[1])
            printed = text.text[chain.start : chain.end].lstrip("= ")[:80]
            unread = partial(Unread, printed=printed, name=caption.name)
            if chain.is_past_limit:
                yield chain.start, chain.end, partial(unread, doubt=Doubt.LIMIT)
            elif any(map(is_numeric, chain.steps)) and not _runs_on(text, chain):
                after_dash = text.text.startswith("- ") and chain.start == 0
                around = _before(text, chain), text.text[chain.end : chain.end + 8]
                kept = edges.trimmed(chain.steps, *around)
                if kept[0] is not chain.steps[0] and not kept[1:]:
                    caption = replace(caption, is_loose=True)  # Its label was part of its name.
                first, *others = apart(kept)
                steps = parsed_as_meant(
                    first, after_dash=after_dash, follows_word=chain.follows_word
                )
                for other in others:
                    make = partial(Result, steps=tuple(other), caption=Caption())
                    yield chain.end, chain.end, make
                is_wanted = caption.measure or is_worked(steps) or _may_be_labelled(chain)
                if is_wanted and any(map(is_numeric, steps)):
                    is_open = not holds(steps) and (has_arrow or edges.is_in_doubt(steps, *around))
                    make = partial(Result, steps=steps, caption=caption, is_open=is_open)
                    yield chain.start, chain.end, make
            elif caption.measure and caption.measure is not Measure.SHARE:
                self.awaited = caption if chain.end >= len(text.text) - 2 else None
                is_damaged = len(re.findall(r"\d+[./ ]+\d", printed)) > 1
                if is_damaged or _DEFINING.search(printed):
                    doubt = Doubt.UNREADABLE if is_damaged else Doubt.DEFINITION
                    yield chain.start, chain.end, partial(unread, doubt=doubt)

    def _lists(self, text: Traced) -> Iterator[_Span]:
        def lead(start: int, free: int) -> str:
            return last_clause(text.text[max(start - 200, free) : start])

        free = 0
        for counted in self.counts.counts(text):
            # The words before earlier counts are theirs.
            about, free = lead(counted.start, free), counted.end
            if not about.endswith(":") and (after := _NAMED_AFTER.match(text.text, counted.end)):
                about = after[after.lastindex or 0]
            make = partial(ClassCounts, lead=about, counts=counted.counts, total=counted.total)
            yield counted.start, counted.end, partial(make, is_certain=counted.is_certain)
        free = 0
        for start, end, numbers in sorted(
            prose.lists_in(text, self.origin), key=lambda own: own[0]
        ):
            trail = re.split("[,;。.]", text.text[end : end + 60])[0]
            about, free = lead(start, free if free <= start else 0), end
            yield (
                start,
                end,
                partial(Listing, lead=_ONE_ROW.split(about)[-1], numbers=numbers, trail=trail),
            )

    def _figures(
        self, text: Traced, taken: Sequence[_Span], named: Caption | None, tail: Traced | None
    ) -> Iterator[_Span]:
        if named and named.measure and (bare := grids.NUMERIC_CELL.fullmatch(text.text)):
            yield from self._bare_figure(text, bare, named)
            return
        remarked = grids.REMARKED_CELL.fullmatch(text.text)
        if remarked and named and named.measure and named.is_cell and not measures_in(text.text):
            yield from self._bare_figure(text, remarked, named, is_open=True)
            return
        ends = [0, *(end for span in taken for end in span[:2]), len(text.text)]
        for last, start, end in zip([None, *taken], ends[::2], ends[1::2], strict=True):
            part = text[start:end]
            if tail and not last:
                part, start = Traced.joined([tail, part], " "), -len(tail.text) - 1
            figures = [f for f in prose.figures_in(part, self.origin) if start + f.start >= 0]
            if last and "counts" in last[2].keywords:
                before = text.text[max(last[0] - 200, 0) : last[0]]
                bare_one = prose.figure_after_counts(text[start:end], before, self.origin)
                figures = [bare_one, *figures] if bare_one else figures
            for found in figures:
                make = partial(
                    Result, steps=(found.value,), caption=found.caption, position=found.position
                )
                yield start + found.start, start + found.end, make

    def _bare_figure(
        self, text: Traced, bare: re.Match[str], named: Caption, *, is_open: bool = False
    ) -> Iterator[_Span]:
        try:
            value = parse_step(text[slice(*bare.span(1))], self.origin)
        except (InputError, LimitError):
            yield *bare.span(), partial(Unread, printed=bare[1][:80], doubt=Doubt.LIMIT)
        else:
            yield *bare.span(), partial(Result, steps=(value,), caption=named, is_open=is_open)

    def _grid(self, grid: Grid) -> None:
        self._end_single_counts()
        header = grids.column_captions(grid)
        if any(grids.NUMERIC_CELL.fullmatch(cell.text) for cell in grid.rows[0][1:]):
            # No header: each row speaks for itself.
            for cells in grid.rows:
                self.block += 1
                self._note_row(cells)
                self._line(Traced.joined((cell for cell in cells if cell.text), " "))
            return
        self._note_row(grid.rows[0])
        announced, self.awaited = self.awaited, None
        cuts = grids.columns_of_cuts(grid, header)
        self._words(Traced.joined(grid.rows[0], " , "))
        counted = count_rows(grid, self.counts.is_label)
        rows, sections = list(grids.labelled_rows(grid)), grids.section_starts(grid)
        row_captions = grids.captions_among([row[0].text or label for label, row in rows])
        for number, ((label, row), row_caption) in enumerate(
            zip(rows, row_captions, strict=True), 1
        ):
            self.block += 1
            self._note_row(row)
            if number in sections:
                self.grid = self.block
            if not any(re.search(r"\d", cell.text) for cell in row[1:]):
                if (
                    _SPANNING_RESULT.search(row[0].text)
                    and caption_of(row[0].text.partition("=")[0]).measure
                ):
                    self._line(row[0])
                continue
            first = next(cell for cell in row if cell.text)
            self._add(partial(Prose, text=label, is_label=True, is_row=True), first.origins[0])
            for counts in counted.get(number, ()):
                self._row_counts(counts, label)
            taken = [c for counts in counted.get(number, ()) for _, c in counts.cells]
            for index, (column, cell) in enumerate(zip(header, row, strict=False)):
                if any(cell is count for count in taken):
                    continue
                caption = grids.cell_caption(column, row_caption, label)
                is_free = not (caption.measure or (label and other_words(column.name)))
                if is_free and announced and "." in cell.text:
                    caption = replace(caption, measures=announced.measures, is_loose=True)
                if index in cuts:
                    caption = Caption("t", (Measure.THRESHOLD,))
                is_counted = cell is row[0] and _BRACKETED.fullmatch(cell.text)
                if is_counted or (re.search(r"\d", cell.text) and not label.startswith(cell.text)):
                    self._line(grids.with_unit(cell, grid.rows[0][index]), named=caption)
                    self._end_single_counts(fewest=1)
                    self.awaited = None

    def _row_counts(self, row: CountRow, label: str) -> None:
        make = partial(
            ClassCounts,
            lead=label if row.lead is None else row.lead,
            counts=tuple((name, self.origin.number(cell)) for name, cell in row.cells),
            total=self.origin.number(row.total) if row.total else None,
            is_certain=row.is_certain,
        )
        self._add(make, row.cells[0][1].origins[0])


def _carried_on(earlier: Mention, later: Mention) -> Result | None:
    """A working with no result, and the next line that repeats its name or takes it up."""
    if not (isinstance(earlier, Result) and isinstance(later, Result)) or earlier.outline.result:
        return None
    values = [figure.workings for figure in (earlier, later)]
    agree = all(values) and abs(values[0][-1].value - values[1][0].value) < CLOSE
    name, is_open = later.caption.name, earlier.is_open
    if (name == earlier.caption.name != "" and (agree or not values[1])) or (agree and not name):
        return replace(earlier, steps=earlier.steps + later.steps, end=later.end, is_open=is_open)
    # Term for term, it is that working's next step, though it may be about something else.
    terms = [len(list(terms_of(s))) for r in (earlier, later) for s in r.outline.workings[:1]]
    is_next = later.block - earlier.block == 1 and len(terms) == 2 and terms[0] == terms[1] > 1
    is_worked_out = is_next and all(is_figure(t) for _, t in terms_of(later.outline.workings[0]))
    if name == earlier.caption.name != "" and is_worked_out:
        return replace(earlier, steps=earlier.steps + later.steps, end=later.end, is_open=True)
    return None


def _name_of(chain: Equation, announced: Caption | None) -> Caption:
    """A chain is named before its first `=`, or by a step, or by the line above."""
    if chain.caption.measure:
        return chain.caption
    for step in chain.steps[:1]:
        if isinstance(step, Name) and (caption := caption_of(step.text)).is_symbol:
            return caption
    return announced if announced and not chain.caption.name else chain.caption


def _before(text: Traced, chain: Equation) -> str:
    """The words that lead to its first step, with the `=` after a name."""
    end = chain.start + (text.text[chain.start] in "=≈")
    return text.text[max(end - _LONGEST_LABEL, 0) : end]


def _runs_on(text: Traced, chain: Equation) -> bool:
    """The 1 of `1 - max p` is no result, nor the 12 of `12:25`."""
    return is_figure(chain.steps[-1]) and bool(_RUNS_ON.match(text.text, chain.end))


def _may_be_labelled(chain: Equation) -> bool:
    """`Outlook = 0.247` in a list of gains."""
    value = chain.steps[-1]
    is_decimal = isinstance(value, Number) and (value.places or 0) > 1
    return is_decimal and is_figure(value) and len(chain.caption.name) > 1


def _is_named(span: _Span) -> bool:
    caption = span[2].keywords.get("caption")
    return caption is None or caption.measure is not None


def _without_overlaps(spans: list[_Span]) -> list[_Span]:
    kept: list[_Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept
