"""A document as HTML that needs no network and no scripts."""

from collections.abc import Iterator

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
    bare,
    width,
)
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.svg import plot_svg, tree_svg
from verify.reports.derivation.tree_layout import MAX_PAGE_WIDTH, place
from verify.reports.escaping import html
from verify.reports.formulas import Math, mathml
from verify.reports.formulas.pages import math_style

_FORMULA_WIDTH, _WIDTH_BESIDE, _TABLE_BESIDE = 100, 74, 68
_UNBROKEN_CELL = 18
"""All in digits, which `font-size-adjust` makes equally wide in whatever font the reader has."""
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"
"""Classes that keep a notebook's MathJax from reading users' dollar signs."""
# Every rule is under .verify, as a notebook shares its page with other output.
_STYLE = """\
.verify{box-sizing:border-box;max-width:72rem;margin:0 auto;padding:1rem 1.5rem 3rem;color:#1f2328;\
background:#fff;--text:Charter,'STIX Two Text','Times New Roman','Liberation Serif',\
'DejaVu Serif','Songti SC','Noto Serif CJK SC',SimSun,serif;font:16px/1.55 var(--text);\
font-size-adjust:ch-width .53;font-variant-numeric:lining-nums;overflow-wrap:break-word}
.verify:lang(zh),.verify:lang(zh) mtext{font-family:'Songti SC','Noto Serif CJK SC',\
'Microsoft YaHei',serif}
.verify math{font-size-adjust:ch-width .5}
.verify h1,.verify h2,.verify h3{font-family:'Helvetica Neue',Arial,'PingFang SC',\
'Microsoft YaHei','Noto Sans CJK SC',sans-serif;line-height:1.3;font-weight:600;break-after:avoid}
.verify h1{font-size:1.75em;margin:.8em 0 .2em}
.verify h2{font-size:1.25em;margin:0}
.verify h3{font-size:1em;margin:.9em 0 .3em;color:#2b6ca3}
.verify section>h2,.verify summary{margin:1.2em 0 .5em;padding-bottom:.15em;\
border-bottom:1px solid #8c959f}
.verify summary{cursor:pointer;display:list-item;break-after:avoid}
.verify summary h2{display:inline}
.verify p,.verify ul{margin:.5em 0}
.verify ul,.verify ol{padding-left:1.5em}
.verify pre{margin:0;font-size:.9em;line-height:1.3}
.verify .aside{border-left:3px solid #d0d7de;padding-left:.8em;color:#57606a}
.verify code{font-size:.88em;background:#f3f5f7;padding:.1em .3em;border-radius:3px}
.verify .wide{overflow-x:auto;overflow-y:hidden;margin:.6em 0}
.verify table{border-collapse:collapse;margin:0 auto;font-size:.95em;border-top:2px solid #24292f;\
border-bottom:2px solid #24292f;font-variant-numeric:lining-nums tabular-nums}
.verify th,.verify td{padding:.12em .5em;text-align:left;word-break:keep-all}
.verify th{font-weight:600;border-bottom:1px solid #24292f;padding-block:.25em}
.verify td{white-space:nowrap}
.verify .r{text-align:right}
.verify .long{white-space:normal;min-width:6.5em}
.verify .marked{background:#fff0b8;font-weight:600;print-color-adjust:exact}
.verify :is(mi,mn,mtext){font-family:var(--text)}
.verify mtext{font-size:.96em}
.verify msub>mtext:last-child{font-size:.68em}
.verify .chains{display:grid;grid-template-columns:max-content max-content;gap:.55em 0;\
align-items:baseline;padding:.2em 0}
.verify .chains>:nth-child(odd){text-align:right}
.verify .exact{color:#59636e}
.verify .more{padding-left:2.5em}
.verify svg{display:block;margin:0 auto;font-size-adjust:none}
.verify .beside{display:flex;flex-wrap:wrap;gap:0 1.2em}
.verify .beside>*{flex:1 1 20em;max-width:100%}
.verify .beside>*+*{flex-grow:1.6}
.verify .beside h3+.wide table,.verify .worked:not(.boxed *) table{margin-left:0}
.verify .worked{border-top:1px solid #e4e8ec}
.verify .worked.beside>*{flex:1 1 19em}
.verify .worked.beside>*+*{flex:0 1 57%}
.verify .boxed .beside>*{flex:0 1 auto;min-width:36%}.verify .boxed .beside>*+*{flex:1 1 20em}
.verify .boxed{border:1.5px solid #2b6ca3;border-radius:.4em;padding:0 .8em;margin:.6em 0}
.verify .small{font-size:.88em;color:#424a53}
.verify table,.verify svg,.verify .chains,.verify .worked.beside,.verify .boxed{break-inside:avoid}
.verify summary+p,.verify h3+p,.verify p:has(+.wide){break-after:avoid}
@media screen and (max-width:40rem){.verify{padding-inline:.4rem;font-size:15px}\
.verify .beside{display:block}.verify .chains{font-size:.9em}}
@media print{.verify{font-size:9pt;line-height:1.25;padding:0}.verify h1{margin-top:0}\
.verify .wide{overflow:visible;margin:.25em 0}.verify p,.verify ul{margin:.3em 0}\
.verify section>h2,.verify summary{margin:.7em 0 .3em}.verify h3{margin:.35em 0 .2em}\
.verify .chains{gap:.2em 0;padding:0;font-size:.92em}.verify th,.verify td{padding:.05em .35em}\
.verify svg{min-width:0!important;zoom:.72}.verify summary{list-style:none}}
"""
_PAGE_STYLE = "@page{margin:13mm}@media print{body{margin:0}}\n"


def page(document: Handout) -> str:
    title = bare(document.title)
    return (
        f'<!DOCTYPE html>\n<html lang="{_tag(document)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html(title)}</title>\n<style>\n{_style()}{_PAGE_STYLE}</style>\n</head>\n"
        f"<body>\n{_article(document)}\n</body>\n</html>\n"
    )


def fragment(document: Handout) -> str:
    """For a notebook's output."""
    return f"<style>\n{_style()}</style>\n{_article(document)}"


def _style() -> str:
    return math_style(".verify") + _STYLE


def _tag(document: Handout) -> str:
    return "zh-Hans" if document.lang == "zh" else document.lang


def _article(document: Handout) -> str:
    words = Prose(document.lang)
    return "\n".join(
        [
            f'<article class="verify {NO_MATHJAX}" lang="{_tag(document)}">',
            f"<h1>{_line(document.title)}</h1>",
            *(text for block in document.blocks for text in _blocks(block, 2, words)),
            "</article>",
        ]
    )


def _blocks(block: Block, level: int, words: Prose, room: int = _FORMULA_WIDTH) -> Iterator[str]:
    match block:
        case Section():
            yield from _section(block, level, words)
        case Beside():
            yield from _beside(block, level, words)
        case Paragraph():
            yield ('<p class="aside">' if block.aside else "<p>") + _line(block.line) + "</p>"
        case Bullets():
            tag, items = "ol" if block.numbered else "ul", map(_line, block.items)
            yield f"<{tag}>" + "\n".join(f"<li>{item}</li>" for item in items) + f"</{tag}>"
        case Listing():
            yield _wide("<pre>" + "\n".join(map(html, block.lines)) + "</pre>")
        case Equations():
            yield _wide(_equations(block, room))
        case Tabular():
            yield _wide(_table(block))
        case TreeFigure():
            yield _wide(tree_svg(block.picture, words, in_page=True))
        case Plot():
            yield _wide(plot_svg(block))


def _section(section: Section, level: int, words: Prose) -> Iterator[str]:
    heading, blocks = f"<h{level}>{_line(section.title)}</h{level}>", section.blocks
    anchor = f' id="node-{section.anchor}"' if section.anchor else ""
    if section.foldable:
        yield f"<details open{anchor}><summary>{heading}</summary>"
    else:
        yield "<section>" if section.tone == "plain" else f'<section class="{section.tone}">'
        if blocks and isinstance(blocks[0], Beside):
            yield from _beside(blocks[0], level + 1, words, heading)
            blocks = blocks[1:]
        else:
            yield heading
    for block in blocks:
        yield from _blocks(block, level + 1, words)
    yield "</details>" if section.foldable else "</section>"


def _beside(pair: Beside, level: int, words: Prose, heading: str = "") -> Iterator[str]:
    worked = any(isinstance(block, Equations) for block in pair.right)
    in_turn = any(_needs_the_page(block, words) for block in (*pair.left * worked, *pair.right))
    classes = " ".join(["beside"] * (not in_turn) + ["worked"] * worked)
    yield f'<div class="{classes}"><div>{heading}'
    for side, ending in ((pair.left, "</div><div>"), (pair.right, "</div></div>")):
        for block in side:
            yield from _blocks(block, level, words, _FORMULA_WIDTH if in_turn else _WIDTH_BESIDE)
        yield ending


def _needs_the_page(block: Block, words: Prose) -> bool:
    """Whether it would be squeezed or shrunk too far beside something else."""
    match block:
        case Section():
            trees = (inner for inner in block.blocks if isinstance(inner, TreeFigure))
            return any(_needs_the_page(tree, words) for tree in trees)
        case Tabular():
            return sum(block.widths) > _TABLE_BESIDE
        case TreeFigure():
            return place(block.picture, words, in_page=True)[1] > MAX_PAGE_WIDTH / 2
    return False


def _wide(content: str) -> str:
    return f'<div class="wide">{content}</div>'


def _equations(block: Equations, room: int) -> str:
    def cell(math: Math, *classes: str) -> str:
        opening = f'<div class="{" ".join(filter(None, classes))}">' if any(classes) else "<div>"
        return opening + (mathml(math, display=True) if math else "") + "</div>"

    rows = (
        cell(name, "exact" * exact)
        + cell(relation + rest, "exact" * exact, "more" * (not relation))
        for name, relation, rest, exact in block.rows(room)
    )
    return '<div class="chains">\n' + "\n".join(rows) + "\n</div>"


def _table(grid: Tabular) -> str:
    def cell(line: Line, side: str, tag: str) -> str:
        kind = " ".join(["r"] * (side == "r") + ["long"] * (width(line) > _UNBROKEN_CELL))
        return (f'<{tag} class="{kind}">' if kind else f"<{tag}>") + f"{_line(line)}</{tag}>"

    def row(cells: tuple[Line, ...], tag: str, marked: bool = False) -> str:
        inner = "".join(cell(*pair, tag) for pair in zip(cells, grid.align, strict=True))
        return ('<tr class="marked">' if marked else "<tr>") + inner + "</tr>"

    body = "\n".join(row(cells, "td", n in grid.marked) for n, cells in enumerate(grid.rows))
    return f"<table>\n<thead>{row(grid.head, 'th')}</thead>\n<tbody>\n{body}\n</tbody></table>"


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    match span:
        case Formula():
            return mathml(span.math)
        case Strong():
            return f"<strong>{html(span.text)}</strong>"
        case Code():
            return f"<code>{html(span.text)}</code>"
    return html(span)
