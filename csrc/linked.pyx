"""Which base clusters hold the same rows, which are linked by shared rows, and the rows' order."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

import numpy as np

from codes cimport code_t, hashed

cdef enum:
    LABELS_PER_CHUNK = 1 << 24

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), UINT64 = np.dtype(np.uint64)


cdef inline int64_t root(int64_t* parents, int64_t item) noexcept nogil:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


cdef inline uint64_t key_of(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, const uint64_t* by_slot
) noexcept nogil:
    cdef Py_ssize_t j
    cdef uint64_t total = 0
    for j in range(m):
        total += by_slot[offsets[j] + row[j]]
    return hashed(total)


def content_order(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots,
    const int64_t[::1] sizes,
):
    """Return the rows in an order that no shuffle of rows or renaming changes.

    A row's first key is a hash of its base clusters' sizes; its last, of their sums of first keys.
    Only rows that tie in that go by their place.
    """
    cdef Py_ssize_t i, j, n = codes.shape[0], m = codes.shape[1]
    cdef uint64_t[:, ::1] by_slot = zeros((2, offsets[m] + 1), UINT64)
    keys = empty(n, UINT64)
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
    keys.sort()
    for i in range(n):
        out[i] = <uint32_t>out[i]
    return keys.view(INT64)


def fingerprints(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots, int64_t start
):
    """Return each base cluster's sum of the hashed numbers of its rows, counted from `start`."""
    cdef Py_ssize_t i, j, m = codes.shape[1], step = 1 + LABELS_PER_CHUNK // m
    found = empty(slots.shape[0], UINT64)
    cdef uint64_t[::1] out = found, sums = zeros(offsets[m] + 1, UINT64)
    cdef uint64_t mixed
    for i in range(codes.shape[0]):
        mixed = hashed(start + i + 1)
        for j in range(m):
            sums[offsets[j] + codes[i, j]] += mixed
        if i % step == 0:
            PyErr_CheckSignals()
    for i in range(slots.shape[0]):
        out[i] = sums[slots[i]]
    return found


def held(
    const uint64_t[::1] fingerprints, const int64_t[::1] first_rows, const int64_t[::1] starts,
    const double[::1] weights,
):
    """For each base cluster that a majority has alike, return the first of its twins; else -1.

    Return None if there is none.
    """
    cdef Py_ssize_t j, base, other, n = fingerprints.shape[0]
    cdef uint64_t key, at, mask = 15
    while mask < 2 * <uint64_t>n:
        mask = 2 * mask + 1
    found = empty(n, INT64)
    cdef int64_t[::1] twins = found, table = zeros(mask + 1, INT64)
    cdef double[::1] mass = zeros(n)
    cdef double total = 0, most = 0
    for j in range(weights.shape[0]):
        total += weights[j]
        for base in range(starts[j], starts[j + 1]):
            # The first row tells apart most of those that a sample did not show.
            key = fingerprints[base] + first_rows[base]
            at = hashed(key) & mask
            while table[at]:
                other = table[at] - 1
                if fingerprints[other] + first_rows[other] == key:
                    break
                at = (at + 1) & mask
            table[at] = table[at] or base + 1
            twins[base] = table[at] - 1
            mass[twins[base]] += weights[j]
            most = max(most, mass[twins[base]])
    total *= 0.5 + 1e-12
    for base in range(n):
        twins[base] = twins[base] if mass[twins[base]] > total else -1
    return found if most > total else None


def components(const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots):
    """For each base cluster, return the first of those that the rows link it to."""
    cdef Py_ssize_t i, j, m = codes.shape[1], step = 1 + LABELS_PER_CHUNK // m
    cdef Py_ssize_t n = slots.shape[0], n_sets = n
    found = empty(n, INT64)
    cdef int64_t[::1] parents = found, base_of = zeros(offsets[m] + 1, INT64)
    cdef int64_t own, other
    for i in range(n):
        parents[i], base_of[slots[i]] = i, i + 1
    for i in range(codes.shape[0]):
        own = -1
        for j in range(m):
            other = base_of[offsets[j] + codes[i, j]] - 1
            if other >= 0 and parents[other] != own:
                other = root(&parents[0], other)
                if 0 <= own != other:
                    parents[max(own, other)], other = min(own, other), min(own, other)
                    n_sets -= 1
                own = other
        if n_sets == 1:
            break
        if i % step == 0:
            PyErr_CheckSignals()
    for i in range(n):
        parents[i] = parents[parents[i]]
    return found


cdef Py_ssize_t number_sets(
    const int64_t* sets, const int64_t[::1] first_rows, Py_ssize_t before, int32_t* out
) except -1:
    """Number disjoint sets of base clusters by their first sample, which no renaming changes.

    A set goes by a number below that of the base clusters; -1 is in none, and is not written. The
    numbers start at `before`. Return the next one.
    """
    cdef Py_ssize_t base, i, count = 0, n = first_rows.shape[0]
    firsts = empty(n, INT64)
    cdef int64_t[::1] first = firsts, place = zeros(n, INT64)
    for base in range(n):
        if sets[base] >= 0:
            if not place[sets[base]]:
                first[count], place[sets[base]] = first_rows[base], count + 1
                count += 1
            i = place[sets[base]] - 1
            first[i] = min(first[i], first_rows[base])
    cdef Py_ssize_t[::1] order = firsts[:count].argsort()
    for i in range(count):
        first[order[i]] = before + i
    for base in range(n):
        if sets[base] >= 0:
            out[base] = first[place[sets[base]] - 1]
    return before + count


def settle(
    const int64_t[::1] linked, const int64_t[::1] twins, const int64_t[::1] first_rows,
    const int64_t[::1] starts,
):
    """From `components` and `held`, number the components that no member splits, then the others'
    held clusters. Return each base cluster's number or -1; how many there are, and how many of the
    first kind; and each base cluster's component.
    """
    cdef Py_ssize_t j, base, n_unanimous, n_settled, n = linked.shape[0]
    found = empty(n, INT32), empty(n, INT32)
    cdef int32_t[::1] clusters = found[0], numbers = found[1]
    cdef int64_t[:, ::1] work = zeros((3, n), INT64)
    cdef int64_t* latest_member = &work[0, 0]
    cdef int64_t* is_split = &work[1, 0]
    cdef int64_t* sets = &work[2, 0]
    number_sets(&linked[0], first_rows, 0, &numbers[0])
    for j in range(starts.shape[0] - 1):
        for base in range(starts[j], starts[j + 1]):
            is_split[linked[base]] |= latest_member[linked[base]] == j + 1
            latest_member[linked[base]] = j + 1
    for base in range(n):
        clusters[base], sets[base] = -1, -1 if is_split[linked[base]] else linked[base]
    n_settled = n_unanimous = number_sets(sets, first_rows, 0, &clusters[0])
    if twins is not None:
        for base in range(n):
            sets[base] = twins[base] if clusters[base] < 0 else -1
        n_settled = number_sets(sets, first_rows, n_unanimous, &clusters[0])
    return found[0], n_settled, n_unanimous, found[1]


def row_maxima(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots,
    const int32_t[::1] values,
):
    """Return each row's highest value, of one of -1 or more for each base cluster."""
    cdef Py_ssize_t i, j, m = codes.shape[1]
    found = empty(codes.shape[0], INT32)
    cdef int32_t[::1] out = found, by_slot = zeros(offsets[m] + 1, INT32)
    cdef int32_t highest
    for i in range(slots.shape[0]):
        by_slot[slots[i]] = values[i] + 1
    for i in range(codes.shape[0]):
        highest = 0
        for j in range(m):
            highest = max(highest, by_slot[offsets[j] + codes[i, j]])
        out[i] = highest - 1
    return found
