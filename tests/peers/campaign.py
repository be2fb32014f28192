"""The full campaign against real programs and planted faults. It prints the docs' figures.

python -m tests.peers.campaign [PART ...] [--scratch DIR]
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import sklearn

from tests.oracle.hunting import causes, hunt
from tests.oracle.planted import FAULTS, Learner
from tests.peers import models, r, rpart_trials, trials, xgboost_trials
from tests.peers.weka import Weka, absence
from verify.oracle.conform.examples import TableSpec
from verify.oracle.conform.protocol import Program
from verify.oracle.conform.search import Plan, search
from verify.trees.rules import rule_set

MOST_ROWS = 10
HERE = Path(__file__).parent
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")
WEKA_TABLES = """breast-cancer contact-lenses credit-g diabetes glass ionosphere iris labor
segment-challenge soybean unbalanced vote weather.nominal weather.numeric"""


def report(name, tally, noun="trees"):
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in tally.verdicts.most_common())
    print(f"{name}: {tally.trees:,} {noun}, {len(tally.alarms)} alarms; nodes: {verdicts}")
    if tally.undecided:
        print(f"  {tally.undecided} of the {noun} had no choice that could be judged")
    for seed, text in tally.alarms[:3]:
        print(f"seed {seed}: {text}")
    return not tally.alarms


def report_trials(name, found):
    good = report(name, found.right, "models")
    missed = Counter(kind for _, kind in found.missed)
    missed["withheld column"] += len(found.excused)
    print(
        f"  caught {found.altered - missed['altered leaf']:,} of {found.altered:,} with a leaf "
        f"altered, and {found.withheld - missed['withheld column']:,} of {found.withheld:,} "
        "grown without their best column"
    )
    if found.excused:
        print(f"  passed as rounding, as a Poisson split with a zero side may win: {found.excused}")
    for case, kind in found.missed[:10]:
        print(f"  missed: {case}, {kind}")
    return good and not found.missed


def regression_part(scratch):
    found = models.random_trials(models.regression_case, range(1000))
    return report_trials(f"scikit-learn {sklearn.__version__}, regression trees", found)


def ensembles_part(scratch):
    found = models.random_trials(models.ensemble_case, range(1000))
    return report_trials(f"scikit-learn {sklearn.__version__}, ensembles", found)


def defaults_part(scratch):
    return report_trials("default models on diabetes and breast cancer", models.real_trials())


def printed_part(scratch):
    return report("scikit-learn's export_text", models.printed_trials(range(1000)))


def rpart_part(scratch):
    if reason := r.absence():
        print(reason)
        return False
    with r.R(scratch) as running:
        version = running.run('cat(format(packageVersion("rpart")))').strip()
        runs = {
            "random": rpart_trials.random_trials(running, range(1000)),
            "defaults on diabetes and breast cancer": rpart_trials.real_trials(running),
        }
        alike = Counter(
            rpart_trials.grows_alike(running, rpart_trials.random_problem(seed))
            for seed in range(1000)
        )
    good = report_forms(f"rpart {version}", runs)
    print(f"our own tree is R's in {alike[True]} of the {1000 - alike[None]} fits without a tie")
    return good and not alike[False]


def xgboost_part(scratch):
    runs = {
        "random": xgboost_trials.random_trials(range(1000)),
        "defaults on diabetes and breast cancer": xgboost_trials.real_trials(),
    }
    return report_forms(f"XGBoost {xgboost_trials.VERSION}", runs)


def report_forms(program, runs):
    forms = ((name, *own) for name, trials in runs.items() for own in trials.items())
    results = [report_trials(f"{program}, {name}, {form}", own) for name, form, own in forms]
    return all(results)


def sklearn_part(scratch):
    return report(f"scikit-learn {sklearn.__version__}", trials.sklearn_trials(range(2000)))


def id3_part(scratch):
    with Weka() as weka:
        return report("Weka Id3", trials.weka_trials(weka, "Id3", range(1000), scratch))


def j48_part(scratch):
    good = True
    runs = {"": 1000, "-U": 200, "-S": 200, "-C 0.1 -M 1": 200, "-C 0.5 -M 5": 200}
    with Weka() as weka:
        different = trials.bundled_differences(weka)
        print(f"Weka J48 on the bundled tables: ours differs on {different or 'none'}")
        for options, count in runs.items():
            name = f"J48 {options}".strip()
            tally = trials.weka_trials(weka, name, range(count), scratch)
            good &= report(f"Weka {name}", tally) and len(tally.different) <= count / 100
            pruned, raised = tally.reasons["pruned"], tally.reasons["raised"]
            print(
                f"  {pruned:,} leaves pruned, {raised:,} splits raised; ours differs on seeds "
                f"{tally.different or 'none'}"
            )
    return good and not different


def real_part(scratch):
    tally = trials.sklearn_real_trials(["iris", "wine", "breast_cancer", "digits"])
    good = report("scikit-learn on its own data sets", tally)
    paths = [WEKA_EXAMPLES / f"{name}.arff" for name in WEKA_TABLES.split()]
    if not WEKA_EXAMPLES.is_dir():
        print(f"Weka's own tables are not in {WEKA_EXAMPLES}")
        return False
    with Weka() as weka:
        tally = trials.weka_real_trials(weka, paths)
    good &= report("Weka J48 on its own tables", tally)
    print(f"  ours differs on {tally.different or 'none'}")
    return good


def generated_part(scratch):
    good = report("scikit-learn on generated tables", trials.generated_sklearn_trials(2000))
    with Weka() as weka:
        tally = trials.generated_weka_trials(weka, 2000, scratch)
    return report("Weka J48 on generated tables", tally) and good


def planted_part(scratch):
    good = True
    for rules in ("id3", "c45", "sklearn"):
        outcome = hunt(Learner(rules), rules, tables=2000)
        print(f"no fault, {rules}: {outcome.passed:,} of 2,000 tables pass in strict mode")
        good &= not outcome.failure
    for fault, (rules, kinds) in FAULTS.items():
        outcomes = [hunt(Learner(rules, fault), rules, kinds, seed) for seed in range(20)]
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        rows = max((len(failure.example.rows) for failure in failures), default=0)
        named = sum(fault in causes(failure.judgement) for failure in failures)
        latest = max(outcome.passed + 1 for outcome in outcomes)
        print(
            f"{fault}: caught {len(failures)} of 20 by table {latest}, in at most {rows} rows; "
            f"named {named}"
        )
        good &= len(failures) == 20 and rows <= MOST_ROWS
    return good


def environment(folder, *packages):
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


def conform(command, rules, overrides, seed, **options):
    chosen = rule_set(rules, **overrides)
    program = Program(list(map(str, command)), chosen, timeout=60)
    spec = TableSpec.of(chosen, max_rows=24, **options)
    try:
        return search(program, Plan(rules, overrides, spec, 500, seed, strict=False))
    finally:
        program.forget()


def discoveries(name, outcomes, wanted):
    """Nothing about the faults goes into the search; `wanted` is only compared with its result."""
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    rows = max((len(failure.example.rows) for failure in failures), default=0)
    print(f"{name}: fails on {len(failures)} of {len(outcomes)} seeds, in at most {rows} rows")
    symptoms, named = Counter(), set()
    for failure in failures:
        if not symptoms[failure.symptom]:
            found = sorted(causes(failure.judgement)) if failure.judgement is not None else []
            X, y, weights = failure.example.X, failure.example.y, failure.example.weights
            print(f"  {failure.symptom}: {X = }, {y = }, {weights = }; {found}")
        symptoms[failure.symptom] += 1
        named |= causes(failure.judgement) if failure.judgement is not None else set()
    if wanted:
        print(f"  named: {sorted(named & wanted)}")
    return bool(failures) and wanted <= named and rows <= MOST_ROWS


def old_part(scratch):
    python = environment(scratch / "old-sklearn", "scikit-learn==1.3.2", "numpy==1.23.5")
    command = [python, HERE / "old_sklearn.py"]
    control = conform(command, "sklearn", {}, 0, gaps=False)
    print(f"scikit-learn 1.3.2 without NaN: {control.passed} of 500 tables pass")
    outcomes = [conform(command, "sklearn", {}, seed) for seed in range(10)]
    good = discoveries("scikit-learn 1.3.2", outcomes, {"constant-with-gaps", "gap-count-leaks"})
    python = environment(scratch / "old-c45", "c45-decision-tree==1.0.2", "pandas")
    # Its own conventions: plain gain ratio, no split without gain, nominal values only.
    conventions = {"mean_gain_filter": False, "split_zero_gain": False}
    plain = {"kinds": "nominal", "gaps": False, "weights": False}
    command = [python, HERE / "old_c45.py"]
    outcomes = [conform(command, "c45", conventions, seed, **plain) for seed in range(20)]
    good &= discoveries("c45-decision-tree 1.0.2", outcomes, {"split-info-not-reset"})
    return good and not control.failure


def median_part(scratch):
    """1.7.2 has other faults, with NaN and close values, which the later searches get past."""
    python = environment(scratch / "sklearn-1.7.2", "scikit-learn==1.7.2")
    old, new = ([own, HERE / "old_sklearn.py"] for own in (python, sys.executable))
    rules, past = {"criterion": "absolute-error"}, {"gaps": False, "extremes": False}
    outcomes = [conform(old, "sklearn", {}, seed, gaps=False) for seed in range(10)]
    good = discoveries("scikit-learn 1.7.2, classes without NaN", outcomes, {"min_gap"})
    outcomes = [conform(old, "sklearn", rules, seed) for seed in range(10)]
    good &= discoveries("its absolute error, on all tables", outcomes, set())
    outcomes = [conform(old, "sklearn", rules, seed, **past) for seed in range(10)]
    good &= discoveries("the same without NaN or extreme values", outcomes, set())
    good &= all(outcome.failure and outcome.failure.example.weights for outcome in outcomes)
    controls = {
        "the same without weights": conform(old, "sklearn", rules, 0, weights=False, **past),
        f"scikit-learn {sklearn.__version__} on all tables": conform(new, "sklearn", rules, 0),
    }
    for name, control in controls.items():
        print(f"{name}: {control.passed} of 500 tables pass")
    return good and not any(control.failure for control in controls.values())


PARTS = {
    "sklearn": sklearn_part,
    "regression": regression_part,
    "ensembles": ensembles_part,
    "defaults": defaults_part,
    "printed": printed_part,
    "rpart": rpart_part,
    "xgboost": xgboost_part,
    "id3": id3_part,
    "j48": j48_part,
    "real": real_part,
    "generated": generated_part,
    "planted": planted_part,
    "old": old_part,
    "1.7.2": median_part,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--scratch", type=Path, help="keep the old peers' environments here")
    arguments = parser.parse_args()
    parts = arguments.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"unknown part {min(unknown)}")
    if {"id3", "j48", "real", "generated"} & set(parts) and absence():
        parser.error(absence())
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.scratch or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        failed = [part for part in parts if not PARTS[part](scratch)]
    print(f"FAILED: {', '.join(failed)}" if failed else "All as required.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
