"""Parquet files and folders as pandas and Dask wrote them, and the index that they stored."""

import os
import re
from typing import Any

import numpy as np

from .._checks import require
from .names import from_columns, unless_row_counts

SUFFIXES = (".parquet", ".pq", ".parq")


def open_parquet(path: str | os.PathLike[str]) -> Any:
    """Return a pyarrow dataset with the parts in order of their numbers, and all their columns."""
    ds = require("pyarrow.dataset", "parquet")
    import pyarrow as pa

    path = os.path.abspath(path)
    if not os.path.isdir(path):
        return ds.dataset(path)
    # A schema keeps the search from opening a file, which may be no part.
    found = ds.dataset(path, schema=pa.schema([])).files
    files = sorted([f for f in found if f.lower().endswith(SUFFIXES)] or found, key=_by_number)
    if not files:
        raise ValueError(f"{path} holds no Parquet files.")
    layout = {"partitioning": "hive", "partition_base_dir": path}
    parts = ds.dataset(files, **layout)
    schemas = [part.physical_schema for part in parts.get_fragments()]
    try:
        schema = pa.unify_schemas([*schemas, parts.schema], promote_options="permissive")
    except pa.ArrowException as error:
        raise ValueError(f"The parts of {path} do not fit together: {error}") from error
    return ds.dataset(files, schema=schema, **layout)


def _by_number(path: str) -> list[Any]:
    return [int(x) if i % 2 else x for i, x in enumerate(re.split(r"(\d+)", path))]


def _part_schemas(data: Any) -> list[Any]:
    parts = data.get_fragments() if hasattr(data, "files") else ()
    return [part.physical_schema for part in parts] or [schema_of(data)]


def schema_of(data: Any) -> Any:
    return getattr(data, "schema_arrow", data.schema)


def _index_of(schema: Any) -> list[Any]:
    """pandas lists each level as the name of a column, or else describes a range."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    return [level for level in levels if isinstance(level, dict) or level in schema.names]


def label_columns(data: Any) -> list[str]:
    """The columns of a dataset, file or table that are neither its index nor a folder's key."""
    schemas = _part_schemas(data)
    stored = {name for schema in schemas for name in schema.names}
    stored -= {level for schema in schemas for level in _index_of(schema) if isinstance(level, str)}
    return [name for name in schema_of(data).names if name in stored]


def read_columns(data: Any, names: list[str]) -> Any:
    if hasattr(data, "to_table"):
        return data.to_table(columns=names)
    return data.read(names) if hasattr(data, "read") else data.select(names)


def n_rows(data: Any) -> int:
    if hasattr(data, "count_rows"):
        return int(data.count_rows())
    return int(getattr(data, "metadata", data).num_rows)


def stored_index(data: Any) -> Any:
    """The sample names that pandas stored in a dataset, file or table, or None."""
    indexes = [_index_of(schema) for schema in _part_schemas(data)]
    if not all(indexes):
        return None
    if not any(isinstance(levels[0], dict) for levels in indexes):
        levels = indexes[0]
        titles = [None if re.fullmatch(r"__\w*index\w*__", name) else name for name in levels]
        return unless_row_counts(from_columns(read_columns(data, levels).columns, titles))
    # Of the slices of one frame, some may have kept a range and others a column.
    parts = list(data.get_fragments()) if len(indexes) > 1 else [data]
    pieces = [
        range(level["start"], level["stop"], level["step"])
        if isinstance(level, dict)
        else read_columns(part, [level]).column(0).to_numpy()
        for part, (level, *_) in zip(parts, indexes, strict=True)
    ]
    # A table that was cut or sorted after pandas wrote it keeps the old description.
    if sum(map(len, pieces)) != n_rows(data):
        return None
    title = next(level["name"] for level, *_ in indexes if isinstance(level, dict))
    whole = (
        pieces[0] if len(pieces) == 1 else np.concatenate([np.asarray(x) for x in pieces if len(x)])
    )
    return unless_row_counts(from_columns([whole], [title]))
