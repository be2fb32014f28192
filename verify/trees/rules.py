"""A rule set is a frozen record of single conventions, each of which can be overridden."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from verify.data.options import Options
from verify.errors import InputError, unknown_name
from verify.exact import decimal_text, rational
from verify.trees.criteria import CRITERIA, MEASURED_BY, Criterion
from verify.trees.quantities import Quantity
from verify.trees.quirks import Quirks
from verify.wording import Message

MIN_CONFIDENCE = Fraction(1, 10**6)
MAX_Z = Fraction(19, 4)
"""About the quantile of `MIN_CONFIDENCE`. The bounds on error estimates are proved up to it."""
MAX_CP_DEPTH = 30


@dataclass(frozen=True)
class Rules:
    name: str = "id3"
    criterion: str = "entropy"
    """The name of what a split is scored by: one of `CRITERIA`."""
    variance: Literal["population", "sample"] = "population"
    """Variances and standard deviations divide by n, or by n - 1."""
    reg_lambda: Fraction = Fraction(0)
    reg_alpha: Fraction = Fraction(0)
    """Under the regularised criterion, the penalties on a leaf's squared and absolute value."""
    nominal_splits: Literal["multiway", "subsets", "one-vs-rest", "by-mean"] = "multiway"
    """One branch per value, the best two groups of values, one value against the others, or the
    values up to some mean against the others. With over two classes that is `subsets`."""
    mean_gain_filter: bool = True
    """Under gain ratio, only attributes with at least the mean gain may win."""
    cut_by: Literal["gain", "ratio"] = "gain"
    """Under gain ratio, what picks the best threshold or subset of one attribute."""
    split_info: Literal["known", "unknown-branch"] = "known"
    """Split information of the known rows, or with missing values as one more outcome."""
    gini_missing: Literal["decrease", "index"] = "decrease"
    """With missing values, the highest ρ × Gini decrease wins, or the lowest ρ × Gini index."""
    reuse_continuous: bool = True
    """A continuous attribute may be cut again lower down."""
    split_zero_gain: bool = True
    """An impure node is split even where no split gains anything."""
    min_gain: Fraction = Fraction(0)
    """A node whose best score is below this is a leaf."""
    min_weight: Fraction = Fraction(0)
    """At least two branches of a split must hold this weight of known rows."""
    max_depth: int | None = None
    """Nodes at this depth are leaves; the root has depth 0."""
    prefer: tuple[str, ...] = ()
    """Attributes to take at an exact tie, in order; otherwise the first column."""
    prefer_label: str | None = None
    """The class to take at a tied majority; otherwise `label_ties` decides."""
    label_ties: Literal["first", "sorted"] = "first"
    """A tied majority goes to the class that comes first in the table, or first when sorted."""
    label_empty: bool = True
    """A branch without rows takes its parent's label; otherwise it has none."""

    cut_continuous: bool = True
    """Continuous attributes are cut; otherwise a table that has one is refused."""
    precision: Literal["exact", "float64", "float32"] = "exact"
    """How values are held when neighbours are told apart; under float32, also when cut."""
    min_gap: Fraction = Fraction(0)
    """Neighbouring values offer a cut only if they are more than this apart."""
    threshold: Literal["midpoint", "table-value", "lower"] = "midpoint"
    """The midpoint, the largest training value not above it, or the lower neighbour."""
    strict_cuts: bool = False
    """A value that equals a midpoint goes with those above it."""
    gap_rows: Literal["share", "best-side", "surrogates", "refuse"] = "share"
    """Rows with a missing value are shared out, go together to either side or alone, follow
    surrogate splits, or are refused."""
    max_surrogates: int = 5
    use_surrogates: int = 2
    """0: such rows stay at the node; 1: they follow surrogates; 2: failing that, the majority."""
    surrogate_style: Literal["all-rows", "known-rows"] = "all-rows"
    """A surrogate's agreement is out of all rows that the split sends, or those it sends too."""
    use_weights: bool = True
    """Rows count by their weights; otherwise each counts as 1."""
    class_weight: tuple[str, ...] = ()
    """Factors on the rows' weights: `balanced`, or `CLASS=FACTOR` for some classes."""

    min_split_rows: int = 0
    """A node with fewer rows is a leaf."""
    min_leaf_rows: int = 0
    """At least two branches of a split must hold this many rows."""
    min_weight_fraction: Fraction = Fraction(0)
    """As `min_weight`, but a share of the whole training weight."""
    min_side_share: Fraction = Fraction(0)
    """Each side of a cut needs this share of the known weight per class, up to 25."""
    min_decrease: Fraction = Fraction(0)
    """A node is a leaf if its best score × its share of the training weight is below this."""
    min_impurity: Fraction = Fraction(0)
    """A node whose impurity is at most this is a leaf."""
    min_cv: Fraction = Fraction(0)
    """In regression, a node whose coefficient of variation is below this is a leaf."""

    mdl_correction: bool = False
    """A cut's gain loses log2(admissible cuts) / node weight, and must stay positive."""
    mean_gain_slack: Fraction = Fraction(0)
    """A gain this far below the mean still passes the filter."""
    many_values: Fraction | None = None
    """A nominal attribute with this many values per training row stays out of the mean gain."""
    tolerance: Fraction = Fraction(0)
    """A score must beat an earlier one by more than this; weights this close count as equal."""

    max_leaves: int | None = None
    """Grow the node with the largest weighted decrease first, up to this many leaves."""
    ccp_alpha: Fraction = Fraction(0)
    """Cost-complexity pruning: each further leaf must remove more weighted impurity than this."""
    ccp_risk: Literal["impurity", "errors"] = "impurity"
    """Or more of the training errors: the weight classified wrongly, or the leaves' losses."""
    cp: Fraction | None = None
    """rpart's rule: a split must save more than this share of the root's errors."""
    pessimistic: Literal["none", "tan", "witten-frank"] = "none"
    """Prune by a penalty for each leaf, or by the normal approximation, as those books do."""
    leaf_penalty: Fraction = Fraction(1, 2)
    """The errors that Tan's estimate adds for each leaf."""
    z: Fraction | None = None
    """The z of that approximation or of `error_pruning`, if not that of `confidence`."""
    collapse: bool = False
    """A subtree that does not lower the training errors becomes a leaf."""
    error_pruning: bool = False
    """Prune by C4.5's pessimistic estimate of the errors."""
    confidence: Fraction = Fraction(1, 4)
    """The confidence factor of that estimate; lower prunes more."""
    subtree_raising: bool = True
    """In that pruning, a node's heaviest branch may take its place."""

    quirks: Quirks = Quirks()  # noqa: RUF009  (frozen)
    """No convention, and so not to be overridden."""

    def __post_init__(self) -> None:
        if self.criterion not in CRITERIA:
            raise unknown_name(
                Message("rules.value of", name="criterion"), self.criterion, CRITERIA
            )
        criterion = CRITERIA[self.criterion]
        if not MIN_CONFIDENCE <= self.confidence <= Fraction(1, 2):
            raise InputError(Message("rules.confidence", given=self.confidence))
        if self.z and self.z > MAX_Z:
            raise InputError(Message("rules.z", most=decimal_text(MAX_Z)))
        if self.gap_rows == "best-side" and self.nominal_splits == "multiway":
            raise InputError(Message("rules.best side"))
        if self.gap_rows == "surrogates" and self.nominal_splits == "multiway":
            raise InputError(Message("rpart.two-way", rule="gap_rows=surrogates"))
        if self.cp is not None and self.nominal_splits == "multiway":
            raise InputError(Message("rpart.two-way", rule="cp"))
        if self.cp is not None and (self.max_depth is None or self.max_depth > MAX_CP_DEPTH):
            raise InputError(Message("rpart.depth", most=MAX_CP_DEPTH))
        if (self.reg_lambda or self.reg_alpha) and not hasattr(criterion, "reg_lambda"):
            raise InputError(Message("xgboost.penalties", criterion=self.criterion))
        if self.use_surrogates > 2:
            raise InputError(Message("rpart.use surrogates", given=self.use_surrogates))
        if self.mdl_correction and not criterion.in_bits:
            raise InputError(Message("rules.mdl", criterion=self.criterion))
        if self.error_pruning and self.pessimistic != "none":
            raise InputError(Message("rules.two estimates"))
        if self.max_leaves == 0:
            raise InputError(Message("rules.no leaves"))
        for name in _FOR_CLASSES if criterion.regression else _FOR_REGRESSION:
            if getattr(self, name) != getattr(Rules, name):
                key = "rules.for classes" if criterion.regression else "rules.for regression"
                raise InputError(Message(key, rule=name, criterion=self.criterion))

    def __repr__(self) -> str:
        changes = "".join(f", {name}={value!r}" for name, value in changed_rules(self).items())
        return f"<Rules {self.name}{changes}>"

    @cached_property
    def scoring(self) -> Criterion:
        """The criterion, with those of these rules that bear on it."""
        return self._filled(CRITERIA[self.criterion])

    @cached_property
    def unlike_id3(self) -> frozenset[str]:
        """The names of the fields that are off their defaults. A subclass's own always are."""
        names = self.__dataclass_fields__
        return frozenset(
            name for name in names if getattr(self, name) != getattr(Rules, name, names)
        )

    def criterion_of(self, quantity: Quantity) -> Criterion:
        """The criterion of which this is the impurity, the index or the decrease."""
        own = quantity in self.scoring.quantities()
        return self.scoring if own else self._filled(MEASURED_BY[quantity])

    def _filled(self, criterion: type[Criterion]) -> Criterion:
        return criterion(
            **{
                name: getattr(self, name)
                for name in criterion.__dataclass_fields__
                if name in CONVENTIONS
            }
        )


CONVENTIONS = {
    rule.name: rule.type for rule in fields(Rules) if rule.name not in ("name", "quirks")
}
"""The rules that can be overridden, each with its type."""
_FOR_CLASSES = (
    "prefer_label",
    "class_weight",
    "min_side_share",
    "collapse",
    "error_pruning",
    "pessimistic",
)
_FOR_REGRESSION = ("min_cv",)


RULE_SETS = {
    "id3": Rules(),
    "c45": Rules("c45", criterion="gain-ratio"),
    "cart": Rules("cart", criterion="gini", nominal_splits="subsets"),
    "cart-regression": Rules("cart-regression", "squared-error", nominal_splits="subsets"),
    "sdr": Rules("sdr", criterion="sdr"),
    "sklearn": Rules(
        "sklearn",
        criterion="gini",
        nominal_splits="one-vs-rest",
        label_ties="sorted",
        precision="float32",
        min_gap=Fraction(1, 10**7),
        gap_rows="best-side",
        quirks=Quirks(
            random_ties=True,
            subtracts_siblings=True,
            numbers_only=True,
            fixed_threshold=True,
            middle_median=True,
            epsilon=Fraction(1, 2**52),
        ),
    ),
    "weka-id3": Rules(
        "weka-id3",
        min_gain=Fraction(1, 10**6),
        label_empty=False,
        cut_continuous=False,
        gap_rows="refuse",
        use_weights=False,
    ),
    "j48": Rules(
        "j48",
        criterion="gain-ratio",
        split_info="unknown-branch",
        split_zero_gain=False,
        min_weight=Fraction(2),
        precision="float64",
        min_gap=Fraction(1, 10**5),
        threshold="table-value",
        min_side_share=Fraction(1, 10),
        mdl_correction=True,
        mean_gain_slack=Fraction(1, 1000),
        many_values=Fraction(3, 10),
        tolerance=Fraction(1, 10**6),
        collapse=True,
        error_pruning=True,
        quirks=Quirks(fixed_threshold=True),
    ),
    "rpart": Rules(
        "rpart",
        criterion="gini",
        nominal_splits="by-mean",
        split_zero_gain=False,
        max_depth=MAX_CP_DEPTH,
        label_ties="sorted",
        strict_cuts=True,
        gap_rows="surrogates",
        min_split_rows=20,
        min_leaf_rows=7,
        cp=Fraction(1, 100),
        quirks=Quirks(fixed_threshold=True, for_measurements="squared-error"),
    ),
    "xgboost": Rules(
        "xgboost",
        criterion="regularised",
        reg_lambda=Fraction(1),
        nominal_splits="one-vs-rest",
        split_zero_gain=False,
        min_weight=Fraction(1),
        max_depth=6,
        strict_cuts=True,
        gap_rows="best-side",
        quirks=Quirks(numbers_only=True),
    ),
}
_SYNONYMS = {word: name for name, criterion in CRITERIA.items() for word in criterion.synonyms}


def rule_set(base: str | Rules = "id3", /, **overrides: object) -> Rules:
    """A named rule set with some conventions changed.

    >>> rule_set("cart", min_weight="3/2").min_weight
    Fraction(3, 2)
    """
    if not isinstance(base, Rules):
        if not isinstance(base, str):
            raise InputError(Message("rules.by name"))
        if base not in RULE_SETS:
            raise unknown_name(Message("rules.rule set"), base, RULE_SETS)
        base = RULE_SETS[base]
    if not overrides:
        return base
    for name in overrides:
        if name in Options.__dataclass_fields__:
            raise InputError(Message("rules.table option", name=name))
        if name not in CONVENTIONS:
            raise unknown_name(Message("rules.rule"), name, CONVENTIONS)
    return replace(
        base, **{name: _read(name, CONVENTIONS[name], v) for name, v in overrides.items()}
    )


def changed_rules(rules: Rules) -> dict[str, Any]:
    """The conventions in which `rules` differ from the set whose name they bear."""
    base = RULE_SETS.get(rules.name, Rules())
    return {
        name: value
        for name in CONVENTIONS
        if (value := getattr(rules, name)) != getattr(base, name)
    }


def choices_of(name: str) -> tuple[str, ...]:
    """The values of a rule that is one word out of several."""
    kind = CONVENTIONS[name]
    return (
        tuple(CRITERIA) if name == "criterion" else get_args(kind) * (get_origin(kind) is Literal)
    )


def _read(name: str, kind: object, given: Any) -> Any:
    if choices := choices_of(name):
        choice = str(given).replace("_", "-")
        if name == "criterion":
            choice = _SYNONYMS.get(choice, choice)
        if choice not in choices:
            raise unknown_name(Message("rules.value of", name=name), given, choices)
        return choice
    if kind is bool:
        if not isinstance(given, bool):
            raise InputError(Message("rules.true or false", name=name, given=given))
        return given
    if get_origin(kind) is tuple:
        if isinstance(given, Mapping):
            return tuple(f"{key}={value}" for key, value in given.items())
        if given is None:
            return ()
        return tuple(map(str, given)) if isinstance(given, list | tuple) else (str(given),)
    if given is None and type(None) in get_args(kind):
        return None
    if str in get_args(kind):
        return str(given)
    if given == "none" and type(None) in get_args(kind):
        return None
    # A float given as a setting means the decimal that was typed.
    number = rational(str(given) if isinstance(given, float) else given)
    whole = kind is int or int in get_args(kind)
    if number < 0 or (whole and number.denominator != 1):
        raise InputError(
            Message("rules.whole number" if whole else "rules.number", name=name, given=given)
        )
    return int(number) if whole else number
