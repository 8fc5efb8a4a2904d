"""Find the separator and the header of a text table, from its first rows.

A cell is a name if its column has a usual shape, such as "a number" or "c and a number", and the
cell has another.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice, pairwise, zip_longest

from .._tuning import MOST_LONE_SHARE, ROWS_TO_JUDGE_HEADER
from ._cells import MISSING

Row = list[str]
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
HEAD_ROWS, HEAD_COLUMNS = 200, 50
_CODE = re.compile(r"^[\da-f-]{16,}$|[A-Z]{12,}")  # As UUIDs, hashes and barcodes are.
_FRACTION = re.compile(r"\d[.,]\d*[1-9]")
_NUMBER = re.compile(r"[+\-\N{MINUS SIGN}]?\d[\d.,]*([eE][+-]?\d+)?")


def read_rows(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """The rows that are not blank, each with the number of lines before it."""
    csv.field_size_limit(2**31 - 1)
    lines = (line[0] for line in LINE.finditer(text))
    reader, before = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for row in reader:
        if any(map(str.strip, row)):
            yield before, row
        before = reader.line_num


def head_of(text: str) -> str:
    return "".join(line[0] for line in islice(LINE.finditer(text), HEAD_ROWS))


def find_table(head: str, separator: str) -> tuple[int, int, list[Row]]:
    """Return the number of title rows, the width, and the table's rows below them."""
    lines = dict(read_rows(head, separator))
    if not (rows := list(lines.values())):
        raise ValueError("the file is empty")
    top, width = 0, max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
    gaps = [below - above > 1 for above, below in pairwise(lines)]
    while rows[top + 1 :] and _is_title(rows[top:], width, gaps[top]):
        top += 1
    if len(rows[top]) == width - 1:
        rows[top].insert(0, "")  # R leaves out the name above its row names.
    return top, width, rows[top:]


def _is_title(rows: list[Row], width: int, is_set_off: bool) -> bool:
    row, is_text = rows[0], not is_number(rows[0][0])
    if len(row) != width:
        names_rows = 1 < len(row) == width - 1 and not row[0].startswith("#")
        return (is_text and not names_rows) or _has_names(rows[1:])
    # A spreadsheet pads its title to the table's width.
    is_sparse = 2 * sum(map(bool, row)) <= sum(map(bool, _columns(rows[1:])))
    # In a single column, only a name below it tells a title from the header. Among words, that
    # name may be a rare label.
    is_above = width == 1 and _has_names(rows[1:]) and (is_set_off or len(set(_shapes(rows))) == 1)
    return is_text and (is_sparse or is_above) and bool(row[0].strip()) and _has_names(rows)


def find_separator(head: str, path: str) -> str:
    """The suffix and the header decide, since cells may hold any mark: `D0;P1`, or `1,5`."""
    is_tsv = path.lower().removesuffix(".gz").endswith((".tsv", ".tab"))
    own, found = "\t" if is_tsv else ",", {}
    first, second, *_ = *head.lstrip().splitlines(), "", ""
    for mark in filter(head.__contains__, "\t,;| "):
        top, width, rows = find_table(head, mark)
        cells = [cell for column in _columns(rows[1:] or rows) for cell in column]
        numeric = 2 * sum(map(is_number, cells)) > len(cells)
        fits = mark in ("\t", own) or _has_names(rows)
        # A first line without the mark heads a single column, unless a gap makes it a title.
        is_parted = mark in first or not second.strip()
        fits |= not is_tsv and (is_parted or (numeric and width > 2))
        if width > 1 and fits and (numeric or mark != " "):
            is_ragged = any(len(row) != width for row in rows)
            found[mark] = is_tsv and mark != own, is_ragged, top, mark != "\t" and not numeric
    best = [mark for mark in found if found[mark] == min(found.values())] or [own]
    if best[1:] and best[0] not in "\t,":
        raise ValueError(f"{best[0]!r} or {best[1]!r} could part the cells; pass --separator")
    return best[0]


def _shape(cell: str) -> str:
    return _NUMBER.sub("0", _CODE.sub("#", cell.strip()))


def is_number(cell: str) -> bool:
    return _shape(cell) == "0"


def _columns(rows: list[Row]) -> list[Row]:
    columns = zip_longest(*(row[:HEAD_COLUMNS] for row in rows), fillvalue="")
    return [[x for x in map(str.strip, cells) if x.lower() not in MISSING] for cells in columns]


def _shapes(rows: list[Row]) -> Row:
    """Those of the first column, below a possible title and header."""
    return [_shape(cell) for column in _columns(rows[2:])[:1] for cell in column]


def _is_closed(values: Row) -> bool:
    """Whether so few values stand alone that a new one would be a surprise."""
    return list(Counter(values).values()).count(1) < MOST_LONE_SHARE * len(values)


def _cells_over_columns(rows: list[Row]) -> list[tuple[str, Row]]:
    pairs = zip(map(str.strip, rows[0]), _columns(rows[1:]), strict=False)
    return [(cell, column) for cell, column in pairs if column and cell.lower() not in MISSING]


def _names(rows: list[Row]) -> list[bool]:
    """Is the first cell a name, for each column that can tell? If none can, distinct cells are."""
    verdicts = []
    for cell, column in (pairs := _cells_over_columns(rows)):
        shape, shapes = _shape(cell), list(map(_shape, column))
        # Where files were pasted together, the header comes back among the numbers.
        is_new = shape not in shapes or (shape != "0" and shapes.count("0") > 0.97 * len(shapes))
        is_new |= bool(_FRACTION.search(cell)) and not _FRACTION.search(" ".join(column))
        verdicts += [is_new] * (not is_new or _is_closed(shapes))
    return verdicts or [len(dict(pairs)) == len(pairs) > 0]


def _has_names(rows: list[Row]) -> bool:
    return 2 * sum(names := _names(rows)) > len(names)


def is_header(rows: list[Row], named: Collection[str]) -> bool | None:
    """Judge the first row by the columns below and by the options' names; None if unclear."""
    row, columns = [cell.strip() for cell in rows[0]], _columns(rows[1:])
    words = {cell for cell in row if cell and not is_number(cell)}
    if not columns:
        return bool(words)
    if len(row) == 1 and _is_closed(_shapes(rows)) and _has_names(rows) and _has_names(rows[1:]):
        return bool(words.intersection(named)) or None
    has_index = not row[0] and len(set(columns[0])) == len(rows) - 1 > 1
    if has_index or _has_names(rows) or words.intersection(named):
        return True
    # Names that look like labels are distinct, and seldom turn up in their own column.
    distinct = len(dict(pairs := _cells_over_columns(rows))) == len(pairs)
    unseen = [distinct and cell not in column for cell, column in pairs if _is_closed(column)]
    # pandas numbers its columns, and people name them by k or by resolution.
    numbers = [float(cell) for cell, _ in pairs if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
    steps = {b - a for a, b in pairwise(numbers)}
    hinted = steps == {1} or (distinct and any(_names(rows)))
    surprise = 2 * sum(unseen) > len(unseen) > 1 or (hinted and any(unseen))
    over_fractions = _FRACTION.search(" ".join(columns[-1]))
    if (surprise and len(rows) > ROWS_TO_JUDGE_HEADER) or (steps == {1} and over_fractions):
        return True
    rising = len(numbers) > 2 and min(steps) > 0 and unseen and rows[0] not in rows[1:]
    return None if hinted or rising or any(unseen) or _counts_columns(rows) else False


def _counts_columns(rows: list[Row]) -> bool:
    """Whether the first row runs as c1, c2, c3 do, and no sample does."""
    stem = re.sub(r"\d+$", "", rows[0][-1])
    cells = [cell for cell in rows[0] if cell.startswith(stem)]
    runs = ([f"{stem}{j + first}" for j in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and cells in runs and rows[0] not in rows[1:]


def is_more_names(rows: list[Row]) -> bool | None:
    """Whether a row below the header has names too, as the k or the seed of each method."""
    first, *ids = (row[0] for row in rows)
    if len(set(ids)) < len(ids) or not _is_closed(shapes := list(map(_shape, ids))):
        return bool(is_header(rows, ()))
    return _shape(first) not in shapes and (all(row[1:] != rows[0][1:] for row in rows[1:]) or None)
