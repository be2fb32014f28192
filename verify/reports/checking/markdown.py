"""A report to mend a post from: the answer, the mistakes and questions, and the rest folded.

Workings are plain text, as GitHub draws only so much math on a page.
"""

from collections.abc import Iterable, Iterator

from tabulate import tabulate

from verify.checking.claims import Choice
from verify.checking.findings import Finding, Verdict
from verify.reports.checking.advice import settling
from verify.reports.checking.explanations import closed_form, corrected_working, decimal
from verify.reports.checking.marks import Batch
from verify.reports.checking.review import Mistake, Review
from verify.reports.escaping import markdown, markdown_code
from verify.reports.formulas import plain

_UNFOLDED = 4
"""Up to this many mistakes are explained in the open."""


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Cells must be escaped already."""
    return tabulate(list(map(list, rows)), list(header), tablefmt="github", disable_numparse=True)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def markdown_report(batch: Batch) -> str:
    blocks = []
    if batch.is_several:
        header, rows = batch.table()
        blocks += [markdown(batch.total()), table(header, (map(markdown, row) for row in rows))]
    for say in batch.reviews:
        blocks += ["# " + markdown(say.title(batch.is_several)), *_blocks(say)]
    return "\n\n".join(blocks) + "\n"


def _blocks(say: Review) -> Iterator[str]:
    words = say.words
    first, *rest = map(markdown, say.answer())
    yield " ".join([f"**{first}**", *rest])
    if len(say.mistakes) > 1:
        rows = (map(markdown, say.table_row(mistake)) for mistake in say.mistakes)
        yield table(map(markdown, say.table_header()), rows)
    if about := list(filter(None, [say.source.credit, *say.tables(), say.coverage()])):
        yield _bullets(map(markdown, about))
    explained = (block for mistake in say.mistakes for block in _mistake(mistake, say))
    if 0 < len(say.mistakes) <= _UNFOLDED:
        yield from ("## " + words("headings.mistakes"), *explained)
    if say.questions:
        yield "## " + words("headings.questions")
        yield words("headings.questions lead")
        yield "\n".join(line for question in say.questions for line in _question(question, say))
    if len(say.mistakes) > _UNFOLDED:
        yield from _folded(words("headings.each mistake", n=len(say.mistakes)), *explained)
    yield from _the_rest(say)


def _the_rest(say: Review) -> Iterator[str]:
    words = say.words
    if lucky := say.right_by_luck:
        notes = (_labelled(say, say.place(f), markdown(say.despite(f))) for f in lucky)
        yield from _folded(words("headings.luck", n=len(lucky)), _bullets(notes))
    if rounded := say.rounded:
        cells = ([say.right(f) or "", _decimal(f), words(f"routes.{f.route}")] for f in rounded)
        listed = _table(say, ["right", "decimal", "why"], rounded, cells)
        yield from _folded(words("headings.rounding", n=len(rounded)), listed)
    if unchecked := say.unchecked:
        listed = _table(say, ["why"], unchecked, ([say.doubt(f)] for f in unchecked))
        yield from _folded(words("headings.unchecked", n=len(unchecked)), listed)
    if passed := say.passed:
        cells = ([_decimal(f) or _tie(f, say), words(f"proofs.short {f.basis}")] for f in passed)
        blocks = [_table(say, ["decimal", "against"], passed, cells)]
        if terms := sum(f.term and f.verdict is Verdict.CORRECT for f in say.audit.findings):
            blocks.append(words("passed terms", n=terms))
        yield from _folded(words("headings.passed", n=len(passed)), *blocks)


def _folded(summary: str, *blocks: str) -> list[str]:
    """`summary` holds none of the user's text."""
    return [f"<details><summary>{summary}</summary>", *blocks, "</details>"]


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _labelled(say: Review, label: str, escaped: str) -> str:
    return say.labelled(f"**{markdown(sentence(label))}**", escaped)


def _decimal(finding: Finding) -> str:
    return "" if finding.value is None else decimal(finding.value)


def _tie(finding: Finding, say: Review) -> str:
    tied = isinstance(finding.claim, Choice) and len(finding.right) > 1
    return say.words("tie", names=say.listed(finding.right)) if tied else ""


def _table(
    say: Review, columns: list[str], findings: Iterable[Finding], cells: Iterable[list[str]]
) -> str:
    """Where, what and as printed, then the given cells."""
    rows = (
        [markdown(cell) for cell in (say.place(f), say.topic(f), say.printed(f), *more)]
        for f, more in zip(findings, cells, strict=True)
    )
    names = ["where", "what", "printed", *columns]
    return table((say.words(f"columns.{name}") for name in names), rows)


def _mistake(mistake: Mistake, say: Review) -> Iterator[str]:
    words, lines = say.words, []
    summary = say.summary(mistake)
    place = say.places(mistake.roots)
    yield f"### {mistake.number}. {markdown(say.labelled(sentence(place), summary))}"
    for root in mistake.roots:
        details = [*_details(say.root_details(mistake, root), say), *_working(root, say)]
        if len(mistake.roots) == 1:
            lines += [f"- {detail}" for detail in details]
        else:
            own = _labelled(say, say.place(root), markdown(say.root_line(mistake, root)))
            lines += [f"- {own}", *(f"  - {detail}" for detail in details)]
    for label, texts in (("rests on", say.proofs(mistake)), ("tree", say.effects(mistake))):
        lines += [f"- {_labelled(say, words(f'labels.{label}'), markdown(t))}" for t in texts]
    yield "\n".join([*lines, *_consequences(mistake, say)])


def _consequences(mistake: Mistake, say: Review) -> Iterator[str]:
    """Each result, and by line the terms inside the workings."""
    terms: dict[str, dict[str, None]] = {}
    for finding in mistake.problem.consequences:
        if finding.term and finding not in mistake.consequences and (right := say.right(finding)):
            terms.setdefault(say.place(finding), {})[f"{say.printed(finding)} → {right}"] = None
    main = say.main_result(mistake)
    for finding in mistake.consequences:
        label = say.words("follows at", place=say.place(finding))
        yield f"- ↳ {say.labelled(f'*{markdown(label)}*', markdown(say.headline(finding)))}"
        yield from (f"  - {line}" for line in _working(finding, say) if finding is main)
    if terms:
        places = (say.labelled(place, say.listed(changes)) for place, changes in terms.items())
        text = markdown(say.words("clauses").join(places))
        yield "- ↳ " + say.labelled(f"*{say.words('follows inside')}*", text)


def _details(details: Iterable[tuple[str, str]], say: Review) -> Iterator[str]:
    return (say.labelled(sentence(label), markdown(text)) for label, text in details)


def _working(finding: Finding, say: Review) -> Iterator[str]:
    working = corrected_working(finding)
    for label, text in (("working", working and plain(working)), ("exact", closed_form(finding))):
        if text:
            yield say.labelled(sentence(say.words(f"labels.{label}")), markdown_code(text))


def _question(question: Finding, say: Review) -> Iterator[str]:
    advice = markdown(settling(say.source, question).text(say.words.lang))
    yield f"- {_labelled(say, say.place(question), markdown(say.question(question)))}"
    details = _details(say.question_details(question), say)
    yield from (f"  - {detail}" for detail in details)
    yield f"  - {say.labelled(sentence(say.words('labels.settle')), advice)}"
