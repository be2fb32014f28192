"""The answer, a table of the mistakes, then the gravest of them as a compiler gives them."""

from collections.abc import Callable, Iterator, Sequence

from verify.checking.findings import Finding
from verify.checking.fixes import split_lines
from verify.reports.checking.advice import settling
from verify.reports.checking.excerpts import excerpt
from verify.reports.checking.explanations import closed_form, code_of, corrected_working
from verify.reports.checking.marks import Batch
from verify.reports.checking.review import Mistake, Review
from verify.reports.escaping import one_line
from verify.reports.formulas import plain

Paint = Callable[[str, str], str]
"""Text and a colour's name, to coloured text."""
_UNFOLDED = 4
"""More mistakes or notes than these would push the answer off the screen."""


def terminal_report(batch: Batch, verbose: bool = False, paint: Paint | None = None) -> str:
    pages = (_Screen(review, verbose, paint or (lambda text, _: text)) for review in batch.reviews)
    reports = ["\n\n".join("\n".join(b) for b in page.blocks() if b) for page in pages]
    if batch.is_several:
        reports.append("\n".join([batch.total(), *_aligned(*batch.table())]))
    return "\n\n\n".join(reports)


def _aligned(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    from tabulate import tabulate

    cells = [[one_line(cell) for cell in row] for row in rows]
    table = tabulate(cells, header, tablefmt="plain", disable_numparse=True)
    return [line.rstrip() for line in table.split("\n")]


class _Screen:
    def __init__(self, review: Review, verbose: bool, paint: Paint) -> None:
        self._say, self._verbose, self._paint = review, verbose, paint
        self._source = split_lines(review.source.text or "")
        self._file = one_line(review.source.file)

    def blocks(self) -> Iterator[list[str]]:
        say, words = self._say, self._say.words
        first, *rest = map(one_line, say.answer())
        colour = "red" if say.changes_tree else "yellow" if say.mistakes or say.questions else ""
        yield [f"{self._file}: {self._paint(first, colour) if colour else first}", *rest]
        if len(say.mistakes) > 1:
            yield _aligned(say.table_header(), [say.table_row(m) for m in say.mistakes])
        shown = say.mistakes
        if len(shown) > _UNFOLDED and not self._verbose:
            shown = [m for m in shown if m.problem.changes_tree][:_UNFOLDED] or shown[:1]
        yield from (list(self._mistake(mistake)) for mistake in shown)
        if folded := len(say.mistakes) - len(shown):
            yield [words("folds.mistakes", n=folded)]
        for index, question in enumerate(say.questions):
            yield list(self._question(question, self._verbose or index < _UNFOLDED))
        closing = [*say.unchecked_groups(), *say.tables(), say.coverage()]
        yield [
            *self._notes(say.right_by_luck, say.despite, "folds.luck"),
            *self._notes(say.rounded, say.headline, "folds.rounding"),
            *map(one_line, filter(None, closing)),
        ]

    def _notes(self, notes: list[Finding], text: Callable[[Finding], str], fold: str) -> list[str]:
        say = self._say
        if len(notes) > _UNFOLDED and not self._verbose:
            return [one_line(say.words(fold, n=len(notes), places=say.places(notes, 8)))]
        level = self._paint(say.words("labels.note"), "cyan")
        return [self._diagnostic(finding, level, text(finding)) for finding in notes]

    def _diagnostic(self, finding: Finding, level: str, message: str) -> str:
        if self._say.has_lines:
            location = f"{self._file}:{finding.place.line}:{finding.place.column}"
        else:
            location = f"{self._file}: {one_line(self._say.place(finding))}"
        return f"{location}: {level}: {one_line(message)}"

    def _detail(self, label: str, text: str) -> str:
        return "  = " + self._say.labelled(self._paint(label, "blue"), one_line(text))

    def _excerpt(self, finding: Finding, colour: str) -> Iterator[str]:
        if 0 < (number := finding.place.line) <= len(self._source):
            is_rebuilt = self._say.source.pages is not None
            line, carets = excerpt(finding, self._source[number - 1], is_rebuilt=is_rebuilt)
            label = str(number) if self._say.has_lines else ""
            yield f"  {label} | {line}"
            yield f"  {' ' * len(label)} | {self._paint(carets, colour)}"

    def _mistake(self, mistake: Mistake) -> Iterator[str]:
        say, words = self._say, self._say.words
        for root in mistake.roots:
            level = self._paint(f"{words('labels.error')}[{code_of(root)}]", "red")
            yield self._diagnostic(root, level, say.root_line(mistake, root))
            yield from self._excerpt(root, "red")
            yield from (self._detail(*detail) for detail in say.root_details(mistake, root))
            if working := corrected_working(root):
                yield self._detail(words("labels.working"), plain(working))
            if self._verbose and (closed := closed_form(root)):
                yield self._detail(words("labels.exact"), closed)
        yield from (self._detail(words("labels.rests on"), proof) for proof in say.proofs(mistake))
        yield from (self._detail(words("labels.tree"), effect) for effect in say.effects(mistake))
        level = self._paint(words("labels.follows"), "yellow")
        yield from (self._diagnostic(f, level, say.headline(f)) for f in mistake.consequences)

    def _question(self, question: Finding, in_full: bool) -> Iterator[str]:
        say, words = self._say, self._say.words
        level = self._paint(words("labels.question"), "magenta")
        yield self._diagnostic(question, level, say.question(question))
        if in_full:
            yield from self._excerpt(question, "magenta")
        yield from (self._detail(*detail) for detail in say.question_details(question))
        yield self._detail(words("labels.settle"), settling(say.source, question).text(words.lang))
