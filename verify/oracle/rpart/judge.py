"""The judgement on an rpart fit, from its printout or its export."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import log

from verify.data.table import Table
from verify.errors import InputError
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, doubted
from verify.oracle.given import GivenNode, GivenTree, NodeFigure, Stated
from verify.oracle.importers.naming import find_value, label_code
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.oracle.layout import Layout
from verify.oracle.request import Request
from verify.oracle.rpart.call import as_called, coupled, shows_every_limit
from verify.oracle.rpart.export import looks_like_export, read_export
from verify.oracle.rpart.fit import RpartFit, control_settings
from verify.oracle.rpart.guesses import Guess, fitting_call
from verify.oracle.rpart.placing import Place, fits, misfits, place, stated_surrogates, threshold_of
from verify.oracle.rpart.predicting import judge_predictions
from verify.oracle.rpart.printout import looks_like_printout, read_printout
from verify.oracle.rpart.variables import as_r_held_it
from verify.oracle.rpart_rules.complexity import Replay
from verify.oracle.rpart_rules.fallbacks import judge_surrogates
from verify.oracle.rpart_rules.offers import Offers
from verify.trees.factors import levels
from verify.trees.pruning.complexity_parameter import risk_of
from verify.trees.rules import RULE_SETS, Rules, changed_rules
from verify.trees.sample import Sample
from verify.wording import Message

_OF_PRUNING = (Reason.OVER_PRUNED, Reason.UNDER_PRUNED)
_OF_CHOICES = ("split", "leaf", "pruning")


def looks_like_rpart(text: str) -> bool:
    return looks_like_export(text) or looks_like_printout(text)


def judge_rpart(text: str, request: Request) -> JudgedModel:
    table = request.table
    if looks_like_export(text):
        return _judged(read_export(text), table, request)
    fit = read_printout(text, tuple(table.target.values))
    if not (called := as_called(fit, table, text)):
        return _with_limits_read_off(fit, table, request)
    judged = (_judged if shows_every_limit(text) else _with_limits_read_off)(*called, request)
    # The call need not be the one that made this fit.
    with suppress(InputError):
        if _misgrown(judged) and not _misgrown(plain := _judged(fit, table, request)):
            return plain
    return judged


def _misgrown(judged: JudgedModel) -> bool:
    (tree,) = judged.trees
    findings = (finding for index in tree.failing(False) for finding in tree.findings(index))
    return any(f.verdict is NodeVerdict.WRONG and f.aspect in _OF_CHOICES for f in findings)


def _with_limits_read_off(fit: RpartFit, table: Table, request: Request) -> JudgedModel:
    """Where rpart stops is its caller's choice, so limits not given are read off the tree."""
    if not _misgrown(judged := _judged(fit, table, request)):
        return judged
    sizes = {name: getattr(judged.rules, name) for name in ("min_split_rows", "min_leaf_rows")}
    tried: list[JudgedModel] = []

    def explains(guess: Guess, leaves_too: bool) -> bool:
        overrides = {**request.overrides, **sizes, **control_settings(guess.control)}
        overrides |= {"criterion": "entropy"} if guess.information else {}
        own = replace(request, overrides=overrides)
        if not leaves_too:
            own = replace(request, overrides=overrides | {"cp": None}, pruned=True)
        columns = tuple(map(table.column, guess.columns)) or table.attributes
        try:
            tried[:] = [_judged(fit, replace(table, attributes=columns), own)]
        except InputError:
            return False
        return not _misgrown(tried[0])

    stated = changed_rules(request.rules) if isinstance(request.rules, Rules) else {}
    guess = fitting_call(
        judged.trees[0].layout, {*stated, *fit.settings, *request.overrides}, explains
    )
    if guess and not guess.hides_splits:
        judged, notes = tried[0], [Message("rpart.notes.read off", arguments=guess.text)]
    else:
        notes = [Message("rpart.notes.settings")]
        notes += [Message("rpart.notes.fits", arguments=guess.text)] if guess else []
    return JudgedModel(judged.trees, request.strict, [*judged.notes, *notes])


def _judged(fit: RpartFit, table: Table, request: Request) -> JudgedModel:
    is_export = fit.variables is not None
    request = replace(request, data=as_r_held_it(table, fit), read=lambda table: table)
    settings = _settings(fit)
    if not is_export:
        settings |= coupled({**settings, **request.overrides})
    tree = GivenTree((), RULE_SETS["rpart"], settings)
    rules = request.rules_for(tree)
    if rules.gap_rows != "surrogates" or rules.scoring.regression != fit.regression:
        raise InputError(Message("rpart.other rules"))
    root = _root(fit, request, rules)
    places = place(fit, root, rules)
    classes = _classes(fit, places)
    layout = Layout(
        replace(tree, nodes=[_node(own, classes, rules) for own in places]), root, rules
    )
    if fit.unmodelled:
        return JudgedModel([JudgedTree.undecidable(layout, fit.unmodelled)], request.strict)
    off = [misfits(own.node, own.sample, layout.arithmetic) for own in places]
    if "risk" in off[0] and 2 * sum("risk" in own for own in off) > max(2, len(off)):
        raise InputError(Message("rpart.other data", target=table.target.name))

    def allowed(index: int, finding: NodeFinding) -> NodeFinding:
        if fit.pruned and finding.reason in _OF_PRUNING:
            finding = doubted(finding, Message("rpart.excuses.pruned"))
        return finding if places[index].sure else _hedged(finding, places, off, index)

    first = JudgedTree.judged(layout, request.pruned)
    judged = JudgedTree(
        layout, {i: tuple(allowed(i, own) for own in first.findings(i)) for i in first.verdicts}
    )
    judged.has_causes = False  # of all our conventions, few are ones that rpart can have
    for index, finding in _exported(fit, places, layout) if is_export else ():
        judged.add(index, allowed(index, finding))
    if request.predictions and (mistake := judge_predictions(fit, rules.use_surrogates)):
        judged.add(0, mistake)
    note = Message("rpart.notes.export" if is_export else "rpart.notes.printout")
    return JudgedModel([judged], request.strict, [note])


def _settings(fit: RpartFit) -> dict[str, object]:
    if fit.regression:
        return {"criterion": "squared-error", **fit.settings}
    # R counts its factor's levels up to the last that is used, and the table only those used.
    many = len(fit.nodes[1].shares) > 2 and not all(s.value for s in fit.nodes[1].shares)
    return {"nominal_splits": "subsets", **fit.settings} if many else dict(fit.settings)


def _root(fit: RpartFit, request: Request, rules: Rules) -> Sample:
    table = request.table
    rows = range(len(table)) if request.train is None else table.rows(request.train)
    if table.weights is not None and not all(table.weights[row] for row in rows):
        raise InputError(Message("rpart.weight 0"))
    root, top = request.root(rules), fit.nodes[1]
    below = [fit.nodes[child].rows.value or 0 for child in (2, 3) if child in fit.nodes]
    # A total that the fit's own children contradict is the fit's fault.
    if not fits(top.rows, len(root.rows)) and sum(below) != len(root.rows):
        raise InputError(Message("rpart.other rows", own=top.rows.text, given=len(root.rows)))
    return root


def _classes(fit: RpartFit, places: Sequence[Place]) -> list[int | None]:
    """The class of each of the shares. In a printout only their values show their order."""
    target, width = places[0].sample.table.target, len(fit.nodes[1].shares)
    if fit.variables or not width:
        names = fit.variables.classes if fit.variables else ()
        return [find_value(target, name) for name in names[:width]]
    if any(len(own.node.shares) != width for own in places):
        raise InputError(Message("rpart.other shares"))

    def agreement(pair: tuple[int, int]) -> int:
        return sum(
            fits(own.node.shares[pair[0]], Fraction(own.sample.counts[pair[1]], own.sample.weight))
            for own in places
            if own.sample.rows
        )

    found: list[int | None] = [None] * width
    pairs = [(column, code) for column in range(width) for code in levels(target)]
    for column, code in sorted(pairs, key=agreement, reverse=True):
        if found[column] is None and code not in found:
            found[column] = code
    return found


def _node(own: Place, classes: Sequence[int | None], rules: Rules) -> GivenNode:
    node, table = own.node, own.sample.table
    figures = [NodeFigure("rows", node.rows)]
    figures += [NodeFigure("weight", node.weight)] if node.weight else []
    label = None
    if isinstance(node.prediction, Stated):
        figures += [NodeFigure("value", node.prediction), NodeFigure("impurity", node.risk)]
    else:
        label = label_code(table, node.prediction)
        figures += [NodeFigure("errors", node.risk), *_shares(own, classes, table)]
    column = own.split.test.column if own.split else None
    threshold = threshold_of(own)
    return GivenNode(label, column, own.branches, threshold, ("<", ">="), tuple(figures))


def _shares(own: Place, classes: Sequence[int | None], table: Table) -> Iterator[NodeFigure]:
    # In working out what it prints, rpart takes a class that weighs below 1 in all to weigh 1.
    if own.node.weight or not any(0 < count < 1 for count in own.sample.root.counts):
        for share, code in zip(own.node.shares, classes, strict=False):
            if code is not None:
                yield NodeFigure("share", share, table.target.values[code])


def _hedged(
    finding: NodeFinding, places: Sequence[Place], off: Sequence[set[str]], index: int
) -> NodeFinding:
    """At a node whose rows are not certain, only a prediction can be wrong, and only if the node's
    other figures, or else those of its parent and its sibling, bear the rows out."""
    if finding.verdict is not NodeVerdict.WRONG:
        return finding
    parent = next(i for i, own in enumerate(places) if any(b.child == index for b in own.branches))
    family = [branch.child for branch in places[parent].branches]
    node = places[index].node
    if node.shares:
        vouched = not off[index] & {"rows", "shares"}
    else:
        whole = sum(len(places[i].sample.rows) for i in family) == len(places[parent].sample.rows)
        others_fit = whole and not any(off[i] for i in (parent, *family) if i != index)
        vouched = off[index] == {"value"} and (others_fit or bool(node.risk.value))
    stands = vouched and finding.aspect == "label"
    return finding if stands else doubted(finding, Message("rpart.excuses.rows"))


def _exported(
    fit: RpartFit, places: Sequence[Place], layout: Layout
) -> Iterator[tuple[int, NodeFinding]]:
    """What only the export states: each split's improvement, surrogates and complexity."""
    rules, arithmetic = layout.rules, layout.arithmetic
    replay = None
    if rules.cp is not None and not fit.pruned:
        replay = Replay(layout, rules, NodeVerdict.ROUNDING, of_leaves=False)
    for index in layout.walk():
        node, sample, split = places[index].node, layout.sample(index), places[index].split
        if not (split and node.split and all(sample.split(split.test).sizes)):
            continue
        merits = [(own.merit and own.merit.value) or Fraction(0) for own in node.surrogates or ()]
        surrogates = zip(stated_surrogates(node, sample, split.left) or (), merits, strict=True)
        if finding := judge_surrogates(sample, *split, rules, arithmetic, list(surrogates)):
            yield index, finding
        true, margin = _improvement(layout, index)
        if node.split.merit and true is not None and not fits(node.split.merit, true, margin):
            yield index, _misreported("improve", node.split.merit, true)
        if replay and node.complexity and (whole := risk_of(layout.root, rules)):
            above = places[layout.parent(index)].node.complexity if index else None
            cap = above.value if above and above.value is not None else Fraction(1)
            trues = [min(branch.complexity / whole, cap) for branch in replay.branches[index]]
            if not any(fits(node.complexity, own, 2 * replay.margin / whole) for own in trues):
                yield index, _misreported("complexity", node.complexity, trues[0])


def _improvement(layout: Layout, index: int) -> tuple[Fraction | None, Fraction]:
    """With its allowance: the share of the squared error that goes or, for classes, the weight
    times the fall in impurity, in nats."""
    sample, rules, fork = layout.sample(index), layout.rules, layout.fork(index)
    assert fork
    decrease, margin = (
        sample.split(fork[0]).decrease(rules),
        Offers(layout.site(index), rules).margin,
    )
    if not rules.scoring.regression:
        # The score's allowance is hundreds of times what these two doubles are off by.
        fall = Fraction(float(decrease)) * Fraction(log(2) if rules.scoring.in_bits else 1)
        return fall * sample.weight, margin * sample.weight
    risk = risk_of(sample, rules)
    if risk <= 2 * margin:
        return None, margin
    return Fraction(decrease.as_fraction() or 0) / risk, 4 * margin / risk


def _misreported(name: str, given: Stated, true: Fraction) -> NodeFinding:
    message = Message("rpart.misreported", name=name, stated=given.text, true=f"{float(true):.15g}")
    return NodeFinding(NodeVerdict.WRONG, "figure", Reason.MISREPORTED, message=message)
