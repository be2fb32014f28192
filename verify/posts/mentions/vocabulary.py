"""The words that only lead from one figure to the next.

Any other word may change what a figure is about: `if`, `without`, `bootstrap`. Those cannot be
listed, so we list the harmless ones, and a word that is missing here costs no more than a
question in place of an accusation.
"""

import re
from functools import lru_cache

from verify.posts.mentions.names import without_measures

_ENGLISH = """
    a an the this that these those its it we us our you i let lets of for in on at to by from with
    as and or is are was be has have had do does there here so then now next thus hence therefore
    also again finally first similarly similar likewise same way respectively each every all both
    which where when will can need about approximately around only just equal equals value values
    calculate calculates calculated calculating calculation calculations compute computes computed
    computing computation find finding found get gets got give gives given giving obtain obtained
    yield yields see use using apply follow follows following below above result results step
    formula repeat compare comparing evaluate determine check consider look attribute attributes
    feature features variable variables column remaining rest node nodes root branch branches
    subset subsets child children parent leaf split splits splitting partition tree decision data
    dataset set table target class classes label sample samples example examples instance
    instances row rows record records tuples total overall whole entire initial final summary
    weighted average expected conditional information index score scores measure bit bits left
    right before after under within based according highest largest greatest maximum max best
    lowest smallest minimum min choose chose chosen select selected pick becomes winner since
    because pure yes no true false positive negative count counts number size point criterion
    id cart log ln output solution answer biggest wins goes top name
    ig igr gr iv si mi gi subtree level
"""
_CHINESE = """
    我们 可以 能够 可得 得到 得出 求得 求出 算出 算得 计算 运算 同理 同样 类似 相似 类推 依次 分别
    各自 各个 每个 每一 所有 全部 其他 其它 其余 剩余 剩下 余下 然后 接着 接下来 下面 如下 以下 上述
    上面 以上 首先 最后 最终 于是 因此 所以 从而 那么 由此 可知 可见 可以看出 看出 发现 比较 根据
    按照 基于 对于 关于 通过 使用 利用 公式 方法 过程 步骤 结果 属性 特征 变量 取值 结点 节点 分支
    子集 划分 分裂 切分 分割 决策树 数据集 数据 样本 样例 训练集 集合 类别 整个 总体 初始 当前 此时
    现在 这里 对应 相应 信息 经验 条件 加权 平均 期望 指数 系数 最大 最高 最小 最低 最优 最佳 选择
    选取 作为 被选 用于 进行 继续 递归 包含 其中 正例 反例 负例 等于 约为 大约 比特 因为 由于 所示
    下图 进一步 下一 情况 该 此 这 那 其 的 地 得 了 为 是 有 和 与 及 在 对 由 以 按 用 将 再 先 则
    即 也 都 就 可 各 个 共 总 根 值 时 下 中 后 前 左 右 求 算 式 第 步 选 故 当 约 它 们 如
    一 二 两 三 四 五 六 否 出 来 解 或 图
"""
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
SPELT_NUMBERS = {word: number for number, word in enumerate(_SPELT.split(), 1)}
CHINESE_NUMBERS = {word: number for number, word in enumerate("两三四五六七八九十", 2)}
"""Without 一 and 二, which are parts of many other words."""
_HARMLESS = re.compile(
    r"(?i)\bfor (?:example|instance)\b|\be\.g\b|例如(?!果)"
    r"|\bothers?\b(?= (?:\w+ )?(?:attri|feat|vari|bran|col)|[.,:]|$)"
)
_NUMBERED = re.compile(r"(?i)\b(?:example|data ?set|table|tree)s?\W{0,2}\d")
_IN_ENGLISH = frozenset(_ENGLISH.split())
_IN_CHINESE = re.compile("|".join(sorted(_CHINESE.split(), key=len, reverse=True)))
_WORD = re.compile(r"[a-zà-ɏ]{2,}|[^\W\d_a-zà-ɏα-ω]")
_SCRIPT = re.compile(
    r"[_^]\{?~?[A-Za-z]{1,2}\b|(?<![A-Za-z])[DSTAXHIEGgpPR][a-z]?\d*(?![A-Za-z])(?<!If)"
)
_SENTENCE_END = re.compile(r"[.?!] |[。?!;]")
_NAME_LENGTH = 4
"""Chinese characters, of an attribute and its value. They say about as much as one English word."""


@lru_cache(maxsize=1024)
def other_words(text: str) -> frozenset[str]:
    """Words, or Chinese characters, that are neither harmless nor the name of a measure.

    >>> sorted(other_words("Now we remove day 14 and compute the gain again."))
    ['day', 'remove']
    """
    numbered = {found[0].lower() for found in _NUMBERED.finditer(text)}
    text = _SCRIPT.sub(" ", _HARMLESS.sub(" ", without_measures(text)))
    return frozenset(_WORD.findall(_IN_CHINESE.sub(" ", text).lower())) - _IN_ENGLISH | numbered


def last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text)[-1]


def is_a_name(lead: str) -> bool:
    """Whether the words before some counts can do no more than name them: all that we do not know
    is one word, or a few Chinese characters, in the last clause.

    >>> is_a_name("The sunny branch has"), is_a_name("Without the outlier")
    (True, False)
    """
    *earlier, own = map(other_words, lead.rstrip(", ").split(","))
    return not any(earlier) and sum(_NAME_LENGTH if word[1:] else 1 for word in own) <= _NAME_LENGTH
