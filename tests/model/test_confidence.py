"""Confidence, support and min_support."""

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from bench.workloads import records
from consensa._tuning import FULL_REACH
from tests.helpers import every_method, members, messy, planted, same_partition


def by_definition(data, weights, labels):
    voted, clusters = data >= 0, labels[:, None] == np.unique(labels[labels >= 0])
    confidence = np.zeros(len(data))
    for i in np.flatnonzero(labels >= 0):
        affinity, reach = np.zeros(clusters.shape[1]), 0
        for j in np.flatnonzero(voted[i]):
            base, seen = data[:, j] == data[i, j], clusters[voted[:, j]].sum(axis=0)
            shared = clusters[base].sum(axis=0)
            affinity += weights[j] * shared / np.maximum(seen, base.sum())
            reach = max(reach, shared[labels[i]] / seen[labels[i]])
        own, rival = affinity[labels[i]], np.delete(affinity, labels[i]).max(initial=0)
        voting = weights[voted[i]].sum()
        lead = max(own - rival, 0)
        confidence[i] = lead / (lead + 0.78 * rival) * (1 - (1 - voting / weights.sum()) ** 2)
        confidence[i] *= 1 - (own / voting / reach) ** 2 * max(1 - reach / FULL_REACH, 0)
    return confidence


@pytest.mark.kernel
@every_method
@pytest.mark.parametrize(("seed", "k"), [(0, 1), (1, 3), (2, 7), (3, None)])
def test_confidence_is_one_function_of_the_labels(combine, seed, k):
    data = messy(seed)
    data[5] = -1
    weights = 1 + np.arange(data.shape[1]) * 0.3
    result = combine(data, k, weights=weights)
    assert np.allclose(result.confidence, by_definition(data, weights, result.labels), atol=1e-4)
    assert np.allclose(result.support, (data >= 0) @ weights / weights.sum())
    assert np.array_equal(result.predict_confidence(data[::-1]), result.confidence[::-1])


@pytest.mark.kernel
def test_many_small_clusters_by_definition():
    data, truth = records(400)
    result = cs.ivc(data, init=truth)
    assert np.allclose(result.confidence, by_definition(data, np.ones(7), result.labels), atol=1e-4)


@every_method
def test_a_sample_that_one_member_labels(combine):
    data, _ = planted(200, 30, 3, 0)
    data[0, 1:] = -1
    result = combine(data, 3)
    assert result.confidence[0] < 0.1
    assert (result.confidence[1:] == 1).all()
    assert result.support.tolist() == [1 / 30] + [1] * 199
    strict = combine(data, 3, min_support=0.5)
    assert (strict.labels[0], strict.confidence[0], strict.sizes.sum()) == (-1, 0, 199)
    assert same_partition(strict.labels[1:], result.labels[1:])


def test_samples_that_every_member_cuts_apart_are_doubted():
    data = [np.append(np.zeros(80, int), 1 + np.arange(20) * runs // 20) for runs in range(2, 10)]
    chosen, forced = cs.consensus(data), cs.ipvc(data, init=np.arange(100) >= 80)
    assert chosen.confidence[:80].min() == forced.confidence[:80].min() == 1
    assert np.median(chosen.confidence[80:]) < 0.8
    assert forced.confidence[80:].max() < 0.95


def test_a_cluster_that_no_member_holds_is_doubted():
    assert cs.ivc(planted(500, 5, 10, 0)[0], 1).confidence.max() < 0.2
    result = cs.ivc(planted(600, 9, 3, 0)[0], 2)
    assert np.allclose(result.confidence, np.where(result.labels == 0, 2 / 3, 1))


def test_distinct_rows_past_the_limit_of_clusters():
    ids = np.arange(10_000)
    assert (cs.hbgf([ids, ids[::-1]], len(ids)).confidence == 1).all()


def test_writing_to_the_labels_leaves_confidence_alone():
    result = cs.ivc(messy(0), 3)
    result.labels[:] = 99
    assert np.array_equal(result.confidence, cs.ivc(messy(0), 3).confidence)


@pytest.mark.filterwarnings("ignore::consensa.ConsensusWarning")
@pytest.mark.parametrize("form", ["array", "npy", "dask"])
def test_min_support_can_empty_a_cluster(form, tmp_path):
    data = np.array(members("0000011122", "000??111??", "000??111??"), float).T[[8, 9, *range(8)]]
    data[8:, 1:] = data[7, 1:]
    data = np.nan_to_num(np.vstack([data, data[-1:]]), nan=-1).astype(int)
    expected, given = [-1, -1, 1, 1, 1, -1, -1, 0, 0, 0, 0], data
    if form == "npy":
        np.save(given := tmp_path / "data.npy", data)
    elif form == "dask":
        given = pytest.importorskip("dask.array").from_array(data, (4, 3))
    result = cs.ipvc(given, 3, min_support=0.5)
    assert np.asarray(result.labels).tolist() == expected
    assert (result.n_clusters, result.sizes.tolist()) == (2, [4, 3])
    assert cs.ipvc(given, 3, min_support=0.5, out=np.empty(11, "i1")).labels.tolist() == expected
    result.save(tmp_path / "model")
    for model in result, cs.load(tmp_path / "model"):
        assert model.predict(data).tolist() == expected
        assert np.array_equal(model.predict_confidence(data) > 0, np.array(expected) >= 0)
        assert model.membership(data)[[0, 2, 7]].round(3).tolist() == [[0.5, 0.5], [0, 1], [1, 0]]
    assert np.allclose(np.asarray(result.support)[:3], [1 / 3, 1 / 3, 1])


def test_support_that_just_meets_the_minimum():
    data = np.zeros((12, 10), int)
    data[0, 3:] = data[1, 2:] = -1
    labels = cs.ivc(data, 1, weights=[0.1] * 9 + [0.1 + 1e-17], min_support=0.3).labels
    assert labels[:3].tolist() == [0, -1, 0]


@pytest.mark.filterwarnings("ignore::consensa.ConsensusWarning")
def test_no_sample_has_enough_support(tmp_path):
    data = members("0011??", "??0011", "00??11")
    result = cs.ivc(data, 3, min_support=1, previous=[0, 0, 0, 1, 1, 1])
    result.save(tmp_path / "model")
    assert (result.n_clusters, result.confidence.max(), result.membership().shape) == (0, 0, (6, 0))
    assert cs.load(tmp_path / "model").predict(data).tolist() == [-1] * 6


@pytest.mark.parametrize("bad", [-0.1, 2, np.nan, "half", None, True])
def test_bad_min_support(bad):
    with pytest.raises((TypeError, ValueError), match="min_support"):
        cs.consensus(members("0011", "0111"), min_support=bad)


def test_to_frame_is_on_the_index():
    frame = pd.DataFrame(messy(0, 30), index=[f"s{i}" for i in range(30)])
    result = cs.consensus(frame, 3)
    table = result.to_frame()
    assert table.index.equals(frame.index)
    assert list(table) == ["label", "confidence", "support"]
    assert np.array_equal(table.T, [result.labels, result.confidence, result.support])
    assert cs.ipc(similarity=np.eye(3), n_clusters=3).to_frame().shape == (3, 3)
