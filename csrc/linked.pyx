"""Which base clusters hold the same rows, and which are linked by rows that they share."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

from codes cimport code_t

cdef enum:
    LABELS_PER_CHUNK = 1 << 24


cdef inline int64_t root(int64_t* parents, int64_t item) noexcept nogil:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


def add_fingerprints(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, int64_t start, uint64_t[::1] out
):
    """Add to out[slot] a hash of each row's number, counted from `start`."""
    cdef Py_ssize_t i, j, m = codes.shape[1], step = 1 + LABELS_PER_CHUNK // m
    cdef uint64_t mixed
    for i in range(codes.shape[0]):
        mixed = <uint64_t>(start + i + 1) * <uint64_t>0x9E3779B97F4A7C15ULL
        mixed = (mixed ^ (mixed >> 30)) * <uint64_t>0xBF58476D1CE4E5B9ULL
        mixed = (mixed ^ (mixed >> 27)) * <uint64_t>0x94D049BB133111EBULL
        mixed ^= mixed >> 31
        for j in range(m):
            out[offsets[j] + codes[i, j]] += mixed
        if i % step == 0:
            PyErr_CheckSignals()


def join_slots(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, int64_t[::1] parents, Py_ssize_t n_sets
):
    """Join the slots of each row, until `n_sets` have become one. Leave each slot's root."""
    cdef Py_ssize_t i, j, m = codes.shape[1], step = 1 + LABELS_PER_CHUNK // m
    cdef int64_t own, other
    for i in range(codes.shape[0]):
        own = -1
        for j in range(m):
            if codes[i, j] and parents[offsets[j] + codes[i, j]] != own:
                other = root(&parents[0], offsets[j] + codes[i, j])
                if 0 <= own != other:
                    parents[max(own, other)], other = min(own, other), min(own, other)
                    n_sets -= 1
                own = other
        if n_sets == 1:
            break
        if i % step == 0:
            PyErr_CheckSignals()
    for i in range(parents.shape[0]):
        parents[i] = parents[parents[i]]
