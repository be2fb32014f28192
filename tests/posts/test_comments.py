import pytest

from tests.posts.reports import PLANT_ROWS, PLANTS, WEATHER
from verify.errors import InputError

SLIP = "Gain(Wind) = 0.084"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{SLIP} <!-- verify: ignore -->", "post.md"),
        (f"<!-- verify: ignore, for the reader to find -->\n{SLIP}", "post.md"),
        (f"[//]: # (verify: ignore)\n\n{SLIP}", "post.md"),
        (f"{SLIP} [verify: ignore]", "post.txt"),
        (f"{SLIP} % verify: ignore", "post.tex"),
        (f"<!-- verify: off -->\n\nSome words.\n\n{SLIP}\n\n<!-- verify: on -->", "post.md"),
    ],
)
def test_a_comment_silences_one_figure_and_not_the_next(check, text, name):
    read = check(f"{WEATHER}{text}\n\nGain(Temperature) = 0.092\n", name)
    assert read["0.084"].codes == ("silenced",)
    assert read.wrong + read.asked == ["0.092"]


def test_a_comment_shown_as_code_is_only_an_example(check):
    assert check(f"{WEATHER}{SLIP} `<!-- verify: ignore -->`").wrong == ["0.084"]


def test_a_comment_names_the_table_and_the_node(check):
    read = check("<!-- verify: table=weather node=outlook=sunny -->\n\n" + SLIP)
    assert (read["0.084"].right, read["0.084"].node) == ("0.020", ("outlook=sunny",))


def test_a_node_is_of_the_table_above(check):
    read = check(PLANTS + '<!-- verify: node="light=dim" -->\n\nGain(soil) = 0.131')
    assert read["0.131"].right == "0.311"


def test_a_comment_names_a_file_beside_the_post(check, saved):
    saved("\n".join(map(",".join, PLANT_ROWS)), "plants.csv")
    read = check("<!-- verify: table=plants.csv -->\n\nGain(soil) = 0.094")
    assert read["0.094"].right == "0.049"


def test_no_table_leaves_the_arithmetic(check):
    read = check(f"{WEATHER}<!-- verify: table=none -->\n\n{SLIP}\n\nGain = 0.94 - 0.50 = 0.54")
    assert read.wrong == ["0.54"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("ignor", "ignore"),
        ("table=wether", "weather"),
        ("table=../plants.csv", "lies outside"),
        ("table=weather node=outlook=foggy", "is no node of weather"),
        ("node=root", "no table is printed above"),
    ],
)
def test_a_comment_that_cannot_be_followed_is_refused_with_its_line(check, words, message):
    with pytest.raises(InputError, match=f"comment at line 2: .*{message}"):
        check(f"Entropy\n<!-- verify: {words} -->\n{SLIP}")
