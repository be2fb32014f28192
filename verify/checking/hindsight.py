"""What the findings show of one another, once all are made."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from verify.checking.arithmetic import question
from verify.checking.claims import Doubt
from verify.checking.digits import Figure
from verify.checking.findings import Finding, Verdict, Why
from verify.formulas.syntax import Number, Place
from verify.trees.quantities import Quantity

_BRANCHES = 5
"""A split's working takes up the results just before it, one for each branch."""
_ASKED_OF_A_MATTER = 3
"""An impurity, its split's weighted sum and the gain."""


def with_sources_questioned(findings: Sequence[Finding]) -> list[Finding]:
    """A term that the table proves wrong tells what the result with its digits was meant to be,
    where nothing had tied that result to a node."""
    revised, recent = list(findings), deque[int](maxlen=_BRANCHES)
    for index, finding in enumerate(findings):
        if not finding.term:
            recent.extendleft([index] * isinstance(finding.expr, Number))
        elif _is_a_new_error(finding):
            sources = [at for at in recent if revised[at].printed == finding.printed]
            if sources and _is_untied(source := revised[sources[0]]):
                error = replace(finding, claim=source.claim, place=source.place, expr=source.expr)
                revised[sources[0]] = question(replace(error, term=False), Doubt.NODE)
    return revised


def with_matters_asked_once(findings: Sequence[Finding]) -> list[Finding]:
    """Three figures that a table in doubt does not give are one matter: the post has turned to
    other rows, or has not. So are a question and all that rests on it."""
    tables = list(_tables_in_doubt(findings))
    doubted = Counter(tables)
    sources: dict[Place, Hashable] = {}
    room: dict[Hashable, int] = {}
    revised = []
    for finding, table in zip(findings, tables, strict=True):
        if (error := finding.suspicion) and not finding.term:
            is_spread = error.earlier and error.causes[0].why is Why.QUESTIONED
            matter = sources.get(error.earlier) if error.earlier and is_spread else None
            matter = matter or (table if table and doubted[table] > 2 else finding.place)
            sources[finding.place] = matter
            room[matter] = room.get(matter, 1 if matter == table else _ASKED_OF_A_MATTER) - 1
            finding = finding if room[matter] >= 0 else replace(finding, suspicion=None)
        revised.append(finding)
    return revised


def _tables_in_doubt(findings: Sequence[Finding]) -> Iterator[Hashable]:
    """For each question about one, its name and how many right scores it has had so far."""
    right: Counter[str] = Counter()
    for finding in findings:
        about = None if finding.term else (finding.suspicion or finding).subject
        name = about.setting.table.name if about else ""
        is_right = finding.verdict in (Verdict.CORRECT, Verdict.ROUNDING)
        is_score = about and about.attribute and about.quantity is not Quantity.THRESHOLD
        right[name] += bool(is_score and is_right)
        is_doubted = about and finding.is_question and finding.doubt is Doubt.NO_TABLE
        yield (name, right[name]) if is_doubted else None


def _is_a_new_error(term: Finding) -> bool:
    is_telling = isinstance(term.expr, Number) and Figure(term.expr).significant > 1
    is_new = all(error.claim.place == term.claim.place for error in term.follows)
    return term.wrong and term.subject is not None and is_new and is_telling


def _is_untied(result: Finding) -> bool:
    is_open = result.subject is None and result.claim.doubt is not Doubt.SILENCED
    return is_open and not (result.wrong or result.is_question)
