"""Match clusters one to one, by least Hamming distance."""

import numpy as np

from .. import _tuning
from .._checks import TooLarge
from .._data.cells import Cells


def match_all(cells: Cells, k: int, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Match each member's clusters to the reference's k, from the cells of their tables.

    Return each base cluster's match, and whether it is surplus and so only sent to its nearest.
    """
    n_labels = np.diff(starts)
    matches, surplus = cells.highest_rows(starts[-1]), np.zeros(starts[-1], bool)
    # Among equally many clusters the best matching shares the most samples, so it is at hand if
    # each cluster shares most with a different one.
    taken = np.zeros((len(n_labels), k), bool)
    taken[np.arange(len(n_labels)).repeat(n_labels), matches] = True
    bounds = cells.columns.searchsorted(starts).tolist()
    for member in np.flatnonzero((n_labels != k) | ~taken.all(axis=1)).tolist():
        if n_labels[member] * k > _tuning.MOST_MATCHED_PAIRS:
            raise TooLarge(
                f"Matching {n_labels[member]:,} clusters to {k:,} is past the limit of "
                f"{_tuning.MOST_MATCHED_PAIRS:,} pairs."
            )
        rows, columns, counts = (part[bounds[member] : bounds[member + 1]] for part in cells)
        own = slice(starts[member], starts[member + 1])
        shared = Cells(columns - own.start, rows, counts).dense(n_labels[member], k)
        matches[own], surplus[own] = _least_hamming(shared)
    return matches, surplus


def _least_hamming(shared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from scipy.optimize import linear_sum_assignment

    # The Hamming distance between two clusters' membership bits.
    costs = shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - 2.0 * shared
    matches, surplus = costs.argmin(axis=1), np.ones(len(costs), bool)
    own, matched = linear_sum_assignment(costs)
    matches[own], surplus[own] = matched, False
    return matches, surplus
