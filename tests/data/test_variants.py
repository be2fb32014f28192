"""A file as people save it reads as the clean one, or is refused with the cause."""

import csv
import io
import random
from fractions import Fraction

import pytest

from tests.data.sample import EXPECTED, HEADER, ROWS, cells, notes, typed
from verify import InputError

CLEAN = typed()
TOP, BODY = typed(rows=[HEADER]), typed(rows=ROWS)
COMMAS = typed(";").replace(".", ",")
BARRED = ["| " + " | ".join(row) + " |\n" for row in (HEADER, [":--"] * 5, *ROWS)]
VARIANTS = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("gbk", "utf-16", "utf-16-be", "utf-8-sig")},
    **{f"separator {mark!r}": typed(mark) for mark in (";", "\t", " ", "，", "|", "、", ", ")},
    **{f"gap {mark!r}": CLEAN.replace("?", mark) for mark in ("", "-", "NA", "N/A", "？", " ")},
    "Excel's Unicode text": typed("\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "decimal commas": COMMAS,
    "decimal commas and tabs": COMMAS.replace(";", "\t"),
    "decimal commas and spaces": COMMAS.replace(";", " "),
    "quoted decimal commas": typed(cell='"{}"').replace(".", ","),
    "both kinds of comma": CLEAN.replace("青绿,", "青绿，").replace("编号,", "编号，"),
    "tabs and spaces": typed("\t").replace("青绿\t", "青绿 "),
    "aligned": typed("", "{:<8}"),
    "aligned by tabs": typed("\t").replace("some\t", "some\t\t"),
    "full-width spaces": typed("\u3000"),
    "full-width digits": CLEAN.replace("12.5", "１２．５").replace("-3", "−3"),
    "exponents": CLEAN.replace("12.5", "1.25E+1").replace("0.697", "697e-3"),
    "quoted": typed(cell='"{}"'),
    "quoted after spaces": typed(", ", '"{}"'),
    "Weka's quotes": typed(cell="'{}'"),
    "stray spaces": typed(cell=" {}\u00a0").replace("some", "\u200bsome", 1),
    "title": "表 4.3 西瓜数据集\n" + CLEAN,
    "title in Excel": "表 4.3,,,,\n,,,,\n" + CLEAN,
    "title as wide as the table": "Melons, weighed, tapped, cut, tasted\n\n" + CLEAN,
    "title over spaces": "Table 4 of melons\n" + typed(" "),
    "export details": "Exported,2024-05-01\nBy,lab\n\n" + CLEAN,
    "group names": ",外观,,度量,\n" + CLEAN,
    "units": TOP + ",,,g/cm3,\n" + BODY,
    "comments": "# melons\n" + CLEAN.replace("4,", "# later ones\n4,"),
    "footer": CLEAN + "\n来源：教材\n",
    "sums beside": CLEAN.replace("\n", ",,,\n").replace("是,,,", "是,,Ent,1", 2) + ",,,,,,Gain,0\n",
    "total": CLEAN + "合计,,,11.1,6\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "rule under the header": typed(" ", rows=[HEADER, ["----"] * 5, *ROWS]),
    "Excel's hint": "sep=;\n" + COMMAS,
    "blank rows": "\n\n" + CLEAN.replace("3,?", "  \n,,,,\n3,?") + ",,,,\n\n",
    "blank columns": typed(rows=[["", *row[:2], "", *row[2:], ""] for row in (HEADER, *ROWS)]),
    "commas after rows": TOP + BODY.replace("\n", ",\n"),
    "joined files": CLEAN.replace("4,", TOP + "4,"),
    "pandas' index": "," + TOP + "".join(f"{n},{typed(rows=[r])}" for n, r in enumerate(ROWS)),
    "R's row names": CLEAN.removeprefix("编号,"),
    "ids as floats": typed(rows=[HEADER, *([f"{row[0]}.0", *row[1:]] for row in ROWS)]),
    "Markdown": "".join(BARRED),
    "Markdown in prose": "# 西瓜\n\n如下：\n\n"
    + "".join(BARRED).replace("好瓜", "**好瓜**")
    + "\n完\n",
    "Markdown without edges": "".join(line.strip("| \n") + "\n" for line in BARRED),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_reads_as_the_clean_file(read, name):
    table = read(VARIANTS[name])
    assert cells(table) == EXPECTED
    assert [table.row_id(row) for row in range(6)] == list("123456")


def test_no_header(read):
    table = read(BODY)
    assert not table.reading.header
    assert cells(table) == dict(zip(["x2", "x3", "x4", "x5"], EXPECTED.values(), strict=True))
    assert cells(read(BODY, names=HEADER)) == EXPECTED


def test_no_header_over_words_and_repeated_rows(read):
    assert len(read("a,x,yes\nb,y,no\na,x,yes\nb,y,no\n")) == 4


def test_names_that_are_also_values(read):
    assert cells(read("a,b,class\na,b,yes\nb,b,no\n"))["a"] == ["a", "b"]


def test_a_class_called_y_that_holds_y(read):
    assert list(cells(read("a,b,y\n1.5,2,y\n2.5,7,n\n0.5,3,y\n"))) == ["a", "b", "y"]


def test_columns_that_pandas_numbered(read):
    assert list(cells(read("0,1,2\n5,7,yes\n6,8,no\n"))) == ["0", "1", "2"]


def test_aligned_values_that_hold_spaces(read):
    table = read(
        "sky        wind speed  go\nvery dull  low         no\nbright     high        yes\n"
    )
    assert cells(table) == {
        "sky": ["very dull", "bright"],
        "wind speed": ["low", "high"],
        "go": ["no", "yes"],
    }


def test_what_is_passed_over_is_recorded(read):
    found = notes(read("西瓜\n" + CLEAN + "合计,,,11.1,6\n"))
    assert {("skipped", "", "1", "西瓜"), ("skipped", "", "9", "合计 11.1 6")} <= found


def test_markdown_that_goes_on(read):
    table = "".join(BARRED)
    assert ("other_tables", "", "10") in notes(read(f"{table}\n{table}"))
    assert cells(read("".join([*BARRED[:5], "\n", *BARRED[5:]]))) == EXPECTED
    assert list(cells(read(f"{table}\n|a\\|b|c|\n|-|-|\n|1|x|\n", skip=9))) == ["a|b", "c"]


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (CLEAN.replace("12.5", "heavy"), "line 4, .* 'heavy'", {"missing": ["heavy", "?"]}),
        (CLEAN.replace("12.5", "l2.5"), "--nominal '密度'", {"nominal": "密度"}),
        ('n,y\n"1,234",a\n"2,500",b\n', "line 2.* 1234 or 1.234", {"decimal": ","}),
        ("n;y\n1.234;a\n950;b\n", "--decimal", {"decimal": "."}),
        ("n\ty\n1.234\ta\n950\tb\n", "--decimal", {"decimal": ","}),
        ("1,x,rare\n2,x,a\n3,y,a\n", "line 1: .* --no-header", {"header": False}),
        ("a,b,c,d,e\n" + CLEAN, "line 2: .* second header.* --skip 1", {"skip": 1}),
        ("a:y\n1:no\n2:yes\n", "one column only.*--separator", {"separator": ":"}),
    ],
)  # fmt: skip
def test_a_doubt_names_the_option_that_settles_it(read, content, message, remedy):
    with pytest.raises(InputError, match=message):
        read(content)
    assert read(content, **remedy).attributes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("12.5", "12,5"), "line 4: 6 cells where most lines have 5"),
        (CLEAN.replace("some,12.5", "12.5"), "line 4: 4 cells"),
        (CLEAN[:-8], "line 7: 3 cells"),
        (CLEAN.replace("-3,是", '-3,"是'), "line 6: a quote opens"),
        (CLEAN.replace(",是", ',"是', 2), "line 2: a quote opens"),
        (COMMAS.replace("12,5", "12.5"), "line 4, column '密度': '12.5'"),
        (CLEAN.replace("12.5", "inf"), "line 4, column '密度': 'inf'"),
        (CLEAN.replace("12.5", "10²"), "line 4, column '密度'"),
        (CLEAN + "\nattribute,gain,ratio,Gini,rank\n色泽,1,1,0,1\n", "line 9: .* another table"),
        (CLEAN.replace("12.5", "$(x)"), r"--missing '\?' --missing '\$\(x\)' if"),
        ("a,x,p\nb,y,q\nb,x,q\n", "--no-header"),
        ("a,x,y\nb,x,n\na,z,n\n", "--no-header"),
        ('[{"a": 1, "y": 2},\n{"a": 2, "y": 3}]', "is JSON"),
        ("<html><table><tr><td>a,b</td></tr></table>", "is HTML"),
    ],
)
def test_a_broken_file_is_refused_at_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_random_tables_as_the_csv_module_writes_them(read):
    draw = random.Random(7)
    words = [["very hot", "mild"], ["青绿", "乌黑"], ["<=30", "31...40"], ["it's", "men's"]]
    words += [["x, y", "z"], ["$", "$$"], ["a|b", "c"], ["10:30", "11:00"], ['5"', '6"']]
    for _ in range(150):
        separator, size = draw.choice(",;\t，"), draw.choice([4, 9, 30])
        mark = draw.choice(".,") if separator in ";\t" else "."
        wanted, written = {}, []
        for number in range(draw.randint(1, 5)):
            if draw.random() < 0.4:
                cents = [draw.randint(0, 9999) for _ in range(size)]
                wanted[f"size {number}"] = [Fraction(cent, 100) for cent in cents]
                written.append([f"{cent // 100}{mark}{cent % 100:02}" for cent in cents])
            else:
                written.append(draw.choices(draw.choice(words), k=size))
                wanted[f"属性{number}"] = written[-1]
        wanted["结果"] = draw.choices(["ok", "not ok"], k=size)
        text = io.StringIO()
        rows = zip(*written, wanted["结果"], strict=True)
        csv.writer(text, delimiter=separator).writerows([wanted, *rows])
        assert cells(read(text.getvalue())) == wanted, text.getvalue()
