"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import consensa

ROOT = Path(consensa.__file__).parent
LAYERS = [
    {"_data"},
    {"_model"},
    {"_solvers"},
    {"_scores"},
    {"_fit"},
    {"_methods"},
    {"_features"},
    {"metrics"},
    {"_comparison", "compat", "plot", "cli", "__main__"},
]


def imports():
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level and parts[1] != "__init__":
                base = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                for name in [""] if node.module else [f".{alias.name}" for alias in node.names]:
                    yield ".".join(parts).removesuffix(".__init__"), base + name


def layer(module):
    top = module.split(".")[1]
    return next((rank for rank, names in enumerate(LAYERS) if top in names), -1)


def test_no_module_imports_a_higher_layer_or_runs_in_a_circle():
    order = TopologicalSorter()
    for module, imported in imports():
        assert layer(imported) <= layer(module), f"{module} imports {imported}"
        order.add(module, imported)
    assert "consensa._model.model" in list(order.static_order())
