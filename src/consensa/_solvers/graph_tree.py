"""A graph's hierarchy of clusters, and the clusters that stand out in it."""

from dataclasses import dataclass

import numpy as np

from .. import _kernels, _tuning
from .graph import Graph


def conductances(cut: np.ndarray, volume: np.ndarray) -> np.ndarray:
    """The share of each cluster's weight that leaves it; 1 for a cluster without any."""
    return (cut + _tuning.CUT_PRIOR) / (volume + _tuning.CUT_PRIOR)


@dataclass(frozen=True, eq=False)
class GraphTree:
    """Average linkage over small groups of nodes. Merge t makes tree node n_groups + t."""

    groups: np.ndarray
    children: np.ndarray
    between: np.ndarray
    volumes: np.ndarray
    cuts: np.ndarray

    @classmethod
    def grow(cls, graph: Graph, k: int) -> "GraphTree":
        """The groups are fine enough for a cut into k clusters."""
        groups = graph.groups(max(4 * k, _tuning.TREE_RESOLUTION))
        if groups.max() < k:
            groups = np.arange(len(graph), dtype=np.int32)
        coarse = graph.contracted(groups)
        n = len(coarse)
        cuts, volumes = np.pad(coarse.cuts(np.arange(n, dtype=np.int32)), ((0, 0), (0, n - 1)))
        children, between = np.empty((n - 1, 2), np.int64), np.zeros(n - 1)
        heights = np.zeros(2 * n - 1)
        done = _kernels.edges.link(
            coarse.bounds, coarse.ends, coarse.weights, volumes, children, between, heights
        )
        # The graph's components come last, the smallest first.
        tops = np.setdiff1d(np.arange(n + done), children[:done])
        tops = tops[volumes[tops].argsort(kind="stable")]
        children[done:] = np.c_[
            np.append(tops[0], np.arange(n + done, 2 * n - 2))[: len(tops) - 1], tops[1:]
        ]
        volumes[n + done :], heights[n + done :] = volumes[tops].cumsum()[1:], np.inf
        for t, ((a, b), weight) in enumerate(zip(children.tolist(), between.tolist(), strict=True)):
            cuts[n + t] = max(cuts[a] + cuts[b] - 2 * weight, 0)
        order = heights.argsort(kind="stable")
        merges = order[n:] - n
        return cls(
            groups, order.argsort()[children[merges]], between[merges], volumes[order], cuts[order]
        )

    def _joined(self, merges: np.ndarray) -> np.ndarray:
        n = len(self.children) + 1
        pairs = np.c_[self.children[merges].ravel(), (merges + n).repeat(2)]
        return _kernels.linkage.join(pairs, 2 * n - 1)[self.groups]

    def cut(self, k: int) -> np.ndarray:
        return self._joined(np.arange(len(self.children) + 1 - k))

    def normalised_cuts(self, ks: np.ndarray) -> np.ndarray:
        """The sum of the conductances at each k; a cluster past the groups counts 1."""
        each, n = conductances(self.cuts, self.volumes), len(self.children) + 1
        splits = each[self.children].sum(axis=1) - each[n:]
        sums = np.append(each[-1], splits[::-1]).cumsum()
        return sums[np.minimum(ks, n) - 1] + np.maximum(ks - n, 0)

    def distinct(self, floor: float, power: float) -> np.ndarray:
        """The clusters, at any heights, that are much easier to cut out than to cut in two.

        They maximise the sum of volume^power times the log of that ratio. Conductances under
        `floor` count alike.
        """
        n, volumes = len(self.children) + 1, self.volumes + 1e-9
        inner = np.append(np.zeros(n), self.between * (1 / volumes[self.children]).sum(axis=1))
        outer = self.cuts / volumes / (1 + 1e-9 - volumes / volumes[-1])
        prior = _tuning.CUT_PRIOR / volumes
        contrast = np.log((inner + prior + floor) / (outer + prior + floor))
        # A thin shape is easy to cut anywhere, but still stands out if nothing touches it.
        apart = np.log((inner + prior) / (outer + prior)) / 2
        best = (np.maximum(contrast, apart.clip(0, _tuning.MOST_APART)) * volumes**power).tolist()
        whole, children = np.zeros(2 * n - 1, bool), self.children.tolist()
        for t, (a, b) in enumerate(children[:-1]):
            whole[n + t] = best[n + t] >= best[a] + best[b]
            best[n + t] = max(best[n + t], best[a] + best[b])
        for t in reversed(range(n - 1)):
            if whole[n + t]:
                whole[children[t]] = True
        return self._joined(np.flatnonzero(whole[n:]))
