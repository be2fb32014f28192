"""Tables for the tests of derivations."""

import random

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
