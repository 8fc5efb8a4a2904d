"""Read labels block by block from memory maps, Zarr, HDF5 and Parquet."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import is_a, require
from .block import Block
from .encode import encode
from .forms import as_table, check_two_dimensions
from .sources import Streamed


def open_path(path: str | os.PathLike[str]) -> Any:
    if os.fspath(path).lower().endswith(".npy"):
        return np.load(path, mmap_mode="r")
    if os.fspath(path).lower().endswith((".parquet", ".pq")):
        return require("pyarrow.dataset", "parquet").dataset(os.path.abspath(path))
    raise ValueError(
        f"data is the text {os.fspath(path)!r}; a path must end in .npy or .parquet. "
        "Read other files into a data frame, or use the command line."
    )


def is_stored_array(data: Any) -> bool:
    return (
        isinstance(data, np.memmap) or is_a(data, "h5py", "Dataset") or is_a(data, "zarr", "Array")
    )


def is_parquet(data: Any) -> bool:
    return is_a(data, "pyarrow.dataset", "Dataset") or is_a(data, "pyarrow.parquet", "ParquetFile")


def stream_array(array: Any, sample_axis: int | None, missing_label: Any) -> Streamed:
    """A vector is read as a single member."""
    axis = sample_axis or 0
    shape = (*array.shape, 1) if len(array.shape) == 1 else array.shape
    check_two_dimensions(shape)
    n, m = shape[axis], shape[1 - axis]
    step = max(1, _tuning.LABELS_PER_BLOCK // max(m, 1))
    if chunks := getattr(array, "chunks", None):
        # Whole chunks, so that none is unpacked twice in a pass.
        step = max(1, step // chunks[axis]) * chunks[axis]
    return Streamed(partial(_array_blocks, array, axis, step, missing_label), n, m)


def _array_blocks(array: Any, axis: int, step: int, missing_label: Any) -> Iterator[Block]:
    for start in range(0, array.shape[axis], step):
        part = array[:, start : start + step].T if axis else array[start : start + step]
        yield encode(as_table(np.asarray(part).reshape(len(part), -1)), missing_label)


def stream_parquet(data: Any, missing_label: Any) -> tuple[Streamed, tuple[str, ...]]:
    is_file = hasattr(data, "schema_arrow")
    schema = data.schema_arrow if is_file else data.schema
    index_columns = (schema.pandas_metadata or {}).get("index_columns", [])
    names = [name for name in schema.names if name not in index_columns]
    n = data.metadata.num_rows if is_file else data.count_rows()
    read = partial(_parquet_blocks, data, names, missing_label)
    return Streamed(read, n, len(names)), tuple(names)


def _parquet_blocks(data: Any, names: list[str], missing_label: Any) -> Iterator[Block]:
    size = max(1, _tuning.LABELS_PER_BLOCK // len(names))
    if hasattr(data, "iter_batches"):
        batches = data.iter_batches(batch_size=size, columns=names)
    else:
        batches = data.to_batches(
            batch_size=size, columns=names, batch_readahead=1, fragment_readahead=1
        )
    for batch in batches:
        yield encode(as_table(batch), missing_label)
