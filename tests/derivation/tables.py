"""Tables for the tests of derivations."""

import random
from fractions import Fraction

import verify

HELD_OUT = [4, 5, 8, 9, 11, 12, 13]


def random_rows(seed, gaps=0.15):
    """Nominal a and b, continuous x and z, and class y, with gaps in all but a's first rows."""
    draw = random.Random(seed)
    classes = "pqr"[: draw.choice([2, 2, 3])]
    choices = {"a": "uvw", "b": "klmn", "x": range(9), "z": range(-2, 3)}
    return [
        {
            **{
                name: None if row > 1 and draw.random() < gaps else draw.choice(values)
                for name, values in choices.items()
            },
            "y": classes[row] if row < len(classes) else draw.choice(classes),
        }
        for row in range(draw.randint(7, 14))
    ]


def table_of(rows, **options):
    return verify.load({name: [row[name] for row in rows] for name in rows[0]}, **options)


def staircase(levels):
    """Alternating classes along one attribute: each split peels off a single row."""
    return verify.load([[n] for n in range(levels + 1)], ["ab"[n % 2] for n in range(levels + 1)])


AWKWARD = [
    "a|b",
    "<b>",
    "$x_1$",
    "50%",
    r"\alpha{",
    "*a* [b](c)",
    'R&D #1 "q" &lt;',
    "`c` ~x^2--y",
]


def awkward_table(name):
    """`name` is an attribute that the root is split on, one of its values, and a class."""
    columns = {
        name: [name, name, "plain", "plain", "plain", "?"],
        f"n {name}": [1, 2, 3, 4, 1, 4],
        "y": [name, name, "no", "no", "no", name],
    }
    return verify.load(columns)


def measured_rows(seed, gaps=0.0):
    """As `random_rows`, with a target of tenths that may be negative."""
    draw = random.Random(seed)
    return [{**row, "y": Fraction(draw.randint(-20, 60), 10)} for row in random_rows(seed, gaps)]
