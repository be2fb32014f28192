"""Markdown's inline marks removed, so that only words and formulas are left."""

import re
from collections.abc import Iterator

from verify.formulas.parsing_tex import GAP, plain
from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.images import Picture, picture
from verify.posts.formats.katex import without_flattened_copies
from verify.posts.formats.typing_habits import repaired

_ADDRESS = r"(?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,300}\)){0,900}\)){0,4000}"
_IMAGE = re.compile(rf"!\[((?:[^\[\]\n]|\[[^\[\]\n]{{0,300}}\]){{0,2000}})\]\(({_ADDRESS})\)")
_TITLE = re.compile(r' +"[^"]*"$')
_LINK_TARGET = re.compile(
    rf"(?<=\])\(<?(?:https?:|\.{{0,2}}/|#){_ADDRESS}\)|https?://[!-~]+|\{{%[^%\n]{{0,80}}%\}}"
)
_DOUBLE_ESCAPE = re.compile(
    r"(?<!\\)\\(?=\\(?:[_{}()\[\]#%|*]|d?frac|log|times|left|right|sum|text|cdot|approx|begin|end))"
)
_ESCAPED_MARK = re.compile(r"\\(?=[_*#+\-=.<>])")
_QUOTE_MARKS = re.compile(r"^(?: *>(?![\d=]))+", re.MULTILINE)
_LINE_MARKS = re.compile(
    r"^ *\d{1,2}[-–] +(?=[A-Z])|"
    r"^ *(?:[*+•·▪◦●★]|\d{1,2}[.)、]) +(?![\d(\\{])"
    r"|^ *- +(?![\d.(=≈]|\\d?frac|\\left|\\bigg?l?\b|\\?log)|^ *(?:[*•·▪◦●]|\d{1,2}[.)]) +"
    r"|^ *([-=*_]) *(?:\1 *){2,}$",
    re.MULTILINE,
)
_BOLD = re.compile(
    r"(?<![\d)])\*\*+|\*\*+(?! ?2(?![\d.]))|`+|~~|(?<!\w)__|__(?!\w)|==(?=[^\s=])(?<!\S==)"
)
_STRUCK_OUT = re.compile(r"~~(?<!~~~)[^~\s](?:[^~\n]{0,200}[^~\s])?~~(?!~)")
_ITALIC = re.compile(
    r"(?<![\w)\]}\\*])(?<![\d)\]}] )([*_])(?=\w)[^*_\n]{1,80}(?<=\S)\1(?![\w(\\{])"
)
_SUBSCRIPT = re.compile(r"~(?:(?<=log~)\w{1,2}|(?<=[A-Za-z]~)\w{1,20}(?=~(?![A-Za-z\\])))~")
_SUPERSCRIPT = re.compile(r"\^(?<=[\w)\]]\^)\w{1,3}\^(?![\w{\\])")
"""Pandoc's, which blog editors have taken up: `log~2~`, `(1/5)^2^`."""
_MANGLED_BRACKETS = re.compile(r"(?<=[-+*×])\$\$[^$\n]+\$\$")
_ESCAPED_BRACKET = re.compile(r"(?<!\\)\\([()\[\]])")
_COUNTS = re.compile(r"[\d+-]{1,9}(?:, ?[\d+-]{1,9}){1,20}")
_DOLLARS = re.compile(
    r"(?:&(?:s|bg|fg)=-?\w{1,6}){1,3}\$|"  # WordPress's size and colours.
    r"(?:(?<!\\)|(?<=\\\\))\$+(?:latex )?|\[/?(?:latex|math|tex)\]|</?math>"
)


def with_pictures_read(source: Traced) -> Traced:
    parts: list[Traced] = []
    done = 0
    for found in _IMAGE.finditer(source.text):
        at = source.origins[found.start()]
        parts += source[done : found.start()], picture(at, _picture(source, found))
        done = found.end()
    return Traced.joined([*parts, source[done:]]) if parts else source


def markdown_pictures(source: Traced) -> Iterator[Picture]:
    return (_picture(source, found) for found in _IMAGE.finditer(source.text))


def _picture(source: Traced, found: re.Match[str]) -> Picture:
    description, address = source[slice(*found.span(1))], source[slice(*found.span(2))]
    end = title.start() if (title := _TITLE.search(address.text)) else len(address.text)
    return Picture(address[:end], description, address[end:])


def as_plain_text(source: Traced) -> Traced:
    source = without_flattened_copies(source.sub(_LINK_TARGET, " "))
    source = source.sub(_DOUBLE_ESCAPE, "").sub(_QUOTE_MARKS, "").sub(_LINE_MARKS, "")
    source = source.sub(_STRUCK_OUT, "").sub(_BOLD, "")
    source = source.edited(_outer_marks(_SUBSCRIPT, source.text, 1, "_{", "}"))
    source = source.edited(_outer_marks(_SUPERSCRIPT, source.text, 1, "^{", "}"))
    source = source.edited(_outer_marks(_ITALIC, source.text, 1, "", ""))
    source = source.edited(_outer_marks(_MANGLED_BRACKETS, source.text, 2, "[", "]"))
    source = source.edited(_math_delimiters(source.text))
    return repaired(plain(source.sub(_ESCAPED_MARK, "").sub(_DOLLARS, GAP)))


def _outer_marks(
    pattern: re.Pattern[str], text: str, width: int, opening: str, closing: str
) -> Iterator[Edit]:
    for found in pattern.finditer(text):
        yield found.start(), found.start() + width, opening
        yield found.end() - width, found.end(), closing


def _math_delimiters(text: str) -> Iterator[Edit]:
    r"""`\(…\)` and `\[…\]` enclose mathematics, unless they are Markdown's escaped brackets."""
    opened: list[int] = []
    for found in _ESCAPED_BRACKET.finditer(text):
        if found[1] in "([":
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            before = text[max(start - 3, 0) : start]
            is_operand = (
                re.search(r"[A-Za-z\d}]$|[-–−+*/=×] ?$", before) and "\n" not in before[:-1]
            )
            is_equation = re.search(r"=|\\approx", text[start : min(found.start(), start + 2000)])
            is_counts = _COUNTS.fullmatch(text, start + 2, found.start())
            if (
                not opened
                and not is_counts
                and (not is_operand or (is_equation and before.endswith(" ")))
            ):
                after = text[found.end() : found.end() + 2]
                if is_equation or not re.match(r" ?[*/^×+]|log|\\[*(]", after):
                    yield start, start + 2, GAP
                    yield *found.span(), GAP
