"""Excel and OpenDocument sheets as grids of cells."""

import io
import re
import zipfile
import zlib
from decimal import Decimal

from verify.data.cells import cell_text
from verify.data.draft import Draft
from verify.data.inference.layout import draft_of_grid
from verify.data.inference.margins import Line
from verify.data.limits import MAX_UNPACKED_BYTES, check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError, LimitError, unknown_name

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_FAILED = re.compile(rb' t="e"|</f>(?:<v ?/>|<v></v>)?</c>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def draft_of_workbook(source: str, content: bytes, options: Options) -> Draft:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        failed = content.startswith(_ZIP) and _survey(source, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if options.sheet is None:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        elif options.sheet in book.sheet_names:
            shown = [options.sheet]
        else:
            raise unknown_name("sheet", options.sheet, book.sheet_names)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{source} is not a workbook that can be read: {error}") from None
    if not sheets:
        raise InputError(f"{source} is empty")
    # A cover sheet or a sheet of notes has one column.
    sheet = next((sheet for sheet in sheets if sheet.width > 1), sheets[0])
    check_size(source, sheet.height - 1, sheet.width)
    top, left = sheet.start or (0, 0)
    rows = [[_shown(cell, options.decimal) for cell in cells] for cells in sheet.to_python()]
    for (first, column), (last, other) in sheet.merged_cell_ranges or ():
        # A cell merged down a column stands for each of its rows.
        if column == other and first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    grid = [Line(number, cells) for number, cells in enumerate(rows, top + 1)]
    reading = Reading("workbook", sheet=sheet.name).noting(*[Note("error_cells")] * failed)
    if others := tuple(other.name for other in sheets if other is not sheet):
        reading = reading.noting(Note("other_sheets", "", others))
    return draft_of_grid(source, grid, options, reading)


def _shown(cell: object, decimal: str | None) -> str:
    """A spreadsheet keeps 15 digits, so that 0.1 + 0.2 is 0.3 there."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return cell_text(Decimal(f"{cell:.15g}")).replace(".", decimal or ".")
    return cell_text(cell)


def _survey(source: str, content: bytes) -> bool:
    """Checks the limits, and says whether a formula has failed or has no saved result.

    Calamine holds a sheet as a full rectangle, however few of its cells are used, and gives a
    failed formula as an empty cell.
    """
    failed = False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise LimitError(f"{source} unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB, the limit")
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                sheet = archive.read(name)
                last = _FILLED.search(sheet, sheet.rfind(b'c r="', 0, sheet.rfind(b"</c>")))
                rows = int(last[2]) - 1 if last else 0
                check_size(source, rows)
                columns = {found[1] for found in _FILLED.finditer(sheet)}
                check_size(source, rows, max(map(_column_number, columns), default=0))
                failed = failed or _FAILED.search(sheet) is not None
    return failed


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
