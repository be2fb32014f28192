"""Tables taken from the teacher's own: all of a small one if it will do, or else some rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from verify.data.reading import Reading
from verify.data.table import Continuous, Table
from verify.derivation.exercises.draws import Draws
from verify.derivation.exercises.plan import Plan
from verify.errors import InputError
from verify.trees.nodes import Position
from verify.trees.training_rows import refuse_measurement, root_sample
from verify.wording import Message

MAX_WHOLE_ROWS, MAX_WHOLE_ATTRIBUTES = 24, 10
"""A table up to this size is taken to be meant for work by hand as it is."""


class Excerpt:
    topic = None

    def __init__(self, plan: Plan, source: Table) -> None:
        refuse_measurement(source, plan.rules)
        self._usable = list(root_sample(source, plan.rules).rows)
        # A few rows of class codes must not come to look like a measurement.
        regression = plan.rules.scoring.regression
        self._source = replace(source, target_kind="continuous" if regression else "nominal")
        self._columns = source.attributes
        rows, attributes = len(self._usable), len(source.attributes)
        for name, asked, held in (
            ("rows", plan.rows, rows),
            ("attributes", plan.attributes, attributes),
        ):
            if (asked or 1) > held:
                raise InputError(Message(f"exercise.too few {name}", n=held, asked=asked or 1))
        if not regression and len(set(source.target.codes)) < 2:
            raise InputError(Message("exercise.one class"))
        self._shrinks = plan.rows is None and rows <= MAX_WHOLE_ROWS
        self.depth = plan.asked_depth or (None if self._shrinks and not regression else 2)
        laborious = plan.is_binary or any(isinstance(c, Continuous) for c in source.attributes)
        usual = plan.usual_rows(self.depth or 2, laborious)
        self._size = rows if self._shrinks else plan.rows or min(rows, usual)
        is_small = rows <= MAX_WHOLE_ROWS and attributes <= MAX_WHOLE_ATTRIBUTES
        most = attributes if is_small else max(3 if laborious else 4, (self.depth or 2) + 1)
        self._width = plan.attributes or min(attributes, most)

    def starts(self, draws: Draws) -> Iterator[list[int]]:
        """Each with new columns, if some are left out. A small table loses a row each time."""
        every = self._source.attributes
        for attempt in count():
            kept = draws.sample(range(len(every)), self._width)
            self._columns = tuple(every[n] for n in sorted(kept))
            lost = attempt % (self._size // 2 + 1) if self._shrinks else 0
            yield sorted(draws.sample(self._usable, self._size - lost))

    def changed(self, rows: Sequence[int], draws: Draws) -> list[int]:
        """With one row swapped, if there is another to take."""
        if len(rows) == len(self._usable):
            return list(rows)
        while (new := draws.choice(self._usable)) in rows:
            continue
        return sorted({*rows, new} - {draws.choice(rows)})

    def table(self, rows: Sequence[int]) -> Table:
        source = self._source
        taken = replace(source, attributes=self._columns).select(rows)
        ids = taken.ids if len(rows) == len(source) else None
        return replace(
            taken, ids=ids, numbers=None, reading=Reading(weights=source.reading.weights)
        )

    def flaws(self, root: Position) -> Iterator[bool]:
        """A column that varies in the source varies here too."""
        for column in root.table.attributes:
            yield len(column.values) < min(2, len(self._source.column(column.name).values))
