"""Contingency tables, sparse and in batches, with the sums that every score is a formula of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._data.cells import Cells
from .._data.factorize import number_rows
from .._lazy import cached_property
from .._threads import threads_for

_INT64_PAIRS = 3_000_000_000


class PairCounts(NamedTuple):
    """Pairs of samples: apart in both, together in `b` only, in `a` only, and in both."""

    n00: Any
    n01: Any
    n10: Any
    n11: Any


def from_square_sums(n: Any, cells: Any, rows: Any, columns: Any, selves: Any) -> PairCounts:
    """A square counts ordered pairs, of which `selves` pair a sample with itself."""
    twice = (n * n - rows - (columns - cells), columns - cells, rows - cells, cells - selves)
    return PairCounts(*(count / 2 if count.dtype.kind == "f" else count // 2 for count in twice))


def self_pairs(weights: np.ndarray) -> np.ndarray:
    """A weight of 2.5 stands for two samples and half a one, each paired with itself."""
    whole, rest = np.divmod(weights, 1)
    return whole + rest * rest


def add_up(places: np.ndarray, amounts: np.ndarray, size: int) -> np.ndarray:
    """bincount that stays in the amounts' own type, and so stays exact."""
    if size == 1:
        return amounts.sum(keepdims=True)
    totals = np.zeros(size, amounts.dtype)
    np.add.at(totals, places, amounts)
    return totals


def _places(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, int]:
    """Each sample's place in a flat table whose first row and column are -1; and its width."""
    width = int(b.max(initial=0)) + 2
    places = np.multiply(a, width, dtype=np.int64)
    places += b
    places += width + 1
    return places, width


def cell_numbers(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each sample's cell, and the row and column of each cell. Some may be empty."""
    places, width = _places(a, b)
    size = int(places.max(initial=0)) + 1
    numbers, places = (places, np.arange(size)) if size <= len(a) else number_rows(places)
    return numbers, places // width - 1, places % width - 1


def cells_of(a: np.ndarray, b: np.ndarray) -> Cells:
    """Cross-tabulate two vectors of numbers below 2**31, leaving out the samples at -1."""
    table = _kernels.contingency.tabulate(a, b, threads_for)
    if table is not None:
        cells = Cells(*table.cells())
    else:
        # Sorting reads memory in order, as a hash table of this many cells would not.
        places, width = _places(a, b)
        places, counts = np.unique(places, return_counts=True)
        cells = Cells(places // width - 1, places % width - 1, counts)
    return cells.where(_counted(cells))


def weighted_cells(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> tuple[Cells, np.ndarray]:
    """As `cells_of` for weighted samples; also return each cell's `self_pairs`."""
    numbers, rows, columns = cell_numbers(a, b)
    cells = Cells(rows, columns, add_up(numbers, weights, len(rows)))
    whole, kept = weights.dtype.kind == "i", _counted(cells)
    selves = cells.values if whole else add_up(numbers, self_pairs(weights), len(rows))
    return cells.where(kept), selves[kept]


def _counted(cells: Cells) -> np.ndarray:
    return (cells.rows >= 0) & (cells.columns >= 0) & (cells.values > 0)


@dataclass(frozen=True, eq=False)
class Tables:
    """Tables side by side that share `n_rows` rows; table t has columns starts[t]:starts[t + 1].

    Rows are the first labelling, `a`. Each property has one value a table.
    `selves` has each cell's `self_pairs`, if samples are weighted. `alone` marks the cells of
    columns in which each sample counts as a cluster of its own; entropies take no notice of it.
    """

    cells: Cells
    n_rows: int
    starts: np.ndarray
    selves: np.ndarray | None = None
    alone: np.ndarray | None = None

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
        if len(self) == 1:
            return self.cells.rows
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
        if len(self) == 1:
            return values.sum(keepdims=True)
        return add_up(self.cell_tables, values, len(self))

    def sum_columns(self, values: np.ndarray) -> np.ndarray:
        return add_up(self.column_tables, values, len(self))

    @cached_property
    def row_sizes(self) -> np.ndarray:
        """The sum of each cell's row."""
        return self.row_sums.ravel()[self._cell_rows]

    @cached_property
    def column_sizes(self) -> np.ndarray:
        """The sum of each cell's column."""
        return self.column_sums[self.cells.columns]

    @property
    def self_pairs(self) -> np.ndarray:
        return self.cells.values if self.selves is None else self.selves

    @property
    def predicted(self) -> Cells:
        return self.cells if self.alone is None else self.cells.where(~self.alone)

    def _square(self, sizes: np.ndarray) -> np.ndarray:
        overflows = sizes.dtype.kind == "i" and self.n.max() >= _INT64_PAIRS
        return (sizes.astype(object) if overflows else sizes) ** 2

    @cached_property
    def squares(self) -> np.ndarray:
        """Each cell's ordered pairs of samples that are together on both sides."""
        squares = self._square(self.cells.values)
        return squares if self.alone is None else np.where(self.alone, self.self_pairs, squares)

    @cached_property
    def pairs(self) -> PairCounts:
        columns = self._square(self.column_sums)
        if self.alone is not None:
            columns[self.cells.columns[self.alone]] = 0
            np.add.at(columns, self.cells.columns[self.alone], self.squares[self.alone])
        cells, columns = self.sum_cells(self.squares), self.sum_columns(columns)
        rows = self._square(self.row_sums).sum(axis=1)
        n = self.n.astype(cells.dtype)
        selves = n if self.selves is None else self.sum_cells(self.selves)
        pairs = from_square_sums(n, cells, rows, columns, selves)
        if cells.dtype.kind != "f":
            return pairs
        # Fractional weights leave rounding where there is no pair, and 0 / 0 has its own rules.
        sums = zip(pairs, (n * n, columns, rows, cells), strict=True)
        return PairCounts(*(count * (count > 1e-14 * squares) for count, squares in sums))

    def single_pairs(self) -> tuple[Any, ...]:
        """The pair counts of the only table, as Python numbers."""
        return tuple(count.item(0) for count in self.pairs)

    @cached_property
    def _n(self) -> np.ndarray:
        return np.where(self.n > 0, self.n, 1.0)

    @cached_property
    def entropy_a(self) -> np.ndarray:
        return _surprise(self.row_sums, self._n[:, None]).sum(axis=1) / self._n

    @cached_property
    def entropy_b(self) -> np.ndarray:
        return self.sum_columns(_surprise(self.column_sums, self._n[self.column_tables])) / self._n

    @cached_property
    def entropy_a_given_b(self) -> np.ndarray:
        return self.sum_cells(_surprise(self.cells.values, self.column_sizes)) / self._n

    @cached_property
    def entropy_b_given_a(self) -> np.ndarray:
        return self.sum_cells(_surprise(self.cells.values, self.row_sizes)) / self._n

    @cached_property
    def information(self) -> np.ndarray:
        """From the side of smaller entropy, so that it is exact if one side refines the other."""
        from_a = self.entropy_a - self.entropy_a_given_b
        from_b = self.entropy_b - self.entropy_b_given_a
        information = np.where(self.entropy_a <= self.entropy_b, from_a, from_b)
        rounding = 4e-16 * np.minimum(self.entropy_a, self.entropy_b)
        return np.where(information > rounding, information, 0.0)


def _surprise(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return parts * np.log(wholes / (parts + (parts == 0)))


def one_table(cells: Cells, n_rows: int, n_columns: int) -> Tables:
    return Tables(cells, n_rows, np.array([0, n_columns]))
