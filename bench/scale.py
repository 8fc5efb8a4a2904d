"""Memory, data beyond memory, Dask, and the command line. Needs 3 GB of temporary disk."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_blobs

import consensa as cs

from .cases import EVERY_METHOD
from .timing import milliseconds, peak_bytes, print_table, seconds
from .workloads import planted

_READ_AND_WRITE = """
import sys, pyarrow.csv as csv, pyarrow.compute as pc
table = csv.read_csv(sys.argv[1])
share = pc.round(pc.divide(table[0].cast("float64"), table[1].cast("float64")), 6)
csv.write_csv(table.select([0]).append_column("confidence", share), sys.argv[2])
"""


def peak_megabytes(call: Callable[[], Any]) -> str:
    return f"{peak_bytes(call) / 1e6:,.0f}"


def _stored(folder: Path, millions: int) -> np.ndarray:
    path = folder / f"{millions}.npy"
    array = np.lib.format.open_memmap(path, "w+", np.uint8, (millions * 10**6, 20))
    labels, rng = planted(4 * 10**6, dtype=np.uint8)[0], np.random.default_rng(0)
    for part in np.split(array, millions):
        part[:] = labels[rng.integers(len(labels), size=len(part))]
    array.flush()
    return np.load(path, mmap_mode="r")


def _beyond_memory(array: np.ndarray) -> Iterator[list[str]]:
    for method in ("ipvc", "auto"):
        for n in (10**7, 10**8):
            call = partial(cs.consensus, array[:n], 10, method=method)
            taken, into_out = seconds(call), seconds(partial(call, out=np.ones(n, np.int32)))
            yield [
                method,
                f"{n:,}",
                milliseconds(taken),
                *(f"{1e9 * x / n:.0f}" for x in (taken, into_out)),
                peak_megabytes(call),
            ]


def _read_rows(path: str, block_info: Any) -> np.ndarray:
    return np.load(path, mmap_mode="r")[slice(*block_info[None]["array-location"][0])]


def _on_dask(array: Any) -> Iterator[list[str]]:
    import dask.array as da
    from distributed import Client, LocalCluster

    n, chunks = 5 * 10**7, ((2_500_000,) * 20, (20,))
    local = {
        name: seconds(partial(cs.consensus, array[:n], 10, method=name))
        for name in ("ipvc", "auto")
    }
    data = da.map_blocks(
        partial(_read_rows, array.filename), chunks=chunks, meta=np.empty((0, 0), "u1")
    )
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster):
        # The workers import the library on their first task.
        cs.consensus(data[:5_000_000], 10)
        for name, alone in local.items():
            taken = seconds(
                lambda name=name: cs.consensus(data, 10, method=name).labels.max().compute()
            )
            yield [name, milliseconds(alone), milliseconds(taken), f"{taken / alone:.2f}"]


def _process(*arguments: Any) -> float:
    return seconds(
        partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True), 2
    )


def _ratios(folder: Path, labels: np.ndarray) -> Iterator[list[str]]:
    table, out = folder / "labels.csv", folder / "out.csv"
    np.savetxt(table, labels, "%d", ",", header=",".join("abcdefghijklmnopqrst"), comments="")
    ensemble = cs.Ensemble(labels)
    one, two = (cs.ipvc(ensemble, 10, n_threads=n) for n in (1, 2))
    X = make_blobs(20_000, 8, centers=10, random_state=0)[0]
    views, sites = [X[:, :4], X[:, 4:], X[:, 2:6]], labels[:20_000, :3]
    pairs = {
        "LabelConsensus, consensus": [
            seconds(partial(cs.LabelConsensus(10).fit, labels)),
            seconds(partial(cs.consensus, labels, 10)),
        ],
        "ConsensusClustering, make_ensemble and consensus (n = 20,000)": [
            seconds(partial(cs.ConsensusClustering(None, 10, member_clusters=20).fit, X), 2),
            seconds(lambda: cs.consensus(cs.make_ensemble(X, n_members=30, n_clusters=20), 10), 2),
        ],
        "weighted_vote with views, majority_vote and the weights (n = 20,000)": [
            seconds(partial(cs.weighted_vote, sites, 10, views=views)),
            seconds(lambda: (cs.majority_vote(sites, 10), cs.davies_bouldin_weights(views, sites))),
        ],
        "reassign sweep: one thread, two": [
            seconds(partial(r.predict, ensemble)) for r in (one, two)
        ],
        "ipvc, reading the input once": [
            seconds(partial(cs.ipvc, labels, 10)),
            seconds(labels.max),
        ],
        "`consensa combine`, Arrow's read and write": [
            _process("-m", "consensa", "combine", table, "-k", "10", "-o", out),
            _process("-c", _READ_AND_WRITE, table, out),
        ],
        "starting Python with consensa, with NumPy": [
            _process("-c", f"import {name}") for name in ("consensa", "numpy")
        ],
    }
    for name, (first, second) in pairs.items():
        yield [name, milliseconds(first), milliseconds(second), f"{first / second:.2f}"]


def report_memory() -> None:
    labels = planted(10**6)[0]
    for method in EVERY_METHOD.values():
        method(labels[:1000], 10)
    rows = [
        [name, peak_megabytes(partial(method, labels, 10))] for name, method in EVERY_METHOD.items()
    ]
    stable = planted(36_000, 100, missing=0.2)[0]
    pac = partial(cs.metrics.pac, stable)
    rows.append([f"exact PAC, 36,000 x 100 ({seconds(pac):.1f} s)", peak_megabytes(pac)])
    print_table("Peak memory at n = 1,000,000", ["Method", "MB beyond the input"], rows)


def report_overheads() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = _ratios(Path(folder), planted(10**6)[0])
        print_table("Pairs of timings", ["Pair", "ms", "ms", "Ratio"], rows)


def report_stored() -> None:
    header = ["Method", "n", "ms", "ns a sample", "With `out`", "Peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table("A mapped uint8 file", header, _beyond_memory(_stored(Path(folder), 100)))


def report_dask() -> None:
    header = ["Method", "In process, ms", "Dask, ms", "Ratio"]
    with tempfile.TemporaryDirectory() as folder:
        print_table("Two Dask workers, n = 50,000,000", header, _on_dask(_stored(Path(folder), 50)))
