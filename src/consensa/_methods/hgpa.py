"""Consensus by cutting the hypergraph whose edges are the base clusters: HGPA.

Objective: the weight of the hyperedges that the cut parts, under limits on the parts' sizes.
Steps: group similar rows, let Mt-KaHyPar refine a seeded partition, and extend it to all rows.
"""

from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import require
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.vocabulary import starts_of
from .._fit.cuts import cut_and_extend
from .._fit.groups import settled_groups
from .._fit.job import Job, Method
from .._fit.loop import Fit
from .._fit.options import Options
from .._fit.pieces import Pieces
from .._fit.rules import shares
from .._fit.run import run
from .._fit.specks import by_falling_size
from .._fit.starts import fit_coreset
from .._model.result import Consensus
from .._solvers.partitioners import cut_hypergraph


def _part_limits(job: Job, coreset: Coreset, seeded: np.ndarray) -> np.ndarray:
    """The largest size of each rank, among the members with k clusters and a seeded partition."""
    vocabulary = coreset.block.vocabulary
    peers = np.flatnonzero(vocabulary.n_labels == job.k)
    sizes = np.sort([seeded, *coreset.sizes[vocabulary.clusters_of(peers)].reshape(-1, job.k)])
    sizes *= seeded.sum() / sizes.sum(axis=1, keepdims=True)
    typical = np.average(sizes[1:], axis=0, weights=coreset.weights[peers]) if len(peers) else 0
    return np.floor(np.maximum(sizes[0], typical) * _tuning.HGPA_SIZE_SLACK)[::-1]


def _hyperedges(
    coreset: Coreset, counts: Counts, groups: np.ndarray
) -> tuple[list[list[int]], np.ndarray]:
    """Vertex i, of the group groups[i], lies in the hyperedge of each label that most of it has."""
    from scipy.sparse import csr_array

    cells = shares(counts, coreset.voters).cells
    rows, columns, values = cells.where(cells.values > 0.5)
    kept, columns = np.unique(columns, return_inverse=True)
    inside = csr_array((values, (columns, rows)), (len(kept), len(counts.sizes)))[:, groups]
    most = min(len(kept), max(_tuning.HGPA_HYPEREDGES, 10 * len(groups)))
    chosen = np.arange(most) * len(kept) // max(most, 1)
    return list(inside[chosen].tolil().rows), coreset.voters.cluster_weights[kept[chosen]]


def _seeded_parts(job: Job, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A seeded partition: each row's part, the part with most of each group, and falling sizes."""
    from scipy.sparse import csr_array

    coreset = job.coreset
    seeded, sizes = by_falling_size(fit_coreset(coreset, job.k, shares, job.rng()), coreset)
    return seeded, csr_array((coreset.repeats, (groups, seeded))).argmax(axis=1).ravel(), sizes


def _unless_worse(
    parts: np.ndarray, start: np.ndarray, table: Any, sizes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Noise parts every hyperedge, and then the least cut is an accident that loses the clusters.

    `table` has the samples of each vertex in each base cluster.
    """
    from scipy.sparse import csr_array

    def agreement(parts: np.ndarray) -> float:
        counts = csr_array((np.ones(len(parts)), (parts, np.arange(len(parts))))) @ table
        return float((counts**2 @ weights / np.bincount(parts, sizes).clip(1)).sum())

    enough = _tuning.LEAST_AGREEMENT * agreement(start)
    return parts if agreement(parts) >= enough else start


def _cut_hyperedges(job: Job) -> np.ndarray:
    from scipy.sparse import csr_array

    coreset = job.coreset
    groups, n_groups = settled_groups(coreset, job.k, job.rng())
    seeded, start, sizes = _seeded_parts(job, groups)
    if n_groups <= job.k:
        return seeded
    counts = coreset.block.count(groups, n_groups)
    edges, weights = _hyperedges(coreset, counts, np.arange(n_groups))
    limits = _part_limits(job, coreset, sizes)
    limits[0] = max(limits[0], counts.sizes.max())
    parts = cut_hypergraph(edges, weights, counts.sizes, limits, job.seed, start)
    rows, columns, values = counts.cells
    table = csr_array((values, (rows, columns)), (n_groups, len(coreset.sizes)))
    parts = _unless_worse(parts, start, table, counts.sizes, coreset.voters.cluster_weights)
    # A group is seldom pure, so the rows of one that stays keep their own parts.
    return np.where((parts == start)[groups], seeded, parts[groups])


def _balance_hyperedges(job: Job) -> Fit:
    pieces, coreset = Pieces(job, job.asked), job.coreset
    k, sizes = min(job.asked, len(pieces.sizes)), pieces.sizes
    if k in (1, len(sizes)):
        return pieces.fit(np.arange(len(sizes)) % k)
    edges, weights = _hyperedges(coreset, pieces.counts, pieces.groups)
    limits = np.full(k, np.ceil(sizes.sum() / k) + sizes.max() - 1)
    # The start lines the pieces up by seeded part, and cuts the line into equal lengths.
    line = _seeded_parts(job, pieces.rows_groups)[1][pieces.groups].argsort(kind="stable")
    start = (starts_of(sizes[line])[:-1] * k // sizes.sum())[line.argsort()]
    parts = cut_hypergraph(edges, weights, sizes, limits, job.seed, start)
    return pieces.fit(
        _unless_worse(parts, start, pieces.table(), sizes, coreset.voters.cluster_weights)
    )


def hgpa(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Hypergraph partitioning. Needs the `partition` extra.

    Each base cluster is a hyperedge, and the cut parts as few as it can, with part sizes that
    follow the members' own. The cut refines a seeded partition. Noise parts every hyperedge, so
    that partition stays if the members agree clearly less with the cut.

    Parameters
    ----------
    balanced : bool, default False
        Cut into parts of equal size, as the paper does, whatever the members say.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    References
    ----------
    Strehl and Ghosh (2002). Cluster ensembles. JMLR 3.

    Examples
    --------
    >>> cs.hgpa([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    require("mtkahypar", "partition")
    fit = _balance_hyperedges if balanced else partial(cut_and_extend, _cut_hyperedges)
    return run(Method("hgpa", fit, _tuning.CUT_ROWS), data, n_clusters, options)
