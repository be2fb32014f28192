import pytest

from tests.checking.claiming import report, result, wrong

TABLE_4_2 = "training = [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]"
WEATHER = (
    'tree = { outlook = { overcast = "yes", sunny = { humidity = { high = "no", normal = "yes" } },'
    ' rain = { wind = { weak = "yes", strong = "%s" } } } }'
)


@pytest.mark.parametrize(
    ("claim", "right"),
    [
        ('counts = { "是" = 8, "否" = 9 }, total = 17', None),
        ("counts = [9, 8]", None),
        ('counts = { "是" = 9, "否" = 8 }', "8 是, 9 否"),
        ('node = "纹理=模糊", counts = [3]', None),
        ('node = "纹理!=清晰", total = 9', "8"),
        ('node = "纹理={稍糊,模糊}", counts = [1, 7]', None),
        ('node = "纹理=模糊", rows = [16, 11, 12]', None),
        ('node = "纹理=模糊", rows = [11, 12]', "11, 12, 16"),
        ('attribute = "触感", values = ["硬滑"]', "硬滑, 软粘"),
        ('node = "纹理=清晰", choice = "触感"', None),
        ('node = "纹理=清晰", choice = ["根蒂", "色泽"]', "根蒂 or 脐部 or 触感"),
        ('node = "纹理=模糊", choice = "色泽"', "no split: the node is a leaf"),
        ('node = "纹理=清晰", candidates = ["色泽", "根蒂"]', "色泽, 根蒂, 敲声, 脐部, 触感"),
        ('node = "色泽=青绿", leaf = "否"', None),
        ('node = "纹理=清晰", leaf = "否"', "是"),
        ('node = "纹理=清晰", leaf = "是", pure = true', "mixed classes"),
        ('error = "8/17"', None),
        ('attribute = "纹理", error_index = "3/17"', None),
        ("mean_gain = 0.178", None),
    ],
)
def test_statements_about_a_node(claim, right):
    finding = result(claim)
    assert (finding.verdict, finding.right) == ("wrong" if right else "correct", right)


def test_fractional_weights():
    under = 'node = "纹理=稍糊"'
    claims = (
        f'{under}, total = "5+2/3"',
        f"{under}, total = 5.67",
        f'{under}, row = 8, weight = "1/3"',
    )
    assert wrong(*claims, data="watermelon-2.0a") == []
    assert wrong(f"{under}, total = 7", data="watermelon-2.0a") == [("7", "17/3")]


def test_thresholds():
    listed = "65, 72.5, 80, 87.5, 92.5, 97.5, 110, 122.5"
    about = 'attribute = "annual_income"'
    assert wrong(f"{about}, thresholds = [{listed}, 127.5]", data="loan-tan") == [
        ("127.5", "172.5")
    ]
    assert [right for _, right in wrong(f"{about}, thresholds = [{listed}]", data="loan-tan")] == [
        "172.5"
    ]
    verdicts = [
        result(f"{about}, best_threshold = {t}", data="loan-tan").verdict
        for t in (97.5, 97, 95, 80)
    ]
    assert verdicts == ["correct", "rounding", "correct", "wrong"]


def test_a_drawn_tree():
    assert wrong(WEATHER % "no", data="weather") == []
    assert wrong(WEATHER % "yes", data="weather") == [("yes", "no")]
    assert wrong('tree = { wind = { weak = "no" } }', data="weather") == [("wind", "outlook")]


def test_a_drawn_tree_may_take_any_tied_attribute():
    tree = 'node = "纹理=清晰", tree = { "触感" = { "硬滑" = "是" } }'
    assert [f.verdict for f in report(tree).findings] == ["correct", "correct"]


def test_accuracy_follows_the_sources_own_choice_at_a_tie():
    accuracy = 'expanded = [[]], accuracy = "5/7"'
    assert wrong('choice = "脐部"', accuracy, top=TABLE_4_2) == []
    assert wrong('choice = "色泽"', accuracy, top=TABLE_4_2) == [("5/7", "4/7")]
    leaf = 'expanded = [], accuracy = "4/7"'
    assert wrong('leaf = "否"', leaf, top=TABLE_4_2) == []


def test_pruning_decisions_and_results():
    claims = [
        'choice = "脐部"',
        'node = "脐部=凹陷", prune = false',
        "right_rows = [4, 11]",
        "confusion = [[1, 2], [2, 1]]",
        'row = 5, predicted = "是"',
        'pruning = "post", case = { "脐部" = "凹陷", "色泽" = "浅白" }, predicted = "是"',
    ]
    assert wrong(*claims, top=TABLE_4_2) == [
        ("split", "leaf"),
        ("4, 11", "4, 11, 12"),
        ("1 2 / 2 1", "1 2 / 2 2"),
        ("是", "否"),
    ]
