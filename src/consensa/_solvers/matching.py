"""Match clusters one to one, by least Hamming distance."""

from itertools import pairwise

import numpy as np

from .. import _tuning
from .._data.cells import Cells
from .assignment import best_matches


def match_all(cells: Cells, k: int, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Match each member's clusters to the reference's k, from the cells of their tables.

    Return each base cluster's match, and whether it is surplus. A surplus one is sent to the
    cluster that it shares most with, or to -1: clusters that share nothing are never matched.
    """
    is_met = np.bincount(cells.columns, minlength=starts[-1]) > 0
    matches, surplus = np.where(is_met, cells.highest_rows(starts[-1]), np.int32(-1)), ~is_met
    bounds, firsts = cells.columns.searchsorted(starts).tolist(), starts.tolist()
    for member, (first, stop) in enumerate(pairwise(firsts)):
        nearest = matches[first:stop]
        # The best matching is at hand if each cluster shares most with a different one.
        if stop - first == k and np.bincount(nearest + 1).max() == 1:
            continue
        rows, columns, counts = (part[bounds[member] : bounds[member + 1]] for part in cells)
        own, matched, _ = _least_hamming(Cells(columns - first, rows, counts), stop - first, k)
        surplus[first:stop] = True
        nearest[own], surplus[first + own] = matched, False
    return matches, surplus


def _least_hamming(cells: Cells, n_rows: int, n_columns: int) -> Cells:
    """Among equally many clusters, the matching of least distance shares the most samples.

    So does that among very many, where a cluster left over counts as matched to an empty one.
    """
    if n_rows == n_columns or n_rows * n_columns > _tuning.DENSE_HAMMING:
        return best_matches(cells)
    from scipy.optimize import linear_sum_assignment

    shared = cells.dense(n_rows, n_columns)
    # The Hamming distance between two clusters' membership bits.
    costs = shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - 2.0 * shared
    rows, columns = linear_sum_assignment(costs)
    return Cells(rows, columns, shared[rows, columns]).where(shared[rows, columns] > 0)
