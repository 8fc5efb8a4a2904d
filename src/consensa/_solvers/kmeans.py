"""Weighted k-means, which SciPy lacks; the core must not need scikit-learn."""

import math
from typing import NamedTuple

import numpy as np

from .. import _kernels, _tuning
from .._threads import chunks
from .restarts import best_of


class _Run(NamedTuple):
    objective: float
    centres: np.ndarray
    labels: np.ndarray


def kmeans(
    points: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator, n_init: int = 10
) -> np.ndarray:
    """Label (n, d) points by the best of several runs. A cluster may come out empty."""
    columns = np.ascontiguousarray(points.T, np.float32)
    weights = weights.astype(np.float64)
    few, mass = columns, weights
    if (step := len(points) // max(_tuning.KMEANS_START_POINTS, 20 * k)) > 1:
        # Seeds drawn from all points reach the rare clusters that a plain sample misses.
        rare = _kernels.kmeans.seed_centres(columns, weights, rng.random((k, 1)))
        chosen = rng.permutation(len(points))[::step]
        few = np.ascontiguousarray(np.hstack([columns[:, chosen], rare.T]))
        mass = np.append(weights[chosen] * step, np.ones(k))
    n_trials = 2 + int(math.log(k))

    def attempt(_: int) -> _Run:
        return _lloyd(few, mass, _kernels.kmeans.seed_centres(few, mass, rng.random((k, n_trials))))

    best = best_of(
        attempt, min(n_init, 1 + _tuning.KMEANS_WORK_FOR_STARTS // (few.size * k * n_trials)), 3
    )
    return (best if few is columns else _lloyd(columns, weights, best.centres)).labels


def _lloyd(columns: np.ndarray, weights: np.ndarray, centres: np.ndarray) -> _Run:
    labels = np.full(len(weights), -1, np.int32)
    sums = np.zeros((len(centres), len(columns) + 1))
    before = math.inf
    while True:
        steps = [
            _kernels.kmeans.lloyd_step(columns, weights, centres, s.start, s.stop, labels, sums)
            for s in chunks(len(weights), centres.size // 2)
        ]
        cost, moved = map(sum, zip(*steps, strict=True))
        if not moved or not cost < before * (1 - 1e-5):
            return _Run(cost, centres, labels)
        np.divide(sums[:, :-1], sums[:, -1:], out=centres, where=sums[:, -1:] > 0.5)
        before = cost
