"""Findings, causes and rules in plain sentences. The writers escape them."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from verify.data.table import Continuous
from verify.exact import Exact, Rational, decimal_text, digits_text, exact
from verify.oracle.findings import Explanation, NodeFinding, NodeVerdict, Reason
from verify.oracle.judgement import JudgedModel, JudgedNode
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules, changed_rules
from verify.trees.splits import Cut, Split, branch_text, threshold_text
from verify.trees.statistics import Moments
from verify.wording import Message, Wording

_MOST_LISTED = 20
_COUNTS = ("rows", "weight", "errors", "count", "share")


class Voice(Wording):
    """The judge's sentences in one language. `in_python` names settings by their keywords, not
    their flags."""

    def __init__(self, lang: str = "en", in_python: bool = False) -> None:
        super().__init__(lang, "judge")
        self.in_python = in_python

    def text(self, said: Message | str) -> str:
        return said if isinstance(said, str) else said.text(self.lang)

    def sentences(self, *parts: Message | str | None) -> str:
        return self.text(Message("common.space")).join(self.text(part) for part in parts if part)

    def some(self, items: Sequence[str]) -> str:
        listed, rest = (
            self.text(Message("common.comma")).join(items[:_MOST_LISTED]),
            items[_MOST_LISTED:],
        )
        return (
            self.text(Message("common.and more", listed=listed, n=f"{len(rest):,}"))
            if rest
            else listed
        )

    def counted(self, number: int, noun: str) -> str:
        return self(f"nouns.{noun}", n=f"{number:,}", count=number)

    def tally(self, counts: Mapping[NodeVerdict, int]) -> str:
        parts = (
            self("tally", n=f"{count:,}", verdict=self(f"verdicts.{verdict}"))
            for verdict, count in counts.items()
            if count
        )
        return self("pause").join(parts)

    def setting(self, name: str, value: object) -> str:
        """One rule as its keyword or as its flag on the command line."""
        shown = decimal_text(value) if isinstance(value, Fraction) else value
        if self.in_python:
            value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
            return f"{name}={shown if isinstance(value, Fraction) else repr(value)}"
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            return f"--{flag}" if value else f"--no-{flag}"
        if isinstance(value, tuple):
            return " ".join(f"--{flag} {part}" for part in value)
        return f"--{flag} {'none' if value is None else shown}"

    def rules(self, rules: Rules) -> str:
        changes = [self.setting(*change) for change in changed_rules(rules).items()]
        if not changes:
            return self("rules", name=rules.name)
        joined = (", " if self.in_python else " ").join(changes)
        return self("rules with", name=rules.name, changes=joined)

    def cause(self, cause: Explanation) -> str:
        if cause.kind == "fault":
            return self("causes.fault", name=cause.name, what=self(f"faults.{cause.name}"))
        if cause.kind == "rules":
            return self("causes.rules", setting=self.setting("rules", cause.name))
        ignored = cause == Explanation("convention", "use_weights", False)
        key = "causes.no weights" if ignored else "causes.convention"
        return self(key, setting=self.setting(cause.name, cause.value))

    def split(self, split: Split, node: JudgedNode | None = None) -> str:
        """With `node`, it is that node's own, and is quoted as its tree has it."""
        test = split.test
        if not isinstance(test, Cut) and test.multiway and test.gap_branch is None:
            return test.column.name
        text = node.layout.branch_text(node.index, 0) if node else branch_text(test, 0)
        if test.gap_branch is None or text.endswith("≠?") or not test.column.missing_count():
            return text
        return self("with missing" if test.gap_branch == 0 else "without missing", test=text)

    def finding(self, finding: NodeFinding, node: JudgedNode) -> str:
        sentence = finding.message or self._usual(finding, node)
        ending = ""
        if finding.verdict in (NodeVerdict.ROUNDING, NodeVerdict.DEVIATION):
            ending = self(f"endings.{finding.verdict}")
        elif finding.excuse:
            ending = self("endings.undecidable", excuse=finding.excuse)
        return self.sentences(sentence, finding.remark, ending)

    def _usual(self, finding: NodeFinding, node: JudgedNode) -> str:
        rules, better, figure = node.layout.rules, finding.better, finding.figure
        stated, stop = figure.stated if figure else finding.threshold, finding.stop
        key = f"{finding.reason}"
        if finding.reason is Reason.DRAWN:
            key += f" {finding.aspect}"
        alike = stop == "pure" and rules.scoring.regression
        return self(
            f"reasons.{key}",
            given=finding.given and self.split(finding.given, node),
            better=better and self.split(better),
            instead=self("instead", better=self.split(better)) if better else "",
            threshold=better and isinstance(better.test, Cut) and threshold_text(better.test),
            stated=stated.text if stated else self("nothing"),
            stop=stop and self("stops.alike" if alike else f"stops.{stop}"),
            attribute=node.attribute,
            label=node.label or self("nothing"),
            labels=self("or").join(finding.labels),
            figure=figure
            and self(
                f"figures.{figure.kind}",
                subject=figure.subject,
                measure=self._measure(finding, node.layout.rules),
            ),
            subject=figure and figure.subject,
            shape=self(f"shapes.{rules.nominal_splits}"),
            missing=self("missing together" if rules.gap_rows == "best-side" else "missing shared"),
            max_leaves=rules.max_leaves,
        )

    def _measure(self, finding: NodeFinding, rules: Rules) -> str:
        if finding.quantity is Quantity.GAIN and rules.scoring.regression:
            return self("gain")  # not of information
        if finding.quantity:
            return self.text(Message(f"check.quantities.{finding.quantity}"))
        return self("score")

    def scores(self, finding: NodeFinding, node: JudgedNode) -> Iterator[tuple[str, str, Exact]]:
        """Each number of a finding: its name, enough digits to tell it from the other, itself."""
        given, better, loss = finding.given_score, finding.better_score, finding.loss
        places = 6
        while any(score and not score.round(places - 2) for score in (given, better)):
            places += 3
        while loss and given is not None and better is not None:
            if given.round(places) != better.round(places):
                break
            places += 6
        if finding.figure or finding.reason is Reason.WRONG_VALUE:
            if better is not None:
                yield self("true value"), f"{better.round(places):f}", better
            return
        measure = self._measure(finding, node.layout.rules)
        if given is not None and finding.given:
            name = self("score of", measure=measure, split=self.split(finding.given, node))
            yield name, f"{given.round(places):f}", given
        if better is not None and finding.reason is Reason.BELOW_MEAN:
            yield (
                self.text(Message("check.quantities.mean_gain")),
                f"{better.round(places):f}",
                better,
            )
        elif better is not None and finding.better:
            name = self("score of", measure=measure, split=self.split(finding.better))
            yield name, f"{better.round(places):f}", better
        if loss is not None:
            yield self("loss"), _significant(loss), loss

    def rows(self, node: JudgedNode) -> str:
        sample = node.sample
        if not sample.rows:
            return self("rows.none")
        if isinstance(moments := sample.statistics, Moments):
            content = self("rows.mean", mean=_short(moments.mean, as_fraction=False))
        else:
            counts = zip(sample.table.target.values, sample.counts, strict=True)
            content = self.some(
                [self("rows.of class", n=_short(n), name=name) for name, n in counts if n]
            )
        rows = self("rows.some", count=len(sample.rows), ids=self.some(node.rows))
        if len(sample.rows) == len(sample.table) > 2:
            rows = self("rows.all", n=f"{len(sample.rows):,}")
        if any(weight != 1 for weight in sample.root_weights or ()):
            rows += self("rows.weighted")
        return self("rows.line", rows=rows + self("rows.shared") * sample.shared, content=content)

    def not_judged(self, judgement: JudgedModel) -> Iterator[str]:
        """What a passing judgement does not say."""
        tree = judgement.trees[0]
        given, search = tree.layout.tree, tree.layout.tree.search
        if search.random_cuts:
            yield self("drawn cuts")
        elif search.attributes:
            unseen = len(judgement.table.attributes) - search.attributes
            yield self("drawn attributes", n=unseen + 1)
        yield from map(self.text, judgement.notes)
        if blurred := sum(map(_is_blurred, judgement.remarks)):
            yield self("blurred", nodes=self.counted(blurred, "node"))
        if not any(f.kind != "value" for node in given.nodes for f in node.figures):
            yield self("no figures")
        findings = (finding for found in tree.examined.values() for finding in found)
        if unchecked := sum(finding.reason is Reason.UNCHECKED for finding in findings):
            yield self("unchecked scores", scores=self.counted(unchecked, "score"))
        nodes = map(tree.layout.node, tree.examined)
        by_value = (n.column for n in nodes if isinstance(n.column, Continuous) and not n.threshold)
        if column := next(by_value, None):
            numbers = (c for c in judgement.table.attributes if isinstance(c, Continuous))
            if others := [c.name for c in numbers if len(c.values) > 2]:
                yield self("numbers as categories", name=column.name, others=self.some(others))

    def other_data(self, judgement: JudgedModel) -> Iterator[str]:
        """The likeliest cause of miscounted rows, or of another mean, lies with the caller."""
        for node in judgement.failures:
            kinds = (*_COUNTS, "value") if node.index == node.tree == 0 else _COUNTS
            wrong = (f.figure for f in node.findings if f.verdict is NodeVerdict.WRONG)
            if any(figure and figure.kind in kinds for figure in wrong):
                yield self("other data")
                return


def _is_blurred(node: JudgedNode) -> bool:
    """Whether it passes only because rounding can outweigh all that the best split gains."""
    layout = node.layout
    if node.verdict is not NodeVerdict.ROUNDING or not layout.rules.scoring.regression:
        return False
    best = node.findings[0].better_score
    if best is None or node.findings[0].aspect not in ("split", "leaf"):
        return False
    allowance = layout.arithmetic.lead if node.attribute else layout.arithmetic.score
    return bool(best) and best <= allowance(node.sample)


def _short(number: Rational, as_fraction: bool = True) -> str:
    text = decimal_text(number)
    is_short = len(text) <= 12 and (as_fraction or "/" not in text)
    return text if is_short else f"≈{_significant(exact(number), 18)}"


def _significant(number: Exact, longest: int = 12) -> str:
    digits = digits_text(number, 6)
    return digits if len(digits) <= longest else f"{Decimal(digits):.5e}"
