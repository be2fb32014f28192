"""One finding as plain sentences, which each format then escapes and lays out."""

from dataclasses import fields

from verify.checking import claims as said
from verify.checking.claims import Doubt, Subject
from verify.checking.definitions import Definition
from verify.checking.findings import Cause, Finding, Tally, Why
from verify.exact import Exact, fraction_text
from verify.formulas.evaluation import value_of
from verify.formulas.syntax import Number
from verify.reports.checking.names import Naming, formula_text, setting_of, split_name
from verify.reports.formulas import Math, Names, boxes, by_value, chain, formula
from verify.reports.formulas.chains import rounded
from verify.trees.quantities import IMPURITIES
from verify.trees.terms import Working

_SHOWN_CAUSES = {
    *(Why.MISCOUNT, Why.ARITHMETIC, Why.FOLLOWS, Why.REPEATS, Why.FILTERED),
    *(Why.WORKING, Why.IMPOSSIBLE, Why.CHANGED, Why.SHARES, Why.DEFINITION),
    *(Why.BRANCHES, Why.NO_SPLIT, Why.QUESTIONED, Why.MALFORMED, Why.OUTSCORED, Why.COARSE),
    *(Why.NO_NODE, Why.OUTPUT),
}
"""The source shows these. The others only reproduce the figure."""
_CITING_CAUSES = Why.CHANGED, Why.BRANCHES, Why.QUESTIONED, Why.OUTSCORED, Why.OUTPUT
_IN_WORDS = said.Choice, said.Label, said.Drawing, said.Predicted, said.Pruning, said.Candidates
_PLACES = 6
_MAX_EXACT = 100
"""A longer closed form tells a reader nothing."""


def decimal(value: Exact, places: int = _PLACES) -> str:
    """Without trailing zeros where the value ends sooner."""
    rounded = value.round(places)
    return f"{rounded:f}".rstrip("0").removesuffix(".") if value == rounded else f"{rounded:f}"


def closed_form(finding: Finding) -> str | None:
    """The exact value with its digits, if it is more than they show."""
    if (value := finding.value) is None or finding.basis == "arithmetic":
        return None
    closed, digits = str(value), decimal(value)
    if closed == digits or len(closed) > _MAX_EXACT:
        return None
    return f"{closed} {'=' if value == value.round(_PLACES) else '≈'} {digits}"


def corrected_working(finding: Finding) -> Math | None:
    """The right value with the counts put in, to the places that the source uses."""
    working = finding.working
    if working is None or finding.basis == "arithmetic" or not finding.right:
        return None
    if isinstance(working, Number):
        return None  # A count has no working.
    places = min(max(len(finding.printed.rstrip("%").partition(".")[2]), 3), _PLACES)
    if isinstance(working, Working) and (finding.subject or finding.quantity):
        about = finding.subject
        split, label = (split_name(about), about.label) if about else (None, None)
        name = Names().of(about.quantity if about else working.quantity, split, label=label)
        steps = chain(working, places=places, named=False, closed=False).steps
        return name + tuple(box for relation, step in steps for box in relation + step)
    return (
        formula(by_value(working, places + 1))
        + boxes.ABOUT
        + formula(rounded(value_of(working), places))
    )


def code_of(finding: Finding) -> str:
    if finding.causes:
        return finding.causes[0].why.value
    return "value" if finding.expr else "statement"


class Explaining(Naming):
    def labelled(self, label: str, text: str) -> str:
        return self.words("labelled", label=label, text=text)

    def headline(self, finding: Finding) -> str:
        """For a finding that is wrong, or differs by rounding."""
        claim, right = finding.claim, self.right(finding)
        slots = {"what": self.topic(finding), "printed": self.printed(finding), "right": right}
        if isinstance(claim, said.Thresholds) and finding.expr is None:
            return self.words("lacks", **slots)
        if finding.route:
            return self.words("rounds to", route=self.words(f"routes.{finding.route}"), **slots)
        if isinstance(claim, said.Choice) and finding.right:
            if len(claim.attributes) > 1:
                others = (name for name in claim.attributes if name not in finding.right)
                slots["printed"] = self.words("either").join(others)
            slots["right"] = self.words("either").join(finding.right)
            return self.words("should choose", node=self.node(claim.node), **slots)
        phrase = "should say" if isinstance(claim, _IN_WORDS) else "should be"
        return self.words(phrase if right else "cannot be", **slots)

    def question(self, finding: Finding) -> str:
        """With the assumption, and the value that would be right."""
        error = finding.suspicion
        assert error is not None
        printed, right = self.printed(error), self.right(error)
        if isinstance(error.claim, Definition):
            quantity = self.words(f"quantities.{error.claim.quantity}")
            return self.words("questions.definition", printed=printed, what=quantity, right=right)
        # Where its subject is in doubt too, that is the assumption to name.
        is_coarse = code_of(error) == Why.COARSE and not (error.subject and error.claim.doubt)
        if error.earlier or is_coarse or code_of(error) in (Why.NO_SPLIT, Why.NO_NODE):
            phrase = f"questions.{error.causes[0].why}{'' if right else ' open'}"
            return self.words(phrase, printed=printed, right=right)
        is_read = error.basis != "arithmetic"
        if (
            not is_read
            and right
            and (origins := error.origins())
            and origins[0].claim is not error.claim
        ):
            places = self.places(origins)
            return self.words("questions.follows", printed=printed, places=places, right=right)
        phrase = "if it is" if is_read else "as written"
        if isinstance(error.claim, _IN_WORDS):
            phrase = "if it says"
        return self.words(
            f"questions.{phrase}" if right else f"questions.{'misfit' if is_read else 'odd'}",
            printed=printed,
            what=self.topic(error),
            right=right,
        )

    def despite(self, finding: Finding) -> str:
        """For a finding that is right although what it rests on is not."""
        steps = [slots for cause in finding.causes if (slots := step_slots(cause))]
        return self.words(
            "despite step" if steps else "despite",
            what=self.topic(finding),
            printed=self.printed(finding),
            places=self.places(finding.origins() or finding.follows),
            **(steps[0] if steps else {}),
        )

    def doubt(self, finding: Finding) -> str:
        return self.words(f"doubts.{finding.doubt or Doubt.MEANING}")

    def causes(self, finding: Finding, without: Why | None = None) -> list[tuple[str, str]]:
        """Each cause with its label, which says whether it is shown or only likely."""
        return [
            (
                self.words("labels.cause" if cause.why in _SHOWN_CAUSES else "labels.likely cause"),
                self._cause(cause, finding),
            )
            for cause in finding.causes
            if cause.why is not without
        ]

    def _cause(self, cause: Cause, finding: Finding) -> str:
        if cause.why is Why.DEFINITION:
            return self._counterexample(cause, finding)
        words = self.words
        places = self.places(finding.follows if cause.why is Why.REPEATS else finding.origins())
        if cause.why in _CITING_CAUSES and finding.earlier:
            places = self.lines([finding.earlier.line])
        if cause.why is Why.BRANCHES:
            *branches, node = finding.counts
            counts = {"branches": self.tallies(branches), "node": self.tallies([node])}
            return words(f"causes.{cause.why}", places=places, **counts)
        return words(
            f"causes.{cause.why}",
            tallies=words("clauses").join(self._tally(tally, finding) for tally in cause.tallies),
            places=places,
            base=cause.base,
            other=cause.other and self.subject(cause.other),
            rules=cause.other and finding.subject and _changed_rules(cause.other, finding.subject),
            step=cause.step and formula_text(cause.step),
            gives=None if cause.gives is None else decimal(cause.gives, 4),
        )

    def _counterexample(self, cause: Cause, finding: Finding) -> str:
        assert cause.gives is not None
        assert finding.value is not None
        counts, phrase = finding.counts, "branch counts"
        if finding.quantity in IMPURITIES:
            counts, phrase = (tuple(map(sum, zip(*counts, strict=True))),), "class counts"
        return self.words(
            f"causes.{cause.why}",
            counts=self.words(phrase, counts=self.tallies(counts)),
            gives=decimal(cause.gives, 4),
            value=decimal(finding.value, 4),
        )

    def _tally(self, tally: Tally, finding: Finding) -> str:
        words = self.words
        counts = (
            words(
                "class tally" if rows else "class count",
                count=fraction_text(count),
                label=label,
                rows=self.listed(rows),
                n=len(rows),
            )
            for label, count, rows in zip(tally.labels, tally.counts, tally.rows, strict=True)
        )
        stated = (
            words("class count", count=fraction_text(count), label=label)
            for label, count in zip(tally.labels, tally.stated or (), strict=False)
        )
        return words(
            "tally stated" if tally.stated and finding.expr else "tally",
            node=self.node(tally.node),
            counts=self.listed(counts),
            stated=self.listed(stated),
        )

    def evidence(self, finding: Finding) -> str | None:
        """What decides a choice, a pruning step or an accuracy."""
        words = self.words
        if isinstance(finding.claim, said.Pruning) and finding.scores:
            return words("accuracies", **{name: str(value) for name, value in finding.scores})
        if finding.scores:
            scores = (f"{name} {decimal(value, 4)}" for name, value in finding.scores)
            return words("scores", scores=self.listed(scores))
        return None if finding.rows is None else words("rows right", rows=self.listed(finding.rows))

    def details(self, finding: Finding, without: Why | None = None) -> list[tuple[str, str]]:
        """Its causes and evidence, each with a label."""
        evidence = self.evidence(finding)
        shown = [(self.words("labels.evidence"), evidence)] if evidence else []
        return [*self.causes(finding, without), *shown]

    def question_details(self, question: Finding) -> list[tuple[str, str]]:
        """Where it would go back to a term of its own working, that term is the cause."""
        error = question.suspicion or question
        origins = error.origins()
        if not origins or any(origin.place.line != error.place.line for origin in origins):
            return self.details(error)
        label = self.words("labels.likely cause")
        terms = [(label, self.headline(origin)) for origin in origins]
        causes = [cause for origin in origins for cause in self.causes(origin)]
        # A working writes each share twice.
        return list(dict.fromkeys((*terms, *causes, *self.details(error, Why.FOLLOWS))))

    def proof(self, finding: Finding, *others: Finding) -> str:
        """What an accusation rests on. The others have the same kind of proof."""
        errors = (finding, *others)
        lines = {line for error in errors if error.proof for line in error.proof.lines}
        if finding.basis == "counts":
            lines = lines - {error.place.line for error in errors} or lines
        places = self.lines(lines) if lines else self.places(errors)
        return self.words(f"proofs.{finding.basis}", table=self._table_of(finding), places=places)

    def _table_of(self, finding: Finding) -> str:
        setting = setting_of(finding)
        if setting is None:
            return self.words("proofs.the table")
        uses = [use for use in self.source.tables if use.table is setting.table]
        uses += [use for use in self.source.tables if use.table.name == setting.table.name]
        if uses and uses[0].origin == "printed" and uses[0].place:
            return self.words("proofs.printed", place=self.lines([uses[0].place.line]))
        is_assumed = bool(uses) and uses[0].origin == "recognised"
        return self.words(
            "proofs.assumed" if is_assumed else "proofs.named", name=setting.table.name
        )


def step_slots(cause: Cause) -> dict[str, str]:
    if cause.step is None or cause.gives is None:
        return {}
    return {"step": formula_text(cause.step), "gives": decimal(cause.gives, 4)}


def _changed_rules(other: Subject, own: Subject) -> str:
    theirs, mine = other.setting.rules, own.setting.rules
    return ", ".join(
        f"{rule.name} = {getattr(theirs, rule.name)}"
        for rule in fields(theirs)
        if getattr(theirs, rule.name) != getattr(mine, rule.name)
    )
