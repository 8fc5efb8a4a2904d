"""Majority linkage, and every method that works at very many clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import consensa as cs
from bench.workloads import planted, records, singles
from consensa import _tuning
from consensa._data.voters import Voters
from consensa._fit import many_clusters
from consensa._fit.agglomeration import majority_clusters
from consensa._fit.workspace import Workspace
from tests import reference
from tests.helpers import ari, members, messy, same_partition


def pair_f1(truth, labels):
    def pairs(x):
        sizes = np.unique(x, return_counts=True)[1]
        return (sizes * (sizes - 1)).sum()

    return 2 * pairs(truth * len(truth) + labels) / (pairs(truth) + pairs(labels))


def default_clusters(labels, k=None):
    ensemble = cs.Ensemble(labels, sample_axis=0)
    space = Workspace(ensemble, Voters.of(ensemble), 0, {})
    return many_clusters.fit_many_clusters(space, k).sweep.clusters


def pooled_similarities(labels, weights, clusters):
    seen = (labels[:, None] >= 0) & (labels >= 0)
    groups = (clusters == np.arange(clusters.max() + 1)[:, None]).astype(float)
    agreeing, pairs = (
        groups @ (x @ weights) @ groups.T for x in (seen & (labels[:, None] == labels), seen)
    )
    return np.triu(agreeing / np.maximum(pairs, 1e-30), 1)


@pytest.fixture(scope="module")
def linkages():
    return records(30_000)


@pytest.mark.kernel
@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.7])
@pytest.mark.parametrize("seed", range(4))
def test_it_is_average_linkage_cut_at_the_threshold(seed, threshold):
    labels, _ = planted(200, 30, 6, 0.4, seed=seed)
    weights = np.random.default_rng(seed).random(30)
    tree = hierarchy.average(squareform(1 - reference.coassociation(labels, weights), checks=False))
    result = cs.majority_linkage(labels, threshold=threshold, weights=weights)
    assert same_partition(result, hierarchy.fcluster(tree, 1 - threshold, "distance"))
    found, count = majority_clusters(cs.Ensemble(labels).source.block, weights, k=9)
    assert count == 9
    assert same_partition(found, hierarchy.fcluster(tree, 9, "maxclust"))


@pytest.mark.kernel
@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize("seed", range(4))
def test_rounds_without_slack_or_windows_are_exact(seed, missing, monkeypatch):
    monkeypatch.setattr(_tuning, "MERGE_SLACK", 0)
    monkeypatch.setattr(_tuning, "WHOLE_LIST", 300)
    labels, _ = planted(300, 40, 8, 0.35, missing=missing, seed=seed)
    block, weights = cs.Ensemble(labels).source.block, np.random.default_rng(seed).random(40)
    found, _ = majority_clusters(block, weights, exact=False)
    assert np.array_equal(found, majority_clusters(block, weights)[0])
    assert pooled_similarities(labels, weights, found).max() <= 0.5


@pytest.mark.kernel
@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_a_start_stays_whole_and_repeats_count(seed, exact):
    labels = messy(seed)
    labels[0] = -1
    block, weights = cs.Ensemble(labels).source.block, np.ones(labels.shape[1])
    start = np.where(np.arange(len(labels)) % 3, -1, np.arange(len(labels)) // 9)
    found, _ = majority_clusters(block, weights, start=start, exact=exact)
    voted = (labels >= 0).any(axis=1)
    assert np.array_equal(found >= 0, voted)
    assert all(len(set(found[voted & (start == c)])) <= 1 for c in range(start.max() + 1))
    assert pooled_similarities(labels, weights, found).max() <= 0.5 + 1e-6
    for k in (1, 3, 10):
        assert len(set(majority_clusters(block, weights, k=k, exact=exact)[0][voted])) == k


def test_exactly_half_is_no_majority():
    assert cs.majority_linkage(members("0011", "0101")).n_clusters == 4
    assert (
        cs.majority_linkage(members("001", "011", "011"), weights=[0.3, 0.1, 0.2]).n_clusters == 3
    )


def test_bad_arguments():
    for threshold in (-0.1, 1, np.nan, "half"):
        with pytest.raises((ValueError, TypeError), match="threshold"):
            cs.majority_linkage(members("0011"), threshold=threshold)
    with pytest.raises(ValueError, match="takes no n_clusters"):
        cs.consensus(members("0011"), 2, method="majority_linkage")
    with pytest.raises(ValueError, match="Only the default"):
        cs.consensus(members("0011"), 2, method="ivc", features=np.eye(4))
    with pytest.raises(ValueError, match="out"):
        cs.majority_linkage([np.arange(300)], out=np.zeros(300, np.int8))


def test_large_clusters_are_found_among_singletons():
    labels, truth = singles(20_000, 0.01)
    assert ari(cs.majority_linkage(labels), truth) > 0.999
    labels, truth = singles(8000, 0.25)
    assert ari(default_clusters(labels, 10), truth) > 0.99


@pytest.mark.parametrize("workload", [records(20_000), planted(6000, redrawn=0.3)])
def test_names_order_and_threads_change_nothing(workload):
    labels, _ = workload
    weights = np.random.default_rng(0).integers(1, 4, labels.shape[1]) * 0.1
    expected = cs.majority_linkage(labels, weights=weights, n_threads=1)
    renamed = (labels.max() - labels[:, ::-1]) * 10**9
    assert np.array_equal(
        cs.majority_linkage(renamed, weights=weights[::-1], n_threads=3), expected
    )


@pytest.mark.parametrize(("m", "least"), [(5, 0.975), (7, 0.98), (8, 0.99)])
def test_the_default_fit_finds_the_entities_and_keeps_what_a_majority_holds(m, least):
    labels, truth = records(20_000, m, seed=1)
    found = default_clusters(labels)
    assert pair_f1(truth, found) > least
    # A sum of random marks tells a set of samples from any other.
    marks = np.random.default_rng(0).integers(2**38, size=len(truth))
    sets = np.concatenate([np.bincount(member, marks) for member in labels.T])
    sums, holders = np.unique(sets[sets > 0], return_counts=True)
    assert np.isin(sums[2 * holders > m], np.bincount(found, marks)).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_default_fit_returns_what_partial_members_agree_on(seed):
    rng = np.random.default_rng(seed)
    truth = np.minimum(rng.integers(3000, size=9000), 2900)
    labels = np.where(rng.random((9000, 9)) < 0.5, truth[:, None], -1)
    labels[:, 0] = np.where(rng.random(9000) < 0.9, truth, -1)
    found = default_clusters(labels)
    assert len(set(zip(found, truth, strict=True))) - len(set(truth[found < 0])) == found.max() + 1
    for member in labels.T:
        assert same_partition(found[member >= 0], member[member >= 0])


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(
    "method", ["ivc", "ipvc", "majority_vote", "median_partition", "majority_linkage"]
)
def test_methods_find_the_entities(linkages, method, coarse):
    labels, truth = linkages
    labels = np.column_stack([labels, truth % 3]) if coarse else labels
    if coarse and method == "median_partition":
        labels[:, -1] = truth % 100
    k = truth.max() + 1 if method in ("ivc", "ipvc", "majority_vote") else None
    result = cs.consensus(labels, k, method=method)
    assert result.n_clusters > _tuning.MOST_CLUSTERS
    assert k in (None, result.n_clusters)
    assert pair_f1(truth, result.labels) > 0.98
    assert np.array_equal(result.predict(labels), result.labels)


def test_the_median_partition_has_no_cap():
    labels, truth = records(14_000)
    assert abs(cs.median_partition(labels).n_clusters / len(set(truth)) - 1) < 0.05
    assert cs.median_partition(labels, 4500).n_clusters == 4500
    assert pair_f1(truth, cs.median_partition(labels, loss="vi", init=labels[:, 0]).labels) > 0.97


def test_a_median_that_cannot_be_searched_is_refused(monkeypatch):
    monkeypatch.setattr(_tuning, "MEDIAN_MOST_WORK", 10**5)
    labels, truth = records(3000)
    with pytest.raises(ValueError, match="majority_linkage"):
        cs.median_partition(np.column_stack([labels, truth % 2]))


def test_stored_and_distributed_input(linkages, tmp_path, monkeypatch):
    da = pytest.importorskip("dask.array")
    labels, _ = linkages
    np.save(path := tmp_path / "labels.npy", labels)
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", 30_000)
    expected = cs.majority_linkage(labels).labels
    assert np.array_equal(cs.majority_linkage(path).labels, expected)
    spread = da.from_array(labels, chunks=(7000, -1))
    assert np.array_equal(cs.majority_linkage(spread).labels.compute(), expected)
    monkeypatch.setattr(_tuning, "BYTES_PER_LABEL", 10**12)
    with pytest.raises(MemoryError, match="Linking 30,000 samples"):
        cs.majority_linkage(path)


def test_memberships_that_cannot_fit_are_refused():
    result = cs.majority_linkage([np.arange(1_000_000)])
    with pytest.raises(MemoryError, match="memberships"):
        result.membership()


def test_align_many_clusters(linkages):
    labels, truth = linkages
    renamed = cs.align(labels[:, 0], truth, surplus="new")
    assert same_partition(renamed, labels[:, 0])
    assert (renamed == truth).mean() > 0.88


def test_clusters_that_share_nothing_are_not_matched():
    own, theirs = [0, 0, 1, 1, 2, 2, 2, 2], list("AAAABBBC")
    assert set(cs.align(own, theirs, surplus="new").tolist()) == {"A", 0, "B"}
    assert cs.align(own, theirs).tolist() == list("AAAABBBB")
    assert cs.align([0, 0, 1], [5, 5, -1]).tolist() == [5, 5, 6]


@pytest.mark.parametrize("bridge", [slice(None), slice(100, 200)])
@pytest.mark.parametrize("seed", range(5))
def test_majority_vote_carries_a_reference_over_its_gaps(seed, bridge):
    whole, truth = planted(300, 7, 5, 0, seed=seed)
    labels = np.full_like(whole, -1)
    for seen in ((slice(150), slice(3)), (slice(150, 300), slice(3, 6)), (bridge, 6)):
        labels[seen] = whole[seen]
    assert same_partition(cs.majority_vote(labels, 5), truth)
    assert same_partition(cs.majority_vote(labels, reference=4), truth)


def test_singletons_do_not_sway_the_majority_vote():
    labels, truth = singles(5000, 0.4)
    assert ari(cs.majority_vote(labels, 10, reference=truth), truth) == 1


def test_a_start_and_a_reference_are_joined_by_name():
    labels, truth = planted(200, 5, 4, 0.1)
    frame = pd.DataFrame(labels, [f"s{i}" for i in range(200)])
    result, shuffled = (
        cs.ivc(frame, 4),
        pd.Series(truth, frame.index).sample(frac=1, random_state=0),
    )
    for given in (shuffled, shuffled.to_dict(), cs.ivc(frame[::-1], 4)):
        assert ari(cs.ivc(frame, init=given, max_iter=1).labels, truth) > 0.97
        assert ari(cs.majority_vote(frame, reference=given).labels, truth) > 0.97
    assert (cs.align(result, shuffled) == truth).mean() > 0.98
