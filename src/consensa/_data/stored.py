"""Read labels block by block from memory maps, Zarr, HDF5 and Parquet."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import is_a
from . import parquet
from .block import Block
from .encode import encode
from .forms import as_table, check_two_dimensions
from .sources import Streamed, side_by_side


def open_path(path: str | os.PathLike[str]) -> Any:
    if os.fspath(path).lower().endswith(".npy"):
        return np.load(path, mmap_mode="r")
    if os.fspath(path).lower().rstrip("/").endswith(parquet.SUFFIXES) or os.path.isdir(path):
        return parquet.open_parquet(path)
    raise ValueError(
        f"data is the text {os.fspath(path)!r}; a path must end in .npy or .parquet, or be a "
        "folder of Parquet files. Read other files into a data frame, or use the command line."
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
    width = m
    if chunks := getattr(array, "chunks", None):
        # Whole chunks, so that none is unpacked twice in a pass; tall ones, a few at a time.
        step = max(1, step // chunks[axis]) * chunks[axis]
        across = chunks[1 - axis] if len(chunks) > 1 else 1
        width = max(1, _tuning.LABELS_PER_BLOCK // (step * across)) * across
    read = partial(_array_blocks, array, axis, step, width, missing_label, _file_size(array))
    return Streamed(read, n, m)


def _file_size(array: Any) -> int:
    mapping = getattr(array, "_mmap", None)
    return 0 if mapping is None else int(mapping.size())


def _array_blocks(
    array: Any, axis: int, step: int, width: int, missing_label: Any, file_size: int
) -> Iterator[Block]:
    n_members = array.shape[1 - axis] if len(array.shape) > 1 else 1
    for start in range(0, array.shape[axis], step):
        # Touching a map past the end of its file would kill the process.
        if getattr(array, "_mmap", None) is not None and _file_size(array) < file_size:
            raise ValueError("The mapped file has shrunk.")
        rows, blocks = slice(start, start + step), []
        for first in range(0, n_members, width):
            where = (rows, slice(first, first + width))[: len(array.shape)]
            part = np.asarray(array[where[::-1]]).T if axis else np.asarray(array[where])
            blocks.append(encode(as_table(part.reshape(len(part), -1)), missing_label))
        yield blocks[0] if len(blocks) == 1 else side_by_side(blocks)


def stream_parquet(data: Any, names: list[str], missing_label: Any) -> Streamed:
    read = partial(_parquet_blocks, data, names, missing_label)
    return Streamed(read, parquet.n_rows(data), len(names))


def _parquet_blocks(data: Any, names: list[str], missing_label: Any) -> Iterator[Block]:
    size = max(1, _tuning.LABELS_PER_BLOCK // len(names))
    if hasattr(data, "iter_batches"):
        batches = data.iter_batches(batch_size=size, columns=names)
    else:
        batches = data.to_batches(
            batch_size=size, columns=names, batch_readahead=1, fragment_readahead=1
        )
    for batch in filter(len, batches):
        yield encode(as_table(batch), missing_label)
