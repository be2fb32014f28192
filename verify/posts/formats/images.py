"""Formulas that are published as pictures, with their LaTeX in the address or the description."""

import re
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import PICTURE

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]{2,16}\d{0,2});")
RENDERER = re.compile(
    r"\.(?:latex|image|download)\?|[?&](?:math|tex|latex|chl|formula|from|eq)="
    r"|(?:mime|math)tex\.cgi\?"
)
_NEXT_PARAMETER = re.compile(r"&\w{1,12}=|$")
_PERCENT_ESCAPES = re.compile(r"%[0-7][\dA-F]|(?:%[89A-F][\dA-F])+", re.IGNORECASE)
_RENDERING_OPTION = re.compile(r"\\(?:dpi|bg)\{\w+\}|\\(?:inline|bg_\w+|fn_\w+)")


class Picture(NamedTuple):
    address: Traced | None
    description: Traced | None
    title: Traced | None


def without_entities(text: Traced) -> Traced:
    return text.sub(_ENTITY, lambda found: " " if found[0] == "&space;" else unescape(found[0]))


def picture(at: int, image: Picture) -> Traced:
    """A picture's formula between dollar signs, or else the mark for a picture."""
    address, description, _ = image
    # The address is what readers see; a description is often a stale copy.
    formula = formula_in_address(address)
    if not formula and description and re.search(r"=.*\d|\\[a-z]{3}", description.text[:2000]):
        formula = description
    if formula is None:
        return Traced(PICTURE, [at])
    dollar = Traced("$", [at])
    return Traced.joined([dollar, formula.stripped("$ "), dollar])


def formula_in_address(address: Traced | None) -> Traced | None:
    if not (address and (found := RENDERER.search(address.text))):
        return None
    formula = without_entities(address[found.end() :])
    if found[0].endswith("=") and (end := _NEXT_PARAMETER.search(formula.text)):
        formula = formula[: end.start()]
        if "%2b" in formula.text.lower() or "%3d" in formula.text.lower():
            formula = Traced(formula.text.replace("+", " "), formula.origins)
    formula = formula.sub(_PERCENT_ESCAPES, lambda escape: unquote(escape[0]))
    return formula.sub(_RENDERING_OPTION, "")
