import json
import random
import re
from fractions import Fraction

import pytest

import verify
from tests.derivation.audit import mp
from tests.derivation.tables import HELD_OUT, random_rows, staircase, table_of


def text(data="watermelon-2.0-en", *rules, **options):
    return str(verify.derive(data, *rules, **options))


def nodes(markdown):
    return [int(number) for number in re.findall(r"^## Node (\d+)", markdown, re.M)]


@pytest.mark.parametrize(
    ("notation", "names"),
    [
        ("zhou", ["Ent(D^1)", "Gain(D, outlook)", "IV(outlook)", r"Gain\_ratio(D, outlook)"]),
        (
            "lihang",
            ["H(D_1)", r"H(D \mid outlook)", "g(D, outlook)", "H_outlook(D)", "g_R(D, outlook)"],
        ),
        ("mitchell", ["Entropy(S_sunny)", "SplitInformation(S, outlook)", "GainRatio(S, outlook)"]),
    ],
)
def test_notations(notation, names):
    bare = re.sub(r"\\mathrm|\\text|[{}]", "", text("weather", "c45", notation=notation, node=1))
    assert [name for name in names if f"{name} &=" not in bare] == []
    assert "| outlook | 0.247 | 1.577 | 0.156 | yes |" in bare


def test_one_node_by_number_or_by_path():
    assert nodes(text(node=6)) == [6]
    assert text(node="texture = clear, root=slightly curly") == text(node="6")
    assert nodes(text("watermelon-3.0", node="纹理=清晰，密度<=0.3815")) == [5]
    assert "so it is a leaf labelled “no”" in text(node=4)
    assert "This node holds no rows" in text(node=12)


def test_depth():
    assert nodes(text(depth=0)) == [1]
    assert nodes(text(depth=1)) == [1, 2, 3]
    assert nodes(text(node=2, depth=1)) == [2, 6]


def test_tables_only():
    short = text(tables_only=True)
    assert "| texture | 0.617 | 0.381 |" in short
    assert "### Attribute" not in short
    assert "--full" not in short


def test_a_tie_names_what_broke_it():
    assert "column order is taken, so the node is split on “**root**”" in text(node=2)
    assert "preferred one is taken, so the node is split on “**surface**”" in text(
        node=2, prefer="surface"
    )


def test_scores_that_only_look_tied_get_more_places():
    table = verify.load(
        {"a": list("uuvv"), "b": list("uvuv"), "y": list("pqqp")}, weights=[1000, 1001, 1, 1003]
    )
    scores = re.findall(r"^\| [ab] \|.* ([\d.]+) \|$", text(table, places=1, node=1), re.M)
    assert len(set(scores)) == 2
    close = verify.load(
        {"a": list("uvuv"), "b": list("uvvu"), "y": list("pqpq")},
        weights=[9, 9, "1/10000", "1/10000"],
    )
    assert "| b | 0.0002 | 0.9998 |" in text(close, places=3, node=1)


@pytest.mark.parametrize(
    ("columns", "options", "reason"),
    [
        ({"a": "uu", "y": "pp"}, {}, "All are of one class"),
        ({"a": "uu", "y": "pq"}, {}, "No attribute can split it"),
        ({"a": "uu", "y": "pq"}, {}, "Classes “p” and “q” tie; the one that comes first"),
        (
            {"a": "uu", "y": "pq"},
            {"prefer_label": "q"},
            "“q”, its majority class. Classes “p” and “q” tie; the preferred",
        ),
        ({"a": "uv", "y": "pq"}, {"max_depth": 0}, "It is at the depth limit"),
        ({"a": "uv", "y": "pq"}, {"min_weight": 2}, "It is too small to be split"),
        ({"a": "uuuv", "y": "pppq"}, {"min_weight": 2}, "“a” cannot give two branches"),
        ({"a": "uuvv", "y": "pqpq"}, {}, "The split gains nothing by itself"),
        ({"a": "uuvv", "y": "pqpq"}, {"split_zero_gain": False}, "No split gains as much"),
        ({"a": "123456", "y": "pqpqpq"}, {"rules": "j48"}, "The correction leaves “a” no gain"),
        (
            {"a": "uuvvw", "b": "11111", "y": "ppqqq"},
            {"rules": "j48"},
            "No candidate counts in the mean",
        ),
    ],
)
def test_why_a_node_is_what_it_is(columns, options, reason):
    table = verify.load({name: list(cells) for name, cells in columns.items()})
    assert reason in text(table, **options)
    assert "叶结点" in text(table, lang="zh", **options)


def test_an_empty_branch():
    assert "holds no rows. It is a leaf labelled “yes”, the majority class of its parent" in text()
    assert "these rules give it no class" in text("watermelon-2.0-en", "weka-id3")


def test_a_long_derivation_is_cut_and_says_how_to_get_the_rest():
    short = text(staircase(45))
    shown = len(nodes(short))
    assert 5 < shown < 20
    assert nodes(short) == list(range(1, 2 * shown, 2))
    notices = (
        "first 20 of the 46 rows",
        "Only 10 of the 45",
        f"{45 - shown} more nodes",
        "not drawn",
    )
    for notice in (*notices, "only the results"):
        assert re.search(rf"^> .*{notice}", short, re.M)
    assert re.search("`--full`.*`--node N`", short.split("## Notes")[1])
    whole = text(staircase(45), full=True, tables_only=True)
    assert len(nodes(whole)) == 45
    assert "--full" not in whole


@pytest.mark.parametrize("data", ["watermelon-2.0a", "watermelon-3.0", "restaurant"])
def test_a_books_table_is_not_cut(data):
    assert "--full" not in text(data, "c45")


def test_each_kind_of_pruning_is_cut_by_itself_and_any_step_can_be_had():
    draw = random.Random(0)
    cells = [[draw.choice("uv") for _ in range(8)] for _ in range(200)]
    tree = verify.grow(verify.load(cells, [draw.choice("pq") for _ in cells]), "j48")

    def estimated(**options):
        found = text(tree, tables_only=True, **options).split("## Error-based pruning")[1]
        return set(map(int, re.findall(r"^### Node (\d+)", found, re.M)))

    some, every = estimated(depth=0), estimated(depth=0, full=True)
    assert 1 in some < every
    assert max(every) in estimated(node=max(every)) - some
    assert text(tree, depth=0).count("more steps are not shown") == 2


def test_long_names_are_not_repeated_in_formulas_and_cells():
    name = "annual household income before tax, in thousands"
    found = text(verify.load({name: [10, 20, 30], "y": ["approved", "approved", "refused"]}))
    assert "its values here are {10, 20, 30}" in found
    assert "counted in the order “approved” and “refused”" in found
    assert "| 25 | 2, 0 | 0 | 0, 1 | 0 | 0.918 |" in found
    assert "a stands for this attribute" in found
    assert name not in "".join(re.findall("```math.*?```", found, re.S))


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"max_depth": 1}, "Nodes at depth 1 are leaves"),
        ({"min_split_rows": 6}, "A node needs 6 rows"),
        ({"min_gain": "0.3", "base": 10}, "gains at least 0.3 (with logarithms to base 2)"),
        ({"min_gain": "0.3", "rules": "c45"}, "gain ratio is at least 0.3."),
        ({"min_decrease": "0.1", "rules": "sklearn"}, "training weight, is at least 0.1."),
        ({"rules": "j48"}, "a weight of 2, so a node needs 4"),
    ],
)
def test_the_method_states_when_growth_stops(options, rule):
    assert rule in text("weather", depth=0, **options)


@pytest.mark.parametrize("rules", ["id3", "c45", "cart", "sklearn", "j48"])
@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"a": "u", "y": "p"}, "p"),
        ({"a": "uv", "y": "pp"}, "p"),
        ({"a": "?????", "y": "pqqqq"}, "q"),
    ],
)
def test_a_table_with_nothing_to_split_gives_one_leaf(columns, label, rules):
    derivation = verify.derive(verify.load({n: list(cells) for n, cells in columns.items()}), rules)
    for form in ("md", "html", "tex"):
        assert f"it is a leaf labelled “{label}”" in derivation.render(form)
    assert f"y → {label}" in derivation.render("text")


def test_the_most_places():
    entropy = -sum(mp.mpf(n) / 14 * mp.log(mp.mpf(n) / 14, 2) for n in (9, 5))
    assert rf"\approx {mp.nstr(entropy, 30, strip_zeros=False)}" in text(
        "weather", places=30, node=1
    )


def test_a_wide_node_keeps_its_winner_when_cut():
    columns = {f"c{n}": list("uvuv") for n in range(50)} | {"last": list("uuvv"), "y": list("ppqq")}
    cut = text(verify.load(columns))
    assert "### Attribute last" in cut
    assert "| last | 0 | 1 |" in cut
    assert "11 more attributes are not listed" in cut


def test_a_seeded_share_is_repeatable_and_keeps_the_classes_in_proportion():
    def held_out(seed):
        found = text("weather", validation=0.5, seed=seed, depth=0)
        return re.search(r"The validation rows are \{(.*?)\}", found)[1].split(", ")

    assert held_out(1) == held_out(1) != held_out(2)
    assert len(held_out(1)) == 7
    assert len({"1", "2", "6", "8", "14"} & set(held_out(1))) in (2, 3)


def test_the_confusion_matrix():
    pruned = text(prefer="umbilicus", validation=HELD_OUT, prune="pre", tables_only=True)
    ending = pruned[pruned.index("## Accuracy on the validation rows") :]
    assert "misclassifies rows {9, 13}: accuracy 5/7 ≈ 71.4%" in ending
    assert "| yes | 3 | 0 |\n| no | 2 | 2 |" in ending


def test_the_rule_at_equal_accuracy_is_stated():
    options = {"prefer": "umbilicus", "validation": HELD_OUT, "prune": "post", "depth": 0}
    assert "stays the same, so the subtree is kept" in text(**options)
    on_equal = text(prune_on_equal=True, **options)
    assert "stays the same, so the node is pruned" in on_equal
    assert "unless the accuracy on the validation rows falls" in on_equal


def test_a_new_row_with_a_gap_is_shared_out():
    way = text("weather", depth=0, classify={"humidity": "high", "wind": "weak"})
    assert "shared out: 5/14 to node 2, 2/7 to node 3 and 5/14 to node 4" in way
    assert r"= \frac9{14} \approx 0.643" in way
    assert "classified as “**yes**”" in way
    assert "no branch for “foggy”" in text("weather", depth=0, classify={"outlook": "foggy"})


def test_a_grown_tree_can_be_derived():
    training = [n for n in range(1, 18) if n not in HELD_OUT]
    tree = verify.grow("watermelon-2.0-en", train=training).prune("post")
    assert text(tree, depth=0) == text(validation=HELD_OUT, prune="post", depth=0)
    with pytest.raises(verify.InputError, match="keeps its rules"):
        verify.derive(tree, "c45")
    with pytest.raises(verify.InputError, match="row 1 was used to grow"):
        verify.derive(tree, validation=[1])


def test_j48_shows_why():
    found = text("watermelon-3.0-en", "j48")
    assert r"- \frac1{17} \log_2 14 \approx 0.125" in found
    assert "| Node 3: texture = slightly blurry | 1 | 1 | made a leaf |" in found
    # 3·(1 - 0.25^(1/3)) = 1.110
    assert r"\approx 1 + 1.258 + 2.250 + 1.110 \approx 5.618" in found
    assert "It has 4 leaves" in found


def test_a_raised_subtree():
    def raises(tree):
        return any(getattr(step, "outcome", "") == "raise" for step in tree.trimming.steps)

    tables = (
        table_of(random_rows(n, 0) + random_rows(n + 1, 0) + random_rows(n + 2, 0))
        for n in range(200)
    )
    tree = next(filter(raises, (verify.grow(table, "j48") for table in tables)))
    derivation = verify.derive(tree, depth=0, tables_only=True, full=True)
    assert "the branch takes the node's place" in str(derivation)
    assert re.search("It was raised|A branch above was raised", str(derivation))
    assert "numbered afresh" in str(derivation)
    assert "raise" in [
        s["outcome"] for s in json.loads(derivation.render("json"))["steps"]["trimming"]
    ]


@pytest.mark.parametrize(
    ("options", "heading"),
    [({"max_leaves": 3}, "The limit on leaves"), ({"ccp_alpha": "0.1"}, "Cost-complexity pruning")],
)
def test_sklearns_own_pruning(options, heading):
    found = text("watermelon-2.0-en", "sklearn", depth=0, **options)
    assert re.search(rf"## {heading}\n\n.*\n\n.*\n.*\n\| Node \d+", found)
    assert "The dashed branches were pruned" in found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"places": 31}, "places must be from 1 to 30"),
        ({"base": 1}, "base must be e or a whole number from 2 to 1000"),
        ({"notation": "zhuo"}, "Did you mean 'zhou'"),
        ({"lang": "fr"}, "unknown language"),
        ({"depth": -1}, "depth must be"),
        ({"node": 99}, "the nodes are 1 to 8"),
        ({"node": "outlook=suny"}, "Did you mean 'sunny'"),
        ({"node": "outlook=sunny,outlook=rain"}, "outlook"),
        ({"learning_rate": 2}, "--learning-rate goes with --boost"),
        ({"summed_risk": True}, "goes with --prune cost-complexity"),
        ({"prune": "often"}, "cost-complexity"),
        ({"prune": "post"}, "pruning needs validation rows"),
        ({"prune_on_equal": True}, "goes with --prune"),
        ({"validation": 3}, "between 0 and 1"),
        ({"validation": Fraction(1, 100)}, "takes 0 of the 14 rows"),
        ({"validation": [99]}, "unknown row"),
        ({"validation": []}, "no validation rows"),
        ({"validation": range(1, 15)}, "no training rows"),
        ({"seed": 1}, "a seed goes with"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.derive("weather", **options)


def test_trees_and_derivations_display_themselves():
    tree = verify.grow("weather")
    assert str(tree).splitlines()[:3] == [
        "play  (no: 5, yes: 9)",
        "├─ outlook = sunny  (no: 3, yes: 2)",
        "│  ├─ humidity = high → no  (no: 3)",
    ]
    assert tree._repr_html_().count("<g>") == 8
    shown = verify.derive(tree)._repr_html_()
    assert "<math" in shown
    assert "<html" not in shown
    assert "+" in verify.grow(staircase(110))._repr_html_()


def test_a_tree_whose_weights_outgrow_the_digit_limit_is_still_shown():
    draw = random.Random(2)
    cells = [
        [None if draw.random() < 0.2 else draw.randrange(999) for _ in range(9)] for _ in range(400)
    ]
    tree = verify.grow(verify.load(cells, [draw.choice("pq") for _ in cells]), min_weight=1)
    assert "(…)" in str(tree)
    assert "| True class | Predicted q | Predicted p |" in text(tree, tables_only=True)


def test_very_many_classes_and_columns_are_summed_up():
    columns = {f"c{n}": ["uv"[row % 2] for row in range(25)] for n in range(45)}
    found = text(verify.load(columns | {"y": [f"k{row}" for row in range(25)]}))
    assert "25 classes." in found
    assert r"\mathrm{Ent}(D) &\approx 4.644" in found
    assert "first 40 of the 45 attributes" in found
    assert "“c39” and 5 others tie exactly" in found
