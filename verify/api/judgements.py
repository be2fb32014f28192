"""`verify.judge`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from verify.api.tables import load
from verify.data.table import Table
from verify.errors import InputError
from verify.oracle.fitted import as_numbers, check_weka_weight, fitted_roots
from verify.oracle.given import GivenTree
from verify.oracle.importers import read_tree
from verify.oracle.importers.estimators import is_estimator
from verify.oracle.judgement import Judgement, judge_tree
from verify.oracle.rule_choice import settle_rules
from verify.reports.judging import judgement_text
from verify.reports.judging.wording import counted
from verify.trees.rules import Rules
from verify.trees.training_rows import root_sample
from verify.trees.tree import Tree

Judgement.describe = partial(judgement_text, in_python=True)
_TOGETHER = "Give the data as one argument: (X, y), or (X, y, weights)"


def judge(
    tree: Any,
    data: Any,
    rules: str | Rules | None = None,
    *,
    strict: bool = False,
    pruned: bool = False,
    train: Iterable[str | int] | None = None,
    **overrides: object,
) -> Judgement:
    """Say, node by node, whether `tree` is one that the rules can grow from `data`.

    tree: a fitted scikit-learn tree, our JSON form, nested dicts or Weka's printed output; the
        last three also as text or as a path.
    data: anything that `load` takes, or `(X, y)`, or `(X, y, weights)`.
    rules: by default those that the tree names, as an estimator or Weka's output does, or "id3".
    strict: rounding and harmless deviations fail too.
    pruned: the tree was pruned by some other means, so that its leaves may be early.
    train: the rows that it was grown from, if not all.
    Other keywords override single rules. `print` the result for the report.

    >>> judge({"humidity": {"high": "no", "normal": "yes"}}, "weather", max_depth=1)
    <Judgement failed by id3 rules: 2 best, 1 wrong>
    """
    if not isinstance(rules, str | Rules | None):
        raise InputError(f"the third argument names the rules. {_TOGETHER}")
    if misplaced := sorted(overrides.keys() & {"y", "weights", "sample_weight", "sample_weights"}):
        raise InputError(f"{misplaced[0]} belongs to the data. {_TOGETHER}")
    table = _table(data)
    if is_estimator(tree):
        # Its settings that are shares of the rows count those that it was given.
        table, train = as_numbers(table if train is None else table.select(table.rows(train))), None
    if isinstance(tree, Tree):
        pruned = pruned or tree.pruning is not None
        if train is None and len(tree.sample.rows) < len(tree.table):
            train = tree.sample.row_ids()
    given = read_tree(tree, table)
    return judge_given(given, table, rules, overrides, strict=strict, pruned=pruned, train=train)


def _table(data: Any) -> Table:
    if not isinstance(data, tuple | list) or not data:
        return load(data)
    is_pair = isinstance(data, tuple) and len(data) == 2
    if not is_pair and not _has_rows(data[0]):
        return load(data)
    if len(data) not in (2, 3):
        raise InputError(f"the data has {counted(len(data), 'part')}. {_TOGETHER}")
    return load(data[0], data[1], weights=data[2] if len(data) == 3 else None)


def _has_rows(part: Any) -> bool:
    """Whether it is a whole X, and not one row of a table."""
    if isinstance(part, tuple | list):
        return bool(part) and (isinstance(part[0], tuple | list | dict) or _rank(part[0]) == 1)
    return _rank(part) == 2


def _rank(array: Any) -> int:
    return len(getattr(array, "shape", ()))


def judge_given(
    given: GivenTree,
    table: Table,
    rules: str | Rules | None,
    overrides: dict[str, object],
    *,
    strict: bool,
    pruned: bool,
    train: Iterable[str | int] | None,
) -> Judgement:
    chosen = settle_rules(given, rules, overrides)
    if given.source == "sklearn":
        root, *others = fitted_roots(given, table, chosen)
    else:
        root, others = root_sample(table, chosen, None if train is None else table.rows(train)), []
    if not root.rows:
        raise InputError("there are no training rows to judge the tree on")
    if given.source == "weka":
        check_weka_weight(given, root)
    judgement = judge_tree(given, root, chosen, strict=strict, pruned=pruned)
    for other in others if judgement.failures else ():
        second = judge_tree(given, other, chosen, strict=strict, pruned=pruned)
        judgement = min(judgement, second, key=lambda found: len(found.failures))
    return judgement
