"""Our cost-complexity sequence against scikit-learn's, on the tree that it grew.

`python -m tests.peers.sklearn_paths 1000` compares that many.
"""

import sys
from collections import Counter
from fractions import Fraction

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import verify
from verify.trees.splits import Cut
from verify.trees.structure import build
from verify.trees.tree import Tree

CRITERIA = ["squared_error", "gini", "entropy", "absolute_error", "poisson"]
_CLOSE = 1e-11


def _as_ours(peer, grown):
    """Its tree and not our own, since it breaks ties at random."""
    tree = peer.tree_

    def expand(node):
        if tree.children_left[node] < 0:
            return 0, None, []
        column = grown.table.attributes[tree.feature[node]]
        children = [tree.children_left[node], tree.children_right[node]]
        return 0, Cut(column, Fraction(tree.threshold[node])), children

    return Tree(grown.sample, grown.rules, build(0, expand))


def _last_at_each_alpha(alphas, risks):
    """It cuts tied links one at a time."""
    last = np.diff(alphas, append=np.inf) > _CLOSE
    return np.array([alphas, risks])[:, last]


def check_case(seed):
    chance, criterion = np.random.default_rng(seed), CRITERIA[seed % len(CRITERIA)]
    rows, of_classes = chance.integers(20, 80), criterion in ("gini", "entropy")
    X = chance.integers(0, chance.choice([5, 100]), (rows, 3))
    y = chance.integers(0, 3 if of_classes else chance.choice([4, 50]), rows)
    weights = chance.integers(1, 9, rows) / 4 if chance.random() < 0.5 else np.ones(rows)
    peer = (DecisionTreeClassifier if of_classes else DecisionTreeRegressor)(
        criterion=criterion, random_state=seed, min_samples_leaf=chance.choice([1, 1, 3])
    )
    found = peer.cost_complexity_pruning_path(X, y, weights)
    ours = criterion.replace("squared_error", "mse")
    stump = verify.grow((X, y, weights), "sklearn", criterion=ours, max_depth=0)
    path = _as_ours(peer.fit(X, y, weights), stump).pruning_path()
    np.testing.assert_allclose(
        _last_at_each_alpha([*map(float, path.alphas)], [float(t.risk) for t in path.subtrees]),
        expected := _last_at_each_alpha(found.ccp_alphas, found.impurities),
        rtol=0,
        atol=_CLOSE,
    )
    tied = sum(len(subtree.cut) > 1 for subtree in path.subtrees)
    return Counter({"trees": 1, "alphas": expected.shape[1], "with tied links": tied})


def main(count):
    seen = Counter()
    for seed in range(count):
        try:
            seen += check_case(seed)
        except AssertionError:
            seen["disagreements"] += 1
            print(f"seed {seed} disagrees")
    print(", ".join(f"{number:,} {kind}" for kind, number in seen.items()))
    return seen["disagreements"] > 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
