"""What the cells of a column mean: labels, numbers or ids."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from .._checks import warn
from .._data.factorize import name_array
from .._data.roles import ID_NAME
from .._tuning import MOST_DECIMAL_NAMES
from ._arrow import numpy_of, pc
from ._table import ID_CURE, Table
from ._writing import unguarded

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "?", "-", ".")
# As programs write numbers: 3, 3.0, 3,0 and 3.0e+00. A label such as 1E2 is a name.
_NUMBER = r"^[+-]?(\d+(\.\d*|,\d\d?)?|\d([.,]\d+)?[eE][+-]\d{1,3})$"
_PLAIN = r"^(0|-?[1-9]\d{0,17})$"
_DECIMAL = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def _matches(texts: Any, pattern: str) -> np.ndarray:
    return numpy_of(pc.match_substring_regex(texts, pattern)).astype(bool)


def _whole(number: str) -> int | None:
    value = Decimal(number.replace(",", "."))
    return int(value) if value == int(value) else None


def _trimmed(texts: Any) -> Any:
    return pc.replace_substring_regex(pc.utf8_trim_whitespace(texts), r"^\x{2212}(\d)", r"-\1")


def _spellings(column: Any) -> tuple[np.ndarray, Any]:
    """Each cell's place among the texts that differ by more than spacing or Unicode form."""
    cells = column.cast(pa.string()).fill_null("").combine_chunks().dictionary_encode()
    texts = pc.utf8_normalize(unguarded(cells.dictionary), "NFC")
    texts = _trimmed(pc.replace_substring_regex(texts, r"[\s\pZ]+", " ")).dictionary_encode()
    return numpy_of(texts.indices)[numpy_of(cells.indices)], texts.dictionary


def labels_of(table: Table, key: str, missing: Sequence[str], known: Collection[Any] = ()) -> Any:
    """Whole numbers if all the cells are, and otherwise text; masked where there is no label.

    Labels that are `known` to a model keep their form there, whatever the other cells are.
    """
    column, where = table.columns[key], f"{table.path}: column {key!r}"
    if pa.types.is_floating(column.type) and (pc.max(pc.abs(column)).as_py() or 0) >= 2**53:
        raise ValueError(f"{where} has numbers too large to tell apart.")
    is_whole = pa.types.is_integer(column.type)
    if not (pa.types.is_string(column.type) or missing or (is_whole and str in map(type, known))):
        return numpy_of(column) if is_whole and not column.null_count else column
    places, texts = _spellings(column)
    names, plain, numeric = numpy_of(texts), _matches(texts, _PLAIN), _matches(texts, _NUMBER)
    wholes = np.full(len(names), None)
    wholes[plain] = numpy_of(texts.filter(plain).cast(pa.int64()))
    wholes[numeric & ~plain] = list(map(_whole, names[numeric & ~plain]))
    # Paths in a tree, such as 01 and 001, differ by their zeros alone.
    padded = _matches(texts, r"^0\d+$")
    if padded.any() and len(set(wholes[padded | plain])) < np.count_nonzero(padded | plain):
        wholes[padded], numeric[padded] = None, False
    absent = numpy_of(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING)))
    for mark in map(str.strip, missing):
        number = _whole(mark) if re.match(_NUMBER, mark) else None
        absent |= names == mark if number is None else wholes == number
    words = ~absent & (wholes == None)  # noqa: E711
    # Among words, 7 is still the label that it is in a file without them.
    as_number = plain if words.any() else ~absent
    if known:
        forms = zip(names, wholes, as_number, strict=True)
        as_number = np.array([x not in known and (n in known or usual) for x, n, usual in forms])
    elif words.any():
        counts = np.bincount(places) * ~absent
        _check_strays(where, key, names, places, words, counts)
        most = min(0.75 * counts.sum(), max(MOST_DECIMAL_NAMES, counts.sum() ** 0.5))
        if (numeric | absent).all() and np.count_nonzero(counts) > most and key not in table.chosen:
            raise ValueError(
                f"{where} has many numbers such as {names[words][0]}, as features do. Pass --drop "
                f"{key!r}; if they are names, list it in --columns."
            )
    labels = name_array(np.where(absent, 0, np.where(as_number, wholes, names)).tolist())[places]
    return np.ma.masked_array(labels, absent[places]) if absent.any() else labels


def _check_strays(where: str, key: str, names: Any, places: Any, words: Any, counts: Any) -> None:
    """A note or a second header is two of: lone, the one word among numbers, the column's name."""
    signs = int(words.sum() == 1 < np.count_nonzero(counts)) + (counts == 1) + (names == key)
    if (stray := words & (signs > 1)).any():
        raise ValueError(
            f"{where} has a stray {names[stray][0]!r} in sample row {stray[places].argmax() + 1}. "
            "Remove the row if it is a note or a second header; if it means no label, pass it as "
            "--missing."
        )
    if len(lone := names[counts == 1]) == 1:
        letters = np.array([re.sub(r"\W", "", normalize("NFKC", x).casefold()) for x in names])
        if len(alike := names[words & (counts > 1) & (letters == letters[counts == 1])]):
            warn(f"{where} has {lone[0]!r} once, which counts as another label than {alike[0]!r}.")


def numbers_of(table: Table, key: str) -> np.ndarray:
    column, where = table.columns[key], f"{table.path}: column {key!r}"
    try:
        numbers = numpy_of(column.cast(pa.float64(), safe=False))
    except pa.ArrowException:
        texts = _trimmed(column.cast(pa.string()))
        if table.separator != "," and _matches(texts, ",").any():
            if _matches(texts, r"\.").any():
                raise ValueError(f"{where} has both ',' and '.' in its numbers.") from None
            texts = pc.replace_substring(texts, ",", ".")
        numbers = numpy_of(pc.if_else(_matches(texts, _DECIMAL), texts, None).cast(pa.float64()))
    if len(rows := np.flatnonzero(~np.isfinite(numbers))) == len(numbers):
        raise ValueError(
            f"{where} has no numbers. Pass --id {key!r} if it names the samples, "
            "--samples-in-columns if it names the features, or leave it out."
        )
    if len(rows):
        raise ValueError(
            f"{where} has {table.columns[key][rows[0]].as_py() or ''!r} in sample row "
            f"{rows[0] + 1}, where a number is needed. Fill it in, or leave the column out."
        )
    return numbers


def features_of(table: Table) -> np.ndarray:
    X = np.column_stack([numbers_of(table, key) for key in table.columns])
    counting = (np.diff(X[:1000], axis=0) == 1).all(axis=0) & (len(X) > 5)
    for name, values, counts in zip(table.columns, X.T, counting, strict=True):
        # By its name alone, the gene BID would be one.
        is_id = ID_NAME.fullmatch(name) and len(np.unique(values[values % 1 == 0])) == len(X)
        if (counts or is_id) and name not in table.chosen:
            raise ValueError(f"Column {name!r} looks like ids. {ID_CURE.format(name=name)}")
    return X


def ids_of(column: Any, is_text: bool = True) -> Any:
    """As typed, less any padding. Text ids that are all plain whole numbers become integers."""
    ids = column.combine_chunks()
    if pa.types.is_integer(ids.type) or not is_text:
        return ids if pa.types.is_integer(ids.type) else ids.cast(pa.string())
    ids = pc.utf8_trim_whitespace(unguarded(ids))
    return ids.cast(pa.int64()) if all(_matches(x, _PLAIN).all() for x in (ids[:1], ids)) else ids


def is_blank(column: Any) -> Any:
    if pa.types.is_string(column.type):
        # A null comes as NaN, which is not above 0 either.
        return ~(numpy_of(pc.binary_length(pc.utf8_trim_whitespace(column))) > 0)
    return numpy_of(column.is_null()) if column.null_count else np.False_
