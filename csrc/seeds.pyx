"""Draw seed rows that lie far apart, and group all rows round them."""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

import numpy as np

from codes cimport ceil_div, code_t, hashed
from compare cimport TILE, Rows, compare, weight_t

cdef object empty = np.empty, zeros = np.zeros
cdef object FLOAT = np.dtype(np.float32), INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)


cdef float approach(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t size, int32_t seed, const float* mass, float* away,
    int32_t* nearest,
) noexcept nogil:
    """Offer up to a tile of rows a new seed. Return the sum of their chances to be the next."""
    cdef weight_t together[TILE]
    cdef weight_t both[TILE]
    cdef float gaps[TILE]
    cdef float sums[16]
    cdef Py_ssize_t i, lane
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


cdef inline float offer(
    const Rows* rows, const code_t* columns, const weight_t* weights, const int64_t* seeds,
    Py_ssize_t n_new, Py_ssize_t n_before, Py_ssize_t start, const float* mass, float* away,
    int32_t* nearest,
) noexcept nogil:
    """`approach` the tile from `start` with each new seed."""
    cdef Py_ssize_t i, size = min(rows.n - start, <Py_ssize_t>TILE)
    cdef float total = 0
    for i in range(n_new):
        total = approach(
            rows, columns, weights, seeds[i], start, size, n_before + i, mass + start, away + start,
            nearest + start,
        )
    return total


cdef struct Index:
    # A slot's rows are rows[bounds[slot]:bounds[slot + 1]].
    const int64_t* bounds
    const int32_t* rows
    # Scratch: the rows met, and the weight that joins each to the seed, or 0.
    int32_t* met
    float* together


def list_rows(const code_t[:, ::1] columns, const int64_t[::1] offsets, const int64_t[::1] bounds):
    """Return the rows of each slot in turn, given where each slot's begin."""
    cdef Py_ssize_t i, j
    found = empty(columns.shape[0] * columns.shape[1], INT32)
    cdef int64_t[::1] at = np.array(bounds)
    cdef int32_t[::1] rows = found
    for j in range(columns.shape[0]):
        for i in range(columns.shape[1]):
            rows[at[offsets[j] + columns[j, i]]] = i
            at[offsets[j] + columns[j, i]] += 1
    return found


cdef void offer_to_sharers(
    const Rows* rows, const code_t* columns, const weight_t* weights, const Index* index,
    Py_ssize_t row, int32_t seed, const float* mass, float* away, int32_t* nearest, double* by_tile,
) noexcept nogil:
    """`approach` only the rows that share a label with the seed: all others are farthest."""
    cdef Py_ssize_t i, j, slot, other, n_met = 0
    cdef float total = 0, before
    for j in range(rows.m):
        slot = rows.offsets[j] + columns[j * rows.n + row]
        if slot != rows.offsets[j] and <float>weights[slot] > 0:
            total += weights[rows.offsets[j]]
            for i in range(index.bounds[slot], index.bounds[slot + 1]):
                index.met[n_met] = other = index.rows[i]
                n_met += index.together[other] == 0
                index.together[other] += weights[slot]
    for i in range(n_met):
        other = index.met[i]
        if rows.has_missing or 1 - index.together[other] / total < away[other] - 1e-6:
            before = chance_of(mass[other], away[other])
            by_tile[other // TILE] += <double>approach(
                rows, columns, weights, row, other, 1, seed, mass + other, away + other,
                nearest + other,
            ) - before
        index.together[other] = 0


cdef inline float chance_of(float mass, float distance) noexcept nogil:
    return mass * ((distance * distance) * (distance * distance))


cdef inline Py_ssize_t draw_row(
    double draw, const double* by_tile, const float* mass, const float* away, Py_ssize_t n
) noexcept nogil:
    """Return a row by its chance, or -1 if none has any."""
    cdef Py_ssize_t i, start, stop, tile = -1, row = -1
    cdef double total = 0, left = 0
    cdef float chances[32]
    for i in range(ceil_div(n, TILE)):
        total += by_tile[i]
    total *= draw
    for i in range(ceil_div(n, TILE)):
        if by_tile[i] > 0 and total >= 0:
            tile, left = i, total
            total -= by_tile[i]
    start, stop = max(tile, 0) * TILE, min(n, (tile + 1) * TILE)
    # Whole runs are skipped first: a sum in halves goes through the vector lanes.
    while start + 32 < stop:
        for i in range(32):
            chances[i] = chance_of(mass[start + i], away[start + i])
        for i in range(16):
            chances[i] += chances[i + 16]
        for i in range(8):
            chances[i] += chances[i + 8]
        for i in range(4):
            chances[i] += chances[i + 4]
        total = (chances[0] + chances[2]) + (chances[1] + chances[3])
        # With room for rounding, so that some row with a chance is always left.
        if left - total <= 1e-4 * by_tile[tile]:
            break
        left, start = left - total, start + 32
    for i in range(start, stop):
        if chance_of(mass[i], away[i]) > 0:
            row = i
            left -= chance_of(mass[i], away[i])
            if left < 0:
                break
    return row


cdef inline double uniform(uint64_t* state) noexcept nogil:
    state[0] += 1
    return (hashed(state[0]) >> 11) / 9007199254740992.0


def spread_seeds(
    const code_t[:, ::1] columns, const int64_t[::1] offsets, const weight_t[::1] weights,
    bint has_missing, const float[::1] mass, const double[::1] draws, int32_t[::1] nearest,
    Py_ssize_t most=0, Py_ssize_t batch=1, int n_threads=1,
    const int64_t[::1] bounds=None, const int32_t[::1] listed=None,
):
    """Draw seed rows far from those before, one a draw, and note each row's nearest seed.

    A row's chance is its mass times the fourth power of its distance to the nearest.
    Then, up to `most` seeds in all, any row that shares no label with a seed becomes one.
    Return how many there are: fewer than the draws once all distances are 0.

    The rows are offered up to `batch` seeds at a time. A row that is drawn meanwhile is kept in so
    far as those leave it its chance, so the seeds have the same distribution. Given the `bounds`
    and rows of `list_rows`, and a batch of one, a seed is offered only to rows that share a label.
    """
    cdef Rows rows = Rows(&offsets[0], columns.shape[0], columns.shape[1], has_missing)
    cdef Py_ssize_t i, row, tile, n_new, n_seeds = 0, apart = 0, n_draws = draws.shape[0]
    cdef float[::1] away = empty(rows.n, FLOAT)
    cdef double[::1] by_tile = zeros(ceil_div(rows.n, TILE))
    cdef int64_t[::1] new = zeros(batch, INT64)
    cdef uint64_t state = <uint64_t>(draws[0] * 9007199254740992.0) if n_draws else 0
    cdef float gap, chance = 0
    cdef int32_t unused = 0
    cdef bint by_index = False, has_index = bounds is not None
    cdef int32_t[::1] met = empty(1 + has_index * rows.n, INT32)
    cdef float[::1] together = zeros(1 + has_index * rows.n, FLOAT)
    cdef Index index = Index(NULL, NULL, &met[0], &together[0])
    if has_index:
        index.bounds, index.rows = &bounds[0], &listed[0]
    for i in range(rows.n):
        away[i] = 2
        by_tile[i // TILE] += chance_of(mass[i], 2)
    while n_seeds < max(n_draws, most):
        row = new[0]
        if n_seeds < n_draws:
            new[0] = draw_row(draws[n_seeds], &by_tile[0], &mass[0], &away[0], rows.n)
        else:
            while apart < rows.n and away[apart] < 1 - 1e-6:
                apart += 1
            new[0] = apart if apart < rows.n else -1
        if new[0] >= 0:
            by_index = has_index and n_seeds > 0
        elif by_index:
            # Sums that are kept up by differences drift; to offer the last seed again renews them.
            new[0], n_seeds, by_index = row, n_seeds - 1, False
        else:
            break
        n_new = 1
        # The first seeds change the chances so much that most rows would be turned down.
        for _ in range(min(batch, n_seeds // 4, n_draws - n_seeds) - 1):
            row = draw_row(uniform(&state), &by_tile[0], &mass[0], &away[0], rows.n)
            gap = away[row]
            for i in range(n_new):
                chance = approach(
                    &rows, &columns[0, 0], &weights[0], new[i], row, 1, 0, &mass[row], &gap, &unused
                )
            new[n_new] = row
            n_new += uniform(&state) * chance_of(mass[row], away[row]) < chance
        for i in range(n_new):
            by_tile[new[i] // TILE] -= chance_of(mass[new[i]], away[new[i]])
            nearest[new[i]], away[new[i]] = n_seeds + i, 0
        if by_index:
            offer_to_sharers(
                &rows, &columns[0, 0], &weights[0], &index, new[0], n_seeds, &mass[0], &away[0],
                &nearest[0], &by_tile[0],
            )
        elif n_new == 1 or n_threads == 1:
            with nogil:
                for tile in range(by_tile.shape[0]):
                    by_tile[tile] = offer(
                        &rows, &columns[0, 0], &weights[0], &new[0], n_new, n_seeds, tile * TILE,
                        &mass[0], &away[0], &nearest[0],
                    )
        else:
            for tile in prange(
                by_tile.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"
            ):
                by_tile[tile] = offer(
                    &rows, &columns[0, 0], &weights[0], &new[0], n_new, n_seeds, tile * TILE,
                    &mass[0], &away[0], &nearest[0],
                )
        n_seeds += n_new
        PyErr_CheckSignals()
    return n_seeds
