"""The fair readings of a figure, as far as they can be told without knowing its node."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.checking.claims import Condition, Path
from verify.data.table import Continuous
from verify.formulas.syntax import Base, Log
from verify.posts.formats.blocks import IDEOGRAPH
from verify.posts.meaning.arguments import Arguments, arguments_of
from verify.posts.meaning.context import Context
from verify.posts.meaning.readings import Basis, Reading
from verify.posts.notation.measures import IMPURITIES, Measure, Wording
from verify.posts.notation.shapes import Outline, Shape
from verify.posts.notation.statements import Figure, impurity_shown
from verify.posts.tables.survey import AVERAGES, Question
from verify.trees.quantities import Quantity as Q

_OF_IMPURITY = {
    Measure.ENTROPY: (Q.ENTROPY, Q.CONDITIONAL_ENTROPY, Q.GAIN),
    Measure.GINI: (Q.GINI, Q.GINI_INDEX, Q.GINI_DECREASE),
    Measure.ERROR: (Q.ERROR, Q.ERROR_INDEX, Q.ERROR_DECREASE),
}
"""At a node, averaged over a split, and the decrease."""
_OF_SHAPE = {
    Shape.ENTROPY: Measure.ENTROPY,
    Shape.GINI: Measure.GINI,
    Shape.PURITY: Measure.GINI,
    Shape.AVERAGE: Measure.IMPURITY,
    Shape.DIFFERENCE: Measure.GAIN,
    Shape.RATIO: Measure.GAIN_RATIO,
}
_PLAIN = {
    Measure.GAIN_RATIO: Q.GAIN_RATIO,
    Measure.SPLIT_INFO: Q.SPLIT_INFO,
    Measure.THRESHOLD: Q.THRESHOLD,
    Measure.RHO: Q.RHO,
}
BEST = re.compile(r"(?i)best|optim|chosen|最[优佳好]|应于")
_MOST_TRIED = 24
_IN_BITS = (Q.ENTROPY, Q.CONDITIONAL_ENTROPY, Q.GAIN, Q.SPLIT_INFO, Q.MEAN_GAIN)
_CRITERIA = {
    **dict.fromkeys((Q.GAIN, Q.CONDITIONAL_ENTROPY), Measure.GAIN),
    **dict.fromkeys((Q.GINI_INDEX, Q.GINI_DECREASE), Measure.GINI),
    Q.GAIN_RATIO: Measure.GAIN_RATIO,
}


def _as_guesses(readings: Iterable[Reading]) -> Iterator[Reading]:
    return (reading._replace(basis=Basis.GUESSED) for reading in readings)


def _is_weighted(wording: Wording, said: Arguments) -> bool:
    return bool(said.branches and re.search("(?i)weight|加权", wording.name))


class Interpreter:
    """Lists the readings of one figure, the most natural first, and moves the context on."""

    def __init__(self, figure: Figure, outline: Outline, context: Context) -> None:
        self.figure, self.outline, self.shape, self.context = (
            figure,
            outline,
            outline.shape,
            context,
        )
        self.survey, self.wording = context.survey, figure.wording
        wording = self.wording
        self.said = arguments_of(
            wording.about, context, is_symbol=wording.is_symbol, is_cell=wording.is_cell
        )
        self.least = Basis.GUESSED if self.said.is_foreign else Basis.NAMED
        if self._is_entropy_of_attribute():
            self.least = Basis.GUESSED
        self.is_split = False
        self.is_restated = wording.is_symbol and wording.name == context.last_name
        context.last_name = wording.name
        if figure.position:
            self._take_in_turn(*figure.position)
        if not self.wording.measure:
            self.wording = self._borrowed_wording(bool(outline.working))

    def _is_entropy_of_attribute(self) -> bool:
        """`H(play, wind)` may be a joint entropy, and `H(wind | play)` is not that of the class."""
        wording = self.wording
        if wording.measure is not Measure.ENTROPY or not self.said.attributes:
            return False
        _, bar, given = wording.about.partition("|")
        is_joint = wording.name.startswith("H(") and "," in wording.about and not bar
        is_large = self.outline.result is not None and self.outline.result.value > 1
        return (is_joint and is_large) or self.context.lexicon.mentions(given).names_class

    def _take_in_turn(self, index: int, count: int) -> None:
        said = self.said
        if len(said.attributes) == count:
            said.attributes = [said.attributes[index]]
        elif said.branches and len(said.branches[-1].values) == count:
            last = said.branches[-1]
            said.branches[-1] = last._replace(values=(last.values[index],))
        else:
            self.least = Basis.GUESSED

    def _borrowed_wording(self, is_worked: bool) -> Wording:
        """With no name of its own, a figure is what its working shows or what was announced."""
        if self.shape:
            self.least = max(self.least, Basis.IMPLIED)
            return replace(self.wording, measures=(_OF_SHAPE[self.shape],))
        rest = self.context.lexicon.mentions(self.wording.about).rest
        is_label = bool(self.said.attributes or self.said.branches) and len(rest.split()) < 5
        is_label &= len(re.findall(IDEOGRAPH, rest)) < 8
        if is_worked or not is_label or self.figure.position:
            return self.wording
        self.least = max(self.least, Basis.IMPLIED)
        others = (Measure.GAIN, Measure.GAIN_RATIO, Measure.GINI, Measure.ENTROPY)
        announced = self.context.announced[:1]
        if announced == (Measure.ENTROPY,) and self.said.attributes:
            # Talk of entropy leads up to a list of gains as often as to one of entropies.
            self.least = Basis.GUESSED
            announced = (Measure.GAIN, *announced)
        fair = announced + others if announced else ()
        return replace(self.wording, measures=fair, is_symbol=True)

    def readings(self) -> list[Reading]:
        found: dict[Reading, None] = {}
        self._note_conventions()
        if self.context.is_gini_purity and self._is_about_gini():
            return []
        for rank, measure in enumerate(dict.fromkeys(self.wording.measures)):
            was_split = self.is_split
            for reading in self._of_measure(measure):
                least = Basis.GUESSED if rank else self.least
                found[reading._replace(basis=max(reading.basis, least))] = None
            self.is_split = was_split if rank else self.is_split
        self._move_on(list(found))
        return self._in_other_bases(list(found))

    def _note_conventions(self) -> None:
        context = self.context
        context.marks_known_rows |= self.said.is_known_only and self.wording.measure is Measure.GAIN
        if self.shape in (Shape.GINI, Shape.PURITY):
            context.is_gini_purity = self.shape is Shape.PURITY
        logs = [n for step in self.figure.steps for n in step.walk() if isinstance(n, Log)]
        result = self.outline.result
        shows_base = result and any(w.value and result.fits(w.value) for w in self.outline.working)
        if len(bases := {log.base or 2 for log in logs}) == 1 and shows_base:
            context.base = next((base for base in ("e", 10) if base in bases), 2)

    def _is_about_gini(self) -> bool:
        is_implied = (
            self.wording.measure is Measure.IMPURITY and self.context.impurity is Measure.GINI
        )
        return is_implied or Measure.GINI in self.wording.measures

    def _in_other_bases(self, readings: list[Reading]) -> list[Reading]:
        """A post that works in nats is not wrong for that."""
        context = self.context

        def in_base(base: Base, some: list[Reading]) -> list[Reading]:
            in_bits = (r for r in some if r.question.quantity in _IN_BITS)
            return [r._replace(question=r.question._replace(base=base)) for r in in_bits]

        shown = in_base(context.base, readings) if context.base != 2 else []
        likely = [reading for reading in readings if reading.basis < Basis.GUESSED]
        guessed = [r for base in context.mentioned_bases for r in in_base(base, likely)]
        return [*shown, *readings, *_as_guesses(guessed)]

    def _move_on(self, readings: list[Reading]) -> None:
        context = self.context
        first = readings[0] if readings and readings[0].basis < Basis.GUESSED else None
        context.impurity = impurity_shown(self.figure) or context.impurity
        if first and self.is_split and first.question.attribute:
            for condition in first.question.node:
                context.enter(condition, is_strong=True)
            context.score(first.question.attribute, self.figure.block)
            cut = self.said.side
            if cut and cut.operator == "<=" and cut != context.side:
                context.cut_at(cut.values[0])
            context.last_measures = self.wording.measures[:1]
            context.criterion = _CRITERIA.get(first.question.quantity, context.criterion)
        elif first and first.question.node and first.basis is Basis.NAMED:
            context.turn_to(first.question.node[-1].attribute)
        if first:
            context.given.add(first.question.quantity)

    def _of_measure(self, measure: Measure) -> Iterator[Reading]:
        if measure in _PLAIN:
            yield from self._of_split(_PLAIN[measure])
        elif measure is Measure.MEAN_GAIN:
            self.is_split = True
            yield Reading(Question(Q.MEAN_GAIN), Basis.IMPLIED)
        elif measure is Measure.SHARE:
            yield from self._shares()
        elif measure is Measure.GAIN:
            named = [m for m in self.figure.wording.measures if m in IMPURITIES]
            named += [Measure.GINI] * any(w in self.wording.name.lower() for w in ("gini", "基尼"))
            fair = named or [self.context.impurity, Measure.ENTROPY]
            if re.search("(?i)info|IG|信息", self.wording.name):
                fair = [*named, Measure.ENTROPY, self.context.impurity]
            for impurity in dict.fromkeys((*fair, *IMPURITIES[:2])):
                readings = self._of_split(_OF_IMPURITY[impurity][2])
                yield from readings if impurity in fair else _as_guesses(readings)
            # Some call the weighted Gini a gain.
            if Measure.GINI in fair and self.shape is not Shape.DIFFERENCE:
                yield from self._of_split(Q.GINI_INDEX)
            elif self.shape is Shape.AVERAGE:
                yield from _as_guesses(self._of_split(Q.CONDITIONAL_ENTROPY))
        elif measure is Measure.IMPURITY:
            named = [m for m in self.wording.measures if m in IMPURITIES]
            fair = named or [self.context.impurity]
            for impurity in dict.fromkeys((*fair, *IMPURITIES[:2])):
                readings = self._of_impurity(impurity)
                yield from readings if impurity in fair else _as_guesses(readings)
        elif measure in IMPURITIES:
            if self.wording.is_any_impurity and self.shape is not Shape.ENTROPY:
                yield from self._of_impurity(self.context.impurity)
            yield from self._of_impurity(measure)

    def _of_impurity(self, measure: Measure) -> Iterator[Reading]:
        """`Gini(D, a)` is an average over branches, and `Gini(D)` is not."""
        at_node, average, decrease = _OF_IMPURITY[measure]
        said, shape = self.said, self.shape
        if measure is Measure.ERROR and shape is Shape.DIFFERENCE and not said.attributes:
            shape = None  # 1 - 9/14
        is_single = shape in (Shape.ENTROPY, Shape.GINI)
        if shape is Shape.DIFFERENCE and not self.wording.is_averaged:
            yield from self._of_split(decrease)
        if shape in (Shape.AVERAGE, Shape.DIFFERENCE):
            yield from self._of_split(average)
            yield from _as_guesses(self._of_node(at_node))
        elif said.attributes and not (said.is_subset and is_single):
            if not is_single:
                yield from self._of_split(average)
            if measure is Measure.ENTROPY:
                # H(A) is the attribute's own entropy; H(D|A) never is.
                least = Basis.GUESSED if "|" in self.wording.about else Basis(is_single)
                own = self._of_split(Q.SPLIT_INFO)
                yield from (r._replace(basis=max(least, r.basis)) for r in own)
            if not is_single and self.wording.name.startswith("I("):
                yield from self._of_split(decrease)
            others = [*self._of_split(decrease), *self._of_split(average), *self._of_node(at_node)]
            others += [
                Reading(Question(at_node, (), a), Basis.GUESSED, every="branch")
                for a in said.attributes
            ]
            yield from _as_guesses(others)
        elif self.wording.is_averaged and not is_single and _is_weighted(self.wording, said):
            # A branch's impurity times its share, or a split of the branch.
            yield from _as_guesses([*self._of_split(average), *self._of_node(at_node)])
            if measure is Measure.GINI and self.figure.wording.is_cell:
                yield from self._of_split(average)
        elif self.wording.is_averaged and not is_single and not said.branches:
            yield from self._of_split(average)
            yield from _as_guesses(self._of_node(at_node))
        else:
            yield from self._of_node(at_node)
            if not is_single:
                fair = Basis.NAMED if said.branches and measure is Measure.GINI else Basis.GUESSED
                yield from (r._replace(basis=max(fair, r.basis)) for r in self._of_split(average))
                self.is_split = False

    def _of_node(self, quantity: Q) -> Iterator[Reading]:
        said, context = self.said, self.context
        branch = context.branch(self.figure.block)
        if said.branches:
            yield from self._with_gaps(Reading(Question(quantity, (*said.branches,)), Basis.NAMED))
            if said.is_halved:
                other = (*said.branches[:-1], self.survey.other_side(said.branches[-1]))
                yield from self._with_gaps(Reading(Question(quantity, other), Basis.NAMED))
            return
        for condition in said.possible:
            yield from self._with_gaps(Reading(Question(quantity, (condition,)), Basis.GUESSED))
        if said.is_root:
            yield Reading(Question(quantity), Basis.NAMED, from_root=True)
        is_new = quantity not in context.given and not said.possible
        if branch:
            basis = Basis.IMPLIED if is_new and not said.is_subset else Basis.GUESSED
            if basis is Basis.IMPLIED and context.is_branch_beside(self.figure.block):
                basis = Basis.IMPLIED if said.is_whole or self.wording.is_hedged else Basis.NAMED
            yield from self._with_gaps(Reading(Question(quantity, (branch,)), basis))
        if context.attribute and self.survey.has_gaps(context.attribute) and not said.is_subset:
            known = Question(quantity, (Condition(context.attribute, "known"),))
            yield Reading(known, Basis.IMPLIED if said.is_known_only else Basis.GUESSED)
        is_plain = not (said.is_subset or said.possible or said.is_known_only)
        basis = Basis.IMPLIED if said.is_whole and is_plain else Basis.GUESSED
        yield Reading(Question(quantity), basis)
        if is_plain:
            yield Reading(Question(quantity), Basis.GUESSED, from_root=True)
        if not said.is_whole or said.is_subset or self.shape:
            for attribute in self._attributes_to_try():
                is_own = attribute == context.attribute != context.candidate.numbering.name
                for every in ("branch", "half") if is_own else ("branch",):
                    question = Question(quantity, (), attribute)
                    yield from self._with_gaps(Reading(question, Basis.GUESSED, every=every))

    def _with_gaps(self, reading: Reading) -> Iterator[Reading]:
        """A branch's impurity is of its known rows while scoring, and of all once it is a node."""
        question = reading.question
        if self.survey.has_gaps(question.attribute or question.node[-1].attribute):
            yield reading._replace(is_known_only=True)
        yield reading

    def _attributes_to_try(self) -> list[str]:
        names = [column.name for column in self.survey.table.attributes]
        return list(dict.fromkeys(filter(None, (self.context.attribute, *names))))[:_MOST_TRIED]

    def _of_split(self, quantity: Q) -> Iterator[Reading]:
        said, context = self.said, self.context
        self.is_split = True
        path = tuple(said.branches)
        basis = Basis.NAMED if len(said.attributes) == 1 else Basis.GUESSED
        for attribute in said.attributes:
            yield from self._of_attribute(quantity, path, attribute, basis)
        if said.attributes:
            return
        if path:
            # `Gini(D, age = youth)` splits that value from the rest.
            last = path[-1]
            question = Question(quantity, path[:-1], last.attribute, last)
            is_plain = quantity is Q.GINI_INDEX or last.operator != "in" or len(last.values) > 1
            is_plain |= quantity is Q.GINI_DECREASE and self.wording.is_cell
            yield Reading(question, Basis.NAMED if is_plain else Basis.GUESSED)
        for attribute in self._attributes_to_try():
            is_implied = attribute == context.attribute and quantity not in context.given
            basis = Basis.IMPLIED if is_implied else Basis.GUESSED
            if (
                is_implied
                and context.is_attribute_fresh(self.figure.block)
                and (self.shape or not self.wording.is_hedged)
            ):
                basis = Basis.NAMED
            yield from self._of_attribute(quantity, path, attribute, basis)

    def _of_attribute(
        self, quantity: Q, path: Path, attribute: str, basis: Basis
    ) -> Iterator[Reading]:
        said, context = self.said, self.context
        question = Question(quantity, path, attribute)
        is_continuous = isinstance(self.survey.columns[attribute], Continuous)
        is_gini = quantity in (Q.GINI_INDEX, Q.GINI_DECREASE)
        sides = [c for c in (said.side, *said.possible) if c and c.attribute == attribute]
        if quantity is Q.THRESHOLD:
            is_best = BEST.search(self.wording.about)
            yield from [Reading(question, basis if is_best else Basis.GUESSED)] * is_continuous
            return
        options = [question._replace(side=side) for side in sides]
        if len(sides) > 1:
            basis = Basis.GUESSED
        elif not sides:
            side = context.side if attribute == context.attribute else None
            options = [question]
            if side and (is_continuous or is_gini):
                options.insert(not is_continuous, question._replace(side=side))
            if is_gini and not is_continuous:
                options.append(question._replace(is_other_way=True))
        has_gaps = self.survey.has_gaps(attribute)
        if has_gaps and quantity in (Q.SPLIT_INFO, Q.GAIN_RATIO):
            options.append(question._replace(is_other_way=True))
        known = [said.is_known_only, not said.is_known_only] if has_gaps else [False]
        if context.marks_known_rows and self.wording.is_symbol and not self.outline.working:
            known = known[:1]
        for option in options:
            for is_known_only in known[: 1 if quantity in (Q.RHO, *AVERAGES) else 2]:
                yield Reading(option, basis, said.is_root, is_known_only and quantity is not Q.RHO)
        is_own = attribute == context.attribute and (is_continuous or is_gini)
        if not sides and (is_own or attribute in said.attributes):
            yield Reading(question, Basis.GUESSED, every="side")

    def _shares(self) -> Iterator[Reading]:
        """`p₁ = 3/6` may be any class's share of any branch, so shares are only ever confirmed."""
        self.least = Basis.GUESSED
        labels = self.survey.table.target.values
        nodes = [
            r
            for r in self._of_node(Q.CLASS_SHARE)
            if r.question.attribute in (None, self.context.attribute)
        ]
        for reading in nodes:
            if reading.every == "half":
                continue
            for label in labels[:6]:
                yield reading._replace(question=reading.question._replace(label=label))
            if reading.every or any(step.operator != "known" for step in reading.question.node):
                question = reading.question._replace(quantity=Q.BRANCH_SHARE)
                yield reading._replace(question=question, is_known_only=False)
