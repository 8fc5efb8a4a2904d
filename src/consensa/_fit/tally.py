"""The counts of a labelling over all rows."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from .. import _kernels
from .._data.block import Block
from .._data.cells import Counts
from .._data.late_counts import LateCounts
from .._data.sources import Resident, Source

NEVER = np.iinfo(np.int64).max


@dataclass
class Sweep:
    """A labelling's counts, and each cluster's first sample.

    Rows in memory keep their clusters instead, so that the next sweep need only count those that
    move. It takes this array over. `shortcut` is what else it may use.
    """

    tally: Counts | LateCounts
    first: np.ndarray | None = None
    clusters: np.ndarray | None = None
    shortcut: Any = None

    @property
    def counts(self) -> Counts:
        tally = self.tally
        return tally if isinstance(tally, Counts) else Counts(tally.cells, tally.sizes)

    @property
    def sizes(self) -> np.ndarray:
        return self.tally.sizes

    def first_samples(self, start: int = 0) -> np.ndarray:
        if self.first is not None:
            return self.first
        assert self.clusters is not None
        first = np.full(len(self.sizes), NEVER)
        _kernels.relabel.first_samples(
            self.clusters, int(np.count_nonzero(self.sizes)), start, first
        )
        return first


def tally(source: Source, labels: Any, n_clusters: int) -> Sweep:
    """The sweep that would have given these labels."""
    if isinstance(source, Resident):
        return count_block(source.block, np.asarray(labels), n_clusters, None)
    return reduce(add_sweeps, source.map(partial(tally_block, n_clusters=n_clusters), labels))


def tally_member(source: Source, member: int) -> Sweep:
    """The sweep that would have given a member's own labels."""
    k = source.vocabulary.n_labels[member]
    if isinstance(source, Resident):
        return tally(source, source.block.member_labels(member), k)
    return reduce(add_sweeps, source.map(lambda b: tally_block(b, b.member_labels(member), k)))


def count_block(block: Block, clusters: np.ndarray, n_clusters: int, before: Sweep | None) -> Sweep:
    earlier = () if before is None or before.clusters is None else before.clusters
    if before is None or len(earlier) != len(clusters) or len(before.sizes) != n_clusters:
        return Sweep(block.count(clusters, n_clusters), None, clusters)
    moves = block.count(clusters, n_clusters, before.clusters)
    return Sweep(before.counts.plus(moves), None, clusters)


def tally_block(block: Block, clusters: np.ndarray, n_clusters: int) -> Sweep:
    part = count_block(block, clusters, n_clusters, None)
    return Sweep(part.counts, part.first_samples(block.start))


def add_sweeps(a: Sweep, b: Sweep) -> Sweep:
    return Sweep(a.counts.plus(b.counts), np.minimum(a.first_samples(), b.first_samples()))
