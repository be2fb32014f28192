"""Every kind of model that can be judged. To add one, write its module and enter it here."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from verify.oracle import export_text, stated_trees
from verify.oracle.importers import parsed
from verify.oracle.importers.export_text import looks_like_export_text
from verify.oracle.importers.weka import looks_like_weka
from verify.oracle.judgement import JudgedModel
from verify.oracle.request import Request
from verify.oracle.rpart.judge import judge_rpart, looks_like_rpart


class ModelKind(NamedTuple):
    recognises: Callable[[Any], bool]
    """It gets the caller's object, a file's text, or the mapping that such a text holds."""
    judge: Callable[[Any, Request], JudgedModel]


def _on_demand(module: str, function: str) -> Callable[[Any, Request], JudgedModel]:
    """For a module that imports NumPy."""

    def judge(source: Any, request: Request) -> JudgedModel:
        judged: JudgedModel = getattr(import_module(module), function)(source, request)
        return judged

    return judge


def _has(*names: str) -> Callable[[Any], bool]:
    return lambda source: any(hasattr(source, name) for name in names)


def _text(looks_like: Callable[[str], bool]) -> Callable[[Any], bool]:
    return lambda source: isinstance(source, str) and looks_like(source)


def _is_xgboost(source: Any) -> bool:
    if not isinstance(source, Mapping):
        return _has("get_booster", "save_raw")(source)
    saved = source.get("Model", source)
    learner = saved.get("learner") if isinstance(saved, Mapping) else None
    return isinstance(learner, Mapping) and "gradient_booster" in learner


def _judge_pipeline(pipeline: Any, request: Request) -> JudgedModel:
    from verify.oracle.scikit.pipelines import judge_pipeline

    return judge_pipeline(pipeline, request, judge_model)


MODEL_KINDS = (
    ModelKind(_has("named_steps"), _judge_pipeline),
    ModelKind(_is_xgboost, _on_demand("verify.oracle.xgboost.judge", "judge_xgboost")),
    ModelKind(
        _has("get_params", "tree_", "children_left"),
        _on_demand("verify.oracle.scikit.models", "judge_estimator"),
    ),
    ModelKind(_text(looks_like_rpart), judge_rpart),
    ModelKind(_text(looks_like_export_text), export_text.judge_export_text),
    ModelKind(_text(looks_like_weka), stated_trees.judge_weka),
    ModelKind(lambda source: True, stated_trees.judge_stated),
)
"""The first that recognises a model judges it."""


def judge_model(model: Any, request: Request) -> JudgedModel:
    source = parsed(model)
    return next(kind for kind in MODEL_KINDS if kind.recognises(source)).judge(source, request)
