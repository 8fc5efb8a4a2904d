"""Which labels mean "no vote".

NaN, None and their like always do. Beyond them, `missing_label` is None, one mark, or a tuple of
marks; each counts in its text form too. A bare -1, the default, follows the conventions of
clusterers: HDBSCAN's -2 and -3 are marks too, and a clustering into -1 and 1 has no mark,
unless another member shows that -1 is one.
"""

from typing import Any

import numpy as np

_BY_TEXT = {str(number): number for number in range(-4, 2)}


def marks_of(missing_label: Any) -> tuple[Any, ...]:
    if isinstance(missing_label, tuple):
        return missing_label
    return () if missing_label is None else (missing_label,)


def main_mark(missing_label: Any) -> Any:
    """The one mark to encode with, and to write for a missing label; None if there is none."""
    return next(iter(marks_of(missing_label)), None)


def is_missing(labels: np.ndarray, missing_label: Any) -> np.ndarray:
    """Tell which of `labels`, all those that occur in one clustering, are marks."""
    marks = _usual_marks(labels) if missing_label == -1 else marks_of(missing_label)
    if labels.dtype == object:
        known = {*marks, *map(str, marks)}
        return np.fromiter(map(known.__contains__, labels.tolist()), bool, len(labels))
    found = np.zeros(len(labels), bool)
    for mark in marks:
        if isinstance(mark, int):
            found |= labels == mark
    return found


def _usual_marks(labels: np.ndarray) -> tuple[int, ...]:
    if labels.dtype == object:
        listed = labels.tolist()
        if len(listed) > 2 and {-2, -3, "-2", "-3"}.isdisjoint(listed):
            return (-1,)
        numbers = (x if type(x) is int else _BY_TEXT.get(x, 0) for x in listed)
        labels = np.fromiter(numbers, object, len(labels))
    lowest = labels.min(initial=0)
    if lowest == -1 and len(labels) == 2 and labels.max() == 1:
        return ()
    # A clustering that counts downward uses negative numbers as names.
    return (-1, -2, -3) if -3 <= lowest < -1 <= labels.max() else (-1,)


def marked(names: np.ndarray, starts: np.ndarray, missing_label: Any) -> np.ndarray | None:
    """As `is_missing` for several clusterings, names[starts[j]:starts[j + 1]]; None for none."""
    if missing_label is None or (
        missing_label == -1 and names.dtype != object and names.min(initial=0) >= 0
    ):
        return None
    found = np.concatenate(
        [is_missing(own, missing_label) for own in np.split(names, starts[1:-1])]
    )
    if missing_label == -1:
        # A member that saw only the cluster called 1 looks like a clustering into -1 and 1.
        minus_ones, sizes = is_missing(names, (-1,)), np.diff(starts)
        if (found & minus_ones & (sizes > 1).repeat(sizes)).any():
            found |= minus_ones
    return found if found.any() else None


def may_be_signs(names: np.ndarray, starts: np.ndarray, n_labels: np.ndarray) -> bool:
    """Whether a clustering that was read without its -1 is left with nothing but 1."""
    if n_labels.min() > 1:
        return False
    return not {1, "1"}.isdisjoint(names[starts[:-1][n_labels == 1]].tolist())
