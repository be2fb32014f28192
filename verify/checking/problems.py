"""Grouping wrong findings: each mistake with all that follows from it."""

from collections.abc import Mapping, Sequence

from verify.checking.claims import Choice
from verify.checking.findings import Effect, Finding, Problem


def group_problems(
    findings: Sequence[Finding], effects: Mapping[Finding, Effect]
) -> tuple[Problem, ...]:
    """Findings belong together if one rests on the other, or if they stand in one claim."""
    errors = [finding for finding in findings if finding.wrong]
    leader: dict[int, int] = {}

    def find(key: int) -> int:
        while (above := leader.get(key, key)) != key:
            leader[key] = leader.get(above, above)
            key = above
        return key

    for finding in errors:
        # A choice would join the separate mistakes in every attribute's score.
        causes = finding.follows[-1:] if isinstance(finding.claim, Choice) else finding.follows
        for cause in causes:
            leader[find(id(finding.claim))] = find(id(cause.claim))
    groups: dict[int, list[Finding]] = {}
    for finding in errors:
        groups.setdefault(find(id(finding.claim)), []).append(finding)
    return tuple(
        Problem(
            tuple(finding for finding in group if finding.is_root),
            tuple(finding for finding in group if not finding.is_root),
            tuple(dict.fromkeys(effects[finding] for finding in group if finding in effects)),
        )
        for group in groups.values()
    )
