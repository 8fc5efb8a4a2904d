"""Singletons, outliers, gaps, rare clusters and row order, in the methods on a coreset."""

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from bench.workloads import records, singles
from consensa import _tuning
from consensa._data.coreset import make_coreset
from consensa._data.voters import Voters
from tests.helpers import ari, members, needs_kahypar, planted, same_partition, shaped

CUTS = [cs.cspa, cs.hbgf, cs.lwgp, cs.mcla, cs.eac, cs.lwea]
HGPA = pytest.param(cs.hgpa, marks=needs_kahypar)
each_method = pytest.mark.parametrize("method", [cs.ivc, cs.ipvc, cs.mixture, HGPA, *CUTS])


def with_rare_clusters(n, redrawn, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.append(np.arange(n) % 10, np.repeat([10, 11, 12], 20)))
    noise = rng.integers(13, size=(len(truth), 20))
    return np.where(rng.random(noise.shape) < redrawn, noise, truth[:, None]), truth


def is_found(labels, samples, overlap=0.6):
    own = labels == np.bincount(labels[samples]).argmax()
    return (own & samples).sum() > overlap * (own | samples).sum()


@each_method
@pytest.mark.parametrize(("n", "share"), [(20_000, 0.001), (4000, 0.25), (1500, 0.6)])
def test_singletons_take_no_cluster(method, n, share):
    labels, truth = singles(n, share)
    assert ari(method(labels, 10), truth) > 0.99


@each_method
@pytest.mark.parametrize(
    ("n", "n_outliers", "size"), [(1500, 50, 1), (1500, 8, 5), (8000, 1200, 1)]
)
def test_outliers_leave_the_large_clusters_apart(method, n, n_outliers, size):
    labels, truth = planted(n)
    outliers = np.tile(100 + np.arange(n_outliers).repeat(size)[:, None], 20)
    assert ari(method(np.vstack([outliers, labels]), 10).labels[-n:], truth) > 0.99


@each_method
def test_outliers_get_the_clusters_that_are_to_spare(method):
    labels, truth = planted(1500, k=4, redrawn=0.1)
    outliers = np.array([9] * 6 + [8] * 3 + [7])
    found = method(np.vstack([labels, np.tile(outliers[:, None], 20)]), 6).labels
    assert same_partition(found[:-1], np.append(truth, outliers[:-1]))


@each_method
def test_a_rare_cluster_beats_a_slice_of_an_elongated_one(method):
    labels = np.vstack([shaped(3000)[0], np.full((20, 20), 99)])
    assert is_found(method(labels, 4).labels, labels[:, 0] == 99)


@each_method
def test_a_member_of_all_distinct_labels_does_no_harm(method):
    labels, truth = planted(2000, 5, 10, 0.1)
    assert ari(method(np.column_stack([labels, np.arange(2000)]), 10), truth) > 0.98


@each_method
def test_complementary_gaps(method):
    labels, truth = planted(300, 7, 5, 0)
    labels[:150, :3] = labels[150:, 3:6] = -1
    assert same_partition(method(labels, 5), truth)
    assert method(members("0011??", "??0011", "00??11"), 3).labels.tolist() == [0, 0, 1, 1, 2, 2]


@each_method
@pytest.mark.parametrize(("n", "redrawn"), [(19_000, 0.1), (200_000, 0.3)])
def test_rare_clusters_survive_at_large_n(method, n, redrawn):
    labels, truth = with_rare_clusters(n, redrawn)
    result = method(labels, 13)
    assert ari(result, truth) > 0.99
    # By LWEA's weights, one stray vote for a large cluster outweighs all those for a rare one.
    overlap = 1 / 3 if method is cs.lwea else 0.6
    assert all(is_found(result.labels, truth == rare, overlap) for rare in (10, 11, 12))
    assert np.array_equal(result.predict(labels), result.labels)


@pytest.mark.parametrize("method", [cs.ipvc, cs.cspa, cs.hbgf, cs.eac, cs.lwea])
def test_row_order_changes_nothing_in_a_whole_coreset(method):
    labels = planted(1500, 12, 8, 0.75, decay=0.8)[0]
    order = np.random.default_rng(0).permutation(len(labels))
    assert same_partition(method(labels[order], 8), method(labels, 8).labels[order])


def test_lwea_gives_one_answer_over_row_orders():
    labels, _ = with_rare_clusters(19_000, 0.1)
    found = cs.lwea(labels, 13).labels
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(labels))
        assert same_partition(cs.lwea(labels[order], 13), found[order])


@pytest.mark.parametrize("n", [10_000, 40_000, 160_000])
def test_singletons_do_not_grow_the_coreset(n):
    voters = Voters.of(cs.Ensemble(singles(n, 0.01)[0]))
    coreset = make_coreset(voters, 2048, 68, np.random.default_rng)
    assert len(coreset) <= 2048 * 1.5 + 69
    assert coreset.sizes.all()


@needs_kahypar
@pytest.mark.parametrize("shape", [(250, 20, 5, 0.5), (200, 8, 10, 0.3)])
def test_noise_does_not_mislead_hgpa(shape):
    labels, truth = planted(*shape, missing=0.1)
    assert ari(cs.hgpa(labels, shape[2]), truth) > 0.9


@pytest.mark.parametrize("method", [cs.mixture, cs.lwgp])
def test_many_noisy_clusters(method):
    labels, truth = planted(30_000, 20, 300, 0.6)
    assert ari(method(labels, 300), truth) > 0.95


@pytest.mark.parametrize("n", [8000, 30_000])
def test_eac_links_records(n):
    labels, truth = records(n)
    k = len(np.unique(truth))
    result = cs.eac(labels, k)
    assert result.n_clusters == k
    assert cs.metrics.pair_scores(truth, result).f1 > 0.97
    assert np.array_equal(result.predict(labels), result.labels)
    if k <= _tuning.MOST_CLUSTERS:
        assert result.linkage[-1, 3] == n
        return
    with pytest.raises(MemoryError, match="no tree"):
        _ = result.linkage
    with pytest.raises(MemoryError, match="limit"):
        cs.hbgf(labels, k)


def test_a_similarity_matrix_takes_the_shared_options():
    matrix = pd.DataFrame([[1, 0.9, 0], [0.9, 1, 0.1], [0, 0.1, 1]], index=list("abc"))
    before = pd.Series({"c": "few", "b": "most", "a": "most"})
    result = cs.ipc(
        similarity=matrix, n_clusters=2, previous=before, missing_label=-1, min_support=0.5
    )
    assert result.to_frame().label.to_dict() == before.to_dict()
    assert dict(zip(result.cluster_names, result.sizes, strict=True)) == {"few": 1, "most": 2}
    assert np.array_equal(result.cluster_names[result.membership().argmax(axis=1)], result.labels)
    assert result.confidence[0] == 1 > result.confidence[1] > 0.5
    assert (result.support == 1).all()
    started = cs.ipc(similarity=matrix, n_clusters=2, init=[0, 9, 1], missing_label=9)
    assert started.labels.tolist() == [0, 0, 1]
    with pytest.raises(ValueError, match="min_support"):
        cs.ipc(similarity=matrix, n_clusters=2, min_support=2)


@pytest.mark.parametrize("method", [cs.eac, cs.lwea])
def test_trees_over_many_noisy_clusters(method):
    labels, truth = planted(20_000, 20, 300, 0.7)
    assert ari(method(labels, 300), truth) > 0.72
