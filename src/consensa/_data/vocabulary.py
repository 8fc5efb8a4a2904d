"""The base clusters of an ensemble: which member has which labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .factorize import name_array, number_objects, number_rows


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
    def owners(self) -> np.ndarray:
        return np.arange(len(self.n_labels)).repeat(self.n_labels)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each base cluster's canonical code: its place in its member, from 1."""
        ranks = np.arange(1, len(self) + 1) - self.starts[self.owners]
        return ranks.astype(code_type(self.n_labels.max(initial=0)))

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
        names = np.concatenate([self.names, other.names])
        pairs = np.empty((len(names), 2), np.int64)
        pairs[:, 0] = np.concatenate([self.owners, other.owners])
        pairs[:, 1] = number_objects(names)[0] if names.dtype == object else names
        places = number_rows(pairs)[0][len(self) :]
        return np.where(places < len(self), places, -1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.starts, self.names, self.first_rows)


def merge(parts: Iterable[tuple[Vocabulary, int]], n_members: int) -> Vocabulary:
    """Join the vocabularies of consecutive blocks, each given with its number of rows."""
    first_rows: list[dict[Any, int]] = [{} for _ in range(n_members)]
    start = 0
    for part, n_rows in parts:
        for (member, name), row in zip(part.keys(), part.first_rows.tolist(), strict=True):
            first_rows[member].setdefault(name, start + row)
        start += n_rows
    return Vocabulary(
        starts_of([len(found) for found in first_rows]),
        name_array([name for found in first_rows for name in found]),
        np.array([row for found in first_rows for row in found.values()], np.int64),
    )
