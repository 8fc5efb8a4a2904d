"""Consensus by cutting a graph: CSPA, HBGF and LWGP."""

from functools import partial
from typing import Any, Unpack

import numpy as np

from ..engine.cuts import CUT_ROWS, cut_with
from ..engine.descent import descend
from ..engine.iterate import Fit
from ..engine.job import Job, run
from ..engine.options import Options, public_method
from ..engine.partitioners import Pieces, metis
from ..engine.rules import shares
from ..engine.spectral import affords_eigenvectors, embed_rows, split
from ..engine.starts import fit_digest
from ..engine.trust import cluster_trust
from ..result import Consensus


def _normalised_cut(job: Job, column_weights: np.ndarray) -> np.ndarray:
    """Cut H W H', which links two samples by the weights of the base clusters that they share."""
    digest, k, rng = job.digest, job.k, job.rng()
    if affords_eigenvectors(len(digest), k):
        return split(embed_rows(digest, column_weights, k, rng)[1], digest.repeats, k, rng)
    one_hot, weighted = digest.one_hot, (digest.one_hot * column_weights).T.tocsr()
    start = fit_digest(digest, k, shares, rng, n_init=1)
    return descend(lambda inside: one_hot @ (weighted @ inside), digest.repeats, start, k)


def _cut_coassociation(job: Job) -> np.ndarray:
    return _normalised_cut(job, job.digest.voters.cluster_weights)


def _cut_bipartite(job: Job, trusting: bool = False) -> np.ndarray:
    """Two steps on the bipartite graph lead from sample to sample."""
    digest = job.digest
    edges = digest.voters.cluster_weights * (cluster_trust(digest) if trusting else 1)
    return _normalised_cut(job, edges / digest.sizes)


def _balance_coassociation(job: Job) -> Fit:
    pieces = Pieces(job, job.asked)
    factor = pieces.table()
    roots = np.sqrt(job.digest.voters.cluster_weights / job.digest.weights.max())
    # Whole numbers, so that the product is exact whatever the order of its sums.
    factor.data = (factor.data * roots[factor.indices] * (2**16 / factor.max())).round()
    if 20 * factor.nnz > factor.shape[0] * factor.shape[1]:
        factor = factor.toarray()
    return pieces.fit(metis(factor @ factor.T, pieces.sizes, job.asked, job.seed))


def _balance_bipartite(job: Job) -> Fit:
    from scipy.sparse import bmat

    pieces = Pieces(job, job.asked)
    edges = pieces.table() * job.digest.voters.cluster_weights
    vertex_weights = np.append(pieces.sizes, np.zeros(edges.shape[1]))
    parts = metis(bmat([[None, edges], [edges.T, None]]), vertex_weights, job.asked, job.seed)
    return pieces.fit(parts[: len(pieces.sizes)])


@public_method
def cspa(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False, **options: Unpack[Options]
) -> Consensus:
    """Cluster-based similarity partitioning (Strehl and Ghosh 2002).

    A normalised cut of the co-association graph, which is never built.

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
    >>> cs.cspa([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    fit = _balance_coassociation if balanced else cut_with(_cut_coassociation)
    return run("cspa", fit, data, n_clusters, options, CUT_ROWS)


@public_method
def hbgf(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False, **options: Unpack[Options]
) -> Consensus:
    """Hybrid bipartite graph formulation (Fern and Brodley 2004).

    A normalised cut of the graph that links each sample to its base clusters.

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
    >>> cs.hbgf([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    fit = _balance_bipartite if balanced else cut_with(_cut_bipartite)
    return run("hbgf", fit, data, n_clusters, options, CUT_ROWS)


@public_method
def lwgp(data: Any, n_clusters: int | None = None, **options: Unpack[Options]) -> Consensus:
    """Locally weighted graph partitioning (Huang, Wang and Lai 2018).

    As `hbgf`, but a base cluster weighs less the more the members split it.

    Parameters
    ----------
    {data}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.lwgp([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    fit = cut_with(partial(_cut_bipartite, trusting=True))
    return run("lwgp", fit, data, n_clusters, options, CUT_ROWS)
