"""The measures in plain SymPy, straight from their definitions, to test the package against."""

import sympy


def _numbers(counts):
    return [sympy.Rational(str(count)) for count in counts]


def entropy(counts):
    counts = _numbers(counts)
    return -sum(
        (n / sum(counts) * sympy.log(n / sum(counts), 2) for n in counts if n), sympy.S.Zero
    )


def gini(counts):
    counts = _numbers(counts)
    return 1 - sum((n / sum(counts)) ** 2 for n in counts) if any(counts) else sympy.S.Zero


def _weighted(impurity, table):
    sizes = [sum(_numbers(row)) for row in table]
    return sum(size / sum(sizes) * impurity(row) for size, row in zip(sizes, table, strict=True))


def gini_index(table):
    return _weighted(gini, table)


def gain(table):
    classes = [sum(_numbers(column)) for column in zip(*table, strict=True)]
    return entropy(classes) - _weighted(entropy, table)


def split_info(table):
    return entropy([sum(_numbers(row)) for row in table])


def gain_ratio(table):
    return gain(table) / split_info(table)


def agree(ours, theirs, digits=40):
    """Whether one of our numbers and a SymPy expression have the same first digits."""
    difference = sympy.Rational(str(ours.round(digits + 5))) - sympy.N(theirs, digits + 10)
    return abs(difference) < sympy.Rational(1, 10**digits)
