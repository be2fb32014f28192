"""How mistakes are counted, and which of them is blamed for another tree.

At the root of the weather table the gains are: outlook 0.247, humidity 0.152, wind 0.048 and
temperature 0.029 (Mitchell, section 3.4).
"""

import json

import pytest

from tests.checking.claiming import report

OVERCAST = 'node = "outlook=overcast", counts = { yes = 3, no = 1 }'
SUNNY = 'node = "outlook=sunny", counts = { yes = 3, no = 2 }'


def gain(attribute, figure):
    return f'attribute = "{attribute}", gain = "{figure}"'


def choice(attribute):
    return f'choice = "{attribute}"'


def mistakes(*claims):
    """The lines of each mistake, in the report's order, and whether it changes the tree."""
    found = {}
    for finding in report(*claims, data="weather").findings:
        if finding.mistake:
            lines, _ = found.setdefault(finding.mistake, (set(), finding.changes_tree))
            lines.add(finding.line)
    return [found[number] for number in sorted(found)]


def test_the_miscounts_of_one_split_are_one_mistake():
    other = 'node = "wind=weak", counts = { yes = 5, no = 3 }'
    assert mistakes(OVERCAST, SUNNY, other) == [({1, 2}, False), ({3}, False)]


def test_the_mistake_that_changes_the_tree_comes_first_and_alone():
    claims = gain("wind", "0.084"), gain("humidity", "0.412"), choice("humidity")
    assert mistakes(*claims) == [({2}, True), ({1}, False)]


def test_an_understated_best_score_is_to_blame():
    claims = gain("outlook", "0.047"), gain("humidity", "0.162"), choice("humidity")
    assert mistakes(*claims) == [({1}, True), ({2}, False)]


def test_two_mistakes_that_are_both_needed_are_both_to_blame():
    claims = gain("outlook", "0.190"), gain("humidity", "0.210"), choice("humidity")
    assert mistakes(*claims) == [({1}, True), ({2}, True)]


def test_two_mistakes_that_would_each_do_are_both_to_blame():
    claims = gain("outlook", "0.110"), gain("humidity", "0.310"), choice("humidity")
    assert mistakes(*claims) == [({1}, True), ({2}, True)]


def test_a_wrong_entropy_of_the_node_moves_all_gains_alike():
    # Wind and temperature are not scored, and their true gains exceed both of these.
    claims = "entropy = 0.704", gain("outlook", "0.704 - 0.694 = 0.010")
    assert mistakes(*claims) == [({1}, False)]


def test_a_wrong_entropy_is_not_blamed_for_what_a_miscount_does():
    claims = [
        "entropy = 0.950",
        OVERCAST,
        gain("outlook", "0.950 - (5/14*0.971 + 4/14*0.811 + 5/14*0.971) = 0.025"),
        gain("humidity", "0.950 - 0.788 = 0.162"),
        choice("humidity"),
    ]
    assert mistakes(*claims) == [({2}, True), ({1}, False)]


def test_a_small_slip_on_top_of_a_miscount_is_not_blamed():
    working = "0.940 - (5/14*0.971 + 4/14*0.811 + 5/14*0.971) = 0.940 - 0.935 = 0.005"
    claims = OVERCAST, gain("outlook", working), choice("humidity")
    assert mistakes(*claims) == [({1}, True), ({2}, False)]


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ([], [({1}, True)]),
        ([choice("outlook")], [({1}, False)]),
        ([choice("wind")], [({2}, True), ({1}, False)]),
    ],
)
def test_scores_that_the_source_passes_over_change_nothing(last, expected):
    assert mistakes(gain("humidity", "0.412"), *last) == expected


def test_a_score_after_the_choice_does_not_explain_it():
    claims = gain("humidity", "0.412"), gain("wind", "0.048"), choice("humidity")
    assert mistakes(*claims, gain("wind", "0.850")) == [({1}, True), ({4}, False)]


def test_a_wrong_choice_said_again_is_one_mistake():
    checked = report(choice("wind"), choice("wind"), data="weather")
    assert [(f.mistake, f.follows) for f in checked.findings] == [(1, ()), (None, (0,))]


def test_a_wrong_leaf_changes_the_tree():
    assert mistakes('node = "outlook=overcast", leaf = "no"') == [({1}, True)]


def test_every_format_counts_alike():
    checked = report(OVERCAST, SUNNY, gain("wind", "0.5"), choice("wind"), data="weather")
    file = json.loads(checked.render("json"))["files"][0]
    assert (file["mistakes"], file["follow"], file["root"]) == (2, 1, "wrong")
    for form in ("text", "md", "html", "github"):
        assert "2 mistakes, and 1 more figure or statement wrong" in checked.render(form)
    assert checked.render("md").count("\n### ") == checked.render("github").count("::error") == 2
    assert checked.render("csv").splitlines()[1].split(",")[1:5] == ["2", "1", "0", "wrong"]


@pytest.mark.parametrize(
    "score", ["gain_ratio = 0.549", "gini_index = 0.129", "conditional_entropy = 0.292"]
)
def test_each_measure_ranks_in_its_own_direction(score):
    assert mistakes(f'attribute = "humidity", {score}') == [({1}, True)]
