import html
import json
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import sympy
from markdown_it import MarkdownIt

import verify
from tests.derivation.campaign import examine
from tests.derivation.tables import AWKWARD, HELD_OUT, awkward_table, staircase

SVG = "{http://www.w3.org/2000/svg}"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.open, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag != "meta":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.texts.append((self.open[-1] if self.open else "", data))


def awkward(name, lang="en"):
    return verify.derive(awkward_table(name), lang=lang, notation="mitchell", classify={name: name})


@pytest.mark.parametrize("name", AWKWARD)
def test_names_appear_as_typed_in_markdown(name):
    rendered = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(str(awkward(name)))
    )
    page = Page(rendered)
    assert {("h3", f"Attribute {name}"), ("th", name), ("td", f"{name} = {name}")} <= set(
        page.texts
    )
    assert not {"a", "b", "em", "s"} & {tag for tag, _ in page.tags}
    graph = next(text for _, text in page.texts if text.startswith("flowchart"))
    label = re.search(r'n1\["([^"]*?)<br>', graph)[1]
    assert not set(label) & set("<>|$*`")
    assert html.unescape(re.sub(r"#(\d+);", r"&#\1;", label)) == f"(1) {name}?"


def test_special_characters_in_markdown_math():
    assert r"\mathrm{Gain}(S, \$\text{x}\_\text{1}\$)" in str(awkward("$x_1$"))
    assert r"\mathrm{Gain}(S, {\lt}\text{b}{\gt})" in str(awkward("<b>"))


@pytest.mark.parametrize("name", AWKWARD)
def test_names_appear_as_typed_in_html_svg_json_and_text(name):
    derivation = awkward(name)
    page = Page(derivation.render("html"))
    assert {("mtext", name), ("th", name), ("text", f"{name}?")} <= set(page.texts)
    texts = ElementTree.fromstring(derivation.render("svg")).iter(f"{SVG}text")
    assert {name, f"{name}?"} <= {text.text for text in texts}
    assert json.loads(derivation.render("json"))["tree"]["attribute"] == name
    assert f"{name} = {name} → {name}" in derivation.render("text")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
@pytest.mark.parametrize("name", AWKWARD)
def test_names_appear_as_typed_when_graphviz_draws(name):
    source = awkward(name).render("dot").encode()
    drawn = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True)
    assert f"(1) {name}?" in {
        t.text for t in ElementTree.fromstring(drawn.stdout).iter(f"{SVG}text")
    }


def has_latex_package(name):
    if not (shutil.which("xelatex") and shutil.which("kpsewhich")):
        return False
    return subprocess.run(["kpsewhich", name], capture_output=True).returncode == 0


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_latex_compiles_and_shows_names_as_typed(lang, tmp_path):
    needed = [
        "adjustbox.sty",
        "tikz.sty",
        *(["ctex.sty", "FandolSong-Regular.otf"] * (lang == "zh")),
    ]
    if not all(map(has_latex_package, needed)):
        pytest.skip(f"needs xelatex with {', '.join(needed)}")
    columns = {name: ["u", "v", "?", name, "u", "u"] for name in AWKWARD}
    table = verify.load(
        {**columns, "x": [1, 2, 3, 4, 5, 6], "y": ["[a]", "b", "b", "[a]", "b", "b"]}
    )
    derivation = verify.derive(table, "j48", min_weight=1, lang=lang, node=1, classify={"x": 2})
    (tmp_path / "d.tex").write_text(derivation.render("tex"), encoding="utf-8")
    command = ["xelatex", "-halt-on-error", "-no-shell-escape", "-interaction=batchmode", "d.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "d.log").read_text(encoding="utf-8", errors="replace")
    assert compiled.returncode == 0, log[-2000:]
    assert "Missing character" not in log
    if shutil.which("pdftotext"):
        text = subprocess.run(["pdftotext", "d.pdf", "-"], cwd=tmp_path, capture_output=True).stdout
        assert [name for name in AWKWARD if name not in text.decode()] == []


@pytest.mark.parametrize(
    "command",
    ["weather --depth 0", "li-hang-5.2 --rules cart-regression --max-depth 2 --threshold lower"],
)
def test_compiled_latex_checks_clean_and_a_spoiled_figure_is_raised(command, tmp_path):
    if not all(map(has_latex_package, ["adjustbox.sty", "tikz.sty"])):
        pytest.skip("needs xelatex with adjustbox and TikZ")
    counts, faults = examine(command.split(), "pdf", tmp_path)
    assert faults == []
    assert counts["passed"] > 10 * counts["unchecked"]


def test_the_page_is_self_contained_and_has_its_parts():
    text = verify.derive("watermelon-3.0", lang="zh").render("html")
    page = Page(text)
    tags = [tag for tag, _ in page.tags]
    assert not page.open
    assert not {"script", "link", "img"} & set(tags)
    assert not re.search(r"url\((?!data:)|@import|src=|href=", text)
    assert tags.count("details") == 3
    assert "math" in tags
    assert ("text", "t = 0.3815") in page.texts


def picture_in_page(derivation):
    return re.findall("<svg.*?</svg>", derivation.render("html"), re.S)[-1]


def test_a_wide_tree_is_turned_to_fit_a_page():
    derivation = verify.derive("watermelon-2.0a-en", "c45", depth=0, tables_only=True)
    alone, in_page = map(
        ElementTree.fromstring, (derivation.render("svg"), picture_in_page(derivation))
    )
    assert int(alone.get("width")) > 2000
    assert int(in_page.get("width")) < 900
    assert sorted(alone.itertext()) == sorted(in_page.itertext())
    assert r"\begin{tikzpicture}" in derivation.render("tex")


@pytest.mark.parametrize("in_page", [False, True])
@pytest.mark.parametrize("data", ["watermelon-2.0a-en", "restaurant", "watermelon-3.0"])
def test_nothing_overlaps_in_a_picture(data, in_page):
    derivation = verify.derive(data, "c45", depth=0, tables_only=True)
    picture = ElementTree.fromstring(
        picture_in_page(derivation) if in_page else derivation.render("svg")
    )
    shapes = [*picture.findall(f"{SVG}rect")[1:], *(g[0] for g in picture.iter(f"{SVG}g"))]
    boxes = [[float(shape.get(key)) for key in ("x", "y", "width", "height")] for shape in shapes]
    for index, (x, y, width, height) in enumerate(boxes):
        assert 0 <= x <= float(picture.get("width")) - width
        for u, v, across, down in boxes[:index]:
            assert x + width <= u or u + across <= x or y + height <= v or v + down <= y


def test_pictures_show_the_path_and_the_pruned_branches():
    row = {"脐部": "稍凹", "根蒂": "蜷缩"}
    derivation = verify.derive(
        "watermelon-2.0", prefer="脐部", validation=HELD_OUT, prune="post", classify=row
    )
    edges = re.findall(r"n(\d+) -> n(\d+) (.*)", derivation.render("dot"))
    assert [int(end) for _, end, look in edges if "dashed" in look] == [5, 6, 7, 14, 15, 16]
    assert [(a, b) for a, b, look in edges if "penwidth" in look] == [("1", "3"), ("3", "8")]
    lines = list(ElementTree.fromstring(derivation.render("svg")).iter(f"{SVG}polyline"))
    assert sum("stroke-dasharray" in line.attrib for line in lines) == 6
    assert sum(line.get("stroke-width") == "2.5" for line in lines) == 2
    assert str(derivation).count("-.->") == 6


def test_json_holds_the_tree_and_the_steps():
    derivation = verify.derive("watermelon-2.0", "c45", validation=HELD_OUT, prune="post")
    record = json.loads(derivation.render("json"))
    steps = record.pop("steps")
    assert record == json.loads(derivation.tree.to_json())
    root = steps["nodes"][0]
    assert " ".join(row["id"] for row in root["rows"]) == "1 2 3 6 7 10 14 15 16 17"
    assert root["counts"] == {"是": "5", "否": "5"}
    assert root["tied"] == ["色泽", "脐部"]
    for working in root["attributes"][0]["workings"]:
        assert abs(sympy.sympify(working["exact"]) - sympy.Rational(working["value"])).n(30) < 1e-15
    assert root["attributes"][0]["workings"][-1]["name"] == "Gain_ratio(D, 色泽)"
    assert steps["pruning"][-1]["as_leaf"]["accuracy"] == "3/7"


def test_a_tree_deeper_than_the_stack():
    derivation = verify.derive(staircase(260), node=501)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(200)
    try:
        texts = {
            form: derivation.render(form) for form in ("md", "html", "tex", "text", "svg", "dot")
        }
        with pytest.raises(verify.LimitError, match="JSON cannot hold a tree deeper than 250"):
            derivation.render("json")
    finally:
        sys.setrecursionlimit(limit)
    assert "## Node 501: under node 499, x0 > 249.5" in texts["md"]
    assert texts["text"].count("→") == 261
    assert max(map(len, texts["text"].splitlines())) < 150
    assert texts["svg"].count("<g>") == texts["dot"].count(" -> ") + 1 == 521


@pytest.mark.parametrize("form", ["md", "tex"])
def test_a_format_that_cannot_draw_a_large_tree_says_so(form):
    text = verify.derive(staircase(110), node=221, full=True).render(form)
    assert "too large to be drawn in this format" in text
    assert "x0 > 109.5" in text.replace(r"\textgreater{}", ">")
