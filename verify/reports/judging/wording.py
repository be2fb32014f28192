"""Findings, causes and rules in plain sentences. The writers escape them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from verify.data.table import Continuous
from verify.exact import Exact, decimal_text, digits_text, exact
from verify.oracle.findings import Explanation, NodeFinding, NodeVerdict, Reason
from verify.oracle.judgement import JudgedNode, Judgement
from verify.trees.rules import Rules, changed_rules
from verify.trees.splits import Cut, Split, branch_text, threshold_text
from verify.trees.splitter import Stop

_MOST_LISTED = 20

_REASONS = {
    Reason.WORSE_ATTRIBUTE: "It splits on {given}, but {better} scores better.",
    Reason.WORSE_CUT: "It splits on {given}, but the same attribute does better with {better}.",
    Reason.BELOW_MEAN: "It splits on {given}, whose gain is below the mean gain.{instead}",
    Reason.CORRECTED_AWAY: "It splits on {given}, but the MDL correction leaves that no gain.",
    Reason.NEEDLESS: "It splits on {given}, but should be a leaf: {stop}.",
    Reason.ONE_SIDED: "It splits on {given}, which sends all known rows one way.{instead}",
    Reason.TOO_SMALL: "It splits on {given}, whose branches are below the minimum size.{instead}",
    Reason.TOO_CLOSE: "It splits on {given}, between values that the rules take for equal.",
    Reason.REUSED: "It cuts {attribute} a second time on one path.{instead}",
    Reason.SHAPE: "It splits on {given}, but the rules make {shape}.",
    Reason.MISSING_ROUTED: "It splits on {given}, but under the rules rows with a gap {gaps}.",
    Reason.CLASS_COLUMN: "It branches on the class itself.",
    Reason.NO_BRANCH: "It has no branch for the rows whose {attribute} is {labels}.",
    Reason.EARLY_LEAF: "It is a leaf, but the rules split it on {better}.",
    Reason.MISPLACED: "Its threshold {stated} parts the rows rightly, but belongs at {threshold}.",
    Reason.MINORITY: "Its label is {label}, but the majority is {labels}.",
    Reason.EMPTY_LABEL: "It is empty and labelled {label}; its parent's majority is {labels}.",
    Reason.MISREPORTED: "It reports {figure} as {stated}.",
    Reason.UNCHECKED: "The score of {subject} was not checked: it is no candidate here.",
    Reason.PRUNED: "The rules prune it to a leaf.",
    Reason.RAISED: "Its split was chosen lower down and raised in pruning.",
    Reason.OVER_PRUNED: "It is a leaf, but the split on {better} survives pruning.",
    Reason.UNDER_PRUNED: "Its split on {given} is grown rightly, but pruning makes it a leaf.",
    Reason.NOT_PRUNED: "The tree is grown rightly, but is not pruned as the rules would prune it.",
    Reason.NOT_RAISED: "Its split on {given} is grown rightly, but pruning raises {better} here.",
    Reason.OUT_OF_TURN: "It is a leaf, but its split on {better} was due before one that was made.",
    Reason.TOO_MANY_LEAVES: "The tree has more than {max_leaves} leaves.",
    Reason.UNREACHED: "It and all below it lie under a test that cannot be applied.",
    Reason.LIMIT: "It passes a limit.",
    Reason.AS_RULES: "It is as the rules say.",
}
_STOPS = {
    Stop.EMPTY: "it has no rows",
    Stop.PURE: "its rows are all of one class",
    Stop.DEPTH: "it is at the greatest depth",
    Stop.TOO_SMALL: "it is too small to split",
    Stop.NO_GAIN: "the split gains too little",
    Stop.NO_MEAN: "every candidate has too many values to count in the mean gain",
}
_SHAPES = {
    "multiway": "one branch for each value",
    "subsets": "two groups of values",
    "one-vs-rest": "one value against the others",
}
_EXCUSES = {
    "max_features": "max_features lets each node see only a random subset of the attributes",
    "splitter": "the random splitter draws its thresholds",
    "monotonic_cst": "monotonic_cst bars splits and clips values in ways that are not modelled",
    "pruned": "the tree was pruned by other means",
    "ties": "ties in the part that was pruned away may have gone another way",
    "ccp_alpha": "pruning hides which leaves there were when max_leaves was reached",
    "digits": "a printed threshold fits several values, so raising cannot be followed",
}
_FAULTS = {
    "constant-with-gaps": "a column that is constant but for its gaps is skipped",
    "gap-count-leaks": "the count of missing rows leaks from one node into later ones",
    "midpoint-overflow": "the sum of two large values overflows before it is halved",
    "repeats-skipped": "cuts are skipped beside a value that repeats with several classes",
    "pure-child-rejected": "a split with a pure child is rejected",
    "parent-minus-left": "a child's impurity is taken as its parent's less its sibling's",
    "children-unweighted": "the children's impurities are not weighted by their sizes",
    "first-cut-skipped": "the first cut is never tried",
    "last-cut-skipped": "the last cut is never tried",
    "gain-not-ratio": "attributes are ranked by gain, not by gain ratio",
    "natural-log": "the logarithm is natural, not to base 2",
    "split-info-not-reset": "split information is not reset from one column to the next",
    "gaps-inflate-gain": "rows with a gap stay in the denominator but join no branch",
    "rho-forgotten": "a score is not multiplied by the share of the rows whose value is known",
    "gap-rows-dropped": "rows with a gap go down no branch, where they should be shared out",
    "gap-rows-copied": "rows with a gap go down every branch at their full weight",
    "mean-gain-diluted": "attributes that offer no split, as constant ones, count in the mean gain",
    "threshold-rounded": "thresholds are rounded so far that they part the rows differently",
    "class-column": "with no gain anywhere, the class column is taken for the best attribute",
    "pure-node-split": "rounded sums of weights leave a pure node a trace of impurity",
    "gini-index": "the score is the Gini index of the children, not the fall in Gini",
}


def listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def split_text(split: Split) -> str:
    test = split.test
    if not isinstance(test, Cut) and test.multiway and test.gap_branch is None:
        return test.column.name
    text = branch_text(test, 0)
    if test.gap_branch is None or text.endswith("≠?") or not test.column.gaps():
        return text
    return f"{text} ({'with' if test.gap_branch == 0 else 'without'} the gaps)"


def setting_text(name: str, value: object, in_python: bool = False) -> str:
    """One rule as its keyword or as its flag on the command line."""
    shown = decimal_text(value) if isinstance(value, Fraction) else value
    if in_python:
        value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
        return f"{name}={shown if isinstance(value, Fraction) else repr(value)}"
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    if isinstance(value, tuple):
        return " ".join(f"--{flag} {part}" for part in value)
    return f"--{flag} {'none' if value is None else shown}"


def rules_text(rules: Rules, in_python: bool = False) -> str:
    changes = [setting_text(*change, in_python) for change in changed_rules(rules).items()]
    joined = (", " if in_python else " ").join(changes)
    return f"the {rules.name} rules" + (f" with {joined}" if changes else "")


def cause_text(cause: Explanation, in_python: bool = False) -> str:
    if cause.kind == "fault":
        return f"the known fault {cause.name}: {_FAULTS[cause.name]}"
    if cause.kind == "rules":
        return f"the rule set {setting_text('rules', cause.name, in_python)}"
    ignored = ": the rows' weights are ignored" * (
        cause == Explanation("convention", "use_weights", False)
    )
    return f"the convention {setting_text(cause.name, cause.value, in_python)}{ignored}"


def finding_text(finding: NodeFinding, node: JudgedNode, rules: Rules) -> str:
    better, stated = finding.better, finding.figure.stated if finding.figure else finding.threshold
    sentence = _REASONS[finding.reason].format(
        given=finding.given and split_text(finding.given),
        better=better and split_text(better),
        instead=f" The rules take {split_text(better)}." if better else "",
        threshold=better and isinstance(better.test, Cut) and threshold_text(better.test),
        stated=stated and stated.text,
        stop=finding.stop and _STOPS.get(finding.stop),
        attribute=node.attribute,
        label=node.label or "none",
        labels=" or ".join(finding.labels),
        figure=_figure_name(finding),
        subject=finding.figure and finding.figure.subject,
        shape=_SHAPES[rules.nominal_splits],
        gaps="go to one side together" if rules.gap_rows == "best-side" else "are shared out",
        max_leaves=rules.max_leaves,
    )
    if finding.verdict is NodeVerdict.ROUNDING:
        return f"{sentence} Rounding can account for that."
    if finding.verdict is NodeVerdict.DEVIATION:
        return f"{sentence} This is known and harmless."
    if finding.excuse:
        return f"{sentence} That cannot be judged: {_EXCUSES.get(finding.excuse, finding.excuse)}."
    return sentence


def _figure_name(finding: NodeFinding) -> str:
    if not (figure := finding.figure):
        return ""
    return {
        "rows": "its number of rows",
        "share": f"the share of class {figure.subject}",
        "score": f"the {_measure(finding)} of {figure.subject}",
    }.get(figure.kind, f"its {figure.kind}")


def _measure(finding: NodeFinding) -> str:
    return str(finding.quantity).replace("_", " ").replace("gini", "Gini")


def scores(finding: NodeFinding) -> Iterator[tuple[str, str, Exact]]:
    """Each number of a finding: its name, enough digits to tell it from the other, its value."""
    given, better, loss = finding.given_score, finding.better_score, finding.loss
    places = 6
    while loss and given is not None and better is not None:
        if given.round(places) != better.round(places):
            break
        places += 6
    if finding.figure:
        if better is not None:
            yield "true value", f"{better.round(places):f}", better
        return
    if given is not None and finding.given:
        name = f"{_measure(finding)} of {split_text(finding.given)}"
        yield name, f"{given.round(places):f}", given
    if better is not None and finding.reason is Reason.BELOW_MEAN:
        yield "mean gain", f"{better.round(places):f}", better
    elif better is not None and finding.better:
        name = f"{_measure(finding)} of {split_text(finding.better)}"
        yield name, f"{better.round(places):f}", better
    if loss is not None:
        yield "loss", _significant(loss), loss


def rows_text(node: JudgedNode) -> str:
    sample = node.sample
    if not sample.rows:
        return "No rows."
    names = sample.table.target.values
    classes = [
        f"{_weight(n)} of class {name}" for name, n in zip(names, sample.counts, strict=True) if n
    ]
    rows = f"Row{'s' * (len(sample.rows) > 1)} {listed(node.rows)}"
    if len(sample.rows) == len(sample.table) > 2:
        rows = f"All {len(sample.rows):,} rows"
    weighted = ", weighted" * any(weight != 1 for weight in sample.root_weights or ())
    shared = ", with shares for gaps" * sample.shared
    return f"{rows}{weighted}{shared} ({listed(classes)})."


def _weight(weight: int | Fraction) -> str:
    text = decimal_text(weight)
    return text if len(text) <= 12 else f"≈{_significant(exact(weight))}"


def _significant(number: Exact) -> str:
    digits = digits_text(number, 6)
    return digits if len(digits) <= 12 else f"{Decimal(digits):.5e}"


def not_judged(judgement: Judgement) -> Iterator[str]:
    """What a passing judgement does not say."""
    tree = judgement.tree
    if tree.blind:
        yield f"Not every split need be the best: {'; '.join(_EXCUSES[s] for s in tree.blind)}."
    if tree.source == "sklearn":
        return
    if not any(node.figures for node in tree.nodes):
        yield "The tree reports no weights, impurities or scores, so none were checked."
    findings = (finding for node in judgement.nodes for finding in node.findings)
    if unchecked := sum(finding.reason is Reason.UNCHECKED for finding in findings):
        yield f"Not checked: {counted(unchecked, 'score')} of attributes that are no candidates."
    by_value = (
        n.column for n in tree.nodes if isinstance(n.column, Continuous) and not n.threshold
    )
    if column := next(by_value, None):
        numbers = (c for c in judgement.table.attributes if isinstance(c, Continuous))
        if others := [c.name for c in numbers if len(c.values) > 2]:
            yield (
                f"The tree has a branch for each value of {column.name}. If the program takes all "
                f"numbers for categories, read {listed(others)} as nominal: here they offered cuts."
            )


def other_data(judgement: Judgement) -> Iterator[str]:
    """The likeliest cause of miscounted rows lies with the caller."""
    findings = (finding for node in judgement.failures for finding in node.findings)
    counts = ("rows", "weight", "errors", "share")
    if any(
        f.figure and f.figure.kind in counts and f.verdict is NodeVerdict.WRONG for f in findings
    ):
        yield (
            "Its own counts differ from the table's, so first check that these are the very rows, "
            "values and weights that it was grown from."
        )
