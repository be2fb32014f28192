"""Figures against the counts that the post itself states, in its sentences, lists and tables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import gcd

from verify.checking.claims import Reference
from verify.checking.slips import is_entropy_worked_out
from verify.exact import Rational
from verify.formulas.shapes import Shape, roughly, shape_of, shares_of, unsigned
from verify.formulas.syntax import Base, Negation, Sum
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import IMPURITIES, Measure, decreased_in
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_groups import CountedNode, Group
from verify.posts.subjects.count_guesses import (
    a_digit_away,
    by_elimination,
    by_evident_counts,
    by_its_name,
    by_its_sibling,
    of_its_sentence,
)
from verify.posts.subjects.count_leads import (
    Lead,
    is_by_its_share,
    own_group,
    own_node,
    reference_to_lead,
    split_named,
)
from verify.posts.subjects.count_tables import CountTables
from verify.posts.subjects.count_values import (
    CountedValue,
    reference_to,
)
from verify.posts.subjects.interpreter import FAMILIES, OF_ONE_SENSE, OF_SHAPE
from verify.posts.subjects.miscounts import counted_otherwise
from verify.trees.quantities import IMPURITIES as NODE_QUANTITIES
from verify.trees.quantities import Quantity
from verify.trees.working import IN_BITS

_BASES: tuple[Base, ...] = (2, "e", 10)
_ALTERNATIVES = 3
"""Each is judged exactly, and more than a few never differ."""
_AVERAGES = {at_node: average for m in IMPURITIES for at_node, average, _ in FAMILIES[m]}
_TAKEN_AWAY = {decrease: average for m in IMPURITIES for _, average, decrease in FAMILIES[m]}


def references_to_counts(
    result: Result, index: int, tables: CountTables, used: Measure | None, base: Base
) -> tuple[Reference, ...]:
    """`used` and `base` are the impurity and the base that the post has been using."""
    impurity = used or Measure.ENTROPY
    stated, others = _quantities(result, impurity)
    nodes, groups = tables.nodes_near(index), tables.groups_near(index)
    loose = [Group((node,)) for node in tables.loose.get(index, ())]
    is_impurity = bool(stated) and stated[0] in (*NODE_QUANTITIES, Quantity.SPLIT_INFO)
    if is_impurity and (node := counted_otherwise(result, index, tables)):
        option = CountedValue.of(stated[0], Group((node,)), base)
        if option.quantity is Quantity.SPLIT_INFO:
            option = option._replace(group=Group((node,), given=tuple((n,) for n in node.counts)))
        is_sized = sum(result.counts) == node.size
        return (replace(reference_to(option, is_likely=True), is_of_its_size=is_sized),)
    if is_impurity and (in_name := by_its_name(result, index, tables, stated[0], base)):
        return (in_name,)
    # A `90/10 split` is one node.
    is_one_node = len(nodes) == 1 and nodes[0].block == result.block
    at_node = next((q for q in (*stated, *others[:is_one_node]) if q in NODE_QUANTITIES), None)
    if not (result.digits and (nodes or loose)):
        return tuple(by_evident_counts(result, index, tables, at_node, base))
    if not stated:
        return _for_a_nameless_figure(result, index, tables, impurity)
    if stated[0] in _AVERAGES and _is_a_column_of_averages(index, tables, stated[0]):
        stated, others = [_AVERAGES[stated[0]]], [q for q in others if q not in NODE_QUANTITIES]
    is_node = stated[0] in NODE_QUANTITIES
    lead = own_node(result, index, tables) if is_node else own_group(result, index, tables)
    groups = [group for group in groups if group.is_whole or tables.is_last(group, index)]
    groups = [group for group in groups if not tables.is_anothers(group, index, result)]
    singles = [Group((node,)) for node in nodes] + [group.pooled for group in groups]
    is_telling = result.digits.is_telling or result.counts or (lead and not lead.is_proved)
    latest = dict.fromkeys((*nodes[:2], *(lead.group.nodes if lead else ())))
    singles += filter(None, (node.as_part_of_whole for node in latest if is_telling))
    is_generic = result.caption.measure is Measure.IMPURITY or result.caption.name.startswith("i(")
    if lead and is_generic and not (used or result.impurity):
        lead = replace(lead, is_proved=False)
    lead = None if result.position and not is_node else lead
    if lead and lead.is_alone:
        own = [group for group in singles if group.nodes == lead.group.nodes]
        singles, groups = (own, groups) if is_node else (singles, [lead.group])
    elif is_node and (worked := _nodes_worked(result, index, nodes)):
        singles = [Group((node,)) for node in worked]
        lead = lead if lead and lead.is_proved else Lead(singles[0], is_proved=False)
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
        or (quantity is _AVERAGES.get(stated[0]) and tables.may_be_a_split(group, index))
        if quantity in stated or other in (2, base)
    ]
    fitting = [
        o
        for o in options
        if _fits(result, o, lead, is_usual=o.base in (2, base) and o.quantity in stated)
    ]
    if lead and not is_node and _is_copied(result, index, fitting, lead, tables):
        return (reference_to(CountedValue(stated[0], lead.group, fitting[0].base), is_likely=True),)
    cleared = [o.group for o in fitting if o.quantity in stated and o.group.is_whole]
    if lead and not (lead.is_proved or lead.group in cleared or result.workings):
        # Of several splits that await their scores, the last has no better claim than another.
        lead = lead if all(tables.is_scored(group, index, result) for group in cleared) else None
    found = [reference_to(option) for option in list(dict.fromkeys(fitting))[:_ALTERNATIVES]]
    if lead:
        option = CountedValue.of(stated[0], lead.group, base)
        found += reference_to_lead(result, index, lead, option, tables)
    if stated[0] in _AVERAGES and not fitting and (named := split_named(result, index, tables)):
        found = [reference_to(CountedValue(_AVERAGES[stated[0]], named, base), is_likely=True)]
    if not any(o.quantity in stated for o in fitting) and (
        split := _split_taken_away(result, groups, stated[0], base)
    ):
        found.insert(0, reference_to(split, is_likely=True))
    is_open = not (fitting or result.workings or is_by_its_share(result))
    if is_node and not result.workings and not any(r.is_likely for r in found):
        found = by_its_sibling(result, index, tables, stated[0], base) or found
    if is_open and not any(r.is_likely for r in found):
        fresh = [option for option in options if option.group.is_fresh(result)]
        rivals = [CountedValue(stated[0], group) for group in loose if is_node]
        rivals += (option for option in fresh if option.quantity in stated)
        usual = {option.value: option for option in rivals if option.base in (2, base)}
        # After a bar may stand a value as well as an attribute.
        meant = (*stated, *others[: "|" in result.caption.about])
        due = [option for option in fresh if option.quantity in meant and option.base == base]
        found += (
            a_digit_away(result.digits, index, list(usual.values()), tables)
            or by_evident_counts(result, index, tables, at_node, base)
            or of_its_sentence(result, index, tables, stated[0], base)
            or by_elimination(result, index, due, tables)
        )
    return tuple(found)


def _is_a_column_of_averages(index: int, tables: CountTables, impurity: Quantity) -> bool:
    """Whether another row's figure is the weighted impurity of the counts before it, and of none
    of them alone."""
    return any(
        digits.is_telling
        and digits.nears(CountedValue(_AVERAGES[impurity], row).value)
        and not any(digits.nears(CountedValue(impurity, Group((n,))).value) for n in row.nodes)
        for digits, row in tables.rows_of_branches(index)
    )


def _split_taken_away(
    result: Result, groups: Sequence[Group], quantity: Quantity, base: Base
) -> CountedValue | None:
    """For a gain that holds, the split whose weighted impurity it takes from something else than
    that split's node, such as the root."""
    step = next(iter(result.outline.workings), None)
    if not (
        step and result.is_sound and shape_of(step) is Shape.DIFFERENCE and quantity in _TAKEN_AWAY
    ):
        return None
    _, *taken = step.children()
    digits = Digits.of(unsigned(taken[0]) if len(taken) == 1 else Negation(Sum(tuple(taken))))
    # The shares of a working come in any order, and so do not tell which classes are pooled.
    runs = [group for group in groups if not group.given and all(n.is_stated for n in group.nodes)]
    total = result.outline.total
    # Two digits agree by chance, unless its weights have the split's size too.
    for group in runs if digits and (total or digits.significant > 2) else ():
        is_own = group.nodes[-1] is runs[0].nodes[-1] and total in (None, group.size)
        value = CountedValue.of(_TAKEN_AWAY[quantity], group, base).value
        if is_own and group.is_fresh(result) and digits and digits.nears(value):
            return CountedValue.of(quantity, group, base)
    return None


def _is_copied(
    result: Result, index: int, fitting: Sequence[CountedValue], lead: Lead, tables: CountTables
) -> bool:
    """Whether a working just below a split's counts fits only a split that has had its score."""
    is_own = lead.group.is_whole and result.block - lead.group.nodes[-1].block < 2
    is_scored = (o.group.nodes[1:] and tables.is_scored(o.group, index, result) for o in fitting)
    return bool(is_own and result.is_sound and fitting and not lead.is_guessed) and all(is_scored)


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
    result: Result, index: int, tables: CountTables, impurity: Measure
) -> tuple[Reference, ...]:
    """Three digits tell what it is, among the few things that the last counts give."""
    digits = result.digits
    if not digits or digits.significant < 3 or result.workings or result.caption.measure:
        return ()
    at_node, *of_split = FAMILIES[impurity][0]
    nodes, groups = tables.nodes_near(index), tables.groups_near(index)
    singles = [Group((node,)) for node in nodes[:_ALTERNATIVES]]
    singles = [group for group in singles if group.is_fresh(result)]
    options = [CountedValue(at_node, group) for group in singles]
    for group in [group for group in groups if group.is_fresh(result)][:1]:
        options += (CountedValue(quantity, group) for quantity in of_split)
    # A post may turn to another impurity without a word that we know.
    others = [CountedValue(FAMILIES[m][0][0], group) for m in IMPURITIES[:2] for group in singles]
    fitting = [reference_to(option) for option in (*options, *others) if digits.fits(option.value)]
    # With no name, only its place ties it to counts: next after the last ones.
    options = [o for o in options if _is_a_split(o.group) or not o.group.nodes[1:]]
    own = [o for o in options if tables.is_next(o.group, index)]
    due = [option for option in options if option.group.nodes[-1].block == result.block] or own
    return tuple(
        fitting[:1]
        or a_digit_away(digits, index, own, tables)
        or by_elimination(result, index, due, tables)
    )


def _is_a_split(group: Group) -> bool:
    """Four or more rows of one size are rather the sides of one cut after another."""
    sizes = [node.size for node in group.nodes]
    return group.is_whole and (len(set(sizes)) > 1 or not sizes[3:])


def _quantities(result: Result, impurity: Measure) -> tuple[list[Quantity], list[Quantity]]:
    """What its name says that it is, and what else posts mean by that name."""
    caption, shape = result.caption, result.outline.shape
    measure = caption.measure or (OF_SHAPE[shape] if shape else None)
    if measure in OF_ONE_SENSE:
        return [OF_ONE_SENSE[measure]], []
    named = [m for m in (*caption.measures, decreased_in(caption.name)) if m in IMPURITIES]
    if re.search("(?i)info|IG|信息", caption.name) and not named:
        named = [Measure.ENTROPY] * (impurity is Measure.ENTROPY)
    own = result.impurity or next(iter(named), None) if not caption.is_any_impurity else None
    own = own if own in IMPURITIES else impurity if impurity in IMPURITIES else Measure.ENTROPY
    rest = [
        FAMILIES[m][0]
        for m in IMPURITIES[: 3 if measure is Measure.IMPURITY or caption.is_any_impurity else 2]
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
    if shape is Shape.AVERAGE:
        # An entropy with its logarithms worked out has this form, and no other node's impurity has.
        of_splits = [q for q in others if q not in NODE_QUANTITIES]
        may_be_node = any(map(is_entropy_worked_out, result.outline.workings))
        return [average], [*[Quantity.ENTROPY] * may_be_node, *of_splits]
    if caption.is_averaged or (caption.is_symbol and "|" in caption.about):
        return [average], [at_node, *others]
    return [at_node], [average, decrease, Quantity.SPLIT_INFO, *others]


def _fits(result: Result, option: CountedValue, lead: Lead | None, *, is_usual: bool) -> bool:
    digits = result.digits
    assert digits
    # A figure that seems to span the rows of a table may be of its own row alone.
    first = Group(lead.group.nodes[:1]) if lead and result.caption.is_cell else None
    is_lead = lead is not None and option.group in (lead.group, first)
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
    if is_usual:
        return digits.fits(option.value)
    return digits.is_rounded_or_cut(option.value) and (digits.significant > 2 or is_lead)


def _may_be_reduced(size: Rational, shown: Sequence[int]) -> bool:
    """2/3 may be of six rows, but 2/8 is of eight."""
    return size == sum(shown) or (gcd(*shown) == 1 and size % sum(shown) == 0)


def sizes_before(index: int, tables: CountTables) -> tuple[Fraction, ...]:
    """The sizes of the nodes that were counted last, unless they are known to be only a part."""
    sizes = [Fraction(node.size) for node in tables.last_list(index)]
    is_parent = len(sizes) > 2 and 2 * sizes[0] == sum(sizes)
    return tuple(sizes[is_parent:]) if sizes[1:] else ()
