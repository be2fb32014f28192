"""A tree that verify grew, perhaps to be judged by other rules."""

from dataclasses import replace

from verify.data.table import Table
from verify.exact import decimal_text
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, Stated
from verify.oracle.importers.naming import attribute, label_code, labelled
from verify.oracle.importers.walking import Queue
from verify.trees.nodes import Position
from verify.trees.splits import Cut
from verify.trees.tree import Tree


def read_own(tree: Tree, table: Table) -> GivenTree:
    queue, regression = Queue(tree.root), tree.rules.scoring.regression
    labels = [] if regression else [label_code(table, name) for name in tree.table.target.values]

    def read(position: Position) -> GivenNode:
        node = position.node
        leaf = (
            labelled(table, position.label, True) if regression else GivenNode(labels[node.label])
        )
        if (test := node.test) is None:
            return leaf
        threshold, relations = None, ("<=", ">")
        if isinstance(test, Cut):
            threshold = Stated(test.threshold, decimal_text(test.threshold))
            threshold = Stated(None, "inf") if test.unbounded else threshold
            relations = ("<", ">=") if test.strict else relations
        branches = tuple(
            GivenBranch(
                queue.add(child, f"{test.column.name} {value}"),
                () if threshold else (value,) if isinstance(value, str) else value,
                missing=branch == test.gap_branch,
            )
            for branch, (child, value) in enumerate(
                zip(position.children, test.branch_values(), strict=True)
            )
        )
        column = attribute(table, test.column.name)
        return replace(
            leaf, column=column, branches=branches, threshold=threshold, relations=relations
        )

    return GivenTree(queue.read(read), tree.rules)
