"""The default method: its laws, and small inputs whose answer is plain."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import MiniBatchKMeans
from sklearn.datasets import make_blobs

import consensa as cs
from bench.workloads import dependent, miscounted, records, singles
from tests.helpers import ari, members, messy, planted, same_partition, shaped

pytestmark = pytest.mark.filterwarnings("ignore::consensa.ConsensusWarning")
# Within the coreset, and far beyond it.
SIZES = pytest.mark.parametrize("n", [12, 300, 30_000])
SEEDS = pytest.mark.parametrize("seed", range(8))


def any_members(n, seed):
    """Noisy copies, weak structure, slices of shapes and record linkages, in turn."""
    kinds = [
        lambda: planted(n, 9, 4, 0.4, seed=seed)[0],
        lambda: messy(seed, n, missing=0),
        lambda: shaped(n, seed, m=9)[0],
        lambda: records(n, seed=seed)[0],
    ]
    return kinds[seed % 4]()


@SIZES
@SEEDS
def test_a_cluster_that_a_majority_holds_exactly_comes_back(n, seed):
    labels, rng = any_members(n, seed), np.random.default_rng(seed)
    weights = rng.integers(1, 4, labels.shape[1])
    held = np.array_split(rng.permutation(n)[: rng.choice([3, n // 4 + 3])], 3)
    for number, rows in enumerate(held):
        order = rng.permutation(len(weights))
        holders = order[: weights[order].cumsum().searchsorted(weights.sum() / 2, "right") + 1]
        labels[np.ix_(rows, holders)] = 10**6 + number
    found = cs.consensus(labels, weights=weights, sample_axis=0).labels
    for rows in held:
        assert np.array_equal(np.flatnonzero(found == found[rows[0]]), np.sort(rows))


@SIZES
@SEEDS
def test_sets_that_nothing_links_stay_apart(n, seed):
    labels, rng = any_members(n, seed), np.random.default_rng(seed)
    parts = np.minimum(rng.geometric(0.7, n), 40)
    labels = labels + (labels.max() + 1) * parts[:, None]
    labels[:, 1:][rng.random(labels[:, 1:].shape) < 0.1 * (seed % 3)] = -1
    rows, owners = (labels >= 0).nonzero()
    columns = np.unique(labels[rows, owners] * labels.shape[1] + owners, return_inverse=True)[1]
    size = n + columns.max() + 1
    links = coo_array((np.ones(len(rows)), (rows, n + columns)), (size, size))
    components = connected_components(links, directed=False)[1][:n]
    found = cs.consensus(labels, sample_axis=0).labels
    assert found.min() >= 0
    assert len(set(zip(found, components, strict=True))) == len(set(found))


@SIZES
@SEEDS
def test_partial_members_that_agree_give_their_partition(n, seed):
    rng = np.random.default_rng(seed)
    truth = np.sort(rng.zipf(1.5, n) % (3 + seed * n // 30))
    # Member j sees samples j and j + 1 of every ten, so only a chain of all links a cluster.
    place = (np.arange(n)[:, None] - np.arange(10)) % 10
    sees = (place < 2) | (rng.random(place.shape) < 0.05 * seed)
    order = rng.permutation(n)
    labels = np.where(sees, truth[:, None], -1)[order]
    assert same_partition(cs.consensus(labels, sample_axis=0), truth[order])


def test_members_that_each_miss_a_cluster():
    assert cs.consensus(members("0011??", "??0011", "00??11")).labels.tolist() == [0, 0, 1, 1, 2, 2]
    truth, rng = np.arange(2000) % 20, np.random.default_rng(0)
    labels = [np.where(np.isin(truth, rng.permutation(20)[:2]), -1, truth) for _ in range(20)]
    assert same_partition(cs.consensus(labels), truth)


def test_a_contested_corner_is_cut_and_less_sure():
    labels = [np.append(np.zeros(80, int), 1 + np.arange(20) * k // 20) for k in range(2, 10)]
    result = cs.consensus(labels)
    assert result.sizes[0] == 80
    assert result.n_clusters > 2
    assert result.confidence[80:].mean() < 0.9 < result.confidence[:80].min()


def test_a_minority_that_merges_does_not_lower_k():
    truth, rng = np.arange(1500) % 15, np.random.default_rng(0)
    labels = [truth] * 18 + [rng.integers(rng.integers(4, 12), size=15)[truth] for _ in range(12)]
    assert same_partition(cs.consensus(labels), truth)


def test_clusters_that_every_member_merges_differently_are_found():
    truth, rng = np.arange(4000) % 40, np.random.default_rng(0)
    result = cs.consensus([rng.integers(20, size=40)[truth] for _ in range(20)])
    assert same_partition(result, truth)


@pytest.mark.parametrize("k", [10, None])
def test_singletons_beside_large_clusters(k):
    labels, truth = singles(20_000, 0.25)
    assert ari(cs.consensus(labels, k), truth) > 0.99


@pytest.mark.parametrize("k", [10, None])
def test_k_means_members_that_are_finer_than_the_classes(k):
    labels, truth = dependent(5000)
    result = cs.consensus(labels, k)
    assert (result.strategy, result.n_clusters) == ("diffusion", 10)
    assert ari(result, truth) > 0.95


@pytest.mark.parametrize("seed", [0, 2, 9, 10, 14])
def test_overlapping_clusters_are_not_merged_for_specks(seed):
    X, truth = make_blobs(6000, 8, centers=10, cluster_std=6, random_state=seed)
    labels = [MiniBatchKMeans(10 + j % 11, random_state=j).fit_predict(X) for j in range(20)]
    mean_member = np.mean([ari(member, truth) for member in labels])
    result = cs.consensus(labels, 10)
    assert result.sizes[-1] > result.sizes.mean() / 10
    assert ari(result, truth) > ari(cs.ipvc(labels, 10), truth) - 0.02
    assert ari(cs.consensus(labels), truth) > mean_member


@pytest.mark.parametrize("n", [300, 30_000])
def test_records_are_linked(n):
    labels, truth = records(n)
    assert cs.metrics.pair_scores(truth, cs.consensus(labels)).f1 > 0.97


def test_near_the_limit_of_detection_it_keeps_up_with_ivc():
    labels, truth = planted(9000, 20, 300, 0.8)
    assert ari(cs.consensus(labels, 300), truth) >= ari(cs.ivc(labels, 300), truth) - 0.01


def test_the_evidence_peaks_at_the_chosen_k():
    result = cs.consensus(dependent(2000)[0])
    assert max(result.k_evidence, key=result.k_evidence.get) == result.n_clusters


@pytest.mark.parametrize("merging", [False, True])
@pytest.mark.parametrize(("k", "redrawn"), [(12, 0.4), (25, 0.3)])
def test_k_is_found_where_every_member_miscounts(merging, k, redrawn):
    labels, truth = planted(4000, k=k, redrawn=redrawn, seed=3)
    result = cs.consensus(miscounted(labels, merging, 3))
    assert result.n_clusters == k
    assert ari(result, truth) > 0.98
