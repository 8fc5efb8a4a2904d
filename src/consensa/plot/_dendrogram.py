"""A tree as a row of leaves, which is easy to prune and to draw."""

from typing import Any, NamedTuple

import numpy as np

from .._solvers.linkage import Tree
from ._canvas import lines


class Dendrogram(NamedTuple):
    """Each leaf's place; the merge that joins places i and i + 1; and each merge's height."""

    places: np.ndarray
    joins: np.ndarray
    heights: np.ndarray

    @classmethod
    def of(cls, linkage: np.ndarray) -> "Dendrogram":
        n = len(linkage) + 1
        left, right = linkage[:, :2].astype(np.intp).T
        parents, starts = np.arange(2 * n - 1), np.zeros(2 * n - 1, np.intp)
        parents[left] = parents[right] = np.arange(n, 2 * n - 1)
        starts[right] = np.append(np.ones(n), linkage[:, 3])[left]
        # A node starts at the sum of its ancestors' offsets. Each pass doubles those counted.
        while parents.min() < 2 * n - 2:
            starts, parents = starts + starts[parents], parents[parents]
        joins = np.empty(n - 1, np.intp)
        joins[starts[right] - 1] = np.arange(n - 1)
        return cls(starts[:n], joins, linkage[:, 2])

    @classmethod
    def grow(cls, similarity: np.ndarray, clusters: np.ndarray) -> "Dendrogram":
        """Average linkage within each cluster, and then between the clusters."""
        apart = clusters[:, None] != clusters
        tree = Tree.grow(1 - similarity + 2 * apart, np.ones(len(clusters)))
        found = cls.of(tree.as_scipy())
        return found._replace(heights=found.heights - 2 * (found.heights > 1.5))

    def pruned(self, leaves: np.ndarray) -> "Dendrogram":
        """Keep these leaves. Two of them meet at the last merge that lies between them."""
        places = self.places[leaves]
        ascending = np.sort(places)
        joins = np.maximum.reduceat(self.joins[: ascending[-1]], ascending[:-1])
        return Dendrogram(ascending.searchsorted(places), joins, self.heights)

    def draw(self, ax: Any, step: float, base: float, reach: float) -> None:
        """Leaves stand `step` apart at y = base, and the root at base + reach."""
        n = len(self.places)
        heights = self.heights[self.joins]
        heights = heights / (heights.max(initial=0) or 1)
        # A run of joined leaves keeps its top, and its other end, at both of its ends.
        tops, other_end = [(place + 0.5, 0.0) for place in range(n)], list(range(n))
        xs, ys = np.empty((2, n - 1, 4))
        for gap in self.joins.argsort().tolist():
            (x1, y1), (x2, y2) = tops[gap : gap + 2]
            top = max(heights[gap], y1, y2)
            xs[gap], ys[gap] = (x1, x1, x2, x2), (y1, top, top, y2)
            first, last = other_end[gap : gap + 2]
            other_end[first], other_end[last] = last, first
            tops[first] = tops[last] = (x1 + x2) / 2, top
        lines(ax, step * xs, base + reach * ys, colors="0.2", lw=0.6, clip_on=False)
