"""Random walks among groups of rows, from the cells of counts[group, base cluster].

Products of matrices are not left to BLAS, whose rounding follows the CPU and the threads, and would
decide tied merges. Here lanes run along a row, so every CPU gives the same bits.
"""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange, threadid
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport apart, ceil_div
from products cimport add_products, mirror

cdef enum:
    # A tile of the product stays in registers. Matrices are padded with zeros to whole tiles.
    HIGH = 4
    WIDE = 32
    WORK_PER_CHUNK = 1 << 29

cdef object empty = np.empty, zeros = np.zeros
cdef object FLOAT = np.dtype(np.float32), INT32 = np.dtype(np.int32)


cdef inline Py_ssize_t padded(Py_ssize_t n) noexcept nogil:
    # At a power of two, the rows would compete for the same cache lines.
    return WIDE * (ceil_div(n, WIDE) | (n > 7 * WIDE))


cdef void multiply_band(
    const float* a, Py_ssize_t depth, const float* b, Py_ssize_t stride, Py_ssize_t first,
    Py_ssize_t n, int32_t* met, float* out,
) noexcept nogil:
    """Write the columns from `first` on of HIGH rows of a @ b."""
    cdef float tile[HIGH][WIDE]
    cdef Py_ssize_t i, j, step, left, n_met = 0
    cdef const float* row
    cdef float factor
    # Most groups never meet, so zeros are skipped.
    for i in range(depth):
        met[n_met] = i
        n_met += a[i] + a[depth + i] + a[2 * depth + i] + a[3 * depth + i] != 0
    for left in range(first // WIDE, ceil_div(n, WIDE)):
        for i in range(HIGH):
            for j in range(WIDE):
                tile[i][j] = 0
        for step in range(n_met):
            row = b + met[step] * stride + left * WIDE
            for i in range(HIGH):
                factor = a[i * depth + met[step]]
                for j in range(WIDE):
                    tile[i][j] += factor * row[j]
        for i in range(HIGH):
            for j in range(WIDE):
                out[i * stride + left * WIDE + j] = tile[i][j]


cdef multiply(
    const float* a, Py_ssize_t depth, const float* b, Py_ssize_t n, float* out, int n_threads
):
    """Write the upper triangle of a @ b, of which neither has negative values."""
    cdef Py_ssize_t band, stop, first = 0, stride = padded(n), n_bands = ceil_div(n, HIGH)
    cdef int32_t[:, ::1] met = empty((n_threads, depth + 1 + 2 * apart(n_threads)), INT32)
    while first < n_bands:
        stop = min(n_bands, first + n_threads + WORK_PER_CHUNK // (HIGH * depth * n))
        for band in prange(first, stop, nogil=True, num_threads=n_threads, schedule="dynamic"):
            multiply_band(
                a + band * HIGH * depth, depth, b, stride, band * HIGH, n, &met[threadid(), 0],
                out + band * HIGH * stride,
            )
        PyErr_CheckSignals()
        first = stop


cdef add_links(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const double[::1] weights, float[:, ::1] out,
):
    """Add the upper triangle of the pairs' weight: that of the base clusters that hold them."""
    cdef float[::1] values = empty(rows.shape[0], FLOAT), roots = empty(weights.shape[0], FLOAT)
    cdef Py_ssize_t i
    for i in range(weights.shape[0]):
        roots[i] = sqrt(weights[i])
    for i in range(rows.shape[0]):
        values[i] = <float>counts[i] * roots[columns[i]]
    add_products(rows, columns, &values[0], &out[0, 0], out.shape[1])


def cohesion(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] owners, const double[::1] weights, Py_ssize_t n, Py_ssize_t m, int n_threads,
):
    """Return the mean co-association within each base cluster, were its samples typical of their
    group. There are n groups and m members; `weights` has each base cluster's member's.
    """
    cdef Py_ssize_t i, j, a, b, stop = 0, stride = padded(n), n_cells = rows.shape[0]
    cdef float[:, ::1] similarity = zeros((n, stride), FLOAT), both = empty((stride, stride), FLOAT)
    cdef float[:, ::1] labelled = zeros((m, stride), FLOAT), weighted = zeros((stride, m), FLOAT)
    found = zeros(weights.shape[0])
    cdef double[::1] out = found, sizes = zeros(weights.shape[0])
    cdef const float* row
    cdef double total
    for a in range(n_cells):
        labelled[owners[columns[a]], rows[a]] += counts[a]
        weighted[rows[a], owners[columns[a]]] += counts[a] * weights[columns[a]]
        sizes[columns[a]] += counts[a]
    add_links(rows, columns, counts, weights, similarity)
    multiply(&weighted[0, 0], m, &labelled[0, 0], n, &both[0, 0], n_threads)
    with nogil:
        for i in range(n):
            for j in range(i // WIDE * WIDE, ceil_div(n, WIDE) * WIDE):
                similarity[i, j] /= both[i, j] + <float>1e-30
        for a in range(n_cells):
            while stop < n_cells and columns[stop] == columns[a]:
                stop += 1
            row, total = &similarity[rows[a], 0], 0
            for b in range(a + 1, stop):
                total += row[rows[b]] * <float>counts[b]
            out[columns[a]] += counts[a] * (2 * total + row[rows[a]] * <double>counts[a])
        for i in range(out.shape[0]):
            out[i] /= max(sizes[i] * sizes[i], 1.0)
    return found


cdef void normalise(float* links, Py_ssize_t n, Py_ssize_t stride, float* roots) noexcept nogil:
    """Divide by the roots of both ends' degrees, and write those."""
    cdef Py_ssize_t i, j
    cdef float* scales = roots + stride
    for i in range(n):
        for j in range(stride):
            roots[j] += links[i * stride + j]
    for i in range(n):
        roots[i] = sqrt(roots[i] + <float>1e-30)
        scales[i] = 1 / roots[i]
    for i in range(n):
        for j in range(stride):
            links[i * stride + j] = links[i * stride + j] * scales[i] * scales[j]


def distances(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const double[::1] edges, Py_ssize_t n, int squarings, double reluctance, int n_threads,
):
    """Return the upper triangle of minus the cosines between the ends of the n groups' walks.

    A step goes through a base cluster by its weight in `edges`; there are 2**(squarings - 1).
    Added is `reluctance` times the product of how far the two walks have spread.
    """
    cdef Py_ssize_t i, j, stride = padded(n)
    cdef float[:, ::1] links = zeros((stride, stride), FLOAT), work = zeros((2, stride), FLOAT)
    cdef float[:, ::1] other = zeros((stride, stride), FLOAT)
    cdef float* walk = &links[0, 0]
    cdef float* spare = &other[0, 0]
    cdef float* spreads = &work[0, 0]
    cdef float* scales = &work[1, 0]
    cdef double volume = 0
    add_links(rows, columns, counts, edges, links)
    for i in range(squarings):
        mirror(walk, n, stride)
        if i == 0:
            normalise(walk, n, stride, spreads)
        multiply(walk, stride, walk, n, spare, n_threads)
        walk, spare = spare, walk
    for i in range(n):
        volume += spreads[i] * spreads[i]
    for i in range(n):
        scales[i] = 1 / sqrt(walk[i * stride + i] + <float>1e-30)
        # A walk's end is short in so far as it has spread over many samples.
        spreads[i] *= scales[i] * sqrt(reluctance / volume)
    found = zeros((n, n), FLOAT)
    cdef float[:, ::1] out = found
    for i in range(n):
        for j in range(i, n):
            out[i, j] = spreads[i] * spreads[j] - walk[i * stride + j] * scales[j] * scales[i]
    return found
