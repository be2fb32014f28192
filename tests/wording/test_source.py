"""The source and the locale files agree: no key is missing or unused, and no sentence is apart.

Many keys are put together as the program runs, from a table, a stem and the value of an enum or
a field. So a key counts as used if the source spells out each of its parts.
"""

import ast
import re
from functools import cache
from string import Formatter

from tests.structure.source import nodes
from verify.wording import sentences

KEYS = sentences("en")
FOR_PROGRAMMERS = {"AttributeError", "ZeroDivisionError", "NotImplementedError"}
SPEAKERS = {"say", "words", "_words", "_say"}
SENTENCE = re.compile(r"(?<![-\w\\])[A-Za-z][a-z]*,? [a-z]+,? [a-z]{2,}\b|[一-鿿]{6}")
NOT_PROSE = re.compile(r"(?s).*[{;] ?(color|margin):|\n\\ No newline")
"""Style sheets, and a line of the diff format."""


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def choices(node):
    if isinstance(node, ast.IfExp):
        return choices(node.body) + choices(node.orelse)
    return [node.value] if is_text(node) else []


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def endings(key):
    return [key.split(".", n)[-1] for n in range(key.count(".") + 1)]


@cache
def all_endings():
    return {ending for key in KEYS for ending in endings(key)}


def test_a_message_has_its_sentence_and_all_its_values():
    faults = []
    for file, call in nodes(ast.Call):
        for key in choices(call.args[0]) if name_of(call.func) == "Message" else ():
            wanted = {name for _, name, _, _ in Formatter().parse(KEYS.get(key, "")) if name}
            given = {keyword.arg for keyword in call.keywords}
            if key not in KEYS or not (None in given or wanted <= given):
                faults.append(f"{file}:{call.lineno} {key}")
    assert faults == []


def test_a_name_within_a_table_has_its_sentence():
    def speaks(called):
        is_prose = name_of(called) in ("line", "text") and name_of(getattr(called, "value", None))
        return name_of(called) in SPEAKERS or is_prose in SPEAKERS

    assert [
        f"{file}:{call.lineno} {name}"
        for file, call in nodes(ast.Call)
        if call.args and speaks(call.func)
        for name in choices(call.args[0])
        if name not in all_endings()
    ] == []


def spaced(text):
    return re.sub("[-_]", " ", text).strip().lower()


def test_every_sentence_is_used():
    texts = {node.value for _, node in nodes(ast.Constant) if is_text(node)}
    pieces = {text.strip() for text in texts}
    texts |= {node.id for _, node in nodes(ast.Name)} | {node.arg for _, node in nodes(ast.arg)}
    texts |= {flag for text in texts if text.startswith("--") for flag in text.split("/")}
    spelt = set(map(spaced, texts))
    templates = {
        "".join(re.escape(part.value) if is_text(part) else "(.*)" for part in node.values)
        for _, node in nodes(ast.JoinedStr)
        if any(is_text(part) and re.search("[a-z]{2}", part.value) for part in node.values)
    }
    templates |= {
        f"(.*){re.escape(text)}" if text[0] == " " else f"{re.escape(text)}(.*)"
        for text in texts
        if re.fullmatch(" [a-z ]+|[a-z .]+[ .]", text)
    }
    templates = [re.compile(template) for template in templates]

    def is_spelt(name):
        return not name or name.isdecimal() or spaced(name) in spelt

    def is_joined(name, parts=3):
        cuts = (found.start() for found in re.finditer(" ", name))
        return name in pieces or (
            parts > 1
            and any(name[:at] in pieces and is_joined(name[at + 1 :], parts - 1) for at in cuts)
        )

    def is_built(name):
        matches = filter(None, (template.fullmatch(name) for template in templates))
        return is_joined(name) or any(all(map(is_spelt, found.groups())) for found in matches)

    unspelt = [key for key in KEYS if not any(map(is_spelt, endings(key)))]
    assert [key for key in unspelt if not any(map(is_built, endings(key)))] == []


def test_errors_and_output_take_no_words_from_the_source():
    def words(node):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        return [p for p in parts if is_text(p) and re.search("[a-z]{2} [a-z]{2}", p.value)]

    speakers = re.compile(
        "(Input|Limit|Undecided|Verify)Error|unknown_name|echo|emit|warn|progress"
    )
    assert [
        f"{file}:{call.lineno}"
        for file, call in nodes(ast.Call)
        for given in (
            *(call.args[:1] if speakers.fullmatch(name_of(call.func)) else ()),
            *(k.value for k in call.keywords if k.arg == "help" or name_of(call.func) == "Message"),
        )
        if words(given)
    ] == []


def test_no_sentence_stands_in_the_source():
    """The readers of posts and formulas hold words to look for, and are left to the test above."""
    apart = {id(node.value) for _, node in nodes(ast.Expr)}
    for _, call in nodes(ast.Call):
        if (
            name_of(getattr(call.func, "value", None)) == "re"
            or name_of(call.func) in FOR_PROGRAMMERS
        ):
            apart |= set(map(id, ast.walk(call)))
    for _, node in nodes(ast.Assert):
        apart |= set(map(id, ast.walk(node)))
    for _, node in nodes(ast.FunctionDef):
        apart |= set(map(id, ast.walk(node))) if node.name == "__repr__" else set()
    assert [
        f"{file}:{node.lineno} {node.value[:70]!r}"
        for file, node in nodes(ast.Constant)
        if is_text(node) and id(node) not in apart and not file.startswith(("posts/", "formulas/"))
        if SENTENCE.search(node.value) and not NOT_PROSE.match(node.value)
        if not any(node.value in key for key in KEYS)
    ] == []
