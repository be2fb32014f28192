"""Real R: its fits pass, spoilt ones do not, and our own rpart trees are its trees."""

import re

import pytest

import verify
from tests.peers import rpart_trials
from tests.peers.rpart_models import random_problem
from tests.peers.rpart_trials import written

AGES = ["25-34", "35-44", "45-54", "55-64", "65-74", "75+"]


def fitted(r, data, call, change="", **options):
    """The table, the printout and the export of a fit of one of R's own data sets."""
    code = f'd <- {data}; write.csv(d, "own.csv", row.names = FALSE); fit <- {call}\n{change}\n'
    texts = written(r, code)
    return verify.load(r.folder / "own.csv", **options), *texts


def wrong(judgement):
    findings = (finding for node in judgement.failures for finding in node.findings)
    return [finding for finding in findings if finding.verdict == "wrong"]


def test_random_fits_pass_and_their_faults_are_caught(r):
    for trials in rpart_trials.random_trials(
        r, [*range(20), 186, 239, 379, 462, 765, 950, 984]
    ).values():
        assert (trials.right.alarms, trials.missed, trials.right.undecided) == ([], [], 0)
        assert min(trials.altered, trials.withheld) >= 20


def test_a_cut_that_prints_like_its_neighbours_is_not_taken_for_them(r):
    problem = random_problem(379)
    table = problem.save(r.folder)
    assert verify.judge(written(r, problem.fit())[0], table).ok


def test_our_own_tree_and_predictions_are_rs(r):
    outcomes = [rpart_trials.grows_alike(r, random_problem(seed)) for seed in range(30)]
    assert False not in outcomes
    assert outcomes.count(True) >= 15


@pytest.mark.parametrize(
    ("data", "call", "options"),
    [
        ("iris", "rpart(Species ~ ., d)", {}),
        ("airquality", "rpart(Ozone ~ ., d)", {"target": "Ozone"}),
        ("cu.summary", "rpart(Reliability ~ ., d)", {"target": "Reliability"}),
        ("mtcars", "rpart(am ~ ., d)", {"target": "am"}),
        ("mtcars", 'rpart(am ~ ., d, method = "class")', {"target": "am"}),
        ("mtcars", "rpart(factor(am) ~ factor(cyl) + factor(gear), d)", {"target": "am"}),
        ("transform(iris[1:2], big = iris[[3]] > 4)", 'rpart(big ~ ., d, method = "class")', {}),
        ("esoph[c(1, 4)]", "rpart(ncases ~ ., d)", {"ordinal": {"agegp": AGES}}),
        ("kyphosis", "rpart(Kyphosis ~ . - Start, d, minsplit = 50)", {"target": "Kyphosis"}),
    ],
)
def test_rs_own_data_sets(r, data, call, options):
    table, printout, export = fitted(r, data, call, **options)
    for text in (f"> fit <- {call}\n> fit\n{printout}", export):
        judgement = verify.judge(text, table)
        assert judgement.ok, judgement
        assert judgement.complete
        assert len(judgement.nodes) == 2 * printout.count(" *\n") - 1


@pytest.mark.parametrize(
    "call",
    [
        "rpart(Temp ~ ., d, cp = 0.001, minsplit = 6)",
        "rpart(Temp ~ ., d, maxdepth = 2)",
        "prune(rpart(Temp ~ ., d), cp = 0.05)",
    ],
)
def test_limits_that_a_printout_hides_are_read_off_unless_they_are_given(r, call):
    table, printout, export = fitted(r, "airquality[1:90, ]", call, target="Temp")
    assert verify.judge(export, table).ok
    assert (judgement := verify.judge(printout, table)).ok
    assert "read off" in str(judgement)
    assert verify.judge(printout, table, cp=0.01, min_split_rows=20, max_depth=30).failed


def test_a_narrower_formula_fails_and_is_named(r):
    table, printout, _ = fitted(
        r, "kyphosis", "rpart(Kyphosis ~ Age + Number, d)", target="Kyphosis"
    )
    judgement = verify.judge(printout, table)
    assert wrong(judgement)[0].better.column.name == "Start"
    assert "if it is called with ~ Number" in str(judgement)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ('fit$splits[1, "improve"] <- fit$splits[1, "improve"] * 1.000001', "its improve"),
        ("fit$frame$complexity[2] <- fit$frame$complexity[2] * 1.001", "its complexity"),
        ('fit$splits[6, "improve"] <- 0.9', "agreement of its surrogate"),
        ("fit$frame$yval[3] <- fit$frame$yval[3] + 1e-7", "Its value is"),
        (
            "fit$control$cp <- 0.2; fit$cptable <- fit$cptable[1:2, ]; fit$cptable[2, 1] <- 0.2",
            "pruning makes it a leaf",
        ),
    ],
)
def test_what_only_the_export_states_is_checked(r, change, said):
    table, _, export = fitted(r, "airquality", "rpart(Ozone ~ ., d)", change, target="Ozone")
    judgement = verify.judge(export, table)
    assert judgement.failed
    assert said in str(judgement)
    assert judgement.report("md", "zh")


@pytest.mark.parametrize(
    ("fault", "kind"),
    [("fit$splits[, 'index'] <- fit$splits[, 'index'] + 1e-9", "threshold"),
     ("fit$control$usesurrogate <- 0", "missing")],
)  # fmt: skip
def test_a_right_tree_that_is_walked_wrongly(r, fault, kind):
    walker = f"assign('predict', \\(fit, ...) {{ {fault}; stats::predict(fit, ...) }}, globalenv())"
    try:
        table, _, export = fitted(r, "airquality", "rpart(Temp ~ ., d)", walker, target="Temp")
    finally:
        r.run("rm(predict, envir = globalenv())")
    assert [finding.probe for finding in wrong(verify.judge(export, table))] == [kind]
    assert verify.judge(export, table, predictions=False).ok


@pytest.mark.parametrize(
    ("argument", "name"),
    [("parms = list(prior = c(0.5, 0.5))", "prior"), ("cost = 3:1", "cost"),
     ("parms = list(loss = matrix(c(0, 2, 1, 0), 2))", "loss")],
)  # fmt: skip
def test_what_is_not_modelled_neither_passes_nor_fails(r, argument, name):
    call = f"rpart(Kyphosis ~ ., d, {argument})"
    table, printout, export = fitted(r, "kyphosis", call, target="Kyphosis")
    for text in (export, f"fit <- {call}\n{printout}"):
        judgement = verify.judge(text, table)
        assert (judgement.ok, judgement.failed) == (False, False)
        assert name in str(judgement)


def test_a_computed_term_is_judged_on_the_frame_that_the_refusal_names(r):
    call = "rpart(log(Ozone) ~ sqrt(Solar.R) + I(Wind / 2) + factor(Month), d)"
    table, printout, export = fitted(r, "airquality", call, target="Ozone")
    with pytest.raises(verify.InputError, match="works out") as refusal:
        verify.judge(export, table)
    advice = re.search(r"write\.csv\(.*\)", str(refusal.value))[0]
    r.run(f"data <- d <- airquality; fit <- {call}; {advice}")
    table = verify.load(r.folder / "data.csv", target="log(Ozone)")
    assert verify.judge(export, table).ok
    assert verify.judge(printout, table).ok


def test_an_export_that_is_cut_short_or_of_another_target_is_refused(r):
    table, _, export = fitted(r, "kyphosis", "rpart(Kyphosis ~ ., d)", target="Kyphosis")
    lines = export.splitlines()
    for kept in range(2, len(lines) - 1, 3):
        with pytest.raises(verify.InputError, match="incomplete"):
            verify.judge("\n".join(lines[:kept]), table)
    with pytest.raises(verify.InputError, match="--target Kyphosis"):
        verify.judge(export, r.folder / "own.csv")
    assert verify.judge(export.replace("\n", "\r\n"), table).ok
