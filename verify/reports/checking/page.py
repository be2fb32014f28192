"""One self-contained HTML page: the answer, then the marked text with explanations beside it."""

import html as markup
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from verify.checking.findings import Finding, Verdict
from verify.checking.fixes import split_lines
from verify.checking.pages import Pages
from verify.formulas.syntax import Place
from verify.reports.checking import sheets
from verify.reports.checking.advice import settling
from verify.reports.checking.excerpts import extent
from verify.reports.checking.explanations import corrected_working, decimal
from verify.reports.checking.markdown import sentence
from verify.reports.checking.marks import Batch
from verify.reports.checking.review import Mistake, Review
from verify.reports.escaping import html
from verify.reports.formulas import plain

_STYLE = """
:root { color-scheme: light; print-color-adjust: exact; -webkit-print-color-adjust: exact }
:root { --han: "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC" }
body { font: 16px/1.55 system-ui, var(--han), sans-serif; max-width: 76em; margin: 1.5em auto;
  padding: 0 1em; color: #1f2328; overflow-wrap: anywhere }
h1 { font-size: 1.35em; margin: 1em 0 .4em }
p { margin: .4em 0 }
a { color: #0757ba }
summary { cursor: pointer; color: #0757ba }
.answer { font-size: 1.1em; padding: .5em .8em; background: #f3f5f7;
  border-left: 5px solid #8c959f }
.answer.changes { background: #fff0ee; border-color: #cf222e }
.legend { font-size: .9em } .legend mark { margin-right: .6em }
.about { color: #57606a; font-size: .9em }
table { border-collapse: collapse; font-size: .9em; margin: .6em 0 }
th, td { text-align: left; vertical-align: top; padding: .2em .8em .2em 0;
  border-bottom: 1px solid #e3e6ea; overflow-wrap: normal }
.marks :is(th, td):not(:first-child, :last-child) { word-break: keep-all }
.mistakes { width: 100%; table-layout: fixed }
details .mistakes { margin-top: 0 }
.text { margin-top: .8em; border-top: 2px solid #1f2328 }
.line { display: grid; grid-template-columns: 3em minmax(0, 4fr) minmax(0, 3fr); gap: 0 1em;
  padding: .15em 0; break-inside: avoid }
.line:target { background: #f0f4ff }
.line > span { color: #6e7781; text-align: right; font-size: .85em; user-select: none }
.line > div { white-space: pre-wrap;
  font: .875em/1.7 ui-monospace, Consolas, "DejaVu Sans Mono", var(--han), monospace }
.text > details > summary { margin-left: 4.7em; font-size: .85em }
.line > .sheet { white-space: normal; line-height: 0 }
aside { font-size: .85em }
aside > div { padding: .2em .6em; margin-bottom: .3em; border-left: 4px solid }
aside p { margin: .1em 0 }
aside .wrong { background: #fff5f4; border-color: #cf222e }
aside .follows { border-left: 4px dotted #bc6c00; color: #6b4300 }
aside .question { background: #f8f3ff; border-color: #8250df }
aside .note { border-color: #d8dee4; color: #57606a }
mark { border-radius: 3px; padding: 0 1px; color: inherit }
mark.correct { background: #d3f5dc }
mark.rounding { background: #edf5cf; text-decoration: underline dotted }
mark.wrong { background: #ffc1bd; font-weight: bold; outline: 1.5px solid #cf222e }
mark.follows { background: #ffebcc; text-decoration: underline dashed #bc6c00 }
mark.question { background: #ecdcff; text-decoration: underline wavy #8250df }
mark.unchecked { background: #e6e8eb; font-style: italic }
ins { color: #116329; font-weight: bold; text-decoration: none; padding-left: .3em }
@media print { body { font-size: 13px } .marks ~ article { break-before: page } }
@media screen and (max-width: 46em) {
  .line { grid-template-columns: 2em minmax(0, 1fr) } aside { grid-column: 2 }
  .mistakes { table-layout: auto } .mistakes col { width: auto !important }
}
"""
_KINDS = "wrong", "follows", "question", "rounding", "correct", "unchecked"
"""Where two marks overlap, the earlier kind is shown."""
_WIDTHS = "3em", "6.5em", "6em", "10em", "6.5em", "auto"
_UNFOLDED = 4
"""Rows of the table of mistakes: more would push the text off the first screen."""
_QUIET, _CONTEXT = 16, 3
"""Half a screen of lines without a mark, as in a program or a page's head, is folded but for its
ends, which say what the marks beside them are about."""


def html_report(batch: Batch) -> str:
    files = batch.words("list").join(say.source.file for say in batch.reviews[:3])
    title = batch.words("title", name=files + "…" * (len(batch.reviews) > 3))
    parts = list(_contents(batch)) if batch.is_several else []
    for index, say in enumerate(batch.reviews):
        parts.append(f'<article><h1 id="f{index}">{html(say.title(batch.is_several))}</h1>')
        parts += [*_Article(say, f"f{index}-").parts(), "</article>"]
    body = "\n".join(parts)
    style = _STYLE + sheets.STYLE * any(say.source.pages for say in batch.reviews)
    return (
        f'<!DOCTYPE html>\n<html lang="{batch.words.lang}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html(title)}</title>\n<style>{style}</style>\n</head>\n"
        f"<body>\n{body}\n</body>\n</html>\n"
    )


def _row(cells: Iterable[str], tag: str = "td") -> str:
    """Cells must be escaped already."""
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _contents(batch: Batch) -> Iterator[str]:
    header, rows = batch.table()
    positions = {say.source.file: index for index, say in enumerate(batch.reviews)}
    yield f'<p class="answer"><strong>{html(batch.total())}</strong></p>'
    yield '<table class="marks">' + _row(map(html, header), "th")
    for file, *cells in rows:
        name = (
            f'<a href="#f{positions[file]}">{html(file)}</a>' if file in positions else html(file)
        )
        yield _row([name, *map(html, cells)])
    yield "</table>"


class _Article:
    def __init__(self, say: Review, prefix: str) -> None:
        self._say, self._prefix = say, prefix
        self._roots = {root: mistake for mistake in say.mistakes for root in mistake.problem.roots}
        rounded = (finding for finding in say.rounded if not finding.term)
        self._noted = {*say.questions, *rounded, *say.right_by_luck}
        self._anchors = {
            finding: index if say.source.text is None else finding.place.line
            for index, finding in enumerate(say.audit.findings)
        }

    def parts(self) -> Iterator[str]:
        say, words = self._say, self._say.words
        first, *rest = map(html, say.answer())
        changes = " changes" * bool(say.changes_tree)
        answer = say.joined([f"<strong>{first}</strong>", *rest])
        yield f'<p class="answer{changes}">{answer}</p>'
        if say.mistakes:
            yield self._table(say.mistakes[:_UNFOLDED], _row(map(html, say.table_header()), "th"))
        if folded := say.mistakes[_UNFOLDED:]:
            label = words("headings.more mistakes", n=len(folded))
            yield f"<details><summary>{label}</summary>{self._table(folded)}</details>"
        if say.questions:
            firsts = {say.place(question): question for question in reversed(say.questions)}
            links = words("list").join(self._link(firsts[at], at) for at in reversed(firsts))
            yield f"<p>{say.labelled(words('headings.questions'), links)}</p>"
        legend = (f'<mark class="{kind}">{words(f"kinds.{kind}")}</mark>' for kind in _KINDS)
        about = html(say.joined([*say.tables(), say.coverage()]))
        yield f'<p class="about">{about}</p><p class="legend">{" ".join(legend)}</p>'
        yield '<div class="text">'
        if say.source.pages:
            yield from self._sheets(say.source.pages)
        else:
            yield from self._claims() if say.source.text is None else self._text()
        yield "</div>"
        yield from (f'<p class="about">{html(group)}</p>' for group in say.unchecked_groups())

    def _link(self, finding: Finding, text: str) -> str:
        return f'<a href="#{self._prefix}{self._anchors[finding]}">{html(text)}</a>'

    def _table(self, mistakes: Sequence[Mistake], header: str = "") -> str:
        rows = []
        for mistake in mistakes:
            number, tree, place, *rest = self._say.table_row(mistake)
            tree = f"<strong>{tree}</strong>" if mistake.problem.changes_tree else tree
            rows.append(_row([number, tree, self._link(mistake.roots[0], place), *map(html, rest)]))
        columns = "".join(f'<col style="width:{width}">' for width in _WIDTHS)
        return f'<table class="mistakes">{columns}{header}{"".join(rows)}</table>'

    def _kind(self, finding: Finding) -> str:
        if finding.wrong:
            return "wrong" if finding in self._roots else "follows"
        return "question" if finding.is_question else finding.verdict.value

    def _tip(self, finding: Finding) -> str:
        say = self._say
        if finding.verdict is Verdict.CORRECT:
            value = "" if finding.value is None else f" = {decimal(finding.value)}"
            return say.topic(finding) + value
        if finding.verdict is Verdict.UNCHECKED:
            return say.question(finding) if finding.is_question else say.doubt(finding)
        return say.headline(finding)

    def _mark(self, finding: Finding, text: str) -> str:
        right = self._say.right(finding) if finding.wrong else None
        kind, tip = self._kind(finding), html(self._tip(finding))
        mark = f'<mark class="{kind}" title="{tip}">{markup.escape(text)}</mark>'
        return mark + (f"<ins>[{html(right)}]</ins>" if right else "")

    def _line(self, anchor: int, label: str, marked: str, findings: Sequence[Finding]) -> str:
        notes = "".join(self._notes(findings))
        return (
            f'<div class="line" id="{self._prefix}{anchor}"><span>{html(label)}</span>'
            f"<div>{marked}</div>{notes and f'<aside>{notes}</aside>'}</div>"
        )

    def _lines(self) -> Iterator[tuple[int, str, list[Finding]]]:
        by_line: dict[int, list[Finding]] = {}
        for finding in self._say.audit.findings:
            by_line.setdefault(finding.place.line, []).append(finding)
        for number, line in enumerate(split_lines(self._say.source.text or ""), 1):
            if line.strip() or number in by_line:
                yield number, line.rstrip("\r\n"), by_line.get(number, [])

    def _spans(self, line: str, findings: Sequence[Finding]) -> list[tuple[int, int, Finding]]:
        is_taken, spans = [False] * len(line), []
        for finding in sorted(findings, key=lambda f: _KINDS.index(self._kind(f))):
            start, end = extent(finding, line)
            if start < len(line) and not any(is_taken[start:end]):
                is_taken[start:end] = [True] * len(is_taken[start:end])
                spans.append((start, end, finding))
        return sorted(spans, key=lambda span: span[0])

    def _text(self) -> Iterator[str]:
        for is_marked, group in groupby(self._lines(), lambda row: bool(row[2])):
            lines = list(self._marked(group))
            if not is_marked and len(lines) > _QUIET:
                folded = lines[_CONTEXT:-_CONTEXT]
                label = self._say.words("headings.quiet lines", n=len(folded))
                summary = f"<details><summary>{label}</summary>"
                lines[_CONTEXT:-_CONTEXT] = [summary, *folded, "</details>"]
            yield from lines

    def _marked(self, lines: Iterable[tuple[int, str, list[Finding]]]) -> Iterator[str]:
        for number, line, findings in lines:
            done, pieces = 0, []
            for start, end, finding in self._spans(line, findings):
                pieces += [markup.escape(line[done:start]), self._mark(finding, line[start:end])]
                done = end
            marked = "".join(pieces) + markup.escape(line[done:])
            yield self._line(number, str(number), marked, findings)

    def _sheets(self, pages: Pages) -> Iterator[str]:
        """A picture of each page on which something was judged or questioned."""
        for page, group in groupby(self._lines(), lambda row: pages.page_of(Place(row[0]))):
            frames, notes, rows = [], [], list(group)
            for number, line, findings in rows:
                said, anchor = "".join(self._notes(findings)), f"{self._prefix}{number}"
                notes.append(said and f'<span id="{anchor}"></span>{said}')
                frames += [
                    sheets.Highlight(box, self._kind(finding), self._tip(finding), said and anchor)
                    for start, end, finding in self._spans(line, findings)
                    if (box := pages.box_of(Place(number, start + 1), end - start))
                ]
            if any(notes) or any(frame.kind != "unchecked" for frame in frames):
                picture = sheets.sheet(pages, page, self._say.lines([rows[0][0]]), frames)
                aside = f"<aside>{''.join(notes)}</aside>"
                yield f'<div class="line"><span>{page}</span>{picture}{aside}</div>'

    def _claims(self) -> Iterator[str]:
        say = self._say
        for finding, anchor in self._anchors.items():
            if not finding.term or finding.wrong or finding.is_question:
                what = say.topic(finding)
                what = what if finding.place.line else say.labelled(say.place(finding), what)
                marked = say.labelled(html(what), self._mark(finding, say.printed(finding)))
                yield self._line(anchor, str(finding.place.line or ""), marked, [finding])

    def _notes(self, findings: Sequence[Finding]) -> Iterator[str]:
        say, words = self._say, self._say.words
        for mistake in dict.fromkeys(self._roots[f] for f in findings if f in self._roots):
            if roots := [root for root in mistake.roots if root in findings]:
                yield f'<div class="wrong">{"".join(self._mistake(mistake, roots))}</div>'
        for finding in findings:
            if finding in say.consequences:
                cause = say.mistakes[say.consequences[finding][0] - 1].roots[0]
                label = "↳ " + self._link(cause, say.follows_from(finding))
                note = say.labelled(label, html(say.headline(finding)))
                yield f'<div class="follows">{note}</div>'
            elif finding.is_question and finding in self._noted:
                advice = words("labels.settle"), settling(say.source, finding).text(words.lang)
                details = (*say.question_details(finding), advice)
                lead = self._item(words("labels.question"), say.question(finding), "strong")
                yield f'<div class="question">{lead}{self._items(details)}</div>'
            elif finding in self._noted:
                note = say.headline(finding) if finding.route else say.despite(finding)
                yield f'<div class="note">{html(note)}</div>'

    def _mistake(self, mistake: Mistake, roots: Sequence[Finding]) -> Iterator[str]:
        say, words = self._say, self._say.words
        for root in roots:
            label = words("mistake number", number=mistake.number)
            yield self._item(label, say.root_line(mistake, root), "strong")
            yield self._items(say.root_details(mistake, root))
            if working := corrected_working(root):
                yield self._item(words("labels.working"), plain(working))
        yield self._item(words("labels.rests on"), say.proof(*roots))
        if roots[-1] is mistake.roots[-1]:
            yield self._items((words("labels.tree"), effect) for effect in say.effects(mistake))

    def _items(self, items: Iterable[tuple[str, str]]) -> str:
        return "".join(self._item(*item) for item in items)

    def _item(self, label: str, text: str, tag: str = "span") -> str:
        return f"<p><{tag}>{html(self._say.labelled(sentence(label), text))}</{tag}></p>"
