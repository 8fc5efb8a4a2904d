"""Match one clustering's clusters to another's."""

from typing import Any

import numpy as np

from .._checks import TooLarge, one_of
from ..ensemble.cells import Cells
from ..ensemble.ensemble import numbered_labels
from ..ensemble.factorize import as_missing_label, name_array
from ..ensemble.forms import is_series
from ..metrics.crosstab import labels_in
from ..metrics.tables import cells_of

_MOST_PAIRS = 2**27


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
        if n_labels[member] * k > _MOST_PAIRS:
            raise TooLarge(
                f"Matching {n_labels[member]:,} clusters to {k:,} is past the limit of "
                f"{_MOST_PAIRS:,} pairs."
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


def align(
    labels: Any, reference: Any, *, surplus: str = "nearest", missing_label: Any = -1
) -> np.ndarray:
    """Rename a clustering's labels to the names of the reference clusters that they match.

    The matching is the one-to-one one of least Hamming distance between the clusters.

    Parameters
    ----------
    labels, reference : array-like of shape (n_samples,)
    surplus : {"nearest", "new"}, default "nearest"
        A cluster left unmatched takes the name of the nearest reference cluster, or a new number.
    missing_label : label or None, default -1
        Missing labels stay missing: this mark among integers, None among other names.

    Returns
    -------
    ndarray of shape (n_samples,)
        In the order of `labels`.

    Examples
    --------
    >>> cs.align([1, 1, 0, 0, 0], ["a", "a", "a", "b", "b"]).tolist()
    ['a', 'a', 'b', 'b', 'b']
    """
    one_of(surplus, ("nearest", "new"), "surplus")
    missing = as_missing_label(missing_label)
    own, own_names = numbered_labels(labels_in(labels), None, None, missing, "labels")
    index = labels.index if is_series(labels) else None
    theirs, names = numbered_labels(labels_in(reference), len(own), index, missing, "reference")
    if not len(names):
        raise ValueError("reference has no labels to take names from.")
    own, renamed = np.asarray(own), []
    if len(own_names):
        columns, rows, counts = cells_of(own, np.asarray(theirs))
        order = np.lexsort((rows, columns))
        cells = Cells(rows[order].astype(np.int32), columns[order].astype(np.int32), counts[order])
        matches, left = match_all(cells, len(names), np.array([0, len(own_names)]))
        renamed = names[matches].tolist()
        if surplus == "new":
            last = max((x for x in [*names.tolist(), missing] if isinstance(x, int)), default=-1)
            for number, cluster in enumerate(np.flatnonzero(left), last + 1):
                renamed[cluster] = number
    if own.min() < 0:
        renamed.append(None if names.dtype == object else missing)
    return name_array(renamed)[own]
