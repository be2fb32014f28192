"""A model as XGBoost saves it in JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.errors import InputError
from verify.wording import Message

Array: TypeAlias = NDArray[Any]
_LOGISTIC = {"reg:squarederror": False, "binary:logistic": True, "reg:logistic": True}


@dataclass(frozen=True, eq=False)
class SavedTree:
    """Arrays by XGBoost's own numbers for the nodes. Nodes that were pruned away linger in them."""

    left: Array
    right: Array
    feature: Array
    condition: Array
    """A split's threshold, or a leaf's value."""
    default_left: Array
    gain: Array
    cover: Array
    weight: Array
    """What a node would predict before the learning rate; at a leaf of `hist`, after it."""

    @cached_property
    def depths(self) -> dict[int, int]:
        """Of the nodes that the root leads to, a parent before its children."""
        depths, pending = {0: 0}, [0]
        for index in pending:
            for child in self.children(index):
                if child in depths or not 0 < child < len(self.left):
                    raise ValueError(f"node {child}")
                depths[child] = depths[index] + 1
                pending.append(child)
        return depths

    @cached_property
    def inner(self) -> list[int]:
        return [index for index in self.depths if self.left[index] >= 0]

    @cached_property
    def leaves(self) -> list[int]:
        return [index for index in self.depths if self.left[index] < 0]

    def children(self, index: int) -> tuple[int, ...]:
        return () if self.left[index] < 0 else (int(self.left[index]), int(self.right[index]))

    def below(self, index: int) -> list[int]:
        """The node and all under it."""
        found = [index]
        for node in found:
            found += self.children(node)
        return found

    @cached_property
    def parents(self) -> dict[int, int]:
        return {child: index for index in self.inner for child in self.children(index)}

    def goes_left(self, nodes: Array | int, cells: Array) -> Array:
        return np.where(np.isnan(cells), self.default_left[nodes], cells < self.condition[nodes])

    def ends(self, values: Array) -> Array:
        """The leaf of each row of [row, feature]."""
        nodes, moving = np.zeros(len(values), np.intp), np.arange(len(values))
        while len(moving := moving[self.left[nodes[moving]] >= 0]):
            here = nodes[moving]
            is_left = self.goes_left(here, values[moving, self.feature[here]])
            nodes[moving] = np.where(is_left, self.left[here], self.right[here])
        return nodes


@dataclass(frozen=True, eq=False)
class SavedModel:
    trees: tuple[SavedTree, ...]
    features: int
    names: tuple[str, ...]
    logistic: bool
    base_score: float
    positive_weight: float
    parallel: int
    """So many trees in a row share one round's gradients, and its learning rate."""
    best_rounds: int | None
    """After early stopping, the rounds that an estimator predicts with."""
    unmodelled: Message | None
    """Why none of it can be judged."""


def read_model(record: Mapping[str, Any]) -> SavedModel:
    try:
        with np.errstate(over="ignore"):
            return _model(record["learner"])
    except InputError:
        raise
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(Message("xgboost.damaged", error=repr(error)[:80])) from None


def _model(learner: Mapping[str, Any]) -> SavedModel:
    booster, shape = learner["gradient_booster"], learner["learner_model_param"]
    if "tree_train_param" in booster:
        raise InputError(Message("xgboost.only config"))
    model = booster.get("gbtree", booster)["model"]
    if not (records := model.get("trees")):
        raise InputError(Message("xgboost.no trees"))
    objective, features = learner["objective"], int(shape["num_feature"])
    unmodelled = None
    if any(any(record.get("split_type", ())) for record in records) or "c" in learner.get(
        "feature_types", ()
    ):
        unmodelled = Message("xgboost.excuses.categories")
    if booster["name"] != "gbtree":
        unmodelled = unlike("booster", booster["name"], "gbtree")
    if int(shape.get("num_target", 1)) > 1:
        unmodelled = unlike("num_target", shape["num_target"], 1)
    if objective["name"] not in _LOGISTIC:
        unmodelled = other_objective(objective["name"])
    best = learner.get("attributes", {}).get("best_iteration")
    saved = SavedModel(
        tuple(_tree(record, features) for record in records),
        features,
        tuple(map(str, learner.get("feature_names", ()))),
        _LOGISTIC.get(objective["name"], False),
        float(str(shape["base_score"]).strip("[]").split(",")[0]),
        float(objective.get("reg_loss_param", {}).get("scale_pos_weight", 1)),
        int(model["gbtree_model_param"].get("num_parallel_tree", 1)),
        None if best is None else int(best) + 1,
        unmodelled,
    )
    low, high = (0, 1) if saved.logistic else (-np.inf, np.inf)
    if saved.parallel < 1 or not low < np.float32(saved.base_score) < high:
        raise ValueError("base_score" if saved.parallel > 0 else "num_parallel_tree")
    return saved


def unlike(name: str, value: object, wanted: object) -> Message:
    return Message("xgboost.excuses.setting", name=name, value=str(value)[:40], wanted=wanted)


def other_objective(name: str) -> Message:
    return Message("xgboost.excuses.objective", name=name[:40], known=", ".join(_LOGISTIC))


def _tree(record: Mapping[str, Any], features: int) -> SavedTree:
    size = len(record["left_children"])

    def array(name: str, kind: type) -> Array:
        values: Array = np.array(record[name], kind)
        if values.ndim != 1 or len(values) < size:
            raise ValueError(name)
        return values[:size]

    tree = SavedTree(
        left=array("left_children", np.int64),
        right=array("right_children", np.int64),
        feature=array("split_indices", np.int64),
        condition=array("split_conditions", np.float32),
        default_left=array("default_left", bool),
        gain=array("loss_changes", np.float32),
        cover=array("sum_hessian", np.float32),
        weight=array("base_weights", np.float32),
    )
    if not all(0 <= tree.feature[index] < features for index in tree.inner):
        raise ValueError("split_indices")
    return tree
