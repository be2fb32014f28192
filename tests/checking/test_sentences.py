"""Whatever the checker can record has its sentence."""

import pytest

from verify.checking.claims import Doubt
from verify.checking.findings import Route, Verdict, Why
from verify.trees.quantities import Quantity
from verify.wording import sentences

TABLES = {
    "quantities": Quantity,
    "verdicts": Verdict,
    "routes": Route,
    "causes": Why,
    "doubts": Doubt,
}


@pytest.mark.parametrize("table", TABLES)
def test_each_member_has_a_sentence(table):
    keys = {f"check.{table}.{member}" for member in TABLES[table]}
    assert keys - set(sentences("en")) == set()
