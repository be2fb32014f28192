"""A program's expressions as formulas, with its names replaced by what they were last given.

Assignments, loops over a list and functions of a few formulas are written out. No condition is
followed, and a name that anything else may change is forgotten.
"""

import ast
from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from verify.formulas.syntax import Expr, Negation, Number
from verify.posts.mentions.programs.dialects import SideEffects, names_changed, parsed, side_effects
from verify.posts.mentions.programs.functions import Call, size_of
from verify.posts.mentions.programs.operations import built_in, combined, each
from verify.posts.mentions.programs.values import MOST_PARTS, Items, Text, Value, leaves, whole

_ROUNDING = ("round", "around", "toFixed")
_LARGEST_FORMULA = 300
"""Signs and numbers. It also bounds the depth to which the arithmetic recurses."""
_STEPS_FOR_A_CHARACTER = 20
"""Loops and calls multiply, and time must keep in step with the length of the text."""


class Given(NamedTuple):
    value: Value
    is_assigned: bool = False


class _Function(NamedTuple):
    parameters: ast.arguments
    body: Sequence[ast.stmt]
    effects: SideEffects = SideEffects()


class _TooLongError(Exception):
    pass


class Scope:
    def __init__(self) -> None:
        self._values: ChainMap[str, Value] = ChainMap()
        self._functions: dict[str, _Function] = {}
        self._versions: Counter[str] = Counter()
        self._steps = 0
        self._rounding = 0.0
        self.slack = 0.0
        """How far the program's own rounding of what it keeps may move a result."""
        self.unread_prints = 0
        """How often something was called that prints what we do not follow."""

    def read(self, code: str) -> list[Given]:
        """What the statement gives, prints or assigns."""
        self._steps += _STEPS_FOR_A_CHARACTER * len(code)
        kept = self._values
        try:
            if statement := parsed(code):
                return list(self._statement(statement))
        except (_TooLongError, RecursionError):
            self._values = kept
        self._forget(code)
        return []

    def _forget(self, code: str) -> None:
        self.unread_prints += "print" in code
        for name in names_changed(code):
            self._define(name, None)

    def _define(self, name: str, function: _Function | None) -> None:
        self._values[name] = None
        self._versions[name] += 1
        self._functions.pop(name, None)
        self._functions |= {name: function} if function else {}

    def _statement(self, statement: ast.stmt) -> Iterator[Given]:
        self._rounding = 0.0
        match statement:
            case ast.FunctionDef(name=name, args=parameters, body=body):
                self._define(name, _Function(parameters, body, side_effects(statement)))
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                self._define(name, _Function(function.args, [ast.Return(function.body)]))
            case ast.Assign(targets=[target], value=node):
                yield self._assigned(target, self._value(node))
            case ast.AugAssign(target=target, op=sign, value=node):
                yield self._assigned(target, self._value(ast.BinOp(target, sign, node)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as target, "append"), [last])):
                longer = ast.BinOp(target, ast.Add(), ast.List([last]))
                self._assigned(target, self._value(longer))
            case ast.Expr(value=node):
                if (value := self._value(node)) is None:
                    self._forget(ast.unparse(node))
                yield Given(value)
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__")), body=body):
                yield from (given for own in body for given in self._statement(own))
            case ast.For(target=target, iter=source, body=body) if _is_straight(body) and (
                isinstance(items := self._value(source), Items)
            ):
                for item in items.in_turn:
                    self._assigned(target, item)
                    shown = (given for own in body for given in self._statement(own))
                    yield from (given for given in shown if isinstance(given.value, Text))
            case _:
                self._forget(ast.unparse(statement))

    def _assigned(self, target: ast.expr, value: Value) -> Given:
        self.slack = max(self.slack, self._rounding)
        match target, value:
            case ast.Name(id=name), _:
                self._values[name] = value
            case ast.Tuple(elts=names), Items(values=values) if len(names) == len(values):
                for own, part in zip(names, values, strict=True):
                    self._assigned(own, part)
            case ast.Subscript(value=source, slice=key), _:
                self._assigned(source, _with_item(self._value(source), self._value(key), value))
            case _:
                self._values |= {n.id: None for n in ast.walk(target) if isinstance(n, ast.Name)}
        return Given(value, is_assigned=True)

    def _value(self, node: ast.expr | None) -> Value:
        value = self._written_out(node)
        parts = list(islice(leaves(value), MOST_PARTS + 1))
        sizes = [size_of(part, _LARGEST_FORMULA) for part in parts if isinstance(part, Expr)]
        self._steps -= 1 + (len(parts) + sum(sizes)) // _STEPS_FOR_A_CHARACTER
        if self._steps < 0:
            raise _TooLongError
        return None if parts[MOST_PARTS:] or _LARGEST_FORMULA in sizes else value

    def _written_out(self, node: ast.expr | None) -> Value:
        match node:
            case ast.Constant(value=str() | bool() as word):
                return str(word)
            case ast.Constant(value=int() | float() as number) if abs(number) < 2**53:
                return Number(str(number), Fraction(str(number)))
            case ast.Name(id=name):
                return self._values.get(name)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return Items(tuple(map(self._value, items)))
            case ast.Dict(keys=keys, values=items):
                return Items(tuple(map(self._value, items)), tuple(map(self._value, keys)))
            case ast.Subscript(value=source, slice=key):
                table = self._value(source)
                return self._picked(table, key) if isinstance(table, Items) else None
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return each(Negation, self._value(operand))
            case ast.BinOp(left=left, op=sign, right=right):
                return combined(self._value(left), sign, self._value(right))
            case ast.JoinedStr(values=parts):
                return Text(tuple(map(self._value, parts)))
            case ast.FormattedValue(value=inner):
                return self._value(inner)
            case ast.ListComp(generators=[clause]) | ast.GeneratorExp(generators=[clause]):
                return None if clause.ifs else self._for_each(node.elt, clause)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                return self._call(name, node)
        return None

    def _picked(self, table: Items, key: ast.expr) -> Value:
        match key:
            case ast.Tuple(elts=[ast.Slice(lower=None, upper=None), column]):
                return table.column(self._value(column))
            case ast.Slice(lower=lower, upper=upper, step=None) if not table.keys:
                start, end = (whole(self._value(own)) for own in (lower, upper))
                is_known = (start is None, end is None) == (lower is None, upper is None)
                return replace(table, values=table.values[start:end]) if is_known else None
        return table.at(self._value(key))

    def _for_each(self, term: ast.expr, clause: ast.comprehension) -> Value:
        if not isinstance(items := self._value(clause.iter), Items):
            return None
        self._values, terms = self._values.new_child(), []
        for item in items.in_turn:
            self._assigned(clause.target, item)
            terms.append(self._value(term))
        self._values = self._values.parents
        return Items(tuple(terms))

    def _call(self, name: str, call: ast.Call) -> Value:
        arguments = list(map(self._value, call.args))
        options = {option.arg: self._value(option.value) for option in call.keywords}
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        if (own := self._value(owner)) is not None:
            arguments.insert(0, own)
        if name in _ROUNDING and arguments:
            places = whole(next(iter((*arguments[1:], *options.values())), None))
            self._rounding = max(self._rounding, 2 * 10.0 ** -min(places or 0, 20))
            return arguments[0] if places else None
        is_own = name in (self._versions if owner is None else self._functions)
        if not is_own and (value := built_in(name, arguments, options)) is not None:
            return value
        defined = self._returned(name, arguments, options) if is_own else None
        effects = self._functions[name].effects if name in self._functions else SideEffects()
        self._note_effects(effects, call)
        base = options.pop("base", None)
        given = [*arguments, *(v for v in options.values() if not isinstance(v, str))]
        is_usual = whole(base) in (None, 2, 10) and not effects.alters_arguments
        if not (is_usual and isinstance(defined, Expr | None) and (named := Call.of(name, given))):
            return defined
        version = self._versions[name]
        return replace(named, defined=defined, is_in_bits=whole(base) == 2, version=version)

    def _note_effects(self, effects: SideEffects, call: ast.Call) -> None:
        self.unread_prints += effects.prints
        passed = (n.id for n in call.args if isinstance(n, ast.Name) and effects.alters_arguments)
        self._values.maps[-1].update(dict.fromkeys((*effects.names, *passed)))

    def _returned(
        self, name: str, arguments: Sequence[Value], options: dict[str | None, Value]
    ) -> Value:
        function = self._functions.pop(name, None)
        if function is None:
            return None
        *steps, last = function.body
        names = [parameter.arg for parameter in function.parameters.args]
        value, rounding, outer = None, self._rounding, self._values
        if _is_straight(steps) and isinstance(last, ast.Return) and len(arguments) <= len(names):
            own = dict.fromkeys(names) | {key: v for key, v in options.items() if key}
            self._values = ChainMap(own | dict(zip(names, arguments, strict=False)), outer.maps[-1])
            for step in steps:
                list(self._statement(step))
            value = self._value(last.value)
        self._values, self._functions[name] = outer, function
        self._rounding = max(self._rounding, rounding)
        return value


def _with_item(items: Value, key: Value, value: Value) -> Items | None:
    if not isinstance(items, Items) or items.keys or (index := items.index(key)) is None:
        return None
    return replace(items, values=(*items.values[:index], value, *items.values[index + 1 :]))


def _is_straight(body: Sequence[ast.stmt]) -> bool:
    return all(isinstance(own, ast.Assign | ast.AugAssign | ast.Expr) for own in body)
