"""Which kind of estimator it is, and the judgement on a single tree."""

from collections.abc import Callable
from typing import Any

from verify.errors import InputError
from verify.oracle.judgement import JudgedModel
from verify.oracle.request import Request
from verify.oracle.scikit.boosting import judge_boosting
from verify.oracle.scikit.forests import judge_forest
from verify.oracle.scikit.members import Member, judge_members
from verify.oracle.scikit.predicting import check_average
from verify.oracle.scikit.reading import read_estimator
from verify.oracle.scikit.training import Training
from verify.oracle.scikit.weights import RowWeights
from verify.trees.training_rows import root_sample
from verify.wording import Message


def judge_estimator(model: Any, request: Request) -> JudgedModel:
    judge = _judge_for(model)
    if getattr(model, "n_outputs_", 1) != 1:
        raise InputError(Message("estimator.outputs"))
    judged: list[JudgedModel] = []
    refusals: list[InputError] = []
    for training in Training.readings(model, request):
        try:
            judged.append(judge(model, training, request))
        except InputError as error:
            refusals.append(error)
        if judged and not judged[-1].failed:
            return judged[-1]
    if not judged:
        raise refusals[0]
    return min(judged, key=lambda found: len(found.failures)) if judged[1:] else judged[0]


def _judge_for(model: Any) -> Callable[[Any, Training, Request], JudgedModel]:
    name = getattr(model, "__name__", type(model).__name__)
    if hasattr(model, "tree_"):
        return _judge_tree
    if hasattr(model, "best_estimator_"):
        raise InputError(Message("estimator.search", name=name))
    if hasattr(model, "children_left"):
        raise InputError(Message("estimator.bare tree"))
    if hasattr(model, "estimators_") and hasattr(model, "ccp_alpha") and hasattr(model, "predict"):
        return judge_boosting if hasattr(model, "learning_rate") else judge_forest
    if hasattr(model, "n_features_in_"):
        raise InputError(Message("estimator.other kind", name=name))
    raise InputError(Message("estimator.not fitted", name=name))


def _judge_tree(model: Any, training: Training, request: Request) -> JudgedModel:
    tree = read_estimator(model, training)
    weights = RowWeights.of(root_sample(training.table, request.rules_for(tree)))
    weights.check(model.tree_)
    members = [Member(tree, weights)]
    trees = judge_members(members, training, request, 1, Message("judge.excuses.enough"))
    if request.predictions:
        check_average(model, members, training, trees[0])
    return JudgedModel(trees, request.strict)
