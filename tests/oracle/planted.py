"""A small tree learner in floats that shares no code with verify, and faults to plant in it."""

from array import array
from dataclasses import dataclass
from itertools import pairwise
from math import isnan, log, log2
from operator import le

# Each fault, with the rules and the kind of attribute that a library which had it works with.
FAULTS = {
    "constant-with-gaps": ("sklearn", "continuous"),
    "gap-count-leaks": ("sklearn", "continuous"),
    "midpoint-overflow": ("sklearn", "continuous"),
    "repeats-skipped": ("id3", "continuous"),
    "pure-child-rejected": ("sklearn", "continuous"),
    "parent-minus-left": ("sklearn", "continuous"),
    "children-unweighted": ("id3", "both"),
    "first-cut-skipped": ("id3", "both"),
    "last-cut-skipped": ("id3", "both"),
    "gain-not-ratio": ("c45", "nominal"),
    "natural-log": ("id3", "both"),
    "split-info-not-reset": ("c45", "nominal"),
    "gaps-inflate-gain": ("id3", "nominal"),
    "rho-forgotten": ("c45", "nominal"),
    "gap-rows-dropped": ("c45", "nominal"),
    "gap-rows-copied": ("c45", "nominal"),
    "mean-gain-diluted": ("c45", "nominal"),
    "threshold-rounded": ("id3", "continuous"),
    "class-column": ("id3", "nominal"),
    "pure-node-split": ("sklearn", "continuous"),
}


def is_gap(cell):
    return cell is None or (isinstance(cell, float) and isnan(cell))


def weight(rows):
    return sum(w for _, _, w in rows)


def walk(node, row, goes_left=le, unseen=lambda node: node["label"]):
    while "branches" in node:
        cell = row[int(node["attribute"][1:])]
        if is_gap(cell):
            return node["label"]
        if node["threshold"] is not None:
            cell = "<=" if goes_left(cell, node["threshold"]) else ">"
        below = [branch["node"] for branch in node["branches"] if branch["value"] == cell]
        if not below:
            return unseen(node)
        node = below[0]
    return node["label"]


@dataclass
class Offer:
    column: int
    threshold: float | None
    values: list
    parts: list
    gaps: list
    gap_branch: int | None = None
    gain: float = 0


class Learner:
    def __init__(self, rules, fault=None):
        self.rules, self.fault = rules, fault

    def __call__(self, X, y, weights=None):
        if self.rules == "sklearn":
            X = [array("f", row).tolist() for row in X]
        self.X, self.classes, self.leaked = X, sorted(set(y)), 0
        rows = list(zip(X, y, weights or [1] * len(y), strict=True))
        return self.grow(rows, None, self.counts(rows))

    def counts(self, rows):
        return [sum(w for _, label, w in rows if label == c) for c in self.classes]

    def impurity(self, counts):
        total = sum(counts)
        if self.rules == "sklearn":
            return 1 - sum((n / total) ** 2 for n in counts)
        logarithm = log if self.fault == "natural-log" else log2
        return -sum(n / total * logarithm(n / total) for n in counts if n > 0)

    def grow(self, rows, parent_label, carried, impurity=None):
        """`carried` are the counts as the parent worked them out."""
        if not rows:
            return {"label": parent_label}
        counts = self.counts(rows)
        label = self.classes[counts.index(max(counts))]
        if self.fault == "gap-count-leaks":
            counts[0] += self.leaked
        node = {"label": label, "weight": weight(rows)}
        node["impurity"] = self.impurity(counts) if impurity is None else impurity
        pure = len({y for _, y, _ in rows}) == 1
        if self.fault == "pure-node-split":
            pure = self.impurity(carried) <= 2**-52
        if pure or not (best := self.choose(rows)):
            return node
        if self.fault == "class-column" and best.gain < 1e-9:
            branches = [{"value": c, "node": {"label": c}} for c in self.classes]
            return node | {"attribute": -1, "branches": branches}
        self.leaked = sum(is_gap(x[best.column]) for x, _, _ in rows)
        node |= {"attribute": f"x{best.column}", "threshold": best.threshold, "branches": []}
        known = sum(map(weight, best.parts))
        left = self.counts(best.parts[0])
        for branch, (value, part) in enumerate(zip(best.values, best.parts, strict=True)):
            share = {"gap-rows-dropped": 0, "gap-rows-copied": 1}.get(
                self.fault, weight(part) / known
            )
            shared = [(x, y, w * share) for x, y, w in best.gaps if part and share]
            rest = [n - m for n, m in zip(carried, left, strict=True)] if branch else left
            stated = None
            if branch and self.fault == "parent-minus-left":
                stated = self.impurity(counts) - self.impurity(left)
            child = self.grow(part + shared, label, rest, stated)
            missing = branch == best.gap_branch
            node["branches"].append({"value": value, "node": child, "missing": missing})
        return node

    def choose(self, rows):
        bests, scores, split_info = [], [], 0
        for column in range(len(self.X[0])):
            offers = list(self.offers(rows, column))
            if self.fault == "pure-child-rejected":
                offers = [o for o in offers if all(len({r[1] for r in p}) > 1 for p in o.parts)]
            for offer in offers:
                offer.gain = self.gain(rows, offer)
            if offers:
                bests.append(best := max(offers, key=lambda offer: offer.gain))
                split_info *= self.fault == "split-info-not-reset"
                if self.rules == "c45" and self.fault != "gain-not-ratio":
                    split_info += self.impurity(list(map(weight, best.parts)))
                scores.append(best.gain / (split_info or 1))
        divisor = len(self.X[0]) if self.fault == "mean-gain-diluted" else len(bests)
        mean = sum(best.gain for best in bests) / (divisor or 1)
        eligible = [i for i, b in enumerate(bests) if self.rules != "c45" or b.gain >= mean - 1e-12]
        return bests[max(eligible, key=scores.__getitem__)] if bests else None

    def gain(self, rows, offer):
        parts = [part for part in offer.parts if part]
        known = [row for part in parts for row in part]
        if self.fault == "gaps-inflate-gain":
            known = rows
        shares = [weight(part) / weight(known) for part in parts]
        if self.fault == "children-unweighted":
            shares = [1 / len(parts)] * len(parts)
        after = sum(s * self.impurity(self.counts(p)) for s, p in zip(shares, parts, strict=True))
        rho = 1 if self.fault == "rho-forgotten" else weight(known) / weight(rows)
        return rho * (self.impurity(self.counts(known)) - after)

    def offers(self, rows, j):
        known = sorted((row for row in rows if not is_gap(row[0][j])), key=lambda row: row[0][j])
        gaps = [row for row in rows if is_gap(row[0][j])]
        present = sorted({x[j] for x, _, _ in known})
        if len(present) > 1 and isinstance(present[0], str):
            values = sorted({x[j] for x in self.X if not is_gap(x[j])})
            yield Offer(j, None, values, [[r for r in known if r[0][j] == v] for v in values], gaps)
            return
        least = 1e-7 if self.rules == "sklearn" else 0
        cuts = [(lower, upper) for lower, upper in pairwise(present) if upper - lower > least]
        cuts = {"first-cut-skipped": cuts[1:], "last-cut-skipped": cuts[:-1]}.get(self.fault, cuts)
        sides = ["<=", ">"]
        for lower, upper in cuts:
            below, above = (
                [r for r in known if r[0][j] <= lower],
                [r for r in known if r[0][j] > lower],
            )
            repeated = len({y for x, y, _ in known if x[j] in (lower, upper)}) > 1
            if self.fault == "repeats-skipped" and repeated and below[-1][1] == above[0][1]:
                continue
            middle = lower / 2 + upper / 2
            if self.fault == "threshold-rounded":
                middle = round(middle, 4)
            if self.fault == "midpoint-overflow" and lower + upper >= 2**128:
                middle = float("inf")  # their sum in float32
            if self.rules == "sklearn":
                yield Offer(j, middle, sides, [below, above + gaps], [], 1)
                yield Offer(j, middle, sides, [below + gaps, above], [], 0)
            else:
                yield Offer(j, middle, sides, [below, above], gaps)
        skipped = self.fault == "constant-with-gaps" and len(present) == 1
        if self.rules == "sklearn" and known and gaps and not skipped:
            yield Offer(j, float("inf"), sides, [known, gaps], [], 1)
