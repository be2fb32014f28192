"""Each proven bound, against exact values."""

import math
import random
from collections import defaultdict
from decimal import Context
from fractions import Fraction

import numpy as np
import pytest

from tests.speed.tables import random_table
from verify.trees.fast import builder as bulk
from verify.trees.fast.estimates import log2
from verify.trees.fast.splitter import BatchSplitter
from verify.trees.fast.ties import signatures
from verify.trees.rules import rule_set
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.trees.splitter import decide, score_of


def test_the_logarithm_is_within_its_bound():
    chance, context = random.Random(0), Context(prec=40)
    numbers = [*range(1, 300), 2**53 - 1, *(2**bits + d for bits in range(2, 53) for d in (-1, 0))]
    numbers += [chance.randrange(1, 2 ** chance.randint(2, 53)) for _ in range(2000)]
    numbers += [chance.random() for _ in range(500)]
    in_bulk = log2(*np.frexp(np.array(numbers, float)))
    for number, found in zip(numbers, in_bulk.tolist(), strict=True):
        true = context.divide(context.ln(context.create_decimal(number)), context.ln(2))
        assert abs(Fraction(found) - Fraction(true)) < Fraction(64, 2**53)
        assert found == log2(*math.frexp(number))


def test_bounds_hold_the_exact_weights_and_scores_at_every_node(monkeypatch):
    split, loose = bulk._Growth._split, []

    def checked(growth, batch):
        lists, frame = BatchSplitter(batch).lists, batch.frame
        for node in range(len(batch)):
            sample = growth._sample(batch, node)
            low, high = batch.total_weight.at(node)
            assert Fraction(low) <= sample.weight * frame.unit <= Fraction(high)
            loose.append(low < high)
            for candidate in decide(sample, frame.rules).candidates:
                place = sample.table.position(candidate.attribute), node
                assert lists.offered[place]
                low, high = lists.score.at(place)
                assert Fraction(low) <= candidate.score <= Fraction(high)
        return split(growth, batch)

    monkeypatch.setattr(bulk._Growth, "_split", checked)
    for seed in range(40):
        criterion = ("entropy", "gain-ratio", "gini", "error")[seed % 4]
        bulk.grow(Sample.of(random_table(random.Random(seed))), rule_set(criterion=criterion))
    assert sum(loose) > 50


@pytest.mark.parametrize("scale", [1, 2**47])
@pytest.mark.parametrize("criterion", ["entropy", "gain-ratio", "gini", "error"])
def test_splits_with_one_signature_have_one_score(criterion, scale):
    rules, chance = rule_set(criterion=criterion), np.random.default_rng(0)
    scores, splits = defaultdict(set), 0
    for branches in (2, 3):
        counts = chance.integers(0, 3, (3, branches, 400))
        counts = counts[:, :, counts.sum(axis=0).all(axis=0)] * scale
        for table, signature in zip(
            counts.T.tolist(),
            signatures(counts, rules.scoring.impurity_name, rules.scoring.is_ratio),
            strict=True,
        ):
            unknown = 20 * scale - sum(map(sum, table))
            split = Split(None, tuple(map(tuple, table)), (unknown, 0, 0))
            scores[signature].add(score_of(split, rules))
            splits += 1
    assert all(len(found) == 1 for found in scores.values())
    assert len(scores) < splits / 2
