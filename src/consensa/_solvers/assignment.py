"""The most samples that a one-to-one matching of two labellings' clusters can keep together."""

import numpy as np

from .. import _tuning
from .._data.cells import Cells


def matched_samples(cells: Cells, row_sums: np.ndarray, column_sums: np.ndarray) -> int:
    """The solvers take quadratic time, so they get only what simple rules do not settle."""
    rows, columns, counts = cells
    # A cell that outweighs the rest of its row and column is in every best matching.
    certain = 3 * counts > row_sums[rows] + column_sums[columns]
    total = int(counts[certain].sum())
    cells = cells.where(~(np.isin(rows, rows[certain]) | np.isin(columns, columns[certain])))
    while len(cells.values):
        before = len(cells.values)
        for _ in range(2):
            gained, cells = _without_leaves(cells)
            total, cells = total + gained, Cells(cells.columns, cells.rows, cells.values)
        if len(cells.values) > 0.95 * before:
            return total + _solve(cells)
    return total


def _without_leaves(cells: Cells) -> tuple[int, Cells]:
    """A column can always fall back on a row that has no other; its cells gain only the excess."""
    rows, columns, counts = cells
    leaves = np.bincount(rows)[rows] == 1
    assured = np.zeros(columns.max(initial=0) + 1, counts.dtype)
    np.maximum.at(assured, columns[leaves], counts[leaves])
    excess = counts - assured[columns]
    return int(assured.sum()), cells.with_values(excess).where(excess > 0)


def _solve(cells: Cells) -> int:
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csr_matrix, hstack, identity
    from scipy.sparse.csgraph import maximum_bipartite_matching, min_weight_full_bipartite_matching

    places = tuple(np.unique(side, return_inverse=True)[1] for side in cells[:2])
    table = csr_matrix((cells.values, places))
    if table.shape[0] * table.shape[1] <= _tuning.DENSE_MATCHING:
        dense = table.toarray()
        return int(dense[linear_sum_assignment(dense, maximize=True)].sum())
    if cells.values.max() == 1:
        return int(np.count_nonzero(maximum_bipartite_matching(table) >= 0))
    # The sparse solver matches every row, so each gets a spare column that gains nothing.
    table = table if table.shape[0] <= table.shape[1] else table.T
    table.data += 1
    gains = hstack([table, identity(table.shape[0], np.int64)], format="csr")
    matching = min_weight_full_bipartite_matching(gains, maximize=True)
    return int(gains[matching].sum()) - gains.shape[0]
