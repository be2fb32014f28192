"""Figures in words that the reader does not know, which their peers explain.

Values are worked out in floats. Those of the weather table are listed in reports.py.
"""

import random

import pytest

from tests.posts.reports import HOURS, PLANT_ROWS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy

TITLE = "# Decision trees\n\n"
PILES = [(3, 8), (6, 7), (2, 11), (4, 13)]
SPLITS = [((7, 1), (2, 6)), ((5, 3), (4, 4)), ((6, 1), (3, 6)), ((8, 3), (1, 4))]


def after(split):
    return sum(sum(branch) * entropy(*branch) for branch in split) / sum(map(sum, split))


def gain(split):
    return entropy(*map(sum, zip(*split, strict=True))) - after(split)


def in_a_sentence(figures):
    clauses = (
        f"van {n} bleven er {k}, wanorde {x}" for (k, n), x in zip(PILES, figures, strict=True)
    )
    return "; ".join(clauses)


def in_lines(figures):
    pairs = zip(PILES, figures, strict=True)
    return "\n\n".join(f"pile with {k} kept + {n - k} lost ~ mess {x}" for (k, n), x in pairs)


def in_a_column(figures):
    pairs = zip("wxyz", SPLITS, figures, strict=True)
    rows = ([name, " ".join(f"({a} v {b})" for a, b in s), x] for name, s, x in pairs)
    return pipe_table([["ask", "piles", "payoff"], *rows])


def by_attribute(figures):
    pairs = zip(("outlook", "temperature", "humidity", "wind"), figures, strict=True)
    return WEATHER + "\n\n".join(f"Asking about {name} costs us {x} to say" for name, x in pairs)


def under_unknown_names(figures):
    pairs = zip(("lucht", "warmte", "vocht", "bries"), figures, strict=True)
    return (
        WEATHER + "Again, in Dutch.\n\n" + "\n\n".join(f"rest na {name} ~ {x}" for name, x in pairs)
    )


def by_threshold(figures):
    pairs = zip(("two", "three", "four", "five"), figures, strict=True)
    return HOURS + "Gini\n\n" + "\n\n".join(f"wall after pupil {n} leaves {x}" for n, x in pairs)


def as_differences(figures):
    pairs = zip("wxyz", SPLITS, figures, strict=True)
    rows = ([name, f"{after(split):.4f}", x] for name, split, x in pairs)
    return f"We start from {entropy(9, 7):.4f}.\n\n" + pipe_table([["ask", "left", "won"], *rows])


SERIES = [
    (in_a_sentence, [entropy(k, n - k) for k, n in PILES]),
    (in_lines, [entropy(k, n - k) for k, n in PILES]),
    (in_a_column, list(map(gain, SPLITS))),
    (by_attribute, [entropy(5, 4, 5), entropy(4, 6, 4), entropy(7, 7), entropy(8, 6)]),
    (under_unknown_names, [entropy(9, 5) - g for g in (0.246750, 0.029223, 0.151836, 0.048127)]),
    (by_threshold, [0.208333, 0.366667, 0.1875, 0.3]),
    (as_differences, [round(entropy(9, 7), 4) - round(after(s), 4) for s in SPLITS]),
]


@pytest.mark.parametrize(("layout", "values"), SERIES)
def test_a_right_series_is_confirmed(check, layout, values):
    figures = [f"{value:.4f}" for value in values]
    read = check(TITLE + layout(figures) + "\n")
    assert read.wrong == read.asked == []
    assert read[figures[1]].verdict == "correct"


@pytest.mark.parametrize(("layout", "values"), SERIES)
def test_the_odd_one_out_is_asked_about_with_its_value(check, layout, values):
    figures = [f"{value:.4f}" for value in values]
    right, figures[1] = figures[1], f"{values[1] + 0.0437:.4f}"
    read = check(TITLE + layout(figures) + "\n")
    assert (read.wrong, read.asked) == ([], [figures[1]])
    assert read[figures[1]].message.endswith(f"should be {right}")


@pytest.mark.parametrize(("layout", "values"), SERIES)
def test_figures_that_no_pattern_gives_get_no_verdict(check, layout, values):
    rng = random.Random(layout.__name__)
    for _ in range(5):
        figures = [f"{rng.random():.4f}" for _ in values]
        read = check(TITLE + layout(figures) + "\n")
        assert {f.verdict for f in read.results if f.printed in figures} <= {"unchecked"}


def test_one_peer_makes_no_rule(check):
    figures = [f"{entropy(3, 5):.4f}", "0.6371", "0.2718", "0.3142"]
    assert check(TITLE + in_lines(figures) + "\n").asked == []


def test_few_digits_bear_nothing_out(check):
    text = "pile with 1 kept + 3 lost ~ mess 0.81\n\npile with 1 kept + 4 lost ~ mess 0.72\n\n"
    assert check(TITLE + text + "pile with 2 kept + 9 lost ~ mess 0.31\n").asked == []


def test_two_labels_that_are_exchanged(check):
    read = check(WEATHER + "Then temperature brings 0.0481, and wind a mere 0.0292.\n")
    assert read.asked == ["0.0481", "0.0292"]


def test_a_line_that_is_copied_from_the_one_above(check):
    read = check(by_attribute(["1.5774", "1.5774", "1.0000", "0.9852"]) + "\n")
    assert [f.line for f in read.findings if f.suspect] == [11]


def test_gains_that_start_from_the_roots_entropy(check):
    """Below light = dim, soil leaves 0.5 bits, and water 0.688722."""
    water = ["water", "little", "little", "much", "little", "much", "little", "little", "much"]
    table = pipe_table([[w, *row] for w, row in zip(water, PLANT_ROWS, strict=True)])
    rows = [["soil", f"{entropy(5, 3) - 0.5:.4f}"], ["water", f"{entropy(5, 3) - 0.688722:.4f}"]]
    read = check(TITLE + table + "Second round.\n\n" + pipe_table([["ask", "won"], *rows]))
    assert read.asked == [figure for _, figure in rows]
    assert read[rows[0][1]].message.endswith(f"should be {entropy(1, 3) - 0.5:.4f}")


def test_the_impurity_of_a_miscount_is_not_cleared_by_its_counts(check):
    counts = {"sunny": (2, 3), "overcast": (3, 1), "rain": (3, 2), "high": (3, 4)}
    lines = (
        f"- {name}: {a} yes, {b} no, U = {entropy(a, b):.3f}" for name, (a, b) in counts.items()
    )
    assert check(WEATHER + "\n".join(lines) + "\n").asked == ["0.811"]


def test_a_series_is_silenced_like_any_figure(check):
    figures = [f"{entropy(k, n - k):.4f}" for k, n in PILES]
    figures[1] = "0.6371 [verify: ignore]"
    assert check(TITLE + in_lines(figures) + "\n").asked == []


SCORES = TITLE + "Colour buys 0.184 and size buys 0.0627.\n\n"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("So the winner, at 0.148, is colour.", ["0.148"]),
        ("So the loser, at 0.627, is size.", ["0.627"]),
        ("Gain ratio = 0.148 / 1.581 = 0.094", ["0.148", "0.094"]),
        ("So the winner, at 0.184, is colour.", []),
        ("Shape buys 0.148, a little less.", []),
        ("".join(f"Trial {n} took {n}.5 seconds. " for n in range(12)) + "It was 0.148.", []),
    ],
)
def test_an_earlier_figure_with_its_digits_out_of_place(check, text, asked):
    assert check(SCORES + text + "\n").asked == asked


def test_what_a_weighted_sum_leaves_needs_no_peer(check):
    text = TITLE + "Mess: 0.954\n\nleft = 4/8 × 0.811 + 4/8 × 0 = {}\n\nwe are up by {}\n"
    assert check(text.format("0.406", "0.548")).passes("0.548", "arithmetic")
    read = check(text.format("0.460", "0.494"))
    assert "0.494" in read.wrong + read.asked


@pytest.mark.parametrize(
    ("line", "figure"),
    [
        ("1 - (3/10)^2 - (7/10)^2 = 0.52", "0.52"),
        ("5/14 x 0.971 + 9/14 x 0.918 = 0.737", "0.737"),
    ],
)
def test_a_working_of_a_trees_form_needs_no_word_near_it(check, line, figure):
    filler = "Some other matter.\n\n" * 20
    assert check(TITLE + filler + line + "\n").wrong == [figure]
    assert not check(filler + line + "\n").findings


@pytest.mark.parametrize(
    ("figures", "is_asked"),
    [
        (["0.214", "0.041", "0.118", "0.071"], True),
        (["0.614", "0.041", "0.118", "0.071"], False),
        (["0.214", "0.041", "0.118"], False),
    ],
    ids=["stale", "far off", "of other columns"],
)
def test_a_list_near_each_gain_of_the_root(check, figures, is_asked):
    lines = "".join(f"第{n}个特征的增益为{figure}\n" for n, figure in enumerate(figures))
    read = check(f"{WEATHER}运行结果\n\n```\n{lines}```\n")
    assert (read.wrong, read.asked) == ([], figures * is_asked)


def test_two_columns_that_are_exchanged(check):
    rows = [["", "outlook", "humidity", "wind"], ["Gain", "0.247", "0.152", "0.048"]]
    rows += [["Gini, best binary split (min)", "0.357", "0.429", "0.367"]]
    assert check(WEATHER + pipe_table(rows)).asked == ["0.429", "0.367"]


def test_a_stale_list_in_an_order_of_its_own(check):
    gains = {"outlook": "0.2141", "humidity": "0.1183", "wind": "0.0712", "temperature": "0.0415"}
    lines = "".join(f"{name}  {gain}\n" for name, gain in gains.items())
    assert check(f"{WEATHER}We run it and sort what it prints.\n\n```\n{lines}```\n").asked == [
        *gains.values()
    ]


def test_figures_that_are_compared_have_the_verdicts_that_they_had(check):
    read = check(
        "Gain(a) = 0.954 - 0.570 = 0.384\n\nGain(b) = 0.954 - 0.661 = 0.239\n\n0.384 > 0.239\n"
    )
    assert [f.verdict for f in read.results if f.line == 5] == ["correct", "wrong"]


def test_three_right_peers_outvote_another_things_digits(check):
    """0.694 is outlook's conditional entropy."""
    rows = [["outlook", "temperature", "humidity", "wind"], ["0.247", "0.029", "0.152", "0.694"]]
    read = check(WEATHER + "H(S | outlook) = 0.694\n\n" + pipe_table(rows))
    assert (read.asked, read["0.694"].right) == (["0.694"], "0.048")


def test_a_score_is_of_the_threshold_before_it(check):
    lines = "".join(f"{cut} -> {{}}\n" for cut in ("2.5", "4.5", "5.5", "6.5"))
    text = f"{TITLE}{HOURS}```\n{lines}```\n"
    assert check(text.format("0.208", "0.188", "0.300", "0.375")).passes("0.375")
    read = check(text.format("0.208", "0.188", "0.300", "0.335"))
    assert (read.asked, read["0.335"].right) == (["0.335"], "0.375")


def test_a_row_of_a_table_of_cuts_is_not_cleared_by_the_best_cut(check):
    rows = [["at", "Gini"], ["2.5", "0.208"], ["3.5", "0.188"], ["6.5", "0.375"]]
    assert check(TITLE + HOURS + pipe_table(rows))["0.188"].right == "0.367"


def with_one_spoiled(values):
    return [f"{value + 0.0437 * (at == 1):.4f}" for at, value in enumerate(values)]


def test_a_row_of_many_decimals_is_data(check):
    figures = with_one_spoiled([entropy(k, n - k) for k, n in PILES])
    assert check(TITLE + in_a_sentence(figures) + "; 0.5" * 24 + "\n").asked == []


@pytest.mark.parametrize(("between", "is_asked"), [(2, True), (20, False)])
def test_uses_of_a_name_are_peers_only_near_each_other(check, between, is_asked):
    figures = with_one_spoiled([entropy(k, n - k) for k, n in PILES])
    lines = in_lines(figures).replace("\n\n", "\n\n" + "More on entropy.\n\n" * between)
    assert check(TITLE + lines + "\n").asked == figures[1:2] * is_asked


@pytest.mark.parametrize(("classes", "is_read"), [(4, True), (14, False)])
def test_a_long_run_of_whole_numbers_is_no_node(check, classes, is_read):
    piles = [[*range(1, classes), last] for last in (1, 9, 30)]
    figures = [f"{entropy(*pile):.4f}" for pile in piles]
    lines = (
        f"pile {' v '.join(map(str, p))} ~ mess {x}\n\n"
        for p, x in zip(piles, figures, strict=True)
    )
    read = check(TITLE + "".join(lines))
    assert any(f.verdict == "correct" for f in read.results) == is_read


@pytest.mark.parametrize(("between", "is_read"), [(0, True), (45, False)])
def test_a_difference_starts_from_a_figure_in_view(check, between, is_read):
    figures = [f"{value:.4f}" for value in dict(SERIES)[as_differences]]
    filler = "".join(f"Its entropy took {n}.25 seconds.\n\n" for n in range(1, between + 1))
    read = check(TITLE + as_differences(figures).replace("\n\n", "\n\n" + filler, 1))
    assert any(f.verdict == "correct" and f.printed == figures[1] for f in read.results) == is_read


@pytest.mark.parametrize(("extra", "is_read"), [(0, True), (14, False)])
def test_of_many_attributes_one_fits_by_chance(check, extra, is_read):
    rng = random.Random(3)
    columns = [[f"col{n}", *rng.choices("uvw", k=16)] for n in range(4 + extra)]
    labels = ["class", *"YYYYYYYYYNNNNNNN"]

    def split(column):
        pairs = list(zip(column, labels, strict=True))
        return [[pairs.count((value, c)) for c in "YN"] for value in set(column[1:])]

    figures = [f"{gain(split(column)):.4f}" for column in columns[:4]]
    lines = "".join(f"winst ~ {figure}\n\n" for figure in figures)
    read = check(TITLE + pipe_table(list(zip(*columns, labels, strict=True))) + lines)
    assert any(f.verdict == "correct" for f in read.results) == is_read
