"""Sums by key in a hash table whose size follows the keys in use, not all that there could be."""

from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport calloc, free, malloc


cdef struct Sum:
    double value
    int32_t key
    uint32_t bucket


cdef struct Sums:
    # In order of first use. A bucket holds an item's place + 1.
    Sum* items
    uint32_t* buckets
    Py_ssize_t size
    Py_ssize_t room
    int shift


cdef inline Sums no_sums() noexcept nogil:
    return Sums(NULL, NULL, 0, 0, 0)


cdef inline void release(Sums* sums) noexcept nogil:
    free(sums.items)
    free(sums.buckets)


cdef inline bint restart(Sums* sums, Py_ssize_t most) noexcept nogil:
    """Empty the table, and make room for `most` keys. False if memory is short."""
    cdef Py_ssize_t i, room = 128
    cdef int shift = 24
    for i in range(sums.size):
        sums.buckets[sums.items[i].bucket] = 0
    while room < most:
        room, shift = 2 * room, shift - 1
    sums.size, sums.shift = 0, shift
    if room > sums.room:
        release(sums)
        sums.items = <Sum*>malloc(room * sizeof(Sum))
        sums.buckets = <uint32_t*>calloc(2 * room, sizeof(uint32_t))
        sums.room = room if sums.items and sums.buckets else 0
    return sums.room != 0


cdef inline uint32_t bucket_of(const Sums* sums, int32_t key) noexcept nogil:
    cdef uint32_t at = (<uint32_t>key * <uint32_t>0x9E3779B1U) >> sums.shift
    while sums.buckets[at] and sums.items[sums.buckets[at] - 1].key != key:
        at = (at + 1) & (<uint32_t>0xFFFFFFFFU >> sums.shift)
    return at


cdef inline void add(Sums* sums, int32_t key, double value) noexcept nogil:
    cdef uint32_t at = bucket_of(sums, key)
    if sums.buckets[at]:
        sums.items[sums.buckets[at] - 1].value += value
    else:
        sums.items[sums.size] = Sum(value, key, at)
        sums.size += 1
        sums.buckets[at] = sums.size


cdef inline double get(const Sums* sums, int32_t key) noexcept nogil:
    cdef uint32_t place = sums.buckets[bucket_of(sums, key)]
    return sums.items[place - 1].value if place else 0
