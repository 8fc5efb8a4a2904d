"""A network's communities, at the resolution that describes it and the members most briefly.

The model is the degree-corrected planted partition, whose likelihood is modularity at a resolution
that follows from its two rates (Newman 2016).
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from .. import _tuning
from .._model.result import Consensus
from .._solvers.graph import Graph, compact
from .guide import Guide, rounded


class Planted(NamedTuple):
    """Edges within and between communities, each as a multiple of what chance gives."""

    within: float
    between: float
    gain: float

    @classmethod
    def of(cls, cut: np.ndarray, volume: np.ndarray) -> "Planted":
        total = volume.sum() + 2
        out, by_chance = (cut.sum() + 1) / total, (np.square(volume).sum() + total) / total**2
        within, between = (1 - out) / by_chance, out / (1 - by_chance)
        if within <= between * (1 + 1e-6):
            return cls(1 + 1e-6, 1, 0)
        gain = total / 2 * ((1 - out) * math.log(within) + out * math.log(between))
        return cls(within, between, gain)

    @property
    def resolution(self) -> float:
        return (self.within - self.between) / math.log(self.within / self.between)


def _entropy(counts: np.ndarray) -> float:
    counts = counts[counts > 0]
    return -float((counts * np.log(counts / counts.sum())).sum())


def _saving(cuts: tuple[np.ndarray, np.ndarray], labels: np.ndarray) -> float:
    """In nats: what the labels save on the edges, less what it takes to state them."""
    return Planted.of(*cuts).gain - _entropy(np.bincount(labels + 1)[1:])


def _unexplained(guide: Guide, labels: np.ndarray) -> float:
    """In nats: what it takes to state one member, given the labels."""
    k = int(labels.max()) + 1
    rows, columns, counts = guide.block.count(labels, k).cells
    owners = guide.block.vocabulary.owners[columns].astype(np.int64)
    totals = np.bincount(pairs := owners * k + rows, counts)[pairs]
    weights = guide.weights / guide.weights.sum()
    return float(np.float32((weights[owners] * counts * np.log(totals / counts)).sum()))


def _ladder(graph: Graph, scaled: Graph, k: int | None) -> Iterator[np.ndarray]:
    """Ever coarser communities, from just finer than the likeliest, or from at least k."""
    step = _tuning.RESOLUTION_STEP
    # At this resolution, a community of some thirty nodes just holds together.
    labels = scaled.groups(max(len(graph) ** 2 / (30 * graph.degrees.sum()), 2))
    resolution = Planted.of(*graph.cuts(labels)).resolution * step
    labels = scaled.merged(labels, resolution)
    for _ in range(12):
        if k is None or np.count_nonzero(np.bincount(labels) > 1) >= k:
            break
        resolution *= step
        labels = scaled.merged(scaled.groups(resolution), resolution)
    while labels.max() >= (k or 2) - 1 and resolution > 0.1:
        yield labels
        resolution /= step
        labels = scaled.merged(labels, resolution)


def _trimmed(graph: Graph, labels: np.ndarray, k: int) -> np.ndarray:
    """Keep the k largest. The others join those that they touch, and the rest the smallest."""
    order = (-np.bincount(labels)).argsort(kind="stable")
    coarse = graph.contracted(labels)
    heads, places = coarse.heads, order.argsort().astype(np.int32)
    while (open_ := (places[heads] >= k) & (places[coarse.ends] < k)).any():
        ends = coarse.ends[open_]
        by_density = (coarse.weights[open_] / coarse.degrees[ends]).argsort(kind="stable")[::-1]
        joining, firsts = np.unique(heads[open_][by_density], return_index=True)
        places[joining] = places[ends[by_density][firsts]]
    return np.minimum(places, k - 1)[labels]


def _concur(graph: Graph, agreement: np.ndarray, labels: np.ndarray) -> bool:
    """Whether the members cut much the same edges.

    They do not on a graph of neighbours, which the model tiles with patches of a few hundred nodes.
    """
    (cut, total), (agreed_cut, agreed) = (
        np.sum(each.cuts(labels), axis=1) for each in (graph, graph.scaled(agreement))
    )
    return bool(
        agreed_cut <= _tuning.MOST_CUT_AGREEMENT * cut
        and agreed - agreed_cut >= _tuning.LEAST_KEPT_AGREEMENT * (total - cut)
    )


def communities(
    guide: Guide, k: int | None, from_labels: Callable[[np.ndarray], Consensus]
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the labels and the members' qualities, or None if the model does not suit the graph.

    `from_labels` gives the members' own consensus under some weights.
    """
    graph = guide.graph
    gains = np.array([Planted.of(*cuts).gain for cuts in guide.cuts])
    qualities = np.maximum(gains / max(gains.max(), 1e-300), 1e-3) ** _tuning.QUALITY_POWER
    weights = guide.weights * (qualities := rounded(qualities))
    agreement = guide.agreement(weights)
    scaled = graph.scaled(_tuning.COMMUNITY_EDGE_FLOOR + agreement)

    def score(labels: np.ndarray, witnesses: int = 1) -> float:
        return _saving(graph.cuts(labels), labels) - witnesses * _unexplained(guide, labels)

    best, most, worse = None, -math.inf, 0
    for labels in _ladder(graph, scaled, k):
        labels = labels if k is None else _trimmed(graph, labels, k)
        if (found := score(labels)) > most:
            best, most, worse = labels, found, 0
        elif (worse := worse + 1) == 2 and k is None:
            break
    if best is None:
        return None
    candidates = [best, graph.groups(Planted.of(*graph.cuts(best)).resolution, best)]
    witnesses = 1
    if _unexplained(guide, best) > _tuning.LITTLE_UNEXPLAINED * len(graph):
        plain = from_labels(weights)
        candidates.append(compact(plain.labels))
        # Members made from the graph repeat it; those that err independently add to it.
        if plain.strategy == "likelihood":
            witnesses = _tuning.INDEPENDENT_WITNESSES
    fitting = (labels for labels in candidates if k in (None, labels.max() + 1))
    best = max(fitting, key=partial(score, witnesses=witnesses))
    return (best, qualities) if _concur(graph, agreement, best) else None
