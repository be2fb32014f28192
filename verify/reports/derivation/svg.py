"""Trees and plots as SVG."""

from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from verify.derivation.picture import Picture
from verify.exact import decimal_text
from verify.reports.derivation import tree_layout
from verify.reports.derivation.blocks import Plot
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.tree_layout import FAINT, INK, PATH, Placed, text_width
from verify.reports.escaping import html

_FONTS = "'Helvetica Neue',Arial,'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif"
_DASHED = ' stroke-dasharray="4 3"'
_BLUE = tree_layout.CLASS_COLOURS[0][1]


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


def _ticks(low: Fraction, high: Fraction, most: int) -> list[Fraction]:
    """Round numbers that enclose the range."""
    span = (high - low) or abs(high) or Fraction(1)
    power = Decimal(span.numerator).adjusted() - Decimal(span.denominator).adjusted() - 2
    steps = (Fraction(10) ** (power + more) * m for more in range(4) for m in (1, 2, 5))
    step = next(step for step in steps if span / step <= most)
    first = floor(low / step)
    return [n * step for n in range(first, max(ceil(high / step), first + 1) + 1)]


def plot_svg(plot: Plot) -> str:
    across, down, top = 520, 150, 44
    scores = [Fraction(y) for _, y in plot.points]
    first, last = plot.points[0][0], plot.points[-1][0]
    xs, ys = _ticks(first, last, 7), _ticks(min(Fraction(0), *scores), max(scores), 4)
    for most in (4, 2, 1):
        if len(xs) * max(text_width(decimal_text(x), 11) + 8 for x in xs) > across:
            xs = _ticks(first, last, most)
    edge = max(text_width(decimal_text(tick), 11) for tick in (*xs, *ys))
    left = 14 + edge

    def at(x: Fraction, y: Fraction) -> tuple[float, float]:
        return (
            left + across * float((x - xs[0]) / (xs[-1] - xs[0])),
            top + down * float((ys[-1] - y) / (ys[-1] - ys[0])),
        )

    parts = [_text(4, 14, plot.y_name, 12, more=' text-anchor="start"')]
    for y in ys:
        start, end = at(xs[0], y), at(xs[-1], y)
        parts.append(_line([start, end], FAINT if y == ys[0] else "e4e8ec"))
        parts.append(_text(left - 7, start[1] + 4, decimal_text(y), 11, more=' text-anchor="end"'))
    for x in xs:
        foot = at(x, ys[0])
        parts.append(_line([foot, (foot[0], foot[1] + 4)], FAINT))
        parts.append(_text(foot[0], foot[1] + 18, decimal_text(x), 11))
    parts.append(_text(left + across / 2, top + down + 38, plot.x_name, 12))
    points = [at(x, y) for (x, _), y in zip(plot.points, scores, strict=True)]
    best_x, best_y = points[plot.best]
    parts.append(_line([(best_x, top - 8), (best_x, top + down)], PATH, 1, _DASHED))
    parts.append(_line(points, _BLUE, 1.5))
    if len(points) <= across / 6:
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="#{_BLUE}"/>' for x, y in points]
    parts.append(f'<circle cx="{best_x:.1f}" cy="{best_y:.1f}" r="5" fill="#{PATH}"/>')
    half = text_width(plot.best_label, 12) / 2
    label_x = max(left + half, min(best_x, left + across - half))
    parts.append(_text(label_x, top - 12, plot.best_label, 12, PATH))
    width = max(left + across + edge / 2 + 8, text_width(plot.y_name, 12) + 8)
    return _frame(width, top + down + 46, plot.y_name, parts, ' style="max-width:100%;height:auto"')
