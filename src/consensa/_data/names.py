"""Sample names: where each form keeps them, and the one join by name.

Names are a pandas Index where pandas gave them, and otherwise a 1-D NumPy array.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .._checks import is_a
from .factorize import name_array, number_objects, number_rows
from .labellings import is_dask, labels_and_names, vertex_names


def names_of(value: Any) -> Any:
    """Return the sample names of a labelling, table, graph, ensemble or result, or None."""
    if isinstance(value, np.ndarray | Iterator):
        return None
    if is_dask(value):
        return dask_names(value)
    if not callable(index := getattr(value, "index", len)):
        return index
    if hasattr(value, "obs_names"):
        return value.obs_names
    if is_a(value, "networkx", "Graph"):
        return name_array(list(value))
    if is_a(value, "igraph", "Graph"):
        return vertex_names(value)
    return labels_and_names(value, "labels")[1]


def dask_names(data: Any) -> Any:
    return unless_row_counts(data.index.compute()) if hasattr(data, "index") else None


def as_names(names: Any) -> Any:
    """Names that were given as a sequence."""
    if hasattr(names, "iloc"):
        return from_columns([names], [names.name])
    if np.ndim(names) != 1 and not isinstance(names, list):
        raise ValueError("id must be the name of a column, or 1D with one name a sample.")
    if is_a(names, "pandas", "Index"):
        return names
    # As objects, NumPy's times would be bare numbers.
    if (level := np.asarray(_level(names))).dtype.kind in "mM":
        return from_columns([level], [None])
    return _array(level).copy()


def unless_row_counts(index: Any) -> Any:
    """Parts that were given no index each count their rows from 0, which names nothing."""
    if getattr(index, "name", None) is not None or index.dtype.kind != "i":
        return index
    is_unique = (
        index.is_unique if hasattr(index, "is_unique") else len(np.unique(index)) == len(index)
    )
    return index if is_unique else None


def from_columns(columns: Sequence[Any], titles: Sequence[Any]) -> Any:
    """Names from one column a level: a pandas Index with these titles, if pandas is there."""
    try:
        import pandas as pd
    except ImportError:
        arrays = [_array(_level(column)) for column in columns]
        return arrays[0] if len(arrays) == 1 else name_array(list(zip(*arrays, strict=True)))
    levels = [x.to_pandas() if hasattr(x, "to_pylist") else _level(x) for x in columns]
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(levels, names=titles)
    return pd.Index(levels[0], tupleize_cols=False).rename(titles[0])


def _level(column: Any) -> Any:
    if isinstance(column, range) or hasattr(column, "iloc"):
        return column
    if hasattr(column, "to_pylist"):
        return name_array(column.to_pylist())
    array = name_array(list(column)) if isinstance(column, list | tuple) else np.asarray(column)
    if len(array) and isinstance(array[0], bytes):
        with suppress(UnicodeError, AttributeError):  # Binary keys stay as they are.
            return name_array([name.decode() for name in array.tolist()])
    return array


def positions(names: Any, onto: Any, what: str) -> np.ndarray | None:
    """Return the place in `names` of each name in `onto`, or -1; None where position serves."""
    if names is None or onto is None or _are_equal(names, onto):
        return None
    (own, other), count = _numbered([names, onto], what)
    places = np.full(count, -1)
    places[own] = np.arange(len(own))
    places = places[other]
    if places.max(initial=-1) < 0:
        raise ValueError(
            f"{what} shares no sample name with the other input: its index begins "
            f"{_array(names[:3]).tolist()}, and the other {_array(onto[:3]).tolist()}. "
            "To go by position, pass it as a NumPy array."
        )
    return places


def union(all_names: Sequence[Any], what: str) -> tuple[Any, list[np.ndarray | None]]:
    """Return every name, by first appearance, and the `positions` of each input on them."""
    first = all_names[0]
    if all(_are_equal(first, names) for names in all_names[1:]):
        return first, [None] * len(all_names)
    numbers, count = _numbered(all_names, what)
    together = np.concatenate(numbers)
    shared = np.bincount(together) > 1
    places: list[np.ndarray | None] = []
    for place, own in enumerate(numbers):
        if 0 < len(own) < len(together) and not shared[own].any():
            raise ValueError(
                f"{what} {place} shares no sample name with the others: its index begins "
                f"{_array(all_names[place][:3]).tolist()}. To go by position, pass NumPy arrays."
            )
        rows = np.full(count, -1)
        rows[own] = np.arange(len(own))
        places.append(rows)
    if all(is_a(names, "pandas", "Index") for names in all_names):
        every = first.append(list(all_names[1:]))
    else:
        every = _concatenated(all_names)
    firsts = np.diff(np.maximum.accumulate(together), prepend=-1) > 0
    return every[firsts], places


def rows_by_name(table: Any, index: Any, what: str, names: Any = None) -> Any:
    """Return the rows of a table that `index` names. `names` are its own, if it holds none."""
    if index is None:
        return table
    places = positions(names_of(table) if names is None else names, index, what)
    if places is None:
        return table
    if len(absent := np.flatnonzero(places < 0)):
        raise ValueError(
            f"{what} has no row for {len(absent):,} of the samples, such as "
            f"{_array(index[absent[:1]]).tolist()[0]!r}."
        )
    if hasattr(table, "iloc"):
        return (table.compute() if is_dask(table) else table).iloc[places]
    return table[places]


def check_ids(names: Any) -> None:
    if hasattr(names, "nlevels"):
        absent = names.nlevels == 1 and names.hasnans
    else:
        absent = names.dtype == object and any(x is None or x != x for x in names.tolist())
    if absent:
        raise ValueError("id has missing values, but every sample needs a name.")
    check_unique(names, "id")


def check_unique(names: Any, what: str) -> None:
    if not getattr(names, "is_unique", False):
        _numbered([names], what)


def _array(names: Any) -> np.ndarray:
    if isinstance(names, list | tuple | range):
        return name_array(list(names))
    dtype = getattr(names, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iu" and np.can_cast(dtype, np.int64):
        return np.asarray(names, np.int64)
    return np.asarray(names, object)


def _concatenated(all_names: Sequence[Any]) -> np.ndarray:
    return np.concatenate([_array(names) for names in all_names])


def _are_equal(a: Any, b: Any) -> bool:
    if a is b or len(a) != len(b):
        return a is b
    if type(a) is type(b) and hasattr(a, "equals"):
        return bool(a.equals(b))
    try:
        return np.array_equal(_array(a), _array(b))
    except TypeError:  # pandas' NA is neither equal nor unequal.
        return False


def _numbered(all_names: Sequence[Any], what: str) -> tuple[list[np.ndarray], int]:
    """Number the names of several inputs alike; each input may hold a name only once."""
    every = _concatenated(all_names)
    numbers, found = (number_objects if every.dtype == object else number_rows)(every)
    parts = np.split(numbers, np.cumsum([len(names) for names in all_names[:-1]], dtype=int))
    for part in parts:
        if (counts := np.bincount(part)).max(initial=0) > 1:
            raise ValueError(
                f"{what} cannot be joined by name, since the duplicate name "
                f"{found[[counts.argmax()]].tolist()[0]!r} stands twice in one index."
            )
    return parts, len(found)
