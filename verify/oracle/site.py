"""One node as the rules see it, and what they decide there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from verify.data.table import Column
from verify.oracle.allowance import SINGLE, Arithmetic
from verify.trees.candidates import candidate_splits
from verify.trees.fast import BestSplits, decide_quickly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.trees.splitter import Decision, decide

Strictness: TypeAlias = Literal[-1, 0, 1]
"""Every limit as loose as rounding can make it, exact, or as tight."""


@dataclass(frozen=True, eq=False)
class Site:
    """The rows at a node, and what the way there means to the rules."""

    sample: Sample
    depth: int
    used: frozenset[str]
    arithmetic: Arithmetic
    parent: Sample | None = None
    """In regression, where the allowances depend on it."""
    permits: Callable[[Split, Strictness], bool] | None = None
    """A constraint that the rules do not hold."""
    only: Column | None = None
    """The one attribute that counts here, where the program chose among a hidden few."""
    best_splits: BestSplits | None = None
    """What a fast path has proved of the decision here."""

    def below(self, sample: Sample, used: Iterable[str], steps: int = 1) -> "Site":
        return Site(sample, self.depth + steps, self.used.union(used), self.arithmetic)

    def _allows(self, split: Split, strictness: Strictness) -> bool:
        counts = self.only in (None, split.column)
        return counts and (self.permits is None or self.permits(split, strictness))

    def offers(self, column: Column, rules: Rules, strictness: Strictness = 0) -> Iterator[Split]:
        splits = candidate_splits(self.sample, column, rules) if self.only in (None, column) else ()
        return (split for split in splits if self._allows(split, strictness))

    def decision(self, rules: Rules, strictness: Strictness = 0) -> Decision:
        """`strictness` is for `permits`; the rules come already `nudged`."""
        if self.best_splits and self.best_splits.rules is rules:
            free = self.best_splits.decision(self.sample, self.depth, self.used)
        else:
            free = decide_quickly(self.sample, rules, self.depth, self.used)
        return self.narrowed(free, rules, strictness) if self.permits or self.only else free

    def narrowed(self, wider: Decision, rules: Rules, strictness: Strictness = 0) -> Decision:
        """From a decision among more splits. Only a column that loses its best is listed anew."""
        best = {c.split.column: c.splits for c in wider.candidates if not rules.mdl_correction}

        def contenders(_: Sample, column: Column, rules: Rules) -> Iterable[Split]:
            kept = [split for split in best.get(column, ()) if self._allows(split, strictness)]
            return kept or self.offers(column, rules, strictness)

        return decide(self.sample, rules, self.depth, self.used, contenders)

    @property
    def decrease_allowance(self) -> Fraction:
        return self.arithmetic.decrease(self.parent)

    def nudged(self, rules: Rules, strictness: Strictness) -> Rules:
        arithmetic, sample = self.arithmetic, self.sample
        margins: dict[str, Callable[[], Fraction]] = {
            "min_weight_fraction": lambda: arithmetic.share(sample.root),
            "min_gain": lambda: arithmetic.score(sample),
            "min_impurity": lambda: arithmetic.impurity(sample, self.parent),
            "min_cv": lambda: rules.min_cv * SINGLE,
            "min_decrease": lambda: self.decrease_allowance,
            "ccp_alpha": arithmetic.decrease,
        }
        if rules.min_weight_fraction and arithmetic.holds_part(rules.min_weight_fraction):
            del margins["min_weight_fraction"]
        if not rules.tolerance and not arithmetic.weighs_exactly(sample):
            margins["min_weight"] = lambda: rules.min_weight * arithmetic.share(sample)
        moved: dict[str, Any] = {
            name: max(Fraction(0), limit + strictness * margin())
            for name, margin in margins.items()
            if (limit := getattr(rules, name))
        }
        return replace(rules, **moved) if moved else rules
