"""A tree that verify grew, perhaps to be judged by other rules."""

from verify.data.table import Table
from verify.exact import decimal_text
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, Stated
from verify.oracle.importers.naming import attribute, label_code
from verify.oracle.importers.walking import Queue
from verify.trees.nodes import Node
from verify.trees.splits import Cut
from verify.trees.tree import Tree


def read_own(tree: Tree, table: Table) -> GivenTree:
    queue = Queue(tree.nodes)
    labels = [label_code(table, name) for name in tree.table.target.values]

    def read(node: Node) -> GivenNode:
        if (test := node.test) is None:
            return GivenNode(labels[node.label])
        threshold = None
        if isinstance(test, Cut):
            threshold = Stated(test.threshold, decimal_text(test.threshold))
            threshold = Stated(None, "inf") if test.unbounded else threshold
        branches = tuple(
            GivenBranch(
                queue.add(child, f"{test.column.name} {value}"),
                () if threshold else (value,) if isinstance(value, str) else value,
                missing=branch == test.gap_branch,
            )
            for branch, (child, value) in enumerate(
                zip(node.children, test.branch_values(), strict=True)
            )
        )
        return GivenNode(
            labels[node.label], attribute(table, test.column.name), branches, threshold
        )

    return GivenTree("json", queue.read(read), tree.rules)
