"""Measure each node of a tree against the members, and select the best nodes that do not overlap.

Leaves are nodes 0 to n - 1, and node n + i joins the two in children[i].
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, exp, log, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

import numpy as np

cdef object empty = np.empty, zeros = np.zeros
cdef object BOOL = np.dtype(bool), INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)

cdef enum:
    # Sums over a member's base clusters of the shared samples, squared, over: 1; the base
    # cluster's size; the smaller of that and the node's. Then the node's labelled samples.
    SQUARES, OVER_BASE, OVER_SMALLER, LABELLED


cdef inline void sum_upward(
    const int64_t[:, ::1] children, double* values, Py_ssize_t n_rows
) noexcept nogil:
    """Add their children's values to the nodes', in several rows at once so that sums overlap."""
    cdef Py_ssize_t i, row, n = children.shape[0] + 1
    cdef double* own
    for i in range(n - 1):
        for row in range(n_rows):
            own = values + row * (2 * n - 1)
            own[n + i] += own[children[i, 0]] + own[children[i, 1]]


cdef inline double beyond_chance(double value, double chance) noexcept nogil:
    cdef double share = max(value - chance, 0.0) / max(1 - chance, 1e-9)
    return share if chance < 1 - 1e-9 else 1


cdef inline double share_together(const int64_t* sizes, Py_ssize_t n, double* total) noexcept nogil:
    """The share of pairs that lie in one of a member's base clusters. `total` gets its samples."""
    cdef Py_ssize_t i
    cdef double squares = 0
    total[0] = 0
    for i in range(n):
        total[0] += sizes[i]
        squares += <double>sizes[i] * sizes[i]
    return squares / (total[0] * total[0])


cdef inline double say_of(double together) noexcept nogil:
    """A member that puts nearly all samples together has little to say."""
    return 1 - together + 1e-12


cdef void add_member(
    const double* sums, Py_ssize_t n, double total, double chance, double weight, double* recalls,
    double* precisions, double* crossings, double* weights,
) noexcept nogil:
    """Add a member's measures of n nodes, each times its weight and the samples that it labels."""
    cdef const double* labelled = sums + LABELLED * n
    cdef const double* per = sums + 7 * n
    cdef double value, per_total = 1 / total
    cdef Py_ssize_t i
    # A loop for each, so that the compiler can use vectors.
    for i in range(n):
        value = (sums[SQUARES * n + i] + sums[(4 + SQUARES) * n + i]) * per[i] * per[i]
        recalls[i] += weight * labelled[i] * beyond_chance(value, chance)
    for i in range(n):
        value = (sums[OVER_BASE * n + i] + sums[(4 + OVER_BASE) * n + i]) * per[i]
        value = beyond_chance(value, labelled[i] * per_total)
        precisions[i] += weight * labelled[i] * value * value
    for i in range(n):
        value = sums[OVER_SMALLER * n + i] + sums[(4 + OVER_SMALLER) * n + i]
        crossings[i] += weight * (labelled[i] - value)
    for i in range(n):
        weights[i] += weight * labelled[i]


def measure_nodes(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, const int64_t[::1] sizes, const double[::1] weights,
    const int64_t[:, ::1] children,
):
    """From the leaves' cells and the base clusters' `sizes`, return whether a base cluster links
    each node's children, and the nodes' means over the members, of shape (3, nodes): recall and
    squared precision, both beyond chance, and crossing.
    """
    cdef Py_ssize_t n = children.shape[0] + 1, n_nodes = 2 * n - 1, first = 0, last = 0
    cdef Py_ssize_t i, j, node, stop, n_met, n_chains, chain
    found = zeros(n_nodes, BOOL), zeros((3, n_nodes))
    cdef uint8_t[::1] linked = found[0]
    cdef double[:, ::1] means = found[1], sums = empty((8, n_nodes))
    cdef double[::1] shared = zeros(n_nodes), mass = zeros(n_nodes)
    cdef int64_t[:, ::1] work = zeros((5, n_nodes + 1), INT64)
    cdef int64_t* parent = &work[0, 0]
    cdef int64_t* n_leaves = &work[1, 0]
    cdef int64_t* place = &work[2, 0]
    cdef int64_t* met = &work[3, 0]
    cdef int64_t* chains = &work[4, 0]
    cdef int64_t low, high, top
    cdef double size, square, total = 0, chance, per_base
    cdef double* per_labelled = &sums[7, 0]
    # In this order of the leaves, each node's are place[node]:place[node] + n_leaves[node].
    for node in range(n):
        n_leaves[node], linked[node] = 1, True
    for i in range(n - 1):
        parent[children[i, 0]] = parent[children[i, 1]] = n + i
        n_leaves[n + i] = n_leaves[children[i, 0]] + n_leaves[children[i, 1]]
    for i in range(n - 2, -1, -1):
        place[children[i, 0]] = place[n + i]
        place[children[i, 1]] = place[n + i] + n_leaves[children[i, 0]]

    for j in range(weights.shape[0]):
        memset(&sums[0, 0], 0, 7 * n_nodes * sizeof(double))
        while last < rows.shape[0] and columns[last] < starts[j + 1]:
            sums[LABELLED, rows[last]] += counts[last]
            last += 1
        sum_upward(children, &sums[LABELLED, 0], 1)
        for node in range(n_nodes):
            per_labelled[node] = 1 / max(sums[LABELLED, node], 1.0)
        while first < last:
            stop, low, high, size = first, n, 0, sizes[columns[first]]
            while stop < last and columns[stop] == columns[first]:
                low, high = min(low, place[rows[stop]]), max(high, place[rows[stop]])
                stop += 1
            top, per_base = rows[first], 1 / size
            while place[top] > low or place[top] + n_leaves[top] <= high:
                top = parent[top]
            # Each leaf climbs until it meets an earlier one's chain, or the node that has them all.
            n_met = n_chains = 0
            for i in range(first, stop):
                node, chains[n_chains] = rows[i], n_met
                n_chains += 1
                while node != top and not shared[node]:
                    shared[node], met[n_met] = -1, node
                    node, n_met = parent[node], n_met + 1
                linked[node] = True
            for i in range(n_met):
                shared[met[i]] = 0
            for i in range(first, stop):
                shared[rows[i]] = counts[i]
            chains[n_chains] = n_met
            for chain in range(n_chains - 1, -1, -1):
                for i in range(chains[chain], chains[chain + 1]):
                    node = met[i]
                    square = shared[node] * shared[node]
                    sums[SQUARES, node] += square
                    sums[OVER_BASE, node] += square * per_base
                    sums[OVER_SMALLER, node] += square * max(per_base, per_labelled[node])
                    shared[parent[node]] += shared[node]
                    shared[node] = 0
            # From here up the terms stay the same, so they are summed along the tree.
            square = shared[top] * shared[top]
            if shared[top] == size or top == n_nodes - 1:
                sums[4 + SQUARES, top] += square
                sums[4 + OVER_BASE, top] += square * per_base
                sums[4 + OVER_SMALLER, top] += square * max(per_base, per_labelled[top])
            else:
                node = top
                while node:
                    sums[SQUARES, node] += square
                    sums[OVER_BASE, node] += square * per_base
                    sums[OVER_SMALLER, node] += square * max(per_base, per_labelled[node])
                    node = parent[node]
            shared[top], first = 0, stop
        chance = share_together(&sizes[starts[j]], starts[j + 1] - starts[j], &total)
        sum_upward(children, &sums[4, 0], 3)
        add_member(
            &sums[0, 0], n_nodes, total, chance, weights[j] * say_of(chance), &means[0, 0],
            &means[1, 0], &means[2, 0], &mass[0],
        )
        PyErr_CheckSignals()
    for i in range(3):
        for node in range(n_nodes):
            means[i, node] /= mass[node]
    return found


def fineness_spread(const int64_t[::1] starts, const int64_t[::1] sizes, const double[::1] weights):
    """The members' standard deviation in the log of the share of pairs that they put together."""
    cdef Py_ssize_t j
    cdef double together, total = 0, weight, gap, mass = 0, mean = 0, squares = 0
    for j in range(weights.shape[0]):
        together = share_together(&sizes[starts[j]], starts[j + 1] - starts[j], &total)
        weight, gap = weights[j] * say_of(together), log(together) - mean
        mass += weight
        mean += gap * weight / mass
        squares += weight * gap * (log(together) - mean)
    return sqrt(max(squares, 0.0) / mass)


def worths(
    const double[:, ::1] measures, const int64_t[:, ::1] children, const double[::1] sizes,
    double recall_power, double precision_power, double power, Py_ssize_t k, double bonus,
):
    """Return each node's size times (recall^a precision^b / e^crossing)^power.

    The nodes that are left when the last k - 1 merges are undone have e^bonus more in the brackets.
    """
    cdef Py_ssize_t node, n = children.shape[0] + 1, n_merges = max(n - k, 0) if k else 0
    found = zeros(2 * n - 1)
    cdef double[::1] out = found
    for node in range(n + n_merges if k else 0):
        out[node] = bonus
    for node in range(n_merges):
        out[children[node, 0]] = out[children[node, 1]] = 0
    for node in range(2 * n - 1):
        out[node] += recall_power * log(measures[0, node] + 1e-4) - measures[2, node]
        out[node] += precision_power / 2 * log(measures[1, node] + 1e-8)
        # Rounded, so that no choice hangs on the last bits of a library's logarithm.
        out[node] = sizes[node] * (<int64_t>(exp(power * out[node]) * 1e9 + 0.5) * 1e-9)
    return found


def select_nodes(const int64_t[:, ::1] children, const double[::1] worth, Py_ssize_t k):
    """Select k nodes that do not overlap, of the most worth; with k = 0, any number.

    Return each leaf's selected node, counted from 0, or -1; their number; and the most worth for
    each number.
    """
    cdef Py_ssize_t n = children.shape[0] + 1, root = 2 * n - 2, most = min(k, n) if k else n
    cdef Py_ssize_t node, a, b, x, y, count = 0
    # A node's best for 0 to most[node] selected nodes is best[at[node]:at[node + 1]].
    cdef int64_t[::1] at = zeros(2 * n, INT64), wanted = zeros(2 * n - 1, INT64)
    for node in range(2 * n - 1):
        x = 1
        if node >= n:
            a, b = children[node - n, 0], children[node - n, 1]
            x = min(most, at[a + 1] - at[a] + at[b + 1] - at[b] - 2)
        at[node + 1] = at[node] + x + 1
    totals, labels = empty(at[root + 1]), empty(2 * n - 1, INT32)
    cdef double[::1] best = totals
    cdef int32_t[::1] out = labels, to_first = empty(at[root + 1], INT32)
    cdef double both
    with nogil:
        for x in range(at[root + 1]):
            best[x], to_first[x] = -INFINITY, -1
        out[root] = -1
        for node in range(2 * n - 1):
            best[at[node]], best[at[node] + 1] = 0, worth[node]
            if node < n:
                continue
            a, b = children[node - n, 0], children[node - n, 1]
            for x in range(at[a + 1] - at[a]):
                for y in range(min(at[b + 1] - at[b], most - x + 1)):
                    both = best[at[a] + x] + best[at[b] + y]
                    if both > best[at[node] + x + y]:
                        best[at[node] + x + y], to_first[at[node] + x + y] = both, x
        wanted[root] = most
        for x in range(0 if k else most, 0, -1):
            if best[at[root] + x] >= best[at[root] + wanted[root]] * (1 - 1e-12):
                wanted[root] = x
        for node in range(root, -1, -1):
            x = to_first[at[node] + wanted[node]]
            if wanted[node] and x < 0:
                out[node], count, wanted[node], x = count, count + 1, 0, 0
            if node >= n:
                a, b = children[node - n, 0], children[node - n, 1]
                out[a] = out[b] = out[node]
                if wanted[node]:
                    wanted[a], wanted[b] = x, wanted[node] - x
    return labels[:n], count, totals[at[root]:]
