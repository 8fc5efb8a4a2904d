"""A table as it was read from one file, and the meaning of its columns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from .._data.factorize import name_array
from .._features.sites import SiteReport
from ._arrow import numpy_of, pc
from ._cells import is_number, value_of


@dataclass
class Sheet:
    """Columns are Arrow arrays. Without a header they are named 1, 2, ..."""

    path: str
    names: list[str]
    columns: list[Any]
    has_header: bool = True
    decimal_comma: bool = False
    is_text: bool = False
    report: SiteReport | None = None
    notes: list[str] = field(default_factory=list)

    def pop(self, name: str) -> Any:
        if self.names.count(name) > 1:
            raise ValueError(f"{self.path} has more than one column {name!r}.")
        place = self.names.index(name)
        del self.names[place]
        return self.columns.pop(place)


def _spelt_values(column: Any, decimal_comma: bool) -> tuple[np.ndarray, list[Any]]:
    """Each cell's place among the column's distinct spellings, and the value of each."""
    encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
    values = [value_of(text or "", decimal_comma) for text in encoded.dictionary.to_pylist()]
    return numpy_of(encoded.indices), values


def labels_of(sheet: Sheet, name: str, column: Any, missing: list[Any]) -> Any:
    """A column as `Ensemble` takes it, with each label spelt one way."""
    if not (sheet.is_text and pa.types.is_string(column.type)):
        if pa.types.is_floating(column.type) and (pc.max(pc.abs(column)).as_py() or 0) >= 2**53:
            raise ValueError(f"{sheet.path}: column {name!r} has numbers too large to tell apart.")
        if not missing:
            plain = pa.types.is_integer(column.type) and not column.null_count
            return numpy_of(column) if plain else column
        column = column.cast(pa.string())
    places, values = _spelt_values(column, False)
    values = [None if value in missing else value for value in values]
    words = [place for place, value in enumerate(values) if isinstance(value, str)]
    counts = np.bincount(places)
    among_numbers = len(words) == 1 and any(map(is_number, values))
    for place in words:
        signs = among_numbers, counts[place] == 1, sheet.has_header and values[place] == name
        if sum(signs) < 2:
            continue
        raise ValueError(
            f"{sheet.path}: column {name!r} has a stray {values[place]!r} in sample row "
            f"{np.argmax(places == place) + 1}. Remove the row if it is a note or a second header; "
            "if it means no label, pass it as --missing."
        )
    return name_array([-1 if value is None else value for value in values])[places]


def numbers_of(sheet: Sheet, name: str, column: Any) -> np.ndarray:
    """A column of features."""
    if pa.types.is_string(column.type):
        places, values = _spelt_values(column, sheet.decimal_comma)
        numbers = np.array([value if is_number(value) else np.nan for value in values], float)[
            places
        ]
        marks = (pc.any(pc.match_substring(column, mark)).as_py() for mark in ",.")
        if sheet.decimal_comma and all(marks):
            raise ValueError(f"{sheet.path}: column {name!r} has both ',' and '.' in its numbers.")
    else:
        numbers = numpy_of(column.cast(pa.float64(), safe=False))
    if not np.isfinite(numbers).all():
        row = int(np.argmin(np.isfinite(numbers)))
        raise ValueError(
            f"{sheet.path}: column {name!r} has {column[row].as_py() or ''!r} in sample row "
            f"{row + 1}, where a number is needed. Fill it in, or --drop the column."
        )
    return numbers
