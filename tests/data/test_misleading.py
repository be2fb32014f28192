"""Tables that invite a wrong reading get the right one, or a question with its remedy."""

import datetime
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from click.testing import CliRunner

from tests.data.sample import cells, notes
from verify import InputError, grow, load
from verify.cli import cli
from verify.data.inference.roles import build_table
from verify.data.loader import load_cases

FOLDER = Path(__file__).parent / "misleading"
WEKA_EXAMPLES = sorted(Path("/usr/share/doc/weka/examples").glob("*.arff"))


def beside(name, values, classes="ppqqpq", first=None):
    rows = [f"{value},{label}" for value, label in zip(values, classes * 9, strict=False)]
    lines = [f"{name},kind", *rows]
    if first:
        lines = [f"{cell},{line}" for cell, line in zip([first, *"ab" * 30], lines, strict=False)]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("dash-means-no.csv", {"rash": list("xxx---"), "fever": list("x-xx--")}),
        ("letter-case.csv", {"colour": ["red"] * 3 + ["green"] * 3, }),
        ("letter-case.csv", {"ripe": ["yes"] * 3 + ["no"] * 3}),
        ("centred.md", {"a": list("xzx"), "c": list("yny")}),
        ("merged-header.xlsx", {"play": ["no", "no", "yes", "yes"]}),
        ("merged-cells.ods", {"a": list("xxzz")}),
        ("wide-space.arff", {"a": ["青　绿"] * 5 + ["x"] * 5}),
        ("nan.arff", {"a": [*range(1, 13), None]}),
        ("leading-space.arff", {" work": [" Private", " State-gov"] * 5}),
        ("dates.arff", {"d": [(18262 + day) * 86_400_000 for day in range(12)]}),
    ],
)  # fmt: skip
def test_read_rightly(file, expected):
    found = cells(load(FOLDER / file))
    assert {name: found[name] for name in expected} == expected


def test_a_few_chinese_words_in_gbk():
    assert load(FOLDER / "gbk-header.csv").attributes[0].name == "密度"


@pytest.mark.parametrize(
    ("file", "remedy", "root"),
    [
        ("na-region.csv", "--missing ''", "region"),
        ("nitric-oxide.csv", "--continuous NO", "NO"),
        ("inner-diameter.csv", "--continuous ID", "ID"),
        ("versions.csv", "--nominal ver", "ver"),
        ("no-header.csv", "--no-header --nominal x1", "x1"),
        ("big5.csv", "--encoding big5", "天氣"),
        ("cp1251.csv", "--encoding cp1251", "цвет"),
    ],
)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_asked_about(file, remedy, root, lang):
    command = ["derive", str(FOLDER / file), "--rules", "cart", "--format", "text", "--lang", lang]
    asked = CliRunner().invoke(cli, command)
    assert asked.exit_code == 2
    assert remedy.split()[0] in asked.stderr
    assert ("请" in asked.stderr) == (lang == "zh")
    settled = CliRunner().invoke(cli, [*command, *shlex.split(remedy)])
    assert settled.stdout.splitlines()[1].startswith(f"├─ {root} ")


@pytest.mark.parametrize(
    ("content", "advice", "remedy"),
    [
        (beside("k", ["steel", "-", "steel", "-"]), "--missing ''", {"missing": ""}),
        (beside("k", ["↑", "↓", "-", "↑"]), "--missing -", {"missing": "-"}),
        (beside("k", ["EMEA", "NA", "APAC", "NA"]), "--missing NA", {"missing": "NA"}),
        (beside("k", "uvuvu", classes=["alt", "null", "alt"]), "--missing ''", {"missing": ""}),
        (beside("k", ["yes", "NA", "NA", "yes"]), "--missing NA", {"missing": "NA"}),
        (beside("who,k", ["Al,x", "Bo,x", "Cy,y", "Di,y"]), "--ignore who", {"ignore": "who"}),
        ("x,1,2,3,4\ny,4.5,4.75,4.91,5.34\n", "transpose", {"header": False}),
        ("sky,sun,sun,fog,fog\nwind,low,high,low,high\nplay,no,no,yes,no\n",
         "transpose", {"header": True}),
        (beside("k", ["x", "", "x", ""], first="a0"), "fill them in", {"missing": ""}),
        (beside("k", ["a", "b", "?", "-", "a"]), "--missing '?'", {"missing": "?"}),
        (beside("k", ["a", "b", "缺失", "a"]), "--missing '缺失'", {"missing": "缺失"}),
        (beside("k", ["AA", "Aa", "aa", "AA"]), "--nominal k", {"nominal": "k"}),
        (beside("k", ["AABB", "aabb", "AABB"]), "--nominal k", {"nominal": "k"}),
        (beside("k", ["5 mW", "5 MW", "5 mW"]), "--nominal k", {"nominal": "k"}),
        (beside("k", ["Y", "y", "Y", "y"]) + "y,p\n" * 3, "--nominal k", {"nominal": "k"}),
        (beside("k", ["01", "01", "1", "1", "2"]), "--nominal k", {"nominal": "k"}),
        (beside("k", ["1.2", "1.3", "1.20"]), "--continuous k", {"continuous": "k"}),
        (beside("serum NO", [12, 55, 18, 70, 22, 64]), "--continuous", {"continuous": "serum NO"}),
        (beside("id", [17, 4, 9]), "--ignore id", {"ignore": "id"}),
        (beside("animal", ["ox", "cat", "dog", "eel", "hen", "bee"]), "--ignore", {"ignore": 0}),
        (beside("lot,k", [f"{n},{n % 2}" for n in range(1, 7)]), "--ignore lot", {"ignore": 0}),
        (beside("size", [*range(10, 17), *["unknown"] * 9]), "--missing", {"missing": "unknown"}),
        ("sky,play,count\nsun,no,3\nrain,yes,4\nsun,yes,1\n", "--weights", {"weights": "count"}),
        ("count,sky,play\n3,sun,no\n4,rain,yes\n1,sun,yes\n", "--weights", {"weights": "count"}),
        ("X,C1,C2\n0,5,40\n1,10,0\n2,0,1\n", "--counts C1,C2", {"counts": "C1,C2"}),
        ("sky,yes,no\nsun,2,3\nfog,4,0\nrain,3,2\n", "--target no", {"target": "no"}),
        (beside("k", "uvuvuv", classes=["25", "30", "46", "c. 45", "52", "23"]),
         "'c. 45' is not a number", {"nominal": "kind"}),
        ("sky,go,Notes\nsun,no,late\nfog,yes,ok\nfog,yes,ok\n", "--ignore", {"ignore": "Notes"}),
        ("class,size\na,big\nb,small\nb,tiny\n", "--target class", {"target": "class"}),
        (beside("k", "uvuvuv", classes="abcdef"), "--target kind", {"target": "kind"}),
        ("sky,kind\nsun,0.5\nsun,0.50\nrain,1\n", "--nominal kind", {"nominal": "kind"}),
        ("sky,wind,play\n" + "sun,weak,play\nrain,strong,stay\n" * 2, "--header", {"header": True}),
        ("rose,red,tall,flower\noak,green,short,tree\nfir,green,short,tree\nivy,green,short,vine\n",
         "--no-header", {"header": False, "ignore": 0}),
        ("bat,fur,yes,mammal\nowl,down,no,bird\ncod,scale,no,fish\n",
         "--no-header", {"header": False}),
    ],
)  # fmt: skip
def test_a_question_names_its_remedy(read, content, advice, remedy):
    with pytest.raises(InputError) as caught:
        read(content)
    assert advice in str(caught.value)
    assert len(read(content, **remedy)) >= content.count("\n") - 1


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["Sunny", "sunny", "rain", "SUNNY", "rain"], ["sunny", "sunny", "rain", "sunny", "rain"]),
        (["Very High", "Very high", "Very High", "Low"], ["Very High"] * 3 + ["Low"]),
        (["Y", "n", "N", "y", "Y", "N"], list("YNNYYN")),
        (["a", "**a**", "<b>a</b>", "b"], list("aaab")),
        (["*", "**", "***", "*", "*****"], ["*", "**", "***", "*", "*****"]),
        (["A", "A*", "A**", "A"], ["A", "A*", "A**", "A"]),
        (["weak.", "weak", "ｗeak", "b"], ["weak"] * 3 + ["b"]),
        (["青 绿", "青绿", "青绿", "乌黑"], ["青绿"] * 3 + ["乌黑"]),
        (["M", "F", "NA", "M"], ["M", "F", None, "M"]),
        (["YES", "NO", "NA", "NO"], ["YES", "NO", None, "NO"]),
        (["red", "blue", "-", "red"], ["red", "blue", None, "red"]),
        (["√", "—", "√", "—"], ["√", "—", "√", "—"]),
        (["+++", "-", "±", "-"], ["+++", "-", "±", "-"]),
        (["5", "5.0", "6", "7"], [5, 5, 6, 7]),
        (["5", "-", "?", "NA", "6"], [5, None, None, None, 6]),
    ],
)
def test_no_question_where_one_reading_is_plain(read, values, expected):
    assert cells(read(beside("k", values)))["k"] == expected


def test_a_mark_can_be_missing_in_one_column_only(read):
    text = "region,age,buy\nNA,30,yes\nEU,NA,no\nAS,40,no\n"
    with pytest.raises(InputError, match="give --missing age=NA"):
        read(text)
    found = cells(read(text, missing="age=NA"))
    assert (found["region"], found["age"]) == (["NA", "EU", "AS"], [30, None, 40])


def test_names_are_no_attribute_unless_asked_for(read):
    text = beside("Full name", ["Ann", "Bo", "Cy", "Di"], first="size")
    assert list(cells(read(text))) == ["size", "kind"]
    assert ("names", "Full name") in notes(read(text))
    assert "Full name" in cells(read(text, nominal="Full name"))


@pytest.mark.parametrize(
    "ids", [[1, 2, 3, 6, 7, 10], [5, 2, 4, 1, 6, 3], [1043, 1210, 1007, 1999, 1500, 1001]]
)
def test_ids_need_not_be_in_order(read, ids):
    assert read(beside("ID", ids)).row_id(0) == str(ids[0])


def test_validation_rows_take_the_spellings_of_the_table(saved):
    table = load(FOLDER / "letter-case.csv")
    (case,) = load_cases(saved("colour,size,ripe\nRED,Big,YES\n"), table)
    assert (dict(case.cells), case.label) == ({"colour": "red", "size": "big"}, "yes")


def test_a_table_in_a_document_is_never_asked_about():
    rows = [["AA", "NA", "yes"], ["Aa", "EU", "Yes"], ["aa", "NA", "no"]]
    assert cells(build_table(["gene", "region", "y"], rows, name="t")) == {
        "gene": ["AA", "Aa", "aa"],
        "region": ["NA", "EU", "NA"],
        "y": ["yes", "yes", "no"],
    }


def test_frames_and_arff_keep_their_values(read):
    given = {"colour": ["Red", "red", "Red"], "region": ["NA", "EU", "NA"], "y": ["a", "A", "a"]}
    assert cells(load(pd.DataFrame(given))) == given
    arff = "@relation r\n@attribute s string\n@attribute y {yes,Yes}\n@data\nNA,yes\nna,Yes\n"
    assert cells(read(arff)) == {"s": ["NA", "na"], "y": ["yes", "Yes"]}


@pytest.mark.parametrize(
    ("pattern", "cell", "milliseconds"),
    [
        ("", "1970-01-02T00:00:01", 86_401_000),
        ('"dd MMM yyyy HH:mm:ss.SSS"', '"01 Feb 1970 00:00:00.250"', 31 * 86_400_000 + 250),
        ('"yyyyMMdd HH Z"', '"19700101 03 +0100"', 7_200_000),
    ],
)
def test_arff_dates(read, pattern, cell, milliseconds):
    head = f"@relation r\n@attribute d date {pattern}\n@attribute y {{a}}\n@data\n"
    assert cells(read(f"{head}{cell},a\n?,a\n"))["d"] == [milliseconds, None]
    with pytest.raises(InputError, match="line 5, column 'd': 'soon' is not a date"):
        read(f"{head}soon,a\n")


@pytest.mark.parametrize("path", WEKA_EXAMPLES, ids=lambda path: path.stem)
def test_wekas_own_tables_load(path):
    data = path.read_text(encoding="latin-1").lower().rpartition("\n@data")[2].splitlines()
    assert len(load(path)) == sum(bool(line.strip()) and line[0] != "%" for line in data)


@pytest.mark.parametrize("library", ["polars", "lazy", "pyarrow"])
def test_polars_and_pyarrow(library):
    day = datetime.date(2024, 5, 1)
    given = {
        "size": pl.Series(["L", "S", None], dtype=pl.Enum(["S", "M", "L"])),
        "day": [day, None, day],
        "big": [2**60 + 1, None, 2**60],
        "x": pl.Series([0.1, None, 0.3], dtype=pl.Float32),
    }
    frame, y, weights = (
        pl.DataFrame(given),
        pl.Series("ripe", list("pqp")),
        pl.Series([1, 2, 0.5], strict=False),
    )
    if library == "pyarrow":
        frame, y, weights = frame.to_arrow(), pa.array(list("pqp")), pa.chunked_array([[1, 2, 0.5]])
    table = load(frame.lazy() if library == "lazy" else frame, y, weights=weights)
    assert list(cells(table).values()) == [
        ["L", "S", None],
        ["2024-05-01", None, "2024-05-01"],
        [2**60 + 1, None, 2**60],
        [Fraction(1, 10), None, Fraction(3, 10)],
        list("pqp"),
    ]
    assert table.column("size").values == ("S", "M", "L")
    assert table.weights == (1, 2, Fraction(1, 2))


def test_a_null_date_in_numpy():
    days = np.array(["2024-05-01", "NaT"], dtype="datetime64[D]")
    assert cells(load({"day": days}, ["p", "q"]))["day"] == ["2024-05-01", None]


def test_the_clean_tree(read):
    clean = (FOLDER / "letter-case.csv").read_text().lower()
    assert str(grow(FOLDER / "letter-case.csv")) == str(grow(read(clean)))


@pytest.mark.parametrize("heading", ['""', "Unnamed: 0"])
def test_the_row_names_of_r_and_pandas_are_no_attribute(read, heading):
    rows = [f"{name},{n % 2},{'pq'[n > 2]}" for n, name in enumerate("uvwxyz")]
    table = read("\n".join([f"{heading},legs,kind", *rows]))
    assert [column.name for column in table.attributes] == ["legs"]


def test_a_first_row_whose_numbers_recur_is_data_despite_a_new_word(read):
    rows = [
        f"{'ab'[n % 2]},{n % 3 * 8},{n % 4 * 16},{n % 5 * 32},{'pq'[n > 40]}" for n in range(90)
    ]
    assert len(read("\n".join(["zeta,8,48,64,p", *rows]))) == 91


def test_a_few_names_are_not_taken_in_silence(read):
    """In the first column they are asked about."""
    table = read("a,animal,kind\nx,cat,p\nx,dog,p\ny,eel,q\ny,fox,p\n")
    assert [(note.kind, note.column) for note in table.reading.notes] == [("identifier", "animal")]


@pytest.mark.parametrize(("last", "rows"), [("total,7,no", 4), ("total,6,", 3), ("Total,6,-", 3)])
def test_a_row_that_has_a_class_is_no_total(read, last, rows):
    assert len(read(f"cover,days,go\npart,1,yes\npart,2,no\nnone,3,yes\n{last}\n")) == rows
