"""Which other convention, rule set or known fault would explain what is wrong.

An explanation must fit the failing node and break none of the right nodes tried beside it, in this
tree or in others by the same program. It gives way to one that mends the same nodes and more.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import floor
from typing import TypeAlias

from verify.errors import VerifyError
from verify.oracle.evidence import Evidence, Mended, is_suspect
from verify.oracle.faults import MISSING_ROW_DIVISIONS, choice_faults, plain_faults, skips_repeats
from verify.oracle.findings import Explanation, NodeVerdict
from verify.oracle.judge import Found
from verify.oracle.layout import Binding, Division, Layout
from verify.trees.criteria import CRITERIA
from verify.trees.pruning.passes import trims
from verify.trees.rules import CONVENTIONS, RULE_SETS, Rules, choices_of, rule_set
from verify.trees.training_rows import root_sample

MAX_EXPLAINED_CELLS = 3_000
"""(Rows + 5) × attributes, added over the nodes on which other conventions are tried."""
_UNTRIED = ("label_ties", "cut_continuous", "use_weights", "pessimistic")
"""No node can turn right by these alone: they refuse a table, weigh it anew or break a tie. Nor
does any program prune by a textbook's estimate, which would fit early leaves by chance."""
_NUMBERS: dict[str, tuple[object, ...]] = {
    "min_gap": (Fraction(0), Fraction(1, 10**5)),
    "min_side_share": (Fraction(0),),
    "mean_gain_slack": (Fraction(0), Fraction(1, 1000)),
    "many_values": (None, Fraction(3, 10)),
}
Causes: TypeAlias = dict[tuple[int, int], tuple[Explanation, ...]]
"""By node and the number of its finding, for the suspect ones that were within reach."""
_Guess: TypeAlias = Callable[[Evidence], Mended]
_Support: TypeAlias = frozenset[tuple[int, int, str]]
"""The tree, node and aspect of all that a guess mends. Tree 0 is the one to be explained."""


def explained(*judged: tuple[Layout, Rules, Found]) -> Causes:
    """Of the first tree's findings."""
    tree, *witnesses = (
        Evidence(*one, MAX_EXPLAINED_CELLS, is_witness=number > 0)
        for number, one in enumerate(judged)
    )
    causes: dict[tuple[int, str], list[Explanation]] = {}
    for cause, support in _ranked([tree, *witnesses]) if tree.scenes else ():
        for number, index, aspect in support:
            if not number:
                causes.setdefault((index, aspect), []).append(cause)
    found: Causes = {}
    for index, scene in tree.scenes.items():
        for number, finding in enumerate(tree.found[index]):
            if is_suspect(finding):
                plain = [Explanation("fault", name) for name in plain_faults(scene, finding)]
                others = causes.get((index, finding.aspect), ())
                found[index, number] = tuple(dict.fromkeys((*plain, *others)))
    return found


def _ranked(trees: Sequence[Evidence]) -> list[tuple[Explanation, _Support]]:
    """Those that mend the most come first; among equals, conventions before faults."""
    tried = [(cause, _support(guess, trees)) for cause, guess in _guesses(trees[0])]
    leads = [(cause, support) for cause, support in (*tried, *_sizes(trees)) if support]
    leads.sort(key=lambda lead: (-len(lead[1]), lead[0].kind == "fault"))
    nodes = [{key[:2] for key in support} for _, support in leads]
    conventions = [n for n, lead in zip(nodes, leads, strict=True) if lead[0].kind == "convention"]
    kept = [
        lead
        for lead, own in zip(leads, nodes, strict=True)
        if not any(own < other for other in nodes)
        and not (lead[0].kind == "rules" and own in conventions)
    ]
    # This fault skips cuts or not by the rows' order, so that no right node can refute it.
    wrong = {(number, *key) for number, tree in enumerate(trees) for key in tree.wrong_choices}
    if not any(support >= wrong for _, support in kept):
        support = _support(partial(Evidence.with_fault, fits=skips_repeats), trees)
        if support == wrong:
            kept.insert(0, (Explanation("fault", "repeats-skipped"), support))
    return kept


def _support(guess: _Guess, trees: Sequence[Evidence]) -> _Support:
    """Empty where the guess mends nothing in the first tree, or any tree refutes it."""
    support: set[tuple[int, int, str]] = set()
    for number, tree in enumerate(trees):
        try:
            mended = guess(tree)
        except VerifyError:
            mended = set()  # the rules do not go together or refuse the table, or a limit is met
        if mended is None or not (mended or number):
            return frozenset()
        support |= {(number, *key) for key in mended}
    return frozenset(support)


def _guesses(tree: Evidence) -> Iterator[tuple[Explanation, _Guess]]:
    layout, rules, table = tree.layout, tree.rules, tree.layout.root.table
    if table.weights is not None and not layout.shortcut:
        yield Explanation("convention", "use_weights", not rules.use_weights), _reweighed
    for name, kind in CONVENTIONS.items():
        current = getattr(rules, name)
        values: Sequence[object] = _NUMBERS.get(name, choices_of(name))
        if name == "max_depth":
            deepest = max(layout.site(index).depth for index in tree.scenes)
            values = (deepest, None) if deepest else ()
        elif name == "criterion":
            values = _criteria(rules.scoring.regression)
        elif kind is bool:
            values = (not current,)
        for value in values if name not in _UNTRIED else ():
            if value != current:
                yield Explanation("convention", name, value), partial(_changed, name, value)
    for name, other in RULE_SETS.items():
        alike = other.cut_continuous and other.scoring.regression == rules.scoring.regression
        if alike and other != RULE_SETS.get(rules.name) and layout.tree.rules is None:
            yield Explanation("rules", name), partial(Evidence.under, rules=other)
    for name, fits in choice_faults(rules, table):
        yield Explanation("fault", name), partial(Evidence.with_fault, fits=fits)
    if (
        rules.gap_rows == "share"
        and not trims(rules)
        and any(c.missing_count() for c in table.attributes)
    ):
        for name, divide in MISSING_ROW_DIVISIONS.items():
            yield Explanation("fault", name), partial(_redivided, divide)


def _criteria(regression: bool) -> list[str]:
    """Of classes, only those of the rule sets: others tie so often that they fit by chance."""
    used = {rules.criterion for rules in RULE_SETS.values()}
    alike = (name for name, criterion in CRITERIA.items() if criterion.regression == regression)
    return [name for name in alike if regression or name in used]


def _changed(name: str, value: object, tree: Evidence) -> Mended:
    return tree.under(rule_set(tree.rules, **{name: value}))


def _reweighed(tree: Evidence) -> Mended:
    rules, root = replace(tree.rules, use_weights=not tree.rules.use_weights), tree.layout.root
    other = Layout(tree.layout.tree, root_sample(root.table, rules, root.rows, root.targets), rules)
    return tree.under(rules, other)


def _redivided(divide: Division, tree: Evidence) -> Mended:
    for index in tree.scenes:
        binding, node = tree.layout.binding(index), tree.layout.node(index)
        spare = isinstance(binding, Binding) and len(binding.children) < len(node.branches)
        if spare and node.column and node.column.missing_count():
            return None  # the program takes a missing value for one more value
    return tree.under(tree.rules, Layout(tree.layout.tree, tree.layout.root, tree.rules, divide))


def _sizes(trees: Sequence[Evidence]) -> Iterator[tuple[Explanation, _Support]]:
    """Minimum sizes, read off the trees. Of limits that mend the same, only the usual one."""
    names = ["min_leaf_rows", "min_weight", "min_split_rows"]
    if trees[0].rules.scoring.is_ratio:
        names.sort(key=lambda name: name != "min_weight")
    sizes = [size for tree in trees for size in _split_sizes(tree)]
    beyond = max(max(len(t.layout.root.rows), floor(t.layout.root.weight)) for t in trees) + 1
    seen = []
    for name in names:
        value, support = _nearest(name, min((s[name] for s in sizes), default=beyond), trees)
        if support not in seen:
            seen.append(support)
            yield Explanation("convention", name, value), support


def _nearest(name: str, most: int, trees: Sequence[Evidence]) -> tuple[int, _Support]:
    """The value nearest to the rules' own that mends as much as the highest possible does."""

    @cache
    def support(value: int) -> _Support:
        return _support(partial(_changed, name, value), trees)

    values = range(floor(getattr(trees[0].rules, name)) + 1, most)
    if not support(most):
        return most, frozenset()
    if any(len(tree.scenes) < len(tree.found) for tree in trees):
        return most, support(most)  # a lower value may fail at the nodes that were not tried
    value = min(
        most, values.start + bisect_left(values, True, key=lambda v: support(v) >= support(most))
    )
    return value, support(value)


def _split_sizes(tree: Evidence) -> Iterator[dict[str, int]]:
    """For each split, the highest value of each limit that allows it."""
    for index in tree.found:
        choice, sample = tree.found[index][0], tree.layout.sample(index)
        if choice.verdict is NodeVerdict.UNDECIDABLE or not (split := choice.given):
            continue
        if sum(map(bool, split.sizes)) > 1:
            routed = sample.known(split.column) if split.has_missing else sample
            yield {
                "min_leaf_rows": sorted(len(part.rows) for part in routed.divide(split.test))[-2],
                "min_weight": floor(sorted(split.sizes)[-2]),
                "min_split_rows": len(sample.rows),
            }
