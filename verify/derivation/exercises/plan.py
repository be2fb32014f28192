"""What a teacher asks of an exercise."""

from dataclasses import dataclass

from verify.data.table import Table
from verify.errors import InputError
from verify.trees.rules import Rules
from verify.wording import Message

MAX_VARIANTS = 200
_RANGES = {
    "rows": (4, 60),
    "attributes": (2, 12),
    "numeric": (0, 12),
    "classes": (2, 3),
    "depth": (1, 5),
}
_OF_INVENTED_TABLES = ("numeric", "classes", "topic")


def check_range(name: str, given: object, least: int, most: int) -> None:
    if type(given) is not int or not least <= given <= most:
        raise InputError(Message("exercise.range", name=name, least=least, most=most, given=given))


@dataclass(frozen=True)
class Plan:
    """None leaves a choice to the search."""

    seed: int
    rules: Rules
    lang: str = "en"
    source: Table | None = None
    """The teacher's own table. Without one, a table is invented."""
    rows: int | None = None
    attributes: int | None = None
    numeric: int | None = None
    """How many of the attributes are numbers."""
    classes: int | None = None
    depth: int | None = None
    topic: str | None = None
    allow_ties: bool = False

    def __post_init__(self) -> None:
        check_range("seed", self.seed, 0, 10**18)
        for name, bounds in _RANGES.items():
            if getattr(self, name) is not None:
                check_range(name, getattr(self, name), *bounds)
        for name in _OF_INVENTED_TABLES if self.source is not None else ():
            if getattr(self, name) is not None:
                raise InputError(Message("exercise.own table", name=name))
        if self.classes and self.rules.scoring.regression:
            raise InputError(Message("exercise.no classes"))
        if self.depth_limit is not None:
            check_range("max_depth", self.depth_limit, self.depth or 1, _RANGES["depth"][1])

    @property
    def depth_limit(self) -> int | None:
        """The rules' own, unless it is too far down for any exercise to reach."""
        limit = self.rules.max_depth
        return None if limit is None or limit > _RANGES["depth"][1] else limit

    @property
    def asked_depth(self) -> int | None:
        return self.depth or self.depth_limit

    def usual_rows(self, depth: int, is_laborious: bool) -> int:
        """Few where each attribute offers many splits, but enough for the rules to split."""
        rows = max((4 if is_laborious else 6) + 4 * depth, depth * self.rules.min_split_rows)
        return min(rows, _RANGES["rows"][1])

    @property
    def is_binary(self) -> bool:
        """Each attribute offers several splits, so fewer attributes make as much work."""
        return self.rules.nominal_splits != "multiway"
