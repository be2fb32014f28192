"""What a finished tree predicts: for its training rows, and for a new row."""

from dataclasses import replace
from fractions import Fraction

from verify.data.table import Case
from verify.derivation.presentation import Presentation
from verify.derivation.steps import (
    Classification,
    Some,
    Visit,
)
from verify.errors import LimitError
from verify.exact import Rational, exact
from verify.formulas.syntax import Product, Sum
from verify.trees.nodes import Label, Position
from verify.trees.prediction import Evaluation, Prediction, classify
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.quantities import Quantity
from verify.trees.terms import Working, share, value_formula, weight_formula


def on_training(root: Position, options: Presentation) -> Evaluation | None:
    try:
        return _on_training_rows(root, options.limits.voted_rows)
    except LimitError:  # a vote needs the long weights of a deep leaf; the rest can do without
        if options.full:
            raise
        return None


def _on_training_rows(root: Position, most_votes: int) -> Evaluation | None:
    """Growth has already sent each row to its leaves; only a shared-out row needs a vote."""
    table = root.table
    labels: dict[int, Label | None] = {}
    for leaf in leaves_of(root):
        for row in leaf.sample.rows:
            labels[row] = None if row in labels else leaf.label
    if sum(label is None for label in labels.values()) > most_votes:
        return None
    cases, predicted = [], []
    for row, weight in root.sample.items():
        label = labels.get(row)  # under surrogate splits a row may stay at an inner node
        cases.append(replace(table.case(row), weight=weight))
        predicted.append(classify(root, table.case(row)).label if label is None else label)
    return Evaluation(table, tuple(cases), tuple(predicted))


def classification(root: Position, case: Case, options: Presentation) -> Classification:
    prediction = classify(root, case)
    shares: dict[Position, Rational] = {}
    for arrival in prediction.arrivals:
        for position in arrival.position.lineage():
            shares[position] = shares.get(position, 0) + arrival.share
    visits = (
        Visit(position, tuple((c, shares[c]) for c in position.children if c in shares))
        for position in shares
    )
    votes = tuple(_vote(prediction, label) for label in range(len(prediction.votes)))
    if root.rules.scoring.regression and len(prediction.arrivals) > 1:
        votes = (_mean_of_leaves(prediction),)
    return Classification(
        case, prediction, Some.first(visits, options.limits.nodes, len(shares)), votes
    )


def _mean_of_leaves(prediction: Prediction) -> Working:
    terms = []
    for arrival in prediction.arrivals:
        value = Fraction(arrival.position.label)
        reaching = share(*Fraction(arrival.share).as_integer_ratio(), Quantity.BRANCH_SHARE)
        terms.append(
            Product((reaching, Working(value_formula(value), exact(value), Quantity.MEAN)))
        )
    return Working(Sum(tuple(terms)), exact(Fraction(prediction.label)), Quantity.MEAN)


def _vote(prediction: Prediction, label: int) -> Working:
    terms = []
    for arrival in prediction.arrivals:
        sample = arrival.position.rows_or_parents
        reaching = share(*Fraction(arrival.share).as_integer_ratio(), Quantity.BRANCH_SHARE)
        of_class = share(sample.counts[label], sample.weight, Quantity.CLASS_SHARE)
        if sample.counts[label]:
            terms.append(Product((reaching, of_class)))
    formula = Sum(tuple(terms)) if terms else weight_formula(0)
    return Working(formula, exact(prediction.votes[label]), Quantity.CLASS_SHARE, label=label)
