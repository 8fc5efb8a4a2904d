"""The default method, guided by features or a graph."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _tuning_features
from .._checks import positive_int, seed_from, warn
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.graphs import graph_on
from .._data.matrices import as_features, as_numbers, row_names
from .._data.names import rows_by_name
from .._data.voters import Voters
from .._fit.communities import communities
from .._fit.finish import check_options
from .._fit.guide import Guide, drawn_rows, feature_graph, judged, own_cuts
from .._fit.imposed import imposed
from .._fit.options import Options
from .._fit.run import run
from .._model.result import Consensus
from .._solvers.graph import Graph, compact
from .._solvers.neighbours import Landmarks, neighbours
from .._threads import thread_limit
from .default import DEFAULT


class Verdict(NamedTuple):
    """The members' weights, and the nodes' labels. `own` is the share that the graph's cuts had."""

    weights: np.ndarray
    labels: np.ndarray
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
    options = options._replace(random_state=(seed := seed_from(options.random_state)))
    ensemble = options.open(data)
    voters, n = Voters.of(ensemble), ensemble.n_samples
    with thread_limit(options.n_threads):
        if graph is None:
            X, rows = _features_for(ensemble, features, representation), _sample(voters, k, seed)
        else:
            matrix, rows = graph_on(graph, ensemble.index, n, representation), np.arange(n)
        whole = len(rows) == n
        codes = rows_at(voters.source, rows)
        if not (voted := codes.any(axis=1)).all():
            rows, codes = rows[voted], codes[voted]
        block, verdict = Block.canonical(codes, voters.vocabulary), None
        if k != 1 and len(rows) > max(k or 0, 3) and not (codes == codes[:, :1]).all():
            if graph is None:
                links = feature_graph(*neighbours(X[rows], n_neighbours(len(rows))))
            else:
                links = Graph.of(matrix if len(rows) == n else matrix[rows][:, rows])
            guide = Guide(links, codes, voters.weights)
            if guide.is_informative:
                verdict = None if graph is None else by_communities(guide, block, k, seed)
                verdict = verdict or by_cuts(guide, k, seed)
        weights = ensemble.weights.copy()
        if verdict is not None:
            weights[voters.members] = verdict.weights / verdict.weights.max()
        options = options._replace(weights=weights, missing_label=-1)
        # Where the members can tell, they label all samples better than a sample's neighbours do.
        if verdict is None or (not whole and verdict.own < 0.5):
            return run(DEFAULT, ensemble, k, options)
        labels = np.full(n, -1, np.int32)
        if not whole:
            voted = np.asarray(voters.source.collect(_is_voted, bool))
            labels = np.where(voted, verdict.labels[Landmarks.of(X[rows]).find(X)], labels)
        labels[rows] = verdict.labels
        return imposed(DEFAULT, ensemble, labels, options, verdict.strategy)


def n_neighbours(n_samples: int) -> int:
    """Among few samples, the usual number would reach across clusters."""
    return max(min(_tuning_features.N_NEIGHBOURS, n_samples // 4), 1)


def _is_voted(block: Block) -> np.ndarray:
    return block.ranks().any(axis=1)


def _features_for(ensemble: Ensemble, features: Any, representation: str | None) -> Any:
    X = as_features(features, representation, "features")
    X = rows_by_name(X, ensemble.index, "features", row_names(features))
    if X.shape[0] != ensemble.n_samples:
        raise ValueError(
            f"features has shape {X.shape}, but the members label {ensemble.n_samples:,} samples: "
            "give it one row a sample."
        )
    return as_numbers(X, "features")


def _sample(voters: Voters, k: int | None, seed: int) -> np.ndarray:
    n, size = voters.source.n_samples, _tuning_features.GRAPH_ROWS
    k = k or int(np.median(voters.vocabulary.n_labels))
    if n > size and k * _tuning_features.GRAPH_ROWS_PER_CLUSTER > size:
        warn(
            f"The features are not used: a sample of {size:,} is too small for {k:,} clusters. "
            "Pass their neighbour graph as graph."
        )
        return np.arange(0)
    return drawn_rows(n, size, seed)


def _from_labels(codes: np.ndarray, k: int | None, seed: int, weights: np.ndarray) -> np.ndarray:
    options = Options(weights, 0, (0,), random_state=seed, progress=False)
    return run(DEFAULT, codes, k, options).labels


def by_communities(guide: Guide, block: Block, k: int | None, seed: int) -> Verdict | None:
    found = communities(guide, block, k, partial(_from_labels, guide.codes, k, seed))
    return found and Verdict(found[1], found[0], "communities")


def by_cuts(guide: Guide, k: int | None, seed: int) -> Verdict:
    """Weigh the members by their cuts, add the graph's own cuts to them, and combine all."""
    judge, qualities = judged(guide, k)
    weights = guide.weights * qualities
    k = k or int(_from_labels(guide.codes, None, seed, weights).max()) + 1
    cuts = own_cuts(guide, judge, qualities, k)
    costs, ks = np.array([(judge.cost(cut), cut.max() + 1) for cut in cuts]).T
    own = judge.qualities(costs, ks.astype(int)) * _tuning_features.OWN_CUT_WEIGHT
    every = np.append(weights, own * guide.weights.sum())
    labels = _from_labels(np.column_stack([guide.codes, np.transpose(cuts) + 1]), k, seed, every)
    return Verdict(weights, compact(labels), "cuts", 1 - weights.sum() / every.sum())
