"""Distances between the rows of dense or sparse features, a block of rows at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import require
from .._data.matrices import dense, is_sparse
from .._threads import chunks, in_threads, threads_for

ALIASES = {"l2": "euclidean", "l1": "cityblock", "manhattan": "cityblock"}
ONLY_IN_SCIKIT_LEARN = ("haversine", "nan_euclidean")
_ON_BOOLEANS = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")


def dense_if_cheap(X: Any) -> Any:
    """Each row is allowed four values more than it stores, so that a narrow matrix is dense."""
    n, d = X.shape
    cheap = is_sparse(X) and n * d <= _tuning.DENSE_ENOUGH * (X.nnz + 4 * n)
    return X.toarray() if cheap else X


def squared_norms(X: Any) -> np.ndarray:
    if is_sparse(X):
        return X.power(2) @ np.ones(X.shape[1])
    return np.einsum("ij,ij->i", X, X)


def scale_of(X: Any) -> float:
    """A power of two, so an exact factor, after which squares neither overflow nor vanish."""
    values = X.data if is_sparse(X) else X
    largest = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    return 1.0 if 1e-50 < largest < 1e50 else 2.0 ** -max(int(np.frexp(largest)[1]), -1000)


def rescaled(X: Any) -> Any:
    """In float64, and safe to square. A sparse matrix is a copy, as SciPy tidies it in place."""
    scale = scale_of(X)
    X = X.astype(np.float64) if is_sparse(X) else np.require(X, np.float64, ["C", "A"])
    return X if scale == 1 else X * scale


def unit_rows(X: Any) -> tuple[Any, np.ndarray]:
    """Return the rows at length 1, and which of them are zero."""
    X = rescaled(X)
    norms = np.sqrt(squared_norms(X))
    norms[zero := norms == 0] = 1
    if not is_sparse(X):
        return X / norms[:, None], zero
    X.data /= norms.repeat(np.diff(X.indptr))
    return X, zero


class SparseSquares:
    """Squared distances to the rows of a CSR matrix."""

    def __init__(self, others: Any) -> None:
        self.others, self.norms = others, squared_norms(others)
        self.columns = dense_if_cheap(others.T.tocsr())

    def __call__(self, X: Any) -> np.ndarray:
        norms = squared_norms(X)[:, None] + self.norms
        squares = norms - 2 * dense(X @ self.columns)
        # Inner products lose the digits of near pairs, so those are taken from differences.
        rows, columns = np.nonzero(squares < _tuning.NEAR_PAIR * norms)
        for part in chunks(len(rows), 100 * int(np.diff(self.others.indptr).max() + 1)):
            near = rows[part], columns[part]
            squares[near] = squared_norms(X[near[0]] - self.others[near[1]])
        return squares


def in_blocks(X: Any, metric: Any, options: dict[str, Any]) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield some rows, and a fresh float64 array of their distances to all rows."""
    n, d = X.shape
    if metric == "precomputed":
        for rows in chunks(n, 100 * n):
            yield rows, np.array(dense(X[rows]), np.float64)
    elif metric == "euclidean" and not options:
        squares = SparseSquares(X := rescaled(X))
        for rows in chunks(n, 100 * n):
            yield rows, np.sqrt(squares(X[rows]))
    else:
        X = X.astype(bool if metric in _ON_BOOLEANS else np.float64, copy=False)
        between = _function(X, metric, options)
        for rows in chunks(n, 100 * max(n, d)):
            n_threads = 1 if callable(metric) else threads_for((rows.stop - rows.start) * n * d)
            parts = list(chunks(n, 100 * max(d, 1000)))
            to_part = partial(_to_part, between, dense(X[rows]), X, parts)
            yield rows, np.hstack(in_threads(to_part, range(len(parts)), n_threads))


def _to_part(between: Any, rows: np.ndarray, X: Any, parts: list[slice], part: int) -> np.ndarray:
    return between(rows, dense(X[parts[part]]))


def _function(X: Any, metric: Any, options: dict[str, Any]) -> Any:
    from scipy.spatial.distance import cdist

    if metric in ONLY_IN_SCIKIT_LEARN:
        return partial(
            require("sklearn.metrics", "sklearn").pairwise_distances, metric=metric, **options
        )
    # SciPy would estimate these anew from each block.
    if metric == "seuclidean" and "V" not in options:
        options = options | {"V": dense(X).var(axis=0, ddof=1)}
    if metric == "mahalanobis" and "VI" not in options:
        options = options | {"VI": np.linalg.inv(np.atleast_2d(np.cov(dense(X).T)))}
    return partial(cdist, metric=metric, **options)


def check_precomputed(X: Any) -> None:
    if X.shape[0] != X.shape[1]:
        raise ValueError(f"Precomputed distances must be square, but X has shape {X.shape}.")
    if np.abs(X.diagonal()).max() > (100 * np.finfo(X.dtype).eps if X.dtype.kind == "f" else 0):
        raise ValueError(
            "The precomputed distance matrix contains non-zero elements on the diagonal. "
            "Use np.fill_diagonal(X, 0)."
        )
    if X.min() < 0:
        raise ValueError("Negative values in X: precomputed distances must not be negative.")
