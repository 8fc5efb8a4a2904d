"""Turn small integer labels into compact codes, without sorting."""

from cython.parallel cimport prange, threadid
from libc.math cimport NAN
from libc.stdint cimport (
    int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
)

from codes cimport ceil_div, code_t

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
    const code_t* codes, Py_ssize_t n, code_t* below, code_t* highest
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        # Code 0 wraps round to the top, so that it is never the lowest.
        below[i] = min(below[i], <code_t>(codes[i] - 1))
        highest[i] = max(highest[i], codes[i])


def code_range(const code_t[:, ::1] codes, code_t[:, :, :] below, code_t[:, :, :] highest):
    """Fold the rows into `below` (lowest code - 1) and `highest`, a tile of rows a thread."""
    cdef Py_ssize_t tile, start, n = codes.shape[0], step = below.shape[1]
    cdef int n_threads = below.shape[0]
    for tile in prange(ceil_div(n, step), nogil=True, num_threads=n_threads, schedule="static"):
        start = tile * step
        widen_range(
            &codes[start, 0], min(step, n - start) * codes.shape[1],
            &below[threadid(), 0, 0], &highest[threadid(), 0, 0],
        )


def first_rows(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] most,
    int64_t[::1] found, int64_t[::1] first, int64_t[::1] order,
):
    """Note each slot's first row in `first` (all -1). Member j has at most most[j] labels.

    Its found[j] slots go to `order` as they appear, from offsets[j] on.
    """
    cdef Py_ssize_t tile, i, j, stop, n = codes.shape[0]
    cdef int64_t* seen
    cdef code_t code
    cdef bint pending
    with nogil:
        for tile in range(ceil_div(n, TILE)):
            stop = min(n, (tile + 1) * TILE)
            pending = False
            for j in range(codes.shape[1]):
                if found[j] >= most[j]:
                    continue
                pending = True
                seen = &first[offsets[j]]
                for i in range(tile * TILE, stop):
                    code = codes[i, j]
                    if (seen[code] < 0) & (code != 0):
                        seen[code] = i
                        order[offsets[j] + found[j]] = offsets[j] + code
                        found[j] += 1
                        if found[j] == most[j]:
                            break
            if not pending:
                break
