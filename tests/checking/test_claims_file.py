from pathlib import Path

import pytest

import verify
from tests.checking.claiming import report, result
from verify.api.checks import audit_file
from verify.checking.claims_file.writer import claims_text
from verify.reports.formulas import formula, plain

EXAMPLES = Path(__file__).parents[2] / "worked_examples"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('attribute = "色择", gain = 0.1', "Did you mean '色泽'. Choose from: 色泽, 根蒂"),
        ("gains = 0.1", "Did you mean 'gain'"),
        ("information_gain = 0.1", "Did you mean 'gain'"),
        ("gain = 0.1", "needs an attribute. Choose from: 色泽"),
        ('node = "色泽=红", entropy = 1', "Choose from: 青绿, 乌黑, 浅白"),
        ('node = "颜色=红", entropy = 1', "unknown attribute '颜色'"),
        ('node = "青绿", entropy = 1', "is not a node"),
        ('node = "色泽<=1", entropy = 1', "色泽 is nominal"),
        ('attribute = "色泽", entropy = 1', "takes no attribute"),
        ("entropy = 1, gini = 0.5", "entropy and gini"),
        ('node = "色泽=青绿"', "does not say what was printed"),
        ("rows = [18]", "unknown row '18'"),
        ('leaf = "好"', "Choose from: 是, 否"),
        ('pruning = "both", accuracy = 1', "'pre', 'post'"),
        ("confusion = [[1, 2]]", "a row and a column for each of: 是, 否"),
        ("entropy = 1, round = 0", "round must be at least 1"),
        ('leaf = "是", pure = "very"', "pure takes true or false"),
        ("counts = 3", "counts does not take 3"),
        ("entropy = true", "entropy takes text or a number"),
        ('entropy = "1 +"', "claim 2"),
        ("counts = [1e999999999]", "digits"),
    ],
)
def test_a_mistake_names_the_claim_and_the_choices(claim, message):
    with pytest.raises(verify.InputError, match=message) as error:
        report("entropy = 0.998", claim)
    assert "claim 2 (line 2)" in str(error.value)


def test_all_mistakes_are_reported_at_once():
    with pytest.raises(verify.InputError) as error:
        report("gain = 1", "entropy = 1", "rows = [99]")
    assert len(str(error.value).splitlines()) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('data = "weather"', "must start with version = 1"),
        ("version = 2", "this release reads version 1"),
        ("version = 1\nclaims = [{ counts = { 是 = 1 } }]", "need quotes"),
        ("version = 1\nclaims = [{ line = 1， entropy = 1 }]", "fullwidth comma"),
        ("version = 1\ndata = “weather”", "left double quotation mark"),
        ("version =\u00a01", "no-break space"),
        ("version = 1\nclaims = [{ entropy = .94 }]", "leading zero"),
        ("version = 1\nversion = 1", "(?s)line 2, .*given twice"),
        ('version = 1\nclaims = [{ entropy = "\\log 2" }]', "LaTeX in single quotes"),
        ('version = 1\ndata = "weather', "not closed"),
        ("version = 1\ndata = weather", "(?s)data = weather.*need quotes"),
        ("version = 1\nclaims = [", "still open"),
        ("version = 1\nboosting = { rate = 1 }", "Choose from: learning_rate"),
        ("version = 1\nboosting = { leaf_places = 99 }", "leaf_places must be at most 50"),
        ('version = "1"\nclaims = [{ entropy = 1 }]', "needs a table"),
        ('version = 1\ndata = "wether"\nclaims = [{ entropy = 1 }]', "weather"),
        ('version = 1\nrules = "c4.5"\nclaims = [{ entropy = 1 }]', "Did you mean 'c45'"),
        ("version = 1\nclaims = " + "[" * 5000, "too deeply"),
    ],
)
def test_faulty_files(tmp_path, text, message):
    (path := tmp_path / "claims.toml").write_text(text, encoding="utf-8")
    with pytest.raises(verify.VerifyError, match=message):
        verify.check(path)


def test_a_bare_decimal_keeps_its_digits():
    assert result('node = "色泽=浅白", entropy = 0.72').verdict == "correct"
    assert result('node = "色泽=浅白", entropy = 0.7200').printed == "0.7200"


def summary(path):
    return [(f.line, f.printed, f.verdict, f.value) for f in verify.check(path).findings]


@pytest.mark.parametrize(
    ("encoding", "ending"), [("gbk", "\r\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")]
)
def test_encodings_and_line_ends(tmp_path, encoding, ending):
    original = EXAMPLES / "post-003" / "claims.toml"
    text = original.read_text(encoding="utf-8").replace("\n", ending)
    (path := tmp_path / "claims.toml").write_bytes(text.encode(encoding))
    assert summary(path) == summary(original)


@pytest.mark.parametrize("name", ["post-000", "post-002", "post-004", "quinlan-1993", "han"])
def test_saved_claims_give_the_same_findings(tmp_path, name):
    original = EXAMPLES / name / "claims.toml"
    text = claims_text(audit_file(original), lambda expr: plain(formula(expr)))
    (path := tmp_path / "claims.toml").write_text(text, encoding="utf-8")
    assert summary(path) == summary(original)
