"""Calls to METIS and Mt-KaHyPar."""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import require

_TOTAL_WEIGHT = 2**28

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
    if upper.nnz > _tuning.METIS_EDGES:
        upper.data[
            upper.data < np.partition(upper.data, -_tuning.METIS_EDGES)[-_tuning.METIS_EDGES]
        ] = 0
        upper.eliminate_zeros()
    upper.data = _integers(upper.data)
    graph = (upper + upper.T).tocsr()
    adjacency = pymetis.CSRAdjacency(graph.indptr.astype(np.int64), graph.indices.astype(np.int64))
    n_tries = 4 if graph.nnz * n_parts.bit_length() < _tuning.METIS_WORK_FOR_TRIES else 1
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
