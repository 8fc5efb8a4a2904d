"""The .pyi files against the kernels that were built."""

import ast
import inspect
from pathlib import Path

import pytest

from consensa import _kernels


def parameters(function):
    """Each name, and whether it has a default."""
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.default is not each.empty) for each in found]


def declared_parameters(node):
    names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
    first_optional = len(names) - len(node.args.defaults)
    keywords = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
    return [(name, i >= first_optional) for i, name in enumerate(names)] + [
        (argument.arg, default is not None) for argument, default in keywords
    ]


def check(owner, body, module):
    definitions = (ast.FunctionDef, ast.ClassDef)
    declared = {n.name: n for n in body if isinstance(n, definitions) and n.name[0] != "_"}
    built = {
        name
        for name, value in vars(owner).items()
        if name[0] != "_" and callable(value) and getattr(value, "__module__", "") == module
    }
    assert declared.keys() == built
    for name, node in declared.items():
        if isinstance(node, ast.ClassDef):
            check(getattr(owner, name), node.body, module)
        else:
            assert declared_parameters(node) == parameters(getattr(owner, name)), name
    for node in body:
        if isinstance(node, ast.AnnAssign):
            assert hasattr(owner, node.target.id)


@pytest.mark.parametrize("name", _kernels.__all__)
def test_a_stub_has_its_kernels_names_and_parameters(name):
    kernel = getattr(_kernels, name)
    stub = Path(_kernels.__file__).parent / "baseline" / f"{name}.pyi"
    check(kernel, ast.parse(stub.read_text()).body, kernel.__name__)
