"""A figure, with or without its working, as one table understands it."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verify.checking.claims import Calculation, Doubt, Path
from verify.formulas.shapes import Shape, counts_in, shares_of
from verify.formulas.syntax import Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.interpreter import Interpreter
from verify.posts.subjects.readings import Support
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.survey import Answer, Query
from verify.posts.subjects.topics import FEW_ROWS, Agreement, Placement, Topic
from verify.trees.quantities import Quantity

_FAR = 10
"""A slipped point makes a figure ten times too large, and nothing makes it larger."""
_ALTERNATIVES = 3
"""Of the subjects that nearly fit, each is judged exactly; more than a few never differ."""


class _Option(NamedTuple):
    support: Support
    query: Query
    answer: Answer


class FigureTopic(Topic):
    def __init__(self, result: Result, scene: Scene, claim: Calculation) -> None:
        self._result, self._claim, self._survey = result, claim, scene.survey
        caption, outline = result.caption, result.outline
        is_labelled = scene.attribute_passage == scene.passage
        is_branch_labelled = scene.branch_passage == scene.passage or not scene.branch
        self._follows_other_words = scene.follows_other_words(result.block)
        self._is_bound = scene.candidate.use.origin == "given"
        interpreter = Interpreter(result, scene)
        self.readings, said = interpreter.readings(), interpreter.said
        self.is_split = interpreter.is_split
        self.is_named = bool(self.readings and (said.attributes or said.branches))
        first = next((r.query for r in self.readings[:1] if r.support < Support.OPEN), None)
        if first:
            self.attribute = first.attribute or (first.node[-1].attribute if first.node else None)
        elif len(said.attributes) == 1:
            self.attribute = said.attributes[0]
        elif said.is_subset:
            self.attribute = scene.attribute
        self.is_labelled = is_labelled if self.is_split else is_branch_labelled
        self.is_foreign, self._is_purity = said.is_foreign, interpreter.is_purity
        self._most_classes = len(scene.survey.table.target.values)
        rest = scene.lexicon.find(caption.name).rest
        self.head = "".join(filter(str.isalpha, rest)).casefold() + "," * bool(said.attributes)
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

    def _find_options(self, node: Path, support: Support) -> list[_Option]:
        """`IMPLIED` gives the named ones too, in the order of the readings."""
        readings = (r for r in self.readings if max(r.support, Support.IMPLIED) is support)
        queries = ((r.support, q) for r in readings for q in r.queries(node, self._survey))
        answers = ((s, query, self._survey.answer(query)) for s, query in queries)
        return [_Option(s, query, answer) for s, query, answer in answers if answer]

    def _is_sized(self, option: _Option) -> bool:
        return self._result.outline.total == option.answer.total

    def _fit_of(self, option: _Option) -> Agreement:
        result, value = self._result, option.answer.value
        is_open, best = option.support >= Support.OPEN, Agreement.NONE
        if is_open and result.is_sound and self._has_other_total(option):
            return best
        for digits in filter(None, (result.digits, *result.workings)):
            is_near = digits.nears(value) and (not is_open or self._is_sized(option))
            if is_near or digits.fits(value):
                # Among many open readings, two digits agree by chance.
                needed = 3 if is_open and not self._is_sized(option) else 2
                best = max(
                    best, Agreement.TELLING if digits.significant >= needed else Agreement.WEAK
                )
        # Every split of a pure node scores 0, and nobody works those out.
        return Agreement.NONE if option.answer.before == 0 else best

    def _find_fitting(self, node: Path) -> tuple[Agreement, list[_Option]]:
        stated = self._options(node, Support.IMPLIED)
        fits = [(self._fit_of(option), option) for option in stated]
        if not any(fit for fit, _ in fits):
            fits = [(self._fit_of(option), option) for option in self._options(node, Support.OPEN)]
            fits = [
                (fit, option) for fit, option in fits if self._is_left_open(option, stated, fit)
            ]
        fits = sorted((f for f in fits if f[0]), key=lambda f: (-f[0], not self._is_sized(f[1])))
        return (fits[0][0] if fits else Agreement.NONE), [option for _, option in fits]

    def _is_left_open(self, option: _Option, stated: list[_Option], fit: Agreement) -> bool:
        """A name, or a label just before, rules out the other attributes."""
        firm = [
            o for o in stated if o.support is Support.NAMED or (self.is_labelled and self.attribute)
        ]
        if not firm:
            return True
        is_own = _attribute(option) in (self.attribute, None) or not self.is_split
        return is_own and (fit is Agreement.TELLING or self._is_sized(option))

    def is_common(self, node: Path) -> bool:
        fitting = self._fitting(node)[1]
        return not fitting or (
            not fitting[0].query.attribute and fitting[0].answer.total <= FEW_ROWS
        )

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
            o.answer.value for o in options if digits.is_telling or _attribute(o) == self.attribute
        ]
        if not self._result.workings:
            stated = self._options(node, Support.IMPLIED)
            others += [term for option in stated[:1] for term in self._survey.terms(option.query)]
        return any(map(digits.fits, others if digits.is_telling or self._is_unbound() else ()))

    def _is_unbound(self) -> bool:
        """It names an attribute, and may be of any branch of that."""
        return not self._result.workings and self._result.caption.measure is not Measure.GAIN

    def _starts_right(self, option: _Option) -> bool | None:
        minuend, before = self._minuend, option.answer.before
        return None if minuend is None or before is None else minuend.nears(before)

    def _starts_from_above(self, option: _Option) -> bool:
        """A gain with the right branches, taken from the impurity of a node higher up."""
        minuend, digits, (value, _, before) = self._minuend, self._result.digits, option.answer
        if not (minuend and minuend.is_telling and digits and before and option.query.node):
            return False
        higher = (
            self._survey.answer(option.query._replace(node=option.query.node[:depth]))
            for depth in range(len(option.query.node))
        )
        return digits.nears(minuend.value - before + value) and any(
            answer and answer.before and minuend.nears(answer.before) for answer in higher
        )

    def _is_worked_rightly(self, option: _Option) -> bool:
        return any(w.is_telling and w.nears(option.answer.value) for w in self._result.workings)

    def _is_shown(self, option: _Option) -> bool:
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
        if self.is_split or not self._result.is_sound or self.fit(node):
            return False
        lead = self._likeliest(node)
        is_impurity = self._result.outline.shape in (Shape.ENTROPY, Shape.GINI)
        return is_impurity and lead is not None and lead.query.node == node

    def _likeliest(self, node: Path, kin: Hashable = None) -> _Option | None:
        stated = self._options(node, Support.IMPLIED)
        unstated = self._options(node, Support.OPEN) if kin or not stated else []
        related = [
            o
            for o in unstated
            if _meaning(o) == kin
            and self.is_named
            and not self.is_foreign
            and _attribute(o) == self.attribute
        ]
        if stated or related:
            return min(
                (*stated, *related),
                key=lambda o: (
                    _meaning(o) != kin,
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
        return next(map(_meaning, self._fitting(node)[1]), None)

    def claim(self, placement: Placement) -> Calculation | None:
        """Only the subject that was found without the result can make it wrong."""
        node = placement.site.node
        fit, fitting = self._fitting(node)
        if fit is Agreement.WEAK and not placement.is_near:
            fitting = [o for o in fitting if o.support < Support.OPEN or self._is_sized(o)]
        lead = self._likeliest(node, placement.kin)
        doubt = placement.doubt or (self._doubt(lead, placement) if lead else Doubt.MEANING)
        is_placed = bool(lead and not placement.doubt and self._is_placed(lead, placement))
        is_placed &= not any(option.support is Support.NAMED for option in fitting)
        is_likely = bool(lead and (not doubt or is_placed or self._is_likely(lead, placement)))
        if not (is_likely or fitting) and (guess := self._guess(placement, has_lead=bool(lead))):
            lead, is_likely = guess, True
        if self._is_bound and lead and lead.support is Support.NAMED:
            # What the text does not name cannot clear a figure.
            fitting = [o for o in fitting if o.support < Support.OPEN or self._result.workings]
        stated = self._options(node, Support.IMPLIED)
        if lead and self._is_cleared_by_another_meaning(lead, fitting, placement):
            fitting, stated, doubt, is_likely = [], [], doubt or Doubt.MEANING, True
        others = [o.query for o in dict.fromkeys((*fitting, *stated)) if o != lead][:_ALTERNATIVES]
        if not (lead or others):
            return None
        subjects = list(map(self._survey.subject, [lead.query, *others] if lead else others))
        is_stated = bool(lead and placement.grounds.is_stated and self._is_stated(lead))
        return replace(
            self._claim,
            subject=subjects[0],
            alternatives=tuple(subjects[1:]),
            doubt=doubt,
            grounds=replace(placement.grounds, is_stated=is_stated),
            is_likely=is_likely,
            is_placed=is_placed and bool(doubt),
        )

    def _is_fixed(self, lead: _Option, placement: Placement) -> bool:
        return placement.kin == _meaning(lead) and lead.support is Support.NAMED and self.is_named

    def _is_cleared_by_another_meaning(
        self, lead: _Option, fitting: list[_Option], placement: Placement
    ) -> bool:
        """A lone figure is right, but not for what its name means in the figures beside it."""
        digits = self._result.digits
        if not (digits and self._is_fixed(lead, placement)) or self._result.workings:
            return False
        is_right = any(digits.is_rounded(option.answer.value) for option in fitting)
        return is_right and all(_meaning(option) != placement.kin for option in fitting)

    def _is_placed(self, lead: _Option, placement: Placement) -> bool:
        is_meant = lead.support < Support.OPEN or placement.kin == _meaning(lead)
        is_said = self.is_named or (self.is_labelled and bool(self.attribute))
        is_measure = self._is_plain or self._result.outline.shape is not None
        return is_meant and is_said and is_measure and not self._is_purity

    def _guess(self, placement: Placement, *, has_lead: bool) -> _Option | None:
        """No subject here has these digits. They only choose the one that a question names."""
        node, digits = placement.site.node, self._result.digits
        if not (digits and digits.is_telling):
            return None
        if self._result.workings:
            return self._nearest_split(placement, digits)
        is_among_right_ones = placement.is_near and (placement.kin or not placement.doubt)
        if not (self._is_plain or self.is_named or is_among_right_ones):
            return None
        options = [o for s in (Support.IMPLIED, Support.OPEN) for o in self._options(node, s)]
        rivals = len({option.answer.value for option in options})
        for option in options:
            if digits.is_a_digit_from(option.answer.value, rivals):
                return option
        kin = [o for o in options if _meaning(o) == placement.kin and placement.is_near]
        nearest = min(kin, key=lambda o: abs(o.answer.value - digits.value), default=None)
        return None if has_lead else nearest

    def _nearest_split(self, placement: Placement, digits: Digits) -> _Option | None:
        """A score of this node's rows, under a name that we do not know, and of no attribute."""
        node = placement.site.node
        if not (self.is_split and self._result.is_sound and placement.is_under_table):
            return None
        if any(map(self._fit_of, self._options(node, Support.OTHER))):
            return None
        options = self._options(node, Support.OPEN)
        own = [o for o in options if o.query.attribute and not o.query.side and self._is_sized(o)]
        alike = (o for o in own if _meaning(o) == _meaning(own[0]))
        return min(alike, key=lambda o: abs(o.answer.value - digits.value), default=None)

    def _is_stated(self, option: _Option) -> bool:
        """The quantity is, and the name has no other sense that gives another value."""
        return self._is_plain and option.support < Support.OPEN

    def _doubt(self, lead: _Option, placement: Placement) -> Doubt | None:
        return Doubt.MEANING if any(self._obstacles(lead, placement)) else None

    def _obstacles(self, lead: _Option, placement: Placement) -> Iterator[bool]:
        """What keeps the quantity and the split from being proved."""
        result, is_shown = self._result, self._is_shown(lead)
        is_kin = placement.kin == _meaning(lead)
        is_loose = result.caption.is_loose and bool(result.caption.name)
        # Under a symbol of the author's own, a like form may be another quantity.
        is_own_symbol = not result.caption.measure and "(" in result.caption.name
        has_form = result.outline.shape is not None and is_shown and not is_own_symbol
        # A working that is never finished may be a part of what it is named after.
        yield result.digits is None or result.is_open
        # A working that holds, in no form that we know, may be the author's own measure.
        yield result.is_sound and result.outline.shape is None and not placement.rests_on_error
        # Some call the sum of squares Gini.
        yield self._is_purity
        # Posts compute these in several ways, so its other uses must show ours.
        yield lead.query.quantity in (Quantity.CHI_SQUARE, Quantity.LOSS) and not is_kin
        yield not (self._is_plain or has_form or (is_kin and not is_loose))
        yield lead.support is Support.OPEN and not (has_form or (is_kin and self.is_named))
        yield lead.support is Support.IMPLIED and not (
            self.is_labelled
            or is_shown
            or self.is_named
            or placement.rests_on_error
            or placement.has_step
        )
        if placement.rests_on_error:
            return
        node = placement.site.node
        yield self._is_of_other_rows(lead)
        yield placement.is_never_right and (result.is_well_formed or not result.workings)
        # A working that holds, and shows nothing of this node, needs a name to tie it here.
        yield result.is_sound and not (is_shown or self.is_named)
        # Something else has these digits, and the name's other uses do not rule that out.
        is_fixed = self._is_fixed(lead, placement)
        yield not (is_fixed or self._is_worked_rightly(lead)) and self.fits_otherwise(node)
        yield any(
            option.query != lead.query and not (is_fixed and _meaning(option) != placement.kin)
            for option in self._fitting(node)[1][:1]
        )
        digits = None if result.workings else result.digits
        # After words that may change its subject, only its row or the step before ties it here.
        if digits and self._follows_other_words and not self._is_bound:
            is_tied = result.caption.is_cell or placement.has_step
            yield not (is_tied and digits.is_a_slip_from(lead.answer.value))
        yield self._is_ratio_to_the_node(lead)
        yield bool(digits and digits.may_be_rounding(lead.answer.value))

    def _is_ratio_to_the_node(self, option: _Option) -> bool:
        """Some books divide the gain by the node's entropy."""
        if option.query.quantity is not Quantity.GAIN_RATIO or not self._result.digits:
            return False
        gain = self._survey.answer(option.query._replace(quantity=Quantity.GAIN))
        return bool(gain and gain.before and self._result.digits.nears(gain.value / gain.before))

    def _is_of_other_rows(self, option: _Option) -> bool:
        """A working that agrees with itself, and starts from another total or another impurity."""
        workings = self._result.outline.workings
        if not self._result.is_well_formed or self._starts_from_above(option):
            return False
        has_more_classes = not self.is_split and len(shares_of(workings[0])) > self._most_classes
        return (
            has_more_classes or self._has_other_total(option) or self._starts_right(option) is False
        )

    def _has_other_total(self, option: _Option) -> bool:
        """Fractions may be reduced, and the weights of missing values are not whole."""
        counted, rows = self._result.outline.total, option.answer.total
        return counted is not None and rows % 1 == 0 and rows % counted != 0

    def _is_likely(self, lead: _Option, placement: Placement) -> bool:
        """Whether a misfit is worth a question."""
        result = self._result
        if result.digits is None or (result.is_sound and lead.support is Support.OPEN):
            return False
        if placement.doubt is Doubt.NO_TABLE and not (result.digits.is_telling or result.workings):
            return False
        if not self._is_plain and abs(result.digits.value) > _FAR * (1 + lead.answer.value):
            return False  # A threshold or a count that stands beside a name.
        if result.is_sound and not self._is_shown(lead):
            is_own = placement.is_under_table and self._is_plain and lead.support < Support.OPEN
            # A branch may have a row too many; further off, the post works on other rows.
            off = abs(Fraction(result.outline.total or 0) - lead.answer.total)
            if is_own and off <= (1 if self.is_named and not self.is_split else 0):
                return True
            return (placement.is_near and self.is_named) or placement.builds_on_site
        is_measure = self._is_plain or placement.kin is not None or self._is_shown(lead)
        is_here = placement.is_near or (placement.grounds.is_stated and lead.support < Support.OPEN)
        return is_measure or (result.digits.is_telling and self.is_named and is_here)


def _attribute(option: _Option) -> str | None:
    query = option.query
    return query.attribute or (query.node[-1].attribute if query.node else None)


def _meaning(option: _Option) -> Hashable:
    return option.query.quantity, option.query.base
