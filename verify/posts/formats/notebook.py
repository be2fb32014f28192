"""A Jupyter notebook's cells and outputs as one Markdown text, traced to the JSON file."""

import json
import json.scanner
import re
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import Any

from verify.errors import InputError
from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import PICTURE
from verify.posts.formats.characters import cleaned
from verify.posts.formats.verbatim import marked, with_code_marked
from verify.wording import Message

_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.")
_MARKED_UP = ("text/markdown", "text/latex", "text/html", "image/svg+xml")


def notebook_as_markdown(text: str) -> tuple[Traced, list[Traced]]:
    """The whole text, and the outputs among it."""

    def span(whole: str, start: int, strict: bool) -> tuple[slice, int]:
        end = scanstring(whole, start, strict)[1]
        return slice(start, end - 1), end

    # The pure-Python scanner lets every string value be replaced by where it stands.
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = span
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        notebook = decoder.decode(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        parts = [list(_Cell(Traced.of(text), cell).parts()) for cell in cells]
    except json.JSONDecodeError as error:
        raise InputError(Message("formats.broken notebook", line=error.lineno)) from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise InputError(Message("formats.no cells")) from None
    whole = Traced.joined((part for cell in parts for part in cell), "\n\n")
    return whole, [output for _, *outputs in parts for output in outputs]


class _Cell:
    def __init__(self, file: Traced, cell: dict[str, Any]) -> None:
        self.file, self.cell = file, cell

    def parts(self) -> Iterator[Traced]:
        """What was typed, and then each output."""
        source = self._text(self.cell.get("source", self.cell.get("input", [])))
        if self.file.text[self.cell["cell_type"]] != "code":
            yield with_code_marked(source)
            return
        yield marked("program", source)
        for output in self.cell.get("outputs", []):
            data = output.get("data", output)
            if kind := next((kind for kind in _MARKED_UP if kind in data), None):
                yield self._text(data[kind])
            elif "image/png" in data:
                yield Traced(PICTURE, [self._start(data["image/png"])])
            elif (shown := self._text(data.get("text/plain", data.get("text", [])))).text:
                yield marked("output", shown)

    def _text(self, value: slice | list[slice]) -> Traced:
        spans = value if isinstance(value, list) else [value]
        raw = Traced.joined(self.file[span] for span in spans)
        return cleaned(raw.sub(_ESCAPE, lambda escape: json.loads(f'"{escape[0]}"')))

    def _start(self, value: slice | list[slice]) -> int:
        return int((value[0] if isinstance(value, list) else value).start)
