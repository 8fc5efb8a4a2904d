"""Encode a table of labels to the narrowest codes."""

from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._threads import chunks, in_threads, threads_for
from .block import Block, transposed
from .factorize import factorize, is_plain, without_missing
from .forms import Table
from .missing import marks_of
from .vocabulary import Vocabulary, code_type, starts_of

# Room for the usual marks of a missing label.
_LOWEST = -16


def encode(table: Table, missing_label: Any) -> Block:
    """Small integers are their own codes; other labels are numbered as they first appear."""
    if isinstance(table.labels, np.ndarray) or all(map(is_plain, table.labels)):
        for dtype in (np.uint8, np.uint16):
            codes = _narrow_table(table, missing_label, dtype)
            if codes is None:
                continue
            offsets, slots, *found = _kernels.narrow.describe(codes, threads_for(codes.size // 8))
            block = Block(codes, offsets, slots, Vocabulary(*found))
            compact = block.n_slots <= 2 * len(slots) + 16 * codes.shape[1]
            if compact and block.vocabulary.code_type is dtype:
                return block
            del block, codes
            break
    return _encode_by_numbering(table, missing_label)


def _narrow_table(table: Table, missing_label: Any, dtype: Any) -> np.ndarray | None:
    labels = table.labels
    if isinstance(labels, np.ndarray) and abs(labels.strides[0]) >= abs(labels.strides[1]):
        codes = np.empty(labels.shape, dtype)
        return codes if _narrow(labels, missing_label, codes) else None
    columns = np.empty((table.n_members, table.n_samples), dtype)
    if isinstance(labels, np.ndarray) and labels.flags.f_contiguous:
        fits = _narrow(labels.T.reshape(-1), missing_label, columns.reshape(-1))
    else:
        pairs = zip(table.members, columns, strict=True)
        fits = all(_narrow(member, missing_label, column) for member, column in pairs)
    return transposed(columns) if fits else None


def _narrow(values: np.ndarray, missing_label: Any, out: np.ndarray) -> bool:
    if values.dtype.kind == "b":
        values = values.view(np.uint8)
    native = values.dtype.newbyteorder("=")
    in_place = values.flags.c_contiguous and values.flags.aligned and values.dtype.isnative
    mark = missing_label if _can_hold(native, missing_label) else None
    # What must be copied first is copied in pieces that stay in the cache.
    for rows in chunks(len(values), values[:1].size * (1 if in_place else 1000)):
        flat = (values[rows] if in_place else np.array(values[rows], native, order="C")).reshape(-1)
        if not _kernels.narrow.narrow(flat, mark, out[rows].reshape(-1), threads_for(flat.size)):
            return False
    return True


def _can_hold(dtype: np.dtype, label: Any) -> bool:
    if not isinstance(label, int):
        return False
    if dtype.kind == "f":
        return abs(label) < 2**24
    lowest = -(2 ** (8 * dtype.itemsize - 1)) if dtype.kind == "i" else 0
    return lowest <= label < lowest + 2 ** (8 * dtype.itemsize)


def _encode_by_numbering(table: Table, missing_label: Any) -> Block:
    members = table.members

    def encode_member(member: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        numbered = _number_by_table(members[member], missing_label)
        if numbered is None:
            numbers, labels = factorize(members[member], missing_label, table.describe(member))
            first_rows = np.full(len(labels), len(numbers), np.int64)
            _kernels.relabel.first_samples(numbers, len(labels), 0, first_rows)
        else:
            numbers, labels, first_rows = numbered
        codes = np.add(numbers, 1, dtype=code_type(len(labels)), casting="unsafe")
        return codes, labels, first_rows

    # Objects are hashed under the interpreter's lock.
    shared = (
        table.n_samples > _tuning.HASHED_IN_THREADS
        and str(getattr(members[0], "dtype", "")) != "object"
    )
    n_threads = threads_for(10 * table.n_samples * table.n_members) if shared else 1
    encoded = in_threads(encode_member, range(len(members)), n_threads)
    starts = starts_of([len(labels) for _, labels, _ in encoded])
    columns, names, first_rows = map(np.concatenate, zip(*encoded, strict=True))
    del encoded
    codes = transposed(columns.reshape(len(members), -1))
    return Block.canonical(codes, Vocabulary(starts, names, first_rows))


def _number_by_table(labels: Any, missing_label: Any) -> tuple[np.ndarray, ...] | None:
    """As `factorize`, with the first rows and without hashing, for integers of up to a few n."""
    if not (
        is_plain(labels)
        and labels.flags.aligned
        and labels.dtype in (np.int32, np.int64, np.uint32)
    ):
        return None
    n = len(labels)
    numbers, (names, first_rows) = np.empty(n, np.int32), np.empty((2, n), np.int64)
    table = np.zeros(4 * n - _LOWEST, np.int32)
    found = _kernels.distinct.number_range(labels, _LOWEST, table, numbers, names, first_rows)
    if found < 0:
        return None
    numbers, names = without_missing(numbers, names[:found].copy(), marks_of(missing_label))
    first_rows = first_rows[:found].copy()
    if len(names) < found:
        first_rows = first_rows[numbers[first_rows] >= 0]
    return numbers, names, first_rows
