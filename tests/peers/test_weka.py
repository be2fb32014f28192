import subprocess

import pytest

import verify
from tests.oracle.test_rule_sets import NOISY
from tests.peers import trials
from tests.peers.weka import JAR
from verify.data.writers import to_arff


def test_id3_raises_no_false_alarm(weka, tmp_path):
    tally = trials.weka_trials(weka, "Id3", range(40), tmp_path)
    assert not tally.alarms
    assert tally.verdicts["tied"]


@pytest.mark.parametrize(("options", "count"), [("", 60), ("-U", 10), ("-S -C 0.1 -M 1", 10)])
def test_j48_raises_no_false_alarm_and_is_our_tree(weka, tmp_path, options, count):
    tally = trials.weka_trials(weka, f"J48 {options}".strip(), range(count), tmp_path)
    assert (tally.alarms, tally.different) == ([], [])
    assert options or tally.reasons["raised"]


def test_no_false_alarm_on_generated_tables(weka, tmp_path):
    assert not trials.generated_weka_trials(weka, 80, tmp_path).alarms


def test_j48_is_our_tree_on_the_bundled_tables(weka):
    assert trials.bundled_differences(weka) == []


@pytest.mark.parametrize(
    "rule",
    [
        {"mdl_correction": False},
        {"mean_gain_filter": False},
        {"min_weight": 1},
        {"many_values": None},
        {"threshold": "midpoint"},
        {"subtree_raising": False},
    ],
    ids=str,
)
def test_each_convention_is_needed_and_is_named_when_left_out(weka, tmp_path, rule):
    for seed in range(400):
        arff = trials.random_arff(seed, plain=False)
        if arff.count("\n") < 60:
            judgement = verify.judge(
                weka.run("J48", arff), trials.load_arff(arff, tmp_path), **rule
            )
            if not judgement.ok:
                assert f"{next(iter(rule))}=" in str(judgement).split("\n", 1)[1]
                return
    pytest.fail("no table needed it")


def test_pruning_changes_the_tree_that_the_rule_set_tests_use(weka):
    table = verify.load(*NOISY)
    pruned, unpruned = (weka.run(options, to_arff(table)) for options in ("J48", "J48 -U"))
    assert trials.same_tree(verify.grow(table, "j48"), pruned)
    assert trials.same_tree(verify.grow(table, "j48", error_pruning=False), unpruned)
    assert not trials.same_tree(verify.grow(table, "j48"), unpruned)


def test_a_raised_cut_whose_midpoint_doubles_rounded_down(tmp_path):
    """As Weka 3.9.7 printed it. The midpoint is the table's 0.00012, but falls just below it."""
    printed = """J48 pruned tree

a0 <= 0.00014
|   a0 <= 0.00011: c0 (11.0/3.0)
|   a0 > 0.00011: c1 (6.0/3.0)
a0 > 0.00014: c2 (13.0/7.0)
"""
    table = trials.load_arff(trials.random_arff(344, plain=False), tmp_path)
    assert verify.judge(printed, table, strict=True).ok
    assert not verify.judge(printed.replace("0.00011", "0.00005"), table).ok


def test_the_whole_output_of_the_command_line(weka, tmp_path):
    (path := tmp_path / "melon.arff").write_text(to_arff(verify.load("watermelon-2.0a")), "utf-8")
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", JAR, "weka.classifiers.trees.J48"]
    printed = subprocess.check_output([*command, "-M", "1", "-t", path], encoding="utf-8")
    judgement = verify.judge(printed, path, strict=True)
    assert (judgement.ok, judgement.rules.min_weight) == (True, 1)
