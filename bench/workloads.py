"""Seeded synthetic ensembles with a known answer."""

from typing import Any

import numpy as np

from consensa._data.graphs import symmetric
from consensa._solvers.neighbours import neighbours


def planted(
    n: int,
    m: int = 20,
    k: int = 10,
    redrawn: Any = 0.3,
    *,
    missing: float = 0.0,
    decay: float = 1.0,
    seed: int = 0,
    dtype: Any = np.int64,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (n, m) labels and the truth, whose cluster sizes fall as decay**i.

    Each member is the truth with its labels renamed and a share of them redrawn at random;
    `redrawn` is that share, or one a member.
    """
    rng = np.random.default_rng(seed)
    bounds = np.cumsum(decay ** np.arange(k))
    truth = rng.permutation(np.searchsorted(bounds / bounds[-1], (np.arange(n) + 0.5) / n))
    labels = np.empty((m, n), dtype)
    for member, share in zip(labels, np.broadcast_to(redrawn, m), strict=True):
        member[:] = rng.permutation(k)[truth]
        noisy = rng.random(n) < share
        member[noisy] = rng.integers(k, size=noisy.sum())
        if missing:
            member[rng.random(n) < missing] = -1
    return np.ascontiguousarray(labels.T), truth


def miscounted(labels: np.ndarray, merging: bool, seed: int = 0) -> np.ndarray:
    """Let each member merge a fifth of its clusters into others, or split half of them in two."""
    rng, k, labels = np.random.default_rng([seed, 2]), labels.max() + 1, labels.copy()
    for member in labels.T:
        order = rng.permutation(k)[member]
        if merging:
            member[:] = order % (k - max(1, k // 5))
        else:
            member[:] = order + k * ((order < k // 2) & (rng.random(len(member)) < 0.5))
    return labels


def singles(n: int, share: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """`planted` with 5% redrawn, where each member also sets a share of the samples alone."""
    labels, truth = planted(n, redrawn=0.05, seed=seed)
    alone = np.random.default_rng([seed, 1]).random(labels.shape) < share
    return np.where(alone, labels.max() + alone.cumsum(axis=0), labels), truth


def dependent(n: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Ten overlapping blobs, and 20 k-means members of 10 to 49 clusters, which err together."""
    from sklearn.cluster import KMeans

    rng = np.random.default_rng(seed)
    centres, truth = 1.2 * rng.normal(size=(10, 16)), rng.integers(10, size=n)
    points = centres[truth] + rng.normal(size=(n, 16))
    labels = np.empty((n, 20), np.int64)
    for member in labels.T:
        kmeans = KMeans(min(rng.integers(10, 50), n), n_init=1, random_state=rng.integers(2**31))
        member[:] = kmeans.fit(points[rng.choice(n, min(n, 3000), replace=False)]).predict(points)
    return labels, truth


def records(n: int, m: int = 7, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Record linkages of entities whose sizes follow a Zipf law: about 2.8 records each.

    Each member splits off 8% of the records, the same hard tenth more often, and joins 4% of the
    entities to another, half of them to their one look-alike.
    """
    rng = np.random.default_rng(seed)
    ends = np.minimum(rng.zipf(2.2, n), 200).cumsum()
    truth = rng.permutation(ends.searchsorted(np.arange(n), side="right"))
    k = truth.max() + 1
    look_alikes, split_rates = rng.integers(k, size=k), np.where(rng.random(n) < 0.1, 0.305, 0.055)
    labels = np.empty((n, m), np.int64)
    for member in labels.T:
        others = np.where(rng.random(k) < 0.5, look_alikes, rng.integers(k, size=k))
        joined = np.where(rng.random(k) < 0.04, others, np.arange(k))[truth]
        alone = rng.random(n) < split_rates
        member[:] = rng.permutation(k + alone.sum())[
            np.where(alone, k - 1 + alone.cumsum(), joined)
        ]
    return labels, truth


def cohort(sizes: list[int], n_genes: int = 1000, n_factors: int = 0, seed: int = 0) -> Any:
    """Each subtype shifts 8% of the genes, and each factor correlates them all."""
    rng, truth = np.random.default_rng(seed), np.arange(len(sizes)).repeat(sizes)
    shifts = rng.choice([-1.5, 0, 1.5], (len(sizes), n_genes), p=[0.04, 0.92, 0.04])
    factors = rng.normal(size=(len(truth), n_factors)) * 0.3 / np.arange(1, n_factors + 1) ** 0.5
    noise = rng.normal(size=(len(truth), n_genes)) + factors @ rng.normal(size=(n_factors, n_genes))
    return shifts[truth] + noise, truth


def neighbour_graph(points: Any, k: int) -> Any:
    """Symmetric CSR weights: 1 where either point is among the other's k nearest."""
    places = neighbours(points, k)[1]
    heads = np.arange(len(places)).repeat(places.shape[1])
    return symmetric(heads, places.ravel(), np.ones(places.size), len(places))
