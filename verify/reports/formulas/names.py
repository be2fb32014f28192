"""What the books call each quantity."""

from dataclasses import dataclass, replace

from verify.data.table import Ordinal
from verify.reports.formulas import boxes
from verify.reports.formulas.boxes import Math, Scripts, Tilde, call, text, variable, word
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import REGRESSION_NODE_MEASURES, SPLIT_MEASURES, Quantity
from verify.trees.splits import Cut, Test, threshold_text
from verify.trees.terms import Working

_ZHOU: dict[Quantity, Math] = {
    Quantity.ENTROPY: word("Ent"),
    Quantity.CONDITIONAL_ENTROPY: word("Ent"),
    Quantity.GAIN: word("Gain"),
    Quantity.SPLIT_INFO: word("IV"),
    Quantity.GAIN_RATIO: word("Gain_ratio"),
    Quantity.GINI: word("Gini"),
    Quantity.GINI_INDEX: word("Gini_index"),
    Quantity.GINI_DECREASE: word("Δ") + word("Gini"),
    Quantity.ERROR: word("Err"),
    Quantity.ERROR_INDEX: word("Err_index"),
    Quantity.ERROR_DECREASE: word("Δ") + word("Err"),
    Quantity.MEAN_GAIN: word("Gain_mean"),
    Quantity.BRANCHES: variable("V"),
    Quantity.THRESHOLD: variable("t"),
    Quantity.RHO: variable("ρ"),
    Quantity.ACCURACY: word("acc"),
    Quantity.MISCLASSIFIED: word("errors"),
    Quantity.MEAN: word("Mean"),
    Quantity.MEDIAN: word("Median"),
    Quantity.CV: word("CV"),
    Quantity.SDR: word("SDR"),
    Quantity.RESIDUAL: variable("r"),
    Quantity.LOSS: variable("L"),
    Quantity.CHI_SQUARE: (Scripts(variable("χ"), above=boxes.number("2")),),
    Quantity.EXPECTED_COUNT: variable("E"),
    Quantity.RISK: call(variable("R"), variable("t")),
    Quantity.SUBTREE_RISK: call(variable("R"), (Scripts(variable("T"), variable("t")),)),
    Quantity.LINK: call(variable("g"), variable("t")),
    Quantity.ALPHA: variable("α"),
    Quantity.PESSIMISTIC_ERROR: variable("e"),
    Quantity.ERROR_LIMIT: variable("e"),
}
_IMPURITY_WORDS = {
    Quantity.SQUARED_ERROR: "SSE",
    Quantity.MSE: "MSE",
    Quantity.VARIANCE: "Var",
    Quantity.SD: "SD",
    Quantity.MAE: "MAE",
}
# A criterion without names of its own above: SSE(D), SSE(D, a) and ΔSSE(D, a).
for _quantity, _criterion in MEASURED_BY.items():
    _word = word(_IMPURITY_WORDS.get(_criterion.impurity_name, "Impurity"))
    _ZHOU.setdefault(
        _quantity, word("Δ") + _word if _quantity is _criterion.decrease_name else _word
    )
OF_NODE = REGRESSION_NODE_MEASURES | {criterion.impurity_name for criterion in MEASURED_BY.values()}
OF_SPLIT = (SPLIT_MEASURES | {Quantity.CHI_SQUARE, *MEASURED_BY}) - OF_NODE

NOTATIONS: dict[str, dict[Quantity, Math]] = {
    "zhou": _ZHOU,
    "lihang": _ZHOU
    | {
        Quantity.ENTROPY: variable("H"),
        Quantity.CONDITIONAL_ENTROPY: variable("H"),
        Quantity.GAIN: variable("g"),
        Quantity.GAIN_RATIO: (Scripts(variable("g"), variable("R")),),
        Quantity.GINI_INDEX: word("Gini"),
        Quantity.MEAN_GAIN: (Scripts(variable("g"), word("mean")),),
        Quantity.RISK: call(variable("C"), variable("t")),
        Quantity.SUBTREE_RISK: call(variable("C"), boxes.indexed("T", variable("t"))),
    },
    "mitchell": _ZHOU
    | {
        Quantity.ENTROPY: word("Entropy"),
        Quantity.CONDITIONAL_ENTROPY: word("Entropy"),
        Quantity.SPLIT_INFO: word("SplitInformation"),
        Quantity.GAIN_RATIO: word("GainRatio"),
        Quantity.GINI_INDEX: word("GiniIndex"),
        Quantity.ERROR_INDEX: word("ErrIndex"),
        Quantity.MEAN_GAIN: word("MeanGain"),
    },
}


@dataclass(frozen=True)
class Names:
    """The names at one node.

    >>> from verify.reports.formulas import plain
    >>> [plain(Names(notation).of(Quantity.GAIN, "色泽")) for notation in NOTATIONS]
    ['Gain(D, 色泽)', 'g(D, 色泽)', 'Gain(S, 色泽)']
    """

    notation: str = "zhou"
    test: Test | None = None
    """The split in hand, which gives its threshold or group, and its branches' names."""
    node: str = ""
    """A subscript that tells this node's rows from the root's."""
    known: bool = False
    """The names are about the rows that have a value."""
    abridged: bool = False
    """The attribute is written as a letter."""
    shrunk: bool = False
    """A penalty draws a leaf's value from the mean towards zero, so it is not called the mean."""

    def of(
        self,
        quantity: Quantity,
        attribute: str | Math | None = None,
        *,
        branch: int | Math | None = None,
        label: str | None = None,
    ) -> Math:
        """A quantity's name. `branch` counts from 0; laid-out arguments stand for any one."""
        rows = self.rows(branch)
        if quantity is Quantity.WEIGHT:
            return size((Scripts(rows, text(label)),) if label else rows)
        if quantity in (Quantity.CLASS_SHARE, Quantity.BRANCH_SHARE):
            letter = "p" if quantity is Quantity.CLASS_SHARE else "r"
            index = text(label) if label else () if branch is None else _index(branch)
            base: Math = (Tilde(letter),) if self.known else variable(letter)
            return (Scripts(base, index),) if index else base
        name = NOTATIONS[self.notation][quantity]
        if quantity is Quantity.MEAN and self.shrunk:
            name = word("Leaf")
        if quantity in OF_NODE:
            return call(name, rows)
        if quantity not in OF_SPLIT:
            return name
        arguments = self.any_attribute if self.abridged else self.arguments(attribute)
        if quantity is Quantity.CONDITIONAL_ENTROPY:
            return call(name, rows + boxes.sign("given") + arguments)
        if quantity is Quantity.SPLIT_INFO and self.notation == "zhou":
            return call(name, arguments)
        if quantity is Quantity.SPLIT_INFO and self.notation == "lihang":
            return call((Scripts(variable("H"), arguments),), rows)
        return call(name, rows, arguments)

    def of_working(self, working: Working) -> Math:
        names = replace(self, known=True) if working.known_only else self
        name = names.of(working.quantity, working.attribute, branch=working.branch)
        return with_correction(name) if working.corrected else name

    def rows(self, branch: int | Math | None = None) -> Math:
        """The symbol of the node's rows, or of one branch's."""
        letter = "S" if self.notation == "mitchell" else "D"
        base: Math = (Tilde(letter),) if self.known else variable(letter)
        below = text(self.node) if self.node else ()
        above: Math = ()
        if branch is not None:
            index, above = self._branch_scripts(branch)
            below = boxes.joined(boxes.COMMA, filter(None, (below, index)))
        return (Scripts(base, below, above),) if below or above else base

    def _branch_scripts(self, branch: int | Math) -> tuple[Math, Math]:
        if isinstance(branch, int) and self.test:
            value = self.test.branch_values()[branch]
            if isinstance(self.test, Cut):
                if self.notation == "zhou":
                    return variable("t"), boxes.sign("positive" if branch else "negative")
            elif self.notation == "mitchell" and isinstance(value, str):
                return text(value), ()
        return ((), _index(branch)) if self.notation == "zhou" else (_index(branch), ())

    def arguments(self, attribute: str | Math | None = None) -> Math:
        if isinstance(attribute, tuple):
            return attribute
        test = self.test
        if test is None or attribute not in (None, test.column.name):
            return text(attribute) if attribute else self.any_attribute
        name, first = text(test.column.name), test.branch_values()[0]
        if isinstance(test, Cut):
            return name + boxes.COMMA + threshold_math(test)
        if isinstance(first, str):
            return name
        if len(first) == 1:
            return name + boxes.EQUALS + text(first[0])
        values = boxes.joined(boxes.COMMA, map(text, first))
        return name + boxes.sign("∈") + boxes.sign("{") + values + boxes.sign("}")

    @property
    def any_attribute(self) -> Math:
        return variable("a" if self.notation == "zhou" else "A")

    @property
    def any_branch(self) -> Math:
        return variable("i" if self.notation == "lihang" else "v")


def threshold_math(cut: Cut) -> Math:
    if cut.unbounded:
        return variable("∞")
    return (text if isinstance(cut.column, Ordinal) else boxes.number)(threshold_text(cut))


def with_correction(name: Math) -> Math:
    """The name of a gain or a ratio after the MDL correction."""
    return (Scripts(name[:-1], word("MDL")), name[-1])


def size(rows: Math) -> Math:
    return boxes.sign("bar") + rows + boxes.sign("bar")


def _index(branch: int | Math) -> Math:
    return boxes.number(str(branch + 1)) if isinstance(branch, int) else branch
