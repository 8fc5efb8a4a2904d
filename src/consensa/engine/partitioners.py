"""Calls to METIS and Mt-KaHyPar, on weighted groups of similar rows."""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from .._checks import require
from ..ensemble.vocabulary import starts_of
from .groups import settled_groups
from .iterate import Fit, model_of, scored
from .job import Job
from .rules import shares
from .tally import tally

_PIECES = 1000
_TOTAL_WEIGHT = 2**28
_MOST_EDGES = 1_000_000
_WORK_FOR_TRIES = 5_000_000

# Both libraries keep their random state in globals.
_one_at_a_time = Lock()


def _integers(weights: np.ndarray) -> np.ndarray:
    """The partitioners take only integers, and may add them in 32 bits."""
    if weights.sum() > _TOTAL_WEIGHT or (weights != np.floor(weights)).any():
        weights = weights * (_TOTAL_WEIGHT / weights.sum())
    return np.ceil(weights).astype(np.int64)


def metis(edges: Any, vertex_weights: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Cut a symmetric matrix of edge weights into k parts of equal vertex weight."""
    from scipy.sparse import csr_array, triu

    pymetis = require("pymetis", "partition")
    n_parts = min(k, int(np.count_nonzero(vertex_weights)))
    upper = triu(csr_array(edges), 1)
    if n_parts in (1, len(vertex_weights)) or not upper.nnz:
        return np.arange(len(vertex_weights), dtype=np.int32) % n_parts
    if upper.nnz > _MOST_EDGES:
        upper.data[upper.data < np.partition(upper.data, -_MOST_EDGES)[-_MOST_EDGES]] = 0
        upper.eliminate_zeros()
    upper.data = _integers(upper.data)
    graph = (upper + upper.T).tocsr()
    adjacency = pymetis.CSRAdjacency(graph.indptr.astype(np.int64), graph.indices.astype(np.int64))
    n_tries = 4 if graph.nnz * n_parts.bit_length() < _WORK_FOR_TRIES else 1
    with _one_at_a_time:
        _, parts = pymetis.part_graph(
            n_parts, adjacency, vweights=_integers(vertex_weights), eweights=graph.data,
            recursive=True, options=pymetis.Options(seed=seed % 2**31, ncuts=n_tries),
        )  # fmt: skip
    return np.array(parts, np.int32)


@cache
def _hypergraph_library() -> tuple[Any, Any]:
    module = require("mtkahypar", "partition")
    # One thread: the hypergraphs are small, and a thread pool would not survive a fork.
    return module, module.initialize(1, False)


def cut_hypergraph(
    edges: list[list[int]],
    edge_weights: Any,
    vertex_weights: Any,
    limits: Any,
    seed: int,
    start: np.ndarray,
) -> np.ndarray:
    """Cut the least weight of hyperedges, with part p at most limits[p] heavy.

    The library refines `start`, which is several times faster than finding its own.
    """
    module, library = _hypergraph_library()
    shrink = min(1.0, _TOTAL_WEIGHT / vertex_weights.sum())
    vertex_weights = np.ceil(vertex_weights * shrink).astype(np.int64)
    limits = np.ceil(limits * shrink).astype(np.int64)
    limits[limits.argmax()] += max(0, vertex_weights.sum() - limits.sum())
    with _one_at_a_time:
        module.set_seed(seed % 2**31)
        context = library.context_from_preset(module.PresetType.DETERMINISTIC)
        context.set_partitioning_parameters(len(limits), 0.03, module.Objective.KM1)
        context.set_individual_target_block_weights(limits.tolist())
        context.logging = False
        graph = library.create_hypergraph(
            context, len(vertex_weights), len(edges), edges, vertex_weights.tolist(),
            _integers(edge_weights * 1.0).tolist(),
        )  # fmt: skip
        parts = graph.create_partitioned_hypergraph(context, len(limits), start.tolist())
        parts.improve_partition(context, 1)
        return np.array(parts.get_partition(), np.int32)


class Pieces:
    """All samples in light pieces of similar rows. Equal rows are parted too, for equal parts."""

    def __init__(self, job: Job, k: int) -> None:
        digest, self.job = job.digest, job
        groups, n_groups = settled_groups(digest, k, job.rng())
        votes = shares(digest.sample.count(groups, n_groups), job.voters)
        model = job.pinned(groups, n_groups, votes)
        owners = np.asarray(job.voters.source.collect(model.clusters, np.int32))
        self.samples = np.argsort(owners, kind="stable")[np.count_nonzero(owners < 0) :]
        sizes = np.bincount(owners[self.samples], minlength=n_groups)
        n_pieces = -(-sizes // max(1, len(self.samples) // max(_PIECES, 10 * k)))
        self.groups = np.arange(n_groups).repeat(n_pieces)
        places = np.arange(len(self.groups)) - starts_of(n_pieces)[self.groups]
        self.sizes = (sizes[self.groups] + places) // n_pieces[self.groups]
        self.rows_groups, self.counts = groups, digest.block.count(groups, n_groups)
        self.n_base = len(digest.block.vocabulary)

    def table(self) -> Any:
        """The samples of each piece in each base cluster, were it typical of its group."""
        from scipy.sparse import csr_array

        (rows, columns, counts), sizes = self.counts
        profiles = csr_array((counts / sizes[rows], (rows, columns)), (len(sizes), self.n_base))
        return (profiles[self.groups] * self.sizes[:, None]).tocsr()

    def fit(self, parts: np.ndarray) -> Fit:
        voters = self.job.voters
        used, parts = np.unique(parts, return_inverse=True)
        clusters = np.full(voters.source.n_samples, -1, np.int32)
        clusters[self.samples] = parts.repeat(self.sizes)
        done = tally(voters.source, clusters, len(used))
        done.clusters = clusters
        model = model_of(shares, done.counts, voters)
        return scored(Fit(model, done, np.nan), shares, voters)
