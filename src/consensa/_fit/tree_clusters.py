"""The nodes of the diffusion tree that the members bear out best."""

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
    if len(rows) > n_leaves:
        # Every distinct row has the same chance to be a seed, so that rare ones get leaves too.
        pairs, draws = Pairs(block, coreset.weights), space.draws(n_leaves)
        leaves, n_leaves = pairs.spread(draws, _tuning.MOST_LEAVES, by_repeats=False)
    else:
        leaves, n_leaves = np.arange(len(rows), dtype=np.int32), len(rows)
    counts = block.count(leaves, n_leaves)
    nodes = diffusion_tree(coreset, counts, _tuning.RELUCTANCE if k else 0).nodes(counts.sizes)
    linked, measures = _kernels.selection.measure_nodes(
        *counts.cells, block.vocabulary.starts, coreset.sizes, coreset.weights, nodes.children
    )
    # Given k, the tree's own cut gives way only to nodes that are clearly better.
    worths = _kernels.selection.worths(
        measures, *nodes, _recall_power(coreset), _tuning.PRECISION_POWER,
        _tuning.QUALITY_POWER_WITH_K if k else _tuning.QUALITY_POWER_WITHOUT_K, k or 0,
        _tuning.CUT_BONUS,
    )  # fmt: skip
    selected, n_selected, totals = _kernels.selection.select_nodes(
        nodes.children, worths if k else worths * linked, k or 0
    )
    clusters[rows] = selected[leaves]
    return Selection(clusters, n_selected, totals / nodes.sizes[-1])


def _recall_power(coreset: Coreset) -> float:
    """Members that agree on how fine to be are believed; those that range widely only probe."""
    starts, (agreeing, ranging) = coreset.block.vocabulary.starts, _tuning.RECALL_POWERS
    spread = _kernels.selection.fineness_spread(starts, coreset.sizes, coreset.weights)
    return agreeing + (ranging - agreeing) * min(spread / _tuning.WIDE_SPREAD, 1)


def affinities(counts: Counts, voters: Voters) -> Votes:
    """A label's share in a cluster, tempered by the cluster's share of the label.

    The first alone lets small clusters draw in samples, and the second alone large ones.
    """
    votes = shares(counts, voters)
    _kernels.rules.temper(*counts.cells[1:], _tuning.AFFINITY_ROOTS, votes.cells.values)
    return votes


def model_of_selection(
    space: Workspace, coreset: Coreset, clusters: np.ndarray, k: int, settled: Settled | None
) -> Model:
    """Votes that give all rows a cluster. The settled clusters come first among the k."""
    voters, counts = space.voters, coreset.sample.count(clusters, k)
    n_base, n_settled = len(voters.vocabulary), settled.n_clusters if settled else 0
    unseen = np.bincount(counts.cells.columns, minlength=n_base) == 0
    if settled is None and not np.count_nonzero(unseen):
        return Model(k, voters.weights, affinities(counts, voters))
    homes = np.full(n_base, -1, np.int32) if settled is None else settled.clusters.copy()
    if np.count_nonzero(unseen := unseen & (homes < 0)):
        components = np.zeros(n_base, np.int32) if settled is None else settled.components
        homes[unseen] = _largest_in(counts, components, n_settled, components[unseen])
    extra = one_a_column(homes, np.ones(n_base, np.int64)).where(homes >= 0)
    k = max(k, int(homes[homes.argmax()]) + 1)
    sizes = np.concatenate([counts.sizes, np.zeros(k - len(counts.sizes), np.int64)])
    cells = affinities(Counts(counts.cells.plus(extra), sizes), voters).cells
    if settled is not None:
        # The members that hold a cluster outvote all others, whose word counts only without them.
        cells.values[cells.rows < n_settled] *= _tuning.DISSENTING_VOTE
        cells.values[cells.rows == settled.clusters.take(cells.columns)] = 1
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
