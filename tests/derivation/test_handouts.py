"""What a derivation is like on paper and on GitHub."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import verify

ROOT = Path(__file__).parents[2]
COMMITTED = [
    *ROOT.glob("*.md"),
    *(path for name in ("docs", "worked_examples") for path in (ROOT / name).rglob("*.md")),
]


def formula_costs(markdown):
    formulas = []
    for token in MarkdownIt("commonmark").disable(["escape", "emphasis"]).parse(markdown):
        if token.type == "fence" and token.info == "math":
            formulas.append(token.content)
        elif token.type == "inline":
            formulas += re.findall(r"\$`(.+?)`\$", token.content)
            text = "".join(child.content or " " for child in token.children if child.type == "text")
            formulas += re.findall(r"(?<!\\)\$\$?([^$]+)\$", text)
    return [1 + formula.count("{") for formula in formulas]


def test_the_cost_of_each_kind_of_formula():
    assert formula_costs("```math\na_{1}\n```\n\n$b$, `$c$`, \\$5 and $$\\frac{1}{2}$$") == [
        2,
        1,
        3,
    ]


@pytest.mark.parametrize("path", COMMITTED, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_github_draws_every_committed_formula(path):
    costs = formula_costs(path.read_text(encoding="utf-8"))
    assert max(costs, default=0) <= 1000
    assert sum(costs) <= 2000


def test_what_is_past_the_budget_is_plain_text():
    text = str(verify.derive("watermelon-2.0a-en", "c45"))
    typeset, rest = text.split("the rest are written as plain text")
    assert 1800 < sum(formula_costs(typeset)) <= 2000
    assert not formula_costs(rest)
    assert re.search(r"^- Gain_ratio\(D, \w+\) = .* ≈ 0\.\d{3}$", rest, re.M)


@pytest.mark.parametrize("rules", ["id3", "c45", "cart", "sklearn", "j48"])
def test_the_tree_comes_first_and_no_flag_is_in_the_prose(rules):
    text = str(verify.derive("weather", rules, prefer="wind", min_leaf_rows=2))
    headings = re.findall("^## (The data|The tree|Node 1|Notes)", text, re.M)
    assert headings[:3] == ["The data", "The tree", "Node 1"]
    assert text.endswith("- No value is missing.\n")
    assert not re.search(r"--[a-z]|`\w+=", text)


@pytest.mark.parametrize("form", ["md", "html", "tex"])
def test_a_title_stays_text(form):
    heading = {"md": r"# Week 3: \<b> & 5%", "html": "<h1>Week 3: &lt;b&gt; &amp; 5%</h1>"}
    expected = heading.get(form, r"Week 3: \textless{}b\textgreater{} \& 5\%")
    assert expected in verify.derive("weather", depth=0, title="Week 3: <b> & 5%").render(form)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("li-hang-5.2", {"rules": "cart-regression", "max_depth": 2}),
        ("li-hang-8.2", {"boost": 2}),
        ("hours-played", {"rules": "sdr", "depth": 0, "prune": "cost-complexity", "max_depth": 2}),
        ("weather", {"chi_square": True, "pessimistic": "witten-frank", "depth": 0}),
        ("weather", {"force": "wind", "if_then": True, "pessimistic": "tan", "depth": 0}),
    ],
)
def test_every_format_and_language_has_the_figures_that_are_audited(data, options):
    def figures(form, lang):
        text = verify.derive(data, lang=lang, **options).render(form)
        pictures = r"```(mermaid|text).*?```|<(svg|style).*?</\2>|\\begin\{tikzp.*?\\end\{tikzp"
        text = re.sub(pictures, "", text.split(r"\begin{document}")[-1], flags=re.S)
        return re.findall(r"\d+\.\d{3,}", text)

    audited = figures("md", "en")
    assert len(audited) > 40
    for form, lang in (("md", "zh"), ("html", "en"), ("html", "zh"), ("tex", "en"), ("tex", "zh")):
        assert sorted(figures(form, lang)) == sorted(audited)


def test_only_another_way_of_splitting_makes_a_variant():
    assert "grown by ID3." in str(verify.derive("weather", max_depth=1, pessimistic="tan"))
    assert "a variant of ID3" in str(verify.derive("weather", criterion="gini", depth=0))


def test_candidates_say_what_each_side_must_hold():
    text = str(verify.derive("weather-numeric", "cart", min_leaf_rows=5, depth=0))
    assert "“outlook” can be split in two in 2 ways with at least 5 rows on each side" in text
    assert "“humidity” offers 4 candidate thresholds with at least 5 rows on each side" in text


def test_closed_forms_can_be_left_out():
    whole, short = (str(verify.derive("weather", closed_forms=c)) for c in (True, False))
    assert r"\log_2 7" in whole
    assert not re.search(r"\\log_2 [1-9]", short)
    assert re.findall(r"\d\.\d+", short) == re.findall(r"\d\.\d+", whole)


def test_lis_notation_brings_his_terms_and_leaves_names_alone():
    table = verify.load({"属性": list("uuvv"), "x": [1, 2, 3, 4], "y": list("ppqq")})
    text = str(verify.derive(table, "c45", lang="zh", notation="lihang")).split("## 附注")[0]
    assert all(term in text for term in ("信息增益比", "经验熵", "切分点", "### 特征“属性”"))
    assert not re.search("增益率|划分点|划分属性", text)


def chromium(folder, page, *options):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    (folder / "page.html").write_text(page, encoding="utf-8")
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", *options]
    command += ["--disable-background-networking", f"--user-data-dir={folder}/user", "page.html"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=120).stdout


def test_playtennis_prints_on_three_pages(tmp_path):
    page = verify.derive("weather").render("html")
    chromium(tmp_path, page, "--no-pdf-header-footer", "--print-to-pdf=page.pdf")
    pages = len(re.findall(rb"/Type /Page\b", (tmp_path / "page.pdf").read_bytes()))
    assert pages == 3


@pytest.mark.parametrize(
    ("data", "options"),
    [("li-hang-8.2", {"boost": 4}), ("hours-played", {"rules": "sdr", "lang": "zh"})],
)
def test_nothing_runs_over_the_margin_or_into_its_neighbour(data, options, tmp_path):
    # The rules for print, at the width of A4.
    page = verify.derive(data, **options).render("html").replace("@media print", "@media all")
    script = """<style>body{width:184mm}</style>
    <script>onload = () => document.fonts.ready.then(() => {
        const edge = element => element.getBoundingClientRect().right;
        document.title = Math.max(...[...document.querySelectorAll('table, .chains math')]
            .map(inner => edge(inner) - edge(inner.closest('.boxed, .beside>*, .verify'))));
    })</script>"""
    shown = chromium(tmp_path, page + script, "--virtual-time-budget=3000", "--dump-dom").decode()
    assert float(re.search("<title>(.*?)</title>", shown)[1]) < 1


def test_brackets_stretch_and_subscripts_sit_right_on_a_chinese_page(tmp_path):
    script = """<script>onload = () => document.fonts.ready.then(() => {
        const box = query => document.querySelector('details .chains ' + query)
            .getBoundingClientRect();
        document.title = JSON.stringify([box('mo:not([stretchy])').height / box('mfrac').height,
            (box('msub mn').top - box('msub mi').top) / box('msub mi').height]);
    })</script>"""
    page = verify.derive("watermelon-2.0", lang="zh", depth=0).render("html") + script
    shown = chromium(tmp_path, page, "--virtual-time-budget=3000", "--dump-dom").decode()
    stretch, drop = json.loads(re.search("<title>(.*?)</title>", shown)[1])
    assert stretch > 0.9
    assert drop < 0.6
