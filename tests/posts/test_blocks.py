"""What each way of typing becomes, before anything is made of its meaning."""

import json

import pytest

from verify.posts.formats.blocks import Grid, Line
from verify.posts.formats.document import open_document

WORKING = "H = 1/2 + 1/4 = 0.75"


def lines(text, suffix=".md"):
    blocks = open_document(text, suffix).blocks
    return [" ".join(block.text.text.split()) for block in blocks if isinstance(block, Line)]


def grids(text):
    return [block.texts() for block in open_document(text, ".md").blocks if isinstance(block, Grid)]


def output(text, suffix):
    ranges = open_document(text, suffix).output
    numbered = enumerate(text.split("\n"), 1)
    return "\n".join(line for n, line in numbered if any(n in lines for lines in ranges))


def notebook(shown, indent):
    cells = [
        {"cell_type": "markdown", "source": ["typed 0.111\n", "```"]},
        {"cell_type": "code", "outputs": [shown], "source": ["run()"]},
        {"cell_type": "markdown", "source": ["typed 0.333"]},
    ]
    return json.dumps({"cells": cells}, indent=indent)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Gain = 0.94\n- 0.5 × 0.8 - 0.3 = 0.24", 1),
        ("Gain = 0.94\n- 0.5 × 0.8\n- 0.3\n= 0.94 - 0.7\n= 0.42", 1),
        (r"$$Gini &= 1 \\ &\quad - (1/4)^2 - (3/4)^2 \\ &= 0.375$$", 1),
        ("Entropy = 0.94\n- 0.5 × 0.8 = 0.4", 2),
        ("Entropy = 0.94\n-(1/2)log2(1/2) - (1/2)log2(1/2) = 1", 2),
        ("H = -(1/2)*log2(1/2) - (1/2)*log2\n(1/2) = 1", 1),
        ("Entropy = 0.94\n- 9/14\n- 5/14", 3),
    ],
)
def test_which_lines_are_one_formula(text, count):
    assert len(lines(text)) == count


def test_pandoc_scripts():
    assert lines("H(S~dim~) = log~2~(4) - (1/5)^2^, as in a~b or x^2^y") == [
        "H(S_{dim}) = log_{2}(4) - (1/5)^{2}, as in a b or x^2^y"
    ]


OUTPUTS = {
    "fenced.md": "```\nGain = 0.222\n```",
    "tagged.md": "~~~python\nGain: 0.222\n~~~",
    "listed.md": "- ```\n  Gain = 0.222\n  ```",
    "outdented.md": "1. Run it:\n   ```\nGain = 0.222\n   ```",
    "quoted.md": "> ```\n> Gain = 0.222\n> ```",
    "indented.md": "    Gain = 0.222",
    "session.txt": ">>> gain(rows)\n0.222",
    "knitted.md": "    ## [1] 0.222",
    "reprex.Rmd": "```{r}\ngain(rows)\n#> [1] 0.222\n```",
    "bare.md": "#> [1] 0.222",
    "inline.md": "<pre>Gain = 0.222</pre>",
    "page.html": "<pre><code>\nGain = 0.222\n</code></pre>",
    "verbatim.tex": "\\begin{verbatim}\n5% of Gain = 0.222\n\\end{verbatim}",
    "listing.tex": "\\begin{lstlisting}[frame=single]\nGain = 0.222\n\\end{lstlisting}",
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_output_is_read_and_told_from_what_was_typed(name):
    text, suffix = f"typed 0.111\n\n{OUTPUTS[name]}\n\ntyped 0.333\n", name[name.index(".") :]
    assert "0.222" in output(text, suffix)
    assert "typed" not in output(text, suffix)
    assert any(line.endswith("0.222") for line in lines(text, suffix))


@pytest.mark.parametrize(
    "shown",
    [
        {"text": ["Gain = 0.222\n"]},
        {"text": "\x1b[1mGain\x1b[0m = \x1b[38;5;2m0.222\x1b[0m"},
        {"data": {"text/markdown": ["Gain = 0.222"]}},
        {"data": {"text/html": ["<b>Gain</b> = 0.222"]}},
        {"data": {"text/latex": "$Gain = 0.222$"}},
    ],
)
def test_a_notebook_s_recorded_output(shown):
    text = notebook(shown, 1)
    assert "Gain = 0.222" in lines(text, ".ipynb")
    assert "0.222" in output(text, ".ipynb")
    assert "typed" not in output(text, ".ipynb")
    assert open_document(notebook(shown, None), ".ipynb").output == (range(1, 2),)


@pytest.mark.parametrize(
    "text",
    ["```math\nH = 0.222\n```", "- a list\n\n    H = 0.222", "    $H = 0.222$", "```\nH = 0.222"],
)
def test_typed_formulas_are_no_output(text):
    assert not open_document(text, ".md").output
    assert "H = 0.222" in lines(text)


def test_colours_that_lost_their_escape():
    assert lines("```\n[1mGain[0m = [32m0.840[0m\n```") == ["Gain = 0.840"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"```{tag}\n{WORKING}\n```" for tag in ("", "python", "java", "bash", "r", "text")),
        f"    {WORKING}",
        f"```python\nimport math\ngain = 0.5\n{WORKING}\n```",
        f"```python\ngain = 0.5\n# {WORKING}\nprint('Gain = 0.25')\n```",
        f'```python\ndef f():\n    """\n    {WORKING}\n    """\n    gain = 0.5\n```',
        f"```c\ndouble gain = 0.5; // {WORKING}\n```",
        f"```c\n/* {WORKING} */\ndouble gain = 0.5;\n```",
        f"```matlab\n% {WORKING}\ngain = 0.5;\n```",
        "```python\nH = 1/2 + 1/4  # 0.75\n```",
        "```python\nH = 1/2 + 1/4\n  = 0.75\n```",
    ],
)
def test_a_working_among_code_is_read_alone(text):
    assert lines(text) == [WORKING]


@pytest.mark.parametrize(
    "code",
    [
        "gain = 0.5",
        "best_gain = 0.000\nentropy = 1.000",
        "gain = gini = 0.25\nfit(rate=1/2, gain=0.35)",
        "gain = 0.25  # 0.35",
        "# gain = 0.5\nrun()",
        "print('Gain = 1/2 = 0.75')",
        "assert gain(rows) == 0.246",
        ">>> gain = 0.5",
    ],
)
def test_a_program_s_statements_are_not_read(code):
    assert lines(f"```python\n{code}\n```") == []


@pytest.mark.parametrize(
    "session",
    ["In [3]: gain(rows)\nOut[3]: 0.25", "> gain(rows)\n[1] 0.25", ">>> gain(rows)\n0.25"],
)
def test_consoles_are_read_alike(session):
    assert lines(f"```\n{session}\n```") == [">>> gain(rows)", "0.25"]


@pytest.mark.parametrize(
    "table",
    [
        "|a|b|\n|:-:|:-:|\n|1|2|",
        "a | b\n:-: | :-:\n1 | 2",
        "|a|b|\n|：—：|：—：|\n|1|2|",
        "|a|\tb|\n|:-:|\n|1|\t2|",
        "|| a || b ||\n|| 1 || 2 ||",
        "||a||b||\n|1|2|",
        "| a | b |\n\n|---|---|\n\n| 1 | 2 |",
        "a\tb\n1\t2",
    ],
)
def test_tables_as_people_draw_them(table):
    assert grids(table) == [[["a", "b"], ["1", "2"]]]


@pytest.mark.parametrize(
    ("typed", "cells"),
    [
        ("$|D_1|/|D|$ | 2", ["|D_1|/|D|", "2"]),
        (r"\(|D|\) | 2", ["|D|", "2"]),
        (r"H(D\|A) | 2", ["H(D|A)", "2"]),
        ("H(D|A) | `|D|`", ["H(D|A)", "|D|"]),
        ("|D1|/|D| | 2", ["|D1|/|D|", "2"]),
        ("$5 | $10", ["5", "10"]),
    ],
)
def test_a_formula_s_bars_part_no_cells(typed, cells):
    assert grids(f"| a | b |\n|---|---|\n| {typed} |") == [[["a", "b"], cells]]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{name} - gain - 0.{n}5\n" for n, name in enumerate("abcd")),
        "".join(f"Gain of {name} is 0.{n}5\n" for n, name in enumerate("abcd")),
        "```python\n" + "a = (-3/7) * (math.log((3/7), 2))\n" * 4 + "```",
        "**1.\tThe root**\n2.\tIts children",
        "\u200b\tThe entropy follows",
        "|D| = |D1| + |D2|\n|D1| = |A| + |B|",
    ],
)
def test_lines_that_only_look_like_tables(text):
    assert grids(text) == []


def test_a_table_ends_at_a_blank_line():
    assert lines("| a | b |\n|---|---|\n| 1 | 2 |\n\nHere |D| is 14") == ["Here |D| is 14"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$H \\ \cdots\cdots = 1/2 + 1/4 \\ \cdots\cdots = 0.75$$",
        r"$$H = 1/2 \\ \cdots\cdots + 1/4 \\ \quad = 0.75$$",
        r"$H $\\$ = 1/2 + 1/4 $\\$ = 0.75$",
        "$$\nH\n=\n1/2 + 1/4\n=\n0.75\n$$",
        "H = 1/2 + 1/4\n\n      = 0.75",
    ],
)
def test_a_chain_over_several_lines(text):
    assert lines(text) == [WORKING]


def test_terms_that_name_their_branch_carry_a_formula_on():
    parts = [
        "H(play | wind) =",
        "8/14 H(play | wind = weak)",
        "+ 6/14 H(D_{wind=strong})",
        "= 0.892",
    ]
    assert lines("\n".join(f"$${part}$$" for part in parts)) == [" ".join(parts)]
