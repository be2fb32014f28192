"""Which parts of a long document are about decision trees. The rest raises nothing."""

import re
from collections.abc import Sequence

from verify.formulas.syntax import Expr, Impurity, Log, Number, Quotient
from verify.posts.documents.blocks import Block, Grid
from verify.posts.notation.shapes import is_figure, is_numeric

_TOPIC = re.compile(
    r"(?i:entrop|gini|gain\b|gain_?ratio|impurity|decision.tree|\bprun|\bID3|C4\.5|split.?info"
    r"|info[(_])"
    r"|\b(?:CART|IG|IV)\b|(?<![A-Za-z])(?:Ent|[HIg]) ?[(_]|(?<!交叉)熵|基尼|增益|决策树|剪枝|划分"
    r"|log_?\{?2"
)
_BLOCKS_AFTER, _BLOCKS_BEFORE = 14, 8


def blocks_on_topic(blocks: Sequence[Block]) -> set[int]:
    near: set[int] = set()
    for index, block in enumerate(blocks):
        cells = [c for row in block.rows for c in row] if isinstance(block, Grid) else [block.text]
        if any(_TOPIC.search(cell.text) for cell in cells):
            near.update(range(index - _BLOCKS_BEFORE, index + _BLOCKS_AFTER + 1))
    return near


def is_worked(steps: Sequence[Expr]) -> bool:
    """Whether a chain with no known name holds arithmetic that is worth checking.

    Sums of whole numbers are left out: they are as often dates, ranges or code.
    """
    numeric = [step for step in steps if is_numeric(step)]
    return (
        len(numeric) > 1
        and not all(map(is_figure, numeric))
        and any(
            isinstance(node, Quotient | Log | Impurity)
            or (isinstance(node, Number) and node.places)
            for step in numeric
            for node in step.walk()
        )
    )
