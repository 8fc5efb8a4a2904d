from libc.stdint cimport int32_t


cdef inline int32_t whole_vote(double vote, double scale, double weight) noexcept nogil:
    # Rounded before it is weighted: an integer weight then equals a repeated member.
    return <int32_t>(<int32_t>(vote * scale + 0.5) * weight + 0.5)
