"""What the symbols of a definition may stand for. A doubt is a further reading, never a guess."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from verify.checking.definitions import (
    Axis,
    Index,
    Interpretation,
    Measured,
    Operation,
    RowCount,
    Summation,
    Term,
)
from verify.posts.definitions.symbols import Applied, Node, Sigma, UnreadableError, Variable
from verify.trees.quantities import Quantity as Q

PAIR = ""
"""Stands among the letters of the sums for the fixed indices."""
JOINT_ENTROPY = Operation("+", (Measured(Q.SPLIT_INFO), Measured(Q.CONDITIONAL_ENTROPY)))
GINI_DECREASE = Operation(
    "+", (Measured(Q.GINI), Operation("×", (Fraction(-1), Measured(Q.GINI_INDEX))))
)
_ALL_ROWS = re.compile(r"\(~?[DS]\)")
_MOST_READINGS = 200
"""Each is evaluated exactly, and among more one would be right by chance."""
_AXES: tuple[Axis, Axis] = "classes", "branches"


def nodes_of(node: Node) -> Iterator[Node]:
    yield node
    parts = (
        node.operands
        if isinstance(node, Applied)
        else [node.term]
        if isinstance(node, Sigma)
        else ()
    )
    for part in parts:
        yield from nodes_of(part)


def readings_of(
    formula: Node, quantity: Q, value_counts: Collection[Sigma] = ()
) -> list[Interpretation]:
    """`value_counts` are the sums that run up to the number of the attribute's values."""
    nodes = list(nodes_of(formula))
    symbols = [node for node in nodes if isinstance(node, Variable)]
    sums = [node for node in nodes if isinstance(node, Sigma)]
    pair = _pair(symbols, nodes, bool(sums))
    _check_understood([symbol for symbol in symbols if symbol not in pair], sums)
    indices = [*dict.fromkeys(total.index for total in sums), *[PAIR] * bool(pair)]
    likeliest = {index: _likeliest_axis(index, symbols, quantity) for index in indices}
    readings = []
    for axes in product(*(sorted(_AXES, key=likeliest[index].__ne__) for index in indices)):
        roles = dict(zip(indices, axes, strict=True))
        options = {s: _meanings(s, pair.get(s, s.indices), roles) for s in symbols}
        if prod(map(len, options.values())) > _MOST_READINGS:
            raise UnreadableError
        for chosen in product(*options.values()):
            term = _term(formula, dict(zip(options, chosen, strict=True)), roles, value_counts)
            readings.append(Interpretation(term, roles.get(PAIR)))
    return readings


def _pair(
    symbols: Sequence[Variable], nodes: Sequence[Node], has_sum: bool
) -> dict[Variable, tuple[str | int, ...]]:
    """The symbols of a formula for two classes or two branches, each with its position."""
    if has_sum:
        return {}
    pair = {symbol: symbol.indices for symbol in symbols if symbol.indices}
    plain = {symbol.letter: symbol for symbol in symbols if not symbol.detail}
    if set(plain) == {"p", "q"}:
        pair |= {plain["p"]: (0,), plain["q"]: (1,)}
    elif set(plain) == {"p", "n"} and Applied("+", (plain["p"], plain["n"])) in nodes:
        pair |= {plain["p"]: (0,), plain["n"]: (1,)}
    elif set(plain) == {"p"}:
        pair[plain["p"]] = (0,)
    complements = [Applied("+", (Fraction(1), Applied("×", (Fraction(-1), s)))) for s in pair]
    if pair and len(set(pair.values())) < 2 and not any(node in nodes for node in complements):
        raise UnreadableError
    # `p_0`, `p_1` and `p_2` are three.
    if len({(symbol.kind, position) for symbol, position in pair.items()}) < len(pair):
        raise UnreadableError
    return pair


def _check_understood(symbols: Sequence[Variable], sums: Sequence[Sigma]) -> None:
    """Two spellings of one kind are two distributions, as in a cross entropy."""
    spellings: dict[tuple[object, ...], set[Variable]] = {}
    for symbol in symbols:
        if symbol.kind == "measure" or _is_rho(symbol):
            continue
        is_total = symbol.kind == "size" and not symbol.detail
        if not (symbol.indices or is_total) or any(s.bound == symbol.letter for s in sums):
            raise UnreadableError
        if len(symbol.indices) < 2:
            spellings.setdefault((symbol.kind, symbol.indices), set()).add(symbol)
    used = {index for symbol in symbols for index in symbol.indices}
    is_idle = any(total.index not in used for total in sums)
    if is_idle or any(len(found) > 1 for found in spellings.values()):
        raise UnreadableError


def _is_rho(symbol: Variable) -> bool:
    return symbol.letter == "ρ" and not symbol.detail and not symbol.indices


def _likeliest_axis(index: str, symbols: Sequence[Variable], quantity: Q) -> Axis:
    if quantity in (Q.ENTROPY, Q.GINI):
        return "classes"
    is_inner = any(index in symbol.within[1:] for symbol in symbols)
    is_measured = any(symbol.kind == "measure" and index in symbol.indices for symbol in symbols)
    return "classes" if is_inner and not is_measured else "branches"


def _meanings(
    symbol: Variable, indices: Sequence[str | int], roles: Mapping[str, Axis]
) -> list[Term]:
    at: dict[Axis, Index] = {roles[i if isinstance(i, str) else PAIR]: i for i in indices}
    if len(at) < len(indices):
        return []
    branch, label = at.get("branches"), at.get("classes")
    around = [index for index in symbol.within if roles[index] == "branches" and branch is None]
    if symbol.kind == "measure":
        return [] if label is not None else _measures(symbol, branch, around)
    if not indices:
        return [Fraction(1) if _is_rho(symbol) else RowCount()]
    # Inside a sum over the branches, `p_k` may be meant for the branch in hand.
    counts = [RowCount(index, label) for index in (*around, branch)]
    if symbol.kind == "size":
        return list(counts)
    shares: list[Term] = [
        Operation("/", (count, whole))
        for count in counts
        for whole in dict.fromkeys(
            [RowCount(count.branch), RowCount(), RowCount(None, count.label)]
        )
        if whole != count
    ]
    # Quinlan's `p` and `n` are counts.
    return [*shares, *counts] if symbol.letter == "p" and not symbol.detail else shares


def _measures(symbol: Variable, branch: Index, around: Sequence[str]) -> list[Term]:
    impurity = Q.GINI if symbol.letter == "gini" else Q.ENTROPY
    if branch is not None:
        return [Measured(impurity, branch)] if symbol.letter in ("gini", "entropy") else []
    if symbol.letter not in ("gini", "entropy"):
        return list(meanings_of(symbol.letter, symbol.detail))
    if _ALL_ROWS.fullmatch(symbol.detail):
        return [Measured(impurity)]
    in_hand = [Measured(impurity, index) for index in around]
    # `H(D|A)` is conditional, but `H(play|sunny)` is the entropy of a node.
    if re.search(r"\|\w\)", symbol.detail) and symbol.letter == "entropy":
        return [Measured(Q.CONDITIONAL_ENTROPY), *in_hand]
    return [*meanings_of(symbol.letter, symbol.detail), *in_hand]


def meanings_of(family: str, detail: str) -> tuple[Term, ...]:
    """All that authors call by a name of this family."""
    entropies = Measured(Q.ENTROPY), Measured(Q.CONDITIONAL_ENTROPY), Measured(Q.SPLIT_INFO)
    is_qualified = detail.startswith(("_", "^"))
    families: dict[str, tuple[Term, ...]] = {
        "entropy": (*entropies, JOINT_ENTROPY) if "," in detail else entropies,
        "gini": (Measured(Q.GINI), Measured(Q.GINI_INDEX), GINI_DECREASE),
        "gain": (Measured(Q.GAIN), GINI_DECREASE, *[Measured(Q.GAIN_RATIO)] * is_qualified),
        "split": (Measured(Q.SPLIT_INFO),),
        "ratio": (Measured(Q.GAIN_RATIO),),
    }
    return families[family]


def _term(
    node: Node,
    meanings: Mapping[Variable, Term],
    roles: Mapping[str, Axis],
    value_counts: Collection[Sigma],
) -> Term:
    match node:
        case Variable():
            return meanings[node]
        case Applied(sign, operands):
            return Operation(sign, tuple(_term(o, meanings, roles, value_counts) for o in operands))
        case Sigma(index, _, other_than, inner):
            over: Axis = "branches" if node in value_counts else roles[index]
            return Summation(index, over, _term(inner, meanings, roles, value_counts), other_than)
    return node
