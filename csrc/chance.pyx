"""The mutual information that two random labellings of given cluster sizes are expected to have."""

from cython.parallel cimport prange
from libc.math cimport floor, log

# A hypergeometric term this far below its mode's no longer changes a double.
cdef double NEGLIGIBLE = 1e-18


cdef double expected_cell(double a, double b, double n) noexcept nogil:
    """E[x log(x n / (a b))] for the overlap x of random clusters of sizes a and b.

    Probabilities are relative to the mode's and normalised at the end, so no factorial is needed.
    """
    cdef double low = max(0.0, a + b - n), high = min(a, b), unit = n / (a * b)
    cdef double mode = min(high, max(low, floor((a + 1) * (b + 1) / (n + 2))))
    cdef double x = mode, chance = 1, mass = 1
    cdef double total = x * log(x * unit) if x else 0
    while x < high and chance > NEGLIGIBLE:
        chance *= (a - x) * (b - x) / ((x + 1) * (n - a - b + x + 1))
        x += 1
        mass += chance
        total += chance * x * log(x * unit)
    x, chance = mode, 1
    while x > low and chance > NEGLIGIBLE:
        chance *= x * (n - a - b + x) / ((a - x + 1) * (b - x + 1))
        x -= 1
        mass += chance
        if x:
            total += chance * x * log(x * unit)
    return total / mass


def expected_information(
    const double[::1] sizes_a, const double[::1] sizes_b, const double[::1] times_b, double n,
    double[::1] out, int n_threads,
):
    """Write, for one cluster of each size in `sizes_a`, n times its part of the expectation."""
    cdef Py_ssize_t i, j
    for i in prange(sizes_a.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        out[i] = 0
        for j in range(sizes_b.shape[0]):
            out[i] += times_b[j] * expected_cell(sizes_a[i], sizes_b[j], n)
