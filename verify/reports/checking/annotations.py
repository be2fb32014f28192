"""Findings as annotations in GitHub Actions.

A step shows only ten of each level. So the errors are the mistakes alone, the gravest of all the
files first; questions are warnings; and what only follows is a notice.
"""

from collections.abc import Iterator, Sequence

from verify.checking.findings import Finding
from verify.reports.checking.advice import settling
from verify.reports.checking.explanations import code_of
from verify.reports.checking.marks import Batch
from verify.reports.checking.review import Mistake, Review

_IN_MESSAGE, _IN_PROPERTY = "%\r\n", "%\r\n:,"


def github_report(batch: Batch) -> str:
    return "\n".join(_commands(batch))


def _commands(batch: Batch) -> Iterator[str]:
    reviews, lang = batch.reviews, batch.words.lang
    mistakes = [(say, mistake) for say in reviews for mistake in say.mistakes]
    mistakes.sort(key=lambda pair: (not pair[1].problem.changes_tree, pair[1].number))
    for say, mistake in mistakes:
        root = mistake.roots[0]
        yield _annotation("error", say, root, code_of(root), list(_explained(say, mistake)))
    for say in reviews:
        for question in say.questions:
            details = say.question_details(question)
            details.append((say.words("labels.settle"), settling(say.source, question).text(lang)))
            lines = [say.question(question), *(say.labelled(*detail) for detail in details)]
            yield _annotation("warning", say, question, say.words("labels.question"), lines)
    for file, error in batch.unread:
        yield _command("warning", {"file": file}, [error.text(lang)])
    for say in reviews:
        lines = [*say.answer(), *say.tables(), say.coverage()]
        level = "notice" if say.audit.checked else "warning"
        yield _command(level, {"file": say.source.file}, list(filter(None, lines)))
    for say in reviews:
        for finding, numbers in say.consequences.items():
            roots = (root for number in numbers for root in say.mistakes[number - 1].roots)
            title = say.words("causes.follows", places=say.places(roots))
            yield _annotation("notice", say, finding, title, [say.headline(finding)])


def _explained(say: Review, mistake: Mistake) -> Iterator[str]:
    yield say.summary(mistake)
    for root in mistake.roots:
        if len(mistake.roots) > 1:
            yield say.labelled(say.place(root), say.root_line(mistake, root))
        yield from (say.labelled(*detail) for detail in say.root_details(mistake, root))
    yield from (say.labelled(say.words("labels.rests on"), text) for text in say.proofs(mistake))
    yield from (say.labelled(say.words("labels.tree"), text) for text in say.effects(mistake))


def _annotation(level: str, say: Review, finding: Finding, title: str, lines: list[str]) -> str:
    where = {"file": say.source.file, "title": title}
    if not say.has_lines:
        return _command(level, where, [say.labelled(say.place(finding), lines[0]), *lines[1:]])
    where |= {"line": str(finding.place.line), "col": str(finding.place.column)}
    return _command(level, where, lines)


def _command(level: str, properties: dict[str, str], lines: Sequence[str]) -> str:
    listed = ",".join(f"{key}={_escaped(text, _IN_PROPERTY)}" for key, text in properties.items())
    return f"::{level} {listed}::" + _escaped("\n".join(lines), _IN_MESSAGE)


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)
