"""Consensus by clustering the base clusters: MCLA.

Objective: the normalised cut of the base clusters' Jaccard graph, whose parts are meta-clusters.
Rule: a sample joins the meta-cluster in which the largest share of base clusters hold it.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._data.cells import Cells, one_a_column
from .._data.coreset import Coreset
from .._fit.cuts import cut_and_extend
from .._fit.job import Job, Method
from .._fit.options import Options
from .._fit.rules import shares
from .._fit.run import run
from .._fit.starts import best_run
from .._model.model import Model
from .._model.result import Consensus
from .._model.votes import Votes
from .._solvers.descent import descend
from .._solvers.partitioners import metis
from .._solvers.spectral import affords_eigenvectors, split, top_eigenpairs


def _jaccard_graph(coreset: Coreset) -> Any:
    """Weighted as if each member stood as often as its weight says."""
    from scipy.sparse import coo_array

    if len(coreset.sizes) <= _tuning.MOST_DENSE_OVERLAPS:
        graph = coo_array(coreset.block.overlaps().astype(np.float64))
    else:
        graph = (coreset.one_hot.T @ (coreset.one_hot * coreset.repeats[:, None])).tocoo()
    sizes, weights, a, b = coreset.sizes, coreset.voters.cluster_weights, graph.row, graph.col
    graph.data *= weights[a] * weights[b] / (sizes[a] + sizes[b] - graph.data)
    return graph


def _likest(coreset: Coreset, clusters: np.ndarray, k: int) -> np.ndarray:
    """For each base cluster, the cluster whose samples are most like its own."""
    (rows, columns, shared), sizes = coreset.block.count(clusters, k)
    jaccard = shared / (sizes[rows] + coreset.sizes[columns] - shared)
    return Cells(rows, columns, jaccard).highest_rows(len(coreset.sizes))


def _cut_base_clusters(job: Job, coreset: Coreset, balanced: bool) -> np.ndarray:
    graph, weights, rng = _jaccard_graph(coreset), coreset.voters.cluster_weights, job.rng()
    if balanced:
        return metis(graph, weights, job.k, job.seed)
    if not affords_eigenvectors(len(weights), job.k):
        start = _likest(coreset, best_run(coreset, job.k, shares, rng, n_init=1), job.k)
        graph.data /= weights[graph.row] * weights[graph.col]
        return descend(graph.tocsr(), None, weights, start, job.k)
    roots = np.sqrt(np.bincount(graph.row, graph.data))
    graph.data /= roots[graph.row] * roots[graph.col]
    matrix = graph.toarray() if 8 * graph.nnz > len(roots) ** 2 else graph.tocsr()
    return split(top_eigenpairs(matrix, job.k, rng)[1], weights / weights.min(), job.k, rng)


def _compete(coreset: Coreset, meta: np.ndarray, k: int) -> np.ndarray:
    """Each row's meta-cluster, whose one vote is shared among its base clusters."""
    totals = np.bincount(meta, coreset.voters.cluster_weights)[meta]
    votes = Votes(one_a_column(meta, totals.min() / totals))
    return Model(k, coreset.weights, votes).clusters(coreset.block)


def _meta_clusters(job: Job, balanced: bool) -> np.ndarray:
    coreset = some = job.coreset
    if len(coreset.sizes) > _tuning.MOST_DENSE_OVERLAPS:
        some = coreset.thinned(
            min(_tuning.MCLA_MEMBERS, max(2, math.isqrt(_tuning.MCLA_LINKS // len(coreset))))
        )
    meta = _cut_base_clusters(job, some, balanced)
    return meta if some is coreset else _likest(coreset, _compete(some, meta, job.k), job.k)


def _cut(job: Job, balanced: bool) -> np.ndarray:
    return _compete(job.coreset, _meta_clusters(job, balanced), job.k)


def mcla(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Meta-clustering.

    A normalised cut of the Jaccard graph of the base clusters gives meta-clusters. Each sample
    joins the one in which the largest share of base clusters hold it.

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
    Strehl and Ghosh (2002). Cluster ensembles. JMLR 3.

    Examples
    --------
    >>> cs.mcla([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    fit = partial(cut_and_extend, partial(_cut, balanced=balanced))
    return run(Method("mcla", fit, _tuning.CUT_ROWS), data, n_clusters, options)
