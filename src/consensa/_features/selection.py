"""Choose k from features: resample them, and test them against data without clusters."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import _tuning
from .._blas import serial_blas
from .._checks import check_fraction, is_integer, one_of, positive_int, seed_from, warn
from .._data import distances
from .._data.matrices import as_features, as_numbers, default_representation, is_anndata, row_names
from .._model.prototypes import feature_names
from .._threads import max_threads, thread_limit
from .choice import choose
from .classifier import classifier
from .evidence import gather
from .levels import consensus_at
from .members import as_counts, is_pairwise
from .resampling import CLUSTERERS, Resampling
from .selection_result import KSelection


def select_k(
    X: Any,
    ks: Any = range(2, 9),
    clusterer: Any = None,
    *,
    distance: str = "euclidean",
    n_resamples: int | None = None,
    sample_fraction: float = 0.8,
    feature_fraction: float = 1.0,
    n_references: int = 100,
    alpha: float = 0.01,
    representation: str | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> KSelection:
    """Find the number of clusters, or that there are none.

    A k is significant if its clusters are tighter than those of reference data with the same
    covariance, allowing for the several k tried. Of those, `best_k` is the one that is both tight
    and stable under resampling. If none is significant, it is 1, with a warning.

    Parameters
    ----------
    X : array, sparse matrix, data frame or AnnData of shape (n_samples, n_features)
    ks : sequence of int, default 2 to 8
    clusterer : {"kmeans", "pam", "hierarchical"}, estimator, function or list of them, optional
        k-means by default. "pam" needs the `pam` extra, and "hierarchical" is average linkage.
        Any other is as for `make_ensemble`, and must take a number of clusters.
    distance : str, default "euclidean"
        For a named clusterer: "pearson", "spearman", or a metric of SciPy's `cdist`.
    n_resamples : int, optional
        By default 30, but 100 for a named clusterer on up to 300 samples.
    sample_fraction : float, default 0.8
    feature_fraction : float, default 1.0
    n_references : int, default 100
        The test takes at least 100, but stops once it is plain that no k is significant. Up to
        four are also resampled, for `reference_band`. With 0, every k counts as significant.
    alpha : float, default 0.01
        The greatest p-value that is significant.
    representation : str, optional
        Of an AnnData: "X", or a key of `obsm` or `layers`. By default "X_pca", or else "X".
    random_state, n_jobs, progress
        As for `make_ensemble`. A named clusterer uses all cores by default.

    Returns
    -------
    KSelection

    References
    ----------
    Monti, Tamayo, Mesirov and Golub (2003). Consensus clustering. Machine Learning 52.

    John et al. (2020). M3C: Monte Carlo reference-based consensus clustering. Sci. Rep. 10.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(90, 2)) + np.eye(3, 2).repeat(30, axis=0) * 20
    >>> selection = cs.select_k(X, [2, 3, 4])
    >>> selection.best_k, round(selection.p_values[3], 2)
    (3, 0.01)
    """
    if is_anndata(X) and representation is None:
        representation = default_representation(X)
    index, names, seed = row_names(X), feature_names(X, representation), seed_from(random_state)
    X, ks = as_features(X, representation), sorted(set(as_counts(ks, "ks")) - {1})
    clusterer = "kmeans" if clusterer is None else clusterer
    if n_resamples is None:
        is_cheap = isinstance(clusterer, str) and X.shape[0] <= _tuning.COHORT_SAMPLES
        n_resamples = _tuning.COHORT_RESAMPLES if is_cheap else _tuning.RESAMPLES
    resampling = Resampling(
        ks,
        clusterer,
        one_of(distance, distances.NAMES, "distance"),
        positive_int(n_resamples, "n_resamples"),
        check_fraction(sample_fraction, "sample_fraction"),
        check_fraction(feature_fraction, "feature_fraction"),
        n_jobs,
    )
    _check_settings(resampling, n_references, alpha)
    if not ks or ks[-1] > round(X.shape[0] * sample_fraction):
        raise ValueError("ks must have a k above 1, and none above the samples in a resample.")
    # The user's own clusterer may deal with text or NaN, though the references cannot.
    if resampling.is_named:
        X = as_numbers(X)
    elif n_references:
        as_numbers(X)

    with thread_limit(_n_threads(n_jobs)), serial_blas(_tuning.MODEST_BLAS_WORK.start):
        evidence = gather(X, resampling, n_references, alpha, seed, progress)
    best_k, good_ks = choose(evidence, by_gap=resampling.is_named and n_references > 0)
    ensembles = evidence.ensembles
    for ensemble in ensembles:
        ensemble.index = index
    if best_k > 1:
        labels = consensus_at(ensembles[ks.index(best_k)], best_k, seed).labels
    else:
        labels = np.zeros(X.shape[0], np.int32)
        warn(
            f"No k from {ks[0]} to {ks[-1]} is significant at alpha={alpha}, so best_k is 1 and "
            "all labels are 0. The labels for each k are in labels_by_k."
        )
    model = classifier(X, labels, resampling)

    def by_k(values: Any) -> dict[int, Any]:
        return dict(zip(ks, values, strict=True))

    return KSelection(
        best_k=best_k, good_ks=good_ks, labels=labels, index=index,
        p_values=by_k(evidence.p_values.tolist()), significant=by_k(evidence.significant.tolist()),
        gap=by_k(evidence.gaps.tolist()), reference_band=by_k(map(tuple, evidence.band.tolist())),
        ensembles=by_k(ensembles), cdf=by_k(evidence.cdfs), _seed=seed,
        _model=model and replace(model, feature_names=names, representation=representation),
    )  # fmt: skip


def _check_settings(resampling: Resampling, n_references: Any, alpha: float) -> None:
    if resampling.is_named:
        one_of(resampling.clusterer, CLUSTERERS, "clusterer")
    elif resampling.distance != "euclidean":
        raise ValueError("distance goes with a named clusterer: give your own its metric yourself.")
    if not is_integer(n_references) or n_references < 0:
        raise ValueError(f"n_references must be an integer from 0, not {n_references!r}.")
    if n_references and is_pairwise(resampling.clusterer):
        raise ValueError("Precomputed distances have no reference data: pass n_references=0.")
    least = 1 / (1 + max(n_references, _tuning.LEAST_REFERENCES))
    if not least <= alpha < 1:
        raise ValueError(
            f"alpha must be below 1, and at least {least:.4g} unless n_references is raised, not "
            f"{alpha!r}."
        )


def _n_threads(n_jobs: Any) -> int | None:
    """As in joblib, -1 is all the cores."""
    if is_integer(n_jobs) and n_jobs < 0:
        return max(1, max_threads() + 1 + n_jobs)
    return None if n_jobs is None else positive_int(n_jobs, "n_jobs")
