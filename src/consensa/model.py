"""The vote table that every method ends in, and what it says of a block of rows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import _kernels
from ._threads import slabs, threads_for
from .ensemble.block import Block
from .ensemble.factorize import as_bytes

MOST_TABLE_CELLS = 2**27
_LANES = 16
_TOP_SCORE = 2**26
_SCORES_PER_STEP = 1 << 18


class Votes(NamedTuple):
    """table[cluster, base cluster] in [0, 1] is a label's vote, before its member's weight.

    A cluster's score is its bias plus its votes. Membership is proportional to the score or, given
    a temperature, to exp(score / temperature).
    """

    table: np.ndarray
    bias: np.ndarray | None = None
    temperature: float | None = None

    def equals(self, other: "Votes") -> bool:
        same_bias = self.bias is None or (self.bias == other.bias).all()
        return bool(same_bias and (self.table == other.table).all())


class Pins(NamedTuple):
    """Rows, in canonical codes, whose cluster is fixed whatever the table says."""

    rows: np.ndarray
    clusters: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    """`names` gives each cluster of the table its label. Without votes only the pins speak."""

    n_clusters: int
    weights: np.ndarray
    votes: Votes | None
    pins: Pins | None = None
    names: np.ndarray | None = None

    def clusters(self, block: Block) -> np.ndarray:
        """Each row's best cluster in the table's own order, the first of equals, or -1."""
        if self.votes is None:
            clusters = np.full(len(block), -1, np.int32)
        else:
            clusters = best_clusters(block, self.pack(block)[0])
        if self.pins is not None:
            _apply_pins(self.pins, block, clusters)
        return clusters

    def named(self, clusters: np.ndarray) -> np.ndarray:
        """Rename clusters to labels, in place."""
        if self.names is not None:
            _kernels.count.rename(clusters, self.names, threads_for(2 * len(clusters)))
        return clusters

    def labels(self, block: Block) -> np.ndarray:
        return self.named(self.clusters(block))

    def support(self, block: Block) -> tuple[np.ndarray, np.ndarray, float]:
        """Return each row's best score, its lead over the second best, and the scale of both."""
        table, scale = self.pack(block, mark=0)
        tops, leads = np.empty((2, len(block)), np.int32)
        best = best_clusters(block, table, leads, tops)
        leads[best < 0] = 0
        if self.pins is not None:
            pinned = best.copy()
            _apply_pins(self.pins, block, pinned)
            leads[pinned != best] = 0
        return tops, leads, scale

    def confidence(self, block: Block) -> np.ndarray:
        """1 - the runner-up's membership over the label's own."""
        if self.votes is None or self.n_clusters == 1:
            return (self.clusters(block) >= 0).astype(np.float64)
        tops, leads, scale = self.support(block)
        if self.votes.temperature is None:
            return leads / np.maximum(tops, 1, out=tops)
        logs = leads * (-1 / (scale * self.votes.temperature))
        return np.subtract(1, np.exp(logs, out=logs), out=logs)

    def membership(self, block: Block) -> np.ndarray:
        clusters, (table, scale) = self.clusters(block), self.pack(block, mark=0)
        order = slice(None) if self.names is None else np.argsort(self.names)
        out = np.empty((len(block), self.n_clusters))
        step = max(1, _SCORES_PER_STEP // (len(table) * _LANES))
        for start in range(0, len(block), step):
            rows = slice(start, start + step)
            scores = np.empty((len(out[rows]), len(table) * _LANES), np.int32)
            _kernels.reassign.scores(block.codes[rows], block.offsets, table, scores)
            shares = scores[:, : self.n_clusters].astype(np.float64)
            # The label itself is on top, also for a tie or a pin.
            top = shares.max(axis=1) + 1e-3
            shares[np.arange(len(shares)), clusters[rows]] = top
            if self.votes is not None and self.votes.temperature is not None:
                shares = np.exp((shares - top[:, None]) / (scale * self.votes.temperature))
            shares[clusters[rows] < 0] = 1
            out[rows] = shares[:, order] / shares.sum(axis=1, keepdims=True)
        return out

    def pack(self, block: Block, mark: int = 1) -> tuple[np.ndarray, float]:
        """Return the table as the kernels take it for this block, and the scale of its scores."""
        if self.votes is None:
            raise ValueError(
                f"{self.n_clusters:,} clusters are too many for a table of memberships."
            )
        votes, bias, _ = self.votes
        highest = math.fsum(self.weights.tolist()) + (0 if bias is None else bias.max())
        # A power of two keeps votes that tie exactly in a tie.
        scale = 2.0 ** math.floor(math.log2(_TOP_SCORE / highest))
        shape = (-(-self.n_clusters // _LANES), block.n_slots + 1, _LANES)
        table = _aligned_zeros(shape)
        _kernels.reassign.pack(
            votes, self.weights, block.vocabulary.owners, bias, block.slots, scale, mark, table,
            threads_for(2 * votes.size),
        )  # fmt: skip
        return table, scale


def best_clusters(
    block: Block, table: np.ndarray, leads: np.ndarray | None = None, tops: np.ndarray | None = None
) -> np.ndarray:
    clusters, work = np.empty(len(block), np.int32), len(table) * block.codes.shape[1]
    for rows in slabs(len(block), work):
        codes = block.codes[rows]
        lead, top = (None if out is None else out[rows] for out in (leads, tops))
        _kernels.reassign.best_clusters(
            codes, block.offsets, table, clusters[rows], lead, top, threads_for(len(codes) * work)
        )
    return clusters


def most_gain(block: Block, before: np.ndarray, after: np.ndarray) -> int:
    """The most that a cluster can gain on another, in any row, between two packed tables."""
    change = (after - before) // _LANES
    by_slot = change.max(axis=(0, 2)) - change.min(axis=(0, 2))
    return int(np.maximum.reduceat(by_slot, block.offsets).sum(dtype=np.int64))


def _aligned_zeros(shape: tuple[int, int, int]) -> np.ndarray:
    """A vector load that straddles two cache lines costs double."""
    size = math.prod(shape)
    buffer = np.zeros(size + _LANES, np.int32)
    skip = _kernels.reassign.items_to_alignment(buffer)
    return buffer[skip : skip + size].reshape(shape)


def _apply_pins(pins: Pins, block: Block, clusters: np.ndarray) -> None:
    pinned = as_bytes(pins.rows)
    index = _kernels.distinct.RowIndex(pinned.shape[1])
    index.add(pinned, np.empty(len(pinned), np.int32))
    for rows in slabs(len(block), 40 * block.codes.shape[1]):
        ranks = block.ranks(block.codes[rows])
        index.replace(as_bytes(ranks), pins.clusters, clusters[rows], threads_for(ranks.size))
