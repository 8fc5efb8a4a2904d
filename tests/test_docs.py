"""Every example in the docstrings and the manual runs, and prints what it says."""

import doctest
import pkgutil
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner

import consensa as cs
from consensa.cli._commands import consensa

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(cs.__path__, "consensa.")
    if not re.search(r"_kernels|__main__", module.name)
]
PUBLIC = {
    f"{prefix}{name}": value
    for prefix, module in [
        ("", cs),
        ("metrics.", cs.metrics),
        ("plot.", cs.plot),
        ("compat.", cs.compat),
    ]
    for name in dir(module)
    if callable(value := getattr(module, name))
    and not name.startswith("_")
    and (name in getattr(module, "__all__", ()) or value.__module__.startswith(module.__name__))
}


@pytest.fixture(autouse=True)
def examples(scratch):
    shutil.copytree(ROOT / "docs" / "examples", scratch / "docs" / "examples")
    yield
    plt.close("all")


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    assert not doctest.testmod(import_module(name), extraglobs={"cs": cs, "np": np}).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page):
    text, names = page.read_text(), {}
    for language, code in re.findall(r"```(python|pycon|console)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        else:
            for line in re.findall(r"^\$ consensa (.*)", code, re.MULTILINE):
                done = CliRunner().invoke(consensa, shlex.split(line))
                assert done.exit_code == 0, done.output
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists()


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_are_documented(name):
    assert re.search(rf"`{name}\b", (ROOT / "docs" / "api.md").read_text())
    if not isinstance(PUBLIC[name], type):
        assert "Examples\n" in PUBLIC[name].__doc__
        assert not re.search(r"^ *\{\w+\}$", PUBLIC[name].__doc__, re.MULTILINE)
