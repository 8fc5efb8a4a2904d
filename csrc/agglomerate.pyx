"""Average linkage on co-association, in rounds whose work follows the occupied cells.

Two groups' similarity is the weight of their agreeing pairs of labels over that of all their pairs
of labels. It is rounded to float32, so that the order of the members does not decide a tie. A
merged group's similarity to a third lies between those of its parts. So a group without a partner
above the threshold never gets one, and merges that are best for both sides can be made all at once.
"""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint32_t

import numpy as np

from codes cimport ceil_div, code_t, prefetch
from groups cimport Base, Cell, Group, List, Rule, State, outranks, similarity, weighted
from partners cimport AHEAD, search
from sums cimport Sum, Sums, add, get, no_sums, release, restart

cdef enum:
    BLOCK = 256


cdef void keep_cells(const State* state, Group* group, const Sums* counts) noexcept nogil:
    """Store the counts in the base clusters that the group shares with others."""
    cdef const Base* base
    cdef Sum item
    cdef double held = 0
    cdef Py_ssize_t i
    group.length, group.tries, group.bar = 0, state.rule.tries, state.rule.threshold
    for i in range(counts.size):
        item = counts.items[i]
        base = &state.bases[item.key]
        if item.value < base.size:
            state.cells[group.start + group.length] = Cell(item.key, <uint32_t>item.value)
            group.length += 1
        elif base.size == group.size:
            held += state.weights[base.member]
    if <float>(held / state.weight) > 0.5 and state.rule.keep_held:
        group.bar = max(group.bar, <float>0.5)
    # Whatever it has to itself counts against every partner, unless that lacks the label.
    if not group.length or (not state.totals and <float>(1 - held / state.weight) <= group.bar):
        group.tries = 0


cdef bint gather(
    const State* state, const code_t* codes, const int64_t* offsets, const int64_t* repeats,
    const int64_t* order, const int64_t* bounds, Py_ssize_t first, Py_ssize_t last,
) noexcept nogil:
    """Make the groups of the leaves first:last from their rows."""
    cdef Sums counts = no_sums()
    cdef Py_ssize_t leaf, i, j, m = state.m
    cdef Group* group
    cdef const code_t* row
    cdef const code_t* later
    cdef bint fits = True
    for leaf in range(first, last):
        fits = restart(&counts, min((bounds[leaf + 1] - bounds[leaf]) * m, offsets[m]))
        if not fits:
            break
        group = &state.groups[leaf]
        group.start, group.size, group.leaf = bounds[leaf] * m, 0, leaf
        for i in range(bounds[leaf], bounds[leaf + 1]):
            row, later = codes + order[i] * m, codes + order[min(i + 4, bounds[last] - 1)] * m
            group.size += repeats[order[i]]
            for j in range(m):
                prefetch(&state.bases[offsets[j] + later[j]])
                if row[j]:
                    add(&counts, offsets[j] + row[j], repeats[order[i]])
                    if state.totals:
                        state.totals[leaf * m + j] += repeats[order[i]]
        keep_cells(state, group, &counts)
    release(&counts)
    return fits


cdef void absorb(const State* state, Group* hub, Sums* counts, int64_t start) noexcept nogil:
    """Let each follower join that is still nearly as close to the hub as anyone was."""
    cdef Group* group = hub
    cdef Py_ssize_t i, m = state.m
    cdef double agreeing
    cdef float height
    for i in range(hub.start, hub.start + hub.length):
        add(counts, state.cells[i].key, state.cells[i].count)
    while group.follower >= 0:
        group, agreeing = &state.groups[group.follower], 0
        height = group.height
        if group != &state.groups[hub.follower]:
            for i in range(group.start, group.start + group.length):
                agreeing += get(counts, state.cells[i].key) * weighted(state, state.cells[i])
            height = similarity(state, hub, group, agreeing)
            if height <= max(hub.bar, group.bar) or not is_good(
                state, height, max(hub.height, group.height)
            ):
                continue
        for i in range(group.start, group.start + group.length):
            add(counts, state.cells[i].key, state.cells[i].count)
        for i in range(m if state.totals else 0):
            state.totals[hub.leaf * m + i] += state.totals[group.leaf * m + i]
        hub.size += group.size
        state.parents[group.leaf], state.heights[group.leaf], group.tries = hub.leaf, height, 0
    hub.start = start
    keep_cells(state, hub, counts)


cdef inline bint is_good(const State* state, float height, float best) noexcept nogil:
    """A minority's link always waits for a majority's, so that what that holds stays whole."""
    return height >= best - state.rule.slack and (height > 0.5 or best <= 0.5)


cdef bint absorb_all(
    const State* state, const int32_t* hubs, const int64_t* starts, Py_ssize_t n
) noexcept nogil:
    cdef Sums counts = no_sums()
    cdef Py_ssize_t i
    cdef bint fits = True
    for i in range(n):
        fits = restart(&counts, starts[i + 1] - starts[i])
        if not fits:
            break
        absorb(state, &state.groups[hubs[i]], &counts, starts[i])
    release(&counts)
    return fits


cdef class Rounds:
    """Groups that merge round by round. A leaf that joins another gets its parent and height.

    `rule` has the fields of `Rule`. Leaf i starts with the rows order[bounds[i]:bounds[i + 1]].
    """

    cdef State state
    cdef Py_ssize_t n_groups, n_bases, n_cells
    cdef dict arrays
    cdef readonly object parents, heights

    cdef void* allocate(self, name, Py_ssize_t n_bytes) except NULL:
        """Zeros, which live until the name is used again."""
        cdef int64_t[::1] array = np.zeros(n_bytes // 8 + 1, np.int64)
        self.arrays[name] = array
        return &array[0]

    def __init__(self, Rule rule, const double[::1] weights, Py_ssize_t n_leaves, bint complete):
        self.parents, self.heights = np.full(n_leaves, -1, np.int32), np.zeros(n_leaves, np.float32)
        cdef int32_t[::1] parents = self.parents
        cdef float[::1] heights = self.heights
        cdef State* state = &self.state
        self.arrays, self.n_groups = {"weights": weights}, n_leaves
        state.rule, state.parents, state.heights = rule, &parents[0], &heights[0]
        state.weights, state.weight, state.m = &weights[0], np.sum(weights), weights.shape[0]
        state.groups = <Group*>self.allocate("groups", n_leaves * sizeof(Group))
        if not complete:
            state.totals = <uint32_t*>self.allocate("totals", 4 * n_leaves * state.m)

    def read(
        self, const code_t[:, ::1] codes, const int64_t[::1] offsets, const int64_t[::1] repeats,
        const int64_t[::1] order, const int64_t[::1] bounds, int n_threads,
    ):
        cdef State* state = &self.state
        cdef Py_ssize_t i, j, block, n = codes.shape[0]
        cdef int failures = 0
        self.n_bases = offsets[state.m]
        state.bases = <Base*>self.allocate("bases", self.n_bases * sizeof(Base))
        state.cells = <Cell*>self.allocate("cells", n * state.m * sizeof(Cell))
        for j in prange(state.m, nogil=True, num_threads=n_threads, schedule="dynamic"):
            for i in range(offsets[j], offsets[j + 1]):
                state.bases[i].member = j
            for i in range(n):
                prefetch(&state.bases[offsets[j] + codes[min(i + AHEAD, n - 1), j]])
                state.bases[offsets[j] + codes[i, j]].size += repeats[i]
        for block in prange(
            ceil_div(self.n_groups, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"
        ):
            failures |= not gather(
                state, &codes[0, 0], &offsets[0], &repeats[0], &order[0], &bounds[0],
                block * BLOCK, min(self.n_groups, (block + 1) * BLOCK),
            )
        if failures:
            raise MemoryError

    def index(self):
        """Drop the finished groups, and list each base cluster's. Return the number left."""
        cdef State* state = &self.state
        cdef Py_ssize_t g, i, at = 0, n_groups = 0, n_bases = 0, n_cells = 0
        for g in range(self.n_groups):
            if state.groups[g].tries:
                state.groups[n_groups] = state.groups[g]
                n_groups, n_cells = n_groups + 1, n_cells + state.groups[g].length
        self.arrays.pop("listed", None)
        _still_read = self.arrays["bases"], self.arrays["cells"]
        # The second half takes the cells of the merged groups.
        cdef Cell* cells = <Cell*>self.allocate("cells", (2 * n_cells + AHEAD) * sizeof(Cell))
        cdef Base* bases = <Base*>self.allocate("bases", min(n_cells, self.n_bases) * sizeof(Base))
        cdef Base* base
        cdef Group* group
        for g in range(n_groups):
            group = &state.groups[g]
            for i in range(group.length):
                cells[at + i] = state.cells[group.start + i]
            group.start, group.follower, at = at, -1, at + group.length
        # Base clusters are numbered anew as they come: fewer, and nearer to their groups in memory.
        for i in range(n_cells):
            prefetch(&state.bases[cells[i + AHEAD].key])
            base = &state.bases[cells[i].key]
            if base.member >= 0:
                bases[n_bases] = base[0]
                base.member, n_bases = ~n_bases, n_bases + 1
            cells[i].key = ~base.member
        _still_read = None
        state.cells, state.bases = cells, bases
        self.n_groups, self.n_bases, self.n_cells = n_groups, n_bases, n_cells
        self.fill_lists()
        return n_groups

    cdef int fill_lists(self) except -1:
        cdef State* state = &self.state
        state.lists = <List*>self.allocate("lists", self.n_bases * sizeof(List))
        cdef Cell* listed = <Cell*>self.allocate("listed", self.n_cells * sizeof(Cell))
        cdef List* base
        cdef Py_ssize_t g, i, at = 0
        for i in range(self.n_cells):
            prefetch(&state.lists[state.cells[i + AHEAD].key])
            state.lists[state.cells[i].key].length += 1
        for i in range(self.n_bases):
            base = &state.lists[i]
            base.start, base.length, at = at, 0, at + base.length
        for g in range(self.n_groups):
            for i in range(state.groups[g].start, state.groups[g].start + state.groups[g].length):
                prefetch(&state.lists[state.cells[i + AHEAD].key])
                prefetch(listed + state.lists[state.cells[i + AHEAD // 2].key].start)
                base = &state.lists[state.cells[i].key]
                listed[base.start + base.length] = Cell(g, state.cells[i].count)
                if state.cells[i].count > listed[base.start + base.largest].count:
                    base.largest = base.length
                base.length += 1
        state.listed = listed
        return 0

    def search(self, Py_ssize_t first, Py_ssize_t last, int n_threads):
        cdef Py_ssize_t block
        cdef int failures = 0
        for block in prange(
            ceil_div(last - first, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"
        ):
            failures |= not search(
                &self.state, first + block * BLOCK, min(last, first + (block + 1) * BLOCK)
            )
        if failures:
            raise MemoryError

    def merge(self, int n_threads):
        """A group follows its partner unless that follows another, or has a clearly better one."""
        cdef State* state = &self.state
        cdef Py_ssize_t g, block, n_hubs = 0, n = self.n_groups
        cdef int turn, failures = 0
        cdef int32_t[::1] hubs = np.empty(n // 2 + 1, np.int32)
        cdef int64_t[::1] starts = np.empty(n // 2 + 2, np.int64)
        cdef unsigned char[::1] follows = np.zeros(n, np.uint8)
        cdef Group* group
        cdef Group* hub
        # Those with a larger partner go first, so that a large group becomes a hub.
        for turn in range(2):
            for g in range(n):
                group = &state.groups[g]
                if group.best < 0 or group.follower >= 0 or follows[g] or follows[group.best]:
                    continue
                hub = &state.groups[group.best]
                hub.tries = state.rule.tries
                if is_good(state, group.height, hub.height) and (
                    turn or outranks(state, group.best, g)
                ):
                    if hub.follower < 0:
                        hubs[n_hubs], n_hubs = group.best, n_hubs + 1
                    follows[g], group.follower, hub.follower = True, hub.follower, g
        starts[0] = self.n_cells
        for g in range(n_hubs):
            group = &state.groups[hubs[g]]
            starts[g + 1] = starts[g] + group.length
            while group.follower >= 0:
                group = &state.groups[group.follower]
                starts[g + 1] += group.length
        for block in prange(
            ceil_div(n_hubs, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"
        ):
            failures |= not absorb_all(
                state, &hubs[block * BLOCK], &starts[block * BLOCK],
                min(n_hubs - block * BLOCK, <Py_ssize_t>BLOCK),
            )
        if failures:
            raise MemoryError


def chain(double[:, ::1] agreeing, double[:, ::1] pairs, float threshold):
    """Exact linkage by nearest-neighbour chains: return each leaf's parent and height.

    The two symmetric matrices, of the weight of agreeing and of all pairs, are used up.
    """
    cdef Py_ssize_t i, j, a, b, size = 0, n = agreeing.shape[0], n_left = n
    result = np.full(n, -1, np.int32), np.zeros(n, np.float32)
    cdef int32_t[::1] parents = result[0], path = np.empty(n, np.int32)
    cdef int32_t[::1] left = np.arange(n, dtype=np.int32)
    cdef float[::1] heights = result[1]
    cdef float height, most
    with nogil:
        while n_left:
            if not size:
                path[0], size = left[0], 1
            a, b, most = path[size - 1], -1, threshold
            if size > 1:
                b = path[size - 2]
                most = agreeing[a, b] / pairs[a, b]
            for i in range(n_left):
                j = left[i]
                if agreeing[a, j] > most * pairs[a, j] and j != a:
                    height = agreeing[a, j] / pairs[a, j]
                    if height > most:
                        b, most = j, height
            if b >= 0 and (size == 1 or b != path[size - 2]):
                path[size], size = b, size + 1
                continue
            size, j = max(size - 2, 0), 0
            for i in range(n_left):
                left[j] = left[i]
                j += left[i] != a
            n_left -= 1
            if b >= 0:
                parents[a], heights[a] = b, most
                for i in range(n_left):
                    j = left[i]
                    agreeing[j, b] = agreeing[b, j] = agreeing[b, j] + agreeing[a, j]
                    pairs[j, b] = pairs[b, j] = pairs[b, j] + pairs[a, j]
    return result


def roots(int32_t[::1] parents):
    """Number the trees of a forest by their first leaf. Return each leaf's, and the count."""
    cdef Py_ssize_t i, at, root, found = 0, n = parents.shape[0]
    numbers = np.full(n, -1, np.int32)
    cdef int32_t[::1] out = numbers
    with nogil:
        for i in range(n):
            root = at = i
            while parents[root] >= 0 and out[root] < 0:
                root = parents[root]
            if out[root] < 0:
                out[root], found = found, found + 1
            while at != root:
                out[at], at = out[root], parents[at]
    return numbers, found
