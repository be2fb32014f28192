import pytest

import verify
from verify.oracle import importers
from verify.oracle.importers import walking

LINE = verify.load([[1], [2], [4], [8]], ["no", "no", "yes", "yes"], names=["size", "big"])
WEATHER = """outlook = sunny
|   humidity = high: no (3.0)
|   humidity = normal: yes (2.0)
outlook = overcast: yes (4.0)
outlook = rain
|   wind = weak: yes (3.0)
|   wind = strong: no (2.0)
"""


@pytest.mark.parametrize(
    "text",
    [
        "{'size': {'<=3': 'no', '>3': 'yes'}}",
        "myTree = {'size': {'> 3.0': 'yes', '<= 3.0': 'no'}}\n",
        "{'size': {'<3': 'no', '>=3': 'yes'}}",
        "{'size': {'小于3': 'no', '大于3': 'yes'}}",
        "{'size': {'size≤3': 'no', 'size>3': 'yes'}}",
        "{'size=3': {'小于': 'no', '大于': 'yes'}}",
        "{'size<=3': {True: 'no', False: 'yes'}}",
        "{'size > 3?': {'是': 'yes', '否': 'no'}}",
        "{np.int64(0): {'<=3': np.str_('no'), '>3': np.str_('yes')}}",
        '{"size": {"<=3": "no", ">3": "yes"}}',
        '{"attribute": "size", "threshold": 3, "branches": ['
        '{"value": ">", "node": {"label": "yes"}}, {"value": "<=", "node": {"label": "no"}}]}',
    ],
)
def test_ways_to_write_a_cut(text):
    judgement = verify.judge(text, LINE, strict=True)
    assert judgement.ok
    lower, upper = "<" if "<3" in text or "小于" in text else "≤", "≥" if ">=" in text else ">"
    assert [node.path for node in judgement.nodes] == [(), (f"size{lower}3",), (f"size{upper}3",)]


def test_a_strict_cut_at_the_upper_value_parts_the_rows_the_same():
    judgement = verify.judge({"size": {"<4": "no", ">=4": "yes"}}, LINE)
    assert [node.verdict for node in judgement.nodes] == ["deviation", "best", "best"]


def test_values_that_look_like_cuts_are_values():
    table = verify.load([["<=30"], [">40"]], ["no", "yes"])
    assert verify.judge({"x0": {"<=30": "no", ">40": "yes"}}, table, strict=True).ok


def test_one_value_against_the_rest():
    table = verify.load([["r"], ["g"], ["b"]], [0, 1, 1])
    assert verify.judge({"x0": {"=r": 0, "!=r": 1}}, table, "cart").ok
    assert not verify.judge({"x0==g": {"yes": 1, "no": 0}}, table, "cart", max_depth=1).ok


def test_columns_of_zeros_and_ones_may_be_branched_on_by_value():
    X, y = [[1, 1], [1, 1], [1, 0], [0, 1], [0, 1]], ["yes", "yes", "no", "no", "no"]
    assert verify.judge({"x0": {0: "no", 1: {"x1": {0: "no", 1: "yes"}}}}, (X, y), strict=True).ok


def test_attributes_named_like_the_fields_of_our_json():
    for name in ("label", "tree", "branches"):
        table = verify.load([["a"], ["b"]], [0, 1], names=[name, "y"])
        assert verify.judge({name: {"a": 0, "b": 1}}, table).ok


def test_text_is_never_executed(tmp_path):
    trace = tmp_path / "ran"
    with pytest.raises(verify.InputError, match="more than plain values"):
        verify.judge(f"{{'size': open({str(trace)!r}, 'w')}}", LINE)
    assert not trace.exists()


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ({"sise": {"<=3": "no", ">3": "yes"}}, "Did you mean 'size'"),
        ({"size": {"<=3": "nope", ">3": "yes"}}, "size <=3: unknown class"),
        ({"size": {"<=3": "no", ">4": "yes"}}, "needs two branches"),
        ({"size<=3": {0: "no", 1: "yes"}}, "does not say where it holds"),
        ({"size": {1: "no", 2: "no", 4: "yes", 8: "yes"}}, "--nominal size"),
        ({"version": 2, "tree": {"label": "no"}}, "version 2"),
        ({"attribute": "size", "branches": [1]}, "list of objects"),
        ({"label": "no", "weight": "heavy"}, "must be a number"),
        ({"tree": {"branches": []}}, "needs"),
        ({}, "expected"),
        (None, "NoneType"),
        ("", "an empty text"),
        ("REPTree\n====\n\nsize < 3 : no (2/0)", "no tree that can be read"),
        ("tree.jsno", "no file"),
        ('{"label": ', "neither JSON"),
        ("|--- size <= 3.00", "export_text's output is cut short"),
        ("size <= 3: no (2.0)", "a <= and a > branch"),
        ("size <= 3: no (2.0)\nsize > 3", "cut short"),
        ("J48 pruned tree\n: no (4.0/2.0)\n\n" * 2, "holds 2 trees"),
        (
            "Scheme: weka.classifiers.meta.FilteredClassifier\nId3\n\n: no",
            "inside FilteredClassifier",
        ),
        ("J48 pruned tree\n: no (3.0/1.0)", "a weight of 3, but the table has 4"),
        ("Options: -R\nJ48 pruned tree\n: no (4.0/2.0)", "reduced-error"),
        ("J48 pruned tree\n: no (4.0/2.0)\n\nSize of the tree : 3", "counts 3 nodes"),
    ],
)
def test_what_cannot_be_read_is_said(tree, message):
    with pytest.raises(verify.InputError, match=message):
        verify.judge(tree, LINE)


def test_limits(monkeypatch):
    monkeypatch.setattr(walking, "MAX_NODES", 50)
    loop = {"size": {"<=3": "no"}}
    loop["size"][">3"] = loop
    with pytest.raises(verify.LimitError, match="contains itself"):
        verify.judge(loop, LINE)
    with pytest.raises(verify.LimitError, match="too deeply"):
        verify.judge('{"a":' * 100_000, LINE)
    monkeypatch.setattr(importers, "MAX_LITERAL_CHARACTERS", 5)
    with pytest.raises(verify.LimitError, match="Python literal"):
        verify.judge("{'label': 'no'}", LINE)


def test_weka_names_its_own_rules():
    assert verify.judge(WEATHER, "weather", strict=True).rules.name == "j48"
    header = "Scheme:weka.classifiers.trees.J48 -S -C 0.3 -M 1\n\nJ48 pruned tree\n------\n\n"
    judgement = verify.judge((header + WEATHER).replace("\n", "\r\n"), "weather")
    rules = judgement.rules
    assert judgement.ok
    assert (rules.min_weight, str(rules.confidence), rules.subtree_raising) == (1, "3/10", False)


def test_weka_s_weights_are_checked():
    judgement = verify.judge(WEATHER.replace("(4.0)", "(4.0/1.0)"), "weather")
    assert [node.path for node in judgement.failures] == [("outlook=overcast",)]


def test_weka_s_lines_with_awkward_names():
    table = verify.load([["a: b"], ["c = d"]], ["x (1)", "y: z"], names=["p <= q", "class"])
    assert verify.judge(
        "Id3\n\np <= q = a: b: x (1)\np <= q = c = d: y: z\n", table, strict=True
    ).ok


def test_a_binary_model_is_known_by_its_content(tmp_path):
    (path := tmp_path / "saved.model").write_bytes(b"{L\0\0\0\0\0\0\0\7learner{")
    with pytest.raises(verify.InputError, match="binary form"):
        verify.judge(path, "weather")
