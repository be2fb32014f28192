import pytest

from tests.posts.reports import WEATHER
from verify.errors import LimitError
from verify.formulas.parsing import MAX_DIGITS, MAX_NESTING, MAX_TOKENS
from verify.posts.formats.document import MAX_TEXT

SLIP = "\n\nGain(Temperature) = 0.092\n"


@pytest.mark.parametrize(
    "formula",
    [
        "1e999999999",
        "0." + "3" * (MAX_DIGITS + 1),
        "9^9^9^9",
        "(" * (MAX_NESTING + 1) + "1/2" + ")" * (MAX_NESTING + 1),
        "-" * 3000 + "1",
        r"\frac{1}{" * 2000 + "2" + "}" * 2000,
        " + ".join(["1/2"] * MAX_TOKENS),
    ],
    ids=["exponent", "digits", "power", "brackets", "signs", "fractions", "terms"],
)
def test_only_the_formula_past_a_limit_goes_unchecked(check, formula):
    read = check(f"{WEATHER}Gain = {formula} = 0.5{SLIP}")
    assert [(f.verdict, f.codes) for f in read.findings if f.line == 9] == [
        ("unchecked", ("past-limit",))
    ]
    assert read.wrong == ["0.092"]


def test_a_formula_at_the_limit_is_checked(check):
    nested = "(" * MAX_NESTING + "1/2" + ")" * MAX_NESTING
    assert check(f"Gain = {nested} = 0.7").wrong == ["0.7"]


def test_too_much_text_is_refused(check):
    with pytest.raises(LimitError, match="at most 2,000,000 characters"):
        check("Gain = 0.5\n" * (MAX_TEXT // 10))


def test_an_embedded_picture_is_no_text(check):
    picture = f"![](data:image/png;base64,{'A' * (MAX_TEXT + 1)})"
    assert check(WEATHER + picture + SLIP).wrong == ["0.092"]


def test_macros_that_call_themselves_end(check):
    macros = "\\newcommand{\\a}{" + "\\a " * 200 + "}\n\\a\n\n"
    assert check(macros + WEATHER + SLIP, "post.tex").wrong == ["0.092"]


@pytest.mark.parametrize("entry", ["epoch {}: entropy = {:.4f}", "Epoch {}/300\nentropy: {:.4f}"])
def test_a_training_log_is_listed_once_as_unchecked(check, entry):
    log = "\n".join(entry.format(n, 0.99 - n / 1000) for n in range(300))
    read = check(f"{WEATHER}Gain(Temperature) = 0.092\n\n```\n{log}\n```\n")
    assert (read.wrong, read.asked) == (["0.092"], [])
    assert [(f.line, f.codes) for f in read.findings if f.line > 9] == [(12, ("other-program",))]
