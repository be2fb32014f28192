import tomllib
from pathlib import Path
from string import Formatter

import pytest

import verify
from verify.wording import LANGUAGES, sentences


def placeholders(sentence):
    """A word that only agrees with a number takes no value of its own."""
    return {name for _, name, forms, _ in Formatter().parse(sentence) if name and not forms}


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_every_language_has_the_same_keys_and_placeholders(lang):
    english, other = sentences("en"), sentences(lang)
    assert english.keys() == other.keys()
    assert [key for key in english if placeholders(english[key]) != placeholders(other[key])] == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_reading_table_by_table_gives_what_the_whole_file_holds(lang):
    def entries(table, prefix=""):
        for name, value in table.items():
            if isinstance(value, str):
                yield prefix + name, value
            else:
                yield from entries(value, f"{prefix}{name}.")

    path = Path(verify.__file__).parent / "locales" / f"{lang}.toml"
    whole = entries(tomllib.loads(path.read_text("utf-8")))
    assert sorted(whole) == sorted(sentences(lang).items())
