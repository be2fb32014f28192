"""What the public functions say about a table that is given to them."""

import pytest

import verify

NAMED = "name,size,class\n" + "".join(
    f"{n},{i % 2},{'pq'[i % 2]}\n" for i, n in enumerate("avkxrm")
)


@pytest.mark.parametrize("function", [verify.load, verify.grow, verify.derive])
def test_doubts_are_warnings(saved, function):
    with pytest.warns(UserWarning, match="name") as caught:
        function(saved(NAMED))
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_a_clean_table_gives_none():
    assert len(verify.load("weather")) == 14
    assert len(verify.load([[1], [2], [3], [1], [2], [3]], list("pqpqpq"))) == 6


@pytest.mark.parametrize("function", [verify.grow, verify.derive])
def test_arguments_that_belong_to_load(function):
    with pytest.raises(verify.InputError, match=r"give it to verify\.load"):
        function("weather", ignore="wind")
    with pytest.raises(verify.InputError, match=r"verify\.load\(X, y\)"):
        function([[1, 2], [3, 4]], ["p", "q"])
