"""A Python function as the program under test."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from inspect import Parameter, signature
from typing import Any

from verify.errors import InputError
from verify.oracle.conform.examples import Example
from verify.oracle.conform.search import Learner, Misbehaved, SkipTable
from verify.oracle.predictions import Probe, answers_of, as_rows
from verify.trees.tree import Tree
from verify.wording import Message

_WEIGHTS = re.compile(r"(?!.*(class|min|max|leaf|use)).*weight.*|(.*_)?(w|ws|wts?|wgts?|sw)", re.I)
_SETTINGS = re.compile(
    r"depth|level|feat|attr|col|name|label|parent|default|seed|random|rng|crit|max|min|class"
    r"|used|avail|remain|left|ind[ei]|idx|rows|node|path|tree|root",
    re.I,
)
"""What else a learner's optional third parameter is commonly for."""
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def _for_weights(learn: Callable[..., Any], wanted: bool | None) -> Parameter | None:
    """The parameter that takes them. If one may, and the caller has not said, nothing is guessed:
    weights would then go untested, or be passed for something else."""
    listed = list(signature(learn).parameters.values())
    if spread := next((p for p in listed[:3] if p.kind is p.VAR_POSITIONAL), None):
        listed = [spread] * 3 + listed[listed.index(spread) + 1 :]
    others = [p for p in listed[2:] if p.kind is not p.VAR_KEYWORD]
    third = others[0] if others and others[0].kind is not Parameter.KEYWORD_ONLY else None
    if named := next((p for p in others if _WEIGHTS.fullmatch(p.name)), None):
        return named
    if third and (wanted or (third.kind in _POSITIONAL and third.default is third.empty)):
        return third
    if wanted:
        raise InputError(Message("testing.takes no weights"))
    is_open = third and (third.default is None or third.kind is third.VAR_POSITIONAL)
    if wanted is None and third and is_open and not _SETTINGS.search(third.name):
        raise InputError(Message("testing.weights unsure", name=third.name))
    return None


class Function(Learner):
    def __init__(
        self,
        learn: Callable[..., Any],
        weights: bool | None = None,
        predict: Callable[[Any, Any], Any] | None = None,
    ) -> None:
        self._learn, self._predict = learn, predict
        self._weights = _for_weights(learn, weights)
        self.takes_weights = self._weights is not None

    def fit(self, example: Example) -> Any:
        arguments, keywords = [example.X, example.y], {}
        if (own := self._weights) and own.kind in (own.POSITIONAL_OR_KEYWORD, own.KEYWORD_ONLY):
            keywords[own.name] = example.weights
        try:
            return self._learn(
                *arguments, *[example.weights] * bool(own and not keywords), **keywords
            )
        except SkipTable:
            raise
        except Exception as error:
            raised = Message("testing.raised", name=type(error).__name__, error=error)
            raise Misbehaved("crash", raised) from error

    def can_predict(self, tree: Any) -> bool:
        is_known = isinstance(tree, Tree) or hasattr(tree, "get_params")
        return bool(self._predict) or (callable(getattr(tree, "predict", None)) and not is_known)

    def predict(
        self, example: Example, tree: Any, asked: Sequence[Probe]
    ) -> tuple[Any, list[object]]:
        predict = partial(self._predict, tree) if self._predict else tree.predict
        answers = answers_of(predict, as_rows(asked, example.table))
        if skip := next((answer for answer in answers if isinstance(answer, SkipTable)), None):
            raise skip
        return tree, answers

    def forget(self) -> None:
        """A function cannot be started afresh."""
