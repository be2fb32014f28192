"""The sentences that users read, from `locales/en.toml` and `locales/zh.toml`.

A key is a table of those files and a name in it. In a sentence, `{name}` takes a value,
`{name!r}` quotes it, and `{name:row|rows}` is the word that agrees with a number.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, cast

LANGUAGES = ("en", "zh")
_HEADER = re.compile(r"\n(?=\[([\w-]+)[].])")


class _Locale(Mapping[str, str]):
    """Each top-level table is parsed on first use, as a command needs few and TOML is slow."""

    def __init__(self, lang: str) -> None:
        self._sources: dict[str, list[str]] = {}
        self._tables: dict[str, dict[str, str]] = {}
        path = Path(__file__).parent / "locales" / f"{lang}.toml"
        _, *parts = _HEADER.split("\n" + path.read_text(encoding="utf-8"))
        for name, source in zip(parts[::2], parts[1::2], strict=True):
            self._sources.setdefault(name, []).append(source)

    def _table(self, name: str) -> dict[str, str]:
        if name not in self._tables:
            import tomllib

            parts = map(tomllib.loads, self._sources.get(name, ()))
            self._tables[name] = dict(entry for part in parts for entry in _flattened(part))
        return self._tables[name]

    def __getitem__(self, key: str) -> str:
        return self._table(key.partition(".")[0])[key]

    def __iter__(self) -> Iterator[str]:
        return (key for name in self._sources for key in self._table(name))

    def __len__(self) -> int:
        return sum(1 for _ in self)


@cache
def sentences(lang: str) -> Mapping[str, str]:
    return _Locale(lang)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield prefix + name, value
        else:
            yield from _flattened(value, f"{prefix}{name}.")


def pieces(lang: str, key: str, values: Mapping[str, object]) -> Iterator[object]:
    """A sentence as its words and its values in turn, for writers that keep formulas apart."""
    for literal, name, forms, conversion in Formatter().parse(sentences(lang)[key]):
        yield literal
        if name is None:
            continue
        value = values[name]
        if isinstance(value, Message):
            value = value.text(lang)
        if forms:
            yield forms.split("|")[value != 1]
        else:
            yield repr(value) if conversion else value


class Message:
    """A sentence with its values, put into a language only when it is shown.

    >>> Message("common.and", rest="a", last=Message("common.none")).text("zh")
    'a和（无）'
    """

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def text(self, lang: str = "en") -> str:
        return "".join(map(str, pieces(lang, self.key, self.values)))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return repr(self.text())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash(self.key)


class Joined(Message):
    """Several sentences with a separator between them."""

    def __init__(self, separator: str, parts: Iterable[object]) -> None:
        super().__init__(separator, parts=tuple(parts))

    def text(self, lang: str = "en") -> str:
        parts = cast(tuple[object, ...], self.values["parts"])
        return self.key.join(p.text(lang) if isinstance(p, Message) else str(p) for p in parts)


class Wording:
    """The sentences of one table, in one language.

    >>> Wording("en", "common").listed(["a", "b", "c"])
    'a, b and c'
    """

    def __init__(self, lang: str, table: str) -> None:
        self.lang, self.table = lang, table

    def __call__(self, name: str, /, **values: object) -> str:
        return Message(f"{self.table}.{name}", **values).text(self.lang)

    def listed(self, items: Iterable[str]) -> str:
        *rest, last = items
        comma = sentences(self.lang)["common.comma"]
        return (
            Message("common.and", rest=comma.join(rest), last=last).text(self.lang)
            if rest
            else last
        )
