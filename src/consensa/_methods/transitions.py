"""What became of one clustering's clusters in another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data.cells import Cells
from .._data.labellings import listed
from .._scores.succession import Clustering, Succession

_EVENTS = ("kept", "split", "merged", "new", "gone")
_PRINTED_PER_EVENT = 12


@dataclass(frozen=True, eq=False, repr=False)
class Transitions:
    """The table that `transitions` returns.

    Attributes
    ----------
    table : dict of arrays
        A row for each two linked clusters, and for each cluster without a link. ``event`` is
        "kept", "split", "merged", "new" or "gone". ``before`` and ``after`` are the clusters'
        names, or None; ``size_before`` and ``size_after`` their sizes, and ``shared`` the samples
        in both. ``continues`` tells whether ``previous=`` would carry the name along this link.
    counts : dict
        The number of clusters that were kept, were split, came from a merger, are new or are gone.
    names_before, names_after, sizes_before, sizes_after : ndarray
        Of all clusters, in order of name.
    flows : three arrays
        For each two clusters that share any sample: their places in those arrays, and the samples.

    Examples
    --------
    >>> cs.transitions([0, 0, 1, 1], [5, 5, 6, 7]).counts
    {'kept': 1, 'split': 1, 'merged': 0, 'new': 0, 'gone': 0}
    """

    table: dict[str, np.ndarray]
    counts: dict[str, int]
    names_before: np.ndarray
    names_after: np.ndarray
    sizes_before: np.ndarray
    sizes_after: np.ndarray
    flows: Cells

    def __len__(self) -> int:
        return len(self.table["event"])

    def to_frame(self) -> Any:
        """Return `table` as a pandas frame.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> cs.transitions([0, 0, 1, 1], [5, 5, 5, 5]).to_frame()["event"].tolist()
        ['merged', 'merged']
        """
        import pandas as pd

        return pd.DataFrame(self.table)

    def __repr__(self) -> str:
        by_event = [np.flatnonzero(self.table["event"] == event) for event in _EVENTS]
        shown = np.concatenate([rows[:_PRINTED_PER_EVENT] for rows in by_event])
        columns = []
        for key, values in self.table.items():
            cells = [key, *(_text(key, value) for value in values[shown].tolist())]
            width = max(map(len, cells))
            columns.append([(str.ljust if key == "event" else str.rjust)(x, width) for x in cells])
        counts = ", ".join(f"{count:,} {event}" for event, count in self.counts.items())
        lines = [f"{len(self.names_before):,} clusters to {len(self.names_after):,}: {counts}"]
        lines += ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
        if len(shown) < len(self):
            lines.append(f"... and {len(self) - len(shown):,} smaller rows: see to_frame()")
        return "\n".join(lines)


def _text(key: str, value: Any) -> str:
    if key == "continues":
        return "yes" if value else "no"
    if key in ("event", "before", "after"):
        return "-" if value is None else str(value)
    return f"{value:,}"


def transitions(before: Any, after: Any) -> Transitions:
    """Tell which clusters were kept, split or merged, and which are new or gone.

    Two clusters are *linked* if they share at least half of one of them, among the samples that
    both clusterings label. A cluster with several links to later ones was split, and one with
    several to earlier ones is a merger. One without a link is gone, or new.

    Parameters
    ----------
    before, after : result or labelling
        Matched by sample name, or by position if one has no names.

    Returns
    -------
    Transitions
        Its rows are in order of event, and then of the clusters' size.

    Examples
    --------
    >>> cs.transitions(list("aaaaabbcc"), list("xxxyyzzzz"))
    3 clusters to 3: 0 kept, 1 split, 1 merged, 0 new, 0 gone
    event   before  after  shared  size_before  size_after  continues
    split        a      x       3            5           3        yes
    split        a      y       2            5           2         no
    merged       b      z       2            2           4        yes
    merged       c      z       2            2           4         no
    """
    later = Clustering.of(after := listed(after), "after")
    n = len(later.places)
    earlier = Clustering.of(before, "before", n if later.index is None else None)
    if earlier.index is None and later.index is not None:
        later = Clustering.of(after, "after", n := len(earlier.places))
    succession = Succession.of(earlier, earlier.onto(later.index, n, "before"), later)
    events, (rows, columns, shared) = _events(succession)
    successors = np.full(len(earlier.names) + 1, -2)
    continuing = succession.continuing()
    successors[continuing.rows] = continuing.columns

    sizes_before = np.append(succession.sizes_before, 0)[rows]
    sizes_after = np.append(succession.sizes_after, 0)[columns]
    # The rows of one split, or of one merger, stay together.
    by_later = (events == _EVENTS.index("merged")) | (rows < 0)
    subjects = np.where(by_later, columns, rows)
    order = np.lexsort((-shared, subjects, -np.where(by_later, sizes_after, sizes_before), events))
    table = {
        "event": np.array(_EVENTS, object)[events[order]],
        "before": np.append(earlier.names, np.array([None]))[rows[order]],
        "after": np.append(later.names, np.array([None]))[columns[order]],
        "shared": shared[order],
        "size_before": sizes_before[order],
        "size_after": sizes_after[order],
        "continues": (successors[rows] == columns)[order],
    }
    counts = {
        event: int(np.count_nonzero(np.bincount(subjects[events == number])))
        for number, event in enumerate(_EVENTS)
    }
    return Transitions(
        table, counts, earlier.names, later.names, succession.sizes_before, succession.sizes_after,
        succession.flows,
    )  # fmt: skip


def _events(succession: Succession) -> tuple[np.ndarray, Cells]:
    """Return the links, then the new and the gone clusters with -1 opposite; and their events."""
    rows, columns, shared = succession.flows.where(succession.is_link)
    onward = np.bincount(rows, minlength=len(succession.sizes_before))
    back = np.bincount(columns, minlength=len(succession.sizes_after))
    parted, joined = onward[rows] > 1, back[columns] > 1
    # A link that is part of both goes by the cluster of which it is the smaller part.
    is_piece = np.less_equal(*succession.shares)[succession.is_link]
    linked = np.select([parted & (is_piece | ~joined), joined], [1, 2])
    new, gone = np.flatnonzero(back == 0), np.flatnonzero(onward == 0)
    return np.append(linked, np.repeat([3, 4], [len(new), len(gone)])), Cells(
        np.concatenate([rows, np.full(len(new), -1), gone]),
        np.concatenate([columns, new, np.full(len(gone), -1)]),
        np.pad(shared, (0, len(new) + len(gone))),
    )
