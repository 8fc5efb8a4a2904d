"""Clusters in feature space: their centres, and the spread round them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _kernels
from .._data.block import transposed
from .._data.ensemble import is_deferred
from .._data.matrices import dense
from .._threads import chunks, threads_for, zeros_apart
from .joining import check_cluster_count, labelled_rows

_COST_OF_COPIES = 100


class Scatter:
    """Centres, taken from the first point so that a large offset costs no digits, and spreads."""

    def __init__(self, X: Any, labels: Any) -> None:
        self.X, self.labels, _ = labelled_rows(X, labels)
        (n, d), k = self.X.shape, int(self.labels.max()) + 1
        check_cluster_count(k, n)

        self.origin = np.array(dense(self.X[:1])[0], np.float64)
        self.n_stripes = max(1, min(16, n // (64 * k)))
        sums, sizes = (zeros_apart(self.n_stripes, shape, float) for shape in [(k, d), (k,)])
        for points, part in self._parts():
            n_threads = threads_for(points.size)
            _kernels.scatter.add_points(points, part, self.origin, sums, sizes, n_threads)
        if not np.isfinite(sums).all():
            raise ValueError("Input X contains NaN, infinity or values too large to add.")
        self.sizes = sizes.sum(axis=0)
        self.centres = sums.sum(axis=0) / self.sizes[:, None]
        if (extent := np.abs(self.centres).max()) and not 1e-140 < extent < 1e140:
            raise ValueError(f"X spans about {extent:.0e}, too far from 1 to square: rescale it.")

    def _parts(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        X = self.X
        dtype = np.float32 if X.dtype == np.float32 else np.float64
        ready = isinstance(X, np.ndarray) and X.dtype == dtype and X.flags.aligned
        # What must be copied is copied in pieces that stay in the cache.
        whole = (ready and X.flags.c_contiguous) or is_deferred(X)
        for rows in chunks(X.shape[0], X.shape[1] * (4 if whole else _COST_OF_COPIES)):
            if ready and X.flags.f_contiguous and not whole:
                yield transposed(X[rows].T), self.labels[rows]
            else:
                yield np.require(np.asarray(dense(X[rows])), dtype, ["C", "A"]), self.labels[rows]

    def spread(self, squared: bool) -> np.ndarray:
        spread = zeros_apart(self.n_stripes, self.sizes.shape, float)
        for points, part in self._parts():
            _kernels.scatter.add_distances(
                points, part, self.origin, self.centres, squared, spread, threads_for(points.size)
            )
        return spread.sum(axis=0)


def davies_bouldin(X: Any, labels: Any) -> float:
    clusters = Scatter(X, labels)
    centres, spread = clusters.centres, clusters.spread(squared=False) / clusters.sizes
    worst, zeros = np.empty(len(centres)), np.zeros(centres.shape[1])
    for rows in chunks(len(centres), centres.size + 20 * len(centres)):
        n_threads = threads_for(centres.size * len(worst[rows]))
        _kernels.scatter.worst_ratios(
            centres, spread, zeros, rows.start, rows.stop, worst, n_threads
        )
    return float(worst.mean())
