"""Calls of a program's own `entropy` or `information_gain`, read by their names and arguments.

Its body is seldom plain enough to write out, so each call has several readings.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, TypeAlias

from verify.formulas.evaluation import written_out
from verify.formulas.shapes import is_figure, roughly
from verify.formulas.syntax import Expr, Impurity, Negation, Number, Quotient, Sum
from verify.posts.mentions.names import Measure, caption_of
from verify.posts.mentions.programs.values import Items, Value, leaves, plain, whole

_Counts: TypeAlias = tuple[Expr, ...]
_OF_A_SPLIT = Measure.GAIN, Measure.GAIN_RATIO, Measure.SPLIT_INFO
_READ = *_OF_A_SPLIT, Measure.ENTROPY, Measure.GINI, Measure.IMPURITY
_MOST_COUNTS = 64
"""Of one call. Each has a logarithm in every reading."""


class Form(Enum):
    """What the lists among the arguments hold."""

    COUNTS = auto()
    PARTS = auto()
    """So many of so many."""
    LABELS = auto()
    """Or rows that end in their labels."""
    COLUMNS = auto()
    """An attribute's values, and then the labels."""
    COLUMNS_REVERSED = auto()
    DEFINED = auto()
    """Whatever the function's own body makes of them."""


@dataclass(frozen=True, eq=False)
class Call(Expr):
    name: str
    measures: tuple[Measure, ...]
    arguments: tuple[Value, ...]
    defined: Expr | None = None
    """Its body, written out."""
    is_in_bits: bool = False
    """An argument says so."""
    version: int = 0
    """Counts the definitions of its name."""

    @classmethod
    def of(cls, name: str, arguments: Sequence[Value]) -> "Call | None":
        measures = caption_of(f"{name}(D)").measures
        measures = tuple(sorted((m for m in measures if m in _READ), key=_READ.index))
        is_known = measures and None not in leaves(Items(tuple(arguments)))
        return cls(name, measures, tuple(arguments)) if is_known else None

    @property
    def has_labels(self) -> bool:
        """Counts repeat themselves less than labels do."""
        lists = [argument for argument in self.arguments if _is_flat(argument)]
        return any(
            len(own := [*map(plain, leaves(items))]) > max(2, 1.5 * len(set(own)))
            for items in lists
        )

    def formula(self, form: Form) -> Expr | None:
        if form is Form.DEFINED:
            return self.defined
        nodes = list(_nodes(self.arguments, form, is_split=self.measures[0] in _OF_A_SPLIT))
        nodes = list(map(_as_classes, nodes)) if form is Form.PARTS else nodes
        if not nodes or not all(nodes) or sum(map(len, nodes)) > _MOST_COUNTS:
            return None
        # Shares do not say how large their nodes are.
        if nodes[1:] and any(whole(count) is None for node in nodes for count in node):
            return None
        parent = _parent_among(nodes, self.arguments)
        branches = tuple(node for index, node in enumerate(nodes) if index != parent)
        return self._of_nodes(None if parent is None else nodes[parent], branches)

    def _of_nodes(self, parent: _Counts | None, branches: tuple[_Counts, ...]) -> Expr | None:
        kind: Literal["entropy", "gini"] = "gini" if Measure.GINI in self.measures else "entropy"
        name = "Gini" if kind == "gini" else "Ent"
        after = Impurity(name, kind, branches)
        sizes = tuple(map(_total, branches)) if branches[1:] else branches[0]
        split_info = Impurity("Ent", "entropy", (sizes,))
        if self.measures[0] not in _OF_A_SPLIT:
            return written_out(after) if self.is_in_bits else after
        if self.measures[0] is Measure.SPLIT_INFO:
            return split_info
        if not branches[1:] or len(set(map(len, branches))) > 1:
            return None
        pooled = parent or tuple(map(_total, zip(*branches, strict=True)))
        gain = Sum((Impurity(name, kind, (pooled,)), Negation(after)))
        return gain if self.measures[0] is Measure.GAIN else Quotient(gain, split_info)


def size_of(formula: Expr, most: int) -> int:
    """Its signs and numbers, with those that its calls may be written out as, up to `most`."""
    size, pending = 0, [formula]
    while pending and size < most:
        node, size = pending.pop(), size + 1
        pending += node.children()
        if isinstance(node, Call):
            parts = node.defined, *leaves(Items(node.arguments))
            pending += (part for part in parts if isinstance(part, Expr) and not is_figure(part))
    return size


def _total(counts: Sequence[Expr]) -> Expr:
    return Number.exact(sum(whole(count) or 0 for count in counts))


def _as_classes(pair: _Counts) -> _Counts:
    match list(map(whole, pair)):
        case [int() as part, int() as total] if part <= total:
            return pair[0], Number.exact(total - part)
    return ()


def _is_flat(value: Value) -> bool:
    return isinstance(value, Items) and not any(isinstance(v, Items) for v in value.values)


def _parent_among(nodes: Sequence[_Counts], arguments: Sequence[Value]) -> int | None:
    """The one list beside a list of branches, or else a node as large as the others together.
    Within one list of branches, none is the parent."""
    lists = [_is_flat(argument) for argument in arguments if isinstance(argument, Items)]
    if not nodes[2:] or (lists and not any(lists)):
        return None
    if lists == [True, False]:
        return 0
    sizes = [roughly(Sum(node)) for node in nodes]
    return next((index for index, size in enumerate(sizes) if 2 * size == sum(sizes)), None)


def _nodes(arguments: Sequence[Value], form: Form, *, is_split: bool) -> Iterator[_Counts]:
    lists = [argument for argument in arguments if isinstance(argument, Items)]
    if form in (Form.COLUMNS, Form.COLUMNS_REVERSED):
        columns = _columns(arguments)[:: 1 if form is Form.COLUMNS else -1]
        if len(columns) == 2 and len(columns[0]) == len(columns[1]):
            branches: dict[object, list[Value]] = {}
            for value, label in zip(*columns, strict=True):
                branches.setdefault(plain(value), []).append(label)
            yield from _tallied(list(branches.values()))
    elif form is Form.LABELS:
        if len(lists) == len(arguments) or lists[1:]:
            yield from _tallied([labels for items in lists for labels in _labels(items)])
        elif len(columns := _columns(arguments, with_last=is_split)) == 1:
            yield from _tallied(columns)
    elif lists:
        for items in lists:
            rows = [items] if _is_flat(items) else items.values
            yield from (_numbers(row.values) if isinstance(row, Items) else () for row in rows)
    elif len(numbers := _numbers(arguments)) == 1:
        is_share = 0 <= roughly(numbers[0]) <= 1
        yield (numbers[0], Sum((Number.exact(1), Negation(numbers[0])))) if is_share else ()
    else:
        yield from zip(numbers[::2], numbers[1::2], strict=False) if is_split else [numbers]


def _numbers(values: Sequence[Value]) -> _Counts:
    numbers = tuple(v for v in values if isinstance(v, Expr) and roughly(v) >= 0)
    return numbers if len(numbers) == len(values) else ()


def _labels(items: Items) -> list[Sequence[Value]]:
    """Those of one node, or of each of a list of nodes."""
    if _is_flat(items):
        return [items.values]
    rows = [row for row in items.values if isinstance(row, Items)]
    if not all(map(_is_flat, rows)):
        return [_last_column(row) for row in rows]
    is_table = len(rows) > len(rows[0].values) and len({len(row.values) for row in rows}) == 1
    return [_last_column(items)] if is_table else [row.values for row in rows]


def _last_column(table: Items) -> list[Value]:
    return [row.values[-1] for row in table.values if isinstance(row, Items) and row.values]


def _columns(arguments: Sequence[Value], *, with_last: bool = True) -> list[Sequence[Value]]:
    """Lists as they are, or those that the other arguments pick from a table. Where they pick
    only one, the class is its last column."""
    table = arguments[0] if arguments else None
    if not isinstance(table, Items) or _is_flat(table):
        return [a.values for a in arguments if isinstance(a, Items) and _is_flat(a)]
    last = table.values[-1]
    if len(arguments) == 3 and _is_flat(arguments[1]):  # gain(X, y, 0)
        arguments = table, arguments[2], arguments[1]
    if table.keys:
        picked = [table.at(key) for key in arguments[1:]]
    else:
        picked = [key if isinstance(key, Items) else table.column(key) for key in arguments[1:]]
        last = Items(tuple(_last_column(table)))
    columns = [c for c in picked if isinstance(c, Items) and None not in c.values]
    columns += [last] if with_last and len(columns) == 1 and isinstance(last, Items) else []
    return [column.values for column in columns]


def _tallied(nodes: Sequence[Sequence[Value]]) -> Iterator[_Counts]:
    tallies = [Counter(map(plain, labels)) for labels in nodes]
    classes = dict.fromkeys(label for tally in tallies for label in tally)
    if all(isinstance(own, str) or whole(own) is not None for node in nodes for own in node):
        yield from (tuple(Number.exact(tally[label]) for label in classes) for tally in tallies)
