"""Read one file, of any supported kind, into a Sheet."""

import csv
import io
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..sites import SiteReport
from .layout import Layout, find_layout, find_separator, read_rows, usual_width
from .sheet import Sheet

_HEAD_BYTES = 1 << 20
_LINE = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True)
class TextOptions:
    """How to read a text table; None is to find out."""

    header: bool | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    members_in_rows: bool | None = None
    blank_rows: str | None = None


def read_sheet(
    path: str, options: TextOptions, id_name: str | None, named: Collection[str]
) -> Sheet:
    shown = "standard input" if path == "-" else path
    try:
        if path == "-":
            content = sys.stdin.buffer.read()
        else:
            with open(path, "rb") as file:
                content = file.read()
        if content.startswith(b"\x1f\x8b"):
            content = pa.input_stream(pa.py_buffer(content), compression="gzip").read()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("this is a workbook or an archive; save the table as CSV")
        if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
            return _parquet(shown, content, options)
        if content.startswith(b"\x93NUMPY"):
            return _npy(shown, content, options)
        if not content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            return _text(shown, content, options, id_name, named)
    except UnicodeError:
        raise ValueError(
            f"{shown} is not {options.encoding} text; name its encoding with --encoding."
        ) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        raise
    except (ValueError, OSError, EOFError, csv.Error) as error:
        raise ValueError(f"{shown}: {str(error).rstrip('.')}.") from error
    return Sheet(shown, [], [], report=SiteReport.parse(content, shown))


def _parquet(path: str, content: bytes, options: TextOptions) -> Sheet:
    from pyarrow.parquet import ParquetFile

    if options.members_in_rows:
        raise ValueError("--members-in-rows does not apply to Parquet")
    table = ParquetFile(pa.BufferReader(content)).read()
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
    return Sheet(path, _positions(len(columns)), columns, has_header=False)


def _positions(count: int) -> list[str]:
    return [str(place + 1) for place in range(count)]


def _transposed(text: str, separator: str) -> str:
    rows = read_rows(text, separator)
    width, _ = usual_width(rows)
    while len(rows) > 1 and sum(bool(cell.strip()) for cell in rows[0][1]) == 1 < width - 1:
        rows.pop(0)
    if rows and len(rows[0][1]) == width - 1:
        rows[0][1].insert(0, "")
    if odd := [(line, row) for line, row in rows if len(row) != width]:
        raise ValueError(
            f"line {odd[0][0] + 1} has {len(odd[0][1])} cells, but others have {width}"
        )
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(zip(*(row for _, row in rows), strict=True))
    return out.getvalue()


def _text(
    path: str, content: bytes, options: TextOptions, id_name: str | None, named: Collection[str]
) -> Sheet:
    text = content.decode(options.encoding).removeprefix("\ufeff")
    if "\0" in text[:1000]:
        raise UnicodeError
    head = text[: text.find("\n", _HEAD_BYTES) + 1 or None]
    separator = options.separator or find_separator(head)
    if separator == " ":
        head = text = re.sub(r"(?m)^ +| +(?=\r?$)|(?<= ) +", "", text)
    if options.members_in_rows:
        head = text = _transposed(text, separator)
    if re.search(f'{re.escape(separator)} +"', head):
        # Arrow takes a quote for one only at the very start of a cell.
        head = text = re.sub(f'(^|{re.escape(separator)}) +"', r'\1"', text, flags=re.MULTILINE)
    layout = find_layout(head, separator, options.header, named)
    names = layout.names or _positions(len(layout.sample))
    content = text.encode()
    start = next(islice(_LINE.finditer(content), layout.skip - 1, None)).end() if layout.skip else 0
    columns = _columns(pa.py_buffer(content)[start:], layout, names, id_name, b'"' in content)
    sheet = Sheet(path, names, columns, layout.names is not None, separator != ",", is_text=True)
    _drop_blanks(sheet, options.blank_rows, has_ids=id_name in names or not names[0])
    return sheet


def _columns(
    body: Any, layout: Layout, names: list[str], id_name: str | None, quoted: bool
) -> list[Any]:
    """Columns that begin with small numbers are left to Arrow, which is fastest on those."""
    keys = _positions(len(names))
    as_text = {
        key: pa.string()
        for key, name, values in zip(keys, names, layout.sample, strict=True)
        if name in ("", "id", id_name)
        or not all(isinstance(x, int | float) and abs(x) < 1e9 for x in values if x is not None)
    }
    odd_rows = []

    def skip_if_blank(row: Any) -> str:
        if row.text.strip(f' \t"\x1a{layout.separator}'):
            odd_rows.append(row)
        return "skip"

    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=keys, block_size=max(1 << 20, 256 * len(keys))),
        pyarrow.csv.ParseOptions(
            delimiter=layout.separator, invalid_row_handler=skip_if_blank, newlines_in_values=quoted
        ),
        pyarrow.csv.ConvertOptions(
            column_types=as_text, null_values=[""], true_values=[], false_values=[]
        ),
    )
    if odd_rows:
        row = odd_rows[0]
        raise ValueError(
            f"the row {row.text[:60]!r} has {row.actual_columns} cells, but the table has "
            f"{row.expected_columns}"
        )
    return table.columns


def _is_blank(column: Any) -> Any:
    if pa.types.is_string(column.type):
        return pc.match_substring_regex(column, r"^\s*$")
    return pc.is_null(column)


def _drop_blanks(sheet: Sheet, blank_rows: str | None, has_ids: bool) -> None:
    """Drop the empty rows and unnamed empty columns that spreadsheets leave."""
    if not any(c.null_count or pa.types.is_string(c.type) for c in sheet.columns):
        return
    blanks = [_is_blank(column) for column in sheet.columns]
    for place in reversed(range(len(blanks))):
        unnamed = not (sheet.has_header and sheet.names[place])
        if unnamed and len(blanks) > 1 and pc.all(blanks[place]).as_py():
            del blanks[place], sheet.names[place], sheet.columns[place]
    blank = reduce(pc.and_, blanks)
    n_blank = pc.sum(blank).as_py()
    if not n_blank or (blank_rows == "keep" and not has_ids):
        return
    gaps_mean_missing = any(pc.sum(cells).as_py() > n_blank for cells in blanks)
    if blank_rows is None and not has_ids and gaps_mean_missing:
        raise ValueError(
            f"{n_blank} rows are all empty, and may be spacing or samples without labels; "
            "pass --blank-rows drop or --blank-rows keep"
        )
    sheet.columns = [column.filter(pc.invert(blank)) for column in sheet.columns]
    sheet.notes.append(f"skipped {n_blank:,} empty rows")
