"""Stored and distributed data give what the same data give in memory."""

import os
import pickle
import signal
import threading

import dask.array as da
import dask.dataframe as dd
import h5py
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import zarr
from distributed import Client, LocalCluster

import consensa as cs
from consensa import _tuning
from tests.helpers import every_method, messy, planted

LABELS = messy(3, 900)
NOISY, TRUTH = planted(26_000, 12, 5, 0.5, missing=0.1, decay=0.5)
# A label that only the last block has.
NOISY[-3:, :4] = 77


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", 700)


def mapped(path, array):
    np.save(path / "array.npy", array)
    return np.load(path / "array.npy", mmap_mode="r")


@pytest.fixture(
    params=["memmap", "npy", "zarr", "hdf5", "parquet", "parquet file", "dask", "frame"]
)
def data(request, tmp_path):
    frame = pd.DataFrame(LABELS, index=np.arange(900) * 2 + 1).rename(columns=str)
    frame.iloc[::-1].iloc[::-1].to_parquet(tmp_path / "x.parquet", row_group_size=211, index=True)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        yield {
            "memmap": mapped(tmp_path, LABELS),
            "npy": tmp_path / "array.npy",
            "zarr": zarr.array(LABELS, chunks=(128, 2)),
            "hdf5": file.create_dataset("x", data=LABELS),
            "parquet": str(tmp_path / "x.parquet"),
            "parquet file": pq.ParquetFile(tmp_path / "x.parquet"),
            "dask": da.from_array(LABELS, ((1, 0, 500, 399), 2)),
            "frame": dd.from_pandas(frame, npartitions=4),
        }[request.param]


def test_every_source(data):
    expected, result = cs.consensus(LABELS, 4), cs.consensus(data, 4)
    assert np.array_equal(result, expected)
    assert np.array_equal(np.asarray(result.confidence), expected.confidence)
    assert np.allclose(result.membership(), expected.membership())
    assert np.array_equal(np.asarray(expected.predict(data)), expected.labels)
    for score in (cs.metrics.anmi, cs.metrics.rand_distance):
        assert score(result, data) == pytest.approx(score(expected, LABELS))
    assert np.allclose(cs.metrics.pairwise(data), cs.metrics.pairwise(LABELS))
    assert cs.metrics.pac(data) == cs.metrics.pac(LABELS)


@every_method
@pytest.mark.parametrize("labels", [LABELS, NOISY], ids=["distinct rows", "sampled rows"])
def test_every_method(method, labels, tmp_path, monkeypatch):
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", labels.size // 5)
    weights = np.arange(labels.shape[1]) % 3
    k = None if method == "majority_linkage" else 5
    expected = cs.consensus(labels, k, method=method, weights=weights).labels
    for data in (mapped(tmp_path, labels), da.from_array(labels, (len(labels) // 3, -1))):
        assert np.array_equal(cs.consensus(data, k, method=method, weights=weights), expected)


@pytest.mark.parametrize("method", ["ivc", "ipvc", "auto"])
@pytest.mark.parametrize("redrawn", [0.3, 0.7])
def test_sweeps_over_kept_rows_change_nothing(method, redrawn, tmp_path, monkeypatch):
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", 500_000)
    labels, _ = planted(200_000, 10, 6, redrawn, missing=0.3)
    expected = cs.consensus(labels, 6, method=method)
    for data in (mapped(tmp_path, labels), da.from_array(labels, ((0, 90_000, 110_000), -1))):
        result = cs.consensus(data, 6, method=method)
        assert np.array_equal(result, expected)
        assert (result.n_iter, result.objective) == (expected.n_iter, expected.objective)


def test_scores_of_stored_vectors():
    a, b = LABELS[:, 0], LABELS[:, 1]
    expected = cs.metrics.external_scores(a, b)
    for x, y in [
        (da.from_array(a, 100), da.from_array(b, 77)),
        (zarr.array(a), b),
        (a, zarr.array(b)),
    ]:
        assert cs.metrics.external_scores(x, y) == pytest.approx(expected)
        assert cs.metrics.adjusted_rand_score(x, y) == cs.metrics.adjusted_rand_score(a, b)
    X = np.random.default_rng(0).normal(size=(900, 3))
    found = cs.metrics.davies_bouldin_score(da.from_array(X, 100), da.from_array(a, 200))
    assert found == pytest.approx(cs.metrics.davies_bouldin_score(X, a))


def test_labels_go_to_the_callers_array(tmp_path):
    expected = cs.ipvc(LABELS, 3)
    for data in (LABELS, mapped(tmp_path, LABELS), da.from_array(LABELS, 250)):
        for out in (np.zeros(900, np.int8), zarr.zeros(900, dtype="i2")):
            assert cs.ipvc(data, 3, out=out).labels is out
            assert np.array_equal(out[:], expected.labels)
        assert np.array_equal(expected.predict(data, out=np.zeros(900, int)), expected.labels)
    for out in (np.zeros(900, np.uint8), np.zeros(899, int)):
        with pytest.raises(ValueError, match="out must"):
            cs.ipvc(LABELS, 3, out=out)


def test_a_mapped_result_pickles(tmp_path):
    result = cs.ipvc(mapped(tmp_path, LABELS), 3)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).confidence, result.confidence)


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as c,
    ):
        yield c


def test_on_a_cluster(client):
    data = da.from_array(NOISY, (7000, -1))
    result = cs.consensus(data)
    assert isinstance(result.labels, da.Array)
    assert np.array_equal(result.labels.compute(), cs.consensus(NOISY).labels)
    assert any(client.has_what().values())
    assert cs.metrics.anmi(result, data) == pytest.approx(
        cs.metrics.anmi(np.asarray(result), NOISY)
    )


def test_a_worker_may_die_in_mid_run(client):
    ensemble = cs.Ensemble(da.from_array(NOISY, (3000, -1)))
    holder = max(client.has_what().items(), key=lambda item: len(item[1]))[0]
    killer = threading.Timer(0.05, os.kill, (client.run(os.getpid)[holder], signal.SIGTERM))
    killer.start()
    labels = cs.ipvc(ensemble, 5).labels
    killer.join()
    assert np.array_equal(labels.compute(), cs.ipvc(NOISY, 5).labels)
