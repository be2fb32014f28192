"""However a right post is worded or arranged, it is not accused, and a spoiled figure is raised."""

import random

import pytest

from tests.posts.author import RESULT, Author

SEEDS = range(40)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_right_post_is_read_and_never_accused(check, seed):
    marked = Author(random.Random(seed)).post()
    read = check(RESULT.sub(r"\1", marked))
    assert read.wrong == []
    passed = {f.printed for f in read.results if f.verdict in ("correct", "rounding")}
    assert passed >= set(RESULT.findall(marked))


@pytest.mark.parametrize("seed", SEEDS)
def test_one_spoiled_figure_is_raised(check, seed):
    draw = random.Random(seed)
    marked = Author(draw).post()
    figure = draw.choice(list(RESULT.finditer(marked)))
    value = float(figure[1])
    spoiled = f"{value + draw.uniform(0.03, 0.2) * (-1 if value > 0.5 else 1):.3f}"
    text = RESULT.sub(r"\1", marked[: figure.start()] + spoiled + marked[figure.end() :])
    read, line = check(text), marked.count("\n", 0, figure.start()) + 1
    assert spoiled in read.wrong + read.asked
    assert {f.line for f in read.findings if f.verdict == "wrong" and not f.follows} <= {line}
    if spoiled in read.wrong:
        assert float(read[spoiled].right) == pytest.approx(value, abs=0.0021)
