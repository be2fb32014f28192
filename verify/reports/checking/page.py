"""One self-contained HTML page: the problems, then the post's text with each figure marked."""

import html as markup
from collections.abc import Iterator, Sequence

from verify.checking.findings import Audit, Finding, Problem, Verdict
from verify.checking.fixes import split_lines
from verify.reports.checking.excerpts import extent
from verify.reports.checking.explanations import Explaining, corrected_working, decimal
from verify.reports.checking.markdown import sentence
from verify.reports.checking.terminal import shown_consequences
from verify.reports.escaping import html
from verify.reports.formulas import mathml

_STYLE = """
:root { color-scheme: light }
body { font: 16px/1.6 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em;
  color: #1f2328 }
h1 { font-size: 1.6em; overflow-wrap: anywhere }
section { border-left: 4px solid #cf222e; background: #fff8f8; padding: .2em 1em; margin: 1em 0 }
section p, section ul { margin: .4em 0 }
.working { overflow-x: auto; padding: .4em 0 }
math { math-style: normal }
table { border-collapse: collapse; width: 100%; font: 14px/1.7 ui-monospace, monospace }
th { color: #6e7781; font-weight: normal; text-align: right; vertical-align: top; width: 3em;
  padding-right: 1em; user-select: none }
td { white-space: pre-wrap; overflow-wrap: anywhere }
tr:target { background: #f0f4ff }
mark { border-radius: 3px; padding: 0 1px; color: inherit }
.correct { background: #d3f5dc }
.rounding { background: #fff1b8; text-decoration: underline dotted }
.wrong { background: #ffcecb; text-decoration: line-through #cf222e }
.unchecked { background: #e6e8eb; font-style: italic }
ins { color: #116329; font-weight: bold; text-decoration: none; padding-left: .3em }
"""


def html_report(audits: Sequence[Audit], lang: str) -> str:
    say = Explaining(lang)
    title = say.words("title", name=say.listed(audit.source.file for audit in audits))
    several = len(audits) > 1
    parts = list(_contents(audits, say)) if several else []
    for index, audit in enumerate(audits):
        parts.append(f'<h1 id="f{index}">{html(say.title(audit, several))}</h1>')
        parts += _Article(audit, index, say).parts()
    body = "\n".join(parts)
    return (
        f'<!DOCTYPE html>\n<html lang="{lang}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html(title)}</title>\n<style>{_STYLE}</style>\n</head>\n"
        f"<body>\n{body}\n</body>\n</html>\n"
    )


def _contents(audits: Sequence[Audit], say: Explaining) -> Iterator[str]:
    yield f"<p><strong>{html(say.total(audits))}</strong></p>\n<ul>"
    for index, audit in enumerate(audits):
        link = f'<a href="#f{index}">{html(audit.source.file)}</a>'
        yield f"<li>{say.words('labelled', label=link, text=html(say.outcome(audit)))}</li>"
    yield "</ul>"


class _Article:
    def __init__(self, audit: Audit, index: int, say: Explaining) -> None:
        self._audit, self._say, self._prefix = audit, say, f"f{index}-"

    def parts(self) -> Iterator[str]:
        audit, say, words = self._audit, self._say, self._say.words
        source = audit.source
        yield f"<p><strong>{html(say.outcome(audit))}</strong> {html(say.coverage(audit))}</p>"
        yield from (f"<p>{html(table)}</p>" for table in say.tables(audit))
        if audit.problems:
            yield f"<h2>{words('wrong heading')}</h2>"
        for problem in audit.problems:
            yield f"<section>{''.join(self._problem(problem))}</section>"
        yield from (f"<p>{self._at(finding, note)}</p>" for finding, note in say.notes(audit))
        yield f"<h2>{words('text heading')}</h2>"
        legend = (f'<mark class="{v}">{words(f"verdicts.{v}")}</mark>' for v in Verdict)
        yield f"<p>{' '.join(legend)}</p>\n<table>"
        yield from self._claims() if source.text is None else self._text(source.text)
        yield "</table>"

    def _at(self, finding: Finding, text: str) -> str:
        place = html(sentence(self._say.place(finding)))
        link = f'<a href="#{self._prefix}{finding.place.line}">{place}</a>'
        label = place if self._audit.source.text is None else link
        return self._say.words("labelled", label=label, text=html(text))

    def _item(self, label: str, text: str) -> str:
        return self._say.words("labelled", label=f"<b>{sentence(label)}</b>", text=html(text))

    def _problem(self, problem: Problem) -> Iterator[str]:
        say, words = self._say, self._say.words
        for finding in problem.roots:
            yield f"<p><strong>{self._at(finding, say.headline(finding))}</strong></p>"
            yield from (f"<p>{self._item(*cause)}</p>" for cause in say.causes(finding))
            if evidence := say.evidence(finding):
                yield f"<p>{self._item(words('evidence'), evidence)}</p>"
            yield _working(finding)
        if consequences := shown_consequences(problem):
            yield f"<p><b>{words('follows heading')}</b></p><ul>"
            yield from (f"<li>{self._at(f, say.headline(f))}</li>" for f in consequences)
            yield "</ul>"
        yield from (
            f"<p>{self._item(words('tree'), effect)}</p>" for effect in say.effects(problem)
        )

    def _mark(self, finding: Finding, text: str) -> str:
        say = self._say
        if finding.verdict is Verdict.CORRECT:
            value = "" if finding.value is None else f" = {decimal(finding.value)}"
            tip = say.topic(finding) + value
        else:
            tip = say.doubt(finding) if finding.doubt else say.headline(finding)
        mark = f'<mark class="{finding.verdict}" title="{html(tip)}">{markup.escape(text)}</mark>'
        return mark + (f"<ins>[{html(say.right(finding))}]</ins>" if finding.wrong else "")

    def _text(self, text: str) -> Iterator[str]:
        by_line: dict[int, list[Finding]] = {}
        # Where two marks overlap, the graver one is shown.
        for finding in sorted(self._audit.findings, key=lambda f: (f.place, not f.wrong)):
            by_line.setdefault(finding.place.line, []).append(finding)
        for number, whole in enumerate(split_lines(text), 1):
            line, done, pieces = whole.rstrip("\r\n"), 0, []
            for finding in by_line.get(number, ()):
                start, end = extent(finding, line)
                if start >= done or finding.wrong:
                    start = max(start, done)
                    pieces += [
                        markup.escape(line[done:start]),
                        self._mark(finding, line[start:end]),
                    ]
                    done = max(end, done)
            if line.strip():
                cell = "".join(pieces) + markup.escape(line[done:])
                yield f'<tr id="{self._prefix}{number}"><th>{number}</th><td>{cell}</td></tr>'

    def _claims(self) -> Iterator[str]:
        say = self._say
        for finding in self._audit.findings:
            if not finding.term or finding.wrong:
                mark = self._mark(finding, say.printed(finding))
                cells = html(say.place(finding)), html(say.topic(finding)), mark
                yield "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def _working(finding: Finding) -> str:
    working = corrected_working(finding)
    return f'<div class="working">{mathml(working)}</div>' if working else ""
