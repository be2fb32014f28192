"""Was each split, and each leaf, a choice that XGBoost's rules allow?"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from verify.data.table import Continuous
from verify.exact import Exact
from verify.oracle.findings import Aspect, NodeFinding, NodeVerdict, Reason, doubted, gravest
from verify.oracle.importers.naming import stated
from verify.oracle.xgboost.bounds import LEAST_GAIN, Range, Sums, at, cover
from verify.oracle.xgboost.gradients import Gradients
from verify.oracle.xgboost.saved import Array, SavedTree
from verify.oracle.xgboost.search import Columns, NodeSearch, Offer, divided
from verify.oracle.xgboost.settings import Settings, shown
from verify.oracle.xgboost.slips import Slips, next_up
from verify.trees.criteria.regularised import Regularised
from verify.trees.quantities import Quantity
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Stop
from verify.trees.statistics import Moments
from verify.wording import Message

MAX_REGROWN = 300
"""Nodes grown again below one leaf, to see whether gamma pruned them rightly."""
_wrong = partial(NodeFinding, NodeVerdict.WRONG, quantity=Quantity.GAIN)


class Choices:
    """Those of one tree."""

    def __init__(
        self,
        tree: SavedTree,
        gradients: Gradients,
        sums: Sums,
        columns: Columns,
        attributes: list[Continuous],
        settings: Settings,
        lenient: Settings,
        slips: Slips,
    ) -> None:
        """The tree's own splits are held to `settings`, and those that it lacks to `lenient`."""
        self._lenient, self._slips = lenient, slips
        self._tree, self._gradients, self._sums = tree, gradients, sums
        self._columns, self._attributes, self._settings = columns, attributes, settings
        self._criterion = Regularised(Fraction(settings.reg_lambda), Fraction(settings.reg_alpha))
        self._prunes = settings.tree_method == "exact"
        """It grows first and applies gamma afterwards, from the leaves up."""
        self._regrown = 0

    def findings(self) -> Iterator[tuple[int, tuple[NodeFinding, ...]]]:
        tree, settings, pending = self._tree, self._lenient, [(0, self._columns.order)]
        while pending:
            index, order = pending.pop()
            at_depth = 0 < settings.max_depth <= tree.depths[index]
            if not tree.children(index) and (at_depth or order.shape[1] < 2):
                stop = Stop.DEPTH if at_depth else Stop.TOO_SMALL
                yield index, (NodeFinding(NodeVerdict.BEST, "leaf", stop=stop),)
                continue
            if not order.shape[1]:  # its stored sums, and its parent's split, show the fault
                unreached = NodeFinding(NodeVerdict.UNDECIDABLE, "split", Reason.UNREACHED)
                yield from ((own, (unreached,)) for own in tree.below(index))
                continue
            search = NodeSearch(
                self._columns, order, self._gradients, at(self._sums, index), settings
            )
            if not tree.children(index):
                yield index, (self._leaf(search, order, tree.depths[index]),)
                continue
            feature = int(tree.feature[index])
            given = Offer(feature, tree.goes_left(index, search.cells(feature)))
            yield index, self._fork(search, index, given)
            parts = divided(order, given, len(self._gradients.g))
            pending += zip(tree.children(index), parts, strict=True)

    def _fork(self, search: NodeSearch, index: int, given: Offer) -> tuple[NodeFinding, ...]:
        sides = [at(self._sums, child) for child in self._tree.children(index)]
        found = (self._split(search, index, given, *sides), *self._placing(search, index, given))
        if index not in self._slips:
            return found
        threshold = self._tree.condition[index]
        scored = given._replace(is_left=search.cells(given.feature) <= threshold)
        choice = self._split(search, index, scored, *self._slips[index])
        message = Message("xgboost.slip", lower=shown(threshold), upper=shown(next_up(threshold)))
        slip = NodeFinding(NodeVerdict.ROUNDING, "threshold", Reason.MISPLACED, message=message)
        return min((choice, slip), found, key=lambda own: gravest(own).gravity())

    def _gain(self, search: NodeSearch, offer: Offer) -> Exact:
        return self._criterion.decrease(search.sides(offer))

    def _as_split(self, search: NodeSearch, offer: Offer, index: int | None = None) -> Split:
        """For the report. The tree's own split, at `index`, keeps its threshold."""
        column, cells = self._attributes[offer.feature], search.cells(offer.feature)
        missing = int(not offer.is_left[np.isnan(cells)].any())
        threshold = self._midpoint(cells, offer)
        if index is not None:
            threshold, missing = (
                self._tree.condition[index],
                int(not self._tree.default_left[index]),
            )
        cut = Cut.known_or_not(column) if len(column.values) else Cut(column, Fraction(0))
        if threshold is not None and np.isfinite(threshold):
            cut = Cut(column, Fraction(shown(threshold)), gap_branch=missing, strict=True)
        return Split(cut, search.sides(offer), Moments())

    def _midpoint(self, cells: Array, offer: Offer) -> np.float32 | None:
        """None where all known values go one way."""
        known = ~np.isnan(cells)
        lower, upper = cells[offer.is_left & known], cells[~offer.is_left & known]
        if not (len(lower) and len(upper)):
            return None
        middle = np.float32((float(lower.max()) + float(upper.min())) / 2)
        return middle if middle > lower.max() else np.float32(upper.min())

    def _split(
        self, search: NodeSearch, index: int, given: Offer, left: Sums, right: Sums
    ) -> NodeFinding:
        tree, settings = self._tree, self._settings
        gain = search.penalties.gain(left, right, search.node)
        lighter = left if left.h < right.h else right

        def fault(reason: Reason, certain: bool, stop: Stop | None = None) -> NodeFinding:
            aspect: Aspect = "pruning" if reason is Reason.UNDER_PRUNED else "split"
            own, score = self._as_split(search, given, index), self._gain(search, given)
            found = _wrong(aspect, reason, own, given_score=score, stop=stop)
            return found if certain else replace(found, verdict=NodeVerdict.ROUNDING)

        faults = []
        if 0 < settings.max_depth <= tree.depths[index]:
            faults.append(fault(Reason.NEEDLESS, True, Stop.DEPTH))
        if lighter.h < settings.min_child_weight:
            faults.append(fault(Reason.TOO_SMALL, cover(lighter).high < settings.min_child_weight))
        least = LEAST_GAIN if self._prunes else max(LEAST_GAIN, settings.gamma)
        if gain.likely < least:
            faults.append(fault(Reason.NEEDLESS, gain.high < least, Stop.NO_GAIN))
        elif gain.likely < settings.gamma and not any(map(tree.children, tree.children(index))):
            faults.append(fault(Reason.UNDER_PRUNED, gain.high < settings.gamma))
        faults.append(self._against_rivals(search, index, given, gain))
        return max(faults, key=lambda finding: finding.verdict.gravity())

    def _against_rivals(
        self, search: NodeSearch, index: int, given: Offer, gain: Range
    ) -> NodeFinding:
        def beaten(rival: Offer) -> NodeFinding:
            reason = Reason.WORSE_CUT if rival.feature == given.feature else Reason.WORSE_ATTRIBUTE
            splits = self._as_split(search, given, index), self._as_split(search, rival)
            scores = self._gain(search, given), self._gain(search, rival)
            return _wrong("split", reason, *splits, given_score=scores[0], better_score=scores[1])

        if rival := self._rival(search, gain.high, search.features == given.feature):
            return doubted(beaten(rival[0]), rival[1]) if rival[1] else beaten(rival[0])
        # Only these can be exactly as good, or better.
        close = list(search.offers(search.admitted & (search.gains.high >= gain.low)))
        others = {
            (offer.is_left ^ offer.is_left[0]).tobytes(): offer
            for offer in close
            if len(np.unique(offer.is_left ^ given.is_left)) > 1
        }
        alike = sum(len(np.unique(offer.is_left ^ given.is_left)) == 1 for offer in close)
        if others:
            own = self._gain(search, given)
            scores = [(self._gain(search, offer), offer) for offer in others.values()]
            best, offer = max(scores, key=lambda pair: pair[0])
            if best > own:
                return replace(beaten(offer), verdict=NodeVerdict.ROUNDING)
            alike += best == own
        return NodeFinding(NodeVerdict.TIED if alike > 1 else NodeVerdict.BEST, "split")

    def _rival(
        self, search: NodeSearch, bar: float, seen: Array
    ) -> tuple[Offer, Message | None] | None:
        """An offer whose gain no rounding brings down to `bar`, with what may have hidden it from
        XGBoost. Where columns are sampled, only the offers `seen` were surely looked at."""
        above = search.surely_admitted & (search.gains.low > bar)
        if not above.any():
            return None
        limit = self._settings.column_limit
        needed = max(map(len, self._columns.distinct))
        bins = Message("xgboost.excuses.bins", value=self._settings.max_bin, wanted=needed)
        if self._settings.tree_method == "approx":
            bins = Message("xgboost.excuses.approx")
        ways = (
            (search.in_bins & (seen | (not limit)), None),
            (search.in_bins, limit),
            (above, bins),
        )
        places = ((search.best(above & among, search.gains.likely), why) for among, why in ways)
        return next((search.offer(place), why) for place, why in places if place is not None)

    def _leaf(self, search: NodeSearch, order: Array, depth: int) -> NodeFinding:
        settings, gains = self._lenient, search.gains
        least, best = max(LEAST_GAIN, settings.gamma), search.best(search.admitted, gains.likely)
        if best is None:
            return NodeFinding(NodeVerdict.BEST, "leaf", stop=Stop.NO_CANDIDATE)

        def early(offer: Offer, excuse: Message | None = None) -> NodeFinding:
            better, score = self._as_split(search, offer), self._gain(search, offer)
            found = _wrong("leaf", Reason.EARLY_LEAF, better=better, better_score=score)
            if not self._prunes and 0 < settings.max_leaves <= len(self._tree.leaves):
                excuse = Message("xgboost.excuses.leaves", value=settings.max_leaves)
            return doubted(found, excuse) if excuse else found

        if rival := self._rival(search, least, np.zeros(len(gains.low), bool)):
            return early(*rival)
        if gains.likely[best] >= least:
            return replace(early(search.offer(best)), verdict=NodeVerdict.ROUNDING, excuse=None)
        if not self._prunes or "gamma" in settings.hidden or gains.likely[best] <= LEAST_GAIN:
            return NodeFinding(NodeVerdict.BEST, "leaf", stop=Stop.NO_GAIN)
        self._regrown = 0
        if self._may_vanish(order, search.node, depth):
            return NodeFinding(NodeVerdict.BEST, "pruning", Reason.PRUNED)
        too_many = Message("xgboost.excuses.pruned away") if self._regrown > MAX_REGROWN else None
        found = early(search.offer(best), settings.column_limit or too_many)
        return replace(found, aspect="pruning", reason=Reason.OVER_PRUNED)

    def _may_vanish(self, order: Array, node: Sums, depth: int) -> bool:
        """Whether some way of growing these rows has no gain that reaches gamma."""
        settings = self._settings
        if 0 < settings.max_depth <= depth or order.shape[1] < 2:
            return True
        self._regrown += 1
        if self._regrown > MAX_REGROWN:
            return False
        search = NodeSearch(self._columns, order, self._gradients, node, settings)
        surely = search.gains.low[search.surely_admitted].max(initial=0)
        if surely <= LEAST_GAIN:
            return True
        weak = (search.gains.high >= surely) & (search.gains.low < settings.gamma)
        offers = search.offers(search.maybe_admitted & weak)
        for offer in (own for scored in offers for own in self._as_applied(search, scored)):
            parts = divided(order, offer, len(self._gradients.g))
            sums = ([terms[part[0]].sum() for terms in self._gradients[:2]] for part in parts)
            below = (Sums(g, h, node.g_error, node.h_error) for g, h in sums)
            if all(map(self._may_vanish, parts, below, [depth + 1] * 2)):
                return True
        return False

    def _as_applied(self, search: NodeSearch, offer: Offer) -> Iterator[Offer]:
        """The offer, and its slip if it can have one."""
        yield offer
        cells = search.cells(offer.feature)
        last = cells[offer.is_left].max()  # NaN where missing values go left
        if not self._columns.is_complete[offer.feature] and (cells == next_up(last)).any():
            yield offer._replace(is_left=cells < last)

    def _placing(self, search: NodeSearch, index: int, given: Offer) -> Iterator[NodeFinding]:
        """Where the threshold stands between its neighbours, and where missing values would go if
        the node has none. No training row shows either."""
        tree, settings, cells = self._tree, self._settings, search.cells(given.feature)
        if (middle := self._midpoint(cells, given)) is None:
            return
        threshold, distinct = tree.condition[index], self._columns.distinct[given.feature]
        on_value = distinct[np.searchsorted(distinct, threshold)] == threshold
        is_known = "tree_method" not in settings.hidden
        as_exact = threshold == middle and (self._prunes or not is_known)
        if not as_exact and (self._prunes or not on_value):
            better, own = self._as_split(search, given), stated(shown(threshold), "")
            message = None if self._prunes else Message("xgboost.off values", threshold=own.text)
            yield NodeFinding(
                NodeVerdict.WRONG,
                "threshold",
                Reason.MISPLACED,
                None,
                better,
                threshold=own,
                message=message,
            )
        if is_known and not np.isnan(cells).any():
            # A complete column is scanned from above by `exact`, and otherwise first from below,
            # which a second scan from above can beat only by the rounding of sums.
            left = self._prunes and bool(self._columns.is_complete[given.feature])
            adds_exactly = not (search.node.g_error or search.node.h_error)
            if tree.default_left[index] != left and (left or adds_exactly):
                message = Message("xgboost.default left" if left else "xgboost.default right")
                yield NodeFinding(
                    NodeVerdict.WRONG, "split", Reason.MISSING_ROUTED, message=message
                )
