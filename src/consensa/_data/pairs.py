"""Co-association between the rows of a block, computed as needed and never stored whole."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._threads import chunks, threads_for, zeros_apart
from .block import Block, has_gaps, transposed
from .vocabulary import starts_of
from .voters import are_small_integers


class Pairs:
    """Similarity is the weight of the members that join two rows, over those that label both.

    `reliability`, one factor a base cluster, scales what each of them adds to the first sum.
    """

    def __init__(self, block: Block, weights: np.ndarray, reliability: Any = None) -> None:
        self.block = block
        self.n_rows, self.n_members = block.codes.shape
        self.repeats = np.ones(len(block), np.int64) if block.repeats is None else block.repeats
        self.columns = transposed(block.codes)
        self._slot_weights = weights.repeat(block.offsets[1:] - block.offsets[:-1])
        self.has_missing = has_gaps(block.codes)
        whole = reliability is None and are_small_integers(weights)
        self._weights = self._slot_weights.astype(np.uint16) if whole else self._scaled(reliability)

    def _scaled(self, reliability: Any) -> np.ndarray:
        if reliability is None:
            return self._slot_weights
        weights = self._slot_weights.copy()
        weights[self.block.slots] *= reliability
        return weights

    @property
    def _rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        return self.columns, self.block.offsets, self._weights, self.has_missing

    def similarities(self, chosen: np.ndarray) -> np.ndarray:
        """Return the chosen rows' similarity to all rows; 0 if no member labels both."""
        out = np.zeros((len(chosen), self.n_rows))
        for part in chunks(len(chosen), self.columns.size):
            n_threads = threads_for(out[part].size * (4 + self.n_members // 8))
            _kernels.pairs.similarities(*self._rows, chosen[part], out[part], n_threads)
        return out

    def between_groups(self, bounds: np.ndarray) -> np.ndarray:
        """The upper triangle of mean similarities; group g is rows bounds[g]:bounds[g + 1]."""
        n_groups = len(bounds) - 1
        totals = np.add.reduceat(self.repeats, bounds[:-1])
        shares = self.repeats / totals.repeat(np.diff(bounds))
        out = np.zeros((n_groups, n_groups), np.float32)
        work = self.columns.size * self.n_rows // 8
        scratch = np.empty((threads_for(work), self.n_rows))
        for part in chunks(n_groups, work // n_groups):
            _kernels.pairs.group_similarities(
                *self._rows, bounds, shares, part.start, part.stop, scratch, out
            )
        return out

    def spread(
        self, draws: np.ndarray, most: int = 0, by_repeats: bool = True
    ) -> tuple[np.ndarray, int]:
        """Group the rows round far-flung seeds, one a uniform draw; also count the groups.

        Then, up to `most` groups, any row that shares no label with a seed becomes one.
        """
        nearest = np.zeros(self.n_rows, np.int32)
        mass = (self.repeats if by_repeats else self.repeats > 0).astype(np.float32)
        is_large = self.columns.size * len(draws) > _tuning.WORK_FOR_SEED_BATCHES
        index = self._index() if is_large else ()
        batch = _tuning.SEED_BATCH if is_large and not index else 1
        n_threads = threads_for(self.columns.size * batch // 4)
        n_groups = _kernels.seeds.spread_seeds(
            *self._rows, mass, draws, nearest, most, batch, n_threads, *index
        )
        return nearest, n_groups

    def _index(self) -> tuple[np.ndarray, ...]:
        """The rows of each slot, if a row shares its labels with few others; or else nothing."""
        block = replace(self.block, repeats=None)
        sizes = block.count_slots(np.zeros(self.n_rows, np.int32), 1)[0]
        n_sharers = np.square(sizes[block.slots]).sum() / self.n_rows
        if _tuning.COSTS_OF_A_SHARER[self.has_missing] * n_sharers > self.columns.size:
            return ()
        bounds = starts_of(sizes)
        return bounds, _kernels.seeds.list_rows(self.columns, block.offsets, bounds)

    def histogram(self, steps: int) -> np.ndarray:
        """Count the pairs of samples by similarity.

        Entry 2 s is for exactly s / steps, entry 2 s + 1 for what lies between that and the next
        step, and the last for pairs that no member labels.
        """
        n_threads = threads_for(self.columns.size * self.n_rows // 8)
        counts = zeros_apart(n_threads, (2 * steps + 2,), np.int64)
        for rows in chunks(self.n_rows, self.columns.size // 8):
            _kernels.pairs.tally_pairs(*self._rows, self.repeats, rows.start, rows.stop, counts)
        total = counts.sum(axis=0)
        twins = self.repeats * (self.repeats - 1) // 2
        voted = self.columns.any(axis=0)
        total[-2] += twins[voted].sum()
        total[-1] += twins[~voted].sum()
        return total
