"""A figure, with or without its working, and the subjects in one table that it fits."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verify.checking.claims import Calculation, Path
from verify.formulas.shapes import Shape, counts_in
from verify.formulas.syntax import Number
from verify.posts.mentions.ambiguities import CLOSE
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.interpreter import FAMILIES, Interpreter
from verify.posts.subjects.readings import Support
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.survey import Answer, Query
from verify.posts.subjects.topics import FEW_ROWS, Agreement, Topic
from verify.trees.quantities import Quantity


class Option(NamedTuple):
    support: Support
    query: Query
    answer: Answer


class FittedFigure(Topic):
    def __init__(self, result: Result, scene: Scene, claim: Calculation) -> None:
        self._result, self._claim, self._survey = result, claim, scene.survey
        caption, outline = result.caption, result.outline
        is_labelled = scene.attribute_passage == scene.passage
        is_branch_labelled = scene.branch_passage == scene.passage or not scene.branch
        self._follows_other_words = scene.follows_other_words(result.block)
        self._is_sentence_plain = scene.is_sentence_plain
        self._is_qualified = bool(other_words(scene.lexicon.find(result.trail).rest))
        self._announced = {decrease for *_, decrease in FAMILIES[scene.impurity]}
        self._amended = frozenset(scene.amended)
        self._follows_a_fraction = scene.fraction_block == result.block
        self._is_bound = scene.candidate.use.origin == "given"
        self._scored, self._heading = scene.compared, scene.heading_attribute
        branch = scene.branch if is_branch_labelled or scene.branch_block == result.block else None
        interpreter = Interpreter(result, scene)
        self.readings, said = interpreter.readings(), interpreter.said
        self.is_split = interpreter.is_split
        self.is_named = bool(self.readings and (said.attributes or said.branches))
        self._branch = said.branches[-1] if said.branches else branch
        self.is_numbered = said.is_numbered
        self._is_of_a_subset = caption.is_symbol and said.is_subset and bool(said.attributes)
        first = next((r.query for r in self.readings[:1] if r.support < Support.OPEN), None)
        if first:
            self.attribute = _attribute_of(first)
        elif len(said.attributes) == 1:
            self.attribute = said.attributes[0]
        elif said.is_subset:
            self.attribute = scene.attribute
        self._last_attribute = scene.attribute if is_labelled else None
        self.is_labelled = is_labelled if self.is_split else is_branch_labelled
        self.is_foreign, self._is_purity = said.is_foreign, interpreter.is_purity
        self._most_classes = len(scene.survey.table.target.values)
        rest = scene.lexicon.find(caption.name).rest
        self.head = "".join(filter(str.isalpha, rest)).casefold() + "," * bool(said.attributes)
        # `H(play, wind)` need not mean what `H(play | wind)` does.
        self.head += "|" * (caption.name.startswith("H(") and "|" in caption.about)
        self._is_plain = caption.measure is not None and not (
            caption.is_loose or said.is_foreign or (not caption.is_symbol and other_words(rest))
        )
        self.impurity = result.impurity
        self._minuend = Digits.of(outline.minuend) if outline.minuend else None
        is_of_branch = first and not self.is_split and outline.shape in (Shape.ENTROPY, Shape.GINI)
        if is_of_branch and self.attribute and outline.workings:
            self.size = sum(counts_in(outline.workings[0]), Fraction(0)) or None
        self._options = cache(self._find_options)
        self._fitting = cache(self._find_fitting)

    def _find_options(self, node: Path, support: Support) -> list[Option]:
        """`IMPLIED` gives the named ones too, in the order of the readings."""
        readings = (r for r in self.readings if max(r.support, Support.IMPLIED) is support)
        queries = ((r.support, q) for r in readings for q in r.queries(node, self._survey))
        answers = ((s, query, self._survey.answer(query)) for s, query in queries)
        return [Option(s, query, answer) for s, query, answer in answers if answer]

    def _is_sized(self, option: Option) -> bool:
        return self._result.outline.total == option.answer.total

    def _fit_of(self, option: Option) -> Agreement:
        result, value = self._result, option.answer.value
        is_open, best = option.support >= Support.OPEN, Agreement.NONE
        # Weights that are out of other rows give its value only by chance.
        is_weighted = result.is_sound and result.outline.shape is Shape.AVERAGE
        if (is_weighted or (is_open and result.is_well_formed)) and self._has_other_total(option):
            return best
        if result.is_sound and self._is_belied(option):
            return best
        # A working that gives its result is no nearer to the value than that is.
        own = result.digits if result.is_sound else None
        is_off = own and not own.nears(value)
        workings = (w for w in result.workings if not (own and is_off and w.unit > own.unit > 0))
        for digits in filter(None, (result.digits, *workings)):
            is_near = digits.nears(value) and (not is_open or self._is_sized(option))
            if is_near or digits.fits(value):
                # Among many open readings, two digits agree by chance.
                is_own = self._is_sized(option) or self._is_its_own_entropy(option)
                needed = 3 if is_open and not is_own else 2
                best = max(
                    best, Agreement.TELLING if digits.significant >= needed else Agreement.WEAK
                )
        # Every split of a pure node scores 0, and nobody works those out.
        return Agreement.NONE if option.answer.before == 0 else best

    def _is_its_own_entropy(self, option: Option) -> bool:
        """`H(X)`, as information theory means it."""
        query, is_h = option.query, self._result.caption.name.startswith("H(")
        return is_h and query.quantity is Quantity.SPLIT_INFO and query.attribute == self.attribute

    def _is_belied(self, option: Option) -> bool:
        """A working that starts from another impurity gives its value only by chance."""
        minuend, before = self._minuend, option.answer.before
        return bool(minuend and before and abs(minuend.value - before) > 2 * CLOSE)

    def _find_fitting(self, node: Path) -> tuple[Agreement, list[Option]]:
        stated = self._options(node, Support.IMPLIED)
        fits = [(self._fit_of(option), option) for option in stated]
        if not any(fit for fit, _ in fits):
            fits = [(self._fit_of(option), option) for option in self._options(node, Support.OPEN)]
            fits = [
                (fit, option) for fit, option in fits if self._is_left_open(option, stated, fit)
            ]
        fits = sorted((f for f in fits if f[0]), key=lambda f: (-f[0], not self._is_sized(f[1])))
        return (fits[0][0] if fits else Agreement.NONE), [option for _, option in fits]

    def _is_left_open(self, option: Option, stated: list[Option], fit: Agreement) -> bool:
        """A name, or a label just before, rules out the other attributes."""
        firm = [
            o for o in stated if o.support is Support.NAMED or (self.is_labelled and self.attribute)
        ]
        if not firm:
            return True
        is_own = _attribute_of(option.query) in (self.attribute, None) or not self.is_split
        return is_own and (fit is Agreement.TELLING or self._is_sized(option))

    def is_common(self, node: Path) -> bool:
        fitting = self._fitting(node)[1]
        return not fitting or (
            not fitting[0].query.attribute and fitting[0].answer.total <= FEW_ROWS
        )

    def scores_as_named(self, node: Path) -> bool:
        scored = {option.query.attribute for option in self._fitting(node)[1]}
        return self.attribute is not None and self.attribute in scored

    def is_above(self, node: Path) -> bool:
        return any(o.query.node[: len(node)] != node for o in self._fitting(node)[1][:1])

    def uses(self, result: Result) -> bool:
        numbers = (
            n for w in self._result.outline.workings for n in w.walk() if isinstance(n, Number)
        )
        digits = result.digits
        return bool(digits and digits.is_telling) and any(
            float(n.value) == digits.value for n in numbers if digits
        )

    def fit(self, node: Path) -> Agreement:
        return self._fitting(node)[0]

    def fits_otherwise(self, node: Path) -> bool:
        digits = self._result.digits
        if digits is None:
            return False
        options = [
            o for support in (Support.OPEN, Support.OTHER) for o in self._options(node, support)
        ]
        others = [
            o.answer.value
            for o in options
            if digits.is_telling or _attribute_of(o.query) == self.attribute
        ]
        if not self._result.workings:
            stated = self._options(node, Support.IMPLIED)
            others += [term for option in stated[:1] for term in self._survey.terms(option.query)]
        return any(map(digits.fits, others if digits.is_telling or self._is_unbound() else ()))

    def _is_unbound(self) -> bool:
        """It names an attribute, and may be of any branch of that."""
        return not self._result.workings and self._result.caption.measure is not Measure.GAIN

    def _starts_right(self, option: Option) -> bool | None:
        minuend, before = self._minuend, option.answer.before
        return None if minuend is None or before is None else minuend.nears(before)

    def _starts_from_above(self, option: Option) -> bool:
        """A gain with the right branches, taken from the impurity of a node higher up."""
        minuend, digits, (value, _, before, _) = self._minuend, self._result.digits, option.answer
        if not (minuend and minuend.is_telling and digits and before and option.query.node):
            return False
        higher = (
            self._survey.answer(option.query._replace(node=option.query.node[:depth]))
            for depth in range(len(option.query.node))
        )
        return digits.nears(minuend.value - before + value) and any(
            answer and answer.before and minuend.nears(answer.before) for answer in higher
        )

    def _is_worked_rightly(self, option: Option) -> bool:
        return any(w.is_telling and w.nears(option.answer.value) for w in self._result.workings)

    def _is_shown(self, option: Option) -> bool:
        """A node's size alone says little, unless the figure names the node too."""
        starts_right, total = self._starts_right(option), self._result.outline.total
        if self._is_worked_rightly(option) or self._starts_from_above(option):
            return True
        if starts_right and self._minuend and self._minuend.is_telling:
            return total is None or self._is_sized(option)
        return self._is_sized(option) and starts_right is not False and self.is_named

    def shows(self, node: Path) -> bool:
        return any(map(self._is_shown, self._options(node, Support.IMPLIED)))

    def is_of_other_counts(self, node: Path) -> bool:
        if self.is_split or not self._result.is_well_formed or self.fit(node):
            return False
        lead = self._likeliest(node)
        is_impurity = self._result.outline.shape in (Shape.ENTROPY, Shape.GINI)
        return is_impurity and lead is not None and lead.query.node == node

    def _likeliest(self, node: Path, kin: Hashable = None) -> Option | None:
        stated = self._options(node, Support.IMPLIED)
        unstated = self._options(node, Support.OPEN) if kin or not stated else []
        related = [
            o
            for o in unstated
            if meaning_of(o) == kin
            and self.is_named
            and self.attribute
            and not self.is_foreign
            and _attribute_of(o.query) == self.attribute
        ]
        if stated or related:
            return min(
                (*stated, *related),
                key=lambda o: (
                    meaning_of(o) != kin,
                    not self._starts_right(o),
                    not self._is_sized(o),
                ),
            )
        # `Ent(D₂)` over five rows is the attribute's only branch of five.
        own = (o for o in unstated if o.query.node and o.query.node[-1].attribute == self.attribute)
        sized = {o.query: o for o in own if self._is_sized(o) and len(o.query.node[-1].values) == 1}
        return next(iter(sized.values())) if len(sized) == 1 else None

    def subject(self, node: Path) -> Hashable:
        option = next(iter(self._fitting(node)[1]), None) or self._likeliest(node)
        return option and option.query

    def meaning(self, node: Path) -> Hashable:
        """None if its name allows two, and its digits fit both."""
        fitting = self._fitting(node)[1]
        named = {meaning_of(option) for option in fitting if option.support is Support.NAMED}
        return None if len(named) > 1 else next(map(meaning_of, fitting), None)

    def _has_other_total(self, option: Option) -> bool:
        """Fractions may be reduced, and the weights of missing values are not whole."""
        counted, rows = self._result.outline.total, option.answer.total
        return counted is not None and rows % 1 == 0 and rows % counted != 0


def _attribute_of(query: Query) -> str | None:
    return query.attribute or (query.node[-1].attribute if query.node else None)


def meaning_of(option: Option) -> Hashable:
    return option.query.quantity, option.query.base
