"""Formulas in symbols. The counterexamples are worked again here in floats."""

from math import log2

import pytest

from verify.checking.checker import check_source
from verify.checking.definitions import Definition
from verify.posts.reader import read_post

WEIGHT = r"\frac{|D_v|}{|D|}"
RIGHT = [
    r"H(X) = -\sum_{i=1}^{n} p_i \log_2 p_i",
    r"H(X) = \sum_x p(x) \log \frac{1}{p(x)}",
    r"H = -\sum p \ln p",
    r"Entropy(S) = \sum_{i=1}^c -p_i \log_{10}(p_i)",
    r"Entropy(t) = -\sum_{i=0}^{c-1} p(i|t) \log_2 p(i|t)",
    r"H(D) = -\sum_{k=1}^K \frac{|C_k|}{|D|} \log_2 \frac{|C_k|}{|D|}",
    r"H(D) = \log_2 N - \frac{1}{N} \sum_k N_k \log_2 N_k",
    r"Entropy(S) = -p_+ \log_2 p_+ - p_- \log_2 p_-",
    r"H(p) = -p \log p - (1-p) \log (1-p)",
    r"Entropy = -(p \log_2 p + q \log_2 q)",
    r"Entropy = -P(yes) \log_2 P(yes) - P(no) \log_2 P(no)",
    r"Info = -\frac{p}{p+n} \log_2 \frac{p}{p+n} - \frac{n}{p+n} \log_2 \frac{n}{p+n}",
    "Entropy = -sum(pi * log2(pi))",
    r"H(Y|X) = \sum_x p(x) H(Y|X=x)",
    r"H(Y|X) = -\sum_x \sum_y p(x,y) \log p(y|x)",
    r"H(D|A) = -\sum_i \frac{|D_i|}{|D|} \sum_k \frac{D_{ik}}{D_i} \log_2 \frac{D_{ik}}{D_i}",
    rf"H_A(D) = -\sum_v {WEIGHT} \log_2 {WEIGHT}",
    rf"SplitInfo_A(D) = -\sum_v {WEIGHT} \times \log_2 ({WEIGHT})",
    rf"Gain(D, a) = Ent(D) - \sum_{{v \in Values(a)}} {WEIGHT} Ent(D_v)",
    rf"Gain(D, a) = Gini(D) - \sum_v {WEIGHT} Gini(D_v)",
    "g(D, A) = H(D) - H(D|A)",
    r"E(S) = \sum_{i=1}^c -p_i \log_2p_i",
    r"I(X; Y) = \sum_x \sum_y p(x,y) \log \frac{p(x,y)}{p(x) p(y)}",
    rf"Gain(D, a) = I(D) - \sum_v {WEIGHT} I(D_v)",
    "IG(X, Y) = H(X) + H(Y) - H(X, Y)",
    "IG(sunny, wind) = H(play | outlook = sunny) - H(sunny, wind)",
    r"GainRatio(A) = \frac{Gain(A)}{SplitInfo(A)}",
    r"Gain_R(D, A) = \frac{g(D, A)}{H_A(D)}",
    r"Gini(D) = 1 - \sum_k p_k^2",
    r"Gini(D) = \sum_k p_k (1 - p_k)",
    r"Gini(D) = \sum_k \sum_{k' \neq k} p_k p_{k'}",
    r"Gini(D) = \sum_{i \neq j} p_i p_j",
    "Gini(p) = 2p(1-p)",
    "Gini(p) = p(1-p)",
    r"Gini(D, A) = \frac{|D_1|}{|D|} Gini(D_1) + \frac{|D_2|}{|D|} Gini(D_2)",
    r"Gini(D) = 1 - \sum_{v=1}^V p_v^2",
]
NOT_UNDERSTOOD = [
    r"H(p, q) = -\sum_i p_i \log q_i",
    r"Cross Entropy = \sum_i p_i \log p_i",
    r"-H(X) = \sum_i p_i \log p_i",
    r"2 H(X) = \sum_i p_i \log p_i",
    r"H(X) = K \sum_i p_i \log p_i",
    r"H(x) = \sum_t w_t h_t(x)",
    r"H(x) = -p(x) \log p(x)",
    r"H(X) = \log_2 n",
    r"E(T) = \sum_t N_t E(t)",
    r"I(x) = -\log_2 p(x)",
    rf"Gini(D, a) = \sum_v {WEIGHT} I(D_v)",
    "H(X, Y) = H(X) + H(Y)",
    "Gain(D, a) = Ent(D)",
    r"Gain_{MDL}(S, A) = Gain(S, A) - \frac{1}{|S|} \log_2 n",
    r"H_{norm}(D) = \frac{H(D)}{\log_2 n}",
    r"Gini = 1 - p_1^2 - p_2^2 - \dots - p_n^2",
    r"Gini = 1 - p_1^2 - p_2^2 - p_3^2",
    r"IV = \sum_i (p_i - q_i) \ln \frac{p_i}{q_i}",
    r"Gain = \frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda}",
    r"H(X) = \sum_i p_i \log p_i \cdot z",
    r"H(X) = -\sum_i p_i $ $ \log p_i",
    f"Gain(D, a) = Ent(D) - \\sum_v {WEIGHT}$\n$Ent(D_v)",
    "H = " + "(" * 200 + r"\sum_i p_i \log p_i" + ")" * 200,
]


def entropy(counts):
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts)


def classes(table):
    return [sum(column) for column in zip(*table, strict=True)]


def squares(counts, most=None):
    return sum((n / sum(counts)) ** 2 for n in counts[:most])


def weighted(measure, table):
    return sum(sum(row) * measure(row) for row in table) / sum(classes(table))


def gain(table):
    return entropy(classes(table)) - weighted(entropy, table)


def sizes(table):
    return [sum(row) for row in table]


USUAL = {
    "entropy": lambda t: entropy(classes(t)),
    "gini": lambda t: 1 - squares(classes(t)),
    "conditional_entropy": lambda t: weighted(entropy, t),
    "gain": gain,
    "split_info": lambda t: entropy(sizes(t)),
    "gain_ratio": lambda t: gain(t) / entropy(sizes(t)),
    "gini_index": lambda t: 1 - weighted(squares, t),
}
OFF = [
    (r"Ent(D) = \sum_{k=1}^y p_k \log_2 p_k", "entropy", lambda t: -entropy(classes(t))),
    (r"H(p) = p \log p + (1-p) \log(1-p)", "entropy", lambda t: -entropy(classes(t))),
    (r"E(S) = \sum_i p_i \log_2 p_i", "entropy", lambda t: -entropy(classes(t))),
    (r"Gini(D) = \sum_k p_k^2", "gini", lambda t: squares(classes(t))),
    (r"Gini(D) = 1 - (\sum_k p_k)^2", "gini", lambda t: 0),
    (r"Gini = \sum_k p_k(1-p_k) = 1 + \sum_k p_k^2", "gini", lambda t: 1 + squares(classes(t))),
    (r"H(Y|X) = -\sum_x p(x) H(Y|X=x)", "conditional_entropy", lambda t: -weighted(entropy, t)),
    (r"H(D|A) = \sum_v H(D_v)", "conditional_entropy", lambda t: sum(map(entropy, t))),
    ("g(D, A) = H(D|A) - H(D)", "gain", lambda t: -gain(t)),
    (
        r"Gain(D, a) = Ent(D) - \sum_v Ent(D^v)",
        "gain",
        lambda t: entropy(classes(t)) - sum(map(entropy, t)),
    ),
    (rf"IV(a) = \sum_v {WEIGHT} \log_2 {WEIGHT}", "split_info", lambda t: -entropy(sizes(t))),
    (r"g_R(D, A) = \frac{g(D, A)}{H(D)}", "gain_ratio", lambda t: gain(t) / entropy(classes(t))),
    (r"Gini(D, a) = \sum_v Gini(D^v)", "gini_index", lambda t: sum(1 - squares(r) for r in t)),
]


@pytest.fixture
def definitions(saved):
    def run(*formulas, after=""):
        text = "".join(f"${formula}$\n\nAnd so on.\n\n" for formula in formulas) + after
        findings = check_source(read_post(saved(text, "post.md"))).findings
        assert not any(finding.wrong for finding in findings)
        return [finding for finding in findings if isinstance(finding.claim, Definition)]

    return run


def assert_counterexample(finding, quantity, as_written):
    error = finding.suspicion
    table = [list(map(float, row)) for row in error.counts]
    assert error.quantity == quantity
    assert float(error.value) == pytest.approx(USUAL[quantity](table))
    assert float(error.causes[0].gives) == pytest.approx(as_written(table))


@pytest.mark.parametrize("formula", RIGHT)
def test_an_equivalent_form_is_understood_and_raises_nothing(definitions, formula):
    assert [finding.is_question for finding in definitions(formula)] == [False]


@pytest.mark.parametrize("formula", NOT_UNDERSTOOD, ids=lambda formula: formula[:50])
def test_what_is_not_wholly_understood_raises_nothing(definitions, formula):
    assert not any(finding.is_question for finding in definitions(formula))


@pytest.mark.parametrize(("formula", "quantity", "as_written"), OFF, ids=[case[0] for case in OFF])
def test_a_formula_that_differs_is_questioned(definitions, formula, quantity, as_written):
    (question,) = [finding for finding in definitions(formula) if finding.is_question]
    assert_counterexample(question, quantity, as_written)


def test_classes_summed_up_to_the_number_of_values(definitions):
    *others, gini = definitions(
        r"Ent(D) = -\sum_{k=1}^{K} p_k \log_2 p_k",
        rf"Gain(D, a) = Ent(D) - \sum_{{v=1}}^V {WEIGHT} Ent(D_v)",
        r"Gini(D) = 1 - \sum_{k=1}^V p_k^2",
    )
    assert [finding.is_question for finding in others] == [False, False]
    assert_counterexample(gini, "gini", lambda t: 1 - squares(classes(t), len(t)))


def test_a_letter_that_each_formula_binds_anew(definitions):
    found = definitions(
        r"H(D) = -\sum_{k=1}^{K} p_k \log_2 p_k",
        rf"H(D|A) = \sum_{{v=1}}^n {WEIGHT} H(D_v)",
        r"Gini(D) = 1 - \sum_{k=1}^n p_k^2",
    )
    assert [finding.is_question for finding in found] == [False] * 3


def test_gini_as_the_name_of_purity(definitions):
    (found,) = definitions(r"Gini = \sum_k p_k^2", after="The impurity is 1 - Gini.")
    assert not found.is_question


@pytest.mark.parametrize("below", ["where p(x_i) is a share", "其中 p(x_i) 是比例", "(2)"])
def test_words_on_the_next_line_are_not_the_rest_of_it(check, below):
    assert any(finding.suspect for finding in check(f"$${OFF[0][0]}$$\n{below}").findings)


def test_a_comment_silences_it(check):
    read = check(f"${OFF[0][0]}$ <!-- verify: ignore -->")
    assert not any(finding.suspect for finding in read.findings)
