"""One wrong figure, 0.791 for 0.971, in each format. It is found where it stands in the file."""

import json
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from tests.posts.reports import PLANT_ROWS, WEATHER
from verify.cli import cli
from verify.errors import InputError

TEX = r"H=-\frac{3}{5}\log_2\frac{3}{5}-\frac{2}{5}\log_2\frac{2}{5}=0.791"
ADDRESS = "https://example.org/gif.latex?"


def page(body):
    return (
        "<!DOCTYPE html>\n<html><head><title>Gini = 1/2 = 0.7</title>\n"
        "<script>var entropy = 1/2 == 0.7;</script></head>\n"
        f"<body><h1>Entropy</h1>\n{body}\n</body></html>\n"
    )


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def markdown_cell(text):
    return {"cell_type": "markdown", "source": text.splitlines(keepends=True)}


def code_cell(source, **output):
    return {"cell_type": "code", "outputs": [output], "source": [source]}


def fraction(top, bottom):
    return f"<mfrac><mn>{top}</mn><mn>{bottom}</mn></mfrac>"


MATHML = "".join(
    f"<mo>&#x2212;</mo>{share}<msub><mi>log</mi><mn>2</mn></msub>{share}"
    for share in (fraction(3, 5), fraction(2, 5))
)
DOCUMENTS = {
    "fenced.md": f"---\ntitle: 1/2 = 0.7\n---\n# Entropy\n\n```math\n{TEX}\n```\n",
    "picture.md": f"# Entropy\n\n![]({ADDRESS}{TEX})\n",
    "described.md": f"# Entropy\n\n![{TEX}](formula.png)\n",
    "copied.txt": "熵 H = 1 2 × 1.942 = 0.791 H=\\frac{1}{2}\\times 1.942=0.791 H=21×1.942=0.791\n",
    "katex.html": page(
        '<span class="katex"><span class="katex-mathml"><math><semantics><mrow><mn>7</mn></mrow>'
        f'<annotation encoding="application/x-tex">{TEX}</annotation></semantics></math></span>'
        '<span class="katex-html"><span>H=−53log253=0.791</span></span></span>'
    ),
    "mathjax.html": page(f'<span class="MathJax">H</span><script type="math/tex">{TEX}</script>'),
    "delimited.html": page(f'<p><span class="math inline">\\({TEX}\\)</span></p>'),
    "attribute.html": page(f'<p><span class="ztext-math" data-tex="{TEX}">H</span></p>'),
    "address.html": page(f'<img src="https://example.org/equation?tex={quote(TEX)}" alt="[公式]">'),
    "repeated.html": page(f'<img src="{ADDRESS}{TEX}" title="{TEX}">'),
    "mathml.html": page(f"<math><mi>H</mi><mo>=</mo>{MATHML}<mo>=</mo><mn>0.791</mn></math>"),
    "macros.tex": "\\newcommand{\\plog}[2]{\\frac{#1}{#2}\\log_2\\frac{#1}{#2}}\n"
    "\\section{Entropy}\n% H = 1/2 = 0.7\n"
    "\\begin{align*}\nH &= -\\plog{3}{5} - \\plog{2}{5} \\\\\n &= 0.791\n\\end{align*}\n",
    "cells.ipynb": notebook(markdown_cell(f"# 信息熵\n\n$${TEX}$$")),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_figure_is_found_at_its_place(check, name):
    read = check(DOCUMENTS[name], name)
    assert read.wrong == ["0.791"]
    finding = read["0.791"]
    assert finding.right == "0.971"
    assert DOCUMENTS[name].split("\n")[finding.line - 1][finding.column - 1 :].startswith("0.791")


def joined(start, between, end):
    return "\n".join(start + between.join(row) + end for row in PLANT_ROWS)


GAINS = "\n\nGain(light) = 0.549\n\nGain(soil) = 0.094\n"
TABLES = {
    "tabs.txt": joined("", "\t", "") + GAINS,
    "spaces.txt": joined("", "   ", "") + GAINS,
    "commas.md": f"```\n{joined('', ',', '')}\n```{GAINS}",
    "table.html": page(
        f"<table>{joined('<tr><td>', '</td><td>', '</td></tr>')}</table>"
        + GAINS.replace("\n\n", "<p>")
    ),
    "tabular.tex": "\\begin{tabular}{ll|l}\n"
    + joined("", " & ", " \\\\ \\hline")
    + "\n\\end{tabular}"
    + GAINS,
    "lists.md": f"```python\ncolumns = {PLANT_ROWS[0]}\nrows = [\n"
    + "".join(f"    {row},\n" for row in PLANT_ROWS[1:])
    + f"]\n```{GAINS}",
    "frame.ipynb": notebook(
        code_cell(
            "print(frame)",
            text=[
                "  ".join([str(number - 1) if number else " ", *row]) + "\n"
                for number, row in enumerate(PLANT_ROWS)
            ],
        ),
        code_cell("gain(frame, 'light')", data={"text/plain": ["0.5487949406953987"]}),
        markdown_cell("Gain(soil) = 0.094"),
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_printed_table_is_read(check, name):
    read = check(TABLES[name], name)
    assert read.wrong == ["0.094"]
    assert read["0.094"].right == "0.049"


def test_a_tree_drawn_by_scikit_learn_is_checked_against_its_own_counts(check):
    read = check("```\ngini = 0.84\nsamples = 5\nvalue = [3, 2]\n```\n")
    assert read["0.84"].right == "0.48"


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}'])
def test_a_broken_notebook_is_named(check, text):
    with pytest.raises(InputError, match=r"post\.ipynb: not a notebook"):
        check(text, "post.ipynb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing_and_are_kept(check, saved, encoding, line_end):
    text = WEATHER + "我们再来计算最后一个属性，风力的信息增益为 0.084。\n"
    content = text.replace("\n", line_end).encode(encoding)
    places = [[(f.line, f.column, f.verdict) for f in check(c).findings] for c in (text, content)]
    assert places[0] == places[1]
    path = saved(content, "post.md")
    CliRunner().invoke(cli, ["check", str(path), "--fix", "--data", "weather"])
    mended = text.replace("0.084", "0.048").replace("\n", line_end)
    assert path.read_bytes() == mended.encode(encoding)
