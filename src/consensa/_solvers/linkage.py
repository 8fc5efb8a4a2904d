"""Agglomerative trees over weighted items."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import _kernels
from .._threads import chunks


class Nodes(NamedTuple):
    """Items are nodes 0 to n - 1, and node n + i joins the two in children[i]."""

    children: np.ndarray
    sizes: np.ndarray


@dataclass(frozen=True)
class Tree:
    """Merges in order of height; each joins the clusters of the two items that it names."""

    merges: np.ndarray
    heights: np.ndarray

    @classmethod
    def grow(cls, distance: np.ndarray, sizes: np.ndarray) -> "Tree":
        """Average linkage. Only the upper triangle is read; float32 is used up."""
        merges, heights = _kernels.linkage.merge_nearest(
            np.ascontiguousarray(distance, np.float32), sizes.astype(np.float64)
        )
        order = heights.argsort(kind="stable")
        return cls(merges.take(order, axis=0), heights[order])

    @classmethod
    def by_cosine(cls, products: np.ndarray, sizes: np.ndarray) -> "Tree":
        """Average linkage on 1 - cosine, from the upper triangle of the inner products."""
        lengths = np.sqrt(np.abs(products.diagonal())) + 1e-100
        distance = np.empty(products.shape, np.float32)
        for rows in chunks(len(products), 1000 * len(products)):
            cosines = products[rows, rows.start :] / np.outer(lengths[rows], lengths[rows.start :])
            # Rounded, so that no merge hangs on the last bits of a BLAS call.
            distance[rows, rows.start :] = (1 - cosines).clip(0, 2).round(9)
        return cls.grow(distance, sizes)

    def nodes(self, item_sizes: np.ndarray) -> Nodes:
        return Nodes(*_kernels.linkage.nodes(self.merges, item_sizes.astype(np.float64)))

    def as_scipy(self) -> np.ndarray:
        """SciPy's linkage matrix, for items of size 1."""
        children, sizes = self.nodes(np.ones(len(self.merges) + 1))
        return np.column_stack([children, self.heights, sizes[len(children) + 1 :]])

    def cut(self, k: int) -> np.ndarray:
        n_items = len(self.merges) + 1
        return _kernels.linkage.join(self.merges[: max(n_items - k, 0)], n_items)
