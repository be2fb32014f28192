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
_PRINTED = re.compile(r"print ?\((.*)\)")
_ARITHMETIC = re.compile(r"\d ?[-+*/] ?[\d(]")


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


def remarked(statement: Traced, answer: Traced) -> Traced | None:
    """One chain, where a comment gives the value of a statement that has all its numbers."""
    working = _call_on_counts(statement)
    if not (working or _ARITHMETIC.search(statement.text)):
        return None
    sign = "" if answer.text[0] in "=≈" else "="
    parts = working or _printed(statement), Traced(sign, [answer.origins[0]] * len(sign)), answer
    return Traced.joined(parts, " ")


def after_last_line(program: Traced, output: Traced) -> Traced:
    last_line = program[program.text.rstrip().rfind("\n") + 1 :].stripped()
    asked = Traced.joined([_prompt(output.origins[0]), last_line])
    return Traced.joined([asked, output], "\n")
