"""The calls that ours are timed against. Each entry imports its package and returns a function."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import consensa as cs


def one_hot(labels: Any) -> sparse.csr_matrix:
    labels = np.asarray(labels)
    voted = labels >= 0
    columns = (labels + np.arange(labels.shape[1]) * (labels.max() + 1))[voted]
    return sparse.csr_matrix((np.ones(len(columns)), columns, np.append(0, voted.sum(1).cumsum())))


def _matrix(labels: Any) -> np.ndarray:
    return np.column_stack(labels) if isinstance(labels, list) else np.asarray(labels)


def _kluster_fudge() -> Callable[..., Any]:
    from kluster_fudge import KModes

    def kmodes(labels: Any, k: int) -> Any:
        return KModes(k, n_init=1, init_method="cao").fit_predict(_matrix(labels))

    # Its first call compiles.
    kmodes(np.eye(4, dtype=int), 2)
    return kmodes


def _sparse_kmeans() -> Callable[..., Any]:
    from sklearn.cluster import KMeans

    return lambda labels, k: KMeans(k, n_init=1, random_state=0).fit_predict(
        one_hot(_matrix(labels))
    )


def _scipy_lwea() -> Callable[..., Any]:
    from scipy.cluster.hierarchy import average, fcluster
    from scipy.spatial.distance import squareform

    def lwea(labels: np.ndarray, k: int) -> np.ndarray:
        hot = one_hot(labels.astype(int)).astype(np.float32)
        chances = (hot.T @ hot).toarray() / np.maximum(hot.sum(axis=0).A1, 1)[:, None]
        entropy = -(chances * np.log2(np.maximum(chances, 1e-30))).sum(axis=1)
        reliability = np.exp(-entropy / (0.4 * labels.shape[1])) / labels.shape[1]
        dense = hot.toarray()
        distance = squareform(1 - (dense * reliability.astype(np.float32)) @ dense.T, checks=False)
        return fcluster(average(distance), k, "maxclust")

    return lwea


def _scipy_components(labels: np.ndarray, _: int) -> np.ndarray:
    """Sort each member, keep the neighbours that a majority joins, and take the components."""
    links = []
    for member in labels.T:
        order = member.argsort(kind="stable")
        pairs = np.stack([order[:-1], order[1:]])[:, np.diff(member[order]) == 0]
        votes = (labels[pairs[0]] == labels[pairs[1]]).sum(axis=1)
        links.append(pairs[:, 2 * votes > labels.shape[1]])
    ends = np.hstack(links)
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(labels),) * 2)
    return sparse.csgraph.connected_components(graph, directed=False)[1]


def _er_evaluation(kind: str) -> Callable[..., Any]:
    """Its B-cubed is a mean over entities, not over records: other values, from the same work."""
    module = import_module("er_evaluation")
    scores = [getattr(module, f"{kind}_{name}") for name in ("precision", "recall")]
    return lambda truth, found: [score(found, truth) for score in scores]


def _ecg() -> Callable[..., Any]:
    # The import adds the method to igraph's graphs.
    import_module("partition_igraph")
    return import_module("igraph").Graph.community_ecg


def _factorize(table: Any) -> list[Any]:
    columns = table.T if isinstance(table, np.ndarray) else map(table.get, table)
    return [pd.factorize(column) for column in columns]


def _pyckmeans() -> Callable[..., Any]:
    from pyckmeans import CKmeans

    def resample(X: np.ndarray, k: int) -> Any:
        model = CKmeans(k, n_rep=20, p_samp=0.8, p_feat=1.0)
        model.fit(X)
        return model.predict(X)

    return resample


_PEERS: dict[str, Callable[[], Callable[..., Any]]] = {
    "kluster-fudge": _kluster_fudge,
    "sparse KMeans": _sparse_kmeans,
    "n x n SciPy": _scipy_lwea,
    "pyckmeans": _pyckmeans,
    "cchbgf": lambda: import_module("ccHBGF").find_consensus,
    "genieclust": lambda: import_module("genieclust").compare_partitions.adjusted_rand_score,
    "er-evaluation:bcubed": lambda: _er_evaluation("b_cubed"),
    "er-evaluation:pair_scores": lambda: _er_evaluation("pairwise"),
    "Genie": lambda: import_module("genieclust").Genie,
    "ECG": _ecg,
    "SciPy components": lambda: _scipy_components,
    "pandas factorize": lambda: _factorize,
    "pandas concat": lambda: lambda series: pd.concat(series, axis=1),
    "pandas pivot": lambda: lambda long: long.pivot(index="id", columns="run", values="value"),
    "NumPy argsort": lambda: lambda arrays: [array.argsort() for array in arrays],
    "our ARI": lambda: cs.metrics.adjusted_rand_score,
    "our ipvc": lambda: cs.ipvc,
}


def load(name: str) -> Callable[..., Any] | None:
    """The peer's function, or None if it is not installed. "sklearn:f" is sklearn.metrics.f."""
    try:
        if name.startswith("sklearn:"):
            return getattr(import_module("sklearn.metrics"), name.removeprefix("sklearn:"))
        return _PEERS[name]()
    except ImportError:
        return None
