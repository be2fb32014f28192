"""The working of a split from its counts, as a handout and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import replace

from verify.derivation.counts import CountSteps, CountTable
from verify.exact import Rational, decimal_places, decimal_text, exact, fraction_text
from verify.reports.derivation.blocks import (
    Block,
    Equations,
    Formula,
    Handout,
    Line,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.captions import weight_text
from verify.reports.derivation.prose import Prose
from verify.reports.formulas import Equation, Names, boxes, chain, formula, latex, plain
from verify.reports.formulas.chains import decimal_formula, rounded
from verify.trees.chi_square import Contingency
from verify.trees.json_form import number_record
from verify.trees.quantities import Quantity
from verify.trees.terms import Working

MAX_NAME_WIDTH = 16
"""In digits. A longer attribute is a letter in formulas."""
_OF_TWO_TERMS = (
    Quantity.GAIN,
    Quantity.GAIN_RATIO,
    Quantity.GINI_DECREASE,
    Quantity.ERROR_DECREASE,
)
"""Their terms are given by name too. A sum over classes or branches is clear from its figures."""


def count_handout(steps: CountSteps, lang: str) -> Handout:
    table, options = steps.table, steps.options
    words = Prose(lang, ("split", "derivation"), options.notation)
    if options.title:
        title: Line = (options.title,)
    elif table.is_split:
        key = "title named" if table.attribute else "title split"
        title = words.line(key, name=table.attribute or "", n=len(table.counts))
    else:
        title = words.line("title node")
    sections = (
        Section(words.line(f"heading {goal}"), tuple(_run(steps, goal, words)))
        for goal in steps.workings
    )
    fractional = any(count % 1 for counts in table.counts for count in counts)
    notes = [words.say("cleared")] * fractional
    return Handout(title, (_counts(steps, words), *notes, *sections), lang)


def _names(steps: CountSteps) -> Names:
    table = steps.table
    numbered = all(name == str(n) for n, name in enumerate(table.branches, 1))
    test = table.split.test if table.is_split and not numbered else None
    fits = table.attribute and boxes.width(boxes.text(table.attribute)) <= MAX_NAME_WIDTH
    return Names(steps.options.notation, test, abridged=not fits)


def _count(count: Rational, places: int) -> str:
    return weight_text(count, places) if decimal_places(count) is None else decimal_text(count)


def _counts(steps: CountSteps, words: Prose) -> Tabular:
    table, names = steps.table, _names(steps)
    lines = [(Formula(names.rows()), words.text("all"), table.totals)]
    if table.is_split:
        branches = enumerate(zip(table.branches, table.counts, strict=True))
        lines[:0] = [(Formula(names.rows(b)), name, counts) for b, (name, counts) in branches]
    rows = [
        cells(symbol, name, *(_count(n, steps.options.places) for n in (*counts, sum(counts))))
        for symbol, name, counts in lines
    ]
    branch = table.attribute or words.text("branch")
    head = cells(words.line("subset"), branch, *table.classes, words.line("total"))
    align = "ll" + "r" * (len(table.classes) + 1)
    if table.is_split:
        return Tabular(head, tuple(rows), align)
    return Tabular(head[2:], (rows[0][2:],), align[2:])


def _chain(working: Working, steps: CountSteps) -> Equation:
    options = steps.options
    worked = chain(
        working,
        _names(steps),
        options.places,
        carry=options.carry,
        named=working.quantity in _OF_TWO_TERMS,
        closed=options.closed_forms or working.value.as_fraction() is not None,
        logs=not steps.table.is_split,
    )
    return worked if options.closed_forms else replace(worked, closed=())


def _run(steps: CountSteps, goal: Quantity, words: Prose) -> Iterator[Block]:
    workings = steps.workings[goal]
    contingency = steps.contingency if goal is Quantity.CHI_SQUARE else None
    if contingency:
        yield from (words.say("expected"), _expected(steps, contingency, words))
    chains = tuple(_chain(working, steps) for working in workings)
    yield Equations(chains)
    for worked in chains:
        if worked.corrected is not None:
            right = formula(decimal_formula(worked.corrected, steps.options.places))
            yield words.say("carried", equation=Formula(worked.name + boxes.ABOUT + right))
    if goal is Quantity.GAIN_RATIO and workings[-1].quantity is not goal:
        yield words.say("no ratio")
    if contingency:
        yield words.say("freedom", n=contingency.degrees_of_freedom)


def _expected(steps: CountSteps, contingency: Contingency, words: Prose) -> Tabular:
    table, places = steps.table, steps.options.places
    rows = (
        cells(name, *(plain(formula(rounded(exact(count), places))) for count in counts))
        for name, counts in zip(table.branches, contingency.expected, strict=True)
    )
    head = cells(table.attribute or words.text("branch"), *table.classes)
    return Tabular(head, tuple(rows), "l" + "r" * len(table.classes))


def count_json(steps: CountSteps) -> str:
    table = steps.table
    workings = [working for run in steps.workings.values() for working in run]
    record: dict[str, object] = {
        "version": 1,
        "attribute": table.attribute,
        "base": str(steps.options.base),
        "counts": _by_class(table, table.totals),
        "branches": [
            {"value": name, "counts": _by_class(table, counts)}
            for name, counts in zip(table.branches, table.counts, strict=True)
            if table.is_split
        ],
        "measures": {w.quantity: number_record(w.value) for w in workings if w.branch is None},
        "workings": [_working(working, steps) for working in workings],
    }
    if steps.contingency:
        record["degrees_of_freedom"] = steps.contingency.degrees_of_freedom
    return json.dumps(record, ensure_ascii=False, indent=1)


def _by_class(table: CountTable, counts: tuple[Rational, ...]) -> dict[str, str]:
    return dict(zip(table.classes, map(fraction_text, counts), strict=True))


def _working(working: Working, steps: CountSteps) -> dict[str, object]:
    worked = _chain(working, steps)
    return {
        "quantity": working.quantity,
        "branch": None if working.branch is None else steps.table.branches[working.branch],
        "name": plain(worked.name),
        "text": plain(worked.math),
        "latex": latex(worked.math),
        **number_record(working.value),
    }
