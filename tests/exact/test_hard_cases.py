"""Comparisons and roundings that floats get wrong."""

import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import verify

CASES = json.loads((Path(__file__).parent / "hard-cases.json").read_text(encoding="utf-8"))
MEASURES = {"weighted_gini": verify.gini_index, "gain_ratio": verify.gain_ratio}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_hard_case(case):
    measure = MEASURES.get(case["measure"], verify.gain)
    a = measure(case["a"])
    if "all_candidates" in case:
        b = sum(map(measure, case["all_candidates"])) / len(case["all_candidates"])
    else:
        b = measure(case["b"]) if "b" in case else Fraction(case["value"])

    relation = case["exact_relation"]
    assert (a < b, a == b, a > b) == (relation == "<", relation == "=", relation == ">")
    difference = Decimal(case["difference"])
    assert (a - b).round(-difference.as_tuple().exponent) == difference
    if relation == "=":
        assert hash(a) == hash(b)
    if "places" in case:
        assert str(a.round(case["places"])) == case["half_up"]
