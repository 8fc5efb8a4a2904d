"""Each sample's summed Euclidean distance to the clusters, from half of the pairs.

Samples are sorted by cluster and cut into tiles: a tile is some whole clusters, or a piece of one.
Every sample meets the tiles in order, first as a column and then as a row, so it needs one running
sum, and the thread count changes no addition. Distances come from differences: they lose no digits
on shifted data or near-duplicates, as inner products would.
"""

from cython.parallel cimport prange
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t

cdef enum:
    WIDTH = 16  # samples in a block, which is stored feature by feature
    TILE = 512
    ROWS = 4
    LANES = 8
    ROOM = TILE + 2 * WIDTH

BLOCK_WIDTH, LARGEST_TILE = WIDTH, TILE


cdef struct Samples:
    const double* blocks
    Py_ssize_t d
    const int32_t* labels
    const int64_t* bounds  # of the clusters
    double* running
    double* own
    double* nearest


cdef inline void block_distances(
    const double** rows, const double* block, Py_ssize_t d, double* out
) noexcept nogil:
    cdef double squares[ROWS][WIDTH]
    cdef double gap
    cdef Py_ssize_t row, lane, j
    for row in range(ROWS):
        for lane in range(WIDTH):
            squares[row][lane] = 0
    for j in range(d):
        for lane in range(WIDTH):
            for row in range(ROWS):
                gap = block[j * WIDTH + lane] - rows[row][j * WIDTH]
                squares[row][lane] += gap * gap
    for row in range(ROWS):
        for lane in range(WIDTH):
            out[row * ROOM + lane] = sqrt(squares[row][lane])


cdef inline double add_up(const double* values, Py_ssize_t n) noexcept nogil:
    cdef double parts[LANES]
    cdef double total = 0
    cdef Py_ssize_t i, lane, whole = n - n % LANES
    if whole:
        for lane in range(LANES):
            parts[lane] = 0
        for i in range(n // LANES):
            for lane in range(LANES):
                parts[lane] += values[i * LANES + lane]
        for lane in range(LANES):
            total += parts[lane]
    for i in range(whole, n):
        total += values[i]
    return total


cdef inline Py_ssize_t size_of(const Samples* samples, Py_ssize_t cluster) noexcept nogil:
    return samples.bounds[cluster + 1] - samples.bounds[cluster]


cdef inline bint is_piece(const Samples* samples, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    return size_of(samples, samples.labels[start]) > stop - start


cdef inline double sum_for_row(
    const Samples* samples, Py_ssize_t i, const double* distances, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Of a piece, the sum; of whole clusters, the least mean of those that are not the row's."""
    if is_piece(samples, start, stop):
        return add_up(distances, stop - start)
    cdef double total, least = INFINITY
    cdef Py_ssize_t cluster
    for cluster in range(samples.labels[start], samples.labels[stop - 1] + 1):
        total = add_up(distances + (samples.bounds[cluster] - start), size_of(samples, cluster))
        if cluster == samples.labels[i]:
            samples.own[i] = total
        else:
            least = min(least, total / size_of(samples, cluster))
    return least


cdef inline void close_cluster(
    const Samples* samples, Py_ssize_t cluster, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """A tile's running sums now cover the cluster."""
    cdef double size = size_of(samples, cluster)
    cdef Py_ssize_t i
    if cluster == samples.labels[start]:
        for i in range(start, stop):
            samples.own[i] = samples.running[i]
    else:
        for i in range(start, stop):
            samples.nearest[i] = min(samples.nearest[i], samples.running[i] / size)
    for i in range(start, stop):
        samples.running[i] = 0


cdef void meet(
    const Samples* samples, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t start, Py_ssize_t stop,
    double* for_rows,
) noexcept nogil:
    """Rows top:bottom meet columns start:stop."""
    cdef double distances[ROWS * ROOM]
    cdef const double* rows[ROWS]
    cdef const double* own
    cdef double* running = samples.running + start
    cdef Py_ssize_t i, j, row, block, first = top, d = samples.d
    while first < bottom:
        for row in range(ROWS):
            i = min(first + row, bottom - 1)
            rows[row] = samples.blocks + i // WIDTH * d * WIDTH + i % WIDTH
        for block in range(start // WIDTH, (stop - 1) // WIDTH + 1):
            block_distances(
                rows, samples.blocks + block * d * WIDTH, d,
                distances + (block - start // WIDTH) * WIDTH,
            )
        for i in range(first, min(first + ROWS, bottom)):
            own = distances + (i - first) * ROOM + start % WIDTH
            for_rows[i - top] = sum_for_row(samples, i, own, start, stop)
            if start != top:
                for j in range(stop - start):
                    running[j] += own[j]
                if i + 1 == samples.bounds[samples.labels[i] + 1]:
                    close_cluster(samples, samples.labels[i], start, stop)
        first += ROWS


def meet_later_tiles(
    const double[:, :, ::1] blocks, const int32_t[::1] labels, const int64_t[::1] bounds,
    const int64_t[::1] tiles, double[::1] running, double[::1] own, double[::1] nearest,
    double[:, ::1] for_rows, int n_threads,
):
    """Finish the samples tiles[0]:tiles[1]: `own` gets the sum over their cluster, and `nearest`
    the least mean over another. `for_rows` is scratch, of a row for each tile.
    """
    cdef Samples samples = Samples(
        &blocks[0, 0, 0], blocks.shape[1], &labels[0], &bounds[0], &running[0], &own[0], &nearest[0]
    )
    cdef Py_ssize_t tile, i, top = tiles[0], bottom = tiles[1], n_tiles = tiles.shape[0] - 1
    for tile in prange(n_tiles, nogil=True, num_threads=n_threads, schedule="dynamic"):
        meet(&samples, top, bottom, tiles[tile], tiles[tile + 1], &for_rows[tile, 0])
    for tile in range(n_tiles):
        if is_piece(&samples, tiles[tile], tiles[tile + 1]):
            for i in range(top, bottom):
                running[i] += for_rows[tile, i - top]
            if tiles[tile + 1] == bounds[labels[tiles[tile]] + 1]:
                close_cluster(&samples, labels[tiles[tile]], top, bottom)
        else:
            for i in range(top, bottom):
                nearest[i] = min(nearest[i], for_rows[tile, i - top])
