"""A small, canonical stand-in for an ensemble, on which every method does its thinking.

It holds the distinct rows with their counts or, if those are too many, a weighted sample. Labels
are numbered by first appearance, and members are sorted, with equal ones merged. So a coreset does
not depend on label names, member order, or how the rows were cut into blocks, and nor does
anything that is computed from it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .. import _kernels
from .._lazy import cached_property
from .._threads import threads_for
from .block import Block, has_gaps, transposed
from .factorize import as_bytes, number_rows
from .pairs import Pairs
from .sources import Resident, Source
from .vocabulary import Vocabulary, starts_of
from .voters import Voters


@dataclass(frozen=True, eq=False)
class Coreset:
    """`block` has the canonical members; `sample` has the same rows with the original ones."""

    block: Block
    weights: np.ndarray
    merged_into: np.ndarray
    sample: Block
    exact: bool
    n_drawn: int

    def __len__(self) -> int:
        return len(self.block)

    @property
    def repeats(self) -> np.ndarray:
        assert self.block.repeats is not None
        return self.block.repeats

    @cached_property
    def sample_weight(self) -> float:
        """The samples that one drawn row stands for."""
        return float(self.repeats.sum() / self.n_drawn)

    @cached_property
    def voters(self) -> Voters:
        return Voters(Resident(self.block), self.weights, np.arange(len(self.weights)))

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.block, self.weights)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.block.sizes()

    @cached_property
    def one_hot(self) -> Any:
        """H, of shape (rows, base clusters), in SciPy's CSR form."""
        from scipy.sparse import csr_array

        codes, vocabulary = self.block.codes, self.block.vocabulary
        voted = codes != 0
        columns = (codes + (vocabulary.starts[:-1] - 1).astype(np.int32))[voted]
        bounds = starts_of(voted.sum(axis=1)).astype(np.int32)
        return csr_array((np.ones(len(columns)), columns, bounds), (len(codes), len(vocabulary)))

    @cached_property
    def order(self) -> np.ndarray:
        """All rows in an order that follows from their content; a sample is by position anyway."""
        if not self.exact:
            return np.arange(len(self))
        block = self.block
        return _kernels.linked.content_order(block.codes, block.offsets, block.slots, self.sizes)

    def row_sums(self, values: np.ndarray) -> np.ndarray:
        """H times a vector or a matrix, of a value or a row for each base cluster."""
        block, matrix = self.block, values.reshape(len(values), -1)
        by_slot, sums = (np.zeros((n, matrix.shape[1])) for n in (block.n_slots, len(block)))
        by_slot[block.slots] = matrix
        n_threads = threads_for(block.codes.size * (2 + matrix.shape[1] // 2))
        _kernels.pairs.row_sums(block.codes, block.offsets, by_slot, sums, n_threads)
        return sums.reshape(len(block), *values.shape[1:])

    def take(self, rows: np.ndarray) -> "Coreset":
        """These rows, in this order. They must hold every base cluster; see `restricted`."""
        return replace(self, block=self.block.take(rows), sample=self.sample.take(rows))

    def restricted(self, kept: np.ndarray, rows: np.ndarray) -> "Coreset":
        """These rows, with the base clusters that are not kept as no votes."""
        if kept.all() and len(rows) == len(self):
            return self.take(rows)
        block = self.block.take(rows)
        kept, vocabulary = kept & (block.sizes() > 0), block.vocabulary
        starts = starts_of(kept.astype(np.int64))[vocabulary.starts]
        left = Vocabulary(starts, vocabulary.names[kept], vocabulary.first_rows[kept])
        codes = Block(block.codes, block.offsets, block.slots[kept], left).ranks()
        members = np.flatnonzero(left.n_labels)
        block = Block.canonical(codes, left, block.repeats).select(members)
        return replace(
            self, block=block, weights=self.weights[members], sample=self.sample.take(rows)
        )

    def thinned(self, most: int) -> "Coreset":
        """At most so many members, drawn evenly by weight, for work that is quadratic in them."""
        if len(self.weights) <= most:
            return self
        running = np.cumsum(self.weights)
        drawn = running.searchsorted((np.arange(most) + 0.5) * running[-1] / most)
        members, times = np.unique(drawn, return_counts=True)
        return replace(self, block=self.block.select(members), weights=times.astype(np.float64))


def make_coreset(
    voters: Voters, size: int, n_distinct: int, rng: Callable[[], np.random.Generator]
) -> Coreset:
    """Reduce to about `size` rows, keeping `n_distinct` distinct ones if the data have as many."""
    vocabulary = voters.vocabulary
    rows, repeats = distinct_rows(voters.source, size)
    exact = repeats is not None
    covered = True
    if repeats is None:
        firsts, covered = _first_rows(vocabulary, size // 2)
        rows, repeats = _sample(voters.source, size, firsts, rows[: n_distinct + 1], rng())
    if has_gaps(rows) and not (voted := rows.any(axis=1)).all():
        rows, repeats = rows[voted], repeats[voted]
    sample = Block.canonical(rows, vocabulary, repeats)
    n_labels = vocabulary.n_labels
    if not covered:
        seen = sample.without_unseen_labels()
        rows, n_labels = seen.codes, seen.vocabulary.n_labels

    columns = transposed(rows)
    kept, merged_into, weights = _kernels.distinct.merge_members(
        columns.view(np.uint8), n_labels, voters.weights
    )
    starts = starts_of(n_labels[kept])
    anonymous = np.zeros(starts[-1], np.int64)
    block = Block.canonical(
        transposed(columns[kept]), Vocabulary(starts, anonymous, anonymous), repeats
    )
    return Coreset(
        block, weights, merged_into, sample, exact, int(repeats.sum()) if exact else size
    )


def distinct_rows(source: Source, limit: int) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the distinct rows in canonical codes, and their counts; past `limit`, no counts."""
    parts = iter(source.map(partial(_distinct_in_block, limit=limit)))
    rows, repeats = next(parts)
    while repeats is not None and (part := next(parts, None)) is not None:
        numbers, rows = number_rows(np.concatenate([rows, part[0]]))
        if part[1] is None or len(rows) > limit:
            return rows[:limit], None
        repeats = _add_up(numbers, np.concatenate([repeats, part[1]]))
    return rows, repeats


def _distinct_in_block(block: Block, limit: int) -> tuple[np.ndarray, np.ndarray | None]:
    raw = as_bytes(block.codes)
    index = _kernels.distinct.RowIndex(raw.shape[1])
    repeats = index.count(raw, limit)
    return block.ranks(index.rows().view(block.codes.dtype)), repeats


def _add_up(numbers: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    return np.bincount(numbers, amounts).astype(np.int64)


def _first_rows(vocabulary: Vocabulary, most: int) -> tuple[np.ndarray, bool]:
    """The first row of each base cluster, however rare; and whether that is so for every member.

    Past `most` rows the finest members go without, or singletons would draw in all the data.
    """
    small = vocabulary.n_labels <= most
    members = np.flatnonzero(small)
    members = members[vocabulary.n_labels[members].argsort()]
    clusters = vocabulary.clusters_of(members)
    rows, places = np.unique(vocabulary.first_rows[clusters], return_index=True)
    if len(rows) <= most:
        return rows, bool(small.all())
    fineness = vocabulary.n_labels[vocabulary.owners[clusters[places]]]
    return rows[fineness < np.partition(fineness, most)[most]], False


def _sample(
    source: Source, size: int, firsts: np.ndarray, distinct: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One random row from each of `size` strata, and the `firsts`, which stand for one each."""
    n = source.n_samples
    bounds = np.arange(size + 1) * n // size
    widths = bounds[1:] - bounds[:-1]
    drawn = bounds[:-1] + (rng.random(size) * widths).astype(np.int64)
    chosen = np.concatenate([firsts, drawn])
    amounts = np.concatenate([np.ones(len(firsts), np.int64), widths])
    order = chosen.argsort(kind="stable")
    numbers, rows = number_rows(np.concatenate([_rows_in_order(source, chosen[order]), distinct]))
    # The spare distinct rows count only where the sample does not have them.
    repeats = _add_up(numbers, np.append(amounts[order], np.zeros(len(distinct))))
    return rows, np.maximum(repeats, 1)


def rows_at(source: Source, chosen: np.ndarray) -> np.ndarray:
    """Return the chosen rows in canonical codes."""
    ascending, places = np.unique(chosen, return_inverse=True)
    return _rows_in_order(source, ascending)[places]


def _rows_in_order(source: Source, ascending: np.ndarray) -> np.ndarray:
    return np.concatenate(list(source.map(partial(_rows_in_block, chosen=ascending))))


def _rows_in_block(block: Block, chosen: np.ndarray) -> np.ndarray:
    first, last = chosen.searchsorted([block.start, block.start + len(block)])
    return block.ranks(block.codes.take(chosen[first:last] - block.start, axis=0))
