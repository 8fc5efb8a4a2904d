"""Features and graphs, beside Genie, HDBSCAN and ECG: accuracy and speed."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import igraph
import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs

import consensa as cs

from . import peers
from .datasets import files
from .families import family_ari
from .timing import milliseconds, print_table, seconds, times_faster
from .workloads import dependent

Data = dict[str, Any]


def _hdbscan(X: np.ndarray) -> np.ndarray:
    return HDBSCAN(max(5, len(X) // 100), copy=True).fit_predict(X)


ON_FEATURES: dict[str, Callable[[Data], Any]] = {
    "members alone, k given": lambda d: cs.consensus(d["members"], d["k"]),
    "members alone, no k": lambda d: cs.consensus(d["members"]),
    "with features, no k": lambda d: cs.consensus(d["members"], features=d["X"]),
    "with features, k given": lambda d: cs.consensus(d["members"], d["k"], features=d["X"]),
    "ConsensusClustering, k given": lambda d: cs.ConsensusClustering(None, d["k"]).fit_predict(
        d["X"]
    ),
    "ConsensusClustering, no k": lambda d: cs.ConsensusClustering().fit_predict(d["X"]),
    "HDBSCAN, no k": lambda d: _hdbscan(d["X"]),
}
ON_NETWORKS: dict[str, Callable[[Data], Any]] = {
    "members alone": lambda d: cs.consensus(d["members"]),
    "with the graph": lambda d: cs.consensus(d["members"], graph=d["edges"]),
    "from the bare graph": lambda d: cs.consensus(cs.make_ensemble(d["graph"]), graph=d["edges"]),
}


def _load(path: Path) -> Data:
    with np.load(path) as file:
        data = dict(file)
    if "edges" in data:
        data["graph"] = igraph.Graph(len(data["truth"]), data["edges"].tolist())
    return data | {"k": len(set(data["truth"].tolist()) - {-1})}


def _family(name: str, calls: dict[str, Callable[[Data], Any]]) -> None:
    sets, rows = [_load(path) for path in files(f"families/{name}")], []
    for call_name, call in calls.items() if sets else ():
        started = perf_counter()
        labels = [np.asarray(call(data)) for data in sets]
        taken = perf_counter() - started
        scores = [family_ari(data["truth"], own) for data, own in zip(sets, labels, strict=True)]
        rows.append([call_name, float(np.mean(scores)), milliseconds(taken)])
    print_table(f"The {len(sets)} sets of {name}", ["Call", "Mean ARI", "ms in all"], rows)


def _planted(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten edges a node, half within its community of 50; members merge those in threes."""
    rng, k = np.random.default_rng(0), n // 50
    heads = np.arange(n).repeat(10)
    within = (heads + k * rng.integers(1, 50, len(heads))) % n
    tails = np.where(rng.random(len(heads)) < 0.5, rng.integers(n, size=len(heads)), within)
    members = np.column_stack([rng.permutation(k)[np.arange(n) % k] // 3 for _ in range(20)])
    return np.c_[heads, tails], members


def report() -> None:
    genie, ecg = peers.load("Genie"), peers.load("ECG")
    on_features = {"Genie, k given": lambda d: genie(d["k"]).fit_predict(d["X"])} if genie else {}
    on_networks = {"ECG": lambda d: ecg(d["graph"]).membership} if ecg else {}
    _family("algorithms", ON_FEATURES | on_features)
    _family("networks", ON_NETWORKS | on_networks)


def report_speed(n: int = 1_000_000) -> None:
    rows = []
    for d in (2, 16):
        X = make_blobs(n // 100, d, centers=10, random_state=0)[0]
        peer = seconds(lambda X=X: HDBSCAN(copy=True).fit(X))
        for k in (10, None):
            ours = seconds(lambda X=X, k=k: cs.ConsensusClustering(n_clusters=k).fit(X))
            name = f"ConsensusClustering, {len(X):,} x {d}, k = {k}"
            rows.append([name, milliseconds(ours), f"{times_faster(peer / ours)} HDBSCAN"])
    labels, truth = dependent(n)
    rng = np.random.default_rng(0)
    X = 1.2 * rng.normal(size=(10, 16))[truth] + rng.normal(size=(n, 16))
    edges, members = _planted(n)
    for name, call in {
        f"features, {n:,} x 16": lambda: cs.consensus(labels, 10, features=X),
        f"ConsensusClustering, {n:,} x 16": lambda: cs.ConsensusClustering(n_clusters=10).fit(X),
        f"graph, {len(edges):,} edges": lambda: cs.consensus(members, graph=edges),
    }.items():
        rows.append([name, milliseconds(seconds(call)), ""])
    print_table("Speed", ["Call", "ms", "Against the peer"], rows)
