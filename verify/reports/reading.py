"""How a table was read, in plain sentences. The caller escapes them for its format."""

from collections.abc import Iterator, Sequence
from typing import get_args

from verify.data.datasets import DATASETS
from verify.data.loader import load
from verify.data.reading import Note, NoteKind
from verify.data.table import Continuous, Nominal, Ordinal, Table
from verify.wording import Message, Wording

_MOST_LISTED = 20
_MOST_NOTES = 5
"""Of one kind."""
_SEPARATORS = {"\t": "tab", " ": "space", ";": "semicolon", "，": "wide comma"}


def describe_reading(table: Table, lang: str = "en") -> tuple[str, ...]:
    """The class, the kinds of columns, missing values, the file's form, and then the warnings."""
    say = Wording(lang, "reading")
    return (*_columns(table, say), *_form(table, say), *reading_warnings(table, lang))


def reading_warnings(table: Table, lang: str = "en") -> tuple[str, ...]:
    """Only what may not have been read as the user meant."""
    say, reading = Wording(lang, "reading"), table.reading
    sentences = []
    if not reading.header and reading.format != "memory":
        sentences.append(say("no header", names=table.target.name))
    for kind in get_args(NoteKind):
        notes = [note for note in reading.notes if note.kind == kind]
        sentences += [_note(note, say) for note in notes[:_MOST_NOTES]]
        if len(notes) > _MOST_NOTES:
            sentences.append(say("more notes", n=len(notes) - _MOST_NOTES))
    return tuple(sentences)


def list_datasets(lang: str = "en") -> str:
    from tabulate import tabulate

    say, rows = Wording(lang, "datasets"), []
    for name, dataset in DATASETS.items():
        table = load(name)
        book, note = say(dataset.translates or name).split("|")
        note = say("english") if dataset.translates else note
        rows.append((name, len(table), len(table.attributes), book, note))
    return tabulate(rows, say("columns").split(", "))


def _listed(items: Sequence[str], say: Wording) -> str:
    text = Message("common.comma").text(say.lang).join(items[:_MOST_LISTED])
    rest = len(items) - _MOST_LISTED
    return say("more", names=text, n=rest) if rest > 0 else text


def _note(note: Note, say: Wording) -> str:
    examples = [text if len(text) <= 60 else f"{text[:59]}…" for text in note.examples] or [""]
    ends = {"first": examples[0], "last": examples[-1]}
    return say(f"notes.{note.kind}", column=note.column, all=_listed(examples, say), **ends)


def _size(table: Table, say: Wording) -> str:
    common = {
        "name": say("unnamed") if table.name == Table.name else table.name,
        "rows": say("rows", n=len(table)),
        "attributes": say("attributes", n=len(table.attributes)),
        "target": table.target.name,
    }
    if not table.target_is_measurement:
        return say("size", classes=_listed(table.target.values, say), **common)
    numbers = table.numeric_target
    low, high = numbers.written(0), numbers.written(len(numbers.values) - 1)
    return say("measured size", low=low, high=high, **common)


def _columns(table: Table, say: Wording) -> Iterator[str]:
    reading, columns = table.reading, table.attributes
    yield _size(table, say)
    if table.ids:
        used = any(column.name == table.ids.name for column in columns)
        yield say("ids used" if used else "ids", names=table.ids.name)
    for key, kind in (("nominal", Nominal), ("continuous", Continuous)):
        if names := [c.name for c in columns if isinstance(c, kind) and not isinstance(c, Ordinal)]:
            yield say(key, names=_listed(names, say))
    for column in columns:
        if isinstance(column, Ordinal):
            yield say("ordinal", name=column.name, levels=" < ".join(column.levels))
    if reading.ignored:
        yield say("ignored", names=_listed(reading.ignored, say))
    if table.weights is not None:
        yield say("weights" if reading.weights else "weighted", names=reading.weights)
    counts = [say("missing count", name=c.name, n=n) for c in columns if (n := c.missing_count())]
    marks = _listed([f"“{mark}”" if mark else say("empty") for mark in reading.missing_marks], say)
    key = "none missing" if not counts else "marked missing" if marks else "missing"
    yield say(key, names=_listed(counts, say), marks=marks)


def _form(table: Table, say: Wording) -> Iterator[str]:
    reading = table.reading
    if reading.sheet:
        yield say("sheet", names=reading.sheet)
    if reading.encoding not in (None, "utf-8"):
        yield say("encoding", names=reading.encoding)
    if reading.format == "text" and (separator := reading.separator) and separator != ",":
        name = say(_SEPARATORS[separator]) if separator in _SEPARATORS else f"“{separator}”"
        yield say("separator", names=name)
    if reading.decimal == ",":
        yield say("decimal")
    if reading.floats:
        yield say("floats")
