from string import Formatter

import pytest

from verify.wording import LANGUAGES, sentences


def placeholders(sentence):
    """A word that only agrees with a number takes no value of its own."""
    return {name for _, name, forms, _ in Formatter().parse(sentence) if name and not forms}


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_every_language_has_the_same_keys_and_placeholders(lang):
    english, other = sentences("en"), sentences(lang)
    assert english.keys() == other.keys()
    assert [key for key in english if placeholders(english[key]) != placeholders(other[key])] == []
