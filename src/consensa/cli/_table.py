"""A table of named columns, and the options that say how to read one."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

ID_CURE = "Pass --id {name!r} or --drop {name!r}; to use it all the same, list it in --columns."


@dataclass(frozen=True)
class Reading:
    """None is to find out. `also` are columns that other options name, such as the truth."""

    ids: Sequence[str] = ()
    columns: Sequence[str] = ()
    drop: Sequence[str] = ()
    missing: Sequence[str] = ()
    header: bool | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    members_in_rows: bool | None = None
    name_columns: int | None = None
    blank_rows: str | None = None
    also: Sequence[str] = ()

    @property
    def named(self) -> set[str]:
        items = (*self.ids, *self.columns, *self.drop, *self.also)
        return {*items, *(part.strip() for item in items for part in item.split(","))}


@dataclass
class Table:
    """Arrow columns from one file or several. Only a text file has a separator."""

    path: str
    columns: dict[str, Any]
    has_header: bool = True
    separator: str | None = None
    ids: Any = None
    notes: list[str] = field(default_factory=list)
    chosen: Collection[str] = ()

    @property
    def prefix(self) -> str:
        return f"{Path(self.path).stem}:"

    def find(self, name: str) -> list[str]:
        """The column of this name; or those of it in several files; or those of this pattern."""
        if name in self.columns:
            return [name]
        shared = [key for key in self.columns if key.endswith(f":{name}")]
        return shared or [key for key in self.columns if fnmatchcase(key.lower(), name.lower())]

    def keys(self, item: str) -> list[str]:
        """An item is a name or, failing that, names with commas between."""
        names = [item] if self.find(item) else [name.strip() for name in item.split(",")]
        if absent := [name for name in names if not self.find(name)]:
            raise ValueError(
                f"{self.path} has no column {absent[0]!r}; it has {listed(self.columns)}."
            )
        return [key for name in names for key in self.find(name)]

    def key(self, name: str) -> str:
        if len(keys := self.keys(name)) > 1:
            raise ValueError(f"{name!r} could be {listed(keys)}: name one.")
        return keys[0]


def by_name(names: Iterable[str] | None, columns: Sequence[Any]) -> dict[str, Any]:
    """Without names, columns count from 1; a name that is taken gets a prime."""
    named: dict[str, Any] = {}
    for name, column in zip(names or map(str, range(1, len(columns) + 1)), columns, strict=True):
        while name in named:
            name += "'"
        named[name] = column
    return named


def listed(names: Collection[str]) -> str:
    return ", ".join(map(repr, list(names)[:12])) + (", ..." if len(names) > 12 else "")
