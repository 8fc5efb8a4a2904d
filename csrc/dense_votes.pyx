"""Score every sample against a vote table, and pick its best cluster.

Scores are integers, so that no order of summation changes them. The table is cut into panels of
16 clusters, table[panel, slot, lane]. A score's low four bits hold 15 - lane, so that one maximum
gives both the best score and the first cluster that has it.
"""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from codes cimport ceil_div, code_t
from votes cimport whole_vote


cdef extern from "lanes.h" nogil:
    ctypedef struct lanes:
        pass
    void lanes_load(lanes* total, const int32_t* source)
    void lanes_add(lanes* total, const int32_t* source)
    void lanes_store(const lanes* total, int32_t* target)
    void lanes_clear(lanes* total, int32_t value)
    int32_t lanes_max(const lanes* total)

cdef enum:
    LANES = 16
    BLOCK = 2048


def items_to_alignment(const int32_t[::1] buffer):
    """The index of the first item on a 64-byte boundary."""
    return (LANES - <size_t>&buffer[0] // 4 % LANES) % LANES


def pack(
    const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] votes,
    const double[:, ::1] floors, const double[::1] weights, const int64_t[::1] owners,
    const int64_t[::1] slots, double scale, const int32_t[::1] bias, int32_t mark,
    int32_t[:, :, ::1] table,
):
    """Fill the zeroed table from the votes' cells; the last slot takes the bias.

    Each vote also adds `mark` to every cluster, so that a sample without votes can be told.
    """
    cdef Py_ssize_t panel, base, lane, i, owner, k = bias.shape[0], last = table.shape[1] - 1
    cdef int32_t least[LANES]
    cdef bint has_floors = floors is not None
    cdef lanes shared
    with nogil:
        for panel in range(table.shape[0]):
            owner = -1
            memset(least, 0, sizeof(least))
            for base in range(slots.shape[0]):
                if owners[base] != owner:
                    owner = owners[base]
                    for lane in range(min(k - panel * LANES, <Py_ssize_t>LANES)):
                        least[lane] = LANES * mark
                        if has_floors:
                            least[lane] += LANES * whole_vote(
                                floors[owner, panel * LANES + lane], scale, weights[owner]
                            )
                    lanes_load(&shared, least)
                lanes_store(&shared, &table[panel, slots[base], 0])
        for i in range(rows.shape[0]):
            # A block's absent base clusters share a slot that no row reads.
            if slots[columns[i]] != last - 1:
                table[rows[i] // LANES, slots[columns[i]], rows[i] % LANES] += LANES * whole_vote(
                    votes[i], scale, weights[owners[columns[i]]]
                )
        for i in range(k):
            table[i // LANES, last, i % LANES] = LANES * bias[i] + LANES - 1 - i % LANES


cdef inline void score_row(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, const int32_t* panel,
    const int32_t* bias, lanes* total,
) noexcept nogil:
    cdef Py_ssize_t j
    lanes_load(total, bias)
    for j in range(m):
        lanes_add(total, panel + (offsets[j] + row[j]) * LANES)


cdef inline void note_top(
    lanes* total, Py_ssize_t i, int32_t* tops, int32_t* seconds
) noexcept nogil:
    tops[i] = lanes_max(total)
    if seconds:
        lanes_clear(total, tops[i])
        seconds[i] = lanes_max(total)


cdef inline void panel_maxima(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const int32_t* panel,
    const int32_t* bias, int32_t* tops, int32_t* seconds,
) noexcept nogil:
    cdef lanes first, second, third, fourth
    cdef const int32_t* member
    cdef const code_t* row
    cdef Py_ssize_t j, i = 0
    # Four rows at once: their additions overlap, and share the member's address.
    while i + 4 <= n:
        row = codes + i * m
        lanes_load(&first, bias)
        lanes_load(&second, bias)
        lanes_load(&third, bias)
        lanes_load(&fourth, bias)
        for j in range(m):
            member = panel + offsets[j] * LANES
            lanes_add(&first, member + <Py_ssize_t>row[j] * LANES)
            lanes_add(&second, member + <Py_ssize_t>row[j + m] * LANES)
            lanes_add(&third, member + <Py_ssize_t>row[j + 2 * m] * LANES)
            lanes_add(&fourth, member + <Py_ssize_t>row[j + 3 * m] * LANES)
        note_top(&first, i, tops, seconds)
        note_top(&second, i + 1, tops, seconds)
        note_top(&third, i + 2, tops, seconds)
        note_top(&fourth, i + 3, tops, seconds)
        i += 4
    for i in range(i, n):
        score_row(codes + i * m, m, offsets, panel, bias, &first)
        note_top(&first, i, tops, seconds)


cdef void best_block(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const int32_t* table,
    Py_ssize_t n_panels, Py_ssize_t n_slots, int32_t* labels, int32_t* margins, int32_t* tops,
) noexcept nogil:
    cdef int32_t maxima[BLOCK]
    cdef int32_t seconds[BLOCK]
    cdef int32_t best[BLOCK]
    cdef int32_t rival[BLOCK]
    # Not `labels` itself: reading a fresh page before writing it faults twice, on all cores.
    cdef int32_t chosen[BLOCK]
    cdef const int32_t* panel
    cdef const int32_t* bias
    cdef int32_t score, last_cluster, unvoted = 0
    cdef Py_ssize_t i, p
    cdef lanes biases
    for i in range(n):
        best[i] = rival[i] = chosen[i] = -1
    for p in range(n_panels):
        panel = table + p * n_slots * LANES
        bias = panel + (n_slots - 1) * LANES
        lanes_load(&biases, bias)
        unvoted = max(unvoted, lanes_max(&biases) >> 4)
        if margins:
            panel_maxima(codes, n, m, offsets, panel, bias, maxima, seconds)
            for i in range(n):
                rival[i] = max(rival[i], seconds[i] >> 4, min(best[i], maxima[i] >> 4))
        else:
            panel_maxima(codes, n, m, offsets, panel, bias, maxima, NULL)
        last_cluster = p * LANES + LANES - 1
        for i in range(n):
            score = maxima[i] >> 4
            chosen[i] = last_cluster - (maxima[i] & 15) if score > best[i] else chosen[i]
            best[i] = max(best[i], score)
    for i in range(n):
        labels[i] = chosen[i] if best[i] > unvoted else -1
    for i in range(n if margins else 0):
        margins[i] = best[i] - rival[i]
    for i in range(n if tops else 0):
        tops[i] = best[i]


def best_clusters(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, :, ::1] table,
    int32_t[::1] labels, int32_t[::1] margins, int32_t[::1] tops, int n_threads,
):
    """Write each row's best cluster, the first of equals, or -1 if it has no vote.

    If given, `tops` gets the best score, and `margins` that less the second best.
    """
    cdef bint has_margins = margins is not None, has_tops = tops is not None
    cdef Py_ssize_t block, start, n = codes.shape[0]
    cdef Py_ssize_t step = max(4, min(<Py_ssize_t>BLOCK, ceil_div(n, n_threads)))
    for block in prange(ceil_div(n, step), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * step
        best_block(
            &codes[start, 0], min(step, n - start), codes.shape[1], &offsets[0],
            &table[0, 0, 0], table.shape[0], table.shape[1], &labels[start],
            &margins[start] if has_margins else NULL, &tops[start] if has_tops else NULL,
        )


cdef void row_scores(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, const int32_t* table,
    Py_ssize_t n_panels, Py_ssize_t n_slots, int32_t* out,
) noexcept nogil:
    cdef Py_ssize_t p
    cdef const int32_t* panel
    cdef lanes total
    for p in range(n_panels):
        panel = table + p * n_slots * LANES
        score_row(row, m, offsets, panel, panel + (n_slots - 1) * LANES, &total)
        lanes_store(&total, out + p * LANES)
    for p in range(n_panels * LANES):
        out[p] >>= 4


def scores(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, :, ::1] table,
    int32_t[:, ::1] out,
):
    """Write out[row, cluster], padded to whole panels."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(codes.shape[0]):
            row_scores(
                &codes[i, 0], codes.shape[1], &offsets[0], &table[0, 0, 0], table.shape[0],
                table.shape[1], &out[i, 0],
            )
