"""The compiled kernels, at the widest vector level that this CPU has.

Kernels check no bounds: their callers own every size and index.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from .baseline import cells, chance, count, distinct, median, rules, runtime, tabulate

if TYPE_CHECKING:
    from .baseline import (  # noqa: I001
        contingency, kmeans, latent, linkage, lists, narrow, pairs, reassign, scatter, seeds,
    )  # fmt: skip

__all__ = [
    "cells", "chance", "contingency", "count", "distinct", "kmeans", "latent", "linkage", "lists",
    "median", "narrow", "pairs", "reassign", "rules", "runtime", "scatter", "seeds", "tabulate",
]  # fmt: skip

LEVELS = ("baseline", "avx2", "avx512")[: runtime.best_cpu_level() + 1]
# Those that are not imported above are built once a level.
_VECTOR_KERNELS = [name for name in __all__ if name not in globals()]
level = ""


def use_level(name: str) -> None:
    global level
    if name not in LEVELS:
        raise ValueError(f"CONSENSA_CPU is {name!r}; on this CPU it can be {', '.join(LEVELS)}.")
    for module in _VECTOR_KERNELS:
        globals()[module] = import_module(f"{__name__}.{name}.{module}")
    level = name


use_level(os.environ.get("CONSENSA_CPU") or LEVELS[-1])
