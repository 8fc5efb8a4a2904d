"""Lower a normalised cut by moving vertices: weighted kernel k-means (Dhillon et al. 2007).

It needs no eigenvectors, whose cost grows with the square of the number of clusters.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _tuning
from .._data.cells import Cells


def descend(
    graph_times: Callable[[Any], Any], mass: np.ndarray, clusters: np.ndarray, k: int
) -> np.ndarray:
    """`graph_times` multiplies by the graph, whose vertex i stands mass[i] times."""
    from scipy.sparse import csr_array

    n, before = len(clusters), 0.0
    for _ in range(_tuning.DESCENT_STEPS):
        links = graph_times(csr_array((mass * 1.0, clusters, np.arange(n + 1)), (n, k))).tocsr()
        vertices = np.arange(n, dtype=np.int32).repeat(np.diff(links.indptr))
        targets, degrees = links.indices.astype(np.int32, copy=False), links.sum(axis=1)
        own = np.flatnonzero(targets == clusters[vertices])
        volumes = np.bincount(clusters, mass * degrees, k) + 1e-100
        within = np.bincount(targets[own], links.data[own] * mass[vertices[own]], k) / volumes
        if within.sum() <= before * (1 + _tuning.DESCENT_TOLERANCE):
            break
        gains = (2 * links.data - degrees[vertices] * within[targets]) / volumes[targets]
        clusters, before = Cells(targets, vertices, gains).highest_rows(n), within.sum()
    return clusters
