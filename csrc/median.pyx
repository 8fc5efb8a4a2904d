"""Move rows one at a time to the cluster where they add least to a loss on the counts.

The loss is the sum over members of weight * (sum of f(cluster's size) - 2 * sum of f(count)),
with f(x) = x * x for the Rand distance and x log x for the variation of information. In
counts[slot, cluster], a member's slot 0 holds the sizes: the rows of the cluster that it labels.
"""

from libc.math cimport log
from libc.stdint cimport int32_t, int64_t

from codes cimport code_t


cdef inline double x_log_x(double x, const double* known, double n_known) noexcept nogil:
    return known[<Py_ssize_t>x] if x < n_known else x * log(x)


cdef inline void add_row(
    const code_t* row, Py_ssize_t m, const int64_t* offsets, double amount, double* column,
    Py_ssize_t width,
) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(m):
        if row[j]:
            column[offsets[j] * width] += amount
            column[(offsets[j] + row[j]) * width] += amount


def reallocate(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const double[::1] weights,
    const int64_t[::1] repeats, const int64_t[::1] rows, const double[::1] logs, bint remove,
    int32_t[::1] labels, double[:, ::1] counts, int64_t[::1] sizes, double[::1] costs,
):
    """Take `rows` out of their clusters (-1 is none) and, unless `remove`, put each in the best.

    `logs` tabulates x log x, or is None for the Rand distance. Return the change in the loss.
    """
    cdef Py_ssize_t i, row, j, c, best, old, used, m = codes.shape[1], width = counts.shape[1]
    cdef const double* known = NULL
    cdef const double* size
    cdef const double* count
    cdef double* cost = &costs[0]
    cdef double amount, weight, total, n_known = 0, change = 0
    if logs is not None:
        known, n_known = &logs[0], logs.shape[0]
    with nogil:
        for i in range(rows.shape[0]):
            row = rows[i]
            old, amount = labels[row], repeats[row]
            if old >= 0:
                add_row(&codes[row, 0], m, &offsets[0], -amount, &counts[0, old], width)
                sizes[old] -= 1
            # The clusters in use, and one empty one.
            used = width
            while used > 1 and used > old + 1 and sizes[used - 1] == 0 and sizes[used - 2] == 0:
                used -= 1
            for c in range(used):
                cost[c] = 0
            total = 0
            for j in range(m):
                if not codes[row, j]:
                    continue
                size, count = &counts[offsets[j], 0], &counts[offsets[j] + codes[row, j], 0]
                weight = weights[j]
                total += weight * amount
                if known:
                    for c in range(used):
                        cost[c] += weight * (
                            x_log_x(size[c] + amount, known, n_known)
                            - x_log_x(size[c], known, n_known)
                            - 2 * x_log_x(count[c] + amount, known, n_known)
                            + 2 * x_log_x(count[c], known, n_known)
                        )
                else:
                    weight *= amount
                    for c in range(used):
                        cost[c] += weight * (2 * size[c] - 4 * count[c] - amount)
            best = max(old, 0)
            for c in range(used):
                # Rounding must not pass for a gain, or rows would move for ever.
                if cost[c] < cost[best] - 1e-7 * total:
                    best = c
            if old >= 0:
                change -= cost[old] if remove or best != old else 0
            if remove:
                labels[row] = -1
                continue
            change += cost[best] if best != old else 0
            add_row(&codes[row, 0], m, &offsets[0], amount, &counts[0, best], width)
            sizes[best] += 1
            labels[row] = best
    return change
