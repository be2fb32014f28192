"""Numbers that only their place ties to a figure. Values are worked out in floats."""

import pytest

from tests.posts.reports import PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy


def gini(*counts):
    return 1 - sum((count / sum(counts)) ** 2 for count in counts)


def column(header, *rows):
    return pipe_table([header.split(), *rows])


TEXTS = {
    "its sibling": (f"Trial users: 35% leave, Gini {{}}, entropy {entropy(35, 65):.3f}", 0.455),
    "its sentence": (
        "Of the 90 who never rang the help desk, 20 bought, for a Gini of {}.",
        gini(20, 70),
    ),
    "its row's head": (column("mix entropy", ["85/15", "{}"]), entropy(85, 15)),
    "a verb after its counts": (
        "A jar of 5 red, 4 green, 2 blue has entropy {}.",
        entropy(5, 4, 2),
    ),
    "a share among its counts": ("Of 70 guests, 22 stayed (31%), 48 left. Gini {}.", gini(22, 48)),
    "a remark in its cell": (
        column("shelf yes no entropy", ["top", 1, 4, "0.722"], ["low", 5, 2, "{} (mixed)"]),
        entropy(5, 2),
    ),
    "a total that looks like a class": (
        "30 clients, 10 quit and 20 stayed, so Gini = 0.444.\n\n"
        "12 clients, 2 quit and 10 stayed, so Gini = {}.",
        gini(2, 10),
    ),
    "a list that later ones contradict": (
        WEATHER + "Gain(S, Wind) = {}\nGain(S, Temperature) = 0.029\n\n"
        "Now on the first ten days only.\n\n"
        "Entropy(S) = 0.971\nGain(S, Outlook) = 0.322\nGain(S, Wind) = 0.091\n\n"
        "And on the last ten.\n\nGain(S, Wind) = 0.281",
        0.048127,
    ),
    "a vague header in a summary": (
        PLANTS
        + "H(S | soil) = 0.906\n\nIn short:\n\n"
        + column("attribute Weighted Gain", ["light", "0.406", "0.549"], ["soil", "{}", "0.049"]),
        entropy(5, 3) - 0.048795,
    ),
}


@pytest.mark.parametrize(("text", "value"), TEXTS.values(), ids=TEXTS)
def test_the_right_figure_is_confirmed(check, text, value):
    read = check(text.format(f"{value:.3f}") + "\n")
    assert (read.wrong, read[f"{value:.3f}"].verdict) == ([], "correct")


@pytest.mark.parametrize(("text", "value"), TEXTS.values(), ids=TEXTS)
def test_one_that_is_a_little_off_is_raised_with_its_value(check, text, value):
    printed = f"{value + 0.047:.3f}"
    assert check(text.format(printed) + "\n")[printed].right == f"{value:.3f}"


def test_two_numbers_ask_nothing_of_a_figure_far_from_theirs(check):
    assert check(TEXTS["its sentence"][0].format("0.483") + "\n").asked == []


def test_a_remark_that_names_a_quantity_overrules_the_column(check):
    text = TEXTS["a remark in its cell"][0].replace("mixed", "Gini")
    assert check(text.format(f"{gini(5, 2):.3f}")).asked == []
