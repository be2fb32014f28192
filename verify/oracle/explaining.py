"""Which other convention, rule set or known fault would explain what is wrong.

An explanation must fit the failing node and break none of the right nodes tried beside it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from fractions import Fraction
from typing import Literal, get_args, get_origin

from verify.errors import VerifyError
from verify.oracle.faults import Scene, choice_faults, plain_faults
from verify.oracle.findings import Cause, Finding, Verdict
from verify.oracle.judging import judge_nodes
from verify.oracle.layout import Layout
from verify.trees.rules import RULE_SETS, Rules
from verify.trees.trimming import trims

MAX_EXPLAINED_CELLS = 3_000
"""(Rows + 5) × attributes, added over the nodes on which other conventions are tried."""
_UNTRIED = ("name", "label_ties", "cut_continuous", "use_weights")
"""No node can turn right by these: they refuse a table, weigh it anew or break a tie."""
_NUMBERS: dict[str, tuple[object, ...]] = {
    "min_weight": (Fraction(0), Fraction(2)),
    "min_gap": (Fraction(0),),
    "min_split_rows": (0,),
    "min_leaf_rows": (0,),
    "min_side_share": (Fraction(0),),
    "mean_gain_slack": (Fraction(0), Fraction(1, 1000)),
    "many_values": (None, Fraction(3, 10)),
}
Found = Mapping[int, tuple[Finding, ...]]


def explained(layout: Layout, rules: Rules, found: Found) -> dict[int, tuple[Finding, ...]]:
    """The same findings, with causes for those that are not plainly right."""
    suspects = [i for i, findings in found.items() if any(map(_is_suspect, findings))]
    if not suspects:
        return dict(found)
    tried = _affordable(layout, list(dict.fromkeys([*suspects, *found])))
    scenes = {index: Scene(layout, index, rules) for index in tried}
    wrong = {index: _wrong_aspects(found[index]) for index in tried}
    causes: dict[tuple[int, str], list[Cause]] = {}
    if any(wrong.values()):
        ranked = [*_conventions(layout, rules, wrong, len(found)), *_faults(scenes, found, rules)]
        # Those that mend the most come first; among equals, conventions before faults.
        for cause, mended in sorted(ranked, key=lambda pair: -len(pair[1])):
            for key in mended:
                causes.setdefault(key, []).append(cause)

    def with_causes(index: int, finding: Finding) -> Finding:
        if not _is_suspect(finding):
            return finding
        if index not in scenes:
            return replace(finding, too_large=True)
        plain = [Cause("fault", name) for name in plain_faults(scenes[index], finding)]
        return replace(finding, causes=(*plain, *causes.get((index, finding.aspect), ())))

    return {i: tuple(with_causes(i, finding) for finding in found[i]) for i in found}


def _is_suspect(finding: Finding) -> bool:
    return finding.verdict in (Verdict.WRONG, Verdict.DEVIATION)


def _wrong_aspects(findings: tuple[Finding, ...]) -> set[str]:
    return {f.aspect for f in findings if _is_suspect(f) and f.aspect != "figure"}


def _is_right_split(findings: tuple[Finding, ...]) -> bool:
    """Where anything else is wrong, another fault may have made the split right by chance."""
    choice = findings[0]
    is_right = choice.aspect == "split" and choice.verdict in (Verdict.BEST, Verdict.TIED)
    return is_right and not any(finding.verdict is Verdict.WRONG for finding in findings)


def refutes(layout: Layout, rules: Rules, found: Found, cause: Cause) -> bool:
    """Whether another tree of the same program has a right node that the cause would change."""
    try:
        if cause.kind == "fault":
            fits = dict(choice_faults(rules, layout.root.table)).get(cause.name)
            right = (i for i, findings in found.items() if _is_right_split(findings))
            return fits is not None and not all(fits(Scene(layout, i, rules)) for i in right)
        other = RULE_SETS[cause.name] if cause.kind == "rules" else _with(rules, cause)
        after = judge_nodes(layout, other, layout.walk())
    except VerifyError:
        return False
    return any(_wrong_aspects(after[i]) and not _wrong_aspects(found[i]) for i in after)


def _with(rules: Rules, convention: Cause) -> Rules:
    return replace(rules, **{convention.name: convention.value})  # type: ignore[arg-type]


def _affordable(layout: Layout, indices: list[int]) -> list[int]:
    chosen, cells = [], 0
    for index in indices[:MAX_EXPLAINED_CELLS]:
        size = (len(layout.sample(index).rows) + 5) * len(layout.root.table.attributes)
        if cells + size <= MAX_EXPLAINED_CELLS:
            chosen.append(index)
            cells += size
    return chosen


def _alternatives(layout: Layout, rules: Rules, deepest: int) -> Iterator[tuple[Cause, Rules]]:
    for rule in fields(Rules):
        current = getattr(rules, rule.name)
        values = _NUMBERS.get(rule.name, ())
        if rule.name == "max_depth" and deepest:
            values = (deepest, None)
        elif get_origin(rule.type) is Literal:
            values = tuple(value for value in get_args(rule.type) if value != "error")
        elif rule.type is bool:
            values = (not current,)
        for value in values if rule.name not in _UNTRIED else ():
            try:
                if value != current:
                    cause = Cause("convention", rule.name, value)
                    yield cause, _with(rules, cause)
            except VerifyError:
                continue  # the two conventions do not go together
    for name, other in RULE_SETS.items():
        if name != rules.name and other.cut_continuous and layout.tree.rules is None:
            yield Cause("rules", name), other


def _conventions(
    layout: Layout, rules: Rules, wrong: Mapping[int, set[str]], size: int
) -> Iterator[tuple[Cause, list[tuple[int, str]]]]:
    failing = [index for index, aspects in wrong.items() if aspects]
    deepest = max(layout.place(index).depth for index in wrong)
    seen: list[list[tuple[int, str]]] = []
    for cause, other in _alternatives(layout, rules, deepest):
        if trims(other) and (len(wrong) < size or layout.shortcut):
            continue
        try:
            # Most alternatives mend nothing, which the failing nodes alone can show.
            for indices in (wrong,) if trims(other) else (failing, wrong):
                found = judge_nodes(layout, other, indices)
                left = {i: _wrong_aspects(found[i]) for i in indices}
                mended = [(i, aspect) for i in failing if not left[i] for aspect in wrong[i]]
                if not mended or any(left[i] and not wrong[i] for i in indices):
                    break
            else:
                if cause.kind == "convention" or not any(set(mended) <= set(m) for m in seen):
                    seen.append(mended)
                    yield cause, mended
        except VerifyError:
            continue  # the table is not one that these rules take


def _faults(
    scenes: Mapping[int, Scene], found: Found, rules: Rules
) -> Iterator[tuple[Cause, list[tuple[int, str]]]]:
    choices = {i: found[i][0] for i in scenes if found[i][0].aspect in ("split", "leaf")}
    failing = [i for i, choice in choices.items() if choice.verdict is Verdict.WRONG]
    right = [i for i in choices if _is_right_split(found[i])]
    for name, fits in choice_faults(rules, next(iter(scenes.values())).layout.root.table):
        try:
            mended = [(i, str(choices[i].aspect)) for i in failing if fits(scenes[i])]
            if mended and all(fits(scenes[i]) for i in right):
                yield Cause("fault", name), mended
        except VerifyError:
            continue  # a limit stands in the way
