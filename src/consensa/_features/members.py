"""Make an ensemble from features or a graph, by clustering many times."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from .. import _threads, _tuning
from .._checks import check_fraction, is_integer, one_of, positive_int, require, seed_from
from .._data.ensemble import Ensemble
from .._data.graphs import as_graph, is_graph
from .._data.matrices import as_features, row_names
from .._progress import advance, progress_bar
from .communities import leiden_runs
from .member import Member, is_estimator, is_pairwise, is_symmetric, k_parameter


@cache
def _thread_pools() -> Any:
    require("sklearn.cluster", "sklearn")
    return require("threadpoolctl", "sklearn").ThreadpoolController()


def one_thread() -> Any:
    """More threads would change a fit's rounding."""
    return _thread_pools().limit(limits=1)


def as_counts(ks: Any, name: str) -> list[int]:
    counts = [positive_int(k, name) for k in (ks if np.iterable(ks) else [ks])]
    if not counts:
        raise ValueError(f"{name} is empty.")
    return counts


def _subsets(given: Any, fraction: float, size: int, name: str, rng: Any) -> Iterator[Any]:
    check_fraction(fraction, f"{name}_fraction")
    if given is not None and (fraction < 1 or not len(given)):
        raise ValueError(f"{name}_subsets must not be empty, nor go with {name}_fraction.")
    while True:
        if given is None:
            count = max(1, round(fraction * size))
            yield None if count == size else np.sort(rng.permutation(size)[:count])
        else:
            try:
                yield from (np.arange(size)[np.asarray(subset)] for subset in given)
            except IndexError as error:
                raise ValueError(
                    f"{name}_subsets must hold positions or masks ({error})."
                ) from None


def plan_members(
    X: Any,
    clusterer: Any = None,
    *,
    n_members: int | None = None,
    n_clusters: Any = None,
    sample_fraction: float = 1.0,
    feature_fraction: float = 1.0,
    sample_subsets: Any = None,
    feature_subsets: Any = None,
    random_state: Any = 0,
) -> list[Member]:
    """Draw every member's settings up front, so that they do not depend on who runs it."""
    if clusterer is None:
        clusterer = require("sklearn.cluster", "sklearn").KMeans(n_init=1)
        n_clusters = default_counts(X.shape[0], 2) if n_clusters is None else n_clusters
    clusterers = list(clusterer) if isinstance(clusterer, list | tuple) else [clusterer]
    if not clusterers or not all(
        not isinstance(c, type) and (callable(c) or is_estimator(c)) for c in clusterers
    ):
        raise TypeError(
            "clusterer must be an estimator instance, a function, or a list of them, "
            f"not {clusterer!r}."
        )
    if n_clusters is not None and not any(map(k_parameter, clusterers)):
        raise ValueError(
            f"The clusterer {clusterer!r} has no parameter n_clusters, n_components or k, "
            "so its number of clusters cannot be set."
        )
    symmetric = not all(map(is_estimator, clusterers)) and is_symmetric(X)
    pairwise = [is_pairwise(c) or (symmetric and not is_estimator(c)) for c in clusterers]
    if is_pairwise(clusterers) and X.shape[0] != X.shape[1]:
        raise ValueError(f"A precomputed matrix must be square, but X has shape {X.shape}.")
    if any(pairwise) and (feature_fraction != 1 or feature_subsets is not None):
        raise ValueError("A graph or precomputed matrix has no features to draw: draw samples.")
    ks: list[Any] = [None] if n_clusters is None else as_counts(n_clusters, "n_clusters")
    if n_members is None:
        given = [
            len(subsets) for subsets in (sample_subsets, feature_subsets) if subsets is not None
        ]
        n_members = max(*given, len(clusterers)) if given else max(20, len(clusterers))
    rng = np.random.default_rng(seed_from(random_state))
    rows = _subsets(sample_subsets, sample_fraction, X.shape[0], "sample", rng)
    columns = _subsets(feature_subsets, feature_fraction, X.shape[1], "feature", rng)
    rounds = math.ceil(positive_int(n_members, "n_members") / len(clusterers))
    return [
        Member(
            clusterers[i % len(clusterers)],
            # Spread evenly over the counts, for each clusterer.
            ks[(2 * (i // len(clusterers)) + 1) * len(ks) // (2 * rounds)],
            int(rng.integers(2**31 - 1)),
            next(rows),
            next(columns),
            pairwise[i % len(clusterers)],
        )
        for i in range(n_members)
    ]


def default_counts(n_samples: int, k: int) -> range:
    """Members finer than the clusters sought can follow any shape."""
    return range(
        min(k, n_samples), min(max(min(math.isqrt(n_samples), 50), 3 * k // 2), n_samples) + 1
    )


def _fit(member: Member, X: Any, keep: bool) -> tuple[np.ndarray, Member | None]:
    with one_thread():
        labels, fitted = member.fit(X)
    return labels, fitted if keep else None


def fit_members(
    X: Any, members: list[Member], n_jobs: int | None, keep: bool = False, names: Any = None
) -> tuple[Ensemble, list[Any]]:
    """Return the ensemble and, if they are to be kept, the fitted members."""
    # Unlike joblib's own, this carries scikit-learn's configuration to the workers.
    tools = require("sklearn.utils.parallel", "sklearn")
    kmeans = require("sklearn.cluster", "sklearn").KMeans
    if n_jobs is not None and not is_integer(n_jobs):
        raise TypeError(f"n_jobs must be an integer or None, not {n_jobs!r}.")
    # k-means releases the GIL, so it needs no processes and no copies of X.
    threaded = all(type(member.clusterer) is kmeans for member in members)
    work = math.prod(X.shape) * max(member.k or 8 for member in members)
    if n_jobs is None and threaded and work > _tuning.KMEANS_WORK_FOR_THREADS:
        n_jobs = _threads.max_threads()
    parallel = tools.Parallel(n_jobs, prefer="threads" if threaded else None, return_as="generator")
    with one_thread():
        runs = parallel(tools.delayed(_fit)(member, X, keep) for member in members)
        return _gathered(runs, row_names(X) if names is None else names)


def _gathered(runs: Iterable[tuple[np.ndarray, Any]], names: Any) -> tuple[Ensemble, list[Any]]:
    labels, fitted = [], []
    for own, member in runs:
        labels.append(own)
        fitted.append(member)
        advance(1)
    return ensemble_of(np.transpose(labels), names), fitted


def ensemble_of(labels: np.ndarray, names: Any) -> Ensemble:
    """Of labels of shape (n_samples, n_members) that we made. Names that repeat name nothing."""
    names = names if getattr(names, "is_unique", True) else None
    return Ensemble(labels, id=names, sample_axis=0, missing_label=(-1,))


def make_ensemble(
    X: Any,
    clusterer: Any = None,
    *,
    n_members: int | None = None,
    n_clusters: Any = None,
    resolutions: Any = None,
    sample_fraction: float = 1.0,
    feature_fraction: float = 1.0,
    sample_subsets: Any = None,
    feature_subsets: Any = None,
    representation: str | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Ensemble:
    """Cluster features or a graph many times: over seeds, settings, samples and features.

    Parameters
    ----------
    X : array, sparse matrix, data frame, AnnData or graph
        Features of shape (n_samples, n_features), a precomputed square matrix, or a graph in any
        form that `consensus` takes.
    clusterer : estimator, function, list of them, or "leiden", optional
        Used in turn. By default k-means, and "leiden" for an igraph or NetworkX graph. A function
        takes X (of a graph, its sparse matrix) and returns labels, and gets `random_state` (or
        `seed`) and `n_clusters` (or `k`) if it has such parameters.
    n_members : int, optional
        By default the number of subsets given; else 20, or one a clusterer or resolution if more.
    n_clusters : int or sequence of int, optional
        Spread evenly over the members that have such a setting. By default a clusterer keeps its
        own, and the default one runs from 2 to sqrt(n_samples), at most 50.
    resolutions : float or sequence of float, optional
        For "leiden", used in turn. By default five from 0.5 to 4.
    sample_fraction, feature_fraction : float, default 1.0
        Each member sees a random share. It has no vote on the samples left out. A graph or
        precomputed matrix is sampled on both axes.
    sample_subsets, feature_subsets : list of arrays of positions or masks, optional
        Given subsets, used in turn.
    representation : str, optional
        Which matrix of an AnnData, as for `auto`.
    random_state : int, NumPy generator or None, default 0
    n_jobs : int, optional
        As in joblib; it does not change the result. By default 1, but all cores for large k-means.
    progress : bool, optional
        Show progress; by default on a terminal, for long work.

    Returns
    -------
    Ensemble
        Of shape (n_samples, n_members).

    Examples
    --------
    >>> cs.make_ensemble([[0], [1], [8], [9]], n_clusters=2, n_members=3)
    Ensemble(4 samples, 3 members, 2 clusters each)
    """
    is_leiden = is_graph(X) if clusterer is None else isinstance(clusterer, str)
    if is_leiden or is_graph(X):
        X, names = as_graph(X, representation)
    else:
        X, names = as_features(X, representation), row_names(X)
    if is_leiden:
        one_of(clusterer or "leiden", ["leiden"], "A clusterer that is named")
        if n_clusters is not None:
            raise TypeError("Leiden takes resolutions, not n_clusters.")
        clusterer = leiden_runs(X, resolutions)
    elif resolutions is not None:
        raise TypeError('resolutions go only with the clusterer "leiden".')
    members = plan_members(
        X, clusterer, n_members=n_members, n_clusters=n_clusters, sample_fraction=sample_fraction,
        feature_fraction=feature_fraction, sample_subsets=sample_subsets,
        feature_subsets=feature_subsets, random_state=random_state,
    )  # fmt: skip
    with progress_bar(progress, "clustering", " members", len(members)):
        if is_leiden and n_jobs is None:
            # So that the graph extra alone will do.
            return _gathered((member.fit(X) for member in members), names)[0]
        return fit_members(X, members, n_jobs, names=names)[0]
