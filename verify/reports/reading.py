"""How a table was read, in plain sentences. The caller escapes them for its format."""

from collections.abc import Iterator, Sequence

from verify.data.datasets import DATASETS
from verify.data.loader import load
from verify.data.reading import Note
from verify.data.table import Continuous, Nominal, Table

_MOST_LISTED = 20
_MOST_NOTES = 5
"""Of one kind."""

_WORDS = {
    "size": (
        "{0}: {1}, {2}. The class is {3} ({4}).",
        "{0}：共 {1}、{2}，类别标记为“{3}”（{4}）。",
    ),
    "unnamed": ("The table", "数据集"),
    "rows": ("{0} rows", "{0} 个样本"),
    "row": ("1 row", "1 个样本"),
    "attributes": ("{0} attributes", "{0} 个属性"),
    "attribute": ("1 attribute", "1 个属性"),
    "nominal": ("Nominal: {0}.", "离散属性：{0}。"),
    "continuous": ("Continuous: {0}.", "连续属性：{0}。"),
    "ids": ("{0} numbers the rows and is not an attribute.", "“{0}”是样本编号，不作为属性。"),
    "ids_used": ("{0} numbers the rows and is used as an attribute.", "样本编号“{0}”也作为属性。"),
    "ignored": ("Left out: {0}.", "未使用的列：{0}。"),
    "weights": ("Rows are weighted by {0}.", "样本权重取自“{0}”列。"),
    "weighted": ("Rows are weighted.", "样本带有权重。"),
    "gaps": ("Missing values: {0}.", "缺失值：{0}。"),
    "marked_gaps": ("Missing values, written as {1}: {0}.", "缺失值（记作 {1}）：{0}。"),
    "gap_count": ("{1} in {0}", "{0} {1} 个"),
    "no_gaps": ("No value is missing.", "没有缺失值。"),
    "empty": ("an empty cell", "空白"),
    "more": ("{0} and {1} more", "{0}等（另有 {1} 项）"),
    "more_notes": ("There are {0} more like this.", "另有 {0} 处类似情况。"),
    "sheet": ("The sheet is {0}.", "读取的工作表为“{0}”。"),
    "encoding": ("The file's encoding is {0}.", "文件编码为 {0}。"),
    "separator": ("Cells are separated by {0}.", "各列以{0}分隔。"),
    "\t": ("tabs", "制表符"),
    " ": ("spaces", "空格"),
    ";": ("semicolons", "分号"),
    "，": ("full-width commas", "全角逗号"),
    "decimal": ("The decimal mark is a comma.", "小数点写作逗号。"),
    "floats": (
        "Each float stands for the shortest decimal that rounds to it.",
        "浮点数按其最短的十进制写法取精确值。",
    ),
    "no_header": (
        "The first row is read as data (--header if it names the columns), and the class is {0}.",
        "第一行按数据读取（若是列名，请加 --header），类别标记为“{0}”。",
    ),
}
_NOTES = {
    "skipped": (
        "Line {first} is not part of the table: {last}",
        "第 {first} 行不属于表格，已略过：{last}",
    ),
    "aside": (
        "Cells to the right of the last named column are not read, such as: {first}",
        "最后一个有列名的列右侧的内容未读取，例如：{first}",
    ),
    "unlabelled": (
        "Rows with no class are left out: {all}.",
        "以下样本没有类别标记，未予使用：{all}。",
    ),
    "spellings": (
        "{column} has spellings that differ only in case or form, and count as different values: "
        "{all}.",
        "“{column}”中有仅大小写或写法不同的取值，按不同取值处理：{all}。",
    ),
    "mixed": (
        "{column} is nominal, as it holds words among its numbers: {all} (--missing if they mark "
        "gaps).",
        "“{column}”的数字中夹有文字（{all}），按离散属性处理（若表示缺失，请用 --missing）。",
    ),
    "unit": (
        "{column} is read as numbers, without the unit {first}.",
        "“{column}”按数值读取，略去单位 {first}。",
    ),
    "unit_kept": (
        "{column} is nominal, as its numbers carry {first} (--continuous to read them as numbers).",
        "“{column}”的数字带有“{first}”，按离散属性处理（按数值读取请用 --continuous）。",
    ),
    "codes": (
        "{column} holds only {all} and is read as numbers (--nominal if they are categories).",
        "“{column}”只取 {all}，按连续属性处理（若是类别代码，请用 --nominal）。",
    ),
    "identifier": (
        "{column} differs in every row, yet is an attribute (--ignore if it names the rows).",
        "“{column}”在每个样本上取值都不同，仍作为属性（若只是样本名称，请用 --ignore）。",
    ),
    "gap_like": (
        "In {column}, {first} is read as a value (--missing if it marks a gap).",
        "“{column}”中的“{first}”按普通取值处理（若表示缺失，请用 --missing）。",
    ),
    "many_classes": (
        "The class {column} differs in most rows (--target if another column is the class).",
        "类别标记“{column}”在多数样本上都不相同（若类别在另一列，请用 --target）。",
    ),
    "one_class": (
        "Every row has the class {first} in {column} (--target if another column is the class).",
        "所有样本的“{column}”都是“{first}”（若类别在另一列，请用 --target）。",
    ),
    "class_like": (
        "The class is {first}, the last column (--target if it is {column}).",
        "以最后一列“{first}”为类别标记（若应为“{column}”，请用 --target）。",
    ),
    "weight_like": (
        "{column} does not weight the rows (--weights if it should).",
        "“{column}”未用作样本权重（若是权重，请用 --weights）。",
    ),
    "several_marks": (
        "{all} are all read as gaps (--missing to name only the true marks).",
        "{all} 都按缺失值处理（若其中有正常取值，请用 --missing 指明缺失标记）。",
    ),
    "error_cells": (
        "Some formulas in the workbook have failed or have no saved result; they read as empty.",
        "工作簿中有公式出错或未保存计算结果，这些单元格按空白处理。",
    ),
    "cut_short": (
        "A blank line ends the table, so the rows from line {first} on are not read.",
        "表格在空行处结束，第 {first} 行起的内容未读取。",
    ),
    "renamed": (
        "Column {first} has no name of its own and is called {column}.",
        "第 {first} 列没有列名或与别的列重名，记作“{column}”。",
    ),
    "other_sheets": (
        "Other sheets are not read: {all} (--sheet chooses one).",
        "其他工作表未读取：{all}（可用 --sheet 选择）。",
    ),
    "other_tables": (
        "Only the first table is read; others start on lines {all} (--skip passes over it).",
        "只读取了第一个表格，其他表格始于第 {all} 行（可用 --skip 略过前面的行）。",
    ),
}


def describe_reading(table: Table, lang: str = "en") -> tuple[str, ...]:
    """The class, the kinds of columns, gaps, the file's form, and then the warnings."""
    wording = _Wording(lang)
    return (*_columns(table, wording), *_form(table, wording), *reading_warnings(table, lang))


def reading_warnings(table: Table, lang: str = "en") -> tuple[str, ...]:
    """Only what may not have been read as the user meant."""
    wording, reading = _Wording(lang), table.reading
    sentences = []
    if not reading.header and reading.format != "memory":
        sentences.append(wording.say("no_header", table.target.name))
    for kind in _NOTES:
        notes = [note for note in reading.notes if note.kind == kind]
        sentences += map(wording.note, notes[:_MOST_NOTES])
        if len(notes) > _MOST_NOTES:
            sentences.append(wording.say("more_notes", len(notes) - _MOST_NOTES))
    return tuple(sentences)


def list_datasets() -> str:
    from tabulate import tabulate

    rows = [
        (dataset.name, len(table), len(table.attributes), dataset.book, dataset.note)
        for dataset in DATASETS.values()
        for table in [load(dataset.name)]
    ]
    return tabulate(rows, ("name", "rows", "attributes", "source", "note"))


class _Wording:
    def __init__(self, lang: str) -> None:
        self._language = int(lang == "zh")

    def say(self, key: str, *parts: object) -> str:
        return _WORDS[key][self._language].format(*parts)

    def count(self, number: int, noun: str) -> str:
        return self.say(noun if number == 1 else f"{noun}s", number)

    def listed(self, items: Sequence[str]) -> str:
        text = (", ", "、")[self._language].join(items[:_MOST_LISTED])
        rest = len(items) - _MOST_LISTED
        return self.say("more", text, rest) if rest > 0 else text

    def note(self, note: Note) -> str:
        examples = [text if len(text) <= 60 else f"{text[:59]}…" for text in note.examples] or [""]
        return _NOTES[note.kind][self._language].format(
            column=note.column, first=examples[0], last=examples[-1], all=self.listed(examples)
        )


def _columns(table: Table, wording: _Wording) -> Iterator[str]:
    say, reading = wording.say, table.reading
    sizes = wording.count(len(table), "row"), wording.count(len(table.attributes), "attribute")
    name = say("unnamed") if table.name == Table.name else table.name
    yield say("size", name, *sizes, table.target.name, wording.listed(table.target.values))
    if table.ids:
        used = any(column.name == table.ids.name for column in table.attributes)
        yield say("ids_used" if used else "ids", table.ids.name)
    for key, kind in (("nominal", Nominal), ("continuous", Continuous)):
        if names := [column.name for column in table.attributes if isinstance(column, kind)]:
            yield say(key, wording.listed(names))
    if reading.ignored:
        yield say("ignored", wording.listed(reading.ignored))
    if table.weights is not None:
        yield say("weights" if reading.weights else "weighted", reading.weights)
    gaps = [
        say("gap_count", c.name, count) for c in table.attributes if (count := c.missing_count())
    ]
    marks = wording.listed([f"“{mark}”" if mark else say("empty") for mark in reading.gap_marks])
    yield say(
        "no_gaps" if not gaps else "marked_gaps" if marks else "gaps", wording.listed(gaps), marks
    )


def _form(table: Table, wording: _Wording) -> Iterator[str]:
    say, reading = wording.say, table.reading
    if reading.sheet:
        yield say("sheet", reading.sheet)
    if reading.encoding not in (None, "utf-8"):
        yield say("encoding", reading.encoding)
    if reading.format == "text" and (separator := reading.separator) not in (None, ","):
        yield say("separator", say(separator) if separator in _WORDS else f"“{separator}”")
    if reading.decimal == ",":
        yield say("decimal")
    if reading.floats:
        yield say("floats")
