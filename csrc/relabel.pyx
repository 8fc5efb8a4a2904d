"""Rename codes and labels through a table."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t

import numpy as np

from codes cimport apart, ceil_div, code_t

ctypedef fused rank_t:
    uint8_t
    uint16_t
    uint32_t

ctypedef fused label_t:
    int8_t
    int16_t
    int32_t

cdef enum:
    BLOCK = 8192

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), UINT8 = np.dtype(np.uint8)


def canonical_layout(const int64_t[::1] starts):
    """Return each base cluster's member and slot, and the members' offsets, for canonical codes."""
    cdef Py_ssize_t j, base, m = starts.shape[0] - 1
    found = empty(starts[m], INT64), empty(starts[m], INT64), empty(m + 1, INT64)
    cdef int64_t[::1] owners = found[0], slots = found[1], offsets = found[2]
    for j in range(m + 1):
        offsets[j] = starts[j] + j
    for j in range(m):
        for base in range(starts[j], starts[j + 1]):
            owners[base], slots[base] = j, base + j + 1
    return found


cdef void recode_rows(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const rank_t* ranks,
    rank_t* out,
) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(n):
        for j in range(m):
            out[i * m + j] = ranks[offsets[j] + codes[i * m + j]]


def recode(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] slots,
    const int64_t[::1] starts, rank_t[:, ::1] out, int n_threads,
):
    """Replace each code by its base cluster's place in its member, from 1; or by 0 if none."""
    cdef Py_ssize_t block, start, j, base, n = codes.shape[0], m = codes.shape[1]
    cdef uint8_t[::1] room = zeros((offsets[m] + 1) * sizeof(rank_t), UINT8)
    cdef rank_t* ranks = <rank_t*>&room[0]
    for j in range(m):
        for base in range(starts[j], starts[j + 1]):
            ranks[slots[base]] = base - starts[j] + 1
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        recode_rows(
            &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), m, &offsets[0], ranks,
            &out[start, 0],
        )


def least_codes(const code_t[:, ::1] codes, int32_t[::1] out, int n_threads):
    """Write each row's least code but for 0; that only if it has no other."""
    cdef Py_ssize_t i, j
    cdef code_t least
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        least = <code_t>-1
        for j in range(codes.shape[1]):
            least = min(least, <code_t>(codes[i, j] - 1))
        out[i] = <code_t>(least + 1)


def first_samples(const int32_t[::1] labels, Py_ssize_t unseen, int64_t start, int64_t[::1] first):
    """Lower first[label] to its first sample, numbered from `start`, for `unseen` labels."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(labels.shape[0]):
            if labels[i] >= 0 and start + i < first[labels[i]]:
                first[labels[i]] = start + i
                unseen -= 1
                if unseen == 0:
                    break


def cluster_sizes(
    const int32_t[::1] labels, const int64_t[::1] repeats, Py_ssize_t k, int n_threads
):
    """Count the samples of each label from 0 to k - 1; a row stands for its `repeats`, if given."""
    cdef Py_ssize_t block, i, n = labels.shape[0]
    found = zeros((n_threads, k + 1 + apart(n_threads)), INT64)
    cdef int64_t[:, ::1] tables = found
    cdef int64_t* sizes
    cdef bint is_weighted = repeats is not None
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="static"):
        sizes = &tables[threadid(), 1]
        for i in range(block * BLOCK, min(n, (block + 1) * BLOCK)):
            sizes[labels[i]] += repeats[i] if is_weighted else 1
    for block in range(1, n_threads):
        for i in range(k + 1):
            tables[0, i] += tables[block, i]
    return found[0, 1:k + 1]


def member_labels(
    const code_t[:, ::1] codes, Py_ssize_t member, const int64_t[::1] offsets,
    const int64_t[::1] slots, int n_threads,
):
    """Return each row's place among the `slots` of one member's base clusters, or -1."""
    cdef Py_ssize_t i, width = offsets[member + 1] - offsets[member]
    found = empty(codes.shape[0], INT32)
    cdef int32_t[::1] out = found, places = zeros(width + 1, INT32)
    for i in range(slots.shape[0]):
        # The slot of the absent base clusters lies past all others.
        places[min(slots[i] - offsets[member], width)] = i + 1
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = places[codes[i, member]] - 1
    return found


cdef void narrow_block(const int32_t* labels, Py_ssize_t n, label_t* out) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        out[i] = <label_t>labels[i]


def narrow_labels(const int32_t[::1] labels, label_t[::1] out, int n_threads):
    cdef Py_ssize_t block, start, n = labels.shape[0]
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="static"):
        start = block * BLOCK
        narrow_block(&labels[start], min(n - start, <Py_ssize_t>BLOCK), &out[start])


cdef void rename_block(
    const label_t* labels, Py_ssize_t n, const int32_t* names, int32_t* out
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        out[i] = names[labels[i]] if labels[i] >= 0 else labels[i]


def rename(const label_t[::1] labels, const int32_t[::1] names, int32_t[::1] out, int n_threads):
    """Write names[label] for each label, and negative ones as they are; `out` may be `labels`."""
    cdef Py_ssize_t block, start, n = labels.shape[0]
    cdef const int32_t* table = &names[0] if names.shape[0] else NULL
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="static"):
        start = block * BLOCK
        rename_block(&labels[start], min(n - start, <Py_ssize_t>BLOCK), table, &out[start])
