"""From a model's clusters to what users see: labels, confidence and membership."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._data.block import Block
from .._data.cells import Cells
from .._data.late_counts import LateCounts
from .._data.sources import Source
from .._lazy import cached_property
from .._threads import threads_for
from .confidence import Affinities, support
from .model import Model
from .predictor import Predictor, check_out

# So that three weights of 0.1 in ten make a support of 0.3.
_ROUNDING = 1e-12


class ClusterNames(NamedTuple):
    """The clusters' labels in ascending order. No cluster has had a number from `unused` on."""

    labels: np.ndarray
    unused: int

    @classmethod
    def first(cls, n_clusters: int) -> "ClusterNames":
        return cls(np.arange(n_clusters, dtype=np.int32), n_clusters)

    @classmethod
    def of(cls, labels: np.ndarray, unused: int) -> "ClusterNames":
        """Labels are int32 wherever they fit."""
        fit = labels.dtype != object and bool((labels.astype(np.int32) == labels).all())
        return cls(labels.astype(np.int32) if fit else labels, unused)


def supported(block: Block, model: Model, min_support: float) -> np.ndarray:
    return support(block, model.weights) >= min_support - _ROUNDING


def clusters_of(
    block: Block, model: Model, min_support: float, fitted: np.ndarray | None
) -> np.ndarray:
    """Each row's cluster in the model's own order, or -1. `fitted` has them for all samples."""
    if fitted is None:
        clusters = model.clusters(block)
    else:
        clusters = fitted[block.start : block.start + len(block)].astype(np.int32)
    if min_support:
        clusters[~supported(block, model, min_support)] = -1
    return clusters


@dataclass(frozen=True, eq=False)
class Labeller:
    """The model's `names` are places in `names` here; past them lie the emptied clusters.

    `counted` has the counts of the fitted labelling. A file of version 1 has none.
    """

    predictor: Predictor
    names: ClusterNames
    counted: Cells | LateCounts | None
    min_support: float

    @property
    def model(self) -> Model:
        return self.predictor.model

    @property
    def counts(self) -> Cells | None:
        return self.counted.cells if isinstance(self.counted, LateCounts) else self.counted

    @cached_property
    def cluster_places(self) -> np.ndarray:
        """The place of each of the model's clusters among the names, or -1."""
        places = self.model.names
        assert places is not None
        n_named = len(self.names.labels)
        return (
            places if n_named == len(places) else np.where(places < n_named, places, np.int32(-1))
        )

    @cached_property
    def cluster_labels(self) -> np.ndarray:
        """The label of each of the model's clusters, and last the mark for no cluster."""
        labels, places = self.names.labels, self.cluster_places
        mark = np.array([None if labels.dtype == object else -1], labels.dtype)
        return np.concatenate([np.concatenate([labels, mark])[places], mark])

    @cached_property
    def _affinities(self) -> Affinities:
        assert self.counts is not None
        return Affinities.of(self.counts, self.model, self.predictor.vocabulary)

    def _renamed(self, block: Block, fitted: np.ndarray | None, names: np.ndarray) -> np.ndarray:
        if fitted is None or self.min_support:
            out = clusters = clusters_of(block, self.model, self.min_support, fitted)
        else:
            out, clusters = np.empty(len(block), np.int32), fitted[block.start :][: len(block)]
        if names.dtype != np.int32:
            return names[clusters]
        _kernels.relabel.rename(clusters, names, out, threads_for(2 * len(out)))
        return out

    def labels(self, block: Block, fitted: np.ndarray | None = None) -> np.ndarray:
        return self._renamed(block, fitted, self.cluster_labels)

    def collect_labels(self, source: Source, fitted: np.ndarray | None, out: Any) -> Any:
        labels = self.names.labels
        if out is not None and labels.dtype == object:
            raise ValueError("out holds integers, but the clusters have other names from previous.")
        if out is not None:
            check_out(out, source.n_samples, int(np.abs(labels).max(initial=0)) + 1)
        return source.collect(partial(self.labels, fitted=fitted), labels.dtype, out=out)

    def places(self, block: Block, fitted: np.ndarray | None = None) -> np.ndarray:
        return self._renamed(block, fitted, self.cluster_places)

    def support(self, block: Block, fitted: np.ndarray | None = None) -> np.ndarray:
        return support(block, self.model.weights)

    def confidence(self, block: Block, fitted: np.ndarray | None = None) -> np.ndarray:
        if self.counts is None:
            return self.model.confidence(block)
        clusters = clusters_of(block, self.model, self.min_support, fitted)
        if self.min_support:
            clusters[self.cluster_places[clusters] < 0] = -1
        return self._affinities.confidence(block, clusters)

    def membership(self, block: Block, fitted: np.ndarray | None = None) -> np.ndarray:
        shares = self.model.membership(block)
        if not self.min_support:
            return shares
        shares = shares[:, : len(self.names.labels)]
        shares[self.places(block) < 0] = 1
        return shares / shares.sum(axis=1, keepdims=True)
