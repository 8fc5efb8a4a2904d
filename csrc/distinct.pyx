"""Number distinct values in order of first appearance. A value is a row of bytes, or an object."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort, realloc
from libc.string cimport memcmp, memcpy

import numpy as np

from codes cimport prefetch

ctypedef fused whole_t:
    int32_t
    int64_t
    uint32_t

cdef enum:
    BATCH = 64
    STEP = 4096
    CHUNK = 1 << 20


cdef inline uint64_t word(const uint8_t* at) noexcept nogil:
    cdef uint64_t value
    memcpy(&value, at, 8)
    return value


cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept nogil:
    state = (state ^ value) * <uint64_t>0x9E3779B97F4A7C15ULL
    return state ^ (state >> 32)


cdef inline uint64_t last_word(const uint8_t* row, Py_ssize_t width) noexcept nogil:
    """The row's last 8 bytes or, if it is shorter, all of them, by loads that overlap."""
    cdef uint32_t low, high
    if width >= 8:
        return word(row + width - 8)
    if width >= 4:
        memcpy(&low, row, 4)
        memcpy(&high, row + width - 4, 4)
        return <uint64_t>high << 32 | low
    return row[0] | row[width >> 1] << 8 | row[width - 1] << 16


cdef inline uint32_t hash_row(const uint8_t* row, Py_ssize_t width) noexcept nogil:
    cdef uint64_t state = 0
    cdef Py_ssize_t at
    for at in range((width - 1) >> 3):
        state = mix(state, word(row + 8 * at))
    return <uint32_t>mix(mix(state, last_word(row, width)), 0)


cdef inline bint same_row(const uint8_t* a, const uint8_t* b, Py_ssize_t width) noexcept nogil:
    cdef uint64_t difference = last_word(a, width) ^ last_word(b, width)
    cdef Py_ssize_t at
    for at in range((width - 1) >> 3):
        difference |= word(a + 8 * at) ^ word(b + 8 * at)
    return difference == 0


cdef struct Index:
    # Open addressing. A cell is the row's hash in its top half, and the row's number + 1.
    uint64_t* cells
    uint64_t mask
    uint8_t* rows
    Py_ssize_t size
    Py_ssize_t width


cdef inline uint64_t* probe(
    const Index* index, const uint8_t* row, Py_ssize_t width, uint32_t tag
) noexcept nogil:
    cdef uint64_t cell, at = tag & index.mask
    while True:
        cell = index.cells[at]
        if cell == 0 or (
            cell >> 32 == tag and same_row(index.rows + (<uint32_t>cell - 1) * width, row, width)
        ):
            return index.cells + at
        at = (at + 1) & index.mask


cdef bint reserve(Index* index, Py_ssize_t size) noexcept nogil:
    cdef uint64_t i, at, capacity = 1024
    if index.cells and 2 * <uint64_t>size <= index.mask:
        return True
    while capacity <= 3 * <uint64_t>size:
        capacity *= 2
    cdef uint8_t* rows = <uint8_t*>realloc(index.rows, capacity // 2 * index.width + 1)
    if not rows:
        return False
    index.rows = rows
    cdef uint64_t* cells = <uint64_t*>calloc(capacity, 8)
    if not cells:
        return False
    for i in range(index.mask + 1 if index.cells else 0):
        if index.cells[i]:
            at = (index.cells[i] >> 32) & (capacity - 1)
            while cells[at]:
                at = (at + 1) & (capacity - 1)
            cells[at] = index.cells[i]
    free(index.cells)
    index.cells, index.mask = cells, capacity - 1
    return True


cdef inline Py_ssize_t add_rows(
    Index* index, const uint8_t* rows, Py_ssize_t n, Py_ssize_t width, Py_ssize_t stride,
    Py_ssize_t limit, int32_t* out,
) noexcept nogil:
    cdef uint32_t tags[BATCH]
    cdef uint64_t* cell
    cdef Py_ssize_t i, batch, start = 0
    while start < n:
        batch = min(n - start, <Py_ssize_t>BATCH)
        if not reserve(index, index.size + batch):
            return -1
        for i in range(batch):
            tags[i] = hash_row(rows + (start + i) * stride, width)
            prefetch(index.cells + (tags[i] & index.mask))
        for i in range(start, start + batch):
            cell = probe(index, rows + i * stride, width, tags[i - start])
            if cell[0] == 0:
                if index.size >= limit:
                    return i
                memcpy(index.rows + index.size * width, rows + i * stride, width)
                index.size += 1
                cell[0] = (<uint64_t>tags[i - start] << 32) | <uint64_t>index.size
            out[i] = <uint32_t>cell[0] - 1
        start += batch
    return n


cdef class RowIndex:
    """A growing set of rows of `width` bytes, numbered as they come."""

    cdef Index index

    def __cinit__(self, Py_ssize_t width):
        self.index.width = width
        if not reserve(&self.index, 0):
            raise MemoryError

    def __dealloc__(self):
        free(self.index.cells)
        free(self.index.rows)

    def __len__(self):
        return self.index.size

    def add(self, const uint8_t[:, :] rows, int32_t[::1] out, Py_ssize_t limit=2**31 - 1):
        """Write each row's number, until a new row would pass `limit`. Return the rows done."""
        cdef Py_ssize_t step, added, done = 0, width = self.index.width, stride = rows.strides[0]
        cdef const uint8_t* first
        while done < rows.shape[0]:
            first, step = &rows[done, 0], min(rows.shape[0] - done, <Py_ssize_t>CHUNK)
            with nogil:
                # A constant width lets the compiler drop the loops over a row.
                if width == 8:
                    added = add_rows(&self.index, first, step, 8, stride, limit, &out[done])
                elif width == 4:
                    added = add_rows(&self.index, first, step, 4, stride, limit, &out[done])
                else:
                    added = add_rows(&self.index, first, step, width, stride, limit, &out[done])
            if added < 0:
                raise MemoryError
            done += added
            if added < step:
                break
            PyErr_CheckSignals()
        return done

    def count(self, const uint8_t[:, :] rows, Py_ssize_t limit):
        """Add the rows, and return how many have each number; or None on passing `limit`."""
        cdef Py_ssize_t i, size, start = 0, n = rows.shape[0], width = self.index.width
        cdef int32_t numbers[STEP]
        found = np.zeros(min(limit, self.index.size + n), np.int64)
        cdef int64_t[::1] counts = found
        cdef Py_ssize_t added
        if not reserve(&self.index, min(counts.shape[0], <Py_ssize_t>STEP) + BATCH):
            raise MemoryError
        while start < n:
            size = min(n - start, <Py_ssize_t>STEP)
            with nogil:
                added = add_rows(
                    &self.index, &rows[start, 0], size, width, rows.strides[0], limit, numbers
                )
            if added < 0:
                raise MemoryError
            if added < size:
                return None
            for i in range(size):
                counts[numbers[i]] += 1
            start += size
            PyErr_CheckSignals()
        return found[:self.index.size]

    def replace(self, const uint8_t[:, ::1] rows, const int32_t[::1] values, int32_t[::1] out,
                int n_threads):
        """For each row that is in the set, write values[its number]."""
        cdef Py_ssize_t i, width = self.index.width
        cdef uint64_t cell
        for i in prange(rows.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
            cell = probe(&self.index, &rows[i, 0], width, hash_row(&rows[i, 0], width))[0]
            if cell:
                out[i] = values[<uint32_t>cell - 1]

    def rows(self):
        """The rows in the set, of shape (len(self), width)."""
        out = np.empty((self.index.size, self.index.width), np.uint8)
        cdef uint8_t[:, ::1] view = out
        if out.size:
            memcpy(&view[0, 0], self.index.rows, self.index.size * self.index.width)
        return out


cdef struct Member:
    const uint8_t* labels
    size_t width
    double weight
    int64_t place


cdef int compare_members(const void* first, const void* second) noexcept nogil:
    cdef const Member* a = <const Member*>first
    cdef const Member* b = <const Member*>second
    # Equal members go by weight, so that their sum does not depend on their order.
    return memcmp(a.labels, b.labels, a.width) or (a.weight > b.weight) - (a.weight < b.weight)


def merge_members(
    const uint8_t[:, ::1] columns, const int64_t[::1] n_labels, const double[::1] weights
):
    """Sort the members that have labels, each a row of bytes, and merge the equal ones.

    Return one member of each kind; each member's kind; and the kinds' weights.
    """
    cdef Py_ssize_t j, n_voting = 0, n_kinds = 0, m = columns.shape[0]
    cdef size_t width = columns.shape[1]
    found = np.empty(m, np.int64), np.zeros(m, np.int64), np.zeros(m)
    cdef int64_t[::1] kept = found[0], kinds = found[1]
    cdef double[::1] totals = found[2], room = np.empty(m * sizeof(Member) // 8 + 1)
    cdef Member* members = <Member*>&room[0]
    for j in range(m):
        if n_labels[j]:
            members[n_voting] = Member(&columns[j, 0], width, weights[j], j)
            n_voting += 1
    qsort(members, n_voting, sizeof(Member), compare_members)
    for j in range(n_voting):
        if j == 0 or memcmp(members[j - 1].labels, members[j].labels, width):
            kept[n_kinds] = members[j].place
            n_kinds += 1
        kinds[members[j].place] = n_kinds - 1
        totals[n_kinds - 1] += members[j].weight
    return found[0][:n_kinds], found[1], found[2][:n_kinds]


def number_range(
    const whole_t[:] values, int64_t low, int32_t[::1] table, int32_t[::1] out, int64_t[::1] names,
    int64_t[::1] first,
):
    """Number integers through a zeroed table that starts at `low`, noting each and its first place.

    Return how many there are, or -1 if one is outside the table.
    """
    cdef Py_ssize_t i, n = values.shape[0]
    cdef uint64_t at, width = table.shape[0]
    cdef int32_t number, found = 0
    with nogil:
        for i in range(n):
            prefetch(&table[min(<uint64_t>values[min(i + 16, n - 1)] - low, width - 1)])
            at = <uint64_t>values[i] - low
            if at >= width:
                found = -1
                break
            number, names[found], first[found] = table[at], values[i], i
            found += number == 0
            number = number if number else found
            table[at], out[i] = number, number - 1
    return found


def number_objects(values, int32_t[::1] out):
    """Write the number of each item of a vector of objects. Return the distinct objects."""
    cdef dict numbers = {}
    cdef PyObject* number
    cdef Py_ssize_t i, n = out.shape[0]
    cdef Py_buffer view
    PyObject_GetBuffer(values, &view, PyBUF_RECORDS_RO)
    try:
        for i in range(n):
            prefetch(object_at(&view, min(i + 16, n - 1)))
            value = <object>object_at(&view, i)
            number = PyDict_GetItemWithError(numbers, value)
            if number:
                out[i] = <object>number
            else:
                out[i] = len(numbers)
                numbers[value] = len(numbers)
            if i % CHUNK == 0:
                PyErr_CheckSignals()
    finally:
        PyBuffer_Release(&view)
    return list(numbers)


cdef inline PyObject* object_at(const Py_buffer* view, Py_ssize_t i) noexcept:
    cdef PyObject* item
    memcpy(&item, <const char*>view.buf + i * view.strides[0], sizeof(item))
    return item if item else <PyObject*>None
