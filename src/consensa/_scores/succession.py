"""Which clusters of one clustering go on in another, of partly the same samples."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _tuning
from .._data.cells import Cells
from .._data.ensemble import numbered_labels
from .._data.labellings import listed, name_order
from .._data.names import names_of, positions
from .._data.orientation import check_length
from .._lazy import cached_property
from .._solvers.assignment import best_matches
from .tables import add_up, cells_of

# Taken literally: with lasting names, -1 and 1 may well be the only labels of a result.
_NO_CLUSTER = (-1, -2, -3)


class Clustering(NamedTuple):
    """Each sample's place among the clusters' `names`, or -1; and the samples' names or None."""

    places: np.ndarray
    names: np.ndarray
    index: Any

    @classmethod
    def of(cls, labels: Any, what: str, n: int | None = None) -> "Clustering":
        """Read all of a labelling in any form, and put its clusters in order of name.

        `n` is the number of samples on the other side, where those have no names.
        """
        labels = listed(labels)
        if "label" in getattr(labels, "columns", ()):  # As from `Consensus.to_frame`.
            labels = labels["label"]
        numbers, names = numbered_labels(labels, n, None, _NO_CLUSTER, what)
        order = name_order(names)
        places = np.full(len(names) + 1, -1, np.int32)
        places[order] = np.arange(len(names))
        return cls(places[np.asarray(numbers)], names[order], None if n else names_of(labels))

    def onto(self, index: Any, n_samples: int, what: str) -> np.ndarray:
        """The places of other samples, found by name or else by position."""
        rows = positions(self.index, index, what)
        places = self.places if rows is None else np.append(self.places, np.int32(-1))[rows]
        check_length(len(places), n_samples, None, what)
        return places

    def sizes(self) -> np.ndarray:
        return np.bincount(self.places + 1, minlength=len(self.names) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Succession:
    """`flows` counts the samples that each earlier cluster, a row, shares with each later one."""

    flows: Cells
    sizes_before: np.ndarray
    sizes_after: np.ndarray

    @classmethod
    def of(cls, before: Clustering, earlier: np.ndarray, after: Clustering) -> "Succession":
        """`earlier` is `before`, put onto the samples of `after`."""
        flows = cells_of(earlier, after.places)
        # Ties in the matching then follow the clusters' names, and not the order of the rows.
        order = np.argsort(flows.rows.astype(np.int64) * len(after.names) + flows.columns)
        return cls(Cells(*(part[order] for part in flows)), before.sizes(), after.sizes())

    @cached_property
    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        """The part that each flow is of its earlier cluster, and of its later one."""
        rows, columns, counts = self.flows
        return _parts(counts, rows, self.sizes_before), _parts(counts, columns, self.sizes_after)

    @cached_property
    def is_link(self) -> np.ndarray:
        """A flow links two clusters if it is at least half of one of them."""
        return np.maximum(*self.shares) >= 0.5

    def continuing(self) -> Cells:
        """The links, at most one a cluster, along which the most samples keep their name."""
        return best_matches(self.flows.where(self.is_link))


def _parts(counts: np.ndarray, clusters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Of the cluster's samples that both sides have, unless those are mere strays."""
    usual = sizes * (counts.sum() / max(sizes.sum(), 1))
    shared = np.maximum(add_up(clusters, counts, len(sizes)), _tuning.LEAST_SHARED * usual)
    return counts / shared[clusters]
