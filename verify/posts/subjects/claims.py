"""From a post's mentions to claims, each with all that it may be about."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from verify.checking.claims import (
    Calculation,
    Claim,
    Doubt,
    Reference,
    Setting,
    TableUse,
    Unchecked,
)
from verify.exact import Exact, exact, log
from verify.formulas.shapes import Shape, is_figure, logarithms, roughly, terms_of
from verify.formulas.syntax import Log, Negation, Number, Place, Quotient
from verify.posts.formats.document import Document
from verify.posts.mentions.names import IMPURITIES, Caption, Measure, measures_of_prose
from verify.posts.mentions.records import (
    ClassCounts,
    Listing,
    Mention,
    Prose,
    Result,
    Selection,
    Unread,
)
from verify.posts.mentions.vocabulary import CHINESE_NUMBERS, SPELT_NUMBERS, other_words
from verify.posts.subjects.count_tables import CountTables
from verify.posts.subjects.directions import Directions
from verify.posts.subjects.entries import calculation, entries_of
from verify.posts.subjects.own_bases import OwnBases
from verify.posts.subjects.own_choices import OwnChoices
from verify.posts.subjects.own_counts import references_to_counts, sizes_before
from verify.posts.subjects.own_mixtures import OwnMixtures
from verify.posts.subjects.own_results import OwnResults
from verify.posts.subjects.own_terms import OwnTerms
from verify.posts.subjects.own_values import OwnValues
from verify.posts.subjects.own_weights import OwnWeights
from verify.posts.subjects.placer import Placer
from verify.posts.subjects.pruning import PruningReader
from verify.posts.subjects.stated_miscounts import StatedMiscounts
from verify.posts.subjects.tables.candidates import Candidate
from verify.trees.quantities import Quantity

_CLASSES = re.compile(
    r"(?i)\b(two|three|four|[2-9])[ -](?:class|categor|label)|\b(binary) (?:class|label|target)"
    r"|([两二三四2-9])(?:个|种)?分?类|\bclasses\b"
)
_TEX_FRACTION = re.compile(r"\\[dtc]?frac ?\{ ?\d+ ?\} ?\{ ?\d+ ?\}")
_VARIANT = re.compile(r"_\W*[A-Z]{3}")
"""As in `Gain_MDL`, which pays a penalty."""
_NUMBERS = SPELT_NUMBERS | CHINESE_NUMBERS | {"binary": 2, "二": 2}
_NEVER_NEGATIVE = (*IMPURITIES[:2], Measure.GAIN, Measure.SPLIT_INFO, Measure.CHI_SQUARED)
_NOT_SCORES = (None, Measure.SHARE, Measure.THRESHOLD, Measure.MEAN)


class Claims:
    def __init__(
        self,
        document: Document,
        mentions: Sequence[Mention],
        candidates: Sequence[Candidate],
        directions: Directions,
    ) -> None:
        self._mentions, self._directions = mentions, directions
        self._text = document.origin.text
        self._locate: Callable[[int], Place] = document.origin.locate
        entries = list(entries_of(mentions, candidates, directions, document.words, self._locate))
        placer = Placer(entries)
        self._on_tables = dict(placer.claims())
        self.miscounts = list(placer.other_counts.values())
        self._miscounts = StatedMiscounts(placer.other_counts)
        held_out = (c for c in candidates if c.training is not None)
        self._pruning = next((PruningReader(c, document.words) for c in held_out), None)
        self._counts, self._results = CountTables(mentions, self._locate), OwnResults()
        self._values, self._terms = OwnValues(), OwnTerms(self._counts)
        self._choices, self._mixtures = OwnChoices(self._locate), OwnMixtures(self._counts)
        self._weights = OwnWeights()
        self._impurity: Measure | None = None
        """The one that the post has last named or worked out."""
        self._bases = OwnBases(document.words)
        self._classes: tuple[int, int] | None = None
        """How many there are, and the block that says so."""
        self._is_in_list = False
        self._rough_logs: set[float] = set()
        """The numbers whose logarithms the post gives at one place, as exams do."""

    def __iter__(self) -> Iterator[Claim]:
        for index, mention in enumerate(self._mentions):
            last = mention.end if isinstance(mention, Result) else mention.at
            is_silenced = self._directions.silences(mention.at, last)
            for claim in self._claims_of(index, mention):
                yield replace(claim, doubt=Doubt.SILENCED) if is_silenced else claim

    def tables(
        self, claims: Iterable[Claim], candidates: Iterable[Candidate]
    ) -> tuple[TableUse, ...]:
        """The given one, those that claims were tied to, and copies that differ from a book."""
        uses = (c.use for c in candidates if c.training is None)
        names = {
            setting.table.name
            for claim in (*self._on_tables.values(), *claims)
            if (setting := _setting_of(claim))
            and (isinstance(claim, Calculation) or claim.doubt is not Doubt.NO_TABLE)
        }
        return tuple(
            u for u in uses if u.differences or u.origin == "given" or u.table.name in names
        )

    def _claims_of(self, index: int, mention: Mention) -> Sequence[Claim]:
        place, claim = self._locate(mention.at), self._on_tables.get(mention)
        self._values.note(mention, place.line)
        self._miscounts.note(mention)
        match mention:
            case Prose():
                self._read(mention)
            case ClassCounts():
                self._results.note_counts()
            case Unread(number=Number() as number) if found := self._stray(index, number, place):
                claim = found
            case Unread(doubt=doubt, printed=printed, name=name):
                claim = Unchecked(place=place, doubt=doubt, printed=printed, name=name)
            case Listing():
                claim = (self._pruning and self._pruning.rows(mention, place)) or claim
                return [claim] if claim else self._results.midpoints(mention)
            case Selection():
                outscored = list(self._choices.claims(mention))
                return [claim] if claim else outscored
            case Result():
                self._choices.note(mention)
                claim = self._figure(index, mention, place, claim)
        return [claim] if claim else []

    def _stray(self, index: int, number: Number, place: Place) -> Calculation | None:
        """A decimal in passing words, if it repeats a result or comes from the last counts."""
        mention = self._mentions[index]
        result = Result(at=mention.at, block=mention.block, steps=(number,), caption=Caption())
        counted = references_to_counts(
            result, index, self._counts, self._impurity, self._bases.latest
        )
        earlier = self._results.repeated(number)
        claim = replace(calculation(result, place), doubt=Doubt.MEANING)
        return replace(claim, references=counted, restates=earlier) if earlier or counted else None

    def _read(self, prose: Prose) -> None:
        if self._pruning:
            self._pruning.read(prose)
        self._results.read(prose)
        named = measures_of_prose(prose.text)
        self._impurity = next((m for m in reversed(named) if m in IMPURITIES), self._impurity)
        if named or (not prose.is_label and other_words(prose.text)):
            self._is_in_list = bool(named)
        for found in _CLASSES.finditer(prose.text):
            word = found[found.lastindex].lower() if found.lastindex else ""
            number = _NUMBERS.get(word) or int(word or 0)
            self._classes = (number, prose.block) if number else None

    def _figure(
        self, index: int, result: Result, place: Place, claim: Claim | None
    ) -> Claim | None:
        bare = calculation(result, place)
        if self._pruning and result.caption.measure is Measure.ACCURACY:
            claim = self._pruning.accuracy(bare, result) or claim
        self._note_conventions(result)
        if claim is not None and not isinstance(claim, Calculation):
            return claim
        is_open = self._uses_rough_logs(result) or result.is_open
        is_known = result.caption.measure or result.outline.shape
        counted = references_to_counts(
            result, index, self._counts, self._impurity, self._bases.latest
        )
        if result.is_uncounted:
            counted = tuple(replace(r, is_proved=False, is_likely=False) for r in counted)
        if result.caption.is_any_impurity and _is_a_gini(result, counted):
            self._impurity = Measure.GINI
        impurity = self._impurity or Measure.ENTROPY
        self._terms.use(impurity, self._bases.latest)
        filled = self._results.filled(result)
        mended = list(self._terms.references(filled, index))
        references = [*mended, *counted, *self._values.references(result)]
        references += self._weights.references(result, place.line, self._bases.latest)
        # That its names give it would excuse the very slip that was mended.
        if filled is result or not mended:
            references += self._results.references(result)
        if stray := self._bases.stray(result, counted, place.line):
            # Its counts and its table give it in the other base too, which excuses nothing.
            is_in_bits = claim and claim.subject and claim.subject.setting.base == 2
            is_kept = is_in_bits and not result.workings
            claim = replace(claim, alternatives=()) if claim and is_kept else None
            references = [stray]
        changed, restated = self._results.changed(result), self._results.restated(result)
        if any(r.is_likely and r.counts and r.lines == (place.line,) for r in counted):
            restated = None  # With counts of its own, it repeats nothing.
        if changed and not any(reference.is_proved for reference in references):
            # Its digits may be those of a branch, or of the line above, which excuses nothing.
            references, restated = [], changed
        found = replace(
            claim or replace(bare, doubt=Doubt.MEANING if self._on_tables else Doubt.NO_TABLE),
            references=tuple(references),
            written=self._fraction_as_written(result),
            restates=restated,
            imbalance=self._terms.imbalance(result, index),
            is_no_split=self._mixtures.misfit(result, index, impurity, self._bases.latest),
            least=exact(0) if _is_never_negative(result) else None,
            greatest=self._greatest(result),
            sizes=sizes_before(index, self._counts) if result.outline.shape else (),
            notation="open" if is_open else "known" if is_known else "unfamiliar",
        )
        found = self._miscounts.placed(found, result, self._bases.latest)
        self._results.note(result, place)
        if result.caption.measure not in _NOT_SCORES:
            self._is_in_list = True
        return (
            found
            if claim or found.restates or found.references or not self._is_aside(result)
            else None
        )

    def _uses_rough_logs(self, result: Result) -> bool:
        logs = logarithms(*result.steps)
        numbers = {roughly(n) for log in logs for n in log.argument.walk() if isinstance(n, Number)}
        match result.steps:
            case (
                Log() | Negation(operand=Log()),
                Number(places=1) | Negation(operand=Number(places=1)),
            ):
                self._rough_logs |= numbers - {1, 2}
                return False
        return not numbers.isdisjoint(self._rough_logs)

    def _fraction_as_written(self, result: Result) -> str:
        is_fraction = isinstance(result.outline.result, Quotient)
        found = _TEX_FRACTION.finditer(self._text, max(result.end - 40, 0), result.end + 2)
        return next((f[0] for f in found if is_fraction and f.end() >= result.end), "")

    def _note_conventions(self, result: Result) -> None:
        if result.impurity in IMPURITIES:
            self._impurity = result.impurity
        self._bases.note(result)

    def _is_aside(self, result: Result) -> bool:
        """A lone number that claims nothing of a tree, and is not worth listing as unchecked."""
        digits = result.digits
        if len(result.steps) > 1 or not digits or not is_figure(result.steps[0]):
            return result.caption.measure in _NOT_SCORES and len(result.steps) == 1
        if result.caption.measure in _NOT_SCORES:
            is_score = not result.caption.measure and digits.is_telling and abs(digits.value) < 2
            return not (is_score and self._is_in_list)
        return (
            not digits.is_telling
            and bool(other_words(result.caption.name))
            and not result.caption.is_symbol
        )

    def _greatest(self, result: Result) -> Exact | None:
        """The bound on an impurity of as many classes as its own sentence or paragraph names."""
        caption = result.caption
        if caption.is_loose or caption.is_any_impurity or result.outline.shape is Shape.PURITY:
            return None
        if caption.measure is Measure.GAIN_RATIO:
            return exact(1)
        classes = self._classes[0] if self._classes and self._classes[1] == result.block else None
        if caption.measure is Measure.GINI and classes:
            return 1 - exact(1) / classes
        return log(classes, 2) if caption.measure is Measure.ENTROPY and classes else None


def _setting_of(claim: Claim) -> Setting | None:
    about = claim.subject if isinstance(claim, Calculation) else claim
    return getattr(about, "setting", None)


def _is_a_gini(result: Result, counted: Sequence[Reference]) -> bool:
    """Its three digits are those of the Gini impurity of some counts, and of nothing else."""
    digits = result.digits
    if not (digits and digits.significant > 2):
        return False
    return {r.quantity for r in counted if digits.fits(roughly(r.formula))} == {Quantity.GINI}


def _is_never_negative(result: Result) -> bool:
    """One class's term, or one branch's share of a gain, may be; so it needs a whole working."""
    is_named = result.caption.measure in _NEVER_NEGATIVE
    is_whole = any(len(list(terms_of(step))) > 1 for step in result.outline.workings[:1])
    is_variant = _VARIANT.search(result.caption.name)
    return is_named and is_whole and not (result.caption.is_loose or is_variant)
