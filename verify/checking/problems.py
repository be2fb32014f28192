"""Grouping wrong findings: each mistake with all that follows from it, the gravest first."""

from collections.abc import Hashable, Mapping, Sequence

from verify.checking.claims import Choice, Drawing, Label, Path, Pruning
from verify.checking.findings import Effect, Finding, Problem, Why

SHAPING = Choice, Drawing, Label, Pruning
"""The claims that say what the tree is."""


class Origins:
    """The mistakes that errors go back to, found once for each however long their chains."""

    def __init__(self) -> None:
        self._found: dict[Finding, dict[Finding, None]] = {}

    def __call__(self, error: Finding) -> list[Finding]:
        """With itself, if it holds a mistake of its own."""
        found, pending = self._found, [error]
        while pending:
            finding = pending[-1]
            if waiting := [earlier for earlier in finding.follows if earlier not in found]:
                pending += waiting
                continue
            roots = {root: None for earlier in finding.follows for root in found[earlier]}
            is_own = finding.is_root or (finding.wrong and not roots)
            found[pending.pop()] = roots | {finding: None} if is_own else roots
        return list(found[error])


def group_problems(
    findings: Sequence[Finding], effects: Mapping[Finding, Sequence[Effect]]
) -> tuple[Problem, ...]:
    """`effects` are those of each finding that holds a mistake."""
    errors = [finding for finding in findings if finding.wrong]
    trace = Origins()
    origins = {error: [] if error in (found := trace(error)) else found for error in errors}
    roots: dict[Hashable, list[Finding]] = {}
    first_said: dict[Hashable, Finding] = {}
    miscounts: dict[Path, Finding] = {}
    for error in errors:
        first = first_said.setdefault(_statement(error), error)
        if isinstance(error.claim, Label):
            first = miscounts.get(error.claim.node, first)
        if first is not error:
            origins[error] = origins[error] or origins[first] or [first]
        elif not origins[error]:
            roots.setdefault(_act(error), []).append(error)
            if (node := miscounted_node(error)) is not None:
                miscounts.setdefault(node, error)

    act_of = {root: act for act, group in roots.items() for root in group}
    consequences: dict[Hashable, dict[Finding, None]] = {act: {} for act in roots}
    for error in errors:
        causes = origins[error]
        if isinstance(error.claim, Choice | Drawing):
            # A score may hold further mistakes, which do not decide the choice.
            causes = [c for c in causes if any(e.changes for e in effects.get(c, ()))] or causes
        for act in (act_of[cause] for cause in causes if cause in act_of):
            consequences[act][error] = None
    problems = [_problem(group, list(consequences[act]), effects) for act, group in roots.items()]
    return tuple(sorted(problems, key=_gravity, reverse=True))


def miscounted_node(error: Finding) -> Path | None:
    if isinstance(error.claim, Label):
        return None
    tallies = (t for cause in error.causes if cause.why is Why.MISCOUNT for t in cause.tallies)
    return next((tuple(c for c in t.node if c.operator != "known") for t in tallies), None)


def _act(error: Finding) -> Hashable:
    """The miscounts of one split's branches are one mistake, and so are one working's slips."""
    if node := miscounted_node(error):
        return node[:-1], node[-1].attribute
    return id(error.claim) if node is None else node


def _statement(error: Finding) -> Hashable:
    """Equal for two findings that say the same wrong thing, of which the second only repeats."""
    claim, about = error.claim, error.subject
    if isinstance(claim, Choice):
        return claim.setting.rules, claim.node, frozenset(claim.attributes)
    if isinstance(claim, Drawing):
        return claim.setting.rules, error.at, frozenset([error.printed])
    if isinstance(claim, Label):
        return claim.setting.rules, claim.node, claim.label
    if about and error.printed and error.place.line:
        what = about.quantity, about.node, about.attribute, about.label
        return error.place.line, what, error.printed, error.right
    return error


def _problem(
    roots: list[Finding], consequences: list[Finding], effects: Mapping[Finding, Sequence[Effect]]
) -> Problem:
    errors = [*roots, *consequences]
    own = tuple(dict.fromkeys(effect for root in roots for effect in effects.get(root, ())))
    changes: bool | None = any(isinstance(error.claim, SHAPING) for error in errors)
    changes = changes or any(effect.changes for effect in own)
    stands = all(error.term for error in errors) and any(
        cause.why is Why.WORKING for root in roots for cause in root.causes
    )
    if not changes and not stands and roots[0].basis != "data":
        changes = None
    return Problem(tuple(roots), tuple(consequences), own, changes)


def _gravity(problem: Problem) -> tuple[bool, int]:
    results = sum(not error.term for error in (*problem.roots[:1], *problem.consequences))
    return bool(problem.changes_tree), results
