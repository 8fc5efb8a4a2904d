"""What holds for every method."""

import inspect
import pickle
import tracemalloc
import warnings

import numpy as np
import pytest

import consensa as cs
from consensa._fit.options import Options
from consensa._methods.dispatch import METHODS
from tests.helpers import ari, every_method, members, messy, planted, same_partition, shaped
from tests.methods.fitting import fitted

pytestmark = every_method
SEEDS = range(6)


def noise_for(method):
    """Majority linkage rightly leaves alone a sample that half of the members set apart."""
    return 0.1 if method == "majority_linkage" else 0.3


def labels_of(data, k, method, **options):
    return fitted(data, k, method, **options).labels


@pytest.mark.parametrize("sizes", [(90, 10), (19_990, 10), (30,) * 10, (999_980, 20), (5, 1, 1)])
def test_one_partition_comes_back(method, sizes):
    truth = np.arange(len(sizes)).repeat(sizes)
    data = [(truth + shift) % len(sizes) for shift in range(5)]
    for seed, k in enumerate([len(sizes), len(sizes), None]):
        assert np.array_equal(labels_of(data, k, method, random_state=seed), truth)


@pytest.mark.parametrize("mark", [np.nan, None, -1])
@pytest.mark.parametrize("k", [2, 10])
def test_missing_is_not_a_cluster(method, mark, k):
    labels, truth = planted(400, 8, k, 0)
    labels = labels.astype(object)
    labels[200:, 2:] = mark
    assert same_partition(labels_of(labels, k, method), truth)
    assert same_partition(labels_of(labels, None, method), truth)


def test_a_rare_cluster_survives_missing_labels(method):
    truth = np.repeat([0, 1, 2], [40_000, 20_000, 20])
    absent = np.random.default_rng(0).random((len(truth), 20)) < 0.3
    assert np.array_equal(labels_of(np.where(absent, -1, truth[:, None]), 3, method), truth)


@pytest.mark.parametrize("seed", [*SEEDS, "large"])
def test_names_order_and_layout_change_nothing(method, seed):
    rng = np.random.default_rng(0)
    labels = planted(23_000, 9, 6, 0.8, missing=0.1)[0] if seed == "large" else messy(seed)
    weights, order = rng.random(labels.shape[1]), rng.permutation(labels.shape[1])
    renamed = np.column_stack([np.append(rng.permutation(9), -1)[member] for member in labels.T])
    for k, w in [(4, np.ones(len(order))), (3, weights)] + [(None, weights)] * (seed != "large"):
        with warnings.catch_warnings(action="ignore", category=cs.ConsensusWarning):
            expected = labels_of(labels, k, method, weights=w)
            other = np.asfortranarray(renamed[:, order], np.float32)
            assert np.array_equal(labels_of(other, k, method, weights=w[order]), expected)


def test_threads_change_nothing(method):
    labels = planted(70_000, 12, 7, 0.7, missing=0.05)[0]
    expected = labels_of(labels, 7, method, n_threads=1)
    assert np.array_equal(labels_of(labels, 7, method, n_threads=3), expected)


def test_the_shared_options_are_spelt_out(method):
    for function in (METHODS[method], cs.consensus):
        parameters = inspect.signature(function).parameters
        assert {name: parameters[name].default for name in Options._fields} == Options()._asdict()


@pytest.mark.parametrize("seed", SEEDS)
def test_whole_weights_are_repeats_and_zero_is_absence(method, seed):
    labels = messy(seed)
    weights = (np.arange(labels.shape[1]) + seed) % 4
    expected = labels_of(labels.repeat(weights, axis=1), 3, method)
    assert np.array_equal(labels_of(labels, 3, method, weights=weights), expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("k", [1, 3, 11])
def test_the_result_is_well_formed(method, seed, k):
    labels = messy(seed).repeat(2, axis=0)
    labels[4:6] = -1
    labels.flags.writeable = False
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    result = fitted(labels, k, method)
    assert np.array_equal(state, np.random.get_state()[1])  # noqa: NPY002
    found, voted = result.labels, (labels >= 0).any(axis=1)

    if method != "majority_linkage":
        assert result.n_clusters == k or (method == "median_partition" and result.n_clusters < k)
    assert np.array_equal(found >= 0, voted)
    assert np.array_equal(found[::2], found[1::2])
    _, first, sizes = np.unique(found[voted], return_index=True, return_counts=True)
    assert np.array_equal(sizes, result.sizes)
    assert np.array_equal(np.lexsort((first, -sizes)), np.arange(result.n_clusters))

    membership, confidence = result.membership(), result.confidence
    assert np.allclose(membership.sum(axis=1), 1)
    assert np.array_equal(membership.argmax(axis=1)[voted], found[voted])
    assert ((confidence >= 0) & (confidence <= voted)).all()
    assert np.isfinite(result.objective)
    assert np.array_equal(result.predict(labels), found)
    assert [result.predict(row[None])[0] for row in labels[:12]] == found[:12].tolist()
    assert np.array_equal(pickle.loads(pickle.dumps(result)).confidence, confidence)


def test_predict_returns_the_labels_of_large_data(method):
    labels, _ = shaped(30_000)
    labels[np.random.default_rng(0).random(labels.shape) < 0.1] = -1
    result = fitted(labels, 3, method)
    assert np.array_equal(result.predict(labels[::-1]), result.labels[::-1])


def test_too_few_distinct_rows(method):
    data = members("001122", "001111")
    if method in ("median_partition", "majority_linkage"):
        assert fitted(data, 5, method).n_clusters <= 3
        return
    with pytest.warns(cs.ConsensusWarning, match="only 3 distinct rows"):
        assert labels_of(data, 5, method).tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("texts", "k", "expected"),
    [
        (["0011", "1100"], None, "0011"),
        (["0000", "0011", "1100"], 2, "0011"),
        (["0011", "0000", "1100"], 2, "0011"),
        (["1100", "0011", "0000"], 2, "0011"),
        (["21102"], None, "01120"),
        (["0123", "3210"], None, "0123"),
        (["000", "111"], None, "000"),
        (["1", "2", "3"], None, "0"),
    ],
)
def test_small_cases(method, texts, k, expected):
    assert labels_of(members(*texts), k, method, sample_axis=1).tolist() == members(expected)[0]


def test_many_singletons(method):
    ids = np.arange(30_000)
    assert np.array_equal(labels_of([ids, ids[::-1]], None, method), ids)


def test_planted_clusters_are_found_in_linear_memory(method):
    labels, truth = planted(240_000, redrawn=noise_for(method))
    tracemalloc.start()
    found = labels_of(labels, 10, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ari(found, truth) > 0.99
    assert peak < 150e6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 2.5}, "n_clusters"),
        ({"n_clusters": True}, "n_clusters"),
        ({"n_clusters": len}, "n_clusters"),
        ({"n_threads": 0}, "n_threads"),
        ({"random_state": "x"}, "random_state"),
        ({"weights": [1, -1]}, "weights"),
        ({"colour": 1}, "colour"),
    ],
)
def test_bad_options(method, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cs.consensus(members("0011", "0111"), method=method, **options)


def test_thousands_of_members(method):
    labels, truth = planted(60, 3000, 3, 0.02)
    assert same_partition(labels_of(labels, 3, method, sample_axis=0), truth)


@pytest.mark.parametrize("k", [1, 4])
def test_labels_without_structure_give_a_model_that_loads(method, k, tmp_path):
    for labels in (np.arange(60)[:, None] % [3, 4, 5], planted(3000, 8, 1, 0, missing=0.8)[0]):
        result = fitted(labels, k, method)
        result.save(tmp_path / "model")
        assert np.array_equal(cs.load(tmp_path / "model").predict(labels), result.labels)


def test_a_vanishing_weight_does_no_harm(method):
    labels, truth = planted(300, 5, 3, [0, 0, 0, 1, 1])
    assert same_partition(labels_of(labels, 3, method, weights=[1, 1, 1, 1e-200, 1e-300]), truth)


def test_many_clusters_whatever_the_order_and_threads(method):
    labels, truth = planted(9000, 12, 150, noise_for(method), missing=0.1)
    found = labels_of(labels, 150, method)
    assert ari(found, truth) > 0.9
    assert np.array_equal(labels_of(labels[:, ::-1], 150, method, n_threads=1), found)
