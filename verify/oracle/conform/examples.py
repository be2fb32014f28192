"""Small tables for testing a program, drawn so that ties, zero gains and repeats are common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import ceil
from random import Random
from typing import Literal, TypeAlias

from verify.data.table import Column, Continuous, Nominal, Table
from verify.errors import InputError, LimitError, unknown_name
from verify.trees.rules import Rules

MAX_ROWS = 500
USUAL_ROWS = 24
MAX_SIZED_ROWS = 120
"""Tables grow up to this by themselves, where the rules' limits need more rows to matter."""
Cell: TypeAlias = str | int | float | None
Kinds: TypeAlias = Literal["nominal", "continuous", "both"]

LETTERS = ("a", "b", "c", "d", "e")
SCALES: tuple[tuple[int | float, ...], ...] = (
    (0, 1),
    (0, 1, 2),
    (1, 2, 3, 4, 5),
    tuple(range(-3, 12)),
    (0.1, 0.2, 0.3, 0.7, 1.1, 2.5),
    (1, 3.0e38, 3.2e38, 3.3e38),  # two of these overflow float32
    # Small, close and long values. In float32 too, neighbours differ by over 1e-7 and a midpoint
    # lies between them; none are near 1e-5 apart, where C4.5's rule would turn on rounding.
    (-4e-7, 0, 3e-7, 7e-7, 1.3e-6),
    (0.50001, 0.50004, 0.50012, 0.5007, 0.503),
    (-2.718281828, 0.123456789, 0.123498765, 1234.56789, 1234.571234),
)
WEIGHTS: tuple[tuple[int | float, ...], ...] = (
    (1, 2, 3),
    (0.1, 0.2, 0.3, 0.7),
    (0.3, 0.5, 1.1, 2.7),
)


@dataclass(frozen=True)
class Example:
    """Text is nominal, numbers are continuous, and None is a gap. Classes are 0, 1, ..."""

    rows: tuple[tuple[Cell, ...], ...]
    labels: tuple[int, ...]
    row_weights: tuple[int | float, ...] | None = None

    @property
    def X(self) -> list[list[Cell]]:
        """A list of rows. A gap is NaN in a column of numbers and None in one of text."""
        gaps = [float("nan") if isinstance(c, Continuous) else None for c in self.table.attributes]
        return [
            [gap if cell is None else cell for cell, gap in zip(row, gaps, strict=True)]
            for row in self.rows
        ]

    @property
    def y(self) -> list[int]:
        return list(self.labels)

    @property
    def weights(self) -> list[int | float] | None:
        return None if self.row_weights is None else list(self.row_weights)

    @cached_property
    def table(self) -> Table:
        """The same as `load(X, y, weights=weights)`: the columns are x0, x1, ..."""
        columns = zip(*self.rows, strict=True)
        return Table(
            tuple(_column(f"x{position}", cells) for position, cells in enumerate(columns)),
            Nominal.of("y", map(str, self.labels)),
            tuple(Fraction(str(weight)) for weight in self.row_weights or ()) or None,
        )

    @property
    def is_usable(self) -> bool:
        """It has a row and a column, and no column is all gaps."""
        columns = list(zip(*self.rows, strict=True))
        return bool(columns) and all(any(c is not None for c in cells) for cells in columns)


def _column(name: str, cells: Sequence[Cell]) -> Column:
    if any(isinstance(cell, str) for cell in cells):
        return Nominal.of(name, [None if cell is None else str(cell) for cell in cells])
    return Continuous.of(name, [None if cell is None else Fraction(str(cell)) for cell in cells])


@dataclass(frozen=True)
class TableSpec:
    """What the tables may hold."""

    kinds: Kinds
    gaps: bool
    weights: bool
    max_rows: int
    split_rows: int = 2
    """The fewest rows that the rules will split."""
    stairs: tuple[int, int] = (0, 0)
    """The steps, and the rows in each, of a table whose tree outgrows the rules' limit."""

    @classmethod
    def of(
        cls,
        rules: Rules,
        kinds: Kinds | None,
        gaps: bool | None,
        weights: bool | None,
        rows: int | None,
    ) -> "TableSpec":
        """What is not given is all that the rules define."""
        if kinds not in (None, "nominal", "continuous", "both"):
            raise unknown_name("kinds", kinds, ["nominal", "continuous", "both"])
        if rows is not None and rows < 2:
            raise InputError(f"a table needs at least 2 rows, not {rows}")
        if rows is not None and rows > MAX_ROWS:
            raise LimitError(f"generated tables are limited to {MAX_ROWS} rows")
        usual: Kinds = "continuous" if rules.name == "sklearn" else "both"
        if not rules.cut_continuous and kinds not in (None, "nominal"):
            raise InputError(f"the {rules.name} rules take nominal attributes only")
        if gaps and rules.gap_rows == "refuse":
            raise InputError(f"the {rules.name} rules take no missing values")
        kinds = kinds or (usual if rules.cut_continuous else "nominal")
        leaf = max(1, rules.min_leaf_rows, ceil(rules.min_weight))
        split_rows = max(2 * leaf, rules.min_split_rows)
        limit = rules.max_leaves if rules.max_depth is None else rules.max_depth
        steps, tread = 0 if limit is None else limit + 3, ceil(split_rows / 2)
        if kinds == "nominal" or steps * tread > (rows or MAX_SIZED_ROWS):
            steps = 0
        return cls(
            kinds,
            rules.gap_rows != "refuse" if gaps is None else gaps,
            rules.use_weights if weights is None else weights,
            rows or min(MAX_SIZED_ROWS, max(USUAL_ROWS, 3 * split_rows, steps * tread)),
            split_rows,
            (steps, tread),
        )

    @property
    def alphabets(self) -> list[tuple[Cell, ...]]:
        """The values that a column may draw from."""
        nominal: list[tuple[Cell, ...]] = [LETTERS[:size] for size in (2, 2, 3, 3, 4, 5)]
        return [*nominal * (self.kinds != "continuous"), *SCALES * (self.kinds != "nominal")]


def examples(spec: TableSpec, seed: int, count: int) -> Iterator[Example]:
    """Small ones first. The same seed gives the same tables, whatever `count` is."""
    rng = Random(seed)
    for number in range(count):
        if spec.stairs[0] and number % 20 == 19:
            yield _staircase(rng, *spec.stairs)
            continue
        most = min(spec.max_rows, max(6, 2 * spec.split_rows) + number // 3)
        while not (example := _draw(rng, spec, most)).is_usable:
            pass
        yield example


def _staircase(rng: Random, steps: int, tread: int) -> Example:
    """Classes alternate along one column, so that each split takes off one step."""
    values = rng.sample([*range(steps)] * tread, steps * tread)
    return Example(tuple((value,) for value in values), tuple(value % 2 for value in values))


def _draw(rng: Random, spec: TableSpec, most: int) -> Example:
    alphabets = [rng.choice(spec.alphabets) for _ in range(rng.randint(1, 4))]
    classes = rng.choice((2, 2, 3))
    if rng.random() < 0.15 and 2 ** len(alphabets) <= most:
        # Parity, as in XOR: no column gains anything by itself.
        picks = list(product((0, 1), repeat=len(alphabets)))
        labels = [sum(pick) % 2 for pick in picks]
    else:
        size = rng.randint(2, most)
        picks = [tuple(rng.randrange(len(a)) for a in alphabets) for _ in range(size)]
        signal = rng.choice((0, 0.7, 0.95))
        labels = [
            pick[0] * classes // len(alphabets[0])
            if rng.random() < signal
            else rng.randrange(classes)
            for pick in picks
        ]
    columns = [[alphabet[pick[j]] for pick in picks] for j, alphabet in enumerate(alphabets)]
    if len(columns) > 1 and rng.random() < 0.15:
        columns[rng.randrange(1, len(columns))] = list(columns[0])
    if rng.random() < 0.3:
        # Marking a few rows of one class gains little but has a high ratio: it tries the mean gain.
        label = rng.choice(labels)
        marked = [row for row, own in enumerate(labels) if own == label][: rng.randint(1, 3)]
        columns.append([alphabets[-1][row in marked] for row in range(len(labels))])
    if rng.random() < 0.3:
        columns.insert(rng.randint(0, len(columns)), [alphabets[0][0]] * len(labels))
    if spec.gaps and rng.random() < 0.4:
        share = rng.choice((0.15, 0.4))
        columns = [[None if rng.random() < share else c for c in cells] for cells in columns]
    weights = None
    if spec.weights and rng.random() < 0.5:
        weights = tuple(rng.choices(rng.choice(WEIGHTS), k=len(labels)))
    return Example(tuple(zip(*columns, strict=True)), tuple(labels), weights)
