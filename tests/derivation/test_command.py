import json

import pytest
from click.testing import CliRunner

import verify
from tests.derivation.tables import HELD_OUT
from verify.cli import cli


def run(*arguments):
    return CliRunner().invoke(cli, ["derive", *map(str, arguments)], catch_exceptions=False)


def test_the_command_prints_what_the_function_gives():
    result = run(
        *("watermelon-2.0", "--rules", "c45", "--lang", "zh", "--base", "10", "--places", "4"),
        *("--validation", "4,5，8, 9,11-13", "--prune", "post", "--node", "2", "--carry"),
        *("--classify", "色泽=青绿,根蒂=蜷缩", "--classify", "纹理 = 清晰"),
    )
    expected = verify.derive(
        "watermelon-2.0",
        "c45",
        lang="zh",
        base=10,
        places=4,
        validation=HELD_OUT,
        prune="post",
        node=2,
        carry=True,
        classify={"色泽": "青绿", "根蒂": "蜷缩", "纹理": "清晰"},
    )
    assert (result.exit_code, result.stdout, result.stderr) == (0, str(expected), "")


@pytest.mark.parametrize(
    ("name", "start"),
    [("d.html", "<!DOCTYPE"), ("d.tex", "% !TeX"), ("d.svg", "<svg"), ("d.json", "{"), ("d", "# ")],
)
def test_the_suffix_chooses_the_format(name, start, tmp_path):
    assert run("weather", "--depth", 0, "-o", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_validation_from_a_file_and_values_with_commas(tmp_path):
    (tmp_path / "train.csv").write_text('size,y\n"1,5 m",p\n"1,5 m",p\nbig,q\n')
    (tmp_path / "test.csv").write_text("y,size\nq,big\np,big\nq,big\n")
    result = run(
        *(tmp_path / "train.csv", "--validation-file", tmp_path / "test.csv", "--prune", "pre"),
        *("--classify", "size=1,5 m", "--nominal", "size", "--format", "json"),
    )
    steps = json.loads(result.stdout)["steps"]
    assert steps["validation"]["accuracy"] == "2/3"
    assert steps["classification"]["row"] == {"size": "1,5 m"}


def test_a_share_may_be_a_percentage():
    shares = [run("weather", "--depth", 0, "--validation-share", s).stdout for s in ("0.3", "30%")]
    assert shares[0] == shares[1]
    assert "The validation rows are" in shares[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--validation 1 --validation-share 0.3", "give one of"),
        ("--validation ,", "names no rows"),
        ("--validation 0.3", "--validation-share"),
        ("--classify sunny", "NAME=VALUE"),
        ("--classify outlok=sunny", "Did you mean 'outlook'"),
        ("--classify outlook=sunny,windy=weak", "Did you mean 'wind'"),
        ("--classify outlook=sunny,outlook=rainy", "two values"),
        ("--base two", "base must be"),
        ("-o out.pdf", "cannot write .pdf"),
    ],
)
def test_refusals(arguments, message):
    result = run("weather", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_misspelt_value_of_a_new_row_gets_a_warning():
    result = run("weather", "--format", "text", "--classify", "outlook=suny,wind=?")
    assert result.exit_code == 0
    assert result.stderr.count("verify:") == 1
    assert "Did you mean 'sunny'" in result.stderr


def test_the_table_is_not_overwritten(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("a,y\nu,p\nv,q\n")
    assert run(table, "-o", table).exit_code == 2
    assert table.read_text() == "a,y\nu,p\nv,q\n"
