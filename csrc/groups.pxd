"""The groups of `agglomerate`, as their counts in the base clusters, and their similarity."""

from libc.stdint cimport int32_t, int64_t, uint32_t


cdef struct Cell:
    # A base cluster in a group's cells; a group in a base cluster's.
    int32_t key
    uint32_t count


cdef struct Base:
    uint32_t size
    int32_t member


cdef struct List:
    # Where a base cluster's cells are, in order of group, and the place of the largest among them.
    int64_t start
    int32_t length
    int32_t largest


cdef struct Group:
    int64_t start
    int32_t length
    uint32_t size
    int32_t leaf
    # Rounds left in which to find a partner; it is dropped at 0.
    int32_t tries
    # What a similarity must exceed; its best partner, or -1, and their similarity.
    float bar
    int32_t best
    float height
    # The chain of the groups that ask to join one, from that one on.
    int32_t follower


cdef struct Rule:
    float threshold
    float slack
    bint keep_held
    int32_t whole
    int32_t window
    int32_t tries


cdef struct State:
    Rule rule
    Group* groups
    Base* bases
    List* lists
    # The same cells, by group and by base cluster.
    Cell* cells
    Cell* listed
    const double* weights
    double weight
    Py_ssize_t m
    # totals[leaf, member] is the group's samples that it labels; NULL if no label is missing.
    uint32_t* totals
    int32_t* parents
    float* heights


cdef inline float similarity(
    const State* state, const Group* a, const Group* b, double agreeing
) noexcept nogil:
    cdef double pairs = 0
    cdef Py_ssize_t j, m = state.m
    if not state.totals:
        return agreeing / (<double>a.size * b.size * state.weight)
    for j in range(m):
        pairs += (
            <double>state.totals[a.leaf * m + j] * state.totals[b.leaf * m + j] * state.weights[j]
        )
    return agreeing / pairs


cdef inline double weighted(const State* state, Cell cell) noexcept nogil:
    return cell.count * state.weights[state.bases[cell.key].member]


cdef inline bint outranks(const State* state, int32_t a, int32_t b) noexcept nogil:
    """Ties go to the larger group, so that many choose the same partner."""
    cdef uint32_t size = state.groups[a].size, other = state.groups[b].size
    return size > other or (size == other and a < b)
