"""Choose k from features, by the stability of clusterings under resampling (Monti et al. 2003)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import is_integer, positive_int, require, seed_from
from .._data.ensemble import Ensemble
from .._data.voters import Voters
from .._methods.dispatch import consensus
from .._model.result import Consensus
from .._progress import progress_bar
from .._scores.cdf import ConsensusCDF, cdf_of
from .._scores.crosstab import agreement_by_cluster
from .._scores.tables import cells_of
from .members import as_counts, as_features, fit_members, is_pairwise, plan_members

_MOST_COMPONENTS = 100
_AS_STABLE = 0.02
_TIGHTER = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class KSelection:
    """The evidence for each k tried. Every dict is keyed by k.

    Attributes
    ----------
    best_k : int
        1 if no k does better than structureless data.
    labels : ndarray of shape (n_samples,)
        For `best_k`.
    labels_by_k : dict of ndarray of shape (n_samples,)
    results : dict of Consensus
    ensembles : dict of Ensemble
    cdf : dict of ConsensusCDF
    pac, area, delta_area : dict of float
        `delta_area` is the relative gain in area over the k before; for the first, its area.
    ambiguity : dict of float
        PAC over the share of pairs with co-association above 0.1, which does not shrink with k.
    reference_ambiguity : dict of float
        The least among the reference data sets; NaN without any.
    significant : dict of bool
    cluster_consensus : dict of ndarray of shape (k,)
    """

    best_k: int
    results: dict[int, Consensus]
    ensembles: dict[int, Ensemble]
    cdf: dict[int, ConsensusCDF]
    reference_ambiguity: dict[int, float]
    significant: dict[int, bool]

    @property
    def labels_by_k(self) -> dict[int, np.ndarray]:
        return {k: result.labels for k, result in self.results.items()}

    @property
    def labels(self) -> np.ndarray:
        if self.best_k == 1:
            return np.zeros_like(next(iter(self.results.values())).labels)
        return self.results[self.best_k].labels

    @property
    def pac(self) -> dict[int, float]:
        return {k: cdf.pac() for k, cdf in self.cdf.items()}

    @property
    def ambiguity(self) -> dict[int, float]:
        return {k: _ambiguity(cdf) for k, cdf in self.cdf.items()}

    @property
    def area(self) -> dict[int, float]:
        return {k: cdf.area for k, cdf in self.cdf.items()}

    @property
    def delta_area(self) -> dict[int, float]:
        steps = zip(self.area.items(), [0.0, *self.area.values()], strict=False)
        return {k: (area - before) / (before or 1) for (k, area), before in steps}

    @property
    def cluster_consensus(self) -> dict[int, np.ndarray]:
        return {k: agreement_by_cluster(self.results[k], self.ensembles[k]) for k in self.results}

    def item_consensus(self, k: int | None = None) -> np.ndarray:
        """Return how often each sample is clustered with the other samples of each cluster.

        Parameters
        ----------
        k : int, optional
            One of those tried; by default `best_k`.

        Returns
        -------
        ndarray of shape (n_samples, k)
            1 for a sample that is alone in its cluster.

        Examples
        --------
        >>> X = [[0], [1], [8], [9]]
        >>> cs.select_k(X, [2], sample_fraction=1.0, n_references=0).item_consensus(2)[0]
        array([1., 0.])
        """
        if (k := k or self.best_k) not in self.results:
            raise ValueError(f"k must be one of those tried, {list(self.results)}, not {k}.")
        result = self.results[k]
        own = result.labels[:, None] == np.arange(result.n_clusters)
        together, both = np.zeros(own.shape), np.zeros(own.shape)
        for member in self.ensembles[k].to_numpy().T:
            # Label -1 reads the last row, which is empty.
            counts = cells_of(member, result.labels).dense(member.max() + 2, result.n_clusters)
            voted = member[:, None] >= 0
            together += counts[member] - (own & voted)
            both += counts.sum(axis=0) * voted - (own & voted)
        return np.divide(together, both, out=own.astype(float), where=both > 0)

    @property
    def table(self) -> list[dict[str, Any]]:
        """One dict of figures a k, which suits ``pandas.DataFrame``."""
        names = ("pac", "area", "delta_area", "ambiguity", "reference_ambiguity", "significant")
        columns = {name: getattr(self, name) for name in names}
        return [{"k": k} | {name: columns[name][k] for name in names} for k in self.results]

    def __repr__(self) -> str:
        pac = ", ".join(f"{k}: {value:.3f}" for k, value in self.pac.items())
        return f"KSelection(best_k={self.best_k}, pac={{{pac}}})"


def _ambiguity(cdf: ConsensusCDF) -> float:
    joined = 1 - cdf.at_most[10]
    return float(cdf.pac() / joined) if joined else 0.0


def _scatter_left(points: np.ndarray, labels: np.ndarray) -> float:
    """The share of centred points' scatter that lies within the clusters."""
    points, labels = points[labels >= 0], labels[labels >= 0]
    sums = np.stack([np.bincount(labels, column) for column in points.T], axis=1)
    between = (np.square(sums).sum(axis=1) / np.bincount(labels)).sum()
    return float(1 - between / (np.square(points).sum() or 1))


def _principal_axes(X: Any, seed: int) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """Return the samples' centred coordinates, and the way back to features."""
    if hasattr(X, "tocsr") and min(X.shape) > _MOST_COMPONENTS:
        from sklearn.decomposition import PCA

        points = PCA(_MOST_COMPONENTS, svd_solver="arpack", random_state=seed).fit_transform(X)
        return points, lambda coordinates: coordinates
    X = np.asarray(X.toarray() if hasattr(X, "tocsr") else X, np.float64)
    mean = X.mean(axis=0)
    left, lengths, axes = np.linalg.svd(X - mean, full_matrices=False)
    return left * lengths, lambda coordinates: coordinates @ axes + mean


def _references(points: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Gaussian and uniform in turn: a box has corners that k-means finds, and a bell has none."""
    for i in range(count):
        noise = rng.uniform(-1, 1, points.shape) if i % 2 else rng.standard_normal(points.shape)
        yield (noise - noise.mean(axis=0)) / noise.std(axis=0) * points.std(axis=0)


def select_k(
    X: Any,
    ks: Any = range(2, 9),
    clusterer: Any = None,
    *,
    n_resamples: int = 30,
    sample_fraction: float = 0.8,
    feature_fraction: float = 1.0,
    n_references: int = 6,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> KSelection:
    """Find the number of clusters that resampling disturbs least.

    A k is significant if it is at most half as ambiguous as on any structureless reference with
    the same covariance, or leaves at most 0.8 of any reference's scatter within its clusters.
    `best_k` is the largest significant k that is about as unambiguous as the best, or else 1.

    Parameters
    ----------
    X : array, sparse matrix or data frame of shape (n_samples, n_features)
    ks : sequence of int, default 2 to 8
    clusterer : estimator, function or list of them, optional
        As for `make_ensemble`; it must take a number of clusters.
    n_resamples : int, default 30
    sample_fraction : float, default 0.8
    feature_fraction : float, default 1.0
    n_references : int, default 6
        Each costs as much as the data do. With 0, every k counts as significant.
    random_state, n_jobs, progress
        As for `make_ensemble`.

    Returns
    -------
    KSelection

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(90, 2)) + np.eye(3, 2).repeat(30, axis=0) * 20
    >>> cs.select_k(X, [2, 3, 4], n_resamples=10, n_references=2).best_k
    3
    """
    X, seed = as_features(X), seed_from(random_state)
    ks = sorted(set(as_counts(ks, "ks")) - {1})
    if not ks or ks[-1] > round(X.shape[0] * sample_fraction) > 0:
        raise ValueError("ks must have a k above 1, and none above the samples in a resample.")
    if not is_integer(n_references) or n_references < 0:
        raise ValueError(f"n_references must be an integer from 0, not {n_references!r}.")
    if n_references and is_pairwise(clusterer):
        raise ValueError("Precomputed distances have no reference data: pass n_references=0.")

    if clusterer is None:
        # One start now and then misses a plain cluster, which would read as instability.
        clusterer = require("sklearn.cluster", "sklearn").KMeans(n_init=2)

    def resample(data: Any, k: int) -> tuple[Ensemble, ConsensusCDF, Consensus]:
        members = plan_members(
            data, clusterer, n_members=n_resamples, n_clusters=k, random_state=seed,
            sample_fraction=sample_fraction, feature_fraction=feature_fraction,
        )  # fmt: skip
        ensemble, _ = fit_members(data, members, n_jobs)
        found = min(k, int(ensemble.n_clusters.max()))
        result = consensus(ensemble, found, random_state=seed, progress=False)
        return ensemble, cdf_of(Voters.of(ensemble), seed), result

    n_fits = positive_int(n_resamples, "n_resamples") * len(ks) * (1 + n_references)
    least = np.full((len(ks), 2), np.nan)
    with progress_bar(progress, "resampling", " fits", n_fits):
        ensembles, cdfs, results = zip(*(resample(X, k) for k in ks), strict=True)
        if n_references:
            points, to_features = _principal_axes(X, seed)
            for noise in _references(points, n_references, np.random.default_rng(seed)):
                runs = (resample(to_features(noise), k) for k in ks)
                found = [(_ambiguity(c), _scatter_left(noise, r.labels)) for _, c, r in runs]
                least = np.fmin(least, found)

    ambiguity = np.array([_ambiguity(cdf) for cdf in cdfs])
    significant = np.array([result.n_clusters for result in results]) == ks
    if n_references:
        scatter = np.array([_scatter_left(points, result.labels) for result in results])
        steadier = 2 * ambiguity + _AS_STABLE < least[:, 0]
        significant &= steadier | (scatter < _TIGHTER * least[:, 1])
    best = significant & (ambiguity <= ambiguity[significant].min(initial=1) + _AS_STABLE)
    columns = results, ensembles, cdfs, least[:, 0].tolist(), significant.tolist()
    by_k: list[Any] = [dict(zip(ks, column, strict=True)) for column in columns]
    return KSelection(int(np.max(ks, where=best, initial=1)), *by_k)
