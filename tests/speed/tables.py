"""Seeded tables and rule sets that are rich in ties, gaps and odd weights."""

import random
from fractions import Fraction

from verify.data.table import Continuous, Nominal, Table
from verify.errors import InputError
from verify.exact import rational
from verify.trees.rules import rule_set

_WEIGHTS = [
    None,
    None,
    None,
    [1, 2, 3],
    [0, 1, Fraction(1, 3), Fraction(2, 3)],
    [1, 1, 1, 2, Fraction(10**20 + 1, 10**20), Fraction(1, 3**40)],
]
_OVERRIDES = {
    "criterion": ["entropy", "gain-ratio", "gini", "error"],
    "nominal_splits": ["multiway", "subsets", "one-vs-rest", "by-mean"],
    "mean_gain_filter": [False],
    "cut_by": ["ratio"],
    "split_info": ["known", "unknown-branch"],
    "gini_missing": ["index"],
    "reuse_continuous": [False],
    "split_zero_gain": [False, True],
    "min_gain": ["1/8", "1/2", 1],
    "min_weight": [1, 2, "3/2", "4/3", 5],
    "max_depth": [0, 1, 3],
    "prefer": [("a1",), ("a1", "a0")],
    "prefer_label": ["c1"],
    "label_ties": ["sorted"],
    "precision": ["float32", "float64"],
    "min_gap": [0, "1/4"],
    "threshold": ["midpoint", "table-value", "lower"],
    "gap_rows": ["share", "best-side", "surrogates"],
    "strict_cuts": [True],
    "class_weight": ["balanced", "c0=3"],
    "min_split_rows": [5],
    "min_leaf_rows": [2, 3],
    "min_weight_fraction": ["1/10"],
    "min_side_share": ["1/10", "1/2"],
    "min_decrease": ["1/50", "1/16"],
    "min_impurity": ["1/2", "3/8"],
    "mdl_correction": [True, False],
    "mean_gain_slack": ["1/20"],
    "many_values": ["1/10"],
    "tolerance": [0, "1/100"],
}


def random_table(chance: random.Random, *, most_rows=40, nominal=None, complete=False):
    rows, classes = chance.randint(2, most_rows), chance.choice([2, 2, 3, 5, 12])
    gaps = 0 if complete else chance.choice([0, 0, 0.05, 0.3])
    share_nominal = chance.choice([0, 0.5, 1]) if nominal is None else nominal
    columns = []
    for position in range(chance.randint(2, 4)):
        is_nominal = chance.random() < share_nominal
        values = chance.choice([2, 3, 5] if is_nominal else [2, 4, 10, 1000])
        step = chance.choice([1, Fraction(1, 8), Fraction(1, 10**7)])
        cells = [None if chance.random() < gaps else chance.randrange(values) for _ in range(rows)]
        if is_nominal:
            columns.append(Nominal.of(f"a{position}", [c if c is None else f"v{c}" for c in cells]))
        else:
            numbers = [c if c is None else Fraction(c * step) for c in cells]
            columns.append(Continuous.of(f"a{position}", numbers))
    labels = [f"c{chance.randrange(classes)}" for _ in range(rows)]
    choices = None if complete else chance.choice(_WEIGHTS)
    weights = choices and [1, *(chance.choice(choices) for _ in range(rows - 1))]
    return Table(tuple(columns), Nominal.of("class", labels, ["c1", "c0"]), weights)


def random_rules(chance: random.Random, bases=("id3", "c45", "cart", "sklearn", "j48")):
    while True:
        names = chance.sample(sorted(_OVERRIDES), chance.choice([0, 1, 2, 4, 8]))
        try:
            return rule_set(
                chance.choice(bases), **{n: chance.choice(_OVERRIDES[n]) for n in names}
            )
        except InputError:
            continue


def table_of_splits(splits, *, continuous=False):
    """A table whose root has one column for each of these tables of counts, which must agree on
    each class's total. Whole counts become that many rows, and others weighted rows."""
    splits = [[[rational(count) for count in branch] for branch in split] for split in splits]
    whole = all(count.denominator == 1 for split in splits for row in split for count in row)
    cells, labels, weights = [], [], []
    for label in range(len(splits[0][0])):
        left = [[branch[label] for branch in split] for split in splits]
        while any(left[0]):
            branches = [next(b for b, count in enumerate(counts) if count) for counts in left]
            weight = min(counts[branch] for counts, branch in zip(left, branches, strict=True))
            for counts, branch in zip(left, branches, strict=True):
                counts[branch] -= weight
            copies = int(weight) if whole else 1
            cells += [branches] * copies
            labels += [f"c{label}"] * copies
            weights.append(weight)
    columns = tuple(
        Continuous.of(f"a{position}", list(map(Fraction, column)))
        if continuous
        else Nominal.of(f"a{position}", map(str, column))
        for position, column in enumerate(zip(*cells, strict=True))
    )
    return Table(columns, Nominal.of("class", labels), None if whole else weights)


def outline(root):
    """A tree as a flat list that can be compared."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        found.append((node.label, node.test, len(node.children)))
        pending += reversed(node.children)
    return found
