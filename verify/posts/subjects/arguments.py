"""What a figure's name points to: `Gain(S_sunny, Wind)`, `Ent(D̃²)`, `the entropy of Rain`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from verify.checking.claims import Condition
from verify.data.table import Continuous, Nominal
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.aliases import ATTRIBUTE_ALIAS, SUBSET_ALIAS, alias_key
from verify.posts.subjects.scene import ROOT_WORDS, SIDE, Scene
from verify.posts.subjects.tables.survey import MAX_BRANCHES

_OTHERS = re.compile(r"(?i)other|rest\b|\bnot\b|其[他余它]|≠")
_NUMBER = re.compile(r"(?:[,;=≤>] *|at |^ ?\()(-?\d{1,12}(?:\.\d{1,20})?) *(?:\)|$|,)")
_CUT_OF_A_ROW = re.compile(r"\bt = (-?\d{1,12}(?:\.\d{1,20})?)")
_SPLIT_AT = re.compile(r"(?i)\b(?:split|cut) (?:at|in) (-?\d{1,12}\.\d{1,20})")
_ROW_ALONE = re.compile(r"(?i)(?:gini|gain|entropy|\W)*(\d{1,12}\.\d{1,20})\W*")
_COMPARED = re.compile(r"(?i)(?:[<≤]|小于(?:等于)?|less than|below) *(-?\d{1,12}(?:\.\d{1,20})?)")
_CUT_ALONE = re.compile(r" ?\((?:s ?= ?)?-?[\d.]+\)")
_VALUE_NUMBER = re.compile(r" *= *(\w{1,8})")
_VALUE = re.compile(r" *[=,][ \"'{]*([^\W\d][\w -]{0,24})")
_WHOLE = re.compile(
    r"(?i)(?<![A-Za-z])(?:(?-i:[DSTYC])|parent|root|data ?set|data|total|all|before|target|class"
    r"|labels?|node|system|decision)(?![A-Za-z])|数据集|样本集|父[结节]点|根[结节]点|划分前|总"
)
_LONE_SET = re.compile(r"^ ?\([SD](?=[),|])")
_PLACEHOLDER = re.compile(r"(?<=[,|_{]) ?A(?=[)}(])")
"""The A of a column `Gain(D, A)`, whose rows name the attributes."""
_OF_SOME_ATTRIBUTE = re.compile(r"_\{?[Aa]\}? ?\(")
_BEFORE = re.compile(r"(?i)(?:entropy|gini|impurity)\w* (?:before|of the parent)|[分裂]之?前的")
_GAIN_OF_A_STRANGER = re.compile(
    r"(?i:gain(?: ratio)? (?:of|for) (?!th|it|a\b|each|split)[a-z]{3})"
    r"|第 ?\d+ ?[个列]|(?i:feature|column) #?\d"
    r"|[^\W\d它其时后此的性征点分应到来个段样](?<![A-Za-z])的(?:信息)?增益"
)
"""A name that the table lacks, and no word such as `this split` or 该属性."""
_FILLER = re.compile(
    r"(?i)(?<![A-Za-z])(?:[astv]|(?-i:A)|after|split|weighted|index|children|of|for|the"
    r"|and|when|given|where|with|on|in)(?![A-Za-z])"
    r"|[\W\d_]|[ρ∑γ]|[rp](?=_)"
)


@dataclass
class Arguments:
    attributes: list[str] = field(default_factory=list)
    branches: list[Condition] = field(default_factory=list)
    """In the order of a path."""
    possible: list[Condition] = field(default_factory=list)
    """The meanings of a value that several attributes have."""
    side: Condition | None = None
    is_subset: bool = False
    """It is about a part of the node that has a number or a side, and no name."""
    is_halved: bool = False
    """Its row names a binary split, and its column one of the two sides."""
    is_second_half: bool = False
    is_whole: bool = False
    is_root: bool = False
    is_known_only: bool = False
    is_numbered: bool = False
    """Its attribute is only taken to be the one at that place in the table, as A₂ is."""
    is_foreign: bool = False
    """It holds a word that the table does not have."""


def arguments_of(about: str, scene: Scene, *, is_symbol: bool, is_cell: bool = False) -> Arguments:
    # The S of H(S) is the whole set, even where some attribute has that value.
    about = _LONE_SET.sub("(all", about) if is_symbol else about
    if is_cell and _PLACEHOLDER.search(about):
        row = _PLACEHOLDER.sub("", about, count=1)
        is_named = any(column.name in row for column in scene.candidate.table.attributes)
        about = row if is_named else about
    about = ATTRIBUTE_ALIAS.sub(lambda alias: _spelt_out(alias, scene, is_symbol), about)
    about = scene.lexicon.unabridged(about) if is_symbol else about
    found = scene.lexicon.find(about)
    said = Arguments(found.names, side=found.side, is_known_only="~" in about or "\u0303" in about)
    for branch in found.branches:
        is_own = any(option.attribute == scene.attribute for option in branch.options)
        is_alone = not other_words(found.rest)
        if not (branch.is_plain or is_symbol or (is_own and is_alone)):
            continue
        is_class = scene.lexicon.label(about[branch.start : branch.end]) is not None
        if (condition := scene.condition_of(branch)) and (is_own or not is_class):
            said.branches.append(condition)
        else:
            said.possible += branch.options
    said.branches = [c for c in _merged(said.branches) if not _lists_every_value(c, scene)]
    rest = _read_subsets(found.rest, said, scene)
    rest = _read_aliases(rest, said, scene, is_symbol)
    _read_values(about, found.attributes, said, scene)
    if not is_symbol and _BEFORE.search(found.rest):
        said.attributes = []
    attribute = said.attributes[0] if len(said.attributes) == 1 else scene.attribute
    asked = _COMPARED.search(rest) if is_cell else None
    is_cut = asked or (is_cell and "t = " in rest) or _CUT_ALONE.fullmatch(rest)
    asked = asked or _SPLIT_AT.search(rest) or (_ROW_ALONE.fullmatch(rest) if is_cell else None)
    is_cut = is_cut or asked
    if len(scene.continuous) == 1 and not said.attributes and is_cut:
        attribute = scene.continuous[0]
    column = scene.survey.columns.get(attribute or "")
    if isinstance(column, Continuous) and (
        number := asked or _CUT_OF_A_ROW.search(rest) or _NUMBER.search(rest)
    ):
        is_within = column.values[0] <= Fraction(number[1]) <= column.values[-1]
        said.side = Condition(column.name, "<=", (number[1],)) if is_within else None
    said.is_halved = is_cell and bool(said.is_subset or SIDE.search(rest) or _OTHERS.search(rest))
    said.is_second_half = SUBSET_ALIAS.findall(found.rest) == ["2"] or bool(_OTHERS.search(rest))
    if (side := SIDE.search(rest)) and not said.branches:
        rest = SIDE.sub("", rest)
        cut = said.side or scene.side
        said.is_subset = True
        if cut and cut.operator != "in":
            said.branches = [Condition(cut.attribute, "<=" if side["low"] else ">", cut.values)]
    elif said.side and said.is_halved and not said.branches and not said.attributes:
        said.branches = [said.side]
    elif said.side and not said.attributes and not said.is_subset:
        said.attributes = [said.side.attribute]
    said.is_root = bool(ROOT_WORDS.search(found.rest))
    said.is_whole = found.names_class or said.is_root or bool(_WHOLE.search(rest))
    unknown = _FILLER.sub("", _WHOLE.sub("", rest))
    is_unnamed_cell = is_cell and not (said.attributes or said.branches or said.is_whole)
    said.is_foreign = bool(unknown) and (is_symbol or is_unnamed_cell)
    if not (is_symbol or said.attributes or said.branches):
        said.is_foreign |= bool(_GAIN_OF_A_STRANGER.search(rest))
    # `Gain_MDL(D, a)` over a column is another quantity, whichever attribute its row names.
    said.is_foreign |= is_cell and bool(re.match(r"_\{?[A-Za-z]{3}\w*\}?\(", rest))
    # The A of `H_A(D)` stands for an attribute, though none be named.
    is_unnamed = is_symbol and not (said.attributes or said.branches)
    said.is_foreign |= is_unnamed and bool(_OF_SOME_ATTRIBUTE.match(about))
    # A threshold, for an attribute that the table has as nominal.
    is_nominal = isinstance(column, Nominal) and bool(said.attributes)
    said.is_foreign |= is_nominal and bool(re.search(r"\d\.\d", found.rest))
    # A row may name a range that is no value of the table's.
    said.is_foreign |= is_cell and not said.side and bool(re.search(r"\d ?[-–~] ?\d", found.rest))
    # A comparison that was not understood, such as a threshold outside the attribute's values.
    compared = re.findall(r"[≤≥<>] *(\d[\d.]*)", found.rest)
    said.is_foreign |= not said.side and not set(compared) <= set(
        scene.side.values if scene.side else ()
    )
    said.is_foreign |= any(not branch.options for branch in found.branches)
    # `touch = stiff`, where that is another attribute's value.
    said.is_foreign |= any(
        re.fullmatch(r" ?= ?", about[end : branch.start])
        for _, end, _ in found.attributes
        for branch in found.branches
    )
    return said


def _merged(conditions: list[Condition]) -> list[Condition]:
    """`{low, medium}` is one branch."""
    merged: list[Condition] = []
    for condition in conditions:
        last = merged[-1] if merged else None
        if last and last.attribute == condition.attribute and condition.operator == "in":
            values = tuple(dict.fromkeys(last.values + condition.values))
            merged[-1] = Condition(last.attribute, "in", values)
        else:
            merged.append(condition)
    return merged


def _lists_every_value(condition: Condition, scene: Scene) -> bool:
    column = scene.survey.columns[condition.attribute]
    return isinstance(column, Nominal) and 1 < len(column.values) == len(condition.values)


def _read_subsets(rest: str, said: Arguments, scene: Scene) -> str:
    for number in SUBSET_ALIAS.findall(rest):
        said.is_subset = True
        bound = scene.subsets.get(number)
        if bound and not said.branches and not said.attributes:
            said.branches.append(bound)
    return SUBSET_ALIAS.sub("", rest)


def _read_values(
    about: str, named: Sequence[tuple[int, int, str]], said: Arguments, scene: Scene
) -> None:
    """`age = 1` is a value under a code of the author's, and so may be any."""
    for _, end, name in named:
        column = scene.survey.columns[name]
        if isinstance(column, Nominal) and _VALUE_NUMBER.match(about, end) and not said.possible:
            said.possible += [Condition(name, "in", (v,)) for v in column.values[:MAX_BRANCHES]]


def _attribute_of(alias: re.Match[str], scene: Scene, is_symbol: bool) -> str | None:
    """Without a definition, A₂ is the second attribute."""
    attributes, name = scene.candidate.table.attributes, scene.aliases.get(alias_key(alias))
    is_numbered = is_symbol and alias[1] and alias[0][0] in "Aa"
    if not name and is_numbered and 0 < int(alias[1]) <= len(attributes):
        return attributes[int(alias[1]) - 1].name
    return name


def _spelt_out(alias: re.Match[str], scene: Scene, is_symbol: bool) -> str:
    """`A₁ = young` is a branch, as `age = young` is."""
    name, value = _attribute_of(alias, scene, is_symbol), _VALUE.match(alias.string, alias.end())
    return name if name and value and scene.lexicon.value(name, value[1]) else alias[0]


def _read_aliases(rest: str, said: Arguments, scene: Scene, is_symbol: bool) -> str:
    for alias in ATTRIBUTE_ALIAS.finditer(rest) if not said.attributes else ():
        name = _attribute_of(alias, scene, is_symbol)
        if not name or name in said.attributes or (alias[0] == "A" and not is_symbol):
            continue
        said.attributes.append(name)
        said.is_numbered |= alias_key(alias) not in scene.aliases
        end = alias.end()
        column, value = scene.survey.columns[name], _VALUE_NUMBER.match(rest, end)
        if value and isinstance(column, Nominal):
            # Which value has which number is the author's to say. If it is not said, all are tried.
            coded = scene.codes.get((name, value[1]))
            values = [coded] if coded else column.values[:MAX_BRANCHES]
            said.possible += [Condition(name, "in", (v,)) for v in values]
            end = value.end()
        rest = rest[: alias.start()] + " " * (end - alias.start()) + rest[end:]
    return rest
