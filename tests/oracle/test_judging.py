"""Each thing that can be wrong at a node, and our own trees under any mix of rules."""

import json
from random import Random

import numpy as np
import pandas as pd
import pytest

import verify
from tests.oracle.hunting import causes
from verify.oracle.conform.examples import TableSpec, examples
from verify.trees.rules import rule_set

XOR = verify.load([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0])
LINE = verify.load([[1], [2], [4], [8]], [0, 0, 1, 1])
GAPPY = verify.load([[1], [2], [None], [8]], [0, 0, 0, 1])
COLOURS = verify.load([["r"], ["g"], ["b"]], [0, 1, 1])


def cut(threshold, low=0, high=1, missing=None, **more):
    nodes = [node if isinstance(node, dict) else {"label": node} for node in (low, high)]
    branches = [
        {"value": side, "node": node, "missing": side == missing}
        for side, node in zip(("<=", ">"), nodes, strict=True)
    ]
    return {"attribute": "x0", "threshold": threshold, "branches": branches, **more}


def remarks(judgement):
    found = (f for node in judgement.remarks for f in node.findings)
    return [(f.verdict, f.reason) for f in found if f.verdict not in ("best", "tied")]


@pytest.mark.parametrize(
    ("tree", "table", "rules", "verdict", "reason", "cause"),
    [
        ({"label": 0}, XOR, {}, "wrong", "early-leaf", "split_zero_gain"),
        (cut(3, cut(1.5, 0, 0)), LINE, {}, "wrong", "needless-split", None),
        (cut(3), LINE, {"max_depth": 0}, "wrong", "needless-split", "max_depth"),
        (cut(3), LINE, {"min_gain": 2}, "wrong", "needless-split", None),
        (cut(3), LINE, {"min_split_rows": 5}, "wrong", "needless-split", "min_split_rows"),
        (cut(6, 0, 1), LINE, {"max_depth": 1}, "wrong", "worse-cut", None),
        (cut(6), LINE, {"max_depth": 1, "min_leaf_rows": 2}, "wrong", "branch-too-small", None),
        (cut(9, 0, 0), LINE, {"max_depth": 1}, "wrong", "one-sided", None),
        (cut(3), LINE, {"min_gap": 2}, "wrong", "values-too-close", "min_gap"),
        (cut(2), LINE, {}, "deviation", "misplaced-threshold", "threshold"),
        (cut(2), LINE, {"rules": "sklearn"}, "wrong", "misplaced-threshold", "threshold"),
        (cut(3.7), LINE, {}, "wrong", "misplaced-threshold", None),
        (cut(3.0000001), LINE, {}, "rounding", "misplaced-threshold", None),
        (cut(3, 1, 1), LINE, {}, "wrong", "minority-label", None),
        (cut(3, None, 1), LINE, {}, "wrong", "minority-label", None),
        (cut(5, missing="<="), GAPPY, {}, "wrong", "gap-routing", None),
        (cut(3, weight=5), LINE, {}, "wrong", "misreported", None),
        (cut(3, impurity=0.6931471805599453), LINE, {}, "wrong", "misreported", "natural-log"),
        (cut(3, scores={"x0": 0}), LINE, {"rules": "cart"}, "wrong", "misreported", "gini-index"),
        (cut(3, impurity=float("nan")), LINE, {}, "wrong", "misreported", None),
        ({"x0": {"r": 0, ("g", "b"): 1}}, COLOURS, {}, "wrong", "shape", "nominal_splits"),
    ],
)
def test_one_thing_amiss(tree, table, rules, verdict, reason, cause):
    judgement = verify.judge(tree, table, **rules)
    assert remarks(judgement) == [(verdict, reason)]
    assert judgement.ok == (verdict != "wrong")
    assert not verify.judge(tree, table, strict=True, **rules)
    assert cause is None or cause in causes(judgement)


def test_a_constant_attribute_is_harmless_only_once_and_where_nothing_gains():
    same, apart = ([["k", "a"], ["k", second]] for second in "ab")
    assert remarks(verify.judge({"x0": {"k": 0}}, (same, [0, 1]))) == [("deviation", "one-sided")]
    assert not verify.judge({"x0": {"k": {"x0": {"k": 0}}}}, (same, [0, 1]))
    assert not verify.judge({"x0": {"k": {"x1": {"a": 0, "b": 1}}}}, (apart, [0, 1]))
    assert not verify.judge({"x0": {"k": 0}}, (same, [0, 1]), "weka-id3")


def test_a_float_midpoint_is_the_midpoint():
    table = verify.load([[0.1], [0.2]], [0, 1])
    assert verify.judge(cut((0.1 + 0.2) / 2), table, strict=True).ok


def test_a_score_printed_to_three_places_is_rounding_only_if_rounded_rightly():
    table = verify.load([[1], [2], [3], [4]], [0, 1, 1, 1])
    assert remarks(verify.judge(cut(1.5, impurity=0.811), table)) == [("rounding", "misreported")]
    assert remarks(verify.judge(cut(1.5, impurity=0.812), table)) == [("wrong", "misreported")]


def test_a_continuous_attribute_used_twice():
    table, tree = verify.load([[1], [2], [3]], [0, 1, 0]), cut(1.5, 0, cut(2.5, 1, 0))
    assert verify.judge(tree, table).ok
    assert remarks(verify.judge(tree, table, reuse_continuous=False)) == [
        ("wrong", "attribute-reused")
    ]


def test_rows_without_a_branch_and_the_class_column():
    assert remarks(verify.judge({"x0": {"r": 0, "g": 1}}, COLOURS))[0][1] == "value-without-branch"
    assert remarks(verify.judge({"y": {0: 0, 1: 1}}, XOR))[0][1] == "class-column"
    # Python's index -1 names the last attribute but reads the class.
    judgement = verify.judge({"x1": {0: 0, 1: 1}}, XOR)
    assert "class-column" in causes(judgement)
    assert [node.path for node in judgement.nodes] == [(), ("x1=0",), ("x1=1",)]


@pytest.mark.parametrize(
    ("empty", "verdicts"),
    [({}, []), ({"浅白": "是"}, []), ({"浅白": None}, ["deviation"]), ({"浅白": "否"}, ["wrong"])],
)
def test_the_book_s_tree_with_its_empty_branch(empty, verdicts):
    colour = {"色泽": {"青绿": "是", "乌黑": {"触感": {"硬滑": "是", "软粘": "否"}}, **empty}}
    stem = {"根蒂": {"蜷缩": "是", "稍蜷": colour, "硬挺": "否"}}
    tree = {"纹理": {"清晰": stem, "稍糊": {"触感": {"硬滑": "否", "软粘": "是"}}, "模糊": "否"}}
    judgement = verify.judge(tree, "watermelon-2.0")
    assert [verdict for verdict, _ in remarks(judgement)] == verdicts
    assert judgement.nodes[1].verdict == "tied"
    assert judgement.nodes[1].rows == ("1", "2", "3", "4", "5", "6", "8", "10", "15")


def test_leaves_of_a_tree_pruned_by_other_means_are_undecidable():
    rows = [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]
    pruned = verify.grow("watermelon-2.0", train=rows, prefer="脐部").prune("pre")
    assert not verify.judge(pruned.to_json(), "watermelon-2.0", train=rows).ok
    judgement = verify.judge(pruned, "watermelon-2.0")
    assert (judgement.ok, judgement.complete) == (True, False)


def test_a_limit_makes_a_node_undecidable():
    table = verify.load([[f"v{n}"] for n in range(18)], [n % 2 for n in range(18)])
    halves = {tuple(f"v{n}" for n in range(side, 18, 2)): side for side in (0, 1)}
    judgement = verify.judge({"x0": halves}, table, "cart")
    assert (judgement.ok, judgement.failures) == (False, ())
    assert "undecided" in repr(judgement)
    assert "limited to 16" in str(judgement)


def test_a_deep_tree_needs_no_recursion():
    size = 1050
    tree = 0
    for n in reversed(range(size)):
        tree = {"x0": {f"<={n + 0.5}": 0, f">{n + 0.5}": tree}}
    judgement = verify.judge(tree, verify.load([[0], [size]], [0, 0]))
    assert len(judgement.nodes) == 2 * size + 1
    assert judgement.counts["wrong"] == size


def test_our_own_tree_is_judged_at_a_depth_that_json_cannot_hold():
    table = verify.load([[n] for n in range(300)], [n % 2 for n in range(300)])
    judgement = verify.judge(verify.grow(table, "cart"), table, strict=True)
    assert judgement.ok
    assert max(len(node.path) for node in judgement.nodes[-2:]) == 299


def test_scores_that_cannot_be_checked_are_not_passed_over():
    table = verify.load([["a", "k"], ["b", "k"]], [0, 1])
    record = json.loads(verify.grow(table).to_json())["tree"]
    assert "Not checked: 1 score" in str(verify.judge(record | {"scores": {"x1": 0}}, table))
    assert not verify.judge(record | {"scores": {"0": 0.5}}, table).ok
    with pytest.raises(verify.InputError, match="unknown attribute"):
        verify.judge(record | {"scores": {"x7": 0}}, table)


def test_numbers_that_may_be_categories_are_pointed_out():
    judgement = verify.judge({"x0": {0: 0, 1: 1}}, ([[0, 0], [0, 1], [1, 2]], [0, 0, 1]))
    assert "read x1 as nominal" in str(judgement)


def test_python_s_report_names_keywords_and_says_where_no_cause_was_sought(monkeypatch):
    report = str(verify.judge({"label": 0}, XOR, max_depth=3))
    assert "with max_depth=3" in report
    assert "the convention split_zero_gain=False" in report
    monkeypatch.setattr("verify.oracle.causes.MAX_EXPLAINED_CELLS", 10)
    assert "No cause was sought at 1 node" in str(verify.judge({"label": 0}, XOR))


OVERRIDES = {
    "criterion": ["entropy", "gain-ratio", "gini", "error"],
    "nominal_splits": ["subsets", "one-vs-rest"],
    "cut_by": ["ratio"],
    "gini_missing": ["index"],
    "reuse_continuous": [False],
    "split_zero_gain": [False],
    "min_gain": ["0.1"],
    "min_weight": [1, 2],
    "max_depth": [2],
    "label_empty": [False],
    "precision": ["float32"],
    "threshold": ["lower", "table-value"],
    "gap_rows": ["best-side", "share"],
    "use_weights": [False],
    "class_weight": ["balanced"],
    "min_leaf_rows": [2],
    "min_weight_fraction": ["0.2"],
    "min_decrease": ["0.05"],
    "mdl_correction": [True, False],
    "tolerance": ["0.01"],
    "max_leaves": [3, 5],
    "ccp_alpha": ["0.03"],
    "collapse": [True],
    "error_pruning": [True],
}


def test_our_own_trees_pass_strictly_under_any_mix_of_rules():
    rng, judged = Random(0), 0
    for example in examples(TableSpec("both", True, True, 16), seed=1, count=250):
        changes = {name: rng.choice(OVERRIDES[name]) for name in rng.sample(list(OVERRIDES), 2)}
        try:
            rules = rule_set(rng.choice(["id3", "c45", "cart", "sklearn", "j48"]), **changes)
        except verify.InputError:
            continue
        tree = json.loads(verify.grow(example.table, rules).to_json())
        judgement = verify.judge(tree, example.table, rules, strict=True)
        assert judgement.ok, (example, str(judgement))
        judged += 1
    assert judged > 200


@pytest.mark.parametrize("tree", [0, "0", {"x0": {"<=3": 0, ">3": 1}}])
def test_nested_dicts_may_stand_in_the_versioned_form(tree):
    depth = int(isinstance(tree, dict))
    assert verify.judge({"version": 1, "tree": tree}, LINE, max_depth=depth)


@pytest.mark.parametrize("group", [tuple, list])
@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame])
def test_x_y_and_weights_together(group, form):
    X, y = form([[1], [1], [1]]), [0, 1, 1]
    assert verify.judge(1, group([X, y]))
    assert verify.judge(0, group([X, y, [3, 1, 1]]))
    assert not verify.judge(1, group([X, y, [3, 1, 1]]))


def test_a_double_midpoint_is_rounding_under_float32_though_another_row_has_that_value():
    table = ([[0.3], [1.1], [0.7]], [0, 1, 0])
    judgement = verify.judge(cut((0.3 + 1.1) / 2), table, "sklearn", train=[1, 2])
    assert remarks(judgement) == [("rounding", "misplaced-threshold")]


def test_a_short_list_of_rows_is_still_a_table():
    rows = [{"x": "a", "y": "p"}, {"x": "b", "y": "q"}]
    assert verify.judge({"x": {"a": "p", "b": "q"}}, rows)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (([[1], [2]], [0, 1]), {}),
        (([[1], [2]],), {"y": [0, 1]}),
        ((([[1], [2]], [0, 1]),), {"sample_weight": [1, 2]}),
        ((([[1], [2]], [0, 1], [1, 2], [3, 4]),), {}),
    ],
)
def test_data_given_apart_gets_the_right_advice(arguments, options):
    with pytest.raises(verify.InputError, match=r"one argument: \(X, y\), or \(X, y, weights\)"):
        verify.judge(0, *arguments, **options)
