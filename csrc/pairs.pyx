"""Compare rows in pairs, a tile of rows at a time, from codes held one member a row.

A pair's similarity is the weight of the base clusters that hold both rows, over the weight of the
members that label both. `weights` has one entry a slot, with a member's own weight in its slot 0.
Each lane sums in member order, so every CPU gives the same bits.
"""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

import numpy as np

from codes cimport ceil_div, code_t

# Small integer weights go through four times as many lanes.
ctypedef fused weight_t:
    uint16_t
    double

cdef enum:
    TILE = 1024


cdef struct Rows:
    const int64_t* offsets
    Py_ssize_t m
    Py_ssize_t n
    bint has_missing


cdef inline weight_t compare(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t size, weight_t* together, weight_t* both,
) noexcept nogil:
    """Return the weight of the row's members. Without missing labels `both` is that, and unset."""
    cdef const code_t* column[4]
    cdef code_t code[4]
    cdef weight_t weight[4]
    cdef weight_t own[4]
    cdef weight_t value, total = 0
    cdef Py_ssize_t i, j, lane, first = 0
    memset(together, 0, size * sizeof(weight_t))
    if rows.has_missing:
        memset(both, 0, size * sizeof(weight_t))
    # Four members a pass; one that is missing, or past the last, has weight 0.
    while first < rows.m:
        for lane in range(4):
            j = min(first + lane, rows.m - 1)
            column[lane] = columns + j * rows.n + start
            code[lane] = columns[j * rows.n + row] if j == first + lane else 0
            weight[lane] = weights[rows.offsets[j] + code[lane]] if code[lane] else 0
            own[lane] = weights[rows.offsets[j]] if code[lane] else 0
            total += own[lane]
        for i in range(size):
            value = together[i]
            for lane in range(4):
                value += weight[lane] if column[lane][i] == code[lane] else 0
            together[i] = value
        for i in range(size if rows.has_missing else 0):
            value = both[i]
            for lane in range(4):
                value += own[lane] if column[lane][i] != 0 else 0
            both[i] = value
        first += 4
    return total


cdef void add_similarity(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t stop, double amount, double* out,
) noexcept nogil:
    cdef weight_t together[TILE]
    cdef weight_t both[TILE]
    cdef Py_ssize_t i, size
    cdef double ratio, total
    while start < stop:
        size = min(stop - start, <Py_ssize_t>TILE)
        total = compare(rows, columns, weights, row, start, size, &together[0], &both[0])
        if rows.has_missing:
            for i in range(size):
                ratio = together[i] / (<double>both[i] if both[i] != 0 else 1.0)
                out[start + i] += amount * ratio
        else:
            for i in range(size):
                out[start + i] += amount * (together[i] / total)
        start += size


def similarities(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const int64_t[::1] chosen, double[:, ::1] out, int n_threads,
):
    """Add to out[i] the similarity of row chosen[i] to each row; 0 if no member labels both."""
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t i
    for i in prange(chosen.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        add_similarity(&rows, &columns[0, 0], &weights[0], chosen[i], 0, rows.n, 1, &out[i, 0])


def group_similarities(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const int64_t[::1] bounds, const double[::1] shares,
    Py_ssize_t first, Py_ssize_t last, double[:, ::1] scratch, float[:, ::1] out,
):
    """Write the mean similarity of groups first:last to themselves and to all later groups.

    Group g is rows bounds[g]:bounds[g + 1], whose `shares` sum to 1.
    """
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t group, other, i
    cdef int n_threads = scratch.shape[0]
    cdef double* sums
    cdef double total
    for group in prange(first, last, nogil=True, num_threads=n_threads, schedule="dynamic"):
        sums = &scratch[threadid(), 0]
        memset(sums + bounds[group], 0, (rows.n - bounds[group]) * sizeof(double))
        for i in range(bounds[group], bounds[group + 1]):
            add_similarity(
                &rows, &columns[0, 0], &weights[0], i, bounds[group], rows.n, shares[i], sums
            )
        for other in range(group, out.shape[0]):
            total = 0
            for i in range(bounds[other], bounds[other + 1]):
                total = total + sums[i] * shares[i]
            out[group, other] = <float>total


cdef float approach(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, int32_t seed, const float* mass, float* away, int32_t* nearest,
) noexcept nogil:
    """Offer a tile's rows a new seed. Return the sum of their chances to be the next."""
    cdef weight_t together[TILE]
    cdef weight_t both[TILE]
    cdef float gaps[TILE]
    cdef float sums[16]
    cdef Py_ssize_t i, lane, size = min(rows.n - start, <Py_ssize_t>TILE)
    cdef weight_t total = compare(rows, columns, weights, row, start, size, &together[0], &both[0])
    cdef float gap, whole, unit = 1 / <float>total
    if rows.has_missing:
        for i in range(size):
            whole = <float>both[i]
            gap = <float>(both[i] - together[i]) / (whole if whole > 0 else <float>1)
            gaps[i] = gap if whole > 0 else <float>1
    else:
        for i in range(size):
            gaps[i] = <float>(total - together[i]) * unit
    for i in range(size):
        nearest[i] = seed if gaps[i] < away[i] else nearest[i]
        away[i] = gap = min(gaps[i], away[i])
        gaps[i] = chance_of(mass[i], gap)
    for i in range(size, 16 * ceil_div(size, 16)):
        gaps[i] = 0
    memset(sums, 0, sizeof(sums))
    for i in range(ceil_div(size, 16)):
        for lane in range(16):
            sums[lane] += gaps[16 * i + lane]
    for lane in range(1, 16):
        sums[0] += sums[lane]
    return sums[0]


cdef inline float chance_of(float mass, float distance) noexcept nogil:
    return mass * ((distance * distance) * (distance * distance))


cdef inline Py_ssize_t draw_row(
    double draw, const double* by_tile, const float* mass, const float* away, Py_ssize_t n
) noexcept nogil:
    """Return a row by its chance, or -1 if none has any."""
    cdef Py_ssize_t i, tile = -1, row = -1
    cdef double total = 0, left = 0
    for i in range(ceil_div(n, TILE)):
        total += by_tile[i]
    total *= draw
    for i in range(ceil_div(n, TILE)):
        if by_tile[i] > 0 and total >= 0:
            tile, left = i, total
            total -= by_tile[i]
    for i in range(max(tile, 0) * TILE, min(n, (tile + 1) * TILE)):
        if chance_of(mass[i], away[i]) > 0:
            row = i
            left -= chance_of(mass[i], away[i])
            if left < 0:
                break
    return row


def spread_seeds(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const float[::1] mass, const double[::1] draws, int32_t[::1] nearest,
):
    """Draw seed rows far from those before, one a draw, and note each row's nearest seed.

    A row's chance is its mass times the fourth power of its distance to the nearest.
    Return how many were drawn: fewer once all distances are 0.
    """
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t i, row, start, seed
    cdef float[::1] away = np.empty(rows.n, np.float32)
    cdef double[::1] by_tile = np.zeros(ceil_div(rows.n, TILE))
    for i in range(rows.n):
        away[i] = 2
        by_tile[i // TILE] += chance_of(mass[i], 2)
    for seed in range(draws.shape[0]):
        row = draw_row(draws[seed], &by_tile[0], &mass[0], &away[0], rows.n)
        if row < 0:
            return seed
        nearest[row], away[row] = seed, 0
        with nogil:
            for i in range(by_tile.shape[0]):
                start = i * TILE
                by_tile[i] = approach(
                    &rows, &columns[0, 0], &weights[0], row, start, seed, &mass[start],
                    &away[start], &nearest[start],
                )
        PyErr_CheckSignals()
    return draws.shape[0]


cdef void tally_tile(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t tile,
    Py_ssize_t first, Py_ssize_t last, const int64_t* repeats, Py_ssize_t steps, int64_t* histogram,
) noexcept nogil:
    cdef weight_t together[TILE]
    cdef weight_t both[TILE]
    cdef int32_t bins[TILE]
    cdef Py_ssize_t i, row, start, size, stop = min(rows.n, (tile + 1) * TILE)
    cdef int32_t whole, unknown = 2 * steps + 1
    cdef int64_t amount
    cdef double place
    cdef weight_t total
    for row in range(first, min(last, stop - 1)):
        start = max(row + 1, tile * TILE)
        size = stop - start
        total = compare(rows, columns, weights, row, start, size, &together[0], &both[0])
        for i in range(0 if rows.has_missing else size):
            both[i] = total
        for i in range(size):
            place = <double>together[i] * steps / (<double>both[i] if both[i] != 0 else 1.0)
            whole = <int32_t>(place + 1e-9)
            bins[i] = 2 * whole + (place - whole > 1e-9) if both[i] != 0 else unknown
        amount = repeats[row]
        for i in range(size):
            histogram[bins[i]] += amount * repeats[start + i]


def tally_pairs(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const int64_t[::1] repeats, Py_ssize_t first, Py_ssize_t last,
    int64_t[:, ::1] histogram,
):
    """Tally the pairs of different rows whose earlier row is in first:last.

    With 2 * steps + 2 bins a thread: bin 2 s is similarity s / steps exactly, bin 2 s + 1 is
    between that and the next step, and the last bin is for pairs that no member labels.
    """
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t tile, steps = histogram.shape[1] // 2 - 1
    cdef int n_threads = histogram.shape[0]
    cdef Py_ssize_t n_tiles = ceil_div(rows.n, TILE)
    for tile in prange(n_tiles, nogil=True, num_threads=n_threads, schedule="dynamic"):
        tally_tile(
            &rows, &columns[0, 0], &weights[0], tile, first, last, &repeats[0], steps,
            &histogram[threadid(), 0],
        )
