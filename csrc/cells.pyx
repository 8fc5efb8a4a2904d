"""Arithmetic on tables held as their occupied cells, in order of column and then of row."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t

import numpy as np

from codes cimport place_of
from products cimport add_products, real_t

cdef enum:
    WORK_PER_CHUNK = 1 << 23

cdef object empty = np.empty, zeros = np.zeros
cdef object INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)


def add(
    const int32_t[::1] rows_a, const int32_t[::1] columns_a, const int64_t[::1] values_a,
    const int32_t[::1] rows_b, const int32_t[::1] columns_b, const int64_t[::1] values_b,
):
    """Return the cells of the sum of two tables."""
    cdef Py_ssize_t a = 0, b = 0, found = 0, n_a = rows_a.shape[0], n_b = rows_b.shape[0]
    cells = empty(n_a + n_b, INT32), empty(n_a + n_b, INT32), empty(n_a + n_b, INT64)
    cdef int32_t[::1] rows = cells[0], columns = cells[1]
    cdef int64_t[::1] values = cells[2]
    cdef int64_t place_a, place_b, place, value
    with nogil:
        while a < n_a or b < n_b:
            place_a = place_of(rows_a[a], columns_a[a]) if a < n_a else INT64_MAX
            place_b = place_of(rows_b[b], columns_b[b]) if b < n_b else INT64_MAX
            place, value = min(place_a, place_b), 0
            if place_a == place:
                value += values_a[a]
                a += 1
            if place_b == place:
                value += values_b[b]
                b += 1
            rows[found], columns[found], values[found] = <int32_t>place, place >> 32, value
            found += value != 0
    return cells[0][:found], cells[1][:found], cells[2][:found]


def highest_rows(
    const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] values, int32_t[::1] out
):
    cdef Py_ssize_t i, best = 0
    for i in range(rows.shape[0]):
        if columns[i] != columns[best] or values[i] > values[best]:
            best = i
        out[columns[i]] = rows[best]


def square_sums(
    const int32_t[::1] rows, const int32_t[::1] columns, const int64_t[::1] values,
    const int64_t[::1] owners, const int32_t[::1] merged, double[:, ::1] out,
):
    """With row r renamed merged[r], add for each member's table its sum to out[0], and the squares
    of its cells, row sums and column sums to out[1], out[2] and out[3].
    """
    cdef Py_ssize_t i, j, row, member_start = 0, column_start = 0, n = rows.shape[0]
    cdef double[:, ::1] sums = zeros((2, merged.shape[0]))
    cdef double value, column = 0, in_cells = 0, in_rows = 0
    for i in range(n):
        row, value = merged[rows[i]], values[i]
        in_cells += value * (2 * sums[0, row] + value)
        in_rows += value * (2 * sums[1, row] + value)
        sums[0, row] += value
        sums[1, row] += value
        column += value
        if i + 1 < n and columns[i + 1] == columns[i]:
            continue
        for j in range(column_start, i + 1):
            sums[0, merged[rows[j]]] = 0
        j = owners[columns[i]]
        out[0, j] += column
        out[1, j], out[2, j] = in_cells, in_rows
        out[3, j] += column * column
        column_start, column = i + 1, 0
        if i + 1 < n and owners[columns[i + 1]] != j:
            for j in range(member_start, i + 1):
                sums[1, merged[rows[j]]] = 0
            member_start, in_cells, in_rows = i + 1, 0, 0


def products(
    const int32_t[::1] rows, const int32_t[::1] columns, const real_t[::1] values,
    real_t[:, ::1] out,
):
    """Add the upper triangle of the table times its transpose."""
    if rows.shape[0]:
        add_products(rows, columns, &values[0], &out[0, 0], out.shape[1])


cdef struct Step:
    double distance
    int64_t turn
    int64_t column


cdef inline bint precedes(Step a, Step b) noexcept:
    # Equal distances go in turn, so that a search among ties is breadth first.
    return a.distance < b.distance or (a.distance == b.distance and a.turn < b.turn)


cdef inline void push(Step* heap, Py_ssize_t size, Step step) noexcept:
    while size and precedes(step, heap[(size - 1) // 2]):
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = step


cdef inline Step pop(Step* heap, Py_ssize_t last) noexcept:
    cdef Step first = heap[0]
    cdef Py_ssize_t at = 0, child = 1
    while child < last:
        child += child + 1 < last and precedes(heap[child + 1], heap[child])
        if not precedes(heap[child], heap[last]):
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = heap[last]
    return first


cdef match_highest(
    const int64_t[::1] bounds, const int64_t[::1] columns, const double[::1] gains,
    Py_ssize_t n_columns,
):
    """Match greedily among the rows' highest cells, first where a row or column has no choice.

    That is Karp and Sipser's rule. It leaves few rows to search, as among ties each of the last
    ones would search the whole table. Vertices are the rows and then the columns; each cell is two
    links, one in the list of either end.
    """
    cdef Py_ssize_t n_rows = bounds.shape[0] - 1, n = n_rows + n_columns
    result = np.full(n_rows, -1, INT64)
    cdef int64_t[::1] chosen = result, first = np.full(n, -1, INT64), choices = zeros(n, INT64)
    cdef int64_t[:, ::1] links = empty((2 * gains.shape[0], 2), INT64)  # the far end; the next
    cdef int64_t[::1] forced = empty(n, INT64)
    cdef Py_ssize_t ends[2]
    cdef Py_ssize_t row, cell, side, link, other, n_forced = 0, unforced = 0
    cdef double highest
    for row in range(n_rows):
        highest = 0
        for cell in range(bounds[row], bounds[row + 1]):
            highest = max(highest, gains[cell])
        # Backward, so that of tied cells a list has the first in front.
        for cell in range(bounds[row + 1] - 1, bounds[row] - 1, -1):
            ends[0], ends[1] = row, n_rows + columns[cell]
            for side in range(2 if gains[cell] == highest > 0 else 0):
                link = 2 * cell + side
                links[link, 0], links[link, 1] = ends[1 - side], first[ends[side]]
                first[ends[side]] = link
                choices[ends[side]] += 1
    for other in range(n - 1, -1, -1):
        if choices[other] == 1:
            forced[n_forced] = other
            n_forced += 1
    while n_forced or unforced < n_rows:
        if n_forced:
            n_forced -= 1
            ends[0] = forced[n_forced]
        else:
            ends[0] = unforced
            unforced += 1
        if choices[ends[0]] <= 0:
            continue
        link = first[ends[0]]
        while choices[links[link, 0]] <= 0:
            link = links[link, 1]
        ends[1] = links[link, 0]
        chosen[min(ends[0], ends[1])] = link // 2
        choices[ends[0]] = choices[ends[1]] = 0
        for side in range(2):
            link = first[ends[side]]
            while link >= 0:
                other, link = links[link, 0], links[link, 1]
                choices[other] -= 1
                if choices[other] == 1:
                    forced[n_forced] = other
                    n_forced += 1
    return result


def match(
    const int64_t[::1] bounds, const int64_t[::1] rows, const int64_t[::1] columns,
    const double[::1] gains, Py_ssize_t n_columns,
):
    """Return each row's cell in a matching of most gain, or -1. Row r has bounds[r]:bounds[r + 1].

    Each row enters by the cheapest path that ends at a free column, or at a row that gives its
    column up. Prices keep profit[row] + price[column] >= gain, with equality on the matches.
    """
    cdef Py_ssize_t n_rows = bounds.shape[0] - 1
    result = match_highest(bounds, columns, gains, n_columns)
    cdef int64_t[::1] chosen = result, owner = np.full(n_columns, -1, INT64)
    cdef int64_t[::1] via = empty(n_columns, INT64), reached = empty(n_columns, INT64)
    cdef double[::1] profit = zeros(n_rows), price = zeros(n_columns)
    cdef double[::1] distance = np.full(n_columns, np.inf)
    cdef int64_t[::1] room = empty(3 * gains.shape[0] + 3, INT64)
    cdef Step* heap = <Step*>&room[0]
    cdef Step step
    cdef Py_ssize_t root, row, column, cell, i, size, n_reached, last_row, last_column, turn = 0
    cdef double best, here, further
    for row in range(n_rows):
        if chosen[row] >= 0:
            owner[columns[chosen[row]]], profit[row] = row, gains[chosen[row]]
    cdef int64_t[::1] roots = np.flatnonzero(result < 0).astype(INT64)
    for root in roots:
        for cell in range(bounds[root], bounds[root + 1]):
            profit[root] = max(profit[root], gains[cell] - price[columns[cell]])
        row, here, size, n_reached = root, 0, 0, 0
        best, last_row, last_column = profit[root], root, -1
        while row >= 0:
            if here + profit[row] < best:
                best, last_row, last_column = here + profit[row], row, -1
            for cell in range(bounds[row], bounds[row + 1]):
                column = columns[cell]
                further = here + max(0.0, profit[row] + price[column] - gains[cell])
                if further < best and further < distance[column]:
                    via[column] = cell
                    if owner[column] < 0:
                        best, last_column = further, column
                        continue
                    if distance[column] == INFINITY:
                        reached[n_reached] = column
                        n_reached += 1
                    distance[column] = further
                    push(heap, size, Step(further, turn, column))
                    size, turn = size + 1, turn + 1
            row = -1
            while row < 0 and size and heap[0].distance < best:
                size -= 1
                step = pop(heap, size)
                if step.distance == distance[step.column]:
                    row, here = owner[step.column], step.distance
        profit[root] -= best
        for i in range(n_reached):
            column = reached[i]
            further = max(0.0, best - distance[column])
            price[column] += further
            profit[owner[column]] -= further
            distance[column] = INFINITY
        column = last_column
        if column < 0 and last_row != root:
            column, chosen[last_row] = columns[chosen[last_row]], -1
        while column >= 0:
            row = rows[via[column]]
            cell, chosen[row], owner[column] = chosen[row], via[column], row
            column = columns[cell] if cell >= 0 else -1
        if turn > WORK_PER_CHUNK // 16:
            PyErr_CheckSignals()
            turn = 0
    return result
