"""Votes, and the integer forms in which the kernels take them. All give the same scores."""

import math
import sys
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from .. import _kernels, _tuning
from .._data.block import Block
from .._data.cells import Cells
from .._lazy import cached_property
from .._threads import chunks, threads_for, zeros_apart

_LANES = 16
_TOP_SCORE = 2**26
_Outputs = tuple[np.ndarray, np.ndarray | None, np.ndarray | None]


class Votes(NamedTuple):
    """A label's vote for a cluster, in [0, 1]: its cell, plus floors[its member, cluster].

    A cluster's score is its bias plus its votes, each times its member's weight. Membership is
    proportional to the score or, given a temperature, to exp(score / temperature).
    """

    cells: Cells
    floors: np.ndarray | None = None
    bias: np.ndarray | None = None
    temperature: float | None = None

    @property
    def is_empty(self) -> bool:
        return not len(self.cells.rows) and self.floors is None

    def equals(self, other: "Votes") -> bool:
        if self.floors is not None and not np.all(self.floors == other.floors):
            return False
        return self.cells.equals(other.cells) and (
            self.bias is None or bool(np.all(self.bias == other.bias))
        )

    def scale(self, weights: np.ndarray) -> float:
        """The integer score of a whole vote. A power of two keeps exact ties in a tie."""
        highest = math.fsum(weights.tolist()) + (0 if self.bias is None else self.bias.max())
        return 2.0 ** math.floor(math.log2(_TOP_SCORE / highest))

    def most_gain(self, before: "Votes", weights: np.ndarray, owners: np.ndarray) -> float:
        """The most that a cluster's integer score can have gained on another's, in any row."""
        if (scale := self.scale(weights)) != before.scale(weights):
            return math.inf
        gains = np.zeros(len(weights))
        _kernels.rules.widest_changes(*before.cells, *self.cells, owners, gains)
        if self.floors is not None:
            gains += np.ptp(self.floors - before.floors, axis=1)
        biased = 0 if self.bias is None else np.ptp(self.bias - before.bias)
        rounding = 4 * (weights + 1).sum() + 4
        return float(scale * ((gains * weights).sum() + biased) + rounding)


# For a model in which only the overrides speak.
NO_VOTES = Votes(Cells(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)))


class Packed(ABC):
    """Votes for the slots of one block. Each adds `mark`, so that a row without any can be told."""

    work_per_row: int

    def __init__(self, votes: Votes, k: int, weights: np.ndarray) -> None:
        self.scale = votes.scale(weights)
        if votes.bias is None:
            self.bias = np.zeros(k, np.int32)
        else:
            self.bias = (votes.bias * self.scale).astype(np.int32)

    def best(
        self, block: Block, margins: np.ndarray | None = None, tops: np.ndarray | None = None
    ) -> np.ndarray:
        """Return each row's best cluster, the first of equals, or -1.

        `tops` gets its score, and `margins` that less the second best.
        """
        clusters = np.empty(len(block), np.int32)
        for rows in chunks(len(block), self.work_per_row):
            part = block if rows.stop - rows.start == len(block) else block.take(rows)
            outputs = clusters[rows], _rows_of(margins, rows), _rows_of(tops, rows)
            self._best(part, outputs, threads_for(len(part) * self.work_per_row))
        return clusters

    @abstractmethod
    def _best(self, rows: Block, outputs: _Outputs, n_threads: int) -> None: ...

    @abstractmethod
    def scores(self, block: Block) -> np.ndarray:
        """Of shape (rows, clusters), if the mark is 0."""


class DenseVotes(Packed):
    """The whole table, in panels of 16 clusters."""

    def __init__(self, votes: Votes, k: int, weights: np.ndarray, block: Block, mark: int) -> None:
        super().__init__(votes, k, weights)
        self.table = _aligned_zeros((-(-k // _LANES), block.n_slots + 1, _LANES))
        self.work_per_row = len(self.table) * len(weights)
        _kernels.dense_votes.pack(
            *votes.cells, votes.floors, weights, block.vocabulary.owners, block.slots, self.scale,
            self.bias, mark, self.table,
        )  # fmt: skip

    def _best(self, rows: Block, outputs: _Outputs, n_threads: int) -> None:
        _kernels.dense_votes.best_clusters(
            rows.codes, rows.offsets, self.table, *outputs, n_threads
        )

    def scores(self, block: Block) -> np.ndarray:
        scores = np.empty((len(block), len(self.table) * _LANES), np.int32)
        _kernels.dense_votes.scores(block.codes, block.offsets, self.table, scores)
        return scores[:, : len(self.bias)]


class SparseVotes(Packed):
    """For each slot, the clusters that it votes for."""

    def __init__(
        self, votes: Votes, k: int, weights: np.ndarray, block: Block, mark: int, work_per_row: int
    ) -> None:
        super().__init__(votes, k, weights)
        self.mark, self.work_per_row = mark, work_per_row
        self.lists = _kernels.sparse_votes.pack(
            *votes.cells, votes.floors, weights, block.vocabulary.owners, block.slots, self.scale,
            self.bias, block.n_slots,
        )  # fmt: skip

    def _best(self, rows: Block, outputs: _Outputs, n_threads: int) -> None:
        scratch = zeros_apart(n_threads, self.bias.shape, np.int32)
        unvoted = self.bias[self.bias.argmax()]
        _kernels.sparse_votes.best_clusters(
            rows.codes, rows.offsets, *self.lists, self.mark, unvoted, *outputs, scratch
        )

    def scores(self, block: Block) -> np.ndarray:
        scores = np.empty((len(block), len(self.bias)), np.int32)
        _kernels.sparse_votes.scores(block.codes, block.offsets, *self.lists, scores)
        return scores


class CellVotes(SparseVotes):
    """The same lists, of which only the clusters met are scored. Not for floors or a bias."""

    @cached_property
    def peaks(self) -> np.ndarray:
        peaks = np.zeros(len(self.lists[1]), np.int32)
        _kernels.cell_votes.note_peaks(*self.lists[:2], _tuning.LONG_VOTES, peaks)
        return peaks

    def _best(self, rows: Block, outputs: _Outputs, n_threads: int) -> None:
        _kernels.cell_votes.best_clusters(
            rows.codes, rows.offsets, self.lists[0], self.lists[1], self.peaks,
            _tuning.LONG_VOTES, self.mark, *outputs, n_threads,
        )  # fmt: skip


def pack(votes: Votes, k: int, weights: np.ndarray, block: Block, mark: int) -> Packed:
    """Choose the form that is faster for this block. Work is counted in vector additions."""
    n_panels, m = -(-k // _LANES), len(weights)
    # Additions take longer as the table falls out of one cache after another.
    size = n_panels * block.n_slots
    slowness = 1 + (size > 1 << 10) + (size > 1 << 14) + 3 * (size > 1 << 18)
    as_panels = n_panels * (slowness * m + 30 * block.n_slots // max(len(block), 1))
    if size > _tuning.MOST_DENSE_VOTES:
        as_panels = sys.maxsize
    is_plain = votes.floors is None and votes.bias is None
    if 8 * m + 100 + (0 if is_plain else 8 * n_panels) < as_panels:
        # The labels with long lists tend to be the common ones.
        n_met = int(m * _kernels.sparse_votes.usual_length(votes.cells.columns))
        as_lists, as_cells = 8 * (n_panels + m) + 4 * n_met + 100, 16 * m + 12 * n_met + 50
        if is_plain and (as_cells < min(as_lists, as_panels) or k > _tuning.MOST_CLUSTERS):
            # Its long lists are mostly skipped.
            work = min(as_cells, 24 * m * _tuning.LONG_VOTES)
            return CellVotes(votes, k, weights, block, mark, work)
        if as_lists < as_panels:
            return SparseVotes(votes, k, weights, block, mark, as_lists)
    return DenseVotes(votes, k, weights, block, mark)


def _rows_of(array: np.ndarray | None, rows: slice) -> np.ndarray | None:
    return None if array is None else array[rows]


def _aligned_zeros(shape: tuple[int, int, int]) -> np.ndarray:
    """A vector load that straddles two cache lines costs double."""
    size = math.prod(shape)
    buffer = np.zeros(size + _LANES, np.int32)
    skip = _kernels.dense_votes.items_to_alignment(buffer)
    return buffer[skip : skip + size].reshape(shape)
