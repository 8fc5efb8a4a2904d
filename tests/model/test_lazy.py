"""What a result computes on first use: stability, and attributes of input that is gone."""

import pickle

import numpy as np
import pytest

import consensa as cs
from tests.helpers import every_method, planted, printed


def sure_and_unsure():
    """Two clusters that all members hold, and ten samples that half put in each."""
    data = np.repeat([0, 1, 1], [60, 30, 10])[:, None].repeat(9, axis=1)
    data[90:, :4] = 0
    data[0] = -1
    return data


@every_method
def test_stability_tells_the_contested_samples(combine):
    result = combine(sure_and_unsure(), 2)
    result = pickle.loads(pickle.dumps(result))
    assert result.stability[0] == 0
    assert (result.stability[1:90] == 1).all()
    kept = result.stability[90]
    assert 0.2 < kept < 0.9
    expected = kept + (1 - kept) * np.array([59 / 69, 30 / 40])
    assert np.allclose(result.cluster_stability, expected, atol=0.05)


def test_stability_follows_names_and_not_member_order():
    data = sure_and_unsure()
    plain, named = cs.ivc(data, 2), cs.ivc(data[:, ::-1], 2, previous=5 - data[:, -1])
    assert np.array_equal(named.stability, plain.stability)
    assert np.array_equal(named.cluster_stability, plain.cluster_stability[::-1])


def test_refits_keep_the_arguments_of_the_method():
    data, truth = planted(30_000, 6, 3, 0.1)
    for result in cs.ivc(data, init=truth), cs.majority_vote(data, reference=2):
        assert result.stability.shape == (30_000,)
        assert result.cluster_stability.min() > 0.9


def test_stability_of_stored_and_distributed_input(tmp_path):
    data = sure_and_unsure()
    np.save(path := tmp_path / "data.npy", data)
    for given in path, pytest.importorskip("dask.array").from_array(data, (60, 9)):
        assert np.array_equal(cs.ivc(given, 2).stability, cs.ivc(data, 2).stability)


@every_method
def test_late_values_ignore_writes_to_the_input_and_the_labels(combine):
    data = planted(300, 6, 3, dtype=np.uint8)[0]
    early = combine(data, 3)
    expected, late = (early.objective, early.confidence), combine(data, 3)
    data[:] = late.labels[:] = 0
    for result in pickle.loads(pickle.dumps(late)), late:
        assert result.objective == expected[0]
        assert np.array_equal(result.confidence, expected[1])


def test_a_loaded_model_has_no_samples(tmp_path):
    cs.ivc(sure_and_unsure(), 2).save(tmp_path / "model")
    for name in "stability", "cluster_stability", "support", "confidence":
        with pytest.raises(ValueError, match=r"loaded model|no samples"):
            getattr(cs.load(tmp_path / "model"), name)


@pytest.mark.parametrize("name", ["confidence", "support", "stability"])
@pytest.mark.parametrize("store", ["npy", "zarr", "h5py", "closed"])
def test_input_that_changed_is_refused(store, name, tmp_path):
    data, path = planted(500, 5, 3)[0], tmp_path / "data.npy"
    if store == "npy":
        np.save(path, data)
        array = np.load(path, mmap_mode="r+")
    elif store == "zarr":
        array = pytest.importorskip("zarr").array(data)
    else:
        array = pytest.importorskip("h5py").File(path, "w").create_dataset("data", data=data)
    result = cs.ivc(array, 3)
    if store == "closed":
        array.file.close()
    else:
        array[:100] = data[100:200]
    with pytest.raises(ValueError, match="changed or were closed"):
        getattr(result, name)


def test_a_truncated_file_is_no_bus_error(tmp_path):
    code = f"""
        np.save(path := {str(tmp_path / "data.npy")!r}, np.arange(300_000).reshape(-1, 3) % 7)
        result = cs.ivc(path, 7)
        np.save(path, np.zeros((2, 3), int))
        try:
            result.confidence
        except ValueError:
            print("refused")
    """
    assert printed(code) == ["refused"]
