from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

# A member's label, encoded; 0 is "no vote". Member j's code l lives in slot offsets[j] + l.
ctypedef fused code_t:
    uint8_t
    uint16_t
    uint32_t


cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch __builtin_prefetch
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefetch(const void* address) noexcept nogil


cdef inline int64_t place_of(int32_t row, int32_t column) noexcept nogil:
    """The key by which a table's cells are in order."""
    return <int64_t>column << 32 | row


cdef inline Py_ssize_t first_cell(const int32_t[::1] columns, Py_ssize_t column) noexcept nogil:
    """The first cell of that column or a later one."""
    cdef Py_ssize_t middle, low = 0, high = columns.shape[0]
    while low < high:
        middle = (low + high) // 2
        if columns[middle] < column:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline uint64_t hashed(uint64_t value) noexcept nogil:
    value *= <uint64_t>0x9E3779B97F4A7C15ULL
    value = (value ^ (value >> 30)) * <uint64_t>0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * <uint64_t>0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline Py_ssize_t ceil_div(Py_ssize_t total, Py_ssize_t step) noexcept nogil:
    return (total + step - 1) // step


cdef inline Py_ssize_t apart(int n_threads) noexcept nogil:
    """The 8-byte items between two threads' scratch: nearer, they would take each other's lines."""
    return 512 if n_threads > 1 else 0
