"""scikit-learn behind the protocol of `verify conform`. It runs in an environment of its own."""

import json
import sys


def answer(table):
    import numpy as np
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    regression = table.get("task") == "regression"
    criterion = table["rules"].get("criterion", "gini").replace("-", "_")
    kind = DecisionTreeRegressor if regression else DecisionTreeClassifier
    model = kind(criterion={"mse": "squared_error"}.get(criterion, criterion), random_state=0)
    X = np.array(table["rows"], dtype=float)
    tree = model.fit(X, table["labels"], sample_weight=table["weights"]).tree_

    def node(i):
        record = {
            "label": tree.value[i, 0, 0] if regression else model.classes_[tree.value[i].argmax()],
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

    asked = np.array(table.get("predict", []), dtype=float)
    return {"tree": node(0), "predictions": model.predict(asked).tolist() if len(asked) else []}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
