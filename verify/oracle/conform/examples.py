"""Small tables for testing a program, drawn so that ties, zero gains and repeats are common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import ceil
from random import Random
from typing import Literal, TypeAlias, TypedDict, Unpack

from verify.data.table import Column, Continuous, Nominal, Table
from verify.errors import InputError, LimitError, unknown_name
from verify.oracle.allowance import needs_positive_sums
from verify.oracle.predictions import Cell
from verify.trees.rules import Rules
from verify.wording import Message

MAX_ROWS = 500
MAX_CLASSES = 5
USUAL_ROWS = 24
MAX_SIZED_ROWS = 120
"""Tables grow up to this by themselves, where the rules' limits need more rows to matter."""
Kinds: TypeAlias = Literal["nominal", "continuous", "both"]

LETTERS = ("a", "b", "c", "d", "e")
Scale: TypeAlias = tuple[int | float, ...]
PLAIN_SCALES: tuple[Scale, ...] = (
    (0, 1),
    (0, 1, 2),
    (1, 2, 3, 4, 5),
    tuple(range(-3, 12)),
    (0.1, 0.2, 0.3, 0.7, 1.1, 2.5),
)
EXTREME_SCALES: tuple[Scale, ...] = (
    (1, 3.0e38, 3.2e38, 3.3e38),  # two of these overflow float32
    # Small, close and long values. In float32 too, neighbours differ by over 1e-7 and a midpoint
    # lies between them; none are near 1e-5 apart, where C4.5's rule would turn on rounding.
    (-4e-7, 0, 3e-7, 7e-7, 1.3e-6),
    (0.50001, 0.50004, 0.50012, 0.5007, 0.503),
    (-2.718281828, 0.123456789, 0.123498765, 1234.56789, 1234.571234),
)
_CLOSE_STEPS = ("0", "0.4", "0.8", "3", "3.4", "6")
"""Times a rule set's `min_gap`: some neighbours are clearly within it, and some clearly not."""
TARGETS: tuple[Scale, ...] = (
    (0, 1),
    (0, 1, 2, 3),
    (1, 2, 5, 9, 20),
    (0.1, 0.2, 0.7, 2.5),
    (-3, 0, 2),
)
WEIGHTS: tuple[Scale, ...] = (
    (1, 2, 3),
    (0.1, 0.2, 0.3, 0.7),
    (0.3, 0.5, 1.1, 2.7),
)


@dataclass(frozen=True)
class Example:
    """Text is nominal, numbers are continuous, and None is missing. Classes are 0, 1, ..."""

    rows: tuple[tuple[Cell, ...], ...]
    labels: tuple[int | float, ...]
    row_weights: tuple[int | float, ...] | None = None
    regression: bool = False

    @property
    def X(self) -> list[list[Cell]]:
        """A list of rows. A missing value is NaN in a column of numbers and None in one of text."""
        marks = [float("nan") if isinstance(c, Continuous) else None for c in self.table.attributes]
        return [
            [mark if cell is None else cell for cell, mark in zip(row, marks, strict=True)]
            for row in self.rows
        ]

    @property
    def y(self) -> list[int | float]:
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
            target_kind="continuous" if self.regression else "nominal",
        )

    @property
    def is_usable(self) -> bool:
        """It has a row and a column, and no column is all missing."""
        columns = list(zip(*self.rows, strict=True))
        return bool(columns) and all(any(c is not None for c in cells) for cells in columns)


def _column(name: str, cells: Sequence[Cell]) -> Column:
    if any(isinstance(cell, str) for cell in cells):
        return Nominal.of(name, [None if cell is None else str(cell) for cell in cells])
    return Continuous.of(name, [None if cell is None else Fraction(str(cell)) for cell in cells])


class TableOptions(TypedDict, total=False):
    """What is not given, or None, is all that the rules define."""

    kinds: Kinds | None
    gaps: bool | None
    weights: bool | None
    max_rows: int | None
    extremes: bool
    classes: int | None


@dataclass(frozen=True)
class TableSpec:
    """What the tables may hold."""

    kinds: Kinds
    missing: bool
    weights: bool
    max_rows: int
    split_rows: int = 2
    """The fewest rows that the rules will split."""
    stairs: tuple[int, int] = (0, 0)
    """The steps, and the rows in each, of a table whose tree outgrows the rules' limit."""
    extremes: tuple[Scale, ...] = EXTREME_SCALES
    classes: int | None = None
    """Exactly so many occur."""
    regression: bool = False
    counts_only: bool = False
    """No target is below 0, and some are above."""

    @classmethod
    def of(cls, rules: Rules, **options: Unpack[TableOptions]) -> "TableSpec":
        _check(rules, options)
        kinds, rows = options.get("kinds"), options.get("max_rows")
        missing, weights = options.get("gaps"), options.get("weights")
        usual: Kinds = "continuous" if rules.quirks.numbers_only else "both"
        kinds = kinds or (usual if rules.cut_continuous else "nominal")
        leaf = max(1, rules.min_leaf_rows, ceil(rules.min_weight))
        split_rows = max(2 * leaf, rules.min_split_rows)
        limit = rules.max_leaves if rules.max_depth is None else rules.max_depth
        steps = 0 if limit is None else max(limit + 3, options.get("classes") or 0)
        tread = ceil(split_rows / 2)
        if kinds == "nominal" or steps * tread > (rows or MAX_SIZED_ROWS):
            steps = 0
        close = tuple(float(Fraction(step) * rules.min_gap) for step in _CLOSE_STEPS)
        extremes = (*EXTREME_SCALES, close) if 0 < rules.min_gap <= 1 else EXTREME_SCALES
        return cls(
            kinds,
            rules.gap_rows != "refuse" if missing is None else missing,
            rules.use_weights if weights is None else weights,
            rows or min(MAX_SIZED_ROWS, max(USUAL_ROWS, 3 * split_rows, steps * tread)),
            split_rows,
            (steps, tread),
            extremes if options.get("extremes", True) else (),
            options.get("classes"),
            rules.scoring.regression,
            needs_positive_sums(rules.scoring),
        )

    @property
    def alphabets(self) -> list[tuple[Cell, ...]]:
        """The values that a column may draw from."""
        nominal: list[tuple[Cell, ...]] = [LETTERS[:size] for size in (2, 2, 3, 3, 4, 5)]
        scales = (*PLAIN_SCALES, *self.extremes)
        return [*nominal * (self.kinds != "continuous"), *scales * (self.kinds != "nominal")]

    @property
    def targets(self) -> list[Scale]:
        """The values that a regression's target may draw from."""
        return [scale for scale in TARGETS if min(scale) >= 0 or not self.counts_only]

    def admits(self, example: Example) -> bool:
        if self.classes and len(set(example.labels)) != self.classes:
            return False
        return example.is_usable and (any(example.labels) or not self.counts_only)


def _check(rules: Rules, options: TableOptions) -> None:
    kinds, rows, classes = options.get("kinds"), options.get("max_rows"), options.get("classes")
    if kinds not in (None, "nominal", "continuous", "both"):
        raise unknown_name(Message("conform.kinds"), kinds, ["nominal", "continuous", "both"])
    if classes is not None and rules.scoring.regression:
        raise InputError(Message("conform.classes in regression", rules=rules.name))
    if classes is not None and classes not in range(2, MAX_CLASSES + 1):
        raise InputError(Message("conform.class range", most=MAX_CLASSES, n=classes))
    if rows is not None and rows < (classes or 2):
        raise InputError(Message("conform.few rows", least=classes or 2, n=rows))
    if rows is not None and rows > MAX_ROWS:
        raise LimitError(Message("conform.many rows", most=MAX_ROWS))
    if not rules.cut_continuous and kinds not in (None, "nominal"):
        raise InputError(Message("conform.nominal only", rules=rules.name))
    if options.get("gaps") and rules.gap_rows == "refuse":
        raise InputError(Message("conform.complete only", rules=rules.name))


def examples(spec: TableSpec, seed: int, count: int) -> Iterator[Example]:
    """Small ones first. The same seed gives the same tables, whatever `count` is."""
    rng = Random(seed)
    for number in range(count):
        if spec.stairs[0] and number % 20 == 19:
            yield _staircase(rng, spec)
            continue
        most = min(spec.max_rows, max(6, 2 * spec.split_rows) + number // 3)
        while not spec.admits(example := _draw(rng, spec, most)):
            pass
        yield example


def _staircase(rng: Random, spec: TableSpec) -> Example:
    """Classes alternate along one column, so that each split takes off one step."""
    steps, tread = spec.stairs
    values = rng.sample([*range(steps)] * tread, steps * tread)
    labels = tuple(value % (spec.classes or 2) + spec.regression for value in values)
    return Example(tuple((value,) for value in values), labels, None, spec.regression)


def _draw(rng: Random, spec: TableSpec, most: int) -> Example:
    alphabets = [rng.choice(spec.alphabets) for _ in range(rng.randint(1, 4))]
    targets = rng.choice(spec.targets) if spec.regression else None
    classes = len(targets) if targets else spec.classes or rng.choice((2, 2, 3))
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
    if spec.missing and rng.random() < 0.4:
        share = rng.choice((0.15, 0.4))
        columns = [[None if rng.random() < share else c for c in cells] for cells in columns]
    weights = None
    if spec.weights and rng.random() < 0.5:
        weights = tuple(rng.choices(rng.choice(WEIGHTS), k=len(labels)))
    values = tuple(targets[label] if targets else label for label in labels)
    return Example(tuple(zip(*columns, strict=True)), values, weights, spec.regression)
