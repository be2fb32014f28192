"""Where the lines, dots and texts of a plot go. Units are pixels, as in a tree's picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Literal, NamedTuple

from verify.exact import decimal_text
from verify.reports.derivation.blocks import Plot
from verify.reports.derivation.tree_layout import CLASS_COLOURS, FAINT, INK, PATH, Point, text_width

_BLUE, _ORANGE = (outline for _, outline in CLASS_COLOURS[:2])


class Stroke(NamedTuple):
    corners: list[Point]
    colour: str
    width: float = 1
    dashed: bool = False


class Dot(NamedTuple):
    centre: Point
    radius: float
    colour: str


class Caption(NamedTuple):
    foot: Point
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = INK


@dataclass
class PlotLayout:
    width: float
    height: float
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)


def ticks(values: Sequence[Fraction], most: int) -> list[Fraction]:
    """Round numbers that enclose the values; whole numbers for counts."""
    low, high = min(values), max(values)
    span = (high - low) or abs(high) or Fraction(1)
    power = Decimal(span.numerator).adjusted() - Decimal(span.denominator).adjusted() - 2
    steps = (Fraction(10) ** (power + more) * m for more in range(4) for m in (1, 2, 5))
    step = next(step for step in steps if span / step <= most)
    if all(value.denominator == 1 for value in values):
        step = max(step, Fraction(1))
    first = floor(low / step)
    return [n * step for n in range(first, max(ceil(high / step), first + 1) + 1)]


def axes(plot: Plot, across: float) -> tuple[list[Fraction], list[Fraction]]:
    """The ticks of each axis: so few that their texts fit in `across` pixels."""
    xs, ys = zip(*plot.dots, *plot.line, strict=True)
    for most in (10, 7, 4, 2, 1):
        along = ticks(xs, most)
        if len(along) * max(text_width(decimal_text(x), 11) + 8 for x in along) <= across:
            break
    return along, ticks(ys + (Fraction(0),) * plot.from_zero, 5)


def lay_out(plot: Plot) -> PlotLayout:
    across, down, top = 460, 150, 44 if plot.marked else 28
    xs, ys = axes(plot, across)
    edge = max(text_width(decimal_text(tick), 11) for tick in (*xs, *ys))
    left = 14 + edge

    def at(x: Fraction, y: Fraction) -> Point:
        return (
            left + across * float((x - xs[0]) / (xs[-1] - xs[0])),
            top + down * float((ys[-1] - y) / (ys[-1] - ys[0])),
        )

    width = max(left + across + edge / 2 + 8, text_width(plot.y_name, 11) + 8)
    layout = PlotLayout(width, top + down + 44)
    for y in ys:
        start, end = at(xs[0], y), at(xs[-1], y)
        layout.strokes.append(Stroke([start, end], FAINT if y == ys[0] else "e4e8ec"))
        layout.captions.append(Caption((left - 7, start[1] + 4), decimal_text(y), "end"))
    for x in xs:
        u, v = at(x, ys[0])
        layout.strokes.append(Stroke([(u, v), (u, v + 4)], FAINT))
        layout.captions.append(Caption((u, v + 18), decimal_text(x)))
    layout.captions.append(Caption((left + across / 2, top + down + 36), plot.x_name))
    colour = _BLUE if plot.restates else _ORANGE
    layout.strokes.append(Stroke([at(*corner) for corner in plot.line], colour, 1.8))
    radius = 3 if len(plot.dots) <= across / 6 else 1.2
    layout.dots += (Dot(at(*dot), radius, _BLUE) for dot in plot.dots)
    if plot.marked:
        (point, label), half = plot.marked, text_width(plot.marked[1], 11) / 2
        u, v = at(*point)
        layout.strokes.append(Stroke([(u, top - 8), (u, top + down)], PATH, dashed=True))
        layout.dots.append(Dot((u, v), 5, PATH))
        middle = max(left + half, min(u, left + across - half))
        layout.captions.append(Caption((middle, top - 12), label, colour=PATH))
    layout.captions.append(Caption((4, 14), plot.y_name, "start"))
    return layout
