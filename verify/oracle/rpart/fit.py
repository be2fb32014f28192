"""An rpart fit as R states it, before any name is looked up in the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from verify.errors import InputError
from verify.exact import Rational
from verify.oracle.given import Stated
from verify.wording import Message

CONTROL = {
    "minsplit": "min_split_rows",
    "minbucket": "min_leaf_rows",
    "maxdepth": "max_depth",
    "maxsurrogate": "max_surrogates",
    "usesurrogate": "use_surrogates",
}
"""Our rules for the whole numbers of `rpart.control`."""
Cell: TypeAlias = str | float | None


def control_settings(control: Mapping[str, Rational | float]) -> dict[str, object]:
    """R hands its sizes on as whole numbers, and prunes nothing under a negative cp."""
    settings: dict[str, object] = {
        rule: max(0, int(control[name])) for name, rule in CONTROL.items() if name in control
    }
    if "cp" in control:
        settings["cp"] = control["cp"] if control["cp"] >= 0 else None
    return settings | ({"surrogate_style": "known-rows"} if control.get("surrogatestyle") else {})


@dataclass(frozen=True)
class FitSplit:
    variable: str
    cut: Stated | None = None
    lower_left: bool = True
    """Values below the cut go to the left child."""
    groups: tuple[str, str] | tuple[tuple[str, ...], tuple[str, ...]] | None = None
    """A factor's levels on the left and on the right; in a printout, still joined by commas."""
    merit: Stated | None = None
    """The improvement of a node's own split, or the agreement of a surrogate."""


@dataclass(frozen=True)
class FitNode:
    rows: Stated
    risk: Stated
    prediction: str | Stated
    """A class or a mean."""
    shares: tuple[Stated, ...] = ()
    split: FitSplit | None = None
    weight: Stated | None = None
    complexity: Stated | None = None
    surrogates: tuple[FitSplit, ...] | None = None
    """None where they are not stated."""


class Variables(NamedTuple):
    """What only the export says of the data."""

    response: str
    predictors: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]]
    ordered: tuple[str, ...]
    classes: tuple[str, ...]


@dataclass(frozen=True)
class RpartFit:
    nodes: Mapping[int, FitNode]
    """By R's numbers, depth first. Node k has the children 2k and 2k + 1."""
    regression: bool
    variables: Variables | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    """Its control settings, as our rules."""
    pruned: bool = False
    """`prune` cut it back after it was grown."""
    unmodelled: Message | None = None
    """A setting under which its choices cannot be judged."""
    predictions: Sequence[tuple[Mapping[str, Cell], str | Stated]] = ()
    """Rows by variable, each with what `predict` gave."""

    def __post_init__(self) -> None:
        for number, node in self.nodes.items():
            children = [child in self.nodes for child in (2 * number, 2 * number + 1)]
            orphan = number != 1 and number // 2 not in self.nodes
            if orphan or children != [node.split is not None] * 2:
                raise InputError(Message("rpart.incomplete", node=number))
