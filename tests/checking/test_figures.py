"""Verdicts and causes. Printed figures are worked out here in plain SymPy or floats."""

from math import log

import pytest
import sympy

from tests import reference
from tests.checking.claiming import report, result, wrong

COLOUR = [[3, 3], [4, 2], [1, 4]]
SOUND = [[6, 4], [2, 3], [0, 2]]
ROOT = reference.entropy([8, 9])


def printed(value, places=3):
    return f"{float(value):.{places}f}"


def test_a_correct_figure_carries_its_exact_value():
    finding = result('attribute = "色泽", gain = 0.108')
    assert (finding.verdict, finding.basis, finding.quantity) == (
        "correct",
        "data",
        "Gain(D, 色泽)",
    )
    assert abs(sympy.N(sympy.sympify(finding.exact) - reference.gain(COLOUR), 40)) < 1e-30
    assert abs(sympy.Rational(finding.value) - sympy.N(reference.gain(COLOUR), 40)) < 1e-16


@pytest.mark.parametrize(
    ("claim", "route"),
    [
        ("entropy = 0.997", "truncated"),
        ('node = "脐部=凹陷", entropy = 0.8631205685666317', "float-tail"),
        ('attribute = "色泽", gain = 0.109', "carried"),
        ('attribute = "色泽", gain = "1.00 - 0.89 = 0.110"', "own-working"),
        ('attribute = "纹理", gain_ratio = 0.2631', None),
        ('attribute = "根蒂", gain = 0.1427', None),
    ],
)
def test_rounding_routes(claim, route):
    finding = result(claim)
    assert (finding.verdict, finding.codes) == (
        ("rounding", (route,)) if route else ("correct", ())
    )


def test_rounding_twice():
    finding = result('attribute = "编号", split_info = 4.088', top='read = { nominal = "编号" }')
    assert finding.codes == ("rounded-twice",)


def test_earlier_figures_may_be_carried_at_their_own_precision():
    ratio = f'attribute = "色泽", gain_ratio = {printed(0.11 / 1.58, 4)}'
    assert result(ratio).verdict == "wrong"
    earlier = 'attribute = "色泽", gain = 0.11', 'attribute = "色泽", split_info = 1.58'
    assert result(*earlier, ratio).verdict == "rounding"


@pytest.mark.parametrize(
    "claim",
    [
        'attribute = "触感", gain = 0.004',
        'attribute = "触感", gain = 0',
        "entropy = 1",
        'node = "色泽=浅白", entropy = 0.7230',
    ],
)
def test_near_figures_that_no_route_gives_are_wrong(claim):
    assert result(claim).verdict == "wrong"


def test_a_shown_miscount_overrides_every_route():
    # Truncating 0.998 gives 0.99, but so do the counts (7, 9).
    assert result("entropy = 0.99").verdict == "rounding"
    assert result('counts = { "是" = 7, "否" = 9 }', "entropy = 0.99").verdict == "wrong"


@pytest.mark.parametrize(
    ("claim", "value", "code"),
    [
        ("entropy", 0.988, "slipped-digit"),
        ('attribute = "纹理", gain', 0.318, "swapped-digits"),
        ('node = "纹理=清晰", attribute = "色泽", gain', 0.431, "decimal-point"),
        ("entropy", -ROOT, "sign"),
        ("entropy", ROOT * log(2), "log-base"),
        ("entropy", ROOT * log(2, 10), "log-base"),
        ('attribute = "色泽", gain', ROOT - sum(map(reference.entropy, COLOUR)) / 3, "unweighted"),
        (
            'attribute = "色泽", conditional_entropy',
            sum(map(reference.entropy, COLOUR)),
            "unweighted",
        ),
        ('node = "纹理=清晰", attribute = "敲声", gain', reference.gain(SOUND), "wrong-node"),
        ('node = "色泽=青绿", entropy', reference.entropy([4, 2]), "wrong-node"),
        ('node = "纹理=稍糊", attribute = "触感", gain', ROOT, "root-impurity"),
        ('attribute = "纹理", gain', reference.gain(SOUND), "other-attribute"),
        ('attribute = "敲声", gain', ROOT - reference.gain(SOUND), "other-quantity"),
        ('attribute = "敲声", gain', reference.gain([[7, 4], [1, 3], [0, 2]]), "possible-miscount"),
    ],
)
def test_causes(claim, value, code):
    finding = result(f"{claim} = {printed(value)}")
    assert finding.verdict == "wrong"
    assert code in finding.codes


def test_causes_with_gaps():
    known = [[2, 2], [4, 2], [0, 4]]
    gain = f'attribute = "色泽", gain = {printed(reference.gain(known))}'
    assert "forgotten-rho" in result(gain, data="watermelon-2.0a").codes
    info = f'attribute = "色泽", split_info = {printed(reference.entropy([4, 6, 4, 3]))}'
    assert "unknown-branch" in result(info, data="watermelon-2.0a").causes[0]


def test_another_thresholds_value():
    finding = result('attribute = "密度", threshold = 0.381, gain = 0.118', data="watermelon-3.0")
    assert "密度≤0.294" in finding.causes[0]


@pytest.mark.parametrize(
    "chain",
    [
        "0.998 - (6/17*1 + 6/17*0.918 + 5/17*0.722) = 0.109",
        "0.998 - 0.722*(5/17) - 6/17 - 0.918*6/17 = 0.109",
        "Ent(D) - (6/17*Ent(D1) + 6/17*Ent(D2) + 5/17*Ent(D3)) = 0.108",
        "0.998 - (6*1 + 6*0.918 + 5*0.722)/17 = 0.998 - 15.118/17 = 0.109",
        "0.998 - (6/17*(1 + 0.918) + 5/17*0.722) = 0.998 - (0.677 + 0.212) = 0.109",
        "I(8,9) - (6/17*I(3,3) + 6/17*I(4,2) + 5/17*I(1,4)) = 0.108",
        "-(8/17*log2(8/17) + 9/17*log2(9/17)) - 0.889 = 0.108",
        "0.998 - (0.35*1 + 0.35*0.918 + 0.29*0.722) = 0.998 - 0.881 = 0.117",
        "0.108 = 0.998 - 0.889",
    ],
)
def test_other_arrangements_of_a_formula_are_not_blamed(chain):
    assert wrong(f'attribute = "色泽", gain = "{chain}"') == []
    assert wrong(f'arithmetic = "{chain}"', data=None) == []


def test_gini_in_its_two_class_form():
    chain = "2*(8/17)*(1 - 8/17) = 1 - (8/17)^2 - (9/17)^2 = 0.498"
    assert wrong(f'gini = "{chain}"') == []


@pytest.mark.parametrize(
    ("chain", "errors"),
    [
        ("0.998 - (6/17*1 + 6/17*0.981 + 5/17*0.722) = 0.109", [("0.981", "0.918")]),
        ("0.998 - (6/17*1 + 7/17*0.918 + 5/17*0.722) = 0.108", [("7/17", "6/17")]),
        (
            "0.998 - (0.353 + 0.324 + 0.212) = 0.998 - 0.898 = 0.100",
            [("0.898", "0.889"), ("0.100", "0.108")],
        ),
    ],
)
def test_the_wrong_term_is_found(chain, errors):
    assert wrong(f'attribute = "色泽", gain = "{chain}"') == errors


def test_a_dropped_minus_sign_is_the_steps_fault():
    step, figure = report('entropy = "8/17*log2(8/17) + 9/17*log2(9/17) = 0.998"').findings
    assert (step.verdict, step.codes, figure.verdict) == (
        "wrong",
        ("slip-in-working", "sign"),
        "correct",
    )


def test_natural_logarithms_that_are_written_as_such():
    chain = f"-(8/17*ln(8/17) + 9/17*ln(9/17)) = {printed(ROOT * log(2))}"
    assert wrong(f'entropy = "{chain}"') == []


def test_a_miscount_in_the_working_names_the_true_rows():
    chain = "-(1/5*log2(1/5) + 4/5*log2(4/5)) = 0.722"
    first, *_, last = report(f'node = "敲声=沉闷", entropy = "{chain}"').findings
    assert first.causes == ("miscount: 敲声=沉闷 has 2 是 (rows 2, 4), 3 否 (rows 9, 14, 17)",)
    assert last.codes == ("follows",)


def test_consequences_and_the_tree():
    findings = report(
        'node = "纹理=清晰", counts = { "是" = 5, "否" = 4 }',
        f'node = "纹理=清晰", entropy = {printed(reference.entropy([5, 4]))}',
        'attribute = "纹理", gain = 0.261',
        'choice = "脐部"',
    ).findings
    assert [f.verdict for f in findings] == ["wrong"] * 4
    assert [f.follows for f in findings] == [(), (0,), (0, 1), (2,)]
    assert all(f.changes_tree for f in findings)
    assert result('attribute = "纹理", gain = 0.318').changes_tree is False


@pytest.mark.parametrize(
    ("chain", "verdict"),
    [
        ("-(9/14)*log(9/14) - (5/14)*log(5/14) = 0.940", "correct"),
        ("-(9/14)*log(9/14) - (5/14)*log(5/14) = 0.652", "correct"),
        ("-(9/14)*log2(9/14) - (5/14)*log2(5/14) = 0.652", "wrong"),
        ("0.940 - 0.694 = 0.247", "rounding"),
        ("0.940 - 0.694 = 0.256", "wrong"),
        ("I(9,5) = 0.904", "wrong"),
        ("5/7 × 100 = 71.4%", "correct"),
        ("5/7 × 100% = 42.9%", "wrong"),
        ("0*log2(0) + 1*log2(1) = 0", "correct"),
        ("1/0 = 1", "unchecked"),
        ("9^9^9^9 = 1", "unchecked"),
        ("0.5", "unchecked"),
    ],
)
def test_arithmetic_alone(chain, verdict):
    finding = result(f'arithmetic = "{chain}"', data=None)
    assert finding.verdict == verdict
    assert verdict == "unchecked" or finding.basis == "arithmetic"


@pytest.mark.parametrize(
    ("chain", "reason"),
    [("9^9^9^9 = 1", "past-limit"), ("2^65 = 1", "past-limit"), ("2^0.5 = 1.41", "unreadable")],
)
def test_a_formula_without_a_value_says_why(chain, reason):
    assert result(f'arithmetic = "{chain}"', data=None).codes == (reason,)


def test_the_first_step_that_breaks_is_the_root():
    chain = "0.940 - (5/14*0.971 + 5/14*0.971) = 0.940 - 0.649 = 0.291"
    errors = [f for f in report(f'arithmetic = "{chain}"', data=None).findings if f.right]
    assert [(f.printed, bool(f.follows)) for f in errors] == [("0.649", False), ("0.291", True)]


def test_a_sound_chain_does_not_excuse_a_figure_whose_subject_is_stated():
    near = 'attribute = "色泽", gain = 0.112'
    assert result('arithmetic = "1.000 - 0.888 = 0.112"', near).verdict == "wrong"


@pytest.mark.parametrize(
    ("claim", "right"),
    [('attribute = "触感", gain = 0.2', "0.01"), ('attribute = "根蒂", gain = 1.43', "0.143")],
)
def test_the_right_value_has_the_places_that_show_the_mistake(claim, right):
    assert result(claim).right == right


@pytest.mark.parametrize("printed", ["0.0", "0.2", "0.3"])
def test_nobody_carries_terms_of_one_place(printed):
    assert result(f'attribute = "色泽", gain = {printed}').verdict == "wrong"


def test_a_doubtful_reading_never_accuses():
    assert result('doubt = "node-uncertain", entropy = 0.5').verdict == "unchecked"
    assert result('doubt = "node-uncertain", entropy = 0.998').verdict == "correct"
    assert result('doubt = "node-uncertain", counts = [1, 2]').verdict == "unchecked"
    assert result('doubt = "node-uncertain", entropy = "I(1,1) = 1"').verdict == "unchecked"


def test_an_undefined_quantity_is_unchecked():
    finding = result('node = "纹理=清晰", attribute = "纹理", gain_ratio = 0')
    assert (finding.verdict, finding.codes) == ("unchecked", ("undefined",))


def test_nothing_checked_is_not_ok():
    assert not report('unchecked = "a formula"').ok


def test_a_doubtful_figure_that_looks_wrong_gets_a_conditional_note():
    checked = report("entropy = 0.998", 'doubt = "meaning-uncertain", entropy = 0.989')
    assert checked.ok
    assert "if it is the entropy at the root, it should be 0.998" in checked.findings[1].message
    assert checked.findings[1].suspect


def test_a_unit_does_not_hide_a_figure():
    assert wrong('entropy = "0.9 bits"', 'entropy = "0.5 bits"') == [("0.5", "1.0")]


def test_gini_without_its_one():
    assert "complement" in result("gini = 0.502").codes  # (8² + 9²) / 17²


def test_a_branch_without_its_share_of_the_gaps():
    # Of the rows with 纹理 known, 清晰 has 6 good and 1 bad.
    for claim in ("entropy = 0.592", "counts = [6, 1]"):
        finding = result(f'node = "纹理=清晰", {claim}', data="watermelon-2.0a")
        assert finding.codes[0] == "known-rows-only"


@pytest.mark.parametrize(
    ("attribute", "printed", "changes"), [("含糖率", 0.3, True), ("密度", 0.6, False)]
)
def test_a_wrong_threshold_changes_the_tree_if_its_attribute_wins(attribute, printed, changes):
    finding = result(
        f'attribute = "{attribute}", best_threshold = {printed}',
        data="watermelon-3.0",
        top='read = { ignore = "纹理" }',
    )
    assert (finding.verdict, finding.changes_tree) == ("wrong", changes)
