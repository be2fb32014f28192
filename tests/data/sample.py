"""One small table, as typed and as it must be understood."""

from fractions import Fraction

HEADER = ["编号", "色泽", "note", "密度", "好瓜"]
ROWS = [
    ["1", "青绿", "None", "0.697", "是"],
    ["2", "乌黑", "some", "0.460", "是"],
    ["3", "?", "some", "12.5", "否"],
    ["4", "青绿", "None", "?", "否"],
    ["5", "乌黑", "some", "-3", "是"],
    ["6", "青绿", "None", "0.46", "否"],
]
EXPECTED = {
    "色泽": ["青绿", "乌黑", None, "青绿", "乌黑", "青绿"],
    "note": ["None", "some", "some", "None", "some", "None"],
    "密度": [Fraction(697, 1000), Fraction(23, 50), Fraction(25, 2), None, -3, Fraction(23, 50)],
    "好瓜": ["是", "是", "否", "否", "是", "否"],
}


def typed(separator=",", cell="{}", rows=(HEADER, *ROWS)):
    return "".join(separator.join(map(cell.format, row)) + "\n" for row in rows)


def cells(table):
    """Every column's values, row by row."""
    return {
        column.name: [None if code < 0 else column.values[code] for code in column.codes]
        for column in (*table.attributes, table.target)
    }


def notes(table):
    return {(note.kind, note.column, *note.examples) for note in table.reading.notes}
