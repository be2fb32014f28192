"""The stored derivations of chapter 4: fresh, and holding the figures of the published workings.

The expected figures are the correct values of those in four posts on the watermelon tables.
"""

import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "worked_examples" / "chapter-4"
ROOT, CLEAR, BLURRY = "结点 1：根结点", "结点 2：纹理 = 清晰", "结点 3：纹理 = 稍糊"


@pytest.mark.parametrize("name", ["chapter-4", "regression-and-pruning"])
def test_the_stored_files_are_fresh(name):
    folder = FOLDER.parent / name
    files = runpy.run_path(str(FOLDER.parents[1] / "tools" / "worked_derivations.py"))["files"](
        name
    )
    assert {path.name for path in folder.iterdir() if path.suffix != ".csv"} == set(files)
    stale = [name for name in files if (folder / name).read_text(encoding="utf-8") != files[name]]
    assert not stale, "run tools/worked_derivations.py"


def part(name, *headings):
    """The text under a heading, and under a lower heading within that."""
    text = (FOLDER / f"{name}.zh.md").read_text(encoding="utf-8")
    for level, heading in enumerate(headings, 2):
        text = text.split(f"\n{'#' * level} {heading}\n")[1].split(f"\n{'#' * level} ")[0]
    return text


def results(text):
    """The end of each chain, by its name without markup; of a repeated name, the first."""
    found = {}
    for block in re.findall(r"\\begin\{aligned\}\n(.*?)\n\\end", text, re.S):
        for chain in block.replace(" \\\\\n&", " ").split(" \\\\\n"):
            name = re.sub(r"\\mathrm|\\text|[{} \\]", "", chain.split("&")[0])
            found.setdefault(name.replace("tildeD", "D~"), chain.split()[-1])
    return found


def gains(name, node):
    table = part(name, node, "选择划分属性")
    return dict(re.findall(r"^\| (\w+) \|.* ([\d.]+) \|$", table, re.M))


@pytest.mark.parametrize(
    ("name", "node", "expected"),
    [
        ("gain", ROOT, "色泽 0.108 根蒂 0.143 敲声 0.141 纹理 0.381 脐部 0.289 触感 0.006"),
        ("gain", CLEAR, "色泽 0.043 根蒂 0.458 敲声 0.331 脐部 0.458 触感 0.458"),
        ("gain", BLURRY, "色泽 0.322 根蒂 0.073 敲声 0.322 脐部 0.171 触感 0.722"),
        ("gain", "结点 6：纹理 = 清晰，根蒂 = 稍蜷", "色泽 0.252 触感 0.252"),
        ("row-number", ROOT, "编号 0.998"),
        ("continuous", ROOT, "色泽 0.108 纹理 0.381 触感 0.006 密度 0.262 含糖率 0.349"),
        ("missing", ROOT, "色泽 0.252 根蒂 0.171 敲声 0.145 纹理 0.424 脐部 0.289 触感 0.006"),
        ("missing", BLURRY, "色泽 0.305 根蒂 0.041 敲声 0.381 脐部 0.216 触感 0.297"),
    ],
)
def test_gains(name, node, expected):
    words = expected.split()
    assert dict(zip(words[::2], words[1::2], strict=True)).items() <= gains(name, node).items()


@pytest.mark.parametrize(
    ("name", "node", "attribute", "expected"),
    [
        ("gain", ROOT, "色泽", "Ent(D^1) 1 Ent(D^2) 0.918 Ent(D^3) 0.722"),
        ("gain", ROOT, "根蒂", "Ent(D^1) 0.954 Ent(D^2) 0.985 Ent(D^3) 0"),
        ("gain", ROOT, "敲声", "Ent(D^1) 0.971 Ent(D^2) 0.971 Ent(D^3) 0"),
        ("gain", ROOT, "纹理", "Ent(D^1) 0.764 Ent(D^2) 0.722 Ent(D^3) 0"),
        ("gain", ROOT, "脐部", "Ent(D^1) 0.863 Ent(D^2) 1 Ent(D^3) 0"),
        ("gain", ROOT, "触感", "Ent(D^1) 1 Ent(D^2) 0.971"),
        ("gain-ratio", ROOT, "触感", "IV(触感) 0.874"),
        ("gain-ratio", ROOT, "色泽", "IV(色泽) 1.580"),
        ("gain-ratio-row-number", ROOT, "编号", "Gain(D,编号) 0.998 IV(编号) 4.087"),
        ("missing", ROOT, "色泽", "Ent(D~) 0.985 Ent(D~^1) 0.918 Ent(D~^2) 1 Gain(D~,色泽) 0.306"),
        ("missing", BLURRY, "色泽", "Ent(D~) 0.863 Ent(D~^1) 0.985 Gain(D~,色泽) 0.371"),
    ],
)
def test_workings(name, node, attribute, expected):
    words, found = expected.split(), results(part(name, node, f"属性“{attribute}”"))
    assert dict(zip(words[::2], words[1::2], strict=True)).items() <= found.items()


def test_the_roots_entropy_with_its_logarithms():
    root = part("gain", ROOT)
    assert results(root)["Ent(D)"] == "0.998"
    assert r"\frac8{17} \times (-1.087) + \frac9{17} \times (-0.918)" in root
    assert "| 色泽 | 0.889 | 0.108 |" in root


def test_carrying_gives_the_books_figure_and_notes_the_exact_one():
    colour = part("gain-carried", ROOT, "属性“色泽”")
    assert results(colour)["Gain(D,色泽)"] == "0.109"
    assert "Gain(D, 色泽) ≈ 0.108" in colour


def test_thresholds():
    table = part("continuous", ROOT, "属性“密度”")
    lines = re.findall(
        r"^\| ([\d.]+) \|.*?\| ([\d.]+) \|.*?\| ([\d.]+) \| ([\d.]+) \|$", table, re.M
    )
    assert len(lines) == 16
    assert lines[:5] == [
        ("0.244", "0", "1", "0.056"),
        ("0.294", "0", "0.997", "0.118"),
        ("0.3515", "0", "0.985", "0.186"),
        ("0.3815", "0", "0.961", "0.262"),
        ("0.42", "0.722", "0.980", "0.093"),
    ]
    assert "t = 0.3815" in table
    assert "t = 0.126" in part("continuous", ROOT, "属性“含糖率”")


def test_weights_read_as_a_teacher_writes_them():
    assert r"\frac6{14} \log_2 \frac6{14}" in part("missing", ROOT, "属性“色泽”")
    assert "样本 8、10 的权重为 1/3" in part("missing", BLURRY)
    colour = part("missing", BLURRY, "属性“色泽”")
    assert r"\frac{4 + \frac23}{5 + \frac23} = \frac{14}{17}" in colour
    assert all(rf"\frac{n}{{14}}" in colour for n in (4, "{10}", 7, 3))
    assert "选择“**敲声**”" in part("missing", BLURRY)


def test_ties_and_the_row_numbers_branches():
    assert "“根蒂”、“脐部”、“触感”的信息增益最大，且恰好相等" in part("gain", CLEAR)
    assert "17 个叶结点" in part("row-number", "生成的决策树")


@pytest.mark.parametrize(
    ("name", "heading", "expected"),
    [
        ("pre-pruning", "预剪枝", "3/7 5/7 进行划分 5/7 4/7 不划分 5/7 5/7 不划分"),
        (
            "post-pruning",
            "后剪枝",
            "3/7 3/7 4/7 进行剪枝 4/7 4/7 不剪枝 4/7 5/7 进行剪枝 5/7 5/7 不剪枝 5/7 3/7 不剪枝",
        ),
    ],
)
def test_pruning(name, heading, expected):
    steps = re.findall(r"(\d/7)|因此(\w+)", part(name, heading))
    assert ["".join(step) for step in steps] == expected.split()
    assert "{4, 5, 8, 11, 12} 的样本被正确分类，验证集精度为 5/7 ≈ 71.4%" in part(name, heading)
    assert "3/7 ≈ 42.9%" in part(name, heading)


def test_j48_misclassifies_two_rows():
    assert "15/17" in part("j48", "训练集上的精度")
