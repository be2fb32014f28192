"""The signs and built-in functions of a program, applied to formulas and to lists of them."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from verify.formulas.syntax import Base, Expr, Log, Negation, Number, Power, Product, Quotient, Sum
from verify.posts.mentions.programs.values import MOST_PARTS, Items, Text, Value, leaves, whole

_SLOT = re.compile(r"%[-+ #\d.]*[A-Za-z]|\{(?::[^{}]*)?\}")
_BASES: dict[str, Base] = {"log": "e", "ln": "e", "log2": 2, "log10": 10}
_VECTORS = ("array", "asarray", "Series", "DataFrame", "frame")
_UNCHANGED = ("float", "float64", "str", "list", "tuple", "num2str", "unname", "numeric")
_JOINING = ("print", "println", "cat", "paste", "paste0", "disp", "display")
_FORMATTING = ("sprintf", "printf", "fprintf", "format")


def built_in(name: str, arguments: Sequence[Value], options: Mapping[str | None, Value]) -> Value:
    """A method has its object for its first argument."""
    match name, arguments:
        case _, [Expr() | Items() as argument, *others] if name in _BASES:
            given = [*others, *options.values()]
            base = whole(given[0]) if given else _BASES[name]
            return each(lambda number: Log(number, base), argument) if base else None
        case _, _ if name in _JOINING:
            return Text(tuple(arguments))
        case _, [str() as pattern, *values] if name in _FORMATTING:
            return _filled(pattern, values)
        case "list", [str() as letters]:
            return Items(tuple(letters))
        case _, [value] if name in _UNCHANGED:
            return value
        case _, [] if name in _VECTORS:
            return Items(tuple(options.values()), tuple(options), is_vector=True)
        case _, [Items() as rows] if isinstance(names := options.get("columns"), Items):
            columns = (rows.column(Number.exact(index)) for index in range(len(names.values)))
            return Items(tuple(columns), names.values, is_vector=True)
        case _, [Items() as items] if name in _VECTORS:
            return replace(items, is_vector=True)
        case "c", _:
            return Items(tuple(leaves(Items(tuple(arguments)))), is_vector=True)
        case "rep", [str() | Number() as label, times]:
            return combined(Items((label,)), ast.Mult(), times)
        case "pow" | "power", [base, exponent]:
            return combined(base, ast.Pow(), exponent)
        case "range", [_] | [_, _] if None not in (ends := list(map(whole, arguments))):
            numbers = range(*(end or 0 for end in ends))
            return None if numbers[MOST_PARTS:] else Items(tuple(map(Number.exact, numbers)))
    lists = [argument for argument in arguments if isinstance(argument, Items)]
    return _of_lists(name, lists) if lists and len(lists) == len(arguments) else None


def _of_lists(name: str, lists: Sequence[Items]) -> Value:
    items = lists[0]
    match name:
        case "len" | "length" if not items.keys:
            return Number.exact(len(items.values))
        case "values":
            return Items(items.values)
        case "items":
            return _zipped(items.keys, items.values)
        case "enumerate":
            return _zipped(tuple(map(Number.exact, range(len(items.values)))), items.in_turn)
        case "zip":
            return _zipped(*(own.in_turn for own in lists))
        case "sum" if not lists[1:]:
            terms = tuple(term for term in items.values if isinstance(term, Expr))
            return _whole_or(Sum(terms)) if terms and len(terms) == len(items.values) else None
    return None


def _zipped(*lists: Sequence[Value]) -> Items:
    return Items(tuple(map(Items, zip(*lists, strict=False))))


def _whole_or(total: Sum) -> Expr:
    """A sum of counts is a count, as in `[k, 20 - k]`."""
    counts = [whole(t.operand if isinstance(t, Negation) else t) for t in total.terms]
    if None in counts:
        return total
    count = sum(
        (n or 0) * (-1 if isinstance(t, Negation) else 1)
        for n, t in zip(counts, total.terms, strict=True)
    )
    return Number.exact(count) if count >= 0 else total


def _filled(pattern: str, values: Sequence[Value]) -> Text:
    words = [own.replace("\0", "%") for own in _SLOT.split(pattern.replace("%%", "\0"))]
    known = values if len(words) == len(values) + 1 else [None] * (len(words) - 1)
    return Text(tuple(part for pair in zip_longest(words, known, fillvalue="") for part in pair))


def each(change: Callable[[Expr], Expr], value: Value) -> Value:
    if isinstance(value, Items):
        changed = (change(item) if isinstance(item, Expr) else None for item in value.values)
        return Items(tuple(changed), is_vector=True)
    return change(value) if isinstance(value, Expr) else None


def combined(left: Value, sign: ast.operator, right: Value) -> Value:
    match left, sign, right:
        case str(), ast.Mod(), _:
            return _filled(left, right.values if isinstance(right, Items) else [right])
        case (str() | Text(), ast.Add(), _) | (_, ast.Add(), str() | Text()):
            return Text((left, right))
        case Items(is_vector=False), ast.Add(), Items(is_vector=False):
            return Items(left.values + right.values)
        case Items(is_vector=False), ast.Mult(), _:
            times = whole(right)
            is_small = times is not None and times * len(left.values) <= MOST_PARTS
            return Items(left.values * (times or 0)) if is_small else None
        case Items(), _, Items() if len(left.values) == len(right.values):
            pairs = zip(left.values, right.values, strict=True)
            return Items(tuple(_formula(a, sign, b) for a, b in pairs), is_vector=True)
        case Items(), _, Expr():
            return Items(tuple(_formula(a, sign, right) for a in left.values), is_vector=True)
        case Expr(), _, Items():
            return Items(tuple(_formula(left, sign, b) for b in right.values), is_vector=True)
    return _formula(left, sign, right)


def _formula(left: Value, sign: ast.operator, right: Value) -> Expr | None:
    if not (isinstance(left, Expr) and isinstance(right, Expr)):
        return None
    match sign:
        case ast.Add() | ast.Sub():
            terms = left.terms if isinstance(left, Sum) else (left,)
            return _whole_or(Sum((*terms, right if isinstance(sign, ast.Add) else Negation(right))))
        case ast.Mult():
            return Product((left, right))
        case ast.Div():
            return Quotient(left, right)
        case ast.Pow():
            return Power(left, right)
    return None
