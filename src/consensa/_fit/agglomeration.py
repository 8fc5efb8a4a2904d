"""Majority linkage: average linkage on co-association, in time and memory linear in the labels.

Where labels are missing, each pair of samples counts by the weight of the members that see both.
"""

from dataclasses import replace

import numpy as np

from .. import _kernels, _tuning
from .._data.block import Block, has_gaps
from .._data.factorize import number_rows
from .._threads import chunks, threads_for


def distinct_block(block: Block) -> tuple[Block, np.ndarray]:
    """Return the distinct rows, in canonical codes with their repeats, and each row's place.

    They are in order of their earliest base cluster. That brings alike rows together, and so turns
    the random reads of every later pass into nearly sequential ones.
    """
    rows, codes = number_rows(block.codes)
    codes = codes if block.is_canonical else block.ranks(codes)
    earliest = np.empty(len(codes), np.int32)
    _kernels.relabel.least_codes(codes, earliest, threads_for(codes.size))
    order, _ = _kernels.sparse_counts.sort_rows(earliest, None, earliest.max() + 1)
    places = np.empty(len(codes), np.int32)
    places[order] = np.arange(len(codes), dtype=np.int32)
    _kernels.relabel.rename(rows, places, rows, threads_for(4 * len(rows)))
    repeats = np.bincount(rows, block.repeats).astype(np.int64, copy=False)
    return Block.canonical(codes.take(order, axis=0), block.vocabulary, repeats), rows


def majority_clusters(
    block: Block, weights: np.ndarray, *, threshold: float = 0.5, k: int | None = None,
    start: np.ndarray | None = None, keep_held: bool = False, distinct: bool = False,
    exact: bool = True,
) -> tuple[np.ndarray, int]:  # fmt: skip
    """Merge until no two groups average above `threshold` or, given `k`, until that many are left.

    Return each row's cluster, or -1 if it has no votes, and the number of clusters. The
    groups are at first the distinct rows, or the clusters of `start`, where -1 is a row alone.
    With `keep_held`, a group that a majority holds exactly joins another only above one half.
    `distinct` promises that no two rows are equal. Few groups are linked exactly, in quadratic
    time, unless `exact` is off or `keep_held` on.
    """
    if not (complete := not has_gaps(block.codes)) and not (voted := block.codes.any(axis=1)).all():
        clusters = np.full(len(block), -1, np.int32)
        clusters[voted], count = majority_clusters(
            block.take(np.flatnonzero(voted)), weights, threshold=threshold, k=k,
            start=None if start is None else start[voted], keep_held=keep_held,
            distinct=distinct, exact=exact,
        )  # fmt: skip
        return clusters, count
    if not len(block):
        return np.empty(0, np.int32), 0
    rows: np.ndarray | slice = slice(None)
    if start is None and not distinct:
        block, rows = distinct_block(block)
    if block.repeats is None:
        block = replace(block, repeats=np.ones(len(block), np.int64))
    groups, count = np.arange(len(block), dtype=np.int32), len(block)
    if start is not None:
        groups, found = number_rows(np.where(start < 0, -1 - groups, start))
        count = len(found)
    # Most of the way to k is made by strong links, which are far fewer to search.
    for bar in [threshold] if k is None else [0.5, 0.25, 0.0]:
        if count <= (k or 1):
            break
        if count <= _tuning.EXACT_GROUPS and exact and not keep_held:
            parents, heights = _exactly(block, weights, groups, count, 0 if k else bar)
        else:
            parents, heights = _in_rounds(block, weights, groups, count, bar, keep_held, complete)
        if k is not None:
            parents[np.argsort(heights, kind="stable")[:k]] = -1
        numbers, count = _kernels.agglomerate.roots(parents)
        groups = numbers[groups]
    if k is not None and count > k:
        groups, count = _join_smallest(np.bincount(groups, block.repeats), k)[groups], k
    return groups[rows], count


def _exactly(
    block: Block, weights: np.ndarray, groups: np.ndarray, count: int, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    cells = block.count(groups, count).cells
    members = block.vocabulary.owners[cells.columns]
    totals = _kernels.rules.member_totals(*cells, block.vocabulary.starts, count, 1)
    roots = np.sqrt(weights)
    spread = totals.T * roots
    agreeing = cells.with_values(cells.values * roots[members]).products(count)
    return _kernels.agglomerate.chain(agreeing + agreeing.T, spread @ spread.T, threshold)


def _in_rounds(
    block: Block, weights: np.ndarray, groups: np.ndarray, count: int, threshold: float,
    keep_held: bool, complete: bool,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    rule = {
        "threshold": threshold,
        "slack": _tuning.MERGE_SLACK,
        "keep_held": keep_held,
        "whole": _tuning.WHOLE_LIST,
        "window": _tuning.LIST_WINDOW,
        "tries": _tuning.SEARCH_TRIES,
    }
    assert block.repeats is not None
    # The kernel counts in 32 bits.
    repeats = -(-block.repeats // (1 + block.repeats.sum() // 2**31))
    rounds, work = _kernels.agglomerate.Rounds(rule, weights, count, complete), 100 * len(weights)
    rounds.read(
        block.codes, block.offsets, repeats,
        *_kernels.sparse_counts.sort_rows(groups, None, count), threads_for(len(block) * work),
    )  # fmt: skip
    while left := rounds.index():
        for part in chunks(left, work // 4):
            rounds.search(part.start, part.stop, threads_for(left * work))
        rounds.merge(threads_for(left * work))
    return rounds.parents, rounds.heights


def _join_smallest(sizes: np.ndarray, k: int) -> np.ndarray:
    """Bring groups that nothing links down to k, spreading the smallest so that few pairs join."""
    order, surplus = np.argsort(sizes, kind="stable"), len(sizes) - k
    parents = np.full(len(sizes), -1, np.int32)
    parents[order[:surplus]] = np.resize(order[surplus:], surplus)
    return _kernels.agglomerate.roots(parents)[0]
