"""Move rows one at a time to the cluster where they add least to a loss on the counts.

The loss is the sum over members of weight * (sum of f(cluster's size) - 2 * sum of f(count)),
with f(x) = x * x for the Rand distance and x log x for the variation of information. A row's cost
in a cluster is taken less its cost alone, so only clusters that share a label with it can gain.
"""

from libc.math cimport INFINITY, fabs, log
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport code_t

cdef enum:
    PROBES = 256


cdef struct State:
    const int64_t* offsets
    const double* weights
    Py_ssize_t m
    # x log x for whole x below n_logs; NULL for the Rand distance.
    const double* logs
    double n_logs
    # A slot's clusters and their counts are entries spans[2 * slot]:spans[2 * slot + 1].
    int64_t* spans
    int32_t* clusters
    double* counts
    # sizes[cluster, member] is the samples that it labels there; one column if none is missing.
    double* sizes
    Py_ssize_t width


cdef inline double x_log_x(const State* state, double x) noexcept nogil:
    return state.logs[<Py_ssize_t>x] if x < state.n_logs else x * log(x)


cdef inline double joining(const State* state, double x, double amount) noexcept nogil:
    """f(x + amount) - f(x) - f(amount)."""
    if state.logs:
        return x_log_x(state, x + amount) - x_log_x(state, x) - x_log_x(state, amount)
    return 2 * x * amount


cdef inline double size_cost(
    const State* state, const code_t* row, Py_ssize_t cluster, double amount, double inside,
    double weight,
) noexcept nogil:
    """`inside` of the cluster's samples are the row's own, and `weight` is that of its votes."""
    cdef const double* sizes = state.sizes + cluster * state.width
    cdef double cost = 0
    cdef Py_ssize_t j
    if state.width == 1:
        return weight * joining(state, sizes[0] - inside, amount)
    for j in range(state.m):
        if row[j]:
            cost += state.weights[j] * joining(state, sizes[j] - inside, amount)
    return cost


cdef inline void add_row(
    const State* state, const code_t* row, int32_t cluster, double amount
) noexcept nogil:
    cdef Py_ssize_t j, entry
    cdef int64_t* span
    for j in range(state.m):
        if not row[j]:
            continue
        if j < state.width:
            state.sizes[cluster * state.width + j] += amount
        span = state.spans + 2 * (state.offsets[j] + row[j])
        entry = span[0]
        while entry < span[1] and state.clusters[entry] != cluster:
            entry += 1
        if entry == span[1]:
            state.clusters[entry], state.counts[entry] = cluster, 0
            span[1] += 1
        state.counts[entry] += amount
        if state.counts[entry] == 0:
            span[1] -= 1
            state.clusters[entry] = state.clusters[span[1]]
            state.counts[entry] = state.counts[span[1]]


cdef inline Py_ssize_t meet_clusters(
    State state, const code_t* row, int32_t own, double amount, Py_ssize_t k, double* shared,
    int32_t* met,
) noexcept nogil:
    """Set `shared` to what the row saves in each cluster, and list those where that is not 0."""
    cdef Py_ssize_t j, entry, n_entries = 0, n_met = 0
    cdef const int64_t* span
    cdef int32_t cluster
    cdef double weight
    for j in range(state.m):
        span, weight = state.spans + 2 * (state.offsets[j] + row[j]), 2 * state.weights[j]
        n_entries += span[1] - span[0]
        if state.logs:
            for entry in range(span[0], span[1]):
                cluster = state.clusters[entry]
                shared[cluster] -= weight * joining(
                    &state, state.counts[entry] - (amount if cluster == own else 0), amount
                )
        elif row[j]:
            weight *= 2 * amount
            for entry in range(span[0], span[1]):
                shared[state.clusters[entry]] -= weight * state.counts[entry]
            if own >= 0:
                shared[own] += weight * amount
    # The sums are negative until they are listed.
    for cluster in range(k if k <= 2 * n_entries else 0):
        met[n_met] = cluster
        n_met += shared[cluster] != 0
        shared[cluster] = fabs(shared[cluster])
    for j in range(state.m if k > 2 * n_entries else 0):
        span = state.spans + 2 * (state.offsets[j] + row[j])
        for entry in range(span[0], span[1]):
            met[n_met] = cluster = state.clusters[entry]
            n_met += shared[cluster] < 0
            shared[cluster] = fabs(shared[cluster])
    return n_met


cdef struct Spare:
    # A stack of the empty clusters, and where the search for a small one goes on.
    int32_t* empty
    Py_ssize_t n_empty
    Py_ssize_t cursor


cdef inline int32_t small_cluster(Spare* spare, const int64_t* masses, Py_ssize_t k) noexcept nogil:
    """An empty cluster or else the smallest of the next few hundred, so that k costs nothing."""
    if spare.n_empty:
        return spare.empty[spare.n_empty - 1]
    cdef int32_t least = spare.cursor
    for _ in range(min(k, <Py_ssize_t>PROBES)):
        least = spare.cursor if masses[spare.cursor] < masses[least] else least
        spare.cursor = spare.cursor + 1 if spare.cursor + 1 < k else 0
    return least


def reallocate(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[::1] weights,
    const int64_t[::1] repeats, const double[::1] logs, const int64_t[::1] rows,
    const int32_t[::1] targets, int32_t[::1] labels, int64_t[::1] masses, double[:, ::1] sizes,
    int64_t[:, ::1] spans, int32_t[::1] clusters, double[::1] counts, double[::1] margins,
    int32_t[::1] rivals,
):
    """Move `rows` to their `targets` (-1 is none), or to the best. Return the change in the loss.

    `logs` tabulates x log x, or is None for the Rand distance. `margins` gets what each row's
    second choice would cost more, and `rivals` the other cluster that it shares most with.
    """
    cdef State state = State(
        &offsets[0], &weights[0], codes.shape[1], NULL, 0, &spans[0, 0], &clusters[0], &counts[0],
        &sizes[0, 0], sizes.shape[1],
    )
    if logs is not None:
        state.logs, state.n_logs = &logs[0], logs.shape[0]
    cdef Py_ssize_t i, j, n_met, k = masses.shape[0]
    cdef double[::1] shared = np.zeros(k)
    cdef int32_t[::1] met = np.empty(k + 1, np.int32), empty = np.empty(k, np.int32)
    cdef Spare spare = Spare(&empty[0], 0, 0)
    cdef const code_t* row
    cdef int32_t c, old, best, smallest = -1
    cdef bint forced = targets is not None
    cdef double amount, weight, cost, stay, least, second, most, change = 0
    with nogil:
        for i in range(0 if forced else k):
            empty[spare.n_empty] = k - 1 - i
            spare.n_empty += masses[k - 1 - i] == 0
        for i in range(rows.shape[0]):
            row, amount, old, weight = &codes[rows[i], 0], repeats[rows[i]], labels[rows[i]], 0
            for j in range(state.m):
                weight += weights[j] if row[j] else 0
            n_met = meet_clusters(state, row, old, amount, k, &shared[0], &met[0])
            stay, best, least, second = 0, old, INFINITY, 0
            if old >= 0:
                stay = least = size_cost(&state, row, old, amount, amount, weight) - shared[old]
            if forced:
                best, least = targets[i], 0
                if best >= 0:
                    least = size_cost(&state, row, best, amount, 0, weight) - shared[best]
            for j in range(0 if forced else n_met + 1):
                if j < n_met:
                    c = met[j]
                elif least > 0:
                    # Of the clusters that it has not met, the smallest costs least.
                    if smallest < 0:
                        smallest = small_cluster(&spare, &masses[0], k)
                    c = smallest
                else:
                    break
                if c != old:
                    cost = size_cost(&state, row, c, amount, 0, weight) - shared[c]
                    second = min(second, max(cost, least))
                    # Rounding must not pass for a gain, or rows would move for ever.
                    if cost < least - 1e-7 * weight * amount:
                        best, least = c, cost
            margins[rows[i]] = (second - least) / amount
            most = 0
            for j in range(n_met):
                if shared[met[j]] > most and met[j] != best:
                    most, rivals[rows[i]] = shared[met[j]], met[j]
                shared[met[j]] = 0
            shared[max(old, 0)] = 0
            if best == old:
                continue
            change += least - stay
            labels[rows[i]], smallest = best, -1
            if best >= 0 and masses[best] == 0 and not forced:
                spare.n_empty -= 1
            if old >= 0:
                add_row(&state, row, old, -amount)
                masses[old] -= repeats[rows[i]]
                if masses[old] == 0 and not forced:
                    empty[spare.n_empty] = old
                    spare.n_empty += 1
            if best >= 0:
                add_row(&state, row, best, amount)
                masses[best] += repeats[rows[i]]
    return change
