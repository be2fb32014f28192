"""A lone figure that the next working should take up, and takes with other digits.

The working holds with its own digits, so the lone figure is the likelier to have slipped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from verify.checking.claims import Reference
from verify.formulas.shapes import Shape, is_figure, unsigned
from verify.formulas.syntax import Expr, Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.own_operands import BLOCKS_OF_A_SPLIT
from verify.posts.subjects.own_terms import weighted_terms
from verify.posts.subjects.series.fits import Fits


def as_taken_up(numerals: Sequence[Numeral], fits: Fits) -> Iterator[tuple[Numeral, Reference]]:
    """Where a working has one operand that nothing gives, and one figure before it goes unused."""
    for worked in numerals:
        if not (operands := _operands(worked)):
            continue
        before = fits.before(worked)
        near = (n for n in reversed(before) if worked.block - n.block <= BLOCKS_OF_A_SPLIT)
        fresh = list(takewhile(lambda numeral: not _is_a_split(numeral), near))
        if not (unsourced := [o for o in operands if not _is_among(o, fresh)]):
            continue
        unused = [numeral for numeral in fresh if _is_unused(numeral, operands, fits)]
        pairs = {
            numeral: operand
            for operand in unsourced
            for numeral in unused
            if _may_be_one(numeral, operand, is_given=_is_among(operand, before))
        }
        others = (o for o in unsourced if o.value not in {own.value for own in pairs.values()})
        is_tied = len(unsourced) < len(operands) or any(n.block + 1 >= worked.block for n in pairs)
        if len(pairs) == 1 and is_tied and all(_is_among(other, before) for other in others):
            ((numeral, operand),) = pairs.items()
            line = operand.place.line if operand.place else worked.line
            yield numeral, Reference(replace(operand, place=None), (line,), is_likely=True)


def _is_a_split(numeral: Numeral) -> bool:
    return bool(
        numeral.result and numeral.result.outline.shape in (Shape.AVERAGE, Shape.DIFFERENCE)
    )


def _operands(numeral: Numeral) -> list[Number]:
    """The impurities and scores in a split's working that holds."""
    result = numeral.result
    if not (result and result.is_sound):
        return []
    step = result.outline.workings[0]
    parts: list[Expr] = [term.impurity for term in weighted_terms(step)]
    if result.outline.shape in (Shape.DIFFERENCE, Shape.RATIO):
        parts += filter(is_figure, map(unsigned, step.children()))
    elif result.outline.shape is not Shape.AVERAGE:
        return []
    numbers = (part for part in parts if isinstance(part, Number) and part.places)
    return [number for number in numbers if (d := Digits.of(number)) and d.is_telling]


def _is_among(operand: Number, numerals: Sequence[Numeral]) -> bool:
    digits = Digits.of(operand)
    return any(digits and n.digits.is_telling and digits.meets(n.digits) for n in numerals)


def _is_unused(numeral: Numeral, operands: Sequence[Number], fits: Fits) -> bool:
    """It has no working, recurs nowhere, and no table or counts give it."""
    if (numeral.result and numeral.result.workings) or not numeral.digits.is_telling:
        return False
    if any(_is_among(operand, [numeral]) for operand in operands):
        return False
    recurs = any(
        n.digits.is_telling and numeral.digits.meets(n.digits) for n in fits.around(numeral)
    )
    return not (recurs or fits.is_of_data(numeral))


def _may_be_one(numeral: Numeral, operand: Number, *, is_given: bool) -> bool:
    """An operand that was given further up is more likely that figure than this."""
    is_near = numeral.digits.is_a_slip_from if is_given else numeral.digits.may_be_meant_for
    is_alike = (numeral.number.places, numeral.number.percent) == (operand.places, operand.percent)
    return is_alike and is_near(float(operand.value))
