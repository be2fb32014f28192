"""A document as LaTeX, for XeLaTeX with the packages of a usual TeX Live."""

import re
from collections.abc import Iterable, Iterator

from verify.derivation.picture import Picture
from verify.reports import escaping
from verify.reports.derivation import tree_layout
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Code,
    Equations,
    Formula,
    Handout,
    Line,
    Listing,
    Paragraph,
    Plot,
    Section,
    Span,
    Strong,
    Tabular,
    TreeFigure,
)
from verify.reports.derivation.graphs import outline
from verify.reports.derivation.markdown import aligned
from verify.reports.derivation.plot_layout import lay_out
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.tree_layout import Placed, Point
from verify.reports.formulas import boxes, latex

MAX_LINES_BESIDE, MAX_ROWS_ON_PAGE = 36, 50
_FORMULA_WIDTH = 110
_TABLE_WIDTH = 116
"""Digits that fit across the page."""
_PICTURE = r"\begin{tikzpicture}[x=0.7pt,y=-0.7pt]"
"""Its unit is a pixel."""
_RULE = r"\smallbreak{\color{gray!40}\hrule}\nobreak" + "\n"
MAX_DRAWN_WIDTH, MAX_DRAWN_HEIGHT = 1500, 1900
"""Pixels. A larger tree would shrink past legibility, and is set as an outline."""
_EAST_ASIAN = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uac00-\ud7af\uff00-\uffef]")
_GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f]")
_PREAMBLE = r"""\usepackage[margin=14mm,bottom=17mm,footskip=8mm]{geometry}
\usepackage[table]{xcolor}
\usepackage{amsmath,array,booktabs,longtable,adjustbox,tikz,titlesec,enumitem}
\titleformat*{\section}{\large\bfseries}
\titleformat*{\subsection}{\small\bfseries}
\titlespacing*{\section}{0pt}{6pt plus 2pt}{1pt}
\titlespacing*{\subsection}{0pt}{4pt plus 2pt}{2pt}
\setlist{nosep,leftmargin=*}
\allowdisplaybreaks
\tracinglostchars=2
\setcounter{secnumdepth}{0}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\setlength{\jot}{1.5pt}
\setlength{\tabcolsep}{3.5pt}
\setlength{\LTpre}{6pt}
\setlength{\LTpost}{4pt}
\setlength{\emergencystretch}{3em}
\delimitershortfall=8pt
\delimiterfactor=800
\renewcommand{\arraystretch}{1.05}
"""


_OPENING = r"\begin{document}\small\abovedisplayskip=3pt\belowdisplayskip=3pt"


def tex(document: Handout) -> str:
    words = Prose(document.lang)
    parts = [rf"{{\centering\LARGE\bfseries {_line(document.title)}\par}}"]
    parts += _run(document.blocks, 0, words)
    body = "\n\n".join(parts)
    opening = ["% !TeX program = xelatex", r"\documentclass[a4paper]{article}"]
    opening += (*_fonts(body, document.lang), _PREAMBLE + _OPENING)
    return "\n".join(opening) + f"\n\n{body}\n\n\\end{{document}}\n"


def _fonts(body: str, lang: str) -> Iterator[str]:
    yield r"\usepackage{fontspec}"
    if _EAST_ASIAN.search(body):
        yield r"\usepackage[scheme=plain,fontset=fandol]{ctex}"
        # Fandol comes with TeX Live, but lacks Korean and rare characters.
        yield r"\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}"
        western_quotes = r'\xeCJKDeclareCharClass{Default}{"201C,"201D,"2026}'
        yield r"\linespread{1.1}" if lang == "zh" else western_quotes
    if _GREEK_OR_CYRILLIC.search(body):
        yield r"\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}[Scale=0.88]}{}"


def _run(blocks: Iterable[Block], level: int, words: Prose, share: float = 1) -> Iterator[str]:
    """`share` is the part of the page's width that the blocks have."""
    before = None
    for block in blocks:
        if isinstance(before, Paragraph) and isinstance(block, Tabular | TreeFigure | Plot):
            yield r"\nopagebreak"
        yield from _blocks(block, level, words, share)
        before = block


def _blocks(block: Block, level: int, words: Prose, share: float) -> Iterator[str]:
    match block:
        case Section():
            yield from _section(block, level, words, share)
        case Beside():
            yield from _beside(block, level, words)
        case Paragraph():
            yield _aside(_line(block.line)) if block.aside else _line(block.line)
        case Bullets():
            items = "".join(f"\\item {_line(item)}\n" for item in block.items)
            kind = "enumerate" if block.numbered else "itemize"
            yield f"\\begin{{{kind}}}\n{items}\\end{{{kind}}}"
        case Listing():
            lines = (escaping.latex(line).replace(" ", "~") for line in block.lines)
            yield (
                "{\\ttfamily\\parskip=0pt\n" + "".join(f"\\mbox{{{s}}}\\par\n" for s in lines) + "}"
            )
        case Equations():
            yield _equations(block, share)
        case Tabular():
            yield from map(_table, _side_by_side(block))
        case TreeFigure():
            yield _tree(block.picture, words)
        case Plot():
            yield _plot(block)


def _section(section: Section, level: int, words: Prose, share: float) -> Iterator[str]:
    heading, blocks = rf"\{'sub' * level}section*{{{_line(section.title)}}}", section.blocks
    if blocks and isinstance(blocks[0], Beside) and level:
        parts, blocks = list(_beside(blocks[0], level + 1, words, heading)), blocks[1:]
    else:
        parts = [heading]
    if section.tone == "boxed" and len(parts) == 1 and not blocks:  # side by side, so short
        parts = [rf"\fbox{{\parbox{{\dimexpr\linewidth-2\fboxsep-2\fboxrule}}{{{parts[0]}}}}}"]
    elif parts[0].startswith(r"\begin{minipage}"):  # or calculations run together
        parts[0] = _RULE + parts[0]
    parts += _run(blocks, level + 1, words, share)
    yield from [r"{\footnotesize", *parts, "}"] if section.tone == "small" else parts


def _beside(pair: Beside, level: int, words: Prose, heading: str = "") -> Iterator[str]:
    """A minipage cannot run over a page, so what is long or wide comes in turn."""
    sides = (pair.left, 0.38), (pair.right, 0.6)
    fits = all(_fits(blocks, share, words) for blocks, share in sides)
    left, right = (
        list(_run(blocks, level, words, share if fits else 1)) for blocks, share in sides
    )
    left[:0] = [heading] if heading else []
    if not fits:
        yield from (*left, *right)
        return
    yield "\\hfill\n".join(
        f"\\begin{{minipage}}[t]{{{share}\\linewidth}}\\vspace{{0pt}}\\parskip=3pt\n"
        + "\n\n".join(parts)
        + "\n\\end{minipage}"
        for parts, (_, share) in zip((left, right), sides, strict=True)
    )


def _fits(blocks: Iterable[Block], share: float, words: Prose) -> bool:
    """Whether the blocks are short, and need shrink only a little to fit that share."""
    lines, pending = 0, list(blocks)
    for block in pending:
        lines += 1
        match block:
            case Section():
                pending += block.blocks
            case Bullets():
                lines += 2 * len(block.items)
            case Listing():
                return False
            case Plot():
                lines += 14
            case Equations():
                lines += 2 * len(list(block.rows(_FORMULA_WIDTH * share)))
            case Tabular():
                lines += len(block.rows)
                if sum(block.widths) > 1.55 * share * _TABLE_WIDTH:
                    return False
            case TreeFigure():
                _, width, height = tree_layout.place(block.picture, words, in_page=True)
                if max(width / share, 2 * height) > tree_layout.MAX_PAGE_WIDTH:
                    return False
    return lines <= MAX_LINES_BESIDE


def _equations(block: Equations, share: float) -> str:
    if share == 1:
        return r"\nointerlineskip" + aligned(block, "align*", _FORMULA_WIDTH, web=False)
    math = aligned(block, "aligned", 1.15 * share * _FORMULA_WIDTH, web=False)
    return f"\\begin{{adjustbox}}{{max width=\\linewidth}}\\footnotesize${math}$\\end{{adjustbox}}"


def _aside(text: str) -> str:
    return rf"\begin{{quote}}\small {text}\end{{quote}}"


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    match span:
        case Formula():
            return f"${latex(span.math, web=False)}$"
        case Strong():
            return rf"\textbf{{{escaping.latex(span.text)}}}"
        case Code():
            return rf"\texttt{{{escaping.latex(span.text)}}}"
    return escaping.latex(span)


def _side_by_side(grid: Tabular) -> Iterator[Tabular]:
    """A table of very many columns in parts, each of which repeats the first column."""
    widths = [min(width, _TABLE_WIDTH / 3) for width in grid.widths]
    limit = _TABLE_WIDTH if sum(widths) > 1.5 * _TABLE_WIDTH else sum(widths) + 1
    parts = [[0]]
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[c] for c in (*parts[-1], column)) > limit:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        head, *rows = (tuple(row[column] for column in part) for row in (grid.head, *grid.rows))
        yield Tabular(
            head, tuple(rows), "".join(grid.align[column] for column in part), grid.marked
        )


def _row(cells: tuple[Line, ...]) -> str:
    formulas = (span.math for cell in cells for span in cell if isinstance(span, Formula))
    strut = r"\rule[-5pt]{0pt}{15pt}" * any(map(boxes.is_tall, formulas))
    return " & ".join(map(_line, cells)) + strut + r" \\"


def _table(grid: Tabular) -> str:
    """It runs over pages. If it is too wide, its widest column wraps, or else it shrinks."""
    head, *rows = map(_row, (grid.head, *grid.rows))
    rows = [r"\rowcolor{yellow!20}" * (n in grid.marked) + row for n, row in enumerate(rows)]
    widths = grid.widths
    columns = list(grid.align)
    excess = sum(widths) - _TABLE_WIDTH
    widest = max(widths)
    if 0 < excess <= widest - 20:
        share = (widest - excess - 2.4) / _TABLE_WIDTH
        columns[widths.index(widest)] = (
            rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
        )
        excess = 0
    top = f"{{{''.join(columns)}}}\n\\toprule\n{head}\n\\midrule"
    if excess <= 0 and len(rows) > MAX_ROWS_ON_PAGE:
        body = "\n".join(rows)
        return f"\\begin{{longtable}}{top}\n\\endhead\n{body}\n\\bottomrule\n\\end{{longtable}}"
    starts = range(0, len(rows), MAX_ROWS_ON_PAGE)
    pages = ("\n".join(rows[start : start + MAX_ROWS_ON_PAGE]) for start in starts)
    return "\n\n".join(
        _fitted(f"\\begin{{tabular}}{top}\n{body}\n\\bottomrule\n\\end{{tabular}}")
        for body in pages
    )


def _fitted(content: str) -> str:
    return (
        "{\\centering\\begin{adjustbox}{max width=\\linewidth,max totalheight=.9\\textheight}\n"
        f"{content}\n\\end{{adjustbox}}\\par}}"
    )


def _tree(picture: Picture, words: Prose) -> str:
    placed, width, height = tree_layout.place(picture, words, in_page=True)
    if width > MAX_DRAWN_WIDTH or height > MAX_DRAWN_HEIGHT:
        lines = map(_outline_line, outline(picture, words).split("\n"))
        notice = _aside(escaping.latex(words.text("too large to draw")))
        return notice + "\n{\\small\\setlength{\\parskip}{0pt}\n" + "\n".join(lines) + "}"
    below_root = sorted(placed[1:], key=lambda node: node.shape.on_path)
    parts = [_PICTURE]
    for node in below_root:
        corners = " -- ".join(_at(*corner) for corner in node.branch)
        colour = tree_layout.PATH if node.shape.on_path else tree_layout.colours(node.shape)[2]
        parts.append(rf"\draw[draw={_colour(colour)}{_pen(node)}] {corners};")
    for node in below_root:
        where, caption = node.edge
        parts.append(_label(where, caption, r"\footnotesize", node, ",fill=white,inner sep=2pt"))
    parts += map(_node, placed)
    return _fitted("\n".join([*parts, r"\end{tikzpicture}"]))


def _plot(plot: Plot) -> str:
    layout, parts = lay_out(plot), [_PICTURE]
    for corners, colour, width, dashed in layout.strokes:
        pen = f"draw={_colour(colour)},line width={width * 0.6:.1f}pt" + ",dashed" * dashed
        parts.append(rf"\draw[{pen}] " + "\n-- ".join(_at(*corner) for corner in corners) + ";")
    for centre, radius, colour in layout.dots:
        parts.append(
            rf"\fill[fill={_colour(colour)}] {_at(*centre)} circle ({radius * 0.7:.1f}pt);"
        )
    for foot, text, anchor, colour in layout.captions:
        side = {"start": "base west", "middle": "base", "end": "base east"}[anchor]
        look = rf"anchor={side},inner sep=0pt,font=\footnotesize,text={_colour(colour)}"
        parts.append(rf"\node[{look}] at {_at(*foot)} {{{escaping.latex(text)}}};")
    return _fitted("\n".join([*parts, r"\end{tikzpicture}"]))


def _outline_line(line: str) -> str:
    text = re.sub("^(?:[│ ]  )*[├└]─ ", "", line)
    indent = (len(line) - len(text)) // 3
    return rf"\hspace*{{{indent}em}}{escaping.latex(text)}\par"


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"


def _colour(digits: str) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(digits))


def _pen(node: Placed) -> str:
    return ",very thick" * node.shape.on_path + ",dashed" * (node.shape.state == "pruned")


def _label(where: Point, text: str, font: str, node: Placed, more: str = "") -> str:
    grey = ",text=gray" * (node.shape.state == "pruned")
    return rf"\node[font={font}{grey}{more}] at {_at(*where)} {{{escaping.latex(text)}}};"


def _node(node: Placed) -> str:
    fill, pen, _ = tree_layout.colours(node.shape)
    left, (title, *small) = node.left, node.texts
    badge = ",draw=gray,fill=white,rounded corners=3pt,inner sep=1.5pt"
    return "\n".join(
        [
            rf"\draw[fill={_colour(fill)},draw={_colour(pen)},"
            f"rounded corners={9 if node.shape.is_leaf else 2}pt{_pen(node)}] "
            f"{_at(left, node.top)} rectangle {_at(left + node.width, node.top + node.height)};",
            _label(*title, r"\bfseries", node),
            *(_label(*line, r"\scriptsize", node) for line in small),
            _label((left + 2, node.top - 1), str(node.shape.number), r"\tiny", node, badge),
        ]
    )
