from hypothesis import given
from hypothesis import strategies as st

import verify
from tests import reference

rows = st.lists(
    st.tuples(
        st.sampled_from(["p", "q", "r", None]),
        st.sampled_from(["u", "v", None]),
        st.sampled_from([1, 2, 3, 5, None]),
        st.sampled_from("abc"),
        st.integers(1, 3),
    ),
    min_size=1,
    max_size=9,
)
rule_sets = st.sampled_from(["id3", "c45", "cart"])


def grow(listed, rules, weighted=True):
    weights = [row[4] for row in listed] if weighted else None
    table = verify.load([row[:3] for row in listed], [row[3] for row in listed], weights=weights)
    return verify.grow(table, rules)


def outline(tree):
    return [
        (position.path(), position.sample.counts, position.node.label)
        for position in tree.root.walk()
    ]


@given(rows, rule_sets)
def test_a_weight_of_k_equals_k_copies(listed, rules):
    copies = [row for row in listed for _ in range(row[4])]
    assert outline(grow(listed, rules)) == outline(grow(copies, rules, weighted=False))


@given(rows, rule_sets)
def test_weight_is_conserved_down_the_tree(listed, rules):
    tree = grow(listed, rules)
    assert tree.root.sample.weight == sum(row[4] for row in listed)
    for position in tree.root.walk():
        below = zip(*(child.sample.counts for child in position.children), strict=True)
        assert not position.children or tuple(map(sum, below)) == position.sample.counts


@given(rows, rule_sets, st.randoms())
def test_row_order_changes_no_score_or_tie(listed, rules, random):
    def summary(decision):
        return {c.attribute: c.score for c in decision.candidates}, len(decision.tied)

    shuffled = random.sample(listed, len(listed))
    assert summary(grow(listed, rules).root.decision) == summary(
        grow(shuffled, rules).root.decision
    )


@given(rows)
def test_root_gains_agree_with_brute_force(listed):
    def scaled_gain(branch_of):
        table = {}
        for row in listed:
            if (branch := branch_of(row)) is not None:
                table.setdefault(branch, dict.fromkeys("abc", 0))[row[3]] += row[4]
        counts = [list(classes.values()) for classes in table.values()]
        return reference.gain(counts) * sum(map(sum, counts)) / sum(row[4] for row in listed)

    for candidate in grow(listed, "id3").root.decision.candidates:
        column = int(candidate.attribute[1])
        tests = [lambda row, t=t: row[2] and row[2] <= t for t in (1, 2, 3)]
        gains = map(scaled_gain, tests if column == 2 else [lambda row, c=column: row[c]])
        assert reference.agree(candidate.score, max(gains, key=lambda gain: gain.evalf(50)))
