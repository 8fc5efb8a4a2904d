"""Consensus by average linkage on co-association: EAC and LWEA."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np

from .. import _kernels
from ..engine.cuts import CUT_ROWS, extend_cut
from ..engine.groups import group_rows
from ..engine.iterate import Fit
from ..engine.job import Job, run
from ..engine.options import Options, public_method
from ..engine.rules import shares
from ..engine.tree import Tree
from ..engine.trust import cluster_trust
from ..ensemble.block import Block
from ..ensemble.digest import Digest
from ..ensemble.pairs import Pairs
from ..ensemble.sources import Source
from ..ensemble.vocabulary import starts_of
from ..ensemble.voters import Voters
from ..model import Model, Pins
from ..result import Consensus

MOST_LEAVES = 5000
_GROUPS = 3000


def group_similarity(digest: Digest, groups: np.ndarray, trust: Any) -> np.ndarray:
    """The mean co-association of the samples of each two groups."""
    pairs = Pairs(digest.block.take(groups.argsort(kind="stable")), digest.weights, trust)
    return pairs.between_groups(starts_of(np.bincount(groups)))


@dataclass(frozen=True)
class _SampleTree:
    """Spells a tree over groups of rows out to all samples, when that is asked for."""

    tree: Tree
    inner_heights: np.ndarray
    groups: np.ndarray
    sample: Block
    voters: Voters
    model: Model

    def __call__(self) -> np.ndarray:
        leaves = self._leaves(self.voters.source)
        # A group is whole before it merges with another.
        inner = self.inner_heights.copy()
        np.minimum.at(inner, self.tree.merges.ravel(), self.tree.heights.repeat(2))
        # Samples in order of their groups' heights leave the last sort little to do.
        by_height = inner.argsort(kind="stable")
        ranks = by_height.argsort().astype(np.int32)
        order, bounds = _kernels.tabulate.sort_rows(
            np.append(ranks, np.int32(-1))[leaves], None, len(inner)
        )
        unvoted, n_tails = order[: bounds[0]], np.diff(bounds) - 1
        heads, tails = order[bounds[:-1]], np.delete(order, bounds[:-1])[bounds[0] :]
        merges = np.concatenate([
            np.column_stack([heads.repeat(n_tails), tails]),
            heads[ranks[self.tree.merges]],
            np.column_stack([np.full(len(unvoted), heads[0]), unvoted]),
        ])  # fmt: skip
        heights = np.concatenate(
            [inner[by_height].repeat(n_tails), self.tree.heights, np.zeros(len(unvoted))]
        )
        order = heights.argsort(kind="stable")
        return _kernels.linkage.scipy_tree(
            merges.take(order, axis=0), np.maximum(1 + heights[order], 0)
        )

    def _leaves(self, source: Source) -> np.ndarray:
        n_groups, weights = len(self.inner_heights), self.voters.weights
        pins = Pins(self.sample.codes, self.groups)
        leaves = np.array(source.collect(Model(n_groups, weights, None, pins).clusters, np.int32))
        clusters = np.asarray(source.collect(self.model.clusters, np.int32))
        if (leaves[clusters >= 0] >= 0).all():
            return leaves
        # A row outside the digest joins its nearest group, or else some group of its own cluster.
        votes = shares(self.sample.count(self.groups, n_groups), self.voters)
        leaves = np.array(source.collect(Model(n_groups, weights, votes, pins).clusters, np.int32))
        homes, some_group = np.empty(n_groups, int), np.empty(self.model.n_clusters, np.int32)
        homes[self.groups] = cut = self.model.clusters(self.sample)
        some_group[cut] = self.groups
        astray = (clusters >= 0) & (homes[leaves] != clusters)
        leaves[astray] = some_group[clusters[astray]]
        return leaves


def _link(job: Job, trusting: bool) -> Fit:
    digest = job.digest
    most = max(MOST_LEAVES if len(digest) <= MOST_LEAVES else _GROUPS, job.k)
    groups, _ = group_rows(digest, most, job.rng())
    similarity = group_similarity(digest, groups, cluster_trust(digest) if trusting else None)
    # Not 1 - similarity, which would round away the small values that decide the last merges.
    distance = np.negative(similarity, out=similarity)
    inner_heights = distance.diagonal().astype(np.float64)
    tree = Tree.grow(distance, np.bincount(groups, digest.repeats))
    fit = extend_cut(job, tree.cut(job.k)[groups], job.k)
    fit.tree = _SampleTree(tree, inner_heights, groups, digest.sample, job.voters, fit.model)
    return fit


@public_method
def eac(data: Any, n_clusters: int | None = None, **options: Unpack[Options]) -> Consensus:
    """Evidence accumulation (Fred and Jain 2005): average linkage on co-association.

    It is exact up to 5,000 distinct rows; beyond, the leaves are 3,000 groups of similar rows.

    Parameters
    ----------
    {data}
    {options}

    Returns
    -------
    Consensus
        ``linkage`` is the tree, with heights 1 - co-association. ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.eac([[0, 0, 1], [0, 1, 2]], 2).linkage.tolist()
    [[0.0, 1.0, 0.5, 2.0], [2.0, 3.0, 1.0, 3.0]]
    """
    return run("eac", partial(_link, trusting=False), data, n_clusters, options, CUT_ROWS)


@public_method
def lwea(data: Any, n_clusters: int | None = None, **options: Unpack[Options]) -> Consensus:
    """Locally weighted evidence accumulation (Huang, Wang and Lai 2018).

    As `eac`, but a base cluster weighs exp(-E / (0.4 m)), where E sums over the m members the
    entropy, in bits, of their labels inside it.

    Parameters
    ----------
    {data}
    {options}

    Returns
    -------
    Consensus
        As from `eac`.

    Examples
    --------
    >>> cs.lwea([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    return run("lwea", partial(_link, trusting=True), data, n_clusters, options, CUT_ROWS)
