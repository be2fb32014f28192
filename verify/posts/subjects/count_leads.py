"""Which of a post's counts are a figure's own, and whether they accuse, ask or only confirm."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from verify.checking.claims import Reference
from verify.formulas.shapes import Shape, is_plain, shares_of
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.records import Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.count_groups import CountedNode, Group
from verify.posts.subjects.count_tables import CountTables, key_words
from verify.posts.subjects.count_values import (
    CountedValue,
    of_changed_counts,
    parts_of,
    reference_to,
    with_sizes_for_counts,
    with_unknown_rows,
)
from verify.trees.quantities import IMPURITIES as NODE_QUANTITIES
from verify.trees.quantities import Quantity

_TOTAL = re.compile(r"(?i)total|sum\b|[合总]计")
_OVER_BRANCHES = re.compile(_TOTAL.pattern + "|[|,;]")
_OF_AN_ATTRIBUTE = re.compile(r"(?i)attribute|feature|特征|属性")
_TENTH = 0.1


@dataclass(frozen=True)
class Lead:
    group: Group
    is_proved: bool
    is_alone: bool = False
    """No other counts can be meant: they stand in its row, or under its name."""
    is_guessed: bool = False
    """Its name, or the words before it, bring in something that those around the counts do not."""


def own_node(result: Result, index: int, tables: CountTables) -> Lead | None:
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
        return Lead(Group((own,)), own.is_certain and is_plain, is_alone=is_plain)
    if is_by_its_share(result):
        return None
    nodes = [node for node in tables.nodes_near(index) if node.is_stated]
    if words and (named := [node for node in nodes if node.words and words <= node.words]):
        latest = [node for node in named if node in tables.last_list(index)]
        # Counts in its own line outweigh a word that it shares with earlier ones.
        if len(latest) == 1 and (latest[0] in beside or not beside):
            is_open = result.caption.is_loose or tables.is_past(latest[0], index)
            is_open |= result.caption.is_symbol and bool(re.search("[,;]", result.caption.about))
            # The word that heads a line of branches is their attribute, and not the first's name.
            if words < latest[0].words and tables.has_siblings(latest[0], index):
                return None
            # A table's rows tell its figures apart, so only the first can be of counts above it.
            is_own = result.grid in (None, latest[0].grid) or latest[0] in waiting
            return Lead(
                Group((latest[0],)), latest[0].is_certain and is_own and not is_open, is_own
            )
    if len(waiting) == 1 and not tables.follow(index):
        group, about = Group((waiting[0],)), result.caption.about * result.caption.is_symbol
        is_tied = not _OVER_BRANCHES.search(about) and tables.is_tied(group, index, words)
        is_tied &= not _OF_AN_ATTRIBUTE.search(result.caption.about)
        is_in_line = waiting[0].block == result.block and tables.is_in_sentence(group, index)
        if result.grid not in (None, waiting[0].grid) and not is_tied:
            return None
        if is_tied or waiting[0].is_certain or (is_in_line and waiting[0].counts[1:]):
            is_beside = is_tied and waiting[0].block == result.block and bool(waiting[0].counts[1:])
            return Lead(group, is_tied and waiting[0].is_certain, is_beside, not is_tied)
    guess = tables.in_turn(index, result.caption.measure) or next(
        (n for n in reversed(beside) if n.counts[1:]), None
    )
    return Lead(Group((guess,)), False, is_guessed=True) if guess else None


def is_by_its_share(result: Result) -> bool:
    """Its row is headed by a decimal, as in a table of the entropy against p."""
    return result.grid is not None and bool(re.search(r"(?<!\d)0?\.\d+$", result.caption.about))


def own_group(result: Result, index: int, tables: CountTables) -> Lead | None:
    """The one split whose counts have been given since the last such figure, or under its name."""
    words = key_words(result.caption.about) if result.caption.measure else frozenset()
    whole = [group for group in tables.groups_near(index) if tables.is_a_split(group, index)]
    if not result.workings and (listed := _in_its_line(whole, words, tables.last_list(index))):
        return Lead(listed, is_proved=False, is_alone=True)
    in_row = [g for g in whole if g.nodes[0].block == result.block and result.grid is not None]
    named = [group for group in in_row or whole if words and words <= tables.words_around(group)]
    unscored = [
        group for group in named or in_row or whole if not tables.is_scored(group, index, result)
    ]
    if not unscored or tables.is_anothers(unscored[0], index, result):
        return None
    group = unscored[0]
    is_certain = all(node.is_certain and node.is_stated for node in group.nodes)
    is_only = len(unscored) == 1 and not tables.follow(index)
    if not (named or in_row) and tables.is_superseded(group, index):
        return None
    if group.nodes[0].index > index and not (in_row or tables.follow(index)):
        return None  # They are the next clause's.
    is_proved = group.is_whole and is_certain and is_only and tables.is_tied(group, index, words)
    is_guessed = not (
        in_row or words & tables.words_around(group) or tables.is_tied(group, index, words)
    )
    return Lead(group, is_proved, is_alone=group in in_row, is_guessed=is_guessed)


def _in_its_line(
    splits: Sequence[Group], words: frozenset[str], latest: Sequence[CountedNode]
) -> Group | None:
    """Of a list of splits, one to a line, that which its name heads in full or cut short."""
    lines = [g for g in splits if g.nodes[0].block == g.nodes[-1].block and g.nodes[0] in latest]
    named = [
        group
        for group in lines
        if any(word[2:] and own.startswith(word) for word in words for own in group.nodes[0].words)
    ]
    return named[0] if lines[1:] and len(named) == 1 else None


def split_named(result: Result, index: int, tables: CountTables) -> Group | None:
    """The branches just above a lone `E(age)`, whose name is theirs together and none's alone."""
    words = key_words(result.caption.about)
    is_lone = result.caption.is_symbol and not (result.workings or result.caption.is_loose)
    lead = own_group(result, index, tables) if is_lone and words else None
    if not (lead and lead.group.is_fresh(result) and words <= tables.words_around(lead.group)):
        return None
    is_of_a_branch = any(words & node.words for node in lead.group.nodes)
    return (
        None if is_of_a_branch or not (result.digits and result.digits.is_telling) else lead.group
    )


def reference_to_lead(
    result: Result, index: int, lead: Lead, option: CountedValue, tables: CountTables
) -> Iterator[Reference]:
    digits, group = result.digits, lead.group
    assert digits
    if parts := _without_its_total(digits, group, option):
        lead, option = replace(lead, is_proved=False), parts
    is_lone = not (result.workings or result.grid is not None)
    is_aside = is_lone and not digits.is_telling and not tables.is_in_sentence(group, index)
    # Of a 0 or a 1, texts say in general what it means. And 1 and 0 are the classes' codes.
    is_small_gain = digits.significant and digits.unit < _TENTH
    if (is_aside and not is_small_gain) or (is_lone and group.size == 1):
        return
    is_proved = lead.is_proved and not (is_aside or any(_obstacles(result, index, option, tables)))
    if any(_signs_of_others(result, index, replace(lead, is_proved=is_proved), option, tables)):
        is_proved = is_likely = False
    else:
        is_likely = _has_its_form(result, lead, option)
    # A working of other weights may come near these counts by chance.
    if is_likely or not result.is_sound or result.outline.total == group.size:
        yield reference_to(option, is_proved=is_proved, is_likely=is_likely)


def _without_its_total(digits: Digits, group: Group, option: CountedValue) -> CountedValue | None:
    """The first of three counts may be their total, if the figure is nearer to the others'."""
    is_open = not group.nodes[1:] and group.counts[0][2:]
    parts = group.nodes[0].as_part_of_whole if is_open else None
    if parts is None:
        return None
    other = option._replace(group=parts)
    return other if abs(digits.value - other.value) < abs(digits.value - option.value) else None


def _has_its_form(result: Result, lead: Lead, option: CountedValue) -> bool:
    """Whether its name, and the working that it shows, may be of these counts."""
    total, last = result.outline.total, lead.group.nodes[-1]
    is_node = option.quantity in NODE_QUANTITIES
    if not is_node and len(list(filter(None, lead.group.pooled.counts[0]))) < 2:
        return False
    # The shares of an impurity, right below counts that have had none, should be theirs.
    is_impurity = is_node and result.outline.shape in (Shape.ENTROPY, Shape.GINI)
    if is_impurity and lead.is_proved and result.block - last.block < 2:
        # Rows with a missing value count as fractions.
        shares = (s for step in result.outline.workings[:1] for s in shares_of(step))
        return all(is_plain(share) for share in shares)
    # `3 yes, 1 no → 0.375` needs no name.
    follows_them = not result.caption.name and last.is_certain and last.block == result.block
    if result.caption.is_loose and not follows_them:
        return False
    if result.is_sound:
        return total == lead.group.size and lead.is_proved
    return bool(result.workings) or total in (None, lead.group.size) or not result.steps[1:]


def _signs_of_others(
    result: Result, index: int, lead: Lead, option: CountedValue, tables: CountTables
) -> Iterator[bool]:
    """What makes it likelier that the figure is of other rows than that it is wrong."""
    digits, group = result.digits, lead.group
    assert digits
    # One count alone need not be a pure node, and numbers in a list need not be classes.
    is_vague = lead.is_guessed or not (lead.is_proved or group.pooled.counts[0][1:])
    is_unsure = any(node.is_stated and not node.is_certain for node in group.nodes)
    yield (is_vague or is_unsure) and not digits.may_be_meant_for(option.value)
    yield (
        is_unsure
        and digits.significant > 2
        and any(map(digits.is_rounded, with_sizes_for_counts(option)))
    )
    # With no name, it may be a class's share.
    shares = (float(count / group.size) for count in group.pooled.counts[0])
    yield (result.caption.is_loose or len(result.caption.name) == 1) and any(
        map(digits.is_rounded, shares)
    )
    # A cell that spans branches may stand in the middle one.
    yield option.quantity not in NODE_QUANTITIES and tables.goes_on(group, index)
    # In a branch's line, a weighted impurity may be that branch's term alone.
    last, is_in_line = group.nodes[-1], group.nodes[-1].block == result.block
    terms = (
        CountedValue(quantity, Group((last,)), option.base).value * last.size / group.size
        for quantity in (Quantity.ENTROPY, Quantity.GINI)
    )
    is_weighted = result.caption.is_averaged and is_in_line and bool(group.nodes[1:])
    yield is_weighted and digits.is_telling and any(map(digits.is_rounded, terms))
    yield option.quantity in NODE_QUANTITIES and result.caption.is_extreme
    # Its row gives these counts their figure under another name, so it is a parent's or a split's.
    yield any(other.digits and other.digits.nears(option.value) for other in tables.rivals(index))
    beside = chain(tables.figures_between(group.nodes[-1], index), tables.figures_ahead(index))
    has_its_figure = any(other.is_telling and other.nears(option.value) for other in beside)
    # A table of results says things again.
    is_near = digits.is_a_slip_from if result.grid is None else digits.may_be_meant_for
    yield has_its_figure and not (lead.is_alone or is_near(option.value))


def _may_be_changed(digits: Digits, option: CountedValue, index: int, tables: CountTables) -> bool:
    """A word that we do not know may weigh a node's rows until its classes are even. It may change
    them otherwise too, unless they are a branch of a split, which shows it for their name."""
    group = option.group
    if option.quantity not in NODE_QUANTITIES or not other_words(tables.words_before(group, index)):
        return False
    even = Group(group.nodes, given=((1,) * len(group.counts[0]),))
    if digits.is_rounded(option._replace(group=even).value):
        return not digits.is_a_slip_from(option.value)
    splits = chain(tables.groups_near(index), tables.groups_ahead(index))
    is_a_branch = any(split.is_whole and group.nodes[-1] in split.nodes for split in splits)
    is_open = digits.is_telling and other_words(" ".join(group.nodes[-1].words)) and not is_a_branch
    return bool(is_open) and any(map(digits.is_rounded, of_changed_counts(option)))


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
    is_highest = digits.value == 1 and len(set(option.group.counts[0])) == 1
    yield (digits.is_telling or is_highest) and any(
        map(digits.is_rounded, parts_of(option, digits))
    )
    others = chain(with_sizes_for_counts(option), with_unknown_rows(option))
    yield digits.significant > 2 and any(map(digits.is_rounded, others))
    # A program's line on a split may give its node's counts and the split's own, lower impurity.
    yield digits.value < value and tables.is_beside_a_split(option.group, index)
    # Of a list of figures, some may be for nodes whose counts were not understood.
    listed = result.position[1] if result.position and option.quantity in NODE_QUANTITIES else 0
    yield listed > len(tables.waiting(index, result.caption.measure))
    yield tables.names_both_sides(option.group, index)
    # A score in a later branch's row may be of that branch's own split, or of its term.
    first, *later = (node.block for node in option.group.nodes)
    yield result.grid is not None and first != result.block in later
    yield not result.workings and tables.is_qualified(option.group, index)
    yield not result.workings and _may_be_changed(digits, option, index, tables)
    # What another sentence counts under a name of its own need not be this figure's rows.
    is_far = not (result.workings or digits.is_a_slip_from(value))
    yield is_far and tables.is_of_another_sentence(option.group, index, result)
    yield not result.workings and digits.may_be_rounding(value)
    # These counts have their own, right figure further on.
    yield any(later.is_telling and later.nears(value) for later in tables.figures_ahead(index))
