"""The .pyi files against the kernels that were built."""

import ast
import re
from pathlib import Path

import pytest

from consensa import _kernels


def source_parameters(kernel):
    """The parameters of each `def` of the source: built functions keep no signature."""
    text = (Path(__file__).parents[2] / "csrc" / f"{kernel}.pyx").read_text()
    found = {}
    for indent, name, listed in re.findall(r"^( *)def (\w+)\((.*?)\):$", text, re.M | re.S):
        parts = [part.strip() for part in re.sub(r"\[.*?\]|\(.*?\)", " ", listed).split(",")]
        found[bool(indent), name] = [
            (part.split("=")[0].removesuffix(" not None").split()[-1], "=" in part)
            for part in parts
            if part not in ("", "*")
        ]
    return found


def declared_parameters(node):
    names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
    first_optional = len(names) - len(node.args.defaults)
    keywords = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
    return [(name, i >= first_optional) for i, name in enumerate(names)] + [
        (argument.arg, default is not None) for argument, default in keywords
    ]


def check(owner, body, module, source):
    definitions = (ast.FunctionDef, ast.ClassDef)
    declared = {n.name: n for n in body if isinstance(n, definitions) and n.name[0] != "_"}
    built = {
        name
        for name, value in vars(owner).items()
        if name[0] != "_"
        and callable(value)
        and getattr(value, "__module__", module).endswith(module)
    }
    assert declared.keys() == built
    for name, node in declared.items():
        if isinstance(node, ast.ClassDef):
            check(getattr(owner, name), node.body, module, source)
        else:
            assert declared_parameters(node) == source[isinstance(owner, type), name], name
    for node in body:
        if isinstance(node, ast.AnnAssign):
            assert hasattr(owner, node.target.id)


@pytest.mark.parametrize("name", _kernels.__all__)
def test_a_stub_has_its_kernels_names_and_parameters(name):
    kernel = getattr(_kernels, name)
    stub = Path(_kernels.__file__).parent / "baseline" / f"{name}.pyi"
    check(kernel, ast.parse(stub.read_text()).body, name, source_parameters(name))
