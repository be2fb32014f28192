"""The search: a table's rows are changed one at a time, until its tree has no flaw left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.data.table import Case, Nominal, Table, cell_at
from verify.derivation.exercises.clarity import doubts
from verify.derivation.exercises.draws import Draws
from verify.derivation.exercises.excerpt import Excerpt
from verify.derivation.exercises.invention import Invention
from verify.derivation.exercises.plan import Plan
from verify.errors import LimitError
from verify.exact import Exact
from verify.trees.nodes import Position
from verify.trees.prediction import classify
from verify.trees.rules import Rules
from verify.trees.splits import Cut
from verify.trees.splitter import Stop
from verify.trees.training_rows import root_sample
from verify.trees.tree import Tree
from verify.wording import Message, Wording

MAX_TRIALS = 3000
"""Tables tried for one exercise. It is a count and not a time, so that all machines agree."""
_PATIENCE = 50
"""After this many changes that mend nothing, the search starts afresh."""
_NEW_ROWS_TRIED = 60


@dataclass(frozen=True)
class Problem:
    plan: Plan
    variant: int
    topic: str | None
    table: Table
    rules: Rules
    """The plan's, with a limit on the depth if the tree needs one."""
    case: Case
    """A new row to classify."""
    rows: tuple[int, ...]
    """Where its rows stand in the teacher's table, if there is one."""


def problems(plan: Plan) -> Iterator[Problem]:
    """Variant 1, 2, … of an exercise. No two have the same scores at the root."""
    search, variant = _Search(plan), 0
    while True:
        variant += 1
        yield search.problem(variant)


class _Search:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._maker = Invention(plan) if plan.source is None else Excerpt(plan, plan.source)
        self._rules = replace(plan.rules, max_depth=self._maker.depth or plan.rules.max_depth)
        self._taken: list[list[Exact]] = []
        self._splits: int | None = None
        """As many as the first variant has, so that all of a class get the same amount of work."""

    def problem(self, variant: int) -> Problem:
        plan, draws = self._plan, Draws(self._plan.seed, f"variant {variant}")
        rows, root = self._found(draws, variant)
        self._taken.append(_scores(root))
        if self._maker.depth:
            self._splits = _inner_nodes(root)
        is_cut_off = any(node.decision.stop is Stop.DEPTH for node in root.walk())
        rules = self._rules if is_cut_off else plan.rules
        table = _numbered(root.table, plan.lang)
        case, taken = _new_row(root, draws), () if plan.source is None else tuple(rows)
        return Problem(plan, variant, self._maker.topic, table, rules, case, taken)

    def _found(self, draws: Draws, variant: int) -> tuple[list[Any], Position]:
        maker, trials = self._maker, 0
        rows: Any
        for rows in maker.starts(draws):
            root, flaws = self._tried(rows)
            trials, idle = trials + 1, 0
            while flaws and idle < _PATIENCE:
                trials, idle = trials + 1, idle + 1
                if (changed := maker.changed(rows, draws)) == rows:
                    continue
                new_root, new_flaws = self._tried(changed)
                if new_flaws <= flaws:
                    idle *= new_flaws == flaws
                    rows, root, flaws = changed, new_root, new_flaws
            if not flaws:
                return rows, root
            if trials >= MAX_TRIALS:
                break
        advice = "" if self._plan.allow_ties else Message("exercise.or allow ties")
        key = "exercise.none found" if variant == 1 else "exercise.no more variants"
        raise LimitError(Message(key, n=variant - 1, advice=advice))

    def _tried(self, rows: Sequence[Any]) -> tuple[Position, int]:
        tree = Tree.grown(root_sample(self._maker.table(rows), self._rules), self._rules)
        root = tree.trimming.grown if tree.trimming else tree.root
        nodes = list(root.walk())
        depth, splits = max(node.depth for node in nodes), _inner_nodes(root)
        flaws = 3 * abs((self._maker.depth or max(depth, 1)) - depth)
        flaws += splits - _inner_nodes(tree.root)  # the questions are not on pruning
        flaws += abs(splits - (self._splits or splits)) + (_scores(root) in self._taken)
        flaws += sum(self._maker.flaws(root))
        if not self._plan.allow_ties:
            flaws += sum(sum(doubts(node)) for node in nodes)
        return root, flaws


def _inner_nodes(root: Position) -> int:
    return sum(bool(node.children) for node in root.walk())


def _scores(root: Position) -> list[Exact]:
    return [candidate.score for candidate in root.decision.candidates]


def _numbered(table: Table, lang: str) -> Table:
    """With a column of row numbers, so that the file names its rows as the sheet does."""
    name = Wording(lang, "exercise")("row number")
    if table.ids or any(column.name == name for column in (*table.attributes, table.target)):
        return table
    return replace(table, ids=Nominal.of(name, map(table.row_id, range(len(table)))))


def _new_row(root: Position, draws: Draws) -> Case:
    """Made of the table's values: if possible one that it lacks, and that goes far down."""
    table = root.table
    columns = [column for column in table.attributes if column.values]
    known = {tuple(cell_at(column, row) for column in columns) for row in range(len(table))}

    def merit(case: Case) -> tuple[bool, bool, int]:
        end = classify(root, case).arrivals[0].position
        is_plain = not end.children and all(_goes_plainly(p, case) for p in end.lineage()[:-1])
        return is_plain, tuple(case.cells.values()) not in known, end.depth

    cells = ({c.name: draws.choice(c.values) for c in columns} for _ in range(_NEW_ROWS_TRIED))
    return max((Case("", row) for row in cells), key=merit)  # type: ignore[arg-type]


def _goes_plainly(node: Position, case: Case) -> bool:
    """Its value is not on the threshold, nor one that none of the node's rows has."""
    test = node.test
    cell = case.cells[test.column.name]
    if isinstance(test, Cut):
        return cell != test.threshold
    return any(cell_at(test.column, row) == cell for row in node.sample.rows)
