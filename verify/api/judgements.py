"""`verify.judge`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, Unpack

from verify.api.tables import table_of
from verify.errors import InputError, unknown_name
from verify.oracle.judgement import JudgedModel
from verify.oracle.registry import judge_model
from verify.oracle.request import Request
from verify.reports.judging import WRITERS, Voice
from verify.trees.keywords import RuleKeywords
from verify.trees.rules import Rules
from verify.wording import LANGUAGES, Message

__all__ = ["Judgement", "judge"]


class Judgement(JudgedModel):
    """On a tree or a whole model. True, as is `ok`, where no node fails and its choices could be
    judged. It prints as its report."""

    def report(self, format: Literal["text", "md", "json"] = "text", lang: str = "en") -> str:
        if format not in WRITERS:
            raise unknown_name(Message("judge.format"), format, WRITERS)
        if lang not in LANGUAGES:
            raise unknown_name(Message("judge.language"), lang, LANGUAGES)
        return WRITERS[format](self, Voice(lang, in_python=True))

    def __str__(self) -> str:
        return self.report()


def judge(
    tree: Any,
    data: Any,
    rules: str | Rules | None = None,
    *,
    strict: bool = False,
    pruned: bool = False,
    train: Iterable[str | int] | None = None,
    predictions: bool = True,
    params: Mapping[str, Any] | str | PathLike[str] | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Judgement:
    """Say, node by node, whether `tree` is one that the rules can grow from `data`.

    tree: a fitted tree, ensemble or pipeline; our JSON form; nested dicts; or what a program
        prints of its tree. All but the first also as text or as a path.
    data: anything that `load` takes, or `(X, y)`, or `(X, y, weights)`.
    rules: by default those that the tree names, as an estimator or Weka's output does, or "id3".
    strict: rounding and harmless deviations fail too.
    pruned: the tree was pruned by some other means, so that its leaves may be early.
    train: the rows that it was grown from, if not all.
    predictions: a model that can predict is held to its own trees.
    params: what an XGBoost model was trained with, which it forgets once it is saved.
    Other keywords override single rules. `print` the result for the report.

    >>> judge({"humidity": {"high": "no", "normal": "yes"}}, "weather", max_depth=1)
    <Judgement failed by id3 rules: 2 best, 1 wrong>
    """
    if not isinstance(rules, str | Rules | None):
        raise InputError(Message("judge.data apart", given=Message("judge.third argument")))
    if misplaced := sorted(overrides.keys() & {"y", "weights", "sample_weight", "sample_weights"}):
        raise InputError(
            Message("judge.data apart", given=Message("judge.keyword", name=misplaced[0]))
        )
    rows = None if train is None else list(train)
    settings = overrides if params is None else {**overrides, "params": params}
    request = Request(data, rules, settings, strict, pruned, rows, predictions, read=table_of)
    judged = judge_model(tree, request)
    return Judgement(judged.trees, judged.strict, judged.notes)
