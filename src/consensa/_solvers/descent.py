"""Lower a normalised cut by moving vertices: weighted kernel k-means (Dhillon et al. 2007).

It needs no eigenvectors, whose cost grows with the square of the number of clusters.
"""

from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._threads import chunks, threads_for, zeros_apart


def descend(
    factor: Any, weights: np.ndarray | None, mass: np.ndarray, clusters: np.ndarray, k: int
) -> np.ndarray:
    """The graph is the CSR matrix F or, given weights W, F W F'. Vertex i stands mass[i] times."""
    from scipy.sparse import csr_array

    n, before, left = len(clusters), 0.0, _csr_parts(factor)
    degrees = factor @ (mass if weights is None else weights * (mass @ factor))
    for _ in range(_tuning.DESCENT_STEPS):
        inside = csr_array((mass * 1.0, clusters, np.arange(n + 1)), (n, k))
        sums = (inside.T.tocsr() @ factor).T.tocsr()
        right = inside if weights is None else (sums * weights[:, None]).tocsr()
        volumes = np.bincount(clusters, mass * degrees, k) + 1e-100
        within = (sums * right).sum(axis=0) / volumes
        if within.sum() <= before * (1 + _tuning.DESCENT_TOLERANCE):
            break
        right.data *= 2 / volumes[right.indices]
        clusters, before = _moved(left, right, degrees, within / volumes, clusters), within.sum()
    return clusters


def _csr_parts(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


def _moved(
    left: tuple[np.ndarray, ...], right: Any, degrees: np.ndarray, costs: np.ndarray,
    clusters: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """Each vertex's best cluster, without the product of vertices by clusters in memory."""
    (bounds, columns, values), parts = left, _csr_parts(right)
    work = 8 * len(values) * (1 + right.nnz // right.shape[0])
    shape, moved = (len(costs) + 1,), clusters.astype(np.int32)
    links, touched = (zeros_apart(threads_for(work), shape, kind) for kind in (float, np.int32))
    links -= 1
    for rows in chunks(len(moved), work // len(moved)):
        _kernels.pairs.best_moves(
            bounds[rows.start :], columns, values, *parts, degrees[rows], costs,
            _tuning.LEAST_LINKS, moved[rows], links, touched,
        )  # fmt: skip
    return moved
