"""Nearest neighbours."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

import numpy as np

cdef enum:
    TILE = 32


cdef inline double rounded(double square, double scale) noexcept nogil:
    """Without the last bits, which depend on how the BLAS took the product."""
    cdef int64_t bits
    if square < 1e-13 * scale:
        return 0
    memcpy(&bits, &square, 8)
    bits = (bits + (1 << 27)) >> 28 << 28
    memcpy(&square, &bits, 8)
    return square


def keep_nearest(
    const double[:, ::1] products, const double[::1] own, const double[::1] norms,
    double[:, ::1] squares, int32_t[:, ::1] places,
):
    """Keep each row's least squared distances in order, and of equal ones the first."""
    cdef Py_ssize_t i, j, at, start, stop, n = products.shape[1], k = squares.shape[1]
    cdef double square, bound
    cdef int64_t hits
    cdef const double* row
    with nogil:
        for i in range(products.shape[0]):
            row, start = &products[i, 0], 0
            for at in range(k):
                squares[i, at], places[i, at] = INFINITY, 0
            while start < n:
                stop, hits, bound = min(start + TILE, n), 0, squares[i, k - 1] - own[i]
                for j in range(start, stop):
                    hits += norms[j] - 2 * row[j] < bound
                for j in range(start, stop if hits else start):
                    if not norms[j] - 2 * row[j] < bound:
                        continue
                    square, at = rounded(own[i] + norms[j] - 2 * row[j], own[i]), k - 1
                    if square >= squares[i, at]:
                        continue
                    while at and squares[i, at - 1] > square:
                        squares[i, at], places[i, at] = squares[i, at - 1], places[i, at - 1]
                        at -= 1
                    squares[i, at], places[i, at] = square, j
                start = stop


def count_shared(const int32_t[:, ::1] places):
    """For each point and neighbour, the points that both have as a neighbour or are."""
    cdef Py_ssize_t i, j, e, other, n = places.shape[0], k = places.shape[1]
    counts = np.zeros((n, k), np.int32)
    cdef int32_t[:, ::1] out = counts
    cdef int64_t[::1] near = np.full(n, -1, np.int64)
    with nogil:
        for i in range(n):
            near[i] = i
            for j in range(k):
                near[places[i, j]] = i
            for j in range(k):
                other, out[i, j] = places[i, j], 1
                for e in range(k):
                    out[i, j] += near[places[other, e]] == i
    return counts
