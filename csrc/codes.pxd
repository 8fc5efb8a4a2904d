from libc.stdint cimport uint8_t, uint16_t, uint32_t

# A member's label, encoded; 0 is "no vote". Member j's code l lives in slot offsets[j] + l.
ctypedef fused code_t:
    uint8_t
    uint16_t
    uint32_t


cdef inline Py_ssize_t ceil_div(Py_ssize_t total, Py_ssize_t step) noexcept nogil:
    return (total + step - 1) // step
