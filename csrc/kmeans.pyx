"""Weighted k-means on points held one coordinate a row. Lanes run over points, in a fixed order."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

import numpy as np

from codes cimport ceil_div

cdef enum:
    TILE = 256


cdef inline void distances(
    const float* points, Py_ssize_t n, Py_ssize_t d, Py_ssize_t size, const float* centre,
    float* out,
) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef float gap, at
    for i in range(size):
        out[i] = 0
    for j in range(d):
        at = centre[j]
        for i in range(size):
            gap = points[j * n + i] - at
            out[i] += gap * gap


cdef inline void closer_to(
    const float* points, Py_ssize_t n, Py_ssize_t d, const float* centre, const float* before,
    float* out,
) noexcept nogil:
    cdef float found[TILE]
    cdef Py_ssize_t tile, i, start, size
    for tile in range(ceil_div(n, TILE)):
        start = tile * TILE
        size = min(n - start, <Py_ssize_t>TILE)
        distances(points + start, n, d, size, centre, found)
        for i in range(size):
            out[start + i] = min(found[i], before[start + i])


cdef inline double weighted_sum(
    const double* weights, const float* values, Py_ssize_t n
) noexcept nogil:
    cdef double parts[8]
    cdef Py_ssize_t i, lane
    for lane in range(8):
        parts[lane] = 0
    for i in range(n // 8):
        for lane in range(8):
            parts[lane] += weights[8 * i + lane] * values[8 * i + lane]
    for i in range(n - n % 8, n):
        parts[0] += weights[i] * values[i]
    for lane in range(1, 8):
        parts[0] += parts[lane]
    return parts[0]


def seed_centres(const float[:, ::1] points, const double[::1] weights, const double[:, ::1] draws):
    """Greedy k-means++: of the trials in each row of uniform `draws`, keep the best."""
    cdef Py_ssize_t c, trial, i, j, n = points.shape[1], d = points.shape[0]
    centres = np.empty((draws.shape[0], d), np.float32)
    cdef float[:, ::1] out = centres
    cdef float[::1] centre = np.empty(d, np.float32)
    cdef float[::1] nearest = np.full(n, INFINITY, np.float32)
    cdef float[::1] tried = np.empty(n, np.float32)
    cdef double[::1] running = np.empty(n)
    cdef double total, cost, least
    cdef Py_ssize_t low, high
    for c in range(draws.shape[0]):
        with nogil:
            total, least = 0, INFINITY
            for i in range(n):
                total += weights[i] * nearest[i] if c else weights[i]
                running[i] = total
            for trial in range(draws.shape[1] if c else 1):
                low, high = 0, n - 1
                while low < high:
                    i = (low + high) // 2
                    if running[i] <= total * draws[c, trial]:
                        low = i + 1
                    else:
                        high = i
                for j in range(d):
                    centre[j] = points[j, low]
                closer_to(&points[0, 0], n, d, &centre[0], &nearest[0], &tried[0])
                cost = weighted_sum(&weights[0], &tried[0], n)
                if trial == 0 or cost < least:
                    least = cost
                    for j in range(d):
                        out[c, j] = centre[j]
            closer_to(&points[0, 0], n, d, &out[c, 0], &nearest[0], &nearest[0])
        PyErr_CheckSignals()
    return centres


def lloyd_step(
    const float[:, ::1] points, const double[::1] weights, const float[:, ::1] centres,
    Py_ssize_t start, Py_ssize_t stop, int32_t[::1] labels, double[:, ::1] sums,
):
    """Move points start:stop to their nearest centres. Return their cost, and how many moved.

    `sums` holds each cluster's weighted coordinates and then its weight. Labels start at -1.
    """
    cdef Py_ssize_t i, j, size, moved = 0, n = points.shape[1], d = points.shape[0]
    cdef float found[TILE]
    cdef float least[TILE]
    cdef int32_t nearest[TILE]
    cdef int32_t c, old
    cdef double weight, value, cost = 0
    with nogil:
        while start < stop:
            size = min(stop - start, <Py_ssize_t>TILE)
            for i in range(size):
                least[i], nearest[i] = INFINITY, 0
            for c in range(centres.shape[0]):
                distances(&points[0, start], n, d, size, &centres[c, 0], found)
                for i in range(size):
                    nearest[i] = c if found[i] < least[i] else nearest[i]
                    least[i] = min(found[i], least[i])
            cost += weighted_sum(&weights[start], least, size)
            for i in range(size):
                c, old, weight = nearest[i], labels[start + i], weights[start + i]
                if c == old:
                    continue
                for j in range(d + 1):
                    value = weight * points[j, start + i] if j < d else weight
                    sums[c, j] += value
                    if old >= 0:
                        sums[old, j] -= value
                labels[start + i] = c
                moved += 1
            start += size
    return cost, moved
