"""The call behind a printout that rpart's defaults do not explain, read off the tree."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, Context
from fractions import Fraction

from verify.exact import Rational, decimal_text
from verify.oracle.findings import NodeVerdict
from verify.oracle.layout import Layout
from verify.oracle.rpart.fit import CONTROL
from verify.oracle.rpart.variables import r_name
from verify.oracle.rpart_rules.complexity import Replay
from verify.trees.pruning.complexity_parameter import risk_of

MAX_CELLS = 20_000
"""Each guess is a whole judgement, so a larger table gets none that excuses a worse split."""


@dataclass(frozen=True)
class Guess:
    control: dict[str, Rational] = field(default_factory=dict)
    information: bool = False
    columns: tuple[str, ...] = ()
    """Those of the formula; none for all."""
    hides_splits: bool = False
    """It excuses a split that is not the best, and so could hide the very fault sought."""

    def having(self, control: dict[str, Rational]) -> "Guess":
        return replace(self, control=self.control | control)

    @property
    def text(self) -> str:
        """As arguments of `rpart`."""
        terms = " + ".join(map(r_name, self.columns))
        words = [f"{name} = {decimal_text(value)}" for name, value in self.control.items()]
        words += ['parms = list(split = "information")'] * self.information
        return ", ".join([f"~ {terms}"] * bool(terms) + words)


def fitting_call(
    layout: Layout, stated: Collection[str], fits: Callable[[Guess, bool], bool]
) -> Guess | None:
    """`stated` are the rules that the caller gave. `fits` says whether a guess explains the splits
    or, given True, the leaves too."""
    if not (inner := [index for index in layout.walk() if layout.fork(index)]):
        return None
    limits: dict[str, Rational] = {
        "minsplit": min(len(layout.sample(index).rows) for index in inner),
        "minbucket": min(_smaller_side(layout, index) for index in inner),
        "maxdepth": 1 + max(layout.site(index).depth for index in inner),
    }
    limits = {name: limit for name, limit in limits.items() if CONTROL[name] not in stated}
    growth = next(
        (own for own in _of_splits(layout, inner, limits, stated) if fits(own, False)), None
    )
    if growth is None:
        return None
    cps = [] if "cp" in stated else list(_cps(layout, inner))
    stops: list[dict[str, Rational]] = [
        {name: limits[name]} for name in ("maxdepth", "minsplit") if name in limits
    ]
    both = {name: limit for stop in stops for name, limit in stop.items()}
    controls: list[dict[str, Rational]] = [{}, *cps, *stops, both, *(cp | both for cp in cps)]
    return next((own for own in map(growth.having, controls) if fits(own, True)), None)


def _of_splits(
    layout: Layout, inner: list[int], limits: dict[str, Rational], stated: Collection[str]
) -> Iterator[Guess]:
    """A node below a minimum size shows that the minimum was lower."""
    rules, root = layout.rules, layout.root
    sizes = (name for name in ("minsplit", "minbucket") if name in limits)
    yield (plain := Guess({n: limits[n] for n in sizes if limits[n] < getattr(rules, CONTROL[n])}))
    if len(root.rows) * len(root.table.attributes) > MAX_CELLS:
        return
    used = {layout.node(index).column for index in inner}
    names = tuple(column.name for column in root.table.attributes if column in used)
    for columns in [(), names] if len(names) < len(root.table.attributes) else [()]:
        guess = replace(plain, columns=columns, hides_splits=True)
        yield from [guess] * bool(columns)
        if not (rules.scoring.regression or "criterion" in stated):
            yield replace(guess, information=True)
        if limits.get("minbucket", 0) > rules.min_leaf_rows:
            yield guess.having({"minbucket": limits["minbucket"]})


def _smaller_side(layout: Layout, index: int) -> int:
    """In rows that have a value."""
    fork, sample = layout.fork(index), layout.sample(index)
    assert fork
    return min(len(part.rows) for part in sample.known(fork[0].column).divide(fork[0]))


def _cps(layout: Layout, inner: list[int]) -> Iterator[dict[str, Rational]]:
    """Below the complexity of every split, and ever closer to the least."""
    rules = replace(layout.rules, cp=Fraction(0))
    if whole := risk_of(layout.root, rules):
        branches = Replay(layout, rules, NodeVerdict.BEST, of_leaves=False).branches
        least = min(own.complexity for index in inner for own in branches[index]) / whole
        for cp in dict.fromkeys(_below(least, digits) for digits in (1, 2, 7)):
            yield {"cp": cp}


def _below(number: Fraction, digits: int) -> Fraction:
    """
    >>> _below(Fraction(1, 17), 2), _below(Fraction(1, 20), 1)
    (Fraction(29, 500), Fraction(1, 25))
    """
    context = Context(digits, ROUND_CEILING)
    above = context.divide(number.numerator, number.denominator)
    return Fraction(context.next_minus(above)) if number > 0 else Fraction(-1)
