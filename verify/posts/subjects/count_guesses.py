"""Numbers that nothing states to be a figure's counts. They confirm it or ask, and never accuse."""

import math
import re
from collections.abc import Sequence

from verify.checking.claims import Reference
from verify.formulas.syntax import Base
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.count_groups import CountedNode, Group
from verify.posts.subjects.count_tables import CountTables
from verify.posts.subjects.count_values import CountedValue, parts_of, reference_to
from verify.posts.subjects.evident_counts import evident_counts
from verify.posts.subjects.loose_counts import counts_of_a_sentence
from verify.trees.quantities import Quantity

_PERCENTS = re.compile(r"(?<![\d./])(\d\d?)%? ?[/:-] ?(\d\d?)(?![\d/]|\.\d)")
NEAR = 0.06
"""Further off, any two numbers of a sentence come near a figure of something else too often."""
_MOVED_BY_ROUNDED_SHARES = 0.02
"""What shares at two places may move an entropy by, down to a share of 0.05."""
_SIBLINGS = {
    Quantity.ENTROPY: (Measure.GINI, Quantity.GINI),
    Quantity.GINI: (Measure.ENTROPY, Quantity.ENTROPY),
}


def by_its_name(
    result: Result, index: int, tables: CountTables, quantity: Quantity, base: Base
) -> Reference | None:
    """`Gini(70-30)`, or a row that is headed `70/30`."""
    digits, pairs = result.digits, _PERCENTS.findall(result.caption.about)
    counts = tuple(map(int, pairs[0])) if len(pairs) == 1 else ()
    if not digits or result.workings or sum(counts) != 100 or result.caption.is_averaged:
        return None
    option = CountedValue.of(quantity, Group((tables.node_at(index, counts),)), base)
    if _is_given_beside(option, index, tables):
        return None
    is_near = (
        quantity in _SIBLINGS
        and digits.may_be_meant_for(option.value)
        and not digits.is_rounded(option.value / 2)
    )
    return reference_to(option, is_likely=True) if is_near else None


def by_its_sibling(
    result: Result, index: int, tables: CountTables, quantity: Quantity, base: Base
) -> list[Reference]:
    """Numbers that give the Gini in its line are the counts of its entropy too, and vice versa."""
    digits = result.digits
    if not digits or quantity not in _SIBLINGS or result.caption.is_loose:
        return []
    measure, theirs = _SIBLINGS[quantity]
    given = [
        r.digits for r in tables.in_its_line(index) if r.caption.measure is measure and r.digits
    ]
    for node in (node for node in tables.nodes_near(index) if node.block == result.block):
        own = CountedValue.of(quantity, Group((node,)), base)
        other = CountedValue(theirs, own.group).value
        is_borne_out = any(d.is_telling and d.is_rounded_or_cut(other) for d in given)
        is_given = _is_given_beside(own, index, tables)
        if is_borne_out and not is_given and digits.may_be_meant_for(own.value):
            return [] if digits.nears(own.value) else [reference_to(own, is_likely=True)]
    return []


def of_its_sentence(
    result: Result, index: int, tables: CountTables, quantity: Quantity, base: Base
) -> list[Reference]:
    """A named impurity that is near that of the only two numbers before it in its sentence."""
    digits, caption = result.digits, result.caption
    if not (digits and digits.is_telling and quantity in _SIBLINGS) or caption.is_loose:
        return []
    nodes = [tables.node_at(index, c) for c in counts_of_a_sentence(tables.mentions, index)]
    options = [CountedValue.of(quantity, Group((node,)), base) for node in nodes]
    if any(digits.nears(o.value) or _is_given_beside(o, index, tables) for o in options):
        return []
    near = (o for o in options if abs(digits.value - o.value) < NEAR)
    return [reference_to(option, is_likely=True) for option in near][:1]


def by_evident_counts(
    result: Result, index: int, tables: CountTables, quantity: Quantity | None, base: Base
) -> list[Reference]:
    """A named impurity after numbers that bear one another out. Shares may have been rounded."""
    digits = result.digits
    if not (digits and digits.is_telling and result.caption.measure) or result.workings:
        return []
    if not (quantity and (counts := evident_counts(tables.mentions, index))):
        return []
    option = CountedValue.of(quantity, Group((tables.node_at(index, counts),)), base)
    if digits.is_rounded_or_cut(option.value):
        return [reference_to(option)]
    others = (*parts_of(option, digits), option.value / 2, option.value * math.log(2))
    is_other = any(map(digits.is_rounded, others)) or _is_given_beside(option, index, tables)
    is_off = abs(digits.value - option.value) > _MOVED_BY_ROUNDED_SHARES
    is_near = is_off and digits.may_be_meant_for(option.value)
    return [reference_to(option, is_likely=True)] if is_near and not is_other else []


def by_elimination(
    result: Result, index: int, options: Sequence[CountedValue], tables: CountTables
) -> list[Reference]:
    """Where the figures around it show that some counts were read rightly, the nearest value of
    those counts that no figure gives."""
    digits, caption = result.digits, result.caption
    if not (digits and digits.is_telling) or result.is_percentage:
        return []
    if caption.measure is Measure.IMPURITY and not caption.is_averaged:
        return []
    if any(digits.fits(1 - option.value) for option in options):
        return []
    # Counts in its own line come before any others.
    has_own = any(node.block == result.block for node in tables.nodes_near(index))
    options_here = [o for o in options if o.group.nodes[0].block == result.block or not has_own]
    words = frozenset() if result.position else other_words(caption.about)
    around = [d for d in tables.figures_around(index) if d.is_telling]

    def is_given(option: CountedValue) -> bool:
        return any(other.nears(option.value) for other in around)

    def has_its_impurity(node: CountedNode) -> bool:
        return any(is_given(CountedValue(quantity, Group((node,)))) for quantity in _SIBLINGS)

    def is_borne_out(group: Group) -> bool:
        if group.nodes[1:] and not all(node.is_stated for node in group.nodes):
            return False
        if group.nodes[1:] and not tables.may_be_a_split(group, index):
            return all(map(has_its_impurity, group.nodes))
        nodes = {*group.nodes, *tables.siblings(group.nodes[-1], index)}
        alike = (o for o in options if o.group.size == group.size and o.group.nodes[1:])
        return any(map(has_its_impurity, nodes)) or any(map(is_given, alike))

    near = {
        option.value: option
        for option in reversed(options_here)
        if abs(digits.value - option.value) < NEAR
        if not (is_given(option) or _is_given_beside(option, index, tables))
        if words <= tables.words_around(option.group) and is_borne_out(option.group)
    }
    if not near:
        return []
    value, option = min(near.items(), key=lambda item: abs(digits.value - item[0]))
    # Two places agree with it, so it was rounded in some way, or is of something else.
    is_rounded = digits.nears(value) or round(digits.value, 2) == round(value, 2)
    return [] if is_rounded else [reference_to(option, is_likely=True)]


def _is_given_beside(option: CountedValue, index: int, tables: CountTables) -> bool:
    beside = (r for r in tables.in_its_line(index) if r.caption.measure is not Measure.SHARE)
    return any(result.digits and result.digits.nears(option.value) for result in beside)


def a_digit_away(
    digits: Digits, index: int, options: Sequence[CountedValue], tables: CountTables
) -> list[Reference]:
    """The first of these that a slipped digit would explain. What has had its figure, or is of
    counts that make no split, is no longer what a figure is likely to be meant for."""
    for option in options:
        group = option.group
        # The node that branches make up had its figure before they were counted.
        is_pooled = bool(group.given and group.nodes[1:])
        since = tables.figures_between(group.nodes[-1], index)
        given = tables.figures_before(index) if is_pooled else since
        is_given = any(other.is_telling and other.nears(option.value) for other in given)
        is_given |= group.nodes[0].index > index and not tables.follow(index)
        is_open = not is_given and (not group.nodes[1:] or tables.may_be_a_split(group, index))
        if is_open and digits.is_a_digit_from(option.value, len(options)):
            return [reference_to(option, is_likely=True)]
    return []
