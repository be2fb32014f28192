"""Proves which choices in trees of scikit-learn's kind are plainly right, so that the exact judge
need look only at the rest.

The trees are given, so no level waits for the one above: all the nodes of many trees are scanned
side by side. Nothing here finds a fault. Whatever the floats cannot prove right stays open.

    forest    the trees as arrays, with the rows that reach each node
    columns   each attribute's values as ranks
    block     the rows of a run of nodes
    kernels   every cut's score, with a bound on its error
    scan      each attribute's best cut at each node, and the cuts that may tie with the given one
    proofs    what follows for each node
"""

from verify.trees.fast.bounds import Array
from verify.trees.fast.survey.forest import FittedTree, FlatTree, Forest
from verify.trees.fast.survey.kernels import kernel_for
from verify.trees.fast.survey.proofs import Proof, Survey, can_survey

__all__ = [
    "Array",
    "FittedTree",
    "FlatTree",
    "Forest",
    "Proof",
    "Survey",
    "can_survey",
    "kernel_for",
]
