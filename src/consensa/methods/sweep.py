"""One pass over all rows: reassign them, and count the result."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from .. import _kernels
from ..ensemble.block import Block
from ..ensemble.sources import Resident, Source
from ..model import Model, Pins, best_clusters, most_gain

_FEW_LABELS = 400_000
_NEVER = np.iinfo(np.int64).max


@dataclass
class _Leads:
    """How far each row's cluster led under a packed table, and how much is at risk since."""

    table: np.ndarray
    margins: np.ndarray
    at_risk: int = 0


@dataclass
class Sweep:
    """counts[cluster, base cluster], and each cluster's size and first sample.

    Rows in memory also keep their clusters and slot counts, so that the next sweep need only count
    those that move. It takes these arrays over.
    """

    counts: np.ndarray
    sizes: np.ndarray
    first: np.ndarray | None = None
    clusters: np.ndarray | None = None
    slot_counts: np.ndarray | None = None
    leads: "_Leads | None" = None

    def first_samples(self, start: int = 0) -> np.ndarray:
        if self.first is not None:
            return self.first
        assert self.clusters is not None
        first = np.full(len(self.sizes), _NEVER)
        _kernels.count.first_samples(self.clusters, int(np.count_nonzero(self.sizes)), start, first)
        return first


def sweep(source: Source, model: Model, before: Sweep | None = None, again: bool = False) -> Sweep:
    """`again` says that sweeps with similar tables will follow."""
    if not isinstance(source, Resident):
        return reduce(_add, source.map(partial(_reassign_block, model=model)))
    block, k = source.block, model.n_clusters
    if again and model.pins is None and block.codes.size > max(_FEW_LABELS, 64 * k * block.n_slots):
        return _sweep_doubtful_rows(block, model, before)
    return _count(block, model.clusters(block), k, before)


def _sweep_doubtful_rows(block: Block, model: Model, before: Sweep | None) -> Sweep:
    """A row cannot move if its lead is more than the change of table can make up."""
    table, _ = model.pack(block)
    if before is not None and (leads := before.leads) is not None:
        assert before.clusters is not None
        leads.at_risk = max(leads.at_risk, most_gain(block, leads.table, table))
        rows = np.flatnonzero(leads.margins <= leads.at_risk)
        if len(rows) < len(block) // 4:
            doubtful, earlier = block.take(rows), replace(before, clusters=before.clusters[rows])
            done = _count(doubtful, best_clusters(doubtful, table), model.n_clusters, earlier)
            before.clusters[rows] = done.clusters
            return replace(done, clusters=before.clusters, leads=leads)
    margins = np.empty(len(block), np.int32)
    done = _count(block, best_clusters(block, table, margins), model.n_clusters, before)
    return replace(done, leads=_Leads(table, margins))


def tally(source: Source, labels: Any, n_clusters: int) -> Sweep:
    """The sweep that would have given these labels."""
    if isinstance(source, Resident):
        return _count(source.block, np.asarray(labels), n_clusters, None)
    return reduce(_add, source.map(partial(_tally_block, n_clusters=n_clusters), labels))


def tally_member(source: Source, member: int) -> Sweep:
    """The sweep that would have given a member's own labels."""
    k = source.vocabulary.n_labels[member]
    if isinstance(source, Resident):
        return tally(source, source.block.member_labels(member), k)
    return reduce(_add, source.map(lambda b: _tally_block(b, b.member_labels(member), k)))


def _count(block: Block, clusters: np.ndarray, n_clusters: int, before: Sweep | None) -> Sweep:
    if before is None or before.slot_counts is None or len(before.sizes) != n_clusters:
        slot_counts = np.zeros((n_clusters, block.n_slots), np.int64)
        block.count_slots(clusters, slot_counts)
    else:
        slot_counts = before.slot_counts
        block.count_slots(clusters, slot_counts, before.clusters)
    sizes = np.add.reduce(slot_counts[:, : block.offsets[1]], axis=1)
    return Sweep(slot_counts.take(block.slots, axis=1), sizes, None, clusters, slot_counts)


def _reassign_block(block: Block, model: Model) -> Sweep:
    return _tally_block(block, model.clusters(block), model.n_clusters)


def _tally_block(block: Block, clusters: np.ndarray, n_clusters: int) -> Sweep:
    part = _count(block, clusters, n_clusters, None)
    return Sweep(part.counts, part.sizes, part.first_samples(block.start))


def _add(a: Sweep, b: Sweep) -> Sweep:
    first = np.minimum(a.first_samples(), b.first_samples())
    return Sweep(a.counts + b.counts, a.sizes + b.sizes, first)


def sweep_and_refill(
    source: Source, model: Model, spare: Block, before: Sweep | None = None, again: bool = False
) -> tuple[Model, Sweep]:
    """Sweep; give each cluster that comes out empty the worst-served of the spare rows."""
    done = sweep(source, model, before, again)
    if done.sizes.all():
        return model, done
    rows, empty = worst_served(model, spare, model.clusters(spare), done.sizes)
    model = replace(model, pins=Pins(spare.codes[rows], empty))
    return model, sweep(source, model, done)


def worst_served(
    model: Model, block: Block, clusters: np.ndarray, sizes: np.ndarray
) -> tuple[list[int], np.ndarray]:
    """Return a row of low score for each cluster of size 0, and those clusters; none is emptied."""
    tops, _, _ = model.support(block)
    left = np.bincount(clusters, minlength=model.n_clusters)
    empty = np.flatnonzero(sizes == 0).astype(np.int32)
    rows: list[int] = []
    for row in np.argsort(tops, kind="stable").tolist():
        if len(rows) == len(empty):
            break
        if left[clusters[row]] > 1:
            left[clusters[row]] -= 1
            rows.append(row)
    return rows, empty
