"""Compare rows in pairs, a tile of rows at a time, from codes held one member a row.

A pair's similarity is the weight of the base clusters that hold both rows, over the weight of the
members that label both. `weights` has one entry a slot, with a member's own weight in its slot 0.
Each lane sums in member order, so every CPU gives the same bits.
"""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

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


cdef inline void compare(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t size, weight_t* together, weight_t* both,
) noexcept nogil:
    cdef const code_t* column
    cdef code_t code
    cdef weight_t weight, total = 0
    cdef Py_ssize_t i, j
    memset(together, 0, size * sizeof(weight_t))
    memset(both, 0, size * sizeof(weight_t))
    for j in range(rows.m):
        code = columns[j * rows.n + row]
        if code == 0:
            continue
        column = columns + j * rows.n + start
        weight = weights[rows.offsets[j] + code]
        for i in range(size):
            together[i] += weight if column[i] == code else 0
        weight = weights[rows.offsets[j]]
        total += weight
        if rows.has_missing:
            for i in range(size):
                both[i] += weight if column[i] != 0 else 0
    if not rows.has_missing:
        for i in range(size):
            both[i] = total


cdef void add_similarity(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t stop, double amount, double* out,
) noexcept nogil:
    cdef weight_t together[TILE]
    cdef weight_t both[TILE]
    cdef Py_ssize_t i, size
    cdef double ratio
    while start < stop:
        size = min(stop - start, <Py_ssize_t>TILE)
        compare(rows, columns, weights, row, start, size, &together[0], &both[0])
        if rows.has_missing:
            for i in range(size):
                ratio = together[i] / (<double>both[i] if both[i] != 0 else 1.0)
                out[start + i] += amount * ratio
        else:
            ratio = <double>both[0]
            for i in range(size):
                out[start + i] += amount * (together[i] / ratio)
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


def spread_seeds(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const double[::1] mass, const double[::1] draws, int32_t first,
    double[::1] distance, double[::1] scratch, int32_t[::1] nearest,
):
    """Draw seed rows far from those before, one a draw, and note each row's nearest seed.

    A row's chance is its mass times the fourth power of `distance`, which starts above 1.
    Seeds are numbered from `first`. Return how many were drawn: fewer once all distances are 0.
    """
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t i, row = 0
    cdef int32_t seed, drawn = 0
    cdef double gap, total
    cdef double* away = &distance[0]
    cdef double* work = &scratch[0]
    cdef int32_t* owner = &nearest[0]
    with nogil:
        for seed in range(first, first + <int32_t>draws.shape[0]):
            for i in range(rows.n):
                gap = away[i] * away[i]
                work[i] = mass[i] * gap * gap
            total = 0
            for i in range(rows.n):
                total += work[i]
                work[i] = total
            if total == 0:
                break
            total *= draws[drawn]
            row = 0
            while row < rows.n - 1 and work[row] <= total:
                row += 1
            memset(work, 0, rows.n * sizeof(double))
            add_similarity(&rows, &columns[0, 0], &weights[0], row, 0, rows.n, 1, work)
            for i in range(rows.n):
                gap = 1 - work[i]
                owner[i] = seed if gap < away[i] else owner[i]
                away[i] = gap if gap < away[i] else away[i]
            owner[row], away[row] = seed, 0
            drawn += 1
    return drawn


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
    for row in range(first, min(last, stop - 1)):
        start = max(row + 1, tile * TILE)
        size = stop - start
        compare(rows, columns, weights, row, start, size, &together[0], &both[0])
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
