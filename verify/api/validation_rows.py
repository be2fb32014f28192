"""The rows that a derivation validates on, from the ways in which users name them."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.api.trees import Tree
from verify.data.loader import load_cases
from verify.data.table import Case, Table
from verify.derivation.holdout import held_out
from verify.errors import InputError
from verify.exact import rational
from verify.trees.rules import Rules
from verify.wording import Message


def validation_rows(
    table: Table, given: Any, seed: int | None, rules: Rules
) -> tuple[tuple[int, ...], tuple[Case, ...]]:
    """The rows of the table to hold out, and all the validation cases."""
    if isinstance(given, float | Fraction | Decimal | int):
        share = rational(str(given))
        if not 0 < share < 1:
            raise InputError(Message("derive.share range", given=given))
        rows = held_out(table, share, seed or 0, by_class=not rules.scoring.regression)
    elif seed is not None:
        raise InputError(Message("derive.seed alone"))
    elif given is None:
        return (), ()
    elif _all_are(given):
        raise InputError(Message("derive.no rows named"))
    elif _all_are(given, Case):
        return (), tuple(given)
    elif _all_are(given, str, int):
        rows = table.rows(given)
    else:
        return (), load_cases(given, table)
    return rows, tuple(map(table.case, rows))


def _all_are(given: Any, *kinds: type) -> bool:
    items: Iterable[object] = given
    return isinstance(given, list | tuple | set | range) and all(
        isinstance(i, kinds) for i in items
    )


def held_out_of(
    tree: Tree, rows: tuple[int, ...], cases: tuple[Case, ...]
) -> tuple[tuple[int, ...], tuple[Case, ...]]:
    """A grown tree is tested on the rows that it was pruned on, or else did not see."""
    table, training = tree.table, set(tree.sample.rows)
    if seen := [table.row_id(row) for row in rows if row in training]:
        raise InputError(Message("derive.trained on", row=seen[0]))
    if cases:
        return rows, cases
    unseen = [row for row in range(len(table)) if row not in training and table.case(row).weight]
    cases = tuple(map(table.case, unseen))
    used = tree.selection.cases if tree.selection else tree.pruning and tree.pruning.before.cases
    if used and used != cases:
        return (), used
    return tuple(unseen), cases
