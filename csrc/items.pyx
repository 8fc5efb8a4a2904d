"""The mean co-association of each sample with the other samples of each cluster."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport apart, code_t


cdef struct Table:
    const int64_t* offsets
    const double* weights
    Py_ssize_t m
    Py_ssize_t k
    # A slot has the cells spans[2 * slot]:spans[2 * slot + 1].
    const int64_t* spans
    const int32_t* clusters
    const int64_t* counts
    # labelled[member, cluster] times the member's weight, and last their sum.
    const double* labelled


cdef void rate_row(
    const Table* table, const code_t* row, int32_t own, double* both, double* out
) noexcept nogil:
    cdef Py_ssize_t j, c, cell, n_votes = 0, k = table.k
    cdef const int64_t* span
    cdef const double* pairs = table.labelled + table.m * k
    cdef double together, others, itself = 0
    for c in range(k):
        out[c] = 0
    for j in range(table.m):
        span = table.spans + 2 * (table.offsets[j] + row[j])
        for cell in range(span[0], span[1]):
            out[table.clusters[cell]] += table.weights[j] * table.counts[cell]
        n_votes += row[j] != 0
        itself += table.weights[j] if row[j] else 0
    if n_votes < table.m:
        pairs = both
        for c in range(k):
            both[c] = 0
        for j in range(table.m):
            for c in range(k if row[j] else 0):
                both[c] += table.labelled[j * k + c]
    together = out[own] - itself if own >= 0 else 0
    for c in range(k):
        out[c] = min(out[c] / max(pairs[c], 1e-300), 1.0)
    if own >= 0:
        others = pairs[own] - itself
        out[own] = min(max(together / others, 0.0), 1.0) if others > 1e-12 * itself else 1


def item_consensus(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[::1] weights,
    const int64_t[:, ::1] spans, const int32_t[::1] clusters, const int64_t[::1] counts,
    const double[:, ::1] labelled, const int32_t[::1] labels, double[:, ::1] out, int n_threads,
):
    """Write out[row, cluster]: the weight of the members that join the row to the cluster's other
    samples, over that of those that label both. Without such pairs it is 1 in its own, else 0.
    """
    cdef Py_ssize_t i, k = out.shape[1]
    if k == 0:
        return
    cdef Table table = Table(
        &offsets[0], &weights[0], codes.shape[1], k, &spans[0, 0], NULL, NULL, &labelled[0, 0]
    )
    if counts.shape[0]:
        table.clusters, table.counts = &clusters[0], &counts[0]
    cdef double[:, ::1] scratch = np.empty((n_threads, k + apart(n_threads)))
    for i in prange(codes.shape[0], nogil=True, num_threads=n_threads, schedule="static"):
        rate_row(&table, &codes[i, 0], labels[i], &scratch[threadid(), 0], &out[i, 0])
