"""Iterative pairwise consensus, on labels or on any given similarity matrix.

Rule: a sample moves to the cluster of highest mean similarity. On labels that is IPVC.
Objective: 1 - the mean similarity of a sample to its cluster.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import is_a, positive_int, seed_from, warn
from .._data.ensemble import numbered_labels
from .._data.factorize import as_missing_label
from .._data.names import names_of, positions
from .._fit.finish import by_size, check_options
from .._fit.options import Options
from .._fit.previous import lasting_names
from .._fit.rules import shares
from .._fit.run import run
from .._fit.start_options import Start
from .._fit.starts import best_of_starts
from .._fit.sweep import worst_served
from .._lazy import cached_property
from .._model.labeller import ClusterNames
from .._model.result import Consensus
from .._scores.succession import Clustering
from .._solvers.linkage import Tree
from .._solvers.restarts import Stopping
from .voting import voting


@dataclass(eq=False, repr=False, kw_only=True)
class _SimilarityConsensus(Consensus):
    _shares: np.ndarray
    _places: np.ndarray

    @cached_property
    def confidence(self) -> np.ndarray:
        own = np.arange(len(self._places)), self._places
        rivals = self._shares.copy()
        rivals[own] = 0
        return np.clip(1 - rivals.max(axis=1) / np.maximum(self._shares[own], 1e-300), 0, 1)

    def membership(self, data: Any = None, *, sample_axis: int | None = None) -> np.ndarray:
        return self._shares.copy() if data is None else super().membership(data)


@dataclass
class _Run:
    clusters: np.ndarray
    means: np.ndarray
    objective: float
    n_iter: int
    converged: bool


def _checked(similarity: Any) -> Any:
    from scipy.sparse import csr_array, issparse

    if is_a(similarity, "pandas", "DataFrame") and set(similarity.columns) == set(similarity.index):
        places = positions(similarity.columns, similarity.index, "similarity")
        similarity = similarity if places is None else similarity.iloc[:, places]
    matrix = csr_array(similarity, copy=True) if issparse(similarity) else np.asarray(similarity)
    if matrix.ndim != 2 or not 0 < matrix.shape[0] == matrix.shape[1]:
        raise ValueError(f"similarity must be a square matrix, not of shape {matrix.shape}.")
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"similarity must hold real numbers, not {matrix.dtype}.")
    if not np.isfinite([matrix.min(), matrix.max()]).all():
        raise ValueError("similarity holds NaN or infinity.")
    return matrix if matrix.dtype.char in "fd" else matrix.astype(np.float64)


def _sums(matrix: Any, clusters: np.ndarray, k: int) -> np.ndarray:
    """Each sample's summed similarity to each cluster; -1 is in none."""
    return matrix @ (clusters[:, None] == np.arange(k)).astype(matrix.dtype)


def _sums_after(matrix: Any, sums: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Read only the columns of the samples that moved, if they are few and rounding allows."""
    moved, k = np.flatnonzero(before != after), sums.shape[1]
    if matrix.dtype != np.float64 or len(moved) > len(after) // 8:
        return _sums(matrix, after, k)
    columns = matrix[:, moved]
    return sums + _sums(columns, after[moved], k) - _sums(columns, before[moved], k)


def _seeded(matrix: Any, k: int, rng: np.random.Generator) -> np.ndarray:
    """As for labels: seed too many groups, far apart, and merge the most alike."""
    n, top = matrix.shape[0], float(matrix.max())
    distance, groups, n_groups = np.full(n, np.inf), np.full(n, -1), 0
    while n_groups < 2 * k + 4 and distance.any():
        chances = (distance / distance.max()) ** 4 if n_groups else np.ones(n)
        seed = rng.choice(n, p=chances / chances.sum())
        row = matrix[seed] if isinstance(matrix, np.ndarray) else matrix[[seed]].toarray()[0]
        gaps = top - row.astype(np.float64)
        groups[(gaps < distance) & (row != 0)] = n_groups
        distance = np.minimum(distance, gaps)
        groups[seed], distance[seed], n_groups = n_groups, 0, n_groups + 1
    # In a sparse graph, groups grow outward until they meet.
    while True:
        sums = _sums(matrix, groups, n_groups)
        reached = (groups < 0) & (sums.max(axis=1) > 0)
        if not reached.any():
            break
        groups[reached] = sums[reached].argmax(axis=1)
    members = groups == np.arange(n_groups)[:, None]
    sizes = members.sum(axis=1)
    means = members @ sums / sizes / sizes[:, None]
    tree = Tree.grow(-(means + means.T) / (np.abs(means).max() or 1), sizes)
    return np.where(groups < 0, -1, tree.cut(k)[groups])


def _iterate(matrix: Any, clusters: np.ndarray, k: int, max_iter: int) -> _Run:
    samples, stopping = np.arange(len(clusters)), Stopping(max_iter)
    sums = _sums(matrix, clusters, k)
    while True:
        sizes = np.bincount(clusters + 1, minlength=k + 1)[1:]
        means = sums / np.maximum(sizes, 1)
        moved = np.where(sizes > 0, means, -np.inf).argmax(axis=1)
        rows, empty = worst_served(means[samples, moved], moved, np.bincount(moved, minlength=k))
        moved[rows] = empty
        sums, settled = _sums_after(matrix, sums, clusters, moved), bool((moved == clusters).all())
        if stopping.reached(settled, hash(moved.tobytes())):
            means = sums / np.bincount(moved)
            objective = 1 - float(means[samples, moved].mean())
            return _Run(moved, means, objective, stopping.n_iter, settled)
        clusters = moved


def _n_distinct_rows(matrix: Any, most: int) -> int:
    rows: set[bytes] = set()
    for i in range(matrix.shape[0]):
        rows.add((matrix[i] if isinstance(matrix, np.ndarray) else matrix[[i]].toarray()).tobytes())
        if len(rows) == most:
            break
    return len(rows)


def _from_similarity(similarity: Any, n_clusters: Any, start: Start, options: Options) -> Consensus:
    for name in ("weights", "sample_axis", "out"):
        if getattr(options, name) is not None:
            raise TypeError(f"{name} does not apply to a similarity matrix.")
    check_options(options)
    if n_clusters is None:
        raise ValueError("n_clusters is required with a similarity matrix.")
    matrix, asked = _checked(similarity), positive_int(n_clusters, "n_clusters")
    if (k := _n_distinct_rows(matrix, asked)) < asked:
        warn(f"n_clusters is {asked}, but similarity has only {k} distinct rows.")
    rng, index = np.random.default_rng(seed_from(options.random_state)), names_of(similarity)
    if start.init is None:
        best = best_of_starts(
            lambda _: _iterate(matrix, _seeded(matrix, k, rng), k, start.max_iter), start.n_init
        )
    else:
        clusters, names = numbered_labels(
            start.init, matrix.shape[0], index, as_missing_label(options.missing_label), "init"
        )
        if len(names) > asked:
            raise ValueError(f"init has {len(names)} clusters, but n_clusters is {asked}.")
        best = _iterate(matrix, np.where(clusters < k, clusters, -1), k, start.max_iter)
    return _result(best, index, options.previous)


def _result(best: _Run, index: Any, previous: Any) -> Consensus:
    _, first, sizes = np.unique(best.clusters, return_index=True, return_counts=True)
    places, names = by_size(sizes, first)[0], ClusterNames.first(len(sizes))
    if previous is not None:
        after = Clustering(places[best.clusters], names.labels, index)
        names, moves = lasting_names(previous, after, None)
        places = moves[places]
    order, places = places.argsort(), places[best.clusters]
    means = np.maximum(best.means[:, order], 0).astype(np.float64)
    means[~means.any(axis=1)] = 1
    return _SimilarityConsensus(
        method="ipc", sizes=sizes[order], _objective=best.objective, n_iter=best.n_iter,
        converged=best.converged, index=index, _labels=names.labels[places], _names=names,
        _places=places, _shares=means / means.sum(axis=1, keepdims=True),
    )  # fmt: skip


def ipc(
    data: Any = None, n_clusters: int | None = None, *, similarity: Any = None, init: Any = None,
    n_init: int | None = None, max_iter: int = 100,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Iterative pairwise consensus.

    Each sample moves to the cluster of highest mean similarity, until nothing moves. On labels the
    similarity is co-association, and the rule is exactly that of `ipvc`.

    Parameters
    ----------
    similarity : dense or sparse matrix of shape (n_samples, n_samples), optional
        In place of `data`; it needs `n_clusters`, and its result cannot predict. A frame's index
        names the samples.
    init, n_init, max_iter
        As for `ivc`.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is 1 - the mean similarity of a sample to its cluster.

    References
    ----------
    Nguyen and Caruana (2007). Consensus clusterings. ICDM.

    Examples
    --------
    >>> cs.ipc(similarity=[[1, 0.9, 0], [0.9, 1, 0.1], [0, 0.1, 1]], n_clusters=2).labels
    array([0, 0, 1], dtype=int32)
    """
    options = Options.among(locals())
    if (data is None) == (similarity is None):
        raise TypeError("Give either data or similarity.")
    start = Start(init, n_init, max_iter)
    if similarity is None:
        return run(voting("ipc", shares, start), data, n_clusters, options)
    return _from_similarity(similarity, n_clusters, start, options)
