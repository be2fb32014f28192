"""The claim that a figure makes of a table, and what keeps it from being proved."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from verify.checking.claims import Calculation, Doubt, Path
from verify.checking.slips import is_entropy_worked_out
from verify.data.table import Continuous
from verify.formulas.shapes import Shape, roughly, shares_of
from verify.formulas.syntax import Quotient
from verify.posts.mentions.ambiguities import CLOSE
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.subjects.figure_fits import FittedFigure, Option, meaning_of
from verify.posts.subjects.interpreter import FAMILIES
from verify.posts.subjects.readings import Support
from verify.posts.subjects.tables.survey import MAX_BRANCHES, Query
from verify.posts.subjects.topics import FEW_ROWS, Agreement, Placement
from verify.trees.quantities import Quantity

_AVERAGES = {average: own for family in FAMILIES.values() for own, average, _ in family}
"""Each weighted sum, with the impurity of its branches."""
_FAR = 10
"""A slipped point makes a figure ten times too large, and nothing makes it larger."""
_ALTERNATIVES = 3
"""Of the subjects that nearly fit, each is judged exactly; more than a few never differ."""


class FigureTopic(FittedFigure):
    def claim(self, placement: Placement) -> Calculation | None:
        """Only the subject that was found without the result can make it wrong."""
        node = placement.site.node
        fit, fitting = self._fitting(node)
        if fit is Agreement.WEAK and not placement.is_near:
            fitting = [o for o in fitting if o.support < Support.OPEN or self._is_sized(o)]
        lead = self._likeliest(node, placement.kin)
        doubt = placement.doubt or (self._doubt(lead, placement) if lead else Doubt.MEANING)
        if lead and (digits := self._result.digits) and (rivals := self._rivals(lead, node)):
            lead = rivals[min(rivals, key=lambda value: abs(value - digits.value))]
        is_placed = bool(lead and not placement.doubt and self._is_placed(lead, placement))
        # Under a node's heading in a given table, what is right only above is worth a question.
        is_pinned = self._is_bound and placement.grounds.is_stated and self.is_above(node)
        is_placed |= bool(lead and is_pinned and self._is_plain)
        is_placed &= not any(option.support is Support.NAMED for option in fitting)
        is_likely = bool(lead and (not doubt or is_placed or self._is_likely(lead, placement)))
        if not (is_likely or fitting) and (guess := self._guess(placement, has_lead=bool(lead))):
            lead, is_likely = guess, True
        is_likely &= not placement.may_have_moved_on
        if doubt and lead and self._is_a_part_or_a_sum(lead):
            is_likely = is_placed = False
        if doubt and lead and not self._result.caption.measure and self._has_fewer_branches(lead):
            is_likely, is_placed = is_likely and self._is_awaited(lead), False
        if doubt and (miscounted := self._miscounted(placement, lead, fitting)):
            lead, fitting, is_likely = miscounted, [], True
        if self._is_bound and lead and lead.support is Support.NAMED:
            # What the text does not name cannot clear a figure.
            fitting = [o for o in fitting if o.support < Support.OPEN or self._result.workings]
        elif lead and is_pinned:
            fitting = [o for o in fitting if o.query.node[: len(node)] == node]
        stated = self._options(node, Support.IMPLIED)
        if fitting and all(self._is_a_stranger(option, lead, placement) for option in fitting):
            fitting, doubt, is_likely = [], doubt or Doubt.MEANING, bool(lead)
        if lead and self._is_cleared_by_another_meaning(lead, fitting, placement):
            fitting, stated, doubt, is_likely = [], [], doubt or Doubt.MEANING, True
            is_placed = not placement.doubt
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

    def _miscounted(
        self, placement: Placement, lead: Option | None, fitting: list[Option]
    ) -> Option | None:
        """The node in view that has as many rows as its working counts, where none has those."""
        result, node = self._result, placement.site.node
        if not (result.counts and result.digits) or self.is_split or self._is_purity:
            return None
        is_common = sum(result.counts) <= FEW_ROWS and not placement.is_near
        if (
            is_common
            or len(result.counts) > self._most_classes
            or placement.doubt is Doubt.NO_TABLE
        ):
            return None
        splits = (Query(Quantity.SPLIT_INFO, node, c.name) for c in self._survey.table.attributes)
        answers = filter(None, map(self._survey.answer, islice(splits, MAX_BRANCHES)))
        if any(result.digits.fits(answer.value) for answer in answers if not self.attribute):
            return None  # It counts an attribute's values.
        attribute, value = self.attribute or self._last_attribute, result.digits.value
        options = [o for s in (Support.IMPLIED, Support.OPEN) for o in self._options(node, s)]
        sized = [o for o in options if self._is_sized(o) and not o.query.attribute]
        in_view = [
            o
            for o in sized
            if o == lead or not o.query.node or o.query.node[-1].attribute == attribute
        ]
        if any(o in in_view or o.support < Support.OPEN or o.query.attribute for o in fitting):
            return None
        return min(in_view, key=lambda o: (o != lead, abs(o.answer.value - value)), default=None)

    def _is_fixed(self, lead: Option, placement: Placement) -> bool:
        return placement.kin == meaning_of(lead) and lead.support is Support.NAMED and self.is_named

    def _is_a_stranger(self, option: Option, lead: Option | None, placement: Placement) -> bool:
        """A branch that nothing in the text names, for among so many one has most digits; or
        another attribute than the one whose section it is."""
        query, digits = option.query, self._result.digits
        if lead and self._is_awaited(lead) and option.support >= Support.OPEN:
            return query.attribute not in (None, lead.query.attribute)
        is_branch = not query.attribute and len(query.node) > len(placement.site.node)
        if not (is_branch and option.support >= Support.OPEN and digits and digits.is_telling):
            return False
        if self._is_sized(option) or not digits.is_rounded_or_cut(option.answer.value):
            return False
        if lead and self._is_fixed(lead, placement) and meaning_of(option) != placement.kin:
            return True
        own, numbering = self.attribute or self._last_attribute, placement.site.candidate.numbering
        return self.is_labelled and own not in (None, numbering.name, query.node[-1].attribute)

    def _is_awaited(self, lead: Option) -> bool:
        """It is the first score of the attribute that heads its section."""
        attribute, digits = lead.query.attribute, self._result.digits
        is_first = attribute is not None and attribute == self._heading not in self._scored
        return is_first and lead.support is Support.IMPLIED and bool(digits and digits.is_telling)

    def _is_cleared_by_another_meaning(
        self, lead: Option, fitting: list[Option], placement: Placement
    ) -> bool:
        """It is right, but not for what its name means in the figures beside it: a lone gain, or
        an attribute's split information that is the entropy of the classes."""
        digits = self._result.digits
        if not (digits and fitting) or any(meaning_of(o) == placement.kin for o in fitting):
            return False
        if lead.query.quantity is Quantity.SPLIT_INFO and meaning_of(lead) == placement.kin:
            return self.is_named and not any(o.query.attribute or o.query.node for o in fitting)
        if any(option.query.quantity in self._announced for option in fitting):
            return False  # The post has turned to another impurity.
        is_gain = self._result.caption.measure is Measure.GAIN and not self._result.workings
        is_right = any(digits.is_rounded(option.answer.value) for option in fitting)
        return is_gain and is_right and self._is_fixed(lead, placement)

    def _is_placed(self, lead: Option, placement: Placement) -> bool:
        is_meant = lead.support < Support.OPEN or placement.kin == meaning_of(lead)
        is_said = self.is_named or (self.is_labelled and bool(self.attribute))
        is_measure = self._is_plain or self._result.outline.shape is not None
        return is_meant and is_said and is_measure and not self._is_purity

    def _guess(self, placement: Placement, *, has_lead: bool) -> Option | None:
        """No subject here has these digits. They only choose the one that a question names."""
        node, digits = placement.site.node, self._result.digits
        if not (digits and digits.is_telling) or self._result.caption.measure is Measure.SHARE:
            return None
        if self._result.workings:
            return self._nearest_split(placement, digits)
        if placement.doubt is Doubt.NO_TABLE and not placement.is_under_table:
            return None  # Neither its table nor its subject would be more than a guess.
        if not has_lead and (root := self._awaited_root(placement, digits)):
            return root
        is_among_right_ones = placement.is_near and (placement.kin or not placement.doubt)
        if not (self._is_plain or self.is_named or is_among_right_ones):
            return None
        options = [o for s in (Support.IMPLIED, Support.OPEN) for o in self._options(node, s)]
        rivals = len({option.answer.value for option in options})
        for option in options:
            if digits.is_a_digit_from(option.answer.value, rivals):
                return option
        kin = [o for o in options if meaning_of(o) == placement.kin and placement.is_near]
        nearest = min(kin, key=lambda o: abs(o.answer.value - digits.value), default=None)
        is_near = nearest and digits.value > 0 and digits.may_be_meant_for(nearest.answer.value)
        return None if has_lead or (self._follows_other_words and not is_near) else nearest

    def _awaited_root(self, placement: Placement, digits: Digits) -> Option | None:
        """A worked example starts from the root's impurity, whatever it calls that."""
        is_named = self._result.caption.measure in (Measure.ENTROPY, Measure.GINI)
        is_under_way = self._scored or self.attribute or self._last_attribute
        if placement.site.node or is_under_way or not is_named:
            return None
        options = (o for s in (Support.IMPLIED, Support.OPEN) for o in self._options((), s))
        root = next((o for o in options if o.query == Query(o.query.quantity)), None)
        if root is None or root.query.quantity in placement.given_at_root:
            return None
        return root if digits.is_a_slip_from(root.answer.value) else None

    def _nearest_split(self, placement: Placement, digits: Digits) -> Option | None:
        """A score of this node's rows, under a name that we do not know, and of no attribute."""
        node = placement.site.node
        if not (self.is_split and self._result.is_sound and placement.is_under_table):
            return None
        if any(map(self._fit_of, self._options(node, Support.OTHER))):
            return None
        options = self._options(node, Support.OPEN)
        own = [o for o in options if o.query.attribute and not o.query.side and self._is_sized(o)]
        own = [option for option in own if option.query.attribute not in self._scored]
        alike = (o for o in own if meaning_of(o) == meaning_of(own[0]))
        return min(alike, key=lambda o: abs(o.answer.value - digits.value), default=None)

    def _is_stated(self, option: Option) -> bool:
        """The quantity is, and the name has no other sense that gives another value."""
        return self._is_plain and option.support < Support.OPEN

    def _doubt(self, lead: Option, placement: Placement) -> Doubt | None:
        return Doubt.MEANING if any(self._obstacles(lead, placement)) else None

    def _obstacles(self, lead: Option, placement: Placement) -> Iterator[bool]:
        """What keeps the quantity and the split from being proved."""
        result, is_shown = self._result, self._is_shown(lead)
        is_kin = placement.kin == meaning_of(lead)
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
        # In `Gain(S_s, W)`, the W was meant as the attribute, whichever value of it an S may be.
        has_two = result.caption.is_symbol and "," in result.caption.about and self.is_named
        yield (
            has_two
            and lead.support is Support.IMPLIED
            and bool(lead.query.attribute and lead.query.node)
        )
        if placement.rests_on_error:
            return
        node = placement.site.node
        yield self._is_of_other_rows(lead)
        yield lead.support is Support.OPEN and self._has_other_total(lead)
        yield placement.is_never_right and (result.is_well_formed or not result.workings)
        # A working that shows nothing of this node needs a name to tie it here.
        yield result.is_well_formed and not (is_shown or self.is_named)
        # Something else has these digits, and the name's other uses do not rule that out.
        is_fixed = self._is_fixed(lead, placement)
        yield not (is_fixed or self._is_worked_rightly(lead)) and self.fits_otherwise(node)
        yield any(
            option.query != lead.query and not (is_fixed and meaning_of(option) != placement.kin)
            for option in self._fitting(node)[1][:1]
        )
        digits = None if result.workings else result.digits
        # After words that may change its subject, only its row or its neighbours tie it here.
        if digits and self._follows_other_words and not self._is_bound:
            is_tied = result.caption.is_cell or (
                placement.has_step and not self._follows_a_fraction
            )
            is_tied |= placement.is_between and self._is_sentence_plain
            yield not (is_tied and digits.is_a_slip_from(lead.answer.value))
        tested = {lead.query.attribute, *(step.attribute for step in lead.query.node)}
        yield not (self._is_bound or tested.isdisjoint(self._amended))
        yield bool(digits) and self._is_qualified and not self._is_bound
        # Nobody scores the splits of a pure node, and only some call the weighted Gini a gain.
        yield lead.answer.before == 0
        yield (
            result.caption.measure is Measure.GAIN
            and lead.answer.before is None
            and not (is_kin or result.workings)
        )
        yield self._is_ratio_to_the_node(lead)
        yield not is_fixed and self._is_a_part_or_a_sum(lead)
        yield any(map(is_entropy_worked_out, result.outline.workings[:1]))
        # A program goes on scoring the attribute that it has split on.
        is_zero = bool(digits and digits.value == 0)
        yield is_zero and lead.query.attribute in self._survey.best(lead.query.node)
        yield self._fits_another_cut(lead, node) or self._fits_its_counterpart(lead)
        # A measurement may be put in ranges of the author's own, and then its working holds.
        is_measured = isinstance(self._survey.columns.get(lead.query.attribute or ""), Continuous)
        yield (
            is_measured
            and not lead.query.side
            and result.is_sound
            and result.outline.total is not None
        )
        # `A₁ = 2` is wrong for every value, but has no one correction.
        yield len(self._rivals(lead, node)) > 1
        yield self._has_fewer_branches(lead) and self._follows_other_words
        # A weighted sum is no difference.
        is_average = lead.query.attribute and lead.query.quantity in _AVERAGES
        yield bool(is_average) and result.outline.shape is Shape.DIFFERENCE and result.is_sound
        yield bool(digits and digits.may_be_rounding(lead.answer.value))

    def _has_fewer_branches(self, lead: Option) -> bool:
        """Fewer that hold all the rows are another split: values merged, or a cut."""
        sound = self._result.outline.workings[:1] if self._result.is_sound else ()
        weights = [roughly(share) for step in sound for share in shares_of(step)]
        return 1 < len(weights) < lead.answer.branches and abs(sum(weights) - 1) < CLOSE

    def _rivals(self, lead: Option, node: Path) -> dict[float, Option]:
        """The scores of the values that a number may stand for, where the post does not say."""
        if lead.support < Support.OPEN or not lead.query.side or lead.query.side.operator != "in":
            return {}
        sides = (o for o in self._options(node, Support.OPEN) if o.query.side)
        alike = (o for o in sides if o.query._replace(side=lead.query.side) == lead.query)
        return {round(option.answer.value, 9): option for option in alike}

    def _fits_another_cut(self, lead: Option, node: Path) -> bool:
        """An attribute's score may be that of a threshold named in words that we do not know."""
        digits = self._result.digits
        cuts = (o for o in self._options(node, Support.OPEN) if o.query.side)
        own = (o for o in cuts if o.query._replace(side=None) == lead.query)
        return bool(digits) and any(digits and digits.is_rounded(o.answer.value) for o in own)

    def _fits_its_counterpart(self, lead: Option) -> bool:
        """A denial that we do not know makes a branch all the other rows, and a threshold that
        is a row's value may leave that row on either side."""
        query, digits, survey = lead.query, self._result.digits, self._survey
        other = None
        if query.side and query.side.operator == "<=":
            below = survey.cut_below(
                query.node, query.side.attribute, Fraction(query.side.values[0])
            )
            other = below and query._replace(side=below)
        elif not query.attribute and query.node and query.node[-1].operator == "in":
            rest = survey.other_side(query.node[-1])
            other = query._replace(node=(*query.node[:-1], rest)) if rest.values[1:] else None
        answer = survey.answer(other) if other else None
        return bool(answer and digits and digits.is_telling and digits.is_rounded(answer.value))

    def _is_a_part_or_a_sum(self, lead: Option) -> bool:
        """It is the term of the branch that it names or, under an H, the joint entropy."""
        query, digits, survey = lead.query, self._result.digits, self._survey
        if not (digits and digits.is_telling):
            return False
        if not query.attribute:
            is_weighed = self._result.is_sound or digits.significant > 2
            return is_weighed and any(map(digits.is_rounded, survey.terms(query)))
        values: list[float] = []
        if query.quantity in _AVERAGES and self._branch:
            own = Query(_AVERAGES[query.quantity], (*query.node, self._branch), base=query.base)
            values += survey.terms(own)
        if "H(" in self._result.caption.name and "|" not in self._result.caption.about:
            values += islice(survey.terms(query._replace(quantity=Quantity.CONDITIONAL_ENTROPY)), 1)
        return any(map(digits.fits, values))

    def _divides_its_gain(self, option: Option) -> bool:
        step = next(iter(self._result.outline.workings), None)
        is_ratio = option.query.quantity is Quantity.GAIN_RATIO and option.support is Support.NAMED
        if not (is_ratio and isinstance(step, Quotient)):
            return False
        gain = self._survey.answer(option.query._replace(quantity=Quantity.GAIN))
        top, bottom = Digits.of(step.top), Digits.of(step.bottom)
        if not (gain and top and bottom) or bottom.nears(gain.before or 0):
            return False
        return top.is_telling and top.nears(gain.value)

    def _is_ratio_to_the_node(self, option: Option) -> bool:
        """Some books divide the gain by the node's entropy."""
        if option.query.quantity is not Quantity.GAIN_RATIO or not self._result.digits:
            return False
        gain = self._survey.answer(option.query._replace(quantity=Quantity.GAIN))
        return bool(gain and gain.before and self._result.digits.nears(gain.value / gain.before))

    def _is_of_other_rows(self, option: Option) -> bool:
        """A working that agrees with itself, and starts from another total or another impurity."""
        workings = self._result.outline.workings
        if not self._result.is_well_formed or self._starts_from_above(option):
            return False
        # More terms are of other classes, or of a split with ranges or a branch for the unknown.
        most = (option.answer.branches if option.query.attribute else 0) or self._most_classes
        is_flat = not self.is_split or self._result.outline.shape is not Shape.RATIO
        has_more_terms = is_flat and len(list(filter(roughly, shares_of(workings[0])))) > most
        return (
            has_more_terms or self._has_other_total(option) or self._starts_right(option) is False
        )

    def _shares_nothing_with(self, option: Option) -> bool:
        """A gain with neither the node's impurity, nor its size, nor the split's weighted sum."""
        minuend, digits, (value, _, before, _) = self._minuend, self._result.digits, option.answer
        if not (minuend and digits and before) or self._starts_right(option):
            return False
        return not (self._is_sized(option) or digits.nears(minuend.value - before + value))

    def _is_likely(self, lead: Option, placement: Placement) -> bool:
        """Whether a misfit is worth a question."""
        result = self._result
        if result.digits is None or (result.is_sound and lead.support is Support.OPEN):
            return False
        if placement.doubt is Doubt.NO_TABLE and not (result.digits.is_telling or result.workings):
            return False
        is_again = bool(result.caption.is_cell or result.caption.measure) and self.is_named
        is_again &= result.digits.may_be_meant_for(lead.answer.value)
        is_vague = result.caption.is_loose or not result.caption.name
        if placement.is_given_rightly and is_vague and not is_again:
            return False  # It is the next thing, whatever that is.
        if placement.is_given_rightly and result.counts and not self.is_named:
            return False  # The next example uses the same symbol.
        if result.steps[1:] and not result.workings and self._has_other_total(lead):
            return False  # Its weights are out of other rows.
        if result.caption.measure is Measure.GAIN and not (self.is_named or result.workings):
            before = lead.answer.before
            if before and result.digits.is_telling and result.digits.fits(before):
                return False  # A column that numbers the rows has this gain.
        if self._divides_its_gain(lead):
            return True
        if self.is_numbered and placement.is_left_behind:
            return False
        if self._is_of_a_subset and not (lead.query.node or result.steps[1:]):
            return False  # `Gain(D₂, a)` is at some node below the root.
        is_bare = not (result.digits.significant or result.caption.measure or result.workings)
        if placement.doubt and is_bare:
            return False
        is_said = self.is_named or self.attribute or result.caption.is_cell
        is_said = is_said or bool(lead.query.node and not placement.doubt)
        if not (result.digits.significant or result.workings or is_said):
            return False  # Texts say in general when an impurity is 0, and when it is 1.
        if not self._is_plain and abs(result.digits.value) > _FAR * (1 + lead.answer.value):
            return False  # A threshold or a count that stands beside a name.
        if result.is_sound and not self._is_shown(lead):
            if self._shares_nothing_with(lead):
                return False
            is_own = placement.is_under_table and self._is_plain and lead.support < Support.OPEN
            # A branch may have a row too many; further off, the post works on other rows.
            off = abs(Fraction(result.outline.total or 0) - lead.answer.total)
            if is_own and off <= (1 if self.is_named and not self.is_split else 0):
                return True
            return (placement.is_near and self.is_named) or placement.builds_on_site
        is_measure = self._is_plain or placement.kin is not None or self._is_shown(lead)
        is_here = placement.is_near or (placement.grounds.is_stated and lead.support < Support.OPEN)
        return is_measure or (result.digits.is_telling and self.is_named and is_here)
