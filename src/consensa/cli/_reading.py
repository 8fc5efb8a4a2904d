"""From files of any supported kind to one table."""

import csv
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .._data import parquet
from .._features.sites import SiteReport
from ._arrow import buffer_of
from ._ids import join, take_ids
from ._table import Reading, Table, by_name
from ._text import read_text


def read_table(paths: Sequence[str], reading: Reading, known_ids: Any = None) -> Table:
    return joined(read_files(paths, reading), reading, known_ids)


def joined(tables: list[Table], reading: Reading, known_ids: Any = None) -> Table:
    """The chosen columns of all files, on common rows. `known_ids` help to find the id columns."""
    take_ids(tables, reading.ids, known_ids)
    ids, counts = join(tables), Counter(name for table in tables for name in table.columns)
    names = [
        table.prefix + name if counts[name] > 1 else name
        for table in tables
        for name in table.columns
    ]
    whole = Table(
        " + ".join(table.path for table in tables),
        by_name(names, [column for table in tables for column in table.columns.values()]),
        all(table.has_header for table in tables), tables[0].separator, ids,
        [note for table in tables for note in table.notes],
    )  # fmt: skip
    chosen, dropped, also = (
        {key for item in items for key in whole.keys(item)}
        for items in (reading.columns, reading.drop, reading.also)
    )
    if not (kept := (chosen or set(whole.columns)) - dropped | also):
        raise ValueError("No column is left besides the ids.")
    columns = {key: column for key, column in whole.columns.items() if key in kept}
    return replace(whole, columns=columns, chosen=chosen | also)


def read_files(paths: Sequence[str], reading: Reading, reports: bool = False) -> list[Any]:
    """Tables or, if they are allowed, site reports."""
    if twice := [path for path, count in Counter(map(Path, paths)).items() if count > 1]:
        raise ValueError(f"{twice[0]} is given twice.")
    contents = []
    for path in paths:
        shown = "standard input" if path == "-" else path
        try:
            contents.append(content := _read(path, shown, reading))
        except UnicodeError:
            message = f"{shown} is not {reading.encoding} text; name its encoding with --encoding."
            raise ValueError(message) from None
        except (ValueError, OSError, EOFError, csv.Error) as error:
            reason = str(getattr(error, "strerror", None) or error).rstrip(".")
            raise ValueError(f"{shown}: {reason}.") from error
        if isinstance(content, Table) and not any(map(len, content.columns.values())):
            raise ValueError(f"{shown} has no samples.")
    are_reports = [isinstance(content, SiteReport) for content in contents]
    if any(are_reports) and not (reports and all(are_reports)):
        path = paths[are_reports.index(True)]
        raise ValueError(f"{path} is a site report, and combines only with other reports.")
    return contents


def _read(path: str, shown: str, reading: Reading) -> Table | SiteReport:
    if os.path.isdir(path):
        return _parquet(shown, parquet.open_parquet(path), reading)
    content = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = pa.input_stream(pa.py_buffer(content), compression="gzip").read()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook or an archive; save the table as CSV")
    if content.startswith(b"PAR1"):
        from pyarrow.parquet import ParquetFile

        return _parquet(
            shown, ParquetFile(pa.BufferReader(buffer_of([content], len(content)))), reading
        )
    if content.startswith(b"\x93NUMPY"):
        return _npy(shown, np.load(io.BytesIO(content)), reading)
    if content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
        return SiteReport.parse(content, "this")
    return read_text(shown, content, reading)


def _parquet(path: str, data: Any, reading: Reading) -> Table:
    if reading.members_in_rows:
        raise ValueError("in Parquet, a row must be a sample")
    # The index and a folder's keys are columns only on request.
    wanted, index = {*parquet.label_columns(data), *reading.named}, parquet.stored_index(data)
    names = [name for name in parquet.schema_of(data).names if name in wanted]
    table = Table(
        path, by_name(names, list(map(_typed, parquet.read_columns(data, names).columns)))
    )
    title = getattr(index, "name", None)
    if index is not None and (title or not np.array_equal(index, np.arange(len(index)))):
        is_nested = isinstance(index[0], tuple)
        ids = ["|".join(map(str, levels)) for levels in index] if is_nested else index
        table.ids = pa.chunked_array([pa.array(ids)])
        if title in reading.named:
            table.columns[title] = table.ids
    return table


def _npy(path: str, array: np.ndarray, reading: Reading) -> Table:
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufUS":
        raise ValueError(f"an array of shape {array.shape} and type {array.dtype} is no table")
    members = array[None] if array.ndim == 1 else array if reading.members_in_rows else array.T
    members = members.astype(members.dtype.newbyteorder("="), copy=False)
    return Table(path, by_name(None, [_typed(pa.chunked_array([x])) for x in members]), False)


def _typed(column: Any) -> Any:
    """Text that was stored as such is taken as it stands; `string` is for cells to interpret."""
    return column.cast(pa.large_string()) if pa.types.is_string(column.type) else column
