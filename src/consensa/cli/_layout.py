"""Find the separator, the title and the header of a text table, from its first rows."""

import csv
import io
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice, pairwise

from ._cells import Value, is_number, value_of

_SEPARATORS = ",;\t| "
_ROWS, _CELLS = 1000, 20_000
_ROWS_TO_JUDGE = 20


@dataclass
class Layout:
    """The samples start after `skip` lines. `sample` is the values of the first ones, by column."""

    separator: str
    skip: int
    names: list[str] | None
    sample: list[list[Value]]


def read_rows(text: str, separator: str, most: int | None = None) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with the number of lines before it."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, before = [], 0
    for row in islice(reader, most):
        if any(cell.strip() for cell in row):
            rows.append((before, row))
        before = reader.line_num
    return rows


def usual_width(rows: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The most common number of cells, the greater of equals, and the rows that have it."""
    widths = Counter(len(row) for _, row in rows)
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def find_separator(text: str) -> str:
    best, best_share = ",", 0.5
    # A comma comes late: it also stands in names and decimals of files with other separators.
    for separator in sorted(_SEPARATORS, key=", ".find):
        rows = read_rows(text, separator, 50)
        width, count = usual_width(rows)
        if separator == " " and (best_share > 0.5 or not _mostly_numbers(rows)):
            continue
        if width > 1 and count / len(rows) > best_share + (0.1 if best_share > 0.5 else -0.01):
            best, best_share = separator, count / len(rows) + 1e-9
    return best


def _mostly_numbers(rows: list[tuple[int, list[str]]]) -> bool:
    """Spaces part numbers; among words, they may be part of a label."""
    numbers = [is_number(value_of(cell)) for _, row in rows[1:] for cell in row[:50]]
    return sum(numbers) > 0.6 * len(numbers)


def _values(row: list[str], separator: str) -> list[Value]:
    return [value_of(cell, separator != ",") for cell in row]


def find_layout(text: str, separator: str, header: bool | None, named: Collection[str]) -> Layout:
    """`named` are the columns that the user's options speak of."""
    width, _ = usual_width(read_rows(text, separator, 50))
    rows = read_rows(text, separator, max(50, min(_ROWS, _CELLS // max(width, 1))))
    if not rows:
        raise ValueError("the file is empty")
    body = [_values(row, separator) for _, row in rows if len(row) == width]
    while len(rows) > 1 and _is_title(rows[0][1], rows[1][1], body, separator):
        if len(rows.pop(0)[1]) == width:
            body.pop(0)
    (skip, first), following = rows[0], rows[1:]
    if len(first) == width - 1:
        # R leaves out the name above its row names.
        first, header = ["", *first], header is not False
    elif header is None:
        columns = [list(column) for column in zip(*body[1:], strict=True)]
        header = _is_header(first, _values(first, separator), columns, named)
    if header and not following:
        raise ValueError("the file has a header but no samples")
    if (
        header
        and _is_rule(following[0][1])
        and not any(map(_is_rule, (r for _, r in following[1:])))
    ):
        raise ValueError(
            f"line {following[0][0] + 1} has only dashes, and may be no sample: remove it"
        )
    sample = [
        list(column) for column in zip(*body[-len(following) if header else 0 :], strict=True)
    ]
    if not header:
        return Layout(separator, skip, None, sample)
    return Layout(separator, following[0][0], [name.strip() for name in first], sample)


def _is_rule(row: list[str]) -> bool:
    """Whether the row is like an underline, or the units of columns that have none."""
    return not any(cell.strip(" -=()[]") for cell in row)


def _is_title(row: list[str], below: list[str], body: list[list[Value]], separator: str) -> bool:
    width, values = len(body[-1]), _values(row, separator)
    filled = [i for i, cell in enumerate(row) if cell.strip()]
    if not isinstance(values[filled[0]], str):
        return False
    if len(row) != width:
        names_rows = len(row) == width - 1 == len(filled) and not _has_names(below, body, separator)
        return not (names_rows and width > 2 and not row[0].startswith(("#", "sep=")))
    # A spreadsheet pads its title to the table's width.
    rest = body[2:] or body[1:]
    used = [i for i in range(width) if any(line[i] is not None for line in rest)]
    if not used or filled[0] > used[0] or len(filled) > max(1, len(used) // 2 - 1):
        return False
    column = [line[filled[0]] for line in rest]
    if values[filled[0]] in column:
        return False
    numeric = all(not isinstance(value, str) for value in column)
    return _has_names(below, body, separator) or (numeric and len(used) > 1)


def _has_names(row: list[str], body: list[list[Value]], separator: str) -> bool:
    """Whether the row has text above a column of numbers, or text that no later row repeats."""
    if len(row) != len(body[-1]):
        return len(row) < len(body[-1])
    values = _values(row, separator)
    rest = body[body.index(values) + 1 :]
    columns = list(zip(*rest, strict=True))
    return any(
        isinstance(value, str) and value not in column and _is_closed(list(column), text=True)
        for value, column in zip(values, columns, strict=False)
    )


def _is_closed(column: list[Value], text: bool = False) -> bool:
    """Whether a value that the column lacks (or, with `text`, a word) would be a surprise in it."""
    counts = Counter(value for value in column if value is not None)
    if text and counts and all(map(is_number, counts)):
        return True
    return bool(counts) and sum(count == 1 for count in counts.values()) < 0.1 * counts.total()


def _is_foreign(value: Value, column: list[Value]) -> bool:
    """Whether the value is of the wrong kind for the column: a word, or a fraction among labels."""
    if isinstance(value, float):
        return _is_closed(column) and not any(isinstance(x, float) for x in column)
    words = [x for x in column if isinstance(x, str)]
    # Where files were pasted together, the header comes back now and then.
    return isinstance(value, str) and set(words) <= {value} and len(words) < 0.05 * len(column)


def _is_header(
    row: list[str], values: list[Value], columns: list[list[Value]], named: Collection[str]
) -> bool:
    """Judge the first row by how it fits the columns below; where that does not tell, ask."""
    if not columns:
        return any(isinstance(value, str) for value in values)
    if any(isinstance(value_of(name), str) and name in map(str.strip, row) for name in named):
        return True
    n, index = len(columns[0]), columns[0]
    if not row[0].strip() and None not in index and len(set(index)) == n > 1:
        return True

    pairs = zip(values, columns, strict=True)
    cells = [(v, column) for v, column in pairs if v is not None and column.count(None) < n]
    n_foreign = sum(_is_foreign(v, column) for v, column in cells)
    # Names are distinct, and seldom turn up among their own column's labels.
    distinct = len({v for v, _ in cells}) == len(cells)
    new_words = bool(cells) and all(isinstance(v, str) and v not in column for v, column in cells)
    unseen = [v not in column for v, column in cells if _is_closed(column)]
    mostly_unseen = 2 * sum(unseen) > len(unseen) > 1 and n >= _ROWS_TO_JUDGE
    if 4 * n_foreign > len(cells) or (distinct and (new_words or mostly_unseen)):
        return True

    # pandas numbers its columns, and people name them by k or by resolution.
    numbers = [v for v, _ in cells if isinstance(v, int | float)]
    steps = {b - a for a, b in pairwise(numbers)}
    counting = steps == {1} and isinstance(numbers[0], int)
    over_features = any(isinstance(x, float) for x in columns[-1])
    if counting and (over_features or (any(unseen) and n >= _ROWS_TO_JUDGE)):
        return True
    rising = len(numbers) > 2 and min(steps) > 0 and bool(unseen)
    recurs = tuple(values) in zip(*columns, strict=True)
    if n_foreign or counting or (distinct and any(unseen)) or (rising and not recurs):
        shown = ", ".join(row[:6]) + (", ..." if len(row) > 6 else "")
        raise ValueError(
            f"the first row ({shown}) could be a header or a sample; pass --header or --no-header"
        )
    return False
