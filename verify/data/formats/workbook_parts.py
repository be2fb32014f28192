"""What calamine does not tell of a zipped workbook: its size, its formulas, merged cells in ods."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from verify.data.draft import Source
from verify.data.formats.merged_cells import Merge
from verify.data.limits import MAX_UNPACKED_BYTES, check_size
from verify.errors import LimitError
from verify.wording import Message

_FILLED = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_UNSAVED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,9})"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_archive(source: Source, archive: ZipFile) -> None:
    """Calamine holds a sheet as a full rectangle, however few of its cells are used."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise LimitError(Message("limits.unpacked", source=source, limit=MAX_UNPACKED_BYTES >> 20))
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            sheet = archive.read(name)
            last = _FILLED.search(sheet, sheet.rfind(b'c r="', 0, sheet.rfind(b"</c>")))
            rows = int(last[2]) - 1 if last else 0
            check_size(source, rows)
            columns = {found[1] for found in _FILLED.finditer(sheet)}
            check_size(source, rows, max(map(_column_number, columns), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def formula_faults(archive: ZipFile, sheet: str) -> tuple[bool, list[tuple[int, int]]]:
    """Whether a formula has failed, and the cells of those with no saved result, from 0.

    Calamine gives both kinds as empty cells.
    """
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return False, []
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ids = {
        value
        for entry in book.iterfind(".//{*}sheet")
        for key, value in entry.items()
        if entry.get("name") == sheet and key.endswith("}id")
    }
    ends = tuple(link.get("Target", "").lstrip("/") for link in links if link.get("Id") in ids)
    content = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(ends))
    unsaved = [(int(row) - 1, _column_number(at) - 1) for at, row in _UNSAVED.findall(content)]
    return b' t="e"' in content, unsaved


def ods_merges(archive: ZipFile, sheet: str) -> Iterator[Merge]:
    if b"-spanned=" not in (content := archive.read("content.xml")):
        return
    for table in ElementTree.fromstring(content).iter(f"{_ODF}table"):
        top = 0
        for row in table.iter(f"{_ODF}table-row") if table.get(f"{_ODF}name") == sheet else ():
            left = 0
            for cell in row:
                down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if down > 1 or across > 1:
                    yield Merge(top, left, top + down - 1, left + across - 1)
                left += _count(cell, "columns-repeated")
            top += _count(row, "rows-repeated")


def _count(element: ElementTree.Element, name: str) -> int:
    text = element.get(f"{_ODF}number-{name}", "")
    return int(text[:9]) if text.isdecimal() else 1
