"""One source's audit in the order that a reader wants it: the tree, the mistakes, the questions.

Every format counts from here, so they all count alike.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from verify.checking import claims as said
from verify.checking.claims import TableUse
from verify.checking.findings import Audit, Basis, Effect, Finding, Problem, Verdict, Why
from verify.checking.problems import SHAPING, miscounted_node
from verify.reports.checking.explanations import Explaining, step_slots
from verify.reports.checking.names import node_of

_MAX_CHANGES = 2
"""Named in the first sentence."""
_MAX_PLACES = 4
"""In a cell of the table of mistakes."""
BASES: tuple[Basis, ...] = "data", "counts", "arithmetic"


class Mistake(NamedTuple):
    number: int
    problem: Problem
    roots: tuple[Finding, ...]
    consequences: tuple[Finding, ...]
    """A wrong result stands for the wrong terms of its working."""


class Review(Explaining):
    def __init__(self, audit: Audit, lang: str) -> None:
        super().__init__(audit.source, lang)
        self.audit = audit

    def _distinct(self, findings: Iterable[Finding]) -> list[Finding]:
        """A sentence that says a thing twice is listed once."""
        found: dict[Hashable, Finding] = {}
        for finding in findings:
            error = finding.suspicion or finding
            place = finding.place.line or finding.claim.where
            about = self.topic(error), self.printed(error).casefold(), error.right, error.doubt
            found.setdefault((place, *about), finding)
        return list(found.values())

    @cached_property
    def _results(self) -> dict[int, Finding]:
        return {id(finding.claim): finding for finding in self.audit.findings if not finding.term}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        mistakes = []
        for number, problem in enumerate(self.audit.problems, 1):
            roots = self._distinct(problem.roots)
            following = [
                finding
                for finding in problem.consequences
                if not (finding.term and self._results.get(id(finding.claim), finding).wrong)
                or id(finding.claim) not in self._results
            ]
            consequences = self._distinct([*roots, *following])[len(roots) :]
            mistakes.append(Mistake(number, problem, tuple(roots), tuple(consequences)))
        return mistakes

    @cached_property
    def consequences(self) -> dict[Finding, list[int]]:
        """Each finding that only follows, with the numbers of the mistakes that it follows from."""
        found: dict[Finding, list[int]] = {}
        for mistake in self.mistakes:
            for finding in mistake.consequences:
                found.setdefault(finding, []).append(mistake.number)
        return found

    @cached_property
    def questions(self) -> list[Finding]:
        return self._distinct(finding for finding in self.audit.findings if finding.is_question)

    @cached_property
    def rounded(self) -> list[Finding]:
        return self._distinct(finding for finding in self.audit.findings if finding.route)

    @cached_property
    def unchecked(self) -> list[Finding]:
        """Without the questions."""
        findings = (f for f in self.audit.findings if f.verdict is Verdict.UNCHECKED)
        return self._distinct(finding for finding in findings if not finding.is_question)

    @cached_property
    def passed(self) -> list[Finding]:
        findings = (f for f in self.audit.findings if f.verdict is Verdict.CORRECT)
        return self._distinct(finding for finding in findings if not finding.term)

    @cached_property
    def right_by_luck(self) -> list[Finding]:
        """Right results that rest on a mistake, unless that mistake's own line says as much."""
        standing = {self.standing_result(mistake) for mistake in self.mistakes}
        slips = {root.expr for mistake in self.mistakes for root in mistake.roots}
        return self._distinct(
            finding
            for finding in self.passed
            if finding.follows
            if finding not in standing
            or any(c.step and slips.isdisjoint(c.step.walk()) for c in finding.causes)
        )

    @property
    def changes_tree(self) -> bool | None:
        changes = {problem.changes_tree for problem in self.audit.problems}
        return True if True in changes else None if None in changes else False

    @cached_property
    def _root_choices(self) -> list[Finding]:
        return [
            finding
            for finding in self.audit.findings
            if isinstance(finding.claim, said.Choice | said.Drawing) and node_of(finding) == ()
        ]

    @property
    def chosen_root(self) -> tuple[str, ...]:
        """The gravest choice there or else the last, as a text may name a runner-up first."""
        judged = (f for f in self._root_choices if f.is_question or not f.doubt)
        claims = (f.claim for f in sorted(judged, key=lambda f: (f.wrong, f.is_question)))
        return [(), *(claim.attributes for claim in claims if isinstance(claim, said.Choice))][-1]

    @cached_property
    def root_choice(self) -> Literal["right", "wrong", "questioned", "not found"]:
        choices = self._root_choices
        if any(finding.wrong for finding in choices):
            return "wrong"
        if any(finding.is_question for finding in choices):
            return "questioned"
        return "right" if any(f.verdict is Verdict.CORRECT for f in choices) else "not found"

    # The whole

    def title(self, among_others: bool) -> str:
        file, title = self.source.file, self.source.title
        return self.words("title", name=file if among_others else title or file)

    def answer(self) -> list[str]:
        """What matters most, in a sentence or two."""
        return [self._tree(), self.outcome()] if self.mistakes else [self.outcome()]

    def outcome(self) -> str:
        words, asked = self.words, len(self.questions)
        if self.mistakes:
            n, following = len(self.mistakes), len(self.consequences)
            counted = words("answers.followed" if following else "answers.alone", n=n, m=following)
            return self.joined(
                [counted, words("answers.also asked", n=asked)] if asked else [counted]
            )
        if asked:
            return words("answers.asked", n=asked)
        if checked := self.audit.checked.total():
            left = len(self.unchecked)
            return words("answers.clean in part" if left else "answers.clean", n=checked, m=left)
        return words("answers.nothing" if self.source.tables else "answers.nothing without table")

    def joined(self, sentences: Iterable[str]) -> str:
        return self.words("sentence space").join(sentences)

    def _tree(self) -> str:
        words = self.words
        if self.changes_tree is None:
            unknown = sum(problem.changes_tree is None for problem in self.audit.problems)
            return words("answers.unknown" if self.source.tables else "answers.no table", n=unknown)
        if not self.changes_tree:
            return words("answers.stays", n=len(self.mistakes))
        changes = list(dict.fromkeys(c for m in self.mistakes for c in self._changes(m.problem)))
        if len(changes) > _MAX_CHANGES:
            changes[_MAX_CHANGES:] = [words("answers.more changes", n=len(changes) - _MAX_CHANGES)]
        return words("answers.changes", changes=words("clauses").join(changes))

    def _changes(self, problem: Problem) -> Iterator[str]:
        errors = [
            f for f in (*problem.roots, *problem.consequences) if isinstance(f.claim, SHAPING)
        ]
        for error in errors:
            if isinstance(claim := error.claim, said.Choice) and error.right:
                yield self._split_change(claim.node, claim.attributes, error.right)
            else:
                yield self.headline(error)
        for effect in problem.effects:
            if effect.changes and not any(isinstance(f.claim, said.Choice) for f in errors):
                yield self._split_change(effect.node, effect.as_printed, effect.in_truth)

    def _split_change(self, node: said.Path, printed: Iterable[str], true: tuple[str, ...]) -> str:
        either = self.words("either").join
        others = [name for name in printed if name not in true]
        return self.words(
            "answers.split", node=self.node(node), true=either(true), printed=either(others)
        )

    def coverage(self) -> str:
        words, checked = self.words, self.audit.checked
        parts = [words(f"coverage.{basis}", n=checked[basis]) for basis in BASES if checked[basis]]
        sentences = [words("coverage.checked", parts=words("comma").join(parts))] if parts else []
        if self.unchecked:
            sentences.append(words("coverage.unchecked", n=len(self.unchecked)))
        return self.joined(sentences)

    def tables(self, *, apart: bool = False) -> list[str]:
        """Unless `apart`, tables that were found in the same way share a sentence."""
        words, uses = self.words, self.source.tables
        if self.audit.checked and not uses:
            return [words("tables.counts" if self.audit.checked["counts"] else "tables.none")]
        lines = (line for use in uses for line in self._table(use, [use] if apart else uses))
        return list(dict.fromkeys(lines))

    def _table(self, use: TableUse, among: Iterable[TableUse]) -> Iterable[str]:
        words = self.words
        phrase = "copy" if use.origin == "printed" and use.book else use.origin
        alike = [
            other
            for other in among
            if other.origin == use.origin and (phrase == "recognised" or other.book == use.book)
        ]
        names = list(dict.fromkeys(other.book or other.table.name for other in alike))
        lines = {other.place.line for other in alike if other.place}
        n = len(lines) if use.origin == "printed" else len(names)
        slots = {"name": self.listed(names), "place": self.lines(lines), "book": use.book}
        yield words(f"tables.{phrase}", n=n, **slots)
        for cell in use.differences:
            yield words("tables.cell", **vars(cell) | {"place": self.lines([cell.place.line])})

    def unchecked_groups(self) -> list[str]:
        groups: dict[str, list[Finding]] = {}
        for finding in self.unchecked:
            groups.setdefault(self.doubt(finding), []).append(finding)
        return [
            self.words("unchecked group", why=why, places=self.places(findings))
            for why, findings in groups.items()
        ]

    # One mistake

    def standing_result(self, mistake: Mistake) -> Finding | None:
        """The right result, where the mistake is only a slip in its working."""
        first, problem = mistake.roots[0], mistake.problem
        result = self._results.get(id(first.claim))
        if result is None or result.verdict not in (Verdict.CORRECT, Verdict.ROUNDING):
            return None
        # Without data, a result passes if it only follows from the step before.
        is_proved = result.basis != "arithmetic" or any(c.why is Why.WORKING for c in first.causes)
        errors = (*problem.roots, *problem.consequences)
        return result if is_proved and all(error.term for error in errors) else None

    def summary(self, mistake: Mistake) -> str:
        """The mistake in one line."""
        words, first = self.words, mistake.roots[0]
        node = miscounted_node(first)
        if node and len(mistake.roots) > 1:
            counted = words("miscounted", attribute=node[-1].attribute, node=self.node(node[:-1]))
            if (score := self.main_result(mistake)) and score.subject:
                quantity = words(f"quantities.{score.subject.quantity}")
                slots = {"printed": self.printed(score), "right": self.right(score)}
                return words("miscounted score", miscount=counted, quantity=quantity, **slots)
            return counted
        results = [root for root in mistake.roots if not root.term]
        return self.root_line(mistake, results[0] if results else first)

    def root_line(self, mistake: Mistake, root: Finding) -> str:
        words, printed = self.words, self.printed(root)
        if (result := self.standing_result(mistake)) and not miscounted_node(root):
            right = self.right(root)
            return words(
                "slip" if right else "slip alone",
                what=self.topic(result),
                printed=printed,
                right=right,
                result=self.printed(result),
            )
        # Where the step before is wrong too, the true value would hide this mistake's own part.
        steps = [step_slots(cause) for cause in root.causes if cause.why is Why.ARITHMETIC]
        if root.follows and steps and steps[0]:
            return words("miscalculated", what=self.topic(root), printed=printed, **steps[0])
        return self.headline(root)

    def root_details(self, mistake: Mistake, root: Finding) -> list[tuple[str, str]]:
        """What its own line has not said."""
        is_said = self.standing_result(mistake) and not miscounted_node(root)
        return self.details(root, Why.WORKING if is_said else None)

    def main_result(self, mistake: Mistake) -> Finding | None:
        """The score that the mistake spoils, if it is that of the split concerned."""
        node = miscounted_node(mistake.roots[0])
        scores = [
            finding
            for finding in mistake.consequences
            if node and finding.subject and not finding.term and finding.right
            if finding.subject.attribute == node[-1].attribute and finding.value is not None
        ]
        return scores[0] if scores else None

    def proofs(self, mistake: Mistake) -> list[str]:
        """What the accusation rests on: a line for each kind of proof among its findings."""
        kinds: dict[str, list[Finding]] = {}
        for root in mistake.roots:
            kinds.setdefault(root.basis, []).append(root)
        return [self.proof(*roots) for roots in kinds.values()]

    def effects(self, mistake: Mistake) -> list[str]:
        """Whether the mistake changes the tree."""
        problem = mistake.problem
        effects = [effect for effect in problem.effects if effect.changes == problem.changes_tree]
        if effects:
            return list(dict.fromkeys(map(self._effect, effects)))
        phrases = {True: "other tree", False: "none", None: "unknown"}
        return [self.words(f"effects.{phrases[problem.changes_tree]}")]

    def _effect(self, effect: Effect) -> str:
        if effect.changes:
            phrase = "changes tied" if len(effect.as_printed) > 1 else "changes"
        elif set(effect.as_printed) <= set(effect.in_truth):
            phrase = "stays tied" if len(effect.in_truth) > 1 else "stays"
        else:
            phrase = "passed over" if effect.chosen else "not the cause"
        return self.words(
            f"effects.{phrase}",
            node=self.node(effect.node),
            printed=self.words.listed(effect.as_printed),
            true=self.listed(effect.in_truth),
            chosen=self.listed(effect.chosen),
        )

    def follows_from(self, finding: Finding) -> str:
        numbers = self.consequences[finding]
        return self.words("follows from", numbers=self.listed(map(str, numbers)), n=len(numbers))

    @cached_property
    def _by_line(self) -> bool:
        return all(finding.place.line for finding in self.audit.findings if finding.wrong)

    def table_header(self) -> list[str]:
        unit = "page" if self.source.pages else "line"
        places = (unit, f"spoils {unit}s") if self._by_line else ("where", "spoils")
        names = "number", "tree", *places, "rests on", "mistake"
        return [self.words(f"columns.{name}") for name in names]

    def table_row(self, mistake: Mistake) -> list[str]:
        return [
            str(mistake.number),
            self.tree_word(mistake.problem.changes_tree),
            *map(self._table_places, (mistake.roots, mistake.consequences)),
            self.words(f"proofs.short {mistake.roots[0].basis}"),
            self.summary(mistake),
        ]

    def _table_places(self, findings: tuple[Finding, ...]) -> str:
        if not self._by_line:
            return self.places(findings, _MAX_PLACES) if findings else ""
        lines = list(map(str, self.numbered(finding.place.line for finding in findings)))
        return self.words("list").join(lines[:_MAX_PLACES]) + "…" * (len(lines) > _MAX_PLACES)

    def tree_word(self, changes: bool | None) -> str:
        return self.words("tree." + {True: "changes", False: "stays", None: "unknown"}[changes])
