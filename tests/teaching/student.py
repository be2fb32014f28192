"""A student who follows the sheet's layout, and takes every figure from the independent solver."""

import re

from sympy import Rational

from tests.teaching.solver import mean


def typed_answers(solution):
    """The sheet's own lines, filled in. Figures are rounded half up to three places."""
    layout = re.search(r"```text\n(.*?)```", solution.sheet, flags=re.S)[1]
    (root, own, *scores, choice), _, (heading, leaf), _ = (
        part.splitlines() for part in layout.split("\n\n")
    )
    blank = re.search(r"(\w+)\)", scores[0])[1]
    lines, pending = [], [([], solution.rows)]
    for path, rows in pending:
        lines.append(heading[: heading.index(blank)] + ", ".join(path) if path else root)
        if solution.is_leaf(rows, len(path)):
            label = decimal(mean(rows)) if solution.is_regression else rows[0][-1]
            lines += [re.sub(r"\w+$|\.\.\.", label, leaf), ""]
            continue
        lines.append(own.replace("...", decimal(solution.impurity(rows))))
        name, offers = solution.winner(rows)
        for attribute, (figures, *_) in offers.items():
            for line, value in zip(scores, solution.asked(figures), strict=True):
                lines.append(line.replace(blank, attribute).replace("...", decimal(value)))
        lines += [choice.replace(blank, name), ""]
        split = offers[name][2]
        parts = [[row for row in rows if split(row) == b] for b in sorted(set(map(split, rows)))]
        conditions = conditions_of(name, solution.head.index(name), parts)
        pending += [([*path, c], part) for c, part in zip(conditions, parts, strict=True)]
    return "\n".join(lines)


def decimal(value):
    return f"{int(value * 1000 + Rational(1, 2) + Rational(1, 10**40)) / 1000:.3f}"


def conditions_of(name, column, parts):
    values = [sorted({row[column] for row in part}) for part in parts]
    if values[0][0].isdigit():
        middle = (max(map(int, values[0])) + min(map(int, values[1]))) / 2
        return [f"{name} <= {middle:g}", f"{name} > {middle:g}"]
    return [f"{name} in {{{', '.join(v)}}}" if v[1:] else f"{name} = {v[0]}" for v in values]
