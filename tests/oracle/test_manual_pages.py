"""The manual lists every name that is promised, and its protocol example is real."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import verify
from tests.oracle.planted import FAULTS
from verify import testing
from verify.oracle.conform.examples import Example
from verify.oracle.conform.protocol import request
from verify.oracle.conform.search import Mishap
from verify.oracle.findings import NodeVerdict, Reason
from verify.trees.rules import rule_set

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("judge.md", [*NodeVerdict, *testing.__all__]),
        ("judgements.md", [*Reason, *FAULTS]),
        ("conform.md", get_args(Mishap)),
    ],
)
def test_names_are_listed(page, names):
    text = (DOCS / page).read_text(encoding="utf-8")
    assert [name for name in names if not re.search(f"`{name}[`(]", text)] == []


def test_the_protocol_s_example():
    text = (DOCS / "conform.md").read_text(encoding="utf-8")
    asked, answer = map(json.loads, re.findall(r"```json\n(.*?)```", text, re.S))
    example = Example(((0.5, "b"), (None, "a")), (1, 0), (1, 0.3))
    assert asked == json.loads(json.dumps(request(example, rule_set(), [])))
    assert verify.judge(answer, example.table, strict=True).ok
