"""The figures of a program's output, held to the statements that print them.

Which line answers which statement, and what a function does, are never proved. So these confirm or
ask, and never accuse.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import isfinite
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

    @property
    def fitting(self) -> _Reading | None:
        last = next(reversed(self.formulas))
        return last if _fits(self.printout, self.digits, self.formulas[last]) else None


def with_outputs_considered(
    claims: Sequence[Claim], document: Document, directions: Directions
) -> list[Claim]:
    outputs = list(_outputs(document))
    telling = [output for output in outputs if output.digits.is_telling]
    votes: dict[_Functions, Counter[_Reading | None]] = {}
    for output in telling:
        votes.setdefault(output.functions, Counter())[output.fitting] += 1
    cells = Counter((output.printout.cell, bool(output.fitting)) for output in telling)
    habit = Counter(o.fitting[1] for o in telling if o.fitting and o.functions).most_common(1)
    revision = Revision(claims, directions)
    for output in outputs:
        printout, own = output.printout, votes.get(output.functions, Counter())
        claim = revision.open_claim(printout.number, printout.at)
        is_borne_out = cells[printout.cell, True] >= max(cells[printout.cell, False], 1)
        is_borne_out &= 2 * own[None] <= own.total()
        usual = _usual(output, own, {MEANINGS[0], *(meaning for meaning, _ in habit)})
        if claim and output.fitting and output.fitting[0] in _OF_ROWS and not claim.is_placed:
            # The program has the rows themselves, so a guess at a table says no more.
            claim = replace(claim, is_likely=False)
        if claim and (
            reference := _reference(output, claim, usual, own, is_borne_out=is_borne_out)
        ):
            restates = None if reference.is_likely else claim.restates
            references = reference, *claim.references
            revision.put(replace(claim, references=references, restates=restates))
    return revision.claims()


def _usual(output: _Output, votes: Counter[_Reading | None], meanings: set[Meaning]) -> _Reading:
    """As its functions' other uses have it; or else the nearest reading in one of the meanings."""

    def rank(reading: _Reading) -> tuple[int, bool, float]:
        distance = abs(roughly(output.formulas[reading]) - output.digits.value)
        return votes[reading] - (reading == output.fitting), reading[1] in meanings, -distance

    return max(output.formulas, key=rank)


def _reference(
    output: _Output,
    claim: Calculation,
    usual: _Reading,
    votes: Counter[_Reading | None],
    *,
    is_borne_out: bool,
) -> Reference | None:
    printout, digits, _, formulas = output
    reading = output.fitting or usual
    # Among so many readings one has two digits by chance, and a function keeps its meaning.
    if reading != usual and (votes[usual] > votes[reading] or digits.significant < 3):
        reading = usual
    value = roughly(formula := formulas[reading])
    if _fits(printout, digits, formula):
        # That its program gives it does not answer a question about the program's counts.
        is_confirmed = digits.fits(value) and not has_a_lead(claim, claim.references)
        return Reference(formula, (printout.line,), is_printed=True) if is_confirmed else None
    is_odd = votes[None] > 1 and 2 * votes[None] > votes.total()
    if is_odd or not (is_borne_out or digits.may_be_meant_for(value)):
        return None
    return Reference(formula, (printout.line,), is_likely=True, is_printed=True)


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
        formulas = {}
        for reading, formula in _formulas(printout.formula, calls):
            if isfinite(roughly(formula)):
                formulas[reading] = formula
                if _fits(printout, digits, formula):
                    break
        if formulas:
            functions = frozenset((call.name, call.version, call.is_in_bits) for call in calls)
            yield _Output(printout, digits, functions, formulas)


def _formulas(formula: Expr, calls: Sequence[Call]) -> Iterator[tuple[_Reading, Expr]]:
    forms = list(Form)
    if any(call.has_labels for call in calls):
        forms.sort(key=lambda form: form not in _OF_ROWS)
    forms = [form for form in forms if not calls or any(call.formula(form) for call in calls)]
    written = {form: _written_out(formula, form) for form in forms}
    for meaning, form in product(MEANINGS, forms) if calls else [(MEANINGS[0], forms[0])]:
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
