"""The audit of `audit.py` for a numeric target, and for the sections on pruning and boosting."""

import re
from fractions import Fraction

from tests.derivation.audit import TINY, Audit, Condition, mp, real, shows, total, weight_is


def mean(rows):
    return sum(row["weight"] * Fraction(row["y"]) for row in rows) / total(rows)


def median(rows):
    """The middle of the values that have at most half the weight on either side."""
    middle = [
        y
        for y in {row["y"] for row in rows}
        if 2 * total(r for r in rows if r["y"] < y) <= total(rows)
        if 2 * total(r for r in rows if r["y"] > y) <= total(rows)
    ]
    return Fraction(min(middle) + max(middle), 2)


def squared_error(rows):
    return sum(row["weight"] * (row["y"] - mean(rows)) ** 2 for row in rows)


def table_cells(block):
    rows = [re.split(r"(?<!\\) \| ", line[2:-2]) for line in block.split("\n")]
    head, _, *lines = [[cell.replace("\\", "") for cell in row] for row in rows]
    return head, lines


class NumericAudit(Audit):
    sample_variance = False

    def impurity(self, name, rows):
        weight = total(rows)
        divisor = weight - self.sample_variance
        variance = squared_error(rows) / divisor if divisor > 0 else 0
        if name == "SD":
            return mp.sqrt(real(variance))
        if name == "Impurity":  # half the mean Poisson deviance
            each = (real(r["weight"] * r["y"]) * self.log(real(r["y"] / mean(rows))) for r in rows)
            return sum(each) / real(weight)
        distances = sum(row["weight"] * abs(row["y"] - median(rows)) for row in rows)
        values = {"Mean": mean(rows), "Median": median(rows), "SSE": squared_error(rows)}
        values |= {"MSE": values["SSE"] / weight, "Var": variance, "MAE": distances / weight}
        return real(values[name])

    def measure(self, name, parts, known=False, cuts=1):
        routed = [row for part in parts for row in part]
        rho = real(total(routed) / total(self.rows))
        if name == "ρ":
            return rho
        kind = "SD" if name == "SDR" else name.removeprefix("Δ")
        shares = [1 if kind == "SSE" else real(total(part) / total(routed)) for part in parts]
        left = sum(s * self.impurity(kind, p) for s, p in zip(shares, parts, strict=True) if p)
        if name == kind:
            return left
        return (self.impurity(kind, routed) - left) * (1 if known or kind == "SSE" else rho)

    def branches(self, head, lines):
        self.parts = [[row for row in self.rows if Condition(line[1]).holds(row)] for line in lines]
        self.splits[self.attribute] = self.parts
        for part, (_, _, ids, values, centre) in zip(self.parts, lines, strict=True):
            self.same(re.findall(r"\d+", ids) == [row["id"] for row in part], ids)
            if part:
                listed = [Fraction(value.replace("−", "-")) for value in values.split(", ")]
                self.same(listed == [row["y"] for row in part], values)
                self.same(shows(self.impurity(head[4].split("(")[0], part), centre), centre)

    def two_ways(self, head, lines):
        centre, impurity, score = (head[i].split("(")[0] for i in (2, 3, 7))
        rows = [row for row in self.rows if row[self.attribute] is not None]
        for first, *sides, value in lines:
            condition = Condition(f"{self.attribute} {'≤' if head[0] == 't' else '∈'} {first}")
            parts = [[r for r in rows if condition.holds(r) == side] for side in (True, False)]
            for part, (size, middle, spread) in zip(parts, (sides[:3], sides[3:]), strict=True):
                self.same(weight_is(total(part), size), first, size)
                self.same(shows(self.impurity(centre, part), middle), first, middle)
                self.same(shows(self.impurity(impurity, part), spread), first, spread)
            self.same(shows(self.measure(score, parts), value), first, value)


class BoostingAudit(NumericAudit):
    """Fits its own stumps to x, and compares every round's tables and loss with them."""

    def symbols(self):
        return {r"L\(f_\d\)": lambda: real(sum(row["y"] ** 2 for row in self.rows))}

    def read(self, markdown, rate=1, start=0, leaf_places=None):
        self.attribute, self.rows = "x", [{**row, "y": row["y"] - start} for row in self.all]
        for section in re.split(r"\n## Round \d+\n", markdown.split("\n## The loss")[0])[1:]:
            for block in section.strip().split("\n\n"):
                if block.startswith("### Tree"):
                    self.add_stump(rate, leaf_places)
                elif block.startswith("The best threshold"):
                    self.same(f"t = {float(self.best_cut()):g}." in block, block)
                elif block.startswith("```math"):
                    self.math(block)
                elif block.startswith("|"):
                    self.table(block)
        return self

    def sides(self, cut):
        return [[r for r in self.rows if (r["x"] <= cut) == side] for side in (True, False)]

    def best_cut(self):
        xs = sorted({row["x"] for row in self.rows})
        cuts = [Fraction(low + high, 2) for low, high in zip(xs, xs[1:], strict=False)]  # noqa: RUF007
        return min(cuts, key=lambda cut: sum(map(squared_error, self.sides(cut))))

    def add_stump(self, rate, places):
        self.added = []
        for side in self.sides(self.best_cut()):
            value = mean(side) * rate
            if places:
                value = int(value * 10**places + Fraction(1 if value > 0 else -1, 2))
                value = Fraction(value, 10**places)
            self.added.append(value)
            for row in side:
                row["y"] -= value

    def table(self, block):
        head, lines = table_cells(block)
        fitted = [(r["x"], a["y"] - r["y"]) for a, r in zip(self.all, self.rows, strict=True)]
        if head[0] == "t":
            self.two_ways(head, lines)
        for number, line in enumerate(lines):
            if head[0] == "Row":
                self.same(shows(real(fitted[number][1]), line[2]), line)
                self.same(shows(real(self.rows[number]["y"]), line[3]), line)
            elif head[0] == "Node":
                self.same(shows(real(self.added[number]), line[2]), line)
            elif head[0] == "Interval":
                inside = [f for x, f in fitted if eval(line[0].replace("≤", "<="), {"x": x})]
                self.same(inside and all(shows(real(f), line[1]) for f in inside), line)


class Pruning:
    """Mixed into an audit: the tree's nodes, as the lists of branches give them."""

    def learn(self, markdown):
        self.held, self.below, self.made_leaves = {1: self.all}, {}, set()
        for parent, section in re.findall(r"^## Node (\d+)(.*?)(?=^## )", markdown, re.M | re.S):
            for child, ids in re.findall(
                r"^- Node (\d+) \(.*?\) holds (no rows|\{.*?\})", section, re.M
            ):
                self.held[int(child)] = [self.all[int(n) - 1] for n in re.findall(r"\d+", ids)]
                self.below.setdefault(int(parent), []).append(int(child))
        return self

    def leaves(self, node):
        if node in self.made_leaves or node not in self.below:
            return [node]
        return [leaf for child in self.below[node] for leaf in self.leaves(child)]

    def inner(self, node=1):
        if self.leaves(node) == [node]:
            return []
        return [node, *(found for child in self.below[node] for found in self.inner(child))]

    def errors(self, node):
        rows = self.held[node]
        if isinstance(self, NumericAudit):
            return squared_error(rows)
        return total(rows) - max(
            (total(r for r in rows if r["y"] == s["y"]) for s in rows), default=0
        )

    def section(self, markdown, heading):
        text = markdown.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        assert "plain text" not in text
        return text[text.index("### ") :].strip().split("\n\n")


_NODE, _SUBTREE = r"\(t_\{?(\d+)\}?\)", r"\(T_\{t_\{?(\d+)\}?\}\)"


class WeakestLinks(Pruning):
    def risk(self, node):
        rows, whole = self.held[int(node)], real(total(self.all))
        if not rows or self.kind == "errors":
            return real(self.errors(int(node)) if rows else 0) / whole
        return self.impurity(self.kind, rows) * (1 if self.kind == "SSE" else total(rows)) / whole

    def subtree_risk(self, node):
        return sum(map(self.risk, self.leaves(int(node))))

    def link(self, node):
        return (self.risk(node) - self.subtree_risk(node)) / (len(self.leaves(int(node))) - 1)

    def symbols(self):
        return {"R" + _NODE: self.risk, "R" + _SUBTREE: self.subtree_risk, "g" + _NODE: self.link}

    def read(self, markdown, kind):
        self.kind = kind
        sequence = [(0, len(self.leaves(1)), self.subtree_risk(1))]
        for block in self.section(markdown, "Cost-complexity pruning"):
            if block.startswith("```math"):
                self.math(block)
            elif block.startswith("| Node"):
                for node, (_, *cells) in zip(
                    sorted(self.inner()), table_cells(block)[1], strict=True
                ):
                    values = self.risk(node), self.subtree_risk(node), len(self.leaves(node))
                    self.same(all(map(shows, (*values, self.link(node)), cells)), node, cells)
            elif found := re.match(r"Nodes? (.*?) (?:has|tie) .*? (\S+)\. (?:They|With)", block):
                least = min(map(self.link, self.inner()))
                weakest = sorted(n for n in self.inner() if self.link(n) < least + TINY)
                self.same(list(map(int, re.findall(r"\d+", found[1]))) == weakest, block)
                self.same(shows(least, found[2]), block)
                self.made_leaves |= set(weakest)
                sequence.append((least, len(self.leaves(1)), self.subtree_risk(1)))
            elif block.startswith("| Tree"):
                self.same(not self.inner())
                for values, line in zip(sequence, table_cells(block)[1], strict=True):
                    self.same(all(map(shows, values, line[1:4])), line)
        return self


class LinksOfClasses(WeakestLinks, Audit):
    pass


class LinksOfNumbers(WeakestLinks, NumericAudit):
    pass


class PessimisticAudit(Pruning, Audit):
    def estimate(self, node):
        n, e, z = real(total(self.held[int(node)])), real(self.errors(int(node))), real("0.69")
        if self.book == "tan":
            return (e + real("0.5")) / n
        f = e / n
        return (f + z**2 / 2 / n + z * mp.sqrt(f / n - f**2 / n + z**2 / 4 / n**2)) / (1 + z**2 / n)

    def subtree_estimate(self, node):
        empty = real("0.5") if self.book == "tan" else 0
        each = (
            self.estimate(leaf) * real(total(self.held[leaf])) if self.held[leaf] else empty
            for leaf in self.leaves(int(node))
        )
        return sum(each) / real(total(self.held[int(node)]))

    def symbols(self):
        return {"e" + _NODE: self.estimate, "e" + _SUBTREE: self.subtree_estimate}

    def read(self, markdown, book):
        self.book = book
        for block in self.section(markdown, "Pessimistic pruning"):
            if found := re.match(r"### Node (\d+)", block):
                node = int(found[1])
            elif block.startswith("```math"):
                self.math(block)
            elif block.startswith("|"):
                for shown, line in zip(
                    [node, *self.leaves(node)], table_cells(block)[1], strict=True
                ):
                    self.same(weight_is(total(self.held[shown]), line[1]), line)
                    self.same(weight_is(self.errors(shown), line[2]), line)
            else:
                pruned = self.estimate(node) < self.subtree_estimate(node) + TINY
                self.same(("is pruned" in block) == pruned, block)
                self.made_leaves |= {node} if pruned else set()
        return self
