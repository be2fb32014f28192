"""Findings as plain sentences, which each format then escapes and lays out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from verify.checking import claims as said
from verify.checking.claims import Doubt, Subject, TableUse
from verify.checking.findings import Audit, Cause, Effect, Finding, Problem, Tally, Verdict, Why
from verify.exact import Exact, fraction_text
from verify.formulas.evaluation import value_of
from verify.reports.checking.names import Naming, formula_text, split_name
from verify.reports.formulas import Math, Names, boxes, by_value, chain, formula
from verify.reports.formulas.chains import rounded
from verify.trees.working import Working

_SHOWN_CAUSES = Why.MISCOUNT, Why.ARITHMETIC, Why.FOLLOWS, Why.REPEATS, Why.FILTERED
_PLACES = 6


def decimal(value: Exact, places: int = _PLACES) -> str:
    """Without trailing zeros where the value ends sooner."""
    rounded = value.round(places)
    return f"{rounded:f}".rstrip("0").removesuffix(".") if value == rounded else f"{rounded:f}"


def corrected_working(finding: Finding) -> Math | None:
    """The right value with the counts put in, to the places that the source uses."""
    working = finding.working
    if working is None or finding.basis != "data":
        return None
    places = min(max(len(finding.printed.rstrip("%").partition(".")[2]), 3), _PLACES)
    if isinstance(working, Working) and finding.subject:
        about = finding.subject
        name = Names().of(about.quantity, split_name(about), label=about.label)
        steps = chain(working, places=places, named=False, closed=False).steps
        return name + tuple(box for relation, step in steps for box in relation + step)
    return (
        formula(by_value(working, places + 1))
        + boxes.ABOUT
        + formula(rounded(value_of(working), places))
    )


def listed_results(audit: Audit, verdict: Verdict) -> list[Finding]:
    return [f for f in audit.findings if f.verdict is verdict and not f.term]


class Explaining(Naming):
    def headline(self, finding: Finding) -> str:
        slots = {"what": self.topic(finding), "right": self.right(finding)}
        if isinstance(finding.claim, said.Thresholds) and finding.expr is None:
            return self.words("lacks", **slots)
        if finding.route:
            route = self.words(f"routes.{finding.route}")
            return self.words("rounds to", printed=self.printed(finding), route=route, **slots)
        return self.words("should be", printed=self.printed(finding), **slots)

    def causes(self, finding: Finding) -> list[tuple[str, str]]:
        """Each cause with its label, which says whether it is shown or only likely."""
        return [
            (
                self.words("cause" if cause.why in _SHOWN_CAUSES else "likely cause"),
                self._cause(cause, finding),
            )
            for cause in finding.causes
        ]

    def _cause(self, cause: Cause, finding: Finding) -> str:
        words = self.words
        return words(
            f"causes.{cause.why}",
            tallies=words("clauses").join(self._tally(tally, finding) for tally in cause.tallies),
            places=self.places(finding.follows if cause.why is Why.REPEATS else finding.origins()),
            base=cause.base,
            other=cause.other and self.subject(cause.other),
            rules=cause.other and finding.subject and _changed_rules(cause.other, finding.subject),
            **_step_slots(cause),
        )

    def _tally(self, tally: Tally, finding: Finding) -> str:
        words = self.words
        counts = (
            words(
                ("class count", "class single", "class tally")[min(len(rows), 2)],
                count=fraction_text(count),
                label=label,
                rows=self.listed(rows),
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

    def effects(self, problem: Problem) -> list[str]:
        """Whether the tree changes."""
        if problem.effects:
            return list(dict.fromkeys(map(self._effect, problem.effects)))
        phrases = {True: "other choice", False: "no effect", None: "effect unknown"}
        return [self.words(phrases[problem.changes_tree])]

    def _effect(self, effect: Effect) -> str:
        tied = len(effect.in_truth) > 1
        return self.words(
            "changes" if effect.changes else "stays tied" if tied else "stays",
            split=self.at(self.words("the split"), effect.node),
            printed=self.listed(effect.as_printed),
            true=self.listed(effect.in_truth),
        )

    def notes(self, audit: Audit) -> Iterator[tuple[Finding, str]]:
        """What is right for a wrong reason, and what is unchecked but looks wrong."""
        for finding in audit.findings:
            if finding.suspicion:
                yield finding, self.suspicion(finding.suspicion)
        for finding in listed_results(audit, Verdict.CORRECT):
            if finding.follows:
                slots = {"what": self.topic(finding), "printed": self.printed(finding)}
                slots["places"] = self.places(finding.follows)
                for cause in finding.causes:
                    slots |= _step_slots(cause)
                yield finding, self.words("despite step" if finding.causes else "despite", **slots)

    def suspicion(self, error: Finding) -> str:
        slots = {"printed": self.printed(error), "right": self.right(error)}
        return self.words("suspect", what=self.topic(error), **slots)

    def total(self, audits: Sequence[Audit]) -> str:
        wrong = sum(bool(audit.problems) for audit in audits)
        empty = sum(not audit.checked for audit in audits)
        return self.words("total", files=len(audits), wrong=wrong, empty=empty)

    def title(self, audit: Audit, among_others: bool) -> str:
        file, title = audit.source.file, audit.source.title
        name = f"{title} ({file})" if title and among_others else title or file
        return self.words("title", name=name)

    def doubt(self, finding: Finding) -> str:
        return self.words(f"doubts.{finding.doubt or Doubt.MEANING}")

    def tables(self, audit: Audit) -> Iterator[str]:
        yield from dict.fromkeys(line for use in audit.source.tables for line in self._table(use))
        if audit.checked and not audit.source.tables:
            yield self.words("no table")

    def _table(self, use: TableUse) -> Iterable[str]:
        words = self.words
        phrase = "table copy" if use.origin == "printed" and use.book else f"table {use.origin}"
        place = use.place and words("line", lines=use.place.line)
        yield words(phrase, name=use.book or use.table.name, place=place, book=use.book)
        for cell in use.differences:
            place = words("line", lines=cell.place.line)
            yield words("cell", **{**vars(cell), "place": place})

    def outcome(self, audit: Audit) -> str:
        if not audit.problems:
            return self.words("clean" if audit.checked else "nothing")
        roots = sum(len(problem.roots) for problem in audit.problems)
        followers = audit.count(Verdict.WRONG) - roots
        phrase = "problems" if followers else "problems alone"
        return self.words(phrase, roots=roots, followers=followers)

    def coverage(self, audit: Audit) -> str:
        return self.words(
            "coverage",
            data=audit.checked["data"],
            arithmetic=audit.checked["arithmetic"],
            unchecked=audit.count(Verdict.UNCHECKED),
            rounding=audit.count(Verdict.ROUNDING),
        )


def _step_slots(cause: Cause) -> dict[str, str]:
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
