"""Small PDFs, written operator by operator in the fonts that every viewer has."""

import re
from functools import cache

import pypdfium2

SYMBOLS = {"−": "-", "∑": "\xe5", "≈": "\xbb", "√": "\xd6"}
NAMELESS_MINUS = "∸"
"""Shown as a minus sign, by a font that gives no character for it."""
_FONTS = (
    "<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/S<</Type/Font/Subtype/Type1/BaseFont/Symbol>>/T 3 0 R>>"
)
_BITMAP_FONT = (
    "<</Type/Font/Subtype/Type3/FontBBox[0 -250 800 750]/FontMatrix[.001 0 0 .001 0 0]"
    "/FirstChar 58/LastChar 65/Widths[280 0 0 500 0 0 0 780]/CharProcs<</a 4 0 R/b 5 0 R/c 6 0 R>>"
    "/Encoding<</Differences[58/a 61/b 65/c]>>>>"
)
_GLYPHS = (
    "280 0 90 0 190 100 d1 90 0 100 100 re f",
    "500 0 50 -250 450 750 d1 50 -250 m 90 -250 l 450 750 l 410 750 l f",
    "780 0 80 230 700 270 d1 80 230 620 40 re f",
)
_BITMAPS = {"․": ":", "∕": "=", NAMELESS_MINUS: "A"}
"""TeX's point and slash have the codes of a colon and an equals sign."""
_PART = re.compile(r"⟨(.*?)\|(.*?)⟩|([_^√])\{(.*?)\}|([−∑≈∸․∕])|([^⟨_^√−∑≈∸․∕]+)")
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID c0> EI"


def pdf(*pages, size=(600, 800), trailer=""):
    def stream(content):
        return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

    kids = " ".join(f"{7 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects += [_BITMAP_FONT, *map(stream, _GLYPHS)]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]"
            f"/Resources<</Font{_FONTS}>>/Contents {len(objects) + 2} 0 R>>",
            stream(page),
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Root 1 0 R/Size {len(objects) + 1}{trailer}>>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF\n".encode("latin-1")


def glyphs(text, x, y, size=12, tall=1):
    font = "S" if text in SYMBOLS else "T" if text in _BITMAPS else "F"
    codes = (SYMBOLS | _BITMAPS).get(text, text).encode("cp1252").hex()
    return f"BT /{font} {size} Tf 1 0 0 {tall} {x:.2f} {y:.2f} Tm <{codes}> Tj ET\n"


@cache
def _advance(character):
    with pypdfium2.PdfDocument(pdf(glyphs(character, 100, 100, 100))) as document:
        left, _, right, _ = document[0].get_textpage().get_charbox(0, loose=True)
    return (right - left) / 100


def width(text, size=12):
    return size * sum(0.278 if letter == " " else _advance(letter) for letter in text)


def rule(x, y, length, height=0.5):
    return f"{x:.2f} {y:.2f} {length:.2f} {height:.2f} re f\n"


def picture(x, y, across, up):
    return f"q {across} 0 0 {up} {x} {y} cm {PICTURE} Q\n"


def line(text, x=50, y=700, size=12, bars=True):
    """`⟨9|14⟩` is a stacked fraction; `_{2}`, `^{2}` and `√{2}` are as in TeX."""
    drawn = ""
    for top, bottom, mark, inner, sign, plain in _PART.findall(text):
        if top:
            length = max(width(top, size), width(bottom, size))
            for term, rise in (top, 0.6), (bottom, -0.7):
                left = x + 1 + (length - width(term, size)) / 2
                drawn += glyphs(term, left, y + rise * size, size)
            drawn += rule(x + 1, y + 0.25 * size, length) * bars
            x += length + 2
        elif mark == "√":
            drawn += glyphs(mark, x, y, size) + glyphs(inner, x := x + 0.55 * size, y, size)
            drawn += rule(x, y + 0.88 * size, width(inner, size))
            x += width(inner, size)
        else:
            scale, rise = {"_": (0.7, -0.2), "^": (0.7, 0.4), "": (1, 0)}[mark]
            drawn += glyphs(inner or sign or plain, x, y + rise * size, scale * size)
            x += width(inner or sign or plain, scale * size)
    return drawn


def lines(*texts, x=50, y=700, step=34):
    return "".join(line(text, x, y - step * n) for n, text in enumerate(texts))


def slide(title, *texts):
    return line(title, y=750, size=24) + lines(*texts)


def table(rows, x=50, y=700, column=90, step=18, is_ruled=False):
    """A cell's lines are parted by `\\n`."""
    drawn, top = "", y + 13
    for row in rows:
        drawn += rule(x - 4, y + 13, column * len(row)) * is_ruled
        for n, cell in enumerate(row):
            drawn += lines(*cell.split("\n"), x=x + column * n, y=y, step=step)
        y -= step * max(len(cell.split("\n")) for cell in row)
    if is_ruled:
        drawn += rule(x - 4, y + 13, column * len(rows[0]))
        for n in range(len(rows[0]) + 1):
            drawn += rule(x - 4 + column * n, y + 13, 0.5, top - y - 13)
    return drawn
