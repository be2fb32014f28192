"""Exact decision-tree arithmetic: derive it, check a published example, judge a program.

The names in `__all__`, and `verify.testing`, are the public interface. Each is imported on first
use, so that `import verify` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.api.checks import Report, ReportedFinding, check
    from verify.api.derivations import Derivation, derive
    from verify.api.exercises import Exercise, exercise
    from verify.api.judgements import Judgement, judge
    from verify.api.splits import WorkedSplit, split
    from verify.api.tables import load
    from verify.api.trees import BoostedTrees, Tree, boost, grow
    from verify.data.table import Table
    from verify.errors import InputError, LimitError, UndecidedError, VerifyError
    from verify.exact import Exact
    from verify.trees.measures import (
        chi_square,
        entropy,
        gain,
        gain_ratio,
        gini,
        gini_index,
        split_info,
    )
    from verify.trees.prediction import Evaluation, Prediction
    from verify.trees.pruning.cost_complexity import PruningPath
    from verify.trees.rules import Rules

__version__ = "0.2.0"

__all__ = [
    "BoostedTrees",
    "Derivation",
    "Evaluation",
    "Exact",
    "Exercise",
    "InputError",
    "Judgement",
    "LimitError",
    "Prediction",
    "PruningPath",
    "Report",
    "ReportedFinding",
    "Rules",
    "Table",
    "Tree",
    "UndecidedError",
    "VerifyError",
    "WorkedSplit",
    "boost",
    "check",
    "chi_square",
    "derive",
    "entropy",
    "exercise",
    "gain",
    "gain_ratio",
    "gini",
    "gini_index",
    "grow",
    "judge",
    "load",
    "split",
    "split_info",
]

_HOMES = {
    "errors": ["InputError", "LimitError", "UndecidedError", "VerifyError"],
    "exact": ["Exact"],
    "api.checks": ["Report", "ReportedFinding", "check"],
    "api.derivations": ["Derivation", "derive"],
    "api.trees": ["Rules", "BoostedTrees", "Tree", "boost", "grow"],
    "api.exercises": ["Exercise", "exercise"],
    "api.splits": ["WorkedSplit", "split"],
    "api.judgements": ["Judgement", "judge"],
    "api.tables": ["Table", "load"],
    "trees.prediction": ["Evaluation", "Prediction"],
    "trees.pruning.cost_complexity": ["PruningPath"],
    "trees.measures": [
        "chi_square",
        "entropy",
        "gain",
        "gain_ratio",
        "gini",
        "gini_index",
        "split_info",
    ],
}


def _find(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = found = getattr(import_module(f"verify.{home}"), name)
            return found
    raise AttributeError(f"module 'verify' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name
    __getattr__ = _find


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
