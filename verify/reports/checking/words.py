"""Every phrase of a check report, in English and in Chinese."""

from verify.checking.claims import Doubt
from verify.checking.findings import Route, Verdict, Why
from verify.trees.quantities import Quantity

QUANTITIES = {
    Quantity.ENTROPY: ("entropy", "信息熵"),
    Quantity.GINI: ("Gini impurity", "基尼值"),
    Quantity.ERROR: ("misclassification rate", "错误率"),
    Quantity.WEIGHT: ("weight", "权重"),
    Quantity.CLASS_SHARE: ("share", "比例"),
    Quantity.BRANCH_SHARE: ("branch share", "分支比例"),
    Quantity.RHO: ("ρ", "无缺失比例 ρ"),
    Quantity.CONDITIONAL_ENTROPY: ("conditional entropy", "条件熵"),
    Quantity.GAIN: ("gain", "信息增益"),
    Quantity.SPLIT_INFO: ("split information", "固有值"),
    Quantity.GAIN_RATIO: ("gain ratio", "增益率"),
    Quantity.GINI_INDEX: ("Gini index", "基尼指数"),
    Quantity.GINI_DECREASE: ("Gini decrease", "基尼下降量"),
    Quantity.ERROR_INDEX: ("weighted error", "加权错误率"),
    Quantity.ERROR_DECREASE: ("error decrease", "错误率下降量"),
    Quantity.MEAN_GAIN: ("mean gain", "平均信息增益"),
    Quantity.THRESHOLD: ("threshold", "划分点"),
    Quantity.BRANCHES: ("number of branches", "分支数"),
    Quantity.ACCURACY: ("accuracy", "精度"),
    Quantity.MISCLASSIFIED: ("number of misclassified rows", "误分类样本数"),
}

VERDICTS = {
    Verdict.CORRECT: ("correct", "正确"),
    Verdict.ROUNDING: ("rounding", "舍入差异"),
    Verdict.WRONG: ("wrong", "错误"),
    Verdict.UNCHECKED: ("unchecked", "未核对"),
}

ROUTES = {
    Route.TRUNCATED: ("cut off instead of rounded", "直接截断，未四舍五入"),
    Route.ROUNDED_TWICE: ("rounded twice", "两次舍入所致"),
    Route.FLOAT_TAIL: ("the last digits of a float", "浮点数的末位误差"),
    Route.OWN_WORKING: ("follows from the rounded terms shown", "由文中已舍入的各项算得"),
    Route.CARRIED: ("comes out if rounded terms are carried", "用舍入后的中间结果计算可得"),
}

CAUSES = {
    Why.MISCOUNT: ("miscount: {tallies}", "计数有误：{tallies}"),
    Why.ARITHMETIC: (
        "arithmetic: the step before, {step}, gives {gives}",
        "计算有误：上一步 {step} 应得 {gives}",
    ),
    Why.FOLLOWS: ("follows from {places}", "由{places}的错误导致"),
    Why.REPEATS: ("repeats {places}", "沿用了{places}的错误"),
    Why.SIGN: ("the sign is reversed", "正负号写反了"),
    Why.LOG_BASE: ("this is the value with logarithms to base {base}", "这是以 {base} 为底的结果"),
    Why.UNWEIGHTED: (
        "this is the value if the branches are not weighted by their sizes",
        "这是各分支未按样本数加权的结果",
    ),
    Why.FORGOT_RHO: (
        "this is the value on the known rows, not multiplied by ρ",
        "这是无缺失样本上的结果，漏乘了 ρ",
    ),
    Why.KNOWN_ONLY: (
        "this leaves out the branch's share of the rows with a gap; if that is meant, "
        "a claims file says “ATTRIBUTE known” before the node's last condition",
        "未计入按权重分到该分支的缺失值样本；若本意如此，"
        "可在声明文件中结点的最后一个条件之前写“属性名 known”",
    ),
    Why.COMPLEMENT: ("this is one minus the right value", "这是 1 减去正确值的结果"),
    Why.CONVENTION: ("this is the value with {rules}", "这是采用约定 {rules} 的结果"),
    Why.ROOT_IMPURITY: (
        "wrong node: this is the value if the {other} is used in place of this node's",
        "结点有误：这是误用{other}的结果",
    ),
    Why.OTHER_NODE: ("wrong node: this is the {other}", "结点有误：这是{other}"),
    Why.OTHER_ATTRIBUTE: ("another attribute's value: the {other}", "属性有误：这是{other}"),
    Why.OTHER_SPLIT: ("another split's value: the {other}", "划分有误：这是{other}"),
    Why.OTHER_QUANTITY: ("another quantity: the {other}", "混淆了指标：这是{other}"),
    Why.SWAPPED_DIGITS: ("two swapped digits", "相邻两位数字写颠倒了"),
    Why.SLIPPED_DIGIT: ("a slipped digit", "写错了一位数字"),
    Why.DECIMAL_POINT: ("a zero dropped or added", "多写或少写了一个 0"),
    Why.POSSIBLE_MISCOUNT: (
        "one miscounted row would give this: {tallies}",
        "数错一个样本即得此结果：{tallies}",
    ),
    Why.FILTERED: (
        "its gain is below the mean gain, so C4.5 passes it over",
        "其信息增益低于平均水平，C4.5 不会选它",
    ),
}

DOUBTS = {
    Doubt.NO_TABLE: ("its table is not known", "不知道所用的数据表"),
    Doubt.NODE: ("its node is uncertain", "无法确定所在结点"),
    Doubt.MEANING: ("its meaning is uncertain", "无法确定其含义"),
    Doubt.UNREADABLE: ("the formula could not be read", "公式无法解析"),
    Doubt.LIMIT: ("it passes a size limit", "超出了规模限制"),
    Doubt.DEFINITION: ("a definition, with no number to check", "这是定义式，没有可核对的数值"),
    Doubt.PICTURE: ("it is in a picture", "内容在图片中"),
    Doubt.OTHER_PROGRAM: ("it comes from another program", "这是其他程序的输出"),
    Doubt.SILENCED: ("a comment silences it", "已用注释忽略"),
    Doubt.QUOTED: ("the post itself speaks of a mistake there", "文中已提到此处有误"),
    Doubt.UNDEFINED: ("it is not defined for this table and node", "在该数据表和结点上没有定义"),
}

PHRASES = {
    # Naming what a finding is about
    "root": ("the root", "根结点"),
    "known": ("{attribute} known", "{attribute}无缺失"),
    "at": ("{what} at {node}", "{node} 处{what}"),
    "at root": ("{what} at the root", "根结点处{what}"),
    "plain": ("{quantity}", "的{quantity}"),
    "of": ("{quantity} of {name}", "“{name}”的{quantity}"),
    "row": ("row {row}", "样本 {row}"),
    "term of": ("a term in the {what}", "{what}算式中的一项"),
    "term of name": ("a term in {what}", "{what} 的算式中的一项"),
    "calculation": ("this calculation", "该算式"),
    "figure": ("figure", "数值"),
    "class counts": ("class counts", "的类别计数"),
    "rows": ("rows", "的样本"),
    "class rows": ("rows of class {label}", "类别为“{label}”的样本"),
    "values": ("values of {attribute}", "“{attribute}”的取值"),
    "thresholds": ("candidate threshold of {attribute}", "“{attribute}”的候选划分点"),
    "candidates": ("attributes left", "的可用属性"),
    "choice": ("split chosen", "所选的划分属性"),
    "label": ("class", "的类别"),
    "pure label": ("class of all rows", "全部样本的类别"),
    "pre": ("pre-pruning", "的预剪枝"),
    "post": ("post-pruning", "的后剪枝"),
    "drawn": ("drawn tree", "所画的结点"),
    "right rows": ("rows classified rightly", "分类正确的样本"),
    "confusion": ("confusion matrix", "混淆矩阵"),
    "predicted": ("class predicted", "预测类别"),
    "staged": ("{what} ({stage})", "{what}（{stage}）"),
    "stage pre": ("after pre-pruning", "预剪枝后"),
    "stage post": ("after post-pruning", "后剪枝后"),
    "stage expanded": ("split only at {nodes}", "仅在 {nodes} 处划分"),
    "stage single": ("the root as a leaf", "根结点作为叶结点"),
    "stage collapsed": ("with a leaf at {nodes}", "{nodes} 替换为叶结点"),
    "split": ("split", "保留划分"),
    "leaf": ("leaf", "作为叶结点"),
    "or": (" or ", " 或 "),
    "list": (", ", "、"),
    "clauses": ("; ", "；"),
    "none": ("none", "无"),
    "mixed": ("mixed classes", "类别不纯"),
    "no split": ("no split: the node is a leaf", "不划分（应为叶结点）"),
    "more": ("… ({count} in all)", "…（共 {count} 个）"),
    # Saying what was found
    "should be": ("{what}: {printed} should be {right}", "{what}：{printed} 应为 {right}"),
    "lacks": ("{what}: the list lacks {right}", "{what}：缺少 {right}"),
    "rounds to": (
        "{what}: {printed} for {right}, {route}",
        "{what}：{printed}（精确舍入为 {right}），{route}",
    ),
    "tally": ("{node} has {counts}", "{node} 实有 {counts}"),
    "tally stated": (
        "{node} was counted as {stated} but has {counts}",
        "{node} 被数成 {stated}，实为 {counts}",
    ),
    "class tally": ("{count} {label} (rows {rows})", "{count} 个“{label}”（样本 {rows}）"),
    "class single": ("{count} {label} (row {rows})", "{count} 个“{label}”（样本 {rows}）"),
    "class count": ("{count} {label}", "{count} 个“{label}”"),
    "line": ("line {lines}", "第 {lines} 行"),
    "lines": ("lines {lines}", "第 {lines} 行"),
    "scores": ("true scores: {scores}", "正确的得分：{scores}"),
    "accuracies": (
        "accuracy as a leaf {leaf}, split {split}",
        "作为叶结点精度为 {leaf}，划分后为 {split}",
    ),
    "rows right": ("the rows classified rightly are {rows}", "分类正确的样本为 {rows}"),
    "despite": (
        "{what}: {printed} is right, although it rests on the errors at {places}",
        "{what}：{printed} 正确，但其依据的{places}有误",
    ),
    "despite step": (
        "{what}: {printed} is right, but the step before, {step}, gives {gives}",
        "{what}：{printed} 正确，但上一步 {step} 算得的是 {gives}",
    ),
    "the split": ("the split", "的划分"),
    "tie": ("an exact tie: {names}", "并列最优：{names}"),
    "changes": (
        "{split} changes: the printed figures favour {printed}, but {true} is best",
        "{split}会改变：按文中数值应选 {printed}，而实际最优的是 {true}",
    ),
    "stays": (
        "{split} does not change: {true} is best either way",
        "{split}不变：最优的仍是 {true}",
    ),
    "stays tied": (
        "{split} can stay: {printed} is one of the tied best ({true})",
        "{split}可以不变：{printed} 属于并列最优的 {true}",
    ),
    "other choice": ("this choice gives a different tree", "按此选择会得到不同的树"),
    "no effect": (
        "no printed score comes out wrong, so the tree does not change",
        "没有任何得分因此出错，决策树不变",
    ),
    "effect unknown": (
        "not known: only the arithmetic was checked, so either side may be at fault",
        "未知：只核对了算术，等式两边都可能有误",
    ),
    # Labels
    "error": ("error", "错误"),
    "note": ("note", "提示"),
    "cause": ("cause", "原因"),
    "likely cause": ("likely cause", "可能的原因"),
    "exact": ("exact", "精确值"),
    "working": ("working", "正确算式"),
    "follows": ("follows", "连带错误"),
    "tree": ("tree", "对树的影响"),
    "evidence": ("evidence", "依据"),
    "printed": ("printed", "原文"),
    "right": ("right", "应为"),
    "decimal": ("decimal", "小数"),
    "where": ("where", "位置"),
    "what": ("what", "内容"),
    "why": ("why", "原因"),
    "against": ("checked against", "核对依据"),
    "data": ("data", "数据"),
    "arithmetic": ("arithmetic", "算术"),
    "labelled": ("{label}: {text}", "{label}：{text}"),
    # The index of the worked examples
    "index title": ("Worked examples", "算例"),
    "index lead": (
        "Each source has a claims file, which holds the figures that it prints, and a report. "
        "`verify examples` writes the reports and this index.",
        "每个来源都有一份记录其数值的声明文件和一份核对报告。"
        "报告和本索引由 `verify examples` 生成。",
    ),
    "index written": ("The index of the reports is {path}", "报告索引：{path}"),
    "source": ("source", "来源"),
    "mistakes": ("mistakes", "错误"),
    "also": ("see also", "另见"),
    "disagree heading": ("Where sources disagree", "各来源不一致之处"),
    "table": ("table", "数据表"),
    "figure by": ("{printed} ({verdict}) in {sources}", "{printed}（{verdict}）：{sources}"),
    # The frame of a report
    "title": ("Check: {name}", "核对报告：{name}"),
    "wrong heading": ("What is wrong", "错误"),
    "follows heading": ("What follows from it", "连带错误"),
    "terms lead": ("Inside the workings:", "算式中需要更正的各项："),
    "rounding heading": ("Rounding notes", "舍入说明"),
    "rounding lead": (
        "These are not errors: each comes from the right value by the route given.",
        "以下不算错误：均可由正确值按所述方式得到。",
    ),
    "notes heading": ("Notes", "提示"),
    "unchecked heading": ("Not checked", "未核对的内容"),
    "passed heading": ("Passed", "核对无误"),
    "passed terms": (
        "{count} more figures inside these workings are right too.",
        "这些算式中另有 {count} 个数值也正确。",
    ),
    "text heading": ("The text", "原文"),
    "problems": (
        "Mistakes: {roots}. Figures or statements wrong as a result: {followers}.",
        "发现 {roots} 处错误，另有 {followers} 处因此连带出错。",
    ),
    "problems alone": ("Mistakes: {roots}.", "发现 {roots} 处错误。"),
    "clean": ("Nothing wrong in what was checked.", "已核对的内容没有错误。"),
    "nothing": (
        "Nothing could be checked. If it has a worked example, give its table with --data.",
        "没有可核对的内容。如果文中有算例，请用 --data 指定数据表。",
    ),
    "coverage": (
        "Checked against data: {data}. By arithmetic only: {arithmetic}. "
        "Unchecked: {unchecked}. Rounding notes: {rounding}.",
        "对照数据核对 {data} 项，仅核对算术 {arithmetic} 项，"
        "未核对 {unchecked} 项；舍入差异 {rounding} 项。",
    ),
    "suspect": (
        "{printed} was not checked, but if it is the {what}, it should be {right}",
        "{printed} 未核对；若它指的是{what}，则应为 {right}",
    ),
    "more rounding": (
        "More rounding notes: {count}. --format md lists them all.",
        "另有 {count} 处舍入差异，可用 --format md 查看。",
    ),
    "file": ("file", "文件"),
    "result": ("result", "结果"),
    "unchecked group": ("not checked, as {why}: {places}", "未核对（{why}）：{places}"),
    "total": (
        "{files} files: {wrong} with errors, {empty} with nothing to check.",
        "共 {files} 个文件：{wrong} 个有错误，{empty} 个没有可核对的内容。",
    ),
    "table given": ("Table: {name}, as given.", "数据表：{name}（指定）。"),
    "table printed": ("Table: the one printed at {place}.", "数据表：文中{place}的表格。"),
    "table copy": (
        "Table: the one printed at {place}, a copy of {book}.",
        "数据表：文中{place}的表格，即 {book}。",
    ),
    "table recognised": (
        "Table assumed: {name}, recognised by its names and counts.",
        "假定的数据表：{name}（根据名称和计数识别）。",
    ),
    "no table": (
        "No table was found, so only the arithmetic was checked. Give one with --data.",
        "没有找到数据表，因此只核对了算术。可用 --data 指定。",
    ),
    "cell": (
        "At {place}, row {row} has {column} = {printed}; the book has {book}.",
        "{place}：样本 {row} 的“{column}”为 {printed}，原书为 {book}。",
    ),
    "fixable": (
        "Figures that --fix would correct: {fixed}. Left to mend by hand: {left}.",
        "--fix 可更正 {fixed} 处，另有 {left} 处需手动修改。",
    ),
    "fixed": (
        "Figures corrected: {fixed}. Left to mend by hand: {left}.",
        "已更正 {fixed} 处，另有 {left} 处需手动修改。",
    ),
}


class Words:
    def __init__(self, lang: str) -> None:
        self._index = ("en", "zh").index(lang)
        self.lang = lang

    def __call__(self, phrase: str | tuple[str, str], /, **slots: object) -> str:
        pair = PHRASES[phrase] if isinstance(phrase, str) else phrase
        return pair[self._index].format(**slots)
