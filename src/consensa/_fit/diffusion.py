"""A tree over groups of rows, by where short random walks from them end up."""

from .. import _kernels, _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._solvers.linkage import Tree
from .._threads import threads_for


def diffusion_tree(coreset: Coreset, counts: Counts, reluctance: float = 0) -> Tree:
    """Average linkage over the counted groups, by the cosine between the ends of their walks.

    A step goes from a sample to one of its base clusters, the more cohesive the likelier, and on
    to any sample in that. Groups that nothing links stay at cosine 0, and so merge last:
    the smallest first, if there is some `reluctance` to merge large ones.
    """
    cells, n, m = counts.cells, len(counts.sizes), len(coreset.weights)
    owners, n_threads = coreset.block.vocabulary.owners, threads_for(n**3 // 64)
    weights = (coreset.weights / max(coreset.weights.tolist()))[owners]
    cohesion = _kernels.walk.cohesion(*cells, owners, weights, n, m, n_threads)
    for _ in range(_tuning.COHESION_SQUARINGS):
        cohesion *= cohesion
    edges = weights * cohesion / coreset.sizes
    squarings = _tuning.WALK_STEPS.bit_length()
    distances = _kernels.walk.distances(*cells, edges, n, squarings, reluctance, n_threads)
    return Tree.grow(distances, counts.sizes)
