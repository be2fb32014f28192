"""The settings that a model was trained with. Its saved JSON keeps none of them."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from math import nan
from typing import Any

import numpy as np

from verify.data.text import read_text
from verify.errors import InputError, unknown_name
from verify.oracle.xgboost.saved import unlike
from verify.trees.rules import RULE_SETS, Rules
from verify.wording import Message

_ALIASES = {
    "eta": "learning_rate",
    "lambda": "reg_lambda",
    "alpha": "reg_alpha",
    "min_split_loss": "gamma",
    "min_gain": "gamma",
    "min_weight": "min_child_weight",
}
_UPDATERS = {
    "grow_colmaker,prune": "exact",
    "grow_quantile_histmaker": "hist",
    "grow_histmaker": "approx",
}
COLUMN_SAMPLING = ("colsample_bytree", "colsample_bylevel", "colsample_bynode")
_ONLY_DEFAULT = (
    "subsample",
    "max_delta_step",
    "monotone_constraints",
    "process_type",
    "default_direction",
    "opt_dense_col",
    "device",
)


@dataclass(frozen=True)
class Settings:
    """By XGBoost's names, with its defaults. Numbers are in single precision, as it holds them."""

    learning_rate: float = float(np.float32(0.3))
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    max_depth: int = 6
    max_leaves: int = 0
    tree_method: str = "hist"
    max_bin: int = 256
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    colsample_bylevel: float = 1.0
    colsample_bynode: float = 1.0
    interaction_constraints: str = ""
    monotone_constraints: str = ""
    max_delta_step: float = 0.0
    process_type: str = "default"
    default_direction: str = "learn"
    opt_dense_col: float = 1.0
    device: str = "cpu"
    missing: float = field(default=nan, compare=False)

    hidden: frozenset[str] = frozenset()
    """Those that are only assumed."""

    def given(self, values: Mapping[str, object]) -> "Settings":
        """With these, of which any that does not bear on the trees is ignored."""
        named = {_ALIASES.get(name, name): v for name, v in values.items() if v is not None}
        if updater := named.get("updater"):
            named["tree_method"] = _UPDATERS.get(str(updater), updater)
        read = {name: _read(name, value) for name, value in named.items() if name in NAMES}
        return replace(self, **read, hidden=self.hidden.difference(read))

    def assuming(self, values: Mapping[str, Any]) -> "Settings":
        """With those of these that are hidden, which they stay."""
        return replace(self, **{name: v for name, v in values.items() if name in self.hidden})

    @property
    def unmodelled(self) -> Message | None:
        for name in _ONLY_DEFAULT:
            if (value := getattr(self, name)) != (default := getattr(Settings, name)):
                return unlike(name, shown(value), shown(default) or "None")
        if self.tree_method not in _UPDATERS.values():
            return unlike("tree_method", self.tree_method, "exact")
        return None

    @property
    def column_limit(self) -> Message | None:
        """What keeps a node from seeing every column."""
        for name in (*COLUMN_SAMPLING, "interaction_constraints"):
            if (value := getattr(self, name)) != (default := getattr(Settings, name)):
                wanted = shown(default) or "None"
                return Message(
                    "xgboost.excuses.columns", name=name, value=shown(value), wanted=wanted
                )
        return None

    @property
    def rules(self) -> Rules:
        return replace(
            RULE_SETS["xgboost"],
            reg_lambda=Fraction(shown(self.reg_lambda)),
            reg_alpha=Fraction(shown(self.reg_alpha)),
            min_gain=Fraction(shown(self.gamma)),
            min_weight=Fraction(shown(self.min_child_weight)),
            max_depth=self.max_depth or None,
        )


NAMES = tuple(own.name for own in fields(Settings) if own.name != "hidden")


def shown(value: object) -> str:
    """A number by the shortest digits that name it in single precision."""
    if isinstance(value, float | np.floating):
        return str(np.float32(value)).removesuffix(".0")
    return str(value)


def _read(name: str, value: object) -> Any:
    default, text = getattr(Settings, name), str(value)
    if name.endswith("constraints"):
        digit = "[1-9]" if name.startswith("monotone") else r"\w"
        said = str(list(value.values())) if isinstance(value, Mapping) else text
        return text[:60] if re.search(digit, said) else ""
    if isinstance(default, str):
        return "hist" if (name, text) == ("tree_method", "auto") else text
    try:
        number = float(Fraction(text[:60]) if "/" in text else text)
        if name == "missing":
            return number
        if not 0 <= number < 2.0**127:
            raise ValueError
    except (ValueError, ZeroDivisionError):
        raise InputError(Message("rules.number", name=name, given=text[:40])) from None
    return int(number) if isinstance(default, int) else float(np.float32(number))


def _of_config(config: Mapping[str, Any]) -> dict[str, object]:
    """From what `save_config` gives."""
    learner = config["learner"]
    booster = learner["gradient_booster"]
    booster = booster.get("gbtree", booster)
    values = {**learner.get("generic_param", {}), **booster["gbtree_train_param"]}
    updaters = booster.get("updater", ())
    for updater in updaters.values() if isinstance(updaters, Mapping) else updaters:
        values |= updater.get("train_param", {}) | updater.get("colmaker_train_param", {})
    return values | dict(booster.get("tree_train_param", {}))


def settings_of(config: Mapping[str, Any] | None, overrides: Mapping[str, object]) -> Settings:
    """`config` is a booster's own. One that was loaded has the defaults there, whatever it was
    trained with, and shows that by having no metric yet."""
    settings = Settings(hidden=frozenset(NAMES))
    if config is not None:
        own = Settings().given(_of_config(config))
        settings = own if config["learner"].get("metrics") or own != Settings() else settings
    if (params := overrides.get("params")) is not None:
        # The thresholds show the method, which few think of as a setting.
        settings = Settings(hidden=frozenset({"tree_method"})).given(_params(params))
    single = {name: value for name, value in overrides.items() if name != "params"}
    _check_names(single)
    if "max_depth" in single and single["max_depth"] in (None, "none"):
        single["max_depth"] = 0
    return settings.given(single)


def _check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in (*NAMES, *_ALIASES):
            raise unknown_name(Message("xgboost.setting"), name, NAMES)


def _params(given: object) -> Mapping[str, object]:
    """A mapping, its JSON, a file of that, `eta=0.1,max_depth=3`, or `defaults`."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.isfile(given)):
        given = read_text(given).text
    try:
        if isinstance(given, str) and given.lstrip().startswith("{"):
            given = json.loads(given)
        elif isinstance(given, str):
            words = [] if given == "defaults" else given.replace(",", " ").split()
            # These are typed for us, unlike a mapping, which may hold all that XGBoost was given.
            _check_names(given := dict(word.split("=") for word in words))
        if not isinstance(given, Mapping):
            raise TypeError
        return _of_config(given) if "learner" in given else given
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(Message("xgboost.params", given=str(given)[:60])) from None
