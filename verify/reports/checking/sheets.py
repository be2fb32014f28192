"""A PDF's page as a picture in the HTML report, with a frame around each figure."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable
from typing import Any, NamedTuple

from verify.checking.pages import PDFIUM, Box, Pages
from verify.reports.escaping import html

STYLE = """
.sheet { position: relative; border: 1px solid #d0d7de; line-height: 0; align-self: start }
.sheet img { width: 100% }
.sheet a { position: absolute; margin: -2px; padding: 2px; border-radius: 3px;
  mix-blend-mode: multiply }
.sheet .correct { background: #b4eec4 }
.sheet .rounding { background: #e4f0b0; outline: 1px dotted #57606a }
.sheet .wrong { background: #ffc1bd; outline: 2px solid #cf222e }
.sheet .follows { background: #ffebcc; outline: 2px dashed #bc6c00 }
.sheet .question { background: #ecdcff; outline: 2px dotted #8250df }
.sheet .unchecked { background: #e6e8eb }
"""
_PIXELS = 1300
"""Along a page's longer side: small print stays legible, at about 100 kB a page."""
_LEVELS = 6
"""Of each colour, so that a pixel takes one byte."""
_EFFORT = 3
"""Of compression: the default takes three times as long to save a quarter."""
_FINE = 10_000


class Highlight(NamedTuple):
    box: Box
    kind: str
    tip: str
    target: str = ""
    """The id of the note that it links to."""


def sheet(pages: Pages, number: int, label: str, highlights: Iterable[Highlight]) -> str:
    import pypdfium2

    with PDFIUM, pypdfium2.PdfDocument(pages.content) as document:
        page = document[number - 1]
        bitmap = page.render(scale=_PIXELS / max(*page.get_size(), 1), rev_byteorder=True)
        picture = b64encode(_png(bitmap.to_numpy())).decode()
        position = pypdfium2.PdfPosConv(page, (0, 0, _FINE, _FINE, 0))
        links = "".join(_link(highlight, position) for highlight in highlights)
    image = f'<img alt="{html(label)}" src="data:image/png;base64,{picture}">'
    return f'<div class="sheet">{image}{links}</div>'


def _link(highlight: Highlight, position: Any) -> str:
    corners = position.to_bitmap(*highlight.box[:2]), position.to_bitmap(*highlight.box[2:])
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    sides = {"left": left, "top": top, "width": right - left, "height": bottom - top}
    style = ";".join(f"{side}:{100 * value / _FINE:.2f}%" for side, value in sides.items())
    target = f' href="#{highlight.target}"' if highlight.target else ""
    return f'<a class="{highlight.kind}" style="{style}" title="{html(highlight.tip)}"{target}></a>'


def _png(pixels: Any) -> bytes:
    import numpy as np

    def chunk(name: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    step = 255 // (_LEVELS - 1)
    levels = (np.minimum(pixels[:, :, :3], 255 - step // 2) + step // 2) // step
    indices = (levels[:, :, 0] * _LEVELS + levels[:, :, 1]) * _LEVELS + levels[:, :, 2]
    palette = bytes(step * level for colour in np.ndindex(*[_LEVELS] * 3) for level in colour)
    height, width = indices.shape
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0))
        + chunk(b"PLTE", palette)
        + chunk(b"IDAT", zlib.compress(np.pad(indices, ((0, 0), (1, 0))).tobytes(), _EFFORT))
        + chunk(b"IEND", b"")
    )
