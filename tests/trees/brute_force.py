"""Regression trees straight from the definitions, to hold ours against node by node.

`python -m tests.trees.brute_force 3000` does so for that many random tables and rule sets.

Everything is a plain fraction, but for roots and logarithms, which have 70 digits and are taken
for equal within 1e-55.
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction
from importlib import import_module
from itertools import combinations
from typing import NamedTuple

import verify

CRITERIA = ["squared-error", "mse", "variance", "sdr", "absolute-error", "poisson"]
NAMES, NOMINAL = ["x0", "x1", "x2"], 1
_DIGITS, _EQUAL = Context(prec=70), Fraction(1, 10**55)
_SETTINGS = {
    "variance": ["sample"],
    "nominal_splits": ["multiway", "subsets", "one-vs-rest"],
    "reuse_continuous": [False],
    "split_zero_gain": [False],
    "min_gain": ["1/100", "1/2", 1],
    "min_decrease": ["1/100", "1/4"],
    "min_impurity": ["1/4", 1, 2],
    "min_cv": ["1/10", "1/2"],
    "max_depth": [1, 2, 3],
    "min_split_rows": [3, 6],
    "min_leaf_rows": [2, 3],
    "min_weight": [1, "3/2", 3],
    "min_weight_fraction": ["1/8"],
}


class Row(NamedTuple):
    cells: list
    y: Fraction
    weight: Fraction


def random_rows(chance, most=12):
    missing, weighted = chance.choice([0, 0, 0.2]), chance.random() < 0.5
    step, values = chance.choice([1, Fraction(1, 10)]), chance.choice([3, 6, 100])
    rows = []
    for number in range(chance.randint(4, most)):
        cells = [chance.randrange(6), chance.choice("pqrs"), chance.randrange(3)]
        cells = [None if number and chance.random() < missing else cell for cell in cells]
        weight = chance.choice([1, 2, Fraction(1, 2), Fraction(1, 3)]) if weighted else 1
        rows.append(Row(cells, Fraction(chance.randrange(values) * step), Fraction(weight)))
    return rows


def table_of(rows):
    cells, y, weights = map(list, zip(*rows, strict=True))
    return verify.load(cells, y, weights=weights, continuous=["x0", "x2"])


def weight(rows):
    return sum(row.weight for row in rows)


def mean(rows):
    return sum(w * y for _, y, w in rows) / weight(rows)


def median(rows):
    distances = {c: sum(w * abs(y - c) for _, y, w in rows) for _, c, _ in rows}
    best = [centre for centre, total in distances.items() if total == min(distances.values())]
    return (min(best) + max(best)) / 2


def variance(rows, rules):
    divisor = weight(rows) - (rules.variance == "sample")
    return squared_error(rows) / divisor if divisor > 0 else Fraction(0)


def squared_error(rows):
    centre = mean(rows)
    return sum(w * (y - centre) ** 2 for _, y, w in rows)


def _real(function, value):
    return Fraction(function(_DIGITS.divide(value.numerator, value.denominator)))


def mass(rows, rules):
    """Weight × impurity or, for squared error, the impurity itself."""
    match rules.criterion:
        case "absolute-error":
            centre = median(rows)
            return sum(w * abs(y - centre) for _, y, w in rows)
        case "poisson":
            centre = mean(rows)
            return sum(w * y * _real(_DIGITS.ln, y / centre) for _, y, w in rows if y)
        case "variance":
            return weight(rows) * variance(rows, rules)
        case "sdr":
            return weight(rows) * _real(_DIGITS.sqrt, variance(rows, rules))
    return squared_error(rows)


def _groupings(values, column, rules):
    if column != NOMINAL:
        return [[values[:end], values[end:]] for end in range(1, len(values))]
    if rules.nominal_splits == "multiway":
        return [[[value] for value in values]]
    sizes = [1] if rules.nominal_splits == "one-vs-rest" else range(1, len(values))
    firsts = (group for size in sizes for group in combinations(values, size))
    return [[group, sorted(set(values) - set(group))] for group in firsts]


def offers(rows, column, rules, whole):
    """Each admissible way to group the column's values, with the mass that it removes."""
    known = [row for row in rows if row.cells[column] is not None]
    values = sorted({row.cells[column] for row in known})
    least = max(rules.min_weight, rules.min_weight_fraction * whole)
    for groups in _groupings(values, column, rules) if len(values) > 1 else ():
        parts = [[row for row in known if row.cells[column] in group] for group in groups]
        if (
            sum(weight(part) >= least for part in parts) > 1
            and sum(len(part) >= rules.min_leaf_rows for part in parts) > 1
            and (rules.criterion != "poisson" or all(map(mean, parts)))
        ):
            yield groups, mass(known, rules) - sum(mass(part, rules) for part in parts)


def stops_early(rows, rules, depth, per):
    return (
        len({row.y for row in rows}) == 1
        or depth == rules.max_depth
        or len(rows) < rules.min_split_rows
        or (rules.min_impurity and mass(rows, rules) / per <= rules.min_impurity + _EQUAL)
        or variance(rows, rules) < (rules.min_cv * mean(rows)) ** 2
    )


@dataclass(eq=False)
class Node:
    label: Fraction
    depth: int
    column: int = 0
    threshold: Fraction | None = None
    groups: list = field(default_factory=list)
    shares: list = field(default_factory=list)
    children: list = field(default_factory=list)

    def branch(self, cell):
        if self.threshold is not None:
            return int(cell > self.threshold)
        return next((b for b, group in enumerate(self.groups) if cell in group), None)

    def walk(self, leaves=()):
        yield self
        for child in () if self in leaves else self.children:
            yield from child.walk(leaves)

    def predict(self, cells, leaves=()):
        if not self.children or self in leaves:
            return self.label
        if (cell := cells[self.column]) is None:
            pairs = zip(self.shares, self.children, strict=True)
            return sum(share * child.predict(cells, leaves) for share, child in pairs)
        branch = self.branch(cell)
        return self.label if branch is None else self.children[branch].predict(cells, leaves)


def checked(position, rows, whole, used=frozenset()):
    """Asserts that our node and all below it are right, and gives the same tree in plain form."""
    rules = position.rules
    node = Node((median if rules.criterion == "absolute-error" else mean)(rows), position.depth)
    assert (position.label, position.sample.weight) == (node.label, weight(rows))
    per = 1 if rules.criterion == "squared-error" else weight(rows)
    best = {}
    for column in () if stops_early(rows, rules, node.depth, per) else range(3):
        if column not in used and (found := list(offers(rows, column, rules, whole))):
            top = max(fall for _, fall in found)
            best[column] = top, [groups for groups, fall in found if top - fall < _EQUAL]
    scores = {NAMES.index(c.attribute): c.score for c in position.decision.candidates}
    assert scores.keys() == best.keys()
    for column, (fall, _) in best.items():
        within = _EQUAL if rules.criterion in ("sdr", "poisson") else 0
        assert abs(scores[column] - fall / per) <= within
    top = max((fall for fall, _ in best.values()), default=0)
    tied = [column for column, (fall, _) in best.items() if top - fall < _EQUAL]
    assert [NAMES.index(c.attribute) for c in position.decision.tied] == tied
    splits = (
        bool(tied)
        and (rules.split_zero_gain or top > _EQUAL)
        and not (rules.min_gain and top / per < rules.min_gain - _EQUAL)
        and not (rules.min_decrease and top / whole < rules.min_decrease - _EQUAL)
    )
    assert bool(position.children) == splits
    if splits:
        _check_test(node, position.test, tied[0], best[tied[0]][1])
        if not rules.reuse_continuous and node.column != NOMINAL:
            used |= {node.column}
        for child, part in zip(position.children, _divided(node, rows), strict=False):
            node.children.append(
                checked(child, part, whole, used) if part else Node(node.label, node.depth + 1)
            )
            assert child.label == node.children[-1].label
    return node


def _check_test(node, test, column, best):
    assert test.column.name == NAMES[column]
    node.column = column
    if column != NOMINAL:
        below, above = best[0]
        node.threshold = Fraction(below[-1] + above[0], 2)
        assert test.threshold == node.threshold
        return
    node.groups = [set(group) for group in test.branch_values()]  # each value is one letter
    present = {value for group in best[0] for value in group}
    ours = sorted(sorted(group) for group in node.groups if group & present)
    assert ours in [sorted(map(list, groups)) for groups in best]


def _divided(node, rows):
    known = [row for row in rows if row.cells[node.column] is not None]
    missing = [row for row in rows if row.cells[node.column] is None]
    for branch in range(len(node.groups) or 2):
        own = [row for row in known if node.branch(row.cells[node.column]) == branch]
        node.shares.append(share := weight(own) / weight(known))
        yield own + [row._replace(weight=row.weight * share) for row in missing if own]


def loss(root, rows, leaves=()):
    return sum(w * (y - root.predict(cells, leaves)) ** 2 for cells, y, w in rows)


def held_out_leaves(root, rows, method, on_equal):
    """The inner nodes that hold-out pruning leaves as leaves."""
    inner = [node for node in root.walk() if node.children]
    leaves = set(inner if method == "pre" else ())
    for node in inner if method == "pre" else sorted(inner, key=lambda node: -node.depth):
        if node in root.walk(leaves):
            before, after = loss(root, rows, leaves), loss(root, rows, leaves ^ {node})
            if after < before or (on_equal and after == before):
                leaves ^= {node}
    return leaves


def check_case(seed, criterion):
    """One random table under random rules. Gives the number of things compared, by kind."""
    chance = random.Random(seed)
    large = seed % 10 == 9  # enough for the bulk path
    rows = random_rows(chance, 90 if large else 16)
    names = chance.sample(sorted(_SETTINGS), chance.choice([0, 1, 2, 4]))
    settings = {"variance": chance.choice(["population", "population", "sample"])}
    settings |= {"max_depth": 3} if large else {}
    settings |= {name: chance.choice(_SETTINGS[name]) for name in names}
    size = len(rows) - max(1, len(rows) // 4)
    base, train = chance.choice(["cart-regression", "sdr"]), range(1, size + 1)
    tree = verify.grow(table_of(rows), base, criterion=criterion, train=train, **settings)
    root, held_out = checked(tree.root, rows[:size], weight(rows[:size])), rows[size:]
    assert all(tree.predict(row.cells).label == root.predict(row.cells) for row in rows)
    seen = Counter(trees=1, nodes=len(list(root.walk())), predictions=len(rows))
    for method in ("pre", "post"):
        pruned = tree.prune(method, on_equal=(on_equal := chance.random() < 0.5))
        leaves = held_out_leaves(root, held_out, method, on_equal)
        assert [(p.depth, p.label) for p in pruned.root.walk()] == [
            (node.depth, node.label) for node in root.walk(leaves)
        ]
        assert pruned.evaluate().squared_error == loss(root, held_out, leaves)
        seen["prunings"] += 1
    return seen


def main(count, first=0):
    import_module("numpy")  # once it is loaded, smaller tables take the bulk path
    seen = Counter()
    for seed in range(first, first + count):
        try:
            seen += check_case(seed, CRITERIA[seed // 10 % len(CRITERIA)])
        except AssertionError:
            seen["disagreements"] += 1
            print(f"seed {seed} disagrees")
    print(", ".join(f"{number:,} {kind}" for kind, number in seen.items()))
    return seen["disagreements"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
