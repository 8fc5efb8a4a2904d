"""Weighted k-means, which SciPy lacks; the core must not need scikit-learn."""

import math

import numpy as np

from . import _kernels
from ._threads import slabs

_POINTS_FOR_STARTS = 2000
_WORK_FOR_STARTS = 2_000_000_000


def kmeans(
    points: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator, n_init: int = 10
) -> np.ndarray:
    """Label (n, d) points by the best of several runs. A cluster may come out empty."""
    columns = np.ascontiguousarray(points.T, np.float32)
    weights = weights.astype(np.float64)
    few, mass = columns, weights
    if (step := len(points) // max(_POINTS_FOR_STARTS, 20 * k)) > 1:
        # Seeds drawn from all points reach the rare clusters that a plain sample misses.
        rare = _kernels.kmeans.seed_centres(columns, weights, rng.random((k, 1)))
        chosen = rng.permutation(len(points))[::step]
        few = np.ascontiguousarray(np.hstack([columns[:, chosen], rare.T]))
        mass = np.append(weights[chosen] * step, np.ones(k))
    runs = []
    n_trials = 2 + int(math.log(k))
    for _ in range(min(n_init, 1 + _WORK_FOR_STARTS // (few.size * k * n_trials))):
        draws = rng.random((k, n_trials))
        runs.append(_lloyd(few, mass, _kernels.kmeans.seed_centres(few, mass, draws)))
        least = min(cost for cost, _, _ in runs)
        if sum(cost <= least * (1 + 1e-4) for cost, _, _ in runs) == 3:
            break
    _, centres, labels = min(runs, key=lambda run: run[0])
    return labels if few is columns else _lloyd(columns, weights, centres)[2]


def _lloyd(
    columns: np.ndarray, weights: np.ndarray, centres: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    labels = np.full(len(weights), -1, np.int32)
    sums = np.zeros((len(centres), len(columns) + 1))
    before = math.inf
    while True:
        steps = [
            _kernels.kmeans.lloyd_step(columns, weights, centres, s.start, s.stop, labels, sums)
            for s in slabs(len(weights), centres.size // 2)
        ]
        cost, moved = map(sum, zip(*steps, strict=True))
        if not moved or not cost < before * (1 - 1e-5):
            return cost, centres, labels
        np.divide(sums[:, :-1], sums[:, -1:], out=centres, where=sums[:, -1:] > 0.5)
        before = cost
