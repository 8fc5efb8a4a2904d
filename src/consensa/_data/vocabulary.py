"""The base clusters of an ensemble: which member has which labels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _kernels
from .._lazy import cached_property
from .factorize import as_bytes, name_array, number_objects, number_rows


def code_type(n_labels: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if n_labels < 2**8 else np.uint16 if n_labels < 2**16 else np.uint32


def starts_of(lengths: Any) -> np.ndarray:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Member j owns base clusters starts[j]:starts[j + 1].

    They are in order of first appearance, which no renaming of labels changes.
    """

    starts: np.ndarray
    names: np.ndarray
    first_rows: np.ndarray

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def n_labels(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def layout(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each base cluster's member; and the slots and offsets of a block of canonical codes."""
        return _kernels.relabel.canonical_layout(self.starts)

    @property
    def owners(self) -> np.ndarray:
        return self.layout[0]

    @cached_property
    def code_type(self) -> type[np.unsignedinteger[Any]]:
        """The type of canonical codes: each base cluster's place in its member, from 1."""
        return code_type(max(self.n_labels.tolist(), default=0))

    def span(self, member: int) -> slice:
        return slice(self.starts[member], self.starts[member + 1])

    def clusters_of(self, members: np.ndarray) -> np.ndarray:
        n_labels = self.n_labels[members]
        shifts = self.starts[members] - starts_of(n_labels)[:-1]
        return np.arange(n_labels.sum()) + shifts.repeat(n_labels)

    def select(self, members: np.ndarray) -> "Vocabulary":
        kept = self.clusters_of(members)
        return Vocabulary(
            starts_of(self.n_labels[members]), self.names[kept], self.first_rows[kept]
        )

    def keys(self) -> Iterable[tuple[int, Any]]:
        return zip(self.owners.tolist(), self.names.tolist(), strict=True)

    def find(self, other: "Vocabulary") -> np.ndarray:
        """Return the place here of each of the other's base clusters, or -1."""
        if self._by_number is None or (keys := other._numbers()) is None:
            return np.array([self._by_key.get(key, -1) for key in other.keys()], np.int32)  # noqa: SIM118
        places, numbers = np.full(len(other), -1, np.int32), np.arange(len(self), dtype=np.int32)
        self._by_number.replace(as_bytes(keys), numbers, places, 1)
        return places

    # Kept, since each block of rows is looked up in the same vocabulary.
    @cached_property
    def _by_key(self) -> dict[tuple[int, Any], int]:
        return dict(zip(self.keys(), range(len(self)), strict=True))

    @cached_property
    def _by_number(self) -> Any:
        if (keys := self._numbers()) is None:
            return None
        index = _kernels.distinct.RowIndex(8)
        index.add(as_bytes(keys), np.empty(len(self), np.int32))
        return index

    def _numbers(self) -> np.ndarray | None:
        """Each base cluster's member and name in one integer, if they fit."""
        names, most = self.names, 2**62 // len(self.starts)
        if names.dtype == object or names.min(initial=0) < -most or names.max(initial=0) > most:
            return None
        return names.astype(np.int64, copy=False) * len(self.starts) + self.owners

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.starts, self.names, self.first_rows)


def merge(parts: Iterable[tuple[Vocabulary, int]], n_members: int) -> Vocabulary:
    """Join the vocabularies of consecutive blocks, each given with its number of rows."""
    pending: list[Vocabulary] = []
    start = n_pending = 0
    for part, n_rows in parts:
        pending.append(replace(part, first_rows=part.first_rows + start))
        start, n_pending = start + n_rows, n_pending + len(part)
        # Joining only once the pending parts outweigh the joined keeps time and memory linear.
        if n_pending > 3 * len(pending[0]):
            pending = [_joined(pending, n_members)]
            n_pending = len(pending[0])
    return _joined(pending, n_members)


def _joined(parts: list[Vocabulary], n_members: int) -> Vocabulary:
    owners, names, first_rows = (
        np.concatenate([np.empty(0, np.int64), *(getattr(part, field) for part in parts)])
        for field in ("owners", "names", "first_rows")
    )
    are_objects = names.dtype == object
    keys = number_objects(names)[0] if are_objects else names
    numbers, _ = number_rows(np.stack([owners, keys], axis=1, dtype=np.int64))
    kept = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    kept = kept[owners[kept].argsort(kind="stable")]
    return Vocabulary(
        starts_of(np.bincount(owners[kept], minlength=n_members)),
        name_array(names[kept].tolist()) if are_objects else names[kept],
        first_rows[kept],
    )
