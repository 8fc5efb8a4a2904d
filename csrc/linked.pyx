"""Which base clusters hold the same rows, which are linked by shared rows, and keys for rows."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

import numpy as np

from codes cimport code_t

cdef enum:
    LABELS_PER_CHUNK = 1 << 24


cdef inline int64_t root(int64_t* parents, int64_t item) noexcept nogil:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


cdef inline uint64_t hashed(uint64_t value) noexcept nogil:
    value *= <uint64_t>0x9E3779B97F4A7C15ULL
    value = (value ^ (value >> 30)) * <uint64_t>0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * <uint64_t>0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t key_of(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, const uint64_t* by_slot
) noexcept nogil:
    cdef Py_ssize_t j
    cdef uint64_t total = 0
    for j in range(m):
        total += by_slot[offsets[j] + row[j]]
    return hashed(total)


def content_keys(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots,
    const int64_t[::1] sizes,
):
    """Return distinct keys for the rows, whose order no shuffle of rows or renaming changes.

    A row's first key is a hash of its base clusters' sizes; its last, of their sums of first keys.
    Only rows that tie in that go by their place.
    """
    cdef Py_ssize_t i, j, n = codes.shape[0], m = codes.shape[1]
    cdef uint64_t[:, ::1] by_slot = np.zeros((2, offsets[m] + 1), np.uint64)
    keys = np.empty(n, np.uint64)
    cdef uint64_t[::1] out = keys
    cdef uint64_t* sums = &by_slot[1, 0]
    cdef uint64_t key
    for i in range(slots.shape[0]):
        by_slot[0, slots[i]] = hashed(sizes[i])
    for i in range(n):
        key = key_of(&codes[i, 0], m, &offsets[0], &by_slot[0, 0])
        for j in range(m):
            sums[offsets[j] + codes[i, j]] += key
    for i in range(slots.shape[0]):
        by_slot[0, slots[i]] = hashed(sums[slots[i]])
    for i in range(n):
        out[i] = key_of(&codes[i, 0], m, &offsets[0], &by_slot[0, 0]) << 32 | i
    return keys


def add_fingerprints(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, int64_t start, uint64_t[::1] out
):
    """Add to out[slot] a hash of each row's number, counted from `start`."""
    cdef Py_ssize_t i, j, m = codes.shape[1], step = 1 + LABELS_PER_CHUNK // m
    cdef uint64_t mixed
    for i in range(codes.shape[0]):
        mixed = hashed(start + i + 1)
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
