"""Argument checks, warnings and optional imports, with messages that name the cure."""

import sys
import warnings
from collections.abc import Collection
from importlib import import_module
from types import FrameType
from typing import Any

import numpy as np

from ._memory import available_memory

# Asking reads a few files, which takes under a hundredth of the time to fill this much.
_WORTH_ASKING = 1 << 26


class ConsensusWarning(UserWarning):
    """The result is valid, but not quite what was asked for."""


class TooLarge(MemoryError, ValueError):
    """Input past a limit: bad input to one caller, and a lack of memory to another."""


def warn(message: str) -> None:
    frame: FrameType | None = sys._getframe()
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("consensa"):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, ConsensusWarning, stacklevel=depth)


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def check_fraction(value: float, name: str) -> float:
    if not 0 < value <= 1:
        raise ValueError(f"{name} must be above 0 and at most 1, not {value!r}.")
    return value


def positive_int(value: Any, name: str) -> int:
    if not is_integer(value):
        raise TypeError(f"{name} must be an integer, not {value!r}.")
    if value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}.")
    return int(value)


def one_of(value: Any, choices: Collection[str], name: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def seed_from(random_state: Any) -> int:
    """Reduce any usual form of random state to one integer; the global state stays untouched."""
    if is_integer(random_state):
        if random_state < 0:
            raise ValueError(f"random_state must not be negative, but it is {random_state}.")
        return int(random_state)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31 - 1))
    raise TypeError(
        f"random_state must be an integer, a NumPy generator or None, not {random_state!r}."
    )


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance for a class of a library that must not be imported just to ask."""
    kind = getattr(sys.modules.get(module), name, None)
    return kind is not None and isinstance(value, kind)


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {module.partition('.')[0]}: install consensa's '{extra}' extra "
            f'(in a clone: pip install ".[{extra}]").'
        ) from error


def check_memory(n_bytes: int, what: str) -> None:
    """Refuse at once what the system would deny late, or grant and then kill the process for."""
    if n_bytes > _WORTH_ASKING and n_bytes > (available := available_memory()):
        raise TooLarge(
            f"{what} needs {n_bytes / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB "
            "are available. Pass fewer."
        )
