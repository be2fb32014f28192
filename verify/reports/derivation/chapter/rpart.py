"""What rpart adds to CART: factors ranked by their means, surrogate splits, and its cp rule."""

from collections.abc import Iterator, Sequence
from typing import Any

from verify.data.table import MISSING
from verify.derivation.steps import AttributeStep
from verify.exact import Rational, decimal_text, exact, fraction_text
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import Block, Bullets, Line, Section, Tabular, cells
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.derivation.prose import Prose
from verify.trees.factors import levels
from verify.trees.fallback import branch_for
from verify.trees.nodes import Position
from verify.trees.pruning.complexity_parameter import ComplexityStep, risk_of


def _words(writer: Writer) -> Prose:
    return Prose(writer.words.lang, ("rpart.derivation", "derivation"))


def ranking(writer: Writer, step: AttributeStep) -> Line:
    """The order of a factor's levels, and how many cuts in it are admitted."""
    words, target, most = _words(writer), writer.table.target, writer.options.limits.row_ids
    shown = [f"{name} ({writer.value(mean)})" for name, mean in step.ranking[:most]]
    values = ", ".join(shown + ["…"] * (len(step.ranking) > most))
    by = words.line("mean")
    if not writer.is_regression:
        by = words.line("share", label=target.values[levels(target)[0]])
    cuts, admitted = len(step.ranking) - 1, step.alternatives.total
    return words.join(
        [
            words.line("ranking", name=step.candidate.attribute, by=by, values=values),
            words.line("all cuts" if admitted == cuts else "some cuts", n=admitted, cuts=cuts),
        ]
    )


def surrogate_convention(writer: Writer) -> Iterator[Line]:
    """For the list of conventions, where some value is missing."""
    words, rules = _words(writer), writer.rules
    usage = rules.use_surrogates if rules.max_surrogates else 0
    yield words.line(f"use surrogates {usage}", n=rules.max_surrogates)
    table, columns = writer.table, writer.table.attributes
    blank = [r for r in range(len(table)) if all(c.codes[r] == MISSING for c in columns)]
    if blank and table.weights is None:
        yield words.line("left out", n=len(blank), ids=writer.ids(list(map(table.row_id, blank))))


def surrogates(writer: Writer, position: Position) -> Iterator[Block]:
    """Where the rows went that the node's own test cannot send."""
    words, sample, test = _words(writer), position.sample, position.test
    waiting = [row for row in sample.rows if test.column.codes[row] == MISSING]
    if not waiting or sample.fallback is None:
        return

    def ids(rows: Sequence[int]) -> str:
        return writer.ids(list(map(writer.table.row_id, rows))) if rows else ""

    fallback, rows = sample.fallback(sample, test), []
    yield words.say("lacking", n=len(waiting), ids=ids(waiting), name=test.column.name)
    for surrogate in fallback.surrogates:
        name = surrogate.test.column.name
        cells_of = ((row, writer.table.case(row).cells[name]) for row in waiting)
        sent = [row for row, cell in cells_of if branch_for(surrogate.test, cell) is not None]
        waiting = sorted(set(waiting) - set(sent))
        rows.append(
            cells(
                captions.condition(surrogate.test, int(surrogate.flipped), writer.words),
                writer.ratio(surrogate.agreed, surrogate.total),
                writer.ratio(surrogate.majority, surrogate.total),
                ids(sent),
            )
        )
    if rows:
        first = words.line("stands for", condition=captions.condition(test, 0, writer.words))
        head = (first, *map(words.line, ("agreement", "majority", "sends")))
        yield Tabular(head, tuple(rows), "lrrl")
    if waiting and fallback.heavier is None:
        yield words.say("stay", n=len(waiting), ids=ids(waiting))
    elif waiting and fallback.heavier is not None:
        side = captions.condition(test, fallback.heavier, writer.words)
        yield words.say("follow", n=len(waiting), ids=ids(waiting), condition=side)


def cp_section(writer: Writer, steps: Sequence[ComplexityStep]) -> Section:
    words, rules, alpha = _words(writer), writer.rules, steps[0].alpha
    decided = (min(s.risk, s.bound) if not s.children else s.branch.complexity for s in steps)
    places = writer.places_to_tell((exact(value), exact(alpha)) for value in decided)

    def number(value: Rational) -> str:
        short = exact(value).round(places) == exact(value)
        return (
            decimal_text(value).replace("-", "−") if short else writer.figure(exact(value), places)
        )

    def complexity(step: ComplexityStep) -> str:
        if not step.children:
            return ""
        left, right = (number(child.remaining) for child in step.children)
        value = step.branch.complexity
        sign = "=" if exact(value).round(places) == exact(value) else "≈"
        saved = f"({number(step.risk)} − {left} − {right})"
        return f"{saved} / {step.branch.splits} {sign} {number(value)}"

    def node(position: Position) -> Line:
        """With its own branch only, since whole paths would fill the page."""
        if position.parent is None or position.branch is None:
            return writer.title(position)
        branch = captions.condition(position.parent.test, position.branch, writer.words)
        return words.line(
            "node and branch", n=writer.steps.numbering.numbers[position], branch=branch
        )

    def outcome(step: ComplexityStep) -> Line:
        why = "little risk" if step.outcome == "untried" and step.risk <= alpha else step.outcome
        folded = [str(writer.steps.numbering.numbers[child]) for child in step.folded]
        note = words.line("folded", n=len(folded), nodes=words.listed(folded)) if folded else ()
        return words.join([words.line(f"cp {why}"), note])

    rows = tuple(
        cells(node(s.position), number(s.risk), number(s.bound), complexity(s), outcome(s))
        for s in steps
    )
    head = map(words.line, ("node column", "risk", "bound", "complexity", "outcome"))
    marked = frozenset(index for index, step in enumerate(steps) if step.outcome != "kept")
    about = words.say(
        "about cp",
        risk=words.line("squared error" if rules.scoring.regression else "errors"),
        cp=decimal_text(rules.cp or 0),
        root=number(risk_of(writer.steps.tree.sample, rules)),
        alpha=number(alpha),
    )
    method = Bullets(tuple(map(words.line, ("about complexity", "about bound", "about order"))))
    return Section(words.line("cp"), (about, method, Tabular(tuple(head), rows, "lrrrl", marked)))


def cp_record(step: ComplexityStep) -> dict[str, Any]:
    """For the JSON, beside the node's place."""
    numbers = {"alpha": step.alpha, "risk": step.risk, "bound": step.bound}
    if step.children:
        numbers["complexity"] = step.branch.complexity
    outcome = {"kept": "keep", "pruned": "leaf", "untried": "untried"}[step.outcome]
    return {"rule": "cp", **{k: fraction_text(v) for k, v in numbers.items()}, "outcome": outcome}
