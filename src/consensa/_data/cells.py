"""Sparse tables: n labels fill at most n cells, however many clusters there are."""

from typing import NamedTuple

import numpy as np

from .. import _kernels


class Cells(NamedTuple):
    """The occupied cells of a table.

    Those of clusters by base clusters have int32 places, in order of column and then of row.
    """

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def where(self, kept: np.ndarray) -> "Cells":
        places = kept.nonzero()[0]
        return self if len(places) == len(kept) else Cells(*(part.take(places) for part in self))

    def with_values(self, values: np.ndarray) -> "Cells":
        return Cells(self.rows, self.columns, values)

    def plus(self, other: "Cells") -> "Cells":
        return Cells(*_kernels.cells.add(*self, *other))

    def equals(self, other: "Cells") -> bool:
        return len(self.rows) == len(other.rows) and all(
            (mine == theirs).all() for mine, theirs in zip(self[::-1], other[::-1], strict=True)
        )

    def highest_rows(self, n_columns: int) -> np.ndarray:
        """The row of each column's highest cell, the first of equals; 0 for an empty column."""
        rows = np.zeros(n_columns, np.int32)
        _kernels.cells.highest_rows(self.rows, self.columns, self.values.astype(np.float64), rows)
        return rows

    def dense(self, n_rows: int, n_columns: int) -> np.ndarray:
        table = np.zeros((n_rows, n_columns), self.values.dtype)
        table[self.rows, self.columns] = self.values
        return table

    def products(self, n_rows: int) -> np.ndarray:
        """The upper triangle of a table of floats times its transpose."""
        out = np.zeros((n_rows, n_rows), self.values.dtype)
        _kernels.cells.products(*self, out)
        return out


def occupied_cells(table: np.ndarray) -> Cells:
    rows, columns = table.nonzero()
    return Cells(rows, columns, table[rows, columns])


def one_a_column(rows: np.ndarray, values: np.ndarray) -> Cells:
    return Cells(rows.astype(np.int32), np.arange(len(rows), dtype=np.int32), values)


class Counts(NamedTuple):
    """A labelling's samples in each cluster and base cluster, and in each cluster."""

    cells: Cells
    sizes: np.ndarray

    def plus(self, other: "Counts") -> "Counts":
        if not len(other.cells.rows) and not other.sizes.any():
            return self
        return Counts(self.cells.plus(other.cells), self.sizes + other.sizes)

    def above(self, other: "Counts") -> "Counts":
        """These clusters, and then the other's."""
        lower = other.cells._replace(rows=other.cells.rows + np.int32(len(self.sizes)))
        return Counts(self.cells.plus(lower), np.append(self.sizes, other.sizes))
