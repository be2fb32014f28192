"""The true working of what depends on a tree's shape: its errors, risks and estimates."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from verify.checking.claims import Path, Subject
from verify.checking.locator import Locator, branch_condition, risk_of
from verify.checking.stages import Stages
from verify.errors import InputError
from verify.exact import Rational, exact, rational
from verify.formulas.syntax import Expr
from verify.trees.nodes import Position
from verify.trees.prediction import classify
from verify.trees.pruning.pessimistic import pessimistic_error
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.quantities import Quantity
from verify.trees.terms import Working, less, share, value_formula, weight_formula
from verify.wording import Message

OF_WHOLE_TREE = frozenset(
    {Quantity.ACCURACY, Quantity.MISCLASSIFIED, Quantity.LOSS, Quantity.RESIDUAL, Quantity.ALPHA}
)
OF_SUBTREE = frozenset({Quantity.SUBTREE_RISK, Quantity.LINK, Quantity.PESSIMISTIC_ERROR})
"""Of the part of a tree from one node down."""


class TreeWorking(NamedTuple):
    working: Working
    parts: Mapping[Expr, Subject] = {}
    """What those of its parts are about that belong to other nodes or rows."""
    rows: tuple[str, ...] | None = None


def tree_working(about: Subject, locator: Locator, stages: Stages) -> TreeWorking:
    if about.quantity in OF_SUBTREE:
        return _of_subtree(about, stages)
    if about.quantity is Quantity.ALPHA:
        return _alpha(about, stages)
    if about.quantity is Quantity.RESIDUAL:
        return TreeWorking(_residual(about, locator, stages))
    if about.quantity is Quantity.LOSS and about.setting.boosting:
        return TreeWorking(locator.boosted(about.setting).rounds[-1].loss_working())
    result = stages.tree(about.setting, about.stage).evaluate()
    if about.quantity is Quantity.LOSS:
        return TreeWorking(Working(value_formula(result.loss), exact(result.loss), about.quantity))
    right, total = result.right_weight, result.total_weight
    if about.quantity is Quantity.ACCURACY:
        return TreeWorking(share(right, total, about.quantity), rows=result.right)
    return TreeWorking(counted(total - right, about.quantity), rows=result.right)


def counted(weight: Rational, quantity: Quantity) -> Working:
    return Working(weight_formula(weight), exact(weight), quantity)


def _residual(about: Subject, locator: Locator, stages: Stages) -> Working:
    """In boosting, what the round is fitted to; otherwise what the tree leaves."""
    setting = about.setting
    if about.row is None:
        raise InputError(Message("claims.needs row"))
    case = setting.table.case(setting.table.rows([about.row])[0])
    if setting.boosting:
        predicted = locator.boosted(setting).value(case, setting.boosting.round - 1)
    else:
        tree = stages.tree(setting, about.stage)
        predicted = Fraction(rational(classify(tree.root, case, tree.collapsed).label))
    formula = less(value_formula(case.value), value_formula(predicted))
    return Working(formula, exact(case.value - predicted), Quantity.RESIDUAL)


def _of_subtree(about: Subject, stages: Stages) -> TreeWorking:
    setting, tree = about.setting, stages.tree(about.setting, about.stage)
    position = tree.need(about.node)
    leaves = list(leaves_of(position, tree.collapsed))
    risk, statistics = risk_of(setting, tree.root.sample), [e.sample.statistics for e in leaves]
    if not position.sample.rows:
        raise InputError(Message("truth.empty node"))
    if about.quantity is Quantity.PESSIMISTIC_ERROR:
        if setting.rules.pessimistic == "none":
            raise InputError(Message("claims.needs estimate"))
        whole = below = pessimistic_error([end.sample.counts for end in leaves], setting.rules)
    elif about.quantity is Quantity.SUBTREE_RISK:
        whole = below = risk.subtree_working(statistics)
    elif len(leaves) < 2:
        raise InputError(Message("truth.link of leaf"))
    else:
        whole = risk.link_working(position.sample.statistics, statistics)
        below = next(_workings(whole, Quantity.SUBTREE_RISK))
    parts: dict[Expr, Subject] = {below: replace(about, quantity=below.quantity)}
    paths = [path_to(end) for end in leaves if end.sample.rows]
    for quantity in (Quantity.RISK, Quantity.ERROR_LIMIT):
        for part, path in zip(_workings(below, quantity), paths, strict=False):
            parts[part] = Subject(setting, quantity, path)
    return TreeWorking(whole, parts)


def _workings(formula: Expr, quantity: Quantity) -> Iterator[Working]:
    return (p for p in formula.walk() if isinstance(p, Working) and p.quantity is quantity)


def path_to(position: Position) -> Path:
    return tuple(branch_condition(test, branch) for test, branch in position.steps())


def _alpha(about: Subject, stages: Stages) -> TreeWorking:
    """α_k is g(t) of the link whose cutting gives T_k."""
    if (number := about.stage.subtree) is None:
        raise InputError(Message("claims.needs subtree"))
    if not number:
        return TreeWorking(counted(0, Quantity.ALPHA))
    cut = stages.subtree(about.setting, about.stage).cut[0]
    before = replace(about.stage, subtree=number - 1)
    link = _of_subtree(Subject(about.setting, Quantity.LINK, path_to(cut), stage=before), stages)
    (own, *_), working = _workings(link.working, Quantity.RISK), link.working
    parts = {**link.parts, own: Subject(about.setting, Quantity.RISK, path_to(cut))}
    return TreeWorking(replace(working, quantity=Quantity.ALPHA), parts)
