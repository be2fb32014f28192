"""Past a limit comes a refusal, in a process with little memory and time to spend."""

import io
import zipfile

import openpyxl
import pytest

from tests.limits.capped import run_capped
from verify.data import limits
from verify.files import MAX_FILE_BYTES


def far_corner(row, column):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "a"
    book.active.cell(row, column, "b")
    book.save(content)
    return content.getvalue()


def tightly_packed():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))
    return content.getvalue()


ARFF = "@relation r\n@attribute x numeric\n@attribute y {a}\n@data\n"
WIDE_ARFF = "@relation r\n" + "".join(f"@attribute x{n} real\n" for n in range(5000)) + "@data\n"
PAST = {
    "file size": (lambda: b"a" * (MAX_FILE_BYTES + 1), "64 MiB"),
    "rows": (lambda: "a,y\n" + "1,p\n" * (limits.MAX_ROWS + 1), "1,000,001 rows"),
    "columns": (lambda: ("a," * limits.MAX_COLUMNS + "y\n") * 2, "10,001 columns"),
    "columns between spaces": (lambda: "a " * 2_000_000 + "y\n", "columns"),
    "cells": (lambda: ("1," * 99 + "p\n") * (limits.MAX_CELLS // 100 + 2), "cells; the limit"),
    "cell": (lambda: "a,y\n" + "x" * (limits.MAX_CELL_LENGTH + 1) + ",p\n", "10,000 characters"),
    "huge cell": (lambda: "a,y\n" + "1" * 3_000_000 + ",p\n", "10,000 characters"),
    "exponent": (lambda: "a,y\n1,p\n1e999999999,q\n", "line 3, column 'a': the number"),
    "negative exponent": (lambda: "a,y\n1,p\n1e-999999999,q\n", "1000 digits"),
    "digits": (lambda: "a,y\n1,p\n" + "9" * 5000 + ",q\n", "1000 digits"),
    "exponent in ARFF": (lambda: ARFF + "1e999999999,a\n", "line 5, column 'x': the number"),
    "sparse ARFF": (lambda: WIDE_ARFF + "{}\n" * 5000, "cells; the limit"),
    "rows of a sheet": (lambda: far_corner(1_048_576, 2), "rows; the limit"),
    "cells of a sheet": (lambda: far_corner(900_000, 9000), "cells; the limit"),
    "unpacked size": (tightly_packed, "128 MiB"),
}


@pytest.mark.parametrize("name", PAST)
def test_refusal(saved, name):
    content, message = PAST[name]
    result = run_capped("datasets", saved(content()))
    assert result.returncode == 2, result.stderr[-500:]
    assert message in result.stderr


def test_the_largest_exponent_is_read(read):
    assert read("a,y\n1,p\n1e1000,q\n").column("a").values == (1, 10**1000)
