"""Inner products of groups of rows, without a table of groups by base clusters."""

from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport code_t


def products(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const double[::1] weights,
    const int64_t[::1] order, const int32_t[::1] groups, const int64_t[::1] repeats,
    double[:, ::1] out,
):
    """Add, for groups a <= b, the sum over slots of weight * count in a * count in b.

    `order` sorts the rows by group; `groups` and `repeats` are already in that order.
    """
    cdef Py_ssize_t i, j, slot, a, b, n = columns.shape[1]
    cdef int64_t[::1] begin = np.zeros(weights.shape[0], np.int64)
    cdef int64_t[::1] end = np.zeros(weights.shape[0], np.int64)
    cdef int32_t[::1] listed = np.empty(n + 1, np.int32)
    cdef double[::1] amounts = np.empty(n + 1)
    cdef int64_t at
    cdef bint fresh
    cdef double factor
    cdef double* row
    with nogil:
        for j in range(columns.shape[0]):
            for i in range(n):
                end[offsets[j] + columns[j, i]] += 1
            at = 1
            for slot in range(offsets[j], offsets[j + 1]):
                begin[slot] = at
                at += end[slot]
                end[slot] = begin[slot]
            for i in range(n + 1):
                listed[i], amounts[i] = -1, 0
            # Each slot lists the groups that it meets, in order, with their counts.
            for i in range(n):
                slot = offsets[j] + columns[j, order[i]]
                at = end[slot]
                fresh = (at == begin[slot]) | (listed[at - 1] != groups[i])
                end[slot] = at + fresh
                listed[at + fresh - 1] = groups[i]
                amounts[at + fresh - 1] += repeats[i]
            for slot in range(offsets[j] + 1, offsets[j + 1]):
                for a in range(begin[slot], end[slot]):
                    factor, row = weights[slot] * amounts[a], &out[listed[a], 0]
                    for b in range(a, end[slot]):
                        row[listed[b]] += factor * amounts[b]
