"""What R prints for an rpart fit, alone or in a console or a knitted page."""

import re
from decimal import Decimal
from fractions import Fraction

from verify.errors import InputError
from verify.oracle.given import Stated
from verify.oracle.importers.naming import NUMBER, stated
from verify.oracle.rpart.fit import FitNode, FitSplit, RpartFit
from verify.wording import Message

DIGITS = 7
"""R's default. Fewer can be asked for, and then show in every number."""
_MOST_CLASSES_IN_FULL = 4
"""With more, their shares get two digits."""
_QUOTED = re.compile(r'^\s*\[\d+\] "(.*)"\s*$', re.MULTILINE)
"""As `capture.output` shows a line."""
_PREFIX = re.compile(r"[\s#>]*")
_HEADER = re.compile(r"node\), split, n, (loss|deviance), yval")
_LINE = re.compile(r"(\d{1,10})\) (.*?)(\s+\*)?")
_MEAN = re.compile(rf"(.*\S)\s+(\d+)\s+({NUMBER})\s+({NUMBER})")
_SHARES = re.compile(r"(.*\S)\s+\(([-+.\deE\s]+)\)")
_COUNTS = re.compile(rf"\s+(\d+)\s+({NUMBER})(?=\s)")
_CUT = re.compile(rf"(.+?)\s*(<|>=)\s*({NUMBER})")
_ROOT = re.compile(rf"(?<!\d)1\) root\s+\d+\s+{NUMBER}\s")
_CP_TABLE = re.compile(r"CP\s+nsplit\s+rel error")
"""What `summary` and `printcp` show, which is not the tree."""


def looks_like_printout(text: str) -> bool:
    text = text.replace("\xa0", " ")
    return bool(_HEADER.search(text) or _ROOT.search(text) or _CP_TABLE.search(text))


def read_printout(text: str, classes: tuple[str, ...]) -> RpartFit:
    """`classes` are the table's. They tell a label such as `7 or 8` from the counts before it."""
    lines = _node_lines(text := _QUOTED.sub(r"\1", text.replace("\xa0", " ")))
    header = _HEADER.search(text)
    regression = header[1] == "deviance" if header else not lines[1][0].endswith(")")
    cells = {
        number: _cells(number, body, regression, classes) for number, (body, _) in lines.items()
    }
    cuts = (_CUT.fullmatch(condition) for condition, *_ in cells.values())
    numbers = [cut[3] for cut in cuts if cut]
    numbers += [text for own in cells.values() for text in own[2 : 3 + regression]]
    digits = min(DIGITS, max(len(Decimal(n).normalize().as_tuple().digits) for n in numbers))
    nodes = {}
    for number, (_, rows, risk, prediction, *shares) in cells.items():
        below = [cells[child][0] for child in (2 * number, 2 * number + 1) if child in cells]
        if len(below) != (0 if lines[number][1] else 2):
            raise InputError(Message("rpart.incomplete", node=number))
        nodes[number] = FitNode(
            stated(rows, "n"),
            _rounded(risk, digits),
            _rounded(prediction, digits) if regression else prediction,
            tuple(_share(share, len(shares)) for share in shares),
            _split(number, below, digits) if below else None,
        )
    return RpartFit(nodes, regression)


def _node_lines(text: str) -> dict[int, tuple[str, bool]]:
    """By number: the rest of the line, and whether it is marked as a leaf."""
    if len(_ROOT.findall(text)) > 1:
        raise InputError(Message("rpart.several"))
    found: dict[int, tuple[str, bool]] = {}
    for line in text.splitlines():
        line = _PREFIX.sub("", line, count=1).rstrip()
        match = _LINE.fullmatch(line)
        if match and (found or match[2].startswith("root")):
            if int(match[1]) in found:
                raise InputError(Message("rpart.twice", node=match[1]))
            found[int(match[1])] = match[2].strip(), bool(match[3])
        elif found and line:
            break
    if 1 not in found:
        raise InputError(Message("rpart.no root"))
    return found


def _cells(number: int, body: str, regression: bool, classes: tuple[str, ...]) -> tuple[str, ...]:
    """The condition, the rows, the risk, the prediction and any shares."""
    if regression and (match := _MEAN.fullmatch(body)):
        return match.groups()
    if not regression and (match := _SHARES.fullmatch(body)):
        rest = match[1]
        ways = [
            (rest[: space.start()].rstrip(), *counts.groups(), rest[counts.end() :].strip())
            for space in re.finditer(r"\s+", rest)
            if (counts := _COUNTS.match(rest, space.start()))
        ]
        known = [way for way in ways if way[-1] in classes]
        if ways and all(re.fullmatch(NUMBER, share) for share in match[2].split()):
            return *(known[0] if known else ways[-1]), *match[2].split()
    raise InputError(Message("rpart.unreadable", node=number, text=body[:60]))


def _split(number: int, conditions: list[str], digits: int) -> FitSplit:
    left, right = map(_CUT.fullmatch, conditions)
    if left and right and (left[1], left[3]) == (right[1], right[3]) and left[2] != right[2]:
        return FitSplit(left[1], _rounded(left[3], digits), left[2] == "<")
    (name, sign, first), (other, _, second) = (text.partition("=") for text in conditions)
    if not sign or name != other or (left and right and left[1] == right[1] and "=" not in left[1]):
        raise InputError(Message("rpart.other conditions", node=number))
    return FitSplit(name, groups=(first, second))


def _rounded(text: str, digits: int) -> Stated:
    number = Decimal(text)
    slack = Fraction(10) ** (number.adjusted() + 1 - digits) / 2 if number else Fraction(0)
    return stated(text, "", slack)


def _share(text: str, classes: int) -> Stated:
    if classes > _MOST_CLASSES_IN_FULL:
        return _rounded(text, 2)
    return stated(text, "", Fraction(10) ** int(Decimal(text).as_tuple().exponent) / 2)
