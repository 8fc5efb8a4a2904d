"""The compiled kernels, at the widest vector level that this CPU has.

Kernels check no bounds: their callers own every size and index.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from .baseline import (
    cells,
    chance,
    dense_counts,
    distinct,
    median,
    relabel,
    rules,
    runtime,
    sparse_counts,
)  # fmt: skip

__all__ = [
    "cells", "chance", "contingency", "dense_counts", "dense_votes", "distinct", "kmeans", "latent",
    "linkage", "median", "narrow", "pairs", "relabel", "rules", "runtime", "scatter", "seeds",
    "sparse_counts", "sparse_votes",
]  # fmt: skip

LEVELS = ("baseline", "avx2", "avx512")[: runtime.best_cpu_level() + 1]
# Fixed for the process: Python would hand back the first module loaded under a kernel's name.
level = os.environ.get("CONSENSA_CPU") or LEVELS[-1]
if level not in LEVELS:
    raise ValueError(f"CONSENSA_CPU is {level!r}; on this CPU it can be {', '.join(LEVELS)}.")

if TYPE_CHECKING:
    from .baseline import (  # noqa: I001
        contingency, dense_votes, kmeans, latent, linkage, narrow, pairs, scatter, seeds,
        sparse_votes,
    )  # fmt: skip
else:
    # The kernels that are not imported above are built once a level.
    for _name in set(__all__) - set(globals()):
        globals()[_name] = import_module(f"{__name__}.{level}.{_name}")
