"""The everyday subjects of invented tables. Their words are in the locale files, under `topics`.

Values and classes are listed from the most favourable to the least, so that a class which follows
the values' order makes sense.
"""

from dataclasses import dataclass
from typing import NamedTuple

from verify.wording import Wording

TOPICS = ("commute", "flats", "exam", "seedlings", "cafe", "parcels")


class Feature(NamedTuple):
    name: str
    values: tuple[str, ...]
    is_numeric: bool = False


@dataclass(frozen=True)
class Topic:
    nominal: tuple[Feature, ...]
    numeric: tuple[Feature, ...]
    classes: Feature
    """Three of them. The middle one is left out where two are wanted."""
    amount: Feature
    """A numeric target, with its best and its worst value."""

    @classmethod
    def named(cls, name: str, lang: str) -> "Topic":
        words = Wording(lang, f"topics.{name}")

        def features(key: str, is_numeric: bool = False) -> tuple[Feature, ...]:
            pairs = (entry.split(":") for entry in words(key).split(";"))
            return tuple(
                Feature(n.strip(), tuple(values.split()), is_numeric) for n, values in pairs
            )

        return cls(
            features("nominal"),
            features("numeric", True),
            *features("classes"),
            *features("amount", True),
        )
