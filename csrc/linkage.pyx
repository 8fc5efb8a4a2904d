"""Average linkage of weighted items, which SciPy's linkage does not take."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

from products cimport mirror

cdef enum:
    LANES = 32

cdef object empty = np.empty, zeros = np.zeros
cdef object FLOAT = np.dtype(np.float32), INT64 = np.dtype(np.int64)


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
    cdef int32_t place, back, furthest = 0, size = n
    for lane in range(LANES):
        least[lane] = best
    for i in range(whole):
        for lane in range(LANES):
            least[lane] = min(least[lane], row[LANES * i + lane] + closed[LANES * i + lane])
    for i in range(n - LANES * whole):
        least[i] = min(least[i], row[LANES * whole + i] + closed[LANES * whole + i])
    # In halves, which go through the vector lanes.
    for lane in range(16):
        least[lane] = min(least[lane], least[lane + 16])
    for lane in range(8):
        least[lane] = min(least[lane], least[lane + 8])
    for lane in range(4):
        least[lane] = min(least[lane], least[lane + 4])
    best = min(min(least[0], least[2]), min(least[1], least[3]))
    if not best < row[rival]:
        return rival
    for place in range(size):
        # Counted from the end, so that the first of equals is a maximum.
        back = size - place
        back = back if row[place] + closed[place] == best else 0
        furthest = max(furthest, back)
    return size - furthest


def merge_nearest(float[:, ::1] distance, double[::1] sizes):
    """Merge by the nearest-neighbour chain, reading the upper triangle; both arrays are used up.

    Return the (n - 1, 2) items that stand for the merged clusters, and their distances, unsorted.
    """
    cdef Py_ssize_t n = distance.shape[0]
    pairs, heights = empty((n - 1, 2), INT64), empty(n - 1)
    cdef int64_t[:, ::1] merged = pairs
    cdef double[::1] height = heights
    cdef int64_t[::1] chain = empty(n, INT64)
    # Writing a column is slow, so a row takes up the merges since `known` only when it is read.
    cdef int64_t[::1] known = zeros(n, INT64)
    cdef float[::1] closed = zeros(n, FLOAT)
    cdef Py_ssize_t step, i, a = 0, b = 0, length = 0, second = 1
    cdef float* row
    cdef const float* other
    cdef double size_a, size_b
    with nogil:
        # The least asymmetry could keep a chain from ending.
        mirror(&distance[0, 0], n, n)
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


def nodes(const int64_t[:, ::1] pairs, const double[::1] sizes):
    """Restate sorted merges of n items: node n + i joins the two in children[i].

    Return the children, and the sizes of all nodes.
    """
    cdef Py_ssize_t i, a, b, n = pairs.shape[0] + 1
    found = empty((n - 1, 2), INT64), empty(2 * n - 1)
    cdef int64_t[:, ::1] children = found[0]
    cdef double[::1] totals = found[1]
    cdef int64_t[::1] parent = empty(2 * n - 1, INT64)
    with nogil:
        for i in range(n):
            parent[i], totals[i] = i, sizes[i]
        for i in range(n - 1):
            a, b = root(&parent[0], pairs[i, 0]), root(&parent[0], pairs[i, 1])
            parent[a] = parent[b] = parent[n + i] = n + i
            children[i, 0], children[i, 1] = min(a, b), max(a, b)
            totals[n + i] = totals[a] + totals[b]
    return found
