"""Passes over a graph of symmetric CSR weights: cuts, moves of nodes, contraction and linkage."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np

from codes cimport prefetch

cdef enum:
    AHEAD = 16


def cuts(
    const int64_t[::1] bounds, const int32_t[::1] ends, const double[::1] weights,
    const int32_t[::1] labels, double[::1] cut, double[::1] volume,
):
    """Add up the weight that leaves each cluster, and all its weight, among labelled nodes."""
    cdef Py_ssize_t i, e
    cdef int32_t own, other
    cdef double leaving, total
    with nogil:
        for i in range(labels.shape[0]):
            own, leaving, total = labels[i], 0, 0
            if own < 0:
                continue
            for e in range(bounds[i], bounds[i + 1]):
                other = labels[ends[e]]
                total += weights[e] * (other >= 0)
                leaving += weights[e] * ((other >= 0) & (other != own))
            cut[own] += leaving
            volume[own] += total


def move_nodes(
    const int64_t[::1] bounds, const int32_t[::1] ends, const double[::1] weights,
    const double[::1] degrees, double price, int32_t[::1] labels, double[::1] volumes,
    uint8_t[::1] waiting,
):
    """Move each waiting node to the cluster with the most of: its weight to that cluster, less
    `price` times its degree times the cluster's volume. Then its other neighbours wait.

    Nodes at -1 take no part. Return how many moved.
    """
    cdef Py_ssize_t i, e, j, n_met, moved = 0, last = ends.shape[0] - 1
    cdef double[::1] links = np.zeros(volumes.shape[0])
    cdef int32_t[::1] met = np.empty(volumes.shape[0] + 1, np.int32)
    cdef int32_t own, best, other
    cdef double gain, most, charge
    with nogil:
        for i in range(labels.shape[0]):
            own = labels[i]
            if own < 0 or not waiting[i]:
                continue
            waiting[i], n_met = False, 0
            for e in range(bounds[i], bounds[i + 1]):
                prefetch(&labels[ends[min(e + AHEAD, last)]])
                other = labels[ends[e]]
                if other >= 0 and ends[e] != i:
                    met[n_met] = other
                    n_met += links[other] == 0
                    links[other] += weights[e]
            charge, best = price * degrees[i], own
            most = links[own] - charge * (volumes[own] - degrees[i]) + 1e-12 * degrees[i]
            for j in range(n_met):
                other = met[j]
                gain, links[other] = links[other] - charge * volumes[other], 0
                if gain > most and other != own:
                    most, best = gain, other
            if best != own:
                labels[i] = best
                volumes[own] -= degrees[i]
                volumes[best] += degrees[i]
                moved += 1
                for e in range(bounds[i], bounds[i + 1]):
                    waiting[ends[e]] |= labels[ends[e]] != best
    return moved


def contract(
    const int64_t[::1] bounds, const int32_t[::1] ends, const double[::1] weights,
    const int32_t[::1] labels, const int64_t[::1] order,
    int64_t[::1] new_bounds, int32_t[::1] new_ends, double[::1] new_weights,
):
    """Make each cluster a node, with a loop for its inner weight. `order` sorts the labels."""
    cdef Py_ssize_t at, e, size = 0, last = ends.shape[0] - 1
    cdef int64_t[::1] places = np.full(new_bounds.shape[0], -1, np.int64)
    cdef int32_t own, other
    with nogil:
        for at in range(order.shape[0]):
            own = labels[order[at]]
            for e in range(bounds[order[at]], bounds[order[at] + 1]):
                prefetch(&labels[ends[min(e + AHEAD, last)]])
                other = labels[ends[e]]
                if places[other] < new_bounds[own]:
                    places[other], new_ends[size], new_weights[size] = size, other, 0
                    size += 1
                new_weights[places[other]] += weights[e]
            new_bounds[own + 1] = size


def link(
    const int64_t[::1] bounds, int32_t[::1] ends, double[::1] weights, double[::1] volumes,
    int64_t[:, ::1] children, double[::1] between, double[::1] heights,
):
    """Merge by the least of volume times volume over the weight between, along a chain of nearest
    neighbours (Bonald et al. 2018), until no edge is left. Return the number of merges.

    Merge t makes node n + t. `ends` and `weights` are used up.
    """
    cdef Py_ssize_t n = bounds.shape[0] - 1, t = 0, depth = 0, start = 0
    # A node's edges are a linked list, which is tidied whenever it is read.
    cdef int64_t[::1] after = np.arange(1, ends.shape[0] + 1, dtype=np.int64)
    cdef int64_t[::1] first = np.full(2 * n, -1, np.int64), final = np.full(2 * n, -1, np.int64)
    cdef int64_t[::1] kept = np.full(2 * n, -1, np.int64), chain = np.empty(n + 1, np.int64)
    cdef int32_t[::1] parent = np.arange(2 * n, dtype=np.int32)
    cdef int64_t a, b, e, best, previous
    cdef double height, least, weight
    with nogil:
        for a in range(n):
            if bounds[a + 1] > bounds[a]:
                first[a], final[a] = bounds[a], bounds[a + 1] - 1
                after[final[a]] = -1
        while depth or start < n + t:
            if not depth:
                chain[0], depth = start, parent[start] == start
                start += 1
                continue
            a, previous = chain[depth - 1], chain[depth - 2] if depth > 1 else -1
            e, first[a], final[a] = first[a], -1, -1
            while e >= 0:
                b = ends[e]
                while parent[b] != b:
                    parent[b] = parent[parent[b]]
                    b = parent[b]
                if b != a and kept[b] >= 0:
                    weights[kept[b]] += weights[e]
                elif b != a:
                    if final[a] < 0:
                        first[a] = e
                    else:
                        after[final[a]] = e
                    kept[b], ends[e], final[a] = e, b, e
                e = after[e]
            if final[a] < 0:
                depth -= 1
                continue
            after[final[a]], e, best, least, weight = -1, first[a], -1, INFINITY, 0
            while e >= 0:
                b, kept[ends[e]] = ends[e], -1
                # Rounding must not lead the chain in a circle.
                height = volumes[a] * volumes[b] / weights[e] * (1 - 1e-9 * (b == previous))
                if best < 0 or height < least:
                    best, least, weight = b, height, weights[e]
                e = after[e]
            if best != previous and depth < n:
                chain[depth] = best
                depth += 1
                continue
            b, depth = n + t, depth - 2 if best == previous else 0
            children[t, 0], children[t, 1], between[t] = a, best, weight
            heights[b] = max(least, max(heights[a], heights[best]))
            volumes[b], parent[a], parent[best] = volumes[a] + volumes[best], b, b
            first[b], after[final[a]], final[b] = first[a], first[best], final[best]
            t += 1
    return t
