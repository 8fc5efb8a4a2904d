"""Count how labels, and the members' clusters, fall together."""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport apart, ceil_div, code_t

cdef enum:
    BLOCK = 8192
    LABELS_PER_CHUNK = 1 << 26

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)


cdef inline const int64_t* start_of(const int64_t[::1] optional) noexcept:
    if optional is None:
        return NULL
    return &optional[0]


cdef inline void add_row(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, int64_t amount, int64_t* counts
) noexcept nogil:
    cdef Py_ssize_t j = 0
    while j + 4 <= m:
        counts[offsets[j] + row[j]] += amount
        counts[offsets[j + 1] + row[j + 1]] += amount
        counts[offsets[j + 2] + row[j + 2]] += amount
        counts[offsets[j + 3] + row[j + 3]] += amount
        j += 4
    for j in range(j, m):
        counts[offsets[j] + row[j]] += amount


cdef void count_block(
    const code_t* codes, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t m, const int64_t* offsets,
    const int32_t* labels, const int32_t* before, const int64_t* repeats,
    Py_ssize_t n_slots, int64_t* counts, int32_t low, int32_t high,
) noexcept nogil:
    """Only the labels low:high are counted."""
    cdef Py_ssize_t i
    cdef int64_t amount
    for i in range(start, stop):
        if before and before[i] == labels[i]:
            continue
        amount = repeats[i] if repeats else 1
        if before and low <= before[i] < high:
            add_row(codes + i * m, m, offsets, -amount, counts + before[i] * n_slots)
        if low <= labels[i] < high:
            add_row(codes + i * m, m, offsets, amount, counts + labels[i] * n_slots)


def count(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[::1] labels,
    const int32_t[::1] before, const int64_t[::1] repeats, Py_ssize_t k, int n_threads,
):
    """Return counts[label, slot] of the rows; given `before`, of the change since.

    Threads that have a table each share out the rows; those that have one in all, the labels.
    """
    cdef Py_ssize_t block, i, stop, start = 0, n = codes.shape[0], m = codes.shape[1]
    cdef Py_ssize_t n_slots = offsets[m] + 1, size = k * n_slots
    # A table for each thread pays only if the rows far outweigh it.
    cdef int n_tables = n_threads if n * m > 8 * n_threads * size else 1
    found = zeros((n_tables, size + apart(n_tables)), INT64)
    cdef int64_t[:, ::1] tables = found
    cdef const int32_t* old = &before[0] if before is not None and n else NULL
    cdef const int64_t* amounts = start_of(repeats) if n else NULL
    while start < n and k:
        stop = min(n, start + 1 + LABELS_PER_CHUNK // m)
        if n_tables > 1:
            for block in prange(
                ceil_div(stop - start, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"
            ):
                count_block(
                    &codes[0, 0], start + block * BLOCK, min(stop, start + (block + 1) * BLOCK), m,
                    &offsets[0], &labels[0], old, amounts, n_slots, &tables[threadid(), 0], 0, k,
                )
        else:
            for block in prange(n_threads, nogil=True, num_threads=n_threads):
                count_block(
                    &codes[0, 0], start, stop, m, &offsets[0], &labels[0], old, amounts, n_slots,
                    &tables[0, 0], block * k // n_threads, (block + 1) * k // n_threads,
                )
        PyErr_CheckSignals()
        start = stop
    for block in range(1, n_tables):
        for i in range(size):
            tables[0, i] += tables[block, i]
    return found[0, :size].reshape(k, n_slots)


cdef inline void gather_columns(
    const int64_t* counts, Py_ssize_t n_slots, const int64_t* slots, Py_ssize_t first,
    Py_ssize_t stop, const int64_t* places, int32_t* rows, int32_t* columns, int64_t* values,
) noexcept nogil:
    cdef Py_ssize_t i, column, at
    cdef int64_t value
    for column in range(first, stop):
        i, at = 0, places[column]
        while at < places[column + 1]:
            value = counts[i * n_slots + slots[column]]
            rows[at], columns[at], values[at] = i, column, value
            i, at = i + 1, at + (value != 0)


def occupied(
    const int64_t[:, ::1] counts, const int64_t[::1] offsets, const int64_t[::1] slots,
    int n_threads,
):
    """Return the rows, columns and values in counts[:, slots] that are not 0, and the sizes."""
    cdef Py_ssize_t i, column, k = counts.shape[0], n_slots = counts.shape[1], n = slots.shape[0]
    sums = zeros(k, INT64)
    cdef int64_t[::1] sizes = sums, work = zeros(n_slots + n + 1, INT64)
    cdef int64_t* filled = &work[0]
    cdef int64_t* places = &work[n_slots]
    for i in range(k):
        for column in range(n_slots):
            filled[column] += counts[i, column] != 0
        for column in range(offsets[1]):
            sizes[i] += counts[i, column]
    for column in range(n):
        places[column + 1] = places[column] + filled[slots[column]]
    cells = empty(places[n], INT32), empty(places[n], INT32), empty(places[n], INT64)
    cdef int32_t[::1] rows = cells[0], columns = cells[1]
    cdef int64_t[::1] values = cells[2]
    if places[n]:
        for i in prange(n_threads, nogil=True, num_threads=n_threads):
            gather_columns(
                &counts[0, 0], n_slots, &slots[0], i * n // n_threads, (i + 1) * n // n_threads,
                places, &rows[0], &columns[0], &values[0],
            )
    return cells, sums


cdef void overlap_member(
    const code_t* columns, Py_ssize_t n, Py_ssize_t m, Py_ssize_t member, const int64_t* offsets,
    const int64_t* repeats, Py_ssize_t n_slots, int64_t* out,
) noexcept nogil:
    cdef const code_t* own = columns + member * n
    cdef const code_t* other
    cdef int64_t* row
    cdef int64_t amount, to0, to1, to2, to3
    cdef Py_ssize_t i, j = member
    out += offsets[member] * n_slots
    while j + 4 <= m:
        other = columns + j * n
        to0, to1, to2, to3 = offsets[j], offsets[j + 1], offsets[j + 2], offsets[j + 3]
        for i in range(n):
            row = out + own[i] * n_slots
            amount = repeats[i] if repeats else 1
            row[to0 + other[i]] += amount
            row[to1 + other[i + n]] += amount
            row[to2 + other[i + 2 * n]] += amount
            row[to3 + other[i + 3 * n]] += amount
        j += 4
    for j in range(j, m):
        other = columns + j * n
        row = out + offsets[j]
        for i in range(n):
            row[own[i] * n_slots + other[i]] += repeats[i] if repeats else 1


def overlaps(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const int64_t[::1] repeats,
    int64_t[:, ::1] out, int n_threads,
):
    """Add the upper triangle of H'H to out[slot, slot], from codes held one member a row."""
    cdef Py_ssize_t member, m = columns.shape[0]
    if columns.shape[1] == 0:
        return
    cdef const int64_t* amounts = start_of(repeats)
    for member in prange(m, nogil=True, num_threads=n_threads, schedule="dynamic"):
        overlap_member(
            &columns[0, 0], columns.shape[1], m, member, &offsets[0], amounts, out.shape[1],
            &out[0, 0],
        )


def gather_overlaps(const int64_t[:, ::1] upper, const int64_t[::1] slots, int64_t[:, ::1] out):
    """Write the whole of H'H by base cluster, from its upper triangle by slot."""
    cdef Py_ssize_t a, b
    with nogil:
        for a in range(slots.shape[0]):
            for b in range(slots.shape[0]):
                out[a, b] = upper[min(slots[a], slots[b]), max(slots[a], slots[b])]
