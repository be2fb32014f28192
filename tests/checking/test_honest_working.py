"""A careful author with a calculator is never accused; one who mistypes a figure is found."""

import random
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from math import log2

import pytest

from tests.checking.claiming import report


class Author:
    """Rounds each figure that is written down, and goes on with either that or the full value."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.places = self.random.choice([2, 3, 3, 4])
        self.mode = self.random.choice([ROUND_HALF_UP, ROUND_HALF_UP, ROUND_DOWN])
        self.carries = self.random.random() < 0.6
        classes, branches = self.random.choice([2, 2, 3]), self.random.randint(2, 4)
        self.table = [
            [self.random.randint(int(b == k), 6) for k in range(classes)] for b in range(branches)
        ]
        self.table[-1][-1] += 1
        self.table = [row for row in self.table if any(row)]

    def write(self, value):
        text = Decimal(repr(round(value, 12) + 0.0)).quantize(
            Decimal(10) ** -self.places, self.mode
        )
        return str(text), float(text) if self.carries else value

    def entropy(self, counts):
        shares = [(f"{n}/{sum(counts)}", n / sum(counts)) for n in counts if n]
        steps = [" ".join(f"- ({text})*log2({text})" for text, _ in shares)]
        total = sum(-p * log2(p) for _, p in shares)
        if len(shares) > 1 and self.random.random() < 0.5:
            terms = [self.write(-p * log2(p)) for _, p in shares]
            steps.append(" + ".join(text for text, _ in terms))
            total = sum(value for _, value in terms)
        text, value = self.write(total)
        return " = ".join([*steps, text]), text, value

    def claims(self):
        classes = [sum(column) for column in zip(*self.table, strict=True)]
        chain, before, gain = self.entropy(classes)
        yield f'entropy = "{chain}"'
        products, terms = [], []
        for branch, counts in enumerate(self.table):
            chain, text, value = self.entropy(counts)
            yield f'node = "a=v{branch}", entropy = "{chain}"'
            products.append(f"{sum(counts)}/{sum(classes)}*{text}")
            terms.append(sum(counts) / sum(classes) * value)
        order = self.random.sample(range(len(terms)), len(terms))
        steps = [f"{before} - ({' + '.join(products[i] for i in order)})"]
        if self.random.random() < 0.5:
            texts, terms = zip(*map(self.write, terms), strict=True)
            steps.append(f"{before} - {' - '.join(texts[i] for i in order)}")
        after = sum(terms)
        if self.random.random() < 0.5:
            text, after = self.write(after)
            steps.append(f"{before} - {text}")
        result = self.write(gain - after)[0]
        yield f'attribute = "a", gain = "{" = ".join([*steps, result])}"'
        yield f'attribute = "a", gain = "{result}"'

    def check(self, claims):
        rows = [
            [f"v{b}", f"c{k}"]
            for b, counts in enumerate(self.table)
            for k, count in enumerate(counts)
            for _ in range(count)
        ]
        return report(*claims, data=None, top=f"data = {[['a', 'class'], *rows]}").findings


class TableReader(Author):
    """Looks up shares and logarithms to two places, and keeps more places in what comes of them."""

    def entropy(self, counts):
        def coarse(value):
            return Decimal(repr(value + 0.0)).quantize(Decimal("0.01"), self.mode)

        fractions = [(f"{n}/{sum(counts)}", n / sum(counts)) for n in counts if n]
        steps = [" ".join(f"- ({text})*log2({text})" for text, _ in fractions)]
        shares = fractions
        if self.random.random() < 0.5:
            shares = [(str(coarse(p)), float(coarse(p))) for _, p in fractions]
            steps.append(" ".join(f"- {text}*log2({text})" for text, _ in shares))
        logs = [coarse(-log2(p)) for _, p in shares]
        steps.append(" + ".join(f"{s}*{log}" for (s, _), log in zip(shares, logs, strict=True)))
        text, value = self.write(sum(p * float(x) for (_, p), x in zip(shares, logs, strict=True)))
        return " = ".join([*steps, text]), text, value


@pytest.mark.parametrize("kind", [Author, TableReader])
@pytest.mark.parametrize("seed", range(40))
def test_honest_working_is_never_wrong(kind, seed):
    author = kind(seed)
    claims = list(author.claims())
    assert [f.message for f in author.check(claims) if f.verdict in ("wrong", "unchecked")] == []
    chains = [re.sub(r'.*= "(.*)"', r'arithmetic = "\1"', claim) for claim in claims]
    assert [f.message for f in author.check(chains) if f.verdict == "wrong"] == []


@pytest.mark.parametrize("seed", range(40))
def test_one_mistyped_figure_is_the_only_mistake(seed):
    author = Author(seed)
    claims = list(author.claims())
    line = author.random.randrange(len(claims))
    figure = author.random.choice(list(re.finditer(r"(?<=\d\.)\d+", claims[line])))
    typed = str((int(figure[0][0]) + 5) % 10) + figure[0][1:]
    claims[line] = claims[line][: figure.start()] + typed + claims[line][figure.end() :]
    errors = [f for f in author.check(claims) if f.verdict == "wrong" and not f.follows]
    assert [(f.line, f.printed.partition(".")[2]) for f in errors] == [(line + 1, typed)]
