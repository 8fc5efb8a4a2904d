"""The default method, guided by features or a graph."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _tuning
from .._checks import TooLarge, positive_int, seed_from
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.graphs import graph_on
from .._data.matrices import as_features, as_numbers, row_names
from .._data.names import rows_by_name
from .._data.voters import Voters
from .._fit.agglomeration import majority_clusters
from .._fit.communities import communities
from .._fit.finish import check_options
from .._fit.guide import Guide, block_of, drawn_rows, feature_graph, judged, own_cuts, rounded
from .._fit.imposed import imposed
from .._fit.options import Options
from .._fit.run import run
from .._model.result import Consensus
from .._solvers.graph import Graph, compact
from .._solvers.neighbours import Landmarks, neighbours
from .._threads import thread_limit
from .default import DEFAULT


class Verdict(NamedTuple):
    """The nodes' labels, and the voters' qualities. `own` is the say of the graph's own cuts."""

    labels: np.ndarray
    qualities: np.ndarray
    strategy: str
    own: float = 1.0


def guided(
    data: Any, n_clusters: int | None, options: Options, features: Any, graph: Any,
    representation: str | None,
) -> Consensus:  # fmt: skip
    if features is not None and graph is not None:
        raise TypeError("Give either features or a graph, not both.")
    k = None if n_clusters is None else positive_int(n_clusters, "n_clusters")
    check_options(options)
    ensemble, seed = options.open(data), seed_from(options.random_state)
    options = options._replace(weights=None, missing_label=-1, random_state=seed)
    voters, n = Voters.of(ensemble), ensemble.n_samples
    with thread_limit(options.n_threads):
        if graph is None:
            X = _features_for(ensemble, features, representation)
            rows = graph_rows(n, k or int(np.median(voters.vocabulary.n_labels)), seed)
            _check_search(len(rows), X.shape[1])
        else:
            matrix, rows = graph_on(graph, ensemble.index, n, representation), np.arange(n)
        is_sampled, codes = len(rows) < n, rows_at(voters.source, rows)
        if not (voted := codes.any(axis=1)).all():
            rows, codes = rows[voted], codes[voted]
        # Members that all agree leave nothing to decide.
        if k == 1 or len(rows) <= (k or 2) or (codes == codes[:, :1]).all():
            return run(DEFAULT, ensemble, k, options)
        if graph is None:
            links = feature_graph(*neighbours(X[rows], n_neighbours(len(rows))))
        else:
            links = Graph.of(matrix if len(rows) == n else matrix[rows][:, rows])
        guide = Guide(links, Block.canonical(codes, voters.vocabulary), voters.weights)
        if not guide.is_informative:
            return run(DEFAULT, ensemble, k, options)
        decide = by_cuts if graph is None else _by_communities_or_cuts
        verdict, nodes = decide(guide, k, seed), np.full(n, -1)
        qualities = member_qualities(verdict, voters, ensemble.n_members)
        if is_sampled:
            # Where the members can tell, they label the rest better than a neighbour does.
            if verdict.own < 0.5:
                weights = ensemble.weights * qualities
                return run(DEFAULT, ensemble, k, options._replace(weights=weights))
            voted = np.asarray(voters.source.collect(_is_voted, bool))
            nodes = np.where(voted, Landmarks.of(X[rows]).find(X, verdict.labels), nodes)
        nodes[rows] = np.arange(len(rows))
        labels = np.append(verdict.labels, np.int32(-1))[nodes]
        again = partial(relabel, decide, links, rows, nodes, int(labels.max()) + 1)
        return imposed(DEFAULT, ensemble, options, labels, qualities, verdict.strategy, again)


def member_qualities(verdict: Verdict, voters: Voters, n_members: int) -> np.ndarray:
    """At most 1. A soft member has the mean of its voters'."""
    sums = np.bincount(voters.members, verdict.qualities, n_members)
    means = sums / np.bincount(voters.members, minlength=n_members).clip(1)
    return np.where(sums > 0, means / means.max(), 1)


def relabel(
    decide: Callable[..., Verdict], graph: Graph, rows: np.ndarray, nodes: np.ndarray, k: int,
    voters: Voters, seed: int,
) -> np.ndarray:  # fmt: skip
    """`rows` has each node's sample, and `nodes` each sample's node or -1."""
    block = Block.canonical(rows_at(voters.source, rows), voters.vocabulary)
    return np.append(decide(Guide(graph, block, voters.weights), k, seed).labels, -1)[nodes]


def n_neighbours(n_samples: int, most: int = _tuning.N_NEIGHBOURS) -> int:
    """Among few samples, the usual number would reach across clusters."""
    return max(min(most, n_samples // 4), 1)


def _is_voted(block: Block) -> np.ndarray:
    return np.asarray(block.ranks().any(axis=1))


def _features_for(ensemble: Ensemble, features: Any, representation: str | None) -> Any:
    X = as_features(features, representation, "features")
    X = rows_by_name(X, ensemble.index, "features", row_names(features))
    if X.shape[0] != ensemble.n_samples:
        raise ValueError(
            f"features has shape {X.shape}, but the members label {ensemble.n_samples:,} samples: "
            "give it one row a sample."
        )
    return as_numbers(X, "features")


def graph_rows(n_samples: int, k: int | None, seed: int) -> np.ndarray:
    """The samples that a graph of neighbours is made of."""
    size = max(_tuning.GRAPH_ROWS, _tuning.GRAPH_ROWS_PER_CLUSTER * (k or 1))
    return drawn_rows(n_samples, size, seed)


def _check_search(n_rows: int, n_features: int) -> None:
    if n_features > _tuning.TREE_DIMENSIONS and n_rows > _tuning.MOST_SEARCHED_ROWS:
        raise TooLarge(
            f"So many clusters need the neighbours of {n_rows:,} samples, past the limit of "
            f"{_tuning.MOST_SEARCHED_ROWS:,} for over {_tuning.TREE_DIMENSIONS} features. Pass an "
            "approximate graph of neighbours as graph, or leave features out."
        )


def from_labels(codes: np.ndarray, k: int | None, seed: int, weights: np.ndarray) -> Consensus:
    options = Options(weights, 0, (0,), random_state=seed, progress=False)
    return run(DEFAULT, codes, k, options)


def _by_communities_or_cuts(guide: Guide, k: int | None, seed: int) -> Verdict:
    found = communities(guide, k, partial(from_labels, guide.block.codes, k, seed))
    return by_cuts(guide, k, seed) if found is None else Verdict(*found, "communities")


def by_cuts(guide: Guide, k: int | None, seed: int) -> Verdict:
    """Weigh the members by their cuts, add the graph's own cuts to them, and combine all."""
    judge, qualities = judged(guide, k)
    if k is None:
        # Cuts tell good members from bad ones, but say little of how many clusters there are.
        qualities = np.minimum(qualities, _tuning.GOOD_QUALITY * min(qualities.max(), 1))
        labels = from_labels(guide.block.codes, None, seed, guide.weights * qualities).labels
        return Verdict(labels, qualities, "cuts", 0)
    # A finer member can say less about which k clusters are right.
    qualities = qualities * rounded(np.minimum(k / guide.ks, 1))
    cuts = own_cuts(guide, judge, qualities, k)
    own = judge.rate(cuts) * _tuning.OWN_CUT_WEIGHT * math.fsum(guide.weights)
    weights = np.append(guide.weights * qualities, own)
    block = block_of([*guide.members, *cuts])
    labels = from_labels(block.codes, k, seed, weights).labels
    # A tree of random walks can lose what only a few, heavy members agree on.
    linked = majority_clusters(block, weights, k=k, exact=False)[0]
    if judge.cost(linked) < _tuning.CLEARLY_LESS_CUT * judge.cost(labels):
        labels = linked
    return Verdict(compact(labels), qualities, "cuts", own.sum() / weights.sum())
