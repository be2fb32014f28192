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

_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.")
_MARKED_UP = ("text/markdown", "text/latex", "text/html", "image/svg+xml")


def notebook_as_markdown(text: str) -> Traced:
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
        parts = [part for cell in cells for part in _Cell(Traced.of(text), cell).parts()]
    except json.JSONDecodeError as error:
        raise InputError(f"not a notebook: the JSON breaks at line {error.lineno}") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise InputError("not a notebook: it has no list of cells") from None
    return Traced.joined(parts, "\n\n")


class _Cell:
    def __init__(self, file: Traced, cell: dict[str, Any]) -> None:
        self.file, self.cell = file, cell
        self.at = cell["cell_type"].start

    def parts(self) -> Iterator[Traced]:
        source = self._text(self.cell.get("source", self.cell.get("input", [])))
        if self.file.text[self.cell["cell_type"]] != "code":
            yield source
            return
        yield self._fenced("program", source)
        last_line = source[source.text.rstrip().rfind("\n") + 1 :]
        for output in self.cell.get("outputs", []):
            data = output.get("data", output)
            if kind := next((kind for kind in _MARKED_UP if kind in data), None):
                yield self._text(data[kind])
            elif "image/png" in data:
                yield self._own(PICTURE)
            else:
                shown = self._text(data.get("text/plain", data.get("text", [])))
                asked = [self._own(">>> "), last_line.stripped(), self._own("\n")]
                yield self._fenced("output", Traced.joined([*asked, shown]))

    def _text(self, value: slice | list[slice]) -> Traced:
        spans = value if isinstance(value, list) else [value]
        raw = Traced.joined(self.file[span] for span in spans)
        return raw.sub(_ESCAPE, lambda escape: json.loads(f'"{escape[0]}"'))

    def _own(self, text: str) -> Traced:
        return Traced(text, [self.at] * len(text))

    def _fenced(self, language: str, text: Traced) -> Traced:
        return Traced.joined([self._own(f"`````{language}\n"), text, self._own("\n`````")])
