"""Trees that their importer reads whole: our own, JSON, nested dicts and Weka's output."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from verify.errors import InputError
from verify.oracle.given import GivenTree
from verify.oracle.importers import read_tree
from verify.oracle.importers.weka import read_weka
from verify.oracle.judgement import JudgedModel, judge_tree
from verify.oracle.predictions import check_own_predict
from verify.oracle.request import Request
from verify.trees.sample import Sample
from verify.trees.tree import Tree
from verify.wording import Message


def judge_stated(source: Any, request: Request) -> JudgedModel:
    if isinstance(source, Tree):
        table, train = request.table, request.train
        if train is None and len(source.sample.rows) < len(source.table):
            train = source.sample.row_ids()
        pruned = request.pruned or source.pruning is not None
        request = replace(request, data=table, train=train, pruned=pruned, predictions=False)
    judged = _judged(read_tree(source, request.table, request.asks_regression), request)
    if request.predictions and callable(getattr(source, "predict", None)):
        return check_own_predict(judged, source.predict, request.data)
    return judged


def judge_weka(text: str, request: Request) -> JudgedModel:
    if text.strip() in request.table.target.index:
        return judge_stated(text, request)  # a class such as `age <= 30`
    tree = read_weka(text, request.table)
    _check_weight(tree, request.root(request.rules_for(tree)))
    return _judged(tree, request)


def _judged(tree: GivenTree, request: Request) -> JudgedModel:
    rules = request.rules_for(tree)
    check_task(tree, rules.scoring.regression, rules.name)
    return judge_tree(
        tree, request.root(rules), rules, strict=request.strict, pruned=request.pruned
    )


def check_task(tree: GivenTree, regression: bool, rules: str) -> None:
    if regression and any(node.label is not None for node in tree.nodes):
        raise InputError(Message("given.classes under regression", rules=rules))
    if not regression and any(node.value for node in tree.nodes):
        raise InputError(Message("given.numbers under classes", rules=rules))


def _check_weight(tree: GivenTree, root: Sample) -> None:
    """J48's leaves hold all the weight that it was trained on."""
    stated = [f.stated for node in tree.nodes for f in node.figures if f.kind == "weight"]
    total = sum((weight.value or Fraction(0) for weight in stated), Fraction(0))
    if stated and abs(total - root.weight) > sum(weight.slack for weight in stated):
        own, given = (f"{float(weight):.12g}" for weight in (total, root.weight))
        raise InputError(Message("weka.other weight", own=own, given=given))
