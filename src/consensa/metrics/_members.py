"""Scores of a labelling against an ensemble, and of the members against each other."""

from collections.abc import Iterator, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import check_memory
from .._data.block import Block
from .._data.cells import Cells, occupied_cells
from .._data.ensemble import Ensemble
from .._data.labellings import is_list_of_sets
from .._data.orientation import known_axis
from .._data.sources import Source
from .._scores import formulas
from .._scores.crosstab import pairs_of
from .._scores.members import agreement_by_cluster, member_tables, tables_of
from .._scores.named import by_member
from .._scores.tables import PairCounts, Tables


def as_ensemble(data: Any, weights: Any, sample_axis: int | None, missing_label: Any) -> Ensemble:
    # The labelling's length is checked against it, so a wrong orientation cannot slip by.
    axis = known_axis(data, sample_axis)
    return Ensemble(data, weights=weights, sample_axis=axis, missing_label=missing_label)


def is_ensemble(other: Any, weights: Any) -> bool:
    """Tell an ensemble from one labelling, which takes no weights."""
    if hasattr(other, "shape"):
        several = len(other.shape) == 2
    elif isinstance(other, list | tuple | Mapping):
        first = next(iter(other.values() if isinstance(other, Mapping) else other), None)
        holds_labels = np.iterable(first) or hasattr(first, "membership")
        several = holds_labels and not np.isscalar(first) and not is_list_of_sets(other)
    else:
        several = isinstance(other, str) or hasattr(other, "__fspath__") or hasattr(other, "schema")
    if weights is not None and not several:
        raise ValueError("weights are for the members of an ensemble, not for one labelling.")
    return several


def _mean(values: Any, weights: np.ndarray) -> float:
    if not weights.any():
        raise ValueError("No weighted member shares labelled samples with the labelling.")
    return float(np.average(np.asarray(values, np.float64), weights=weights / weights.max()))


def _of_pairs(
    formula: Any,
    labels: Any,
    other: Any,
    weights: Any,
    sample_axis: Any,
    missing_label: Any,
    sample_weight: Any,
) -> Any:
    if not is_ensemble(other, weights):
        return formula(pairs_of(labels, other, ("a", "b"), missing_label, sample_weight, False))
    ensemble = as_ensemble(other, weights, sample_axis, missing_label)
    tables = member_tables(labels, ensemble, sample_weight)
    # A member that shares no pair with the labelling says nothing about it.
    weights = ensemble.weights * ((sum(tables.pairs) if ensemble.n_samples > 1 else tables.n) > 0)
    values = formula(tables.pairs)
    if isinstance(values, PairCounts):
        return PairCounts(*(_mean(counts, weights) for counts in values))
    return _mean(values, weights)


def pair_counts(
    a: Any,
    b: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> PairCounts:
    """Count the n(n - 1) / 2 pairs of samples by whether each labelling joins them.

    Parameters
    ----------
    a : array-like of shape (n_samples,), or Consensus
    b : labels of shape (n_samples,), or an ensemble
    weights, sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    PairCounts
        n00 (apart in both), n01 (together in `b` only), n10 (in `a` only) and n11, as exact
        Python integers; against an ensemble, their weighted means.

    Examples
    --------
    >>> cs.metrics.pair_counts([0, 0, 1, 1], [0, 1, 1, 1])
    PairCounts(n00=2, n01=2, n10=1, n11=1)
    """
    return _of_pairs(PairCounts._make, a, b, weights, sample_axis, missing_label, sample_weight)


def rand_distance(
    labels: Any,
    other: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> float:
    """The share of pairs of samples that one side joins and the other parts.

    Parameters
    ----------
    labels : array-like of shape (n_samples,), or Consensus
    other : labels of shape (n_samples,), or an ensemble
        Each member is scored on the samples that both it and the labelling label, and the
        weighted mean is taken.
    weights, sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0, for equal partitions, to 1.

    Examples
    --------
    >>> round(cs.metrics.rand_distance([0, 0, 1, 1], [[0, 0, 1, 1], [0, 1, 1, 1], [0, 1, 0, 1]]), 4)
    0.3889
    """
    return _of_pairs(
        formulas.rand_distance, labels, other, weights, sample_axis, missing_label, sample_weight
    )


def symmetric_difference(
    labels: Any,
    other: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> int | float:
    """The number of pairs of samples that one side joins and the other parts.

    Parameters
    ----------
    labels : array-like of shape (n_samples,), or Consensus
    other : labels of shape (n_samples,), or an ensemble
        Each member is scored on the samples that both it and the labelling label, and the
        weighted mean is taken.
    weights, sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    int, or float for an ensemble

    Examples
    --------
    >>> cs.metrics.symmetric_difference([0, 0, 1, 1], [0, 1, 0, 1])
    4
    """
    return _of_pairs(
        formulas.symmetric_difference,
        labels,
        other,
        weights,
        sample_axis,
        missing_label,
        sample_weight,
    )


def anmi(
    labels: Any,
    ensemble: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> float:
    """Average normalised mutual information (Strehl and Ghosh 2002).

    The mean over members of I / sqrt(H1 H2), each on the samples that it labels and weighted by
    their number. A member counts 0 where either entropy is 0.

    Parameters
    ----------
    labels : array-like of shape (n_samples,), or Consensus
    ensemble : Ensemble, or anything that one takes
    weights, sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cs.metrics.anmi([0, 0, 1, 1], [[0, 0, 1, 1], [0, 1, 0, 1]])
    0.5
    """
    ensemble = as_ensemble(ensemble, weights, sample_axis, missing_label)
    tables = member_tables(labels, ensemble, sample_weight)
    scores = formulas.normalized_mutual_info(tables, "geometric") * (tables.information > 0)
    return _mean(scores, ensemble.weights / ensemble.weights.max() * tables.n)


def member_agreement(
    labels: Any,
    ensemble: Any,
    metric: Any = "adjusted_rand",
    *,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> np.ndarray:
    """Score a labelling against each member, in one pass.

    Parameters
    ----------
    labels : array-like of shape (n_samples,), or Consensus
    ensemble : Ensemble, or anything that one takes
    metric : str, default "adjusted_rand"
        Any key of `external_scores` but "coverage".
    sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    ndarray of shape (n_members,)
        metric(labels, member) on the samples that both label; NaN if there are none.
        A `MemberScores` if the members have names.

    Examples
    --------
    >>> members = [[0, 0, 1, 1], [0, 1, 1, 1]]
    >>> cs.metrics.member_agreement([0, 0, 1, 1], members, "rand_distance")
    array([0. , 0.5])
    """
    score = formulas.score_named(metric)
    ensemble = as_ensemble(ensemble, None, sample_axis, missing_label)
    tables = member_tables(labels, ensemble, sample_weight)
    return by_member(np.where(tables.n > 0, score(tables), np.nan), ensemble.member_names)


def cluster_agreement(
    labels: Any,
    ensemble: Any,
    *,
    weights: Any = None,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> np.ndarray:
    """How often the members keep the pairs inside each cluster together.

    Parameters
    ----------
    labels : array-like of shape (n_samples,), or Consensus
    ensemble : Ensemble, or anything that one takes
    weights, sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    ndarray of shape (n_clusters,)
        From 0 to 1, in the sorted order of the labels; 1 for a cluster without pairs.

    Examples
    --------
    >>> cs.metrics.cluster_agreement([0, 0, 1, 1], [[0, 0, 1, 1], [0, 1, 1, 1]])
    array([0.5, 1. ])
    """
    ensemble = as_ensemble(ensemble, weights, sample_axis, missing_label)
    return agreement_by_cluster(labels, ensemble, sample_weight)


def pairwise(
    ensemble: Any,
    metric: Any = "adjusted_rand",
    *,
    sample_axis: int | None = None,
    missing_label: Any = -1,
    sample_weight: Any = None,
) -> np.ndarray:
    """Score every member against every other.

    Parameters
    ----------
    ensemble : Ensemble, or anything that one takes
    metric : str, default "adjusted_rand"
        Any key of `external_scores` but "coverage".
    sample_axis, missing_label
        As for `Ensemble`.
    sample_weight
        As for `external_scores`.

    Returns
    -------
    ndarray of shape (n_members, n_members)
        Entry [i, j] is metric(member i, member j) on the samples that both label; NaN if there
        are none. A `MemberScores` if the members have names.

    Examples
    --------
    >>> cs.metrics.pairwise([[0, 0, 1, 1], [0, 1, 1, 1]], "rand").tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """
    score = formulas.score_named(metric)
    ensemble = Ensemble(ensemble, sample_axis=sample_axis, missing_label=missing_label)
    source = ensemble.source
    check_memory(8 * source.n_members**2, f"A table of {source.n_members:,} members by themselves")
    scores = np.empty((source.n_members, source.n_members))
    if sample_weight is None:
        every = _tables_by_member(source)
    else:
        sizes = enumerate(ensemble.n_clusters)
        every = (tables_of(ensemble.member(j), k, ensemble, sample_weight) for j, k in sizes)
    for row, tables in zip(scores, every, strict=True):
        row[:] = np.where(tables.n > 0, score(tables), np.nan)
    return by_member(scores, ensemble.member_names)


def _tables_by_member(source: Source) -> Iterator[Tables]:
    vocabulary = source.vocabulary
    dense = len(vocabulary) <= _tuning.MOST_DENSE_OVERLAPS
    shared = reduce(np.add, source.map(Block.overlaps)) if dense else None
    for member, k in enumerate(vocabulary.n_labels):
        if shared is None:
            cells = reduce(Cells.plus, source.map(partial(_cells_of_member, member=member)))
        else:
            cells = occupied_cells(shared[vocabulary.span(member)])
        yield Tables(cells, k, vocabulary.starts)


def _cells_of_member(block: Block, member: int) -> Cells:
    return block.count(block.member_labels(member), block.vocabulary.n_labels[member]).cells
