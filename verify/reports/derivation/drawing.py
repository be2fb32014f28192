"""A tree by itself, without its working."""

from verify.data.table import Case
from verify.derivation.numbering import Stages
from verify.derivation.picture import picture
from verify.reports.derivation.graphs import dot, outline
from verify.reports.derivation.svg import tree_svg
from verify.reports.derivation.wording import Words
from verify.reports.escaping import one_line
from verify.trees.prediction import classify
from verify.trees.tree import Tree

DRAWINGS = {"text": outline, "svg": tree_svg, "dot": dot}


def drawing(
    tree: Tree, form: str, lang: str = "en", case: Case | None = None, most: int | None = None
) -> str:
    """Pictures show the pruned branches too; the text is of the finished tree only."""
    stages = Stages.of(tree)
    root = tree.root if form == "text" else stages.base
    drawn = picture(root, stages.numbers, collapsed=stages.collapsed, case=case, most=most)
    words = Words(lang)
    text = DRAWINGS[form](drawn, words)
    if case and form == "text":
        return f"{text}\n\n{one_line(words.text('classified', label=classify(root, case).label))}"
    return text
