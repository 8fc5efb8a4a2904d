"""Random walks among groups of rows. Lanes run along a row, so every CPU gives the same bits."""

from cython.parallel cimport prange
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t


cdef void add_rows(
    const float* factors, const float* rows, Py_ssize_t n_rows, Py_ssize_t width, float* out
) noexcept nogil:
    cdef Py_ssize_t i, j, found = 0
    cdef const float* row[4]
    cdef float factor[4]
    for i in range(n_rows + 3):
        # Most groups never meet, so zeros are skipped; the others go four to a pass.
        row[found], factor[found] = rows, 0
        if i < n_rows:
            row[found], factor[found] = rows + i * width, factors[i]
        found += i >= n_rows or factor[found] != 0
        if found == 4:
            for j in range(width):
                out[j] += (
                    (factor[0] * row[0][j] + factor[1] * row[1][j])
                    + (factor[2] * row[2][j] + factor[3] * row[3][j])
                )
            found = 0


def multiply(const float[:, ::1] a, const float[:, ::1] b, float[:, ::1] out, int n_threads):
    """Add a @ b to `out`."""
    cdef Py_ssize_t i
    for i in prange(a.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        add_rows(&a[i, 0], &b[0, 0], b.shape[0], b.shape[1], &out[i, 0])


def cohesion(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const float[:, ::1] similarity, double[::1] out,
):
    """Add to each column the sum of the similarity over its pairs, from the upper triangle."""
    cdef Py_ssize_t a, b, stop = 0, n = rows.shape[0]
    cdef const float* row
    cdef double total
    with nogil:
        for a in range(n):
            while stop < n and columns[stop] == columns[a]:
                stop += 1
            row, total = &similarity[rows[a], 0], 0
            for b in range(a + 1, stop):
                total += row[rows[b]] * <float>counts[b]
            out[columns[a]] += counts[a] * (2 * total + row[rows[a]] * <double>counts[a])


def normalise(float[:, ::1] links, float[::1] scales):
    """Fill the lower triangle from the upper, and divide by the roots of both ends' degrees."""
    cdef Py_ssize_t i, j, n = links.shape[0]
    with nogil:
        for i in range(n):
            scales[i] = 1e-30
            for j in range(i):
                links[i, j] = links[j, i]
        for i in range(n):
            for j in range(n):
                scales[j] += links[i, j]
        for i in range(n):
            scales[i] = 1 / sqrt(scales[i])
        for i in range(n):
            for j in range(n):
                links[i, j] = links[i, j] * scales[i] * scales[j]
