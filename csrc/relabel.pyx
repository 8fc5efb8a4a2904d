"""Rename codes and labels through a table."""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from codes cimport ceil_div, code_t

ctypedef fused rank_t:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    BLOCK = 8192


cdef void recode_rows(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const rank_t* ranks,
    rank_t* out,
) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(n):
        for j in range(m):
            out[i * m + j] = ranks[offsets[j] + codes[i * m + j]]


def recode(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const rank_t[::1] ranks,
    rank_t[:, ::1] out, int n_threads,
):
    """Replace each code by its slot's entry in `ranks`."""
    cdef Py_ssize_t block, start, n = codes.shape[0]
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        recode_rows(
            &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), codes.shape[1], &offsets[0],
            &ranks[0], &out[start, 0],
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


def look_up(const code_t[:] codes, const int32_t[::1] names, int32_t[::1] out, int n_threads):
    """Write names[code] for each code."""
    cdef Py_ssize_t i
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = names[codes[i]]


cdef void rename_block(int32_t* labels, Py_ssize_t n, const int32_t* names) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if labels[i] >= 0:
            labels[i] = names[labels[i]]


def rename(int32_t[::1] labels, const int32_t[::1] names, int n_threads):
    """Replace each label that is not negative by names[label]."""
    cdef Py_ssize_t block, start, n = labels.shape[0]
    if names.shape[0] == 0:
        return
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="static"):
        start = block * BLOCK
        rename_block(&labels[start], min(n - start, <Py_ssize_t>BLOCK), &names[0])
