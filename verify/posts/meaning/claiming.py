"""From a post's statements to claims, and the tables that those rest on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.checking.claims import Calculation, Claim, Doubt, Path, TableUse, Unchecked
from verify.formulas.syntax import Place
from verify.posts.meaning.alignment import Placing, Step
from verify.posts.meaning.directions import Directions
from verify.posts.meaning.matches import AGREES
from verify.posts.meaning.placing import Placer
from verify.posts.meaning.pruning import PruningReader
from verify.posts.meaning.recall import Recall
from verify.posts.notation.measures import Measure
from verify.posts.notation.mending import with_exact_shares
from verify.posts.notation.shapes import is_figure
from verify.posts.notation.statements import Figure, Listing, Statement, Tally, Unread, Words
from verify.posts.tables.candidates import Candidate

_LIST_REACH = 4


class Interpretation:
    def __init__(
        self,
        placer: Placer,
        pruning: PruningReader | None,
        directions: Directions,
        locate: Callable[[int], Place],
    ) -> None:
        self._placer, self._pruning = placer, pruning
        self._directions, self._locate = directions, locate
        self._recall = Recall()
        self._agreeing: set[int] = set()
        """The lines with a nameless figure that agrees with a table."""
        self._last_named = -_LIST_REACH - 1
        self._used: set[str] = set()
        """The names of the tables that claims were tied to."""

    def claims(self, statements: Sequence[Statement]) -> Iterator[Claim]:
        placed = self._placer.place(statements)
        self._agreeing = {
            statement.block
            for statement, (_, placing) in placed.items()
            if _is_nameless(statement) and placing.match and placing.match.agreement == AGREES
        }
        for statement in statements:
            last = statement.end if isinstance(statement, Figure) else statement.at
            is_silenced = self._directions.silences(statement.at, last)
            is_disputed = isinstance(statement, Figure) and statement.is_disputed
            doubt = Doubt.SILENCED if is_silenced else Doubt.QUOTED if is_disputed else None
            for claim in self._claims_of(statement, placed.get(statement)):
                yield replace(claim, doubt=doubt) if doubt else claim

    def tables(self) -> tuple[TableUse, ...]:
        """Those that claims were tied to, and any copy that differs from its book."""
        uses = (c.use for c in self._placer.candidates if c.training is None)
        return tuple(use for use in uses if use.differences or use.table.name in self._used)

    def _claims_of(
        self, statement: Statement, placed: tuple[Step, Placing] | None
    ) -> Sequence[Claim]:
        place = self._locate(statement.at)
        if isinstance(statement, Words | Tally):
            self._recall.read(statement)
        if isinstance(statement, Words) and self._pruning:
            self._pruning.read(statement)
        if isinstance(statement, Unread):
            name, printed = statement.name, statement.printed
            return [Unchecked(place=place, doubt=statement.doubt, printed=printed, name=name)]
        claim = self._about_pruning(statement, place) or (placed and self._on_table(*placed))
        if claim and _is_nameless(statement):
            # `Outlook: 0.36` may be anything, unless its neighbours in the list are what we think.
            near = range(statement.block - _LIST_REACH, statement.block + _LIST_REACH + 1)
            if self._agreeing.isdisjoint(near):
                claim = replace(claim, doubt=claim.doubt or Doubt.MEANING)
        elif isinstance(statement, Figure) and statement.wording.measure:
            self._last_named = statement.block
        if isinstance(statement, Figure) and isinstance(claim, Calculation) and claim.doubt:
            # What the post itself has said is surer than a doubtful table.
            recalled = self._recall.completed(
                statement, statement.outline, statement.calculation(place)
            )
            match = placed[1].match if placed and claim.doubt is not Doubt.NO_TABLE else None
            is_confirmed = match is not None and match.agreement == AGREES and not match.is_guess
            is_named = placed and any(r.is_named for r in placed[0].references.values())
            is_named = is_named and claim.doubt is not Doubt.NO_TABLE
            if len(recalled.steps) > len(claim.steps) and not (is_confirmed or is_named):
                return [replace(recalled, doubt=claim.doubt)]
        elif isinstance(statement, Figure) and isinstance(claim, Calculation):
            claim = self._recall.with_restated_working(statement, claim)
            self._recall.note(statement, is_on_table=True)
        if claim:
            self._note_table(claim)
            return [claim]
        if isinstance(statement, Listing):
            return self._recall.midpoints(statement)
        return self._on_its_own(statement, placed) if isinstance(statement, Figure) else []

    def _about_pruning(self, statement: Statement, place: Place) -> Claim | None:
        reader, claim = self._pruning, None
        if reader and isinstance(statement, Listing):
            claim = reader.rows(statement, place)
        elif reader and isinstance(statement, Figure) and _is_accuracy(statement):
            claim = reader.accuracy(statement.calculation(place), statement.outline)
        return claim

    def _note_table(self, claim: Claim) -> None:
        about = claim.subject if isinstance(claim, Calculation) else claim
        if setting := getattr(about, "setting", None):
            self._used.add(setting.table.name)

    def _on_table(self, step: Step, placing: Placing) -> Claim | None:
        candidate = placing.candidate
        if candidate is None or candidate not in step.references:
            return None
        doubt = None if placing.is_node_certain else Doubt.NODE
        if not placing.is_table_certain or candidate not in self._placer.trusted:
            doubt = Doubt.NO_TABLE
        claim = step.references[candidate].claim(placing.node, doubt)
        is_listed = isinstance(claim, Unchecked) and candidate in self._placer.trusted
        if (
            claim
            and claim.doubt is Doubt.NO_TABLE
            and not (is_listed or self._may_confirm(step, placing))
        ):
            return None
        if isinstance(claim, Calculation) and candidate.twin and candidate.twin in step.references:
            claim = self._with_twin(claim, step, candidate.twin, placing.node)
        return claim

    def _may_confirm(self, step: Step, placing: Placing) -> bool:
        """Whether agreeing with a table that is in doubt is more than chance."""
        candidate, match = placing.candidate, placing.match
        is_known = candidate in self._placer.trusted or candidate in step.naming
        return is_known and match is not None and match.agreement == AGREES

    def _with_twin(
        self, claim: Calculation, step: Step, twin: Candidate, node: Path
    ) -> Calculation:
        """A figure that is right for the book's table is no slip, whatever the copy says."""
        for path in self._placer.nodes.get(twin, [()]):
            if len(path) == len(node):
                other = step.references[twin].claim(path, None)
                if isinstance(other, Calculation) and other.subject and not other.doubt:
                    claim = replace(claim, alternatives=(*claim.alternatives, other.subject))
        return claim

    def _on_its_own(self, figure: Figure, placed: tuple[Step, Placing] | None) -> list[Claim]:
        bare = figure.calculation(self._locate(figure.at))
        bare = replace(bare, steps=with_exact_shares(bare.steps))
        claim = self._recall.completed(figure, figure.outline, bare)
        measure = figure.wording.measure
        if len(claim.steps) == 1:
            result = figure.outline.result
            is_in_list = bool(placed) or figure.block - self._last_named <= _LIST_REACH
            may_be_score = not measure and is_in_list and result and result.places > 1
            may_be_score = may_be_score and result and abs(result.value) < 2
            is_aside = measure in (None, Measure.SHARE, Measure.THRESHOLD) and not may_be_score
            is_remark = figure.wording.is_hedged and is_figure(claim.steps[0])
            if is_aside or (is_remark and result and result.digits < 2):
                return []
        has_table = placed is not None and placed[1].candidate is not None
        return [replace(claim, doubt=Doubt.MEANING if has_table else Doubt.NO_TABLE)]


def _is_nameless(statement: Statement) -> bool:
    is_lone = isinstance(statement, Figure) and not statement.outline.working
    return is_lone and isinstance(statement, Figure) and not statement.wording.measure


def _is_accuracy(figure: Figure) -> bool:
    return figure.wording.measure is Measure.ACCURACY
