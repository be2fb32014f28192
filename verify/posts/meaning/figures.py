"""A figure compared with each of its readings at a node."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verify.checking.claims import Calculation, Doubt, Path
from verify.formulas.syntax import Expr, Number, Place, Product, Quotient, Sum
from verify.posts.meaning.context import Context
from verify.posts.meaning.interpreter import Interpreter
from verify.posts.meaning.matches import (
    AGREES,
    DISAGREES,
    MISFIT,
    NEARLY,
    NO_EVIDENCE,
    PARTLY,
    Match,
)
from verify.posts.meaning.readings import Basis, Reading
from verify.posts.notation.shapes import Estimate, Shape, impurity, is_numeric
from verify.posts.notation.statements import Figure
from verify.posts.tables.survey import Answer, Question, impurity_of

_FIT_COSTS = {1: 2.4, 2: 1.0}
"""By the digits that agree; more cost nothing."""
_GUESS_COST, _FOREIGN_COST = 1.0, 1.0
_LIFT_COST = 0.8
"""For a split that is scored above the node that the post is supposed to be at."""
_PURE_COST, _LOOSE_COST = 2.0, 0.25
_FEW_GUESSES = 8


class _Trial(NamedTuple):
    cost: float
    agreement: float
    question: Question
    answer: tuple[float, float]
    """Its value and its rows' weight, rounded: alike in two copies of a table."""
    basis: Basis
    digits: int
    is_sized: bool
    """The working counts as many rows as the reading has."""
    is_close: bool = False
    """It agrees within one unit of the last place, with no allowance for carrying."""


class FigureReference:
    weight = 1.0

    def __init__(self, figure: Figure, context: Context, place: Place) -> None:
        outline, claim = figure.outline, figure.calculation(place)
        interpreter = Interpreter(figure, outline, context)
        self.readings = interpreter.readings()
        self.is_split, self._wording = interpreter.is_split, interpreter.wording
        self.is_named = any(reading.basis is Basis.NAMED for reading in self.readings) or (
            bool(interpreter.said.attributes) and bool(self.readings)
        )
        self._names_attribute = bool(interpreter.said.attributes)
        self._outline, self._candidate, self._claim = outline, context.candidate, claim
        self._attribute, self._is_foreign = context.attribute, interpreter.said.is_foreign
        guesses = [r for r in self.readings if r.basis is Basis.GUESSED]
        self._likely = [r for r in self.readings if r not in guesses] or guesses[:_FEW_GUESSES]
        self._is_restated = interpreter.is_restated
        self._trial = cache(self._try)
        self._matches = cache(self._match)
        self._rows_counted = figure.rows_counted
        if self._rows_counted:
            said = interpreter.said
            is_whole = said.is_whole and not (said.attributes or said.branches or said.is_subset)
            context.count_rows(self._rows_counted, is_whole=is_whole)
        uses_last = _uses(figure, context.last_result)
        is_difference = uses_last and outline.shape is Shape.DIFFERENCE and not outline.total
        self._follows = _follows(figure, context.results) or is_difference
        context.is_sequel = self._follows and uses_last
        self._is_repeated = not outline.working and any(
            isinstance(step, Number) and step.value in context.results for step in figure.steps
        )
        if outline.working and outline.result and outline.result.digits > 1:
            context.results.update(n.value for n in figure.steps[-1:] if isinstance(n, Number))
        context.last_result = figure.steps[-1] if outline.working else None

    def match(self, node: Path) -> Match:
        return self._matches(node)

    def _match(self, node: Path) -> Match:
        best = min(self._trials(self._likely, node), key=_cost, default=None)
        if best is None:
            return Match(MISFIT if self.is_named else NO_EVIDENCE, DISAGREES, None)
        is_guess = best.basis is Basis.GUESSED
        if is_guess:
            is_telling = best.agreement == AGREES and best.digits > 2
        else:
            is_telling = best.digits > 2 or best.is_sized or (best.digits > 1 and self.is_named)
        cost = best.cost + _FOREIGN_COST * (self._is_foreign and not is_telling)
        cost += _LIFT_COST * (self.is_split and len(best.question.node) < len(node))
        is_alien = self.is_named and self._is_of_other_rows(best)
        return Match(cost, best.agreement, best.answer, is_telling, is_guess, is_alien)

    def claim(self, node: Path, doubt: Doubt | None) -> Calculation | None:
        trials = sorted(self._trials(self._likely, node), key=_cost)
        if not trials or trials[0].agreement < AGREES:
            trials = self._with_guesses(trials, node)
        elif self._outline.total and not trials[0].is_sized:
            # Two nodes may have nearly one value; the working's own size tells them apart.
            sized = (t for t in self._trials(self.readings, node) if t.is_sized)
            own = trials[0].question
            fitting = [t for t in sized if t.agreement == AGREES and _is_about(t.question, own)]
            trials = fitting if fitting and trials[0].basis is Basis.IMPLIED else trials
        if not trials:
            return None
        best = trials[0]
        is_firm = self._is_firm(best) or (best.agreement == AGREES and self._is_evident(best))
        is_firm &= not self._is_only_a_term(best) and not self._is_of_another_node(best)
        if (best.agreement < AGREES and not is_firm) or self._is_of_other_rows(best):
            return None
        is_near = best.question.node == node or self._is_own(best.question) or best.is_sized
        is_weak = best.basis is Basis.GUESSED and best.digits < (2 if is_near else 3)
        if is_weak and not (best.is_sized and self._is_own(best.question)):
            return None
        others = (t for t in trials[1:] if t.agreement == AGREES and t.is_sized >= best.is_sized)
        fair = [t.question for t in others if t.basis <= best.basis]
        if best.basis is Basis.IMPLIED and best.agreement == AGREES and not best.is_close:
            guesses = (t for t in self._trials(self.readings, node) if t.is_close and t.digits > 2)
            fair += [t.question for t in guesses if _is_about(t.question, best.question)]
        subjects = [self._candidate.subject(q) for q in dict.fromkeys((best.question, *fair[:3]))]
        if self._is_confirmed(best):
            doubt = None
        doubt = doubt or (None if is_firm else Doubt.MEANING)
        return replace(
            self._claim, subject=subjects[0], alternatives=tuple(subjects[1:]), doubt=doubt
        )

    def _with_guesses(self, trials: list[_Trial], node: Path) -> list[_Trial]:
        """A guess that fits well casts doubt on a reading that is only implied."""
        guesses = sorted(self._trials(self.readings, node), key=_cost)
        fitting = [t for t in guesses if t.agreement == AGREES and (t.digits > 1 or t.is_sized)]
        if trials and trials[0].basis < Basis.GUESSED:
            own = trials[0].question
            # What repeats a worked result needs more than a chance to be something else.
            fitting = [t for t in fitting if t.digits > 2 or not self._is_repeated]
            related = [t for t in fitting if _is_about(t.question, own)]
            if trials[0].basis is Basis.NAMED:
                # Two digits that fit another reading are too few to call the figure right.
                related = [t for t in related if t.is_close and t.is_sized >= trials[0].is_sized]
                telling = [
                    t for t in related if t.digits > 2 or t.is_sized or self._outline.working
                ]
                return telling if related else trials
            alike = [t for t in fitting if t in related or t.question.quantity is own.quantity]
            telling = [t for t in fitting if t.is_sized or (t.digits > 2 and t in alike)]
            return telling or related or trials
        # `Ent(D₂)` over five rows is the attribute's only branch of five.
        sized = {t.question: t for t in guesses if t.is_sized and self._is_branch(t.question)}
        if not fitting and len(sized) == 1 and self._wording.is_symbol:
            return [next(iter(sized.values()))._replace(basis=Basis.IMPLIED)]
        return fitting

    def _is_own(self, question: Question) -> bool:
        """Whether it is about the attribute in question."""
        return self._attribute in (question.attribute, *(s.attribute for s in question.node[-1:]))

    def _is_branch(self, question: Question) -> bool:
        last = question.node[-1] if question.node and not question.attribute else None
        is_own = bool(last and last.attribute == self._attribute and len(last.values) == 1)
        return is_own and self._outline.shape in (Shape.ENTROPY, Shape.GINI)

    def _trials(self, readings: list[Reading], node: Path) -> list[_Trial]:
        trials = []
        for rank, reading in enumerate(readings):
            for question in reading.questions(node, self._candidate.survey):
                if trial := self._trial(question, reading.basis):
                    trials.append(trial._replace(cost=trial.cost + min(rank, 20) / 100))
        return trials

    def _try(self, question: Question, basis: Basis) -> _Trial | None:
        answer, outline = self._candidate.survey.answer(question), self._outline
        if answer is None:
            return None
        is_sized = outline.total is not None and abs(outline.total - answer.total) < 1e-6
        rounded = round(answer.value, 9), round(answer.total, 9)
        estimates = list(filter(None, (outline.result, *outline.working)))
        is_strict = basis is Basis.GUESSED and not outline.working
        fitting = [e.digits for e in estimates if e.fits(answer.value, strictly=is_strict)]
        digits = max(fitting or [e.digits for e in estimates] or [0])
        if fitting:
            cost = _FIT_COSTS.get(digits, 0.0) * (0.3 if is_sized else 1)
            cost += _GUESS_COST * (basis is Basis.GUESSED) + self._contradicts(answer)
            is_close = any(e.fits(answer.value, strictly=True) for e in estimates)
            cost += _LOOSE_COST * (not is_close)
            # Every split of a pure node scores 0, and nobody works those out.
            cost += _PURE_COST * (answer.before == 0)
            return _Trial(cost, AGREES, question, rounded, basis, digits, is_sized, is_close)
        if basis is Basis.GUESSED:
            return _Trial(NO_EVIDENCE, DISAGREES, question, rounded, basis, digits, is_sized)
        minuend = outline.minuend
        starts_right = bool(
            minuend and answer.before and minuend.digits > 1 and minuend.fits(answer.before)
        )
        if is_sized or starts_right or self._follows:
            cost, agreement = 2.0 if is_sized and starts_right else 2.7, PARTLY
        elif outline.result and _is_near(outline.result, answer.value):
            cost, agreement = 4.4, NEARLY
        else:
            cost, agreement = MISFIT + 1.5 * self._contradicts(answer), DISAGREES
        return _Trial(cost, agreement, question, rounded, basis, digits, is_sized)

    def _contradicts(self, answer: Answer) -> bool:
        """Fractions may be reduced, and weights of missing values are not whole."""
        total = self._outline.total
        is_whole = abs(answer.total - round(answer.total)) < 1e-6
        return total is not None and is_whole and round(answer.total) % total != 0

    def _is_of_other_rows(self, trial: _Trial) -> bool:
        """A working that holds together, and counts more rows than the table has."""
        is_too_many = (self._rows_counted or 0) > sum(self._candidate.survey.counts(()))
        return is_too_many and not self._is_confirmed(trial)

    def _is_of_another_node(self, trial: _Trial) -> bool:
        """A sound working of a split that names no attribute, over rows that are not the node's."""
        rows, counted = trial.answer[1], self._rows_counted
        is_unnamed = trial.question.attribute and not self._names_attribute
        return bool(is_unnamed and counted and rows == round(rows) and rows % counted)

    def _is_only_a_term(self, trial: _Trial) -> bool:
        """A lone figure may be a term of what it is named after: the node's own impurity, or a
        branch's impurity times its share."""
        result, question, survey = self._outline.result, trial.question, self._candidate.survey
        if (
            result is None
            or result.digits < 2
            or self._outline.working
            or trial.agreement == AGREES
        ):
            return False
        if question.attribute:
            own = impurity(impurity_of(question.quantity), survey.counts(question.node))
            return result.fits(own, strictly=True)
        value, rows = trial.answer
        share = rows / (sum(survey.counts(question.node[:-1])) or 1)
        return result.fits(value * share, strictly=True)

    def _is_confirmed(self, trial: _Trial) -> bool:
        """A result that is right to three telling digits settles its table and node."""
        result = self._outline.result
        if result is None or result.digits < 3:
            return False
        return abs(result.value - trial.answer[0]) <= result.slack / 4

    def _is_evident(self, trial: _Trial) -> bool:
        """The working itself shows what it is about."""
        is_shown = trial.is_sized and trial.digits > 2 and self._outline.shape is not None
        return is_shown and not self._is_foreign

    def _is_firm(self, trial: _Trial) -> bool:
        outline, wording = self._outline, self._wording
        if trial.basis is Basis.GUESSED:
            return False
        if not outline.result and trial.agreement < AGREES:
            # A working that is never finished may be a part; one that restates a result is whole.
            return self._is_restated and outline.shape is not Shape.ENTROPY
        if outline.working:
            if trial.agreement == AGREES:
                return trial.basis is Basis.NAMED or trial.is_sized or trial.digits > 2
            has_shape = outline.shape is not None or (
                wording.is_symbol and trial.question.attribute
            )
            is_supported = trial.basis is Basis.NAMED or trial.cost < 3
            return bool(has_shape) and is_supported and (trial.is_sized or not wording.is_hedged)
        is_error = impurity_of(trial.question.quantity) == "error"
        if wording.is_hedged or (is_error and trial.agreement < AGREES):
            return False
        if trial.basis is Basis.NAMED:
            is_decimal = bool(outline.result and outline.result.places)
            return wording.is_symbol or wording.is_cell or trial.digits > 1 or is_decimal
        return trial.digits > 1 and (wording.is_symbol or trial.agreement > DISAGREES)


def _follows(figure: Figure, results: set[Fraction]) -> bool:
    """A difference, ratio or share of earlier results is about whatever those were about."""
    for step in filter(is_numeric, figure.steps):
        numbers = [node for node in step.walk() if isinstance(node, Number)]
        if isinstance(step, Product) and len(numbers) == 3:
            numbers = [number for number in numbers if number.places]
        elif not isinstance(step, Sum | Quotient) or len(numbers) != 2:
            continue
        if numbers and results.issuperset(number.value for number in numbers):
            return True
    return False


def _uses(figure: Figure, result: Expr | None) -> bool:
    numbers = (n for step in figure.steps[:-1] for n in step.walk() if isinstance(n, Number))
    return isinstance(result, Number) and any(n.value == result.value for n in numbers)


def _cost(trial: _Trial) -> float:
    return trial.cost


def _is_about(guess: Question, named: Question) -> bool:
    own = [guess.attribute] if guess.attribute else [step.attribute for step in guess.node]
    return named.attribute in (None, *own)


def _is_near(printed: Estimate, value: float) -> bool:
    """Close, or with one digit changed or two swapped."""
    if printed.digits < 2:
        return False
    ours, theirs = (f"{v:.{min(printed.places, 9)}f}" for v in (printed.value, value))
    differing = sum(a != b for a, b in zip(ours, theirs, strict=False))
    is_slip = printed.places > 2 and (differing == 1 or sorted(ours) == sorted(theirs))
    return is_slip or abs(printed.value - value) < min(0.02, 0.2 * value)
