"""HTML, as a saved page or inside Markdown, rewritten as Markdown.

Only known tags count as tags, since posts write `a<b` unescaped: `html.parser` would swallow the
text from there to the next `>`. Nor does it say where in the file an attribute's formula stands.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import CELL, PICTURE
from verify.posts.formats.images import Picture, picture, without_entities
from verify.posts.formats.verbatim import CLOSING, opening

_BREAKING = (
    "p div br li ul ol dl dt dd hr blockquote section article header footer main body html "
    "center figure figcaption details summary caption table text g"
)
_HIDDEN = "style head nav noscript template title script annotation-xml mjx-math defs del s"
_INLINE = (
    "a b i u em strong span font code kbd samp tt var mark ins small big sub sup img pre "
    "tr td th thead tbody tfoot col colgroup h1 h2 h3 h4 h5 h6 svg path polygon ellipse meta link "
    "nobr label button input form time abbr aside iframe use rect "
    "math semantics annotation mrow mi mn mo mtext mspace mstyle mfrac msub msup msubsup "
    "munder mover munderover mtable mtr mtd mpadded"
)
_NAMES = "|".join(f"{_BREAKING} {_HIDDEN} {_INLINE}".split())
_TAG = re.compile(
    rf"<(/?)({_NAMES}|[a-z]+-[a-z-]+)"
    r"""((?:\s+[\w:@.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*)\s*(/?)>"""
    r"|<!--(?s:.*?)(?:-->|\Z)|<[!?](?:doctype|xml)[^<>]*>",
    re.IGNORECASE,
)
_PICTURE_SOURCE = re.compile(rf"<!--\s*(\$\$[^<>$]{{1,4000}}\$\$)\s*-->(?=\s*(?:{PICTURE}|<img))")
"""A formula in a comment, before the picture that was made from it."""
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_RENDERED_COPY = re.compile(r"katex-html|MathJax(?:_\w+)?$|gutter|line-numbers-rows|pre-numbering")
_TEX_ATTRIBUTES = ("data-tex", "data-formula", "data-latex", "data-math")
_SPACE = re.compile(r"\s+")
_LAYOUTS = {
    "mfrac": ("\\frac{", "}{", "", "}"),
    "msub": ("", "_{", "", "}"),
    "munder": ("", "_{", "", "}"),
    "mover": ("\\tilde{", "}\\phantom{", "", "}"),
    "msup": ("", "^{", "", "}"),
    "msubsup": ("", "_{", "}^{", "}"),
    "munderover": ("", "_{", "}^{", "}"),
}
"""What a MathML element puts before its first, second and third child, and after the last."""
_PAIRS = {
    "sub": ("_{", "}"),
    "sup": ("^{", "}"),
    "math": ("$", "$"),
    "mtr": ("", "\\\\"),
    "pre": (opening(), CLOSING),
    **{f"h{level}": ("\n" + "#" * level + " ", "\n") for level in range(1, 7)},
}


@dataclass
class _Element:
    name: str
    children: int = 0


def without_markup(source: Traced, *, is_page: bool) -> Traced:
    """In a page, unlike in Markdown, a line break in the source is only a space."""
    marks = (
        edit
        for found in _PICTURE_SOURCE.finditer(source.text)
        for edit in ((found.start(), found.start(1), ""), (found.end(1), found.end(), ""))
    )
    source = source.edited(marks)
    return without_entities(_Rewriter(source, is_page).rewritten())


def html_pictures(source: Traced) -> Iterator[Picture]:
    tags = _TAG.finditer(source.text)
    return (_picture(_attributes(source, tag)) for tag in tags if tag[2] == "img")


def _picture(attributes: dict[str, Traced]) -> Picture:
    address = attributes.get("data-canonical-src") or attributes.get("src")
    return Picture(address, attributes.get("alt"), attributes.get("title"))


def _attributes(source: Traced, tag: re.Match[str]) -> dict[str, Traced]:
    return {
        found[1].lower(): source[slice(*found.span(found.lastindex or 0))]
        for found in _ATTRIBUTE.finditer(source.text, *tag.span(3))
    }


class _Rewriter:
    def __init__(self, source: Traced, is_page: bool) -> None:
        self.source, self.is_page = source, is_page
        self.tags = list(_TAG.finditer(source.text))
        self.partner = _partners(self.tags)
        self.parts: list[Traced] = []
        self.mathml: list[_Element] = []
        self.one_line_until = self.verbatim_until = -1
        self.spans: dict[int, int] = {}
        """For each column of a table, how many more rows a cell above covers."""
        self.column = 0
        self.in_table = False

    def rewritten(self) -> Traced:
        done = index = 0
        while index < len(self.tags):
            self._text(self.source[done : self.tags[index].start()], index)
            index = self._tag(index)
            done = self.tags[index].end()
            index += 1
        self._text(self.source[done:], index)
        return Traced.joined(self.parts)

    def _text(self, text: Traced, index: int) -> None:
        flows = self.is_page and index > self.verbatim_until
        if self.mathml or (self.in_table and index > self.one_line_until and text.text.isspace()):
            text = text.stripped()
        elif flows or index <= self.one_line_until:
            text = text.sub(_SPACE, " ")
        self.parts.append(text)

    def _put(self, text: str, index: int) -> None:
        self.parts.append(Traced(text, [self.source.origins[self.tags[index].start()]] * len(text)))

    def _inside(self, index: int) -> Traced:
        return self.source[self.tags[index].end() : self.tags[self.partner[index]].start()]

    def _tag(self, index: int) -> int:
        """Rewrite a tag, or its whole element; returns the last tag dealt with."""
        tag = self.tags[index]
        name = (tag[2] or "").lower()
        if tag[1]:
            self._close(name, index)
            return index
        attributes = _attributes(self.source, tag) if name else {}
        if name == "img":
            at = self.source.origins[tag.start()]
            self.parts.append(picture(at, _picture(attributes)))
        elif index in self.partner and self._replaced(name, attributes, index):
            return self.partner[index]
        else:
            self._open(name, attributes, index)
        return index

    def _replaced(self, name: str, attributes: dict[str, Traced], index: int) -> bool:
        """Keeps one copy of a formula: its LaTeX, where the page has that."""
        tex = next((attributes[key] for key in _TEX_ATTRIBUTES if key in attributes), None)
        if name == "script" and "math/tex" in self.tags[index][3]:
            tex = self._inside(index)
        elif name == "math" and not self.mathml:
            for inner in range(index, self.partner[index]):
                if self.tags[inner][2] == "annotation" and inner in self.partner:
                    tex = self._inside(inner)
        if tex is not None:
            self._put("$", index)
            self.parts.append(tex.sub(_SPACE, " ").stripped("$ "))
            self._put("$", index)
            return True
        classes = attributes["class"].text.split() if "class" in attributes else []
        return name in _HIDDEN.split() or any(map(_RENDERED_COPY.match, classes))

    def _open(self, name: str, attributes: dict[str, Traced], index: int) -> None:
        if self.mathml:
            parent = self.mathml[-1]
            if parent.name in _LAYOUTS and parent.children < 3:
                self._put(_LAYOUTS[parent.name][parent.children], index)
            parent.children += 1
        if (self.mathml or name == "math") and index in self.partner:
            self.mathml.append(_Element(name))
        if name == "pre":
            self.verbatim_until = self.partner.get(index, index)
        if name == "tr" and self._is_row(index):
            self._put("\n", index)
            # Cells that spanned the end of the row above have had that row too.
            self.spans = {at: n - (at >= self.column and n > 0) for at, n in self.spans.items()}
            self.one_line_until, self.column, self.in_table = self.partner[index], 0, True
        elif name in ("td", "th") and index <= self.one_line_until:
            self._cell(attributes, index)
        elif name in _PAIRS and index in self.partner:
            self._put(_PAIRS[name][0], index)
        elif name in _BREAKING.split():
            self._put(" " if index <= self.one_line_until else "\n", index)

    def _close(self, name: str, index: int) -> None:
        if name == "table":
            self._put("\n", index)
            self.in_table = False
        if self.mathml and self.mathml[-1].name == name:
            self.mathml.pop()
            self._put(_LAYOUTS[name][3] if name in _LAYOUTS else "", index)
        if name in _PAIRS:
            self._put(_PAIRS[name][1], index)
        elif name in _BREAKING.split():
            self._put(" " if index <= self.one_line_until else "\n", index)

    def _is_row(self, index: int) -> bool:
        """A table that only lays out code or paragraphs is read as those."""
        if index not in self.partner or index < self.one_line_until:
            return False
        inside = self._inside(index).text
        return "<pre" not in inside and not re.search(r"\n *[-*|] .*\n *[-*|] |\|\|", inside)

    def _cell(self, attributes: dict[str, Traced], index: int) -> None:
        def span(name: str) -> int:
            text = attributes[name].text if name in attributes else ""
            return int(text) if re.fullmatch(r"[1-9]\d?", text) else 1

        while self.spans.get(self.column):
            self.spans[self.column] -= 1
            self.column += 1
            self._put(CELL, index)
        self.spans[self.column] = span("rowspan") - 1
        self.column += span("colspan")
        self._put(CELL * span("colspan"), index)


def _partners(tags: list[re.Match[str]]) -> dict[int, int]:
    """For each opening tag that is closed, the index of its closing tag. A row may also end where
    the next begins, or its table ends."""
    opened: dict[str, list[int]] = {}
    partner = {}
    for index, tag in enumerate(tags):
        name = (tag[2] or "").lower()
        rows, tables = opened.get("tr"), opened.get("table")
        if rows and tables and rows[-1] > tables[-1] and name == ("table" if tag[1] else "tr"):
            partner[rows.pop()] = index
        pending = opened.setdefault(name, [])
        if tag[1] and pending:
            partner[pending.pop()] = index
        elif not tag[1] and not tag[4]:
            pending.append(index)
    return partner
