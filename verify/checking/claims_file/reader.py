"""Reading a claims file. All its mistakes are reported at once."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from verify.checking.claims import Boosting, Claim, Setting, Source, TableUse
from verify.checking.claims_file.entries import EntryReader
from verify.checking.claims_file.mistakes import syntax_mistake, value_mistakes
from verify.checking.claims_file.schema import (
    FIGURE_KEYS,
    STATEMENT_KEYS,
    VERSION,
    Entry,
    File,
    Section,
)
from verify.checking.locator import for_task
from verify.data.inference.roles import build_table
from verify.data.loader import load_named
from verify.data.options import Options
from verify.data.table import Table
from verify.data.text import read_text
from verify.errors import InputError, LimitError, VerifyError, unknown_name
from verify.exact import rational
from verify.trees.rules import rule_set
from verify.wording import Joined, Message

_Model = TypeVar("_Model", bound=BaseModel)
_TOP = Message("claims.top")
_READ_OPTIONS = [option.name for option in fields(Options)]


def read_claims(path: Path, *, data: Table | None = None, encoding: str | None = None) -> Source:
    """`data` takes the place of every table that the file names."""
    content = _parsed(path, encoding)
    reader = _SectionReader(path.parent, data)
    claims: list[Claim] = []
    file = None
    with reader.noting(_TOP):
        file = _validated(File, content)
    if file:
        shared = {k: v for k, v in content.items() if k in Section.model_fields and k != "claims"}
        claims += reader.claims(file, None)
        for number, given in enumerate(file.section, 1):
            with reader.noting(Message("claims.section", n=number)):
                claims += reader.claims(_validated(Section, shared | given), number)
    if reader.mistakes or file is None:
        raise InputError(Joined("\n", (error.at(path).args[0] for error in reader.mistakes)))
    tables = tuple(TableUse(table, "given") for table in dict.fromkeys(reader.tables.values()))
    return Source(str(path), tuple(claims), file.title, file.credit, tables)


def _parsed(path: Path, encoding: str | None) -> dict[str, Any]:
    text = read_text(path, encoding).text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    try:
        # A float stays as it was typed, since 0.980 claims more than 0.98.
        content = tomllib.loads(text, parse_float=str)
    except ValueError as error:
        raise InputError(syntax_mistake(text, error)).at(path) from None
    except RecursionError:
        raise LimitError(Message("claims.too deep", file=path)) from None
    if "version" not in content:
        raise InputError(Message("claims.no version", file=path, version=VERSION))
    if str(content["version"]) != str(VERSION):
        raise InputError(
            Message("claims.other version", file=path, given=content["version"], version=VERSION)
        )
    return content | {"version": VERSION}


def _validated(model: type[_Model], given: dict[str, Any], figure: str = "") -> _Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        keys = [
            field.alias or name for name, field in model.model_fields.items() if name != "steps"
        ]
        keys += FIGURE_KEYS if model is Entry else []
        raise InputError(value_mistakes(error, keys, figure)) from None


class _SectionReader:
    def __init__(self, folder: Path, data: Table | None) -> None:
        self._folder, self._data = folder, data
        self.mistakes: list[VerifyError] = []
        self.tables: dict[str, Table] = {}

    @contextmanager
    def noting(self, where: Message) -> Iterator[None]:
        try:
            yield
        except VerifyError as error:
            self.mistakes.append(error.at(where))

    def claims(self, section: Section, number: int | None) -> Iterator[Claim]:
        """`number` is None for the top of the file."""
        if not section.claims:
            return
        with self.noting(_TOP if number is None else Message("claims.section", n=number)):
            setting = self._setting(section)
            for count, given in enumerate(section.claims, 1):
                key = "claims.claim" if number is None else "claims.claim of section"
                name = Message(key, section=number, n=count)
                line = "line" in given and Message("claims.line", n=given["line"])
                at = given.get("where") or line
                with self.noting(Message("claims.located", name=name, at=at) if at else name):
                    key, entry = _entry(given)
                    own = setting and _in_round(setting, section, entry.round or section.round)
                    yield EntryReader(entry, own, section.node).claim(key, entry.where or str(name))

    def _setting(self, section: Section) -> Setting | None:
        table = None
        if self._data is not None or section.data is not None:
            key = repr((section.data, section.read))
            if key not in self.tables:
                self.tables[key] = self._load(section) if self._data is None else self._data
            table = self.tables[key]
        usual = "cart-regression" if table and table.target_is_measurement else "id3"
        rules = rule_set(section.rules or usual, **section.overrides)
        if table is None:
            return None
        training = None if section.training is None else table.rows(section.training)
        force = tuple(section.force)
        return Setting(table, rules, training, section.base, None, force, section.summed_risk)

    def _load(self, section: Section) -> Table:
        for option in section.read:
            if option not in _READ_OPTIONS:
                raise unknown_name(Message("claims.key of read"), option, _READ_OPTIONS)
        if isinstance(section.data, str):
            return load_named(section.data, self._folder, **section.read)
        header, *rows = section.data or [[]]
        return build_table(header, rows, name="data", **section.read)


def _in_round(setting: Setting, section: Section, number: int | None) -> Setting:
    if number is None:
        return setting
    plan = section.boosting
    boosting = Boosting(number, rational(plan.learning_rate), plan.start, plan.leaf_places)
    return replace(for_task(setting, regression=True), boosting=boosting)


def _entry(given: dict[str, Any]) -> tuple[str, Entry]:
    """The key that says what is claimed, and the whole entry."""
    keys = [key for key in given if key in FIGURE_KEYS or key in STATEMENT_KEYS]
    if "counts" in keys and "total" in keys:
        keys.remove("total")
    moved = {"steps" if key in FIGURE_KEYS else key: value for key, value in given.items()}
    entry = _validated(Entry, moved, next((key for key in keys if key in FIGURE_KEYS), "steps"))
    if len(keys) > 1:
        raise InputError(Message("claims.two things", one=keys[0], other=keys[1]))
    if not keys:
        choices = ", ".join([*FIGURE_KEYS, *STATEMENT_KEYS])
        raise InputError(Message("claims.nothing", choices=choices))
    return keys[0], entry
