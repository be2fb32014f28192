"""One entry of a claims file as a claim."""

import re
from collections.abc import Sequence
from typing import Any

from verify.checking import claims as said
from verify.checking.claims import Claim, Doubt, Path, Setting, Stage, Subject
from verify.checking.claims_file.paths import read_label, read_path, read_sketch
from verify.checking.claims_file.schema import FIGURE_KEYS, Entry
from verify.checking.locator import grouping, threshold_of
from verify.checking.tree_truth import OF_SUBTREE, OF_WHOLE_TREE
from verify.checking.truth import OF_SPLIT
from verify.data.loader import make_case
from verify.data.table import Continuous, Ordinal
from verify.errors import InputError
from verify.exact import rational
from verify.formulas.parsing import parse_chain
from verify.formulas.syntax import Expr, Number, Place
from verify.trees.quantities import Quantity
from verify.wording import Message

_OF_ATTRIBUTE = {*OF_SPLIT, Quantity.THRESHOLD, Quantity.BRANCHES}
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
            raise InputError(Message("claims.needs table"))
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
        return Stage(entry.pruning, expanded, collapsed, entry.on_equal, entry.subtree, entry.ties)

    def _attribute(self) -> str:
        table, name = self.setting.table, self._entry.attribute
        if name is None:
            names = ", ".join(column.name for column in table.attributes)
            raise InputError(Message("claims.needs attribute", names=names))
        return table.column(name).name

    def _class(self, label: str | None) -> str | None:
        if label is not None:
            self.setting.table.target.code(label)
        return label

    def _subject(self, quantity: Quantity) -> Subject:
        entry, table = self._entry, self.setting.table
        attribute = self._attribute() if quantity in _OF_ATTRIBUTE else None
        if attribute is None and (entry.attribute or entry.threshold or entry.group):
            raise InputError(Message("claims.no attribute", quantity=quantity))
        if attribute and entry.group:
            grouping(table.column(attribute), tuple(entry.group))
        if attribute and entry.threshold is not None:
            threshold_of(table.column(attribute), entry.threshold)
            if not isinstance(table.column(attribute), Continuous):
                raise InputError(Message("claims.group", column=attribute))
        if quantity in (Quantity.CLASS_SHARE, Quantity.EXPECTED_COUNT) and entry.label is None:
            raise InputError(Message("claims.needs class", names=", ".join(table.target.values)))
        if entry.row is not None:
            table.rows([entry.row])
        self._check_needs(quantity, attribute)
        about_tree = quantity in OF_WHOLE_TREE
        return Subject(
            self.setting,
            quantity,
            () if about_tree else self._path(self._node),
            attribute,
            entry.threshold,
            tuple(entry.group),
            self._class(entry.label),
            entry.row,
            self._stage() if about_tree or quantity in OF_SUBTREE else Stage(),
        )

    def _check_needs(self, quantity: Quantity, attribute: str | None) -> None:
        entry, setting = self._entry, self.setting
        is_ordinal = attribute and isinstance(setting.table.column(attribute), Ordinal)
        lacking = {
            Quantity.RESIDUAL: entry.row is None and "claims.needs row",
            Quantity.ALPHA: entry.subtree is None and "claims.needs subtree",
            Quantity.PESSIMISTIC_ERROR: setting.rules.pessimistic == "none"
            and "claims.needs estimate",
            Quantity.THRESHOLD: is_ordinal and "claims.ordinal threshold",
        }
        if key := lacking.get(quantity):
            raise InputError(Message(str(key)))

    def _steps(self) -> tuple[Expr, ...]:
        texts, lines = self._entry.steps, self._entry.line or [0]
        if len(lines) not in (1, len(texts)):
            raise InputError(Message("claims.lines", n=len(lines), parts=len(texts)))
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
        if entry.leaf is not None:
            return said.Label(label=read_label(entry.leaf, self.setting), pure=entry.pure, **common)
        if entry.split is not None:
            return said.Pruning(stage=self._stage(), method="pre", split=entry.split, **common)
        if entry.weakest is not None:
            common |= {"method": "weakest-link", "split": not entry.weakest}
            return said.Pruning(stage=self._stage(), **common)
        if entry.prune is not None:
            common["method"] = "post" if self.setting.rules.pessimistic == "none" else "pessimistic"
            return said.Pruning(stage=self._stage(), split=not entry.prune, **common)
        given = entry.counts or []
        pairs = given.items() if isinstance(given, dict) else [(None, count) for count in given]
        counts = tuple((self._class(label), self._number(count)) for label, count in pairs)
        total = None if entry.total is None else self._number(entry.total)
        if not counts and total is None:
            raise InputError(Message("claims.empty"))
        return said.Counts(counts=counts, total=total, **common)

    def _threshold(self, text: str) -> Number:
        places = len(text.partition(".")[2]) or None
        return Number(text, rational(text), places, place=self._place)

    def _about_tree(self, common: dict[str, Any]) -> Claim:
        entry, table = self._entry, self.setting.table
        if entry.tree is not None:
            return said.Drawing(
                sketch=read_sketch(entry.tree, self.setting, self._path(self._node)), **common
            )
        if entry.right_rows is not None:
            table.rows(entry.right_rows)
            return said.RightRows(rows=tuple(entry.right_rows), **common)
        if entry.confusion is not None:
            labels = tuple(str(self._class(name)) for name in entry.classes or table.target.values)
            if {len(entry.confusion), *map(len, entry.confusion)} != {len(labels)}:
                raise InputError(Message("claims.confusion", names=", ".join(labels)))
            matrix = tuple(tuple(map(self._number, row)) for row in entry.confusion)
            return said.Confusion(labels=labels, matrix=matrix, **common)
        case = table.case(table.rows([entry.row])[0]) if entry.row else make_case(entry.case, table)
        return said.Predicted(case=case, label=read_label(entry.predicted, self.setting), **common)
