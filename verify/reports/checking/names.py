"""What a finding is about, what was printed and what is right, as plain text."""

from collections.abc import Iterable, Sequence

from verify.checking import claims as said
from verify.checking.claims import Condition, Path, Stage, Subject
from verify.checking.findings import Finding
from verify.formulas.syntax import Expr
from verify.reports.formulas import Names, formula, plain
from verify.trees.quantities import Quantity
from verify.wording import Wording

_MAX_LISTED = 20
_MAX_FORMULA = 160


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


def symbol(finding: Finding) -> str | None:
    """The quantity in Zhou's notation, in which D is the finding's node."""
    if (about := finding.subject) is None or finding.value is None:
        return None
    return plain(Names().of(about.quantity, split_name(about), label=about.label))


def node_of(finding: Finding) -> Path | None:
    if finding.subject:
        return finding.subject.node
    return finding.claim.node if isinstance(finding.claim, said.NodeClaim) else finding.at


class Naming:
    def __init__(self, lang: str) -> None:
        self.words = Wording(lang, "check")

    def listed(self, items: Iterable[str]) -> str:
        names = list(items)
        if len(names) > _MAX_LISTED:
            names[_MAX_LISTED:] = [self.words("more", count=len(names))]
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
        return " ∧ ".join(self.conditions(path)) or self.words("root")

    def at(self, what: str, path: Path) -> str:
        return self.words("at" if path else "at root", what=what, node=self.node(path))

    def subject(self, about: Subject) -> str:
        words = self.words
        quantity = words(f"quantities.{about.quantity}")
        if about.quantity in (Quantity.ACCURACY, Quantity.MISCLASSIFIED):
            return self._staged(quantity, about.stage)
        name = split_name(about) or about.label or (about.row and words("row", row=about.row))
        return self.at(words("of" if name else "plain", quantity=quantity, name=name), about.node)

    def _staged(self, what: str, stage: Stage) -> str:
        words, parts = self.words, []
        if stage.pruning != "none":
            parts.append(words(f"stage {stage.pruning}"))
        if stage.expanded is not None:
            nodes = words("clauses").join(map(self.node, stage.expanded))
            parts.append(words("stage expanded", nodes=nodes) if nodes else words("stage single"))
        if stage.collapsed:
            nodes = words("clauses").join(map(self.node, stage.collapsed))
            parts.append(words("stage collapsed", nodes=nodes))
        return words("staged", what=what, stage=words("clauses").join(parts)) if parts else what

    def topic(self, finding: Finding) -> str:
        claim, words = finding.claim, self.words
        if isinstance(claim, said.Calculation):
            return self._calculation(finding, claim)
        if isinstance(claim, said.NodeClaim):
            return self.at(self._statement(claim), claim.node)
        if isinstance(claim, said.Drawing):
            return self._staged(self.at(words("drawn"), finding.at or ()), claim.stage)
        if isinstance(claim, said.TreeClaim):
            phrases = {said.RightRows: "right rows", said.Confusion: "confusion"}
            return self._staged(words(phrases.get(type(claim), "predicted")), claim.stage)
        return getattr(claim, "name", "") or words("figure")

    def _calculation(self, finding: Finding, claim: said.Calculation) -> str:
        words = self.words
        if finding.subject:
            return self.subject(finding.subject)
        if finding.basis == "data" and claim.subject and not finding.doubt:
            return words("term of", what=self.subject(claim.subject))
        if finding.term:
            return words("term of name", what=claim.name or words("calculation"))
        return claim.name or words("figure" if len(claim.steps) < 2 else "calculation")

    def _statement(self, claim: said.NodeClaim) -> str:
        words = self.words
        match claim:
            case said.Counts():
                return words("class counts")
            case said.Rows():
                return words("class rows", label=claim.label) if claim.label else words("rows")
            case said.Values():
                return words("values", attribute=claim.attribute)
            case said.Thresholds():
                return words("thresholds", attribute=claim.attribute)
            case said.Label():
                return words("pure label" if claim.pure else "label")
            case said.Pruning():
                return words(claim.method)
        return words("choice" if isinstance(claim, said.Choice) else "candidates")

    def printed(self, finding: Finding) -> str:
        claim = finding.claim
        if finding.printed:
            return finding.printed
        if finding.expr:
            return formula_text(finding.expr)
        match claim:
            case said.Counts():
                numbers = [claim.total] if claim.total else []
                numbers += [count for _, count in claim.counts]
                return _counts(claim, [formula_text(number) for number in numbers])
            case said.Pruning():
                return self.words("split" if claim.split else "leaf")
            case said.Confusion():
                return " / ".join(" ".join(map(formula_text, row)) for row in claim.matrix)
            case said.Thresholds():
                return ", ".join(number.text for number in claim.thresholds)
        return ""

    def right(self, finding: Finding) -> str:
        claim, words = finding.claim, self.words
        match claim:
            case said.Counts():
                return _counts(claim, finding.right)
            case said.Pruning():
                return words("split" if claim.split != finding.wrong else "leaf")
            case said.Confusion():
                return " / ".join(finding.right)
            case said.Label() if finding.wrong and claim.label in finding.right:
                return words("mixed")
            case said.Choice() | said.Label() | said.Drawing() | said.Predicted():
                return words("or").join(finding.right) or words("no split")
        return self.listed(finding.right)

    def place(self, finding: Finding) -> str:
        return self.places([finding])

    def places(self, findings: Iterable[Finding]) -> str:
        """Lines where the source has them, else the claims' own `where`."""
        listed = list(findings)
        lines = sorted({finding.place.line for finding in listed} - {0})
        others = list(dict.fromkeys(f.claim.where for f in listed if not f.place.line))
        phrase = "line" if len(lines) == 1 else "lines"
        numbered = [self.words(phrase, lines=self.listed(map(str, lines)))] if lines else []
        return self.listed(numbered + others)


def _counts(claim: said.Counts, numbers: Sequence[str]) -> str:
    """`6 (3 yes, 3 no)`; the total comes first in `numbers` if the claim has one."""
    total, by_class = ("", numbers) if claim.total is None else ("".join(numbers[:1]), numbers[1:])
    pairs = zip(by_class, claim.counts, strict=False)
    classes = ", ".join(f"{n} {label}" if label else n for n, (label, _) in pairs)
    return f"{total} ({classes})" if total and classes else total or classes
