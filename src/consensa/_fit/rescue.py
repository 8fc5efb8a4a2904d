"""Give the clusters that a fit wastes to rare ones, which its coreset was too small to show."""

from functools import reduce

import numpy as np

from .. import _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._solvers.linkage import Tree
from .job import Job
from .loop import model_of
from .rare import rare_clusters
from .rules import shares
from .specks import beyond_noise, likeness_tree, speck_size


def _are_strays(counts: Counts, coreset: Coreset) -> np.ndarray:
    """The clusters of a few rows, and the small ones that hold together less than is usual."""
    cells, sizes, voters = counts.cells, counts.sizes, coreset.voters
    agreeing = cells.values * shares(counts, voters).cells.values
    weights = voters.cluster_weights[cells.columns]
    together, votes = (
        np.bincount(cells.rows, weights * x, len(sizes)) for x in (agreeing, cells.values)
    )
    is_loose = together < _tuning.LOOSE * votes * (together.sum() / votes.sum())
    are_few = sizes < _tuning.LEAST_RARE_CLUSTER * coreset.sample_weight
    return (are_few | is_loose) & (2 * sizes < sizes.mean())


def without_strays(
    coreset: Coreset, clusters: np.ndarray, counts: Counts
) -> tuple[np.ndarray, np.ndarray, Tree]:
    """Mark the heaps of stray rows; renumber the other clusters, and link them by likeness."""
    is_stray = _are_strays(counts, coreset)
    real = np.where(is_stray, -1, (~is_stray).cumsum() - 1).astype(np.int32)[clusters]
    if is_stray.any():
        counts = coreset.block.count(real, int((~is_stray).sum()))
    return is_stray, real, likeness_tree(counts, coreset.voters)


def with_rare_clusters(job: Job, clusters: np.ndarray) -> tuple[np.ndarray, Counts] | None:
    """Return the coreset's new clusters, and counts that include the rare ones; None if no gain.

    A cluster is wasted if it is a heap of stray rows, or much like another. Only then are all rows
    searched.
    """
    coreset, k = job.coreset, job.k
    if k == 1 or speck_size(coreset.repeats.sum(), k) < _tuning.LEAST_RARE_CLUSTER:
        return None
    counts = coreset.block.count(clusters, k)
    is_stray, real, tree = without_strays(coreset, clusters, counts)
    n_real = k - int(is_stray.sum())
    n_wasted = k - n_real + int(np.count_nonzero(beyond_noise(tree) > _tuning.ALIKE))
    if not n_wasted:
        return None
    counts = coreset.sample.count(real, n_real)
    found = rare_clusters(counts, coreset, job.voters, n_wasted)
    if not (found := [rare for rare in found if rare.sizes[0] >= _tuning.LEAST_RARE_CLUSTER]):
        return None

    is_claimed = job.likeliest(reduce(Counts.above, found, counts), coreset.sample_weight) >= n_real
    if is_claimed.any():
        # An outlier fits nothing, and a small cluster would be its likeliest.
        model = model_of(shares, reduce(Counts.above, found), job.voters)
        scores = model.top_scores(coreset.sample)
        is_claimed &= scores >= _tuning.CLAIMED * scores.max()
    # Stray clusters make way first, beginning with those that a rare one takes in.
    unclaimed = np.bincount(clusters, coreset.repeats * ~is_claimed, k)
    strays = np.flatnonzero(is_stray)[np.argsort(unclaimed[is_stray], kind="stable")][len(found) :]
    n_large = k - len(found) - len(strays)
    into = np.full(k, -1, np.int32)
    into[~is_stray], into[strays] = tree.cut(n_large), n_large + np.arange(len(strays))
    clusters = np.where(is_claimed, -1, into[clusters]).astype(np.int32)
    counts = reduce(Counts.above, found, coreset.sample.count(clusters, k - len(found)))
    return np.where(clusters < 0, job.likeliest(counts, coreset.sample_weight), clusters), counts
