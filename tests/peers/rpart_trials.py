"""rpart's fits given to the judge, as they are and with a fault put in."""

from dataclasses import replace
from pathlib import Path

from sklearn import datasets

import verify
from tests.peers.models import Trials
from tests.peers.rpart_models import Problem, random_problem
from verify.oracle.rpart.export import read_export

EXPORT = Path(__file__).parents[2] / "docs" / "examples" / "export_rpart.R"
_WRITE = f'source("{EXPORT.as_posix()}"); print(fit); export_rpart(fit, "fit.tsv")\n'
# A mean moves by a thousandth of the largest target, and a class to the rarest in its leaf.
_ALTER = """
leaves <- which(fit$frame$var == "<leaf>"); set.seed(0)
if (fit$method == "anova") {
  leaf <- leaves[sample.int(length(leaves), 1)]
  fit$frame$yval[leaf] <- fit$frame$yval[leaf] + max(abs(d$y)) / 1000
} else {
  counts <- fit$frame$yval2[, 1 + seq_along(attr(fit, "ylevels")), drop = FALSE]
  leaves <- leaves[apply(counts[leaves, , drop = FALSE], 1, function(n) max(n) - min(n) > 0.01)]
  if (!length(leaves)) cat("no leaf to alter") else {
    leaf <- leaves[sample.int(length(leaves), 1)]
    fit$frame$yval[leaf] <- fit$frame$yval2[leaf, 1] <- which.min(counts[leaf, ])
  }
}
"""
# rpart's own word on whether `column` wins the root clearly, and survives cp.
_BEATS = """
own <- if (nrow(fit$frame) > 1 && fit$frame$var[1] == column) fit$splits[, "improve"] else 0
rival <- if (own[1] && fit$frame$ncompete[1]) own[2] else 0
saved <- fit$frame$dev[1] - sum(fit$frame[c("2", "3"), "dev"])
cat(own[1] > 1.01 * rival && saved > 1.01 * fit$control$cp * fit$frame$dev[1])
"""


def written(r, code):
    """The printout and the export of the `fit` that this code leaves."""
    printout = r.run(code + _WRITE)
    return printout, (r.folder / "fit.tsv").read_text("utf-8")


def judgements(problem, table, printout, export, **options):
    return {
        "printout": verify.judge(printout, table, **problem.overrides(), **options),
        "export": verify.judge(export, table, **options),
    }


def _blinded(problem, root):
    """Problems with a column that may be best, and each with that column constant: the root's own
    and, for where another ties with that, a new one that parts some targets from the others."""
    y = problem.y
    flags = [int(v > (min(y) + max(y)) / 2 if problem.regression else v == y[0]) for v in y]
    added = replace(problem, columns={"best": flags} | problem.columns)
    for full, name in ((problem, root), (added, "best")):
        if cells := full.columns.get(name):
            blank = [cell if cell is None else cells[0] for cell in cells]
            yield full, replace(full, columns=full.columns | {name: blank}), name


def add(trials, r, name, problem):
    """`trials` are by form: the printout and the export."""
    table = problem.save(r.folder)
    right = judgements(problem, table, *written(r, problem.fit()))
    for form, judgement in right.items():
        trials[form].right.add(name, judgement)

    root = r.run(problem.fit() + "cat(fit$frame$var[1])").strip()

    def must_fail(texts, table, count, fault, **options):
        for form, judgement in judgements(problem, table, *texts, **options).items():
            if count == "altered" and not right[form].complete:
                continue  # The printout leaves the leaf's rows in doubt, and the report says so.
            setattr(trials[form], count, getattr(trials[form], count) + 1)
            if not judgement.failed:
                trials[form].missed.append((name, fault))

    altered = written(r, problem.fit() + _ALTER)
    if "no leaf to alter" not in altered[0]:
        must_fail(altered, table, "altered", "altered leaf")
    # With these rpart itself loses splits, which the judge can only put down to rounding.
    strict = problem.information and any(weight % 1 for weight in problem.weights or ())
    for full, blind, column in _blinded(problem, root):
        table = full.save(r.folder)
        if r.run(f'{full.fit()}column <- "{column}"{_BEATS}').strip() == "TRUE":
            blind.save(r.folder)
            must_fail(written(r, blind.fit()), table, "withheld", "withheld column", strict=strict)
            return


def grows_alike(r, problem):
    """Whether our own tree puts every row where R's does, and predicts new rows as R does. None
    where R met a tie, or weights that round."""
    table = problem.save(r.folder)
    _, export = written(r, problem.fit())
    judgement = verify.judge(export, table)
    if judgement.counts["best"] < len(judgement.nodes) or any(w % 1 for w in problem.weights or ()):
        return None
    tree = verify.grow(table, judgement.rules)
    theirs, ours = (
        sorted(tuple(node.sample.rows) for node in nodes)
        for nodes in (judgement.nodes, tree.root.walk())
    )

    def agrees(row, answer):
        new = (cell for name, cell in row.items() if cell not in problem.columns[name])
        if any(isinstance(cell, float) and cell % 0.5 for cell in new):
            return True  # R's midpoint as a double, which is not the exact one
        own = tree.predict(row).label
        return abs(own - answer.value) < 1e-9 if problem.regression else own == answer

    return ours == theirs and all(agrees(*pair) for pair in read_export(export).predictions)


def _trials(r, problems):
    trials = {"printout": Trials(), "export": Trials()}
    for name, problem in problems:
        add(trials, r, name, problem)
    return trials


def random_trials(r, seeds):
    return _trials(r, ((seed, random_problem(seed)) for seed in seeds))


def _real_problem(name):
    data = getattr(datasets, f"load_{name}")()
    columns = dict(zip(map(str, data.feature_names), data.data.T.tolist(), strict=True))
    y = data.target_names[data.target] if "target_names" in data else data.target
    return Problem(columns, y.tolist())


def real_trials(r):
    return _trials(r, ((name, _real_problem(name)) for name in ("diabetes", "breast_cancer")))
