"""The kernels that number, merge and link rows, members and base clusters."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import consensa as cs
from bench.workloads import records
from consensa import _kernels
from consensa._data.late_counts import LateCounts
from consensa._threads import thread_limit
from tests.helpers import messy

pytestmark = pytest.mark.kernel
SEEDS = pytest.mark.parametrize("seed", range(4))
THREADS = pytest.mark.parametrize("n_threads", [1, 3])


def block_of(labels):
    return cs.Ensemble(labels, sample_axis=0).source.block


def as_they_appear(values):
    return list(dict.fromkeys(value for value in values.tolist() if value >= 0))


def one_hot(labels):
    return np.hstack([member[:, None] == as_they_appear(member) for member in labels.T])


def linked_records(seed):
    labels = records(150, seed=seed)[0]
    labels[np.random.default_rng(seed).random(labels.shape) < 0.05] = -1
    return labels


@THREADS
@pytest.mark.parametrize(("n", "n_labels"), [(40, 9), (200_000, 200), (200_000, 3000)])
def test_base_clusters_are_listed_as_they_appear(n, n_labels, n_threads):
    # Skewed, so that some labels first appear in a late block.
    labels = np.random.default_rng(n).geometric(12 / (n_labels + 12), (n, 4)).clip(0, n_labels) - 2
    with thread_limit(n_threads):
        block = block_of(labels)
        own = [block.member_labels(member) for member in range(4)]
    for member, (values, places) in enumerate(zip(labels.T, own, strict=True)):
        names, span = as_they_appear(values), block.vocabulary.span(member)
        assert block.vocabulary.names[span].tolist() == names
        assert block.vocabulary.first_rows[span].tolist() == [(values == x).argmax() for x in names]
        assert np.array_equal(np.append(names, -1)[places], values)


@SEEDS
def test_own_codes_undo_ranks_for_the_rows_that_a_block_can_have(seed):
    labels = messy(seed, 200)
    whole = block_of(labels)
    part = block_of(labels[:7]).read_as(whole.vocabulary)
    codes, possible = part.own_codes(whole.ranks())
    is_known = [np.isin(x, x[:7]) | (x < 0) for x in labels.T]
    assert np.array_equal(possible, np.all(is_known, axis=0))
    assert np.array_equal(part.ranks(codes), whole.ranks()[possible])


@pytest.mark.parametrize("width", [1, 7, 8, 21])
def test_distinct_rows_are_counted_up_to_a_limit(width):
    rng = np.random.default_rng(width)
    rows = rng.integers(256, size=(900, width), dtype=np.uint8)[rng.integers(900, size=5000)]
    distinct, first, counts = np.unique(rows, axis=0, return_index=True, return_counts=True)
    index = _kernels.distinct.RowIndex(width)
    assert np.array_equal(index.count(rows, len(distinct)), counts[first.argsort()])
    assert np.array_equal(index.rows(), distinct[first.argsort()])
    assert _kernels.distinct.RowIndex(width).count(rows, len(distinct) - 1) is None


@SEEDS
def test_equal_members_merge_in_an_order_of_their_own(seed):
    rng = np.random.default_rng(seed)
    columns = rng.integers(1, 4, (6, 30), np.uint8)[rng.integers(6, size=15)]
    weights, order = rng.integers(1, 5, 15) / 2, rng.permutation(15)
    merge, n_labels = _kernels.distinct.merge_members, np.full(15, 3)
    kept, kinds, merged = merge(columns, n_labels, weights)
    assert len(kept) == len(np.unique(columns, axis=0))
    assert np.array_equal(columns[kept][kinds], columns)
    assert np.array_equal(merged, np.bincount(kinds, weights))
    assert np.array_equal(
        columns[order][merge(columns[order], n_labels, weights[order])[0]], columns[kept]
    )


@SEEDS
def test_components_of_the_base_clusters(seed):
    block, hot = block_of(labels := linked_records(seed)), one_hot(labels)
    expected = connected_components(hot.T @ hot)[1]
    found = _kernels.linked.components(block.codes, block.offsets, block.slots)
    assert np.array_equal(found, (expected[:, None] == expected).argmax(axis=1))


@SEEDS
def test_what_a_majority_holds_and_what_no_member_splits_is_settled(seed):
    block, hot = block_of(labels := linked_records(seed)), one_hot(labels)
    vocabulary, weights = block.vocabulary, np.random.default_rng(seed).integers(1, 4, 7) / 2
    rows, clusters = (block.codes, block.offsets, block.slots), vocabulary.first_rows
    alike = (hot.T[:, None] == hot.T).all(axis=2)
    is_held = alike @ weights[vocabulary.owners] > weights.sum() / 2
    twins = _kernels.linked.held(
        _kernels.linked.fingerprints(*rows, 0), clusters, vocabulary.starts, weights
    )
    assert np.array_equal(twins, np.where(is_held, alike.argmax(axis=1), -1))

    linked = _kernels.linked.components(*rows)
    numbers, n_settled, n_unanimous, _ = _kernels.linked.settle(
        linked, twins, clusters, vocabulary.starts
    )
    is_whole = np.array([np.bincount(vocabulary.owners[linked == x]).max() == 1 for x in linked])
    assert np.array_equal(numbers >= 0, is_held | is_whole)
    assert np.array_equal((numbers >= 0) & (numbers < n_unanimous), is_whole)
    assert n_unanimous == len(set(linked[is_whole]))
    assert n_settled == n_unanimous + len(set(twins[is_held & ~is_whole]))
    highest = _kernels.linked.row_maxima(*rows, numbers)
    assert np.array_equal(highest, np.where(hot, numbers, -1).max(axis=1))


@SEEDS
def test_the_order_by_content_survives_shuffles_and_renaming(seed):
    def in_order(labels):
        block = block_of(labels)
        order = _kernels.linked.content_order(
            block.codes, block.offsets, block.slots, block.sizes()
        )
        assert sorted(order) == list(range(len(labels)))
        return labels[order]

    labels = np.unique(messy(seed, 500, missing=0), axis=0)
    shuffled = 9 - np.random.default_rng(seed).permutation(labels)[:, ::-1]
    assert np.array_equal(9 - in_order(shuffled)[:, ::-1], in_order(labels))


@THREADS
@pytest.mark.parametrize("k", [1, 128, 129, 40_000])
def test_late_counts_equal_the_counts(k, n_threads):
    rng = np.random.default_rng(k)
    block = block_of(rng.integers(5, size=(400_000, 2)))
    clusters = rng.integers(-1, k, len(block), np.int32)
    with thread_limit(n_threads):
        late, expected = LateCounts(block, clusters, k), block.count(clusters, k)
    clusters[:] = 0
    assert np.array_equal(late.sizes, expected.sizes)
    assert late.cells.equals(expected.cells)
