"""Holding a program's predictions to its own tree, which may be right and yet be walked wrongly."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from verify.data.cells import cell_text
from verify.data.loader import parts_of
from verify.data.table import Column, Continuous, Table, cell_at
from verify.errors import InputError
from verify.exact import decimal_text
from verify.oracle.allowance import SINGLE
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.importers.naming import find_value, stated
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.trees.precision import float32
from verify.trees.splits import Cut
from verify.trees.splitter import majorities
from verify.wording import Message

MAX_PROBED = 200
"""Training rows, and nodes."""
Cell: TypeAlias = str | int | float | None
ProbeKind: TypeAlias = Literal["training", "threshold", "missing", "unseen"]


class Probe(NamedTuple):
    kind: ProbeKind
    cells: tuple[Cell, ...]


def mispredicted(
    kind: str, cells: Sequence[object], given: object, own: object, wrong: int, tried: int
) -> NodeFinding:
    message = Message(
        "judge.mispredicted",
        kind=Message(f"judge.probes.{kind}"),
        row=list(cells),
        given=given,
        own=own,
        wrong=f"{wrong:,}",
        tried=f"{tried:,}",
    )
    return NodeFinding(
        NodeVerdict.WRONG, "prediction", Reason.MISPREDICTED, message=message, probe=str(kind)
    )


def predict_failed(kind: str, cells: Sequence[object], error: Exception) -> NodeFinding:
    message = Message(
        "judge.predict failed",
        kind=Message(f"judge.probes.{kind}"),
        row=list(cells),
        error=f"{type(error).__name__}: {error}"[:300],
    )
    return NodeFinding(
        NodeVerdict.WRONG, "prediction", Reason.PREDICT_FAILED, message=message, probe=str(kind)
    )


def _plain(value: Fraction | str | None) -> Cell:
    if not isinstance(value, Fraction):
        return value
    return int(value) if value.denominator == 1 and abs(value) < 2**53 else float(value)


def _cells(table: Table, row: int) -> tuple[Cell, ...]:
    return tuple(_plain(cell_at(column, row)) for column in table.attributes)


def _spaced(items: Sequence[int]) -> Sequence[int]:
    return items[:: -(-len(items) // MAX_PROBED) or 1]


def probes(tree: JudgedTree, missing: bool, unseen: bool) -> list[Probe]:
    """Training rows, and for each split one of its rows with another value of its attribute."""
    layout, table = tree.layout, tree.layout.root.table
    found = {_cells(table, row): "training" for row in _spaced(layout.root.rows)}
    for index in _spaced([index for index in layout.walk() if layout.fork(index)]):
        column, rows = layout.node(index).column, layout.sample(index).rows
        if not rows or column is None:
            continue
        cells, position = _cells(table, rows[0]), table.position(column.name)
        for kind, value in _variations(tree, index, column):
            if (missing or kind != "missing") and (unseen or kind != "unseen"):
                found.setdefault((*cells[:position], value, *cells[position + 1 :]), kind)
    return [Probe(kind, cells) for cells, kind in found.items()]  # type: ignore[arg-type]


def _variations(tree: JudgedTree, index: int, column: Column) -> Iterator[tuple[ProbeKind, Cell]]:
    yield "missing", None
    threshold = tree.layout.node(index).threshold
    if not isinstance(column, Continuous):
        present = tree.layout.sample(index).codes_present(column)
        for code, value in enumerate(column.values[:MAX_PROBED]):
            yield "threshold" if code in present else "unseen", value
        yield "unseen", max(column.values, key=len) + "z"
    elif threshold and threshold.value is not None and abs(threshold.value) < 2**127:
        at = float(threshold.value)
        # Far enough from it for single precision, in which it may itself have no place.
        step = abs(at) * 2.0**-20 or 2.0**-30
        if tree.layout.rules.precision != "float32" or float32(at) == at:
            yield "threshold", at
        yield from (("threshold", at + sign * step) for sign in (-1, 1))
        ends = column.values[0] - 1, column.values[-1] + 1
        yield from (("unseen", _plain(end)) for end in ends)


@dataclass
class _Walk:
    leaves: dict[int, Fraction] = field(default_factory=dict)
    """With the share of the row that each gets if it is shared out."""
    forks: list[int] = field(default_factory=list)
    """The nodes at which the tree does not say where it goes."""


def _walk(tree: JudgedTree, probe: Probe) -> _Walk:
    layout, walk, pending = tree.layout, _Walk(), [(0, Fraction(1))]
    while pending:
        index, share = pending.pop()
        if not (fork := layout.fork(index)):
            walk.leaves[index] = share
        elif (branch := _branch(tree, index, probe)) is not None:
            pending.append((fork[1][branch], share))
        else:
            walk.forks.append(index)
            sizes = layout.sample(index).split(fork[0]).sizes
            whole = sum(sizes) or 1
            pending += ((c, share * size / whole) for c, size in zip(fork[1], sizes, strict=True))
    return walk


def _branch(tree: JudgedTree, index: int, probe: Probe) -> int | None:
    node, fork = tree.layout.node(index), tree.layout.fork(index)
    assert fork
    test = fork[0]
    cell = probe.cells[tree.layout.root.table.position(test.column.name)]
    if cell is None:
        return test.gap_branch
    if not isinstance(test, Cut):
        code = find_value(test.column, str(cell))
        return None if code is None else test.branch_of(code)
    value, threshold = Fraction(str(cell)), node.threshold
    if threshold is None:
        return test.side(value) if value in test.column.values[:2] else None
    if threshold.value is None:
        return test.side(value)
    # A threshold that was printed too short is not the one that the program compares with.
    is_vague = threshold.slack or any(
        f.aspect == "threshold" and f.verdict is NodeVerdict.ROUNDING for f in tree.findings(index)
    )
    if is_vague:
        return test.side(value) if probe.kind == "training" else None
    held, limit = float32(value) if test.float32 else float(value), float(threshold.value)
    if held == limit:
        return {("<=", ">"): 0, ("<", ">="): 1}.get(node.relations)
    return int(held > limit)


def _classes(tree: JudgedTree, walk: _Walk) -> set[int | None]:
    """Where the tree does not say, a program may stop, take any branch, or share the row out."""
    layout = tree.layout
    allowed = {layout.node(leaf).label for leaf in walk.leaves}
    if not walk.forks:
        return allowed
    votes = [Fraction(0)] * len(layout.root.counts)
    for leaf, share in walk.leaves.items():
        sample = layout.sample(leaf)
        for code, count in enumerate(sample.counts):
            votes[code] += share * count / (sample.weight or 1)
    allowed |= {code for code, vote in enumerate(votes) if vote >= max(votes) - SINGLE}
    stops = (layout.sample(index).counts for index in (0, *walk.forks))
    return allowed | {None} | {code for counts in stops for code in majorities(counts)}


def _complaint(tree: JudgedTree, probe: Probe, answer: object) -> str | None:
    """What the tree predicts, unless the answer is that."""
    layout, walk, text = tree.layout, _walk(tree, probe), cell_text(answer)
    if not layout.rules.scoring.regression:
        allowed, target = _classes(tree, walk), layout.root.table.target
        if (None in allowed and not text) or (
            text and find_value(target, text) in allowed - {None}
        ):
            return None
        return (
            "/".join(target.values[code] for code in sorted(c for c in allowed if c is not None))
            or None
        )
    stated_values = (layout.node(leaf).value for leaf in walk.leaves)
    values = [number.value for number in stated_values if number and number.value is not None]
    if not values or (walk.forks and not text):
        return None
    stops = (0, *walk.forks) if walk.forks else ()
    values += [
        Fraction(layout.rules.scoring.leaf_value(layout.sample(i).statistics)) for i in stops
    ]
    low, high = min(values), max(values)
    margin = SINGLE * max(-low, high)
    if any(f.reason is Reason.WRONG_VALUE for leaf in walk.leaves for f in tree.findings(leaf)):
        margin += Fraction(1, 200)  # its values may be printed to two places
    with suppress(InputError):
        value = stated(text, "").value
        if value is not None and low - margin <= value <= high + margin:
            return None
    return " – ".join(dict.fromkeys(map(decimal_text, (low, high))))


def judge_predictions(
    tree: JudgedTree, asked: Sequence[Probe], answers: Sequence[object]
) -> NodeFinding | None:
    """An answer may be the exception that was raised in its place."""
    wrong: list[tuple[Probe, object, str]] = []
    for probe, answer in zip(asked, answers, strict=True):
        if isinstance(answer, Exception):
            return predict_failed(probe.kind, probe.cells, answer)
        if (own := _complaint(tree, probe, answer)) is not None:
            wrong.append((probe, answer, own))
    if not wrong:
        return None
    probe, answer, own = wrong[0]
    given = cell_text(answer)[:60] or "None"
    return mispredicted(probe.kind, probe.cells, given, own, len(wrong), len(asked))


def answers_of(predict: Callable[[Any], Any], rows: Any) -> list[object]:
    """`predict` takes many rows, as scikit-learn's does, or one. It is asked row by row only if it
    cannot answer for all, so that a failure has its row."""

    def many(some: Any) -> list[object]:
        answers = predict(some)
        if isinstance(answers, str) or len(listed := list(answers)) != len(some):
            raise TypeError(Message("judge.not one each", n=len(some)))
        return listed

    def attempt(ask: Callable[[], object]) -> object:
        try:
            return ask()
        except Exception as error:
            return error

    with suppress(Exception):
        return many(rows)
    in_lists = [attempt(lambda: many(rows[i : i + 1])[0]) for i in range(len(rows))]  # noqa: B023
    if not isinstance(in_lists[0], Exception):
        return in_lists
    alone = [attempt(lambda: predict(row)) for row in rows]  # noqa: B023  (called at once)
    return in_lists if isinstance(alone[0], Exception) else alone


def as_rows(asked: Sequence[Probe], table: Table) -> list[list[Cell]]:
    """A missing value is NaN in a column of numbers, and None in one of text."""
    marks = [float("nan") if isinstance(c, Continuous) else None for c in table.attributes]
    return [
        [mark if cell is None else cell for cell, mark in zip(probe.cells, marks, strict=True)]
        for probe in asked
    ]


def check_own_predict(judged: JudgedModel, predict: Callable[[Any], Any], data: Any) -> JudgedModel:
    """For a tree with a `predict` of its own, which is given rows in the form of the caller's X."""
    given, labels, _ = parts_of(data)
    table, (tree,) = judged.table, judged.trees
    is_array = getattr(getattr(given, "dtype", None), "kind", None) in ("f", "i", "u")
    if labels is None or not (is_array or _holds_rows(given, table)):
        return JudgedModel(judged.trees, judged.strict, [Message("judge.predictions unchecked")])
    if not judged.failed:
        asked = probes(tree, any(c.missing_count() for c in table.attributes), unseen=True)
        rows: Any = as_rows(asked, table)
        if is_array:
            import numpy as np

            rows = np.array(rows, float)
        if finding := judge_predictions(tree, asked, answers_of(predict, rows)):
            tree.add(0, finding)
    return JudgedModel(judged.trees, judged.strict)


def _holds_rows(given: Any, table: Table) -> bool:
    """Whether it is a list of rows whose cells the table holds as they are."""
    if not isinstance(given, list | tuple) or not isinstance(given[0], list | tuple):
        return False
    pairs = zip(given[0], _cells(table, 0), strict=False)
    return all(cell is None or cell == own for own, cell in pairs)
