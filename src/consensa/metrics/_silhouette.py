"""The silhouette, with scikit-learn's signatures."""

from typing import Any

import numpy as np

from .._checks import positive_int, seed_from
from .._data.factorize import factorize
from .._data.matrices import as_numbers, take
from .._data.names import positions
from .._scores import distances
from .._scores.joining import check_cluster_count, labelled_rows
from .._scores.silhouette import silhouettes


def silhouette_samples(
    X: Any, labels: Any, *, metric: Any = "euclidean", **kwds: Any
) -> np.ndarray:
    """How much nearer each sample is to its own cluster than to the nearest other.

    That is (b - a) / max(a, b), for its mean distances a and b to the two. Memory is linear in
    n_samples, and for "cosine" and "sqeuclidean" so is time.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        For "precomputed", distances of shape (n_samples, n_samples).
    labels : array-like of shape (n_samples,)
        From 2 to n_samples - 1 clusters.
    metric : str or callable, default "euclidean"
        Any of scikit-learn's or SciPy's, or "precomputed".
    **kwds
        Passed to the metric.

    Returns
    -------
    ndarray of shape (n_samples,)
        From -1 to 1, in the order of X; 0 for a sample that is alone in its cluster.

    References
    ----------
    Rousseeuw (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster
    analysis.

    Examples
    --------
    >>> cs.metrics.silhouette_samples([[0], [1], [4], [5]], [0, 0, 1, 1]).round(3)
    array([0.778, 0.714, 0.714, 0.778])
    """
    return _scored(*_read(X, labels, metric), metric, kwds)


def silhouette_score(
    X: Any,
    labels: Any,
    *,
    metric: Any = "euclidean",
    sample_size: int | None = None,
    random_state: Any = None,
    **kwds: Any,
) -> float:
    """The mean of `silhouette_samples`.

    Parameters
    ----------
    X, labels, metric, **kwds
        As for `silhouette_samples`.
    sample_size : int, optional
        Score only this many random samples; a seed draws the same ones as in scikit-learn.
    random_state : int, NumPy generator or None

    Returns
    -------
    float
        From -1 to 1; higher is better.

    Examples
    --------
    >>> round(cs.metrics.silhouette_score([[0], [1], [4], [5]], [0, 0, 1, 1]), 3)
    0.746
    """
    X, numbers = _read(X, labels, metric)
    if sample_size is not None:
        size = positive_int(sample_size, "sample_size")
        rows = _generator(random_state).permutation(len(numbers))[:size]
        X = X[np.ix_(rows, rows)] if metric == "precomputed" else X[rows]
        numbers, _ = factorize(numbers[rows], None, "labels")
    return float(_scored(X, numbers, metric, kwds).mean())


def _generator(random_state: Any) -> Any:
    if random_state is None:
        return np.random  # as in scikit-learn, where np.random.seed fixes the sample
    if isinstance(random_state, np.random.RandomState):
        return random_state
    return np.random.RandomState(seed_from(random_state))


def _read(X: Any, labels: Any, metric: Any) -> tuple[Any, np.ndarray]:
    if not (isinstance(metric, str) or callable(metric)):
        raise TypeError(f"metric must be a name or a function, not {metric!r}.")
    if metric == "precomputed" and hasattr(X, "iloc") and set(X.columns) == set(X.index):
        places = positions(X.columns, X.index, "X")
        X = X if places is None else take(X, places, axis=1)
    X, numbers, kept = labelled_rows(X, labels)
    X = np.asarray(X, np.float64) if metric == "nan_euclidean" else as_numbers(X)
    if metric == "precomputed":
        X = X if kept is None else take(X, kept, axis=1)
        distances.check_precomputed(X)
    return X, numbers


def _scored(X: Any, numbers: np.ndarray, metric: Any, kwds: dict[str, Any]) -> np.ndarray:
    check_cluster_count(numbers.max() + 1, len(numbers))
    # These two only steer scikit-learn's own blocks.
    options = {key: kwds[key] for key in kwds if key not in ("n_jobs", "working_memory")}
    metric = distances.ALIASES.get(metric, metric) if isinstance(metric, str) else metric
    if metric == "euclidean" and options.pop("squared", False):
        metric = "sqeuclidean"
    return silhouettes(X, numbers, metric, options)
