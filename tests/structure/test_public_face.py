"""What `import verify` offers."""

import ast
import inspect
import subprocess
import sys
import typing

import pytest

import verify
import verify.testing
from tests.structure.source import modules

PUBLIC = {name: getattr(verify, name) for name in verify.__all__}
FUNCTIONS = {name: found for name, found in PUBLIC.items() if inspect.isfunction(found)}
HELPERS = [getattr(verify.testing, name) for name in verify.testing.__all__]
X = [["sun", 1], ["sun", 2], ["rain", 1], ["rain", 2], ["fog", 1], ["fog", 2]]
DATA = X, ["no", "no", "yes", "yes", "yes", "no"]
NUMERIC = X, [1.5, 2.5, 4, 8, 16, 32]


def test_type_checkers_see_the_names_that_programs_get():
    imports = [n for n in ast.walk(modules()["__init__.py"]) if isinstance(n, ast.ImportFrom)]
    seen = {a.name: n.module for n in imports if "verify" in n.module for a in n.names}
    assert {name: getattr(sys.modules[home], name) for name, home in seen.items()} == PUBLIC


def test_importing_the_package_imports_nothing_more():
    code = "import sys, verify; print([m for m in sys.modules if m.startswith('verify.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_exported(name):
    returned = typing.get_type_hints(FUNCTIONS[name])["return"]
    assert not returned.__module__.startswith("verify") or returned in PUBLIC.values()


def test_what_a_tree_returns_is_exported():
    tree = verify.grow(DATA)
    results = tree.predict(X[0]), tree.evaluate(), tree.pruning_path(), tree.rules, tree.table
    grown = tree.prune("post", DATA), verify.derive(DATA).tree
    assert {type(result) for result in (*results, *grown)} <= set(PUBLIC.values())


@pytest.mark.parametrize(
    "function",
    [*FUNCTIONS.values(), *filter(inspect.isfunction, HELPERS)],
    ids=lambda f: f.__name__,
)
def test_keywords_are_shown_to_editors(function):
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.annotation is not parameter.empty
        if parameter.kind is parameter.VAR_KEYWORD:
            assert typing.get_origin(parameter.annotation) is typing.Unpack


@pytest.mark.parametrize("weights", [(), ([1, 2, 1, 1, 3, 1],)])
def test_x_and_y_stand_for_a_table_everywhere(weights, saved):
    claims = saved("version = 1\nclaims = [{ entropy = 1.000 }]", "claims.toml")
    tree = verify.grow(DATA, max_depth=1)
    uses = [
        (DATA, lambda data: repr(verify.load(data))),
        (DATA, lambda data: verify.grow(data).to_json()),
        (DATA, lambda data: verify.derive(data).render()),
        (DATA, lambda data: verify.derive(DATA, validation=data, prune="post").render()),
        (DATA, lambda data: verify.exercise(data, allow_ties=True).table.weights),
        (DATA, lambda data: verify.check(claims, data).render("json")),
        (DATA, lambda data: str(verify.judge(tree, data))),
        (DATA, lambda data: tree.evaluate(data).accuracy),
        (DATA, lambda data: tree.prune("post", data).to_json()),
        (DATA, lambda data: verify.testing.assert_tree(verify.grow(data), data).counts),
        (NUMERIC, lambda data: verify.boost(data, 2).losses),
    ]
    for pair, use in uses:
        table = verify.load(*pair, weights=weights[0] if weights else None)
        assert use((*pair, *weights)) == use(table)
