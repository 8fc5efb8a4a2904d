"""The mixture, the median partition, the default method, and the choice of k."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import consensa as cs
from tests import reference
from tests.helpers import ari, members, planted, shaped


def test_mixture_memberships_are_the_posterior_of_their_own_model():
    labels, _ = planted(3000, 6, 3, 0.6, decay=0.6)
    result = cs.mixture(labels, 3)
    soft = result.membership()
    logs = np.log(soft.mean(axis=0)) + sum(
        np.log((member[:, None] == member) @ soft / soft.sum(axis=0)) for member in labels.T
    )
    assert np.abs(np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True) - soft).max() < 0.05
    assert 0.1 < (soft.max(axis=1) < 0.8).mean() < 0.9


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("loss", "metric"), [("rand", "rand_distance"), ("vi", "variation_of_information")]
)
def test_the_median_partition_is_the_best_of_all(seed, loss, metric):
    labels, _ = planted(7, 5, 3, 0.5, missing=0.1 * (seed % 2), seed=seed)
    candidates = np.array(list(reference.partitions(7))).T
    losses = [cs.metrics.member_agreement(m, candidates, metric) for m in labels.T]
    mean = np.mean(losses, axis=0)
    assert cs.median_partition(labels, loss=loss).objective == pytest.approx(mean.min())
    best_of_two = mean[candidates.max(axis=0) < 2].min()
    assert cs.median_partition(labels, 2, loss=loss).objective == pytest.approx(best_of_two)


def test_the_median_partition_outvotes_a_member_of_singletons():
    truth = np.arange(12_000) % 2
    assert ari(cs.median_partition([truth, truth, np.arange(12_000)], n_init=1), truth) == 1


def test_the_median_partition_may_be_finer_than_every_member():
    assert cs.median_partition(members("0011", "0101", "0110")).n_clusters == 4


@pytest.mark.parametrize(
    ("family", "least"),
    [
        ({"redrawn": 0.7}, 0.83),
        ({"redrawn": 0.4, "decay": 0.6}, 0.98),
        ({"redrawn": [1] * 14 + [0.3] * 6}, 0.93),
    ],
)
def test_auto_on_noisy_copies(family, least):
    runs = [planted(2000, seed=seed, **family) for seed in range(5)]
    results = [cs.consensus(labels, 10) for labels, _ in runs]
    assert {result.strategy for result in results} == {"likelihood"}
    assert np.mean([ari(r, truth) for r, (_, truth) in zip(results, runs, strict=True)]) > least


def test_auto_walks_when_members_err_together():
    assert cs.consensus(shaped(1000)[0], 3).strategy == "diffusion"


@pytest.mark.parametrize("method", ["auto", "ipvc", "mixture"])
def test_confidence_ranks_wrong_labels_low(method):
    labels, truth = planted(6000, redrawn=0.7)
    result = cs.consensus(labels, 10, method=method)
    assert roc_auc_score(cs.align(result, truth) == truth, result.confidence) > 0.92


@pytest.mark.parametrize("k", [2, 3, 7, 20, 50])
@pytest.mark.parametrize("imbalance", [1, 10])
def test_k_is_found(k, imbalance):
    labels, _ = planted(30 * k * imbalance, k=k, redrawn=0.5, decay=imbalance ** (-1 / (k - 1)))
    result = cs.consensus(labels)
    assert result.n_clusters == k
    assert k in result.k_evidence


def test_k_is_not_just_the_members_count():
    labels, _ = planted(2000, k=4, redrawn=0.1)
    split = 2 * labels + np.random.default_rng(0).integers(2, size=labels.shape)
    assert cs.consensus(split).n_clusters == 4


@pytest.mark.parametrize(("n", "k"), [(200, 2), (1000, 10), (50_000, 5)])
def test_members_without_structure_draw_a_warning(n, k):
    with pytest.warns(cs.ConsensusWarning, match="no structure"):
        assert cs.consensus(planted(n, k=k, redrawn=1)[0]).n_clusters == 1


def test_an_unknown_method():
    with pytest.raises(ValueError, match="method must be one of"):
        cs.consensus(members("01"), method="best")


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_auto_finds_noisy_clusters_that_its_sample_misses(seed, missing):
    truth = np.random.default_rng(seed).permutation(np.repeat(range(6), [15_000] * 4 + [40, 30]))
    noise = np.random.default_rng(seed).random((2, len(truth), 20))
    labels = np.where(noise[0] < 0.3, (noise[1] * 6).astype(int), truth[:, None])
    labels[noise[0] > 1 - missing] = -1
    for k in (6, None):
        found = cs.align(cs.consensus(labels, k), truth)
        assert min((found[truth == c] == c).mean() for c in range(6)) > 0.8


def test_a_label_that_only_noise_uses_is_no_cluster():
    truth = np.arange(50_000) % 4
    noise = np.random.default_rng(0).random((2, len(truth), 20))
    labels = np.where(noise[0] < 0.3, (noise[1] * 6).astype(int), truth[:, None])
    assert cs.consensus(labels).n_clusters == 4


@pytest.mark.parametrize("missing", [0, 0.3])
def test_the_mixture_reports_its_log_likelihood(missing):
    labels, _ = planted(500, 6, 3, 0.5, missing=missing)
    result = cs.mixture(labels, 3)
    shares, joint = result.membership(), np.log(result.membership().mean(axis=0))
    for member in labels.T:
        counts = (member == np.arange(3)[:, None]) @ shares
        joint = joint + np.vstack([np.log(counts / counts.sum(axis=0)), np.zeros(3)])[member]
    expected = -np.log(np.exp(joint).sum(axis=1)).mean() / 6
    assert result.objective == pytest.approx(expected, rel=1e-3)
