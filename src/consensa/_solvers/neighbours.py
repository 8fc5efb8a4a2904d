"""Exact nearest neighbours by Euclidean distance, and their graph."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._blas import serial_blas
from .._data.matrices import dense, is_sparse
from .._threads import in_threads, threads_for

# Inner products that are scanned while they are still in the cache.
_PRODUCTS_PER_STEP = 1 << 19


def nearest(points: Any, queries: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the distances and places of each query's k nearest points, each of shape (q, k)."""
    (n, d), n_queries = points.shape, queries.shape[0]
    if d <= _tuning.TREE_DIMENSIONS:
        from scipy.spatial import KDTree

        points, queries = dense(points), dense(queries)
        workers = threads_for(200 * n_queries * k)
        distances, places = KDTree(points).query(queries, k, workers=workers)
        return distances.reshape(-1, k), places.reshape(-1, k).astype(np.int32)

    # Far from the origin, inner products would lose the differences.
    shift = None if is_sparse(points) or is_sparse(queries) else points[0].astype(np.float64)
    points, norms = _with_norms(points, shift)
    columns = points.T.tocsr() if is_sparse(points) else np.ascontiguousarray(points.T)
    squares, places = np.empty((n_queries, k)), np.empty((n_queries, k), np.int32)
    step = max(_PRODUCTS_PER_STEP // (n if shift is None else max(n, d)), min(d, 256))

    def search(start: int) -> None:
        rows = slice(start, start + step)
        part, own = _with_norms(queries[rows], shift)
        products = part @ columns
        products = products.toarray() if is_sparse(products) else np.ascontiguousarray(products)
        _kernels.neighbours.keep_nearest(products, own, norms, squares[rows], places[rows])

    with serial_blas(n * step):
        in_threads(search, range(0, n_queries, step), threads_for(n * n_queries))
    return np.sqrt(squares), places


def _with_norms(points: Any, shift: np.ndarray | None) -> tuple[Any, np.ndarray]:
    points = points.astype(np.float64) if shift is None else points - shift
    squares = points.multiply(points) if is_sparse(points) else points * points
    return points, np.asarray(squares.sum(axis=1)).ravel()


def neighbours(points: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, for each point's k nearest other points, or all of them if they are fewer."""
    n = points.shape[0]
    distances, places = nearest(points, points, min(k + 1, n))
    # Among its copies, a point may come anywhere, or not at all.
    others = places != np.arange(n)[:, None]
    others[others.all(axis=1), -1] = False
    return distances[others].reshape(n, -1), places[others].reshape(n, -1)


def shared_neighbour_graph(places: np.ndarray, closeness: np.ndarray) -> Any:
    """Symmetric CSR weights: each neighbour's closeness, times the neighbours that both have."""
    from scipy.sparse import csr_array

    n, k = places.shape
    weights = _kernels.neighbours.count_shared(places) * closeness
    directed = csr_array((weights.ravel(), places.ravel(), np.arange(n + 1) * k), (n, n), copy=True)
    directed.sort_indices()
    return directed + directed.T


def local_closeness(distances: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Falls fast past the distance of each end's very nearest, so that thin shapes stay apart."""
    distances = _relative(distances)
    near = distances[:, : _tuning.NEAREST_FOR_SCALE].mean(axis=1)
    return 1 / (1 + np.square(distances * distances / (near[:, None] * near[places])))


def global_closeness(distances: np.ndarray) -> np.ndarray:
    """Falls past the usual distance of a neighbour, so that sparse regions part dense ones."""
    distances = _relative(distances)
    return 1 / (1 + np.square(distances / np.median(distances[:, -1])))


def _relative(distances: np.ndarray) -> np.ndarray:
    # Copies of a point are close, but not infinitely.
    return distances / (distances.mean() or 1) + 1e-3


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Find a near point, searching only those that share the query's nearest anchor.

    That is the nearest if the points are few, and always for one of the points themselves.
    """

    points: Any
    anchors: Any
    cells: np.ndarray

    @classmethod
    def of(cls, points: Any) -> "Landmarks":
        from scipy.sparse import csr_array

        n, d = points.shape
        if d <= _tuning.TREE_DIMENSIONS or n <= _tuning.POINTS_PER_SEARCH:
            return cls(points, points[:1], np.zeros(n, np.int32))
        # Steps of k-means, as means part the clusters better than single, noisy points do.
        anchors = points[:: math.isqrt(n)]
        for _ in range(3):
            cells = nearest(anchors, points, 1)[1][:, 0]
            shares = 1 / np.bincount(cells)[cells]
            anchors = (csr_array((shares, (cells, np.arange(n)))) @ points)[np.unique(cells)]
        used, cells = np.unique(nearest(anchors, points, 1)[1][:, 0], return_inverse=True)
        return cls(points, anchors[used], cells)

    def find(self, queries: Any, labels: np.ndarray | None = None) -> np.ndarray:
        """Given the points' labels, find one whose label is the usual one around the query."""
        cells = nearest(self.anchors, queries, 1)[1][:, 0]
        order, found = cells.argsort(kind="stable"), np.empty(len(cells), np.int64)
        for rows in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
            own = np.flatnonzero(self.cells == cells[rows[0]])
            k = 1 if labels is None else min(_tuning.VOTING_NEIGHBOURS, len(own))
            distances, places = nearest(self.points[own], queries[rows], k)
            best: Any = 0
            if labels is not None:
                near = labels[own][places]
                votes = (near[:, :, None] == near[:, None]).sum(axis=2, dtype=np.uint8)
                best = np.where(distances[:, 0] > 0, votes.argmax(axis=1), 0)
            found[rows] = own[places[np.arange(len(rows)), best]]
        return found
