"""What a finding is about, what was printed and what is right, as plain text."""

from collections.abc import Iterable, Sequence

from verify.checking import claims as said
from verify.checking.claims import Condition, Path, Source, Stage, Subject
from verify.checking.findings import Finding
from verify.data.table import Cell
from verify.exact import Rational, decimal_text, fraction_text
from verify.formulas.syntax import Expr, Place
from verify.reports.checking.excerpts import without_braces
from verify.reports.formulas import Names, formula, plain
from verify.trees.quantities import Quantity
from verify.wording import Wording

_MAX_LISTED = 20
_MAX_FORMULA = 160
_OF_TREES = Quantity.ACCURACY, Quantity.MISCLASSIFIED, Quantity.LOSS, Quantity.ALPHA


def formula_text(expr: Expr) -> str:
    text = plain(formula(expr))
    return text if len(text) <= _MAX_FORMULA else text[: _MAX_FORMULA - 1] + "…"


def split_name(subject: Subject) -> str | None:
    if subject.attribute and subject.threshold:
        return f"{subject.attribute}≤{subject.threshold}"
    if subject.attribute and subject.values:
        return _test_text(Condition(subject.attribute, "in", subject.values))
    return subject.attribute


def _test_text(condition: Condition) -> str:
    name, values = condition.attribute, condition.values
    if condition.operator != "in":
        return f"{name}{condition.operator.replace('<=', '≤')}{values[0]}"
    return f"{name}={values[0]}" if len(values) == 1 else f"{name}∈{{{','.join(values)}}}"


def _cell_text(cell: Cell) -> str:
    return "?" if cell is None else cell if isinstance(cell, str) else decimal_text(cell)


def symbol(finding: Finding) -> str | None:
    """The quantity in Zhou's notation, in which D is the finding's node."""
    if (about := finding.subject) is None or finding.value is None:
        return None
    return plain(Names().of(about.quantity, split_name(about), label=about.label))


def node_of(finding: Finding) -> Path | None:
    if finding.subject:
        return finding.subject.node
    return finding.claim.node if isinstance(finding.claim, said.NodeClaim) else finding.at


def setting_of(finding: Finding) -> said.Setting | None:
    claim = finding.claim
    if isinstance(claim, said.NodeClaim | said.TreeClaim):
        return claim.setting
    about = finding.subject or (claim.subject if isinstance(claim, said.Calculation) else None)
    return about.setting if about and finding.basis == "data" else None


class Naming:
    def __init__(self, source: Source, lang: str) -> None:
        self.source, self.words = source, Wording(lang, "check")

    def listed(self, items: Iterable[str], most: int = _MAX_LISTED) -> str:
        names = list(items)
        if len(names) > most:
            names[most:] = [self.words("more", count=len(names))]
        return self.words("list").join(names) or self.words("none")

    def conditions(self, path: Path) -> list[str]:
        """`x known` goes without saying just before a test of x."""
        following = [*(condition.attribute for condition in path[1:]), None]
        return [
            self.words("known", attribute=c.attribute) if c.operator == "known" else _test_text(c)
            for c, after in zip(path, following, strict=False)
            if c.operator != "known" or c.attribute != after
        ]

    def node(self, path: Path) -> str:
        conditions = " ∧ ".join(self.conditions(path))
        return self.words("node", conditions=conditions) if conditions else self.words("root")

    def subject(self, about: Subject) -> str:
        words, node = self.words, self.node(about.node)
        quantity = words(f"quantities.{about.quantity}")
        name = split_name(about) or about.label
        if about.quantity in _OF_TREES and not about.node:
            what = quantity
        elif about.row and not name:
            phrase = "topics.of row" if about.node else "topics.of row alone"
            what = words(phrase, quantity=quantity, row=about.row, node=node)
        else:
            what = words(
                "topics.of" if name else "topics.plain", quantity=quantity, name=name, node=node
            )
        return self._staged(what, about.stage, about.setting)

    def _staged(self, what: str, stage: Stage, setting: said.Setting) -> str:
        words, parts = self.words, []
        if setting.boosting:
            parts.append(words("stages.round", n=setting.boosting.round))
        if stage.subtree is not None:
            parts.append(words("stages.subtree", n=stage.subtree))
        elif stage.pruning != "none":
            parts.append(words(f"stages.{stage.pruning}"))
        if stage.expanded is not None:
            nodes = words("clauses").join(map(self.node, stage.expanded))
            parts.append(words("stages.expanded", nodes=nodes) if nodes else words("stages.single"))
        if () in stage.collapsed:
            parts = [words("stages.single")]
        elif stage.collapsed:
            nodes = words("clauses").join(map(self.node, stage.collapsed))
            parts.append(words("stages.collapsed", nodes=nodes))
        return words("staged", what=what, stage=words("clauses").join(parts)) if parts else what

    def topic(self, finding: Finding) -> str:
        claim, words = finding.claim, self.words
        if isinstance(claim, said.Calculation):
            return self._calculation(finding, claim)
        if isinstance(claim, said.NodeClaim):
            return self._statement(claim)
        if isinstance(claim, said.TreeClaim):
            return self._staged(self._of_tree(finding, claim), claim.stage, claim.setting)
        name = getattr(claim, "name", "")
        return words("quoted", text=name) if name else words("topics.figure")

    def _of_tree(self, finding: Finding, claim: said.TreeClaim) -> str:
        if isinstance(claim, said.Predicted):
            cells = (f"{name}={_cell_text(cell)}" for name, cell in claim.case.cells.items())
            phrase = "value" if claim.setting.rules.scoring.regression else "class"
            return self.words(f"topics.predicted {phrase}", cells=self.listed(cells))
        if isinstance(claim, said.Drawing):
            return self.words("topics.drawn", node=self.node(finding.at or ()))
        is_rows = isinstance(claim, said.RightRows)
        return self.words("topics.right rows" if is_rows else "topics.confusion")

    def _calculation(self, finding: Finding, claim: said.Calculation) -> str:
        words = self.words
        if finding.subject:
            return self.subject(finding.subject)
        if finding.quantity and finding.counts and not finding.term:
            quantity = words(f"quantities.{finding.quantity}")
            return words("topics.of counts", quantity=quantity, counts=self.tallies(finding.counts))
        if finding.basis == "data" and claim.subject and not finding.doubt:
            return words("topics.term of", what=self.subject(claim.subject))
        if not claim.name:
            lone = "figure" if len(claim.steps) < 2 else "calculation"
            return words("topics.term" if finding.term else f"topics.{lone}")
        name = words("quoted", text=claim.name)
        return words("topics.term of name", what=name) if finding.term else name

    def tallies(self, counts: Iterable[Sequence[Rational]]) -> str:
        return self.listed(f"({', '.join(map(fraction_text, each))})" for each in counts)

    def _statement(self, claim: said.NodeClaim) -> str:
        match claim:
            case said.Counts():
                phrase = "counts"
            case said.Rows():
                phrase = "class rows" if claim.label else "rows"
            case said.Values():
                phrase = "values"
            case said.Thresholds():
                phrase = "thresholds"
            case said.Label():
                phrase = "pure label" if claim.pure else "label"
            case said.Pruning():
                phrase = claim.method
            case _:
                phrase = "choice" if isinstance(claim, said.Choice) else "candidates"
        return self.words(f"topics.{phrase}", **vars(claim) | {"node": self.node(claim.node)})

    def printed(self, finding: Finding) -> str:
        claim = finding.claim
        if finding.printed:
            return without_braces(finding.printed) if self.source.pages else finding.printed
        if finding.expr:
            return formula_text(finding.expr)
        match claim:
            case said.Counts():
                numbers = [claim.total] if claim.total else []
                numbers += [count for _, count in claim.counts]
                return self._counts(claim, [formula_text(number) for number in numbers])
            case said.Pruning():
                return self.words("split" if claim.split else "leaf")
            case said.Confusion():
                return " / ".join(" ".join(map(formula_text, row)) for row in claim.matrix)
            case said.Thresholds():
                return ", ".join(number.text for number in claim.thresholds)
        return ""

    def right(self, finding: Finding) -> str | None:
        """None where no value is offered."""
        claim, words = finding.claim, self.words
        match claim:
            case said.Counts():
                return self._counts(claim, finding.right) or None
            case said.Pruning():
                return words("split" if claim.split != finding.wrong else "leaf")
            case said.Confusion():
                return " / ".join(finding.right)
            case said.Label() if finding.wrong and claim.label in finding.right:
                return words("mixed")
            case said.Choice() | said.Label() | said.Drawing() | said.Predicted():
                return words("or").join(finding.right) or words("no split")
            case said.Calculation() | said.Unchecked() if not finding.right:
                return None
        return self.listed(finding.right)

    def _counts(self, claim: said.Counts, numbers: Sequence[str]) -> str:
        """`6 (3 yes, 3 no)`; the total comes first in `numbers` if the claim has one."""
        has_total = claim.total is not None
        total, by_class = "".join(numbers[:has_total]), numbers[has_total:]
        pairs = zip(by_class, claim.counts, strict=False)
        comma = self.words("list")
        classes = comma.join(
            self.words("class count", count=n, label=label) if label else n
            for n, (label, _) in pairs
        )
        both = total and classes
        return self.words("total of", total=total, classes=classes) if both else total or classes

    def place(self, finding: Finding) -> str:
        return self.places([finding])

    def places(self, findings: Iterable[Finding], most: int = _MAX_LISTED) -> str:
        """Lines where the source has them, else the claims' own `where`."""
        listed = list(findings)
        lines = {finding.place.line for finding in listed} - {0}
        others = list(dict.fromkeys(f.claim.where for f in listed if not f.place.line))
        return self.listed([self.lines(lines, most), *others] if lines else others, most)

    def lines(self, numbers: Iterable[int], most: int = _MAX_LISTED) -> str:
        shown, unit = self.numbered(numbers), "pages" if self.source.pages else "lines"
        phrase = unit if len(shown) <= most else f"many {unit}"
        return self.words(phrase, numbers=self.listed(map(str, shown[:most])), n=len(shown))

    def numbered(self, lines: Iterable[int]) -> list[int]:
        """As a reader finds them: a PDF's lines are of our making, so it has pages instead."""
        pages = self.source.pages
        return sorted({pages.page_of(Place(line)) if pages else line for line in lines})

    @property
    def has_lines(self) -> bool:
        """Whether places are lines of the file that was checked."""
        return self.source.text is not None and self.source.pages is None
