"""What docs/examples/export_rpart.R writes: a line for each vector of the fit, its name first."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.errors import InputError
from verify.oracle.given import Stated
from verify.oracle.importers.naming import stated
from verify.oracle.rpart.fit import (
    CONTROL,
    Cell,
    FitNode,
    FitSplit,
    RpartFit,
    Variables,
    control_settings,
)
from verify.wording import Message

VERSION = "1"
_MARK = "rpart.export\t"
_CONTROLS = (*CONTROL, "cp", "surrogatestyle")
_SPLIT_COLUMNS = 5
_CLOSE = 2.0**-40


def looks_like_export(text: str) -> bool:
    return text.startswith(_MARK)


def read_export(text: str) -> RpartFit:
    lines = (line.removesuffix("\r").split("\t") for line in text.split("\n"))
    vectors = {name: cells if cells != [""] else [] for name, *cells in lines}
    if vectors["rpart.export"] != [VERSION]:
        raise InputError(Message("rpart.version", version=" ".join(vectors["rpart.export"])[:20]))
    try:
        return _Export(vectors).fit()
    except InputError:
        raise
    except (LookupError, ValueError, ArithmeticError, StopIteration) as error:
        raise InputError(Message("rpart.damaged", error=repr(error)[:80])) from None


class _Export:
    def __init__(self, vectors: dict[str, list[str]]) -> None:
        self._vectors = vectors
        self._levels = {
            name.removeprefix("levels."): tuple(cells)
            for name, cells in vectors.items()
            if name.startswith("levels.")
        }

    def _number(self, name: str) -> float:
        return float(self._vectors[name][0])

    def _stated(self, name: str, place: int) -> Stated:
        """By the shortest digits that name the double."""
        return stated(repr(float(self._vectors[name][place])).removesuffix(".0"), name)

    def fit(self) -> RpartFit:
        vectors = self._vectors
        (method,), (response,) = vectors["method"], vectors["response"]
        if method not in ("anova", "class"):
            raise InputError(Message("rpart.method", method=method[:20]))
        names = [tuple(vectors[name]) for name in ("predictors", "ordered", "classes")]
        variables = Variables(response, names[0], self._levels, *names[1:])
        control = {name: self._number(f"control.{name}") for name in _CONTROLS}
        last = self._number("last.cp")
        pruned = last > max(control["cp"], 0) * (1 + _CLOSE) + _CLOSE
        settings = control_settings(control | ({"cp": last} if pruned else {}))
        if method == "class" and self._number("parms.split") == 2:
            settings["criterion"] = "entropy"
        classes = variables.classes if method == "class" else None
        nodes = dict(self._nodes(classes))
        if 1 not in nodes:
            raise InputError(Message("rpart.no root"))
        unmodelled = self._unmodelled(nodes[1])
        asked = zip(*map(self._asked, variables.predictors), strict=True)
        predictions = [
            (
                dict(zip(variables.predictors, row, strict=True)),
                self._prediction("predicted", place, classes),
            )
            for place, row in enumerate(asked)
        ]
        return RpartFit(
            nodes, method == "anova", variables, settings, pruned, unmodelled, predictions
        )

    def _asked(self, variable: str) -> Iterator[Cell]:
        """A factor's levels are numbered from 1."""
        levels = dict(enumerate(self._levels.get(variable, ()), 1))
        for text in self._vectors[f"asked.{variable}"]:
            yield None if text in ("NA", "NaN") else levels[int(text)] if levels else float(text)

    def _prediction(self, name: str, place: int, classes: Sequence[str] | None) -> str | Stated:
        value = self._stated(name, place)
        return value if classes is None else dict(enumerate(classes, 1))[int(value.text)]

    def _unmodelled(self, root: FitNode) -> Message | None:
        if "cost" in self._vectors["arguments"]:
            return Message("rpart.excuses.argument", name="cost")
        if not root.shares:
            return None
        size, losses = len(root.shares), self._vectors["parms.loss"]
        if any(float(loss) != bool(place % (size + 1)) for place, loss in enumerate(losses)):
            return Message("rpart.excuses.argument", name="parms$loss")
        priors = zip(self._vectors["parms.prior"], root.shares, strict=True)
        if any(abs(float(prior) - float(share.value or 0)) > _CLOSE for prior, share in priors):
            return Message("rpart.excuses.argument", name="parms$prior")
        return None

    def _nodes(self, classes: Sequence[str] | None) -> Iterator[tuple[int, FitNode]]:
        vectors, row = self._vectors, 0
        for place, number in enumerate(vectors["node"]):
            split, surrogates = None, []
            if vectors["frame.var"][place] != "<leaf>":
                first = row + 1 + int(vectors["frame.ncompete"][place])
                split, row = self._split(row), first + int(vectors["frame.nsurrogate"][place])
                surrogates = list(map(self._split, range(first, row)))
            rows, weight, risk, complexity = (
                self._stated(f"frame.{name}", place) for name in ("n", "wt", "dev", "complexity")
            )
            prediction = self._prediction("frame.yval", place, classes)
            shares = () if classes is None else tuple(self._shares(place, weight))
            rest = split, weight, complexity, tuple(surrogates)
            yield int(number), FitNode(rows, risk, prediction, shares, *rest)

    def _shares(self, place: int, weight: Stated) -> Iterator[Stated]:
        """The columns of `yval2` are the class, each class's weight, and then probabilities."""
        nodes = len(self._vectors["node"])
        for column in range(1, len(self._vectors["frame.yval2"]) // nodes // 2):
            count = self._stated("frame.yval2", column * nodes + place)
            yield stated(float((count.value or 0) / Fraction(weight.value or 1)), "")

    def _split(self, row: int) -> FitSplit:
        """The columns of `splits` are count, ncat, improve, index and adj."""
        names = self._vectors["split.names"]
        if len(self._vectors["splits"]) != _SPLIT_COLUMNS * len(names):
            raise ValueError("splits")
        kind, merit, index = (self._stated("splits", c * len(names) + row) for c in (1, 2, 3))
        if names[row] not in self._vectors["predictors"]:
            raise ValueError("split.names")
        if names[row] not in self._levels:
            return FitSplit(names[row], index, int(kind.text) < 0, merit=merit)
        sides = self._vectors["csplit"][int(index.text) - 1 :: int(self._number("csplit.rows"))]
        pairs = list(zip(self._levels[names[row]], sides, strict=False))
        left, right = (tuple(level for level, side in pairs if side == own) for own in "13")
        return FitSplit(names[row], groups=(left, right), merit=merit)
