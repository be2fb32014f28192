"""Excel and OpenDocument sheets as grids of cells."""

import io
import zlib
from decimal import Decimal
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from verify.data.cells import UNSAVED, cell_text
from verify.data.draft import Draft, Source
from verify.data.formats.merged_cells import Merge, unmerge
from verify.data.formats.workbook_parts import check_archive, formula_faults, ods_merges
from verify.data.inference.layout import draft_of_grid
from verify.data.inference.margins import Line
from verify.data.limits import check_size
from verify.data.options import Options
from verify.data.reading import Note, Reading
from verify.errors import InputError, unknown_name
from verify.wording import Message

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def draft_of_workbook(source: Source, content: bytes, options: Options) -> Draft:
    from python_calamine import CalamineError

    try:
        return _draft(source, content, options)
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, ParseError) as error:
        raise InputError(Message("workbook.unreadable", source=source)) from error


def _draft(source: Source, content: bytes, options: Options) -> Draft:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    archive = ZipFile(io.BytesIO(content)) if content.startswith(_ZIP) else None
    if archive:
        check_archive(source, archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if options.sheet is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    elif options.sheet in book.sheet_names:
        shown = [options.sheet]
    else:
        raise unknown_name(Message("workbook.sheet"), options.sheet, book.sheet_names)
    is_ods = archive is not None and "content.xml" in archive.namelist()
    opened = (book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in shown)
    sheets = [sheet for sheet in opened if sheet.height]
    if not sheets:
        raise InputError(Message("layout.empty", source=source))
    # A cover sheet or a sheet of notes has one column.
    sheet = next((sheet for sheet in sheets if sheet.width > 1), sheets[0])
    check_size(source, sheet.height - 1, sheet.width)
    top, left = sheet.start or (0, 0)
    rows = [[_shown(cell, options.decimal) for cell in cells] for cells in sheet.to_python()]
    failed, unsaved = formula_faults(archive, sheet.name) if archive else (False, [])
    for row, column in unsaved:
        if 0 <= row - top < len(rows) and 0 <= column - left < sheet.width:
            rows[row - top][column - left] = UNSAVED
    if archive and is_ods:
        merges = list(ods_merges(archive, sheet.name))
    else:
        merges = [Merge(*start, *end) for start, end in sheet.merged_cell_ranges]
    merges = [Merge(m.top - top, m.left - left, m.bottom - top, m.right - left) for m in merges]
    unmerge(rows, merges, has_header=options.header is not False)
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
