"""One value written in several ways: `Red` and `red`, `0.5` and `0.50`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from verify.data import numerals
from verify.data.cells import recode
from verify.data.table import MISSING, Continuous, Nominal

_MARKUP = re.compile(r"</?[a-z]{1,6}>|&nbsp;|\x1b\[[\d;]*m|(?<=\w)[.。]$")
_BOLD = re.compile(r"^\*\*([^*]+)\*\*$")
"""Other stars may be a rating."""
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
_WORD = re.compile(r"[^\W\d_]+")
_ALLELES = re.compile(r"(?:(.)\1+)+")
_SHORT_WORDS = {"no", "ok", "on", "up", "hi", "lo", "go", "in", "ja", "si", "sí", "of", "or", "to"}
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
_VERSION = re.compile(r"\d+(?:\.\d{1,2})?")


def _undressed(text: str) -> str:
    """Without markup left from a page or a terminal, a full stop, or the .0 of a whole number."""
    bare = _MARKUP.sub("", _BOLD.sub(r"\1", numerals.folded(text))) or text
    return whole[1] if (whole := _WHOLE.fullmatch(bare)) else bare


def spelling_key(text: str) -> str:
    return _LOOSE_SPACE.sub("", _undressed(text)).casefold()


def alike_values(column: Nominal) -> list[list[str]]:
    """The groups of values that differ only in case or form."""
    letters = "".join(column.values)
    is_plain = letters.isascii() and letters.isalnum()
    groups: dict[str, list[str]] = {}
    for text in column.values:
        groups.setdefault(text.lower() if is_plain else spelling_key(text), []).append(text)
    return [texts for texts in groups.values() if len(texts) > 1]


def case_may_matter(texts: Sequence[str], values: Sequence[str]) -> bool:
    """As in the genotypes `AA` and `Aa`, the units `mW` and `MW`, or the ratings `AAA` and `Aaa`.

    It does not in an ordinary word, whether that is in small letters, capitals or capitalised.
    """
    bare = [_undressed(text) for text in texts]
    if len({text.replace(" ", "") for text in bare}) == 1:
        return False
    if {spelling_key(value) for value in values} in _INITIALS:
        return False
    words = [_WORD.findall(text) for text in bare]
    if len(set(map(len, words))) > 1:
        words = [["".join(parts)] for parts in words]
    return any(
        len(set(forms)) > 1 and not all(map(_is_ordinary, forms))
        for forms in zip(*words, strict=True)
    )


def _is_ordinary(word: str) -> bool:
    small = word.lower()
    is_word = small in _SHORT_WORDS or (len(word) > 2 and not _ALLELES.fullmatch(small))
    return is_word and word in (small, word.upper(), word.capitalize())


def merged(column: Nominal, groups: Sequence[Sequence[str]]) -> Nominal:
    """Each group under its commonest spelling; among equals, in the column's usual style."""
    rows = Counter(column.codes)
    grouped = {text for texts in groups for text in texts}
    styles = Counter(text.islower() for text in column.values if text not in grouped)

    def merit(text: str) -> tuple[bool, int, int, bool, bool]:
        is_bare, is_small = text == _undressed(text), text.islower()
        return is_bare, rows[column.index[text]], styles[is_small], is_small, not text.isupper()

    chosen = {text: max(texts, key=merit) for texts in groups for text in texts}
    return respelt(column, chosen)


def respelt(column: Nominal, chosen: dict[str, str]) -> Nominal:
    renamed = Nominal.of(column.name, [chosen.get(text, text) for text in column.values])
    return Nominal(column.name, renamed.values, recode(column.codes, renamed.codes))


def telling_numerals(
    texts: Nominal, numbers: Continuous, target: Nominal
) -> Iterator[tuple[str, str]]:
    """Two spellings of one number that part the classes, as the versions 3.1 and 3.10 may."""
    if len(texts.values) == len(numbers.values):
        return
    spellings: dict[int, dict[int, Counter[int]]] = {}
    for text, number, label in zip(texts.codes, numbers.codes, target.codes, strict=True):
        if MISSING not in (number, label):
            spellings.setdefault(number, {}).setdefault(text, Counter())[label] += 1
    like_labels = all(map(_VERSION.fullmatch, texts.values))
    for number, classes in spellings.items():
        is_version = like_labels and numbers.values[number].denominator > 1
        for (one, ours), (other, theirs) in product(list(classes.items())[:8], repeat=2):
            # Two rows alone differ in class as often as not.
            is_chance = ours.total() + theirs.total() == 2 and not like_labels
            if is_version:
                ours, theirs = _commonest(ours), _commonest(theirs)
            if not is_chance and ours.keys().isdisjoint(theirs):
                yield texts.values[one], texts.values[other]


def _commonest(counts: Counter[int]) -> Counter[int]:
    most = max(counts.values())
    return Counter({label: count for label, count in counts.items() if count == most})
