"""A rule set is a frozen record of single conventions, each of which can be overridden."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any, Literal, get_args, get_origin

from verify.errors import InputError, unknown_name
from verify.exact import rational


@dataclass(frozen=True)
class Rules:
    name: str = "id3"
    criterion: Literal["entropy", "gain-ratio", "gini", "error"] = "entropy"
    """What a split is scored by: information gain, gain ratio, or the fall in Gini or error."""
    nominal_splits: Literal["multiway", "subsets", "one-vs-rest"] = "multiway"
    """One branch per value, the best two groups of values, or one value against the others."""
    mean_gain_filter: bool = True
    """Under gain ratio, only attributes with at least the mean gain may win."""
    cut_by: Literal["gain", "ratio"] = "gain"
    """Under gain ratio, what picks the best threshold or subset of one attribute."""
    split_info: Literal["known", "unknown-branch"] = "known"
    """With gaps: split information of the known rows, or with the unknown as one more outcome."""
    gini_missing: Literal["decrease", "index"] = "decrease"
    """With gaps: the highest ρ × Gini decrease wins, or the lowest ρ × Gini index."""
    reuse_continuous: bool = True
    """A continuous attribute may be cut again lower down."""
    split_zero_gain: bool = True
    """An impure node is split even where no split gains anything."""
    min_gain: Fraction = Fraction(0)
    """A node whose best score is below this is a leaf."""
    min_weight: Fraction = Fraction(0)
    """At least two branches of a split must hold this weight of known rows."""
    max_depth: int | None = None
    """Nodes at this depth are leaves; the root has depth 0."""
    prefer: tuple[str, ...] = ()
    """Attributes to take at an exact tie, in order; otherwise the first column."""
    prefer_label: str | None = None
    """The class to take at a tied majority; otherwise the first in the table."""


RULE_SETS = {
    "id3": Rules(),
    "c45": Rules("c45", criterion="gain-ratio"),
    "cart": Rules("cart", criterion="gini", nominal_splits="subsets"),
}
_SYNONYMS = {"gain": "entropy", "ratio": "gain-ratio", "misclassification": "error"}


def rule_set(base: str | Rules = "id3", /, **overrides: object) -> Rules:
    """A named rule set with some conventions changed.

    >>> rule_set("cart", min_weight="3/2").min_weight
    Fraction(3, 2)
    """
    if not isinstance(base, Rules):
        if base not in RULE_SETS:
            raise unknown_name("rule set", base, RULE_SETS)
        base = RULE_SETS[base]
    kinds = {rule.name: rule.type for rule in fields(Rules) if rule.name != "name"}
    for name in overrides:
        if name not in kinds:
            raise unknown_name("rule", name, kinds)
    return replace(base, **{name: _read(name, kinds[name], v) for name, v in overrides.items()})


def _read(name: str, kind: object, given: Any) -> Any:
    if get_origin(kind) is Literal:
        choice = str(given).replace("_", "-")
        if name == "criterion":
            choice = _SYNONYMS.get(choice, choice)
        if choice not in get_args(kind):
            raise unknown_name(name, given, get_args(kind))
        return choice
    if kind is bool:
        if not isinstance(given, bool):
            raise InputError(f"{name} must be true or false, not {given!r}")
        return given
    if get_origin(kind) is tuple:
        return tuple(map(str, given)) if isinstance(given, list | tuple) else (str(given),)
    if given is None and type(None) in get_args(kind):
        return None
    if str in get_args(kind):
        return str(given)
    # A float given as a setting means the decimal that was typed.
    number = rational(str(given) if isinstance(given, float) else given)
    whole = kind is int or int in get_args(kind)
    if number < 0 or (whole and number.denominator != 1):
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number from 0, not {given}")
    return int(number) if whole else number
