"""Moves between Arrow and NumPy that import neither pandas nor Arrow's compute functions.

Either import takes as long as reading a large file.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa


class _Compute:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("pyarrow.compute"), name)


pc = _Compute()


def numpy_of(column: Any) -> np.ndarray:
    if pa.types.is_boolean(column.type) and not column.null_count:
        return numpy_of(column.cast(pa.uint8())).astype(bool)
    numeric = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    if column.null_count or not numeric:
        return column.to_numpy(zero_copy_only=False)
    return np.concatenate([np.from_dlpack(chunk) for chunk in getattr(column, "chunks", [column])])


def arrow_of(values: np.ndarray) -> Any:
    values = np.ascontiguousarray(values)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def buffer_of(pieces: Iterable[bytes], most: int) -> Any:
    """A copy: an Arrow thread that lets go of a Python object at exit aborts the process."""
    writer = pa.FixedSizeBufferWriter(buffer := pa.allocate_buffer(most))
    return buffer.slice(0, sum(map(writer.write, pieces)))


def may_contain(texts: Any, letters: str) -> bool:
    """Search a string array's bytes at once; a slice may answer for its neighbours too."""
    content = texts.buffers()[2].to_pybytes()
    return any(letter.encode() in content for letter in letters)
