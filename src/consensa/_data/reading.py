"""From any input to a source of blocks, with the names of its members and samples."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._checks import is_a
from . import parquet
from .block import Block
from .distributed import Distributed
from .encode import encode
from .forms import Table, as_table, check_two_dimensions
from .labellings import is_dask, listed
from .names import dask_names, from_columns
from .sources import Resident, Source
from .stored import is_parquet, is_stored_array, open_path, stream_array, stream_parquet


class Opened(NamedTuple):
    """`names` reads the samples' names, which costs a pass over stored data."""

    source: Source
    member_names: tuple[Any, ...] | None = None
    names: Callable[[], Any] = lambda: None
    seats: Mapping[int, np.ndarray] = {}
    unmarked: Sequence[int] = ()


def resolved(data: Any) -> Any:
    """Open a path, run a query, and list what could be read only once."""
    if isinstance(data, np.ndarray):
        return data
    if isinstance(data, list | tuple | Iterator):
        return [listed(item) for item in data]
    if isinstance(data, Mapping):
        return {name: listed(item) for name, item in data.items()}
    if isinstance(data, str | os.PathLike):
        return open_path(data)
    return data.collect() if is_a(data, "polars", "LazyFrame") else data


def _is_arrow(data: Any) -> bool:
    return is_parquet(data) or is_a(data, "pyarrow", "Table")


def column_names(data: Any) -> list[Any] | None:
    """The columns of a table that may be members; None if `data` is no table."""
    if isinstance(data, np.ndarray):
        return None if data.dtype.names is None else list(data.dtype.names)
    if _is_arrow(data):
        return parquet.label_columns(data)
    columns = getattr(data, "column_names", None) or getattr(data, "columns", None)
    return None if columns is None else list(columns)


def column_of(data: Any, name: Any, what: str) -> Any:
    """One column of a table or dict, in memory. A level of the index counts too."""
    if _is_arrow(data):
        _check_known([name], parquet.schema_of(data).names, what)
        return parquet.read_columns(data, [name]).column(0)
    if hasattr(data, "iloc") and name not in data.columns:
        index = data.index.compute() if is_dask(data) else data.index
        if name in index.names:
            return index.get_level_values(name).to_series()
    _check_known([name], _keys(data, what), what)
    return data[name].compute() if is_dask(data) else data[name]


def _keys(data: Any, what: str) -> list[Any]:
    names = list(data) if isinstance(data, Mapping) else column_names(data)
    if names is None:
        raise TypeError(f"{what} needs a table with named columns, not {type(data).__name__}.")
    return names


def _check_known(wanted: list[Any], known: list[Any], what: str) -> None:
    if absent := set(wanted).difference(known):
        listed = ", ".join(map(repr, known[:12])) + ", ..." * (len(known) > 12)
        raise ValueError(f"{what} names {absent.pop()!r}, but the columns are {listed}.")


def chosen_columns(data: Any, id: Any, columns: Any) -> list[Any] | None:
    """The members' columns, or None for all."""
    if columns is None:
        return None if id is None else [name for name in _keys(data, "id") if name != id]
    columns = [columns] if isinstance(columns, str) else list(columns)
    known = parquet.schema_of(data).names if _is_arrow(data) else _keys(data, "columns")
    _check_known(columns, known, "columns")
    if len(set(columns)) < len(columns):
        raise ValueError("columns names a column twice: use weights to give it more say.")
    return columns


def ids_of(data: Any, id: Any) -> Any:
    return from_columns([column_of(data, id, "id")], [id])


def read(data: Any, sample_axis: int | None, mark: Any, columns: list[Any] | None = None) -> Opened:
    """Encode `resolved` data, taking one mark as it stands for no vote."""
    if type(data) is not np.ndarray and _is_arrow(data):
        return _read_arrow(data, sample_axis, mark, columns)
    if isinstance(data, Mapping) and columns is not None:
        data = {name: data[name] for name in columns}
    elif columns is not None:
        data = data.select(columns) if hasattr(data, "column_names") else data[columns]
    if is_dask(data):
        check_two_dimensions(data.shape)
        source = Distributed(data, sample_axis, mark)
        return Opened(source, source.member_names, lambda: dask_names(data))
    if is_stored_array(data):
        check_two_dimensions(data.shape)
        return Opened(stream_array(data, sample_axis, mark))
    return _read_table(data if isinstance(data, Table) else as_table(data, sample_axis), mark)


def _read_arrow(data: Any, sample_axis: int | None, mark: Any, columns: list[Any] | None) -> Opened:
    names = parquet.label_columns(data) if columns is None else columns
    if not is_parquet(data):
        opened = _read_table(as_table(data.select(names), sample_axis), mark)
        return opened if sample_axis else opened._replace(names=lambda: parquet.stored_index(data))
    if sample_axis:
        raise ValueError("sample_axis must be 0 for Parquet.")
    source = stream_parquet(data, names, mark)
    return Opened(source, tuple(names), lambda: parquet.stored_index(data))


def _read_table(table: Table, mark: Any) -> Opened:
    check_not_empty(table.n_samples, table.n_members)
    mark = None if table.unmarked and mark != -1 else mark
    block = encode(table, mark) if table.label_names is None else encode_numbered(table)
    return Opened(
        Resident(block), table.member_names, lambda: table.index, table.seats, table.unmarked
    )


def encode_numbered(table: Table) -> Block:
    assert table.label_names is not None
    block = encode(table, -1)
    vocabulary = block.vocabulary
    names = [own[vocabulary.names[vocabulary.span(j)]] for j, own in enumerate(table.label_names)]
    return replace(block, vocabulary=replace(vocabulary, names=np.concatenate(names)))


def check_not_empty(n_samples: int, n_members: int) -> None:
    if not (n_samples and n_members):
        raise ValueError(f"data is empty: it has {n_samples} samples and {n_members} members.")
