"""Arithmetic on tables held as their occupied cells, in order of column and then of row."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int32_t, int64_t

import numpy as np

from codes cimport place_of

cdef enum:
    WORK_PER_CHUNK = 1 << 23

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)


def add(
    const int32_t[::1] rows_a, const int32_t[::1] columns_a, const int64_t[::1] values_a,
    const int32_t[::1] rows_b, const int32_t[::1] columns_b, const int64_t[::1] values_b,
):
    """Return the cells of the sum of two tables."""
    cdef Py_ssize_t a = 0, b = 0, found = 0, n_a = rows_a.shape[0], n_b = rows_b.shape[0]
    cells = empty(n_a + n_b, INT32), empty(n_a + n_b, INT32), empty(n_a + n_b, INT64)
    cdef int32_t[::1] rows = cells[0], columns = cells[1]
    cdef int64_t[::1] values = cells[2]
    cdef int64_t place_a, place_b, place, value
    with nogil:
        while a < n_a or b < n_b:
            place_a = place_of(rows_a[a], columns_a[a]) if a < n_a else INT64_MAX
            place_b = place_of(rows_b[b], columns_b[b]) if b < n_b else INT64_MAX
            place, value = min(place_a, place_b), 0
            if place_a == place:
                value += values_a[a]
                a += 1
            if place_b == place:
                value += values_b[b]
                b += 1
            rows[found], columns[found], values[found] = <int32_t>place, place >> 32, value
            found += value != 0
    return cells[0][:found], cells[1][:found], cells[2][:found]


def highest_rows(
    const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] values, int32_t[::1] out
):
    cdef Py_ssize_t i, best = 0
    for i in range(rows.shape[0]):
        if columns[i] != columns[best] or values[i] > values[best]:
            best = i
        out[columns[i]] = rows[best]


def square_sums(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] values,
    const int64_t[::1] owners, const int32_t[::1] merged, double[:, ::1] out,
):
    """With row r renamed merged[r], add for each member's table its sum to out[0], and the squares
    of its cells, row sums and column sums to out[1], out[2] and out[3].
    """
    cdef Py_ssize_t i, j, row, member_start = 0, column_start = 0, n = rows.shape[0]
    cdef double[:, ::1] sums = zeros((2, merged.shape[0]))
    cdef double value, column = 0, in_cells = 0, in_rows = 0
    for i in range(n):
        row, value = merged[rows[i]], values[i]
        in_cells += value * (2 * sums[0, row] + value)
        in_rows += value * (2 * sums[1, row] + value)
        sums[0, row] += value
        sums[1, row] += value
        column += value
        if i + 1 < n and columns[i + 1] == columns[i]:
            continue
        for j in range(column_start, i + 1):
            sums[0, merged[rows[j]]] = 0
        j = owners[columns[i]]
        out[0, j] += column
        out[1, j], out[2, j] = in_cells, in_rows
        out[3, j] += column * column
        column_start, column = i + 1, 0
        if i + 1 < n and owners[columns[i + 1]] != j:
            for j in range(member_start, i + 1):
                sums[1, merged[rows[j]]] = 0
            member_start, in_cells, in_rows = i + 1, 0, 0


ctypedef fused real_t:
    float
    double


def products(
    const int32_t[::1] rows, const int32_t[::1] columns, const real_t[::1] values,
    real_t[:, ::1] out,
):
    """Add the upper triangle of the table times its transpose."""
    cdef Py_ssize_t a, b, stop = 0, work = 0, n = rows.shape[0]
    cdef real_t* row
    cdef real_t value
    for a in range(n):
        while stop < n and columns[stop] == columns[a]:
            stop += 1
        row, value = &out[rows[a], 0], values[a]
        for b in range(a, stop):
            row[rows[b]] += value * values[b]
        work += stop - a
        if work > WORK_PER_CHUNK:
            PyErr_CheckSignals()
            work = 0
