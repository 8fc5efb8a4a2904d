"""The nodes of the diffusion tree that the members bear out best."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import _kernels, _tuning
from .._data.cells import Counts, one_a_column
from .._data.coreset import Coreset
from .._data.pairs import Pairs
from .._data.voters import Voters
from .._model.model import Model
from .._model.votes import Votes
from .diffusion import diffusion_tree
from .rules import shares
from .settled import Settled
from .workspace import Workspace


class Selection(NamedTuple):
    """Each row's cluster or -1; and for each number of clusters, the samples' mean quality."""

    clusters: np.ndarray
    n_clusters: int
    qualities: np.ndarray


def select_clusters(
    space: Workspace, coreset: Coreset, rows: np.ndarray, n_leaves: int, k: int | None
) -> Selection:
    """Cluster some of the coreset's rows by the nodes of most worth: their size times quality.

    Given k, specks may be left out, so that none is spent on them.
    """
    clusters = np.full(len(coreset), -1, np.int32)
    if not len(rows):
        return Selection(clusters, 0, np.zeros(1))
    block = coreset.block.take(rows)
    leaves = np.arange(len(rows), dtype=np.int32)
    if len(rows) > n_leaves:
        # Every distinct row has the same chance to be a seed, so that rare ones get leaves too.
        pairs = Pairs(replace(block, repeats=None), coreset.weights)
        leaves, n_leaves = pairs.spread(space.rng().random(n_leaves), _tuning.MOST_LEAVES)
    counts = block.count(leaves, min(n_leaves, len(rows)))
    nodes = diffusion_tree(coreset, counts, _tuning.RELUCTANCE if k else 0).nodes(counts.sizes)
    linked, (recall, squared_precision, crossing) = _kernels.selection.measure_nodes(
        *counts.cells, block.vocabulary.starts, coreset.sizes, coreset.weights, nodes.children
    )
    logs = _recall_power(coreset) * np.log(recall + 1e-4) - crossing
    logs += _tuning.PRECISION_POWER / 2 * np.log(squared_precision + 1e-8)
    if k:
        # The tree's own cut gives way only to nodes that are clearly better.
        logs = _tuning.QUALITY_POWER_WITH_K * (logs + _tuning.CUT_BONUS * nodes.in_cut(k))
    else:
        logs = np.where(linked, logs * _tuning.QUALITY_POWER_WITHOUT_K, -np.inf)
    worth = nodes.sizes * np.exp(logs).round(9)
    selected, totals = _kernels.selection.select_nodes(nodes.children, worth, k or 0)
    clusters[rows] = selected[leaves]
    return Selection(clusters, int(selected.max()) + 1, totals / nodes.sizes[-1])


def _recall_power(coreset: Coreset) -> float:
    """Members that agree on how fine to be are believed; those that range widely only probe."""
    starts, sizes = coreset.block.vocabulary.starts[:-1], coreset.sizes.astype(np.float64)
    together = np.add.reduceat(sizes * sizes, starts) / np.add.reduceat(sizes, starts) ** 2
    weights = coreset.weights * (1 - together + 1e-12)
    weights, logs = weights / weights.sum(), np.log(together)
    spread = np.sqrt((weights * np.square(logs - (weights * logs).sum())).sum())
    return float(np.interp(spread, (0, _tuning.WIDE_SPREAD), _tuning.RECALL_POWERS))


def settled_rows(coreset: Coreset, settled: Settled) -> np.ndarray:
    """Each row's settled cluster, or -1."""
    sample = coreset.sample
    by_slot = np.full(sample.n_slots, -1, np.int32)
    by_slot[sample.slots] = settled.clusters
    return by_slot[sample.codes + sample.offsets[:-1]].max(axis=1)


def affinities(counts: Counts, voters: Voters) -> Votes:
    """A label's share in a cluster, tempered by the cluster's share of the label.

    The first alone lets small clusters draw in samples, and the second alone large ones.
    """
    cells, power = counts.cells, _tuning.AFFINITY_POWER
    of_label = cells.values / np.bincount(cells.columns, cells.values)[cells.columns]
    values = shares(counts, voters).cells.values ** (1 - power) * of_label**power
    return Votes(cells.with_values(values))


def model_of_selection(
    space: Workspace, coreset: Coreset, clusters: np.ndarray, k: int, settled: Settled | None
) -> Model:
    """Votes that give all rows a cluster. The settled clusters come first among the k."""
    voters, counts = space.voters, coreset.sample.count(clusters, k)
    n_base, n_settled = len(voters.vocabulary), settled.n_clusters if settled else 0
    homes = np.full(n_base, -1, np.int32) if settled is None else settled.clusters.copy()
    unseen = (np.bincount(counts.cells.columns, minlength=n_base) == 0) & (homes < 0)
    if settled is None and not unseen.any():
        return Model(k, voters.weights, affinities(counts, voters))
    if unseen.any():
        components = np.zeros(n_base, np.int32) if settled is None else settled.components
        homes[unseen] = _largest_in(counts, components, n_settled, components[unseen])
    k, extra = max(k, int(homes.max()) + 1), one_a_column(homes, np.ones(n_base, np.int64))
    sizes = np.pad(counts.sizes, (0, k - len(counts.sizes)))
    cells = affinities(Counts(counts.cells.plus(extra.where(homes >= 0)), sizes), voters).cells
    if settled is not None:
        # The members that hold a cluster outvote all others, whose word counts only without them.
        cells.values[cells.rows < n_settled] *= _tuning.DISSENTING_VOTE
        cells.values[cells.rows == settled.clusters[cells.columns]] = 1
    return Model(k, voters.weights, Votes(cells))


def _largest_in(
    counts: Counts, components: np.ndarray, n_settled: int, wanted: np.ndarray
) -> np.ndarray:
    """The largest cluster that is not settled in each wanted component, or else a new one."""
    rows, columns, _ = counts.cells.where(counts.cells.rows >= n_settled)
    order = counts.sizes[rows].argsort(kind="stable")
    largest = np.full(components.max() + 1, -1, np.int32)
    np.maximum.at(largest, components[columns[order]], np.arange(len(order), dtype=np.int32))
    largest = np.append(rows[order], -1)[largest]
    lacking = np.unique(wanted[largest[wanted] < 0])
    largest[lacking] = len(counts.sizes) + np.arange(len(lacking))
    return largest[wanted]
