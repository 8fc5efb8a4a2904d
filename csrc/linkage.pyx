"""Average linkage of weighted items, which SciPy's linkage does not take."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport ceil_div

cdef enum:
    TILE = 32
    LANES = 64


cdef void mirror(float[:, ::1] matrix) noexcept nogil:
    """Copy the upper triangle into the lower."""
    cdef Py_ssize_t top, left, i, j, n = matrix.shape[0]
    for top in range(ceil_div(n, TILE)):
        for left in range(top + 1):
            for i in range(top * TILE, min(n, (top + 1) * TILE)):
                for j in range(left * TILE, min(i, (left + 1) * TILE)):
                    matrix[i, j] = matrix[j, i]


cdef inline void catch_up(
    float[:, ::1] distance, const int64_t* merged, const float* closed, int64_t* known,
    Py_ssize_t item, Py_ssize_t n_merges,
) noexcept nogil:
    cdef Py_ssize_t step, other
    for step in range(known[item], n_merges):
        other = merged[2 * step]
        if not closed[other]:
            distance[item, other] = distance[other, item]
    known[item] = n_merges


cdef inline Py_ssize_t nearest(
    const float* row, const float* closed, Py_ssize_t n, Py_ssize_t rival
) noexcept nogil:
    """The first item of least row + closed, or `rival` if none is nearer than that."""
    cdef float least[LANES]
    cdef float best = row[rival]
    cdef Py_ssize_t i, lane, whole = n // LANES
    for lane in range(LANES):
        least[lane] = best
    for i in range(whole):
        for lane in range(LANES):
            least[lane] = min(least[lane], row[LANES * i + lane] + closed[LANES * i + lane])
    for i in range(n - LANES * whole):
        least[i] = min(least[i], row[LANES * whole + i] + closed[LANES * whole + i])
    for lane in range(LANES):
        best = min(best, least[lane])
    if not best < row[rival]:
        return rival
    rival = n
    for lane in range(LANES):
        if least[lane] == best:
            i = lane
            while i < rival and row[i] + closed[i] != best:
                i += LANES
            rival = min(rival, i)
    return rival


def merge_nearest(float[:, ::1] distance, double[::1] sizes):
    """Merge by the nearest-neighbour chain, reading the upper triangle; both arrays are used up.

    Return the (n - 1, 2) items that stand for the merged clusters, and their distances, unsorted.
    """
    cdef Py_ssize_t n = distance.shape[0]
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    cdef int64_t[:, ::1] merged = pairs
    cdef double[::1] height = heights
    cdef int64_t[::1] chain = np.empty(n, np.int64)
    # Writing a column is slow, so a row takes up the merges since `known` only when it is read.
    cdef int64_t[::1] known = np.zeros(n, np.int64)
    cdef float[::1] closed = np.zeros(n, np.float32)
    cdef Py_ssize_t step, i, a = 0, b = 0, length = 0, second = 1
    cdef float* row
    cdef const float* other
    cdef double size_a, size_b
    with nogil:
        # The least asymmetry could keep a chain from ending.
        mirror(distance)
        for step in range(n - 1):
            # A cluster goes by its first item, so 0 is never closed.
            if length == 0:
                chain[0], length = 0, 1
            while closed[second]:
                second += 1
            while True:
                a = chain[length - 1]
                catch_up(distance, &merged[0, 0], &closed[0], &known[0], a, step)
                # The previous link wins ties, or the chain could run in a circle.
                b = chain[length - 2] if length > 1 else second
                closed[a] = INFINITY
                b = nearest(&distance[a, 0], &closed[0], n, b)
                closed[a] = 0
                if length > 1 and b == chain[length - 2]:
                    break
                chain[length] = b
                length += 1
            length -= 2
            catch_up(distance, &merged[0, 0], &closed[0], &known[0], b, step)
            a, b = min(a, b), max(a, b)
            merged[step, 0], merged[step, 1], height[step] = a, b, distance[a, b]
            row, other, size_a, size_b = &distance[a, 0], &distance[b, 0], sizes[a], sizes[b]
            for i in range(n):
                # Rounding must not bring a cluster nearer than both of its parts were.
                row[i] = max(
                    <float>((size_a * row[i] + size_b * other[i]) / (size_a + size_b)),
                    min(row[i], other[i]),
                )
            sizes[a], closed[b], known[a] = size_a + size_b, INFINITY, step + 1
    return pairs, heights


cdef inline int64_t root(int64_t* parent, int64_t item) noexcept nogil:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


def join(const int64_t[:, ::1] pairs, Py_ssize_t n):
    """Label n items by the sets that the pairs join, numbered by their first item."""
    labels = np.empty(n, np.int32)
    cdef int32_t[::1] out = labels
    cdef int64_t[::1] parent = np.arange(n, dtype=np.int64)
    cdef Py_ssize_t i, a, b, found = 0
    with nogil:
        for i in range(pairs.shape[0]):
            a, b = root(&parent[0], pairs[i, 0]), root(&parent[0], pairs[i, 1])
            parent[max(a, b)] = min(a, b)
        for i in range(n):
            a = root(&parent[0], i)
            out[i] = found if a == i else out[a]
            found += a == i
    return labels


def scipy_tree(
    const int64_t[:, ::1] pairs, const double[::1] heights, const double[::1] sizes=None
):
    """Restate sorted merges of items as a SciPy linkage matrix. Items have size 1 by default."""
    cdef Py_ssize_t i, a, b, n = pairs.shape[0] + 1
    tree = np.empty((n - 1, 4))
    cdef double[:, ::1] out = tree
    cdef int64_t[::1] parent = np.arange(2 * n - 1, dtype=np.int64)
    cdef bint is_sized = sizes is not None
    with nogil:
        for i in range(n - 1):
            a, b = root(&parent[0], pairs[i, 0]), root(&parent[0], pairs[i, 1])
            parent[a] = parent[b] = n + i
            out[i, 0], out[i, 1], out[i, 2] = min(a, b), max(a, b), heights[i]
            out[i, 3] = out[a - n, 3] if a >= n else sizes[a] if is_sized else 1
            out[i, 3] += out[b - n, 3] if b >= n else sizes[b] if is_sized else 1
    return tree
