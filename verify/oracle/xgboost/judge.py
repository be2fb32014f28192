"""The judgement on an estimator, a booster or a saved model."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from verify.data.table import Continuous, LazyValues, Table
from verify.errors import InputError
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, doubted
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, NodeFigure
from verify.oracle.importers.naming import stated
from verify.oracle.judge import Found
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.oracle.layout import Layout
from verify.oracle.request import Request
from verify.oracle.scikit.training import doubles
from verify.oracle.xgboost.bounds import Penalties, at, cover, node_sums
from verify.oracle.xgboost.choices import Choices
from verify.oracle.xgboost.figures import Figures, Laid, hidden_excuse
from verify.oracle.xgboost.gradients import Gradients, rounds
from verify.oracle.xgboost.hidden import PENALTIES, most_lenient, read_off
from verify.oracle.xgboost.predicting import judge_predictions
from verify.oracle.xgboost.saved import Array, SavedModel, SavedTree, other_objective, read_model
from verify.oracle.xgboost.search import Columns
from verify.oracle.xgboost.settings import COLUMN_SAMPLING, Settings, settings_of, shown
from verify.oracle.xgboost.slips import slips
from verify.oracle.xgboost.training import as_held, training_table
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.training_rows import root_sample
from verify.wording import Message

_OF_WEIGHTS = ("max_delta_step", "monotone_constraints")
_OF_FIGURES = ("subsample", *PENALTIES, *_OF_WEIGHTS)
_OF_CUTS = ("max_bin", "monotone_constraints")
_OF_COLUMNS = (*COLUMN_SAMPLING, "interaction_constraints", *_OF_CUTS)
_OF_LEAVES = ("max_leaves", *_OF_COLUMNS)
_EXCUSING: Mapping[Reason, Sequence[str]] = {
    Reason.WORSE_CUT: _OF_CUTS,
    Reason.WORSE_ATTRIBUTE: _OF_COLUMNS,
    Reason.EARLY_LEAF: _OF_LEAVES,
    Reason.OVER_PRUNED: _OF_LEAVES,
    Reason.NEEDLESS: ("tree_method",),
}
"""The settings that, if they are hidden, could make such a choice right."""


class _BoostedTree(JudgedTree):
    """A choice that sampled columns or coarse bins leave open was still held to all the splits that
    XGBoost surely saw, and its numbers were checked."""

    needs_settings = False
    """The model is right only if it was trained with some setting that it does not show."""

    @property
    def has_judged_choice(self) -> bool:
        root = self.findings(0)[0]
        is_judged = root.verdict is not NodeVerdict.UNDECIDABLE or root.given is not None
        return is_judged and not self.needs_settings


def judge_xgboost(source: Any, request: Request) -> JudgedModel:
    if getattr(request.rules, "name", request.rules) not in (None, "xgboost"):
        raise InputError(Message("xgboost.other rules"))
    model, settings = _read(source, request.overrides)
    table = training_table(request)
    if excuse := model.unmodelled or settings.unmodelled:
        return _undecidable(model, settings, table, excuse, request)
    judging = _Judging(model, settings, *as_held(table, model, settings.missing), request.pruned)
    trees = list(judging.trees())
    for tree in trees:
        tree.needs_settings = judging.needs_settings
    asks = request.predictions and not isinstance(source, Mapping)
    if asks and (finding := judge_predictions(source, model, judging.values, settings.missing)):
        trees[0].add(0, finding)
    return JudgedModel(trees, request.strict, list(judging.notes()))


def _read(source: Any, overrides: Mapping[str, object]) -> tuple[SavedModel, Settings]:
    if isinstance(source, Mapping):
        record, config = source.get("Model", source), source.get("Config")
        return read_model(record), settings_of(config, overrides)
    try:
        booster = source.get_booster() if hasattr(source, "get_booster") else source
        record, config = json.loads(booster.save_raw("json")), json.loads(booster.save_config())
    except (ValueError, TypeError):
        name = getattr(source, "__name__", type(source).__name__)
        raise InputError(Message("xgboost.not fitted", name=name)) from None
    model = read_model(record)
    settings = settings_of(config, {"missing": getattr(source, "missing", None), **overrides})
    if callable(objective := getattr(source, "objective", None)):
        model = replace(model, unmodelled=other_objective(getattr(objective, "__name__", "?")))
    if getattr(source, "callbacks", None) and not overrides.keys() & {"eta", "learning_rate"}:
        settings = replace(settings, hidden=settings.hidden | {"learning_rate"})
    return model, settings


def _undecidable(
    model: SavedModel, settings: Settings, table: Table, excuse: Message, request: Request
) -> JudgedModel:
    """Each tree stands as its root alone, since not even its tests need be ones that we have."""
    rules = settings.rules if table.target.numbers else replace(Rules(), name="xgboost")
    root = GivenNode(figures=(_weight(model.trees[0], 0),))
    layout = Layout(GivenTree([root]), root_sample(table, rules), rules)
    trees = [JudgedTree.undecidable(layout, excuse, _name(n)) for n in range(len(model.trees))]
    return JudgedModel(trees, request.strict)


def _name(number: int) -> Message:
    return Message("xgboost.tree", n=number)


def _weight(tree: SavedTree, index: int) -> NodeFigure:
    return NodeFigure("weight", stated(shown(tree.cover[index]), ""))


def _node(tree: SavedTree, table: Table, index: int) -> GivenNode:
    number, weight = stated(shown(tree.condition[index]), ""), _weight(tree, index)
    if index not in tree.depths or not tree.children(index):
        return GivenNode(figures=(NodeFigure("value", number), weight))
    sides = zip(tree.children(index), (True, False), strict=True)
    branches = (GivenBranch(c, missing=left == tree.default_left[index]) for c, left in sides)
    column = table.attributes[tree.feature[index]]
    return GivenNode(None, column, tuple(branches), number, ("<", ">="), (weight,))


class _Judging:
    def __init__(
        self, model: SavedModel, settings: Settings, table: Table, values: Array, pruned: bool
    ) -> None:
        self._model, self._table, self.values, self._pruned = model, table, values, pruned
        self._root = Sample(table, range(len(table)), table.weights, targets=table.numeric_target)
        with np.errstate(over="ignore"):
            self._y = doubles(table.numeric_target).astype(np.float32)
            weights = table.weights or [1] * len(table)
            self._weights = np.array([float(min(w, 2**128)) for w in weights], np.float32)
        if not (np.isfinite(self._y).all() and np.isfinite(self._weights).all()):
            raise InputError(Message("xgboost.too large a number"))
        if model.logistic and not ((self._y >= 0) & (self._y <= 1)).all():
            raise InputError(Message("xgboost.labels", name=table.target.name))
        may_slip = settings.tree_method == "exact" or "tree_method" in settings.hidden
        self._incomplete = np.asarray(np.isnan(values).any(axis=0) & may_slip)
        self._laid = [self._lay(*own) for own in self._rounds()]
        self._settings, penalties = read_off(self._laid, settings)
        self._unknown = [name for name in PENALTIES if name in settings.hidden and not penalties]
        """Penalties that are only guessed, and so prove nothing."""
        penalties = penalties or Penalties.of(self._settings)
        self._lenient = most_lenient(model.trees, self._settings)
        self._figures = [Figures(laid, self._settings, penalties) for laid in self._laid]
        self._check_rows()
        self._rates = self._learning_rates()
        self.needs_settings = False

    def _rounds(self) -> Iterator[tuple[SavedTree, Gradients, Array]]:
        replay = rounds(self._model, self.values, self._y, self._weights)
        return ((tree, *own) for tree, own in zip(self._model.trees, replay, strict=True))

    def _lay(self, tree: SavedTree, gradients: Gradients, leaves: Array) -> Laid:
        sums = node_sums(tree, gradients, leaves, max(tree.depths.values()) + 1)
        return Laid(tree, sums, slips(tree, self.values, gradients, leaves, sums, self._incomplete))

    def _check_rows(self) -> None:
        """The first root's sums hang on nothing but the data. A total that its own children
        contradict is the model's fault, and any other the caller's."""
        tree, sums, _ = self._laid[0]
        misfits = [(index, name) for index, name, _ in self._figures[0].misreported()]
        off, names = {name for index, name in misfits if index == 0}, [name for _, name in misfits]
        parts = tree.cover[list(tree.children(0))].sum(dtype=float)
        if self._settings.hidden & set(_OF_FIGURES) or (
            cover(at(sums, 0)).holds(parts) and "sum_hessian" in off
        ):
            return
        if "sum_hessian" in off:
            raise InputError(
                Message("xgboost.other rows", own=shown(tree.cover[0]), given=shown(sums.h[0]))
            )
        most_gains = 2 * names.count("loss_changes") > max(2, len(tree.inner))
        if {"base_weights", "loss_changes"} <= off or (most_gains and "sum_hessian" not in names):
            raise InputError(Message("xgboost.other targets"))

    def _learning_rates(self) -> list[float | None]:
        """For each tree; None where it is hidden, and the leaves do not bear one out."""
        rate = float(np.float32(self._settings.learning_rate / self._model.parallel))
        found: list[tuple[float, int]] = []
        unanimous = set()
        for figures in self._figures:
            own, leaves = figures.rate(found[-1][0] if found else rate)
            found.append((own, leaves))
            if leaves == len(figures.rates().low) > 1:
                unanimous.add(own)
        # A schedule, or training that was continued, leaves only its last rate in the settings.
        if "learning_rate" not in self._settings.hidden and len(unanimous) < 2:
            return [rate] * len(found)
        self._settings = replace(self._settings, hidden=self._settings.hidden | {"learning_rate"})
        alone = (len(figures.rates().low) == 1 for figures in self._figures)
        known = unanimous | {rate}
        pairs = zip(found, alone, strict=True)
        return [None if is_alone and own not in known else own for (own, _), is_alone in pairs]

    def trees(self) -> Iterator[_BoostedTree]:
        settings, rules = self._settings, self._settings.rules
        columns = Columns(self.values, self._weights, self._model, settings)
        attributes = [c for c in self._table.attributes if isinstance(c, Continuous)]
        spoilt: Message | None = None
        for number, (tree, gradients, _) in enumerate(self._rounds()):
            _, sums, slipped = self._laid[number]
            found: Found
            if excuse := self._hiding(number, spoilt):
                hidden = NodeFinding(NodeVerdict.UNDECIDABLE, "split", Reason.HIDDEN, excuse=excuse)
                found = dict.fromkeys(tree.depths, (hidden,))
                self.needs_settings |= spoilt is None
            else:
                choices = Choices(
                    tree, gradients, sums, columns, attributes, settings, self._lenient, slipped
                )
                found = self._findings(number, choices)
            nodes = LazyValues(range(len(tree.left)), partial(_node, tree, self._table))
            judged = _BoostedTree(Layout(GivenTree(nodes), self._root, rules), found, _name(number))
            judged.has_causes = False
            if spoilt is None and any(
                f.reason is Reason.WRONG_VALUE for own in found.values() for f in own
            ):
                spoilt = Message("xgboost.excuses.earlier", n=number)
            yield judged

    def _hiding(self, number: int, spoilt: Message | None) -> Message | None:
        """Why a tree may have been fitted to other gradients than ours."""
        figures, rate = self._figures[number], self._rates[number]
        hidden = [name for name in _OF_FIGURES if name in self._settings.hidden]
        misfits = any(islice(figures.misreported(), 1))
        if spoilt and (misfits or rate is None or any(islice(figures.wrong_values(rate), 1))):
            return spoilt
        return hidden_excuse(hidden) if hidden and misfits else None

    def _findings(self, number: int, choices: Choices) -> Found:
        tree, figures, rate = self._model.trees[number], self._figures[number], self._rates[number]
        found = {index: tuple(map(self._allowed, own)) for index, own in choices.findings()}
        for index, _, finding in figures.misreported():
            found[index] += (finding,)
        wrong = dict(figures.misreported_leaves())
        if rate is None:
            excuse = hidden_excuse(["learning_rate"])
            unknown = NodeFinding(NodeVerdict.UNDECIDABLE, "label", Reason.HIDDEN, excuse=excuse)
            wrong = dict.fromkeys(tree.leaves, unknown) | wrong
            self.needs_settings = True
        else:
            wrong |= dict(figures.wrong_values(rate))
        hidden = [name for name in _OF_WEIGHTS if name in self._settings.hidden]
        for index, finding in wrong.items():
            if self._unknown:
                finding = self._doubted(finding, self._unknown)
            elif hidden and rate is not None and figures.may_be_clipped(index, rate):
                finding = self._doubted(finding, hidden)
            found[index] += (finding,)
        return {index: found[index] for index in tree.depths}

    def _doubted(self, finding: NodeFinding, hidden: Sequence[str]) -> NodeFinding:
        self.needs_settings |= finding.verdict is NodeVerdict.WRONG
        return doubted(finding, hidden_excuse(hidden))

    def _allowed(self, finding: NodeFinding) -> NodeFinding:
        if self._pruned and finding.reason in (Reason.EARLY_LEAF, Reason.OVER_PRUNED):
            return doubted(finding, Message("judge.excuses.pruned"))
        hidden = [
            name for name in _EXCUSING.get(finding.reason, ()) if name in self._settings.hidden
        ]
        return self._doubted(finding, hidden) if hidden else finding

    def notes(self) -> Iterator[Message]:
        settings = self._settings
        rates = list(
            dict.fromkeys(shown(r * self._model.parallel) for r in self._rates if r is not None)
        )
        values = {
            "learning_rate": "=" + ("/".join(rates[:3]) + "/…" * (len(rates) > 3) or "?"),
            "reg_lambda": f"={shown(settings.reg_lambda)}",
            "reg_alpha": f"={shown(settings.reg_alpha)}",
            "gamma": f"≤{shown(self._lenient.gamma)}",
            "min_child_weight": f"≤{shown(self._lenient.min_child_weight)}",
            "max_depth": f"≥{self._lenient.max_depth}",
        }
        if taken := [name + value for name, value in values.items() if name in settings.hidden]:
            yield Message("xgboost.notes.read off", settings=", ".join(taken))
        yield Message("xgboost.notes.base score", value=shown(self._model.base_score))
