"""Fill the parameter descriptions that several functions share into their docstrings."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def documented(**pieces: str) -> Callable[[F], F]:
    """Return a decorator that replaces each line "{name}" by that piece, at the line's indent."""

    def fill(function: F) -> F:
        lines = (function.__doc__ or "").split("\n")
        for i, line in enumerate(lines):
            indent, _, name = line.partition("{")
            if name[:-1] in pieces and not indent.strip():
                lines[i] = indent + pieces[name[:-1]].replace("\n", "\n" + indent)
        function.__doc__ = "\n".join(lines)
        return function

    return fill
