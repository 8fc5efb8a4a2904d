"""The vote table that every method ends in, and what it says of a block of rows."""

import math
from collections.abc import Iterator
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

    def support(self, block: Block, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's score for the given cluster, and for the best other."""
        own, rival = np.empty(len(block)), np.empty(len(block))
        for rows, scores, scale in self._scores(block):
            _kernels.reassign.own_and_rival(scores, clusters[rows], own[rows], rival[rows])
            own[rows] /= scale
            rival[rows] /= scale
        return own, rival

    def confidence(self, block: Block) -> np.ndarray:
        """1 - the runner-up's membership over the label's own."""
        clusters = self.clusters(block)
        if self.votes is None or self.n_clusters == 1:
            return (clusters >= 0).astype(np.float64)
        own, rival = self.support(block, clusters)
        lead = np.maximum(np.subtract(own, rival, out=rival), 0, out=rival)
        if self.votes.temperature is None:
            np.divide(lead, own, out=lead, where=own > 0)
        else:
            lead /= -self.votes.temperature
            lead = np.abs(np.expm1(lead, out=lead), out=lead)
        lead[clusters < 0] = 0
        return lead

    def membership(self, block: Block) -> np.ndarray:
        clusters = self.clusters(block)
        order = slice(self.n_clusters) if self.names is None else np.argsort(self.names)
        out = np.empty((len(block), self.n_clusters))
        for rows, scores, scale in self._scores(block):
            own = np.arange(len(scores)), clusters[rows]
            shares = scores[:, : self.n_clusters].astype(np.float64)
            # The label itself is on top, also for a tie or a pin.
            top = shares.max(axis=1) + 1e-3
            shares[own] = top
            if self.votes is not None and self.votes.temperature is not None:
                shares = np.exp((shares - top[:, None]) / (scale * self.votes.temperature))
            shares[own[1] < 0] = 1
            out[rows] = shares[:, order] / shares.sum(axis=1, keepdims=True)
        return out

    def _scores(self, block: Block) -> Iterator[tuple[slice, np.ndarray, float]]:
        table, scale = self.pack(block, mark=0)
        width = len(table) * _LANES
        step = max(1, _SCORES_PER_STEP // width)
        for start in range(0, len(block), step):
            rows = slice(start, start + step)
            codes = block.codes[rows]
            scores = np.empty((len(codes), width), np.int32)
            _kernels.reassign.scores(codes, block.offsets, table, scores, 1)
            yield rows, scores, scale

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


def best_clusters(block: Block, table: np.ndarray, leads: np.ndarray | None = None) -> np.ndarray:
    clusters, work = np.empty(len(block), np.int32), len(table) * block.codes.shape[1]
    for rows in slabs(len(block), work):
        codes, lead = block.codes[rows], None if leads is None else leads[rows]
        n_threads = threads_for(len(codes) * work)
        _kernels.reassign.best_clusters(codes, block.offsets, table, clusters[rows], lead, n_threads)
    return clusters


def most_gain(block: Block, before: np.ndarray, after: np.ndarray) -> int:
    """The most that any cluster can gain on another, in any row, from one packed table to the next."""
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
