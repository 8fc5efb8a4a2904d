"""The compiled kernels, at the widest vector level that this CPU has.

Kernels check no bounds: their callers own every size and index.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from .baseline import cells, chance, count, distinct, median, rules, runtime

if TYPE_CHECKING:
    from .baseline import (
        contingency,
        kmeans,
        latent,
        linkage,
        lists,
        narrow,
        pairs,
        reassign,
        scatter,
    )

__all__ = [
    "cells", "chance", "contingency", "count", "distinct", "kmeans", "latent", "linkage", "lists",
    "median", "narrow", "pairs", "reassign", "rules", "runtime", "scatter",
]  # fmt: skip

LEVELS = ("baseline", "avx2", "avx512")[: runtime.best_cpu_level() + 1]
_VECTOR_KERNELS = (
    "contingency", "kmeans", "latent", "linkage", "lists", "narrow", "pairs", "reassign", "scatter",
)  # fmt: skip
level = ""


def use_level(name: str) -> None:
    global level
    if name not in LEVELS:
        raise ValueError(f"CONSENSA_CPU is {name!r}; on this CPU it can be {', '.join(LEVELS)}.")
    for module in _VECTOR_KERNELS:
        globals()[module] = import_module(f"{__name__}.{name}.{module}")
    level = name


use_level(os.environ.get("CONSENSA_CPU") or LEVELS[-1])
