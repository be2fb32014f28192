"""Choices and leaves as students write them."""

import pytest

import verify

GAINS = "Gain(outlook) = 0.247\nGain(humidity) = 0.152\nGain(wind) = 0.048\n"
CHINESE = "Gain(D,纹理) = 0.381\nGain(D,脐部) = 0.289\nGain(D,触感) = 0.006\n"


def said_of(tmp_path, text, data="weather"):
    """The verdicts on what is not a figure."""
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    findings = verify.check(tmp_path / "a.txt", data).findings
    return [(f.printed, f.verdict) for f in findings if not f.printed[0].isdigit()]


@pytest.mark.parametrize(
    "line",
    [
        "Split on {}",
        "Root: {}",
        "root = {}",
        "=> root: {}",
        "Best gain is {} -> root.",
        "{} goes at the top.",
        "{} is the biggest so it wins.",
        "So I split on {}.",
        "so {} next",
        "{} wins.",
        "Root = {} (see above)",
    ],
)
@pytest.mark.parametrize(("name", "verdict"), [("outlook", "correct"), ("wind", "wrong")])
def test_a_choice_after_the_gains(tmp_path, line, name, verdict):
    assert said_of(tmp_path, GAINS + line.format(name)) == [(name, verdict)]


@pytest.mark.parametrize(
    "line",
    [
        "∴根节点为{}",
        "根结点：{}",
        "因此以“{}”为根结点。",
        "故按{}划分。",
        "按{}划分",
        "选{}",
        "所以选{}。",
    ],
)
@pytest.mark.parametrize(("name", "verdict"), [("纹理", "correct"), ("触感", "wrong")])
def test_a_choice_in_chinese(tmp_path, line, name, verdict):
    assert said_of(tmp_path, CHINESE + line.format(name), "watermelon-2.0") == [(name, verdict)]


@pytest.mark.parametrize(
    "rest",
    [
        "Split on temperature",
        "Split on wind:",
        "## Split on wind",
        "Split on wind\nSplitInfo = 0.985",
        "Split on wind\nweak: 6 yes, 2 no",
        "Now for the ratios.\nSplit on wind",
        "Root: wind, humidity, outlook",
        "Root: Gain(wind) = 0.048",
    ],
)
def test_a_line_that_may_announce_a_trial_is_no_choice(tmp_path, rest):
    assert said_of(tmp_path, GAINS + rest) == []


@pytest.mark.parametrize(
    ("node", "label", "verdicts"),
    [
        ("outlook = overcast", "yes", ["correct"]),
        ("outlook = overcast", "no", ["wrong"]),
        ("outlook = sunny, humidity = high", "yes", ["wrong"]),
        ("humidity = high", "yes", ["unchecked"]),  # It may lie under outlook = overcast.
        ("outlook != overcast", "no", ["correct"]),
        ("not outlook = overcast", "no", []),
        ("outlook = overcast or humidity = high", "no", []),
    ],
)
def test_a_leaf_is_wrong_only_if_no_row_there_has_its_class(tmp_path, node, label, verdicts):
    said = said_of(tmp_path, f"{GAINS}\n# Node: {node}\nLeaf: {label}\n")
    assert said == [(label, verdict) for verdict in verdicts]
