"""Number the labels of one clustering, whatever their type and container."""

import math
from collections.abc import Set
from typing import Any

import numpy as np

from .. import _kernels
from .._checks import is_a
from .missing import is_missing, marks_of


class FractionalLabels(ValueError):
    pass


def number_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each item's number, by first appearance, and the distinct items of any flat dtype."""
    raw = as_bytes(rows)
    index = _kernels.distinct.RowIndex(raw.shape[1])
    numbers = np.empty(len(rows), np.int32)
    index.add(raw, numbers)
    return numbers, index.rows().view(rows.dtype).reshape(-1, *rows.shape[1:])


def number_objects(objects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    numbers = np.empty(len(objects), np.int32)
    found = _kernels.distinct.number_objects(objects.astype(object, copy=False), numbers)
    return numbers, np.fromiter(found, object, len(found))


def as_bytes(rows: np.ndarray) -> np.ndarray:
    return (rows[:, None] if rows.ndim == 1 else np.ascontiguousarray(rows)).view(np.uint8)


def as_vector(labels: Any, what: str) -> Any:
    """Return a 1-D array of the labels, or their data frame column if that holds them better."""
    if not isinstance(labels, np.ndarray):
        if hasattr(labels, "factorize"):
            if not (isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iufb"):
                return labels
        elif is_a(labels, "pyarrow", "Array") or is_a(labels, "pyarrow", "ChunkedArray"):
            return _from_arrow(labels)
        elif isinstance(labels, Set):
            raise TypeError(f"{what} is a set, which has no order: pass a list of sets.")
        elif is_a(labels, "polars", "Series"):
            if labels.null_count() or not (labels.dtype.is_integer() or labels.dtype.is_float()):
                return labels
        elif isinstance(labels, list | tuple):
            labels = _from_sequence(labels, what)
        labels = np.asarray(labels)
    if labels.ndim != 1:
        raise ValueError(f"{what} must be 1D, one label a sample, but has shape {labels.shape}.")
    return labels


def _from_arrow(column: Any) -> Any:
    import pyarrow as pa

    numeric = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    return column.to_numpy() if numeric and not column.null_count else column


def _from_sequence(labels: Any, what: str) -> np.ndarray:
    try:
        if len(labels) and not isinstance(labels[0], str):
            array = np.asarray(labels)
            if array.dtype.kind in "iub" or array.ndim != 1:
                return array
    except ValueError as error:
        raise ValueError(f"{what} must be 1D, one label a sample, but is ragged.") from error
    # NumPy's common type would turn NaN into "nan", and round integers above 2**53.
    return np.fromiter(labels, object, len(labels))


def is_plain(vector: Any) -> bool:
    """Whether the kernels can read the numbers in place."""
    return (
        isinstance(vector, np.ndarray)
        and vector.dtype.char in "?bBhHiIlLqQfd"
        and not is_a(vector, "numpy.ma", "MaskedArray")
    )


def factorize(
    vector: Any, missing_label: Any, what: str, fractions: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Return an int32 number for each sample, -1 where missing, and each number's label.

    The labels come as int64, or as Python objects if some are not such integers. Marks are
    taken as they stand, since the vector may be only a part of a clustering.
    """
    numbers, values = _number(vector, what)
    renumbered, names = _tidy(values, what, fractions)
    if renumbered is not None:
        _kernels.relabel.rename(numbers, renumbered, numbers, 1)
    return without_missing(numbers, names, marks_of(missing_label))


def without_missing(
    numbers: np.ndarray, names: np.ndarray, missing_label: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Turn the numbers of marks into -1, in place, and close the gaps."""
    if missing_label in (None, ()) or (kept := ~is_missing(names, missing_label)).all():
        return numbers, names
    _kernels.relabel.rename(
        numbers, np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32), numbers, 1
    )
    return numbers, name_array(names[kept].tolist()) if names.dtype == object else names[kept]


def _number(vector: Any, what: str) -> tuple[np.ndarray, np.ndarray]:
    try:
        if is_a(vector, "numpy.ma", "MaskedArray"):
            present = ~np.ma.getmaskarray(vector)
            numbers = np.full(len(vector), -1, np.int32)
            numbers[present], values = _number(vector.data[present], what)
        elif not isinstance(vector, np.ndarray):
            numbers, values = _number_column(vector, what)
        elif vector.dtype.kind in "OT":
            numbers, values = number_objects(vector)
        elif vector.dtype.kind in "iufbUSMm":
            numbers, values = number_rows(vector)
        else:
            raise TypeError(f"dtype {vector.dtype}")
    except (TypeError, NotImplementedError) as error:
        raise TypeError(
            f"{what}: each label argument must be a string, a whole number or a boolean ({error})."
        ) from error
    return numbers, values


def _number_arrow(column: Any, what: str) -> tuple[np.ndarray, np.ndarray]:
    import pyarrow as pa

    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_nested(kind):
        raise TypeError(f"dtype {kind}")
    if pa.types.is_floating(kind):
        return _number(np.asarray(column.cast(kind), np.float64), what)
    if pa.types.is_null(kind):
        return np.full(len(column), -1, np.int32), np.empty(0, np.int64)
    # Arrow cannot hash views or extension types in every release.
    views = {"string_view": pa.large_string(), "binary_view": pa.large_binary()}
    plain = views.get(str(kind), getattr(kind, "storage_type", kind))
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.dictionary(column.type.index_type, plain))
    coded = column.cast(plain).dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    found = coded.dictionary.cast(kind).to_pylist()
    return np.array(coded.indices.fill_null(-1), np.int32), np.fromiter(found, object, len(found))


def _number_column(column: Any, what: str) -> tuple[np.ndarray, np.ndarray]:
    if hasattr(column, "to_pylist"):
        return _number_arrow(column, what)
    if hasattr(column.dtype, "pyarrow_dtype"):
        return _number_arrow(column.array.__arrow_array__(), what)
    if hasattr(column, "factorize"):
        if hasattr(column, "cat"):
            numbers, codes = number_rows(column.cat.codes.to_numpy())
            values = np.append(np.asarray(column.cat.categories, object), np.array([None]))
            return numbers, values[codes]
        numbers, found = column.factorize()
        return numbers.astype(np.int32), np.asarray(found, object)
    import narwhals as nw

    series = nw.from_native(column, series_only=True)
    if series.dtype in (nw.Decimal, nw.Object):
        return number_objects(np.fromiter(series.to_list(), object, len(series)))
    if series.dtype.is_float():
        return _number(series.to_numpy(), what)
    if series.dtype.is_nested():
        raise TypeError(f"dtype {series.dtype}")
    found = series.drop_nulls().unique(maintain_order=True).to_list()
    if not found:
        return np.full(len(series), -1, np.int32), np.empty(0, np.int64)
    numbered = series.replace_strict(found, list(range(len(found))), return_dtype=nw.Int32)
    return np.array(numbered.fill_null(-1).to_numpy(), np.int32), np.fromiter(found, object)


def _tidy(values: np.ndarray, what: str, fractions: bool) -> tuple[Any, np.ndarray]:
    """Drop NaN and its like, and merge equal labels. Return each value's new number, or None."""
    if values.dtype.kind == "f" and not fractions:
        whole = (values == np.floor(values)) & (np.abs(values) < np.float64(2**62))
        if not whole.all():
            # The first oddity is the one to name, and features fail on it at once.
            _name(values[np.argmin(whole)], what)
    if values.dtype.kind in "iub" and (not len(values) or int(values.max()) < 2**63):
        return None, values.astype(np.int64)
    if values.dtype.kind in "OU" and set(map(type, values.tolist())) == {str}:
        return None, values.astype(object, copy=False)
    numbers: dict[Any, int] = {}
    renumbered = [
        -1
        if (name := _name(value, what, fractions)) is None
        else numbers.setdefault(name, len(numbers))
        for value in values.tolist()
    ]
    return np.array(renumbered, np.int32), name_array(list(numbers))


def _name(value: Any, what: str, fractions: bool = False) -> Any:
    """A label's one form, so that it is equal to itself from any container, and can be saved."""
    if type(value) is str or type(value) is int:
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, np.generic):
        value = float(value) if isinstance(value, np.floating) else value.item()
    if (value != value) is not False or is_a(value, "numpy.ma.core", "MaskedConstant"):
        return None
    if isinstance(value, float) or is_a(value, "decimal", "Decimal"):
        if math.isfinite(value) and value == int(value):
            return int(value)
        if not fractions:
            raise FractionalLabels(
                f"{what} holds {value}, which is no cluster label. If these are features, "
                "cluster them first, with make_ensemble for example; to leave out a column of a "
                "table, list the others in columns."
            )
    if is_a(value, "uuid", "UUID"):
        return str(value)
    return int(value) if isinstance(value, bool) else value


def name_array(names: list[Any]) -> np.ndarray:
    if all(type(name) is int and -(2**63) <= name < 2**63 for name in names):
        return np.array(names, np.int64)
    return np.fromiter(names, object, len(names))


def as_missing_label(missing_label: Any) -> Any:
    """Return None, one mark, or a tuple of marks."""
    several = isinstance(missing_label, list | tuple | set | frozenset | range | np.ndarray)
    marks = list(missing_label) if several else [missing_label]
    if not all(mark is None or np.isscalar(mark) for mark in marks):
        raise TypeError(
            f"missing_label must be a label, a list of labels or None, not {missing_label!r}."
        )
    marks = [_name(mark, "missing_label") for mark in marks]
    return tuple(mark for mark in marks if mark is not None) if several else marks[0]
