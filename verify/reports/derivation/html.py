"""A document as HTML that needs no network and no scripts."""

from collections.abc import Iterator

from verify.reports.derivation.blocks import (
    Block,
    Bullets,
    Code,
    Equations,
    Formula,
    Handout,
    Line,
    Paragraph,
    Plot,
    Section,
    Span,
    Strong,
    Tabular,
    TreeFigure,
    bare,
)
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.svg import plot_svg, tree_svg
from verify.reports.escaping import html
from verify.reports.formulas import Math, mathml

_FORMULA_WIDTH = 88
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"
"""Classes that keep a notebook's MathJax from reading users' dollar signs."""
# Every rule is under .verify, as a notebook shares its page with other output.
_STYLE = """\
.verify{box-sizing:border-box;max-width:58rem;margin:0 auto;padding:1rem 1.5rem 3rem;color:#1f2328;\
background:#fff;--cjk:'Songti SC','Noto Serif CJK SC';\
--text:Charter,Georgia,'Noto Serif','Liberation Serif','DejaVu Serif',var(--cjk),serif;\
font:16px/1.6 var(--text);\
font-variant-numeric:lining-nums;overflow-wrap:break-word}
.verify:lang(zh){--text:var(--cjk),'Microsoft YaHei',serif;line-height:1.75}
.verify h1,.verify h2,.verify h3{font-family:system-ui,'PingFang SC','Microsoft YaHei',\
'Noto Sans CJK SC',sans-serif;line-height:1.3;font-weight:600;break-after:avoid}
.verify h1{font-size:1.75em;margin:1em 0 .6em}
.verify h2{font-size:1.3em;margin:0}
.verify h3{font-size:1.05em;margin:1.5em 0 .5em;color:#2b6ca3}
.verify>section>h2,.verify summary{margin:1.8rem 0 .8rem;padding-bottom:.3rem;\
border-bottom:1px solid #d0d7de}
.verify summary{cursor:pointer;display:list-item;break-after:avoid}
.verify summary h2{display:inline}
.verify p,.verify ul{margin:.6em 0}
.verify .aside{border-left:3px solid #d0d7de;padding-left:.8em;color:#57606a}
.verify code{font-size:.88em;background:#f3f5f7;padding:.1em .3em;border-radius:3px}
.verify .wide{overflow-x:auto;overflow-y:hidden;margin:.9em 0}
.verify table{border-collapse:collapse;margin:0 auto;font-size:.95em;border-top:2px solid #24292f;\
border-bottom:2px solid #24292f;font-variant-numeric:lining-nums tabular-nums}
.verify th,.verify td{padding:.2em .75em;text-align:left;word-break:keep-all}
.verify th{font-weight:600;border-bottom:1px solid #24292f;padding-block:.35em}
.verify .r{text-align:right;white-space:nowrap}
.verify .marked{background:#fff6d6}
.verify math{font-family:'Latin Modern Math','STIX Two Math','Cambria Math',math;font-size:1.08em}
.verify mtext{font-family:var(--text);font-size:.92em}
.verify msub>mtext:last-child{font-size:.68em}
.verify .chains{display:grid;grid-template-columns:max-content max-content;gap:.8em 0;\
align-items:baseline;padding:.3em 0 .3em 1em}
.verify .chains>:nth-child(odd){text-align:right}
.verify .exact{color:#59636e}
.verify .more{padding-left:2.5em}
.verify svg{display:block;margin:0 auto}
.verify tr,.verify svg{break-inside:avoid}
@media (max-width:40rem){.verify{padding-inline:.4rem;font-size:15px}\
.verify th,.verify td{padding-inline:.35em}.verify .chains{padding-left:0;font-size:.9em}}
@media print{.verify{font-size:10pt;padding:0}.verify .wide{overflow:visible}\
.verify svg{min-width:0!important}.verify summary{list-style:none}}
"""


def page(document: Handout) -> str:
    title = bare(document.title)
    return (
        f'<!DOCTYPE html>\n<html lang="{_tag(document)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html(title)}</title>\n<style>\n{_STYLE}</style>\n</head>\n"
        f"<body>\n{_article(document)}\n</body>\n</html>\n"
    )


def fragment(document: Handout) -> str:
    """For a notebook's output."""
    return f"<style>\n{_STYLE}</style>\n{_article(document)}"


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


def _blocks(block: Block, level: int, words: Prose) -> Iterator[str]:
    match block:
        case Section():
            heading = f"<h{level}>{_line(block.title)}</h{level}>"
            anchor = f' id="node-{block.anchor}"' if block.anchor else ""
            folded = f"<details open{anchor}><summary>{heading}</summary>"
            yield folded if block.foldable else f"<section>{heading}"
            for inner in block.blocks:
                yield from _blocks(inner, level + 1, words)
            yield "</details>" if block.foldable else "</section>"
        case Paragraph():
            yield ('<p class="aside">' if block.aside else "<p>") + _line(block.line) + "</p>"
        case Bullets():
            yield "<ul>" + "\n".join(f"<li>{_line(item)}</li>" for item in block.items) + "</ul>"
        case Equations():
            yield _wide(_equations(block))
        case Tabular():
            yield _wide(_table(block))
        case TreeFigure():
            yield _wide(tree_svg(block.picture, words, in_page=True))
        case Plot():
            yield _wide(plot_svg(block))


def _wide(content: str) -> str:
    return f'<div class="wide">{content}</div>'


def _equations(block: Equations) -> str:
    def cell(math: Math, *classes: str) -> str:
        opening = f'<div class="{" ".join(filter(None, classes))}">' if any(classes) else "<div>"
        return opening + (mathml(math, display=True) if math else "") + "</div>"

    rows = (
        cell(name, "exact" * exact)
        + cell(relation + rest, "exact" * exact, "more" * (not relation))
        for name, relation, rest, exact in block.rows(_FORMULA_WIDTH)
    )
    return '<div class="chains">\n' + "\n".join(rows) + "\n</div>"


def _table(grid: Tabular) -> str:
    def row(cells: tuple[Line, ...], tag: str, marked: bool = False) -> str:
        opening = {"l": f"<{tag}>", "r": f'<{tag} class="r">'}
        pairs = zip(grid.align, cells, strict=True)
        inner = "".join(f"{opening[side]}{_line(cell)}</{tag}>" for side, cell in pairs)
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
