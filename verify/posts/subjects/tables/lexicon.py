"""Finds a table's attributes and branches in a post's words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise

from verify.checking.claims import Condition
from verify.data.table import Column, Continuous, Nominal, Table
from verify.exact import decimal_text
from verify.posts.formats.blocks import IDEOGRAPH
from verify.posts.mentions.counts import NEGATIVE, POSITIVE
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.tables.books import BOOKS, NO, YES, Book

MAX_VALUES_SOUGHT = 200
"""Of one column. A column with more is known by its name alone."""

_ID_NAMES = ("编号", "序号", "ID", "ID code", "day")
EVERYDAY = frozenset(
    f"{YES}|{NO}|high|low|normal|medium|some|none|full|good|bad|light|hard|old|middle|root|work"
    "|type|class|decision|weather|一般|正常|良好|适中|工作".split("|")
)
_LINK = re.compile(
    r"(?:\.(?= ?=))?[\"'\]\s]*(?:(?P<other>≠|is not|不是|不为|∉)|[=:∈(_→@]|is\b|in\b|"
    r"equals?(?: to)?|的?取?值?[为是]|取)?[\"'{\s]*"
)
_ALSO = re.compile(r"[\"'\s]*(?:[,/、]|or\b|或)[\"'\s]*")
_COMPARISON = re.compile(
    r"[\"'\s(]*(?:是否)?([≤≥<>]|大于等于|不大于|小于等于|大于|小于)\s*(-?\d{1,12}(?:\.\d{1,20})?)"
)
_BETWEEN_GROUPS = re.compile(
    r"[\"' ]*(?:[)\]].{0,8}[(\[]|\}.{0,8}|.{0,8}\{|\||vs\.?|versus)[\"' ]*"
)
_WORD_LIST = r"[^\W\d]{1,24}\.?(?: ?[,、] ?[^\W\d]{1,24}\.?){0,8}"
_TWO_SETS = re.compile(
    rf"(?<![\w,])(?<!, )\{{? ?({_WORD_LIST}) ?\}}? ?(?:[|/]|vs\.?) ?\{{? ?({_WORD_LIST}) ?\}}?"
)
_ARGUMENT = re.compile(
    rf"(?:(?<=[(,;|{{])|(?<=[,;|{{] ))([A-Za-z]{{3,}}|{IDEOGRAPH}{{2,}})\.?(?= ?[),;|}}=_])"
)
_ORNAMENT = re.compile(r" ?\(.*\)$|^是否|^\W+ (?=\w)|(?<=\w) \W+$")
"""Around a column's name: a unit, `whether`, an emoji."""
_TREE_ROOT = re.compile(r"(?i)the root|root node")
_DENIED = re.compile(
    r"(?i)(?:\b(?:not|other than|except) |\bnon-?|非|不是?"
    r"|(?:[¬!~]|\b[SD] ?[-∖\\]) ?(?:[SD]_\{?)?)[\"']?$"
)
_BOUND_BEFORE = re.compile(r"(-?\d{1,12}(?:\.\d{1,20})?) ?([≤≥<>]) ?$")
_SWITCHED_OFF = re.compile(r"(?i)[\"']? ?(?:= ?(?:0|false)|≤ ?0\.5)(?= ?[),])")
"""A value as a one-hot column."""
_ORDERED = re.compile(r"[\"']? ?[≤≥<>](?! ?\d)")
_NEGATED = re.compile(r"(?:没|无|不|非|没有|\bnot |\bno )$")


@dataclass(frozen=True)
class Branch:
    start: int
    end: int
    options: tuple[Condition, ...]
    """Several where attributes share a value, and the text does not say whose it is."""
    is_plain: bool
    """The word is unlikely to be meant in its everyday sense."""


@dataclass(frozen=True)
class TableWords:
    attributes: tuple[tuple[int, int, str], ...] = ()
    """Those named without a value, each after its start and end."""
    branches: tuple[Branch, ...] = ()
    rest: str = ""
    """The text with all that was recognised blanked out."""
    names_class: bool = False
    side: Condition | None = None
    """The first group of a split in two, such as `{low} | {medium, high}`."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, _, name in self.attributes))


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    return re.sub(r"[\s_?.\"'{}-]", "", name).casefold() or name


def _pattern(spellings: Iterable[str]) -> re.Pattern[str]:
    def one(spelling: str) -> str:
        parts = re.split(
            r"[\s_]+|(?<=\w)-(?=\w)|(?<=[a-z])(?=[A-Z])", spelling.strip("?. ") or spelling
        )
        body = r"[\s_-]{0,2}".join(map(re.escape, filter(None, parts)))
        if re.fullmatch(r"[A-Za-z]\d", spelling):
            body = rf"{spelling[0]}(?:_\{{{spelling[1]}\}}|_?{spelling[1]})"
        is_letter = len(spelling) == 1 and spelling.casefold() not in "ynft"
        body = f"(?-i:{body})" if is_letter else body
        return body + ("(?![A-Za-z]|(?<=\\d)\\.?\\d|(?<=ID)3)" if spelling[-1].isascii() else "")

    ordered = sorted(set(filter(str.strip, spellings)), key=lambda s: (-len(s), s))
    # `Ssunny` is what copying leaves of a subscript.
    edge = r"(?:(?<![A-Za-z])|(?<=\b(?-i:[SD]))(?=[a-z]{3})|(?![A-Za-z]))"
    # Most places are ruled out by their first letter.
    initials = re.escape("".join(sorted({(s.strip("?. _") or s)[0] for s in ordered}))) or " "
    words = "|".join(map(one, ordered)) or "(?!)"
    return re.compile(f"(?=[{initials}]){edge}(?:{words})", re.IGNORECASE)


def book_column(book: Book, table: Table, name: str) -> Column | None:
    """The column of a bundled table that a post calls by this name."""
    columns = (*table.attributes, table.target)
    return next((c for c in columns if folded(name) in map(folded, book.spellings(c.name))), None)


class Lexicon:
    def __init__(self, table: Table, numbering: str, books: Iterable[tuple[Book, Table]]) -> None:
        """`books` lend their spellings to columns and values that go by one of them."""
        self.table = table
        self._names: dict[str, str] = {}
        self._values: dict[str, dict[str, str]] = {}
        spellings = []
        lenders = list(books)
        for column in (*table.attributes, table.target):
            lent = [(b, c) for b, t in lenders if (c := book_column(b, t, column.name))]
            bare = _ORNAMENT.sub("", column.name)
            names = [column.name, bare, *(s for b, c in lent for s in b.spellings(c.name))]
            spellings += names
            self._names |= {folded(n): column.name for n in names if folded(n) not in self._names}
            self._names[folded(column.name)] = column.name
            self._values[column.name] = _value_spellings(column, lent)
        for name in (numbering, *_ID_NAMES):
            spellings.append(name)
            self._names.setdefault(folded(name), numbering)
        self._owners: dict[str, list[Condition]] = {}
        for column in table.attributes:
            for spelling, value in self._values[column.name].items():
                is_word = not re.fullmatch(r"[-+]?[\d.]*|[ynft]", spelling)
                owners = self._owners.setdefault(folded(spelling), []) if is_word else []
                if (condition := Condition(column.name, "in", (value,))) not in owners:
                    owners.append(condition)
                spellings += [spelling] * is_word
        self._any = _pattern(spellings)
        self._value_pattern = cache(lambda name: _pattern(self._values.get(name, ())))
        self.find = cache(self._find)

    def is_spoken_in(self, text: str) -> bool:
        """Whether a text names two attributes, or values of attributes, by telling words."""
        found = set()
        for match in self._any.finditer(text):
            if (word := folded(match[0])) in EVERYDAY:
                continue
            if self._names.get(word) in self._values:
                found.add(self._names[word])
            elif len(word) > 1:
                found.update(owner.values[0] for owner in self._owners.get(word, ())[:1])
            if len(found) > 1:
                return True
        return False

    def unabridged(self, arguments: str) -> str:
        """The `hum` of `Gain(S, hum)` is the one attribute with a word that begins so."""

        def spelt_out(word: re.Match[str]) -> str:
            # Chinese has no spaces to show where a word begins.
            edge = "(?:^|(?<=[ _-]))" if word[1].isascii() else ""
            start = re.compile(rf"{edge}(?i:{re.escape(word[1])})")
            names = [column.name for column in self.table.attributes if start.search(column.name)]
            is_known = not other_words(word[1]) or self._any.match(arguments, word.start())
            return names[0] if len(names) == 1 and not is_known else word[0]

        return _ARGUMENT.sub(spelt_out, arguments)

    def value(self, attribute: str, word: str) -> str | None:
        spellings = self._values.get(attribute, {})
        return next((v for s, v in spellings.items() if folded(s) == folded(word)), None)

    def label(self, word: str) -> str | None:
        """The class that a word such as `positive` or `正例` stands for."""
        labels = self.table.target.values
        for side in (POSITIVE, NEGATIVE):
            if word.casefold() in side and word not in labels:
                fitting = [label for label in labels if label.casefold() in side]
                return fitting[0] if len(fitting) == 1 else None
        return self.value(self.table.target.name, word)

    def _find(self, text: str) -> TableWords:
        attributes: list[tuple[int, int, str]] = []
        branches: list[Branch] = []
        rest, at, names_class = list(text), 0, False
        while found := self._any.search(text, at):
            start, at = found.span()
            word = folded(found[0])
            name = self._names.get(word)
            if name == self.table.target.name:
                names_class = True
                at = max([at, *(end for end, _ in self._values_after(name, text, at))])
            elif name and (branch := self._branch(name, text, start, at)):
                bound = self._bound_before(name, text, start)
                branches += filter(None, (bound, branch))
                start, at = (bound or branch).start, branch.end
            elif name and word == "root" and _TREE_ROOT.search(text, max(start - 4, 0), at + 5):
                continue
            elif name and (word not in EVERYDAY or word == folded(name) or len(text) < 24):
                attributes.append((start, at, name))
            elif word in self._owners and not _is_syllable(text, start, at):
                is_plain = word not in EVERYDAY and (len(word) > 1 or not word.isascii())
                options = tuple(self._owners[word])
                if denial := _DENIED.search(text, max(start - 12, 0), start):
                    options, start = tuple(map(self._without, options)), denial.start()
                branches.append(Branch(start, at, options, is_plain))
            if branches and branches[-1].end == at and (off := _SWITCHED_OFF.match(text, at)):
                last, at = branches.pop(), off.end()
                others = tuple(self._without(o) for o in last.options if o.operator == "in")
                branches.append(replace(last, end=at, options=others))
            rest[start:at] = " " * (at - start)
        mentions = TableWords(tuple(attributes), tuple(branches), "".join(rest), names_class)
        split = self._as_split(mentions, text) or self._as_abridged_split(mentions, text)
        return split or _paired(mentions)

    def _as_abridged_split(self, found: TableWords, text: str) -> TableWords | None:
        """`{S} | {M, div}`. Where some members are values and the others are not understood, the
        split is not known."""
        sets = next((s for s in _TWO_SETS.finditer(text) if "{" in s[0]), None)
        if not sets:
            return None
        start, end = sets.span()
        others = tuple(branch for branch in found.branches if not start <= branch.start < end)
        sides = [list(map(folded, re.split("[,、]", members))) for members in sets.groups()]
        for column in (c for c in self.table.attributes if isinstance(c, Nominal)):
            first, second = (
                [v for word in words for v in column.values if folded(v).startswith(word)]
                for words in sides
            )
            if sorted(first + second) == sorted(column.values) and first and second:
                return replace(
                    found,
                    attributes=(*found.attributes, (start, end, column.name)),
                    branches=others,
                    rest=found.rest[:start] + " " * (end - start) + found.rest[end:],
                    side=Condition(column.name, "in", tuple(first)),
                )
        is_partly_known = len(found.branches) > len(others) + 1
        unknown = Branch(start, end, (), True)
        return replace(found, branches=(*others, unknown)) if is_partly_known else None

    def _without(self, condition: Condition) -> Condition:
        column = self.table.column(condition.attribute)
        assert isinstance(column, Nominal)
        return condition._replace(
            values=tuple(v for v in column.values if v not in condition.values)
        )

    def _as_split(self, found: TableWords, text: str) -> TableWords | None:
        for column in self.table.attributes if len(found.branches) > 1 else ():
            own = [(b, c) for b in found.branches for c in b.options if c.attribute == column.name]
            values = [value for _, condition in own for value in condition.values]
            parts = [
                index + 1
                for index, ((first, _), (second, _)) in enumerate(pairwise(own))
                if _BETWEEN_GROUPS.fullmatch(text, first.end, second.start)
            ]
            if len(parts) == 1 and len(values) > 2 and sorted(values) == sorted(column.values):
                group = {value for _, condition in own[: parts[0]] for value in condition.values}
                return replace(
                    found,
                    attributes=(*found.attributes, (own[0][0].start, own[-1][0].end, column.name)),
                    branches=tuple(b for b in found.branches if b not in dict(own)),
                    side=Condition(column.name, "in", tuple(v for v in values if v in group)),
                )
        return None

    def _values_after(self, name: str, text: str, at: int) -> Iterator[tuple[int, str]]:
        gap = _LINK.match(text, at)
        while gap and (found := self._value_pattern(name).match(text, gap.end())):
            # In 有工作是最优特征, 是 is the verb.
            if len(found[0]) == 1 and not gap[0] and text[found.end() : found.end() + 1].isalpha():
                return
            yield found.end(), self.value(name, found[0]) or ""
            gap = _ALSO.match(text, found.end())

    def _bound_before(self, name: str, text: str, start: int) -> Branch | None:
        """The `30 <` of `30 < age ≤ 40`."""
        column = self.table.column(name)
        found = _BOUND_BEFORE.search(text, max(start - 36, 0), start)
        if not (found and isinstance(column, Continuous)):
            return None
        side = _side(column, found[2].translate(str.maketrans("≤≥<>", "≥≤><")), found[1])
        return side and Branch(found.start(), start, (side,), True)

    def _branch(self, name: str, text: str, start: int, end: int) -> Branch | None:
        column = next((c for c in self.table.attributes if c.name == name), None)
        if isinstance(column, Continuous) and (found := _COMPARISON.match(text, end)):
            side = _side(column, found[1], found[2])
            return Branch(start, found.end(), (side,), True) if side else None
        if not isinstance(column, Nominal):
            return None
        if ordered := _ORDERED.match(text, end):
            # The order of the values is the author's, so the side is not known.
            ends = [last for last, _ in self._values_after(name, text, ordered.end())]
            return Branch(start, ends[-1], (), True) if ends else None
        following = list(self._values_after(name, text, end))
        values = {value for _, value in following}
        link = _LINK.match(text, end)
        if following and link and link["other"]:
            values = set(column.values) - values
        elif not following and _NEGATED.search(text[:start][-4:]) and self.value(name, "no"):
            values = {self.value(name, "no") or ""}
        if not values or not values < set(column.values):
            return None
        condition = Condition(name, "in", tuple(v for v in column.values if v in values))
        return Branch(start, following[-1][0] if following else end, (condition,), True)


def _is_syllable(text: str, start: int, end: int) -> bool:
    """The 中 of 其中 is no value, nor the t of `t = 2.5`, nor the f that numbers an item."""
    is_in_word = re.search(IDEOGRAPH * 2, text[max(start - 1, 0) : end + 1])
    is_item = text[:start] in ("", "(") and text[end : end + 1] == ")"
    is_variable = re.match(r" ?= ?-?\d", text[end : end + 6])
    return end - start == 1 and bool(
        is_in_word or (text[start].islower() and (is_item or is_variable))
    )


def _value_spellings(column: Column, lent: list[tuple[Book, Column]]) -> dict[str, str]:
    if not isinstance(column, Nominal) or len(column.values) > MAX_VALUES_SOUGHT:
        return {}
    groups = [YES.split("|"), NO.split("|")]
    for book, original in lent:
        if isinstance(original, Nominal):
            groups[:0] = (book.spellings(original.name, value) for value in original.values)
    spellings: dict[str, str] = {}
    for value in column.values:
        group = next((g for g in groups if folded(value) in map(folded, g)), [])
        spellings |= dict.fromkeys(group, value)
        spellings[re.sub(r"^([≤≥<>])", r"\1 ", value)] = value
    own = {value: value for value in column.values}
    return own | spellings | own


def _side(column: Continuous, sign: str, number: str) -> Condition | None:
    """`< 80` leaves out the rows with 80, so it is the cut below them. So does `< 1.73`, where
    that is a row's 1.7286 as a program prints it."""
    values, value = column.values, Fraction(number)
    half = Fraction(1, 2 * 10 ** len(number.partition(".")[2])) if "." in number else 0
    at = bisect_left(values, value - half)
    is_a_value = (
        at < len(values) and values[at] <= value + half and value not in _middles(values, at)
    )
    if not (is_a_value or values[0] <= value <= values[-1]):
        return None
    if is_a_value and sign in ("<", "≥", "小于", "大于等于"):
        number = decimal_text((values[at - 1] + values[at]) / 2 if at else values[0] - 1)
    elif is_a_value and values[at] != value:
        number = decimal_text(values[at])
    return Condition(
        column.name, ">" if sign in (">", "≥", "大于", "大于等于") else "<=", (number,)
    )


def _middles(values: Sequence[Fraction], at: int) -> list[Fraction]:
    return [(low + high) / 2 for low, high in pairwise(values[max(at - 1, 0) : at + 2])]


def _paired(found: TableWords) -> TableWords:
    """In `Ent(high, humidity)` the attribute only says whose value it is."""
    branches, taken = [], set()
    for branch in found.branches:
        near = {n for start, end, n in found.attributes if start - 4 <= branch.end <= end + 16}
        own = tuple(option for option in branch.options if option.attribute in near)
        if len(own) == 1 and len(found.branches) == 1:
            branch = Branch(branch.start, branch.end, own, True)
            taken.add(own[0].attribute)
        branches.append(branch)
    attributes = tuple(mention for mention in found.attributes if mention[2] not in taken)
    return replace(found, attributes=attributes, branches=tuple(branches))


def lenders(table: Table, bundled: dict[str, Table]) -> list[tuple[Book, Table]]:
    """The books with which a table shares the name of an attribute."""
    return [
        (book, bundled[book.tables[0]])
        for book in BOOKS
        if any(book_column(book, bundled[book.tables[0]], c.name) for c in table.attributes)
    ]
