"""The members on a graph: how well each fits it, and how they regard its edges."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _tuning
from .._data.block import Block, transposed
from .._data.ensemble import Ensemble
from .._lazy import cached_property
from .._scores.coassociation import pair_coassociation
from .._solvers.graph import Graph, compact
from .._solvers.graph_tree import GraphTree, conductances
from .._solvers.neighbours import local_closeness, shared_neighbour_graph
from .._threads import in_threads, threads_for


def feature_graph(distances: np.ndarray, places: np.ndarray) -> Graph:
    return Graph.of(shared_neighbour_graph(places, local_closeness(distances, places)))


def drawn_rows(n_samples: int, size: int, seed: int) -> np.ndarray:
    if n_samples <= size:
        return np.arange(n_samples)
    return np.sort(np.random.default_rng(seed).choice(n_samples, size, replace=False))


def block_of(members: list[np.ndarray]) -> Block:
    """Of labellings that we made, in canonical codes."""
    source = Ensemble(members, sample_axis=1, missing_label=(-1,)).source
    return Block.canonical(np.concatenate(list(source.map(Block.ranks))), source.vocabulary)


def rounded(weights: np.ndarray) -> np.ndarray:
    """So that no result hangs on the order in which members were added up."""
    return weights.astype(np.float32).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Guide:
    """`block` has one row a node, in canonical codes."""

    graph: Graph
    block: Block
    weights: np.ndarray

    @cached_property
    def members(self) -> list[np.ndarray]:
        return self.each(
            lambda codes: compact(codes.astype(np.int32) - 1), transposed(self.block.codes)
        )

    @cached_property
    def cuts(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return self.each(self.graph.cuts, self.members)

    @property
    def ks(self) -> np.ndarray:
        return np.array([len(cut) for cut, _ in self.cuts])

    def each(self, function: Any, items: Any) -> list[Any]:
        n_threads = threads_for(len(self.graph.ends) * len(items) // 4)
        return in_threads(lambda place: function(items[place]), range(len(items)), n_threads)

    @property
    def is_informative(self) -> bool:
        """Whether some member keeps clearly more edges within its clusters than chance would."""
        for cut, volume in self.cuts:
            total = volume.sum()
            by_chance = total - np.square(volume).sum() / max(total, 1e-300)
            margin = max(_tuning.LEAST_KEPT_EDGES * by_chance, 5 * np.sqrt(abs(by_chance)))
            if by_chance - cut.sum() > margin:
                return True
        return False

    def agreement(self, weights: np.ndarray) -> np.ndarray:
        """Each edge's co-association, which is a half where no member labels both ends."""
        shares = pair_coassociation(self.block.codes, weights, self.graph.heads, self.graph.ends)
        return rounded(np.nan_to_num(shares, copy=False, nan=0.5))

    def typical(self, values: np.ndarray) -> Any:
        """The weighted median over the members."""
        order = values.argsort()
        running = self.weights[order].cumsum()
        return values[order][running.searchsorted(running[-1] * (0.5 - 1e-9))]


def smoothed(graph: Graph, labels: np.ndarray) -> np.ndarray:
    """The labels after stray nodes have followed their neighbours."""
    return graph.moved(labels, 0, 2)


def cut_cost(graph: Graph, labels: np.ndarray, k: int) -> float:
    """The normalised cut after smoothing. A cluster that is lacking, or was all strays, costs 1."""
    each = conductances(*graph.cuts(smoothed(graph, labels)))
    return float(each.sum() + max(k, labels.max() + 1) - len(each))


@dataclass(frozen=True, eq=False)
class Judge:
    """Rates a labelling by its normalised cut, against the graph's own at as many clusters.

    If most of what the members cut is stray nodes, they know what the graph does not, and
    `scatter` evens the ratings out.
    """

    graph: Graph
    tree: GraphTree
    k: int
    scatter: float = 0.0

    def cost(self, labels: np.ndarray) -> float:
        return cut_cost(self.graph, labels, self.k)

    def rate(self, labellings: list[np.ndarray]) -> np.ndarray:
        costs = np.array([self.cost(labels) for labels in labellings])
        return self.qualities(costs, np.array([labels.max() + 1 for labels in labellings]))

    def qualities(self, costs: np.ndarray, ks: np.ndarray) -> np.ndarray:
        own = self.tree.normalised_cuts(np.maximum(ks, self.k))
        ratios = (own + self.scatter) / (costs + self.scatter)
        most = _tuning.MOST_QUALITY
        return rounded(np.minimum(ratios, most) ** _tuning.QUALITY_POWER)


def judged(guide: Guide, k: int | None) -> tuple[Judge, np.ndarray]:
    """Return the judge of these members, and their qualities."""
    tree = GraphTree.grow(guide.graph, max(k or 0, int(guide.typical(guide.ks))))
    # One cluster cuts nothing, and says nothing.
    judge = Judge(guide.graph, tree, k or 2)
    costs = np.array(guide.each(judge.cost, guide.members))
    rough = np.array([conductances(*cuts).sum() for cuts in guide.cuts])
    judge = replace(judge, scatter=max(guide.typical(rough - 2 * costs), 0))
    return judge, judge.qualities(costs, guide.ks)


def own_cuts(guide: Guide, judge: Judge, qualities: np.ndarray, k: int) -> list[np.ndarray]:
    """The graph cut into k: alone, as the members see it, and as the best of them do."""
    trees = [judge.tree]
    for weights in (guide.weights, guide.weights * qualities):
        factors = _tuning.EDGE_FLOOR + np.square(guide.agreement(weights))
        trees.append(GraphTree.grow(guide.graph.scaled(factors), k))
    return [compact(smoothed(guide.graph, tree.cut(k))) for tree in trees]
