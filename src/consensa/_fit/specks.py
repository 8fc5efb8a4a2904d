"""Spend k on the large clusters first.

Outliers are far from everything, so a cut or a tree left to itself gives them the clusters and
leaves the large ones merged. Here a method cuts the bulk of the rows alone. A speck then gets a
cluster only in place of a split that the members hardly make.
"""

from collections.abc import Callable

import numpy as np

from .. import _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.voters import Voters
from .._solvers.linkage import Tree
from .agglomeration import majority_clusters
from .loop import model_of
from .rules import shares
from .sweep import worst_served


def speck_size(n_samples: float, k: int) -> float:
    return _tuning.SPECK_SHARE * n_samples / k


def likeness(counts: Counts, voters: Voters) -> np.ndarray:
    """The upper triangle of the cosines between the clusters' counts."""
    cells = counts.cells
    values = cells.values * np.sqrt(voters.cluster_weights)[cells.columns]
    values /= np.sqrt(np.bincount(cells.rows, values * values))[cells.rows] + 1e-100
    return cells.with_values(values.astype(np.float32)).products(len(counts.sizes))


def likeness_tree(counts: Counts, voters: Voters) -> Tree:
    """Average linkage; a height is minus a likeness."""
    cosines = likeness(counts, voters)
    return Tree.grow(np.negative(cosines, out=cosines), counts.sizes)


def beyond_noise(tree: Tree) -> np.ndarray:
    """The likeness at each merge, less what noise gives even the clusters at the root."""
    noise = min(-float(tree.heights.max(initial=-1)), _tuning.MOST_NOISE_LIKENESS)
    return (-tree.heights - noise) / (1 - noise)


class Bulk:
    """The `rows` that lie mostly in base clusters larger than specks, in the coreset's `order`.

    Their coreset `part` has only those base clusters.
    """

    def __init__(self, coreset: Coreset, k: int) -> None:
        self.coreset, sizes, order = coreset, coreset.sizes, coreset.order
        mass = coreset.voters.cluster_weights * sizes
        # Where the members are finer than k, their own clusters set the scale.
        usual = (mass * sizes).sum() / mass.sum()
        kept = sizes >= speck_size(min(coreset.repeats.sum(), k * usual), k)
        inside = np.ones(len(coreset), bool)
        if not kept.all():
            weights = np.ceil(coreset.voters.cluster_weights * (2**20 / coreset.weights.max()))
            share = coreset.row_sums(weights * kept) / coreset.row_sums(weights)
            inside = (2 * share > mass[kept].sum() / mass.sum())[order]
        self.rows, self.aside = order[inside], order[~inside]
        self.part = coreset.restricted(kept, self.rows)

    def spelt_out(self, clusters: np.ndarray) -> np.ndarray:
        """The part's clusters for all rows, with -1 for those set aside."""
        whole = np.full(len(self.coreset), -1, np.int32)
        whole[self.rows] = clusters
        return whole

    def specks(self) -> np.ndarray:
        """The clusters of the rows set aside, with -1 for the others."""
        coreset, whole = self.coreset, np.full(len(self.coreset), -1, np.int32)
        if len(self.aside):
            whole[self.aside], _ = majority_clusters(
                coreset.block.take(self.aside),
                coreset.weights,
                threshold=_tuning.SPECK_LINKAGE,
            )
        return whole


def cut_bulk(coreset: Coreset, k: int, cut: Callable[[Coreset, int], np.ndarray]) -> np.ndarray:
    """Return k clusters of the coreset, given a way to cut any coreset into any number."""
    bulk = Bulk(coreset, k)

    def large(n_clusters: int) -> np.ndarray:
        plain = n_clusters == 1 or n_clusters >= len(bulk.part)
        return bulk.spelt_out(
            np.arange(len(bulk.part)) % n_clusters if plain else cut(bulk.part, n_clusters)
        )

    return completed(coreset, share_out(coreset, k, large, bulk.specks()), k)


def share_out(
    coreset: Coreset, k: int, large: Callable[[int], np.ndarray], specks: np.ndarray
) -> np.ndarray:
    """Share k out between `large(n)`, at most n clusters, and the largest specks; -1 is neither."""
    clusters = large(k)
    if specks.max() < 0:
        return clusters
    numbers, large_sizes = by_falling_size(clusters, coreset)
    ranks, sizes = by_falling_size(specks, coreset)
    ranks, sizes, n_large = np.where(ranks < k, ranks, -1), sizes[:k], len(large_sizes)
    both = np.where(ranks < 0, numbers, n_large + ranks)
    cosines = likeness(coreset.block.count(both, n_large + len(sizes)), coreset.voters)
    splits = beyond_noise(Tree.grow(-cosines[:n_large, :n_large], large_sizes))
    # A speck beats a split whose sides are more alike than this.
    bars = np.maximum(
        _tuning.ALIKE / np.sqrt(sizes), cosines[:n_large, n_large:].max(axis=0, initial=0)
    )
    order = bars.argsort(kind="stable")
    rivals = bars[order][k - n_large : k - 1]
    if n_won := int(np.count_nonzero(splits[: len(rivals)] > rivals)):
        n_large -= n_won
        numbers = by_falling_size(large(n_large), coreset)[0]
    ranks = np.append(order.argsort(), k).astype(np.int32)[ranks]
    return np.where(ranks < k - n_large, n_large + ranks, numbers)


def by_falling_size(clusters: np.ndarray, coreset: Coreset) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the clusters that have rows, from the largest, and keep -1; also their sizes."""
    sizes = np.bincount(clusters + 1, coreset.repeats)[1:]
    order = np.argsort(-sizes, kind="stable")
    ranks = np.append(order.argsort(), -1).astype(np.int32)
    return ranks[clusters], sizes[order[: np.count_nonzero(sizes)]]


def placed(coreset: Coreset, clusters: np.ndarray, k: int) -> np.ndarray:
    """Give each row at -1 the cluster that it is most typical of."""
    if clusters.min() >= 0:
        return clusters
    model = model_of(shares, coreset.block.count(clusters, k), coreset.voters)
    return np.where(clusters < 0, model.clusters(coreset.block).clip(0), clusters)


def completed(coreset: Coreset, clusters: np.ndarray, k: int) -> np.ndarray:
    """Place all rows, and give each cluster without rows the one that fits its own worst."""
    clusters = placed(coreset, clusters.astype(np.int32), k)
    if (sizes := np.bincount(clusters, minlength=k)).all():
        return clusters
    model = model_of(shares, coreset.block.count(clusters, k), coreset.voters)
    rows, empty = worst_served(model.top_scores(coreset.block), clusters, sizes)
    clusters[rows] = empty
    return clusters
