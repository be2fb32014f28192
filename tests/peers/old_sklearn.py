"""scikit-learn behind the protocol of `verify conform`. It runs in an environment of its own."""

import json
import sys


def answer(table):
    import numpy as np
    from sklearn.tree import DecisionTreeClassifier

    criterion = table["rules"].get("criterion", "gini")
    X = np.array(table["rows"], dtype=float)
    model = DecisionTreeClassifier(criterion=criterion, random_state=0)
    tree = model.fit(X, table["labels"], sample_weight=table["weights"]).tree_

    def node(i):
        record = {
            "label": model.classes_[tree.value[i].argmax()],
            "weight": tree.weighted_n_node_samples[i],
            "impurity": tree.impurity[i],
        }
        if tree.children_left[i] < 0:
            return record
        left = bool(tree.missing_go_to_left[i])
        return record | {
            "attribute": int(tree.feature[i]),
            "threshold": str(tree.threshold[i]),
            "branches": [
                {"value": "<=", "node": node(tree.children_left[i]), "missing": left},
                {"value": ">", "node": node(tree.children_right[i]), "missing": not left},
            ],
        }

    return node(0)


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
