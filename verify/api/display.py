"""Importing this lets a tree show itself: as text when printed, and as a picture in a notebook."""

from verify.trees.tree import Tree

MAX_DISPLAYED_NODES = 200
"""In a notebook. `print(tree)` gives them all."""


def _text(tree: Tree, most: int | None = None) -> str:
    from verify.reports.derivation.drawing import drawing

    return drawing(tree, "text", most=most)


def _pretty(tree: Tree, printer: object, cycle: bool) -> None:
    printer.text(_text(tree, MAX_DISPLAYED_NODES))  # type: ignore[attr-defined]


def _html(tree: Tree) -> str:
    from verify.reports.derivation.drawing import drawing
    from verify.reports.derivation.html import NO_MATHJAX

    svg = drawing(tree, "svg", most=MAX_DISPLAYED_NODES)
    return f'<div class="{NO_MATHJAX}" style="overflow-x:auto">{svg}</div>'


for _name, _method in (("__str__", _text), ("_repr_pretty_", _pretty), ("_repr_html_", _html)):
    setattr(Tree, _name, _method)
