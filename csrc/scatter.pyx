"""Centroids of clusters in feature space, and the spread around them.

Rows are cut into a fixed number of stripes with sums of their own, so that the thread count does
not change the order of any addition.
"""

from cython.parallel cimport prange
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t

ctypedef fused real_t:
    float
    double

cdef enum:
    WIDTH = 8


cdef inline double squared_distance(
    const real_t* x, const double* origin, const double* centre, Py_ssize_t d
) noexcept nogil:
    cdef double parts[WIDTH]
    cdef double gap, rest = 0
    cdef Py_ssize_t lane, j = 0
    for lane in range(WIDTH):
        parts[lane] = 0
    while j + WIDTH <= d:
        for lane in range(WIDTH):
            gap = (x[j + lane] - origin[j + lane]) - centre[j + lane]
            parts[lane] += gap * gap
        j += WIDTH
    for j in range(j, d):
        gap = (x[j] - origin[j]) - centre[j]
        rest += gap * gap
    return rest + (
        ((parts[0] + parts[4]) + (parts[2] + parts[6]))
        + ((parts[1] + parts[5]) + (parts[3] + parts[7]))
    )


cdef void sum_stripe(
    const real_t* x, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t d, const int32_t* labels,
    const double* origin, double* sums, double* sizes,
) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef double* total
    for i in range(start, stop):
        total = sums + labels[i] * d
        sizes[labels[i]] += 1
        for j in range(d):
            total[j] += x[i * d + j] - origin[j]


def add_points(
    const real_t[:, ::1] x, const int32_t[::1] labels, const double[::1] origin,
    double[:, :, :] sums, double[:, :] sizes, int n_threads,
):
    """Add x - origin to sums[stripe, label], and 1 to sizes[stripe, label]."""
    cdef Py_ssize_t stripe, n = x.shape[0], n_stripes = sums.shape[0]
    for stripe in prange(n_stripes, nogil=True, num_threads=n_threads, schedule="static"):
        sum_stripe(
            &x[0, 0], n * stripe // n_stripes, n * (stripe + 1) // n_stripes, x.shape[1],
            &labels[0], &origin[0], &sums[stripe, 0, 0], &sizes[stripe, 0],
        )


cdef void spread_stripe(
    const real_t* x, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t d, const int32_t* labels,
    const double* origin, const double* centres, bint squared, double* spread,
) noexcept nogil:
    cdef Py_ssize_t i
    cdef double value
    for i in range(start, stop):
        value = squared_distance(x + i * d, origin, centres + labels[i] * d, d)
        spread[labels[i]] += value if squared else sqrt(value)


def add_distances(
    const real_t[:, ::1] x, const int32_t[::1] labels, const double[::1] origin,
    const double[:, ::1] centres, bint squared, double[:, :] spread, int n_threads,
):
    """Add each point's distance from origin + centres[label] to spread[stripe, label]."""
    cdef Py_ssize_t stripe, n = x.shape[0], n_stripes = spread.shape[0]
    for stripe in prange(n_stripes, nogil=True, num_threads=n_threads, schedule="static"):
        spread_stripe(
            &x[0, 0], n * stripe // n_stripes, n * (stripe + 1) // n_stripes, x.shape[1],
            &labels[0], &origin[0], &centres[0, 0], squared, &spread[stripe, 0],
        )


def worst_ratios(
    const double[:, ::1] centres, const double[::1] spread, const double[::1] zeros,
    Py_ssize_t first, Py_ssize_t last, double[::1] out, int n_threads,
):
    """Write, for clusters first:last, the most that two spreads are of the centres' distance."""
    cdef Py_ssize_t i, j
    cdef double gap
    for i in prange(first, last, nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = 0
        for j in range(centres.shape[0]):
            if j != i:
                gap = squared_distance(&centres[i, 0], &zeros[0], &centres[j, 0], centres.shape[1])
                out[i] = max(out[i], (spread[i] + spread[j]) / sqrt(gap) if gap else INFINITY)


def squares_to_centres(
    const double[:, ::1] x, const double[:, ::1] anchors, const double[:, ::1] shifts,
    double[:, ::1] out, int n_threads,
):
    """Write each point's squared distance from each centre, which is an anchor plus a shift."""
    cdef Py_ssize_t i, c
    for i in prange(x.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        for c in range(anchors.shape[0]):
            out[c, i] = squared_distance(&x[i, 0], &anchors[c, 0], &shifts[c, 0], x.shape[1])
