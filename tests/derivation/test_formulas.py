from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from verify.formulas.evaluation import value_of
from verify.formulas.parsing import parse_chain
from verify.reports import escaping
from verify.reports.formulas import chain, formula, latex, plain
from verify.trees.quantities import Quantity
from verify.trees.terms import share
from verify.trees.working import impurity_working


@pytest.mark.parametrize(
    "written",
    [
        "1 - (2 - 3)",
        "2 * (-3) - (-4)",
        "-(1 + 2) * 3",
        "(1/2) / (3/4)",
        "1 / (2 * 3)",
        "(1/2)^2 + (-2)^2 + (2^3)^2 - 2^(1+1)",
        "log2(1 + 3) + 1/2 * log2(1/8) + ln(2 * 3)",
        "71.4% * 2",
    ],
)
def test_a_written_formula_keeps_its_value(written):
    (expr,) = parse_chain(written)
    for text in (plain(formula(expr)), latex(formula(expr))):
        assert value_of(parse_chain(text)[0]) == value_of(expr), text


def test_equals_only_where_exact():
    gini = impurity_working(Quantity.GINI, (1, 3))
    assert plain(chain(gini).math).endswith("= 3/8 = 0.375")
    assert plain(chain(gini, places=2).math).endswith("= 3/8 ≈ 0.38")
    assert plain(chain(impurity_working(Quantity.ENTROPY, (1000, 1001))).math).endswith("≈ 1.000")


def test_weights_too_long_to_read_become_decimals():
    long = Fraction(10**40 + 1, 3 * 10**40)
    assert plain(chain(share(long, 1, Quantity.RHO)).math) == "ρ ≈ 0.333"
    text = plain(chain(impurity_working(Quantity.ENTROPY, (long, 1 - long))).math)
    assert text == "Ent(D) ≈ −(0.333 × log₂(0.333) + 0.667 × log₂(0.667)) ≈ 0.918"


@pytest.mark.parametrize(
    "text", ["# a", "- a", "1. a", "> a", "---", "_a_ b_c __d__", "![a](b)", "&amp;", "a\\", "<!--"]
)
def test_markdown_stays_text(text):
    _, inline, _ = MarkdownIt("commonmark").parse(escaping.markdown(text))
    assert [(child.type, child.content) for child in inline.children] == [("text", text)]
