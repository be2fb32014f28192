"""Giving a program table after table until it fails, and shrinking the one that it fails on."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeAlias

from verify.data.loader import load
from verify.data.table import Table
from verify.errors import InputError, LimitError, VerifyError
from verify.oracle.conform.examples import USUAL_ROWS, Example, TableSpec, examples
from verify.oracle.conform.shrinker import shrink, simpler_examples
from verify.oracle.findings import NodeFinding, NodeVerdict, message_of
from verify.oracle.judgement import JudgedModel
from verify.oracle.predictions import Probe, judge_predictions, probes
from verify.oracle.registry import judge_model
from verify.oracle.request import Request, applicable
from verify.trees.rules import Rules, changed_rules, rule_set
from verify.trees.training_rows import root_sample
from verify.wording import Message

MAX_STALLS = 6
"""Each stall costs a whole timeout, so shrinking ends after this many."""
MAX_LARGE_RUNS = 150
"""Shrinking also ends after this many tables of more than the usual size."""
_WITNESSES = 60
_LIMITS = {
    "min_leaf_rows": 1,
    "min_split_rows": 2,
    **dict.fromkeys(("max_depth", "max_leaves"), -1),
    **dict.fromkeys(("min_weight", "min_weight_fraction", "min_gain", "min_decrease"), 0),
    "ccp_alpha": 0,
}
"""Each limit, with the value up to which it limits nothing."""
_SMALL_ENOUGH = 10
"""Rows. Above this, a smaller table is welcome even if it shows another symptom."""
Mishap: TypeAlias = Literal["crash", "stall", "nonsense", "error", "unrepeatable"]


class Misbehaved(VerifyError):
    """The program gave no tree."""

    def __init__(self, kind: Mishap, detail: Message | str, log: str = "") -> None:
        super().__init__(detail)
        self.kind, self.log = kind, log


class SkipTable(VerifyError):
    """A learner raises this for a table that it does not take."""


class Learner(ABC):
    @abstractmethod
    def fit(self, example: Example) -> Any:
        """A tree in any form that can be judged. Raises `Misbehaved` or `SkipTable`."""

    def can_predict(self, tree: Any) -> bool:
        return False

    def predict(
        self, example: Example, tree: Any, asked: Sequence[Probe]
    ) -> tuple[Any, list[object]]:
        """Its answers, or the exceptions raised in their place, with the tree that gave them."""
        raise NotImplementedError

    @abstractmethod
    def forget(self) -> None:
        """Drop whatever earlier tables may have left behind."""


@dataclass(frozen=True)
class Failure:
    example: Example
    judgement: JudgedModel | None = None
    mishap: Misbehaved | None = None
    asked: Sequence[Probe] = ()
    """The rows that it was to predict."""

    @property
    def kind(self) -> str:
        return self.mishap.kind if self.mishap else "wrong"

    @property
    def finding(self) -> NodeFinding | None:
        """The first thing wrong with the tree."""
        if self.mishap or self.judgement is None:
            return None
        strict = self.judgement.strict
        return next(f for f in self.judgement.failures[0].findings if f.verdict.fails(strict))

    @property
    def symptom(self) -> object:
        return self.finding.reason if self.finding else self.mishap and type(self.mishap.__cause__)


@dataclass(frozen=True)
class Plan:
    rules: str | Rules
    overrides: Mapping[str, object]
    spec: TableSpec
    tables: int
    seed: int
    strict: bool
    predictions: bool = True
    unseen: bool = True
    """Predictions are also asked for values that a node, or the table, lacks."""

    def __post_init__(self) -> None:
        if self.tables < 1:
            raise InputError(Message("conform.no tables", n=self.tables))

    @cached_property
    def chosen_rules(self) -> Rules:
        return rule_set(self.rules, **self.overrides)


@dataclass(frozen=True)
class Outcome:
    """`passed` and `skipped` count tables."""

    plan: Plan = field(repr=False)
    passed: int
    skipped: int
    counts: Mapping[NodeVerdict, int]
    """The nodes of the trees that passed."""
    splits: int = field(default=0, repr=False)
    """How many of those trees had a split that was judged."""
    idle_limits: tuple[str, ...] = field(default=(), repr=False)
    """The limits that were stated, but made no difference to any of them."""
    failure: Failure | None = None
    first_rows: int = 0
    """The size of the failing table before it was shrunk."""
    predicted: int = field(default=0, repr=False)
    """The tables on which predictions were checked."""

    @property
    def vacuous(self) -> bool:
        """Too little was judged for a pass."""
        return not self.failure and (not self.splits or self.skipped > self.passed)


@dataclass(frozen=True)
class _Success:
    judgement: JudgedModel
    predicted: bool


def search(
    learner: Learner, plan: Plan, progress: Callable[[int, int], None] = lambda done, total: None
) -> Outcome:
    counts: Counter[NodeVerdict] = Counter()
    passed = skipped = splits = predicted = 0
    bound: dict[str, bool] = {}
    for example in examples(plan.spec, plan.seed, plan.tables):
        progress(passed + skipped, plan.tables)
        result = _trial(learner, example, plan)
        if isinstance(result, Failure):
            failure = _smallest(learner, result, plan, worked=bool(passed))
            if failure.judgement is not None and not failure.mishap:
                others = _witnesses(learner, plan)
                if result.judgement is not None and result.example != failure.example:
                    others.append(result.judgement)
                failure = replace(failure, judgement=failure.judgement.corroborated(others))
            return Outcome(plan, passed, skipped, counts, splits, (), failure, len(example.rows))
        if result is None or (judgement := result.judgement).vacuous:
            skipped += 1
            continue
        passed, predicted = passed + 1, predicted + result.predicted
        counts.update(judgement.counts)
        splits += sum(t.has_judged_choice and len(t.layout.tree.nodes) > 1 for t in judgement.trees)
        for name, value in changed_rules(judgement.rules).items():
            if name in _LIMITS and value is not None and value > _LIMITS[name]:
                bound[name] = bound.get(name) or judgement.trees[0].depends_on(name)
    idle = tuple(name for name, has_bound in bound.items() if not has_bound)
    return Outcome(plan, passed, skipped, counts, splits, idle, predicted=predicted)


def _trial(learner: Learner, example: Example, plan: Plan) -> _Success | Failure | None:
    table = example.table
    # Rules that cannot be applied are the caller's mistake, and must not be laid on the program.
    if not (
        plan.spec.admits(example) and root_sample(table, applicable(plan.chosen_rules, table)).rows
    ):
        return None
    asked: Sequence[Probe] = ()
    try:
        tree = learner.fit(example)
        # An estimator's own judge knows how to ask it, and how many trees make its answer.
        is_estimator = plan.predictions and hasattr(tree, "get_params")
        judgement = _judged(tree, example, plan, is_estimator)
        asks = plan.predictions and learner.can_predict(tree) and len(judgement.trees) == 1
        if asks and not judgement.failed:
            asked = probes(judgement.trees[0], plan.spec.missing, plan.unseen)
            again, answers = learner.predict(example, tree, asked)
            judgement = judgement if again is tree else _judged(again, example, plan, False)
            if not judgement.failed and (
                wrong := judge_predictions(judgement.trees[0], asked, answers)
            ):
                judgement.trees[0].add(0, wrong)
                judgement = JudgedModel(judgement.trees, plan.strict)
    except SkipTable:
        return None
    except Misbehaved as mishap:
        return Failure(example, mishap=mishap, asked=asked)
    if judgement.failed:
        return Failure(example, judgement, asked=asked)
    return _Success(judgement, is_estimator or asks)


def _judged(tree: Any, example: Example, plan: Plan, predictions: bool) -> JudgedModel:
    data = example.X, example.y, example.weights

    def read(given: Any) -> Table:
        """A pipeline hands its last step another X."""
        return example.table if given is data else load(*given[:2], weights=example.weights)

    request = Request(
        data,
        plan.rules,
        plan.overrides,
        plan.strict,
        predictions=predictions,
        generated=True,
        read=read,
    )
    try:
        return judge_model(tree, request)
    except (InputError, LimitError) as error:
        raise Misbehaved("nonsense", message_of(error)) from None


def _witnesses(learner: Learner, plan: Plan) -> list[JudgedModel]:
    """More of the program's trees: a shrunk table is so small that many causes fit it."""
    found, plan = [], replace(plan, predictions=False)
    for example in islice(examples(plan.spec, plan.seed, 2 * _WITNESSES), 1, None, 2):
        result = _trial(learner, example, plan)
        if isinstance(result, Failure) and result.kind == "stall":
            break
        if result and result.judgement is not None:
            found.append(result.judgement)
    return found


def _smallest(learner: Learner, first: Failure, plan: Plan, worked: bool) -> Failure:
    """The result has failed in a fresh program, so that a reader can repeat it."""
    stalls = large = 0

    def go_on() -> bool:
        return stalls < MAX_STALLS and large < MAX_LARGE_RUNS

    def afresh(example: Example) -> Failure | None:
        learner.forget()
        result = _trial(learner, example, plan)
        return result if isinstance(result, Failure) else None

    def fails(example: Example, alike: bool = True) -> bool:
        nonlocal stalls, large
        large += len(example.rows) > USUAL_ROWS
        result = _trial(learner, example, plan)
        if not isinstance(result, Failure):
            return False
        stalls += result.kind == "stall"
        return result.kind == first.kind and (not alike or result.symptom == first.symptom)

    if first.kind == "stall" and not worked:
        return first
    if not (again := afresh(first.example)):
        was = message_of(first.mishap) if first.mishap else Message("conform.was wrong")
        log = first.mishap.log if first.mishap else ""
        return replace(first, mishap=Misbehaved("unrepeatable", was, log))
    first = again
    smallest = shrink(first.example, simpler_examples, fails, go_on)
    if first.kind == "wrong" and len(smallest.rows) > _SMALL_ENOUGH:
        smallest = shrink(smallest, simpler_examples, lambda case: fails(case, False), go_on)
    return first if smallest is first.example else afresh(smallest) or first
