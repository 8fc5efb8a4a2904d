"""Turn counts[cluster, base cluster] into votes. Member j owns starts[j]:starts[j + 1]."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t


def shares(
    const int64_t[:, ::1] counts, const int64_t[::1] starts, double[:, ::1] out, int n_threads
):
    """The share of each label among the cluster's samples that its member labels."""
    cdef Py_ssize_t cluster, j, base
    cdef int64_t total
    cdef double unit
    for cluster in prange(counts.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        for j in range(starts.shape[0] - 1):
            total = 0
            for base in range(starts[j], starts[j + 1]):
                total = total + counts[cluster, base]
            unit = 1.0 / max(total, 1)
            for base in range(starts[j], starts[j + 1]):
                out[cluster, base] = counts[cluster, base] * unit


def modes(
    const int64_t[:, ::1] counts, const int64_t[::1] starts, double[:, ::1] out, int n_threads
):
    """1 for each member's most common label in the cluster, the first of equals; else 0."""
    cdef Py_ssize_t cluster, j, base, mode
    cdef int64_t most
    for cluster in prange(counts.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        for j in range(starts.shape[0] - 1):
            most, mode = 0, 0
            for base in range(starts[j], starts[j + 1]):
                out[cluster, base] = 0
                if counts[cluster, base] > most:
                    most, mode = counts[cluster, base], base
            if most:
                out[cluster, mode] = 1


def agreement(const int64_t[:, ::1] counts, const double[:, ::1] votes, const double[::1] weights):
    """The weighted mean of the votes that the samples' labels give to their own clusters."""
    cdef Py_ssize_t cluster, base
    cdef double mass, total = 0, agreeing = 0
    with nogil:
        for cluster in range(counts.shape[0]):
            for base in range(counts.shape[1]):
                mass = counts[cluster, base] * weights[base]
                total += mass
                agreeing += mass * votes[cluster, base]
    return agreeing / total if total else 0.0
