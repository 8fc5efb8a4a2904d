"""Match one clustering's clusters to another's."""

from typing import Any

import numpy as np

from .._checks import one_of
from .._data.cells import Cells
from .._data.ensemble import numbered_labels
from .._data.factorize import as_missing_label, name_array
from .._data.labellings import listed
from .._data.missing import main_mark, marks_of
from .._data.names import names_of
from .._scores.tables import cells_of
from .._solvers.matching import match_all


def align(
    labels: Any, reference: Any, *, surplus: str = "nearest", missing_label: Any = -1
) -> np.ndarray:
    """Rename a clustering's labels to the names of the reference clusters that they match.

    The matching is the one-to-one one of least Hamming distance between the clusters. Two that
    share no sample are never matched.

    Parameters
    ----------
    labels, reference : array-like of shape (n_samples,), or any form of one clustering
        If both name their samples, they are joined by name.
    surplus : {"nearest", "new"}, default "nearest"
        A cluster left unmatched takes the name of the reference cluster that it shares most with,
        or a new number. One that shares nothing with any always takes a new number.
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
    labels, missing = listed(labels), as_missing_label(missing_label)
    own, own_names = numbered_labels(labels, None, None, missing, "labels")
    theirs, names = numbered_labels(reference, len(own), names_of(labels), missing, "reference")
    if not len(names):
        raise ValueError("reference has no labels to take names from.")
    own, renamed = np.asarray(own), []
    if len(own_names):
        columns, rows, counts = cells_of(own, np.asarray(theirs))
        order = np.lexsort((rows, columns))
        cells = Cells(rows[order].astype(np.int32), columns[order].astype(np.int32), counts[order])
        matches, left = match_all(cells, len(names), np.array([0, len(own_names)]))
        renamed, new = names[matches].tolist(), left if surplus == "new" else matches < 0
        taken = [*names.tolist(), *marks_of(missing)] if new.any() else []
        last = max((name for name in taken if isinstance(name, int)), default=-1)
        for number, cluster in enumerate(np.flatnonzero(new).tolist(), max(last, -1) + 1):
            renamed[cluster] = number
    if own.min() < 0:
        renamed.append(None if names.dtype == object else main_mark(missing))
    return name_array(renamed)[own]
