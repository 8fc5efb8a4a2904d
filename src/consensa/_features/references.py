"""Data without clusters, whose mean and covariance are exactly those of the samples."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import check_memory
from .._data.distances import EUCLIDEAN, squared_distances
from .._data.matrices import as_numbers, is_sparse, take
from .resampling import Resampling


@dataclass(frozen=True)
class Components:
    """Principal components, whose scores a reference swaps for uncorrelated noise.

    Given its covariance, a Gaussian sample's scores are just such noise, so a test against these
    references is exact for any spectrum, and with more features than samples.
    """

    scores: np.ndarray  # (n, r), orthonormal
    lengths: np.ndarray  # (r,), falling

    @classmethod
    def of(cls, squares: np.ndarray) -> "Components":
        """From squared distances, by classical scaling."""
        means = squares.mean(axis=0)
        values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
        rank = min(max(1, (values > 1e-12 * values[-1]).sum()), len(values) - 1)
        return cls(vectors[:, ::-1][:, :rank], np.sqrt(values[::-1][:rank].clip(0)))

    def noise(self, rng: np.random.Generator, uniform: bool) -> np.ndarray:
        noise = (rng.random if uniform else rng.standard_normal)(self.scores.shape)
        scores, triangle = np.linalg.qr(noise - noise.mean(axis=0))
        # LAPACK's own signs follow the first rows.
        return scores * np.sign(triangle.diagonal())

    def may_be_uniform(self, rng: np.random.Generator) -> bool:
        """False if the samples' distances from their centre vary too much for a box."""
        count = _tuning.REFERENCE_BATCH
        tails = np.array([self._tails(self.noise(rng, uniform=True)) for _ in range(count)])
        most = tails.mean() + _tuning.TAILS_PAST_UNIFORM * tails.std()
        return bool(self._tails(self.scores) <= most)

    def _tails(self, scores: np.ndarray) -> float:
        return float(np.square(scores * (self.lengths / (self.lengths[0] or 1))).sum(axis=1).std())


class Null:
    """Some samples of X, and references for them in the form that the resampling reads.

    That is principal components where only Euclidean distances count, so that the work does not
    grow with the features. They also stand in for a distance that is not `EUCLIDEAN`: it would tell
    a reference from the data by the direction of its axes, or by its being neither counts nor sets.
    """

    def __init__(self, X: Any, resampling: Resampling, rng: np.random.Generator) -> None:
        tuning, distance = _tuning, resampling.distance
        size = max(tuning.TESTED_SAMPLES, tuning.TESTED_PER_CLUSTER * resampling.ks[-1])
        rows = np.sort(rng.permutation(X.shape[0])[:size])
        self._frame = X.iloc[:0] if hasattr(X, "iloc") and not resampling.is_named else None
        part = as_numbers(take(X, rows)).astype(np.float64)
        squares = squared_distances(part, "euclidean")
        kept = _not_isolated(squares, resampling)
        part, squares = part[kept], squares[np.ix_(kept, kept)]
        self._index = None if self._frame is None else X.index[rows[kept]]
        self._components = Components.of(squares)
        # k-means finds the corners of a box, so uniform noise is the harder reference to beat.
        self.is_uniform = self._components.may_be_uniform(rng)
        plain = distance in ("euclidean", "sqeuclidean") and resampling.feature_fraction == 1
        self._axes = None
        if resampling.is_named and (plain or distance not in EUCLIDEAN):
            self.samples = self._components.scores * self._components.lengths
            self.resampling = replace(
                resampling, distance=distance if plain else "euclidean", feature_fraction=1
            )
        else:
            if is_sparse(part):
                check_memory(32 * part.shape[0] * part.shape[1], "Dense reference data")
            self.samples, self.resampling = part, resampling
            self._axes = (part.T @ self._components.scores).T
            self._mean = np.asarray(part.mean(axis=0)).ravel()

    def draw(self, rng: np.random.Generator, gaussian: bool = False) -> np.ndarray:
        noise = self._components.noise(rng, self.is_uniform and not gaussian)
        if self._axes is None:
            return noise * self._components.lengths
        return noise @ self._axes + self._mean

    def named(self, reference: np.ndarray) -> Any:
        """The user's own clusterer may pick a frame's columns by name."""
        if self._frame is None:
            return reference
        return type(self._frame)(reference, index=self._index, columns=self._frame.columns)


def _not_isolated(squares: np.ndarray, resampling: Resampling) -> np.ndarray:
    """A few samples far from every other would pass for structure, and stretch the covariance."""
    nearest = np.partition(squares, 1, axis=1)[:, 1]
    typical = np.median(squares)
    usual = np.quantile(nearest, 1 - _tuning.MOST_ISOLATED, method="higher")
    kept = nearest <= max(usual, _tuning.ISOLATED * typical)
    enough = typical > 0 and round(kept.sum() * resampling.sample_fraction) >= resampling.ks[-1]
    return np.flatnonzero(kept | (not enough))
