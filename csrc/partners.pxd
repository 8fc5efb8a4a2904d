"""Find each group's most similar among those that it meets in a base cluster."""

from libc.stdint cimport int32_t

from codes cimport prefetch
from groups cimport Cell, Group, List, State, outranks, similarity, weighted
from sums cimport Sums, add, get, no_sums, release, restart

cdef enum:
    # The cells have this many spare ones at their end, to be read ahead.
    AHEAD = 16
    RESCORED = 3


cdef inline Py_ssize_t place_in(const State* state, const List* base, int32_t group) noexcept nogil:
    """The last place in the base cluster's list whose group is not after this one, or 0."""
    cdef Py_ssize_t half, low = 0, n = base.length
    while n > 1:
        half = n // 2
        low += half if state.listed[base.start + low + half].key <= group else 0
        n -= half
    return low


cdef inline bint meet(const State* state, int32_t own, Sums* met) noexcept nogil:
    """Sum the agreement with the groups that share a base cluster with this one.

    In a long list only its neighbours and the largest are met: say if there was one.
    """
    cdef const Group* group = &state.groups[own]
    cdef const List* base
    cdef const Cell* others
    cdef Cell cell
    cdef Py_ssize_t i, at, low, high, window = state.rule.window
    cdef double weight
    cdef bint unseen = False
    for i in range(group.start, group.start + group.length):
        cell = state.cells[i]
        base = &state.lists[cell.key]
        others, weight = state.listed + base.start, weighted(state, cell)
        low, high = 0, base.length
        if high > state.rule.whole:
            # A group that found nobody looks further away the next time.
            at = place_in(state, base, own) + (state.rule.tries - group.tries) * window
            low = min(max(at % high - window // 2, 0), high - window)
            high, at, unseen = low + window, base.largest, True
            if not low <= at < high:
                add(met, others[at].key, weight * others[at].count)
        for at in range(low, high):
            add(met, others[at].key, weight * others[at].count)
    return unseen


cdef inline double agreement(const State* state, int32_t b, Sums* labels) noexcept nogil:
    """With group b, of the group whose weighted counts are `labels`. It reads the shorter."""
    cdef const Group* other = &state.groups[b]
    cdef const List* base
    cdef Cell cell
    cdef Py_ssize_t i
    cdef double total = 0
    if other.length <= 16 * labels.size:
        for i in range(other.start, other.start + other.length):
            total += get(labels, state.cells[i].key) * state.cells[i].count
        return total
    for i in range(labels.size):
        base = &state.lists[labels.items[i].key]
        cell = state.listed[base.start + place_in(state, base, b)]
        total += labels.items[i].value * cell.count if cell.key == b else 0
    return total


cdef inline void consider(
    const State* state, Group* group, int32_t other, double agreeing
) noexcept nogil:
    cdef float height = similarity(state, group, &state.groups[other], agreeing)
    if height > group.bar and height > state.groups[other].bar and (
        height > group.height or (height == group.height and outranks(state, other, group.best))
    ):
        group.best, group.height = other, height


cdef inline void rescore(const State* state, int32_t own, Sums* met, Sums* labels) noexcept nogil:
    """Score in full the groups that seem most alike, and those that share the most."""
    cdef Group* group = &state.groups[own]
    cdef Py_ssize_t turn, i, top
    cdef float score, most
    cdef int32_t other
    for turn in range(2 * RESCORED):
        top, most = -1, 0
        for i in range(met.size):
            other = met.items[i].key
            score = met.items[i].value / (state.groups[other].size if turn % 2 else 1)
            if score >= most and score > 0 and other != own and (
                score > most or outranks(state, other, met.items[top].key)
            ):
                top, most = i, score
        if top < 0:
            break
        met.items[top].value, other = 0, met.items[top].key
        consider(state, group, other, agreement(state, other, labels))


cdef inline bint search(const State* state, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """Find the best partner of each of the groups first:last."""
    cdef Sums met = no_sums(), labels = no_sums()
    cdef Group* group
    cdef const List* base
    cdef Py_ssize_t own, i, most
    cdef bint unseen, fits = True
    for own in range(first, last):
        group, most = &state.groups[own], 0
        group.best, group.height = -1, 0
        for i in range(group.start, group.start + group.length):
            base = &state.lists[state.cells[i].key]
            most += base.length if base.length <= state.rule.whole else state.rule.window + 1
            prefetch(state.listed + base.start)
            prefetch(&state.lists[state.cells[i + AHEAD].key])
        fits = restart(&met, most) and restart(&labels, group.length)
        if not fits:
            break
        unseen = meet(state, own, &met)
        if unseen:
            for i in range(group.start, group.start + group.length):
                add(&labels, state.cells[i].key, weighted(state, state.cells[i]))
            rescore(state, own, &met, &labels)
        else:
            for i in range(met.size):
                if met.items[i].key != own:
                    consider(state, group, met.items[i].key, met.items[i].value)
        if group.best < 0:
            group.tries = group.tries - 1 if unseen else 0
    release(&met)
    release(&labels)
    return fits
