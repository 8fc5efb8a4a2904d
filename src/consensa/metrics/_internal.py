"""Scores of a clustering against its features."""

from typing import Any

import numpy as np

from .._scores.scatter import Scatter, davies_bouldin


def davies_bouldin_score(X: Any, labels: Any) -> float:
    """The mean, over clusters, of the worst ratio of two clusters' spread to their distance.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
    labels : array-like of shape (n_samples,)
        From 2 to n_samples - 1 clusters.

    Returns
    -------
    float
        From 0; lower is better. Infinite if two centroids coincide.

    Examples
    --------
    >>> cs.metrics.davies_bouldin_score([[0], [1], [4], [5]], [0, 0, 1, 1])
    0.25
    """
    return davies_bouldin(X, labels)


def calinski_harabasz_score(X: Any, labels: Any) -> float:
    """The variance between clusters over the variance within them.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
    labels : array-like of shape (n_samples,)
        From 2 to n_samples - 1 clusters.

    Returns
    -------
    float
        From 0; higher is better. 1 if there is no variance within, as in scikit-learn.

    Examples
    --------
    >>> cs.metrics.calinski_harabasz_score([[0], [1], [4], [5]], [0, 0, 1, 1])
    32.0
    """
    clusters = Scatter(X, labels)
    sizes, within = clusters.sizes, clusters.spread(squared=True).sum()
    offsets = clusters.centres - np.average(clusters.centres, axis=0, weights=sizes)
    between, n, k = (sizes * (offsets**2).sum(axis=1)).sum(), sizes.sum(), len(sizes)
    return float(between * (n - k) / (within * (k - 1))) if within else 1.0
