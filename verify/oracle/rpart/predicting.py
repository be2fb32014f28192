"""The predictions in an export against its own nodes, walked here."""

from collections.abc import Mapping

from verify.oracle.findings import NodeFinding
from verify.oracle.given import Stated
from verify.oracle.predictions import mispredicted
from verify.oracle.rpart.fit import Cell, FitSplit, RpartFit
from verify.trees.surrogates import larger_side

_Row = Mapping[str, Cell]
_FAR = 1e300
"""The export's unseen value."""


def _side(split: FitSplit, row: _Row) -> int | None:
    """0 for R's left."""
    if (cell := row[split.variable]) is None:
        return None
    if split.cut and isinstance(cell, float):
        return int((cell < float(split.cut.text)) != split.lower_left)
    return next((side for side, group in enumerate(split.groups or ()) if cell in group), None)


def _walk(fit: RpartFit, row: _Row, use_surrogates: int) -> tuple[int, str]:
    """The node where the row ends, and what kind of row the way there shows it to be."""
    number, kind = 1, "training"
    while split := (node := fit.nodes[number]).split:
        cell, side = row[split.variable], _side(split, row)
        if split.cut and cell == float(split.cut.text):
            kind = "threshold"
        elif kind == "training" and (side is None or cell in (-_FAR, _FAR)):
            kind = "missing" if cell is None else "unseen"
        if side is None and use_surrogates:
            sides = (_side(surrogate, row) for surrogate in node.surrogates or ())
            side = next((own for own in sides if own is not None), None)
        if side is None and use_surrogates == 2:
            side = larger_side([fit.nodes[2 * number + own].rows.value or 0 for own in (0, 1)])
        if side is None:
            break
        number = 2 * number + side
    return number, kind


def judge_predictions(fit: RpartFit, use_surrogates: int) -> NodeFinding | None:
    """A prediction is a copy of a node's own, so it has no allowance."""
    walks = ((row, answer, *_walk(fit, row, use_surrogates)) for row, answer in fit.predictions)
    if not (wrong := [walk for walk in walks if walk[1] != fit.nodes[walk[2]].prediction]):
        return None
    row, answer, number, kind = wrong[0]
    said = (answer, fit.nodes[number].prediction)
    given, own = (text.text if isinstance(text, Stated) else text for text in said)
    return mispredicted(kind, list(row.values()), given, own, len(wrong), len(fit.predictions))
