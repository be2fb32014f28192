"""A plot in characters, for Markdown and terminals."""

from fractions import Fraction
from itertools import pairwise

from verify.exact import decimal_text
from verify.reports.derivation.blocks import Plot
from verify.reports.derivation.plot_layout import axes

_COLUMNS, _LINES = 60, 15


def text_plot(plot: Plot) -> list[str]:
    """Dots are `o`, the marked one is `*`, and the line is drawn with `-` and `|`."""
    xs, ys = axes(plot, 7 * _COLUMNS)
    across, down = _COLUMNS // (len(xs) - 1), _LINES // (len(ys) - 1)

    def at(x: Fraction, y: Fraction) -> tuple[int, int]:
        column, line = (x - xs[0]) / (xs[1] - xs[0]), (ys[-1] - y) / (ys[1] - ys[0])
        return round(column * across), round(line * down)

    width, height = at(xs[-1], ys[0])
    marks: dict[tuple[int, int], str] = {}
    for (x, y), (u, v) in pairwise(at(*corner) for corner in plot.line):
        for line in range(min(y, v) + 1, max(y, v)) if x == u else ():
            marks[x, line] = "|"
        for column in range(x, u + 1) if x < u else ():
            marks[column, y + round(Fraction((v - y) * (column - x), u - x))] = "-"
    marks |= {at(*dot): "o" for dot in plot.dots}
    if plot.marked:
        marks[at(*plot.marked[0])] = "*"
    names = {at(xs[0], y)[1]: decimal_text(y) for y in ys}
    margin = max(map(len, names.values()))
    lines = [plot.y_name]
    for line in range(height + 1):
        drawn = "".join(marks.get((column, line), " ") for column in range(width + 1))
        lines.append(f"{names.get(line, ''):>{margin}} {'+' if line in names else '|'} {drawn}")
    indent = " " * (margin + 3)
    lines.append(indent + ("-" * (across - 1)).join("+" * len(xs)))
    lines.append(indent + "".join(f"{decimal_text(x) + ' ':<{across}}" for x in xs) + plot.x_name)
    return [line.rstrip() for line in lines]
