"""The latent class model's chances, from the cells of its counts, and how well it fits."""

from cython.parallel cimport prange
from libc.math cimport INFINITY, exp, floor, fmax, fmin, log, round
from libc.stdint cimport int32_t, int64_t

import numpy as np

from codes cimport first_cell

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)


def denoise(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, const double[::1] weights, const int64_t[:, ::1] totals,
    const int64_t[:, ::1] modes, double prior, int n_threads,
):
    """Pull the counts of stray labels toward even noise, as far as they look like it.

    `prior` is the pseudo-count. Return the cells' new counts, each base cluster's share of its
    member's noise, and the amount[member, cluster] of noise to add to all cells in those shares.
    """
    cdef Py_ssize_t i, j, c, base, stop, first, m = totals.shape[0], k = totals.shape[1]
    found = empty(rows.shape[0]), zeros(starts[m]), zeros((m, k))
    cdef double[::1] kept = found[0], rates = found[1], seen = zeros(starts[m])
    cdef double[:, ::1] amounts = found[2], sums = empty((m, 2))
    cdef double strays, total, squares, rate, gaps, expected
    for j in prange(m, nogil=True, num_threads=n_threads):
        first, stop, total = first_cell(columns, starts[j]), first_cell(columns, starts[j + 1]), 0
        for i in range(first, stop):
            if modes[j, rows[i]] == i:
                strays = totals[j, rows[i]] - counts[i]
                total = total + strays
                seen[columns[i]] -= strays
            else:
                rates[columns[i]] += counts[i]
        # A label's rate is judged among the strays of the clusters where it is not the mode.
        strays, total, squares = total, 0, 0
        for base in range(starts[j], starts[j + 1]):
            rates[base] = (rates[base] + 0.5 * prior) / (seen[base] + strays + prior)
            total = total + rates[base]
        for base in range(starts[j], starts[j + 1]):
            rates[base] /= total
            squares = squares + rates[base] * rates[base]
        gaps, expected = 0, 0
        for c in range(k):
            i = modes[j, c]
            if i >= 0 and totals[j, c] > counts[i]:
                strays, rate = totals[j, c] - counts[i], rates[columns[i]]
                amounts[j, c] = strays / (1 - rate)
                total = amounts[j, c] * amounts[j, c] * (squares - rate * rate)
                gaps = gaps + total
                expected = expected + (strays - total / strays)
        for i in range(first, stop):
            if modes[j, rows[i]] != i:
                gaps = gaps + counts[i] * (counts[i] - 2 * amounts[j, rows[i]] * rates[columns[i]])
        sums[j, 0], sums[j, 1] = gaps, expected

    cdef double pull = 0, observed = 0, by_chance = 0
    for j in range(m):
        observed += weights[j] * sums[j, 0]
        by_chance += prior * weights[j] * sums[j, 1]
    if by_chance > 1e-6:
        pull = round(100 * fmin(by_chance / fmax(observed, 1e-6), 1)) / 100
    for j in prange(m, nogil=True, num_threads=n_threads):
        for i in range(first_cell(columns, starts[j]), first_cell(columns, starts[j + 1])):
            if modes[j, rows[i]] == i:
                kept[i] = counts[i] - pull * amounts[j, rows[i]] * rates[columns[i]]
            else:
                kept[i] = counts[i] * (1 - pull)
    return found[0], found[1], found[2] * pull


def log_gains(
    const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] counts,
    const int64_t[::1] owners, const double[::1] rates, const double[:, ::1] amounts,
):
    """Return the cells of log(1 + count / its smoothing), where the count is above 0."""
    cdef Py_ssize_t i, found = 0, n = rows.shape[0]
    cells = empty(n, INT32), empty(n, INT32), empty(n)
    cdef int32_t[::1] out_rows = cells[0], out_columns = cells[1]
    cdef double[::1] out = cells[2]
    for i in range(n):
        if counts[i] > 0:
            out_rows[found], out_columns[found] = rows[i], columns[i]
            out[found] = log(
                1 + counts[i] / (amounts[owners[columns[i]], rows[i]] * rates[columns[i]])
            )
            found += 1
    return cells[0][:found], cells[1][:found], cells[2][:found]


def share_rows(
    const int32_t[:, :] scores, const int32_t[::1] tops, const int64_t[::1] rows,
    const int64_t[::1] repeats, double nats, double parts, double[::1] logs,
):
    """Divide each of `rows` into `parts` a repeat, by its clusters' chances exp(score * nats).

    Return the row, cluster and amount of each share. Add log(all chances / the top one) to `logs`.
    """
    cdef Py_ssize_t i, c, row, first, found = 0, n = scores.shape[0], k = scores.shape[1]
    cdef int32_t reach = <int32_t>fmin(log(parts) / nats, 2e9)
    for i in range(n):
        for c in range(k):
            found += tops[rows[i]] - scores[i, c] <= reach
    shares = empty(found, INT64), empty(found, INT32), empty(found, INT64)
    cdef int64_t[::1] out_rows = shares[0], amounts = shares[2]
    cdef int32_t[::1] clusters = shares[1]
    cdef double[::1] odds = empty(k)
    cdef double total
    found = 0
    for i in range(n):
        row, first, total = rows[i], found, 0
        for c in range(k):
            if tops[row] - scores[i, c] <= reach:
                out_rows[found], clusters[found] = row, c
                odds[found - first] = exp((scores[i, c] - tops[row]) * nats)
                total += odds[found - first]
                found += 1
        logs[row] += log(total)
        total = repeats[row] * parts / total
        for c in range(first, found):
            amounts[c] = <int64_t>(odds[c - first] * total)
    return shares


def residuals(
    const int64_t[:, ::1] observed, const int64_t[:, ::1] counts, const int64_t[::1] offsets,
    Py_ssize_t member,
):
    """Compare observed[a member's label, slot] to what counts[cluster, slot] predict.

    Both count only the rows that it labels. Return, over the other members' base clusters, the
    sums of the squared gaps, of their variances under independence, and of the squares of those.
    """
    cdef Py_ssize_t label, c, j, slot, k = counts.shape[0], n_slots = counts.shape[1]
    cdef double[:, ::1] work = zeros((2 * k, n_slots)), scratch = zeros((3, n_slots))
    cdef double* gaps = &scratch[0, 0]
    cdef double* variances = &scratch[1, 0]
    cdef double* counted = &scratch[2, 0]
    cdef double[::1] labelled = zeros(k)
    cdef double chance, spread
    cdef double[:, ::1] sums = zeros((3, n_slots))
    for j in range(offsets.shape[0] - 1):
        for slot in range(offsets[j] + 1, offsets[j + 1]):
            counted[slot] = j != member
    for c in range(k):
        for slot in range(offsets[member], offsets[member + 1]):
            labelled[c] += counts[c, slot]
        chance = 1 / fmax(labelled[c], 1)
        for slot in range(n_slots):
            work[c, slot] = counts[c, slot] * counted[slot]
            work[k + c, slot] = work[c, slot] * (1 - work[c, slot] * chance)
    for label in range(observed.shape[0]):
        for slot in range(n_slots):
            gaps[slot], variances[slot] = observed[label, slot] * counted[slot], 0
        for c in range(k):
            if counts[c, offsets[member] + 1 + label]:
                chance = counts[c, offsets[member] + 1 + label] / labelled[c]
                spread = chance * (1 - chance)
                for slot in range(n_slots):
                    gaps[slot] -= chance * work[c, slot]
                    variances[slot] += spread * work[k + c, slot]
        for slot in range(n_slots):
            sums[0, slot] += gaps[slot] * gaps[slot]
            sums[1, slot] += variances[slot]
            sums[2, slot] += variances[slot] * variances[slot]
    for slot in range(1, n_slots):
        for j in range(3):
            sums[j, 0] += sums[j, slot]
    return sums[0, 0], sums[1, 0], sums[2, 0]


def stray_cells(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, double unit,
):
    """Over all members and rows, of the cells beside the largest: how many are occupied past the
    first; how many would be if their samples fell evenly, `unit` at a time; and those samples.
    """
    cdef Py_ssize_t j, c, first, stop = 0
    cdef int64_t[::1] totals = zeros(k, INT64), largest = zeros(k, INT64)
    cdef double others, drawn, log_missed, filled = 0, expected = 0, strays = 0
    # A draw stands for a whole number of samples, so for this many or one more.
    cdef double least = max(floor(unit), 1.0)
    for j in range(starts.shape[0] - 1):
        first, others = stop, starts[j + 1] - starts[j] - 1
        while stop < rows.shape[0] and columns[stop] < starts[j + 1]:
            c = rows[stop]
            totals[c] += counts[stop]
            largest[c] = max(largest[c], counts[stop])
            # A row that stands for less than a draw fills only part of a cell.
            filled += min(counts[stop] / least, 1.0)
            stop += 1
        log_missed = log(1 - 1 / others) if others > 1 else -INFINITY
        for c in range(k if stop > first else 0):
            drawn = (totals[c] - largest[c]) / unit
            filled -= min(largest[c] / least, 1.0) + min(drawn, 1.0)
            strays += totals[c] - largest[c]
            if drawn > 1:
                expected += others * (1 - exp(drawn * log_missed)) - 1
            totals[c] = largest[c] = 0
    return filled, expected, strays


def least_rank(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] counts,
    const int64_t[::1] starts, Py_ssize_t k, double unit, Py_ssize_t member,
):
    """The rows are one member's clusters. Return the highest estimate, over the other members, of
    the sum of P(a, b)^2 / P(a) P(b), which cannot exceed the rank of their table P.
    """
    cdef Py_ssize_t j, i, first, stop = 0
    cdef double[::1] by_row = zeros(k), by_column = zeros(starts[starts.shape[0] - 1])
    cdef double a, b, total, highest = 0
    for j in range(starts.shape[0] - 1):
        first, total = stop, 0
        while stop < rows.shape[0] and columns[stop] < starts[j + 1]:
            by_row[rows[stop]] += counts[stop]
            by_column[columns[stop]] += counts[stop]
            stop += 1
        for i in range(first, stop if j != member else first):
            # A draw is not paired with itself, or few samples would feign a high rank.
            if counts[i] > unit:
                a, b = by_row[rows[i]], by_column[columns[i]]
                total += counts[i] * (counts[i] - unit) / (max(a, b) * (min(a, b) - unit))
        for i in range(first, stop):
            by_row[rows[i]] = 0
        highest = max(highest, total)
    return highest
