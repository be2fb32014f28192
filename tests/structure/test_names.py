import ast
from collections import defaultdict

from tests.structure.source import modules, nodes


def test_no_class_name_is_used_for_three_things():
    homes = defaultdict(list)
    for file, node in nodes(ast.ClassDef):
        homes[node.name.lstrip("_")].append(file)
    assert {name: files for name, files in homes.items() if len(files) > 2} == {}


def test_no_module_patches_what_it_imports():
    patches = []
    for file, tree in modules().items():
        imported = {
            alias.asname or alias.name
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.module.startswith("verify")
            for alias in node.names
        }
        patches += [
            f"{file}:{node.lineno}"
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if getattr(node.value, "id", None) in imported and node.value.id[0].isupper()
        ]
    assert patches == []
