"""Prediction, and the model file."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from tests.helpers import every_method, messy

DATA = Path(__file__).parents[1] / "fixtures"
FIXTURES = {1: "model-v1.npz", 2: "model-v2.npz"}
FRAME = pd.DataFrame({"a": list("xxxyy"), "b": [10**12] * 3 + [5, 5], "c": [0, 0, 1, 1, 1]})


def test_predict_reads_new_samples_in_any_form():
    result = cs.ipvc(FRAME, 2)
    assert result.predict(FRAME[["c", "a", "b"]].assign(size=0.5)).tolist() == [0, 0, 0, 1, 1]
    for row in (
        ["y", 5, 1],
        {"c": 1, "b": 5, "a": "y"},
        FRAME.iloc[4],
        [["y"], [5], [1]],
        [["y", 5, 1]],
    ):
        assert result.predict(row).tolist() == [1]
    assert result.predict({"a": ["new", "new"], "b": [5.0, 6], "c": [9, None]}).tolist() == [1, -1]
    with pytest.raises(ValueError, match="lacks the member 'b'"):
        result.predict(FRAME[["a", "c"]])
    with pytest.raises(ValueError, match="2 members, but the model has 3"):
        result.predict(np.zeros((3, 2), int))


def test_predict_keeps_the_fitted_orientation():
    labels = messy(0)
    assert np.array_equal(cs.ivc(labels.T, 3, sample_axis=1).predict(labels.T), cs.ivc(labels, 3))


def test_repr_and_progress(capsys):
    assert "method='ivc', n_clusters=2, sizes=[3, 2]" in repr(cs.ivc(FRAME, 2, progress=True))
    assert "ivc" in capsys.readouterr().err


@every_method
def test_a_saved_model_predicts_the_same(combine, tmp_path):
    labels = messy(1)
    result = combine(labels, 4, weights=np.arange(labels.shape[1]) * 0.3)
    result.save(tmp_path / "model")
    loaded, new = cs.load(tmp_path / "model"), np.vstack([labels, labels[:, ::-1]])
    assert repr(loaded) == repr(result)
    assert np.array_equal(loaded.predict(new), result.predict(new))
    assert np.array_equal(loaded.predict_confidence(new), result.predict_confidence(new))
    with pytest.raises(ValueError, match="predict"):
        loaded.labels  # noqa: B018


def test_version_1_model_opens():
    model = cs.load(DATA / "model-v1.npz")
    assert (model.method, model.sizes.tolist()) == ("lwea", [3, 2])
    assert model.predict(FRAME).tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("method", ["auto", "ivc", "mixture", "majority_vote", "eac", "mcla"])
def test_version_1_models_predict_as_they_did(method, tmp_path):
    expected, model = np.load(DATA / "predictions-v1.npz"), cs.load(DATA / f"model-v1-{method}.npz")
    model.save(tmp_path / "again")
    data = expected["data"]
    for each in model, cs.load(tmp_path / "again"):
        assert np.array_equal(each.predict(data), expected[f"{method} labels"])
        assert np.allclose(each.predict_confidence(data), expected[f"{method} confidence"])
        assert np.allclose(each.membership(data[90:110]), expected[f"{method} membership"])


def test_version_1_marks_are_literal(tmp_path):
    names = [-2, 0, {"hex": "78"}, {"hex": "79"}, 0, 1]
    model = cs.load(rewritten(tmp_path / "model.npz", {"label_names": names}, version=1))
    data = {"a": [-2, 0, -1, -1], "b": [None, None, b"x", "y"], "c": [-1] * 4}
    assert model.predict(data).tolist() == [0, 1, 0, 1]


def test_a_version_1_model_passes_its_names_on():
    result = cs.ivc(FRAME.iloc[2:], 2, previous=cs.load(DATA / "model-v1.npz"))
    assert result.labels.tolist() == [0, 1, 1]


def test_version_2_model_opens():
    model = cs.load(DATA / "model-v2.npz")
    assert (model.cluster_names.tolist(), model.sizes.tolist()) == ([3, 7], [2, 3])
    assert model.predict(FRAME).tolist() == [7, 7, 7, 3, 3]
    assert model.predict_confidence(FRAME)[0] == 1
    assert model.predict(["x", None, None]).tolist() == [-1]
    assert cs.ivc(FRAME, 3, previous=model).cluster_names.tolist() == [3, 7, 9]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(file, **_):
        file.write(b"half")
        raise OSError("disk full")

    (tmp_path / "model").write_text("old")
    monkeypatch.setattr(np, "savez_compressed", fail)
    with pytest.raises(OSError, match="disk full"):
        cs.ivc(FRAME, 2).save(tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def rewritten(path, header=None, version=2, **arrays):
    content = dict(np.load(DATA / FIXTURES[version])) | arrays
    merged = json.loads(content["header"].tobytes()) | (header or {})
    np.savez(path, **content | {"header": np.frombuffer(json.dumps(merged).encode(), "u1")})
    return path


def test_a_newer_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"version 3.*upgrade"):
        cs.load(rewritten(tmp_path / "model.npz", {"version": 3}))


def test_damaged_bytes_give_an_error_or_the_same_model(tmp_path):
    intact, rng = (DATA / "model-v1.npz").read_bytes(), np.random.default_rng(0)
    refused = 0
    for trial in range(400):
        content = bytearray(intact)
        content[rng.integers(len(content))] ^= 1 << rng.integers(8)
        (tmp_path / "model").write_bytes(
            content[: None if trial % 5 else rng.integers(len(content))]
        )
        try:
            assert cs.load(tmp_path / "model").predict(FRAME).tolist() == [0, 0, 0, 1, 1]
        except ValueError as error:
            refused += "damaged" in str(error)
    assert refused > 200


@pytest.mark.parametrize("version", FIXTURES)
def test_inconsistent_arrays_never_reach_a_kernel(version, tmp_path):
    for name, array in np.load(io.BytesIO((DATA / FIXTURES[version]).read_bytes())).items():
        if name == "header":
            continue
        for bad in (array[..., :0], array[None], array.astype(complex), array * 0 - 1.0):
            with pytest.raises(ValueError, match="damaged"):
                cs.load(rewritten(tmp_path / "model.npz", version=version, **{name: bad}))
    for bad in (
        {"voters": np.array([0, 1, 7])},
        {"names": np.array([0, 9], "i4")},
        {"n_labels": np.array([2, 2, 3])},
        {"votes": np.full(7, np.nan)},
        {"vote_labels": np.array([0, 1, 2, 3, 4, 5, 6], "i4")},
        {"vote_labels": np.array([1, 0, 2, 3, 4, 5, 5], "i4")},
        {"floors": np.ones((3, 2))},
    ):
        with pytest.raises(ValueError, match="damaged"):
            cs.load(rewritten(tmp_path / "model.npz", version=version, **bad))


@pytest.mark.parametrize(
    "bad",
    [
        {"header": {"min_support": 2}},
        {"header": {"unused_name": "9"}},
        {"cluster_names": np.array([3, 3])},
        {"cluster_names": np.array([3, 7, 8]), "sizes": np.array([1, 1, 1])},
        {"counts": np.zeros(7, int)},
        {"count_clusters": np.full(7, 2, "i4")},
    ],
)
def test_inconsistent_names_and_counts_are_refused(bad, tmp_path):
    with pytest.raises(ValueError, match="damaged"):
        cs.load(rewritten(tmp_path / "model.npz", **bad))
