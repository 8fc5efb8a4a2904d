"""A weighted graph: its cuts, and its clusters by modularity."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._lazy import cached_property


def compact(labels: np.ndarray) -> np.ndarray:
    """Renumber the clusters that occur from 0, in their order; -1 stays."""
    occurs = np.bincount(labels + 1)[1:] > 0
    return np.append(occurs.cumsum() - 1, -1).astype(np.int32)[labels]


@dataclass(frozen=True, eq=False)
class Graph:
    """Symmetric, positive weights in CSR form. Labels are int32 throughout."""

    bounds: np.ndarray
    ends: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, matrix: Any) -> "Graph":
        """Scaled so that an edge weighs 1 on average."""
        weights = matrix.data / matrix.data.max(initial=1e-300)
        weights = np.maximum(weights / (weights.mean() if len(weights) else 1), 1e-30)
        ends = matrix.indices.astype(np.int32, copy=False)
        return cls(matrix.indptr.astype(np.int64), ends, weights)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def heads(self) -> np.ndarray:
        return np.arange(len(self), dtype=np.int32).repeat(np.diff(self.bounds))

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.cuts(np.arange(len(self), dtype=np.int32))[1]

    def scaled(self, factors: np.ndarray) -> "Graph":
        return replace(self, weights=self.weights * factors)

    def cuts(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weight that leaves each cluster, and its volume. Nodes at -1 are left out."""
        cut, volume = np.zeros((2, labels.max(initial=0) + 1))
        _kernels.edges.cuts(self.bounds, self.ends, self.weights, labels, cut, volume)
        return cut, volume

    def moved(self, labels: np.ndarray, resolution: float, n_sweeps: int) -> np.ndarray:
        """Move nodes while modularity rises; at resolution 0, they follow their neighbours."""
        labels, waiting, degrees = labels.copy(), np.ones(len(self), np.uint8), self.degrees
        volumes = np.bincount(labels + 1, degrees)[1:]
        price = resolution / max(degrees.sum(), 1e-300)
        for _ in range(n_sweeps):
            arrays = self.bounds, self.ends, self.weights, degrees
            if (
                _kernels.edges.move_nodes(*arrays, price, labels, volumes, waiting)
                <= len(self) // 1000
            ):
                break
        return labels

    def groups(self, resolution: float, start: np.ndarray | None = None) -> np.ndarray:
        """One level of Louvain, by default from single nodes."""
        start = np.arange(len(self), dtype=np.int32) if start is None else start
        return compact(self.moved(start, resolution, _tuning.LOUVAIN_SWEEPS))

    def contracted(self, groups: np.ndarray) -> "Graph":
        """One node for each of the groups, which must be compact."""
        bounds = np.zeros(groups.max() + 2, np.int64)
        ends, weights = np.empty_like(self.ends), np.empty_like(self.weights)
        order = groups.argsort(kind="stable")
        _kernels.edges.contract(
            self.bounds, self.ends, self.weights, groups, order, bounds, ends, weights
        )
        return Graph(bounds, ends[: bounds[-1]], weights[: bounds[-1]])

    def merged(self, groups: np.ndarray, resolution: float) -> np.ndarray:
        """The upper levels of Louvain, with single moves again on the way down."""
        coarse = self.contracted(groups)
        merged = coarse.groups(resolution)
        if merged.max() + 1 < len(coarse):
            merged = coarse.merged(merged, resolution)
        return self.groups(resolution, merged[groups])
