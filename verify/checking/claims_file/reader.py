"""Reading a claims file. All its mistakes are reported at once."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from verify.checking.claims import Claim, Setting, Source, TableUse
from verify.checking.claims_file.entries import EntryReader
from verify.checking.claims_file.schema import (
    FIGURE_KEYS,
    STATEMENT_KEYS,
    VERSION,
    Entry,
    File,
    Section,
)
from verify.data.inference.roles import build_table
from verify.data.loader import load_named
from verify.data.options import Options
from verify.data.table import Table
from verify.data.text import read_text
from verify.errors import InputError, LimitError, VerifyError, unknown_name
from verify.trees.rules import rule_set

_Model = TypeVar("_Model", bound=BaseModel)
_READ_OPTIONS = [option.name for option in fields(Options)]


def read_claims(path: Path, *, data: Table | None = None, encoding: str | None = None) -> Source:
    """`data` takes the place of every table that the file names."""
    content = _parsed(path, encoding)
    reader = _Reader(path.parent, data)
    claims: list[Claim] = []
    file = None
    with reader.noting("top of the file"):
        file = _validated(File, content)
    if file:
        shared = {k: v for k, v in content.items() if k in Section.model_fields and k != "claims"}
        claims += reader.claims(file, "")
        for number, given in enumerate(file.section, 1):
            with reader.noting(f"section {number}"):
                claims += reader.claims(_validated(Section, shared | given), f"section {number}, ")
    if reader.mistakes or file is None:
        raise InputError("\n".join(f"{path}: {mistake}" for mistake in reader.mistakes))
    tables = tuple(TableUse(table, "given") for table in dict.fromkeys(reader.tables.values()))
    return Source(str(path), tuple(claims), file.title, file.credit, tables)


def _parsed(path: Path, encoding: str | None) -> dict[str, Any]:
    text = read_text(path, encoding).text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        # A float stays as it was typed, since 0.980 claims more than 0.98.
        content = tomllib.loads(text, parse_float=str)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(text, str(error))}") from None
    except RecursionError:
        raise LimitError(f"{path} is nested too deeply to be read") from None
    if "version" not in content:
        raise InputError(f"{path} is not a claims file: it must start with version = {VERSION}")
    if str(content["version"]) != str(VERSION):
        raise InputError(
            f"{path} has version {content['version']}; this release reads version {VERSION}"
        )
    return content | {"version": VERSION}


def _hint(text: str, complaint: str) -> str:
    """Name the character at fault where it only looks right, as a full-width comma does."""
    place = re.search(r"line (\d+), column (\d+)", complaint)
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if found == ".":
        return ' Write a figure with its leading zero, or in quotes: ".94".'
    if found.isascii():
        return ""
    if found.isalpha():
        return " Keys and words that are not plain ASCII need quotes."
    name = unicodedata.name(found, "strange character").lower()
    return f" There is a {name} here; type spaces, quotes and punctuation in plain ASCII."


def _validated(model: type[_Model], given: dict[str, Any]) -> _Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        keys = [
            field.alias or name for name, field in model.model_fields.items() if name != "steps"
        ]
        keys += FIGURE_KEYS if model is Entry else []
        mistakes = {
            (key := mistake["loc"][0]): str(unknown_name("key", key, keys))
            if mistake["type"] == "extra_forbidden"
            else f"{key}: {mistake['msg']}"
            for mistake in error.errors()
        }
        raise InputError("; ".join(mistakes.values())) from None


class _Reader:
    def __init__(self, folder: Path, data: Table | None) -> None:
        self._folder, self._data = folder, data
        self.mistakes: list[str] = []
        self.tables: dict[str, Table] = {}

    @contextmanager
    def noting(self, where: str) -> Iterator[None]:
        try:
            yield
        except VerifyError as error:
            self.mistakes.append(f"{where}: {error}")

    def claims(self, section: Section, prefix: str) -> Iterator[Claim]:
        if not section.claims:
            return
        with self.noting(prefix.removesuffix(", ") or "top of the file"):
            setting = self._setting(section)
            for number, given in enumerate(section.claims, 1):
                name = f"{prefix}claim {number}"
                located = given.get("where") or ("line" in given and f"line {given['line']}")
                with self.noting(f"{name} ({located})" if located else name):
                    key, entry = _entry(given)
                    yield EntryReader(entry, setting, section.node).claim(key, entry.where or name)

    def _setting(self, section: Section) -> Setting | None:
        rules = rule_set(section.rules, **section.overrides)
        if self._data is None and section.data is None:
            return None
        key = repr((section.data, section.read))
        if key not in self.tables:
            self.tables[key] = self._load(section) if self._data is None else self._data
        table = self.tables[key]
        training = None if section.training is None else table.rows(section.training)
        return Setting(table, rules, training, section.base)

    def _load(self, section: Section) -> Table:
        for option in section.read:
            if option not in _READ_OPTIONS:
                raise unknown_name("key of read", option, _READ_OPTIONS)
        if isinstance(section.data, str):
            return load_named(section.data, self._folder, **section.read)
        header, *rows = section.data or [[]]
        return build_table(header, rows, name="data", **section.read)


def _entry(given: dict[str, Any]) -> tuple[str, Entry]:
    """The key that says what is claimed, and the whole entry."""
    keys = [key for key in given if key in FIGURE_KEYS or key in STATEMENT_KEYS]
    if "counts" in keys and "total" in keys:
        keys.remove("total")
    entry = _validated(Entry, {"steps" if k in FIGURE_KEYS else k: v for k, v in given.items()})
    if len(keys) > 1:
        raise InputError(f"one claim says one thing, but this has {' and '.join(keys)}")
    if not keys:
        choices = ", ".join([*FIGURE_KEYS, *STATEMENT_KEYS])
        raise InputError(f"this claim does not say what was printed. Add one of: {choices}")
    return keys[0], entry
