"""Spend a given k on large clusters, where the tree has only specks left to offer."""

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset
from .rules import shares
from .specks import likeness
from .starts import best_run


def specks_among(coreset: Coreset, sizes: np.ndarray) -> list[int]:
    """The clusters far below the smallest of a typical member, unless that has far fewer."""
    vocabulary, k, listed = coreset.block.vocabulary, len(sizes), sizes.tolist()
    if min(listed) * k >= _tuning.SPECK_OF_SMALLEST * _tuning.ABOUT_AS_MANY * sum(listed):
        return []
    smallest = np.minimum.reduceat(coreset.sizes, vocabulary.starts[:-1])
    # A member of twice as many clusters would have them half as large.
    smallest = smallest * np.maximum(vocabulary.n_labels / k, 1)
    smallest[vocabulary.n_labels * _tuning.ABOUT_AS_MANY < k] = 0
    order = smallest.argsort()
    below = coreset.weights[order].cumsum()
    usual = smallest[order[below.searchsorted(below[-1] / 2)]]
    return np.flatnonzero(sizes < _tuning.SPECK_OF_SMALLEST * usual).tolist()


def respent(
    coreset: Coreset, clusters: np.ndarray, k: int, specks: list[int], rng: np.random.Generator
) -> np.ndarray:
    """Give each speck's place to half of a large cluster.

    Of the clusters in which the members disagree most, it is the one with the least alike halves.
    If even those are one to the members, the speck stays; if all do, `clusters` itself is returned.
    """
    splits: dict[int, tuple[float, np.ndarray]] = {}
    for speck in specks:
        contested = np.argsort(-_dissent(coreset, clusters, k), kind="stable")
        for cluster in contested[: _tuning.SPLITS_TRIED].tolist():
            if cluster not in splits:
                splits[cluster] = _split(coreset, np.flatnonzero(clusters == cluster), rng)
        alike, half = splits.pop(min(splits, key=lambda cluster: splits[cluster][0]))
        if alike <= _tuning.ALIKE:
            splits.pop(speck, None)
            clusters = np.where(clusters == speck, np.int32(-1), clusters)
            clusters[half] = speck
    return clusters


def _split(
    coreset: Coreset, rows: np.ndarray, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """How alike the two halves of these rows are, and one of them."""
    if len(rows) < 2:
        return np.inf, rows[:0]
    part = coreset.restricted(np.ones(len(coreset.sizes), bool), rows)
    counts = part.block.count(halves := best_run(part, 2, shares, rng), 2)
    if counts.sizes.min() < _tuning.SPECK_OF_SMALLEST * counts.sizes.max():
        # To cut off a scrap would only make the next speck.
        return np.inf, rows[:0]
    return float(likeness(counts, part.voters)[0, 1]), rows[halves == 1]


def _dissent(coreset: Coreset, clusters: np.ndarray, k: int) -> np.ndarray:
    """Each cluster's part of IPVC's objective."""
    counts, voters = coreset.block.count(clusters, k), coreset.voters
    cells = counts.cells
    unshared = 1 - shares(counts, voters).cells.values
    return np.bincount(
        cells.rows, unshared * cells.values * voters.cluster_weights[cells.columns], k
    )
