"""Hypothesis strategies that favour ties, zero gains, repeats, missing values and weights."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from verify.errors import VerifyError
from verify.oracle.conform.examples import WEIGHTS, Example, Kinds, TableSpec
from verify.oracle.predictions import Cell
from verify.trees.rules import Rules, rule_set
from verify.wording import Message

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy


def _strategies() -> Any:
    if find_spec("hypothesis") is None:
        raise VerifyError(Message("testing.no hypothesis"))
    from hypothesis import strategies

    return strategies


def class_counts(classes: int | None = None) -> "SearchStrategy[list[int]]":
    """The class counts of a node with rows: by default 2 to 4 of them, small and often zero."""
    st = _strategies()
    count = st.one_of(st.integers(0, 3), st.integers(0, 9), st.integers(0, 1000))
    counts: SearchStrategy[list[int]] = st.lists(
        count, min_size=classes or 2, max_size=classes or 4
    )
    return counts.map(lambda row: row if any(row) else [1, *row[1:]])


def split_counts() -> "SearchStrategy[list[list[int]]]":
    """Class counts for each of 2 to 4 branches. Branches in proportion gain nothing."""
    st = _strategies()

    def split(draw: "DrawFn") -> list[list[int]]:
        first = draw(class_counts())
        multiple = st.integers(1, 3).map(lambda times: [count * times for count in first])
        branch = st.one_of(multiple, st.permutations(first), class_counts(len(first)))
        return [first, *draw(st.lists(branch, min_size=1, max_size=3))]

    strategy: SearchStrategy[list[list[int]]] = st.composite(split)()
    return strategy


def tables(
    rules: str | Rules = "id3",
    *,
    kinds: Kinds | None = None,
    gaps: bool | None = None,
    weights: bool | None = None,
    max_rows: int = 24,
    extremes: bool = True,
    classes: int | None = None,
) -> "SearchStrategy[Example]":
    """Examples with `.X`, `.y`, `.weights` and `.table`, holding all that the rules define."""
    st, spec = (
        _strategies(),
        TableSpec.of(
            rule_set(rules),
            kinds=kinds,
            gaps=gaps,
            weights=weights,
            max_rows=max_rows,
            extremes=extremes,
            classes=classes,
        ),
    )

    def example(draw: "DrawFn") -> Example:
        alphabets = draw(st.lists(st.sampled_from(spec.alphabets), min_size=1, max_size=3))
        missing = (None,) if spec.missing and draw(st.booleans()) else ()
        cells = st.tuples(*(st.sampled_from((*alphabet, *missing)) for alphabet in alphabets))
        targets = draw(st.sampled_from(spec.targets)) if spec.regression else None
        count = len(targets) if targets else classes or draw(st.integers(2, 3))
        scale = draw(st.sampled_from([(1,), *WEIGHTS * spec.weights]))
        row = st.tuples(cells, st.integers(0, count - 1), st.sampled_from(scale))
        rows: list[tuple[tuple[Cell, ...], int, float]]
        rows = draw(st.lists(row, min_size=classes or 2, max_size=spec.max_rows))
        if 2 * len(rows) <= spec.max_rows and draw(st.integers(0, 4)) == 4:
            rows += [(x, (y + 1) % count, w) for x, y, w in rows]  # often leaves no gain at all
        if draw(st.integers(0, 3)) == 3:
            rows = [((*x, x[0]), y, w) for x, y, w in rows]  # a copied column ties with its twin
        table, labels, row_weights = zip(*rows, strict=True)
        values = tuple(targets[label] for label in labels) if targets else labels
        return Example(table, values, None if scale == (1,) else row_weights, spec.regression)

    strategy: SearchStrategy[Example] = st.composite(example)()
    return strategy.filter(spec.admits)
