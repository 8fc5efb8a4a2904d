"""From files to one table: ids, the choice of columns, and the join."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .._data.ensemble import Ensemble
from ._arrow import are_unique, numpy_of, pc
from ._cells import value_of
from ._reading import read_sheet
from ._sheet import Sheet, labels_of, numbers_of
from ._text import TextOptions
from ._writing import OWN_COLUMNS, unguarded

_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")
_ID_NAME = re.compile(r"(.*[ _.])?(id|ids|index|idx|barcode)|unnamed: \d+.*|level_0", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """Which columns to use, and what counts as no label."""

    id_name: str | None = None
    columns: Sequence[str] = ()
    drop: Sequence[str] = ()
    missing: Sequence[str] = ()


@dataclass
class Table:
    """Columns on common rows, by a name that is unique among them."""

    columns: dict[str, tuple[Sheet, Any]]
    ids: Any
    choice: Choice
    members_in_rows: bool | None
    chosen: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def has_header(self) -> bool:
        return all(sheet.has_header for sheet, _ in self.columns.values())

    def labels(self, name: str) -> Any:
        if name not in self.columns:
            raise ValueError(f"There is no column {name!r}; there are {_listed(self.columns)}.")
        sheet, column = self.columns[name]
        return labels_of(sheet, name, column, [value_of(mark) for mark in self.choice.missing])

    def features(self) -> np.ndarray:
        columns = {name: numbers_of(sheet, name, c) for name, (sheet, c) in self.columns.items()}
        for name, values in columns.items():
            counting = len(values) > 5 and (np.diff(values) == 1).all()
            if name not in self.chosen and (counting or _ID_NAME.fullmatch(name)):
                raise _looks_like_ids(name)
        return np.column_stack(list(columns.values()))

    def ensemble(self, without: str | None = None, check: bool = True) -> Ensemble:
        """With `check`, refuse what looks like an id column or a table on its side."""
        members = {name: self.labels(name) for name in self.columns if name != without}
        ensemble = Ensemble(members if self.has_header else list(members.values()), sample_axis=1)
        if check:
            check_members(ensemble, list(members), self.chosen, self.members_in_rows)
        return ensemble


def check_members(
    ensemble: Ensemble, names: list[str], chosen: set[str], members_in_rows: bool | None
) -> None:
    n, m = ensemble.shape
    if m > n and members_in_rows is None:
        raise ValueError(
            f"This reads as {n} samples and {m} members, which looks the wrong way round. "
            "Pass --members-in-rows, or --samples-in-rows to confirm."
        )
    for name, k in zip(names, ensemble.n_clusters, strict=True):
        nearly_unique = k == n > 2 or (n >= 20 and k > n / 2)
        if name not in chosen and (nearly_unique or (_ID_NAME.fullmatch(name) and k > 0.5 * n)):
            raise _looks_like_ids(name)


def _looks_like_ids(name: str) -> ValueError:
    return ValueError(
        f"Column {name!r} looks like ids. Pass --id {name!r} or --drop {name!r}; to use it "
        "all the same, list it in --columns."
    )


def _listed(names: Any) -> str:
    return ", ".join(map(repr, list(names)[:12])) + (", ..." if len(names) > 12 else "")


def _as_ids(sheet: Sheet, column: Any) -> Any:
    ids = unguarded(pc.utf8_trim_whitespace(column.cast(pa.string())).combine_chunks())
    if ids.null_count or not pc.min(pc.binary_length(ids)).as_py():
        row = [bool(text) for text in ids.to_pylist()].index(False)
        raise ValueError(f"{sheet.path} has no id in sample row {row + 1}.")
    if not are_unique(ids):
        twice = Counter(ids.to_pylist()).most_common(1)[0][0]
        raise ValueError(f"{sheet.path} has the duplicate id {twice!r}.")
    if sheet.is_text and _TOTAL.fullmatch(ids[-1].as_py()):
        raise ValueError(f"{sheet.path} ends in a row {ids[-1].as_py()!r}, which is no sample.")
    return ids


def _counts_rows(column: Any) -> bool:
    try:
        numbers = numpy_of(column.cast(pa.int64()))
    except pa.ArrowInvalid:
        return False
    return str(column[0].as_py()) in ("0", "1") and bool((np.diff(numbers) == 1).all())


def _take_ids(sheet: Sheet, id_name: str | None) -> Any:
    """Take the id and index columns out of the sheet; return its ids, if it has any."""
    if not sheet.columns or not len(sheet.columns[0]):
        raise ValueError(f"{sheet.path} has no samples.")
    if tuple(sheet.names) in (OWN_COLUMNS, OWN_COLUMNS[1:]):
        sheet.pop("confidence")
        id_name = "id" if "id" in sheet.names else id_name
    index = None
    # A frame that was read back and saved again has one more index each time.
    while sheet.names[1:] and sheet.names[0] != id_name and _INDEX_NAME.fullmatch(sheet.names[0]):
        index, _ = sheet.columns.pop(0), sheet.names.pop(0)
    if id_name is None:
        return None if index is None or _counts_rows(index) else _as_ids(sheet, index)
    if id_name not in sheet.names:
        id_name = next((n for n in sheet.names if n.casefold() == id_name.casefold()), id_name)
    if id_name not in sheet.names:
        raise ValueError(f"{sheet.path} has no column {id_name!r}; it has {_listed(sheet.names)}.")
    return _as_ids(sheet, sheet.pop(id_name))


def _join(sheets: list[Sheet], ids: list[Any]) -> Any:
    """Put all sheets on the same rows, and return their ids."""
    if all(own is None for own in ids):
        if len({len(sheet.columns[0]) for sheet in sheets if sheet.columns}) > 1:
            raise ValueError("The files have different numbers of rows: pass --id to join them.")
        sheets[0].notes += ["joined by row order"] * (len(sheets) > 1)
        return None
    if lacking := [sheet.path for sheet, own in zip(sheets, ids, strict=True) if own is None]:
        raise ValueError(f"{lacking[0]} has no ids, but another file has: pass --id to join them.")
    union = ids[0] if len(ids) == 1 else pc.unique(pa.concat_arrays(ids))
    for place, (sheet, own) in enumerate(zip(sheets, ids, strict=True)):
        if own.equals(union) and own.equals(ids[place - 1]):
            continue
        others = pa.concat_arrays(ids[:place] + ids[place + 1 :])
        if not pc.any(pc.is_in(own, others)).as_py():
            raise ValueError(f"{sheet.path} shares no id with the other files.")
        rows = pc.index_in(union, own)
        sheet.columns = [column.take(rows) for column in sheet.columns]
        sheet.notes += [f"lacks {rows.null_count:,} of the ids"] * bool(rows.null_count)
    return union


def _named(wanted: Sequence[str], known: set[str], option: str) -> set[str]:
    """An item is a name or, failing that, a list of names with commas between."""
    names = {
        name.strip() for item in wanted for name in ([item] if item in known else item.split(","))
    }
    if absent := names - known:
        raise ValueError(
            f"{option} names {min(absent)!r}, which is not among {_listed(sorted(known))}."
        )
    return names


def read_sheets(
    paths: Sequence[str], text: TextOptions, choice: Choice, also: Any = None
) -> list[Sheet]:
    if twice := [path for path, count in Counter(map(Path, paths)).items() if count > 1]:
        raise ValueError(f"{twice[0]} is given twice.")
    named = [name for name in (choice.id_name, also, *choice.columns, *choice.drop) if name]
    return [read_sheet(path, text, choice.id_name, named) for path in paths]


def make_table(sheets: list[Sheet], text: TextOptions, choice: Choice, also: Any = None) -> Table:
    """`also` is a column that is kept whatever the choice."""
    if reports := [sheet.path for sheet in sheets if sheet.report is not None]:
        raise ValueError(f"{reports[0]} is a site report, and combines only with other reports.")
    ids = _join(sheets, [_take_ids(sheet, choice.id_name) for sheet in sheets])
    counts = Counter(name for sheet in sheets for name in set(sheet.names))
    columns: dict[str, tuple[Sheet, Any]] = {}
    plain: dict[str, str] = {}
    for sheet in sheets:
        for name, column in zip(sheet.names, sheet.columns, strict=True):
            key = name if counts[name] == 1 else f"{Path(sheet.path).stem}:{name}"
            while key in columns:
                key += "'"
            columns[key], plain[key] = (sheet, column), name
    known = {*columns, *plain.values()}
    chosen, dropped = (
        _named(choice.columns, known, "--columns"),
        _named(choice.drop, known, "--drop"),
    )
    chosen = {key for key in columns if {key, plain[key]} & chosen}
    columns = {
        key: entry
        for key, entry in columns.items()
        if key == also or ((not chosen or key in chosen) and not {key, plain[key]} & dropped)
    }
    if not columns:
        raise ValueError("No column is left besides the ids.")
    notes = [f"{sheet.path}: {note}" for sheet in sheets for note in sheet.notes]
    return Table(columns, ids, choice, text.members_in_rows, chosen, notes)


def read_table(paths: Sequence[str], text: TextOptions, choice: Choice, also: Any = None) -> Table:
    return make_table(read_sheets(paths, text, choice, also), text, choice, also)


def read_features(path: str, text: TextOptions, table: Table) -> np.ndarray:
    """A file of features, on the rows of a table of labels."""
    own = read_table(
        [path], TextOptions(text.header, encoding=text.encoding), Choice(table.choice.id_name)
    )
    X = own.features()
    if own.ids is None or table.ids is None:
        return X
    rows = pc.index_in(table.ids, own.ids)
    if rows.null_count:
        raise ValueError(f"{path} has no row for {rows.null_count:,} of the ids.")
    return X[numpy_of(rows)]
