"""Consensus by clustering the base clusters: MCLA."""

import math
from functools import partial
from typing import Any, Unpack

import numpy as np

from ..engine.cuts import CUT_ROWS
from ..engine.descent import descend
from ..engine.iterate import Fit, scored
from ..engine.job import Job, run
from ..engine.options import Options, public_method
from ..engine.partitioners import metis
from ..engine.rules import shares
from ..engine.spectral import affords_eigenvectors, split, top_eigenpairs
from ..engine.starts import fit_digest
from ..ensemble.block import MOST_DENSE_CLUSTERS
from ..ensemble.cells import Cells, one_a_column
from ..ensemble.digest import Digest
from ..model import Model
from ..packing import Votes
from ..result import Consensus

_MOST_MEMBERS = 300
_MOST_LINKS = 20_000_000


def _jaccard_graph(digest: Digest) -> Any:
    """Weighted as if each member stood as often as its weight says."""
    from scipy.sparse import coo_array

    if len(digest.sizes) <= MOST_DENSE_CLUSTERS:
        graph = coo_array(digest.block.overlaps().astype(np.float64))
    else:
        graph = (digest.one_hot.T @ (digest.one_hot * digest.repeats[:, None])).tocoo()
    sizes, weights, a, b = digest.sizes, digest.voters.cluster_weights, graph.row, graph.col
    graph.data *= weights[a] * weights[b] / (sizes[a] + sizes[b] - graph.data)
    return graph


def _likest(digest: Digest, clusters: np.ndarray, k: int) -> np.ndarray:
    """For each base cluster, the cluster whose samples are most like its own."""
    (rows, columns, shared), sizes = digest.block.count(clusters, k)
    jaccard = shared / (sizes[rows] + digest.sizes[columns] - shared)
    return Cells(rows, columns, jaccard).highest_rows(len(digest.sizes))


def _cut_base_clusters(job: Job, digest: Digest, balanced: bool) -> np.ndarray:
    graph, weights, rng = _jaccard_graph(digest), digest.voters.cluster_weights, job.rng()
    if balanced:
        return metis(graph, weights, job.k, job.seed)
    if not affords_eigenvectors(len(weights), job.k):
        start = _likest(digest, fit_digest(digest, job.k, shares, rng, n_init=1), job.k)
        graph.data /= weights[graph.row] * weights[graph.col]
        return descend(graph.tocsr().__matmul__, weights, start, job.k)
    roots = np.sqrt(np.bincount(graph.row, graph.data))
    graph.data /= roots[graph.row] * roots[graph.col]
    matrix = graph.toarray() if 8 * graph.nnz > len(roots) ** 2 else graph.tocsr()
    return split(top_eigenpairs(matrix, job.k, rng)[1], weights / weights.min(), job.k, rng)


def _association(digest: Digest, meta: np.ndarray) -> Cells:
    """The votes: each meta-cluster's is shared among its base clusters."""
    totals = np.bincount(meta, digest.voters.cluster_weights)[meta]
    return one_a_column(meta, totals.min() / totals)


def _meta_clusters(job: Job, balanced: bool) -> np.ndarray:
    digest = some = job.digest
    if len(digest.sizes) > MOST_DENSE_CLUSTERS:
        some = digest.thinned(min(_MOST_MEMBERS, max(2, math.isqrt(_MOST_LINKS // len(digest)))))
    meta = _cut_base_clusters(job, some, balanced)
    if some is digest:
        return meta
    clusters = Model(job.k, some.weights, Votes(_association(some, meta))).clusters(some.block)
    return _likest(digest, clusters, job.k)


def _compete(job: Job, balanced: bool) -> Fit:
    rows, _, values = _association(job.digest, _meta_clusters(job, balanced))
    seen, places = job.digest.original_clusters()
    fit = job.vote(Votes(Cells(rows[places], seen.astype(np.int32), values[places])))
    return scored(fit, shares, job.voters)


@public_method
def mcla(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False, **options: Unpack[Options]
) -> Consensus:
    """Meta-clustering (Strehl and Ghosh 2002).

    A normalised cut of the Jaccard graph of the base clusters gives meta-clusters. Each sample
    joins the one in which the largest share of base clusters hold it.

    Parameters
    ----------
    {data}
    {balanced}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.mcla([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    return run("mcla", partial(_compete, balanced=balanced), data, n_clusters, options, CUT_ROWS)
