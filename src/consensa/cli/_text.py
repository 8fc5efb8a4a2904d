"""Read a delimited text table."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ._arrow import pc
from ._cells import Value
from ._layout import find_layout, find_separator, read_rows, usual_width
from ._sheet import Sheet

_HEAD_BYTES = 1 << 18
_LINE = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True)
class TextOptions:
    """How to read a text table; None is to find out."""

    header: bool | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    members_in_rows: bool | None = None
    blank_rows: str | None = None


def positions(count: int) -> list[str]:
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


def _head(content: Any) -> str:
    """Whole lines from the start: enough to see the layout of a narrow or a wide table."""
    ends = [line.end() for line in islice(_LINE.finditer(content), 60)]
    last = _LINE.search(content, max(_HEAD_BYTES, *ends[-1:], 0)) if len(ends) == 60 else None
    return content[: last and last.end()].decode("utf-8-sig")


def _tidied(content: Any, separator: str, members_in_rows: bool | None) -> Any:
    """Rewrite what Arrow would misread: runs of spaces, a table on its side, padded quotes."""
    if separator == " ":
        content = re.sub(rb"(?m)^ +| +(?=\r?$)|(?<= ) +", b"", content)
    if members_in_rows:
        content = _transposed(content[:].decode("utf-8-sig"), separator).encode()
    mark = re.escape(separator.encode())
    if re.search(mark + b' +"', content[:_HEAD_BYTES]):
        content = re.sub(b"(?m)(^|" + mark + b') +"', rb'\1"', content)
    return content


def read_text(
    path: str, content: Any, options: TextOptions, id_name: str | None, named: Collection[str]
) -> Sheet:
    if options.encoding != "utf-8":
        content = content[:].decode(options.encoding).encode()
    if b"\0" in content[:1000]:
        raise UnicodeError
    separator = options.separator or find_separator(_head(content))
    content = _tidied(content, separator, options.members_in_rows)
    layout = find_layout(_head(content), separator, options.header, named)
    names = layout.names or positions(len(layout.sample))
    start = next(islice(_LINE.finditer(content), layout.skip - 1, None)).end() if layout.skip else 0
    body, quoted = pa.py_buffer(content)[start:], content.find(b'"', start) >= 0
    are_ids = [name.casefold() in ("", "id", (id_name or "").casefold()) for name in names]
    types = list(map(_likely_type, are_ids, map(set, layout.sample)))
    try:
        columns = _columns(body, layout.separator, types, quoted)
    except pa.ArrowInvalid:
        # A later row is not like the first ones.
        content[:].decode()
        types = [kind if kind == pa.string() else None for kind in types]
        columns = _columns(body, layout.separator, types, quoted)
    sheet = Sheet(path, names, columns, layout.names is not None, separator != ",", is_text=True)
    _drop_blanks(sheet, options.blank_rows, has_ids=id_name in names or not names[0])
    return sheet


def _likely_type(is_id: bool, values: set[Value]) -> Any:
    """Numbers are left to Arrow, which is fastest on those; None lets it find their type."""
    present = [value for value in values if value is not None]
    if is_id or not all(isinstance(x, int | float) and abs(x) < 1e9 for x in present):
        return pa.string()
    return pa.int16() if all(isinstance(x, int) and abs(x) < 1000 for x in values) else None


def _columns(body: Any, separator: str, types: list[Any], quoted: bool) -> list[Any]:
    keys, odd_rows = positions(len(types)), []

    def skip_if_blank(row: Any) -> str:
        if row.text.strip(f' \t"\x1a{separator}'):
            odd_rows.append(row)
        return "skip"

    known = {key: kind for key, kind in zip(keys, types, strict=True) if kind is not None}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=keys, block_size=max(1 << 20, 256 * len(keys))),
        pyarrow.csv.ParseOptions(
            delimiter=separator, invalid_row_handler=skip_if_blank, newlines_in_values=quoted
        ),
        pyarrow.csv.ConvertOptions(
            column_types=known, null_values=[""], true_values=[], false_values=[]
        ),
    )
    if odd_rows:
        row = odd_rows[0]
        raise ValueError(
            f"the row {row.text[:60]!r} has {row.actual_columns} cells, but the table has "
            f"{row.expected_columns}"
        )
    if pa.binary() in table.schema.types:
        raise UnicodeError
    return table.columns


def _may_be_blank(column: Any) -> bool:
    return bool(column.null_count) or pa.types.is_string(column.type)


def _is_blank(column: Any) -> Any:
    if pa.types.is_string(column.type):
        return pc.match_substring_regex(column, r"^\s*$")
    return pc.is_null(column)


def _drop_blanks(sheet: Sheet, blank_rows: str | None, has_ids: bool) -> None:
    """Drop the empty rows and unnamed empty columns that spreadsheets leave."""
    for place in reversed(range(len(sheet.columns))):
        column, unnamed = sheet.columns[place], not (sheet.has_header and sheet.names[place])
        if (
            unnamed
            and sheet.names[1:]
            and _may_be_blank(column)
            and pc.all(_is_blank(column)).as_py()
        ):
            del sheet.names[place], sheet.columns[place]
    if not all(map(_may_be_blank, sheet.columns)):
        return
    blanks = [_is_blank(column) for column in sheet.columns]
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
