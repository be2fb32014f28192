"""The package's source as syntax trees."""

import ast
from functools import cache
from pathlib import Path

import verify

PACKAGE = Path(verify.__file__).parent


@cache
def modules():
    return {
        path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
        for path in sorted(PACKAGE.rglob("*.py"))
    }


@cache
def nodes(kind):
    """Each node of this kind, with the name of its file."""
    trees = modules().items()
    return [(file, n) for file, tree in trees for n in ast.walk(tree) if isinstance(n, kind)]
