"""A tree in the forms that need no coordinates: an outline in text, DOT and Mermaid."""

import re

from verify.derivation.picture import DrawnNode, Picture
from verify.reports.derivation import captions
from verify.reports.derivation.prose import Prose
from verify.reports.derivation.tree_layout import FAINT, PATH, colours
from verify.reports.escaping import one_line

MAX_OUTLINE_DEPTH = 24
"""Below this, an outline goes on in a new block, so that its lines stay short."""
MAX_MERMAID_NODES = 200
MAX_MERMAID_LENGTH = 45_000
"""Mermaid refuses more than 500 edges or 50,000 characters."""
_MERMAID_MARKUP = re.compile(r'["#$%&*;<>[\\\]_`|~]|:(?! )')


def outline(picture: Picture, words: Prose) -> str:
    children, lines = picture.children(), []
    tops = [0]
    for top in tops:
        shape = picture.nodes[top]
        if top:
            lines += ["", words.text("continued", n=shape.number)]
        else:
            lines.append(_entry(picture.target, shape, picture, words))
        pending = [(child, "", 1) for child in reversed(children[top])]
        while pending:
            index, indent, depth = pending.pop()
            shape = picture.nodes[index]
            assert shape.above
            assert shape.parent is not None
            last = index == children[shape.parent][-1]
            condition = captions.condition(shape.above, shape.branch, words)
            line = indent + ("└─ " if last else "├─ ") + _entry(condition, shape, picture, words)
            if children[index] and depth == MAX_OUTLINE_DEPTH:
                tops.append(index)
                line += "  " + words.text("see below", n=shape.number)
            else:
                deeper = indent + ("   " if last else "│  ")
                pending += [(child, deeper, depth + 1) for child in reversed(children[index])]
            lines.append(line)
    return "\n".join(lines)


def _entry(name: str, shape: DrawnNode, picture: Picture, words: Prose) -> str:
    parts = [f"{name} → {captions.label_caption(shape, picture, words)}" if shape.is_leaf else name]
    parts.append(f"({captions.contents_caption(shape, picture, words)})")
    if shape.state == "pruned":
        parts.append(f"[{words.text('pruned')}]")
    if shape.hidden:
        parts.append(f"[{words.text('more nodes', n=shape.hidden)}]")
    if shape.on_path:
        parts.append("←")
    return one_line("  ".join(parts))


def dot(picture: Picture, words: Prose) -> str:
    def quoted(*lines: str) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + r"\n".join(one_line(line).translate(escapes) for line in lines) + '"'

    lines = ["digraph tree {", '  node [shape=box, fontname="sans-serif"];']
    lines += ['  edge [fontname="sans-serif", fontsize=12];', "  ordering=out;"]
    for shape in picture.nodes:
        fill, pen, ink = colours(shape)
        lost = shape.state == "pruned"
        style = "filled" + ",rounded" * shape.is_leaf + ",dashed" * lost
        bold = ", penwidth=2.5" * shape.on_path
        lines.append(
            f"  n{shape.number} [label={quoted(*_numbered(shape, picture, words))}, "
            f'style="{style}", fillcolor="#{fill}", color="#{pen}", fontcolor="#{ink}"{bold}];'
        )
        if shape.parent is not None:
            look = f', color="#{PATH}"{bold}' * shape.on_path
            look += f', style=dashed, color="#{FAINT}", fontcolor="#{ink}"' * lost
            lines.append(
                f"  n{picture.nodes[shape.parent].number} -> n{shape.number} "
                f"[label={quoted(captions.edge_caption(shape, words))}{look}];"
            )
    return "\n".join([*lines, "}"])


def _numbered(shape: DrawnNode, picture: Picture, words: Prose) -> list[str]:
    title, *small = captions.node_caption(shape, picture, words)
    return [f"({shape.number}) {title}", *small]


def mermaid(picture: Picture, words: Prose) -> str | None:
    """None if Mermaid cannot hold the picture."""
    if len(picture.nodes) > MAX_MERMAID_NODES:
        return None
    lines = ["flowchart TD"]
    styles: dict[str, list[str]] = {}
    for shape in picture.nodes:
        text = "<br>".join(map(_mermaid_text, _numbered(shape, picture, words)))
        node = f"n{shape.number}" + (f'(["{text}"])' if shape.is_leaf else f'["{text}"]')
        if shape.parent is not None:
            arrow = "-.->" if shape.state == "pruned" else "==>" if shape.on_path else "-->"
            edge = _mermaid_text(captions.edge_caption(shape, words))
            node = f'n{picture.nodes[shape.parent].number} {arrow}|"{edge}"| {node}'
        lines.append("  " + node)
        style = "fill:#{},stroke:#{},color:#{}".format(*colours(shape))
        style += ",stroke-dasharray:4" * (shape.state == "pruned")
        style += ",stroke-width:3px" * shape.on_path
        styles.setdefault(style, []).append(f"n{shape.number}")
    for index, (style, nodes) in enumerate(styles.items()):
        lines += [f"  classDef look{index} {style}", f"  class {','.join(nodes)} look{index}"]
    text = "\n".join(lines)
    return text if len(text) <= MAX_MERMAID_LENGTH else None


def _mermaid_text(text: str) -> str:
    """Mermaid reads labels as Markdown and HTML, so most punctuation goes in as entities."""
    written = _MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", one_line(text))
    starts_list = written[:2] in ("- ", "+ ", "-", "+") or written.lstrip("0123456789")[:2] in (
        ". ",
        ") ",
    )
    return f"#{ord(written[0])};{written[1:]}" if starts_list else written or " "
