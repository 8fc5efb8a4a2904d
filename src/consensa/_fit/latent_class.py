"""The members as independent, noisy copies of one partition."""

from functools import reduce

import numpy as np

from .. import _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._lazy import cached_property
from .._solvers.linkage import Tree
from .independence import are_independent
from .rare import rare_clusters
from .rescue import without_strays
from .rules import mode_cells, modes, shares
from .specks import beyond_noise
from .starts import fit_coreset
from .workspace import Workspace


class LatentClassFit:
    """A partition of the coreset into k clusters, and whether the members are such copies of it."""

    def __init__(self, space: Workspace, coreset: Coreset, k: int) -> None:
        self.coreset, self.voters, self.k = coreset, space.voters, k
        self.clusters = fit_coreset(coreset, k, shares, space.rng())

    @cached_property
    def independent(self) -> bool:
        return are_independent(self.coreset, self.clusters, self.k)

    @cached_property
    def counts(self) -> Counts:
        return self.coreset.block.count(self.clusters, self.k)

    @cached_property
    def tree(self) -> Tree:
        """Link the clusters by the correlation of their members' label shares."""
        voters, vocabulary = self.coreset.voters, self.coreset.block.vocabulary
        cells, weights = shares(self.counts, voters).cells, voters.cluster_weights
        weighted = cells.with_values(cells.values * np.sqrt(weights)[cells.columns])
        products = weighted.products(self.k)
        # Each share is taken less its member's mean, without filling the table.
        means = 1 / vocabulary.n_labels[vocabulary.owners]
        toward = np.bincount(cells.rows, cells.values * (weights * means)[cells.columns], self.k)
        products += (weights * means**2).sum() - toward
        products -= toward[:, None]
        return Tree.by_cosine(products.round(9, out=products), np.ones(self.k))

    @cached_property
    def n_distinct(self) -> int:
        """The clusters that are left if those are merged that the members describe alike."""
        return 1 + int(np.count_nonzero(self.tree.heights > _tuning.SAME_CLASS))

    @cached_property
    def n_solid(self) -> int:
        """As `n_distinct`, and without the heaps of stray rows that spare clusters gather."""
        *_, tree = without_strays(self.coreset, self.clusters, self.counts)
        return 1 + int(np.count_nonzero(beyond_noise(tree) <= _tuning.SAME_CLASS))

    def miscounts(self) -> tuple[bool, bool]:
        """Whether the members merge the distinct clusters, and whether they split them."""
        voters, counts = self.coreset.voters, self.counts
        if self.n_distinct < self.k:
            merged = self.tree.cut(self.n_distinct)[self.clusters]
            counts = self.coreset.block.count(merged, self.n_distinct)
        rows, columns, values = counts.cells
        own_mode = mode_cells(counts, voters)[voters.vocabulary.owners[columns], rows]
        is_mode, mass = own_mode == np.arange(len(rows)), values * voters.cluster_weights[columns]
        largest = np.zeros(len(voters.vocabulary))
        np.maximum.at(largest, columns[is_mode], mass[is_mode])
        in_modes = mass[is_mode].sum()
        in_rivals = mass[2 * values > values[own_mode]].sum() - in_modes
        least = _tuning.MISCOUNTED_SHARE * in_modes
        return bool(in_modes - largest.sum() > least), bool(in_rivals > least)

    @cached_property
    def rare(self) -> list[Counts]:
        """Clusters that were missed, where a common one was split in their stead."""
        if self.n_distinct == self.k:
            return []
        counts = self._merged(self.n_distinct)
        return rare_clusters(counts, self.coreset, self.voters, self.k - self.n_distinct)

    def start(self) -> Counts:
        """Counts for k clusters, over the ensemble's own members."""
        counts = self.coreset.sample.count(self.clusters, self.k)
        # Only clusters that share most common labels can be alike.
        labels = modes(counts, self.voters).cells.columns
        shared = self.voters.cluster_weights[labels[1:][labels[1:] == labels[:-1]]]
        may_be_alike = shared.sum() > _tuning.LEAST_SHARED_MODES * self.voters.weights.sum()
        if may_be_alike and self.rare:
            return reduce(Counts.above, self.rare, self._merged(self.k - len(self.rare)))
        return counts

    def _merged(self, k: int) -> Counts:
        return self.coreset.sample.count(self.tree.cut(k)[self.clusters], k)
