"""Stored labels that change, tall chunks, and the limits of memory."""

import subprocess
import sys
import tracemalloc

import dask.array as da
import h5py
import numpy as np
import pytest
import zarr

import consensa as cs
from consensa import _cgroups, _memory, _tuning
from tests.helpers import planted

LABELS = planted(4000, 8, 3, 0.2)[0]


@pytest.mark.parametrize("after", [LABELS[::-1], LABELS[:9], LABELS + 1000])
def test_a_rewritten_file_is_noticed(after, tmp_path):
    np.save(tmp_path / "x.npy", LABELS)
    ensemble = cs.Ensemble(tmp_path / "x.npy")
    np.save(tmp_path / "x.npy", after)
    with pytest.raises(ValueError, match="changed"):
        ensemble.to_numpy()


def test_a_changed_store_or_closed_file_is_noticed(tmp_path):
    store = zarr.array(LABELS)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        sources = store, da.from_zarr(store), file.create_dataset("x", data=LABELS)
        ensembles = [cs.Ensemble(source) for source in sources]
    store[7, 3] = (LABELS[7, 3] + 1) % 3
    for ensemble in ensembles:
        with pytest.raises(ValueError, match="changed or were closed"):
            ensemble.to_numpy()


@pytest.mark.parametrize("axis", [0, 1])
def test_chunks_by_member_are_not_held_all_at_once(axis, monkeypatch):
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", 10_000)
    labels = np.tile(LABELS, (10, 4))
    chunks = (1, len(labels)) if axis else (len(labels), 1)
    store = zarr.array(labels.T if axis else labels, chunks=chunks)
    tracemalloc.start()
    ensemble = cs.Ensemble(store, sample_axis=axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < labels.nbytes / 2
    assert np.array_equal(ensemble, cs.Ensemble(labels))


@pytest.mark.parametrize(
    ("entry", "folder", "files"),
    [
        ("0::/job/step", "job", ("memory.max", "memory.current", "inactive_file")),
        (
            "4:cpu,memory:/job/step",
            "memory/job",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ),
    ],
)
def test_a_group_above_limits_memory(entry, folder, files, tmp_path, monkeypatch):
    texts = {
        "self/cgroup": entry,
        f"{folder}/step/{files[0]}": "max",
        f"{folder}/{files[0]}": "9000",
        f"{folder}/{files[1]}": "5000",
        f"{folder}/memory.stat": f"anon 4000\n{files[2]} 1000",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(_cgroups, "_OWN", tmp_path / "self/cgroup")
    monkeypatch.setattr(_cgroups, "_ROOT", tmp_path)
    assert _memory.available_memory() == 5000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ulimit_refuses_before_the_work():
    code = """
import resource, consensa as cs
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, resource.getrlimit(resource.RLIMIT_AS)[1]))
cs.coassociation([[0, 1] * 8000])"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "TooLarge: The co-association matrix" in done.stderr
