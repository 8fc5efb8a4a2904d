"""The dense contingency table of two vectors of small integers, read where they lie."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cython.parallel cimport prange, threadid
from libc.stdint cimport (
    INT64_MAX, INT64_MIN, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
)
from libc.stdlib cimport calloc, free

import numpy as np

from codes cimport ceil_div

ctypedef fused value_t:
    int8_t
    int16_t
    int32_t
    int64_t
    uint8_t
    uint16_t
    uint32_t

ctypedef fused count_t:
    uint8_t
    uint32_t

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch_once(address) __builtin_prefetch((const void*)(address), 0, 0)
    #else
    #define prefetch_once(address) ((void)0)
    #endif
    """
    void prefetch_once(size_t address) noexcept nogil
    bint unlikely(bint) noexcept nogil  # Cython's own macro

cdef object ndarray = np.ndarray, memmap = np.memmap

cdef enum:
    TILE = 256
    BLOCK = 65536
    PROBES = 256
    # Counts are 32 bits wide; longer vectors are tabulated in parts.
    MOST_SAMPLES = 0x7FFFFFFF
    MOST_CELLS = 1 << 24
    # A larger table crowds the second-level cache, so it is counted in bytes.
    CACHED_CELLS = 1 << 16
    PAGE = 4096


cdef struct Vector:
    const char* data
    Py_ssize_t stride
    int kind  # bytes an item, negative if signed
    int64_t lowest
    int64_t highest


cdef bint describe(const Py_buffer* view, Vector* vector) noexcept:
    cdef char letter = view.format[0]
    if view.ndim != 1 or letter == 0 or view.format[1] != 0:
        return False
    vector.data, vector.stride = <const char*>view.buf, view.strides[0]
    vector.kind = -view.itemsize if letter in b"bhilq" else view.itemsize
    return vector.kind < 0 or (letter in b"?BHIL" and view.itemsize < 8)


cdef inline void widen(
    const value_t* values, Py_ssize_t stride, Py_ssize_t n, int64_t* out
) noexcept nogil:
    cdef Py_ssize_t i
    if stride == sizeof(value_t):
        for i in range(n):
            out[i] = values[i]
    else:
        for i in range(n):
            out[i] = (<const value_t*>(<const char*>values + i * stride))[0]


cdef inline const int64_t* read(
    const Vector* vector, Py_ssize_t start, Py_ssize_t step, Py_ssize_t n, int64_t* buffer
) noexcept nogil:
    cdef const char* at = vector.data + start * vector.stride
    cdef Py_ssize_t stride = vector.stride * step
    if vector.kind == -8:
        if stride == 8:
            return <const int64_t*>at
        widen(<const int64_t*>at, stride, n, buffer)
    elif vector.kind == -4:
        widen(<const int32_t*>at, stride, n, buffer)
    elif vector.kind == -2:
        widen(<const int16_t*>at, stride, n, buffer)
    elif vector.kind == -1:
        widen(<const int8_t*>at, stride, n, buffer)
    elif vector.kind == 1:
        widen(<const uint8_t*>at, stride, n, buffer)
    elif vector.kind == 2:
        widen(<const uint16_t*>at, stride, n, buffer)
    else:
        widen(<const uint32_t*>at, stride, n, buffer)
    return buffer


cdef void find_range(Vector* vector, Py_ssize_t n, Py_ssize_t step) noexcept nogil:
    cdef int64_t buffer[TILE]
    cdef const int64_t* values
    cdef int64_t lowest = INT64_MAX, highest = INT64_MIN
    cdef Py_ssize_t tile, i, size, probes = ceil_div(n, step)
    for tile in range(ceil_div(probes, TILE)):
        size = min(probes - tile * TILE, <Py_ssize_t>TILE)
        values = read(vector, tile * TILE * step, step, size, buffer)
        for i in range(size):
            lowest = min(lowest, values[i])
            highest = max(highest, values[i])
    vector.lowest, vector.highest = lowest, highest


cdef inline uint64_t span(const Vector* vector) noexcept nogil:
    return <uint64_t>vector.highest - <uint64_t>vector.lowest


cdef void guess_range(Vector* vector, Py_ssize_t n) noexcept nogil:
    # An odd step does not fall in time with labels that alternate.
    find_range(vector, n, (n // (16 * PROBES)) | 1)
    cdef int64_t margin = span(vector) // 128 + 1
    if n > 32 * PROBES and -MOST_SAMPLES < vector.lowest <= vector.highest < MOST_SAMPLES:
        vector.lowest -= margin
        vector.highest += margin


cdef inline void count_one(count_t* counts, uint32_t cell, uint32_t* carries) noexcept nogil:
    """A byte that overflows lists its cell in `carries`, whose first entry is their number."""
    counts[cell] += 1
    if count_t is uint8_t and unlikely(counts[cell] == 0):
        carries[0] += 1
        carries[carries[0]] = cell


cdef bint count_block(
    const Vector* a, const Vector* b, Py_ssize_t start, Py_ssize_t stop, count_t* counts,
    uint32_t* carries,
) noexcept nogil:
    cdef int64_t buffer_a[TILE]
    cdef int64_t buffer_b[TILE]
    cdef uint32_t cells[TILE]
    cdef const int64_t* rows
    cdef const int64_t* columns
    cdef uint64_t row, column, bits, span_a = span(a), span_b = span(b)
    cdef uint64_t low_a = a.lowest, low_b = b.lowest
    cdef uint32_t width = span_b + 1
    cdef Py_ssize_t i, line, size, stride_a = a.stride, stride_b = b.stride
    cdef size_t next_a, next_b
    while start < stop:
        next_a = <size_t>a.data + (start + 2 * TILE) * stride_a
        next_b = <size_t>b.data + (start + 2 * TILE) * stride_b
        size = min(stop - start, <Py_ssize_t>TILE)
        rows, columns = read(a, start, 1, size, buffer_a), read(b, start, 1, size, buffer_b)
        bits = 0
        for i in range(size):
            row, column = <uint64_t>rows[i] - low_a, <uint64_t>columns[i] - low_b
            # Outside the range, one of these has its top bit set.
            bits |= row | column | (span_a - row) | (span_b - column)
            cells[i] = <uint32_t>row * width + <uint32_t>column
        if bits >> 63:
            return False
        if count_t is uint8_t and size == TILE:
            for line in range(TILE // 8):
                # Labels stream in while the table is busy, and do not push it out.
                prefetch_once(next_a + 8 * line * stride_a)
                prefetch_once(next_b + 8 * line * stride_b)
                for i in range(8):
                    count_one(counts, cells[8 * line + i], carries)
        else:
            for i in range(size):
                count_one(counts, cells[i], carries)
        start += size
    return True


cdef void* zeroed(size_t n, size_t size) except NULL:
    cdef void* memory = calloc(n, size)
    if not memory:
        raise MemoryError
    return memory


cdef inline bint view_of(array, Py_buffer* view) noexcept:
    if type(array) is not ndarray and type(array) is not memmap:
        return False
    try:
        PyObject_GetBuffer(array, view, PyBUF_RECORDS_RO)
    except (ValueError, BufferError):  # dates and NumPy's strings have no buffer
        return False
    return True


cdef class Table:
    """Counts for every pair of values in two ranges. `tabulate` makes one."""

    cdef uint32_t* counts
    cdef Vector a, b
    cdef Py_ssize_t height, width

    def __dealloc__(self):
        free(self.counts)

    cdef int fill(self, Py_ssize_t n, int n_threads) except -1:
        """Count the samples. Return 0 if the ranges are too wide, or miss a value."""
        if span(&self.a) >= MOST_CELLS or span(&self.b) >= MOST_CELLS:
            return 0
        self.height, self.width = span(&self.a) + 1, span(&self.b) + 1
        cdef Py_ssize_t block, i, thread, cells = self.height * self.width
        if cells > min(<Py_ssize_t>MOST_CELLS, 8 * n + 4096):
            return 0
        free(self.counts)
        self.counts = NULL
        if n > BLOCK and cells > CACHED_CELLS:
            return self.fill_by_bytes(n, max(1, min(<Py_ssize_t>n_threads, 4 * n // cells)))
        n_threads = max(1, min(<Py_ssize_t>n_threads, n // cells))
        cdef Py_ssize_t apart = cells + (PAGE // 4 if n_threads > 1 else 0)
        cdef int failures = 0
        self.counts = <uint32_t*>zeroed(apart * n_threads, sizeof(uint32_t))
        if n <= BLOCK:
            return count_block(&self.a, &self.b, 0, n, self.counts, NULL)
        with nogil:
            for block in prange(ceil_div(n, BLOCK), num_threads=n_threads, schedule="guided"):
                failures |= not count_block(
                    &self.a, &self.b, block * BLOCK, min(n, (block + 1) * BLOCK),
                    self.counts + threadid() * apart, NULL,
                )
            for thread in range(1, n_threads):
                for i in range(cells):
                    self.counts[i] += self.counts[thread * apart + i]
        return not failures

    cdef int fill_by_bytes(self, Py_ssize_t n, int n_threads) except -1:
        cdef Py_ssize_t block, i, thread, cells = self.height * self.width
        cdef uint8_t[:, ::1] low = np.zeros((n_threads, cells + PAGE), np.uint8)
        cdef uint32_t[:, ::1] carries = np.zeros((n_threads, n // 256 + PAGE), np.uint32)
        cdef uint32_t* counts = <uint32_t*>zeroed(cells, sizeof(uint32_t))
        cdef int failures = 0
        self.counts = counts
        with nogil:
            for block in prange(ceil_div(n, BLOCK), num_threads=n_threads, schedule="guided"):
                failures |= not count_block(
                    &self.a, &self.b, block * BLOCK, min(n, (block + 1) * BLOCK),
                    &low[threadid(), 0], &carries[threadid(), 0],
                )
            for thread in range(n_threads):
                for i in range(cells):
                    counts[i] += low[thread, i]
                for i in range(carries[thread, 0]):
                    counts[carries[thread, i + 1]] += 256
        return not failures

    def lowest(self):
        """Return the lowest value that occurs on either side, or 0 if none is negative."""
        cdef Py_ssize_t i, j
        cdef int64_t lowest = 0
        for i in range(self.height):
            for j in range(self.width):
                if self.a.lowest + i >= 0 and self.b.lowest + j >= 0:
                    break
                if self.counts[i * self.width + j]:
                    lowest = min(lowest, self.a.lowest + i, self.b.lowest + j)
        return lowest

    def pair_counts(self):
        """Return n00, n01, n10 and n11, as `from_square_sums` would."""
        cdef Py_ssize_t i, j, width = self.width
        cdef uint64_t size, n = 0, cells = 0, rows = 0, columns = 0
        cdef uint32_t* sizes = <uint32_t*>zeroed(width, sizeof(uint32_t))
        cdef const uint32_t* row
        for i in range(self.height):
            row = self.counts + i * width
            size = 0
            for j in range(width):
                size += row[j]
                cells += <uint64_t>row[j] * row[j]
                sizes[j] += row[j]
            n += size
            rows += size * size
        for j in range(width):
            columns += <uint64_t>sizes[j] * sizes[j]
        free(sizes)
        return (
            (n * n - rows - (columns - cells)) // 2, (columns - cells) // 2, (rows - cells) // 2,
            (cells - n) // 2,
        )

    def cells(self):
        """Return the occupied cells, in order: the values of `a`, those of `b`, and the counts."""
        cdef Py_ssize_t i, j, found = 0
        for i in range(self.height * self.width):
            found += self.counts[i] != 0
        result = np.empty((3, found + 1), np.int64)
        cdef int64_t[:, ::1] out = result
        found = 0
        for i in range(self.height):
            for j in range(self.width):
                out[0, found] = self.a.lowest + i
                out[1, found] = self.b.lowest + j
                out[2, found] = self.counts[i * self.width + j]
                found += out[2, found] != 0
        return result[0, :found], result[1, :found], result[2, :found]


def tabulate(a, b, threads_for):
    """Return the Table of two labellings; None unless both are integer arrays of small range."""
    cdef Py_buffer view_a, view_b
    cdef Table table = Table.__new__(Table)
    cdef Py_ssize_t n
    cdef int n_threads
    if not view_of(a, &view_a):
        return None
    try:
        if not view_of(b, &view_b):
            return None
        try:
            if not (describe(&view_a, &table.a) and describe(&view_b, &table.b)):
                return None
            n = view_a.shape[0]
            if n != view_b.shape[0] or not 0 < n <= MOST_SAMPLES:
                return None
            n_threads = threads_for(4 * n) if n > BLOCK else 1
            guess_range(&table.a, n)
            guess_range(&table.b, n)
            if table.fill(n, n_threads):
                return table
            with nogil:
                find_range(&table.a, n, 1)
                find_range(&table.b, n, 1)
            return table if table.fill(n, n_threads) else None
        finally:
            PyBuffer_Release(&view_b)
    finally:
        PyBuffer_Release(&view_a)
