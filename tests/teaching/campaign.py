"""`python -m tests.teaching.campaign [N]` solves N exercises independently, and marks them.

Each key is checked, and so are a student's right answers in the sheet's layout and a copy of those
with one figure spoiled.
"""

import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import verify
from tests.derivation.test_handouts import formula_costs
from tests.teaching.solver import IMPURITIES, Solution
from tests.teaching.student import typed_answers


def settings(seed):
    """Every rule set in both languages, with some trees deeper, mixed or of three classes."""
    rules, turn = list(IMPURITIES)[seed % 5], seed // 10
    chosen = {"lang": ("en", "zh")[seed % 2], "depth": 3 if turn % 5 == 4 else 2}
    if turn % 3 == 1:
        chosen["numeric"] = 1
    if turn % 4 == 2 and rules in ("id3", "c45", "cart"):
        chosen["classes"] = 3
    return rules, chosen


def solved(seed, folder):
    rules, chosen = settings(seed)
    verify.exercise(rules=rules, seed=seed, **chosen).save(folder)
    solution = Solution(folder, rules, chosen["depth"])
    for page in (solution.sheet, solution.key):
        assert max(formula_costs(page)) <= 1000
        assert sum(formula_costs(page)) <= 2000
    return solution


def marked(folder, name, text=None):
    if text is not None:
        (folder / name).write_text(text, encoding="utf-8")
    return verify.check(folder / name, data=folder / "table.csv")


def alarms(report):
    return [f for f in report.findings if f.verdict == "wrong" or f.suspect]


def unjudged(answers, report):
    """The lines that hold an answer, and that the checker did not pass."""
    passed = {f.line for f in report.findings if f.verdict == "correct"}
    lines = enumerate(answers.splitlines(), 1)
    return [(n, line) for n, line in lines if line and line[0] != "#" and n not in passed]


def spoiled(answers, seed):
    """The answers with another first decimal in one figure, and its line."""
    at = random.Random(seed).choice(list(re.finditer(r"\d\.\d{3}$", answers, re.M))).start() + 2
    digit = str((int(answers[at]) + 2) % 10)
    return answers[:at] + digit + answers[at + 1 :], answers.count("\n", 0, at) + 1


def examine(seed, folder):
    solution = solved(seed, folder)
    answers = typed_answers(solution)
    wrong, line = spoiled(answers, seed)
    key, right = marked(folder, "answers.md"), marked(folder, "right.txt", answers)
    raised = alarms(marked(folder, "wrong.txt", wrong))
    own = [f for f in raised if f.line == line]
    others = [f for f in raised if f.line != line]
    faults = {
        "alarms on keys": [(f.line, f.message) for f in alarms(key)],
        "alarms on right answers": [(f.line, f.message) for f in (*alarms(right), *others)],
        "answers not passed": unjudged(answers, right),
        "errors not raised": [] if own else [(line, wrong.splitlines()[line - 1])],
    }
    counts = {
        "keys": 1,
        "figures solved": solution.audit(),
        "passed in keys": sum(f.verdict in ("correct", "rounding") for f in key.findings),
        "errors proved": any(not f.suspect for f in own),
        "answers": len(re.findall(r"^[^#\n]", answers, re.M)),
    }
    return counts, faults


if __name__ == "__main__":
    totals, is_faulty = defaultdict(Counter), False
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 100):
        with tempfile.TemporaryDirectory() as scratch:
            counts, faults = examine(seed, Path(scratch))
        totals[settings(seed)[0]].update(counts | {k: len(v) for k, v in faults.items()})
        for kind, found in faults.items():
            for line, text in found:
                is_faulty = True
                print(f"seed {seed}, {settings(seed)[0]}, {kind}, line {line}: {text}", flush=True)
    for rules, total in totals.items():
        print(f"{rules}: " + ", ".join(f"{n} {name}" for name, n in total.items()))
    sys.exit(is_faulty)
