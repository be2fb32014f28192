"""A file goes to the reader for its format, told by its content."""

import io
import os

from verify.data.arff import draft_of_arff, is_arff
from verify.data.delimited import draft_of_text
from verify.data.draft import Draft
from verify.data.limits import check_size
from verify.data.options import Options
from verify.data.reading import Reading
from verify.data.text import decode, read_bytes, shown_name
from verify.data.workbooks import draft_of_workbook, is_workbook
from verify.errors import InputError


def draft_of_file(path: str | os.PathLike[str], options: Options) -> Draft:
    source, content = shown_name(path), read_bytes(path)
    if is_workbook(content):
        return draft_of_workbook(source, content, options)
    if options.sheet is not None:
        raise InputError(f"{source} is not a workbook, so it has no sheet {options.sheet!r}")
    check_size(source, max(content.count(b"\n"), content.count(b"\r")) - 1)
    decoded = decode(content, source, options.encoding)
    lines = io.StringIO(decoded.text, newline=None).readlines()
    if is_arff(lines):
        return draft_of_arff(source, lines, Reading("arff", decoded.encoding))
    return draft_of_text(source, lines, options, Reading("text", decoded.encoding))
