"""Random tables given to the real programs, and their trees given to the judge."""

import random
import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier

import verify
from verify.data.datasets import DATASETS
from verify.data.writers import to_arff
from verify.oracle.conform.examples import TableSpec, examples
from verify.trees.splits import Cut


@dataclass
class Tally:
    trees: int = 0
    undecided: int = 0
    verdicts: Counter = field(default_factory=Counter)
    alarms: list = field(default_factory=list)
    different: list = field(default_factory=list)
    reasons: Counter = field(default_factory=Counter)

    def add(self, seed, judgement):
        self.trees += 1
        self.verdicts.update({str(verdict): n for verdict, n in judgement.counts.items() if n})
        self.reasons.update(str(f.reason) for node in judgement.nodes for f in node.findings)
        self.undecided += judgement.vacuous
        if judgement.failures:
            self.alarms.append((seed, str(judgement)))


def sklearn_case(seed):
    """X, y, sample weights and settings. A third have NaN and over half have weights."""
    rng = np.random.default_rng(seed)
    rows, width = int(rng.choice([4, 8, 15, 30, 60])), int(rng.integers(1, 5))
    kinds = [
        lambda: rng.integers(0, 2, rows),
        lambda: rng.integers(0, 5, rows),
        lambda: rng.integers(0, 5, rows),
        lambda: rng.normal(size=rows),
        lambda: rng.normal(size=rows).round(1),
        lambda: rng.integers(0, 6, rows) * 6e-8,  # around the 1e-7 rule
        lambda: 1 + rng.integers(0, 8, rows) * 6e-8,
        lambda: 2**24 + rng.integers(0, 8, rows),  # where float32 runs out of integers
    ]
    X = np.column_stack([kinds[k]() for k in rng.integers(0, len(kinds), width)]).astype(float)
    if rng.random() < 1 / 3:
        X[rng.random(X.shape) < rng.choice([0.1, 0.4])] = np.nan
    y = rng.integers(0, rng.integers(2, 5), rows)
    weights = [
        None,
        None,
        np.append(1, rng.integers(0, 4, rows - 1)),
        rng.integers(1, 10, rows) / 10,
        rng.lognormal(0, rng.choice([1, 6]), rows),
    ][rng.integers(5)]
    settings = {"criterion": ["gini", "entropy"][seed % 2], "random_state": seed}
    choices = {
        "max_depth": [1, 2, 4],
        "min_samples_split": [3, 6, 0.3],
        "min_samples_leaf": [2, 3, 0.1],
        "min_weight_fraction_leaf": [0.1, 0.2, 0.25],
        "min_impurity_decrease": [0.01, 0.05, 0.125],
        "class_weight": ["balanced", {int(y[0]): 2.5}],
        "max_leaf_nodes": [2, 3, 5, 8],
        "ccp_alpha": [0.01, 0.03, 0.125],
    }
    for name, values in choices.items():
        if rng.random() < 0.12:
            settings[name] = values[rng.integers(len(values))]
    return X, y, weights, settings


def sklearn_trials(seeds):
    tally = Tally()
    for seed in seeds:
        X, y, weights, settings = sklearn_case(seed)
        tree = DecisionTreeClassifier(**settings).fit(X, y, sample_weight=weights)
        tally.add(seed, verify.judge(tree, verify.load(X, y, weights=weights)))
    return tally


REAL_SETTINGS = [
    {},
    {"criterion": "entropy"},
    {"class_weight": "balanced"},
    {"min_samples_leaf": 5},
    {"min_weight_fraction_leaf": 0.02},
    {"max_leaf_nodes": 10},
    {"ccp_alpha": 0.01},
    {"max_features": "sqrt"},
]


def sklearn_real_trials(names):
    tally = Tally()
    for name in names:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        for settings in REAL_SETTINGS:
            tree = DecisionTreeClassifier(random_state=0, **settings).fit(X, y)
            tally.add((name, settings), verify.judge(tree, (X, y)))
    return tally


def weka_real_trials(weka, paths):
    tally = Tally()
    for path in paths:
        table, printed = verify.load(path), weka.run("J48", path.read_text(encoding="utf-8"))
        tally.add(path.stem, verify.judge(printed, table))
        if not same_tree(verify.grow(table, "j48"), printed):
            tally.different.append(path.stem)
    return tally


def random_arff(seed, plain):
    """`plain` tables are nominal and have no gaps. The class follows two columns, with noise."""
    rng = random.Random(seed)
    rows, classes = rng.choice([6, 10, 16, 30, 50, 80, 140]), rng.choice([2, 2, 3, 4])
    gaps = 0 if plain else rng.choice([0, 0, 0.05, 0.2])
    lines, columns = ["@relation random"], []
    for position in range(rng.randint(1, 5)):
        if plain or rng.random() < 0.5:
            size = rng.choice([2, 2, 3, 3, 4, 6])
            lines.append(f"@attribute a{position} {{{','.join(f'v{n}' for n in range(size))}}}")
            draws = [rng.randrange(size - (size == 6)) for _ in range(rows)]
            columns.append([(f"v{n}", n / size) for n in draws])
        else:
            lines.append(f"@attribute a{position} numeric")
            size, places = rng.choice([(4, 0), (12, 0), (30, 1), (1000, 3), (30, 5), (10**9, 8)])
            draws = [rng.randrange(size) for _ in range(rows)]
            columns.append([(f"{n / 10**places:.{places}f}", n / size) for n in draws])
    lines += [f"@attribute class {{{','.join(f'c{n}' for n in range(classes))}}}", "@data"]
    noise, weighted = rng.choice([0.05, 0.2, 0.4, 1]), rng.random() < 0.15
    for cells in zip(*columns, strict=True):
        label = (
            int(cells[0][1] * 2.5) + int(cells[-1][1] * 2) * (cells[len(cells) // 2][1] > 0.3)
        ) % classes
        label = rng.randrange(classes) if rng.random() < noise else label
        texts = ["?" if rng.random() < gaps else text for text, _ in cells]
        weight = f",{{{rng.choice([0.5, 1, 1.3, 2, 3])}}}" if weighted else ""
        lines.append(f"{','.join(texts)},c{label}{weight}")
    return "\n".join(lines)


def load_arff(text, folder):
    path = Path(folder) / "random.arff"
    path.write_text(text, encoding="utf-8")
    return verify.load(path)


def weka_trials(weka, classifier, seeds, folder):
    """Each of Weka's trees is judged and, for J48, compared line by line with ours."""
    tally = Tally()
    name, _, options = classifier.partition(" ")
    for seed in seeds:
        arff = random_arff(seed, plain=name == "Id3")
        table, printed = load_arff(arff, folder), weka.run(classifier, arff)
        judgement = verify.judge(f"Options: {options}\n{printed}", table)
        tally.add(seed, judgement)
        if name == "J48" and not same_tree(verify.grow(table, judgement.rules), printed):
            tally.different.append(seed)
    return tally


def generated_sklearn_trials(count):
    """On the tables of `verify conform`, with their tiny, close and huge values."""
    tally = Tally()
    for number, example in enumerate(examples(TableSpec("continuous", True, True, 24), 0, count)):
        model = DecisionTreeClassifier(criterion=("gini", "entropy")[number % 2], random_state=0)
        with np.errstate(over="ignore"):
            model.fit(example.X, example.y, sample_weight=example.weights)
        tally.add(number, verify.judge(model, example.table))
    return tally


def generated_weka_trials(weka, count, folder):
    tally = Tally()
    for number, example in enumerate(examples(TableSpec("both", True, True, 24), 0, count)):
        if len(set(example.y)) > 1:  # Weka refuses a single class
            arff, options = to_arff(example.table), ("", "-U -M 1")[number % 2]
            printed = f"Options: {options}\n{weka.run(f'J48 {options}'.strip(), arff)}"
            tally.add(number, verify.judge(printed, load_arff(arff, folder)))
    return tally


def bundled_differences(weka):
    """The bundled tables of classes where our j48 tree is not Weka's, or Weka's does not pass."""
    different = []
    for name in DATASETS:
        if (table := verify.load(name)).target_is_measurement:
            continue
        printed = weka.run("J48", to_arff(table))
        judgement = verify.judge(printed, table, strict=True)
        if not (judgement.ok and same_tree(verify.grow(table, "j48"), printed)):
            different.append(name)
    return different


def same_tree(tree, printed):
    """Whether our tree has Weka's branches, thresholds, labels and weights, to their digits."""
    theirs = printed.split("------------------\n")[1].strip("\n").split("\n\n")[0].splitlines()
    ours = [p for p in tree.root.walk() if p.parent or not p.children]
    return len(theirs) == len(ours) and all(map(_same_line, ours, theirs))


def _same_line(position, line):
    pattern = r"((?:\|   )*)(?:(.+) (=|<=|>) ([^:]+))?(?:: (.+) \(([\d.]+)(?:/([\d.]+))?\))?"
    bars, name, relation, value, label, weight, errors = re.fullmatch(pattern, line).groups()
    if position.parent:
        test = position.parent.test
        if (name, len(bars) // 4) != (test.column.name, position.depth - 1):
            return False
        if isinstance(test, Cut):
            if abs(Fraction(value) - test.threshold) > Fraction(1, 2 * 10**6):
                return False
            value = relation
        if value != test.branch_values()[position.branch]:
            return False
    if position.children or label is None:
        return bool(position.children) and label is None
    sample, code = position.sample, position.node.label
    figures = [(weight, sample.weight), (errors or 0, sample.weight - sample.counts[code])]
    return label == sample.table.target.values[code] and all(
        abs(Fraction(text) - true) <= Fraction(1, 200) for text, true in figures
    )
