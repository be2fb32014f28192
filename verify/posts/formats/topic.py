"""Which parts of a long document are about decision trees. The rest raises nothing."""

import re
from collections.abc import Sequence

from verify.posts.formats.blocks import Block, Grid, Line

_TOPIC = re.compile(
    r"(?i:entrop|gini|misclassif|gain\b|gain_?ratio|impurity|decision.tree|\bprun|\bID3|C4\.5"
    r"|split.?info"
    r"|info[(_]|remainder ?\()"
    r"|\b(?:CART|IG|IV)\b|(?<![A-Za-z])(?:Ent|Err|[HIg]) ?[(_]|(?<!交叉)熵|基尼|增益|决策树|剪枝"
    r"|不纯度|划分|log_?\{?2"
    r"|回归树|提升树|切分点|平方(?:损失|误差)|(?i:regression.tree|variance.reduction)"
    r"|(?i:deviation.reduction)|\b(?:SDR|SSE|MSE)\b"
    r"|/\d+[)} ×]{0,3}B ?\({1,2}\{?\d+/"
    r"|\bEnt\b|(?i:average disorder)|엔트로피|지니"
    r"|(?<![\d./])([\d./]{2,9})[)} ×*]{0,4}log[_{2}( ]{0,6}\1"
    r"|(?<![A-Za-z])(?:m\(s\)|L\(y, ?f|H ?[=≈] ?\d?\.\d)"
)
_SHARE = r"[({]{0,2}\d{1,4}/\d{1,4}[)}]{0,2}"
_SIGNS = re.compile(
    rf"1 ?- ?{_SHARE} ?\^|{_SHARE} ?[×*x]? ?\(?0?\.\d{{3}}"
    r"|\.\d+\W{0,3}(?i:bits?\b|比特)|杂质|误分类"
)
"""A Gini, a weighted sum and the like. They show a tree only in a post that names one."""
_RESULT = re.compile(r"[=≈→] ?(?:[01]?\.|0,)\d")
"""An example goes on, within its section, for as long as it gives results."""
_BLOCKS_AFTER, _BLOCKS_BEFORE = 14, 8
"""A list of results follows the word that names them, and their counts stand just before it."""


def blocks_on_topic(blocks: Sequence[Block]) -> set[int]:
    near: set[int] = set()
    is_running = False
    is_named = [any(map(_TOPIC.search, texts_of(block))) for block in blocks]
    for index, block in enumerate(blocks if any(is_named) else ()):
        texts = texts_of(block)
        is_running &= index in near and not (isinstance(block, Line) and 0 < block.heading < 3)
        if is_named[index] or any(map(_SIGNS.search, texts)):
            near.update(range(index - _BLOCKS_BEFORE, index + _BLOCKS_AFTER + 1))
            is_running = True
        elif is_running and any(map(_RESULT.search, texts)):
            near.update(range(index, index + _BLOCKS_AFTER + 1))
    return near


def texts_of(block: Block) -> list[str]:
    if isinstance(block, Grid):
        return [" , ".join(row) for row in block.texts()]
    return [block.text.text]
