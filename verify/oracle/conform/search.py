"""Giving a program table after table until it fails, and shrinking the one that it fails on."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeAlias

from verify.errors import InputError, LimitError, VerifyError
from verify.oracle.conform.examples import USUAL_ROWS, Example, TableSpec, examples
from verify.oracle.conform.shrinker import shrink, simpler_examples
from verify.oracle.findings import NodeVerdict
from verify.oracle.importers import read_tree
from verify.oracle.judgement import Judgement, corroborated, depends_on, judge_tree
from verify.oracle.rule_choice import applicable, settle_rules
from verify.trees.rules import Rules, changed_rules, rule_set
from verify.trees.training_rows import root_sample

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

    def __init__(self, kind: Mishap, detail: str, log: str = "") -> None:
        super().__init__(detail)
        self.kind, self.log = kind, log


class Skipped(VerifyError):
    """The program says that it does not take such a table."""


class Learner(ABC):
    @abstractmethod
    def fit(self, example: Example) -> Any:
        """A tree in any form that can be judged. Raises `Misbehaved` or `Skipped`."""

    @abstractmethod
    def forget(self) -> None:
        """Drop whatever earlier tables may have left behind."""


@dataclass(frozen=True)
class Failure:
    example: Example
    judgement: Judgement | None = None
    mishap: Misbehaved | None = None

    @property
    def kind(self) -> str:
        return self.mishap.kind if self.mishap else "wrong"

    @property
    def symptom(self) -> object:
        """The exception raised, or the first thing wrong with the tree."""
        if self.mishap or self.judgement is None:
            return self.mishap and type(self.mishap.__cause__)
        strict = self.judgement.strict
        return next(
            f.reason for f in self.judgement.failures[0].findings if f.verdict.fails(strict)
        )


@dataclass(frozen=True)
class Plan:
    rules: str | Rules
    overrides: Mapping[str, object]
    spec: TableSpec
    tables: int
    seed: int
    strict: bool

    def __post_init__(self) -> None:
        if self.tables < 1:
            raise InputError(f"at least 1 table is needed, not {self.tables}")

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
    """How many splits were judged in them."""
    idle_limits: tuple[str, ...] = field(default=(), repr=False)
    """The limits that were stated, but made no difference to any of them."""
    failure: Failure | None = None
    first_rows: int = 0
    """The size of the failing table before it was shrunk."""

    @property
    def vacuous(self) -> bool:
        return not self.failure and not self.splits


def search(
    learner: Learner, plan: Plan, progress: Callable[[int, int], None] = lambda done, total: None
) -> Outcome:
    counts: Counter[NodeVerdict] = Counter()
    passed = skipped = splits = 0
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
                judgement = corroborated(failure.judgement, others)
                failure = Failure(failure.example, judgement)
            return Outcome(plan, passed, skipped, counts, splits, (), failure, len(example.rows))
        if result is None or result.vacuous:
            skipped += 1
        else:
            passed += 1
            counts.update(result.counts)
            decided = (node for node in result.nodes if node.verdict is not NodeVerdict.UNDECIDABLE)
            splits += sum(node.attribute is not None for node in decided)
            for name, value in changed_rules(result.rules).items():
                if name in _LIMITS and value is not None and value > _LIMITS[name]:
                    bound[name] = bound.get(name) or depends_on(result, name)
    idle = tuple(name for name, has_bound in bound.items() if not has_bound)
    return Outcome(plan, passed, skipped, counts, splits, idle)


def _trial(learner: Learner, example: Example, plan: Plan) -> Judgement | Failure | None:
    # Rules that cannot be applied are the caller's mistake, and must not be laid on the program.
    if not root_sample(example.table, applicable(plan.chosen_rules, example.table)).rows:
        return None
    try:
        answer = learner.fit(example)
    except Skipped:
        return None
    except Misbehaved as mishap:
        return Failure(example, mishap=mishap)
    try:
        tree = read_tree(answer, example.table)
        rules = applicable(settle_rules(tree, plan.rules, plan.overrides), example.table)
        root = root_sample(example.table, rules)
        judgement = judge_tree(tree, root, rules, strict=plan.strict, explain=False)
    except (InputError, LimitError) as error:
        return Failure(example, mishap=Misbehaved("nonsense", str(error)))
    return Failure(example, judgement) if judgement.failures else judgement


def _witnesses(learner: Learner, plan: Plan) -> list[Judgement]:
    """More of the program's trees: a shrunk table is so small that many causes fit it."""
    found = []
    for example in islice(examples(plan.spec, plan.seed, 2 * _WITNESSES), 1, None, 2):
        result = _trial(learner, example, plan)
        if isinstance(result, Failure) and result.kind == "stall":
            break
        if (judgement := result.judgement if isinstance(result, Failure) else result) is not None:
            found.append(judgement)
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
        was = str(first.mishap or "its tree was wrong")
        log = first.mishap.log if first.mishap else ""
        return Failure(first.example, first.judgement, Misbehaved("unrepeatable", was, log))
    first = again
    smallest = shrink(first.example, simpler_examples, fails, go_on)
    if first.kind == "wrong" and len(smallest.rows) > _SMALL_ENOUGH:
        smallest = shrink(smallest, simpler_examples, lambda case: fails(case, False), go_on)
    return first if smallest is first.example else afresh(smallest) or first
