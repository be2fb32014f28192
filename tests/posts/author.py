"""Writes right posts on random tables, in many wordings. Its figures are plain floats."""

import math
import re
from collections import Counter

from tests.posts.reports import pipe_table

THEMES = [
    {
        "light": ["dim", "bright", "shade"],
        "soil": ["clay", "sand"],
        "water": ["daily", "weekly", "never"],
        "lives": ["yes", "no"],
    },
    {
        "plan": ["free", "basic", "full"],
        "device": ["phone", "laptop"],
        "region": ["north", "south"],
        "renews": ["yes", "no"],
    },
    {
        "天色": ["晴朗", "阴沉", "有雾"],
        "路况": ["畅通", "拥堵"],
        "车次": ["早班", "午班", "晚班"],
        "准点": ["是", "否"],
    },
]
WORDING = {
    "heading": [
        ["# Example", "## The first split", "### Working by hand", "**Step 1**", "## Practice", ""],
        ["# 例题", "## 第一次划分", "### 手算", "**第一步**", "## 练习", ""],
    ],
    "filler": [
        [
            "A tree asks one question at each node.",
            "I worked this out on the train, so bear with me.",
            "If you have a calculator at hand, follow along.",
            "Some books use natural logarithms, which changes no choice.",
            "About 0.25 of my students ask why we bother.",
        ],
        [
            "决策树在每个结点问一个问题。",
            "这是我上课时做的笔记。",
            "如果手边有计算器，不妨跟着算。",
        ],
    ],
    "entropy": [
        [
            "Entropy(S) = {working}",
            "$H(D) = {working}$",
            "The entropy of the whole set is {value}.",
        ],
        ["$Ent(D) = {working}$", "整个数据集的信息熵为 {value}。"],
    ],
    "counts": [
        ["- {branch}: {yes} yes, {no} no, entropy {value}", "Entropy({branch}) = {working}"],
        ["- {branch}：{yes}个是，{no}个否，熵为 {value}", "$Ent({branch}) = {working}$"],
    ],
    "gain": [
        [
            "Gain(S, {name}) = {working}",
            "$IG({name}) = {value}$",
            "The information gain of {name} is {value}.",
            "- Gain({name}): {value}",
        ],
        ["$Gain(D, {name}) = {working}$", "{name}的信息增益为 {value}。", "g(D, {name}) = {value}"],
    ],
    "choice": [
        ["So we choose {name} as the root.", "{name} has the highest gain."],
        ["因此选择{name}作为划分属性。"],
    ],
    "change": [
        ["Now suppose that row {n} had turned out the other way.", "## A noisy copy", "And again:"],
        ["假设第 {n} 行的类别标错了。", "## 换一份数据", "再算一遍："],
    ],
}
RESULT = re.compile("«(.*?)»")
"""Marks each result that is neither 0 nor 1."""


def entropy(rows):
    shares = [count / len(rows) for count in Counter(row[-1] for row in rows).values()]
    return sum(-share * math.log2(share) for share in shares) + 0.0


class Author:
    def __init__(self, draw):
        self.draw = draw

    def post(self):
        """An example alone, with another before or after it, or with an altered copy."""
        draw = self.draw
        theme, other = draw.sample(THEMES, 2)
        rows = self._rows(theme)
        parts = [self._example(theme, rows)]
        match draw.choice(["alone", "second", "copy", "unprinted copy"]):
            case "second":
                second = self._example(other, self._rows(other), is_printed=draw.random() < 0.5)
                parts.insert(draw.randrange(2), RESULT.sub(r"\1", second))
            case "copy" | "unprinted copy" as kind:
                n = draw.randrange(len(rows))
                labels = list(theme.values())[-1]
                rows[n] = [*rows[n][:-1], labels[rows[n][-1] == labels[0]]]
                change = self._wording(theme, "change").format(n=n + 1)
                copy = self._example(theme, rows, is_printed=kind == "copy")
                parts += [change, RESULT.sub(r"\1", copy)]
        return "\n\n".join(parts) + "\n"

    def _rows(self, theme):
        while True:
            size = self.draw.randint(9, 16)
            rows = [[self.draw.choice(values) for values in theme.values()] for _ in range(size)]
            seen = [set(column) for column in zip(*rows, strict=True)]
            if list(map(len, seen)) == list(map(len, theme.values())) and entropy(rows) > 0.8:
                return rows

    def _wording(self, theme, kind):
        return self.draw.choice(WORDING[kind][not next(iter(theme)).isascii()])

    def _example(self, theme, rows, is_printed=True):
        draw, names = self.draw, list(theme)[:-1]
        say = {kind: self._wording(theme, kind) for kind in WORDING}
        lines = [say["heading"], *[pipe_table([list(theme), *rows]).strip()] * is_printed]
        lines.append(say["entropy"].format(**self._impurity(rows)))
        gains, has_branches = {}, draw.random() < 0.5
        for name in draw.sample(names, len(names)):
            at, terms = names.index(name), []
            lines += [self._wording(theme, "filler")] * (draw.random() < 0.3)
            lines += [f"### {name}"] * (has_branches or draw.random() < 0.2)
            for branch in theme[name]:
                own = [row for row in rows if row[at] == branch]
                yes, no = (sum(row[-1] == c for row in own) for c in list(theme.values())[-1])
                facts = {"branch": branch, "yes": yes, "no": no, **self._impurity(own)}
                lines += [say["counts"].format(**facts)] * has_branches
                terms.append((len(own), entropy(own)))
            gains[name] = entropy(rows) - sum(size * value for size, value in terms) / len(rows)
            shown = " + ".join(f"{size}/{len(rows)} × {value:.3f}" for size, value in terms)
            value = _marked(gains[name])
            working = f"{entropy(rows):.3f} - ({shown}) = {value}"
            lines.append(say["gain"].format(name=name, working=working, value=value))
        lines.append(say["choice"].format(name=max(gains, key=gains.get)))
        return "\n\n".join(filter(None, lines))

    def _impurity(self, rows):
        shares = [f"{n}/{len(rows)}" for n in Counter(row[-1] for row in rows).values()]
        value = _marked(entropy(rows))
        terms = " ".join(f"- ({share}) log2({share})" for share in shares)
        return {"value": value, "working": f"{terms} = {value}"}


def _marked(value):
    text = f"{abs(value):.3f}"
    return text if text in ("0.000", "1.000") else f"«{text}»"
