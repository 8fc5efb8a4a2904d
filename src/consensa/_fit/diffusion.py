"""A tree of the samples, by where random walks from them end up."""

import numpy as np

from .._blas import gram
from .._checks import check_memory
from .._data.coreset import Coreset
from .._solvers.linkage import Tree
from .groups import group_rows
from .reliability import cluster_reliability
from .workspace import Workspace

_GROUPS, _MOST_GROUPS = 500, 2000
_DOUBLINGS = 3
_FADED = 0.1


def n_walkers(k: int) -> int:
    """The most groups that a tree for k clusters has."""
    return max(min(max(_GROUPS, 8 * k), _MOST_GROUPS), 2 * k)


def diffusion_tree(space: Workspace, coreset: Coreset, most: int) -> tuple[np.ndarray, Tree, int]:
    """Return each row's group, average linkage over the groups, and the length of the walk.

    A step goes from a sample to one of its base clusters, chosen by reliability, and on to any
    sample in that. Two groups are alike if the ends of their walks correlate.
    """
    groups, n_groups = group_rows(coreset, most, space.rng())
    if n_groups > _MOST_GROUPS:
        check_memory(32 * n_groups**2, "The default method, for so many clusters,")
    edges = coreset.voters.cluster_weights * cluster_reliability(coreset) / coreset.sizes
    cells, sizes = coreset.block.count(groups, n_groups)
    step = cells.with_values(cells.values * np.sqrt(edges)[cells.columns]).products(n_groups)
    step = np.maximum(step, step.T)
    roots = np.sqrt(step.sum(axis=1))
    # In symmetric form, less the stationary part that all walks share.
    walk = step / np.outer(roots, roots) - np.outer(roots, roots) / np.square(roots).sum()
    steps, products = 1, gram(walk)
    for _ in range(_DOUBLINGS):
        longer = gram(products)
        # Among noisy members walks soon forget their start, and longer ones tell nothing.
        if np.trace(longer) < _FADED:
            break
        steps, products = 2 * steps, longer
    return groups, Tree.by_cosine(products, sizes), steps
