"""The silhouette (Rousseeuw 1987), by the cheapest exact route for each metric."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._data.matrices import is_sparse
from .._progress import advance, progress_bar
from .._threads import chunks, threads_for
from . import distances
from .formulas import ratio

# For each sample: its summed distance within its cluster, and its least mean to another.
Sums = tuple[np.ndarray, np.ndarray]


def silhouettes(X: Any, labels: np.ndarray, metric: Any, options: dict[str, Any]) -> np.ndarray:
    """`labels` are 0, 1, ..., each in use."""
    sizes = np.bincount(labels)
    route = None if options or callable(metric) else metric
    X = X if metric == "precomputed" else distances.dense_if_cheap(X)
    with progress_bar(None, "silhouette", total=len(labels)):
        if route in ("sqeuclidean", "cosine"):
            own, nearest = _reduced(_by_centres(X, labels, sizes, route == "cosine"), labels, sizes)
        elif route == "euclidean" and not is_sparse(X):
            own, nearest = _by_tiles(X, labels, sizes)
        else:
            own, nearest = _reduced(_by_blocks(X, labels, sizes, metric, options), labels, sizes)
    others = sizes[labels] - 1
    own = ratio(own, others, 0)
    if not np.isfinite(larger := np.maximum(own, nearest)).all():
        raise ValueError(f"The metric {metric!r} gives NaN or infinity on some rows of X.")
    return np.where(others > 0, ratio(nearest - own, larger, 0), 0.0)


def _reduced(
    parts: Iterator[tuple[slice, np.ndarray]], labels: np.ndarray, sizes: np.ndarray
) -> Sums:
    """Each part is some rows, and their summed distances as (clusters, rows)."""
    own, nearest = np.empty((2, len(labels)))
    for rows, totals in parts:
        at_home = labels[rows], np.arange(totals.shape[1])
        own[rows] = totals[at_home]
        totals[at_home] = np.inf
        totals /= sizes[:, None]
        nearest[rows] = totals.min(axis=0)
        advance(totals.shape[1])
    return own, nearest


def _by_blocks(
    X: Any, labels: np.ndarray, sizes: np.ndarray, metric: Any, options: dict[str, Any]
) -> Iterator[tuple[slice, np.ndarray]]:
    order, starts = labels.argsort(kind="stable"), sizes.cumsum() - sizes
    for rows, block in distances.in_blocks(X, metric, options):
        np.fill_diagonal(block[:, rows], 0)
        yield rows, np.add.reduceat(block.take(order, axis=1), starts, axis=1).T


def _by_centres(
    X: Any, labels: np.ndarray, sizes: np.ndarray, cosine: bool
) -> Iterator[tuple[slice, np.ndarray]]:
    """The squared distances to a cluster sum to size * |x - centre|**2 + its own scatter.

    Between unit vectors that is twice the cosine distance. A row of zeros is at 1 from all others.
    """
    from scipy.sparse import csc_matrix

    (n, d), k = X.shape, len(sizes)
    X, zero = distances.unit_rows(X) if cosine else (distances.rescaled(X), np.zeros(n, bool))
    # Centres are measured from one of their own samples, so that tight clusters keep their digits.
    first, present = np.zeros(k, np.intp), np.flatnonzero(~zero)
    first[labels[present]] = present
    anchors = X[first]
    if is_sparse(X):
        gaps = X - anchors[labels]
    else:
        gaps = anchors.take(labels, axis=0)
        np.subtract(X, gaps, out=gaps)
    counts = np.bincount(labels, ~zero, k)
    means = csc_matrix((~zero / np.maximum(counts, 1)[labels], labels, np.arange(n + 1)), (k, n))
    shifts = (means.tocsr() if is_sparse(X) else means) @ gaps
    scatter = np.bincount(labels, distances.squared_norms(gaps) * ~zero, k)
    scatter += 2 * (sizes - counts) - counts * distances.squared_norms(shifts)
    to_centres = distances.SparseSquares(anchors + shifts) if is_sparse(X) else None
    for rows in chunks(n, k * (100 + (0 if to_centres else d))):
        if to_centres:
            totals = to_centres(X[rows]).T
        else:
            totals = np.empty((k, rows.stop - rows.start))
            n_threads = threads_for(totals.size * d)
            _kernels.scatter.squares_to_centres(X[rows], anchors, shifts, totals, n_threads)
        totals *= counts[:, None]
        totals += scatter[:, None]
        blank = np.flatnonzero(zero[rows])
        totals[:, blank] = 2 * (sizes[:, None] - (np.arange(k)[:, None] == labels[rows][blank]))
        yield rows, totals


def _by_tiles(X: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> Sums:
    kernel, (n, d) = _kernels.silhouette, X.shape
    order, bounds = labels.argsort(kind="stable"), np.append(0, sizes.cumsum(dtype=np.int64))
    padded = np.resize(order, n + -n % kernel.BLOCK_WIDTH).reshape(-1, kernel.BLOCK_WIDTH)
    blocks, scale = np.empty((len(padded), d, kernel.BLOCK_WIDTH)), distances.scale_of(X)
    for part in chunks(len(padded), 1000 * blocks[0].size):
        np.multiply(X[padded[part]].swapaxes(1, 2), scale, out=blocks[part], dtype=np.float64)
    length = min(kernel.LARGEST_TILE, max(64, _tuning.TILE_VALUES // d))
    tiles, labels = _tiles(bounds, length), labels[order].astype(np.int32)
    (running, own), nearest = np.zeros((2, n)), np.full(n, np.inf)
    scratch = np.empty((len(tiles), length))
    for tile in range(len(tiles) - 1):
        top, bottom = tiles[tile : tile + 2].tolist()
        n_threads = threads_for((bottom - top) * (n - top) * (8 + d) // 8)
        kernel.meet_later_tiles(
            blocks, labels, bounds, tiles[tile:], running, own, nearest, scratch, n_threads
        )
        # Early tiles have more pairs left, so progress counts those.
        advance((n - top) ** 2 // n - (n - bottom) ** 2 // n)
    sums = np.empty((2, n))
    sums[:, order] = own, nearest
    return sums[0], sums[1]


def _tiles(bounds: np.ndarray, length: int) -> np.ndarray:
    """Cut into runs of as many whole clusters as fit, and a longer cluster into even pieces."""
    cuts, cluster = [0], 0
    while cluster < len(bounds) - 1:
        start = cuts[-1]
        cluster = max(cluster + 1, int(bounds.searchsorted(start + length, "right")) - 1)
        size = int(bounds[cluster]) - start
        pieces = -(-size // length)
        cuts += [start + size * (piece + 1) // pieces for piece in range(pieces)]
    return np.array(cuts, np.int64)
