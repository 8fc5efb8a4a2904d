"""Consensus by average linkage on co-association: EAC and LWEA.

Rule: merge the two groups of highest mean co-association, until k are left.
Steps: group similar rows of the coreset, link the groups, and extend the cut to all rows.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._checks import TooLarge
from .._data.block import Block
from .._data.sources import Source
from .._data.voters import Voters
from .._fit.agglomeration import majority_clusters
from .._fit.cuts import rescue_and_extend, within_budget
from .._fit.job import Job, Method
from .._fit.leaves import group_similarity, leaf_groups
from .._fit.loop import Fit
from .._fit.many_clusters import extend_many
from .._fit.options import Options
from .._fit.reliability import cluster_reliability
from .._fit.rules import shares
from .._fit.run import run
from .._fit.specks import completed, placed, share_out, speck_size
from .._model.model import Model, Overrides
from .._model.result import Consensus
from .._model.votes import NO_VOTES
from .._solvers.linkage import Tree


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
        order, bounds = _kernels.sparse_counts.sort_rows(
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
        return Tree(merges.take(order, axis=0), np.maximum(1 + heights[order], 0)).as_scipy()

    def _leaves(self, source: Source) -> np.ndarray:
        n_groups, weights = len(self.inner_heights), self.voters.weights
        overrides = Overrides(self.sample.codes, self.groups)
        leaves = np.array(
            source.collect(Model(n_groups, weights, NO_VOTES, overrides).clusters, np.int32)
        )
        clusters = np.asarray(source.collect(self.model.clusters, np.int32))
        if (leaves[clusters >= 0] >= 0).all():
            return leaves
        # A row outside the coreset joins its nearest group, or else some group of its own cluster.
        votes = shares(self.sample.count(self.groups, n_groups), self.voters)
        leaves = np.array(
            source.collect(Model(n_groups, weights, votes, overrides).clusters, np.int32)
        )
        homes, some_group = np.empty(n_groups, int), np.zeros(self.model.n_clusters, np.int32)
        homes[self.groups] = cut = self.model.clusters(self.sample)
        some_group[cut] = self.groups
        astray = (clusters >= 0) & (homes[leaves] != clusters)
        leaves[astray] = some_group[clusters[astray]]
        return leaves


def _split_large(
    tree: Tree, sizes: np.ndarray, clusters: np.ndarray, least: float, n_splits: int
) -> np.ndarray:
    """Undo, inside the leaves' clusters, the last merges of two parts of at least that size."""
    nodes = tree.nodes(sizes)
    children, totals = nodes.children.tolist(), nodes.sizes.tolist()
    inside = clusters[tree.merges[:, 0]] == clusters[tree.merges[:, 1]]
    large = inside & (nodes.sizes[nodes.children].min(axis=1) >= least)
    undone = set(np.flatnonzero(large)[::-1][:n_splits].tolist())
    # From the root down, the smaller part of an undone merge hands its own number on.
    owners = [-1] * len(totals)
    for merge in reversed(range(len(children))):
        a, b = sorted(children[merge], key=totals.__getitem__)
        owners[a] = owners[b] = owners[len(sizes) + merge]
        if merge in undone:
            owners[a] = len(sizes) + merge
    parts = np.array(owners[: len(sizes)])
    return np.where(parts < 0, clusters, parts)


def _cut(job: Job, tree: Tree, sizes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The tree's top k clusters, less the specks that would keep large ones merged."""
    top, least = tree.cut(job.k), speck_size(sizes.sum(), job.k)
    is_speck = np.bincount(top, sizes) < least
    if not is_speck.any():
        return top[groups]

    def large(k: int) -> np.ndarray:
        n_splits = k - int(np.count_nonzero(~is_speck))
        parts = _split_large(tree, sizes, top, _tuning.LARGE_IN_SPECKS * least, n_splits)
        return np.where(is_speck[top], -1, parts)[groups]

    specks = np.where(is_speck[top], top, -1)[groups]
    return completed(job.coreset, share_out(job.coreset, job.k, large, specks), job.k)


def _link(job: Job, locally_weighted: bool) -> Fit:
    is_exact = len(job.coreset) <= max(_tuning.LINKAGE_LEAVES, job.k)
    job = job if is_exact else within_budget(job)
    coreset = job.coreset
    groups = coreset.order.argsort().astype(np.int32) if is_exact else leaf_groups(job)
    reliability = cluster_reliability(coreset) if locally_weighted else None
    similarity = group_similarity(coreset, groups, reliability)
    # Not 1 - similarity, which would round away the small values that decide the last merges.
    distance = np.negative(similarity, out=similarity)
    inner_heights = distance.diagonal().astype(np.float64)
    sizes = np.bincount(groups + 1, coreset.repeats)[1:]
    tree, groups = Tree.grow(distance, sizes), placed(coreset, groups, len(sizes))
    fit = rescue_and_extend(job, _cut(job, tree, sizes, groups))
    whole = _SampleTree(tree, inner_heights, groups, coreset.sample, job.voters, fit.model)
    return fit._replace(tree=whole)


def _link_many(job: Job) -> Fit:
    """The same merges, sought only among groups that meet in a base cluster."""
    coreset = job.coreset
    clusters, k = majority_clusters(coreset.block, coreset.weights, k=job.k, distinct=True)
    return extend_many(job, clusters, k)._replace(tree=_refuse_tree)


def _refuse_tree() -> np.ndarray:
    raise TooLarge(
        f"eac keeps no tree past {_tuning.MOST_CLUSTERS:,} clusters: ask for fewer to get linkage."
    )


def eac(
    data: Any, n_clusters: int | None = None, *,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Evidence accumulation: average linkage on co-association.

    It is exact up to 5,000 distinct rows; beyond, the leaves are 1,000 groups of similar rows,
    or more for a large k. A speck among the tree's top k clusters gives way to a clear split of a
    large one. There is no limit on k.

    Parameters
    ----------
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``linkage`` is the tree, with heights 1 - co-association, for up to 8,192 clusters.
        ``objective`` is that of `ipvc`.

    References
    ----------
    Fred and Jain (2005). Combining multiple clusterings using evidence accumulation. TPAMI 27.

    Examples
    --------
    >>> cs.eac([[0, 0, 1], [0, 1, 2]], 2).linkage.tolist()
    [[0.0, 1.0, 0.5, 2.0], [2.0, 3.0, 1.0, 3.0]]
    """
    options = Options.among(locals())
    fit = partial(_link, locally_weighted=False)
    return run(Method("eac", fit, _tuning.CUT_ROWS, fit_many=_link_many), data, n_clusters, options)


def lwea(
    data: Any, n_clusters: int | None = None, *,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Locally weighted evidence accumulation.

    As `eac`, but a base cluster weighs exp(-E / (0.4 m)), where E sums over the m members the
    entropy, in bits, of their labels inside it.

    Parameters
    ----------
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        As from `eac`.

    References
    ----------
    Huang, Wang and Lai (2018). Locally weighted ensemble clustering. IEEE Trans. Cybernetics 48.

    Examples
    --------
    >>> cs.lwea([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    fit = partial(_link, locally_weighted=True)
    return run(Method("lwea", fit, _tuning.CUT_ROWS), data, n_clusters, options)
