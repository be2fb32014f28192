"""What the findings show of one another, once all are made."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from verify.checking.arithmetic import question
from verify.checking.claims import Calculation, Doubt
from verify.checking.digits import Figure
from verify.checking.findings import Finding
from verify.formulas.syntax import Number

_BRANCHES = 5
"""A split's working takes up the results just before it, one for each branch."""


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


def with_lists_asked_once(findings: Sequence[Finding]) -> list[Finding]:
    """Three lone figures in a row that a table in doubt does not give are one matter: the post
    has turned to other rows, or has not."""

    def is_doubted(finding: Finding) -> bool:
        is_lone = isinstance(finding.claim, Calculation) and not finding.claim.steps[1:]
        return is_lone and finding.is_question and finding.doubt is Doubt.NO_TABLE

    revised: list[Finding] = []
    for doubted, run in groupby(findings, is_doubted):
        first, *others = run
        is_a_list = doubted and others[1:]
        revised += first, *(replace(f, suspicion=None) if is_a_list else f for f in others)
    return revised


def _is_a_new_error(term: Finding) -> bool:
    is_telling = isinstance(term.expr, Number) and Figure(term.expr).significant > 1
    is_new = all(error.claim.place == term.claim.place for error in term.follows)
    return term.wrong and term.subject is not None and is_new and is_telling


def _is_untied(result: Finding) -> bool:
    is_open = result.subject is None and result.claim.doubt is not Doubt.SILENCED
    return is_open and not (result.wrong or result.is_question)
