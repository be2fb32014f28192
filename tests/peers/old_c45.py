"""c45-decision-tree behind the protocol of `verify conform`, in an environment of its own."""

import json
import sys


def answer(table):
    import pandas as pd
    from C45 import C45Classifier

    names = [attribute["name"] for attribute in table["attributes"]]
    model = C45Classifier()
    model.fit(pd.DataFrame(table["rows"], columns=names), pd.Series(table["labels"], name="y"))
    return nested(model.tree)


def nested(node):
    if not hasattr(node, "children"):
        return {"label": node.label}
    branches = [{"value": value, "node": nested(child)} for value, child in node.children.items()]
    return {"attribute": node.attribute, "branches": branches}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
