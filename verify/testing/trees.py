"""Testing one tree, or the function that grows them."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

from verify.api.judgements import judge
from verify.errors import InputError
from verify.oracle.conform.examples import Example, Kinds, TableSpec
from verify.oracle.conform.search import Learner, Misbehaved, Outcome, Plan, search
from verify.oracle.findings import NodeVerdict
from verify.oracle.judgement import Judgement
from verify.reports.judging.runs import outcome_text
from verify.trees.rules import Rules, rule_set


def assert_tree(
    tree: Any, data: Any, rules: str | Rules | None = None, **options: Any
) -> Judgement:
    """Fail with the report unless `verify.judge`, given the same arguments, passes the tree.

    Undecidable nodes give a warning, and fail only if no split at all could be judged.
    """
    __tracebackhide__ = True
    judgement = judge(tree, data, rules, **options)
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
    strict: bool = False,
    **overrides: object,
) -> Outcome:
    """Call `learn(X, y)` on generated tables, and fail with the smallest that it gets wrong.

    `learn` returns anything that `verify.judge` reads, naming attributes x0, x1, ... or by
    position. If it has a third parameter, that gets the rows' weights or None. The tables hold all
    that the rules define, unless `kinds`, `gaps` or `weights` say otherwise. Other keywords
    override single rules. A limit that made no difference to any tree gives a warning, and a run
    that judged no split fails.
    """
    __tracebackhide__ = True
    function = _Function(learn, weights)
    chosen = rule_set(rules, **overrides)
    spec = TableSpec.of(chosen, kinds, gaps, weights if function.takes_weights else False, max_rows)
    outcome = search(function, Plan(rules, overrides, spec, tables, seed, strict))
    if outcome.failure or outcome.vacuous:
        mishap = outcome.failure and outcome.failure.mishap
        cause = mishap.__cause__ if mishap else None
        raise AssertionError(outcome_text(outcome, in_python=True)) from cause
    if outcome.counts[NodeVerdict.UNDECIDABLE] or outcome.idle_limits:
        warnings.warn(outcome_text(outcome, in_python=True), stacklevel=2)
    return outcome


class _Function(Learner):
    def __init__(self, learn: Callable[..., Any], weights: bool | None) -> None:
        self._learn = learn
        parameters = list(inspect.signature(learn).parameters.values())
        third = parameters[2] if len(parameters) > 2 else None
        # An optional third parameter may as well be a depth.
        self.takes_weights = bool(
            third
            and third.kind in (third.POSITIONAL_ONLY, third.POSITIONAL_OR_KEYWORD)
            and (weights or third.default is third.empty or "weight" in third.name)
        )
        if weights and not self.takes_weights:
            raise InputError("weights=True needs a function of (X, y, weights)")

    def fit(self, example: Example) -> Any:
        try:
            return self._learn(example.X, example.y, *[example.weights] * self.takes_weights)
        except Exception as error:
            raise Misbehaved("crash", f"it raised {type(error).__name__}: {error}") from error

    def forget(self) -> None:
        """A function cannot be started afresh."""
