# Symmetric matrices, of which the upper triangle is made first.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t

from codes cimport ceil_div

cdef enum:
    SQUARE = 32

ctypedef fused real_t:
    float
    double


cdef inline int add_products(
    const int32_t[::1] rows, const int32_t[::1] columns, const real_t* values, real_t* out,
    Py_ssize_t stride,
) except -1:
    """Add the upper triangle of a table of cells times its transpose."""
    cdef Py_ssize_t a, b, stop = 0, work = 0, n = rows.shape[0]
    cdef real_t* row
    cdef real_t value
    for a in range(n):
        while stop < n and columns[stop] == columns[a]:
            stop += 1
        row, value = out + rows[a] * stride, values[a]
        for b in range(a, stop):
            row[rows[b]] += value * values[b]
        work += stop - a
        if work > 1 << 23:
            PyErr_CheckSignals()
            work = 0
    return 0


cdef inline void mirror(float* matrix, Py_ssize_t n, Py_ssize_t stride) noexcept nogil:
    """Copy the upper triangle into the lower."""
    cdef Py_ssize_t top, left, i, j
    for top in range(ceil_div(n, SQUARE)):
        for left in range(top + 1):
            for i in range(top * SQUARE, min(n, (top + 1) * SQUARE)):
                for j in range(left * SQUARE, min(i, (left + 1) * SQUARE)):
                    matrix[i * stride + j] = matrix[j * stride + i]
