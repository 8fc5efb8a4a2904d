"""Recognise the containers that an ensemble comes in, and which way round it lies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import is_a
from .factorize import as_vector, is_plain


@dataclass
class Table:
    """Labels as the user holds them: a plain (n, m) array, or one vector a member."""

    labels: np.ndarray | list[Any]
    n_samples: int
    member_names: tuple[Any, ...] | None = None
    index: Any = None

    @property
    def members(self) -> list[Any]:
        return list(self.labels.T) if isinstance(self.labels, np.ndarray) else self.labels

    @property
    def n_members(self) -> int:
        return self.labels.shape[1] if isinstance(self.labels, np.ndarray) else len(self.labels)

    def describe(self, member: int) -> str:
        return (
            f"data: member {member if self.member_names is None else self.member_names[member]!r}"
        )


def is_series(value: object) -> bool:
    return is_a(value, "pandas", "Series")


def as_table(data: Any, sample_axis: int | None = None) -> Table:
    if isinstance(data, Mapping):
        if sample_axis == 0:
            return _from_samples(list(data.values()))
        return _from_members(list(data.values()), tuple(data))
    if isinstance(data, list | tuple):
        return _from_samples(data) if sample_axis == 0 else _from_members(data, None)
    if isinstance(data, np.ndarray):
        return _from_array(data, sample_axis)
    if is_a(data, "pandas", "DataFrame"):
        return _from_pandas(data.T if sample_axis == 1 else data)
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if hasattr(data, "columns") and hasattr(data, "schema"):
        names, columns = _columns(data)
        return _from_samples(columns) if sample_axis == 1 else _from_members(columns, names)
    if hasattr(data, "tocsr"):
        raise TypeError("data is sparse, and a zero would be ambiguous: pass data.toarray().")
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data), sample_axis)
    raise TypeError(
        "data must be a 2-D array, a data frame, or a list or dict of label vectors, "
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


def _vectors(items: Sequence[Any], noun: str) -> list[Any]:
    if len(items) and (items[0] is None or np.isscalar(items[0])):
        check_two_dimensions((len(items),))
    vectors = [as_vector(item, f"data: {noun} {i}") for i, item in enumerate(items)]
    for i, vector in enumerate(vectors):
        if len(vector) != len(vectors[0]):
            raise ValueError(
                f"data is ragged: {noun} {i} has length {len(vector)}, but {noun} 0 has length "
                f"{len(vectors[0])}. Mark absent labels with None or -1."
            )
    return vectors


def _from_members(members: Sequence[Any], names: tuple[Any, ...] | None) -> Table:
    members, index = join_by_index(members)
    vectors = _vectors(members, "member")
    return Table(vectors, len(vectors[0]) if vectors else 0, names, index)


def _from_samples(samples: Sequence[Any]) -> Table:
    rows = _vectors(join_by_index(samples)[0], "sample")
    if rows and all(is_plain(row) and row.dtype == rows[0].dtype for row in rows):
        return _from_array(np.array(rows), 0)
    array = np.empty((len(rows), len(rows[0]) if rows else 0), object)
    for i, row in enumerate(rows):
        array[i] = row.to_pylist() if hasattr(row, "to_pylist") else list(row)
    return _from_array(array, 0)


def join_by_index(vectors: Sequence[Any]) -> tuple[Sequence[Any], Any]:
    """Put pandas Series on the union of their indexes, in order of first appearance."""
    indexes = [vector.index for vector in vectors if is_series(vector)]
    if all(index.equals(indexes[0]) for index in indexes[1:]):
        return vectors, indexes[0] if indexes else None
    if len(indexes) < len(vectors):
        raise ValueError(
            "data mixes Series that have different indexes with vectors that have none: "
            "make them all Series, so that they can be joined."
        )
    union = indexes[0].append(indexes[1:]).unique()
    return [on_index(vector, union, "data") for vector in vectors], union


def on_index(vector: Any, index: Any, what: str) -> Any:
    """Put a Series in the order of `index`; other vectors go by position."""
    if index is None or not is_series(vector) or vector.index.equals(index):
        return vector
    if not vector.index.is_unique:
        twice = vector.index[vector.index.duplicated()][0]
        raise ValueError(f"{what} cannot be joined by index, since {twice!r} stands in it twice.")
    if not vector.index.isin(index).any():
        raise ValueError(
            f"{what} shares no index value with the other labels; to go by position, "
            "pass its .to_numpy()."
        )
    # As categories, large integers are not rounded to floats where a sample is absent.
    return vector.astype("category").reindex(index)
