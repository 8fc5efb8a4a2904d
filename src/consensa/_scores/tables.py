"""Contingency tables, sparse and in batches, with the sums that every score is a formula of."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._data.cells import Cells
from .._data.factorize import number_rows
from .._threads import threads_for

_INT64_PAIRS = 3_000_000_000


class PairCounts(NamedTuple):
    """Pairs of samples: apart in both, together in `b` only, in `a` only, and in both."""

    n00: Any
    n01: Any
    n10: Any
    n11: Any


def from_pair_sums(n: Any, both: Any, in_a: Any, in_b: Any) -> PairCounts:
    apart = n * (n - 1) // 2 - in_a - in_b + both
    # The named tuple's own constructor would be a tenth of a small score's time.
    return tuple.__new__(PairCounts, (apart, in_b - both, in_a - both, both))


def from_square_sums(n: Any, cells: Any, rows: Any, columns: Any) -> PairCounts:
    return from_pair_sums(n, (cells - n) / 2, (rows - n) / 2, (columns - n) / 2)


def add_up(places: np.ndarray, amounts: np.ndarray, size: int) -> np.ndarray:
    """bincount that stays in the amounts' own type, and so stays exact."""
    if size == 1:
        return amounts.sum(keepdims=True)
    totals = np.zeros(size, amounts.dtype)
    np.add.at(totals, places, amounts)
    return totals


def cells_of(a: np.ndarray, b: np.ndarray) -> Cells:
    """Cross-tabulate two vectors of numbers below 2**31, leaving out the negative ones."""
    table = _kernels.contingency.tabulate(a, b, threads_for)
    if table is not None:
        cells = Cells(*table.cells())
    else:
        pairs = np.empty((len(a), 2), np.int32)
        pairs[:, 0], pairs[:, 1] = a, b
        numbers, pairs = number_rows(pairs)
        counts = np.bincount(numbers)
        cells = Cells(pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64), counts)
    return cells.where((cells.rows >= 0) & (cells.columns >= 0))


@dataclass(frozen=True, eq=False)
class Tables:
    """Tables side by side that share `n_rows` rows; table t has columns starts[t]:starts[t + 1].

    Rows are the first labelling, `a`. Each property has one value a table.
    """

    cells: Cells
    n_rows: int
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator["Tables"]:
        if len(self) == 1:
            yield self
            return
        order = self.cells.columns.argsort(kind="stable")
        rows, columns, counts = (part[order] for part in self.cells)
        bounds = columns.searchsorted(self.starts)
        for table in range(len(self)):
            own, (first, last) = slice(*bounds[table : table + 2]), self.starts[table : table + 2]
            cells = Cells(rows[own], columns[own] - first, counts[own])
            yield Tables(cells, self.n_rows, np.array([0, last - first]))

    @cached_property
    def column_tables(self) -> np.ndarray:
        return np.arange(len(self)).repeat(self.starts[1:] - self.starts[:-1])

    @cached_property
    def cell_tables(self) -> np.ndarray:
        return self.column_tables[self.cells.columns]

    @cached_property
    def _cell_rows(self) -> np.ndarray:
        return self.cell_tables * self.n_rows + self.cells.rows

    @cached_property
    def row_sums(self) -> np.ndarray:
        """Of shape (tables, rows)."""
        sums = add_up(self._cell_rows, self.cells.values, len(self) * self.n_rows)
        return sums.reshape(len(self), self.n_rows)

    @cached_property
    def column_sums(self) -> np.ndarray:
        return add_up(self.cells.columns, self.cells.values, self.starts[-1])

    @cached_property
    def n(self) -> np.ndarray:
        return self.row_sums.sum(axis=1)

    def sum_cells(self, values: np.ndarray) -> np.ndarray:
        return add_up(self.cell_tables, values, len(self))

    def sum_columns(self, values: np.ndarray) -> np.ndarray:
        return add_up(self.column_tables, values, len(self))

    @cached_property
    def pairs(self) -> PairCounts:
        exact = np.int64 if self.n.max() < _INT64_PAIRS else object

        def pairs_in(sizes: np.ndarray) -> np.ndarray:
            return sizes.astype(exact, copy=False) * (sizes - 1) // 2

        return from_pair_sums(
            self.n.astype(exact),
            self.sum_cells(pairs_in(self.cells.values)),
            pairs_in(self.row_sums).sum(axis=1),
            self.sum_columns(pairs_in(self.column_sums)),
        )

    @cached_property
    def _n(self) -> np.ndarray:
        return np.maximum(self.n, 1).astype(np.float64)

    @cached_property
    def entropy_a(self) -> np.ndarray:
        return _surprise(self.row_sums, self._n[:, None]).sum(axis=1) / self._n

    @cached_property
    def entropy_b(self) -> np.ndarray:
        return self.sum_columns(_surprise(self.column_sums, self._n[self.column_tables])) / self._n

    @cached_property
    def entropy_a_given_b(self) -> np.ndarray:
        within = self.column_sums[self.cells.columns]
        return self.sum_cells(_surprise(self.cells.values, within)) / self._n

    @cached_property
    def entropy_b_given_a(self) -> np.ndarray:
        within = self.row_sums.ravel()[self._cell_rows]
        return self.sum_cells(_surprise(self.cells.values, within)) / self._n

    @cached_property
    def information(self) -> np.ndarray:
        """From the side of smaller entropy, so that it is exact if one side refines the other."""
        from_a = self.entropy_a - self.entropy_a_given_b
        from_b = self.entropy_b - self.entropy_b_given_a
        information = np.where(self.entropy_a <= self.entropy_b, from_a, from_b)
        rounding = 4e-16 * np.minimum(self.entropy_a, self.entropy_b)
        return np.where(information > rounding, information, 0.0)


def _surprise(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return parts * np.log(wholes / np.maximum(parts, 1))


def one_table(cells: Cells, n_rows: int, n_columns: int) -> Tables:
    return Tables(cells, n_rows, np.array([0, n_columns]))


def overlap_pairs(shared: np.ndarray, starts: np.ndarray) -> PairCounts:
    """The pair counts of all members with all, as (m, m) floats, from H'H."""
    sums = np.zeros((3, len(starts) - 1, len(starts) - 1))
    _kernels.dense_counts.overlap_sums(shared, starts, sums)
    n, both, in_a = sums
    return from_square_sums(n, both, in_a, in_a.T)
