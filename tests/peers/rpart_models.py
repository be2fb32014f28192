"""Seeded random tables and control settings, and rpart's fits of them."""

import random
from dataclasses import dataclass

import verify

FLAGS = {
    "minsplit": "min_split_rows",
    "minbucket": "min_leaf_rows",
    "cp": "cp",
    "maxdepth": "max_depth",
    "maxsurrogate": "max_surrogates",
    "usesurrogate": "use_surrogates",
}


@dataclass
class Problem:
    columns: dict
    """By name, with None for a missing value. Text is a factor."""
    y: list
    weights: list | None = None
    control: dict | None = None
    information: bool = False

    @property
    def regression(self):
        return not isinstance(self.y[0], str)

    def save(self, folder):
        """Writes data.csv, and gives the table as `verify` reads that."""
        columns = self.columns | ({"w": self.weights} if self.weights else {}) | {"y": self.y}
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        text = "".join(",".join("NA" if c is None else str(c) for c in row) + "\n" for row in rows)
        (path := folder / "data.csv").write_text(text, "utf-8")
        numbers = [n for n, cells in self.columns.items() if str not in map(type, cells)]
        return verify.load(
            path,
            continuous=numbers + ["y"] * self.regression,
            weights="w" if self.weights else None,
            header=True,
            missing=["NA"],
        )

    def fit(self, without=None):
        """R code that leaves the model in `fit`."""
        terms = " + ".join(f"`{name}`" for name in self.columns if name != without)
        arguments = [f"{name} = {value}" for name, value in (self.control or {}).items()]
        arguments += ["weights = w"] * bool(self.weights)
        arguments += ['parms = list(split = "information")'] * self.information
        return (
            'd <- read.csv("data.csv", stringsAsFactors = TRUE, check.names = FALSE)\n'
            f"fit <- rpart(y ~ {terms}, d, {', '.join([*arguments, 'xval = 0'])})\n"
        )

    def overrides(self):
        """The settings that a printout does not show."""
        control = self.control or {}
        found = {FLAGS[name]: value for name, value in control.items() if name in FLAGS}
        if found.get("cp", 0) < 0:
            found["cp"] = None
        if control.get("surrogatestyle"):
            found["surrogate_style"] = "known-rows"
        return found | ({"criterion": "entropy"} if self.information else {})


def random_problem(seed):
    draw = random.Random(seed)
    defaults = draw.random() < 0.25
    rows = draw.randint(40, 120) if defaults else draw.randint(6, 45)
    rows = 250 if seed % 25 == 24 else rows
    missing = draw.choice([0, 0, 0.1, 0.3])
    hidden = [draw.random() for _ in range(rows)]

    def noisy(noise):
        return [draw.random() if draw.random() < noise else value for value in hidden]

    columns = {}
    for index in range(draw.randint(1, 5)):
        kind, size = draw.choice(["whole", "decimal", "long", "factor"]), draw.randint(2, 6)
        names = draw.sample("abcdefgh", size)
        make = {
            "whole": lambda v, size=size: int(v * size),
            "decimal": lambda v: round(10 * v - 3, 1),
            "long": lambda v: 1000 + v / 100,
            "factor": lambda v, names=names: names[int(v * len(names))],
        }[kind]
        cells = list(map(make, noisy(draw.choice([0.2, 0.6, 1]))))
        columns[f"x{index}"] = cells[:2] + [
            None if draw.random() < missing else c for c in cells[2:]
        ]
    values = [0.0, 0.999, *noisy(0.4)[2:]]
    if regression := draw.random() < 0.5:
        scale, places, offset = draw.choice([(4, 0, 0), (1, 1, 0), (100, 3, -50), (5, 2, 1000)])
        y = [round(offset + scale * value, places) for value in values]
    else:
        classes = draw.sample(["no", "yes", "maybe", "few", "all"], draw.choice([2, 2, 3, 5]))
        y = [classes[int(value * len(classes))] for value in values]
    sizes = draw.choice([None, None, None, [1, 2, 3], [0.1, 0.7, 1.3, 2.5]])
    control = {
        "minsplit": draw.choice([2, 4, 10]),
        "minbucket": draw.choice([1, 1, 2, 3]),
        "cp": draw.choice([-1, 0, 0.001, 0.01, 0.05, 0.1]),
        "maxdepth": draw.choice([2, 4, 30, 30]),
        "maxsurrogate": draw.choice([0, 1, 5, 5, 5]),
        "usesurrogate": draw.choice([0, 1, 2, 2, 2]),
        "surrogatestyle": draw.choice([0, 0, 1]),
    }
    return Problem(
        columns,
        y,
        sizes and [draw.choice(sizes) for _ in y],
        None if defaults else control,
        not regression and draw.random() < 0.25,
    )
