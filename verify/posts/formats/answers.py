"""A program's statement, and the figure that it gives."""

import re

from verify.formulas.parsing_trace import Traced

PROMPT = ">>> "
"""Starts the line that a program was asked, in whatever console."""
ANSWER = re.compile(r"(?:[=≈] *)?-?\d*\.\d\d+")

_ITEM = r"""(?:[\d./]+|'\w+'|"\w+")"""
_OF_COUNTS = re.compile(
    rf"(?i)\b(?:entropy|gini|info)\(\[?{_ITEM}(?:, ?{_ITEM})+\]?(, ?base ?= ?2)?\)(?=\)?$)"
)
_OF_A_NAME = re.compile(r"(?i)\b(?:entropy|gini)\(([a-z_]\w*)\)(?=\)?$)")
_PRINTED = re.compile(r"print ?\((.*)\)")
_ARITHMETIC = re.compile(r"\d ?[-+*/] ?[\d(]")
_SUM = re.compile(r"(?=.*[\d)] ?[-+])(?:[-+*/\d.,() ]|(?:\w+\.)?log\d*)+")


def _prompt(at: int) -> Traced:
    return Traced(PROMPT, [at] * len(PROMPT))


def prompt_for(statement: Traced) -> Traced:
    return Traced.joined([_prompt(statement.origins[0]), statement])


def _call_on_counts(statement: Traced) -> Traced | None:
    if not (call := _OF_COUNTS.search(statement.text)):
        return None
    return statement[: call.end()].edited([(*call.span(1), "")] if call[1] else [])[call.start() :]


def _printed(statement: Traced) -> Traced:
    found = _PRINTED.fullmatch(statement.text)
    return statement[slice(*found.span(1))] if found else statement


def _joined(working: Traced, sign: str, answer: Traced) -> Traced:
    return Traced.joined([working, Traced(sign, [answer.origins[0]] * len(sign)), answer], " ")


def remarked(statement: Traced, answer: Traced) -> Traced | None:
    """One chain, where a comment gives the value of a statement that has all its numbers."""
    working = _call_on_counts(statement)
    if not (working or _ARITHMETIC.search(statement.text)):
        return None
    return _joined(working or _printed(statement), "" if answer.text[0] in "=≈" else "=", answer)


def answered(statement: Traced, answer: Traced) -> Traced | None:
    """The same for a figure in the next line. That may be another statement's, so the two are
    joined by an arrow, which proves nothing."""
    working = _call_on_counts(statement)
    if not (working or _SUM.fullmatch(_printed(statement).text)) or answer.text[0] in "=≈":
        return None
    return _joined(prompt_for(working or _printed(statement)), "→", answer)


def _with_its_list(statement: Traced, program: Traced) -> Traced:
    """`entropy(y)`, with the list that y is given in the only other line that names it."""
    if not (call := _OF_A_NAME.search(statement.text)):
        return statement
    name = rf"(?<![\w.]){re.escape(call[1])}\b"
    given = re.search(rf"(?m)^{name} ?= ?(?:np\.array\()?(\[[^\[\]\n]+\])\)?$", program.text)
    if not given or len(re.findall(name, program.text[given.start() :])) > 2:
        return statement
    head, end = statement[call.start() : call.start(1)], statement[call.end(1) : call.end()]
    return Traced.joined([head, program[slice(*given.span(1))], end], "")


def after_last_line(program: Traced, output: Traced) -> Traced:
    last_line = program[program.text.rstrip().rfind("\n") + 1 :].stripped()
    asked = Traced.joined([_prompt(output.origins[0]), _with_its_list(last_line, program)])
    return Traced.joined([asked, output], "\n")
