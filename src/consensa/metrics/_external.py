"""Scores of two labellings that leave out samples without a label, and join Series by index."""

from collections.abc import Iterable
from typing import Any

from .._data.factorize import as_missing_label
from .._data.forms import is_series, join_by_index
from .._scores import formulas
from .._scores.crosstab import crosstab
from .._scores.tables import Tables


def joined(a: Any, b: Any) -> Any:
    return join_by_index([a, b])[0] if is_series(a) and is_series(b) else (a, b)


def _table(a: Any, b: Any, missing_label: Any) -> Tables:
    a, b = joined(a, b)
    found = crosstab(a, b, ("the first labelling", "the second labelling"))
    table = found.table(as_missing_label(missing_label))
    if not table.n[0] and (found.n_missing or len(found.cells.values)):
        raise ValueError("No sample has a label on both sides, so there is nothing to score.")
    return table


def purity(labels_true: Any, labels_pred: Any, *, missing_label: Any = -1) -> float:
    """The share of samples that are of their cluster's largest class.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    missing_label : label or None, default -1
        Samples with this label, NaN or None on either side are left out.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cs.metrics.purity([0, 0, 1, 1], [0, 0, 0, 1])
    0.75
    """
    return float(formulas.SCORES["purity"](_table(labels_true, labels_pred, missing_label))[0])


def matched_accuracy(labels_true: Any, labels_pred: Any, *, missing_label: Any = -1) -> float:
    """The share of samples labelled right under the best one-to-one matching of labels.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    missing_label : label or None, default -1
        Samples with this label, NaN or None on either side are left out.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cs.metrics.matched_accuracy([0, 0, 1, 1], [0, 1, 2, 2])
    0.75
    """
    return float(
        formulas.SCORES["matched_accuracy"](_table(labels_true, labels_pred, missing_label))[0]
    )


def variation_of_information(a: Any, b: Any, *, missing_label: Any = -1) -> float:
    """H(a | b) + H(b | a) in nats, a metric on partitions.

    Parameters
    ----------
    a, b : array-like of shape (n_samples,)
    missing_label : label or None, default -1
        Samples with this label, NaN or None on either side are left out.

    Returns
    -------
    float
        From 0, for equal partitions, to log(n_samples).

    Examples
    --------
    >>> round(cs.metrics.variation_of_information([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.3466
    """
    return float(formulas.SCORES["variation_of_information"](_table(a, b, missing_label))[0])


def pair_jaccard(a: Any, b: Any, *, missing_label: Any = -1) -> float:
    """Pairs together in both labellings, over pairs together in either.

    Parameters
    ----------
    a, b : array-like of shape (n_samples,)
    missing_label : label or None, default -1
        Samples with this label, NaN or None on either side are left out.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cs.metrics.pair_jaccard([0, 0, 1, 1], [0, 0, 1, 2])
    0.5
    """
    return float(formulas.SCORES["pair_jaccard"](_table(a, b, missing_label))[0])


def external_scores(
    labels_true: Any,
    labels_pred: Any,
    *,
    names: Iterable[str] | None = None,
    missing_label: Any = -1,
) -> dict[str, float]:
    """Every score of two labellings, from one pass over them.

    Parameters
    ----------
    labels_true, labels_pred : array-like of shape (n_samples,)
    names : iterable of str, optional
        Only these scores.
    missing_label : label or None, default -1
        Samples with this label, NaN or None on either side are left out.
        That holds for all the scores here; pass None for scikit-learn's rule.

    Returns
    -------
    dict of float
        By the function's name, less any "_score".

    Examples
    --------
    >>> cs.metrics.external_scores([0, 0, 1, 1], [0, 0, 1, 2])["purity"]
    1.0
    """
    table = _table(labels_true, labels_pred, missing_label)
    return {name: float(formulas.score_named(name)(table)[0]) for name in names or formulas.SCORES}
