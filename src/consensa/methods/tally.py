"""The counts of a labelling over all rows."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from .. import _kernels
from ..ensemble.block import Block
from ..ensemble.sources import Resident, Source

NEVER = np.iinfo(np.int64).max


@dataclass
class Sweep:
    """counts[cluster, base cluster], and each cluster's size and first sample.

    Rows in memory also keep their clusters and slot counts, so that the next sweep need only count
    those that move. It takes these arrays over. `shortcut` is what else it may use.
    """

    counts: np.ndarray
    sizes: np.ndarray
    first: np.ndarray | None = None
    clusters: np.ndarray | None = None
    slot_counts: np.ndarray | None = None
    shortcut: Any = None

    def first_samples(self, start: int = 0) -> np.ndarray:
        if self.first is not None:
            return self.first
        assert self.clusters is not None
        first = np.full(len(self.sizes), NEVER)
        _kernels.count.first_samples(self.clusters, int(np.count_nonzero(self.sizes)), start, first)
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
    if before is None or before.slot_counts is None or len(before.sizes) != n_clusters:
        slot_counts = np.zeros((n_clusters, block.n_slots), np.int64)
        block.count_slots(clusters, slot_counts)
    else:
        slot_counts = before.slot_counts
        block.count_slots(clusters, slot_counts, before.clusters)
    sizes = np.add.reduce(slot_counts[:, : block.offsets[1]], axis=1)
    return Sweep(slot_counts.take(block.slots, axis=1), sizes, None, clusters, slot_counts)


def tally_block(block: Block, clusters: np.ndarray, n_clusters: int) -> Sweep:
    part = count_block(block, clusters, n_clusters, None)
    return Sweep(part.counts, part.sizes, part.first_samples(block.start))


def add_sweeps(a: Sweep, b: Sweep) -> Sweep:
    first = np.minimum(a.first_samples(), b.first_samples())
    return Sweep(a.counts + b.counts, a.sizes + b.sizes, first)
