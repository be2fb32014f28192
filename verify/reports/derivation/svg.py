"""Trees and plots as SVG."""

from collections.abc import Sequence
from math import ceil

from verify.derivation.picture import Picture
from verify.reports.derivation import tree_layout
from verify.reports.derivation.blocks import Plot
from verify.reports.derivation.plot_layout import lay_out
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.tree_layout import FAINT, INK, PATH, Placed, text_width
from verify.reports.escaping import html

_FONTS = "'Helvetica Neue',Arial,'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif"
_DASHED = ' stroke-dasharray="4 3"'


def _frame(width: float, height: float, title: str, parts: list[str], style: str = "") -> str:
    across, down = ceil(width), ceil(height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" font-family="{_FONTS}" text-anchor="middle"{style}>',
            f"<title>{html(title)}</title>",
            f'<rect width="{across}" height="{down}" rx="8" fill="#fff"/>',
            *parts,
            "</svg>",
        ]
    )


def _text(x: float, y: float, text: str, size: int, colour: str = INK, more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}"'
    return f'<text {place} font-size="{size}" fill="#{colour}"{more}>{html(text)}</text>'


def _line(points: list[tuple[float, float]], colour: str, width: float = 1, more: str = "") -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    pen = f'stroke="#{colour}" stroke-width="{width}"{more}'
    return f'<polyline points="{corners}" fill="none" {pen}/>'


def tree_svg(picture: Picture, words: Prose, in_page: bool = False) -> str:
    """In a page it shrinks to fit, but only as far as its text stays legible."""
    placed, width, height = tree_layout.place(picture, words, in_page)
    below_root = sorted(placed[1:], key=lambda node: node.shape.on_path)
    parts = [_branch(node) for node in below_root]
    parts += [_branch_text(node) for node in below_root]
    parts += map(_node, placed)
    style = f' style="max-width:100%;min-width:{width * 0.5:.0f}px;height:auto"' if in_page else ""
    return _frame(width, height, words.text("tree for", target=picture.target), parts, style)


def trees_svg(pictures: Sequence[Picture], titles: Sequence[str], words: Prose) -> str:
    """One below the other, each under its title."""
    parts, across, top = [], 0.0, 0.0
    for picture, title in zip(pictures, titles, strict=True):
        _, width, height = tree_layout.place(picture, words, in_page=False)
        parts.append(_text(10, top + 20, title, 14, more=' text-anchor="start"'))
        parts.append(tree_svg(picture, words).replace("<svg ", f'<svg y="{top + 26:.0f}" ', 1))
        across, top = max(across, width, text_width(title, 14) + 20), top + height + 30
    return _frame(across, top, words.text("tree for", target=pictures[0].target), parts)


def _branch(node: Placed) -> str:
    corners = node.branch
    if node.shape.on_path:
        return _line(corners, PATH, 2.5)
    if node.shape.state == "pruned":
        return _line(corners, FAINT, 1, _DASHED)
    return _line(corners, "57606a", 1.2)


def _branch_text(node: Placed) -> str:
    (x, y), caption = node.edge
    width = text_width(caption, tree_layout.EDGE_SIZE) + 4
    colour = PATH if node.shape.on_path else tree_layout.colours(node.shape)[2]
    return (
        f'<rect x="{x - width / 2:.1f}" y="{y - 9:.1f}" width="{width:.1f}" height="18" '
        'fill="#fff"/>' + _text(x, y + 4.5, caption, tree_layout.EDGE_SIZE, colour)
    )


def _node(node: Placed) -> str:
    shape, left = node.shape, node.left
    fill, outline, ink = tree_layout.colours(shape)
    pen = f'stroke="#{outline}" stroke-width="{2.5 if shape.on_path else 1.2}"'
    pen += _DASHED if shape.state == "pruned" else ""
    ((x, y), title), *small = node.texts
    badge = 8 + 6 * len(str(shape.number))
    return "".join(
        [
            f'<g><rect x="{left:.1f}" y="{node.top:.1f}" width="{node.width:.1f}" '
            f'height="{node.height}" rx="{14 if shape.is_leaf else 3}" fill="#{fill}" {pen}/>',
            _text(x, y + 5, title, tree_layout.TITLE_SIZE, ink, ' font-weight="600"'),
            *(_text(x, y + 4, line, tree_layout.SMALL_SIZE, ink) for (x, y), line in small),
            f'<rect x="{left - 5:.1f}" y="{node.top - 9:.1f}" width="{badge}" height="14" rx="7" '
            f'fill="#fff" stroke="#{FAINT}"/>',
            _text(left - 5 + badge / 2, node.top + 1.3, str(shape.number), 9, ink),
            "</g>",
        ]
    )


def plot_svg(plot: Plot) -> str:
    layout = lay_out(plot)
    parts = [_line(s.corners, s.colour, s.width, _DASHED * s.dashed) for s in layout.strokes]
    parts += (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="#{colour}"/>'
        for (x, y), radius, colour in layout.dots
    )
    parts += (
        _text(*foot, text, 11, colour, f' text-anchor="{anchor}"')
        for foot, text, anchor, colour in layout.captions
    )
    style = ' style="max-width:100%;height:auto"'
    return _frame(layout.width, layout.height, plot.y_name, parts, style)
