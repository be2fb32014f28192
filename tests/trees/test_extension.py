"""A criterion is one new file, and a rule set one new entry: tried on a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import verify

CRITERION = '''
"""1 - Σ p³."""

from fractions import Fraction

from verify.exact import Exact, exact
from verify.formulas.syntax import Base, Expr, Power
from verify.trees.criteria.base import ClassCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts
from verify.trees.terms import added, less, shares, weight_formula


class Cubic(ClassCriterion):
    name = "cubic"

    def impurity(self, counts: Counts) -> Exact:
        return exact(any(counts) - sum(Fraction(n, sum(counts)) ** 3 for n in counts if n))

    def formula(self, counts: Counts, base: Base) -> Expr:
        cubes = (Power(p, weight_formula(3)) for p in shares(counts, Quantity.CLASS_SHARE))
        return less(weight_formula(1), added(cubes))
'''
RULE_SET = (
    '"stump": Rules("stump", criterion="cubic", max_depth=1, quirks=Quirks(random_ties=True)),'
)


def test_both_are_derived_and_judged(tmp_path):
    trees = shutil.copytree(Path(verify.__file__).parent, tmp_path / "verify") / "trees"
    (trees / "criteria" / "cubic.py").write_text(CRITERION, encoding="utf-8")
    rules = (trees / "rules.py").read_text(encoding="utf-8")
    rules = rules.replace("RULE_SETS = {", "RULE_SETS = {" + RULE_SET)
    (trees / "rules.py").write_text(rules, encoding="utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "verify", *arguments, "--rules", "stump"]
        variables = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, check=True)

    (tmp_path / "tree.json").write_bytes(
        derived := run("derive", "weather", "--format=json").stdout
    )
    root = json.loads(derived)["tree"]
    before, mixed = 1 - Fraction(9**3 + 5**3, 14**3), 1 - Fraction(2**3 + 3**3, 5**3)
    assert Fraction(root["scores"]["outlook"]["exact"]) == before - Fraction(10, 14) * mixed
    assert not any("branches" in branch["node"] for branch in root["branches"])
    assert b"follows the stump rules" in run("judge", "weather", "tree.json").stdout
    assert f"{float(before):.3f}".encode() in run("derive", "weather", "--lang=zh").stdout
