"""Goes through a document once and lists its statements."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from verify.checking.claims import Doubt
from verify.errors import InputError, LimitError
from verify.formulas.parsing import parse_step
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Name, Number
from verify.posts.formats.blocks import PICTURE, Grid, Line
from verify.posts.formats.document import Document
from verify.posts.notation import dumps, prose, results
from verify.posts.notation.chains import Chain, chains_in
from verify.posts.notation.counts import CountReader
from verify.posts.notation.decisions import decisions_in
from verify.posts.notation.measures import Measure, Wording, last_clause, wording_of
from verify.posts.notation.mending import apart, has_decimal_commas, mended, with_decimal_points
from verify.posts.notation.shapes import is_figure, is_numeric, is_worked
from verify.posts.notation.statements import (
    Decision,
    Figure,
    Listing,
    Shown,
    Statement,
    Tally,
    Unread,
    Words,
)

_Span: TypeAlias = tuple[int, int, partial[Any]]
"""A part of a line, and the statement that it makes once its place is given."""
_LONGEST_LABEL = 48
_NAMED_AFTER = re.compile(r" ?\(([^()\d]{1,24})\)| for ([^\d,.;]{1,24}?)(?=[,.;]| and |$)")
_NEAR = 4
_STRAY = re.compile(r"(?<![A-Za-z\d.])[01]?\.\d{2,}(?!\.?\d)")
_IS_GIVEN = re.compile(r"(?:[<>≤≥]|(?<![A-Za-z])t ?=|大于|小于|等于) ?$")
"""A threshold in a condition is no result."""
_DEFINING = re.compile(r"∑|log")


def statements_of(
    document: Document, data: Collection[Grid], labels: Iterable[str]
) -> list[Statement]:
    """`data` are the grids that hold examples and no results; `labels` are their classes."""
    return _Reader(document, data, labels).read()


class _Reader:
    def __init__(self, document: Document, data: Collection[Grid], labels: Iterable[str]) -> None:
        self.document, self.origin = document, document.origin
        self.data = {id(grid) for grid in data}
        self.counts = CountReader(labels, self.origin)
        self.has_commas = has_decimal_commas(document.words)
        self.found: list[Statement] = []
        self.strays: list[Unread] = []
        self.block = 0
        self.awaited: Wording | None = None
        """What the line above announced without giving its value."""
        self.single_counts: list[tuple[int, str, Number]] = []

    def read(self) -> list[Statement]:
        blocks = self.document.blocks
        on_topic = self.document.on_topic
        for index, block in enumerate(blocks):
            self.block += 1
            if isinstance(block, Grid) and id(block) in self.data:
                self._add(partial(Shown, grid=block), block.at)
            elif isinstance(block, Grid) and index in on_topic:
                self._grid(block)
            elif isinstance(block, Line) and index in on_topic:
                following = blocks[index : index + dumps.LINES_OF_A_NODE]
                if not self._tree_nodes([b.text for b in following if isinstance(b, Line)]):
                    self._line(block.text, block.heading)
            elif isinstance(block, Line) and block.heading:
                self._words(block.text, block.heading, is_whole=True)
        self._end_single_counts()
        return [*self.found, *self._passed_over()]

    def _passed_over(self) -> Iterator[Unread]:
        """Decimals among the words near a worked figure. A clean report must own up to them."""
        figures = (s for s in self.found if isinstance(s, Figure) and s.wording.measure)
        worked = {figure.block + step for figure in figures for step in range(-_NEAR, _NEAR + 1)}
        return (stray for stray in self.strays if stray.block in worked)

    def _add(self, make: partial[Any], at: int) -> None:
        statement = make(at=at, block=self.block)
        is_own_name = (
            self.found and isinstance(self.found[-1], Words) and self.found[-1].block == self.block
        )
        earlier = len(self.found) - 1 - bool(is_own_name)
        if earlier >= 0 and (joined := _carried_on(self.found[earlier], statement)):
            self.found[earlier:] = [joined]
        else:
            self.found.append(statement)

    def _words(self, text: Traced, heading: int = 0, *, is_whole: bool = False) -> None:
        if text.text.strip():
            is_label = bool(heading) or (is_whole and len(text.text) <= _LONGEST_LABEL)
            make = partial(Words, text=text.text, heading=heading, is_label=is_label)
            self._add(make, text.origins[0])
        for stray in _STRAY.finditer(text.text) if not heading else ():
            if not _IS_GIVEN.search(text.text, max(stray.start() - 12, 0), stray.start()):
                at, doubt = text.origins[stray.start()], Doubt.MEANING
                self.strays.append(Unread(at=at, block=self.block, printed=stray[0], doubt=doubt))

    def _tree_nodes(self, lines: Sequence[Traced]) -> bool:
        nodes = list(dumps.tree_nodes(lines, self.origin))
        for printed, counts in nodes:
            steps = (counts, self.origin.number(printed))
            self._add(
                partial(Figure, steps=steps, wording=Wording(counts.name)), printed.origins[0]
            )
        return bool(nodes)

    def _line(self, text: Traced, heading: int = 0, named: Wording | None = None) -> None:
        """`named` is what a figure with no name of its own is called."""
        if self.has_commas or has_decimal_commas(text.text):
            text = with_decimal_points(text)
        if single := self.counts.single(text):
            if any(single[0] == label for _, label, _ in self.single_counts):
                self._end_single_counts()
            self.single_counts.append((text.origins[0], *single))
            return
        self._end_single_counts()
        named, self.awaited = named or self.awaited, dumps.prompted(text.text)
        if self.awaited:
            return
        spans = _without_overlaps([*self._chains(text, named), *self._lists(text)])
        # The number in a heading such as `Try 3.5` belongs to its words.
        figures = self._figures(text, spans, named)
        spans += [span for span in figures if not heading or _is_named(span)]
        spans = _without_overlaps(spans)
        for start, end, names in decisions_in(text):
            spans.append((end, end, partial(Decision, clause=text[start:end], names=names)))
        done = 0
        for start, end, make in sorted(spans, key=lambda span: span[:2]):
            wording = make.keywords.get("wording")
            lead_end = start
            if wording and wording.is_symbol:
                lead_end = max(text.text.rfind(wording.name, done, end), done)
            self._words(text[done : min(start, lead_end)], heading, is_whole=start < _LONGEST_LABEL)
            if make.func is Figure:
                is_disputed = prose.speaks_of_mistake(text.text, start, end)
                make = partial(make, end=text.origins[end - 1], is_disputed=is_disputed)
            self._add(make, text.origins[min(start, len(text.text) - 1)])
            done = max(done, end)
        self._words(text[done:], heading, is_whole=not done)
        if PICTURE in text.text:
            at = text.origins[text.text.index(PICTURE)]
            self._add(partial(Unread, printed="", doubt=Doubt.PICTURE), at)
        if not spans and (wording := wording_of(text.text.rstrip(":"))).measure:
            is_announcing = text.text.endswith((":", "为", "是", "is")) or wording.is_symbol
            self.awaited = wording if is_announcing else None

    def _end_single_counts(self, fewest: int = 2) -> None:
        if len(self.single_counts) >= fewest:
            counts = tuple((label, count) for _, label, count in self.single_counts)
            self._add(partial(Tally, lead="", counts=counts), self.single_counts[0][0])
        self.single_counts = []

    def _chains(self, text: Traced, named: Wording | None) -> Iterator[_Span]:
        for chain in chains_in(text, self.origin):
            wording = _name_of(chain, named if chain.start < 3 else None)
            printed = text.text[chain.start : chain.end].lstrip("= ")[:80]
            unread = partial(Unread, printed=printed, name=wording.name)
            if chain.is_past_limit:
                yield chain.start, chain.end, partial(unread, doubt=Doubt.LIMIT)
            elif any(map(is_numeric, chain.steps)):
                after_dash = text.text.startswith("- ") and chain.start == 0
                first, *others = apart(chain.steps)
                steps = mended(first, after_dash=after_dash, follows_word=chain.follows_word)
                for other in others:
                    make = partial(Figure, steps=tuple(other), wording=Wording())
                    yield chain.end, chain.end, make
                is_wanted = wording.measure or is_worked(steps) or _may_be_labelled(chain)
                if is_wanted and any(map(is_numeric, steps)):
                    yield chain.start, chain.end, partial(Figure, steps=steps, wording=wording)
            elif wording.measure and wording.measure is not Measure.SHARE:
                self.awaited = wording if chain.end >= len(text.text) - 2 else None
                is_damaged = len(re.findall(r"\d+[./ ]+\d", printed)) > 1
                if is_damaged or _DEFINING.search(printed):
                    doubt = Doubt.UNREADABLE if is_damaged else Doubt.DEFINITION
                    yield chain.start, chain.end, partial(unread, doubt=doubt)

    def _lists(self, text: Traced) -> Iterator[_Span]:
        def lead(start: int) -> str:
            return last_clause(text.text[max(start - 200, 0) : start])

        for tally in self.counts.tallies(text):
            about = lead(tally.start)
            if not about.endswith(":") and (after := _NAMED_AFTER.match(text.text, tally.end)):
                about = after[1] or after[2]
            make = partial(Tally, lead=about, counts=tally.counts, total=tally.total)
            yield tally.start, tally.end, make
        for start, end, numbers in prose.lists_in(text, self.origin):
            trail = re.split("[,;。.]", text.text[end : end + 60])[0]
            yield start, end, partial(Listing, lead=lead(start), numbers=numbers, trail=trail)

    def _figures(
        self, text: Traced, taken: Sequence[_Span], named: Wording | None
    ) -> Iterator[_Span]:
        if named and named.measure and (bare := results.NUMERIC_CELL.fullmatch(text.text)):
            yield from self._bare_figure(text, bare, named)
            return
        ends = [0, *(end for span in taken for end in span[:2]), len(text.text)]
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            for found in prose.figures_in(text[start:end], self.origin):
                make = partial(
                    Figure, steps=(found.value,), wording=found.wording, position=found.position
                )
                yield start + found.start, start + found.end, make

    def _bare_figure(self, text: Traced, bare: re.Match[str], named: Wording) -> Iterator[_Span]:
        try:
            value = parse_step(text[slice(*bare.span(1))], self.origin)
        except (InputError, LimitError):
            yield *bare.span(), partial(Unread, printed=bare[1][:80], doubt=Doubt.LIMIT)
        else:
            yield *bare.span(), partial(Figure, steps=(value,), wording=named)

    def _grid(self, grid: Grid) -> None:
        self._end_single_counts()
        grid = results.upright(grid)
        header = [results.header_wording(cell.text) for cell in grid.rows[0]]
        if any(results.NUMERIC_CELL.fullmatch(cell.text) for cell in grid.rows[0][1:]):
            # No header: each row speaks for itself.
            for cells in grid.rows:
                self.block += 1
                self._line(Traced.joined((cell for cell in cells if cell.text), " "))
            return
        announced, self.awaited = self.awaited, None
        cuts = {index for index, cell in enumerate(grid.rows[0]) if results.names_cuts(cell.text)}
        self._words(Traced.joined(grid.rows[0], " , "))
        for label, row in results.labelled_rows(grid):
            self.block += 1
            if not any(re.search(r"\d", cell.text) for cell in row[1:]):
                continue
            first = next(cell for cell in row if cell.text)
            self._add(partial(Words, text=label, is_label=True, is_row=True), first.origins[0])
            self._row_counts(grid.rows[0], row, label)
            row_wording = results.header_wording(row[0].text or label)
            for index, (column, cell) in enumerate(zip(header, row, strict=False)):
                wording = results.cell_wording(column, row_wording, label)
                if not wording.measure and announced and "." in cell.text:
                    wording = replace(wording, measures=announced.measures, is_hedged=True)
                if index in cuts:
                    wording = Wording("t", (Measure.THRESHOLD,))
                if re.search(r"\d", cell.text) and not label.startswith(cell.text):
                    self._line(cell, named=wording)
                    self._end_single_counts(fewest=1)
                    self.awaited = None

    def _row_counts(self, header: Sequence[Traced], row: Sequence[Traced], label: str) -> None:
        cells = [
            (results.class_named(name.text), self.origin.number(cell))
            for name, cell in zip(header, row, strict=False)
            if re.fullmatch(r"[0-9]{1,9}", cell.text)
        ]
        counts = tuple((name, count) for name, count in cells if self.counts.is_label(name))
        total = next((n for name, n in cells if results.TOTAL_HEADER.fullmatch(name)), None)
        if len(counts) > 1:
            at = next(cell.origins[0] for cell in row if cell.text)
            self._add(partial(Tally, lead=label, counts=counts, total=total), at)


def _carried_on(earlier: Statement, later: Statement) -> Figure | None:
    """A working with no result, and the next line that repeats its name or takes it up."""
    if not (isinstance(earlier, Figure) and isinstance(later, Figure)) or earlier.outline.result:
        return None
    values = [figure.outline.working for figure in (earlier, later)]
    agree = all(values) and abs(values[0][-1].value - values[1][0].value) < 0.01
    name = later.wording.name
    if (name == earlier.wording.name != "" and (agree or not values[1])) or (agree and not name):
        return replace(earlier, steps=earlier.steps + later.steps, end=later.end)
    return None


def _name_of(chain: Chain, announced: Wording | None) -> Wording:
    """A chain is named before its first `=`, or by a step, or by the line above."""
    if chain.wording.measure:
        return chain.wording
    for step in chain.steps[:1]:
        if isinstance(step, Name) and (wording := wording_of(step.text)).is_symbol:
            return wording
    return announced if announced and not chain.wording.name else chain.wording


def _may_be_labelled(chain: Chain) -> bool:
    """`Outlook = 0.247` in a list of gains."""
    value = chain.steps[-1]
    is_decimal = isinstance(value, Number) and (value.places or 0) > 1
    return is_decimal and is_figure(value) and len(chain.wording.name) > 1


def _is_named(span: _Span) -> bool:
    wording = span[2].keywords.get("wording")
    return wording is None or wording.measure is not None


def _without_overlaps(spans: list[_Span]) -> list[_Span]:
    kept: list[_Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept
