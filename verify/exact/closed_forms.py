"""Writing q + Σ c·f(n) as text and as SymPy. SymPy is imported only when asked for."""

from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from verify.exact.rationals import fraction_text

Terms: TypeAlias = tuple[Fraction, list[tuple[Fraction, int]]]
"""The constant q and the pairs (c, n)."""


class Style(NamedTuple):
    log2: str
    ln2: str


PLAIN = Style(log2="log2({})", ln2="ln(2)")
SYMPY = Style(log2="log({}, 2)", ln2="log(2)")


def write_sum(terms: Terms, function: str) -> str:
    """`function` is how f(n) is written, such as `log2({})`."""
    constant, logs = terms
    signed = [(constant < 0, fraction_text(abs(constant)))] if constant or not logs else []
    for coefficient, number in logs:
        factor = "" if abs(coefficient) == 1 else fraction_text(abs(coefficient)) + "*"
        signed.append((coefficient < 0, factor + function.format(fraction_text(number))))
    (first_is_negative, first), *rest = sorted(signed, key=lambda term: term[0])
    tail = "".join((" - " if negative else " + ") + text for negative, text in rest)
    return ("-" if first_is_negative else "") + first + tail


def join(symbol: str, left: str, right: str) -> str:
    left, right = (side if side.isdigit() else f"({side})" for side in (left, right))
    return f"{left} {symbol} {right}"


def sympy_sum(terms: Terms, for_display: bool) -> Any:
    import sympy

    def log2(number: int) -> Any:
        # SymPy would print log(3)/log(2); a named symbol prints as the books do.
        if for_display:
            return sympy.Symbol(rf"{{\log_2 {fraction_text(number)}}}")
        return sympy.log(number) / sympy.log(2)

    constant, logs = terms
    return sympy.Add(sympy.Rational(constant), *(sympy.Rational(c) * log2(n) for c, n in logs))


def sympy_roots(terms: Terms) -> Any:
    import sympy

    constant, roots = terms
    return sympy.Add(
        sympy.Rational(constant), *(sympy.Rational(c) * sympy.sqrt(n) for c, n in roots)
    )


def sympy_ln2(for_display: bool) -> Any:
    import sympy

    return sympy.Symbol(r"{\ln 2}") if for_display else sympy.log(2)
