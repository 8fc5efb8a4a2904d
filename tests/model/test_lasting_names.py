"""previous=, and the table of transitions."""

import pickle

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from bench.workloads import records
from tests.helpers import every_method, planted, same_partition


def week(sizes, seed=0, noise=0.0, members="abcde"):
    """Segment s has the customers 1000 s + 0, 1, ..., in a random order."""
    rng = np.random.default_rng(seed)
    ids = rng.permutation(np.concatenate([1000 * s + np.arange(n) for s, n in sizes.items()]))
    data = np.repeat(ids[:, None] // 1000, len(members), axis=1)
    data = np.where(rng.random(data.shape) < noise, rng.choice(list(sizes), data.shape), data)
    return pd.DataFrame(data, index=ids, columns=list(members))


def names_of_segments(result):
    labels = pd.Series(result.labels, result.index // 1000)
    return labels.groupby(level=0).agg(lambda names: names.mode()[0]).to_dict()


def saved(result, tmp_path):
    result.save(tmp_path / "model")
    return cs.load(tmp_path / "model")


@every_method
@pytest.mark.parametrize("form", ["result", "model", "frame", "dict"])
def test_names_last_and_the_partition_is_unchanged(combine, form, tmp_path):
    first = combine(week({0: 90, 1: 60, 2: 30}), 3)
    frame = first.to_frame()
    forms = {"result": first, "model": saved(first, tmp_path), "frame": frame}
    data = week({1: 40, 2: 120, 3: 70}, 1, 0.05)
    result = combine(data, 3, previous=forms.get(form, dict(frame["label"])))
    assert names_of_segments(result) == {1: 1, 2: 2, 3: 3}
    assert same_partition(result, plain := combine(data, 3))
    assert np.array_equal(result.confidence, plain.confidence)
    for model in result, saved(result, tmp_path), pickle.loads(pickle.dumps(result)):
        assert np.array_equal(
            np.unique(result, return_counts=True), [model.cluster_names, model.sizes]
        )
        assert np.array_equal(model.predict(data), result.labels)
        assert np.array_equal(model.cluster_names[model.membership(data).argmax(1)], result.labels)


def test_a_name_that_is_gone_is_never_used_again(tmp_path):
    model, found = None, []
    for sizes in ({0: 50, 1: 40, 2: 30}, {0: 50, 1: 40}, {0: 9, 1: 40}, {0: 9, 1: 40, 2: 99}):
        result = cs.ivc(week(sizes), len(sizes), previous=model)
        model = saved(result, tmp_path)
        found.append(names_of_segments(result))
    assert found[-2:] == [{0: 0, 1: 1}, {0: 0, 1: 1, 2: 3}]


def test_the_larger_part_keeps_the_name():
    before, after = [7] * 5 + [3] * 2 + [4] * 3 + [9], [0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2]
    assert cs.ivc([after], previous=before).labels.tolist() == [10, 10, 7, 7, 7] + [4] * 6


def test_a_stray_sample_passes_no_name_on():
    before = pd.Series([0] * 100 + [1] * 100)
    after = pd.DataFrame({"a": [0] * 100 + [1] * 100}, index=[*range(100), *range(199, 299)])
    assert cs.ivc(after, previous=before).cluster_names.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["gold", "4", "gone"], ["gold", "4", "5"]),
        ([10**12, 5, 10**12 + 1], [10**12, 5, 10**12 + 2]),
        ([2**63 - 1, 5, 6], [2**63 - 1, 5, 2**63]),
        (["gold", 2, (1, 2)], ["gold", 2, 3]),
    ],
)
def test_names_of_any_type(names, expected, tmp_path):
    data = week({0: 3, 1: 4, 3: 5}).sort_index()
    data.iloc[0] = -1
    result = cs.majority_vote(data, 3, previous=dict(zip([1, 1000, 2000], names, strict=True)))
    labels = result.labels.tolist()
    assert [labels[1], labels[3], labels[7]] == expected
    assert labels[0] == (-1 if result.labels.dtype != object else None)
    assert list(result.matching[0].values()) == expected
    assert saved(result, tmp_path).predict(data).tolist() == labels
    assert cs.ivc(data, 3, previous=result).labels.tolist() == labels
    with pytest.raises(ValueError, match="out"):
        result.predict(data, out=np.empty(12, np.int32))


@pytest.mark.parametrize("form", ["npy", "dask"])
def test_names_hold_on_stored_and_distributed_input(form, tmp_path):
    data, truth = planted(300, 5, 3, 0)
    np.save(given := tmp_path / "data.npy", data)
    if form == "dask":
        given = pytest.importorskip("dask.array").from_array(data, (70, 5))
    result = cs.ivc(given, 3, previous=200 - truth)
    assert np.array_equal(np.asarray(result), 200 - truth)
    out = np.zeros(300, np.int16)
    assert np.array_equal(cs.ivc(given, 3, previous=saved(result, tmp_path), out=out), 200 - truth)
    assert np.array_equal(out, 200 - truth)
    with pytest.raises(ValueError, match="out must"):
        cs.ivc(given, 3, previous=result, out=np.zeros(300, np.int8))


def test_a_result_without_names_labels_the_new_rows():
    data, truth = planted(300, 5, 3, 0)
    first = cs.ivc(data[:100], 3, previous=5 + truth[:100])
    assert np.array_equal(cs.ivc(data[100:], 3, previous=first), 5 + truth[100:])


def test_a_model_of_other_members_says_so(tmp_path):
    data = week({0: 90, 1: 60, 2: 30}, noise=0.1)
    model = saved(cs.ivc(data, 3), tmp_path)
    with pytest.raises(ValueError, match="other members"):
        cs.ivc(data.iloc[:, 1:], 3, previous=model)
    for other in (data.assign(f=data["a"]), data + 10, (data + np.arange(5)) % 3):
        with pytest.warns(cs.ConsensusWarning, match="other members"):
            cs.ivc(other, 3, previous=model)


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        ("model.npz", "load"),
        ([0, 1], "2 labels"),
        ([None] * 4, "no labels"),
        (pd.Series([0, 1], ["x", "y"]), "no sample name"),
        (pd.Series([0, 1], [1, 1]), "duplicate"),
    ],
)
def test_bad_previous(previous, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.ivc(pd.DataFrame({"a": [0, 0, 1, 1]}), 2, previous=previous)


def test_transitions_of_every_kind():
    before = pd.Series(list("k" * 20 + "s" * 10 + "m" * 6 + "n" * 4 + "g" * 3))
    after = pd.Series([1] * 19 + [2] * 7 + [3] * 4 + [4] * 10 + [5] * 2, [*range(40), 50, 51])
    table = cs.transitions(before, after.sample(frac=1, random_state=0))
    assert table.to_frame().to_numpy().tolist() == [
        ["kept", "k", 1, 19, 20, 19, True],
        ["split", "s", 2, 6, 10, 7, True],
        ["split", "s", 3, 4, 10, 4, False],
        ["merged", "m", 4, 6, 6, 10, True],
        ["merged", "n", 4, 4, 4, 10, False],
        ["new", None, 5, 0, 0, 2, False],
        ["gone", "g", None, 0, 3, 0, False],
    ]
    assert str(table).startswith("5 clusters to 5: 1 kept, 1 split, 1 merged, 1 new, 1 gone")
    assert table.flows.values.sum() == 40


def test_transitions_tell_which_names_would_last():
    data, _ = records(600)
    result = cs.ivc(data[:, 1:2], previous=data[:, 0])
    table = cs.transitions(data[:, 0], result).to_frame()
    assert np.array_equal(table["continues"], table["before"] == table["after"])


def test_transitions_without_labels_and_with_sets():
    assert cs.transitions([None, None], [0, 1]).counts["new"] == 2
    assert cs.transitions([0, 1, 1], [{2, 1}, {0}]).counts["kept"] == 2
    with pytest.raises(ValueError, match="names"):
        cs.transitions([0, 1], [{"a"}, {"b"}])


def test_very_many_clusters(tmp_path):
    ids = np.random.default_rng(0).permutation(100_000)
    result = cs.consensus([ids, ids], previous=3 * ids)
    assert np.array_equal(saved(result, tmp_path).predict([ids, ids]), 3 * ids)
    table = cs.transitions(result, ids // 2)
    assert table.counts["merged"] == 50_000
    assert len(str(table).splitlines()) < 20
