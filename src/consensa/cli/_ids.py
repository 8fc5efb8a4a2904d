"""Find each file's ids, and put the files on the same rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa

from .._data.names import union
from .._tuning import FEWEST_UNASKED_IDS
from ._arrow import numpy_of, pc
from ._cells import ids_of, is_blank
from ._table import Table, listed

_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")
_RESULT_COLUMNS = ["label", "confidence"]
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)


def take_ids(tables: list[Table], wanted: Sequence[str], known: Any) -> None:
    """Where no column is `wanted`, take the one that holds the `known` ids, or another table's."""
    named = [table for table in tables if _take_own(table, wanted)]
    if wanted and not named and known is None:
        tables[0].keys(wanted[0])
    all_ids = [known, *(table.ids for table in named + tables)]
    if (known := next((ids for ids in all_ids if ids is not None), None)) is None and tables[1:]:
        own = (ids for ids in _distinct(tables[0]).values() if len(ids) >= FEWEST_UNASKED_IDS)
        known = next((ids for ids in own if _holding(tables[1], ids)), None)
    for table in tables:
        if known is None or any(table is other for other in named) or _meet(table.ids, known):
            continue
        if len(names := _holding(table, known)) > 1:
            raise ValueError(f"The ids of {table.path} could be {listed(names)}: pass one as --id.")
        if names:
            table.ids = _checked(table, table.columns.pop(names[0]))
            table.notes.append(f"{table.path}: the ids are column {names[0]!r}")


def _take_own(table: Table, wanted: Sequence[str]) -> bool:
    """Take out the id and index columns, and tell whether the ids are the wanted ones."""
    columns, index = table.columns, None
    names = [name for item in wanted for name in (item, *item.split(","))]
    keys = [key for name in names for key in table.find(name.removeprefix(table.prefix))]
    # A result, as `combine` or `to_frame` gives it, perhaps after its ids.
    if _RESULT_COLUMNS in (own := [name for name in columns if name != "support"], own[1:]):
        del columns["confidence"]
        columns.pop("support", None)
        # In a result, -1 is no label even beside a lone 1.
        unlabelled = pc.equal(columns["label"].cast(pa.string()), "-1")
        columns["label"] = pc.if_else(unlabelled, None, columns["label"])
    keys += ["id"] * (list(columns)[:2] == ["id", "label"])
    # A frame that was read back and saved again has one more index each time.
    for key in list(takewhile(_INDEX_NAME.fullmatch, list(columns)[:-1])):
        index = columns[key] if key in keys else columns.pop(key)
    if keys:
        table.ids = _checked(table, columns.pop(keys[0]))
    elif index is not None and pa.types.is_integer((ids := _checked(table, index)).type):
        # Row numbers name nothing; and those that a filter left are not what --id asks for.
        counts_rows = ids[0].as_py() in (0, 1) and (np.diff(numpy_of(ids)) == 1).all()
        table.ids = None if wanted or counts_rows else ids
    elif index is not None or table.ids is not None:
        table.ids = _checked(table, table.ids) if index is None else ids
    return bool(keys)


def _checked(table: Table, column: Any) -> Any:
    ids = ids_of(column, is_text=bool(table.separator))
    if (absent := is_blank(ids)).any():
        raise ValueError(f"{table.path} has no id in sample row {absent.argmax() + 1}.")
    if len(ids.unique()) < len(ids):
        raise ValueError(
            f"{table.path} has the duplicate id {Counter(ids.to_pylist()).most_common(1)[0][0]!r}. "
            "If a row is one label of one sample, pass --long SAMPLE,MEMBER,LABEL."
        )
    if table.separator and _TOTAL.fullmatch(str(ids[-1])):
        raise ValueError(f"{table.path} ends in a row {ids[-1].as_py()!r}, which is no sample.")
    return ids


def _distinct(table: Table) -> dict[str, Any]:
    return {
        name: ids_of(column, is_text=bool(table.separator))
        for name, column in table.columns.items()
        if all(len(cells.unique()) == len(cells) for cells in (column[:100], column))
    }


def _holding(table: Table, known: Any) -> list[str]:
    return [name for name, ids in _distinct(table).items() if _meet(ids, known)]


def _meet(ids: Any, known: Any) -> bool:
    if ids is None or ids is known:
        return ids is known
    shared = pc.sum(pc.is_in(ids.cast(pa.string()), known.cast(pa.string()))).as_py()
    return bool(2 * shared > min(len(ids), len(known)))


def as_names(*ids: Any) -> list[Any]:
    """Ids as the library's join takes them: numbers if all are, and else text."""
    alike = all(own is None or pa.types.is_integer(own.type) for own in ids)
    return [None if x is None else numpy_of(x if alike else x.cast(pa.string())) for x in ids]


def join(tables: list[Table]) -> Any:
    """Put all tables on the same rows, and return their ids."""
    if len(lacking := [table for table in tables if table.ids is None]) == len(tables):
        if len({len(column) for table in tables for column in table.columns.values()}) > 1:
            raise ValueError("The files have different numbers of rows: pass --id to join them.")
        tables[0].notes += ["The files are joined by row order."] * (len(tables) > 1)
        return None
    if lacking:
        names = listed([lacking[0].prefix + name for name in lacking[0].columns])
        raise ValueError(
            f"{lacking[0].path} has no ids, but another file has: pass --id, with one of {names}."
        )
    if all(table.ids.equals(tables[0].ids) for table in tables):
        return tables[0].ids
    ids, places = union(as_names(*(table.ids for table in tables)), "file")
    for table, rows in zip(tables, places, strict=True):
        taken = pa.array(np.ma.masked_less(np.asarray(rows), 0))
        table.columns = {name: column.take(taken) for name, column in table.columns.items()}
        if taken.null_count:
            table.notes.append(f"{table.path}: lacks {taken.null_count:,} of the ids")
    return pa.array(ids)
