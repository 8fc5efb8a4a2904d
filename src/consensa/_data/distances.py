"""Distances between samples, by name."""

from typing import Any

import numpy as np

from .._blas import gram
from .._checks import check_memory
from .matrices import is_sparse

# Each is a squared Euclidean distance between coordinates, but for a constant factor.
SQUARED = ("sqeuclidean", "cosine", "correlation", "pearson", "spearman")
WITH_COORDINATES = ("euclidean", *SQUARED)
# Each is Euclidean after some transformation of the features.
EUCLIDEAN = (*WITH_COORDINATES, "minkowski", "seuclidean", "mahalanobis")
NAMES = (
    *EUCLIDEAN, "braycurtis", "canberra", "chebyshev", "cityblock", "dice", "hamming", "jaccard",
    "jensenshannon", "rogerstanimoto", "russellrao", "sokalsneath", "yule",
)  # fmt: skip


def dense(X: Any) -> np.ndarray:
    if is_sparse(X):
        check_memory(16 * X.shape[0] * X.shape[1], "A dense copy of X")
    return np.asarray(X.toarray() if is_sparse(X) else X, np.float64)


def coordinates(X: Any, distance: str) -> Any:
    """Points whose Euclidean distances are in the order of one that is `WITH_COORDINATES`."""
    if distance in ("euclidean", "sqeuclidean"):
        return X
    X = dense(X)
    if distance == "spearman":
        from scipy.stats import rankdata

        X = rankdata(X, axis=1)
    if len(flat := np.flatnonzero(((0 if distance == "cosine" else X[:, :1]) == X).all(axis=1))):
        raise ValueError(f"Row {flat[0]} of X is constant, so it has no {distance} distance.")
    X = X if distance == "cosine" else X - X.mean(axis=1, keepdims=True)
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def between(X: Any, fitted: Any, distance: str) -> np.ndarray:
    """SciPy's distances from the rows of X to those of `fitted`, which alone set any scale."""
    from scipy.spatial.distance import cdist

    X, fitted = dense(X), dense(fitted)
    scale = {}
    if distance == "seuclidean":
        variances = fitted.var(axis=0, ddof=1)
        scale["V"] = np.where(variances > 0, variances, 1)
    elif distance == "mahalanobis":
        if len(fitted) <= fitted.shape[1]:
            raise ValueError("The mahalanobis distance needs more samples than features.")
        scale["VI"] = np.linalg.pinv(np.atleast_2d(np.cov(fitted.T)))
    distances = cdist(X, fitted, distance, **scale)
    if not np.isfinite(distances).all():
        raise ValueError(f"The {distance} distance is undefined for some samples of X.")
    return distances


def squared_distances(X: Any, distance: str) -> np.ndarray:
    """The (n, n) squares of the distances, or those themselves if they are `SQUARED` already."""
    n = X.shape[0]
    check_memory(20 * n * n, f"The matrix of distances between {n:,} samples")
    if distance not in WITH_COORDINATES:
        squares = np.square(between(X, X, distance))
    else:
        points = coordinates(X, distance).astype(np.float64, copy=False)
        # Far from the origin, inner products would lose the differences.
        squares = (points @ points.T).toarray() if is_sparse(points) else gram(points - points[0])
        norms = squares.diagonal().copy()
        squares *= -2
        squares += norms
        squares += norms[:, None]
        np.maximum(squares, 0, out=squares)
    np.fill_diagonal(squares, 0)
    return squares
