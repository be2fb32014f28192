"""Nothing that can be typed crashes the parser or the reader."""

import math
import random
from contextlib import suppress

import pytest

from tests.posts import test_documents, test_notations
from tests.posts.reports import PLANTS, WEATHER
from verify.errors import VerifyError
from verify.formulas.evaluation import value_of
from verify.formulas.parsing import parse_chain

WORDS = r"""
0 1 2 14 0.5 .97 1e5 1e-400 9/14 0/0 % + - * × / ^ ** = = ≈ ( ) [ ] { } , ; . | _ $ $$
\frac \log_2 \left( \right) \times \text{ \\ & \begin{aligned} \over \tilde \sum
log ln log₂ ² ½ ٣ I( Gain( Entropy(S) Gini H(D|A_1) D1 t= ≤ yes no Sunny light dim
信息增益为 熵 分别 ， 。 是 否 # ``` <td> <tr> </p> <sup> <!-- --> &lt; ![ threshold
"""
PIECES = [*WORDS.split(), " ", " ", "\n", "\n\n", "\t", "|---|", "\u200b"]


def noise(draw, count):
    return "".join(draw.choices(PIECES, k=count))


def test_the_parser_reads_or_refuses_any_text():
    draw, parsed = random.Random(0), 0
    for _ in range(4000):
        with suppress(VerifyError):
            parsed += bool(parse_chain(noise(draw, draw.randint(1, 9))))
    assert parsed > 100


def formula(draw, depth):
    """In plain text, in LaTeX, and its value."""
    if not depth:
        top, bottom = draw.randint(1, 20), draw.randint(1, 20)
        plain, tex = f"({top}/{bottom})", rf"\frac{{{top}}}{{{bottom}}}"
        if draw.random() < 0.3:
            return f"log2{plain}", rf"\log_2{tex}", math.log2(top / bottom)
        return plain, tex, top / bottom
    (a, a_tex, x), (b, b_tex, y) = formula(draw, depth - 1), formula(draw, draw.randrange(depth))
    sign, tex, value = draw.choice([("+", "+", x + y), ("-", "-", x - y), ("*", r"\cdot", x * y)])
    return f"({a} {sign} {b})", rf"\left({a_tex} {tex} {b_tex}\right)", value


def test_a_formula_has_its_value_in_both_notations():
    draw = random.Random(0)
    for _ in range(100):
        *texts, value = formula(draw, 3)
        for text in texts:
            assert float(value_of(*parse_chain(text))) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_the_reader_survives_damaged_posts(check, seed):
    draw = random.Random(seed)
    lines = [*test_notations.WORKINGS, *test_notations.ON_THE_TABLE, *test_notations.NEVER_WRONG]
    documents = [*test_documents.DOCUMENTS.items(), *test_documents.TABLES.items()]
    for _ in range(12):
        name, text = draw.choice(documents)
        if not name.endswith("ipynb"):
            text += "\n\n".join([WEATHER, PLANTS, *draw.sample(lines, 6)])
        text = text.replace("«", "").replace("»", "")
        for _ in range(draw.randint(1, 20)):
            at = draw.randrange(len(text))
            text = text[:at] + noise(draw, draw.randint(0, 3)) + text[at + draw.randint(0, 4) :]
        try:
            read = check(text, name)
        except VerifyError as error:
            refusal = str(error)
            assert "not a notebook" in refusal
            continue
        assert all(1 <= finding.line <= text.count("\n") + 1 for finding in read.findings)
        assert read.report.render(draw.choice(["text", "md", "html", "json"]))
