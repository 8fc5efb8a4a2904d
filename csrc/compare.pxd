# Compare a row to a tile of others, from codes held one member a row.
#
# A pair's similarity is the weight of the base clusters that hold both rows, over the weight of the
# members that label both. `weights` has one entry a slot, with a member's own weight in its slot 0.
# Each lane sums in member order, so every CPU gives the same bits.

from libc.stdint cimport int64_t, uint16_t
from libc.string cimport memset

from codes cimport code_t

# Small integer weights go through four times as many lanes.
ctypedef fused weight_t:
    uint16_t
    double

cdef enum:
    TILE = 1024


cdef struct Rows:
    const int64_t* offsets
    Py_ssize_t m
    Py_ssize_t n
    bint has_missing


cdef inline weight_t compare(
    const Rows* rows, const code_t* columns, const weight_t* weights, Py_ssize_t row,
    Py_ssize_t start, Py_ssize_t size, weight_t* together, weight_t* both,
) noexcept nogil:
    """Return the weight of the row's members. Without missing labels `both` is that, and unset."""
    cdef const code_t* column[4]
    cdef code_t code[4]
    cdef weight_t weight[4]
    cdef weight_t own[4]
    cdef weight_t value, total = 0
    cdef Py_ssize_t i, j, lane, first = 0
    memset(together, 0, size * sizeof(weight_t))
    if rows.has_missing:
        memset(both, 0, size * sizeof(weight_t))
    # Four members a pass; one that is missing, or past the last, has weight 0.
    while first < rows.m:
        for lane in range(4):
            j = min(first + lane, rows.m - 1)
            column[lane] = columns + j * rows.n + start
            code[lane] = columns[j * rows.n + row] if j == first + lane else 0
            weight[lane] = weights[rows.offsets[j] + code[lane]] if code[lane] else 0
            own[lane] = weights[rows.offsets[j]] if code[lane] else 0
            total += own[lane]
        for i in range(size):
            value = together[i]
            for lane in range(4):
                value += weight[lane] if column[lane][i] == code[lane] else 0
            together[i] = value
        for i in range(size if rows.has_missing else 0):
            value = both[i]
            for lane in range(4):
                value += own[lane] if column[lane][i] != 0 else 0
            both[i] = value
        first += 4
    return total
