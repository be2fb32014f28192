"""The page of runs is what the real programs print, and agrees with what the post says."""

from tests.peers import post_002

PAGE = post_002.PAGE.read_text(encoding="utf-8")


def test_weka_s_runs(weka):
    assert post_002.weka_sections(weka) in PAGE


def test_scikit_learn_s_runs():
    assert post_002.sklearn_sections() in PAGE


def test_the_post_s_figures():
    for figure in ("has 17 branches", "misclassifies 2 of its 17", " 6 2 | a = 是\n 0 9 | b = 否"):
        assert figure in PAGE
    assert PAGE.count(" follows the ") == 5
