"""The one-to-one matching of a sparse table's rows to its columns that has the largest sum."""

import numpy as np

from .. import _kernels
from .._data.cells import Cells


def best_matches(cells: Cells) -> Cells:
    """Return the matched cells, in order of row. Only cells of positive value are matched.

    Shortest augmenting paths (Jonker and Volgenant 1987). A search never leaves its connected
    component and stops at the nearest free column, whereas SciPy's sparse solver spends time on
    every column for each row. Ties follow the order of the rows and of their cells.
    """
    order = cells.rows.argsort(kind="stable")
    rows, columns = (side[order].astype(np.int64, copy=False) for side in cells[:2])
    bounds = np.append(0, np.bincount(rows).cumsum(dtype=np.int64))
    gains = cells.values[order].astype(np.float64, copy=False)
    chosen = _kernels.cells.match(bounds, rows, columns, gains, columns.max(initial=-1) + 1)
    matched = order[chosen[chosen >= 0]]
    return Cells(*(part[matched] for part in cells))
