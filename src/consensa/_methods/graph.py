"""Consensus by cutting a graph: CSPA, HBGF and LWGP.

Rule: two samples are linked by the weights of the base clusters that they share.
Objective: the normalised cut of that graph, which is never built.
Steps: embed the coreset by eigenvectors, split it by k-means, and extend that to all rows.
"""

from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset
from .._fit.cuts import cut_and_extend
from .._fit.embedding import embed_rows
from .._fit.job import Job, Method
from .._fit.loop import Fit
from .._fit.options import Options
from .._fit.pieces import Pieces
from .._fit.reliability import cluster_reliability
from .._fit.rules import disagreement, shares
from .._fit.run import run
from .._fit.starts import best_run
from .._model.result import Consensus
from .._solvers.descent import descend
from .._solvers.partitioners import metis
from .._solvers.spectral import affords_eigenvectors, split


def _normalised_cut(job: Job, column_weights: np.ndarray) -> np.ndarray:
    """Cut H W H', which links two samples by the weights of the base clusters that they share."""
    coreset, k, rng = job.coreset, job.k, job.rng()
    if affords_eigenvectors(len(coreset), k):
        return split(embed_rows(coreset, column_weights, k, rng)[1], coreset.repeats, k, rng)
    start = best_run(coreset, k, shares, rng, n_init=1)
    moved = descend(coreset.one_hot, column_weights, coreset.repeats, start, k)
    # Among small, noisy base clusters the least cut follows the few that are pure by chance.
    enough = _tuning.LEAST_AGREEMENT * _agreement(coreset, start, k)
    return moved if _agreement(coreset, moved, k) >= enough else start


def _agreement(coreset: Coreset, clusters: np.ndarray, k: int) -> float:
    counts = coreset.block.count(clusters, k)
    return 1 - disagreement(counts, shares(counts, coreset.voters), coreset.voters)


def _cut_coassociation(job: Job) -> np.ndarray:
    return _normalised_cut(job, job.coreset.voters.cluster_weights)


def _cut_bipartite(job: Job, locally_weighted: bool = False) -> np.ndarray:
    """Two steps on the bipartite graph lead from sample to sample."""
    coreset = job.coreset
    edges = coreset.voters.cluster_weights * (
        cluster_reliability(coreset) if locally_weighted else 1
    )
    return _normalised_cut(job, edges / coreset.sizes)


def _balance_coassociation(job: Job) -> Fit:
    pieces = Pieces(job, job.asked)
    factor = pieces.table()
    roots = np.sqrt(job.coreset.voters.cluster_weights / job.coreset.weights.max())
    # Whole numbers, so that the product is exact whatever the order of its sums.
    factor.data = (factor.data * roots[factor.indices] * (2**16 / factor.max())).round()
    if 20 * factor.nnz > factor.shape[0] * factor.shape[1]:
        factor = factor.toarray()
    return pieces.fit(metis(factor @ factor.T, pieces.sizes, job.asked, job.seed))


def _balance_bipartite(job: Job) -> Fit:
    from scipy.sparse import bmat

    pieces = Pieces(job, job.asked)
    edges = pieces.table() * job.coreset.voters.cluster_weights
    vertex_weights = np.append(pieces.sizes, np.zeros(edges.shape[1]))
    parts = metis(bmat([[None, edges], [edges.T, None]]), vertex_weights, job.asked, job.seed)
    return pieces.fit(parts[: len(pieces.sizes)])


def cspa(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Cluster-based similarity partitioning.

    A normalised cut of the co-association graph, which is never built.

    Parameters
    ----------
    balanced : bool, default False
        Cut into parts of equal size with METIS, as the paper does, whatever the members say.
        Needs the `partition` extra.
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
    >>> cs.cspa([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    fit = _balance_coassociation if balanced else partial(cut_and_extend, _cut_coassociation)
    return run(Method("cspa", fit, _tuning.CUT_ROWS), data, n_clusters, options)


def hbgf(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Hybrid bipartite graph formulation.

    A normalised cut of the graph that links each sample to its base clusters.

    Parameters
    ----------
    balanced
        As for `cspa`.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    References
    ----------
    Fern and Brodley (2004). Solving cluster ensemble problems by bipartite graph
    partitioning. ICML.

    Examples
    --------
    >>> cs.hbgf([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    fit = _balance_bipartite if balanced else partial(cut_and_extend, _cut_bipartite)
    return run(Method("hbgf", fit, _tuning.CUT_ROWS), data, n_clusters, options)


def lwgp(
    data: Any, n_clusters: int | None = None, *,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Locally weighted graph partitioning.

    As `hbgf`, but a base cluster weighs less the more the members split it.

    Parameters
    ----------
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    References
    ----------
    Huang, Wang and Lai (2018). Locally weighted ensemble clustering. IEEE Trans. Cybernetics 48.

    Examples
    --------
    >>> cs.lwgp([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    fit = partial(cut_and_extend, partial(_cut_bipartite, locally_weighted=True))
    return run(Method("lwgp", fit, _tuning.CUT_ROWS), data, n_clusters, options)
