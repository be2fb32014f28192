"""`python -m tests.teaching.campaign [N]` solves N exercises independently and checks the keys."""

import sys
import tempfile
from pathlib import Path

import verify
from tests.derivation.test_handouts import formula_costs
from tests.teaching.solver import IMPURITIES, Solution


def settings(seed):
    """Every rule set in both languages, with some trees deeper, mixed or of three classes."""
    rules, turn = list(IMPURITIES)[seed % 5], seed // 10
    chosen = {"lang": ("en", "zh")[seed % 2], "depth": 3 if turn % 5 == 4 else 2}
    if turn % 3 == 1:
        chosen["numeric"] = 1
    if turn % 4 == 2 and rules in ("id3", "c45", "cart"):
        chosen["classes"] = 3
    return rules, chosen


def examine(seed, folder):
    """The number of figures that the solver compared, and the checker's report on the key."""
    rules, chosen = settings(seed)
    verify.exercise(rules=rules, seed=seed, **chosen).save(folder)
    solution = Solution(folder, rules, chosen["depth"])
    for page in (solution.sheet, solution.key):
        assert max(formula_costs(page)) <= 1000
        assert sum(formula_costs(page)) <= 2000
    return solution.audit(), verify.check(folder / "answers.md", data=folder / "table.csv")


def alarms(report):
    return [f for f in report.findings if f.verdict == "wrong" or f.suspect]


if __name__ == "__main__":
    totals = {rules: [0, 0, 0, 0] for rules in IMPURITIES}
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 100):
        with tempfile.TemporaryDirectory() as scratch:
            figures, report = examine(seed, Path(scratch))
        passed = sum(f.verdict in ("correct", "rounding") for f in report.findings)
        for n, more in enumerate((1, figures, passed, len(alarms(report)))):
            totals[settings(seed)[0]][n] += more
        for finding in alarms(report):
            print(f"seed {seed} {settings(seed)}, line {finding.line}: {finding.message}")
    for rules, (keys, figures, passed, raised) in totals.items():
        print(f"{rules}: {keys} keys, {figures} figures solved, {passed} passed, {raised} alarms")
    sys.exit(any(row[-1] for row in totals.values()))
