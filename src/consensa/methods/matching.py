"""Match one clustering's clusters to another's."""

from typing import Any

import numpy as np

from .._checks import TooLarge, one_of
from ..ensemble.ensemble import numbered_labels
from ..ensemble.factorize import as_missing_label, name_array
from ..ensemble.forms import is_series
from ..metrics.crosstab import labels_in
from ..metrics.tables import cells_of
from ..model import MOST_TABLE_CELLS


def match_all(counts: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Match each member's clusters to the reference's, from counts[reference, base cluster].

    Return each base cluster's match, and whether it is surplus and so only sent to its nearest.
    """
    from scipy.optimize import linear_sum_assignment

    labelled = np.add.reduceat(counts, starts[:-1], axis=1).repeat(np.diff(starts), axis=1)
    # The Hamming distance between two clusters' membership bits.
    costs = (labelled + counts.sum(axis=0) - 2 * counts).T.astype(np.float64, order="C")
    matches, surplus = costs.argmin(axis=1), np.ones(len(costs), bool)
    bounds = starts.tolist()
    for start, stop in zip(bounds, bounds[1:], strict=False):  # noqa: RUF007
        own, matched = linear_sum_assignment(costs[start:stop])
        own += start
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
    if len(names) * len(own_names) > MOST_TABLE_CELLS:
        raise TooLarge(
            f"Matching {len(own_names):,} clusters to {len(names):,} is past the limit of "
            f"{MOST_TABLE_CELLS:,} pairs."
        )
    own, renamed = np.asarray(own), []
    if len(own_names):
        rows, columns, amounts = cells_of(np.asarray(theirs), own)
        counts = np.zeros((len(names), len(own_names)), np.int64)
        counts[rows, columns] = amounts
        matches, left = match_all(counts, np.array([0, len(own_names)]))
        renamed = names[matches].tolist()
        if surplus == "new":
            last = max((x for x in [*names.tolist(), missing] if isinstance(x, int)), default=-1)
            for number, cluster in enumerate(np.flatnonzero(left), last + 1):
                renamed[cluster] = number
    if own.min() < 0:
        renamed.append(None if names.dtype == object else missing)
    return name_array(renamed)[own]
