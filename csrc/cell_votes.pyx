"""Pick each sample's best cluster with work that follows its labels' votes, never the clusters.

It reads the lists of `sparse_votes` and gives the same scores, for votes without floors or a bias.
"""

from cython.parallel cimport prange
from libc.stdint cimport INT32_MAX, int32_t, int64_t

from codes cimport ceil_div, code_t, prefetch
from sums cimport Sums, add, no_sums, release, restart

cdef enum:
    BLOCK = 1024
    AHEAD = 4


cdef struct Entry:
    int32_t cluster
    int32_t score


cdef struct Span:
    int32_t start
    int32_t stop


cdef struct Lists:
    const int64_t* offsets
    const Span* spans
    const Entry* entries
    # For a list of over `longest` entries, its highest score, at the place of the first.
    const int32_t* peaks
    int32_t longest
    Py_ssize_t m


cdef struct Best:
    int32_t cluster
    int32_t score
    int32_t second


def note_peaks(
    const int32_t[:, ::1] spans, const int32_t[:, ::1] entries, int32_t longest, int32_t[::1] peaks
):
    cdef Py_ssize_t slot, i
    for slot in range(spans.shape[0]):
        if spans[slot, 1] - spans[slot, 0] > longest:
            for i in range(spans[slot, 0], spans[slot, 1]):
                peaks[spans[slot, 0]] = max(peaks[spans[slot, 0]], entries[i, 1])


cdef inline int32_t score_in(const Lists* lists, Span span, int32_t cluster) noexcept nogil:
    cdef int32_t half, at = span.start, n = span.stop - span.start
    while n > 1:
        half = n // 2
        at += half if lists.entries[at + half].cluster <= cluster else 0
        n -= half
    return lists.entries[at].score if lists.entries[at].cluster == cluster else 0


cdef inline Best best_of(
    const Lists* lists, const code_t* row, int32_t longest, Sums* scores
) noexcept nogil:
    """The best of the clusters in the row's short lists; its long ones are only looked up in.

    The cluster is -1 if one that only long lists have could be as good, and -2 if memory is short.
    """
    cdef Py_ssize_t i, j, most = 0
    cdef int32_t score, cluster, unseen = 0
    cdef Span span
    cdef Best best = Best(0, 0, 0)
    for j in range(lists.m):
        span = lists.spans[lists.offsets[j] + row[j]]
        if span.stop - span.start > longest:
            unseen += lists.peaks[span.start]
        else:
            most += span.stop - span.start
    if not restart(scores, most):
        return Best(-2, 0, 0)
    for j in range(lists.m):
        span = lists.spans[lists.offsets[j] + row[j]]
        for i in range(span.start, span.stop if span.stop - span.start <= longest else 0):
            add(scores, lists.entries[i].cluster, lists.entries[i].score)
    for j in range(lists.m if unseen else 0):
        span = lists.spans[lists.offsets[j] + row[j]]
        for i in range(scores.size if span.stop - span.start > longest else 0):
            scores.items[i].value += score_in(lists, span, scores.items[i].key)
    for i in range(scores.size):
        cluster, score = scores.items[i].key, <int32_t>scores.items[i].value
        best.second = max(best.second, min(best.score, score))
        if score > best.score or (score == best.score and cluster < best.cluster):
            best.cluster, best.score = cluster, score
    return Best(-1, 0, 0) if unseen and unseen >= best.score else best


cdef bint best_block(
    const Lists* lists, const code_t* codes, Py_ssize_t n, int32_t mark, int32_t* labels,
    int32_t* margins, int32_t* tops,
) noexcept nogil:
    cdef Sums scores = no_sums()
    cdef Best best = Best(0, 0, 0)
    cdef Py_ssize_t i, j, m = lists.m
    cdef int32_t marks
    cdef const code_t* soon
    cdef const code_t* later
    for i in range(n):
        soon, later = codes + min(i + AHEAD, n - 1) * m, codes + min(i + 2 * AHEAD, n - 1) * m
        marks = 0
        for j in range(m):
            prefetch(lists.spans + lists.offsets[j] + later[j])
            prefetch(lists.entries + max(lists.spans[lists.offsets[j] + soon[j]].start, 0))
            marks += mark * (lists.spans[lists.offsets[j] + codes[i * m + j]].start >= 0)
        best = best_of(lists, codes + i * m, INT32_MAX if margins else lists.longest, &scores)
        if best.cluster == -1:
            best = best_of(lists, codes + i * m, INT32_MAX, &scores)
        if best.cluster == -2:
            break
        labels[i] = best.cluster if best.score + marks else -1
        if margins:
            margins[i] = best.score - best.second
        if tops:
            tops[i] = best.score + marks
    release(&scores)
    return best.cluster != -2


def best_clusters(
    const code_t[:, ::1] codes, const int64_t[::1] offsets, const int32_t[:, ::1] spans,
    const int32_t[:, ::1] entries, const int32_t[::1] peaks, int32_t longest, int32_t mark,
    int32_t[::1] labels, int32_t[::1] margins, int32_t[::1] tops, int n_threads,
):
    """As in `dense_votes`."""
    cdef Lists lists = Lists(
        &offsets[0], <const Span*>&spans[0, 0], <const Entry*>&entries[0, 0], &peaks[0], longest,
        codes.shape[1],
    )
    cdef bint has_margins = margins is not None, has_tops = tops is not None
    cdef Py_ssize_t block, start, n = codes.shape[0]
    cdef int failures = 0
    for block in prange(ceil_div(n, BLOCK), nogil=True, num_threads=n_threads, schedule="dynamic"):
        start = block * BLOCK
        failures |= not best_block(
            &lists, &codes[start, 0], min(n - start, <Py_ssize_t>BLOCK), mark, &labels[start],
            &margins[start] if has_margins else NULL, &tops[start] if has_tops else NULL,
        )
    if failures:
        raise MemoryError
