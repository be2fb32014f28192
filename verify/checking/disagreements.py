"""Where two sources print different figures for one quantity."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from verify.checking.digits import Figure
from verify.checking.findings import Audit, Finding
from verify.exact import exact


class Disagreement(NamedTuple):
    figures: tuple[tuple[str, Finding], ...]
    """Each source's name with each of its distinct figures."""


def disagreements(audits: Mapping[str, Audit]) -> list[Disagreement]:
    """Quantities are the same if they have one name and one exact value, whatever the table.

    So the gain of 色泽 is compared between watermelon 2.0 and 3.0, but not with that in 2.0a.
    """
    groups: dict[Hashable, dict[tuple[str, str], tuple[Figure, Finding]]] = {}
    for name, audit in audits.items():
        for finding in audit.findings:
            about, figure = finding.subject, finding.expr and Figure.of(finding.expr)
            if about and figure and not finding.term:
                target = about.setting.table.target.name
                key = target, about.quantity, about.node, about.attribute, finding.value
                groups.setdefault(key, {}).setdefault((name, figure.text), (figure, finding))
    return [
        Disagreement(tuple((name, finding) for (name, _), (_, finding) in group.items()))
        for group in groups.values()
        if any(
            one != other and _differ(group[one, a][0], group[other, b][0])
            for one, a in group
            for other, b in group
        )
    ]


def _differ(one: Figure, other: Figure) -> bool:
    """0.94 and 0.940 agree."""
    return not (one.is_rounded(exact(other.value)) or other.is_rounded(exact(one.value)))
