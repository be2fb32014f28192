"""A pictured formula's description or title, where it ends in another figure than the picture."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.images import RENDERER, formula_in_address
from verify.posts.formats.markdown import markdown_pictures
from verify.posts.formats.markup import html_pictures

_DECIMAL = re.compile(r"(?<![\d.])\d{1,6}\.\d{1,20}(?!\d)")


class StaleFigure(NamedTuple):
    described: Traced
    shown: Traced


def stale_figures(prose: Traced) -> Iterator[StaleFigure]:
    """Readers who do not see the picture get these. A description that differs in more than one
    figure was left from another formula."""
    if not RENDERER.search(prose.text):
        return
    for address, *descriptions in (*markdown_pictures(prose), *html_pictures(prose)):
        shown = _decimals(formula_in_address(address))
        formulas = (own for own in descriptions if shown and own and "=" in own.text)
        for described in map(_decimals, formulas):
            pairs = zip(described, shown, strict=True) if len(described) == len(shown) else ()
            differing = [StaleFigure(own, other) for own, other in pairs if own.text != other.text]
            yield from differing if len(differing) == 1 else ()


def _decimals(formula: Traced | None) -> list[Traced]:
    found = _DECIMAL.finditer(formula.text) if formula else ()
    return [formula[slice(*decimal.span())] for decimal in found if formula]
