"""A quick look at how the members err, which spares most ensembles a fit and a test."""

from .. import _kernels
from .._data.coreset import Coreset


class Glance:
    """All members, within the clusters of the one of median count.

    A label is stray there if it is not its member's most common.
    """

    def __init__(self, coreset: Coreset) -> None:
        block, n_labels = coreset.block, coreset.block.vocabulary.n_labels
        self._member = n_labels.argsort(kind="stable")[len(n_labels) // 2]
        k = int(n_labels[self._member])
        self._cells = block.count(block.member_labels(self._member), k).cells
        self._table = (*self._cells, block.vocabulary.starts, k, coreset.sample_weight)
        self._filled, self._expected, self._n_strays = _kernels.latent.stray_cells(*self._table)

    @property
    def evenness(self) -> float:
        """The cells that the strays fill, as a share of what even noise would."""
        # Strays that have no choice, as beside a single other label, are as even as can be.
        return self._filled / self._expected if self._expected > 1e-6 else float(self._n_strays > 0)

    @property
    def stray_share(self) -> float:
        return float(self._n_strays / self._cells.values.sum())

    @property
    def least_classes(self) -> float:
        """Two members cannot be independent within fewer classes, but for the error of a sample."""
        return _kernels.latent.least_rank(*self._table, self._member)
