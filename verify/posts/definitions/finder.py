"""The definitions in a document, as claims."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.checking.claims import Claim, Doubt
from verify.checking.definitions import Definition, Measured, Operation, Term
from verify.formulas.parsing_tex import GAP
from verify.formulas.parsing_trace import Traced
from verify.posts.definitions.readings import meanings_of, nodes_of, readings_of
from verify.posts.definitions.symbols import (
    NAME,
    NAMES,
    Applied,
    Node,
    Sigma,
    UnreadableError,
    Variable,
    parse,
)
from verify.posts.formats.blocks import IDEOGRAPH, Line
from verify.posts.formats.document import Document
from verify.trees.quantities import Quantity as Q

_DEFINED = re.compile(rf"(?<![A-Za-z\d_\\Δ]){NAME.pattern}\s*:?=\s*")
_ANOTHER_THING = re.compile(
    r"(?i)(?:(?:cross|relative|joint|neg(?:ative)?|normali[sz]ed|max(?:imum)?|binary cross|R[eé]nyi"
    r"|Tsallis|differential|交叉|相对|联合|负|最大)\W*(?:entropy|熵)?\W*"
    r"|(?:[\w)}] ?[-+×*/]|[∑Δ|]|[\d}]) ?|-)$"
)
"""A qualifier makes it another quantity, and a sign a mere term of the left side."""
_ENDS = re.compile(
    rf"[\s$]*(?:$|[=≈,;。、]|\.(?:\s|$)|\(\d\d?(?:[.-]\d+)?\)\s*$|\(?{IDEOGRAPH}"
    rf"|(?!log)[a-z]{{2,}} |{NAME.pattern}\s*=)"
)
_GOES_ON = re.compile(
    rf"(?!{IDEOGRAPH}|(?i:where|here)\b|\(\d+\)$)"
    rf"(?:[+×*/(\[{{∑|]|log|- ?(?:[(\[{{∑|p]|{NAME.pattern}\s*$)|[^=]*\(\w+[_^][^=]*$)"
)
"""The next line is the rest of the formula, or could be."""
_RELATION = re.compile(
    rf"[_^] ?\{{[^{{}}]*\}}|\([^()]*\)|(=)|([,;。∑{GAP}]|\. |{IDEOGRAPH}|[a-z]{{4}})"
)
"""After a step that is not understood, the chain goes on only if nothing else could have begun."""
_NEXT_STEP = re.compile(r"\s*=\s*")
_VALUE_COUNT = re.compile(r"\|?[Vv]\|?")
_ANY_IMPURITY = re.compile(r"(?<![A-Za-z])[EI] ?[(_]")
"""These letters also stand for Gini, error, expectation and mutual information."""
_COMPLEMENT = re.compile(r"(?i)1 ?- ?gini")
_TREE_NODE = re.compile(r"samples ?= ?\d.*value ?= ?\[")
"""In scikit-learn's picture of a node, `gini = 0.5` defines nothing."""
_LONGEST = 600
_MOST_STEPS = 8
"""Characters of one step, and steps of one chain: they keep a long line's time linear."""


@dataclass(frozen=True)
class _Equality:
    name: re.Match[str]
    formula: Node
    text: Traced
    """From the name, or for a later step from its start, to its end."""
    end: int

    @property
    def family(self) -> str:
        return next(family for family in NAMES if self.name[family])

    @property
    def sums(self) -> list[Sigma]:
        return [node for node in nodes_of(self.formula) if isinstance(node, Sigma)]

    @property
    def measures(self) -> list[Variable]:
        symbols = (node for node in nodes_of(self.formula) if isinstance(node, Variable))
        return [symbol for symbol in symbols if symbol.kind == "measure"]


def with_definitions(
    claims: Sequence[Claim], document: Document, is_silenced: Callable[[int, int], bool]
) -> tuple[Claim, ...]:
    """`is_silenced` takes the first and last offsets of a formula.

    Those that are understood take the place of the reader's note that it met a definition.
    """
    steps = [s for s in _steps(document) if not is_silenced(s.text.origins[0], s.text.origins[-1])]
    steps = [s for s in steps if not document.is_damaged(s.text.origins[0])]
    habits = _Habits(steps, document.words)
    found = [claim for step in steps for claim in habits.claims(step, document)]
    lines = {claim.place.line for claim in found}
    others = (c for c in claims if c.doubt is not Doubt.DEFINITION or c.place.line not in lines)
    return (*others, *found)


def _steps(document: Document) -> Iterator[_Equality]:
    lines = [block.text for block in document.blocks if isinstance(block, Line)]
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        is_cut = below is not None and bool(_GOES_ON.match(below.text[:200]))
        done = 0
        is_formula = "=" in line.text and not _TREE_NODE.search(line.text, 0, 2000)
        for name in _DEFINED.finditer(line.text) if is_formula else ():
            before = max(name.start() - 40, 0), name.start()
            if name.start() >= done and not _ANOTHER_THING.search(line.text, *before):
                for step in _chain(name, line, is_cut):
                    done = step.end
                    yield step


def _chain(name: re.Match[str], line: Traced, is_cut: bool) -> Iterator[_Equality]:
    """Each step of `Gini = ∑ p(1-p) = 1 - ∑ p^2` is a definition."""
    start, at = name.start(), name.end()
    for _ in range(_MOST_STEPS):
        text = line.text[at : at + _LONGEST]
        try:
            formula, length = parse(text)
        except UnreadableError:
            marks = (mark for mark in _RELATION.finditer(text) if mark[1] or mark[2])
            if not (mark := next(marks, None)) or mark[2]:
                return
            end = at + mark.start()
        else:
            end = at + length
            if _ENDS.match(line.text, end) and not (is_cut and not line.text[end:].strip()):
                yield _Equality(name, formula, line[start:end].stripped(), end)
        if not (relation := _NEXT_STEP.match(line.text, end)):
            return
        start = at = relation.end()


class _Habits:
    """How the post writes its other definitions."""

    def __init__(self, steps: Sequence[_Equality], words: str) -> None:
        self.has_complement = bool(_COMPLEMENT.search(words))
        self.over_branches = {
            (total.index, total.bound)
            for step in steps
            for total in step.sums
            if any(total.index in symbol.indices for symbol in step.measures)
        }
        self.over_classes = {
            (total.index, total.bound)
            for step in steps
            if not step.measures and step.family in ("entropy", "gini")
            for total in step.sums
        }

    def _counts_values(self, total: Sigma) -> bool:
        """Whether the post's index for classes runs up to its letter for the number of values.

        Only V will do: n, m and the like are given a new meaning in each formula.
        """
        elsewhere = {bound for index, bound in self.over_classes if index == total.index}
        branches = {index for index, bound in self.over_branches if bound == total.bound}
        is_named = bool(_VALUE_COUNT.fullmatch(total.bound))
        return is_named and len(elsewhere) > 1 and bool(branches) and total.index not in branches

    def claims(self, step: _Equality, document: Document) -> Iterator[Definition]:
        if not _defines(step):
            return
        quantity = _quantity(step)
        try:
            counted = list(filter(self._counts_values, step.sums))
            readings = readings_of(step.formula, quantity, counted)
        except UnreadableError:
            return
        meanings = self._meanings(step)
        if counted:
            # The letters are the post's own, so they cannot be taken the other way round.
            meanings = (Measured(quantity),)
        yield Definition(
            place=document.origin.locate(step.text.origins[0]),
            doubt=Doubt.DEFINITION,
            printed=" ".join(step.text.text.split()),
            name=step.name[0].rstrip(":= \u2003"),
            quantity=quantity,
            meanings=meanings,
            readings=tuple(readings),
        )

    def _meanings(self, step: _Equality) -> tuple[Term, ...]:
        meanings = meanings_of(step.family, step.name["scripts"] + (step.name["arguments"] or ""))
        if step.name[step.family] == "I":
            return (*meanings, Measured(Q.GAIN))
        if step.family != "gini":
            return meanings
        # Some halve it, as p(1 - p). Some give the name to the purity, and say so by 1 - Gini.
        half = Operation("/", (Measured(Q.GINI), Fraction(2)))
        purity = Operation("+", (Fraction(1), Operation("×", (Fraction(-1), Measured(Q.GINI)))))
        return (*meanings, half, purity) if self.has_complement else (*meanings, half)


def _defines(step: _Equality) -> bool:
    """`H(X, Y) = H(X) + H(Y)` or `Gain = H(D)` states a special case."""
    signs = {node.sign for node in nodes_of(step.formula) if isinstance(node, Applied)}
    if _is_variant(step) or (step.family == "gini" and _ANY_IMPURITY.search(step.text.text)):
        return False
    if _ANY_IMPURITY.match(step.name[0]) and "log" not in signs:
        return False
    if re.search(r"= ?\d?\.\d\d", step.text.text):
        return False  # `gini=0.48 n=15` is a figure, and the name of the next.
    symbols = [node for node in nodes_of(step.formula) if isinstance(node, Variable)]
    if step.sums or any(symbol.kind != "measure" for symbol in symbols):
        is_bare_letter = step.name[step.family] in ("H", "g", "SI", "GR")
        is_telling = bool(step.measures) or ("log" in signs and step.family != "gain")
        return (is_telling or not is_bare_letter) and (
            len(symbols) > 1 or bool(step.measures) or step.family == "gini"
        )
    has_numbers = any(isinstance(n, Fraction) and n != -1 for n in nodes_of(step.formula))
    return step.family in ("gain", "ratio") and len(set(symbols)) > 1 and not has_numbers


def _is_variant(step: _Equality) -> bool:
    """`Gain_{MDL} = Gain - …` makes a quantity of its own out of the usual one."""
    is_qualified = bool(re.search(r"[^\W\d_]{3}", step.name["scripts"]))
    return is_qualified and any(m.letter == step.family and not m.indices for m in step.measures)


def _quantity(step: _Equality) -> Q:
    is_of_split = (
        bool(step.measures) or len({total.index for total in step.sums if not total.other_than}) > 1
    )
    if step.family == "entropy":
        return Q.CONDITIONAL_ENTROPY if is_of_split else Q.ENTROPY
    if step.family == "gini":
        return Q.GINI_INDEX if is_of_split else Q.GINI
    return {"gain": Q.GAIN, "split": Q.SPLIT_INFO, "ratio": Q.GAIN_RATIO}[step.family]
