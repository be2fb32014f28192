"""A program's output is held to the statements that print it, and is never accused by them."""

import json
import math

import pytest

from tests.posts.test_consistent_slips import entropy
from tests.posts.test_guessed_counts import gini
from tests.posts.test_tables_of_counts import gain, weighted


def in_base(base, *counts):
    return entropy(*counts) / math.log2(base)


def run(code, output="@", language="python"):
    return f"```{language}\n{code}\n```\n\n```\n{output}\n```\n\n"


PRINTED = {
    "names from an earlier block": (
        "```python\np = 4/13\nq = 1 - p\n```\n\nThen:\n\n" + run("-p*log2(p) - q*math.log(q, 2)"),
        entropy(4, 9),
    ),
    "a tuple": (
        run("a = 1 - (1/5)**2 - (4/5)**2\nb = 1 - (4/13)**2 - (9/13)**2\na, b", "(0.32, @)"),
        gini(4, 9),
    ),
    "a parent and a list of branches": (
        run("top = [7, 8]\nkids = [[6, 2], [1, 6]]\nprint(IG(top, kids))"),
        gain((6, 2), (1, 6)),
    ),
    "a branch as large as the others together": (
        run("print(information_gain([[4, 2], [0, 3], [2, 1]]))"),
        gain((4, 2), (0, 3), (2, 1)),
    ),
    "lists of labels": (
        run("y = ['a']*4 + ['b']*9\nprint(info_gain(y, y[:6], y[6:]))"),
        gain((4, 2), (0, 7)),
    ),
    "two columns": (
        run("x = list('uuuvvvvv')\ny = list('aabbbbab')\nprint(gain(x, y))"),
        gain((2, 1), (1, 4)),
    ),
    "rows and the number of a column": (
        run("d = [[1, 'y'], [1, 'y'], [1, 'n'], [0, 'n'], [0, 'n']]\nprint(calcGain(d, 0))"),
        gain((2, 1), (0, 2)),
    ),
    "a gain ratio": (
        run("print(gain_ratio([7, 8], [[6, 2], [1, 6]]))"),
        gain((6, 2), (1, 6)) / entropy(8, 7),
    ),
    "words among other output": (
        run("fit(d)\nprint(f'left {entropy([4, 9]):.4f} bits')", "fitted\nin 0.25 s\nleft @ bits"),
        entropy(4, 9),
    ),
    "percent formatting": (run("print 'G=%.4f' % gini(4, 9)", "G=@"), gini(4, 9)),
    "a loop over a list": (
        run("for k in (1, 4):\n    print(k, gini([k, 13 - k]))", f"1 {gini(1, 12):.4f}\n4 @"),
        gini(4, 9),
    ),
    "a function of one formula": (
        run("def f(p):\n    q = 1 - p\n    return 2*p*q\n\nprint(f(4/13))"),
        gini(4, 9),
    ),
    "a label that is changed, and a row that is added": (
        run(
            "d = [[1, 'y'], [1, 'y'], [0, 'n']]\nd[0][-1] = 'm'\nd.append([0, 'n'])\n"
            "print(calcShannonEnt(d))"
        ),
        entropy(1, 1, 2),
    ),
    "so many of so many": (run("print(remainder((6, 8), (1, 7)))"), weighted((6, 2), (1, 6))),
    "comments below the prints": (
        "```python\nprint(entropy([1, 1]))\nprint(entropy([4, 9]))\n\n# 1.0\n# @\n```\n",
        entropy(4, 9),
    ),
    "a comment beside a name": (
        "```python\nn = [4, 9]\nh = entropy(n)  # about @\n```\n",
        entropy(4, 9),
    ),
    "R's vectors": (
        "```r\n> n <- c(4, 9)\n> p <- n/sum(n)\n> 1 - sum(p^2)\n[1] @\n```\n",
        gini(4, 9),
    ),
    "a console that answers an assignment": (
        "```matlab\n>> h = H([4 9])\nh =\n    @\n```\n",
        entropy(4, 9),
    ),
    "output as bare paragraphs, with the total first": (
        f"```r\na = I(13, 4); a\nb = I(8, 1); b\na - b/2\n```\n\n{entropy(4, 9):.4f}\n\n"
        f"{entropy(1, 7):.4f}\n\n@\n",
        entropy(4, 9) - entropy(1, 7) / 2,
    ),
    "nats, as the other calls show": (
        run("print(entropy([1, 7]))", f"{in_base(math.e, 1, 7):.6f}")
        + run("print(entropy([4, 9]))"),
        in_base(math.e, 4, 9),
    ),
    "a function that is defined anew": (
        run("print(entropy([1, 7]))", f"{in_base(math.e, 1, 7):.6f}")
        + run("print(entropy([2, 7]))", f"{in_base(math.e, 2, 7):.6f}")
        + run("def entropy(n):\n    return bits(n)\nprint(entropy([4, 9]))"),
        entropy(4, 9),
    ),
}


def written(text, value):
    return "# Entropy and Gini\n\n" + text.replace("@", f"{value:.4f}")


@pytest.mark.parametrize(("text", "value"), PRINTED.values(), ids=PRINTED)
def test_right_output_is_confirmed(check, text, value):
    read = check(written(text, value))
    assert read.wrong == read.asked == []
    assert read[f"{value:.4f}"].verdict == "correct"


@pytest.mark.parametrize(("text", "value"), PRINTED.values(), ids=PRINTED)
def test_other_output_is_asked_about(check, text, value):
    read = check(written(text, value + 0.013))
    assert (read.wrong, read.asked) == ([], [f"{value + 0.013:.4f}"])
    assert f"should be {value:.4f}" in read.report.render("text")


def test_a_question_names_the_statement_and_the_remedy(check):
    report = check(written(run("n = [4, 9]\nprint(gini(n))"), 0.4)).report
    assert "the statement at line 5 gives another value" in report.render("text")
    assert "run the program again" in report.render("text")


def test_each_print_of_a_notebook_s_cell_is_read(check):
    source = ["print('A:', gini([4, 9]))\n", "print('B:', gini([1, 4]))"]
    output = {"output_type": "stream", "text": ["A: 0.446\n", "B: 0.32\n"]}
    cells = [{"cell_type": "code", "source": source, "outputs": [output]}]
    read = check(json.dumps({"cells": cells}, indent=1), "trees.ipynb")
    assert (read.asked, read["0.32"].verdict) == (["0.446"], "correct")


NOT_FOLLOWED = {
    "a list that a method changes": run("n = [4, 9]\nn.extend(more)\nprint(gini(n))", "0.4500"),
    "a list whose item is set": run("n = [4, 9]\nn[i] += 1\nprint(gini(n))", "0.4592"),
    "a name set under a condition": run("p = 4/13\nif x:\n    p = 5/14\nprint(B(p))", "0.9403"),
    "a loop that may stop": run(
        "h = 0\nfor p in (0.9, 0.1):\n    if x:\n        break\n    h -= p*log2(p)\nprint(h)",
        "0.4368",
    ),
    "a small number added to each share": run("print(entropy([4, 9]))", "0.8904916373"),
    "terms that the program rounds": run(
        "a = round(entropy([4, 9]), 2)\nprint(a - entropy([1, 7])/2)", "0.618218"
    ),
    "another function under the name": run("print(gini([4, 9, 2]))", "0.3111"),
    "a function that never fits": run(
        "print(gini([4, 9]))\nprint(gini([1, 7]))\nprint(gini([2, 7]))", "0.4615\n0.2500\n0.3889"
    ),
    "two distributions": run("print(entropy([0.4, 0.6], [0.9, 0.1]))", "0.7507"),
    "shares that are no labels": run("print(entropy([0.5, 0.5], [0.9, 0.1]))", "0.5108"),
    "a logarithm of the program's own": run(
        "from math import log2 as log\nprint(-0.1*log(0.1))", "0.3022"
    ),
    "a block far below": run("print(gini([4, 9]))", "0.4444").replace(
        "\n\n", "\n\nOne.\n\nTwo.\n\nThree.\n\n", 1
    ),
    "a function that alters its argument": run(
        "def step(n):\n    n[0] += 1\n    return 0\nn = [4, 9]\nprint(1 + step(n))\nprint(gini(n))",
        "1\n0.4592",
    ),
    "a function that sets a name outside it": run(
        "p = 4/13\ndef reset():\n    global p\n    p = 5/14\nreset()\nprint(B(p))", "0.9403"
    ),
    "a function that prints too": run(
        "def f():\n    print(0.4444)\nprint(gini([4, 9]))\nx = f()", "0.4444"
    ),
    "another base": run("print(entropy([9, 1, 1], base=3))", f"{in_base(3, 9, 1, 1):.6f}"),
    "an entropy scaled to 1": run(
        "print(entropy([4, 9]))\nprint(entropy([5, 4, 2]))",
        f"{entropy(4, 9):.6f}\n{in_base(3, 5, 4, 2):.6f}",
    ),
    "Python 2's division": run("print 0.49 - 1/14*0.375", "0.49"),
    "a remark about something else": (
        "```python\nn = [4, 9]\nprint(gini(n))  # 0.50 is the most\n```\n"
    ),
    "a change that the prose asks for": run("print(gini([4, 9]))", "0.4592").replace(
        "\n\n", "\n\nWith [5, 9] it gives:\n\n", 1
    ),
    "percent signs": run(
        "print('G %.2f%%' % (100*gini([4, 9])))\nprint(f'G {gini([999, 1]):.1E}')",
        "G 42.60%\nG 2.0E-03",
    ),
    "a statement in no usual form": run(
        "p = 0.3\nprint(2*p*(1 - p) - 0.7*(1 - (2/7)**2 - (5/7)**2) - 0.3*(4/9))", "0.001"
    ),
    "silenced": "<!-- verify: off -->\n\n" + run("print(gini([4, 9]))", "0.4444"),
}


@pytest.mark.parametrize("text", NOT_FOLLOWED.values(), ids=NOT_FOLLOWED)
def test_what_is_not_followed_draws_nothing(check, text):
    read = check(written(text, 0))
    assert read.wrong == read.asked == []


def test_the_shares_in_a_call_excuse_no_slip(check):
    read = check(written("```python\nprint(entropy([0.2, 0.3, 0.5]))  # 1.4455\n```\n", 0))
    assert read.wrong + read.asked == ["1.4455"]


def test_a_figure_far_from_its_value_is_asked_about_beside_one_that_fits(check):
    text = run("print(gini([4, 9]))\nprint(gini([1, 7]))", f"{gini(4, 9):.4f}\n0.7000")
    assert check(written(text, 0)).asked == ["0.7000"]


def test_the_program_s_rows_outrank_a_guess_at_the_table(check):
    code = "a = [1, 2, 3, 4, 5, 6]\nb = ['u', 'u', 'u', 'v', 'v', 'v']\n"
    read = check(written(run(code + "y = list('NNYNNN')\nentropy(y)"), entropy(1, 5)))
    assert (read.asked, read[f"{entropy(1, 5):.4f}"].verdict) == ([], "correct")


def test_a_program_about_something_else_is_not_counted_as_checked(check):
    assert not [f for f in check(run("print(1/3)", "0.3333")).findings if f.verdict == "correct"]


def test_nothing_is_run(check, tmp_path):
    mark = tmp_path / "ran"
    read = check(written(run(f"print(gini([4, 9]), open({str(mark)!r}, 'w'))", "0.4260"), 0))
    assert not mark.exists()
    assert read.wrong == []


ENDLESS = {
    "squares": "a = 1/3\n" + "a = a*a + a\n" * 80 + "print(a)",
    "lists": "a = [1]\n" + "a = a + a\n" * 80 + "print(gini(a))",
    "calls in calls": "a = 1/3\n" + "a = B(a) + B(a)\n" * 80 + "print(a)",
    "a huge repeat": "print(gini(['a'] * 900000000000))",
    "a huge range": "for i in range(900000000000):\n    print(i/3)",
    "loops in loops": "r = range(900)\nprint([[[a/3 for a in r] for b in r] for c in r])",
    "recursion": "def f(p):\n    return f(p) + f(p)\nprint(f(1/3))",
    "functions in functions": "def gini0(p):\n    return p*p\n"
    + "".join(f"def gini{n + 1}(p):\n    return 1 - gini{n}(p)\n" for n in range(40))
    + "print(gini40(a))",
    "a long statement": "print(1/3" + " " * 20_000 + ")",
    "many classes": f"print(1/3 + 0*entropy({list(range(1, 70))}))",
    "depth": "print(" + "-" * 5000 + "1/3)",
}


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_a_program_that_would_never_end_is_left_unchecked(check, code):
    read = check(written(run(code, "0.3333"), 0))
    assert {finding.verdict for finding in read.findings} <= {"unchecked"}
