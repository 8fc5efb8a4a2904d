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

    def find(self, item: str) -> list[str]:
        """The columns of this name or, failing that, of these names and patterns in any case."""
        keys = self.columns
        if found := [key for key in keys if key == item] or [
            key for key in keys if key.endswith(f":{item}")
        ]:
            return found
        if "," in item:
            return [key for part in item.split(",") for key in self.find(part.strip())]
        return [key for key in keys if fnmatchcase(key.casefold(), item.casefold())]

    def keys(self, item: str) -> list[str]:
        for part in [item] if item in self.columns else item.split(","):
            if not self.find(part.strip()):
                raise ValueError(
                    f"{self.path} has no column {part!r}, only {listed(self.columns)}."
                )
        return self.find(item)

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
