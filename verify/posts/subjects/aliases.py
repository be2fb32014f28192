"""Short names that a post defines: D₁ for a branch, A₂ for an attribute, 3 for a value."""

import re
from collections.abc import Callable, Iterator

from verify.checking.claims import Condition
from verify.posts.subjects.tables.lexicon import Branch, Lexicon, TableWords

SUBSET_ALIAS = re.compile(r"(?<![A-Za-z])~?[DST]\u0303? ?[_^]? ?\{?(\d{1,2})\}?(?!\d)")
ATTRIBUTE_ALIAS = re.compile(
    r"(?<![A-Za-z])(?:[AaXxFf] ?[_^]? ?\{?(\d{1,2})\}?(?!\d)"
    r"|[A-CE-RU-Z](?![A-Za-z\d_^])(?<!H(?=\()))"
)
_CLAUSE = re.compile(r"(?:[^,;。(){}]|[({][^(){}]{0,80}[)}]|[(){}])+")
_LISTED_ALIAS = re.compile(r"(?<![A-Za-z])([A-Za-z])[\W_]{0,4}\d\}?\s*,(?=\W{0,3}\1[\W_]{0,4}\d)")
_STANDS_FOR = r"(?:分别)?(?:表示|代表)|\b(?:stand for|denote|represent)"
_CODES = re.compile(rf"(\d(?: ?[,、] ?\d)+) ?(?:{_STANDS_FOR})([^\d。;]{{2,80}})")
_CODE_LIST = re.compile(r"([^,;。:()]{1,30})\(((?: ?\d ?[=:-]? ?[^\W\d]+[,、;]?){2,9})\)")
_CODE = re.compile(r"(\d)\W*([^\W\d]+)")
_BETWEEN_VALUES = re.compile(r"[、,和与及\"]|\band\b")


def alias_key(found: re.Match[str]) -> str:
    return found[0][0].upper() + (found[1] or "")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """The whole, then each clause but those in a list, as in `D₁, D₂ stand for a, b`."""
    yield 0, len(text)
    in_lists = {found.end() for found in _LISTED_ALIAS.finditer(text)}
    clauses = (clause.span() for clause in _CLAUSE.finditer(text))
    yield from ((start, end) for start, end in clauses if in_lists.isdisjoint((start, end + 1)))


def subsets_defined(
    text: str, found: TableWords, condition_of: Callable[[Branch], Condition | None]
) -> dict[str, Condition]:
    """`青绿 (D₁)`, `D1 = {low, medium}`."""
    defined: dict[str, Condition] = {}
    for start, end in _spans(text) if found.branches else ():
        subsets = list(dict.fromkeys(SUBSET_ALIAS.findall(found.rest, start, end)))
        named = [condition_of(b) for b in found.branches if start <= b.start < end]
        is_set = "{" in SUBSET_ALIAS.sub("", text[start:end])
        if len(subsets) == 1 and len(named) > 1 and all(named) and is_set:
            named = [_joined(list(filter(None, named)))]
        if len(subsets) == len(named) and all(named):
            defined |= dict(zip(subsets, filter(None, named), strict=True))
    return defined


def _joined(conditions: list[Condition]) -> Condition | None:
    if len({(c.attribute, c.operator) for c in conditions}) > 1 or conditions[0].operator != "in":
        return None
    return Condition(conditions[0].attribute, "in", tuple(v for c in conditions for v in c.values))


def attributes_defined(text: str, found: TableWords) -> dict[str, str]:
    """`A1, A2 stand for age, job`, `age (A)`."""
    defined: dict[str, str] = {}
    for start, end in _spans(text) if found.attributes else ():
        aliases = [alias_key(alias) for alias in ATTRIBUTE_ALIAS.finditer(found.rest, start, end)]
        names = [name for first, _, name in found.attributes if start <= first < end]
        if re.search(_STANDS_FOR, text[start:end]):
            aliases = aliases[:-1] if found.names_class and aliases[len(names) :] else aliases
        else:
            aliases = [alias for alias in aliases if alias[1:] or alias in "ABCEF"]
        if len(aliases) == len(names) and (len(names) > 1 or end - start < 40):
            defined |= dict(zip(aliases, names, strict=True))
    return defined


def codes_defined(text: str, lexicon: Lexicon) -> dict[tuple[str, str], str]:
    """`1, 2 表示有工作的值为是和否`, `job (1 = yes, 2 = no)`: each attribute's numbered values."""
    defined: dict[tuple[str, str], str] = {}
    for found in _CODE_LIST.finditer(text) if "(" in text else ():
        for name in lexicon.find(found[1]).names[-1:]:
            coded = ((code, lexicon.value(name, word)) for code, word in _CODE.findall(found[2]))
            defined |= {(name, code): value for code, value in coded if value}
    for found in _CODES.finditer(text):
        subject, _, listed = found[2].replace(":", "为").partition("为")
        mentions = lexicon.find(subject)
        words = [word.strip() for word in _BETWEEN_VALUES.split(listed or subject)]
        codes = re.findall(r"\d", found[1])
        for name in mentions.names or [column.name for column in lexicon.table.attributes]:
            # The first value may have its attribute's name in front.
            first = (lexicon.value(name, words[0][at:]) for at in range(len(words[0])))
            others = (lexicon.value(name, word) for word in words[1:] if word)
            values = list(filter(None, (next(filter(None, first), None), *others)))
            if len(values) == len(codes):
                defined |= {(name, code): value for code, value in zip(codes, values, strict=True)}
    return defined
