"""Pick each sample's best cluster from the few that its labels vote for.

It gives the very scores of `dense_votes`, and is faster where most of the vote table is 0.
"""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

import numpy as np

from codes cimport ceil_div, code_t, first_cell
from votes cimport whole_vote

cdef enum:
    BLOCK = 512

cdef object empty = np.empty, INT32 = np.dtype(np.int32)


cdef struct Lists:
    const int64_t* offsets
    const int32_t* spans
    const int32_t* entries
    const int32_t* floors
    const int32_t* base
    Py_ssize_t m
    int32_t k
    int32_t mark
    int32_t unvoted


cdef Lists lists_of(
    const int64_t[::1] offsets, const int32_t[:, ::1] spans, const int32_t[:, ::1] entries,
    const int32_t[:, ::1] floors, const int32_t[::1] base,
) noexcept:
    cdef Lists lists = Lists(
        &offsets[0], &spans[0, 0], &entries[0, 0], NULL, &base[0], offsets.shape[0] - 1,
        base.shape[0], 0, 0,
    )
    if floors.shape[0]:
        lists.floors = &floors[0, 0]
    return lists


def usual_length(const int32_t[::1] columns):
    """About the mean number of cells in a cell's column."""
    cdef Py_ssize_t probe, n_probes = 0, total = 0, n = columns.shape[0]
    while (probe := n_probes * (n // 32 + 1)) < n:
        total += first_cell(columns, columns[probe] + 1) - first_cell(columns, columns[probe])
        n_probes += 1
    return total / <double>max(n_probes, 1)


def pack(
    const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] votes,
    const double[:, ::1] floors, const double[::1] weights, const int64_t[::1] owners,
    const int64_t[::1] slots, double scale, const int32_t[::1] bias, Py_ssize_t n_slots,
):
    """Return spans[slot], a range of entries or else -1; the entries, each a vote's cluster and
    score; the floors as scores; and the base, which is the bias plus all floors.
    """
    cdef Py_ssize_t base, j, c, i = 0, at = 0, k = bias.shape[0]
    found = (
        empty((n_slots, 2), INT32), empty((rows.shape[0] + 1, 2), INT32),
        empty((0 if floors is None else weights.shape[0], k), INT32), empty(k, INT32),
    )
    cdef int32_t[:, ::1] spans = found[0], entries = found[1], whole_floors = found[2]
    cdef int32_t[::1] least = found[3]
    with nogil:
        memset(&spans[0, 0], 255, 2 * n_slots * sizeof(int32_t))
        for base in range(slots.shape[0]):
            spans[slots[base], 0] = at
            while i < rows.shape[0] and columns[i] == base:
                entries[at, 0] = rows[i]
                entries[at, 1] = whole_vote(votes[i], scale, weights[owners[base]])
                i, at = i + 1, at + (entries[at, 1] != 0)
            spans[slots[base], 1] = at
        for c in range(k):
            least[c] = bias[c]
        for j in range(whole_floors.shape[0]):
            for c in range(k):
                whole_floors[j, c] = whole_vote(floors[j, c], scale, weights[j])
                least[c] += whole_floors[j, c]
    return found


cdef inline int32_t score_row(
    const Lists* lists, const code_t* row, int32_t* scores
) noexcept nogil:
    """Write each cluster's score but for the marks, and return those."""
    cdef Py_ssize_t j, entry
    cdef int32_t c, marks = 0, k = lists.k
    cdef const int32_t* span
    cdef const int32_t* entries = lists.entries
    memcpy(scores, lists.base, k * sizeof(int32_t))
    for j in range(lists.m):
        span = lists.spans + 2 * (lists.offsets[j] + row[j])
        if span[0] >= 0:
            marks += lists.mark
            for entry in range(span[0], span[1]):
                scores[entries[2 * entry]] += entries[2 * entry + 1]
        elif lists.floors:
            for c in range(k):
                scores[c] -= lists.floors[j * k + c]
    return marks


cdef void best_block(
    const Lists* lists, const code_t* codes, Py_ssize_t n, int32_t* scores, int32_t* labels,
    int32_t* margins, int32_t* tops,
) noexcept nogil:
    cdef Py_ssize_t i
    cdef int32_t c, place, top, best, second, marks, k = lists.k
    for i in range(n):
        marks = score_row(lists, codes + i * lists.m, scores)
        top = best = second = 0
        for c in range(k):
            top = max(top, scores[c])
        for c in range(k):
            # Counted from the end, so that the first of equals is a maximum too.
            place = k - c
            place = place if scores[c] == top else 0
            best = max(best, place)
        best = k - best
        labels[i] = best if top + marks > lists.unvoted else -1
        if margins:
            scores[best] = 0
            for c in range(k):
                second = max(second, scores[c])
            margins[i] = top - second
        if tops:
            tops[i] = top + marks


def best_clusters(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, ::1] spans,
    const int32_t[:, ::1] entries, const int32_t[:, ::1] floors, const int32_t[::1] base,
    int32_t mark, int32_t unvoted, int32_t[::1] labels, int32_t[::1] margins, int32_t[::1] tops,
    int32_t[:, :] scratch,
):
    """As in `dense_votes`. `base` is the bias plus all floors, and `unvoted` the highest bias."""
    cdef Lists lists = lists_of(offsets, spans, entries, floors, base)
    lists.mark, lists.unvoted = mark, unvoted
    cdef bint has_margins = margins is not None, has_tops = tops is not None
    cdef Py_ssize_t block, start, n = codes.shape[0]
    cdef int n_threads = scratch.shape[0]
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        best_block(
            &lists, &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), &scratch[threadid(), 0],
            &labels[start], &margins[start] if has_margins else NULL,
            &tops[start] if has_tops else NULL,
        )


def scores(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, ::1] spans,
    const int32_t[:, ::1] entries, const int32_t[:, ::1] floors, const int32_t[::1] base,
    int32_t[:, ::1] out,
):
    """Write out[row, cluster], without marks."""
    cdef Lists lists = lists_of(offsets, spans, entries, floors, base)
    cdef Py_ssize_t i
    with nogil:
        for i in range(codes.shape[0]):
            score_row(&lists, &codes[i, 0], &out[i, 0])
