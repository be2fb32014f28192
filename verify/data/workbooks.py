"""Excel and OpenDocument sheets as grids of cells."""

import io
import re
import zipfile
from decimal import Decimal

from verify.data.cells import cell_text
from verify.data.draft import Draft
from verify.data.layout import Line, draft_of_grid
from verify.data.limits import MAX_UNPACKED_BYTES, check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError, LimitError, unknown_name

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def draft_of_workbook(source: str, content: bytes, options: Options) -> Draft:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(_ZIP):
            _check_unpacked(source, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if options.sheet is None:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        elif options.sheet in book.sheet_names:
            shown = [options.sheet]
        else:
            raise unknown_name("sheet", options.sheet, book.sheet_names)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source} is not a workbook that can be read: {error}") from None
    if not sheets:
        raise InputError(f"{source} is empty")
    # A cover sheet or a sheet of notes has one column.
    sheet = next((sheet for sheet in sheets if sheet.width > 1), sheets[0])
    check_size(source, sheet.height - 1, sheet.width)
    rows = enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1)
    grid = [Line(number, [_shown(cell) for cell in cells]) for number, cells in rows]
    reading = Reading("workbook", sheet=sheet.name)
    if others := tuple(other.name for other in sheets if other is not sheet):
        reading = reading.noting(Note("other_sheets", "", others))
    return draft_of_grid(source, grid, options, reading)


def _shown(cell: object) -> str:
    """A spreadsheet keeps 15 digits, so that 0.1 + 0.2 is 0.3 there."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell_text(Decimal(f"{cell:.15g}") if isinstance(cell, float) else cell)


def _check_unpacked(source: str, content: bytes) -> None:
    """The reader holds a sheet as a full rectangle, however few of its cells are used."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise LimitError(f"{source} unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB, the limit")
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                sheet = archive.read(name)
                filled = re.findall(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', sheet)
                letters = max((column.rjust(3) for column, _ in filled), default=b"").strip()
                width = sum((letter - 64) * 26**p for p, letter in enumerate(reversed(letters)))
                check_size(source, max((int(row) for _, row in filled), default=1) - 1, width)
