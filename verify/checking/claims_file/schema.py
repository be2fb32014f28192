"""The shape of a claims file. docs/claims.md describes it for users."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt

from verify.checking.claims import Doubt
from verify.trees.quantities import Quantity

VERSION = 1
FIGURE_KEYS: dict[str, Quantity | None] = {
    **{q.value: q for q in Quantity if q is not Quantity.THRESHOLD},
    "best_threshold": Quantity.THRESHOLD,
    "arithmetic": None,
}
"""The keys that hold a figure or a chain."""
STATEMENT_KEYS = (
    "counts", "total", "rows", "values", "thresholds", "candidates", "choice", "leaf", "split",
    "prune", "weakest", "tree", "right_rows", "confusion", "predicted",
    "unchecked",
)  # fmt: skip


def _one_or_many(given: object) -> object:
    return given if isinstance(given, list) else [given]


Texts = Annotated[list[str], BeforeValidator(_one_or_many)]
Lines = Annotated[list[NonNegativeInt], BeforeValidator(_one_or_many)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Entry(_Strict):
    """One claim. Its key from `FIGURE_KEYS`, if it has one, is moved to `steps`."""

    line: Lines = []
    column: NonNegativeInt = 1
    where: str = ""
    name: str = ""
    doubt: Doubt | None = None

    node: Texts | None = None
    attribute: str | None = None
    threshold: str | None = None
    group: Texts = []
    label: str | None = Field(None, alias="class")
    row: str | None = None
    pruning: Literal["none", "pre", "post", "cost-complexity"] = "none"
    expanded: list[Texts] | None = None
    collapsed: list[Texts] = []
    on_equal: bool = False
    subtree: NonNegativeInt | None = None
    ties: Literal["together", "one-by-one"] = "together"
    round: PositiveInt | None = None

    steps: Texts = []
    counts: dict[str, str] | list[str] | None = None
    total: str | None = None
    rows: Texts | None = None
    values: Texts | None = None
    thresholds: Texts | None = None
    complete: bool = True
    candidates: Texts | None = None
    choice: Texts | None = None
    leaf: str | None = None
    pure: bool = False
    split: bool | None = None
    prune: bool | None = None
    weakest: bool | None = None
    tree: dict[str, Any] | str | None = None
    right_rows: Texts | None = None
    confusion: list[list[str]] | None = None
    classes: Texts | None = None
    predicted: str | None = None
    case: dict[str, str] = {}
    unchecked: str | None = None


class BoostingPlan(_Strict):
    """How trees are boosted."""

    learning_rate: str = "1"
    start: Literal["zero", "mean"] = "zero"
    leaf_places: Annotated[int, Field(ge=0, le=50)] | None = None


class Section(_Strict):
    """Claims about one table. A section takes what it does not set from the top of the file."""

    data: str | list[list[str]] | None = None
    read: dict[str, Any] = {}
    rules: str | None = None
    overrides: dict[str, Any] = {}
    training: Texts | None = None
    base: Literal[2, 10, "e"] = 2
    force: Texts = []
    summed_risk: bool = False
    boosting: BoostingPlan = BoostingPlan()
    round: PositiveInt | None = None
    node: Texts = []
    claims: list[dict[str, Any]] = []


class File(Section):
    version: int
    title: str = ""
    credit: str = ""
    section: list[dict[str, Any]] = []
