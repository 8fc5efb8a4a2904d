"""Each kernel against a naive reference, at every CPU level."""

from functools import partial

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import consensa as cs
from consensa import _tuning
from consensa._data.cells import Cells
from consensa._data.pairs import Pairs
from consensa._model.votes import CellVotes, DenseVotes, SparseVotes, Votes
from consensa._solvers.kmeans import kmeans
from consensa._solvers.linkage import Tree
from consensa._threads import thread_limit
from tests import reference
from tests.helpers import messy, same_partition

pytestmark = pytest.mark.kernel
SHAPES = [
    (3, 1, 2, 1),
    (61, 5, 4, 3),
    (150_001, 7, 9, 16),
    (9001, 3, 300, 17),
    (90_001, 9, 900, 200),
    (70_000, 2, 70_000, 40),
    (120_000, 8, 200, 300),
]


def cells_in(table):
    columns, rows = table.T.nonzero()
    return Cells(rows.astype(np.int32), columns.astype(np.int32), table[rows, columns])


def random_block(n, m, n_labels):
    rng = np.random.default_rng(n)
    labels = np.column_stack([rng.permutation(n) % (n_labels + 1) - 1 for _ in range(m)])
    ensemble = cs.Ensemble(labels, sample_axis=0)
    block, numbers = ensemble.source.block, ensemble.to_numpy()
    return block, np.where(numbers < 0, -1, numbers + block.vocabulary.starts[:-1]), rng


@pytest.mark.parametrize("n_threads", [1, 3])
@pytest.mark.parametrize(("n", "m", "n_labels", "k"), SHAPES)
def test_count(n, m, n_labels, k, n_threads):
    block, bases, rng = random_block(n, m, n_labels)
    before, labels = rng.integers(-1, k, (2, n), dtype=np.int32)
    expected = np.zeros((k + 1, len(block.vocabulary) + 1), int)
    np.add.at(expected, (labels[:, None], bases), 1)
    with thread_limit(n_threads):
        moved = block.count(before, k).plus(block.count(labels, k, before))
        for cells, sizes in (block.count(labels, k), moved):
            assert cells.equals(cells_in(expected[:-1, :-1]))
            assert np.array_equal(sizes, np.bincount(labels + 1, minlength=k + 1)[1:])


@pytest.mark.parametrize("n_threads", [1, 3])
@pytest.mark.parametrize("form", [DenseVotes, partial(SparseVotes, work_per_row=500)])
@pytest.mark.parametrize(("n", "m", "n_labels", "k"), SHAPES)
def test_reassign_takes_the_first_best_cluster(n, m, n_labels, k, form, n_threads):
    block, bases, rng = random_block(min(n, 3_000_000 // k), m, n_labels)
    table = np.maximum(rng.integers(-8, 4, (k, len(block.vocabulary))), 0) / 4
    floors, bias = rng.integers(2, size=(m, k)) / 4, rng.integers(3, size=k) / 2
    weights = rng.integers(1, 4, m).astype(float)
    padded = np.pad(table + floors[block.vocabulary.owners].T, [(0, 0), (0, 1)])
    scores = bias + sum(w * padded[:, column].T for w, column in zip(weights, bases.T, strict=True))
    votes, (margins, tops) = (
        Votes(cells_in(table), floors, bias),
        np.empty((2, len(block)), np.int32),
    )
    with thread_limit(n_threads):
        clusters = form(votes, k, weights, block, 1).best(block)
        (packed := form(votes, k, weights, block, 0)).best(block, margins, tops)
    assert np.array_equal(clusters, np.where((bases >= 0).any(axis=1), scores.argmax(axis=1), -1))
    ranked = np.sort(np.pad(scores, [(0, 0), (1, 0)])) * packed.scale
    assert np.array_equal(packed.scores(block), scores * packed.scale)
    assert np.array_equal([tops, margins], [ranked[:, -1], ranked[:, -1] - ranked[:, -2]])


@pytest.mark.parametrize("n_threads", [1, 3])
@pytest.mark.parametrize(
    ("n", "m", "n_labels", "k"),
    [*SHAPES[:2], (9001, 3, 300, 17), (4000, 6, 150, 400), (70_000, 2, 70_000, 9)],
)
def test_votes_by_cells_equal_the_whole_table(n, m, n_labels, k, n_threads):
    block, _, rng = random_block(n, m, n_labels)
    table = np.maximum(rng.integers(-90, 9, (k, len(block.vocabulary))), 0) / 8
    # Some labels vote for nearly every cluster.
    table[:, ::5] = rng.integers(4, size=table[:, ::5].shape) / 8
    arguments = Votes(cells_in(table)), k, rng.integers(1, 4, m).astype(float), block
    dense, by_cells = np.empty((2, 2, n), np.int32)
    with thread_limit(n_threads):
        expected = DenseVotes(*arguments, 1).best(block)
        assert np.array_equal(CellVotes(*arguments, 1, 500).best(block), expected)
        DenseVotes(*arguments, 0).best(block, *dense)
        CellVotes(*arguments, 0, 500).best(block, *by_cells)
    assert np.array_equal(by_cells, dense)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint32])
@pytest.mark.parametrize("step", [1, 3, 1000])
def test_large_labels_are_numbered_as_they_appear(dtype, step):
    labels = (np.random.default_rng(0).integers(80_000, size=(80_000, 3)) * step).astype(dtype)
    ensemble = cs.Ensemble(labels, missing_label=int(labels[5, 1]))
    vocabulary = ensemble.source.vocabulary
    for j, member in enumerate(labels.T):
        first = np.sort(np.unique(member, return_index=True)[1])
        first, numbers = first[member[first] != labels[5, 1]], ensemble.member(j)
        assert np.array_equal(vocabulary.first_rows[vocabulary.span(j)], first)
        assert np.array_equal(vocabulary.names[vocabulary.span(j)], member[first])
        assert np.array_equal(np.append(member[first], labels[5, 1])[numbers], member)


def test_products_and_highest_rows_of_cells():
    table = np.maximum(np.random.default_rng(0).integers(-9, 4, (30, 200)), 0) / 2
    assert np.array_equal(cells_in(table).products(30), np.triu(table @ table.T))
    assert np.array_equal(cells_in(table).highest_rows(200), table.argmax(axis=0))


@pytest.mark.parametrize(("n", "m", "n_labels"), [(50, 1, 3), (40_000, 11, 5), (3000, 6, 300)])
def test_overlaps(n, m, n_labels):
    block, bases, _ = random_block(n, m, n_labels)
    expected = np.zeros((len(block.vocabulary) + 1,) * 2, int)
    np.add.at(expected, (bases[:, :, None], bases[:, None, :]), 1)
    assert np.array_equal(block.overlaps(), expected[:-1, :-1])


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("missing", [0, 0.4])
def test_pairs(whole, missing):
    labels = messy(1, 1100, missing)
    rng = np.random.default_rng(0)
    weights = rng.integers(1, 4, labels.shape[1]) * (1.0 if whole else 0.37)
    pairs = Pairs(cs.Ensemble(labels).source.block, weights)
    expected = np.nan_to_num(reference.coassociation(labels, weights))
    assert np.allclose(pairs.similarities(np.arange(1100)), expected)

    means = expected.reshape(11, 100, 11, 100).mean(axis=(1, 3))
    assert np.allclose(pairs.between_groups(np.arange(12) * 100), np.triu(means))


@pytest.fixture(params=["to all rows", "by an index"])
def seeding(request, monkeypatch):
    if request.param == "by an index":
        monkeypatch.setattr(_tuning, "WORK_FOR_SEED_BATCHES", 0)
        monkeypatch.setattr(_tuning, "COSTS_OF_A_SHARER", (0, 0))


@pytest.mark.usefixtures("seeding")
def test_seeding_ends_just_when_every_distinct_row_is_a_seed():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=(700, 40))[rng.integers(700, size=5000)]
    labels[:, 0] = rng.random(5000) < 0.02
    expected = np.unique(labels, axis=0, return_inverse=True)[1].ravel()
    groups, n_groups = Pairs(cs.Ensemble(labels).source.block, np.ones(40)).spread(rng.random(2000))
    assert n_groups == expected.max() + 1
    assert same_partition(groups, expected)


@pytest.mark.parametrize("weight", [1.0, 0.37])
@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.usefixtures("seeding")
def test_seeds_are_drawn_by_distance_and_take_their_nearest_rows(weight, missing):
    labels, draws = messy(1, 2500, missing), np.random.default_rng(0).random(8)
    labels = labels[(labels >= 0).any(axis=1)]
    weights = weight * 2.0 ** np.arange(labels.shape[1])
    gaps = (1 - np.nan_to_num(reference.coassociation(labels, weights))).round(9)
    seeds, nearest = [], np.ones(len(labels))
    for draw in draws:
        running = np.cumsum(nearest**4)
        seeds.append(running.searchsorted(draw * running[-1], side="right"))
        nearest = gaps[seeds].min(axis=0)
    groups, n_groups = Pairs(cs.Ensemble(labels).source.block, weights).spread(draws)
    assert n_groups == len(draws)
    assert np.allclose(gaps[np.array(seeds)[groups], np.arange(len(labels))], nearest)


def test_weighted_linkage_equals_scipy_on_repeated_points():
    rng = np.random.default_rng(0)
    distance, sizes = squareform(rng.random(40 * 39 // 2)), rng.integers(1, 4, 40)
    items = np.arange(40).repeat(sizes)
    expected = hierarchy.average(squareform(distance[np.ix_(items, items)]))
    tree = Tree.grow(distance, sizes)
    assert np.allclose(tree.heights, expected[-39:, 2])
    assert same_partition(tree.cut(5)[items], hierarchy.fcluster(expected, 5, "maxclust"))


@pytest.mark.parametrize("n", [300, 9000])
def test_kmeans_ends_with_each_point_at_its_nearest_mean(n):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(n, 3)) + 4 * rng.integers(2, size=(n, 3))
    weights = rng.integers(1, 9, n)
    labels = kmeans(points, weights, 8, rng)
    means = [np.average(points[labels == c], 0, weights[labels == c]) for c in range(8)]
    assert (np.square(points[:, None] - means).sum(axis=2).argmin(axis=1) == labels).mean() > 0.999
