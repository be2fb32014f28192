"""Reads an English Markdown derivation as a sceptic would, using nothing from the package.

Rows are followed down the headings' conditions, each named quantity is computed from them by its
textbook formula in mpmath, and every printed step, table cell and choice is compared with that.
"""

import re
from fractions import Fraction
from itertools import combinations
from unicodedata import normalize

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60
TINY = mp.mpf(10) ** -45


def real(number):
    number = Fraction(number)
    return mp.mpf(number.numerator) / number.denominator


def rounds_to(value, printed, places):
    """Half away from zero. A printed whole number claims the exact value."""
    if "." not in printed:
        return abs(value - int(printed.replace("−", "-"))) < TINY
    scaled = int(mp.floor(abs(value) * 10**places + mp.mpf("0.5") + TINY))
    sign = -1 if value < 0 else 1
    return Fraction(sign * scaled, 10**places) == Fraction(printed.replace("−", "-"))


def shows(value, printed):
    return rounds_to(value, printed, len(printed.partition(".")[2]))


def weight_is(weight, printed):
    if "." in printed:
        return shows(real(weight), printed.lstrip("≈"))
    return weight == sum(map(Fraction, printed.split("+")))


def total(rows):
    return sum(row["weight"] for row in rows)


class Condition:
    def __init__(self, text):
        self.takes_gaps = text.endswith((" or missing", ": missing"))
        found = re.fullmatch(r"(\w+) ?([=∈≤>:]) (.*)", text.removesuffix(" or missing"))
        self.attribute, self.sign, self.value = found.groups()

    def holds(self, row):
        cell = row[self.attribute]
        if cell is None:
            return self.takes_gaps
        if self.sign in "≤>":
            return (Fraction(cell) <= Fraction(self.value)) == (self.sign == "≤")
        if self.sign == ":":
            return self.value == "known"
        return cell in self.value.strip("{}").split(", ")


class Audit:
    def __init__(self, rows, *, places=3, base=2, shares_gaps=True, unknown_branch=False):
        self.all = [{"id": str(n), "weight": Fraction(1), **row} for n, row in enumerate(rows, 1)]
        self.places, self.shares_gaps, self.unknown_branch = places, shares_gaps, unknown_branch
        self.base = mp.e if base == "e" else base
        self.rows, self.attribute, self.parts, self.cuts = self.all, None, [], {}
        self.splits = {}
        self.steps = self.cells = 0

    def log(self, x):
        return mp.log(x, self.base) if x else mp.mpf(0)

    def spread(self, weights):
        return -sum(real(w / sum(weights)) * self.log(real(w / sum(weights))) for w in weights)

    def impurity(self, name, rows):
        weights = [total(r for r in rows if r["y"] == y) for y in {row["y"] for row in rows}]
        if name == "Ent":
            return self.spread(weights)
        shares = [w / sum(weights) for w in weights]
        return real(1 - (sum(p * p for p in shares) if name == "Gini" else max(shares)))

    def measure(self, name, parts, known=False, cuts=1):
        routed = [row for part in parts for row in part]
        rho = real(total(routed) / total(self.rows))
        kind = "Gini" if "Gini" in name else "Err" if "Err" in name else "Ent"
        index = sum(real(total(p) / total(routed)) * self.impurity(kind, p) for p in parts if p)
        if name == "ρ":
            return rho
        if name == "χ²":
            return self.chi_square(parts)
        if name.endswith("index") or name == "Ent":
            return index
        sizes = [total(part) for part in parts]
        information = self.spread(sizes + [total(self.rows) - total(routed)] * self.unknown_branch)
        if name == "IV":
            return information
        fall = (self.impurity(kind, routed) - index) * (1 if known else rho)
        if "MDL" in name:
            fall -= self.log(cuts) / real(total(self.rows))
        return fall / information if "ratio" in name else fall

    def follow(self, path):
        self.rows = self.all
        for condition in map(Condition, re.split(r", (?![^{]*\})", path) if path else ()):
            inside = [row for row in self.rows if condition.holds(row)]
            gaps = [row for row in self.rows if row[condition.attribute] is None]
            if self.shares_gaps and inside:
                share = total(inside) / (total(self.rows) - total(gaps))
                inside += [{**row, "weight": row["weight"] * share} for row in gaps]
            self.rows = sorted(inside, key=lambda row: int(row["id"]))
        self.splits, self.cuts = {}, {}

    def named(self, name, arguments):
        known = "~" in arguments
        if not re.search(r"[,|]", arguments) and name != "IV":
            branch = re.search(r"\^\{?([-+]|\d+)", arguments)
            rows = [row for part in self.parts for row in part] if known else self.rows
            if branch:
                rows = self.parts[
                    {"-": 0, "+": 1}.get(branch[1]) if branch[1] in "-+" else int(branch[1]) - 1
                ]
            return self.impurity(name, rows)
        return self.measure(name, self.parts, known, self.cuts.get(self.attribute, 1))

    def symbols(self):
        """Patterns for the names that are not words, each with what gives its value."""
        return {r"\\chi ?\^2 ?\([^()]*\)": lambda: self.chi_square(self.parts)}

    def expected(self, parts):
        """For each branch and class: what is observed, and what is expected."""
        rows = [row for part in parts for row in part]
        classes = {y: total(r for r in rows if r["y"] == y) for y in {row["y"] for row in rows}}
        return [
            {
                y: (total(r for r in part if r["y"] == y), total(part) * n / total(rows))
                for y, n in classes.items()
            }
            for part in parts
            if part
        ]

    def chi_square(self, parts):
        return real(
            sum((o - e) ** 2 / e for line in self.expected(parts) for o, e in line.values())
        )

    def expected_counts(self, head, lines):
        for line, counts in zip(lines, self.expected(self.parts), strict=True):
            for title, cell in zip(head[1:], line[1:], strict=True):
                due, (*steps, result) = counts[title.split()[1]][1], re.split(" [=≈] ", cell)
                for step in steps:
                    self.same(abs(self.evaluate(step.replace("×", "*")) - real(due)) < TINY, cell)
                self.same(shows(real(due), result), cell)

    def evaluate(self, latex):
        text = re.sub(r"\\(left|right|biggl|biggr|qquad)|\{\}", "", latex)
        text = re.sub(r"\\frac(\d)(\d)", r"\\frac{\1}{\2}", text)
        text = re.sub(r"\\frac(\d)", r"\\frac{\1}", text)
        text = text.replace(r"\tilde{D}", "D~").replace(r"\Delta \mathrm{", r"\mathrm{Δ")
        text = text.replace(r"}_{\mathrm{MDL}}", "MDL}").replace(r"\_", "_")
        values = []

        def keep(value):
            values.append(value)
            return f"(v{len(values) - 1})"

        for pattern, value in self.symbols().items():
            text = re.sub(pattern, lambda m, value=value: keep(value(*m.groups())), text)
        text = re.sub(
            r"\\mathrm\{(\w+)\}\(([^()]*)\)", lambda m: keep(self.named(*m.groups())), text
        )
        text = re.sub(r"\\rho", lambda _: keep(self.measure("ρ", self.parts)), text)
        expected = (
            r"\ln"
            if self.base == mp.e
            else rf"\log_{self.base}"
            if self.base < 10
            else rf"\log_{{{self.base}}}"
        )
        text = text.replace(expected, "L")
        text = re.sub(r"(?<![v\d])\d+(\.\d+)?", lambda m: keep(real(m[0])), text).replace("^", "**")
        while r"\frac" in text or r"\sqrt" in text:
            text, roots = re.subn(
                r"\\sqrt\{([^{}]*)\}", lambda m: keep(mp.sqrt(self.arithmetic(m[1], values))), text
            )
            text, found = re.subn(
                r"\\frac\{([^{}]*)\}\{([^{}]*)\}",
                lambda m: keep(self.arithmetic(m[1], values) / self.arithmetic(m[2], values)),
                text,
            )
            assert found or roots, latex
        return self.arithmetic(text, values)

    def arithmetic(self, text, values):
        text = re.sub(r"\) *(?=[(L])", ")*", text.replace(r"\times", "*"))
        assert re.fullmatch(r"[-+*/() Lv\d]+", text), text
        return eval(text, {"L": self.log} | {f"v{n}": value for n, value in enumerate(values)})

    def mean_gain(self):
        gains = []
        for attribute, parts in self.splits.items():
            cuts = self.cuts.get(attribute) if self.mdl else None
            gain = self.measure("GainMDL", parts, cuts=cuts or 1)
            if attribute not in self.out_of_mean and (not cuts or gain > mp.mpf("1e-6")):
                gains.append(gain)
        return sum(gains) / len(gains)

    def chain(self, text):
        # An equals sign before a value's name is part of an argument, as in Gini(D, a = x).
        name, *rest = re.split(r"(=(?! \\text)|\\approx)", text)
        relations, steps = rest[::2], [step.strip() for step in rest[1::2]]
        true = self.mean_gain() if "mean" in name else self.evaluate(name)
        exact, places = True, max(self.places, len(steps[-1].partition(".")[2]))
        for relation, step in zip(relations, steps, strict=True):
            self.steps += 1
            exact &= relation == "="
            value = self.evaluate(step)
            assert exact or relation != "=", f"= after ≈ in {text}"
            if exact:
                assert abs(value - true) < TINY, text
            else:
                result = steps[-1] if "." in steps[-1] else f"{steps[-1]}.0"
                assert rounds_to(value, result, places), text
        if not exact:
            assert rounds_to(true, steps[-1], places), text

    def math(self, block):
        body = block.split("\n")[2:-2]
        text = "\n".join(line.removesuffix(r" \\") for line in body)
        for chain in text.replace("\n&", " ").replace("&", "").split("\n"):
            self.chain(chain)

    def plain(self, block):
        """Equations past GitHub's budget, spelt as the typeset ones."""
        for line in block.split("\n"):
            text = line.removeprefix("- ").replace("\\", "").replace("D\u0303", r"\tilde{D}")
            text = re.sub(r"(Δ?)([A-Z][A-Za-z][A-Za-z_]*)(?=\(| ≈| =)", r"\\mathrm{\1\2}", text)
            text = re.sub(r"(, \w+|\(\w+|\| \w+) = ", r"\1 = \\text", text).replace("_MDL", "MDL")
            text = re.sub("[⁰¹²³⁴-⁹⁺⁻]+", lambda m: "^" + normalize("NFKC", m[0]), text)
            text = re.sub("log([₀-₉]+)", lambda m: rf"\log_{{{normalize('NFKC', m[1])}}}", text)
            text = re.sub(r"log_\{(\d)\}", r"log_\1", text).replace("ln(", r"\ln(")
            text = text.replace("χ^2", r"\chi^2")
            text = re.sub(r"√\(((?:[^()]|\([^()]*\))*)\)", r"\\sqrt{\1}", text)
            for sign, command in {"−": "-", "×": "*", "≈": r"\approx", "ρ": r"\rho"}.items():
                text = text.replace(sign, command)
            self.chain(text)

    def same(self, is_right, *context):
        self.cells += 1
        assert is_right, context

    def branches(self, head, lines):
        self.parts = [[row for row in self.rows if Condition(line[1]).holds(row)] for line in lines]
        self.splits[self.attribute] = self.parts
        for part, line in zip(self.parts, lines, strict=True):
            self.same(re.findall(r"\d+", line[2]) == [row["id"] for row in part], line)
            for label, cell in zip(head[3:], line[3:], strict=True):
                self.same(weight_is(total(r for r in part if r["y"] == label), cell), line)

    def two_ways(self, head, lines):
        impurity, score = (re.match(r"\w+", head[i])[0] for i in (2, 5))
        for first, left, left_value, right, right_value, value in lines:
            sign = "≤" if head[0] == "t" else "∈"
            condition = Condition(
                f"{self.attribute}: known"
                if first == "known"
                else f"{self.attribute} {sign} {first}"
            )
            condition.takes_gaps = "with the missing" in left
            rows = [r for r in self.rows if r[self.attribute] is not None or not self.shares_gaps]
            parts = [[r for r in rows if condition.holds(r) == side] for side in (True, False)]
            for part, counts, figure in zip(
                parts, (left, right), (left_value, right_value), strict=True
            ):
                self.same(shows(self.impurity(impurity, part), figure), first, figure)
                for label, count in re.findall(r"(\w+): ([^, ]+)", counts):
                    self.same(weight_is(total(r for r in part if r["y"] == label), count), counts)
            self.same(shows(self.measure(score, parts), value), first, value)

    def candidates(self, head, lines):
        self.listed = {line[0]: dict(zip(head, line, strict=True)) for line in lines}
        for attribute, cells in self.listed.items():
            for title, cell in cells.items():
                if title not in ("Attribute", "Split", "Passes the filter"):
                    name, cuts = re.match(r"\w+", title)[0], self.cuts.get(attribute, 1)
                    value = self.measure(name, self.splits[attribute], cuts=cuts)
                    self.same(shows(value, cell), attribute, title, cell)

    def table(self, block):
        rows = [re.split(r"(?<!\\) \| ", line[2:-2]) for line in block.split("\n")]
        head, _, *lines = [[cell.replace("\\", "") for cell in row] for row in rows]
        readers = {"Subset": self.branches, "t": self.two_ways, "Group": self.two_ways}
        if head[1].startswith("Expected"):
            readers["Subset"] = self.expected_counts
        readers.get(head[0], self.candidates)(head, lines)

    def best_by_trial(self, attribute, name, binary):
        """The best score of any split of an attribute, by trying them all."""
        rows = [row for row in self.rows if row[attribute] is not None]
        values = sorted({row[attribute] for row in rows})
        groups = [[[value] for value in values]]
        if isinstance(values[0], int):
            groups = [[values[:n], values[n:]] for n in range(1, len(values))]
        elif binary:
            firsts = (c for n in range(1, len(values)) for c in combinations(values, n))
            groups = [[first, [v for v in values if v not in first]] for first in firsts]
        splits = ([[r for r in rows if r[attribute] in side] for side in group] for group in groups)
        return max(self.measure(name, parts) for parts in splits)

    def read(self, markdown, choice=None):
        """`choice` is the measure to find each winner by, and whether nominal splits are binary."""
        text = markdown[markdown.index("## Node 1") : markdown.index("## Notes")]
        text = re.split(r"\n## (?!Node)", text)[0]
        self.mdl = "MDL" in markdown
        for block in text.strip().split("\n\n"):
            if found := re.fullmatch(r"## Node \d+: (.*)", block):
                self.follow("" if found[1] == "the root" else found[1])
            elif found := re.fullmatch(r"### Attribute (.*)", block):
                self.attribute = found[1]
            elif found := re.match(r"“\w+” offers (\d+)", block):
                self.cuts[self.attribute] = int(found[1])
            elif found := re.match(r"D holds \d+ rows?, (\{.*?\})", block):
                self.same(re.findall(r"\d+", found[1]) == [row["id"] for row in self.rows], block)
                for count, label in re.findall(r"(\S+) of class “(\w+)”", block):
                    self.same(
                        weight_is(total(r for r in self.rows if r["y"] == label), count), block
                    )
            elif block.startswith("The mean gain"):
                self.out_of_mean = re.findall(r"“(\w+)”", block)
            elif block.startswith("```math"):
                self.math(block)
            elif block.startswith("- ") and not block.startswith("- Node"):
                self.plain(block)
            elif block.startswith("|"):
                self.table(block)
            elif choice and (found := re.search(r"is split on “\*\*(\w+)", block)):
                scores = {name: self.best_by_trial(name, *choice) for name in self.listed}
                tied = [name for name in scores if scores[name] > max(scores.values()) - TINY]
                self.same(found[1] == tied[0], block)
                self.same(("tie exactly" in block) == (len(tied) > 1), block)
        return self
