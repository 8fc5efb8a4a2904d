"""The compiled kernels, at the widest vector level that this CPU has.

Kernels check no bounds: their callers own every size and index.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from .baseline import (
    agglomerate,
    cell_votes,
    cells,
    chance,
    dense_counts,
    distinct,
    edges,
    items,
    linked,
    median,
    relabel,
    rules,
    runtime,
    sparse_counts,
)

__all__ = [
    "agglomerate",
    "cell_votes",
    "cells",
    "chance",
    "confidence",
    "contingency",
    "dense_counts",
    "dense_votes",
    "distinct",
    "edges",
    "items",
    "kmeans",
    "latent",
    "linkage",
    "linked",
    "median",
    "narrow",
    "neighbours",
    "pairs",
    "relabel",
    "resample",
    "rules",
    "runtime",
    "scatter",
    "seeds",
    "selection",
    "silhouette",
    "sparse_counts",
    "sparse_votes",
    "walk",
]

LEVELS = ("baseline", "avx2", "avx512")[: runtime.best_cpu_level() + 1]
# Fixed for the process: Python would hand back the first module loaded under a kernel's name.
level = os.environ.get("CONSENSA_CPU") or LEVELS[-1]
if level not in LEVELS:
    raise ValueError(f"CONSENSA_CPU is {level!r}; on this CPU it can be {', '.join(LEVELS)}.")

if TYPE_CHECKING:
    from .baseline import (
        confidence,
        contingency,
        dense_votes,
        kmeans,
        latent,
        linkage,
        narrow,
        neighbours,
        pairs,
        resample,
        scatter,
        seeds,
        selection,
        silhouette,
        sparse_votes,
        walk,
    )
else:
    # The kernels that are not imported above are built once a level.
    for _name in set(__all__) - set(globals()):
        globals()[_name] = import_module(f"{__name__}.{level}.{_name}")
