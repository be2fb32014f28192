"""The comment or flag with which an author can settle what the checker only supposes."""

import re
from pathlib import PurePath

from verify.checking.claims import Doubt, Path, Source
from verify.checking.definitions import Definition
from verify.checking.findings import Finding, Why
from verify.reports.checking.names import node_of, setting_of
from verify.wording import Message

_COMMENTS = {".tex": "% verify: {}", ".txt": "[verify: {}]", "": "[verify: {}]"}
_PLAIN = re.compile(r"[\w.+-]+(?: [\w.+-]+)*")
"""A name that can stand in any comment."""


def comment(source: Source, words: str) -> str:
    """In the form that stays out of sight in this kind of file."""
    return _COMMENTS.get(PurePath(source.file).suffix.lower(), "<!-- verify: {} -->").format(words)


def asking_for_table(source: Source, edits: int) -> Message:
    names = list(dict.fromkeys(u.table.name for u in source.tables if u.origin == "recognised"))
    if len({use.table.name for use in source.tables}) == 1:
        return Message("checking.confirm table", n=edits, name=names[0])
    return Message("checking.confirm tables", n=edits, comment=comment(source, f"table={names[0]}"))


def settling(source: Source, question: Finding) -> Message:
    """How to turn a question into a verdict, or be rid of it."""
    error = question.suspicion
    assert error is not None
    if source.text is None:
        return Message("check.advice.claim")
    if source.pages:
        is_given = any(use.origin == "given" for use in source.tables)
        needs_none = is_given or isinstance(error.claim, Definition)
        return Message("check.advice.page" if needs_none else "check.advice.page or table")
    ignore, setting = comment(source, "ignore"), setting_of(error)
    if isinstance(error.claim, Definition):
        return Message("check.advice.definition", ignore=ignore)
    if any(cause.why is Why.OUTPUT for cause in error.causes):
        return Message("check.advice.output", off=comment(source, "off"), on=comment(source, "on"))
    if setting is None:
        phrase = "counts" if error.basis == "counts" else "arithmetic"
        return Message(f"check.advice.{phrase}", ignore=ignore)
    name = setting.table.name
    origins = {use.origin for use in source.tables if use.table.name == name}
    if question.doubt is Doubt.NO_TABLE and not origins & {"given", "printed"}:
        return Message("check.advice.table", name=name, ignore=ignore)
    node = _node_words(node_of(error) or ())
    if question.doubt not in (Doubt.NODE, Doubt.NO_TABLE) or node is None:
        return Message("check.advice.name it", ignore=ignore)
    table = "" if "given" in origins else f"table={'above' if 'printed' in origins else name} "
    return Message("check.advice.node", comment=comment(source, table + node), ignore=ignore)


def _node_words(path: Path) -> str | None:
    tests = [condition for condition in path if condition.operator != "known"]
    names = [name for test in tests for name in (test.attribute, *test.values)]
    if any(len(test.values) != 1 for test in tests) or not all(map(_PLAIN.fullmatch, names)):
        return None
    written = (f"{t.attribute}{t.operator.replace('in', '=')}{t.values[0]}" for t in tests)
    return f'node="{", ".join(written)}"' if tests else "node=root"
