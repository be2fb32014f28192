"""Solves a written exercise from its files, in plain SymPy, and compares its key with that.

It imports nothing from the package. `python -m tests.teaching.campaign` runs it on 100 exercises.
"""

import csv
import re
from collections import Counter
from functools import cache
from itertools import combinations, pairwise

from sympy import Rational, floor, log, sqrt

DIGITS, TINY = 60, Rational(1, 10**40)


@cache
def entropy(counts):
    shares = [Rational(n, sum(counts)) for n in counts]
    return -sum(p * log(p, 2) for p in shares).evalf(DIGITS)


def classes(rows):
    return tuple(sorted(Counter(row[-1] for row in rows).values()))


def mean(rows):
    return sum(Rational(row[-1]) for row in rows) / len(rows)


def squared_error(rows):
    middle = mean(rows)
    return sum((Rational(row[-1]) - middle) ** 2 for row in rows)


IMPURITIES = {
    "id3": lambda rows: entropy(classes(rows)),
    "c45": lambda rows: entropy(classes(rows)),
    "cart": lambda rows: 1 - sum(Rational(n, len(rows)) ** 2 for n in classes(rows)),
    "cart-regression": squared_error,
    "sdr": lambda rows: sqrt(squared_error(rows) / len(rows)).evalf(DIGITS),
}


def assert_shows(printed, value):
    places = len(printed.partition(".")[2])
    if not places:
        assert abs(Rational(printed) - value) < TINY, (printed, value)
    rounded = floor(value * 10**places + Rational(1, 2) + TINY)
    assert Rational(printed) == Rational(rounded, 10**places), (printed, value)


def table_rows(markdown):
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    return [line[2:-2].split(" | ") for line in lines if "---" not in line]


class Solution:
    def __init__(self, folder, rules, depth):
        text = (folder / "table.csv").read_text(encoding="utf-8-sig")
        self.head, *self.rows = csv.reader(text.splitlines())
        self.rules, self.depth, self.impurity = rules, depth, IMPURITIES[rules]
        self.is_regression = rules in ("cart-regression", "sdr")
        self.sheet, self.key = (
            (folder / name).read_text(encoding="utf-8") for name in ("questions.md", "answers.md")
        )
        self.sections = re.split(r"^## ", self.key, flags=re.M)
        self.figures = 0

    def splits(self, rows, column):
        """Each as a function that gives a row's branch."""
        values = sorted({row[column] for row in rows})
        if all(row[column].isdigit() for row in self.rows):
            middles = (Rational(a + b, 2) for a, b in pairwise(sorted(map(int, values))))
            return [lambda row, t=t: bool(int(row[column]) > t) for t in middles]
        if self.rules.startswith("cart"):
            groups = (g for n in range(1, len(values)) for g in combinations(values[1:], n))
            return [lambda row, g=g: row[column] in g for g in groups]
        return [lambda row: row[column]] * (len(values) > 1)

    def figures_of(self, rows, split):
        """The line of the table of candidates, and the fall in impurity."""
        parts = [[row for row in rows if split(row) == b] for b in set(map(split, rows))]
        whole = 1 if self.rules == "cart-regression" else None
        left = sum((whole or Rational(len(p), len(rows))) * self.impurity(p) for p in parts)
        fall = self.impurity(rows) - left
        if self.rules == "c45":
            information = entropy(tuple(map(len, parts)))
            return (fall, information, fall / information), fall
        return (left, fall), fall

    def offers(self, rows):
        found = {}
        for column in range(1, len(self.head) - 1):
            scored = [(*self.figures_of(rows, split), split) for split in self.splits(rows, column)]
            scored.sort(key=lambda offer: -offer[1])
            assert len(scored) < 2 or scored[0][1] - scored[1][1] > TINY, "tied splits"
            if scored:
                found[self.head[column]] = scored[0]
        return found

    def is_leaf(self, rows, depth):
        if len({row[-1] for row in rows}) == 1 or (self.is_regression and depth == self.depth):
            return True
        return not self.offers(rows)

    def winner(self, rows):
        offers = self.offers(rows)
        ranked = list(offers)
        if self.rules == "c45":
            bar = sum(offer[1] for offer in offers.values()) / len(offers)
            ranked = [name for name in offers if offers[name][1] >= bar]
        ranked.sort(key=lambda name: -offers[name][0][-1])
        lead = (1 if self.rules == "c45" else self.impurity(rows)) / 20
        for other in ranked[1:]:
            assert offers[ranked[0]][0][-1] - offers[other][0][-1] >= lead - TINY, "a close call"
        return ranked[0], offers

    def asked(self, figures):
        """Those of an attribute's figures that the sheet asks for."""
        if self.rules == "c45":
            return figures
        return figures[:1] if self.rules.startswith("cart") else figures[1:]

    def shows(self, printed, value):
        assert_shows(printed, value)
        self.figures += 1

    def label(self, printed, rows):
        if self.is_regression:
            self.shows(printed, mean(rows))
        else:
            assert {row[-1] for row in rows} == {printed}

    def audit_node(self, rows, depth):
        """Gives the depth and the number of leaves."""
        ids = "{" + ", ".join(row[0] for row in rows) + "}"
        if self.is_leaf(rows, depth):
            (line,) = [x for x in self.key.splitlines() if x.startswith("- ") and ids in x]
            self.label(re.findall(r"(?<=“)[^”]+(?=”)|\d+(?:\.\d+)?", line)[-1], rows)
            return depth, 1
        (section,) = [s for s in self.sections if re.match(rf".*\n\nD .*{re.escape(ids)}", s)]
        own = re.search(
            r"\n\\mathrm\{(?:Ent|Gini|SSE|SD)\}\(D\) .*?([\d.]+)\s*\\(\\\n\\m|end)", section, re.S
        )
        self.shows(own[1], self.impurity(rows))
        choice = section.split("### ")[-1]
        name, offers = self.winner(rows)
        assert re.findall(r"\*\*(.+?)\*\*", choice) == [name]
        lines = table_rows(choice)[1:]
        assert [line[0] for line in lines] == list(offers)
        for attribute, *cells in lines:
            figures = offers[attribute][0]
            printed = [cell for cell in cells if re.fullmatch(r"[\d.]+", cell)][-len(figures) :]
            for cell, value in zip(printed, figures, strict=True):
                self.shows(cell, value)
        split = offers[name][2]
        parts = [[row for row in rows if split(row) == b] for b in set(map(split, rows))]
        assert len(re.findall("^- ", choice, flags=re.M)) == len(parts), "an empty branch"
        depths, leaves = zip(*(self.audit_node(part, depth + 1) for part in parts), strict=True)
        return max(depths), sum(leaves)

    def audit(self):
        """Gives the number of figures compared."""
        assert table_rows(self.sheet) == table_rows(self.sections[2]) == [self.head, *self.rows]
        depth, leaves = self.audit_node(self.rows, 0)
        assert depth == self.depth
        first, second, third, fourth = re.findall(r"^\d\. (.*)", self.sections[1], flags=re.M)
        self.shows(re.search(r"[=≈] (\d+(\.\d+)?)", first)[1], self.impurity(self.rows))
        name, offers = self.winner(self.rows)
        scores = re.findall(r"\) [=≈] (\d+(?:\.\d+)?)", second)
        asked = [value for offer in offers.values() for value in self.asked(offer[0])]
        for printed, value in zip(scores, asked, strict=True):
            self.shows(printed, value)
        assert f"**{name}**" in second
        assert re.findall(r"\d+", third) == [str(leaves)]
        question = re.search(r"^4\. .*", self.sheet, flags=re.M)[0]
        new = ["", *(re.search(rf"{a} = (\w+)", question)[1] for a in self.head[1:-1])]
        rows, depth = self.rows, 0
        while not self.is_leaf(rows, depth):
            name, offers = self.winner(rows)
            split = offers[name][2]
            rows, depth = [row for row in rows if split(row) == split(new)], depth + 1
        self.label(re.search(r"\*\*(.+?)\*\*", fourth)[1], rows)
        return self.figures
