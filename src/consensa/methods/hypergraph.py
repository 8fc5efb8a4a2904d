"""Consensus by cutting the hypergraph whose edges are the base clusters: HGPA."""

from typing import Any, Unpack

import numpy as np

from .._checks import require
from ..engine.cuts import CUT_ROWS, cut_with
from ..engine.groups import settled_groups
from ..engine.iterate import Fit
from ..engine.job import Job, run
from ..engine.options import Options, public_method
from ..engine.partitioners import Pieces, cut_hypergraph
from ..engine.rules import shares
from ..engine.starts import fit_digest
from ..ensemble.cells import Counts
from ..ensemble.digest import Digest
from ..ensemble.vocabulary import starts_of
from ..result import Consensus

_SIZE_SLACK = 1.1
_MOST_HYPEREDGES = 1000


def _part_limits(job: Job, digest: Digest, seeded: np.ndarray) -> np.ndarray:
    """The largest size of each rank, among the members with k clusters and a seeded partition."""
    vocabulary = digest.block.vocabulary
    peers = np.flatnonzero(vocabulary.n_labels == job.k)
    sizes = np.sort([seeded, *digest.sizes[vocabulary.clusters_of(peers)].reshape(-1, job.k)])
    sizes *= seeded.sum() / sizes.sum(axis=1, keepdims=True)
    typical = np.average(sizes[1:], axis=0, weights=digest.weights[peers]) if len(peers) else 0
    return np.floor(np.maximum(sizes[0], typical) * _SIZE_SLACK)[::-1]


def _hyperedges(
    digest: Digest, counts: Counts, groups: np.ndarray
) -> tuple[list[list[int]], np.ndarray]:
    """Vertex i, of the group groups[i], lies in the hyperedge of each label that most of it has."""
    from scipy.sparse import csr_array

    cells = shares(counts, digest.voters).cells
    rows, columns, values = cells.where(cells.values > 0.5)
    kept, columns = np.unique(columns, return_inverse=True)
    inside = csr_array((values, (columns, rows)), (len(kept), len(counts.sizes)))[:, groups]
    most = min(len(kept), max(_MOST_HYPEREDGES, 10 * len(groups)))
    chosen = np.arange(most) * len(kept) // max(most, 1)
    return list(inside[chosen].tolil().rows), digest.voters.cluster_weights[kept[chosen]]


def _seeded_parts(job: Job, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part that has most of each group, in a seeded partition; and the parts' falling sizes."""
    from scipy.sparse import csr_array

    digest = job.digest
    seeded = fit_digest(digest, job.k, shares, job.rng())
    sizes = np.bincount(seeded, digest.repeats)
    order = np.argsort(-sizes, kind="stable")
    inside = csr_array((digest.repeats, (groups, order.argsort()[seeded])))
    return inside.argmax(axis=1).ravel(), sizes[order]


def _cut_hyperedges(job: Job) -> np.ndarray:
    digest = job.digest
    groups, n_groups = settled_groups(digest, job.k, job.rng())
    if n_groups <= job.k:
        return groups
    counts = digest.block.count(groups, n_groups)
    edges, weights = _hyperedges(digest, counts, np.arange(n_groups))
    start, sizes = _seeded_parts(job, groups)
    limits = _part_limits(job, digest, sizes)
    limits[0] = max(limits[0], counts.sizes.max())
    return cut_hypergraph(edges, weights, counts.sizes, limits, job.seed, start)[groups]


def _balance_hyperedges(job: Job) -> Fit:
    pieces, digest = Pieces(job, job.asked), job.digest
    k, sizes = min(job.asked, len(pieces.sizes)), pieces.sizes
    if k in (1, len(sizes)):
        return pieces.fit(np.arange(len(sizes)) % k)
    edges, weights = _hyperedges(digest, pieces.counts, pieces.groups)
    limits = np.full(k, np.ceil(sizes.sum() / k) + sizes.max() - 1)
    # The start lines the pieces up by seeded part, and cuts the line into equal lengths.
    line = _seeded_parts(job, pieces.rows_groups)[0][pieces.groups].argsort(kind="stable")
    start = (starts_of(sizes[line])[:-1] * k // sizes.sum())[line.argsort()]
    return pieces.fit(cut_hypergraph(edges, weights, sizes, limits, job.seed, start))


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
