"""Cluster resamples of the features at each k (Monti et al. 2003)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._checks import require
from .._data.distances import SQUARED, WITH_COORDINATES, coordinates, dense, squared_distances
from .._data.ensemble import Ensemble
from .._progress import advance
from .._solvers.kmeans import kmeans
from .._threads import chunks, in_threads, threads_for
from .levels import share_of
from .members import fit_members, plan_members

CLUSTERERS = ("kmeans", "pam", "hierarchical")


@dataclass(frozen=True)
class Resampling:
    """The settings, which the data and the references share. The ks rise."""

    ks: list[int]
    clusterer: Any
    distance: str
    n_resamples: int
    sample_fraction: float
    feature_fraction: float
    n_jobs: int | None

    @property
    def is_named(self) -> bool:
        return isinstance(self.clusterer, str)

    def ensembles(self, X: Any, seed: int) -> list[Ensemble]:
        """One ensemble for each k, all on the same resamples."""
        if not self.is_named:
            return [self._of_estimator(X, k, seed) for k in self.ks]
        (n, d), tuning = X.shape, _tuning
        few = max(tuning.TESTED_SAMPLES, tuning.MATRIX_SAMPLES_PER_FEATURE * d)
        by_matrix = (
            n <= min(few, tuning.MOST_MATRIX_SAMPLES)
            or self.clusterer != "kmeans"
            or self.distance not in WITH_COORDINATES
        )
        prepare = self.matrix if by_matrix else self._points
        cluster = self.on_matrix if by_matrix else self._on_points
        shared = prepare(X) if self.feature_fraction == 1 else None

        def resample(number: int) -> np.ndarray:
            rng = np.random.default_rng([seed, number])
            rows = share_of(n, self.sample_fraction, rng)
            if shared is not None:
                return cluster(shared, rows, rng)
            return cluster(prepare(X[:, share_of(d, self.feature_fraction, rng)]), rows, rng)

        work = n * (n if by_matrix else d * self.ks[-1]) * len(self.ks) * 10
        labels = np.empty((len(self.ks), self.n_resamples, n), np.min_scalar_type(-self.ks[-1]))
        n_threads = threads_for(work * self.n_resamples)
        for part in chunks(-(-self.n_resamples // n_threads), work):
            numbers = range(self.n_resamples)[part.start * n_threads : part.stop * n_threads]
            labels[:, numbers] = np.stack(in_threads(resample, numbers, n_threads), axis=1)
            advance(len(numbers) * len(self.ks))
        return [Ensemble(own.T, sample_axis=0) for own in labels]

    def matrix(self, X: Any) -> np.ndarray:
        """Squared distances in single precision, scaled so that they fit it."""
        squares = squared_distances(X, self.distance)
        squares /= squares.max() or 1
        return squares.astype(np.float32)

    def on_matrix(self, squares: np.ndarray, chosen: np.ndarray, rng: Any) -> np.ndarray:
        """Return labels[k, sample] by a named clusterer, and -1 where a sample is not chosen."""
        if self.clusterer == "kmeans":
            tuning = _tuning
            draws = rng.random((self.ks[-1], tuning.MOST_BISECTIONS + tuning.SEED_TRIALS))
            return _kernels.resample.kmeans_path(
                squares, chosen.view(np.uint8), np.array(self.ks, np.int64), draws,
                tuning.MOST_BISECTIONS, tuning.SEEDED_START_MARGIN,
            )  # fmt: skip
        squares = squares[np.ix_(chosen, chosen)]
        distances = squares if self.distance in SQUARED else np.sqrt(squares)
        labels = np.full((len(self.ks), len(chosen)), -1, np.int32)
        if self.clusterer == "pam":
            labels[:, chosen] = [_medoids(distances, k, rng) for k in self.ks]
        else:
            labels[:, chosen] = _average_linkage(distances, self.ks)
        return labels

    def _points(self, X: Any) -> np.ndarray:
        points = dense(coordinates(X, self.distance))
        points = points - points.mean(axis=0)
        return (points / (np.abs(points).max() or 1)).astype(np.float32)

    def _on_points(self, points: np.ndarray, chosen: np.ndarray, rng: Any) -> np.ndarray:
        labels = np.full((len(self.ks), len(chosen)), -1, np.int32)
        points, weights = np.asfortranarray(points[chosen]), np.ones(chosen.sum())
        # One start now and then misses a plain cluster, which would read as instability.
        labels[:, chosen] = [kmeans(points, weights, k, rng, n_init=2) for k in self.ks]
        return labels

    def _of_estimator(self, X: Any, k: int, seed: int) -> Ensemble:
        members = plan_members(
            X, self.clusterer, n_members=self.n_resamples, n_clusters=k, random_state=seed,
            sample_fraction=self.sample_fraction, feature_fraction=self.feature_fraction,
        )  # fmt: skip
        return fit_members(X, members, self.n_jobs)[0]


def _medoids(distances: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    start = rng.choice(len(distances), k, replace=False)
    return require("kmedoids", "pam").fasterpam(distances, start, n_cpu=1).labels


def _average_linkage(distances: np.ndarray, ks: list[int]) -> list[np.ndarray]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    tree = linkage(squareform(distances, checks=False), "average")
    return [fcluster(tree, k, "maxclust") - 1 for k in ks]
