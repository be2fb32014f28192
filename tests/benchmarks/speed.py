"""Times verify against each peer in one run: python -m tests.benchmarks.speed [WORD ...]

Words pick the rows whose names hold them all. A time is the least of a few tries, from arrays in
memory: CPU seconds, but against other processes the clock's, as Java uses several cores. Each row
runs in a process of its own, whose peak memory includes the data and the peer.
"""

import multiprocessing
import random
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import verify
from tests.peers import weka


def _race(tries, *works, clock=time.process_time):
    """The least time of each, taking turns so that a busy machine slows all alike."""
    times = [[] for _ in works]
    for _ in range(tries):
        for work, taken in zip(works, times, strict=True):
            start = clock()
            work()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def _against_sklearn(rows, criterion, kind="continuous"):
    import numpy as np
    from sklearn.datasets import make_classification
    from sklearn.tree import DecisionTreeClassifier

    classes = int(kind.split()[0]) if kind.endswith("classes") else 2
    columns = int(kind.split()[0]) if kind.endswith("columns") else 20
    X, y = make_classification(rows, columns, n_informative=10, n_classes=classes, random_state=0)
    chance, weights = np.random.default_rng(0), None
    if kind.startswith("ten"):
        X = np.floor(X.argsort(axis=0).argsort(axis=0) * 10 / rows)
    if kind.endswith("random labels"):
        y = chance.integers(0, 2, rows)
    if kind == "10% NaN":
        X[chance.random(X.shape) < 0.1] = np.nan
    if kind == "random weights":
        weights = chance.random(rows)
    if kind == "each column four times":
        X = np.tile(X[:, :5], 4)
    peer = DecisionTreeClassifier(criterion=criterion, random_state=0)

    def grow():
        verify.grow(verify.load(X, y, weights=weights), "sklearn", criterion=criterion)

    def judge():
        judgement = verify.judge(peer, verify.load(X, y, weights=weights))
        assert judgement.ok
        assert judgement.complete

    tries = 1 if rows > 100_000 else 3 if rows > 10_000 else 5
    fit, *ours = _race(tries, partial(peer.fit, X, y, weights), grow, judge)
    return [(job, taken, fit) for job, taken in zip(("grow", "judge"), ours, strict=True)]


def _regression(rows, criterion, leaf=1):
    from sklearn.datasets import load_diabetes, make_regression
    from sklearn.tree import DecisionTreeRegressor

    X, y = (
        make_regression(rows, 20, noise=10, random_state=0)
        if rows
        else load_diabetes(return_X_y=True)
    )
    peer = DecisionTreeRegressor(criterion=criterion, min_samples_leaf=leaf, random_state=0)

    def grow():
        verify.grow((X, y), "sklearn", criterion=criterion, min_leaf_rows=leaf)

    def judge():
        judgement = verify.judge(peer, (X, y))
        assert judgement.ok
        assert judgement.complete

    fit, *ours = _race(3, partial(peer.fit, X, y), grow, judge)
    return [(job, taken, fit) for job, taken in zip(("grow", "judge"), ours, strict=True)]


def _judging(model, fitted_on, data, ok, tries):
    """Only `.ok` is read, as in a test suite."""

    def judge():
        assert verify.judge(model, data).ok == ok

    fit, taken = _race(tries, partial(model.fit, *fitted_on), judge)
    return [("judge", taken, fit)]


def _blind_iris():
    from sklearn.datasets import load_iris
    from sklearn.tree import DecisionTreeClassifier

    X, y = load_iris(return_X_y=True)
    blind = X * [1, 1, 0, 0]
    return _judging(DecisionTreeClassifier(random_state=0), (blind, y), (X, y), False, 50)


def _drawn_attributes():
    from sklearn.datasets import load_breast_cancer
    from sklearn.tree import DecisionTreeClassifier

    data = load_breast_cancer(return_X_y=True)
    model = DecisionTreeClassifier(max_features="sqrt", random_state=0)
    return _judging(model, data, data, True, 50)


def _ensemble(name):
    from sklearn import ensemble
    from sklearn.datasets import make_classification, make_regression

    make = make_regression if name.endswith("Regressor") else make_classification
    data = make(10_000, 20, n_informative=10, random_state=0)
    model = getattr(ensemble, name)(n_estimators=20, random_state=0)
    return _judging(model, data, data, True, 3)


def _against_sympy():
    from tests.benchmarks import plain_sympy
    from verify.trees.fast import bitsets

    chance = random.Random(0)
    tables = [
        ([chance.choices("abc", k=4) for _ in range(20)], chance.choices(["yes", "no"], k=20))
        for _ in range(50)
    ]
    trees = [verify.grow(verify.load(*table)) for table in tables]

    def grow():
        return [verify.grow(verify.load(*table)) for table in tables]

    def grow_plainly():
        with mock.patch.object(bitsets, "can_grow", return_value=False):
            grow()

    peer, *ours = _race(
        15,
        lambda: [plain_sympy.grow(*table) for table in tables],
        grow,
        grow_plainly,
        lambda: [verify.judge(tree, table) for tree, table in zip(trees, tables, strict=True)],
    )
    jobs = zip(("grow", "grow, no bitsets", "judge"), ours, strict=True)
    return [(job, taken / len(tables), peer / len(tables)) for job, taken in jobs]


def _against_weka():
    from verify.data.writers import to_arff

    if reason := weka.absence():
        print(f"skipped: {reason}", file=sys.stderr)
        return []
    chance = random.Random(0)
    whole = [chance.choices(range(3), k=16) for _ in range(10_000)]
    y = [((r[0] + r[1] * r[2] + r[3]) % 3 == 0) != (chance.random() < 0.1) for r in whole]
    X = [[None if chance.random() < 0.3 else "abc"[value] for value in row] for row in whole]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gaps.arff")
        path.write_text(to_arff(verify.load(X, y)), encoding="utf-8")
        j48 = ["java", "-cp", weka.JAR, "weka.classifiers.trees.J48", "-U", "-no-cv", "-t", path]
        script = f"import verify; verify.grow({str(path)!r}, 'c45', min_weight=2)"
        printed = _run(*j48).decode()

        def judge():
            judgement = verify.judge(printed, (X, y))
            assert judgement.ok
            assert judgement.complete

        jobs = {
            "grow": lambda: verify.grow(verify.load(X, y), "c45", min_weight=2),
            "grow, as a process": partial(_run, sys.executable, "-c", script),
            "grow by J48's rules": lambda: verify.grow(
                verify.load(X, y), "j48", error_pruning=False
            ),
            "judge J48's tree": judge,
        }
        peer, *ours = _race(3, partial(_run, *j48), *jobs.values(), clock=time.perf_counter)
    return [(job, taken, peer) for job, taken in zip(jobs, ours, strict=True)]


def _start_up():
    python = partial(_run, sys.executable)
    bare, imported, helped = _race(
        10,
        partial(python, "-c", "pass"),
        partial(python, "-c", "import verify"),
        partial(python, "-m", "verify", "--help"),
        clock=time.perf_counter,
    )
    return [("import verify", imported, bare), ("verify --help", helped, bare)]


def _run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def _sklearn_row(rows, criterion, kind, target):
    work = partial(_against_sklearn, rows, criterion, kind)
    return f"{rows:,} rows, {kind}, {criterion}, scikit-learn", work, target


_OTHER_SHAPES = ("10% NaN", "10 classes", "100 classes", "each column four times")
ROWS = [
    _sklearn_row(100_000, "entropy", "continuous", "0.35, 400 MB"),
    _sklearn_row(100_000, "gini", "continuous", "1"),
    _sklearn_row(10_000, "entropy", "continuous", "1"),
    _sklearn_row(10_000, "gini", "continuous", "1"),
    _sklearn_row(100_000, "entropy", "ten values", "1.5"),
    _sklearn_row(100_000, "gini", "ten values", "1.5"),
    _sklearn_row(100_000, "gini", "ten values, random labels", "1.5"),
    _sklearn_row(1_000_000, "entropy", "continuous", "1"),
    _sklearn_row(1_000_000, "gini", "continuous", "1"),
    ("20 x 4 nominal, plain SymPy", _against_sympy, "0.02"),
    ("10,000 x 16 nominal, 30% missing, Weka J48 -U", _against_weka, "3"),
    ("start-up, bare Python", _start_up, "0.15 s"),
    *(_sklearn_row(rows, "gini", "continuous", "none") for rows in (200, 1_000, 5_000)),
    *(_sklearn_row(20_000, "gini", kind, "none") for kind in _OTHER_SHAPES),
    _sklearn_row(20_000, "gini", "random weights", "1"),
    (
        "regression, 100,000 rows, leaves of 5",
        partial(_regression, 100_000, "squared_error", 5),
        "1, 500 MB",
    ),
    ("regression, 20,000 rows, leaves of 1", partial(_regression, 20_000, "squared_error"), "none"),
    *(
        (f"regression, diabetes, {criterion}", partial(_regression, None, criterion), "none")
        for criterion in ("squared_error", "absolute_error", "poisson")
    ),
    _sklearn_row(500, "gini", "2000 columns", "none"),
    ("iris grown without its two best columns", _blind_iris, "30"),
    ("breast cancer, max_features=sqrt", _drawn_attributes, "10"),
    *(
        (f"{name}, 20 trees, 10,000 rows", partial(_ensemble, name), target)
        for name, target in (
            ("RandomForestClassifier", "3"),
            ("RandomForestRegressor", "3"),
            ("ExtraTreesClassifier", "none"),
            ("GradientBoostingClassifier", "none"),
        )
    ),
]


def _measure(index):
    name, work, target = ROWS[index]
    results = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name} (target {target}; peak {megabytes:.0f} MB)")
    for job, ours, peer in results:
        print(f"  {job:20}{ours:9.4f} s  peer {peer:9.4f} s  ratio {ours / peer:.3f}", flush=True)


def main(words):
    failed = False
    for index, (name, _, _) in enumerate(ROWS):
        if all(word in name for word in words):
            process = multiprocessing.get_context("spawn").Process(target=_measure, args=(index,))
            process.start()
            process.join()
            failed |= bool(process.exitcode)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
