"""The right cause is named, with the right value, and wrong leads are not."""

import json

import pytest
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

import verify
from tests.oracle.hunting import causes, hunt
from tests.oracle.planted import Learner
from verify import testing


def leads(judgement):
    found = (f for node in judgement.failures for f in node.findings)
    return {(cause.name, cause.value) for finding in found for cause in finding.causes}


def as_dicts(model, node=0):
    """Without the settings that an estimator would give away."""
    tree = model.tree_
    if tree.children_left[node] < 0:
        return int(model.classes_[tree.value[node].argmax()])
    below, above = (as_dicts(model, c[node]) for c in (tree.children_left, tree.children_right))
    threshold = float(tree.threshold[node])
    return {int(tree.feature[node]): {f"<={threshold}": below, f">{threshold}": above}}


def report(learn, rules, **options):
    with pytest.raises(AssertionError) as raised:
        testing.check_learner(learn, rules, **options)
    return str(raised.value)


def test_weights_are_pointed_out_and_so_is_ignoring_them():
    text = str(verify.judge(0, ([["a"], ["a"]], [0, 1], [1, 2])))
    assert "Rows 1, 2, weighted (1 of class 0, 2 of class 1)" in text
    assert "use_weights=False: the rows' weights are ignored" in text
    assert "weighted" not in str(verify.judge(0, ([["a"]] * 3, [0, 1, 1], [1, 1, 1])))
    assert not causes(verify.judge(0, ([["a"]] * 3, [0, 1, 1], [1, 2, 2])))


def test_a_learner_that_ignores_weights():
    text = report(lambda X, y, weights: Learner("id3")(X, y), "id3")
    assert "use_weights=False" in text
    assert "give weights=False" in text


@pytest.mark.parametrize("cells", [3000, 1000])
def test_a_minimum_leaf_size_is_read_off_one_tree_though_few_nodes_are_tried(cells, monkeypatch):
    monkeypatch.setattr("verify.oracle.causes.MAX_EXPLAINED_CELLS", cells)
    X, y = load_wine(return_X_y=True)
    model = DecisionTreeClassifier(max_depth=3, min_samples_leaf=5, random_state=0).fit(X, y)
    judgement = verify.judge(as_dicts(model), (X, y), "cart", max_depth=3)
    assert leads(judgement) == {("min_leaf_rows", 5)}


@pytest.mark.parametrize(
    ("setting", "stated", "cause"),
    [
        ({"min_samples_leaf": 4}, {}, "min_leaf_rows=4"),
        ({"min_samples_leaf": 3}, {"min_leaf_rows": 2}, "min_leaf_rows=3"),
        ({"min_samples_leaf": 2}, {"min_leaf_rows": 4}, "min_leaf_rows=2"),
        ({"min_samples_split": 5}, {}, "min_split_rows=5"),
    ],
)
def test_a_learner_s_size_limit_is_named_alone(setting, stated, cause):
    def learn(X, y):
        return as_dicts(DecisionTreeClassifier(random_state=0, **setting).fit(X, y))

    text = report(learn, "sklearn", gaps=False, **stated)
    named = {line.strip() for line in text.splitlines() if "explained" in line}
    assert named == {f"Would be explained by the convention {cause}."}


def test_skipped_repeats_are_not_offered_beside_a_convention_that_explains_all():
    judgement = verify.judge(0, ([[1], [0], [1], [0]], [0, 0, 0, 1]), "cart", min_leaf_rows=2)
    assert ("min_leaf_rows", 3) in leads(judgement)
    assert "repeats-skipped" not in causes(judgement)


@pytest.mark.parametrize("fault", ["rho-forgotten", "gap-rows-dropped", "gap-rows-copied"])
def test_a_fault_with_gaps_is_named_from_the_tree_s_shape_and_not_advised_away(fault):
    def without_figures(node):
        return {key: value for key, value in node.items() if key not in ("weight", "impurity")}

    def bare(X, y, weights):
        tree = Learner("c45", fault)(X, y, weights)
        return json.loads(json.dumps(tree), object_hook=without_figures)

    assert causes(hunt(bare, "c45", "nominal").failure.judgement) == {fault}
    assert "gaps=False" not in report(bare, "c45", kinds="nominal")


def test_a_branch_for_gaps_is_not_taken_for_dropping_them():
    tree = {"x0": {"a": 0, "b": 1, "None": 1}}
    table = ([["a"], ["b"], *[[None]] * 4], [0, 1, 1, 1, 1, 1])
    assert causes(verify.judge({"x0": {"a": 0, "b": 1}}, table)) == {"gap-rows-dropped"}
    assert "gap-rows-dropped" not in causes(verify.judge(tree, table))
