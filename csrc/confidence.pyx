"""What confidence needs of each row beyond the scores: its support, and its reach."""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t

from codes cimport ceil_div, code_t

cdef enum:
    BLOCK = 2048


# Of a base cluster: the cluster of which it holds the largest share, that share, and the next.
cdef struct Peak:
    int32_t cluster
    float share
    float second
    int32_t base


cdef struct Table:
    const Peak* peaks
    const int64_t* bounds
    const int32_t* clusters
    const float* shares


cdef void support_rows(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const double* weights,
    double* out,
) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef double total
    for i in range(n):
        total = 0
        for j in range(m):
            total += weights[offsets[j] + codes[i * m + j]]
        out[i] = total


def voting_weight(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[::1] weights,
    double[::1] out, int n_threads,
):
    """Sum the weights of each row's slots."""
    cdef Py_ssize_t block, start, n = codes.shape[0]
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        support_rows(
            &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), codes.shape[1], &offsets[0],
            &weights[0], &out[start],
        )


def find_peaks(
    const int64_t[::1] bounds, const int32_t[::1] clusters, const float[::1] shares,
    const int64_t[::1] slots, int32_t[:, ::1] peaks,
):
    """Write each base cluster's peak to its slot among the zeros of `peaks`, four words each."""
    cdef Py_ssize_t base, cell
    cdef Peak peak
    with nogil:
        for base in range(slots.shape[0]):
            peak = Peak(0, 0, 0, <int32_t>base)
            for cell in range(bounds[base], bounds[base + 1]):
                peak.second = max(peak.second, min(peak.share, shares[cell]))
                if shares[cell] > peak.share:
                    peak.cluster, peak.share = clusters[cell], shares[cell]
            (<Peak*>&peaks[0, 0])[slots[base]] = peak


cdef inline float share_of(const Table* table, int32_t base, int32_t cluster) noexcept nogil:
    cdef int64_t middle, low = table.bounds[base], high = table.bounds[base + 1]
    while low < high:
        middle = (low + high) // 2
        if table.clusters[middle] == cluster:
            return table.shares[middle]
        if table.clusters[middle] < cluster:
            low = middle + 1
        else:
            high = middle
    return 0


cdef void reach_rows(
    const code_t* codes, Py_ssize_t n, Py_ssize_t m, const int64_t* offsets, const Table* table,
    const int32_t* clusters, double* out,
) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef float most, second
    cdef const Peak* peak
    for i in range(n):
        most = second = 0
        for j in range(m):
            peak = table.peaks + offsets[j] + codes[i * m + j]
            most = max(most, peak.share * (peak.cluster == clusters[i]))
            second = max(second, peak.second)
        # Only a share that is no peak needs a search, and it can seldom be the largest.
        for j in range(m if second > most else 0):
            peak = table.peaks + offsets[j] + codes[i * m + j]
            if peak.second > most:
                most = max(most, share_of(table, peak.base, clusters[i]))
        out[i] = most


def reach(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, ::1] peaks,
    const int64_t[::1] bounds, const int32_t[::1] clusters, const float[::1] shares,
    const int32_t[::1] own, double[::1] out, int n_threads,
):
    """Write the largest share of each row's `own` cluster that one of its base clusters holds."""
    cdef Table table = Table(<const Peak*>&peaks[0, 0], &bounds[0], &clusters[0], &shares[0])
    cdef Py_ssize_t block, start, n = codes.shape[0]
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        reach_rows(
            &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), codes.shape[1], &offsets[0],
            &table, &own[start], &out[start],
        )
