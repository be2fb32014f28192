"""The figures of a program's output, held to the statements that print them.

Which line answers which statement, and what a function does, are never proved. So these confirm or
ask, and never accuse.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import isfinite, log2
from typing import NamedTuple, TypeAlias

from verify.checking.claims import Calculation, Claim, Reference
from verify.formulas.shapes import is_numeric, rebuilt, roughly
from verify.formulas.syntax import Expr, Name
from verify.posts.formats.blocks import Grid
from verify.posts.formats.document import Document
from verify.posts.mentions.calls import MEANINGS, Meaning, meant
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.programs.functions import Call, Form
from verify.posts.mentions.programs.printouts import Printout, printouts_of
from verify.posts.subjects.directions import Directions
from verify.posts.subjects.revision import Revision, has_a_lead

_Reading: TypeAlias = tuple[Form, Meaning]
_Functions: TypeAlias = frozenset[tuple[str, int, bool]]
_OF_ROWS = Form.LABELS, Form.COLUMNS, Form.COLUMNS_REVERSED
_EPSILON = 1e-5
"""Programs add a little to a share, so that its logarithm exists."""


class _Output(NamedTuple):
    printout: Printout
    digits: Digits
    functions: _Functions
    formulas: dict[_Reading, Expr]
    """The likeliest first, and none after one that fits."""
    fitting: _Reading | None


def with_outputs_considered(
    claims: Sequence[Claim], document: Document, directions: Directions
) -> list[Claim]:
    outputs = list(_outputs(document))
    record, revision = _Record(outputs), Revision(claims, directions)
    for output in outputs:
        claim = revision.open_claim(output.printout.number, output.printout.at)
        # A figure with a working of its own is held to that.
        if claim and not claim.steps[1:] and (revised := _as_printed(claim, output, record)):
            revision.put(revised)
    return revision.claims()


class _Record:
    """Which readings the post's outputs bear out, and how often none does."""

    def __init__(self, outputs: Sequence[_Output]) -> None:
        telling = [o for o in outputs if o.digits.is_telling and not o.printout.is_in_passing]
        self._votes: dict[_Functions, Counter[_Reading | None]] = defaultdict(Counter)
        for output in telling:
            self._votes[output.functions][output.fitting] += 1
        self._cells = Counter((output.printout.cell, bool(output.fitting)) for output in telling)
        habits = Counter(own.fitting[1] for own in telling if own.fitting and own.functions)
        self._meanings = {MEANINGS[0], *dict(habits.most_common(1))}

    def reading(self, output: _Output) -> _Reading:
        """As its functions' other uses have it, or else the nearest in a usual meaning. Any that
        gives three of its digits will do unless it is outvoted, and one that gives six anyway."""
        votes, own = self._votes[output.functions], output.fitting

        def rank(reading: _Reading) -> tuple[int, bool, float]:
            distance = abs(roughly(output.formulas[reading]) - output.digits.value)
            return votes[reading] - (reading == own), reading[1] in self._meanings, -distance

        usual = max(output.formulas, key=rank)
        is_told = output.digits.significant > (2 if votes[own] >= votes[usual] else 5)
        return own if own and is_told else usual

    def is_worth_asking(self, output: _Output, value: float) -> bool:
        """Functions that miss again and again are not what we take them for. A figure far from its
        value needs the rest of its cell to fit. Some scale an entropy to end at 1."""
        votes, cell = self._votes[output.functions], output.printout.cell
        scaled = (value / log2(classes) for classes in range(3, 10))
        may_be_scaled = output.functions and output.digits.is_long
        is_scaled = may_be_scaled and any(map(output.digits.is_rounded, scaled))
        if output.printout.is_in_passing or is_scaled:
            return False
        if 2 * votes[None] > votes.total():
            return votes[None] == 1 and output.digits.may_be_meant_for(value)
        is_borne_out = self._cells[cell, True] >= max(self._cells[cell, False], 1)
        return is_borne_out or output.digits.may_be_meant_for(value)


def _as_printed(claim: Calculation, output: _Output, record: _Record) -> Calculation | None:
    reading = record.reading(output)
    formula = output.formulas[reading]
    reference = Reference(formula, (output.printout.line,), is_printed=True)
    if not _fits(output.printout, output.digits, formula):
        references = replace(reference, is_likely=True), *claim.references
        is_asked = record.is_worth_asking(output, roughly(formula))
        return replace(claim, references=references, restates=None) if is_asked else None
    if reading[0] in _OF_ROWS and not claim.is_placed:
        # The program has the rows themselves, so a guess at a table says no more.
        claim = replace(claim, is_likely=False)
    # That its program gives it does not answer a question about the counts in the program.
    if has_a_lead(claim, claim.references) or not output.digits.fits(roughly(formula)):
        return None
    return replace(claim, references=(reference, *claim.references))


def _fits(printout: Printout, digits: Digits, formula: Expr) -> bool:
    return abs(digits.value - roughly(formula)) < digits.unit + max(printout.slack, _EPSILON)


def _outputs(document: Document) -> Iterator[_Output]:
    starts = [b.at if isinstance(b, Grid) else b.text.origins[0] for b in document.blocks]
    for printout in printouts_of(document.cells, document.origin):
        calls = [node for node in printout.formula.walk() if isinstance(node, Call)]
        is_near = bisect_right(starts, printout.at) - 1 in document.on_topic
        digits = Digits.of(printout.number)
        if not (digits and (is_near or any(call.name[1:] for call in calls))):
            continue
        formulas, fitting = {}, None
        for reading, formula in _formulas(printout.formula, calls):
            if isfinite(roughly(formula)):
                formulas[reading] = formula
                if _fits(printout, digits, formula):
                    fitting = reading
                    break
        if formulas:
            functions = frozenset((call.name, call.version, call.is_in_bits) for call in calls)
            yield _Output(printout, digits, functions, formulas, fitting)


def _formulas(formula: Expr, calls: Sequence[Call]) -> Iterator[tuple[_Reading, Expr]]:
    if not calls:
        yield (Form.COUNTS, MEANINGS[0]), formula
        return
    forms = list(Form)
    if any(call.has_labels for call in calls):
        forms.sort(key=lambda form: form not in _OF_ROWS)
    forms = [form for form in forms if any(call.formula(form) for call in calls)]
    written = {form: _written_out(formula, form) for form in forms}
    for meaning, form in product(MEANINGS, forms):
        if is_numeric(written[form]) and (form is Form.COUNTS or not meaning.total_first):
            yield (form, meaning), meant(written[form], meaning)


def _written_out(formula: Expr, form: Form) -> Expr:
    def change(node: Expr) -> Expr:
        if not isinstance(node, Call):
            return node
        # The other functions in the formula need not take their arguments alike.
        plain = Form.LABELS if form in (Form.COLUMNS, Form.COLUMNS_REVERSED) else Form.COUNTS
        own = node.formula(form) or node.formula(plain)
        return _written_out(own, form) if own else Name(node.name)

    return rebuilt(formula, change)
