"""A tree by itself, without its working."""

from dataclasses import replace

from verify.data.table import Case
from verify.derivation.numbering import Numbering, numbered
from verify.derivation.picture import picture
from verify.reports.derivation.captions import label_text
from verify.reports.derivation.graphs import dot, outline
from verify.reports.derivation.html import NO_MATHJAX
from verify.reports.derivation.prose import prose_for
from verify.reports.derivation.svg import tree_svg, trees_svg
from verify.reports.escaping import one_line
from verify.trees.boosting import BoostedTrees
from verify.trees.prediction import classify
from verify.trees.tree import Tree

DRAWINGS = {"text": outline, "svg": tree_svg, "dot": dot}


def drawing(
    tree: Tree,
    form: str,
    lang: str = "en",
    case: Case | None = None,
    most: int | None = None,
    places: int = 3,
) -> str:
    """Pictures show the pruned branches too; the text is of the finished tree only."""
    numbering = Numbering.of(tree)
    root = tree.root if form == "text" else numbering.base
    drawn = picture(
        root, numbering.numbers, collapsed=numbering.collapsed, case=case, most=most, places=places
    )
    words = prose_for(tree.rules, lang)
    text = DRAWINGS[form](drawn, words)
    if case and form == "text":
        label = label_text(classify(root, case).label, places)
        return f"{text}\n\n{one_line(words.text('classified', label=label))}"
    return text


def boosted_drawing(
    boosted: BoostedTrees, form: str, lang: str, case: Case | None, places: int
) -> str:
    """Each round's tree. Its leaves are the mean residuals, before any learning rate."""
    words = prose_for(boosted.rules, lang, "", "boosted")
    roots = (round_.tree.root for round_ in boosted.rounds)
    pictures = [picture(root, numbered(root), case=case, places=places) for root in roots]
    titles = [
        words.text("round loss", n=round_.number, loss=label_text(round_.loss, places))
        for round_ in boosted.rounds
    ]
    if form == "svg":
        return trees_svg(pictures, titles, words)
    if form == "dot":
        return "\n".join(dot(drawn, words) for drawn in pictures)
    named = (replace(drawn, target=words.text("residual")) for drawn in pictures)
    parts = [f"{title}\n{outline(p, words)}" for title, p in zip(titles, named, strict=True)]
    if case:
        parts.append(words.text("classified", label=label_text(boosted.value(case), places)))
    return "\n\n".join(parts)


def notebook_picture(tree: Tree, most: int = 200) -> str:
    svg = drawing(tree, "svg", most=most)
    return f'<div class="{NO_MATHJAX}" style="overflow-x:auto">{svg}</div>'
