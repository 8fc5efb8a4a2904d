"""Turn small integer labels into compact codes, without sorting."""

from cython.parallel cimport prange, threadid
from libc.math cimport NAN
from libc.stdint cimport (
    int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
)

import numpy as np

from codes cimport apart, ceil_div

ctypedef fused value_t:
    int8_t
    int16_t
    int32_t
    int64_t
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double

ctypedef fused small_t:
    uint8_t
    uint16_t

ctypedef fused item_t:
    uint8_t
    uint16_t
    uint32_t
    float
    double

cdef enum:
    BLOCK = 65536
    TILE = 256

cdef object empty = np.empty, zeros = np.zeros
cdef object INT64 = np.dtype(np.int64)


cdef bint narrow_block(
    const value_t* values, Py_ssize_t n, value_t missing, bint has_missing, small_t* out
) noexcept nogil:
    cdef Py_ssize_t i, size
    cdef value_t tile[TILE]
    cdef value_t value, kept, always, bits = 0
    cdef int32_t whole, bad = 0, top = <small_t>-2
    cdef small_t highest = 0
    if value_t is float or value_t is double:
        missing = missing if has_missing else NAN
        # Two loops over a tile, since compilers make vector code of each but not of both in one.
        while n > 0:
            size = min(n, <Py_ssize_t>TILE)
            for i in range(size):
                # Out of range counts as a fraction: casting it would be undefined.
                value = 0.5 if values[i] < 0 else values[i]
                value = 0.5 if value > top else value
                value = -1 if values[i] == missing else value
                tile[i] = -1 if values[i] != values[i] else value
            for i in range(size):
                whole = <int32_t>tile[i]
                bad |= <value_t>whole != tile[i]
                out[i] = whole + 1
            values, out, n = values + size, out + size, n - size
        return not bad
    else:
        if has_missing and missing < 0 and <int64_t>missing == -1:
            # The usual mark becomes 0 by the same addition as any label.
            for i in range(n):
                value = <value_t>(<uint64_t>values[i] + 1)
                bits |= value
                out[i] = <small_t>value
            return <uint64_t>bits <= <small_t>-1 and bits >= 0
        # Masks, not branches, so that the loop becomes vector code at every width.
        always = 0 if has_missing else <value_t>-1
        for i in range(n):
            kept = always | <value_t>(-(values[i] != missing))
            value = values[i] & kept
            bits |= value
            highest = max(highest, <small_t>value)
            out[i] = <small_t>(<small_t>value + 1) & <small_t>(-(kept & 1))
        return <uint64_t>bits <= <small_t>-1 and highest <= top


def narrow(const value_t[::1] values, missing, small_t[::1] out, int n_threads):
    """Write label + 1, or 0 for NaN and `missing`. False if some label does not fit."""
    cdef bint has_missing = missing is not None
    cdef value_t mark = missing if has_missing else 0
    cdef Py_ssize_t block, start, n = values.shape[0]
    cdef int failures = 0
    if n and not narrow_block(&values[0], min(n, 256), mark, has_missing, &out[0]):
        return False
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="guided"):
        start = block * BLOCK
        failures |= not narrow_block(
            &values[start], min(n - start, <Py_ssize_t>BLOCK), mark, has_missing, &out[start]
        )
    return not failures


cdef void transpose_block(
    const item_t* source, Py_ssize_t m, Py_ssize_t n, Py_ssize_t rows, item_t* out
) noexcept nogil:
    cdef Py_ssize_t i, j = 0
    while j + 4 <= m:
        for i in range(rows):
            out[i * m + j] = source[j * n + i]
            out[i * m + j + 1] = source[(j + 1) * n + i]
            out[i * m + j + 2] = source[(j + 2) * n + i]
            out[i * m + j + 3] = source[(j + 3) * n + i]
        j += 4
    for j in range(j, m):
        for i in range(rows):
            out[i * m + j] = source[j * n + i]


def transpose(const item_t[:, :] source, item_t[:, ::1] out, int n_threads):
    """Each row of `source` must be contiguous."""
    cdef Py_ssize_t stride = source.strides[0] // <Py_ssize_t>sizeof(item_t)
    cdef Py_ssize_t block, start, m = source.shape[0], n = source.shape[1], step = 256
    if m == 0:
        return
    for block in prange(ceil_div(n, step), nogil=True, num_threads=n_threads, schedule="static"):
        start = block * step
        transpose_block(&source[0, start], m, stride, min(step, n - start), &out[start, 0])


cdef void widen_range(
    const small_t* codes, Py_ssize_t n, small_t* negated, small_t* highest
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        # The highest negated code is the lowest, but for 0.
        negated[i] = max(negated[i], <small_t>-codes[i])
        highest[i] = max(highest[i], codes[i])


cdef code_range(const small_t[:, ::1] codes, int64_t* lowest, int64_t* highest, int n_threads):
    """Write each member's lowest code but for 0, and its highest, to zeroed arrays."""
    cdef Py_ssize_t tile, i, j, n = codes.shape[0], m = codes.shape[1]
    cdef Py_ssize_t step = max(1, min(n // 64, 4096 // m)), size = step * m
    # Each thread folds its rows into a tile, which is long enough for vectors.
    cdef int64_t[:, ::1] tiles = zeros((n_threads, size // 2 + apart(n_threads) + 1), INT64)
    cdef small_t* own
    for tile in prange(ceil_div(n, step), nogil=True, num_threads=n_threads, schedule="static"):
        own = <small_t*>&tiles[threadid(), 0]
        widen_range(&codes[tile * step, 0], min(step, n - tile * step) * m, own, own + size)
    for tile in range(n_threads):
        own = <small_t*>&tiles[tile, 0]
        for i in range(step):
            for j in range(m):
                lowest[j] = max(lowest[j], own[i * m + j])
                highest[j] = max(highest[j], own[size + i * m + j])
    for j in range(m):
        lowest[j] = <small_t>-lowest[j] if highest[j] else 1


cdef Py_ssize_t note_first_rows(
    const small_t[:, ::1] codes, const int64_t* offsets, const int64_t* lowest, int64_t* found,
    int64_t* first, int64_t* order,
) noexcept nogil:
    """Note each slot's first row + 1. Member j's found[j] codes go to `order` as they appear."""
    cdef Py_ssize_t tile, i, j, most, total = 0, n = codes.shape[0]
    cdef small_t code
    cdef bint pending
    for tile in range(ceil_div(n, TILE)):
        pending = False
        for j in range(codes.shape[1]):
            most = offsets[j + 1] - offsets[j] - lowest[j]
            for i in range(tile * TILE, min(n, (tile + 1) * TILE)):
                if found[j] == most:
                    break
                code = codes[i, j]
                if (first[offsets[j] + code] == 0) & (code != 0):
                    first[offsets[j] + code], order[offsets[j] + found[j]] = i + 1, code
                    found[j] += 1
                    total += 1
            pending |= found[j] < most
        if not pending:
            break
    return total


def describe(const small_t[:, ::1] codes, int n_threads):
    """Find the base clusters, in order of first appearance. Code l stands for the label l - 1.

    Return a block's offsets and slots, and its vocabulary's starts, names and first rows.
    """
    cdef Py_ssize_t i, j, base, n_base, m = codes.shape[1]
    by_member = zeros(m + 1, INT64), zeros(m + 1, INT64)
    cdef int64_t[::1] offsets = by_member[0], starts = by_member[1], lowest = zeros(m, INT64)
    code_range(codes, &lowest[0], &offsets[1], n_threads)
    for j in range(m):
        offsets[j + 1] += offsets[j] + 1
    cdef int64_t[:, ::1] work = zeros((2, offsets[m]), INT64)
    with nogil:
        n_base = note_first_rows(
            codes, &offsets[0], &lowest[0], &starts[1], &work[0, 0], &work[1, 0]
        )
    found = empty(n_base, INT64), empty(n_base, INT64), empty(n_base, INT64)
    cdef int64_t[::1] slots = found[0], names = found[1], first_rows = found[2]
    for j in range(m):
        for i in range(starts[j + 1]):
            base = starts[j] + i
            names[base] = work[1, offsets[j] + i] - 1
            slots[base] = offsets[j] + names[base] + 1
            first_rows[base] = work[0, slots[base]] - 1
        starts[j + 1] += starts[j]
    return by_member[0], found[0], by_member[1], found[1], found[2]
