"""Runs the programs that post 002 shows in pictures, and writes its runs.md.

python -m tests.peers.post_002
"""

import subprocess
from pathlib import Path

import pandas as pd
import sklearn
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, export_text

import verify
from tests.peers.trials import same_tree
from tests.peers.weka import JAR, Weka
from verify.data.table import cell_at
from verify.data.writers import to_arff

PAGE = Path(__file__).parents[2] / "worked_examples" / "post-002" / "runs.md"
MELONS = "watermelon-2.0"


def block(text):
    lines = (line.rstrip() for line in text.strip("\n").splitlines())
    return "```text\n" + "\n".join(lines).replace("\n\n\n", "\n\n") + "\n```"


def judged(tree, data):
    return f"The judge, in strict mode:\n\n{block(str(verify.judge(tree, data, strict=True)))}"


def weka_sections(weka):
    table, numbered = verify.load(MELONS), verify.load(MELONS, nominal="编号")
    id3, by_number = (weka.run("Id3", to_arff(data)) for data in (table, numbered))
    j48 = weka.run("J48", to_arff(table))
    ours = verify.grow(table, "j48")
    assert same_tree(ours, j48)
    size = by_number.count("编号 = ")
    gain = verify.grow(numbered).root.split.gain
    missed = [
        row for row in map(table.row_id, range(len(table))) if row not in ours.evaluate().right
    ]
    return f"""## Weka's Id3

{block(id3)}

{judged(id3, table)}

## Id3 with the row number as an attribute

The row number gains all of the entropy, {gain.round(6)}, and the tree has {size} branches.

{block(by_number)}

{judged(by_number, numbered)}

## Weka's J48

It misclassifies {len(missed)} of its {len(table)} training rows: {" and ".join(missed)}.
`verify derive {MELONS} --rules j48` grows the same tree and shows why.

{block(j48)}

{judged(j48, table)}
"""


def sklearn_sections():
    table = verify.load(MELONS)
    columns = (*table.attributes, table.target)
    frame = pd.DataFrame({c.name: [cell_at(c, row) for row in range(len(table))] for c in columns})
    y = frame.pop(table.target.name)
    X, classes = pd.get_dummies(frame, prefix_sep="=", dtype=int), list(table.target.values)

    def run(train, test):
        model = DecisionTreeClassifier(random_state=0).fit(X.loc[train], y[train])
        predicted = model.predict(X.loc[test])
        matrix = " / ".join(
            " ".join(map(str, row)) for row in confusion_matrix(y[test], predicted, labels=classes)
        )
        return (
            f"It gets {(predicted == y[test]).sum()} of the {len(test)} rows right "
            f"(confusion matrix {matrix}, for {' and '.join(classes)}).\n\n"
            f"{block(export_text(model, feature_names=list(X)))}\n\n"
            f"{judged(model, (X.loc[train], y[train]))}"
        )

    train, test = map(sorted, train_test_split(list(X.index), test_size=0.25, random_state=0))
    return f"""## scikit-learn's CART on all rows

The post's text gives neither its encoding nor its seeds, so its pictures may show other trees.
Here each value is a column of 0 and 1, and every `random_state` is 0.

{run(X.index, X.index)}

## CART with a quarter held out

It is tested on rows {", ".join(str(row + 1) for row in test)}, which `train_test_split` holds out.
{run(train, test)}
"""


def main():
    command = ["java", "-cp", JAR, "weka.core.Version"]
    version = subprocess.check_output(command, encoding="utf-8").split()[0]
    opening = f"""# Post 002: the programs' runs

The post shows its runs as pictures. These are new runs on `{MELONS}` with Weka {version} and
scikit-learn {sklearn.__version__}, each given to `verify.judge`. Weka's confusion matrices are for
the training rows. In a checkout, `python -m tests.peers.post_002` writes this page.
"""
    with Weka() as weka:
        PAGE.write_text("\n".join([opening, weka_sections(weka), sklearn_sections()]), "utf-8")


if __name__ == "__main__":
    main()
