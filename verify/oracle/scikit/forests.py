"""Random forests and extra trees: each tree is grown on its own weights."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify.errors import InputError
from verify.exact import Rational, rational
from verify.oracle.judgement import JudgedModel
from verify.oracle.request import Request
from verify.oracle.scikit.members import Member, after_warm_start, judge_members
from verify.oracle.scikit.predicting import check_average
from verify.oracle.scikit.reading import class_factors, read_estimator
from verify.oracle.scikit.training import Training
from verify.oracle.scikit.weights import RowWeights
from verify.trees.sample import Sample
from verify.wording import Message

MAX_FAILED_TREES = 5
"""After so many, the nodes that would need exact arithmetic are left unjudged."""


def judge_forest(forest: Any, training: Training, request: Request) -> JudgedModel:
    members = [
        # Under a warm start each tree keeps the settings of its day.
        Member(
            read_estimator(estimator, training, None if forest.warm_start else forest),
            weights,
            Message("judge.tree number", n=number),
        )
        for number, (estimator, weights) in enumerate(
            zip(forest.estimators_, _weights(forest, training), strict=True)
        )
    ]
    members[0].weights.check(forest.estimators_[0].tree_)
    why = Message("judge.excuses.enough")
    most_failed = len(members) if forest.warm_start else MAX_FAILED_TREES
    trees = judge_members(members, training, request, most_failed, why)
    if forest.warm_start:
        trees = list(map(after_warm_start, trees))
    if request.predictions:
        check_average(forest, members, training, trees[0])
    notes = []
    if forest.bootstrap:
        notes.append(Message("judge.bootstrap"))
    return JudgedModel(trees, request.strict, notes)


def _weights(forest: Any, training: Training) -> Iterator[RowWeights]:
    """Where weights steer the draw of rows, as from version 1.8, they count for nothing more."""
    steers, setting = hasattr(forest, "_sample_weight"), getattr(forest, "class_weight", None)
    rows, weights = len(training.table), RowWeights.of(Sample.of(training.table))
    by_draw = forest.bootstrap and setting == "balanced_subsample"
    if isinstance(setting, dict):
        named = class_factors(forest, training)
        factors = [rational(named.get(name, 1)) for name in training.table.target.values]
        weights *= RowWeights.by_class(factors, training.targets)
    elif setting and not by_draw:
        weights *= _balanced(
            weights if steers else RowWeights.of_counts(np.ones(rows, int)), training
        )
    if not forest.bootstrap:
        yield from [weights] * len(forest.estimators_)
        return
    if (draws := getattr(forest, "estimators_samples_", None)) is None:
        raise InputError(Message("estimator.no draws"))
    if (fitted := getattr(forest, "_n_samples", rows)) != rows:
        own, given = (Message("estimator.rows", n=n) for n in (fitted, rows))
        raise InputError(Message("estimator.other rows", own=own, given=given))
    if steers and (weights.floats != 1).any():
        odds = np.ones(rows) if forest._sample_weight is None else forest._sample_weight
        if not np.allclose(odds, weights.floats, rtol=1e-4, atol=0):
            raise InputError(Message("estimator.other weights"))
    for drawn in draws:
        counts = RowWeights.of_counts(np.bincount(drawn, minlength=rows))
        own_weights = counts * _balanced(counts, training) if by_draw else counts
        yield own_weights if steers else own_weights * weights


def _balanced(weights: RowWeights, training: Training) -> RowWeights:
    """The factors that give each class that has rows the same weight."""
    codes, classes = training.targets, len(training.table.target.values)
    totals: list[Rational] = [0] * classes
    if weights.whole:
        totals = np.bincount(codes, weights.floats, classes).astype(np.int64).tolist()
    else:
        for row in weights.rows.tolist():
            totals[codes[row]] += weights.exact(row)
    each = Fraction(sum(totals), sum(map(bool, totals)))
    return RowWeights.by_class([each / total if total else 0 for total in totals], codes)
