"""k-means on a resample of a matrix of squared distances of at most 1, by Hartigan's moves.

With S the sum of a point's distances to a cluster of n points and scatter W, joining it adds
(S - W) / (n + 1) to the scatter, and leaving it takes (S - W) / (n - 1) away. So a move costs one
row of the matrix, however many features there are.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

import numpy as np

cdef enum:
    # Rounding could move a tied point for ever.
    MOST_PASSES = 100

cdef struct Run:
    Py_ssize_t n, k
    const float* squares
    int32_t* labels
    double* sums
    double* sizes
    double* scatters
    double* own
    double* other


cdef inline void move(Run* run, Py_ssize_t i, int32_t to) noexcept nogil:
    cdef Py_ssize_t j, n = run.n
    cdef int32_t old = run.labels[i]
    cdef const float* row = run.squares + i * n
    cdef double* left = run.sums + old * n
    cdef double* joined = run.sums + to * n
    run.sizes[old] -= 1
    run.sizes[to] += 1
    run.scatters[old] -= (left[i] - run.scatters[old]) / run.sizes[old]
    run.scatters[to] += (joined[i] - run.scatters[to]) / run.sizes[to]
    run.labels[i] = to
    for j in range(n):
        left[j] -= row[j]
        joined[j] += row[j]


cdef inline double leaving(Run* run, Py_ssize_t i) noexcept nogil:
    """What the scatter loses with point i; 0 if it is left out, or alone."""
    cdef int32_t c = run.labels[i]
    cdef double cost
    if c < 0 or run.sizes[c] < 2:
        return 0
    cost = (run.sums[c * run.n + i] - run.scatters[c]) / (run.sizes[c] - 1)
    # Less is rounding, which must not part copies of a point.
    return cost if cost > 1e-13 else 0


cdef inline void settle(Run* run) noexcept nogil:
    """Move points while that lowers the scatter. A vectorised scan finds those worth trying."""
    cdef Py_ssize_t i, n = run.n
    cdef int32_t c, best
    cdef double cost, least, within, share
    cdef double* other = run.other
    cdef const double* sums
    cdef const int32_t* labels = run.labels
    cdef bint moved
    for _ in range(MOST_PASSES):
        moved = False
        for i in range(n):
            other[i] = INFINITY
        for c in range(run.k):
            sums, within, share = run.sums + c * n, run.scatters[c], 1 / (run.sizes[c] + 1)
            for i in range(n):
                cost = (sums[i] - within) * share
                cost = INFINITY if labels[i] == c else cost
                other[i] = min(cost, other[i])
        for i in range(n):
            least, best = leaving(run, i) * (1 - 1e-9), labels[i]
            if not (least > 0 and other[i] < least):
                continue
            for c in range(run.k):
                cost = (run.sums[c * n + i] - run.scatters[c]) / (run.sizes[c] + 1)
                if cost < least and c != labels[i]:
                    least, best = cost, c
            if best != labels[i]:
                move(run, i, best)
                moved = True
        if not moved:
            return


cdef inline double saving(const double* own, const float* row, Py_ssize_t n) noexcept nogil:
    cdef double parts[8]
    cdef Py_ssize_t i, lane
    for lane in range(8):
        parts[lane] = 0
    for i in range(n // 8):
        for lane in range(8):
            parts[lane] += max(own[8 * i + lane] - row[8 * i + lane], 0.0)
    for i in range(n - n % 8, n):
        parts[0] += max(own[i] - row[i], 0.0)
    for lane in range(1, 8):
        parts[0] += parts[lane]
    return parts[0]


cdef inline Py_ssize_t draw_seed(
    Run* run, const double* draws, Py_ssize_t n_trials, Py_ssize_t cluster
) noexcept nogil:
    """The best of some points drawn by their cost, from a cluster or for -1 from all; else -1."""
    cdef Py_ssize_t i, trial, low, high, best = -1, n = run.n
    cdef double gain, most = -1, total = 0
    for i in range(n):
        run.own[i] = leaving(run, i) if cluster < 0 or run.labels[i] == cluster else 0
        total += run.own[i]
        run.other[i] = total
    for trial in range(n_trials if total > 0 else 0):
        low, high = 0, n - 1
        while low < high:
            i = (low + high) // 2
            if run.other[i] <= total * draws[trial]:
                low = i + 1
            else:
                high = i
        gain = saving(run.own, run.squares + low * n, n)
        if gain > most and run.own[low] > 0:
            most, best = gain, low
    return best


cdef inline void add_cluster(Run* run, Py_ssize_t seed, bint bisect) noexcept nogil:
    """Give the seed the points that are nearer to it, or else its side of its cluster.

    In many dimensions no point is nearer to another than to a centre, so only bisection helps.
    """
    cdef Py_ssize_t i, n = run.n
    cdef int32_t parent = run.labels[seed]
    cdef const float* row = run.squares + seed * n
    cdef double reach = run.own[seed] * (1 - 1 / run.sizes[parent]) if bisect else 0
    cdef double shrink = 1 - 1 / run.sizes[parent] if bisect else 1
    for i in range(n):
        run.sums[run.k * n + i] = 0
    run.sizes[run.k] = run.scatters[run.k] = 0
    move(run, seed, run.k)
    for i in range(n):
        if row[i] < run.own[i] * shrink + reach and (run.labels[i] == parent or not bisect):
            if i != seed and leaving(run, i) > 0:
                move(run, i, run.k)
    run.k += 1


cdef inline double scatter(const Run* run) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t c
    for c in range(run.k):
        total += run.scatters[c]
    return total


cdef inline void copy(const Run* run, Run* to) noexcept nogil:
    to.k = run.k
    memcpy(to.labels, run.labels, run.n * sizeof(int32_t))
    memcpy(to.sums, run.sums, run.k * run.n * sizeof(double))
    memcpy(to.sizes, run.sizes, run.k * sizeof(double))
    memcpy(to.scatters, run.scatters, run.k * sizeof(double))


cdef inline void start(Run* run, const uint8_t* chosen) noexcept nogil:
    """Put the chosen points in one cluster."""
    cdef Py_ssize_t i, j, n = run.n
    cdef double* sums = run.sums
    run.k, run.sizes[0], run.scatters[0] = 1, 0, 0
    for j in range(n):
        sums[j] = 0
    for i in range(n):
        run.labels[i] = 0 if chosen[i] else -1
        if chosen[i]:
            run.sizes[0] += 1
            run.scatters[0] += (sums[i] - run.scatters[0]) / run.sizes[0]
            for j in range(n):
                sums[j] += run.squares[i * n + j]


def kmeans_path(
    const float[:, ::1] squares, const uint8_t[::1] chosen, const int64_t[::1] ks,
    const double[:, ::1] draws, Py_ssize_t most_bisections, double margin,
):
    """Return labels[k, point], -1 where a point is not `chosen`.

    Each k, in rising order, adds clusters to the one before: by the best of some bisections, or by
    k-means++ if that leaves less than `margin` of their scatter. `draws` are uniform, by cluster:
    one for each bisection, then the trials of k-means++. Clusters are fewer than k only where the
    distinct points are.
    """
    cdef Py_ssize_t step, i, attempt, seed, cluster, n_bisections, n_trials, n = squares.shape[0]
    cdef bint bisect
    cdef double share
    labels = np.empty((ks.shape[0], n), np.int32)
    cdef int32_t[:, ::1] out = labels
    cdef int32_t[:, ::1] held = np.empty((3, n), np.int32)
    cdef double[:, :, ::1] space = np.empty((3, ks[ks.shape[0] - 1] + 4, n))
    cdef Run runs[3]
    for i in range(3):
        runs[i] = Run(
            n, 0, &squares[0, 0], &held[i, 0], &space[i, 4, 0], &space[i, 0, 0], &space[i, 1, 0],
            &space[i, 2, 0], &space[i, 3, 0],
        )
    cdef Run before = runs[0], run = runs[1], best = runs[2]
    with nogil:
        start(&before, &chosen[0])
        for step in range(ks.shape[0]):
            # Each cluster is bisected twice, or once, or where they are many as the draws fall.
            n_bisections = min(2 * before.k, most_bisections)
            for attempt in range(n_bisections + 1):
                bisect = attempt < n_bisections
                n_trials = 1 if bisect else draws.shape[1] - most_bisections
                cluster = attempt % before.k if bisect and before.k <= n_bisections else -1
                copy(&before, &run)
                while run.k < ks[step]:
                    seed = draw_seed(&run, &draws[run.k, attempt], n_trials, cluster)
                    cluster = -1
                    if seed < 0:
                        break
                    add_cluster(&run, seed, bisect)
                settle(&run)
                share = 1 if bisect or best.k < run.k else margin
                if not attempt or scatter(&run) < share * scatter(&best):
                    run, best = best, run
            before, best = best, before
            memcpy(&out[step, 0], before.labels, n * sizeof(int32_t))
    return labels


def scatters(const float[:, ::1] squares, const int32_t[:, ::1] labels):
    """The scatter within the clusters of each labelling, whose labels are from 0 and below n."""
    cdef Py_ssize_t r, i, j, n = squares.shape[0]
    found = np.zeros(labels.shape[0])
    cdef double[::1] out = found
    cdef double[::1] sizes = np.empty(n), sums = np.empty(n)
    cdef const int32_t* own
    with nogil:
        for r in range(labels.shape[0]):
            own = &labels[r, 0]
            for i in range(n):
                sizes[i] = sums[i] = 0
            for i in range(n):
                sizes[own[i]] += 1
                for j in range(i):
                    sums[j] += squares[i, j] * (own[j] == own[i])
            for i in range(n):
                out[r] += sums[i] / sizes[own[i]]
    return found
