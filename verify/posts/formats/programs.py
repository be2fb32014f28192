"""What a verbatim block says. A program's statements say nothing: `gain = 0.5` is no result.

Its comments, its output and the workings that an author types among its lines are read.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.answers import ANSWER, PROMPT, after_last_line, prompt_for, remarked

_TEXT_LANGUAGES = (
    *("", "text", "txt", "plain", "plaintext", "none", "nohighlight"),
    *("console", "markdown", "md", "csv", "tsv"),
)
_KEYWORD = re.compile(
    r"^[ \t]*(?:def |class \w+.*[:{]$|import \w|from [\w.]+ import|(?:return|assert)\b"
    r"|(?:for|if|while|elif) (?!.*\b(?:the|is|we|of)\b).*(?: in |[=<>(]).*[:{]$|library\(|function "
    r"|print ?\(|#include|(?:public|private|double|float|int|var|let|const) \w+.*[;{]$)",
    re.MULTILINE,
)
_ASSIGNMENT = re.compile(
    r"\s*(?:[a-z]+ )?[A-Za-z_][\w.$]*(?:\[[^\]]*\]|\(\d+\)|, *\w+)* *(?:[-+*/:]?=(?!=)|<-)"
)
_CALL = re.compile(r"\s*[A-Za-z_][\w.$]*\(.*[(),]$|.*[;{}]$")
_ONLY_IN_CODE = re.compile(r"<-|\b(?!math|np)[a-z_]+\.[a-z_]+\(|=.*\w\(.*['\"]")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
STRING_OR_COMMENT = re.compile(
    r"""(?s:"{3}(.*?)"{3}|'{3}(.*?)'{3}|/\*+((?:(?!/\*).)*?)\*/)|"[^"\n]*"|'[^'\n]*'"""
    r"|(?:#+[>']?|(?<![\w:)])(?<![\w)] )//+|(?<=; )//|^[ \t]*(?:%+|--(?= ))|(?<=; )%)(.*)",
    re.MULTILINE,
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ENDS_IN_RESULT = re.compile(r"(?<![=<>!])[=≈] *-?\d*\.?\d+ *(?:%|bits?)?$")
_WORKING = re.compile(r"^\s*[=≈]|≈|(?<![=<>!])=[^=,;]*[-+*/×(][^=,;]*(?<![<>!])=(?!=)")
_NAMED_RESULT = re.compile(r"\s*\w+ ?\(\D[^=]*\) *= *-?\d*\.\d\d")
_RESULT = re.compile(r"\d\.\d\d|\d *[-+*/×] *[\d(][^=\n]{0,200}[=≈] *-?\d")
"""A comment such as `a pure node has entropy = 0` gives a rule, and no result."""
_GIVES = re.compile(r"^(?:[-=]>|→|returns?:?|(?i:output):?)(?= *-?\d*\.\d)")
ASKED = re.compile(
    r"\s*(?:>>>|In ?\[[\d ]*\]:|>>?(?= +(?:[A-Za-z_]|[-(\d].*log))|\$(?= [a-z.])|julia>) ?"
)
ASKED_ON = re.compile(r"\s*\.\.\.:?(?: |$)")
ANSWER_MARK = re.compile(
    r"^[ \t]*(?:(?:#[#>] ?)?\[\d+\] |#[#>](?: |$)|Out ?\[\d*\]: ?|\*(?= \D))", re.MULTILINE
)
_BOX = re.compile(r"""(?<=\w)[\[({]{1,2}"?((?<=")[^"\n]{1,200}|[^"\]})\n]{1,200})""")
_COUNTS_AND_IMPURITY = re.compile(
    r"(?i)[^.\d]*\d+[^.\d]+\d[^.]*(?:gini|entropy|\bH|熵|基尼)[^.\d]{0,16}\d\.\d+[^.]*"
)
_BREAK = re.compile(r" ?(?:<br ?/?>|\\n) ?")


def is_program(language: str, text: str) -> bool:
    if language == "output" or ASKED.match(text):
        return False
    if language == "program" or _KEYWORD.search(text):
        return True
    lines = [line.rstrip() for line in STRING_OR_COMMENT.sub(_emptied, text).split("\n")]
    lines = [line for line in lines if line]
    if language in _TEXT_LANGUAGES:
        statements = sum(bool(_ASSIGNMENT.match(t) and _ONLY_IN_CODE.search(t)) for t in lines)
        return 2 * statements > len(lines)
    # Output and workings are often fenced with the name of some language.
    statements = sum(map(_is_statement, lines))
    has_working = any(map(_is_working, lines))
    return not re.search(r"\d[,.\s]\d|[=:] *\d", text) or (
        not has_working and 2 * statements >= len(lines)
    )


def _emptied(found: re.Match[str]) -> str:
    return "" if found.lastindex else '""'


def _is_statement(line: str) -> bool:
    return bool(_ASSIGNMENT.match(line) or _CALL.match(line))


def _is_working(line: str) -> bool:
    """No language has `H = 1/2 + 1/4 = 0.75`, nor `Gain(S, wind) = 0.048`."""
    line = _STRING.sub("", line[-2000:]).rstrip()
    if line.lstrip().startswith(("= ", "≈")):
        return True
    if not _ENDS_IN_RESULT.search(line[-40:]) or line.count("(") != line.count(")"):
        return False
    return bool(_NAMED_RESULT.match(line) or _WORKING.search(_BRACKETED.sub("(", line)))


def as_session(output: Traced) -> Traced:
    """Every console's prompt becomes one, and the marks before its answers go."""
    is_session = bool(ASKED.match(output.text)) or PROMPT in output.text
    lines: list[Traced] = []
    for line in output.sub(ANSWER_MARK, "").lines():
        if is_session and (asked := ASKED.match(line.text)):
            lines.append(_asked(line[asked.end() :]))
        elif not (is_session and ASKED_ON.match(line.text)):
            lines.append(line)
    return Traced.joined(lines, "\n")


def _asked(statement: Traced) -> Traced:
    """An assignment has no answer."""
    statement = statement.stripped()
    if not statement.text or (_ASSIGNMENT.match(statement.text) and "[" not in statement.text):
        return statement[:0]
    return prompt_for(statement)


def nodes_in(diagram: Traced) -> Traced:
    """The boxes of a Mermaid diagram that have counts and an impurity, one to a line. What other
    figures are of, only the arrows say; and a threshold would pass for a count."""
    boxes = (diagram[slice(*found.span(1))] for found in _BOX.finditer(diagram.text))
    lines = (box.sub(_BREAK, ", ") for box in boxes)
    counted = (line for line in lines if _COUNTS_AND_IMPURITY.fullmatch(line.text))
    return Traced.joined((line for line in counted if set(line.text).isdisjoint("<>≤≥")), "\n")


def remarks_in(program: Traced) -> Traced:
    """The comments that hold a result, each with the comments around it, and the workings."""
    lines = list(_lines_read(program))
    kept: list[Traced] = []
    for _, run in groupby(lines, lambda line: line is None):
        remarks = [line for line in run if line is not None]
        if any(_RESULT.search(line.text) for line in remarks):
            kept += remarks
    return Traced.joined(kept, "\n")


def _lines_read(program: Traced) -> Iterator[Traced | None]:
    """None for a statement."""
    done = 0
    for found in STRING_OR_COMMENT.finditer(program.text):
        if not found.lastindex:
            continue
        code = program[done : found.start()].lines()
        yield from _workings(code)
        remark = program[slice(*found.span(found.lastindex))]
        statement = code[-1].stripped("; \t")
        if found[0].startswith(("#>", "## [")) and len(code) > 1:
            statement = code[-2].stripped()
        yield from _remark(statement, as_session(remark.stripped()))
        done = found.end()
    yield from _workings(program[done:].lines())


def _workings(code: list[Traced]) -> Iterator[Traced | None]:
    code = [line for line in code if line.text.strip()]
    for line, below in zip(code, [*code[1:], None], strict=False):
        is_carried_on = below is not None and below.text.lstrip().startswith(("= ", "≈"))
        yield line if is_carried_on or _is_working(line.text) else None


def _remark(statement: Traced, remark: Traced) -> Iterator[Traced]:
    """A figure alone is the value of the statement before it, unless that is itself a figure."""
    remark = remark.sub(_GIVES, "=")
    if not ANSWER.fullmatch(remark.text):
        yield from (line for line in remark.lines() if not _is_disabled(line.text))
    elif chain := remarked(statement, remark):
        yield chain
    elif "(" in statement.text:
        yield from (_asked(statement), remark)


def with_outputs_asked(
    parts: Sequence[tuple[str | None, Traced]],
) -> Iterator[tuple[str | None, Traced]]:
    """A cell's output answers its last line. So does a block of one figure, below a program."""
    program = cell = None
    for language, part in parts:
        cell = part if language == "program" else cell
        if language == "output" and cell:
            part, program = after_last_line(cell, part), None
        elif language is None:
            program = None if part.text.split()[1:] else program
        elif program and ANSWER.fullmatch(ANSWER_MARK.sub("", part.text).strip()):
            language, part, program = "output", after_last_line(program, part.stripped()), None
        else:
            has_one_output = language not in _TEXT_LANGUAGES and part.text.count("print") < 2
            program = part if has_one_output else None
        yield language, part


def _is_disabled(comment: str) -> bool:
    """Whether it is a statement that was commented out."""
    if _KEYWORD.match(comment):
        return True
    is_plain = not _is_working(comment) and not re.search(r"= *-?\d*\.\d{3}", comment)
    return is_plain and bool(_ASSIGNMENT.match(comment))
