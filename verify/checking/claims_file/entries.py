"""One entry of a claims file as a claim."""

import re
from collections.abc import Sequence
from typing import Any

from verify.checking import claims as said
from verify.checking.claims import Claim, Doubt, Path, Setting, Stage, Subject
from verify.checking.claims_file.paths import read_path, read_sketch
from verify.checking.claims_file.schema import FIGURE_KEYS, Entry
from verify.checking.locator import grouping
from verify.data.loader import make_case
from verify.data.table import Continuous
from verify.errors import InputError
from verify.exact import rational
from verify.formulas.parsing import parse_chain
from verify.formulas.syntax import Expr, Number, Place
from verify.trees.quantities import SPLIT_MEASURES, Quantity

_OF_ATTRIBUTE = {*SPLIT_MEASURES, Quantity.RHO, Quantity.THRESHOLD, Quantity.BRANCHES}
_UNIT = re.compile(r"(?<=\d) ?(?:bits?|nats?|比特|位) *$")


class EntryReader:
    """Every name is looked up here, so that a mistake is reported as one in the file."""

    def __init__(self, entry: Entry, setting: Setting | None, node: Sequence[str]) -> None:
        self._entry, self._setting = entry, setting
        self._node = node if entry.node is None else entry.node
        self._place = Place(entry.line[0] if entry.line else 0, entry.column)

    @property
    def setting(self) -> Setting:
        if self._setting is None:
            raise InputError('this claim needs a table: set data = "…" above it, or give --data')
        return self._setting

    def claim(self, key: str, where: str) -> Claim:
        entry = self._entry
        common: dict[str, Any] = {"place": self._place, "where": where, "doubt": entry.doubt}
        if key == "unchecked":
            common["doubt"] = entry.doubt or Doubt.DEFINITION
            return said.Unchecked(printed=entry.unchecked or "", name=entry.name, **common)
        if key in FIGURE_KEYS:
            subject = (quantity := FIGURE_KEYS[key]) and self._subject(quantity)
            return said.Calculation(
                steps=self._steps(), subject=subject or None, name=entry.name, **common
            )
        common["setting"] = self.setting
        if key in ("tree", "right_rows", "confusion", "predicted"):
            return self._about_tree(common | {"stage": self._stage()})
        return self._about_node(common | {"node": self._path(self._node)})

    def _path(self, texts: Sequence[str]) -> Path:
        return read_path(texts, self.setting.table)

    def _stage(self) -> Stage:
        entry = self._entry
        expanded = None if entry.expanded is None else tuple(map(self._path, entry.expanded))
        collapsed = tuple(map(self._path, entry.collapsed))
        return Stage(entry.pruning, expanded, collapsed, entry.on_equal)

    def _attribute(self) -> str:
        table, name = self.setting.table, self._entry.attribute
        if name is None:
            names = ", ".join(column.name for column in table.attributes)
            raise InputError(f"this claim needs an attribute. Choose from: {names}")
        return table.column(name).name

    def _class(self, label: str | None) -> str | None:
        if label is not None:
            self.setting.table.target.code(label)
        return label

    def _subject(self, quantity: Quantity) -> Subject:
        entry, table = self._entry, self.setting.table
        attribute = self._attribute() if quantity in _OF_ATTRIBUTE else None
        if attribute is None and (entry.attribute or entry.threshold or entry.group):
            raise InputError(
                f"{quantity} is that of a node, and takes no attribute. For a branch, name it in "
                "node; for a whole split, use conditional_entropy or gini_index"
            )
        if attribute and entry.group:
            grouping(table.column(attribute), tuple(entry.group))
        if attribute and entry.threshold is not None:
            rational(entry.threshold)
            if not isinstance(table.column(attribute), Continuous):
                raise InputError(f"{attribute} is nominal, so it takes group, not threshold")
        if quantity is Quantity.CLASS_SHARE and entry.label is None:
            raise InputError(
                f"this claim needs a class. Choose from: {', '.join(table.target.values)}"
            )
        if entry.row is not None:
            table.rows([entry.row])
        about_tree = quantity in (Quantity.ACCURACY, Quantity.MISCLASSIFIED)
        return Subject(
            self.setting,
            quantity,
            () if about_tree else self._path(self._node),
            attribute,
            entry.threshold,
            tuple(entry.group),
            self._class(entry.label),
            entry.row,
            self._stage() if about_tree else Stage(),
        )

    def _steps(self) -> tuple[Expr, ...]:
        texts, lines = self._entry.steps, self._entry.line or [0]
        if len(lines) not in (1, len(texts)):
            raise InputError(f"there are {len(lines)} lines for {len(texts)} parts of the chain")
        return tuple(
            step
            for index, text in enumerate(texts)
            for step in self._parse(text, lines[index % len(lines)])
        )

    def _parse(self, text: str, line: int) -> tuple[Expr, ...]:
        return parse_chain(_UNIT.sub("", text), lambda _: Place(line, self._place.column))

    def _number(self, text: str) -> Expr:
        rational(text)
        return self._parse(text, self._place.line)[0]

    def _about_node(self, common: dict[str, Any]) -> Claim:
        entry, table = self._entry, self.setting.table
        if entry.rows is not None:
            table.rows(entry.rows)
            return said.Rows(rows=tuple(entry.rows), label=self._class(entry.label), **common)
        if entry.values is not None:
            return said.Values(attribute=self._attribute(), values=tuple(entry.values), **common)
        if entry.thresholds is not None:
            numbers = tuple(map(self._threshold, entry.thresholds))
            return said.Thresholds(
                attribute=self._attribute(), thresholds=numbers, complete=entry.complete, **common
            )
        if (names := entry.choice or entry.candidates) is not None:
            attributes = tuple(table.column(name).name for name in names)
            return (said.Choice if entry.choice else said.Candidates)(
                attributes=attributes, **common
            )
        if label := self._class(entry.leaf):
            return said.Label(label=label, pure=entry.pure, **common)
        if entry.split is not None:
            return said.Pruning(stage=self._stage(), method="pre", split=entry.split, **common)
        if entry.prune is not None:
            return said.Pruning(stage=self._stage(), method="post", split=not entry.prune, **common)
        given = entry.counts or []
        pairs = given.items() if isinstance(given, dict) else [(None, count) for count in given]
        counts = tuple((self._class(label), self._number(count)) for label, count in pairs)
        total = None if entry.total is None else self._number(entry.total)
        if not counts and total is None:
            raise InputError("this claim is empty")
        return said.Counts(counts=counts, total=total, **common)

    def _threshold(self, text: str) -> Number:
        places = len(text.partition(".")[2]) or None
        return Number(text, rational(text), places, place=self._place)

    def _about_tree(self, common: dict[str, Any]) -> Claim:
        entry, table = self._entry, self.setting.table
        if entry.tree is not None:
            return said.Drawing(
                sketch=read_sketch(entry.tree, table, self._path(self._node)), **common
            )
        if entry.right_rows is not None:
            table.rows(entry.right_rows)
            return said.RightRows(rows=tuple(entry.right_rows), **common)
        if entry.confusion is not None:
            labels = tuple(str(self._class(name)) for name in entry.classes or table.target.values)
            if {len(entry.confusion), *map(len, entry.confusion)} != {len(labels)}:
                raise InputError(
                    f"confusion needs a row and a column for each of: {', '.join(labels)}"
                )
            matrix = tuple(tuple(map(self._number, row)) for row in entry.confusion)
            return said.Confusion(labels=labels, matrix=matrix, **common)
        case = table.case(table.rows([entry.row])[0]) if entry.row else make_case(entry.case, table)
        return said.Predicted(case=case, label=str(self._class(entry.predicted)), **common)
