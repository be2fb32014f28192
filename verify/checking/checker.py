"""From a source's claims to findings."""

from dataclasses import replace

from verify.checking import claims as said
from verify.checking import statements, tree_statements
from verify.checking.arithmetic import question
from verify.checking.calculations import check_calculation, unchecked
from verify.checking.claims import Claim, Doubt, Source
from verify.checking.definitions import Definition, check_definition
from verify.checking.effects import Rankings
from verify.checking.findings import Audit, Cause, Finding, Route, Verdict, Why
from verify.checking.hindsight import with_matters_asked_once, with_sources_questioned
from verify.checking.ledger import Ledger
from verify.checking.locator import Locator, Spot, by_hand, for_task, known_rows_only
from verify.checking.problems import group_problems
from verify.checking.stages import Stages
from verify.checking.truth import Truths
from verify.errors import LimitError, VerifyError


def check_source(source: Source) -> Audit:
    checker = _Checker(source)
    findings = [finding for claim in source.claims for finding in checker.check(claim)]
    rankings = Rankings(checker.ledger, checker.locator)
    for index, finding in enumerate(findings):
        claim = finding.claim
        if isinstance(claim, said.Choice) and finding.verdict is not Verdict.UNCHECKED:
            findings[index] = rankings.link(
                finding, checker.locator.spot(claim.setting, claim.node)
            )
    if source.text is not None:
        findings = with_matters_asked_once(with_sources_questioned(findings))
        findings.sort(key=lambda finding: finding.place)
    return Audit(source, tuple(findings), group_problems(findings, rankings.effects))


class _Checker:
    def __init__(self, source: Source) -> None:
        self.locator, self.ledger = Locator(), Ledger(is_post=source.text is not None)
        self._stages = Stages(self.locator, source.claims)
        self._truths = Truths(self.locator, self._stages)

    def check(self, claim: Claim) -> list[Finding]:
        if isinstance(claim, Definition):
            return [check_definition(claim)]
        if isinstance(claim, said.Outscored) and claim.doubt is not Doubt.SILENCED:
            return [_outscored(claim)]
        if claim.doubt is Doubt.SILENCED or isinstance(claim, said.Unchecked):
            return [_unchecked(claim, Doubt.MEANING)]
        try:
            if isinstance(claim, said.Calculation):
                return self._check_calculation(claim)
            findings = self._check_statement(claim)
        except VerifyError as error:
            return [
                _unchecked(claim, Doubt.LIMIT if isinstance(error, LimitError) else Doubt.UNDEFINED)
            ]
        return [_withheld(f) if f.wrong and claim.doubt else f for f in findings]

    def _check_calculation(self, claim: said.Calculation) -> list[Finding]:
        """Boosting is worked by hand with rounded leaves, and what comes of that is no mistake."""
        about = claim.subject
        carried = [replace(about, setting=s) for s in by_hand(about.setting)] if about else []
        exactly = check_calculation(claim, self._truths, Ledger()) if carried else []
        for subject in carried if any(f.wrong or f.suspicion for f in exactly) else ():
            found = check_calculation(replace(claim, subject=subject), self._truths, Ledger())
            if all(f.basis == "data" and not f.wrong and not f.doubt for f in found):
                true = {f.expr: f.suspicion or f for f in exactly}
                return [_as_carried(true.get(finding.expr, finding), claim) for finding in found]
        return check_calculation(claim, self._truths, self.ledger)

    def _check_statement(self, claim: Claim) -> list[Finding]:
        stages = self._stages
        if isinstance(claim, said.NodeClaim | said.TreeClaim) and _names_classes(claim):
            claim = replace(claim, setting=for_task(claim.setting, regression=False))
        match claim:
            case said.Pruning():
                return [tree_statements.check_pruning(claim, stages)]
            case said.Drawing():
                return tree_statements.check_drawing(claim, stages)
            case said.RightRows():
                return [tree_statements.check_right_rows(claim, stages)]
            case said.Confusion():
                return [tree_statements.check_confusion(claim, stages)]
            case said.Predicted():
                return [tree_statements.check_prediction(claim, stages, self.locator)]
        assert isinstance(claim, said.NodeClaim)
        spot = self.locator.spot(claim.setting, claim.node)
        match claim:
            case said.Counts():
                return [self._check_counts(claim, spot)]
            case said.Rows():
                return [statements.check_rows(claim, spot)]
            case said.Values():
                return [statements.check_values(claim, spot)]
            case said.Thresholds():
                return statements.check_thresholds(claim, spot)
            case said.Candidates():
                return [statements.check_candidates(claim, spot, self.locator)]
            case said.Label():
                return [statements.check_label(claim, spot)]
        assert isinstance(claim, said.Choice)
        return [statements.check_choice(claim, spot, self.locator)]

    def _check_counts(self, claim: said.Counts, spot: Spot) -> Finding:
        # Counts in doubt must not be taken for the cause of anything.
        finding = statements.check_counts(claim, spot, Ledger() if claim.doubt else self.ledger)
        if finding.wrong and (node := known_rows_only(claim.node)):
            known = self.locator.spot(claim.setting, node)
            if not statements.check_counts(claim, known, Ledger()).wrong:
                return replace(finding, causes=(Cause(Why.KNOWN_ONLY),))
        return finding


def _names_classes(claim: Claim) -> bool:
    return (
        isinstance(claim, said.RightRows | said.Confusion)
        or (isinstance(claim, said.Counts) and bool(claim.counts))
        or (isinstance(claim, said.Rows) and claim.label is not None)
    )


def _unchecked(claim: Claim, doubt: Doubt) -> Finding:
    if isinstance(claim, said.Calculation):
        return unchecked(claim, doubt)
    return Finding(
        claim=claim,
        place=claim.place,
        verdict=Verdict.UNCHECKED,
        printed=getattr(claim, "printed", ""),
        doubt=claim.doubt or doubt,
    )


def _outscored(claim: said.Outscored) -> Finding:
    wrong = Finding(
        claim=claim,
        place=claim.place,
        verdict=Verdict.WRONG,
        basis="arithmetic",
        printed=claim.printed,
        causes=(Cause(Why.OUTSCORED),),
        earlier=claim.by,
    )
    return question(wrong, claim.doubt or Doubt.MEANING)


def _as_carried(finding: Finding, claim: Claim) -> Finding:
    if finding.verdict is Verdict.CORRECT:
        return replace(finding, claim=claim)
    excused = replace(finding, verdict=Verdict.ROUNDING, route=Route.CARRIED, claim=claim)
    return replace(excused, causes=(), follows=(), edits=())


def _withheld(finding: Finding) -> Finding:
    """A mismatch under a reading that is only a guess."""
    is_asked = finding.claim.is_likely and finding.claim.doubt is not Doubt.DAMAGED
    return replace(
        _unchecked(finding.claim, Doubt.MEANING),
        place=finding.place,
        printed=finding.printed,
        expr=finding.expr,
        suspicion=replace(finding, edits=()) if is_asked else None,
    )
