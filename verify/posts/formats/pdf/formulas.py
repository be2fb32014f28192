"""Formulas are set in two dimensions. Here they are written in one: `{9/14}log_{2}`, `∑_{k}`."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median
from typing import TypeAlias

from verify.checking.pages import Box
from verify.formulas.parsing_tex import GAP
from verify.posts.formats.pdf.drawings import Drawings
from verify.posts.formats.pdf.symbols import DINGBAT, UNKNOWN
from verify.posts.formats.pdf.words import (
    AXIS,
    Text,
    Word,
    Words,
    box_of,
    centred,
    size_of,
    text_of,
)

SCRIPT_SIZE = 0.9
"""Scripts are set at 58% to 80% of their line's size."""

_REACH = 30
"""Points within which the neighbours of a stroke are sought, before their size is known."""
_SPACE, _QUAD = 0.15, 0.8
_WIDEST_SIGN = 2
"""With the spaces around it."""
_LONGEST_LONE_BAR = 12
"""With nothing beside it, a longer one is the rule under a running head."""
_DEEPEST_SCRIPT = 4
_NUMBER = re.compile(r"[\d.]+")
_LOST_GLYPH = re.compile(rf"(?<![^\W\d_]){UNKNOWN}|{UNKNOWN}(?![^\W\d_])|{DINGBAT}")
"""Between letters it is a ligature or an accent."""
_RESULT = re.compile(r"(?:^|[=≈:])[^-+×*/(=≈]*$|[=≈] ?-?\{?[\d./]+\}?$")
_DECIMAL_RESULT = re.compile(r"[=≈] ?-?\d*\.\d+$")
_NUMBER_TOO_CLOSE = re.compile(r"[=≈] ?-?\d*\.\d+\(\d{1,2}\)$")
"""That of an equation which fills its line."""
_HALF_EMPTY = re.compile("[“”‘’（），。、；：！？《》「」【】]")
"""Chinese punctuation is set into its neighbour's space."""
_SUM_LOOKALIKES = ("σ", UNKNOWN)
"""Office gives the first for a small sum."""
_Term: TypeAlias = tuple[Word, list[Word], list[Word]]
"""A word with its subscript and its superscript."""


def with_formulas_built(words: Words, drawings: Drawings) -> None:
    """Takes what it explains out of `drawings`."""
    _fit_stretched(words)
    _add_drawn_brackets(words, drawings)
    _join_pieces(words)
    # From the inside out. A root's roof may be no wider than the bar under it.
    rules = sorted(drawings.rules, key=lambda rule: (round(rule.width), rule.y))
    drawings.rules = [r for r in rules if not (_root(r, words) or _fraction(r, words, drawings))]
    for word in words:
        if word.text in ("∑", "∏", UNKNOWN) and word in words:
            _add_limits(word, words)


def _meets(rule: Box, others: Sequence[Box]) -> bool:
    return any(rule.beside(other) < 0.8 and rule.above(other) < 0.8 for other in others)


def _fit_stretched(words: Words) -> None:
    for bracket in (word for word in words if word.is_stretched):
        near = words.near(bracket.box, bracket.size, 0)
        bracket.size = max((w.size for w in near if not w.is_stretched), default=bracket.size)
        bracket.baseline = bracket.box.y - AXIS * bracket.size


def _add_drawn_brackets(words: Words, drawings: Drawings) -> None:
    bars = [("|", box) for box in drawings.uprights if box.height < 2 * _REACH]
    for text, box in [*drawings.brackets, *bars]:
        beside = words.near(box, _REACH, 0)
        nearest = min(beside, key=lambda word: word.box.beside(box), default=None)
        reach = 0.3 if text == "|" else 0.8
        if nearest is None or nearest.box.beside(box) > reach * nearest.size:
            drawings.marks += [box] * (text != "|")
        elif text != "|" or (box.height < 2 * nearest.size and not _meets(box, drawings.rules)):
            size = max(word.size for word in beside if word.box.beside(box) < word.size)
            words.add(centred(text, [None], box, size, nearest.order))
            if text == "|":
                drawings.uprights.remove(box)


def _join_pieces(words: Words) -> None:
    """A very tall bracket is a stack of glyphs."""
    for piece in sorted((w for w in words if w.is_centred), key=lambda word: -word.box.top):
        for upper in words.near(piece.box, 0, 0.3) if piece.text in "()|" else ():
            is_stacked = abs(upper.box.x - piece.box.x) < 0.3 and upper.box.top > piece.box.top
            if upper.is_centred and upper.text == piece.text and is_stacked:
                box = box_of([upper, piece])
                whole = centred(piece.text, upper.boxes, box, piece.size, upper.order)
                words.replace([upper, piece], whole)
                break


def _root(roof: Box, words: Words) -> bool:
    corner = Box(roof.left, roof.y, roof.left, roof.y)
    for sign in (word for word in words.near(corner, 2, 2) if word.text == "√"):
        room = Box(roof.left, sign.box.bottom, roof.right, roof.y)
        under = [word for word in words.near(room, 0, 0) if room.holds(word.box)]
        if under and sign not in under and abs(sign.box.top - roof.y) < 0.25 * sign.size:
            text = Text().add("√{", written(under), "}")
            main = max(under, key=lambda word: round(word.size))
            box = Box.around([sign.box, roof])
            whole = Word(text.text, text.boxes, box, main.baseline, main.size, sign.order)
            whole.is_damaged = text.is_damaged
            words.replace([sign, *under], whole)
            return True
    return False


def _fraction(bar: Box, words: Words, drawings: Drawings) -> bool:
    """A bar is as wide as the wider of two terms, and both are centred on it."""
    near = words.near(bar, 0, _REACH)
    spanned = [word for word in near if bar.left < word.box.x < bar.right]
    top = _term([w for w in spanned if w.box.y > bar.y], lambda w: w.box.bottom - bar.y)
    bottom = _term([w for w in spanned if w.box.y < bar.y], lambda w: bar.y - w.box.top)
    if not top or not bottom or _meets(bar, drawings.uprights):
        return False
    parts = [*top, *bottom]
    size, boxes = size_of(parts), (box_of(top), box_of(bottom))
    if any(GAP in written(term).text for term in (top, bottom)):
        return False  # Two rows of a table.
    slack = (bar.width - max(box.width for box in boxes)) / size
    if not -0.4 < slack < 1 or any(abs(box.x - bar.x) > 0.4 * size for box in boxes):
        return False
    around = [word for word in words.near(bar, 1.5 * size, size) if word not in parts]
    on_axis = [w for w in around if abs(w.baseline + AXIS * w.size - bar.y) < 0.2 * w.size]
    # An underlined word has the rest of its line beside it, and nothing level with its rule.
    is_in_line = any(
        abs(word.baseline - part.baseline) < 0.1 * size and word.box.beside(bar) < 0.6 * size
        for word in around
        for part in (top[0], bottom[0])
    )
    if not on_axis and (is_in_line or slack > 0.6 or bar.width > _LONGEST_LONE_BAR * size):
        return False
    text = Text().add("{", _braced(written(top)), "/", _braced(written(bottom)), "}")
    size = max([size, *(word.size for word in on_axis)])
    order = min(word.order for word in parts)
    whole = centred(text.text, text.boxes, bar, size, order)
    whole.box, whole.is_damaged = Box.around([bar, *boxes]), text.is_damaged
    words.replace(parts, whole)
    return True


def _term(words: list[Word], distance: Callable[[Word], float]) -> list[Word]:
    """The row that is nearest, with its scripts."""
    close = [word for word in words if -0.15 * word.size < distance(word) < 0.95 * word.size]
    if not close:
        return []
    nearest = min(close, key=distance)
    hosts = [word for word in words if is_script(nearest, word) and distance(word) < word.size]
    main = max(hosts, key=lambda word: word.size, default=nearest)
    return [
        word
        for word in words
        if abs(word.baseline - main.baseline) < 0.25 * main.size or is_script(word, main)
    ]


def _braced(term: Text) -> Text:
    return term if _NUMBER.fullmatch(term.text) else Text().add("{", term, "}")


def is_script(word: Word, host: Word) -> bool:
    """Whether its size and height allow it."""
    if word.size > SCRIPT_SIZE * host.size:
        return False
    lowest = min(host.baseline - 0.6 * host.size, host.box.bottom - 0.2 * host.size)
    return lowest < word.baseline < max(host.baseline + 0.65 * host.size, host.box.top)


def _add_limits(sign: Word, words: Words) -> None:
    """A glyph of unknown kind that has limits is most likely a sum."""
    text, parts = Text().add(sign), [sign]
    if sign.text == UNKNOWN:
        text.text, text.is_damaged = "∑", True
    small = [w for w in words.near(sign.box, 6 * sign.size, sign.size) if w.size < 0.9 * sign.size]
    for mark, side in ("_", -1), ("^", 1):
        beyond = [w for w in small if side * (w.box.y - sign.box.y) > sign.box.height / 2]
        limit = [w for w in beyond if w.box.beside(sign.box) < 0 and w.box.above(sign.box) < w.size]
        for word in sorted(beyond, key=lambda word: word.box.beside(sign.box)) if limit else ():
            box = box_of(limit)
            if word not in limit and word.box.beside(box) < 0.4 * word.size > word.box.above(box):
                limit.append(word)
        if limit and abs(box_of(limit).x - sign.box.x) < 0.4 * sign.size:
            text.add(mark + "{", written(limit), "}")
            parts += limit
    if len(parts) == 1:
        return
    box = box_of(parts)._replace(bottom=sign.box.bottom, top=sign.box.top)
    whole = centred(text.text, text.boxes, box, sign.size, sign.order)
    whole.is_damaged = text.is_damaged
    words.replace(parts, whole)


def written(words: Sequence[Word], depth: int = 0) -> Text:
    """The words of one line, left to right, with their scripts."""
    terms: list[_Term] = []
    for word in sorted(words, key=lambda word: word.box.left + 0.05 * word.size):
        side = _side(word, *terms[-1]) if terms and depth < _DEEPEST_SCRIPT else None
        if side is None:
            terms.append((word, [], []))
        else:
            side.append(word)
    boxes = [box_of([host, *below, *above]) for host, below, above in terms]
    size = size_of(words)
    spacings = [0, *((after.left - before.right) / size for before, after in pairwise(boxes))]
    # A justified line stretches all its spaces alike.
    spaces = [s for s, term in zip(spacings, terms, strict=True) if s and term[0].follows_space]
    usual = median(spaces) if len(spaces) > 1 else 0.3
    text = Text()
    for index, (host, below, above) in enumerate(terms):
        spacing = spacings[index]
        if spacing > usual + 0.4:
            after = text_of(term[0] for term in terms[index : index + 40])
            text.is_damaged |= _lacks_sign(text.text, after, spacing, spacings[index - 1])
        if index and (spacing > _SPACE or (host.follows_space and spacing > 0.05)):
            text.add(GAP if spacing > max(_QUAD, usual + 0.4) else " ")
        is_overprinted = spacing < -0.4 and not _HALF_EMPTY.search(text.text[-1:] + host.text[0])
        text.is_damaged |= is_overprinted or _is_stray(host, below, above, terms[index - 1][0])
        if above and _is_note_mark(text.text + host.text, above, terms[index + 1 : index + 2]):
            text.is_damaged, above = True, []
        is_sum = host.text in _SUM_LOOKALIKES and "=" in text_of(below)
        text.add("∑" if is_sum else host)
        for mark, script in ("_", below), ("^", above):
            if script:
                text.add(mark + "{", written(script, depth + 1), "}")
    text.is_damaged |= bool(_LOST_GLYPH.search(text.text) or _NUMBER_TOO_CLOSE.search(text.text))
    return text


def _is_note_mark(before: str, script: list[Word], following: Sequence[_Term]) -> bool:
    """`= 0.029²` at the end of a chain is a footnote's mark, more likely than a square."""
    is_last = not any(host.text[0] in "-+×*⋅·/=≈)]" for host, _, _ in following)
    return is_last and bool(_DECIMAL_RESULT.search(before[-40:])) and script[0].text[0] != "-"


def _side(word: Word, host: Word, below: list[Word], above: list[Word]) -> list[Word] | None:
    distance = word.box.left - max(other.box.right for other in (host, *below, *above))
    if not is_script(word, host) or distance > (0.5 if below or above else 0.35) * host.size:
        return None
    rise = (word.baseline - host.baseline) / host.size
    if rise < -0.06:
        return below
    if rise > 0.2:
        return above
    return None


def _lacks_sign(before: str, after: str, spacing: float, last_spacing: float) -> bool:
    """Whether a wide space stands where a formula needs a sign."""
    if not re.match(r"[\d({\[∑p]|\.\d|log|ln", after):
        return False
    if before.endswith(("=", "≈")):
        return len(before) > 1 and spacing > last_spacing + 0.4
    if not re.search(r"[\d)\]}]$", before):
        return before.endswith(("(", "["))
    may_go_on = spacing < _WIDEST_SIGN and bool(re.search("[=≈]", after))
    return may_go_on or not _RESULT.search(before[-80:])


def _is_stray(host: Word, below: list[Word], above: list[Word], previous: Word) -> bool:
    """Digits off the line that are no scripts are a fraction whose bar was not found."""
    if not host.is_centred and host.text[-1] in "=+-×*([" and (below or above):
        return True
    if below and above and not host.text.startswith(("∑", "∏")):
        return all(word.text[0].isdigit() for word in (*below, *above)) and not host.text.isalpha()
    is_level = abs(host.baseline - previous.baseline) < 0.3 * max(host.size, previous.size)
    return not is_level and any(map(str.isdigit, host.text))
