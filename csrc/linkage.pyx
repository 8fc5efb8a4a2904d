"""Average linkage of weighted items, which SciPy's linkage does not take."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport ceil_div

cdef enum:
    TILE = 32


cdef void mirror(float[:, ::1] matrix) noexcept nogil:
    """Copy the upper triangle into the lower."""
    cdef Py_ssize_t top, left, i, j, n = matrix.shape[0]
    for top in range(ceil_div(n, TILE)):
        for left in range(top + 1):
            for i in range(top * TILE, min(n, (top + 1) * TILE)):
                for j in range(left * TILE, min(i, (left + 1) * TILE)):
                    matrix[i, j] = matrix[j, i]


def merge_nearest(float[:, ::1] distance, double[::1] sizes):
    """Merge by the nearest-neighbour chain, reading the upper triangle; both arrays are used up.

    Return the (n - 1, 2) items that stand for the merged clusters, and their distances, unsorted.
    """
    cdef Py_ssize_t n = distance.shape[0]
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    cdef int64_t[:, ::1] merged = pairs
    cdef double[::1] height = heights
    cdef int64_t[::1] chain = np.empty(n, np.int64)
    cdef int64_t[::1] alive = np.arange(n, dtype=np.int64)
    cdef Py_ssize_t step, i, other, kept, a = 0, b = 0, length = 0, n_alive = n
    cdef float best = 0, value
    cdef double joint
    with nogil:
        # The least asymmetry could keep a chain from ending.
        mirror(distance)
        for step in range(n - 1):
            if length == 0:
                chain[0], length = alive[0], 1
            while True:
                a = chain[length - 1]
                # The previous link wins ties, or the chain could run in a circle.
                b = chain[length - 2] if length > 1 else (alive[1] if a == alive[0] else alive[0])
                best = distance[a, b]
                distance[a, a] = INFINITY
                for i in range(n_alive):
                    if distance[a, alive[i]] < best:
                        b = alive[i]
                        best = distance[a, b]
                if length > 1 and b == chain[length - 2]:
                    break
                chain[length] = b
                length += 1
            length -= 2
            a, b = min(a, b), max(a, b)
            merged[step, 0], merged[step, 1], height[step] = a, b, best
            joint = sizes[a] + sizes[b]
            kept = 0
            for i in range(n_alive):
                other = alive[i]
                if other == b:
                    continue
                alive[kept] = other
                kept += 1
                if other == a:
                    continue
                value = <float>(
                    (sizes[a] * distance[a, other] + sizes[b] * distance[b, other]) / joint
                )
                # Rounding must not bring a cluster nearer than both of its parts were.
                value = max(value, min(distance[a, other], distance[b, other]))
                distance[a, other] = distance[other, a] = value
            sizes[a], n_alive = joint, kept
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


def scipy_tree(const int64_t[:, ::1] pairs, const double[::1] heights):
    """Restate sorted merges of items as a SciPy linkage matrix."""
    cdef Py_ssize_t i, a, b, n = pairs.shape[0] + 1
    tree = np.empty((n - 1, 4))
    cdef double[:, ::1] out = tree
    cdef int64_t[::1] parent = np.arange(2 * n - 1, dtype=np.int64)
    with nogil:
        for i in range(n - 1):
            a, b = root(&parent[0], pairs[i, 0]), root(&parent[0], pairs[i, 1])
            parent[a] = parent[b] = n + i
            out[i, 0], out[i, 1], out[i, 2] = min(a, b), max(a, b), heights[i]
            out[i, 3] = (1 if a < n else out[a - n, 3]) + (1 if b < n else out[b - n, 3])
    return tree
