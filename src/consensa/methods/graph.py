"""Consensus by cutting a graph: CSPA, HBGF, LWGP, MCLA and HGPA."""

from functools import partial
from typing import Any, Unpack

import numpy as np

from .._checks import require
from ..ensemble.digest import Digest
from ..model import Votes
from ..result import Consensus
from .cuts import CUT_ROWS, cut_with
from .groups import settled_groups
from .iterate import Fit, shares, spread_within
from .job import Job, Options, public_method, run
from .partitioners import Pieces, cut_hypergraph, metis
from .spectral import embed_bipartite, embed_rows, split, top_eigenpairs
from .starts import fit_digest
from .trust import cluster_trust
from .likelihood import member_totals

_SIZE_SLACK = 1.1


def _cut_coassociation(job: Job) -> np.ndarray:
    digest, rng = job.digest, job.rng()
    weights = digest.voters.cluster_weights
    _, points = embed_rows(digest, weights, digest.one_hot @ (weights * digest.sizes), job.k, rng)
    return split(points, digest.repeats, job.k, rng)


def _cut_bipartite(job: Job, trusting: bool = False) -> np.ndarray:
    digest, rng = job.digest, job.rng()
    _, points = embed_bipartite(digest, cluster_trust(digest) if trusting else 1, job.k, rng)
    return split(points, digest.repeats, job.k, rng)


def _balance_coassociation(job: Job) -> Fit:
    pieces = Pieces(job, job.asked)
    counts = pieces.profiles * pieces.sizes[:, None]
    # Whole numbers, so that the product is exact whatever the order of its sums.
    factor = (counts * np.sqrt(job.digest.voters.cluster_weights)) * (2**16 / counts.max())
    factor = (factor / np.sqrt(job.digest.weights.max())).round()
    return pieces.fit(metis(factor @ factor.T, pieces.sizes, job.asked, job.seed))


def _balance_bipartite(job: Job) -> Fit:
    from scipy.sparse import bmat, csr_array

    pieces = Pieces(job, job.asked)
    edges = csr_array(pieces.profiles * pieces.sizes[:, None] * job.digest.voters.cluster_weights)
    vertex_weights = np.append(pieces.sizes, np.zeros(edges.shape[1]))
    parts = metis(bmat([[None, edges], [edges.T, None]]), vertex_weights, job.asked, job.seed)
    return pieces.fit(parts[: len(pieces.sizes)])


def _meta_clusters(job: Job, balanced: bool) -> np.ndarray:
    from scipy.sparse import csr_array

    digest = job.digest
    sizes, weights = digest.sizes, digest.voters.cluster_weights
    rows, columns, shared = digest.overlap_cells
    edges = weights[rows] * weights[columns] * shared / (sizes[rows] + sizes[columns] - shared)
    if balanced:
        return metis(csr_array((edges, (rows, columns))), weights, job.k, job.seed)
    roots = np.sqrt(np.bincount(rows, edges))
    matrix = csr_array((edges / (roots[rows] * roots[columns]), (rows, columns)))
    rng = job.rng()
    if 8 * matrix.nnz > len(sizes) ** 2:
        matrix = matrix.toarray()
    return split(top_eigenpairs(matrix, job.k, rng)[1], weights / weights.min(), job.k, rng)


def _compete(job: Job, balanced: bool) -> Fit:
    meta = _meta_clusters(job, balanced)
    totals = np.bincount(meta, job.digest.voters.cluster_weights)[meta]
    places = job.digest.places()
    sampled = np.flatnonzero(places >= 0)
    table = np.zeros((job.k, len(places)))
    table[meta[places[sampled]], sampled] = (totals.min() / totals)[places[sampled]]
    fit = job.vote(Votes(table))
    fit.objective = spread_within(fit.sweep.counts, job.voters)
    return fit


def _part_limits(job: Job, digest: Digest) -> np.ndarray:
    """The largest size of each rank, among the members with k clusters and a seeded partition."""
    vocabulary = digest.block.vocabulary
    peers = np.flatnonzero(vocabulary.n_labels == job.k)
    seeded = np.bincount(fit_digest(digest, job.k, shares, job.rng()), digest.repeats)
    sizes = np.sort([seeded, *digest.sizes[vocabulary.clusters_of(peers)].reshape(-1, job.k)])
    sizes *= seeded.sum() / sizes.sum(axis=1, keepdims=True)
    typical = np.average(sizes[1:], axis=0, weights=digest.weights[peers]) if len(peers) else 0
    return np.floor(np.maximum(sizes[0], typical) * _SIZE_SLACK)[::-1]


def _hyperedges(digest: Digest, counts: np.ndarray) -> tuple[list[list[int]], np.ndarray]:
    """A group of rows lies in the hyperedge of each label that most of it has."""
    inside = 2 * counts > member_totals(counts, digest.voters)
    kept = np.flatnonzero(inside.any(axis=0))
    edges = [np.flatnonzero(column).tolist() for column in inside.T[kept]]
    return edges, digest.voters.cluster_weights[kept]


def _cut_hyperedges(job: Job) -> np.ndarray:
    digest = job.digest
    groups, n_groups = settled_groups(digest, job.k, job.rng())
    if n_groups <= job.k:
        return groups
    edges, weights = _hyperedges(digest, digest.block.count(groups, n_groups))
    sizes, limits = np.bincount(groups, digest.repeats), _part_limits(job, digest)
    limits[0] = max(limits[0], sizes.max())
    return cut_hypergraph(edges, weights, sizes, limits, job.seed)[groups]


def _balance_hyperedges(job: Job) -> Fit:
    pieces, digest = Pieces(job, job.asked), job.digest
    k = min(job.asked, len(pieces.sizes))
    if k in (1, len(pieces.sizes)):
        return pieces.fit(np.arange(len(pieces.sizes)) % k)
    edges, weights = _hyperedges(digest, pieces.profiles)
    limits = np.full(k, np.ceil(pieces.sizes.sum() / k) + pieces.sizes.max() - 1)
    return pieces.fit(cut_hypergraph(edges, weights, pieces.sizes, limits, job.seed))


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


@public_method
def hgpa(
    data: Any, n_clusters: int | None = None, *, balanced: bool = False, **options: Unpack[Options]
) -> Consensus:
    """Hypergraph partitioning (Strehl and Ghosh 2002). Needs the `partition` extra.

    Each base cluster is a hyperedge, and the cut parts as few as it can, with part sizes that
    follow the members' own. Noise parts every hyperedge, so prefer `hbgf` for noisy members.

    Parameters
    ----------
    {data}
    balanced : bool, default False
        Cut into parts of equal size, as the paper does, whatever the members say.
    {options}

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.hgpa([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    require("mtkahypar", "partition")
    fit = _balance_hyperedges if balanced else cut_with(_cut_hyperedges)
    return run("hgpa", fit, data, n_clusters, options, CUT_ROWS)
