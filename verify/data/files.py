"""A file goes to the reader for its format, told by its content."""

import io
import os
import re

from verify.data.draft import Draft
from verify.data.formats.arff import draft_of_arff, is_arff
from verify.data.formats.delimited import draft_of_text
from verify.data.formats.markdown import draft_of_markdown, table_starts
from verify.data.formats.workbooks import draft_of_workbook, is_workbook
from verify.data.limits import check_size
from verify.data.options import Options
from verify.data.text import decode
from verify.errors import InputError
from verify.files import read_bytes, shown_name
from verify.wording import Message

_NO_TABLE = {
    "JSON": re.compile(r'\s*(\{\s*"|\[\s*[\[{])'),
    "HTML/XML": re.compile(r"\s*<(!doctype|html|table|\?xml)\b", re.IGNORECASE),
    "PDF": re.compile(r"%PDF-"),
}


def draft_of_file(path: str | os.PathLike[str], options: Options) -> Draft:
    source, content = shown_name(path), read_bytes(path)
    if is_workbook(content):
        return draft_of_workbook(source, content, options)
    if options.sheet is not None:
        raise InputError(Message("workbook.no workbook", source=source, sheet=options.sheet))
    check_size(source, max(content.count(b"\n"), content.count(b"\r")) - 1)
    decoded = decode(content, source, options.encoding)
    for kind, start in _NO_TABLE.items():
        if options.separator is None and start.match(decoded.text):
            raise InputError(Message("layout.no table", source=source, kind=kind))
    lines = io.StringIO(decoded.text, newline=None).readlines()
    if is_arff(lines):
        return draft_of_arff(source, lines, decoded.encoding)
    if starts := table_starts(lines, options):
        return draft_of_markdown(source, lines, starts, options, decoded.encoding)
    return draft_of_text(source, lines, options, decoded.encoding)
