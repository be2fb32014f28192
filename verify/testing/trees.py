"""Testing one tree, or the function that grows them."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any, Unpack

from verify.api.judgements import Judgement, judge
from verify.oracle.conform.examples import Kinds, TableSpec
from verify.oracle.conform.search import Outcome, Plan, search
from verify.oracle.findings import NodeVerdict
from verify.reports.judging.runs import outcome_text
from verify.reports.judging.sentences import Voice
from verify.testing.learners import Function
from verify.trees.keywords import RuleKeywords
from verify.trees.rules import Rules, rule_set


def assert_tree(
    tree: Any,
    data: Any,
    rules: str | Rules | None = None,
    *,
    strict: bool = False,
    pruned: bool = False,
    train: Iterable[str | int] | None = None,
    predictions: bool = True,
    **overrides: Unpack[RuleKeywords],
) -> Judgement:
    """Fail with the report unless `verify.judge`, given the same arguments, passes the model.

    Undecidable nodes give a warning, and fail only if no split at all could be judged.
    """
    __tracebackhide__ = True
    judgement = judge(
        tree,
        data,
        rules,
        strict=strict,
        pruned=pruned,
        train=train,
        predictions=predictions,
        **overrides,
    )
    if not judgement.ok:
        raise AssertionError(str(judgement))
    if not judgement.complete:
        warnings.warn(str(judgement), stacklevel=2)
    return judgement


def check_learner(
    learn: Callable[..., Any],
    rules: str | Rules,
    *,
    tables: int = 500,
    seed: int = 0,
    kinds: Kinds | None = None,
    gaps: bool | None = None,
    weights: bool | None = None,
    max_rows: int | None = None,
    extremes: bool = True,
    classes: int | None = None,
    predict: Callable[[Any, Any], Any] | bool = True,
    unseen: bool = True,
    strict: bool = False,
    **overrides: Unpack[RuleKeywords],
) -> Outcome:
    """Call `learn(X, y)` on generated tables, and fail with the smallest that it gets wrong.

    `learn` returns anything that `verify.judge` reads, naming attributes x0, x1, ... or by
    position, or raises `SkipTable`. A parameter for weights gets them, or None. What it returns is
    asked for predictions, by its own `predict(X)` or by `predict(tree, X)`, unless that is False.

    The tables hold all that the rules define, unless `kinds`, `gaps`, `weights`, `extremes` or
    `classes` say otherwise. Other keywords override single rules. A limit that made no difference
    to any tree gives a warning. A run fails that judged no split, or skipped most tables.
    """
    __tracebackhide__ = True
    chosen = rule_set(rules, **overrides)
    wanted = weights if weights is not None or chosen.use_weights else False
    function = Function(learn, wanted, predict if callable(predict) else None)
    spec = TableSpec.of(
        chosen,
        kinds=kinds,
        gaps=gaps,
        weights=weights if function.takes_weights else False,
        max_rows=max_rows,
        extremes=extremes,
        classes=classes,
    )
    plan = Plan(rules, overrides, spec, tables, seed, strict, predict is not False, unseen)
    outcome, voice = search(function, plan), Voice(in_python=True)
    if outcome.failure or outcome.vacuous:
        mishap = outcome.failure and outcome.failure.mishap
        cause = mishap.__cause__ if mishap else None
        raise AssertionError(outcome_text(outcome, voice)) from cause
    if outcome.counts[NodeVerdict.UNDECIDABLE] or outcome.idle_limits:
        warnings.warn(outcome_text(outcome, voice), stacklevel=2)
    return outcome
