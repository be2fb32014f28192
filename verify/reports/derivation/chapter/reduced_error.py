"""Pruning against validation rows, one node at a time."""

from collections.abc import Iterator

from verify.exact import exact
from verify.reports.derivation.blocks import Block, Bullets, Line, Section
from verify.reports.derivation.chapter.writer import Writer
from verify.trees.prediction import Evaluation
from verify.trees.pruning.reduced_error import Method, PruningStep


def sections(writer: Writer) -> Iterator[Section]:
    words, steps, pruned = writer.words, writer.steps.pruning, writer.steps.tree.pruning
    if pruned is None:
        return
    method = pruned.method
    # The rule at equal accuracy shows, and matters, only where such a step was met.
    on_equal = any(_rise(s) == 0 and s.split == (method == "pre") for s in pruned.steps)
    blocks: list[Block] = [words.say(f"about {method}" + " on equal" * on_equal)]
    if method == "post":
        blocks.append(words.say("unpruned", result=_result(writer, pruned.before)))
    blocks += (_step(writer, step, method) for step in steps)
    if steps.left_out:
        blocks.append(writer.cut("steps cut", n=steps.left_out))
    yield Section(words.line(method), tuple(blocks), foldable=True)


def _rise(step: PruningStep) -> int:
    """Whether the split does better than the leaf, or worse."""
    split, leaf = step.as_split.loss, step.as_leaf.loss
    return (split < leaf) - (split > leaf)


def _result(writer: Writer, evaluation: Evaluation, places: int | None = None) -> Line:
    if writer.is_regression:
        return writer.words.line("result", total=writer.figure(exact(evaluation.loss), places))
    key = "result" if evaluation.right else "result none"
    return writer.words.line(
        key, ids=writer.ids(evaluation.right), accuracy=writer.accuracy(evaluation)
    )


def _step(writer: Writer, step: PruningStep, method: Method) -> Section:
    words, position = writer.words, step.position
    label, name = writer.label(position), position.test.column.name
    places = writer.places_to_tell([(exact(step.as_leaf.loss), exact(step.as_split.loss))])
    as_leaf = words.line("as leaf", label=label, result=_result(writer, step.as_leaf, places))
    as_leaf = words.join([as_leaf, writer.label_tie(position)])
    as_split = words.line("as split", name=name, result=_result(writer, step.as_split, places))
    equal = "equal split" if step.split else "equal leaf"
    outcome = words.say(f"{method} {(equal, 'rises', 'falls')[_rise(step)]}")
    both = Bullets((as_leaf, as_split) if method == "pre" else (as_split, as_leaf))
    return Section(writer.title(position), (both, outcome))
