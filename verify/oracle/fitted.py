"""The caller's table as the program took it, and a refusal where it plainly took another."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verify.data.loader import load
from verify.data.table import Column, Continuous, Table
from verify.errors import InputError
from verify.oracle.given import GivenNode, GivenTree
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.training_rows import root_sample

_SAME_ROWS = (
    "give the same rows, and any sample_weight as (X, y, weights). For a tree of a forest, "
    "a row's weight is the number of times that it was drawn"
)


def as_numbers(table: Table) -> Table:
    """Truth values and categories that are numbers are numbers to scikit-learn."""
    if nominal := [c.name for c in table.attributes if not isinstance(c, Continuous)]:
        with suppress(InputError):
            table = load(table, continuous=nominal)
    return replace(table, attributes=tuple(map(_widened, table.attributes)))


def _widened(column: Column) -> Column:
    """A half-precision 0.1 becomes the float32 0.099975586, not the float32 0.1."""
    if not isinstance(column, Continuous) or column.array is None or column.array.dtype != "f2":
        return column
    from verify.data.arrays import ArrayColumn

    return ArrayColumn(column.name, column.array.astype("f4"))


def fitted_roots(tree: GivenTree, table: Table, rules: Rules) -> list[Sample]:
    """The training rows, the likeliest first: a table keeps only a weight's printed digits, which
    may have been a double's or a float32's. Other rows are a mistake in the call."""
    nodes = [tree.nodes[0], *(tree.nodes[branch.child] for branch in tree.nodes[0].branches)]
    roots = [root_sample(t, rules) for t in (table, _with_single_weights(table)) if t is not None]
    roots.sort(key=lambda root: abs(root.weight - _figure(nodes[0], "weight")))
    root = roots[0]
    for kind, name, true in (
        ("rows", "{} rows", len(root.rows)),
        ("weight", "a weight of {}", root.weight),
    ):
        whole, *parts = (_figure(node, kind) for node in nodes)
        margin = whole / 2**30
        # A total that the tree's own children contradict is the tree's fault.
        if abs(whole - true) > margin and (not parts or abs(sum(parts, -whole)) <= margin):
            fitted_on, given = (name.format(f"{float(size):.12g}") for size in (whole, true))
            raise InputError(
                f"the tree was fitted on {fitted_on}, but the table has {given}: {_SAME_ROWS}"
            )
    return roots


def check_weka_weight(tree: GivenTree, root: Sample) -> None:
    """J48's leaves hold all the weight that it was trained on."""
    stated = [f.stated for node in tree.nodes for f in node.figures if f.kind == "weight"]
    total = sum((weight.value or Fraction(0) for weight in stated), Fraction(0))
    if stated and abs(total - root.weight) > sum(weight.slack for weight in stated):
        raise InputError(
            f"Weka's leaves hold a weight of {float(total):.12g}, but the table has "
            f"{float(root.weight):.12g}: give the rows that it was trained on"
        )


def _figure(node: GivenNode, kind: str) -> Fraction:
    return next(f.stated.value for f in node.figures if f.kind == kind) or Fraction(0)


def _with_single_weights(table: Table) -> Table | None:
    """With each weight as the float32 that prints so, if all are such and that changes any."""
    import numpy as np

    weights = table.weights or ()
    fractions = (weight for weight in weights if weight.denominator > 1 or weight > 2**24)
    singles: dict[Fraction | int, Fraction] = {}
    for weight in fractions:
        if weight not in singles:
            if weight >= 2**127:
                return None
            single = np.float32(float(weight))
            if Fraction(np.format_float_scientific(single, unique=True)) != weight:
                return None
            singles[weight] = Fraction(float(single))
    if all(weight == single for weight, single in singles.items()):
        return None
    return replace(table, weights=tuple(singles.get(weight, weight) for weight in weights))
