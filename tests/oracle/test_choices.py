"""Every possible root split, judged and compared with a brute force in 60-digit arithmetic."""

from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from sympy import Rational, log

import verify
from verify.oracle.conform.examples import TableSpec, examples
from verify.oracle.importers import read_tree
from verify.oracle.judgement import judge_tree
from verify.trees.rules import rule_set
from verify.trees.sample import Sample

TINY = Rational(1, 10**40)


def impurity(rows, rules):
    total = sum(w for _, _, w in rows)
    shares = [sum(w for _, y, w in rows if y == c) / total for c in {y for _, y, _ in rows}]
    if rules == "cart":
        return 1 - sum(p * p for p in shares)
    return -sum(p * log(p).evalf(60) for p in shares) / log(2).evalf(60)


def offers(rows, j, rules):
    """(threshold, branch values, parts) for each split of column j."""
    known = [row for row in rows if row[0][j] is not None]
    values = sorted({row[0][j] for row in known})
    if not isinstance(values[0], str):
        for lower, upper in pairwise(values):
            parts = [[r for r in known if (r[0][j] > lower) == side] for side in (False, True)]
            yield str((Fraction(str(lower)) + Fraction(str(upper))) / 2), ["<=", ">"], parts
        return
    groupings = [[[value] for value in values]] if len(values) > 1 else []
    if rules == "cart":
        subsets = (g for size in range(1, len(values)) for g in combinations(values, size))
        groupings = [[list(g), [v for v in values if v not in g]] for g in subsets]
    for groups in groupings:
        yield None, groups, [[row for row in known if row[0][j] in group] for group in groups]


def scored_stumps(example, rules):
    weights = [Rational(str(w)) for w in example.weights or [1] * len(example.y)]
    rows = list(zip(example.rows, example.y, weights, strict=True))
    for j in range(len(rows[0][0])):
        for threshold, values, parts in offers(rows, j, rules):
            known = [row for part in parts for row in part]
            sizes = [sum(w for _, _, w in part) for part in parts]
            after = sum(n * impurity(p, rules) for n, p in zip(sizes, parts, strict=True))
            gain = (sum(sizes) * impurity(known, rules) - after) / sum(weights)
            info = impurity([(None, branch, size) for branch, size in enumerate(sizes)], "id3")
            branches = [{"value": value, "node": {"label": example.y[0]}} for value in values]
            yield (
                j,
                gain,
                gain / info,
                {"attribute": j, "threshold": threshold, "branches": branches},
            )


def acceptable(stumps, rules):
    if rules != "c45":
        best = max(gain for _, gain, _, _ in stumps)
        return [best - gain < TINY for _, gain, _, _ in stumps]
    gains = {j: max(g for k, g, _, _ in stumps if k == j) for j, *_ in stumps}
    mean = sum(gains.values()) / len(gains)
    fit = [gains[j] - g < TINY and mean - g < TINY for j, g, _, _ in stumps]
    # Of cuts that tie on gain, a program may have taken the one with the lowest ratio.
    lowest = {}
    for (j, _, ratio, _), is_fit in zip(stumps, fit, strict=True):
        if is_fit:
            lowest[j] = min(ratio, lowest.get(j, ratio))
    return [ok and max(lowest.values()) - s[2] < TINY for s, ok in zip(stumps, fit, strict=True)]


@pytest.mark.parametrize("rules", ["id3", "c45", "cart"])
def test_a_split_passes_exactly_when_it_is_best(rules):
    seen = set()
    for example in examples(TableSpec("both", True, True, 9), seed=5, count=45):
        stumps = list(scored_stumps(example, rules))
        if len(set(example.y)) < 2 or not stumps:
            continue
        for (*_, stump), right in zip(stumps, acceptable(stumps, rules), strict=True):
            choice = root_choice(stump, example.table, rules)
            assert (choice.verdict in ("best", "tied")) == right, (example, stump)
            seen.add(choice.verdict)
    assert {"best", "tied", "wrong"} <= seen


def root_choice(tree, table, rules):
    chosen = rule_set(rules, max_depth=1)
    judgement = judge_tree(read_tree(tree, table), Sample.of(table), chosen)
    return judgement.nodes[0].findings[0]


def table_of(first, second):
    """Two nominal columns with these class counts in their two branches."""
    X, y, weights = [], [], []
    for label in (0, 1):
        a, b, total = first[0][label], second[0][label], first[0][label] + first[1][label]
        cells = {"pp": min(a, b), "pq": a - min(a, b), "qp": b - min(a, b), "qq": total - max(a, b)}
        for values, weight in cells.items():
            X, y, weights = [*X, list(values)], [*y, label], [*weights, weight]
    return verify.load(X, y, weights=weights)


def stump(column, counts):
    return {column: {v: int(row[1] > row[0]) for v, row in zip("pq", counts, strict=True)}}


@pytest.mark.parametrize(
    ("a", "b", "verdicts"),
    [
        ([[1, 6], [2, 1]], [[0, 3], [3, 4]], ["tied", "tied"]),
        ([[15, 41], [29, 15]], [[9, 33], [35, 23]], ["best", "wrong"]),  # 9.4e-12 apart
        ([[5552, 9738], [3238, 1472]], [[6366, 10409], [2424, 801]], ["rounding", "best"]),
    ],
)
def test_ties_and_near_ties(a, b, verdicts):
    table, trees = table_of(a, b), [stump("x0", a), stump("x1", b)]
    assert [verify.judge(tree, table, max_depth=1).nodes[0].verdict for tree in trees] == verdicts


def test_rounding_has_its_exact_loss_and_fails_only_when_strict():
    a, b = [[5552, 9738], [3238, 1472]], [[6366, 10409], [2424, 801]]
    arguments = stump("x0", a), table_of(a, b)
    lenient = verify.judge(*arguments, max_depth=1)
    assert lenient.ok
    assert float(lenient.nodes[0].findings[0].loss) == pytest.approx(6.5442e-17, rel=1e-4, abs=0)
    assert not verify.judge(*arguments, max_depth=1, strict=True).ok


def test_equal_gains_do_not_excuse_the_lower_ratio():
    table = verify.load([["a", "b"], ["c", "a"], ["b", "b"]], [0, 1, 0])
    finding = verify.judge({"x0": {"a": 0, "c": 1, "b": 0}}, table, "c45").failures[0].findings[0]
    assert (f"{finding.given_score:.6f}", finding.better_score) == ("0.579380", 1)
    assert "gain-not-ratio" in [cause.name for cause in finding.causes]
