"""Figures against the counts that the post itself states, in its sentences, lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from math import gcd

from verify.checking.claims import Calculation, Claim, Reference
from verify.exact import Rational
from verify.formulas.shapes import Shape, roughly, shares_of
from verify.formulas.syntax import Base
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import IMPURITIES, Measure, decreased_in
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_groups import CountedNode, Group
from verify.posts.subjects.count_tables import CountTables, key_words
from verify.posts.subjects.count_values import (
    CountedValue,
    parts_of,
    reference_to,
    with_sizes_for_counts,
    with_unknown_rows,
)
from verify.posts.subjects.interpreter import FAMILIES, OF_SHAPE
from verify.posts.subjects.miscounts import counted_otherwise
from verify.trees.quantities import IMPURITIES as NODE_QUANTITIES
from verify.trees.quantities import Quantity
from verify.trees.working import IN_BITS

_BASES: tuple[Base, ...] = (2, "e", 10)
_ALTERNATIVES = 3
"""Each is judged exactly, and more than a few never differ."""
_OF_A_SPLIT = {Measure.GAIN_RATIO: Quantity.GAIN_RATIO, Measure.SPLIT_INFO: Quantity.SPLIT_INFO}
_TOTAL = re.compile(r"(?i)total|sum\b|[合总]计")
_OVER_BRANCHES = re.compile(_TOTAL.pattern + "|[|,;]")
_OF_AN_ATTRIBUTE = re.compile(r"(?i)attribute|feature|特征|属性")


@dataclass(frozen=True)
class _Lead:
    group: Group
    is_proved: bool
    is_alone: bool = False
    """No other counts can be meant: they stand in its row, or under its name."""


def references_to_counts(
    result: Result, index: int, tables: CountTables, impurity: Measure, base: Base
) -> tuple[Reference, ...]:
    """`impurity` and `base` are those that the post has been using."""
    stated, others = _quantities(result, impurity)
    nodes, groups = tables.nodes_near(index), tables.groups_near(index)
    loose = [Group((node,)) for node in tables.loose.get(index, ())]
    is_impurity = bool(stated) and stated[0] in (*NODE_QUANTITIES, Quantity.SPLIT_INFO)
    if is_impurity and (node := counted_otherwise(result, index, tables)):
        option = CountedValue(stated[0], Group((node,)), base if stated[0] in IN_BITS else 2)
        if option.quantity is Quantity.SPLIT_INFO:
            option = option._replace(group=Group((node,), given=tuple((n,) for n in node.counts)))
        is_sized = sum(result.counts) == node.size
        return (replace(reference_to(option, is_likely=True), is_of_its_size=is_sized),)
    if not (result.digits and (nodes or loose)):
        return ()
    if not stated:
        return _for_a_nameless_figure(result, nodes, groups, impurity)
    is_node = stated[0] in NODE_QUANTITIES
    lead = _own_node(result, index, tables) if is_node else _own_group(result, index, tables)
    groups = [group for group in groups if group.is_whole or tables.is_last(group, index)]
    groups = [group for group in groups if not tables.is_anothers(group, index, result)]
    singles = [Group((node,)) for node in nodes] + [group.pooled for group in groups]
    singles += filter(None, (n.as_part_of_whole for n in nodes[:2] if result.digits.is_telling))
    lead = None if result.position and not is_node else lead
    if lead and lead.is_alone:
        own = [group for group in singles if group.nodes == lead.group.nodes]
        singles, groups = (own, groups) if is_node else (singles, [lead.group])
    elif is_node and (worked := _nodes_worked(result, index, nodes)):
        singles = [Group((node,)) for node in worked]
        lead = lead if lead and lead.is_proved else _Lead(singles[0], is_proved=False)
    options = [
        CountedValue(quantity, group, other)
        for other in dict.fromkeys((base, *_BASES))
        for quantity in (*stated, *others)
        if other == 2 or quantity in IN_BITS
        for group in (
            *([lead.group] if lead and (quantity in NODE_QUANTITIES) == is_node else []),
            *(singles if quantity in NODE_QUANTITIES else groups),
        )
        if quantity in stated
        or quantity in NODE_QUANTITIES
        or group.is_whole
        or not group.nodes[0].is_stated
    ]
    fitting = [
        o
        for o in options
        if _fits(result, o, lead, is_usual=o.base in (2, base) and o.quantity in stated)
    ]
    found = [reference_to(option) for option in list(dict.fromkeys(fitting))[:_ALTERNATIVES]]
    if lead:
        option = CountedValue(stated[0], lead.group, base if stated[0] in IN_BITS else 2)
        is_proved = lead.is_proved and not any(_obstacles(result, index, option, tables))
        # Of a 0 or a 1, texts say in general what it means. And 1 and 0 are the classes' codes.
        is_general = not (result.digits.is_telling or result.workings or result.grid is not None)
        is_general = is_general and not tables.is_in_sentence(lead.group, index)
        is_general |= lead.group.size == 1 and not result.workings and result.grid is None
        total = result.outline.total
        is_likely = not result.caption.is_loose and (
            not result.is_sound or (total == lead.group.size and lead.is_proved)
        )
        # The shares of an impurity, right below counts that have had none, should be theirs.
        is_impurity = result.outline.shape in (Shape.ENTROPY, Shape.GINI) and is_node
        is_likely |= (
            is_impurity and lead.is_proved and result.block - lead.group.nodes[-1].block < 2
        )
        is_likely &= is_node or len(list(filter(None, lead.group.pooled.counts[0]))) > 1
        # A working of other weights may come near these counts by chance.
        if not is_general and (is_likely or not result.is_sound or total == lead.group.size):
            found.append(reference_to(option, is_proved=is_proved, is_likely=is_likely))
    if not (fitting or result.workings or any(r.is_likely for r in found)):
        rivals = [CountedValue(stated[0], group) for group in loose if is_node]
        rivals += (o for o in options if o.quantity in stated and o.group.is_fresh(result))
        usual = {option.value: option for option in rivals if option.base in (2, base)}
        near = (o for value, o in usual.items() if result.digits.is_a_digit_from(value, len(usual)))
        found += [reference_to(option, is_likely=True) for option in list(near)[:1]]
    return tuple(found)


def _nodes_worked(result: Result, index: int, nodes: Sequence[CountedNode]) -> list[CountedNode]:
    """The stated counts whose shares its working shows, unless it may be copied from an earlier
    one. Against these two witnesses, a result that fits other counts does so by chance."""
    if not result.workings or result.outline.shape not in (Shape.ENTROPY, Shape.GINI):
        return []
    shares = sorted(filter(None, map(roughly, shares_of(result.outline.workings[0]))))
    alike = [n for n in nodes if sorted(float(c / n.size) for c in n.counts if c) == shares]
    is_copied = any(not node.is_stated and node.index < index for node in alike)
    return [] if is_copied else [node for node in alike if node.is_stated]


def _for_a_nameless_figure(
    result: Result, nodes: Sequence[CountedNode], groups: Sequence[Group], impurity: Measure
) -> tuple[Reference, ...]:
    """Three digits tell what it is, among the few things that the last counts give."""
    digits = result.digits
    if not digits or digits.significant < 3 or result.workings or result.caption.measure:
        return ()
    at_node, *of_split = FAMILIES[impurity][0]
    singles = [Group((node,)) for node in nodes[:_ALTERNATIVES]]
    options = [CountedValue(at_node, group) for group in singles if group.is_fresh(result)]
    for group in [group for group in groups if group.is_fresh(result)][:1]:
        options += (CountedValue(quantity, group) for quantity in of_split)
    fitting = [reference_to(option) for option in options if digits.fits(option.value)]
    options = [o for o in options if _is_a_split(o.group) or not o.group.nodes[1:]]
    near = (option for option in options if digits.is_a_digit_from(option.value, len(options)))
    return tuple(fitting[:1] or [reference_to(option, is_likely=True) for option in near][:1])


def _is_a_split(group: Group) -> bool:
    """Four or more rows of one size are rather the sides of one cut after another."""
    sizes = [node.size for node in group.nodes]
    return group.is_whole and (len(set(sizes)) > 1 or not sizes[3:])


def _quantities(result: Result, impurity: Measure) -> tuple[list[Quantity], list[Quantity]]:
    """What its name says that it is, and what else posts mean by that name."""
    caption, shape = result.caption, result.outline.shape
    measure = caption.measure or (OF_SHAPE[shape] if shape else None)
    if measure in _OF_A_SPLIT:
        return [_OF_A_SPLIT[measure]], []
    named = [m for m in (*caption.measures, decreased_in(caption.name)) if m in IMPURITIES]
    if re.search("(?i)info|IG|信息", caption.name) and not named:
        named = [Measure.ENTROPY] * (impurity is Measure.ENTROPY)
    own = result.impurity or next(iter(named), None) if not caption.is_any_impurity else None
    own = own if own in IMPURITIES else impurity if impurity in IMPURITIES else Measure.ENTROPY
    rest = [
        FAMILIES[m][0]
        for m in IMPURITIES[:2]
        if m is not own and (caption.is_any_impurity or not named)
    ]
    at_node, average, decrease = FAMILIES[own][0]
    if measure is Measure.GAIN:
        # Some call the weighted Gini a gain, but nobody calls it a decrease.
        may_be_average = own is Measure.GINI and not caption.is_loose
        return [decrease], [family[2] for family in rest] + [average] * may_be_average
    if measure not in (*IMPURITIES, Measure.IMPURITY):
        return [], []
    others = [quantity for family in rest for quantity in family[:2]]
    if shape in (Shape.ENTROPY, Shape.GINI):
        return [at_node], [Quantity.SPLIT_INFO]
    if (
        caption.is_averaged
        or shape is Shape.AVERAGE
        or (caption.is_symbol and "|" in caption.about)
    ):
        return [average], [at_node, *others]
    return [at_node], [average, decrease, Quantity.SPLIT_INFO, *others]


def _fits(result: Result, option: CountedValue, lead: _Lead | None, *, is_usual: bool) -> bool:
    digits = result.digits
    assert digits
    is_lead = lead is not None and option.group == lead.group
    if result.counts and not _may_be_reduced(option.group.size, result.counts):
        return False
    if result.is_sound and not is_lead and (result.outline.total or 0) > option.group.size:
        return False
    if not digits.is_telling:
        # A 0 or a 1 is right for too much, so its counts must be its own or just before it.
        is_beside = is_lead or option.group.is_fresh(result)
        return is_beside and option.base == 2 and digits.fits(option.value)
    is_own = is_usual and (is_lead or option.group.size == result.outline.total)
    if is_own:
        return digits.nears(option.value)
    return digits.fits(option.value) and (is_usual or digits.significant > 2 or is_lead)


def _may_be_reduced(size: Rational, shown: Sequence[int]) -> bool:
    """2/3 may be of six rows, but 2/8 is of eight."""
    return size == sum(shown) or (gcd(*shown) == 1 and size % sum(shown) == 0)


def _own_node(result: Result, index: int, tables: CountTables) -> _Lead | None:
    """The counts in its row or sentence, under its name, or the only ones that still lack it."""
    waiting = tables.waiting(index, result.caption.measure)
    if result.position and len(waiting) == result.position[1]:
        waiting = [waiting[result.position[0]]]
    words = key_words(result.caption.about) if result.caption.measure else frozenset()
    beside = [node for node in waiting if node.block == result.block]
    if result.grid is not None and beside:
        about = result.caption.about
        is_sum = _TOTAL.search(about) or (
            _OVER_BRANCHES.search(about) and tables.is_total(beside[-1])
        )
        is_plain = not (is_sum or beside[1:])
        own = beside[0]
        return _Lead(Group((own,)), own.is_certain and is_plain, is_alone=is_plain)
    nodes = [node for node in tables.nodes_near(index) if node.is_stated]
    if words and (named := [node for node in nodes if node.words and words <= node.words]):
        latest = [node for node in named if node in tables.last_list(index)]
        # Counts in its own line outweigh a word that it shares with earlier ones.
        if len(latest) == 1 and (latest[0] in beside or not beside):
            is_open = result.caption.is_loose or tables.is_past(latest[0], index)
            is_open |= result.caption.is_symbol and "," in result.caption.about
            return _Lead(Group((latest[0],)), latest[0].is_certain and not is_open, True)
    if len(waiting) == 1 and not tables.follow(index):
        group, about = Group((waiting[0],)), result.caption.about * result.caption.is_symbol
        is_tied = not _OVER_BRANCHES.search(about) and tables.is_tied(group, index, words)
        is_tied &= not _OF_AN_ATTRIBUTE.search(result.caption.about)
        if is_tied or waiting[0].is_certain:
            is_beside = is_tied and waiting[0].block == result.block and bool(waiting[0].counts[1:])
            return _Lead(group, is_tied and waiting[0].is_certain, is_alone=is_beside)
    guess = tables.in_turn(index, result.caption.measure) or next(
        (n for n in reversed(beside) if n.counts[1:]), None
    )
    return _Lead(Group((guess,)), False) if guess else None


def _own_group(result: Result, index: int, tables: CountTables) -> _Lead | None:
    """The one split whose counts have been given since the last such figure, or under its name."""
    words = key_words(result.caption.about) if result.caption.measure else frozenset()
    whole = [group for group in tables.groups_near(index) if group.is_whole]
    in_row = [g for g in whole if g.nodes[0].block == result.block and result.grid is not None]
    named = [group for group in in_row or whole if words and words <= tables.words_around(group)]
    unscored = [
        group for group in named or in_row or whole if not tables.is_scored(group, index, result)
    ]
    if not unscored:
        return None
    group = unscored[0]
    is_certain = all(node.is_certain and node.is_stated for node in group.nodes)
    is_only = len(unscored) == 1 and not tables.follow(index)
    is_proved = is_certain and is_only and tables.is_tied(group, index, words)
    return _Lead(group, is_proved, is_alone=group in in_row)


def _obstacles(
    result: Result, index: int, option: CountedValue, tables: CountTables
) -> Iterator[bool]:
    digits, value = result.digits, option.value
    assert digits
    yield result.is_sound or result.is_open or result.caption.is_loose
    yield bool(result.trail) and not (
        result.workings or key_words(result.trail) & option.group.nodes[-1].words
    )
    # A working that does not give its result is a slip by itself; a lone figure needs a name.
    yield not (result.caption.measure or result.workings)
    # Some call the sum of squares Gini, and some give a branch's term of the weighted sum.
    yield digits.is_telling and digits.fits(1 - value)
    wholes = (whole.size for whole in chain(tables.groups_near(index), tables.groups_ahead(index)))
    yield digits.is_telling and any(digits.fits(value * option.group.size / n) for n in wholes)
    yield digits.is_telling and any(map(digits.is_rounded, parts_of(option, digits)))
    others = chain(with_sizes_for_counts(option), with_unknown_rows(option))
    yield digits.significant > 2 and any(map(digits.is_rounded, others))
    # A program's line on a split may give its node's counts and the split's own, lower impurity.
    yield digits.value < value and tables.is_beside_a_split(option.group, index)
    # What another sentence counts under a name of its own need not be this figure's rows.
    is_far = not (result.workings or digits.is_a_slip_from(value))
    yield is_far and tables.is_of_another_sentence(option.group, index, result)
    yield not result.workings and digits.may_be_rounding(value)
    # These counts have their own, right figure further on.
    yield any(later.is_telling and later.nears(value) for later in tables.figures_ahead(index))


def with_names_borne_out(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Where a quantity misses its own counts more than once, and more often than it meets them,
    the post may mean something else by it, or scale it. Those counts then only ask."""
    met: Counter[Quantity | None] = Counter()
    missed: Counter[Quantity | None] = Counter()
    for claim in claims:
        if isinstance(claim, Calculation) and (digits := Digits.of(claim.steps[-1])):
            for own in (r for r in claim.references if r.counts and digits.is_telling):
                if digits.nears(roughly(own.formula)):
                    met[own.quantity] += 1
                    break
                missed[own.quantity] += own.is_proved
    doubted = {quantity for quantity, count in missed.items() if count > max(met[quantity], 1)}
    for claim in claims:
        if isinstance(claim, Calculation) and doubted:
            references = (
                replace(r, is_proved=False) if r.counts and r.quantity in doubted else r
                for r in claim.references
            )
            yield replace(claim, references=tuple(references))
        else:
            yield claim


def sizes_before(index: int, tables: CountTables) -> tuple[Fraction, ...]:
    """The sizes of the nodes that were counted last, unless they are known to be only a part."""
    nodes = tables.last_list(index)
    return tuple(Fraction(node.size) for node in nodes) if nodes[1:] else ()
