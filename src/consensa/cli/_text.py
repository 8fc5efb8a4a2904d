"""Read a delimited text table."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from .._tuning import FEWEST_UNASKED_IDS
from . import _layout as layout
from ._arrow import buffer_of
from ._cells import is_blank
from ._table import Reading, Table, by_name

_PIECE = 1 << 16
_WHOLE_NUMBERS = re.compile(r"(?!.*,0\d)[\d,-]*")


def read_text(path: str, content: bytes, reading: Reading) -> Table:
    text = content.decode(reading.encoding).removeprefix("\ufeff")
    mark = reading.separator or layout.find_separator(layout.head_of(text), path)
    if mark == " " or f'{mark} "' in layout.head_of(text):
        # Outside quotes, Arrow would take padding for a cell, or for the start of one.
        padding = rf"(?<=[{re.escape(mark)}]) +|^ +| +(?=\r?$)"
        text = re.sub(rf'(?m)("[^"]*")|{padding}', r"\1", text)
    top, width, rows = layout.find_table(layout.head_of(text), mark)
    if len(rows[0]) != width:
        raise _ragged(mark.join(rows[0]), len(rows[0]), width)
    read = _members_in_rows if reading.members_in_rows else _samples_in_rows
    names, columns = read(text, mark, top, rows, reading)
    # Spreadsheets leave empty columns without a name.
    kept = [
        j for j, cells in enumerate(columns) if (names and names[j]) or not is_blank(cells).all()
    ]
    named = by_name(names and [names[j] for j in kept], [columns[j] for j in kept])
    return _without_blank_rows(Table(path, named, bool(names), mark), reading)


def _samples_in_rows(text: str, mark: str, top: int, rows: list[Any], reading: Reading) -> Any:
    header, named = _has_header(rows, reading), replace(reading, columns=(), drop=()).named
    names = [name.strip() for name in rows[0]] if header else None
    if not (body := [row for row in rows[header:] if len(row) == len(rows[0])]):
        raise ValueError("the file has a header but no samples")
    line, _ = next(islice(layout.read_rows(text, mark), top + header, None))
    if header and [i for i, row in enumerate(body) if not "".join(row).strip(" -=()[]")] == [0]:
        raise ValueError(f"line {line + 1} has only dashes, and may be no sample: remove it")
    start = next(islice(layout.LINE.finditer(text), line, None)).start()
    # Labels are read fastest as numbers; but in ids and paths, 007 is not 7.
    are_labels = [
        name not in named
        and len(set(cells)) < len(cells)
        and _WHOLE_NUMBERS.fullmatch(",".join(("", *cells)))
        for name, cells in by_name(names, list(zip(*body, strict=True))).items()
    ]
    with suppress(pa.ArrowInvalid):
        return names, _parse(
            text, start, mark, [pa.int32() if x else pa.string() for x in are_labels]
        )
    return names, _parse(text, start, mark, [pa.string()] * len(are_labels), lenient=True)


def _has_header(rows: list[Any], reading: Reading) -> bool:
    header = layout.is_header(rows, reading.named) if reading.header is None else reading.header
    if header is None:
        shown = ", ".join(rows[0][:6]) + ", ..." * (len(rows[0]) > 6)
        raise ValueError(f"{shown} could be a header or a sample; pass --header or --no-header")
    return header


def _parse(text: str, start: int, mark: str, types: list[Any], lenient: bool = False) -> list[Any]:
    """Only a `lenient` read calls back into Python, and so it alone goes without threads."""
    named, odd_rows, quoted = by_name(None, types), [], text.find('"', start) >= 0
    # Piece by piece, as a whole copy would take as long as the parsing.
    pieces = (text[at : at + _PIECE].encode() for at in range(start, len(text), _PIECE))
    content = buffer_of(pieces, len(text) * (1 if text.isascii() else 4))

    def skip(row: Any) -> str:
        if row.text.strip(f' \t"\x1a{mark}'):
            odd_rows.append(row)
        return "skip"

    size, handler = max(1 << 20, 256 * len(types)), skip if lenient else None
    columns = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(use_threads=not lenient, column_names=list(named), block_size=size),
        csv.ParseOptions(delimiter=mark, newlines_in_values=quoted, invalid_row_handler=handler),
        csv.ConvertOptions(column_types=named, null_values=[""]),
    ).columns
    if odd_rows:
        raise _ragged(odd_rows[0].text, odd_rows[0].actual_columns, len(types))
    if (
        quoted
        and "\n" in str(last := columns[-1][-1])
        and not text.rstrip(" \t\n\r\v\f").endswith('"')
    ):
        raise ValueError(f"the quote before {str(last)[:20]!r} is never closed")
    return columns


def _ragged(row: str, n_cells: int, width: int) -> ValueError:
    return ValueError(f"the row {row[:60]!r} has {n_cells} cells, but the table has {width}")


def _members_in_rows(text: str, mark: str, top: int, rows: list[Any], reading: Reading) -> Any:
    rows = [rows[0], *(row for _, row in islice(layout.read_rows(text, mark), top + 1, None))]
    if odd := [row for row in rows if len(row) != len(rows[0])]:
        raise _ragged(mark.join(odd[0]), len(odd[0]), len(rows[0]))
    corner = (row[: layout.HEAD_ROWS] for row in rows[: layout.HEAD_COLUMNS])
    turned = list(map(list, zip(*corner, strict=True)))
    if (count := reading.name_columns) is None:
        count = int(_has_header(turned, reading))
        while more := bool(count and turned[count + 2 :]) and layout.is_more_names(turned[count:]):
            count += 1
        if more is None:
            raise ValueError(f"column {count + 1} could be names or a sample; pass --name-columns")
    names = [" ".join(row[:count]).strip() for row in rows] if count else None
    # The file's own header has the samples' names, after a word such as "method" or "gene".
    ids = rows[0][count:]
    if (
        names
        and len(set(ids)) == len(ids)
        and (len(ids) >= FEWEST_UNASKED_IDS or not all(map(layout.is_number, ids)))
    ):
        names[0] = next((name for name in rows[0][:count] if name in reading.named), "")
    return names, [pa.chunked_array([row[count:]], pa.string()) for row in rows]


def _without_blank_rows(table: Table, reading: Reading) -> Table:
    blank, columns = np.True_, table.columns.values()
    for column in columns:
        if not (blank := blank & is_blank(column)).any():
            return table
    choice = "drop" if {"", *reading.ids} & set(table.columns) else reading.blank_rows
    if choice is None and any((is_blank(column) > blank).any() for column in columns):
        raise ValueError(
            f"{blank.sum()} rows are all empty, and may be spacing or samples without labels; "
            "pass --blank-rows drop or --blank-rows keep"
        )
    if choice != "keep":
        table.columns = {name: column.filter(~blank) for name, column in table.columns.items()}
        table.notes.append(f"{table.path}: skipped {blank.sum():,} empty rows")
    return table
