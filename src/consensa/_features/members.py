"""Make an ensemble from features, by clustering them many times."""

import inspect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from .. import _threads, _tuning
from .._checks import is_integer, positive_int, require, seed_from
from .._data.ensemble import Ensemble, numbered_labels
from .._data.matrices import as_features, take
from .._progress import advance, progress_bar


@dataclass
class Member:
    """One run of a clusterer, on some rows and columns; None means all."""

    clusterer: Any
    k: int | None
    seed: int
    rows: np.ndarray | None = None
    columns: np.ndarray | None = None

    def fit(self, X: Any, keep: bool) -> tuple[np.ndarray, "Member | None"]:
        with _thread_pools().limit(limits=1):
            labels, self.clusterer = self._labels(self._part(X))
        n = X.shape[0] if self.rows is None else len(self.rows)
        if not (isinstance(labels, np.ndarray) and labels.dtype.kind == "i" and len(labels) == n):
            labels, _ = numbered_labels(labels, n, None, -1, "The clusterer's result")
            self.clusterer = None
        if self.rows is not None:
            labels, own = np.full(X.shape[0], -1, labels.dtype), labels
            labels[self.rows] = own
        return labels, self if keep else None

    def predict(self, X: Any) -> np.ndarray:
        return self.clusterer.predict(X if self.columns is None else take(X, self.columns, 1))

    def _part(self, X: Any) -> Any:
        if self.rows is not None:
            X = take(X, self.rows, 0)
            X = take(X, self.rows, 1) if is_pairwise(self.clusterer) else X
        return X if self.columns is None else take(X, self.columns, 1)

    def _labels(self, X: Any) -> tuple[Any, Any]:
        if not hasattr(self.clusterer, "fit") and not hasattr(self.clusterer, "fit_predict"):
            names = inspect.signature(self.clusterer).parameters
            arguments = self._arguments(names, ("random_state", "seed"), ("n_clusters", "k"))
            return self.clusterer(X, **arguments), None
        from sklearn.base import clone

        model = clone(self.clusterer, safe=False)
        if hasattr(model, "get_params"):
            names = model.get_params()
            model.set_params(**self._arguments(names, ("random_state",), _K_PARAMETERS))
        else:
            vars(model).update(self._arguments(vars(model), ("random_state",), _K_PARAMETERS))
        if hasattr(model, "fit_predict"):
            return model.fit_predict(X), model
        model.fit(X)
        return model.labels_ if hasattr(model, "labels_") else model.predict(X), model

    def _arguments(self, names: Any, seeds: Sequence[str], counts: Sequence[str]) -> dict[str, int]:
        arguments = {name: self.seed for name in names if name.rpartition("__")[2] in seeds}
        if self.k is None:
            return arguments
        # In a pipeline, only the last step's count is a number of clusters.
        steps = getattr(self.clusterer, "steps", None)
        prefix = f"{steps[-1][0]}__" if steps else ""
        if (name := next((prefix + n for n in counts if prefix + n in names), None)) is None:
            raise ValueError(
                f"The clusterer {self.clusterer!r} has no parameter {' or '.join(counts)}, "
                "so its number of clusters cannot be set."
            )
        return arguments | {name: self.k}


_K_PARAMETERS = ("n_clusters", "n_components")


@cache
def _thread_pools() -> Any:
    require("sklearn.cluster", "sklearn")
    return require("threadpoolctl", "sklearn").ThreadpoolController()


def is_pairwise(clusterer: Any) -> bool:
    settings = (getattr(clusterer, name, None) for name in ("metric", "affinity"))
    return any(isinstance(value, str) and value.startswith("precomputed") for value in settings)


def as_counts(ks: Any, name: str) -> list[int]:
    counts = [positive_int(k, name) for k in (ks if np.iterable(ks) else [ks])]
    if not counts:
        raise ValueError(f"{name} is empty.")
    return counts


def _subsets(given: Any, fraction: float, size: int, name: str, rng: Any) -> Iterator[Any]:
    if not 0 < fraction <= 1:
        raise ValueError(f"{name}_fraction must be above 0 and at most 1, not {fraction!r}.")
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
        not isinstance(c, type) and (callable(c) or hasattr(c, "fit") or hasattr(c, "fit_predict"))
        for c in clusterers
    ):
        raise TypeError("clusterer must be an estimator instance, a function, or a list of them.")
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
        )
        for i in range(n_members)
    ]


def default_counts(n_samples: int, k: int) -> range:
    """Members finer than the clusters sought can follow any shape."""
    return range(
        min(k, n_samples), min(max(min(math.isqrt(n_samples), 50), 3 * k // 2), n_samples) + 1
    )


def fit_members(
    X: Any, members: list[Member], n_jobs: int | None, keep: bool = False
) -> tuple[Ensemble, list[Any]]:
    """Each fit gets one thread, as more would change its rounding with `n_jobs`."""
    joblib, kmeans = require("joblib", "sklearn"), require("sklearn.cluster", "sklearn").KMeans
    if n_jobs is not None and not is_integer(n_jobs):
        raise TypeError(f"n_jobs must be an integer or None, not {n_jobs!r}.")
    # k-means releases the GIL, so it needs no processes and no copies of X.
    threaded = all(type(member.clusterer) is kmeans for member in members)
    work = math.prod(X.shape) * max(member.k or 8 for member in members)
    if n_jobs is None and threaded and work > _tuning.KMEANS_WORK_FOR_THREADS:
        n_jobs = _threads.max_threads()
    parallel = joblib.Parallel(
        n_jobs, prefer="threads" if threaded else None, return_as="generator"
    )
    labels, fitted = [], []
    with _thread_pools().limit(limits=1):
        for own, member in parallel(joblib.delayed(m.fit)(X, keep) for m in members):
            labels.append(own)
            fitted.append(member)
            advance(1)
    ensemble = Ensemble(labels, sample_axis=1)
    ensemble.sample_axis, ensemble.index = 0, X.index if hasattr(X, "iloc") else None
    return ensemble, fitted


def make_ensemble(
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
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Ensemble:
    """Cluster features many times: over seeds, numbers of clusters, samples and features.

    Parameters
    ----------
    X : array, sparse matrix or data frame of shape (n_samples, n_features)
    clusterer : estimator, function or list of them, optional
        Used in turn; k-means by default. A function takes X and returns labels, and gets
        `random_state` (or `seed`) and `n_clusters` (or `k`) if it has such parameters.
    n_members : int, optional
        By default 20, or the number of subsets given.
    n_clusters : int or sequence of int, optional
        Spread evenly over the members. By default a clusterer keeps its own setting, and the
        default one runs from 2 to sqrt(n_samples), at most 50.
    sample_fraction, feature_fraction : float, default 1.0
        Each member sees a random share. It has no vote on the samples left out.
    sample_subsets, feature_subsets : list of arrays of positions or masks, optional
        Given subsets, used in turn.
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
    X = as_features(X)
    members = plan_members(
        X, clusterer, n_members=n_members, n_clusters=n_clusters, sample_fraction=sample_fraction,
        feature_fraction=feature_fraction, sample_subsets=sample_subsets,
        feature_subsets=feature_subsets, random_state=random_state,
    )  # fmt: skip
    with progress_bar(progress, "clustering", " members", len(members)):
        return fit_members(X, members, n_jobs)[0]
