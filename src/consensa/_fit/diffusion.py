"""A tree over groups of rows, by where short random walks from them end up."""

import numpy as np

from .. import _kernels, _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._solvers.linkage import Tree
from .._threads import chunks, threads_for
from .rules import member_totals


def diffusion_tree(coreset: Coreset, counts: Counts, reluctance: float = 0) -> Tree:
    """Average linkage over the counted groups, by the cosine between the ends of their walks.

    A step goes from a sample to one of its base clusters, the more cohesive the likelier, and on
    to any sample in that. Groups that nothing links stay at cosine 0, and so merge last:
    the smallest first, if there is some `reluctance` to merge large ones.
    """
    weights = coreset.voters.cluster_weights / coreset.weights.max()
    edges = weights * _cohesion(coreset, counts, weights) ** _tuning.COHESION_POWER / coreset.sizes
    walk = _products(counts, edges)
    roots = np.empty(len(walk), np.float32)
    _kernels.walk.normalise(walk, roots)
    for _ in range(_tuning.WALK_STEPS.bit_length()):
        walk = _times(walk, walk)
    scales = 1 / np.sqrt(walk.diagonal() + np.float32(1e-30))
    walk *= scales
    walk *= -scales[:, None]
    if reluctance:
        # A walk's end is short in so far as it has spread over many samples.
        spread = scales / roots / np.sqrt(np.square(1 / roots).sum())
        walk += np.outer(spread, reluctance * spread)
    return Tree.grow(walk, counts.sizes)


def _cohesion(coreset: Coreset, counts: Counts, weights: np.ndarray) -> np.ndarray:
    """The mean co-association within each base cluster, were its samples typical of their group."""
    totals = member_totals(counts, coreset.voters).astype(np.float32)
    weighted = np.multiply(totals.T, coreset.weights / coreset.weights.max(), dtype=np.float32)
    similarity = _products(counts, weights)
    similarity /= _times(np.ascontiguousarray(weighted), totals) + np.float32(1e-30)
    sums = np.zeros(len(weights))
    _kernels.walk.cohesion(*counts.cells, similarity, sums)
    return sums / np.maximum(np.bincount(*counts.cells[1:], len(sums)), 1) ** 2


def _products(counts: Counts, column_weights: np.ndarray) -> np.ndarray:
    cells = counts.cells
    values = np.multiply(cells.values, np.sqrt(column_weights)[cells.columns], dtype=np.float32)
    return cells.with_values(values).products(len(counts.sizes))


def _times(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Not BLAS, whose rounding follows the CPU and the threads, and would decide tied merges."""
    out, work = np.zeros((len(a), b.shape[1]), np.float32), b.size // 8
    for rows in chunks(len(a), work):
        _kernels.walk.multiply(a[rows], b, out[rows], threads_for(len(a[rows]) * work))
    return out
