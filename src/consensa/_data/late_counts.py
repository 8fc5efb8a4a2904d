"""Counts of which the cells wait until something reads them."""

import numpy as np

from .. import _kernels
from .._lazy import cached_property
from .._threads import threads_for
from .block import Block
from .cells import Cells


def narrowed(clusters: np.ndarray, n_clusters: int) -> np.ndarray:
    """A copy in the smallest signed type."""
    out = np.empty(len(clusters), np.min_scalar_type(-n_clusters))
    _kernels.relabel.narrow_labels(clusters, out, threads_for(len(clusters)))
    return out


class LateCounts:
    """As `Counts`, for rows in memory. The cells cost a pass that labels and sizes do not need."""

    def __init__(self, block: Block, clusters: np.ndarray, n_clusters: int) -> None:
        self.block, self.clusters = block, narrowed(clusters, n_clusters)
        n_threads = min(threads_for(2 * len(block)), 1 + len(block) // (8 * n_clusters))
        self.sizes = _kernels.relabel.cluster_sizes(clusters, block.repeats, n_clusters, n_threads)

    @cached_property
    def cells(self) -> Cells:
        return self.block.count(self.clusters.astype(np.int32), len(self.sizes)).cells
