"""How the default combines the members, and so also the k that other methods get by default."""

from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from .. import _tuning
from .._data.block import Block
from .._data.coreset import Coreset
from .glance import Glance
from .latent_class import LatentClassFit
from .settled import Settled, find_settled
from .starts import start_size
from .tree_clusters import Selection, select_clusters
from .workspace import Workspace

Strategy = Literal["diffusion", "likelihood", "linkage"]


class Scale(NamedTuple):
    """The members' median count of clusters, and whether they are very many and very small."""

    usual: int
    is_fine: bool


def member_scale(space: Workspace) -> Scale:
    voters, vocabulary = space.voters, space.voters.vocabulary
    usual = _median(vocabulary.n_labels, voters.weights)
    if usual <= _tuning.FEW_CLUSTERS:
        return Scale(usual, False)
    if usual > _tuning.MOST_CLUSTERS:
        # Counting all rows would be a good part of the linkage's time.
        few = coreset_for(space, 1)
        is_lone = few.sizes < 2 * few.sample_weight
        if few.sizes[is_lone].sum() > few.sizes.sum() / 2:
            return Scale(usual, True)
    sizes = reduce(np.add, voters.source.map(Block.sizes))
    if (
        _median(sizes.clip(0, _tuning.SMALL_CLUSTER), voters.cluster_weights * sizes)
        < _tuning.SMALL_CLUSTER
    ):
        return Scale(usual, True)
    # Singletons beside large clusters say nothing of how many there are.
    counts = np.bincount(vocabulary.owners[sizes > 1], minlength=len(voters.weights))
    return Scale(max(_median(counts, voters.weights), 1), False)


def _median(values: np.ndarray, weights: np.ndarray) -> int:
    below = np.bincount(values, weights).cumsum()
    return int(below.searchsorted(below[-1] / 2, side="right"))


def coreset_for(space: Workspace, k: int | None) -> Coreset:
    k = k or space.once(member_scale).usual
    return space.coreset_of(start_size(space.ensemble.n_samples), k)


def choose_strategy(space: Workspace, k: int | None) -> Strategy:
    usual, is_fine = space.once(member_scale)
    wanted = k or usual
    if wanted > _tuning.MOST_CLUSTERS or (is_fine and wanted > _tuning.FEW_CLUSTERS):
        return "linkage"
    if _are_noisy_copies(space, k):
        return "likelihood"
    return "diffusion" if 2 * wanted <= _tuning.MOST_LEAVES else "linkage"


def _are_noisy_copies(space: Workspace, k: int | None) -> bool:
    glance = Glance(coreset := coreset_for(space, k))
    if glance.evenness < _tuning.EVEN_STRAYS or (not k and space.once(find_settled, coreset)):
        return False
    # Where most labels are even noise, the fit is too rough for the test to pass.
    if glance.evenness >= _tuning.NOISY_STRAYS and glance.stray_share > 0.5:
        return True
    if k and glance.least_classes > _tuning.RANK_SLACK * k:
        return False
    return latent_classes(space, k).independent


def latent_classes(space: Workspace, k: int | None) -> LatentClassFit:
    coreset = coreset_for(space, k)
    return space.once(
        LatentClassFit, coreset, min(k or space.once(member_scale).usual, len(coreset))
    )


class TreeClusters(NamedTuple):
    coreset: Coreset
    selection: Selection
    settled: Settled | None


def _leaves_wanted(n_samples: int, n_rows: int, usual: int, k: int | None) -> int:
    n_leaves = max(_tuning.LEAVES, _tuning.LEAVES_PER_CLUSTER * usual)
    if k and n_samples <= _tuning.START_ROWS:
        enough = min(max(_tuning.LEAVES_GIVEN_K, n_leaves // 2), n_samples // _tuning.LEAF_SAMPLES)
        return max(enough, _tuning.LEAVES_PER_CLUSTER * k)
    if not k and n_rows <= min(_tuning.ALL_AS_LEAVES * n_leaves, n_samples // 10):
        return max(n_leaves, n_rows)
    return n_leaves


def tree_clusters(space: Workspace, k: int | None) -> TreeClusters:
    """Without k, the settled clusters come first, and the tree is of the other rows."""
    usual = max(min(space.once(member_scale).usual, _tuning.MOST_LEAVES // 2), k or 0)
    coreset = coreset_for(space, usual)
    n_leaves = min(
        _leaves_wanted(space.ensemble.n_samples, len(coreset), usual, k), _tuning.MOST_LEAVES
    )
    rows = coreset.order
    if k or (settled := space.once(find_settled, coreset)) is None:
        return TreeClusters(coreset, select_clusters(space, coreset, rows, n_leaves, k), None)
    known = settled.of_rows(coreset.sample)
    rest = select_clusters(space, coreset, rows[known[rows] < 0], n_leaves, None)
    clusters = np.where(known < 0, settled.n_clusters + rest.clusters, known).astype(np.int32)
    whole = Selection(clusters, settled.n_clusters + rest.n_clusters, rest.qualities)
    return TreeClusters(coreset, whole, settled)
