"""A derivation as JSON: the tree in the common form, and the steps beside it."""

import json
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from verify.derivation.boosting import BoostingSteps
from verify.derivation.if_then import IfThen
from verify.derivation.steps import (
    Alternative,
    AttributeStep,
    Classification,
    Group,
    NodeStep,
    NodeSummary,
    PathSteps,
    Some,
    Steps,
)
from verify.exact import fraction_text
from verify.reports.derivation.chapter import rpart
from verify.reports.formulas import Names, chain, latex, plain
from verify.reports.formulas.chains import with_variances
from verify.reports.reading import describe_reading
from verify.trees.chi_square import Contingency
from verify.trees.json_form import TREE_VERSION, label_text, number_record, tree_record
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation
from verify.trees.pruning import confidence
from verify.trees.pruning.collapsing import CollapseStep
from verify.trees.pruning.complexity_parameter import ComplexityStep
from verify.trees.pruning.error_based import Estimate
from verify.trees.pruning.passes import LimitStep, Step
from verify.trees.pruning.pessimistic import PessimisticStep
from verify.trees.pruning.reduced_error import PruningStep
from verify.trees.rules import changed_rules
from verify.trees.splits import Split, Test, branch_text
from verify.trees.statistics import Counts, Moments, Statistics
from verify.trees.terms import Working

_T = TypeVar("_T")
_Record = dict[str, Any]


def derivation_json(steps: Steps, lang: str) -> str:
    whole = tree_record(steps.tree.root) | {"steps": _Recorder(steps).record(lang)}
    return _json(whole)


def boosting_json(steps: BoostingSteps, lang: str) -> str:
    boosted, losses = steps.boosted, steps.validation_losses
    shown = {step.round.number: _Recorder(step.steps).record(lang) for step in steps.rounds}
    rounds = [
        {
            "tree": tree_record(round_.tree.root)["tree"],
            "residuals": round_.residuals,
            "loss": round_.loss,
            "validation_loss": fraction_text(losses[round_.number - 1]) if losses else None,
            "nodes": shown[round_.number]["nodes"] if round_.number in shown else None,
        }
        for round_ in boosted.rounds
    ]
    first = boosted.rounds[0]
    return _json(
        {
            "version": TREE_VERSION,
            **{key: shown[1][key] for key in ("table", "reading", "rules")},
            "rows": boosted.sample.row_ids(),
            "start": boosted.start,
            "learning_rate": first.learning_rate,
            "leaf_places": first.places,
            "rounds": rounds,
            "prediction": boosted.value(steps.case) if steps.case else None,
        }
    )


def _json(record: _Record) -> str:
    return json.dumps(record, ensure_ascii=False, indent=1, default=fraction_text)


def _some(name: str, some: Some[_T], each: Callable[[_T], object]) -> _Record:
    left_out = {f"{name}_left_out": some.left_out} if some.left_out else {}
    return {name: list(map(each, some)), **left_out}


def _estimate(estimate: Estimate | None) -> str | None:
    return f"{confidence.rounded(estimate.bounds, 15):f}" if estimate else None


class _Recorder:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._classes = steps, steps.tree.table.target.values

    def record(self, lang: str) -> _Record:
        steps, tree = self._steps, self._steps.tree
        trimming = tuple(step for kind in steps.trimming for step in kind)
        all_trimming = sum(kind.total for kind in steps.trimming)
        return {
            "table": tree.table.name,
            "reading": describe_reading(tree.table, lang),
            "rules": {"name": tree.rules.name, **changed_rules(tree.rules)},
            "base": str(steps.options.base),
            **_some("nodes", steps.nodes, self._node),
            **_some("trimming", Some(trimming, all_trimming), self._trimming),
            **_some("pruning", steps.pruning, self._pruning),
            "training": steps.training and self._evaluation(steps.training),
            "validation": steps.validation and self._evaluation(steps.validation),
            "classification": steps.classification and self._classification(steps.classification),
            "cost_complexity": steps.path and self._path(steps.path),
            **(_some("if_then", steps.if_then, self._if_then) if steps.if_then else {}),
            "forced": [
                {
                    **self._place(split.position),
                    "attribute": split.split.column.name,
                    "score": number_record(split.score),
                    "best": split.best and split.best.attribute,
                    "cost": None if split.cost is None else number_record(split.cost),
                }
                for split in tree.forced
            ],
        }

    def _path(self, steps: PathSteps) -> _Record:
        numbers, selection = self._steps.numbering.numbers, self._steps.tree.selection
        links = {
            step.before.number: [
                {
                    "node": numbers[link.position],
                    "risk": number_record(link.risk),
                    "subtree_risk": number_record(link.subtree_risk),
                    "leaves": link.leaves,
                    "g": number_record(link.strength),
                }
                for link in step.links
            ]
            for step in steps.steps
        }
        subtrees = [
            {
                "alpha": number_record(tree.alpha),
                "leaves": tree.leaves,
                "risk": number_record(tree.risk),
                "cut": sorted(numbers[position] for position in tree.cut),
                "links": links.get(tree.number),
                "validation_loss": selection and fraction_text(selection.losses[tree.number]),
            }
            for tree in steps.path.subtrees
        ]
        chosen = selection and selection.chosen.number
        return {"risk": steps.path.risk.kind, "subtrees": subtrees, "chosen": chosen}

    def _if_then(self, rule: IfThen) -> _Record:
        tree, covered = self._steps.tree, rule.covered
        record: _Record = {
            "node": self._steps.numbering.numbers[rule.leaf],
            "if": [branch_text(test, branch) for test, branch in rule.conditions],
            "then": label_text(rule.leaf.label) if covered or tree.rules.label_empty else None,
            "coverage": Fraction(covered, tree.sample.weight),
        }
        if tree.rules.scoring.regression:
            return record | {"mean_squared_error": rule.mean_squared_error if covered else None}
        return record | {"accuracy": Fraction(rule.right, covered) if covered else None}

    def _counts(self, counts: Counts) -> dict[str, str]:
        return dict(zip(self._classes, map(fraction_text, counts), strict=True))

    def _statistics(self, statistics: Statistics) -> _Record:
        if not isinstance(statistics, Moments):
            return {"counts": self._counts(statistics)}
        sums = {"weight": statistics.weight, "sum": statistics.total, "squares": statistics.squares}
        value = self._steps.tree.rules.scoring.leaf_value(statistics)
        found = {name: fraction_text(number) for name, number in sums.items()}
        return found | {"value": fraction_text(value) if statistics.weight else None}

    def _group(self, group: Group) -> _Record:
        rows = _some(
            "rows", group.rows, lambda row: {"id": row[0], "weight": fraction_text(row[1])}
        )
        return rows | self._statistics(group.statistics)

    def _place(self, position: Position) -> _Record:
        return {"node": self._steps.numbering.numbers[position], "path": position.path()}

    def _working(self, working: Working, test: Test | None = None) -> _Record:
        options = self._steps.options
        worked = chain(working, Names(options.notation, test), options.places, carry=options.carry)
        return {
            "quantity": working.quantity,
            "name": plain(worked.name),
            "text": plain(worked.math),
            "latex": latex(worked.math),
            **number_record(working.value),
        }

    def _summary(self, node: NodeSummary) -> _Record:
        return {
            **self._place(node.position),
            **self._group(node.group),
            "label": label_text(node.position.label),
            "tied_labels": [self._classes[code] for code in node.tied_labels],
            "leaf": node.stop,
        }

    def _node(self, step: NodeStep) -> _Record:
        position = step.summary.position
        tied = position.decision.tied if step.children else ()
        return {
            **self._summary(step.summary),
            "impurity": step.impurity and self._working(step.impurity),
            **_some("attributes", step.attributes, self._attribute),
            "unusable": dict(step.obstacles),
            "mean_gain": step.mean_gain and number_record(step.mean_gain.value),
            "tied": [candidate.attribute for candidate in tied],
            "chosen": position.test.column.name if step.children else None,
            **_some("children", step.children, self._summary),
        }

    def _split(self, split: Split) -> list[_Record]:
        return [
            {"branch": branch_text(split.test, branch), **self._statistics(statistics)}
            for branch, statistics in enumerate(split.branches)
        ]

    def _attribute(self, step: AttributeStep) -> _Record:
        split, working = step.candidate.split, step.working
        branches = self._split(split)
        for branch, group in zip(branches, working.branches if working else (), strict=False):
            branch |= self._group(group)
        if self._steps.options.chi_square:
            for branch, expected in zip(branches, Contingency(split.counts).expected, strict=True):
                branch["expected"] = self._counts(expected)
        return {
            "attribute": step.candidate.attribute,
            "eligible": step.candidate.eligible and not step.rejected,
            "branches": branches,
            "measures": {
                "mdl_" * m.corrected + m.quantity: number_record(m.value) for m in step.measures
            },
            **_some("alternatives", step.alternatives, self._alternative),
            "workings": [
                self._working(w, split.test)
                for w in with_variances(working.workings if working else ())
            ],
        }

    def _alternative(self, alternative: Alternative) -> _Record:
        score = {"quantity": alternative.quantity, **number_record(alternative.score)}
        return {
            "branches": self._split(alternative.split),
            "score": score,
            "best": alternative.best,
        }

    def _trimming(self, step: Step) -> _Record:
        place = self._place(step.position)
        if isinstance(step, LimitStep):
            removed = number_record(step.decrease)
            return {"rule": step.rule, **place, "decrease": removed, "outcome": "leaf"}
        if isinstance(step, ComplexityStep):
            return place | rpart.cp_record(step)
        if isinstance(step, PessimisticStep):
            return {
                "rule": "pessimistic",
                **place,
                "as_leaf": number_record(step.as_leaf.value),
                "as_subtree": number_record(step.as_subtree.value),
                "outcome": "leaf" if step.pruned else "keep",
            }
        if isinstance(step, CollapseStep):
            return {
                "rule": "collapse",
                **place,
                "as_leaf": fraction_text(step.as_leaf),
                "as_subtree": fraction_text(step.as_subtree),
                "outcome": "leaf" if step.collapsed else "keep",
            }
        return {
            "rule": "error_pruning",
            **place,
            "as_leaf": _estimate(step.as_leaf),
            "as_subtree": _estimate(step.as_subtree),
            "as_raised": _estimate(step.as_raised),
            "outcome": step.outcome,
        }

    def _pruning(self, step: PruningStep) -> _Record:
        return {
            **self._place(step.position),
            "as_leaf": self._evaluation(step.as_leaf),
            "as_split": self._evaluation(step.as_split),
            "outcome": "keep" if step.split else "leaf",
        }

    def _evaluation(self, evaluation: Evaluation) -> _Record:
        if evaluation.regression:
            return {
                "squared_error": fraction_text(evaluation.squared_error),
                "mean_squared_error": fraction_text(evaluation.mean_squared_error),
            }
        right = evaluation.right
        return {
            **_some(
                "right", Some.first(right, self._steps.options.limits.row_ids, len(right)), str
            ),
            "accuracy": fraction_text(evaluation.accuracy),
            "confusion": {
                true: {label: fraction_text(weight) for label, weight in row.items()}
                for true, row in evaluation.confusion.items()
            },
        }

    def _classification(self, step: Classification) -> _Record:
        prediction = step.prediction
        return {
            "row": dict(step.case.cells),
            "label": label_text(prediction.label),
            "ends": [
                {**self._place(arrival.position), "share": fraction_text(arrival.share)}
                for arrival in prediction.arrivals
            ],
            "votes": self._counts(prediction.votes) if prediction.votes else None,
        }
