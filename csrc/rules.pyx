"""Turn the cells of counts[cluster, base cluster] into votes.

`starts` gives each member's first base cluster, and totals[member, cluster] the labels it gives.
"""

from cython.parallel cimport prange, threadid
from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int32_t, int64_t

import numpy as np

from codes cimport apart, first_cell, place_of

cdef object empty = np.empty, zeros = np.zeros
cdef object INT64 = np.dtype(np.int64)


def member_totals(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, int n_threads,
):
    found = zeros((starts.shape[0] - 1, k), INT64)
    cdef int64_t[:, ::1] totals = found
    cdef Py_ssize_t i, j
    for j in prange(totals.shape[0], nogil=True, num_threads=n_threads):
        for i in range(first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])):
            totals[j, rows[i]] += counts[i]
    return found


def shares(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, int n_threads,
):
    """Return each cell's share of the labels that its member gives in its cluster.

    It goes member by member, so that no table of members by clusters is needed.
    """
    cdef Py_ssize_t i, j, first, stop
    cdef int64_t[:, ::1] scratch = zeros((n_threads, k + 1 + apart(n_threads)), INT64)
    cdef int64_t* totals
    found = empty(rows.shape[0])
    cdef double[::1] out = found
    for j in prange(starts.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        first, stop = first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])
        totals = &scratch[threadid(), 0]
        for i in range(first, stop):
            totals[rows[i]] += counts[i]
        for i in range(first, stop):
            out[i] = <double>counts[i] / max(totals[rows[i]], 1)
        for i in range(first, stop):
            totals[rows[i]] = 0
    return found


def mark_modes(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, int n_threads,
):
    """As `shares`, but 1 for a member's largest cell in a cluster, the first of equals, or 0."""
    cdef Py_ssize_t i, j, first, stop
    cdef int64_t[:, ::1] scratch = zeros((n_threads, k + 1 + apart(n_threads)), INT64)
    cdef int64_t* most
    found = empty(rows.shape[0])
    cdef double[::1] out = found
    for j in prange(starts.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        first, stop = first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])
        most = &scratch[threadid(), 0]
        for i in range(first, stop):
            most[rows[i]] = max(most[rows[i]], counts[i])
        for i in range(first, stop):
            out[i] = counts[i] == most[rows[i]]
            most[rows[i]] = 0 if out[i] else most[rows[i]]
    return found


def temper(const int32_t[::1] columns, const int64_t[::1] counts, int n_roots, double[::1] votes):
    """Make each vote vote^(1 - p) share^p, of the cell's share of its column; p is 2^-n_roots."""
    cdef Py_ssize_t i, _, n = columns.shape[0]
    cdef double[::1] ratios = empty(n)
    cdef double[::1] totals = zeros(columns[n - 1] + 1 if n else 0)
    for i in range(n):
        totals[columns[i]] += counts[i]
    for i in range(n):
        ratios[i] = counts[i] / (totals[columns[i]] * votes[i])
    # Roots, unlike powers, are rounded alike on every CPU.
    for _ in range(n_roots):
        for i in range(n):
            ratios[i] = sqrt(ratios[i])
    for i in range(n):
        votes[i] *= ratios[i]


def silence_minor(
    const int32_t[::1] columns, const int64_t[::1] counts, int64_t one_in, double[::1] votes
):
    """Zero the votes of the cells that hold less than one in so many of their column's samples."""
    cdef Py_ssize_t i, j, first = 0, n = columns.shape[0]
    cdef int64_t total = 0
    for i in range(n):
        total += counts[i]
        if i + 1 == n or columns[i + 1] != columns[i]:
            for j in range(first, i + 1 if total > one_in else 0):
                votes[j] = votes[j] if counts[j] * one_in >= total else 0
            first, total = i + 1, 0


def modes(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, int n_threads,
):
    """Return places[member, cluster]: its largest cell, the first of equals, or -1."""
    found = np.full((starts.shape[0] - 1, k), -1, INT64)
    cdef int64_t[:, ::1] places = found
    cdef Py_ssize_t i, j
    for j in prange(places.shape[0], nogil=True, num_threads=n_threads):
        for i in range(first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])):
            if places[j, rows[i]] < 0 or counts[i] > counts[places[j, rows[i]]]:
                places[j, rows[i]] = i
    return found


def agreement(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int32_t[::1] vote_rows, const int32_t[::1] vote_columns, const double[::1] votes,
    const int64_t[::1] starts, const double[::1] weights, int n_threads,
):
    """The weighted mean of the votes that the samples' labels give to their own clusters."""
    cdef Py_ssize_t i, j, vote
    cdef double[:, ::1] sums = empty((weights.shape[0], 2))
    cdef double total, agreeing
    for j in prange(weights.shape[0], nogil=True, num_threads=n_threads):
        vote, total, agreeing = first_cell(vote_columns, starts[j]), 0, 0
        for i in range(first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])):
            total = total + counts[i]
            while vote < votes.shape[0] and (
                place_of(vote_rows[vote], vote_columns[vote]) <= place_of(rows[i], columns[i])
            ):
                if vote_columns[vote] == columns[i] and vote_rows[vote] == rows[i]:
                    agreeing = agreeing + counts[i] * votes[vote]
                vote = vote + 1
        sums[j, 0], sums[j, 1] = total, agreeing
    total = agreeing = 0
    for j in range(weights.shape[0]):
        total += weights[j] * sums[j, 0]
        agreeing += weights[j] * sums[j, 1]
    return agreeing / total if total else 0.0


def widest_changes(
    const int32_t[::1] rows_a, const int32_t[::1] columns_a, const double[::1] votes_a,
    const int32_t[::1] rows_b, const int32_t[::1] columns_b, const double[::1] votes_b,
    const int64_t[::1] owners, double[::1] out,
):
    """Raise out[member] to the most that one of its labels' votes rose, plus the most they fell."""
    cdef Py_ssize_t a = 0, b = 0, column = -1, n_a = rows_a.shape[0], n_b = rows_b.shape[0]
    cdef int64_t place_a, place_b, place
    cdef double change, rise = 0, fall = 0
    while a < n_a or b < n_b:
        place_a = place_of(rows_a[a], columns_a[a]) if a < n_a else INT64_MAX
        place_b = place_of(rows_b[b], columns_b[b]) if b < n_b else INT64_MAX
        place, change = min(place_a, place_b), 0
        if place >> 32 != column:
            column, rise, fall = place >> 32, 0, 0
        if place_a == place:
            change -= votes_a[a]
            a += 1
        if place_b == place:
            change += votes_b[b]
            b += 1
        rise, fall = max(rise, change), max(fall, -change)
        out[owners[column]] = max(out[owners[column]], rise + fall)
