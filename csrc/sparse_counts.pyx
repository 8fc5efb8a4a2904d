"""Count a labelling against the members into cells, in order of column and then of row."""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t

import numpy as np

from codes cimport ceil_div, code_t, prefetch

cdef enum:
    LABELS_PER_CHUNK = 1 << 23

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), UINT32 = np.dtype(np.uint32)


def sort_rows(const int32_t[::1] labels, const int32_t[::1] before, Py_ssize_t k):
    """Return the labelled rows by label, and where each label's begin.

    Given `before`, only rows that moved: as i under the new label, and as ~i under the old.
    """
    cdef Py_ssize_t i, n = labels.shape[0]
    cdef bint moves = before is not None
    bounds = zeros(k + 3, INT64)
    cdef int64_t[::1] at = bounds
    for i in range(n):
        if not moves:
            at[labels[i] + 3] += 1
        elif labels[i] != before[i]:
            at[labels[i] + 3] += 1
            at[before[i] + 3] += 1
    for i in range(2, k + 3):
        at[i] += at[i - 1]
    order = empty(at[k + 2], INT64)
    cdef int64_t[::1] out = order
    for i in range(n):
        if moves:
            if labels[i] == before[i]:
                continue
            out[at[before[i] + 2]] = ~i
            at[before[i] + 2] += 1
        out[at[labels[i] + 2]] = i
        at[labels[i] + 2] += 1
    return order, bounds[1:k + 2]


cdef struct Walk:
    const int64_t* offsets
    const int64_t* order
    const int64_t* bounds
    const int64_t* repeats
    Py_ssize_t m
    # Whether the slots outgrow the cache.
    bint is_wide
    # For each slot, its latest cell and that cell's row + 1.
    uint32_t* latest
    int32_t* rows
    int64_t* values


cdef inline Py_ssize_t row_of(const Walk* walk, Py_ssize_t i) noexcept nogil:
    return max(walk.order[i], ~walk.order[i])


cdef inline int64_t amount_of(const Walk* walk, Py_ssize_t i) noexcept nogil:
    cdef int64_t amount = walk.repeats[row_of(walk, i)] if walk.repeats else 1
    return amount if walk.order[i] >= 0 else -amount


cdef void walk_rows(
    const Walk* walk, const code_t* codes, Py_ssize_t first, Py_ssize_t last, Py_ssize_t low,
    Py_ssize_t high,
) noexcept nogil:
    """Open a cell where labels first:last meet a slot of members low:high, and add to it."""
    cdef Py_ssize_t label, i, j, last_entry = walk.bounds[last] - 1
    cdef const int64_t* offsets = walk.offsets
    cdef const code_t* row
    cdef const code_t* soon
    cdef uint32_t* latest = walk.latest
    cdef int64_t* values = walk.values
    cdef int32_t* rows = walk.rows
    cdef int64_t amount, at
    cdef uint32_t cell
    for label in range(first, last):
        for i in range(walk.bounds[label], walk.bounds[label + 1]):
            prefetch(codes + row_of(walk, min(i + 16, last_entry)) * walk.m + low)
            if walk.is_wide:
                soon = codes + row_of(walk, min(i + 6, last_entry)) * walk.m
                for j in range(low, high):
                    prefetch(latest + 2 * (offsets[j] + soon[j]))
            row, amount = codes + row_of(walk, i) * walk.m, amount_of(walk, i)
            for j in range(low, high):
                at = 2 * (offsets[j] + row[j])
                cell = latest[at] + (latest[at + 1] != <uint32_t>(label + 1))
                latest[at], latest[at + 1] = cell, label + 1
                if values:
                    rows[cell] = label
                    values[cell] += amount


cdef int walk_all(const Walk* walk, const code_t* codes, Py_ssize_t k, int n_threads) except -1:
    cdef Py_ssize_t part, last, first = 0, m = walk.m, step = ceil_div(m, n_threads)
    while first < k:
        last = first + 1
        while last < k and (walk.bounds[last] - walk.bounds[first]) * m < LABELS_PER_CHUNK:
            last += 1
        for part in prange(ceil_div(m, step), nogil=True, num_threads=n_threads):
            walk_rows(walk, codes, first, last, part * step, min(m, (part + 1) * step))
        PyErr_CheckSignals()
        first = last
    return 0


def tabulate(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots,
    const int64_t[::1] repeats, const int64_t[::1] order, const int64_t[::1] bounds, int n_threads,
):
    """Count what `sort_rows` returned, without a dense table: return the cells and the sizes.

    One walk finds how many cells each slot has, and a second fills them.
    """
    cdef Py_ssize_t i, slot, label, row, found = 0, k = bounds.shape[0] - 1
    sums = zeros(k, INT64)
    cdef int64_t[::1] sizes = sums
    cdef Py_ssize_t n_slots = offsets[codes.shape[1]] + 1
    if bounds[0] == bounds[k]:
        return (empty(0, INT32), empty(0, INT32), empty(0, INT64)), sums
    cdef uint32_t[:, ::1] latest = zeros((n_slots, 2), UINT32)
    cdef Walk walk = Walk(
        &offsets[0], &order[0], &bounds[0], NULL, codes.shape[1], n_slots > 1 << 15,
        &latest[0, 0], NULL, NULL,
    )
    if repeats is not None:
        walk.repeats = &repeats[0]
    walk_all(&walk, &codes[0, 0], k, n_threads)
    for slot in range(n_slots):
        found += latest[slot, 0]
    if found > UINT32_MAX:
        raise MemoryError("The table of counts has more than four billion cells.")
    cells = empty(found, INT32), empty(found, INT32), zeros(found, INT64)
    cdef int32_t[::1] rows = cells[0], columns = cells[1]
    cdef int64_t[::1] values = cells[2]
    cdef Py_ssize_t kept = 0, stop = 0
    # The slots that are no base cluster take their turn last, and are cut off.
    for i in range(slots.shape[0] + n_slots):
        slot = slots[i] if i < slots.shape[0] else i - slots.shape[0]
        if latest[slot, 1]:
            found, stop = stop, stop + latest[slot, 0]
            latest[slot, 0], latest[slot, 1] = found - 1, 0
            for row in range(found, stop):
                columns[row] = i
            kept = stop if i < slots.shape[0] else kept
    walk.rows, walk.values = &rows[0], &values[0]
    walk_all(&walk, &codes[0, 0], k, n_threads)
    for label in range(k):
        for i in range(bounds[label], bounds[label + 1]):
            sizes[label] += amount_of(&walk, i)
    return (cells[0][:kept], cells[1][:kept], cells[2][:kept]), sums
