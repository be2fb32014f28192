"""What each format shows of proofs, questions and a class's answers."""

import csv
import io
import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from tests.checking.claiming import report
from tests.checking.running import CLEAN, POST, run, save
from verify.api.checks import audit_file, render
from verify.checking import claims as said
from verify.checking.checker import check_source
from verify.checking.findings import Audit, Cause, Finding, Verdict, Why
from verify.checking.problems import group_problems
from verify.formulas.parsing import parse_chain
from verify.formulas.syntax import Number, Place
from verify.reports.checking.excerpts import extent
from verify.trees.quantities import Quantity

FOR_PEOPLE = ["text", "md", "html", "github"]
WEATHER = said.Setting(verify.load("weather"))
SUNNY = (said.Condition("outlook", "in", ("sunny",)),)
DOUBTFUL = """version = 1
data = "weather"
claims = [{ entropy = 0.940 }, { doubt = "node-uncertain", attribute = "wind", gain = 0.084 }]
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def number(text, line, column):
    places = len(text.partition(".")[2]) or None
    return Number(text, Fraction(text), places, place=Place(line, column))


def questioned(file="post.md", origin="recognised", doubt=said.Doubt.NODE):
    """A post whose one figure is taken, on a guess, for a gain under outlook=sunny."""
    about = said.Subject(WEATHER, Quantity.GAIN, SUNNY, "wind")
    steps = (number("0.048", 1, 14),)
    claim = said.Calculation(place=Place(1), steps=steps, subject=about)
    tables = (said.TableUse(WEATHER.table, origin, Place(1)),)
    source = said.Source(file, (claim,), tables=tables, text="Gain(wind) = 0.048\n")
    (error,) = check_source(source).findings
    question = Finding(
        claim=claim,
        place=error.place,
        verdict=Verdict.UNCHECKED,
        printed=error.printed,
        doubt=doubt,
        suspicion=error,
    )
    return Audit(source, (question,), ())


def audit_of(text, *findings):
    return Audit(said.Source("post.md", (), text=text), findings, group_problems(findings, {}))


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_a_question_has_its_assumption_its_value_and_a_way_to_settle_it(form):
    text = render([questioned()], form, "en")
    assert "if it is the gain of wind at outlook=sunny, it should be 0.020" in text
    assert "verify: table=weather node=" in text
    assert "1 question" in text


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_a_question_that_goes_back_to_its_own_working_names_the_term(form):
    claim = 'doubt = "node-uncertain", attribute = "wind", gain = "0.971 - 0.892 = 0.079"'
    text = report(claim, data="weather").render(form)
    assert "entropy at the root: 0.971 should be 0.940" in text
    assert "follows from line 1" not in text


def test_a_question_in_json():
    (finding,) = json.loads(render([questioned()], "json", "en"))["findings"]
    keys = "verdict", "suspect", "right", "proof", "page", "node"
    assert [finding[key] for key in keys] == [
        *("unchecked", True, "0.020", None, None),
        ["outlook=sunny"],
    ]


def test_a_question_is_a_warning_on_github():
    first = render([questioned()], "github", "en").splitlines()[0]
    assert first.startswith("::warning file=post.md,title=question,line=1,col=14::")


@pytest.mark.parametrize("file", ["post.md", "post.txt", "post.tex", "post.html"])
def test_the_comments_that_are_advised_do_settle_the_question(file):
    advice = json.loads(render([questioned(file)], "json", "en"))["findings"][0]["advice"]
    comment, ignore = re.fullmatch(
        "if so, put (.*) above its paragraph .*; if not, add (.*) to .*", advice
    ).groups()
    (finding,) = verify.check(save(file, f"{comment}\n\nGain(wind) = 0.048\n")).findings
    assert (finding.verdict, finding.right) == ("wrong", "0.020")
    silenced = verify.check(save(file, f"{comment}\n\nGain(wind) = 0.048 {ignore}\n"))
    assert [(f.verdict, f.suspect) for f in silenced.findings] == [("unchecked", False)]


def test_a_question_about_the_table_asks_for_it():
    assert "--data weather" in render([questioned(doubt=said.Doubt.NO_TABLE)], "text", "en")


@pytest.mark.parametrize("form", FOR_PEOPLE)
@pytest.mark.parametrize(("lang", "clean"), [("en", "nothing wrong"), ("zh", "没有错误")])
def test_a_report_with_a_question_never_says_that_nothing_is_wrong(form, lang, clean):
    assert clean in verify.check(save("clean.md", CLEAN)).render(form, lang).lower()
    assert clean not in verify.check(save("c.toml", DOUBTFUL)).render(form, lang).lower()


@pytest.mark.parametrize("form", FOR_PEOPLE)
@pytest.mark.parametrize(("lang", "clean"), [("en", "nothing wrong"), ("zh", "没有错误")])
def test_a_report_on_nothing_never_says_that_nothing_is_wrong(form, lang, clean):
    checked = verify.check(save("a.md", "A decision tree has a gain of 0.123 somewhere.\n"))
    assert not checked.ok
    assert clean not in checked.render(form, lang).lower()


def test_a_clean_report_says_at_once_what_it_left_out():
    checked = verify.check(save("a.md", CLEAN + "\nThe gain is 0.123.\n"))
    assert checked.render().split("\n")[0].endswith("checked, but 1 more was not checked.")


def test_questions_fail_only_when_strict():
    save("c.toml", DOUBTFUL)
    assert (run("c.toml").exit_code, run("c.toml", "--strict").exit_code) == (0, 1)
    assert run(save("clean.md", CLEAN), "--strict").exit_code == 0
    assert (verify.check("c.toml").ok, verify.check("c.toml", strict=True).ok) == (True, False)
    assert [(f.printed, f.right) for f in verify.check("c.toml").questions] == [("0.084", "0.048")]


@pytest.mark.parametrize("form", FOR_PEOPLE)
@pytest.mark.parametrize(
    ("claim", "proof"),
    [("entropy = 0.5", "the table “weather”"), ('arithmetic = "1 + 2 = 4"', "the arithmetic at")],
)
def test_an_accusation_says_what_it_rests_on(form, claim, proof):
    assert re.search(f"ests on\\W+{proof}", report(claim, data="weather").render(form))


def test_a_proof_in_json():
    checked = report("entropy = 0.940", 'arithmetic = "1 + 2 = 4"', data="weather")
    proofs = [finding["proof"] for finding in json.loads(checked.render("json"))["findings"]]
    assert proofs == [None, {"kind": "arithmetic", "lines": [2]}]


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_an_error_against_the_post_s_own_counts(form):
    claim = said.Calculation(place=Place(2), steps=(), grounds=said.Grounds((1,)))
    error = Finding(
        claim=claim,
        place=Place(2, 9),
        verdict=Verdict.WRONG,
        basis="counts",
        printed="0.918",
        right=("0.811",),
        counts=((3, 1),),
        quantity=Quantity.ENTROPY,
    )
    text = render([audit_of("3 yes, 1 no\nentropy 0.918\n", error)], form, "en")
    assert "entropy of the counts (3, 1): 0.918 should be 0.811" in text
    assert "own counts, at line 1" in text


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_an_error_without_a_value_offers_none(form):
    error = Finding(
        claim=said.Calculation(place=Place(1), steps=(), name="Gini"),
        place=Place(1, 8),
        verdict=Verdict.WRONG,
        basis="arithmetic",
        printed="1.68",
        causes=(Cause(Why.IMPOSSIBLE),),
    )
    audit = audit_of("Gini = 1.68\n", error)
    assert "Gini: 1.68 cannot be right" in render([audit], form, "en")
    assert json.loads(render([audit], "json", "en"))["findings"][0]["right"] is None


@pytest.mark.parametrize("form", [*FOR_PEOPLE, "json"])
def test_a_slip_under_a_right_result_says_that_the_result_stands(form):
    checked = report('attribute = "wind", gain = "0.940 - 0.829 = 0.048"', data="weather")
    text = checked.render(form)
    assert "a slip in the working, where 0.829 should be 0.892; the result, 0.048, stands" in text
    assert form == "json" or "the working slips" not in text


@pytest.mark.parametrize("form", ["text", "md", "html"])
def test_the_change_of_the_tree_is_said_first(form):
    text = verify.check(save("post.md", POST), "weather").render(form).rpartition("<body>")[2]
    assert "at the root the best split is outlook, not humidity" in "".join(text.split("\n")[:3])


def test_what_only_follows_looks_different_in_every_format():
    checked = verify.check(save("post.md", POST), "weather")
    lines = {
        form: next(line for line in checked.render(form).split("\n") if "0.015 should be" in line)
        for form in FOR_PEOPLE
    }
    assert ": follows: " in lines["text"]
    assert lines["md"].startswith("- ↳")
    assert re.search('<mark class="follows"[^>]*>0.015<', lines["html"])
    assert 'class="wrong"' not in lines["html"]
    assert lines["github"].startswith("::notice")
    assert [f.mistake for f in checked.findings if f.printed == "0.015"] == [None]


def test_the_terminal_folds_many_mistakes_and_verbose_unfolds_them():
    checked = report(*(f'arithmetic = "{n} + 1 = 0"' for n in range(9)))
    assert checked.render().count("error[") == 1
    assert all(f"0 should be {n + 1}" in checked.render() for n in range(9))
    assert checked.render(verbose=True).count("error[") == 9


def test_the_page_puts_each_explanation_beside_its_line_and_folds_long_quiet_stretches():
    page = verify.check(save("post.md", "filler\n" * 40 + POST), "weather").render("html")
    (line,) = (line for line in page.split("\n") if 'id="f0-51"' in line)
    assert re.search('<mark class="wrong".*<aside>.*Rests on', line)
    (folded,) = re.findall("<details>.*?</details>", page, flags=re.S)
    assert "filler" in folded
    assert "<mark" not in folded


def test_rounds_subtrees_and_predictions_are_named():
    claims = "round = 2, loss = 0.5", "round = 1, row = 3, predicted = 9.99"
    text = report(*claims, data="li-hang-8.2", top='rules = "cart-regression"').render()
    assert "squared loss (round 2): 0.5 should be 0.8" in text
    assert "value predicted for x=3 (round 1): 9.99 should be 6.24" in text


def test_github_gets_the_gravest_mistakes_of_all_files_first():
    save("a.md", "Entropy is a sum.\n\n" + "".join(f"H = 1.{n}5 + 1 = 0.25\n\n" for n in range(11)))
    lines = run("a.md", save("b.md", POST), "--format", "github").stdout.splitlines()
    assert lines[0].startswith("::error file=b.md,title=miscount")
    assert sum(line.startswith("::error") for line in lines) == 12


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_a_sentence_that_says_a_thing_twice_is_listed_once(form):
    claims = [
        said.Choice(place=Place(1, n), setting=WEATHER, attributes=("wind",)) for n in (1, 21)
    ]
    source = said.Source("post.md", tuple(claims), text="Wind is best, so we wind up there.\n")
    text = re.sub('title="[^"]*"|<table.*</table>', "", render([check_source(source)], form, "en"))
    assert text.count("wind should be outlook") == 1


@pytest.mark.parametrize(
    "line",
    [
        "Sunny has «3 yes, 2 no». And so on",
        "- sunny: «5 days (3 yes, 2 no)» in all",
        "sunny: «3 positive and 2 negative» days",
        "sunny («yes: 3, no: 2») is mixed",
        "sunny [«3+, 2-»] is mixed",
        "晴天：«5个样本(3是,2否)»，于是",
    ],
)
def test_a_mark_takes_in_whole_counts(line):
    text = line.replace("«", "").replace("»", "")
    numbers = [number(m[0], 1, m.start() + 1) for m in re.finditer(r"\d", text)]
    total = numbers[0] if len(numbers) == 3 else None
    counts = ("yes", numbers[-2]), ("no", numbers[-1])
    claim = said.Counts(place=Place(1), setting=WEATHER, node=SUNNY, counts=counts, total=total)
    (finding,) = check_source(said.Source("post.md", (claim,), text=text)).findings
    start, end = extent(finding, text)
    assert f"{text[:start]}«{text[start:end]}»{text[end:]}" == line


@pytest.mark.parametrize("written", [r"\frac{5}{7}", r"\tfrac57"])
def test_a_mark_takes_in_a_whole_fraction(written):
    text = f"p = {written} here"
    top, bottom = (number(digit, 1, text.index(digit) + 1) for digit in "57")
    fraction = replace(parse_chain("5/7")[0], top=top, bottom=bottom)
    claim = said.Calculation(place=Place(1), steps=(fraction,))
    finding = Finding(claim=claim, place=top.place, verdict=Verdict.WRONG, expr=fraction)
    assert text[slice(*extent(finding, text))] == written


@pytest.fixture
def answers():
    right = "Gain(S, outlook) = 0.247\n\nOutlook has the highest gain, so it is the root.\n"
    save("answers/ann.md", right)
    save("answers/bo.md", POST)
    save("answers/=1+1.md", "Entropy(S) = 0.940\n")
    save("answers/李明.docx", "PK")
    Path("answers/cy.md").write_bytes(bytes(range(256)))
    return "answers", "--data", "weather"


def test_marking_ends_with_a_row_for_each_file(answers):
    rows = [re.split(" {2,}", row) for row in run(*answers).stdout.splitlines()[-5:]]
    assert [row[:5] for row in rows[:3]] == [
        ["answers/=1+1.md", "0", "0", "0", "not found"],
        ["answers/ann.md", "0", "0", "0", "right"],
        ["answers/bo.md", "1", "2", "0", "wrong"],
    ]
    assert [(row[0], row[1][:8]) for row in rows[3:]] == [
        ("answers/cy.md", "not read"),
        ("answers/李明.docx", "not read"),
    ]


def test_marks_as_csv_keep_names_as_text(answers, monkeypatch):
    monkeypatch.chdir("answers")
    run(".", *answers[1:], "-o", "../marks.csv")
    content = Path("../marks.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["file"] for row in rows] == ["'=1+1.md", "ann.md", "bo.md", "cy.md", "李明.docx"]
    keys = "own mistakes", "follow", "root", "chosen"
    assert [rows[2][key] for key in keys] == ["1", "2", "wrong", "humidity"]


def test_the_root_that_is_shown_is_the_one_that_was_marked():
    marks = report('choice = "wind"', 'choice = "outlook"', data="weather").render("csv")
    assert ",wrong,wind," in marks


def test_the_marks_are_in_the_order_of_a_class_list_and_lose_no_photograph():
    save("in/s10.md", CLEAN + "\n![my tree](tree.png)\n")
    for name in ("S2.md", "s9.JPG", "tree.png"):
        save(f"in/{name}", CLEAN)
    marks = run("in", "--data", "weather", "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(marks)))
    assert [(row["file"], row["note"][:8]) for row in rows] == [
        ("in/S2.md", ""),
        ("in/s9.JPG", "not read"),
        ("in/s10.md", ""),
    ]
    assert "s9.JPG" not in run("in").stdout


def test_positions_in_json_count_through_all_files():
    audits = [audit_file(Path(save(name, POST))) for name in ("a.md", "b.md")]
    findings = json.loads(render(audits, "json", "en"))["findings"]
    links = [(f["file"], findings[cause]["file"]) for f in findings for cause in f["follows"]]
    assert set(links) == {("a.md", "a.md"), ("b.md", "b.md")}


def test_x_and_y_are_a_table():
    data = [["a"], ["a"], ["b"], ["b"]], ["yes", "yes", "yes", "no"]
    save("c.toml", "version = 1\nclaims = [{ entropy = 0.811 }, { gini = 0.5 }]")
    assert [f.right for f in verify.check("c.toml", data).findings] == [None, "0.4"]


@pytest.mark.parametrize("form", ["text", "md", "csv"])
def test_a_chinese_report_has_no_english(form):
    claims = (
        'node = "纹理=清晰", counts = [6, 3]',
        'attribute = "色泽", gain = 0.9',
        'choice = "色泽"',
    )
    text = report(*claims, 'doubt = "node-uncertain", gini = 0.3').render(form, "zh", verbose=True)
    text = re.sub(r"\S*claims.toml|\[[a-z-]+\]|</?\w+>", "", text)
    assert set(re.findall("[A-Za-z]{2,}", text)) <= {"watermelon", "Gain", "log", "doubt"}


def test_a_definition_is_questioned_with_a_counterexample():
    text = "Entropy is defined as $H(D) = \\sum_{k=1}^K p_k \\log_2 p_k$.\n"
    (question,) = verify.check(save("post.md", text)).questions
    assert "if it defines the entropy, it should be Ent(D) = −Σ" in question.message
    assert question.causes == (
        "for the class counts (4, 6) it gives -0.9710, where the usual formula gives 0.9710",
    )
    assert "--data" not in question.advice
