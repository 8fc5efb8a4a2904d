"""Recognise the containers in memory that an ensemble comes in."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._checks import is_a
from .factorize import as_vector, factorize, is_plain, name_array
from .labellings import is_dask, is_list_of_sets, is_result, labels_and_names
from .names import names_of, union
from .soft import is_one_hot, is_soft, seats_of


@dataclass
class Table:
    """Labels as the user holds them: a plain (n, m) array, or one vector a member.

    With `label_names` the vectors hold places in those, and -1. `seats` has the soft members
    that are not one-hot. `unmarked` are the members whose labels are ours, and never marks.
    """

    labels: np.ndarray | list[Any]
    n_samples: int
    member_names: tuple[Any, ...] | None = None
    index: Any = None
    label_names: list[np.ndarray] | None = None
    seats: dict[int, np.ndarray] = field(default_factory=dict)
    unmarked: Sequence[int] = ()

    @property
    def members(self) -> list[Any]:
        return list(self.labels.T) if isinstance(self.labels, np.ndarray) else self.labels

    @property
    def n_members(self) -> int:
        return self.labels.shape[1] if isinstance(self.labels, np.ndarray) else len(self.labels)

    def describe(self, member: int) -> str:
        return _describe(member, self.member_names)


def _describe(member: int, names: tuple[Any, ...] | None) -> str:
    return f"data: member {member if names is None else names[member]!r}"


def as_table(data: Any, sample_axis: int | None = None) -> Table:
    if isinstance(data, np.ndarray):
        return _from_array(data, sample_axis)
    if isinstance(data, Mapping):
        if sample_axis == 0:
            return replace(_from_samples(list(data.values())), index=name_array(list(data)))
        return _from_members(list(data.values()), tuple(data))
    if isinstance(data, list | tuple):
        return _from_samples(data) if sample_axis == 0 else _from_members(data, None)
    if is_a(data, "pandas", "DataFrame"):
        return _from_pandas(data.T if sample_axis == 1 else data)
    if hasattr(data, "columns") and hasattr(data, "schema"):
        names, columns = _columns(data)
        if sample_axis == 1:
            return replace(_from_samples(columns), index=name_array(list(names)))
        return _from_members(columns, names)
    if hasattr(data, "tocsr"):
        raise TypeError("data is sparse, and a zero would be ambiguous: pass data.toarray().")
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data), sample_axis)
    raise TypeError(
        "data must be a 2-D array, a data frame, or a list or dict of clusterings, "
        f"not {type(data).__name__}."
    )


def check_two_dimensions(shape: tuple[Any, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(
            f"data must be 2-D, samples by members, but has shape {shape}. Reshape your data: "
            "a single clustering is [labels]."
        )


def _from_array(array: np.ndarray, sample_axis: int | None) -> Table:
    if array.dtype.names and array.ndim == 1:
        return _from_members([array[name] for name in array.dtype.names], array.dtype.names)
    check_two_dimensions(array.shape)
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    if sample_axis == 1:
        array = array.T
    return Table(array if is_plain(array) else list(array.T), len(array))


def _from_pandas(frame: Any) -> Table:
    dtypes = set(frame.dtypes)
    labels: Any
    if len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind in "iufb":
        labels = _from_array(frame.to_numpy(), 0).labels
    else:
        labels = [as_vector(column, f"data: member {name!r}") for name, column in frame.items()]
    return Table(labels, len(frame), tuple(frame.columns), frame.index)


def _columns(frame: Any) -> tuple[tuple[Any, ...], list[Any]]:
    if hasattr(frame, "column_names"):
        return tuple(frame.column_names), list(frame.columns)
    return tuple(frame.columns), [frame[name] for name in frame.columns]


def _from_members(
    members: Sequence[Any], names: tuple[Any, ...] | None, noun: str = "member"
) -> Table:
    if len(members) and (
        members[0] is None or np.isscalar(members[0]) or isinstance(members[0], Set)
    ):
        check_two_dimensions((len(members),))
    vectors, indexes, seats, unmarked = [], [], {}, []
    for place, member in enumerate(members):
        if type(member) is np.ndarray and member.ndim == 1:
            vector, index = member, None
        elif is_soft(member):
            dealt = seats_of(member, _describe(place, names))
            vector, index = _masked(dealt[:, 0]), names_of(member)
            unmarked.append(place)
            if not is_one_hot(dealt):
                seats[place] = dealt
        else:
            vector, index = labels_and_names(member, _describe(place, names))
            vector = as_vector(vector, _describe(place, names))
            index = names_of(member) if is_dask(member) else index
            if is_result(member) or is_list_of_sets(member):
                vector = _masked(vector)
                unmarked.append(place)
        vectors.append(vector)
        indexes.append(index)
    index, places = joined(indexes, [len(vector) for vector in vectors], noun)
    mixed = any(x is None for x in indexes) and any(map(is_list_of_sets, members))
    if mixed and not np.array_equal(index, np.arange(len(index))):
        raise ValueError("data mixes sets of names with vectors that have no names.")
    table = Table(vectors, len(vectors[0]) if vectors else 0, names, index, None, seats, unmarked)
    if all(rows is None for rows in places):
        return table
    numbered = [factorize(vector, None, table.describe(j)) for j, vector in enumerate(vectors)]
    return Table(
        [taken(numbers, rows) for (numbers, _), rows in zip(numbered, places, strict=True)],
        len(index), names, index, [labels for _, labels in numbered],
        {place: taken(dealt, places[place]) for place, dealt in seats.items()}, unmarked,
    )  # fmt: skip


def _masked(labels: np.ndarray) -> np.ndarray:
    return np.ma.masked_array(labels, absent) if (absent := labels == -1).any() else labels


def joined(indexes: list[Any], lengths: list[int], noun: str) -> tuple[Any, list[Any]]:
    """Return the samples' names, and each input's rows for them, or None where position serves."""
    named = [index for index in indexes if index is not None]
    index, places = union(named, f"data: {noun}") if named else (None, [])
    if any(rows is not None for rows in places):
        if len(named) < len(indexes):
            raise ValueError(
                f"data mixes {noun}s that have different sample names with some that have none: "
                "give them all names, as a Series or dict has, so that they can be joined."
            )
        return index, places
    for place, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(
                f"data is ragged: {noun} {place} has length {length}, but {noun} 0 has length "
                f"{lengths[0]}. Mark absent labels with None or -1."
            )
    return index, [None] * len(indexes)


def taken(numbers: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """Row -1 is all -1."""
    if rows is None:
        return numbers
    return np.concatenate([numbers, np.full((1, *numbers.shape[1:]), -1, numbers.dtype)])[rows]


def _from_samples(samples: Sequence[Any]) -> Table:
    if len(samples) and is_soft(samples[0]):
        raise ValueError("A sample must be 1D: with soft members, leave out sample_axis.")
    turned = _from_members(samples, None, "sample")
    rows, names = turned.members, None if turned.index is None else tuple(turned.index.tolist())
    if turned.label_names is not None:
        pairs = zip(turned.label_names, rows, strict=True)
        rows = [np.append(labels.astype(object), [None])[row] for labels, row in pairs]
    if rows and all(is_plain(row) and row.dtype == rows[0].dtype for row in rows):
        array = np.array(rows)
    else:
        array = np.empty((len(rows), turned.n_samples), object)
        for i, row in enumerate(rows):
            array[i] = row.to_pylist() if hasattr(row, "to_pylist") else list(row)
    return replace(_from_array(array, 0), member_names=names)
