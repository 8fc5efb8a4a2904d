"""The similarity of pairs of rows: as a matrix, as means over groups, or as a histogram."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from codes cimport ceil_div, code_t
from compare cimport TILE, Rows, compare, weight_t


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
    int64_t[:, :] histogram,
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


def row_sums(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[:, ::1] by_slot,
    double[:, ::1] out, int n_threads,
):
    """Add to each row of `out` the rows of by_slot for its labels, in the members' order."""
    cdef Py_ssize_t i, j, d, width = out.shape[1]
    cdef const double* values
    cdef double* sums
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        sums = &out[i, 0]
        for j in range(codes.shape[1]):
            values = &by_slot[offsets[j] + codes[i, j], 0]
            for d in range(width):
                sums[d] += values[d]


cdef int32_t best_move(
    const int64_t* left_bounds, const int32_t* left_columns, const double* left_values,
    const int64_t* bounds, const int32_t* clusters, const double* values, const double* costs,
    double degree, double least, int32_t best, double* links, int32_t* touched,
) noexcept nogil:
    cdef Py_ssize_t a, b, n_touched = 0
    cdef int32_t cluster
    cdef double gain, densest = 0, top = -1e300
    for a in range(left_bounds[0], left_bounds[1]):
        for b in range(bounds[left_columns[a]], bounds[left_columns[a] + 1]):
            cluster = touched[n_touched] = clusters[b]
            n_touched += links[cluster] < 0
            links[cluster] = max(links[cluster], 0.0) + left_values[a] * values[b]
    for a in range(n_touched):
        densest = max(densest, links[touched[a]])
    for a in range(n_touched):
        cluster = touched[a]
        gain = links[cluster] - degree * costs[cluster]
        if links[cluster] < least * densest:
            gain = -2e300
        links[cluster] = -1
        if gain > top or (gain == top and cluster < best):
            top, best = gain, cluster
    return best


def best_moves(
    const int64_t[::1] left_bounds, const int32_t[::1] left_columns, const double[::1] left_values,
    const int64_t[::1] bounds, const int32_t[::1] clusters, const double[::1] values,
    const double[::1] degrees, const double[::1] costs, double least, int32_t[::1] out,
    double[:, :] links, int32_t[:, :] touched,
):
    """For each row of the product of two CSR matrices, write the best column that it has a cell in.

    That is the highest cell less degrees[row] * costs[column], among those that reach a share
    `least` of the row's highest. No cell is negative. Each thread has
    a row of `links`, which holds -1, and one of `touched`, both one longer than `costs`.
    """
    cdef Py_ssize_t i
    cdef int n_threads = links.shape[0]
    for i in prange(out.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = best_move(
            &left_bounds[i], &left_columns[0], &left_values[0], &bounds[0], &clusters[0],
            &values[0], &costs[0], degrees[i], least, out[i], &links[threadid(), 0],
            &touched[threadid(), 0],
        )
