"""The scores that scikit-learn has, under its names and rules: -1 is a label like any other."""

from typing import Any

import numpy as np

from .._checks import one_of
from .._data.cells import Cells, occupied_cells
from .._scores import formulas
from .._scores.crosstab import strict_crosstab, strict_pairs
from .._scores.tables import one_table


def rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The share of pairs of samples on which two labellings agree.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.rand_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8333
    """
    return formulas.rand(strict_pairs(labels_true, labels_pred))


def adjusted_rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The Rand index, corrected for chance.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    float
        From -0.5 to 1; 0 is expected of random labels.

    Examples
    --------
    >>> round(cs.metrics.adjusted_rand_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.5714
    """
    return formulas.adjusted_rand(strict_pairs(labels_true, labels_pred))


def fowlkes_mallows_score(labels_true: Any, labels_pred: Any) -> float:
    """The geometric mean of precision and recall over pairs of samples.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.fowlkes_mallows_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.7071
    """
    return formulas.fowlkes_mallows(strict_pairs(labels_true, labels_pred))


def pair_confusion_matrix(labels_true: Any, labels_pred: Any) -> np.ndarray:
    """Count ordered pairs of samples by whether each labelling joins them.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    ndarray of shape (2, 2)
        Twice [[n00, n01], [n10, n11]].

    Examples
    --------
    >>> cs.metrics.pair_confusion_matrix([0, 0, 1, 1], [0, 0, 1, 2]).tolist()
    [[8, 0], [2, 2]]
    """
    return np.array(
        [2 * count for count in strict_pairs(labels_true, labels_pred)], np.int64
    ).reshape(2, 2)


def contingency_matrix(
    labels_true: Any,
    labels_pred: Any,
    *,
    eps: float | None = None,
    sparse: bool = False,
    dtype: Any = np.int64,
) -> Any:
    """Count the samples of each class in each cluster, both in sorted order.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    eps : float, optional
        Added to every cell.
    sparse : bool, default False
    dtype : dtype, default int64

    Returns
    -------
    ndarray or CSR matrix of shape (n_classes, n_clusters)

    Examples
    --------
    >>> cs.metrics.contingency_matrix([0, 0, 1, 1], [0, 0, 1, 2]).tolist()
    [[2, 0, 0], [0, 1, 1]]
    """
    if eps is not None and (sparse or not eps >= 0):
        raise ValueError("eps must not be negative, and cannot be set when sparse=True.")
    (rows, columns, counts), classes, clusters, _ = strict_crosstab(labels_true, labels_pred)
    (rows, height), (columns, width) = _sorted(rows, classes), _sorted(columns, clusters)
    if sparse:
        from scipy.sparse import csr_matrix

        return csr_matrix((counts, (rows, columns)), shape=(height, width), dtype=dtype)
    table = np.zeros((height, width), dtype)
    table[rows, columns] = counts
    return table if eps is None else table + eps


def _sorted(places: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, int]:
    used = np.unique(places)
    ranks = np.empty(len(names), np.int64)
    ranks[used[names[used].argsort()]] = np.arange(len(used))
    return ranks[places], len(used)


def mutual_info_score(labels_true: Any, labels_pred: Any, *, contingency: Any = None) -> float:
    """The mutual information of two labellings, in nats.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    contingency : array or sparse matrix of shape (n_classes, n_clusters), optional
        Used in place of the labels.

    Returns
    -------
    float
        From 0 to the smaller entropy.

    Examples
    --------
    >>> round(cs.metrics.mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.6931
    """
    if contingency is None:
        return float(strict_crosstab(labels_true, labels_pred).table().information[0])
    if hasattr(contingency, "tocoo"):
        table = contingency.tocsr().tocoo()
        cells = Cells(table.row, table.col, table.data).where(table.data != 0)
    else:
        table = np.asarray(contingency)
        if table.ndim != 2 or not table.size:
            raise ValueError(f"contingency must be 2D and not empty, not of shape {table.shape}.")
        cells = occupied_cells(table)
    if not (np.isfinite(cells.values) & (cells.values > 0)).all():
        raise ValueError("contingency must hold finite counts that are not negative.")
    cells = cells.with_values(cells.values.astype(np.float64))
    return float(one_table(cells, *table.shape).information[0])


def normalized_mutual_info_score(
    labels_true: Any, labels_pred: Any, *, average_method: str = "arithmetic"
) -> float:
    """Mutual information over the mean of the two entropies.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    average_method : {"min", "geometric", "arithmetic", "max"}, default "arithmetic"
        The mean of the two entropies to divide by.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.normalized_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8
    """
    average = one_of(average_method, formulas.AVERAGES, "average_method")
    table = strict_crosstab(labels_true, labels_pred).table()
    return float(formulas.normalized_mutual_info(table, average)[0])


def adjusted_mutual_info_score(
    labels_true: Any, labels_pred: Any, *, average_method: str = "arithmetic"
) -> float:
    """Normalised mutual information, corrected exactly for chance.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    average_method : {"min", "geometric", "arithmetic", "max"}, default "arithmetic"
        The mean of the two entropies to divide by.

    Returns
    -------
    float
        At most 1; 0 is expected of random labels.

    Examples
    --------
    >>> round(cs.metrics.adjusted_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.5714
    """
    average = one_of(average_method, formulas.AVERAGES, "average_method")
    table = strict_crosstab(labels_true, labels_pred).table()
    return float(formulas.adjusted_mutual_info(table, average)[0])


def homogeneity_completeness_v_measure(
    labels_true: Any, labels_pred: Any, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """Homogeneity, completeness and their weighted harmonic mean, from one table.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    beta : float, default 1.0
        The weight of completeness against homogeneity.

    Returns
    -------
    tuple of 3 floats
        Each from 0 to 1.

    Examples
    --------
    >>> cs.metrics.homogeneity_completeness_v_measure([0, 0, 1, 1], [0, 0, 0, 0])
    (0.0, 1.0, 0.0)
    """
    if not 0 <= beta < np.inf:
        raise ValueError(f"beta must be finite and not negative, not {beta!r}.")
    table = strict_crosstab(labels_true, labels_pred).table()
    return (
        float(formulas.homogeneity(table)[0]),
        float(formulas.completeness(table)[0]),
        float(formulas.v_measure(table, beta)[0]),
    )


def homogeneity_score(labels_true: Any, labels_pred: Any) -> float:
    """How far each cluster holds a single class.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.homogeneity_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    1.0
    """
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[0]


def completeness_score(labels_true: Any, labels_pred: Any) -> float:
    """How far each class lies in a single cluster.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.completeness_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.6667
    """
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[1]


def v_measure_score(labels_true: Any, labels_pred: Any, *, beta: float = 1.0) -> float:
    """The weighted harmonic mean of homogeneity and completeness.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    beta : float, default 1.0
        The weight of completeness against homogeneity.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(cs.metrics.v_measure_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8
    """
    return homogeneity_completeness_v_measure(labels_true, labels_pred, beta=beta)[2]
