"""Scores that have a value for each sample."""

from typing import Any

import numpy as np

from .._data.labellings import listed
from .._scores.coassociation import consensus_by_item
from .._scores.crosstab import check_lengths, without_marks
from .._scores.elements import similarity_by_sample
from .._scores.joining import joined, sample_weights
from .._scores.members import in_order_of, numbered_on
from ._external import counts_unlabelled
from ._members import as_ensemble, is_ensemble


def element_centric(
    a: Any,
    b: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> np.ndarray:
    """For each sample, the overlap of its two clusters over the size of the larger.

    Parameters
    ----------
    a : labelling of n_samples
    b : labelling of n_samples, or an ensemble
        Each member is scored on the samples that both it and `a` label, and each sample takes the
        weighted mean of the members that label it.
    weights, sample_axis, missing_label
        As for `Ensemble`.
    missing, sample_weight
        As for `external_scores`, with `a` as the truth. `missing` is for one labelling only.

    Returns
    -------
    ndarray of shape (n_samples,)
        From 0 to 1, in the order of `a`; NaN for a sample that is left out.

    References
    ----------
    Gates, Wood, Hetrick and Ahn (2019). Element-centric clustering comparison unifies overlaps
    and hierarchy.

    Examples
    --------
    >>> cs.metrics.element_centric([0, 0, 1, 1], [0, 0, 1, 2])
    array([1. , 1. , 0.5, 0.5])
    """
    a, alone = listed(a), counts_unlabelled(missing)
    if not is_ensemble(b, weights):
        pair = joined(a, b, ("a", "b"))
        x, y = without_marks(pair.a, missing_label, "a"), without_marks(pair.b, missing_label, "b")
        check_lengths(len(x), len(y), ("a", "b"))
        return similarity_by_sample(x, y, _weights(sample_weight, len(x), pair.names), alone)
    ensemble = as_ensemble(b, weights, sample_axis, missing_label)
    x = np.asarray(numbered_on(ensemble, a)[0])
    sizes, (total, voted) = _weights(sample_weight, len(x), ensemble.index), np.zeros((2, len(x)))
    for member, weight in enumerate(ensemble.weights / ensemble.weights.max()):
        scores = similarity_by_sample(x, ensemble.member(member), sizes, False)
        voted += weight * ~np.isnan(scores)
        total += weight * np.fmax(scores, 0)
    means = np.divide(total, voted, out=np.full(len(x), np.nan), where=voted > 0)
    return in_order_of(a, ensemble, means)


def _weights(sample_weight: Any, n_samples: int, names: Any) -> np.ndarray | None:
    return None if sample_weight is None else sample_weights(sample_weight, n_samples, names)


def item_consensus(
    labels: Any,
    ensemble: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
) -> np.ndarray:
    """How often the members put each sample with the other samples of each cluster.

    Parameters
    ----------
    labels : labelling of n_samples
    ensemble : Ensemble, or anything that one takes
    weights, sample_axis, missing_label
        As for `Ensemble`.

    Returns
    -------
    ndarray of shape (n_samples, n_clusters)
        From 0 to 1, with rows in the order of `labels` and clusters in sorted order. Where no
        member labels such a pair, 1 for the sample's own cluster and 0 for another.

    References
    ----------
    Monti, Tamayo, Mesirov and Golub (2003). Consensus clustering.

    Examples
    --------
    >>> cs.metrics.item_consensus([0, 0, 1, 1], [[0, 0, 1, 1], [0, 1, 1, 1]])[:2]
    array([[0.5, 0. ],
           [0.5, 0.5]])
    """
    return consensus_by_item(
        listed(labels), as_ensemble(ensemble, weights, sample_axis, missing_label)
    )
