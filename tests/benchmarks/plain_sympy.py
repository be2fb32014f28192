"""ID3 as one would first write it with SymPy: exact gains, compared by their digits."""

from collections import Counter

import sympy


def entropy(labels):
    shares = [sympy.Rational(count, len(labels)) for count in Counter(labels).values()]
    return -sum(share * sympy.log(share, 2) for share in shares)


def gain(rows, labels, column):
    branches = {}
    for row, label in zip(rows, labels, strict=True):
        branches.setdefault(row[column], []).append(label)
    return entropy(labels) - sum(
        sympy.Rational(len(branch), len(labels)) * entropy(branch) for branch in branches.values()
    )


def grow(rows, labels):
    """A label, or (column, {value: subtree})."""
    columns = [c for c in range(len(rows[0])) if len({row[c] for row in rows}) > 1]
    if len(set(labels)) == 1 or not columns:
        return Counter(labels).most_common(1)[0][0]
    best = max(columns, key=lambda column: round(gain(rows, labels, column).evalf(50), 40))
    branches = {}
    for value in dict.fromkeys(row[best] for row in rows):
        kept = [index for index, row in enumerate(rows) if row[best] == value]
        branches[value] = grow([rows[i] for i in kept], [labels[i] for i in kept])
    return best, branches
