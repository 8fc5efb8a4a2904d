"""Each row's support, and its confidence as `_model/confidence.py` defines it."""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t

from codes cimport code_t


# Of a slot: the cluster of which it holds the largest share, that share, and the next largest.
# If the slot is no vote, `absent` is its member's share of the weight.
cdef struct Peak:
    int32_t cluster
    float share
    float second
    float absent


cdef struct Table:
    const int64_t* offsets
    Py_ssize_t m
    const Peak* peaks
    const int32_t* spans
    const int32_t* clusters
    const float* shares
    double unanimous
    double full_reach
    double rival_weight


cdef inline double weigh_row(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, const double* weights
) noexcept nogil:
    cdef Py_ssize_t j
    cdef double total = 0
    for j in range(m):
        total += weights[offsets[j] + row[j]]
    return total


def voting_weight(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[::1] weights,
    double[::1] out, int n_threads,
):
    """Sum the weights of each row's slots."""
    cdef Py_ssize_t i
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = weigh_row(&codes[i, 0], codes.shape[1], &offsets[0], &weights[0])


def find_peaks(
    const int32_t[::1] clusters, const int32_t[::1] columns, const float[::1] shares,
    const int64_t[::1] slots, float[:, ::1] peaks, int32_t[:, ::1] spans,
):
    """Write each base cluster's `Peak` and its range of cells to its slot."""
    cdef Py_ssize_t base, cell = 0
    cdef Peak peak
    with nogil:
        for base in range(slots.shape[0]):
            peak = Peak(0, 0, 0, 0)
            spans[slots[base], 0] = <int32_t>cell
            while cell < columns.shape[0] and columns[cell] == base:
                peak.second = max(peak.second, min(peak.share, shares[cell]))
                if shares[cell] > peak.share:
                    peak.cluster, peak.share = clusters[cell], shares[cell]
                cell += 1
            spans[slots[base], 1] = <int32_t>cell
            (<Peak*>&peaks[0, 0])[slots[base]] = peak


cdef inline float share_of(const Table* table, int64_t slot, int32_t cluster) noexcept nogil:
    cdef int64_t middle, low = table.spans[2 * slot], high = table.spans[2 * slot + 1]
    while low < high:
        middle = (low + high) // 2
        if table.clusters[middle] == cluster:
            return table.shares[middle]
        if table.clusters[middle] < cluster:
            low = middle + 1
        else:
            high = middle
    return 0


cdef inline double rate_row(
    const Table* table, const code_t* row, int32_t cluster, double affinity, double lead
) noexcept nogil:
    cdef Py_ssize_t j
    cdef float reach = 0, second = 0, absent = 0
    cdef const Peak* peak
    for j in range(table.m):
        peak = table.peaks + table.offsets[j] + row[j]
        reach = max(reach, peak.share * (peak.cluster == cluster))
        second = max(second, peak.second)
        absent += peak.absent
    # Only a share that is no peak needs a search, and it can seldom matter.
    for j in range(table.m if reach < min(second, table.full_reach) else 0):
        if table.peaks[table.offsets[j] + row[j]].second > reach:
            reach = max(reach, share_of(table, table.offsets[j] + row[j], cluster))
    cdef double support = max(1.0 - absent, 0.0)
    cdef double accord = min(affinity / max(table.unanimous * support * reach, 1.0), 1.0)
    cdef double cut_off = accord * accord * max(1 - reach / table.full_reach, 0.0)
    cdef double clear = lead / (lead + table.rival_weight * (affinity - lead))
    return clear * support * (2 - support) * (1 - cut_off)


def rate(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const float[:, ::1] peaks,
    const int32_t[:, ::1] spans, const int32_t[::1] clusters, const float[::1] shares,
    const int32_t[::1] own, const int32_t[::1] best, const int32_t[::1] affinities,
    const int32_t[::1] leads, double unanimous, double full_reach, double rival_weight,
    double[::1] out, int n_threads,
):
    """Write each row's confidence in its `own` cluster.

    The affinity and the lead are those of its `best` one, and `unanimous` is the highest possible.
    """
    cdef Table table = Table(
        &offsets[0], codes.shape[1], <const Peak*>&peaks[0, 0], &spans[0, 0], &clusters[0],
        &shares[0], unanimous, full_reach, rival_weight,
    )
    cdef Py_ssize_t i
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        out[i] = 0
        if own[i] == best[i] and leads[i] > 0:
            out[i] = rate_row(&table, &codes[i, 0], own[i], affinities[i], leads[i])
