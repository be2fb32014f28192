"""The training rows as a rule set takes them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verify.data.table import MISSING, Continuous, Table
from verify.errors import InputError
from verify.exact import Rational, rational
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.surrogates import SurrogateRouter, with_some_value
from verify.wording import Message


def root_sample(
    table: Table, rules: Rules, rows: Sequence[int] | None = None, targets: Continuous | None = None
) -> Sample:
    """The given rows, or all, weighted as the rules say. A table that they refuse raises.

    In regression, `targets` may stand in for the table's own, as residuals do.
    """
    if rules.gap_rows != "surrogates":
        return _weighted(table, rules, rows, targets)
    root = _weighted(table, rules, with_some_value(table, rows), targets)
    root.fallback = SurrogateRouter(rules)
    return root


def _weighted(
    table: Table, rules: Rules, rows: Sequence[int] | None, targets: Continuous | None
) -> Sample:
    chosen = range(len(table)) if rows is None else rows
    _refuse_unfit(table, rules, chosen)
    if rules.scoring.regression:
        targets = targets or table.numeric_target
        rules.scoring.check_targets(targets)
    if not rules.use_weights and table.weights is not None:
        table = replace(table, weights=None)
    if not rules.class_weight:
        return Sample.of(table, rows, targets)
    factors, labels = _class_factors(table, rules, chosen), table.target.codes
    own = table.weights
    weights = {row: factors[labels[row]] * (1 if own is None else own[row]) for row in chosen}
    kept = [row for row in chosen if weights[row]]
    return Sample(table, kept, [weights[row] for row in kept])


def suited(rules: Rules, table: Table) -> Rules:
    """rpart turns to regression by itself."""
    criterion = rules.quirks.for_measurements
    if criterion and not rules.scoring.regression and table.target_is_measurement:
        return replace(rules, criterion=criterion)
    return rules


def refuse_measurement(table: Table, rules: Rules) -> None:
    """Each distinct number would be a class of its own, and the tree would look right."""
    if not rules.scoring.regression and table.target_is_measurement:
        raise InputError(Message("growth.measurement", name=table.target.name, rules=rules.name))


def _refuse_unfit(table: Table, rules: Rules, rows: Sequence[int]) -> None:
    for column in table.attributes:
        if not rules.cut_continuous and isinstance(column, Continuous):
            raise InputError(Message("growth.nominal only", rules=rules.name, name=column.name))
        if rules.gap_rows == "refuse":
            for row in rows:
                if column.codes[row] == MISSING:
                    raise InputError(
                        Message(
                            "growth.complete only",
                            rules=rules.name,
                            row=table.row_id(row),
                            name=column.name,
                        )
                    )


def _class_factors(table: Table, rules: Rules, rows: Sequence[int]) -> list[Rational]:
    target = table.target
    factors: list[Rational] = [1] * len(target.values)
    if rules.class_weight == ("balanced",):
        sizes = Counter(map(target.codes.__getitem__, rows))
        for code, size in sizes.items():
            factors[code] = Fraction(len(rows), len(sizes) * size)
        return factors
    for setting in rules.class_weight:
        label, equals, factor = setting.rpartition("=")
        if not equals or rational(factor) < 0:
            raise InputError(Message("rules.class weight", given=setting))
        factors[target.code(label)] = rational(factor)
    return factors
