import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import consensa as cs
from consensa import _tuning
from tests import reference
from tests.helpers import ari, members, messy, planted, same_partition

RULES = [(cs.ivc, reference.ivc_scores), (cs.ipvc, reference.ipvc_scores)]


def is_best(scores, labels):
    voted = labels >= 0
    return np.allclose(scores[voted, labels[voted]], scores[voted].max(axis=1), atol=1e-5)


@pytest.mark.parametrize(("method", "scores"), RULES)
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.kernel
def test_one_sweep_follows_the_definition(method, scores, seed):
    labels, truth = planted(300, 7, 4, 0.5, missing=0.1 * seed, seed=seed)
    weights = np.random.default_rng(seed).random(7)
    result = method(labels, 4, init=truth, max_iter=1, weights=weights)
    assert is_best(scores(labels, truth, weights), cs.align(result.labels, truth))


@pytest.mark.parametrize(("method", "scores"), RULES)
@pytest.mark.parametrize("seed", range(5))
def test_it_ends_at_a_fixed_point(method, scores, seed):
    labels = messy(seed, 4000)
    result = method(labels, 4)
    assert result.converged
    assert is_best(scores(labels, result.labels, np.ones(labels.shape[1])), result.labels)


@pytest.mark.kernel
def test_ipc_moves_to_the_highest_mean_coassociation():
    labels, truth = planted(200, 6, 4, 0.6)
    matrix = reference.coassociation(labels)
    means = np.column_stack([matrix[:, truth == c].mean(axis=1) for c in range(4)])
    for given in (
        {"data": labels},
        {"similarity": matrix},
        {"similarity": sparse.csr_matrix(matrix)},
    ):
        result = cs.ipc(n_clusters=4, init=truth, max_iter=1, **given)
        assert is_best(means, cs.align(result.labels, truth))


@pytest.mark.parametrize("method", [cs.ivc, cs.ipvc, cs.ipc, cs.mixture])
@pytest.mark.parametrize("init", ["0101", "0000"])
def test_an_emptied_cluster_is_refilled(method, init):
    assert method(members("0011", "0011"), 2, init=members(init)[0]).labels.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("method", [cs.ivc, cs.ipvc, cs.majority_vote])
def test_planted_clusters_are_found_for_every_seed(method):
    for seed in range(20):
        labels, truth = planted(1000, seed=seed)
        assert ari(method(labels, 10, random_state=seed), truth) >= 0.99
    labels, truth = planted(10_000, k=100)
    assert ari(method(labels, 100), truth) >= 0.99


@pytest.mark.parametrize("seed", range(3))
def test_small_noisy_clusters_do_not_hold_their_rows(seed):
    labels, truth = planted(1000, 50, 30, 0.8, seed=seed)
    assert ari(truth, cs.ipvc(labels, 30).labels) > 0.75


def test_a_cycle_is_detected():
    swap = np.array([[0, 1], [1, 0.0]])
    result = cs.ipc(similarity=swap, n_clusters=2, init=[0, 1])
    assert not result.converged
    assert result.n_iter == 3


def test_ipc_on_a_sparse_graph():
    truth = np.arange(600) // 200
    neighbours = sparse.diags([1.0] * 9, range(-4, 5), (200, 200))
    result = cs.ipc(similarity=sparse.block_diag([neighbours] * 3), n_clusters=3)
    assert same_partition(result, truth)
    assert np.allclose(result.membership().sum(axis=1), 1)
    assert (result.confidence == 1).all()
    with pytest.raises(ValueError, match="similarity"):
        result.predict([[0]])


@pytest.mark.parametrize("matrix", [np.ones((2, 3)), np.full((2, 2), np.nan), [["a"]]])
def test_bad_similarity(matrix):
    with pytest.raises((ValueError, TypeError), match="similarity"):
        cs.ipc(similarity=matrix, n_clusters=1)


@pytest.mark.parametrize("seed", range(8))
def test_majority_vote_follows_the_definition(seed):
    labels = messy(seed, missing=0)
    weights = np.random.default_rng(seed).integers(1, 4, labels.shape[1])
    result = cs.majority_vote(labels, reference=0, weights=weights)
    aligned = np.column_stack([cs.align(member, labels[:, 0]) for member in labels.T])
    votes = np.stack([(aligned == name) @ weights for name in range(9)], axis=1)
    names = {label: name for name, label in result.matching[0].items()}
    assert is_best(votes, np.array([names[label] for label in result.labels]))


@pytest.mark.parametrize("seed", range(8))
def test_align_is_optimal(seed):
    member, target = messy(seed, missing=0).T[:2]
    renamed = cs.align(member, target, surplus="new")
    cost = sum(((renamed == name) != (target == name)).sum() for name in set(renamed) & set(target))
    # Clusters that share nothing are left unmatched; the smallest of them complete the matching.
    left = [
        sorted((x == name).sum() for name in set(x) - set(y))
        for x, y in ((renamed, target), (target, renamed))
    ]
    assert cost + sum(map(sum, zip(*left, strict=False))) == reference.least_hamming(member, target)
    assert same_partition(renamed, member)
    assert set(cs.align(member, target)) <= set(target)


def test_align_keeps_missing_labels_and_joins_series():
    assert cs.align([5, 5, -1, 6], ["a", "a", "b", "b"]).tolist() == ["a", "a", None, "b"]
    a, b = pd.Series([0, 0, 1], list("xyz")), pd.Series([8, 9, 9], list("zyx"))
    assert cs.align(a, b).tolist() == [9, 9, 8]


def test_the_choice_of_reference():
    data = dict(zip("abcd", members("001111", "000111", "000011", "001122"), strict=True))
    assert cs.majority_vote(data, 2).reference == 1
    assert cs.majority_vote(data, reference="finest").reference == 3
    assert cs.majority_vote(data, 2, reference="c").reference == 2
    assert cs.majority_vote(data, 4).reference is None
    assert cs.majority_vote(data, reference=list("xxxyyy")).labels.tolist() == [0, 0, 0, 1, 1, 1]
    for bad in ({"reference": 9}, {"reference": "z"}, {"reference": "d", "n_clusters": 2}):
        with pytest.raises(ValueError, match="reference"):
            cs.majority_vote(data, **bad)


def test_many_candidates_for_the_reference():
    labels, _ = planted(300, 60, 3, [0.5] * 40 + [0.0] + [0.5] * 19)
    assert cs.majority_vote(labels, 3).reference == 40


@pytest.mark.parametrize("method", ["ivc", "ipvc", "auto"])
@pytest.mark.parametrize(("k", "redrawn"), [(10, 0.3), (5, 0.8), (20, 0.6), (70, 0.4)])
@pytest.mark.kernel
def test_skipping_safe_rows_changes_nothing(method, k, redrawn, monkeypatch):
    labels, _ = planted(60_000, 9, k, redrawn, missing=0.2, decay=0.9)
    skipping = cs.consensus(labels, k, method=method)
    monkeypatch.setattr(_tuning, "SWEEP_WITHOUT_MARGINS", np.inf)
    plain = cs.consensus(labels, k, method=method)
    assert np.array_equal(skipping, plain)
    assert (skipping.n_iter, skipping.objective) == (plain.n_iter, plain.objective)
