"""The readings of a figure's name, as far as they can be told without knowing its node."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.checking.claims import Condition, Path
from verify.formulas.shapes import Shape, logarithms
from verify.formulas.syntax import Base
from verify.posts.mentions.names import IMPURITIES, SPREADS, Caption, Measure, decreased_in
from verify.posts.mentions.records import Result
from verify.posts.subjects.arguments import Arguments, arguments_of
from verify.posts.subjects.readings import Reading, Support
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.survey import MAX_BRANCHES, Query, has_two_divisors
from verify.trees.criteria import CRITERIA, MEASURED_BY
from verify.trees.quantities import Quantity as Q
from verify.trees.working import IN_BITS

FAMILIES = {
    measure: [CRITERIA[name].quantities() for name in names]
    for measure, names in {
        Measure.ENTROPY: ["entropy"],
        Measure.GINI: ["gini"],
        Measure.ERROR: ["error"],
        # Posts say MSE of the sum as often as of the mean.
        Measure.SQUARED_ERROR: ["squared-error", "mse"],
        Measure.VARIANCE: ["variance"],
        Measure.DEVIATION: ["sdr"],
        Measure.ABSOLUTE_ERROR: ["absolute-error"],
    }.items()
}
"""Each impurity at a node, over a split, and its decrease."""
_SCORES = {score for families in FAMILIES.values() for _, *scores in families for score in scores}
OF_SHAPE = {
    Shape.ENTROPY: Measure.ENTROPY,
    Shape.GINI: Measure.GINI,
    Shape.PURITY: Measure.GINI,
    Shape.AVERAGE: Measure.IMPURITY,
    Shape.DIFFERENCE: Measure.GAIN,
    Shape.RATIO: Measure.GAIN_RATIO,
}
OF_ONE_SENSE = {Measure.GAIN_RATIO: Q.GAIN_RATIO, Measure.SPLIT_INFO: Q.SPLIT_INFO}
"""A split's scores whose names stand for one quantity only, as a gain and an entropy do not."""
_OF_A_SPLIT = OF_ONE_SENSE | {
    Measure.THRESHOLD: Q.THRESHOLD,
    Measure.RHO: Q.RHO,
    Measure.CHI_SQUARED: Q.CHI_SQUARE,
}
_OF_NUMBERS = (*SPREADS, Measure.MEAN, Measure.LOSS)
_FOR_NUMBERS = (*_OF_NUMBERS, Measure.IMPURITY, Measure.GAIN, Measure.THRESHOLD)
_LISTED = (Measure.GAIN, Measure.GAIN_RATIO, Measure.GINI, Measure.ENTROPY, *SPREADS)
"""What a list such as `Outlook: 0.247` may hold."""
_MEAN = re.compile(r"(?i)\b(?:average|avg|predict\w*)\b|平均|输出值|预测值")
_ROUND = re.compile(r"(?:^T|\((?:y ?, ?)?f)_?\{?(\d\d?)")
BEST = re.compile(r"(?i)best|optim|chosen|最[优佳好]|应于")


def _at_most(support: Support, readings: Iterable[Reading]) -> Iterator[Reading]:
    return (reading.at_most(support) for reading in readings)


class Interpreter:
    """Lists the readings of one figure, the most natural first, and moves the scene on.

    It sees the figure's name and the form of its working, and never its result.
    """

    def __init__(self, result: Result, scene: Scene) -> None:
        self._result, self._shape, self._scene = result, result.outline.shape, scene
        self._survey, self.caption = scene.survey, result.caption
        caption = self.caption
        self.said = arguments_of(
            caption.about, scene, is_symbol=caption.is_symbol, is_cell=caption.is_cell
        )
        if caption.measure is Measure.LOSS:
            self.said = Arguments(is_root=True)
        self._best = Support.OPEN if self.said.is_foreign else Support.NAMED
        self.is_split = self.is_purity = False
        if result.position:
            self._take_in_turn(*result.position)
        if not caption.measure:
            self.caption = self._borrowed_caption()

    def _take_in_turn(self, index: int, count: int) -> None:
        said = self.said
        if len(said.attributes) == count:
            said.attributes = [said.attributes[index]]
        elif said.branches and len(said.branches[-1].values) == count:
            last = said.branches[-1]
            said.branches[-1] = last._replace(values=(last.values[index],))
        else:
            # Fewer names than figures name none of them for sure.
            self._best, said.is_foreign = Support.OPEN, True

    def _borrowed_caption(self) -> Caption:
        """With no name of its own, a figure is what its working shows or what was announced."""
        if self._survey.is_regression and _MEAN.search(self.caption.name):
            return replace(self.caption, measures=(Measure.MEAN,))
        if self._shape:
            self._best = max(self._best, Support.IMPLIED)
            return replace(self.caption, measures=(OF_SHAPE[self._shape],))
        if self._result.workings or not (self.said.attributes or self.said.branches):
            return self.caption
        announced = self._scene.announced[:1]
        self._best = max(self._best, Support.IMPLIED if announced else Support.OPEN)
        return replace(self.caption, measures=announced + _LISTED, is_symbol=True)

    def readings(self) -> list[Reading]:
        self._note_conventions()
        measures = dict.fromkeys(filter(self._suits_table, self.caption.measures))
        self.is_purity = self._scene.is_gini_purity and self._is_about_gini()
        if self.is_purity and self._scene.candidate.use.origin != "given":
            return []
        found: dict[Reading, None] = {}
        for rank, measure in enumerate(measures):
            was_split = self.is_split
            best = Support.OPEN if rank else self._best
            found |= dict.fromkeys(_at_most(best, self._of_measure(measure)))
            self.is_split = was_split if rank else self.is_split
        readings = sorted(found, key=lambda reading: max(reading.support, Support.IMPLIED))
        self._move_on(readings)
        if self._survey.is_regression:
            return self._in_its_round(readings)
        return self._in_other_bases(readings)

    def _suits_table(self, measure: Measure) -> bool:
        if self._survey.is_regression:
            return measure in _FOR_NUMBERS
        return measure not in _OF_NUMBERS

    def _note_conventions(self) -> None:
        scene, result = self._scene, self._result
        scene.marks_known_rows |= self.said.is_known_only and self.caption.measure is Measure.GAIN
        if self._shape in (Shape.GINI, Shape.PURITY):
            scene.is_gini_purity = self._shape is Shape.PURITY
        logs = logarithms(*result.steps)
        is_telling = result.is_well_formed and any(w.is_telling for w in result.workings)
        if len(bases := {log.base or 2 for log in logs}) == 1 and is_telling:
            scene.base = next((base for base in ("e", 10) if base in bases), 2)

    def _is_about_gini(self) -> bool:
        measures = self.caption.measures
        is_implied = Measure.IMPURITY in measures and self._scene.impurity is Measure.GINI
        return is_implied or Measure.GINI in measures[:2]

    def _in_other_bases(self, readings: list[Reading]) -> list[Reading]:
        """A post that works in nats is not wrong for that."""
        scene = self._scene

        def in_base(base: Base, best: Support, worst: Support) -> list[Reading]:
            some = (r for r in readings if r.query.quantity in IN_BITS and r.support <= worst)
            return [r._replace(query=r.query._replace(base=base)).at_most(best) for r in some]

        shown = in_base(scene.base, Support.NAMED, Support.OPEN) if scene.base != 2 else []
        bases: tuple[Base, ...] = ("e", 10)
        for base in bases:
            best = Support.OPEN if base in scene.mentioned_bases else Support.OTHER
            readings = readings + [
                r for r in in_base(base, best, Support.IMPLIED) if r.query.base == base
            ]
        return list(dict.fromkeys((*shown, *readings)))

    def _move_on(self, readings: list[Reading]) -> None:
        scene = self._scene
        if self._result.impurity and self._suits_table(self._result.impurity):
            scene.impurity = self._result.impurity
        first = readings[0] if readings and readings[0].support < Support.OPEN else None
        if first is None:
            return
        query = first.query
        if self.is_split and query.attribute:
            for condition in query.node:
                scene.enter(condition, is_strong=True)
            named_in = scene.attribute_passage
            scene.score(query.attribute)
            if not (self.said.attributes or self.said.branches):
                scene.attribute_passage = named_in
            cut = self.said.side
            if cut and cut.operator == "<=" and cut != scene.side:
                scene.cut_at(cut.values[0])
            elif cut and cut.operator == "in" and cut != scene.side:
                scene.side, scene.given = cut, set()
            scene.announced = self.caption.measures[:1]
            scene.criterion = _criterion_of(query.quantity) or scene.criterion
        elif query.node and first.support is Support.NAMED:
            scene.visit(query.node[-1].attribute, self._result.block)
        scene.given.add(query.quantity)

    def _of_measure(self, measure: Measure) -> Iterator[Reading]:
        if measure in _OF_A_SPLIT:
            yield from self._of_split(_OF_A_SPLIT[measure])
        elif measure is Measure.MEAN_GAIN:
            self.is_split = True
            yield Reading(Query(Q.MEAN_GAIN), Support.IMPLIED)
        elif measure is Measure.SHARE:
            yield from self._shares()
        elif measure is Measure.MEAN:
            yield from self._of_node(Q.MEAN)
        elif measure is Measure.LOSS:
            yield Reading(Query(Q.LOSS), Support.NAMED, from_root=True)
        elif measure is Measure.GAIN:
            yield from self._gains()
        elif measure is Measure.IMPURITY:
            named = [m for m in self.caption.measures if m in FAMILIES and self._suits_table(m)]
            yield from self._of_impurities(named or [self._scene.impurity])
            yield from _at_most(Support.OPEN, self._of_impurities([] if named else self._usual()))
        elif measure in FAMILIES:
            is_any = self.caption.is_any_impurity and self._shape is not Shape.ENTROPY
            yield from self._of_impurities([self._scene.impurity] * is_any + [measure])

    def _in_its_round(self, readings: list[Reading]) -> list[Reading]:
        """The first tree of boosting is the plain one, but only a round has a loss."""
        named = _ROUND.search(self.caption.name)
        number = int(named[1]) if named else self._scene.round
        if self.caption.measure is not Measure.LOSS and number < 2:
            return readings
        return [r._replace(query=r.query._replace(round=max(number, 1))) for r in readings]

    def _usual(self) -> Iterable[Measure]:
        return SPREADS if self._survey.is_regression else IMPURITIES[:2]

    def _gains(self) -> Iterator[Reading]:
        caption, scene = self._result.caption, self._scene
        named = [m for m in (*caption.measures, decreased_in(caption.name)) if m in FAMILIES]
        fair = named or [scene.impurity, Measure.ENTROPY]
        if re.search("(?i)info|IG|信息", caption.name):
            fair = [*named, Measure.ENTROPY, scene.impurity]
        for impurity in filter(self._suits_table, dict.fromkeys((*fair, *self._usual()))):
            best = Support.NAMED if impurity in fair else Support.OPEN
            for _, average, decrease in FAMILIES[impurity]:
                yield from _at_most(best, self._of_split(decrease))
                # Some call the weighted Gini a gain.
                is_fair = impurity is Measure.GINI and self._shape is not Shape.DIFFERENCE
                if impurity in fair and (is_fair or self._shape is Shape.AVERAGE):
                    yield from self._of_split(average)

    def _of_impurities(self, measures: Iterable[Measure]) -> Iterator[Reading]:
        for measure in dict.fromkeys(measures):
            for family in FAMILIES[measure]:
                yield from self._of_impurity(measure, *family)

    def _of_impurity(
        self, measure: Measure, at_node: Q, average: Q, decrease: Q
    ) -> Iterator[Reading]:
        """`Gini(D, a)` is an average over branches, and `Gini(D)` is not."""
        said, shape, caption = self.said, self._shape, self.caption
        if measure is Measure.ERROR and shape is Shape.DIFFERENCE and not said.attributes:
            shape = None  # 1 - 9/14
        is_single = shape in (Shape.ENTROPY, Shape.GINI)
        if shape is Shape.DIFFERENCE and not caption.is_averaged:
            yield from self._of_split(decrease)
        if shape in (Shape.AVERAGE, Shape.DIFFERENCE):
            yield from self._of_split(average)
            if not said.attributes:
                yield from _at_most(Support.OPEN, self._of_node(at_node))
        elif said.attributes and not (said.is_subset and is_single):
            yield from self._of_named_attribute(measure, at_node, average, decrease)
        elif caption.is_averaged and not is_single:
            # With a branch: its impurity times its share, or a split of that branch.
            is_plain = not said.branches or (measure is Measure.GINI and caption.is_cell)
            yield from _at_most(
                Support.NAMED if is_plain else Support.OPEN, self._of_split(average)
            )
            yield from _at_most(Support.OPEN, self._of_node(at_node))
        else:
            yield from self._of_node(at_node)
            if not is_single:
                # `Gini(D, age = youth)` scores that value against the rest, as `m(s)` does a cut.
                is_score = said.branches and measure is Measure.GINI
                is_score = is_score or (measure in SPREADS and not said.is_subset)
                yield from _at_most(
                    Support.NAMED if is_score else Support.OPEN, self._of_split(average)
                )
                self.is_split = False

    def _of_named_attribute(
        self, measure: Measure, at_node: Q, average: Q, decrease: Q
    ) -> Iterator[Reading]:
        caption, is_single = self.caption, self._shape in (Shape.ENTROPY, Shape.GINI)
        _, bar, given = caption.about.partition("|")
        if self._scene.lexicon.find(given).names_class:
            return  # H(wind | play) is not the entropy of the class.
        if not is_single:
            # H(play, wind) may be a joint entropy.
            is_joint = caption.name.startswith("H(") and "," in caption.about and not bar
            # H(wind | outlook = rain) may be the wind's own.
            is_joint |= bool(
                bar and self.said.branches and not self._scene.lexicon.find(given).names
            )
            yield from _at_most(
                Support.OPEN if is_joint else Support.NAMED, self._of_split(average)
            )
        if measure is Measure.ENTROPY:
            # H(A) is the attribute's own entropy; H(D|A) never is.
            best = Support.OTHER if bar else Support.OPEN
            yield from _at_most(best, self._of_split(Q.SPLIT_INFO))
        is_mutual = caption.name.startswith("I(") and not is_single
        yield from _at_most(Support.NAMED if is_mutual else Support.OTHER, self._of_split(decrease))
        yield from _at_most(Support.OPEN, self._of_split(average))
        if not (self._result.caption.measure or self._shape):
            return  # `Wind: 0.971` is a score of some kind.
        yield from _at_most(Support.OPEN, self._of_node(at_node))
        for attribute in self.said.attributes:
            yield Reading(Query(at_node, (), attribute), Support.OPEN, every="branch")

    def _of_node(self, quantity: Q) -> Iterator[Reading]:
        for reading in self._of_nodes(quantity):
            yield reading
            if has_two_divisors(quantity):
                yield reading._replace(query=reading.query._replace(is_other_way=True))

    def _of_nodes(self, quantity: Q) -> Iterator[Reading]:
        said, scene = self.said, self._scene
        if said.branches:
            paths = [tuple(said.branches)]
            if said.is_halved:
                paths.append((*said.branches[:-1], self._survey.other_side(said.branches[-1])))
            for path in reversed(paths) if said.is_second_half else paths:
                yield from self._with_missing(Reading(Query(quantity, path), Support.NAMED))
            return
        for condition in said.possible:
            yield from self._with_missing(Reading(Query(quantity, (condition,)), Support.OPEN))
        if said.is_root:
            yield Reading(Query(quantity), Support.NAMED, from_root=True)
        is_plain = not (said.is_subset or said.possible or said.is_known_only)
        if scene.branch:
            is_beside = scene.branch_block == self._result.block and not said.is_whole
            is_next = is_plain and quantity not in scene.given
            is_next &= is_beside or not (scene.is_branch_a_row and said.is_whole)
            support = (
                Support.OPEN if not is_next else Support.NAMED if is_beside else Support.IMPLIED
            )
            yield from self._with_missing(Reading(Query(quantity, (scene.branch,)), support))
        if scene.attribute and self._survey.has_missing(scene.attribute) and not said.is_subset:
            known = Query(quantity, (Condition(scene.attribute, "known"),))
            yield Reading(known, Support.IMPLIED if said.is_known_only else Support.OPEN)
        yield Reading(
            Query(quantity), Support.IMPLIED if said.is_whole and is_plain else Support.OPEN
        )
        if is_plain:
            yield Reading(Query(quantity), Support.OPEN, from_root=True)
        if not said.is_whole or said.is_subset or self._shape:
            for attribute in self._attributes():
                is_own = attribute == scene.attribute != scene.candidate.numbering.name
                for every in ("branch", "half") if is_own else ("branch",):
                    support = Support.OTHER if self._is_at_a_cut(attribute) else Support.OPEN
                    reading = Reading(Query(quantity, (), attribute), support, every=every)
                    yield from self._with_missing(reading)
                if scene.side and self._is_at_a_cut(attribute):
                    for half in scene.side, self._survey.other_side(scene.side):
                        yield from self._with_missing(
                            Reading(Query(quantity, (half,)), Support.OPEN)
                        )

    def _is_at_a_cut(self, attribute: str) -> bool:
        """A threshold has been named, and is still to get its score."""
        scene = self._scene
        is_cut = scene.side and scene.side.attribute == attribute and attribute in scene.continuous
        return bool(is_cut) and scene.given.isdisjoint(_SCORES)

    def _with_missing(self, reading: Reading) -> Iterator[Reading]:
        """A branch's impurity is of its known rows while scoring, and of all once it is a node."""
        query = reading.query
        if self._survey.has_missing(query.attribute or query.node[-1].attribute):
            yield reading._replace(is_known_only=True)
        yield reading

    def _attributes(self) -> list[str]:
        names = [column.name for column in self._survey.table.attributes[:MAX_BRANCHES]]
        return list(dict.fromkeys(filter(None, (self._scene.attribute, *names))))

    def _of_split(self, quantity: Q) -> Iterator[Reading]:
        said, scene = self.said, self._scene
        self.is_split = True
        path = tuple(said.branches)
        for attribute in said.attributes:
            support = Support.NAMED if len(said.attributes) == 1 else Support.OPEN
            if self.caption.is_cell and path and path[-1][:2] == (attribute, "in"):
                # Its row has one side of a split in two, more likely than a node to split again.
                is_binary = self._is_binary(quantity)
                side = Query(quantity, path[:-1], attribute, path[-1])
                yield from [Reading(side, support)] * is_binary
                support = Support.OPEN if is_binary else support
            yield from self._of_attribute(quantity, path, attribute, support)
        if said.attributes:
            return
        if path:
            # `Gini(D, age = youth)` splits that value from the rest.
            last = path[-1]
            is_plain = quantity is Q.GINI_INDEX or last.operator != "in" or len(last.values) > 1
            is_plain |= quantity is Q.GINI_DECREASE and self.caption.is_cell
            is_plain |= self._survey.is_regression and said.is_whole
            query = Query(quantity, path[:-1], last.attribute, last)
            yield Reading(query, Support.NAMED if is_plain else Support.OPEN)
        for attribute in self._attributes():
            is_next = attribute == scene.attribute and (quantity not in scene.given or said.side)
            # Once it has its score, one of its branches is more likely the node that is next.
            is_passed = scene.branch and attribute in scene.stepped and not scene.given
            is_passed = is_passed and (attribute in scene.chosen or not self._result.workings)
            # `Only row 11 is left` names no attribute to split on.
            is_row = attribute == scene.candidate.numbering.name and self._shape
            # A symbol that names one value is no score of the whole attribute.
            is_of_a_value = self.caption.is_symbol and any(c[:2] == (attribute, "in") for c in path)
            is_next = is_next and not (is_passed or is_row or is_of_a_value)
            yield from self._of_attribute(
                quantity, path, attribute, Support.IMPLIED if is_next else Support.OPEN
            )

    def _is_binary(self, quantity: Q) -> bool:
        return quantity in (Q.GINI_INDEX, Q.GINI_DECREASE) or self._survey.is_regression

    def _of_attribute(
        self, quantity: Q, path: Path, attribute: str, support: Support
    ) -> Iterator[Reading]:
        said, scene = self.said, self._scene
        query = Query(quantity, path, attribute)
        is_continuous = attribute in scene.continuous
        if quantity is Q.THRESHOLD:
            is_best = BEST.search(self.caption.about)
            yield from [Reading(query, support if is_best else Support.OPEN)] * is_continuous
            return
        criterion = MEASURED_BY.get(quantity)
        is_binary = self._is_binary(quantity)
        sides = [c for c in (said.side, *said.possible) if c and c.attribute == attribute]
        options = [query._replace(side=side) for side in sides]
        if len(sides) > 1:
            support = Support.OPEN
        elif not sides:
            options = [query]
            if scene.side and attribute == scene.attribute and (is_continuous or is_binary):
                options.insert(not is_continuous, query._replace(side=scene.side))
        has_missing = self._survey.has_missing(attribute)
        if quantity is Q.RHO and not (has_missing or attribute in said.attributes):
            return
        if (
            (has_missing and quantity in (Q.SPLIT_INFO, Q.GAIN_RATIO))
            or (is_binary and not (is_continuous or sides))
            or has_two_divisors(quantity)
        ):
            options += [option._replace(is_other_way=True) for option in options]
        known = [said.is_known_only, not said.is_known_only] if has_missing else [False]
        is_unscaled = quantity is Q.RHO or (criterion and quantity is criterion.index_name)
        is_marked = scene.marks_known_rows and self.caption.is_symbol and not self._result.workings
        for option in options:
            for is_known_only in known[: 1 if is_unscaled or is_marked else 2]:
                yield Reading(
                    option, support, said.is_root, is_known_only and quantity is not Q.RHO
                )
        if not sides and attribute in (scene.attribute, *said.attributes):
            is_usual = (is_continuous or is_binary) and not self._is_at_a_cut(attribute)
            yield Reading(query, Support.OPEN if is_usual else Support.OTHER, every="side")

    def _shares(self) -> Iterator[Reading]:
        """`p₁ = 3/6` may be any class's share of any branch, so shares are only ever confirmed."""
        labels = self._survey.table.target.values[:MAX_BRANCHES]
        for reading in _at_most(Support.OPEN, self._of_node(Q.CLASS_SHARE)):
            if reading.every == "half" or reading.query.attribute not in (
                None,
                self._scene.attribute,
            ):
                continue
            for label in labels:
                yield reading._replace(query=reading.query._replace(label=label))
            if reading.every or any(step.operator != "known" for step in reading.query.node):
                query = reading.query._replace(quantity=Q.BRANCH_SHARE)
                yield reading._replace(query=query, is_known_only=False)


def _criterion_of(quantity: Q) -> Measure | None:
    if quantity is Q.GAIN_RATIO:
        return Measure.GAIN_RATIO
    found = (m for m, families in FAMILIES.items() if any(quantity in f for f in families))
    measure = next(found, None)
    return Measure.GAIN if measure is Measure.ENTROPY else measure
