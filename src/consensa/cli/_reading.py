"""Read one file, of any supported kind, into a Sheet."""

import csv
import io
import mmap
import os
import sys
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .._features.sites import SiteReport
from ._sheet import Sheet
from ._text import TextOptions, positions, read_text

_MAPPED_BYTES = 1 << 20


def read_sheet(
    path: str, options: TextOptions, id_name: str | None, named: Collection[str]
) -> Sheet:
    shown = "standard input" if path == "-" else path
    try:
        content = _content(path)
        if content[:2] == b"\x1f\x8b":
            content = pa.input_stream(pa.py_buffer(content), compression="gzip").read()
        if content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            raise ValueError("this is a workbook or an archive; save the table as CSV")
        if content[:4] == b"PAR1":
            return _parquet(shown, content, options)
        if content[:6] == b"\x93NUMPY":
            return _npy(shown, content, options)
        if not content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            return read_text(shown, content, options, id_name, named)
    except UnicodeError:
        raise ValueError(
            f"{shown} is not {options.encoding} text; name its encoding with --encoding."
        ) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        raise
    except (ValueError, OSError, EOFError, csv.Error) as error:
        raise ValueError(f"{shown}: {str(error).rstrip('.')}.") from error
    return Sheet(shown, [], [], report=SiteReport.parse(content[:], shown))


def _content(path: str) -> Any:
    if path == "-":
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size < _MAPPED_BYTES:
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _parquet(path: str, content: bytes, options: TextOptions) -> Sheet:
    from pyarrow.parquet import ParquetFile

    if options.members_in_rows:
        raise ValueError("--members-in-rows does not apply to Parquet")
    table = ParquetFile(pa.BufferReader(pa.py_buffer(content))).read()
    names, columns = table.column_names, table.columns
    if "__index_level_0__" in names:
        columns.insert(0, columns.pop(names.index("__index_level_0__")))
        names = ["", *(name for name in names if name != "__index_level_0__")]
    return Sheet(path, names, columns)


def _npy(path: str, content: bytes, options: TextOptions) -> Sheet:
    array = np.load(io.BytesIO(content), allow_pickle=False)
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufU":
        raise ValueError(f"an array of shape {array.shape} and type {array.dtype} is no table")
    members = array[None] if array.ndim == 1 else array if options.members_in_rows else array.T
    members = members.astype(members.dtype.newbyteorder("="), copy=False)
    columns = [pa.chunked_array([pa.array(member)]) for member in members]
    return Sheet(path, positions(len(columns)), columns, has_header=False)
