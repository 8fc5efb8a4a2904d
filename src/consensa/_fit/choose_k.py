"""Choose the number of clusters from the ensemble alone."""

import numpy as np

from .. import _tuning
from .._checks import warn
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._solvers.linkage import Tree
from .agreement import member_agreement
from .diffusion import diffusion_tree, n_walkers
from .independence import are_independent
from .latent_class import LatentClassFit
from .starts import start_size
from .workspace import Workspace

_ROWS = 8192
_MOST_TRIED = 60
_FEWEST_SAMPLES_TO_DOUBT = 30
_MOST_SHORTFALL = 0.15


def _evidence(coreset: Coreset, counts: Counts, tree: Tree, most: int) -> dict[int, float]:
    ks = list(range(1, most + 1))
    if most > _MOST_TRIED:
        ks = sorted({round(k) for k in np.geomspace(1, most, _MOST_TRIED).tolist()})
    scores = member_agreement(coreset, counts, [tree.cut(k) for k in ks])
    means = (scores * coreset.weights).sum(axis=1) / coreset.weights.sum()
    return dict(zip(ks, means.round(9).tolist(), strict=True))


def _median_count(n_labels: np.ndarray, weights: np.ndarray) -> int:
    below = np.cumsum(np.bincount(n_labels, weights))
    return int(below.searchsorted(below[-1] / 2, side="right"))


def choose_k(space: Workspace) -> tuple[int, dict[int, float]]:
    """Return k, and for each k tried the mean ARI to the members of a cut into that many."""
    n_labels, weights = space.voters.vocabulary.n_labels, space.voters.weights
    usual = _median_count(n_labels, weights)
    coreset = space.coreset_of(start_size(space.ensemble.n_samples), usual)
    usual = min(usual, len(coreset))
    if len(coreset.weights) == 1 or len(coreset) == 1:
        return usual, {usual: 1.0}
    if usual > _tuning.MOST_CLUSTERS:
        raise ValueError(f"The members have about {usual:,} clusters each: give n_clusters.")

    latent = space.once(LatentClassFit, coreset, usual)
    if latent.independent:
        evidence = _evidence(coreset, latent.counts, latent.tree, usual)
        if not latent.rare and _lack_structure(space, evidence[usual]):
            warn("The members share no structure: they agree no more than chance would have them.")
            return 1, evidence
        return latent.n_distinct + len(latent.rare), evidence

    coreset = space.coreset_of(_ROWS, usual)
    groups, tree, _ = space.once(diffusion_tree, coreset, n_walkers(usual))
    counts = coreset.block.count(groups, len(tree.heights) + 1)
    evidence = _evidence(coreset, counts, tree, min(3 * usual // 2 + 2, len(tree.heights) + 1))
    # Members that differ in their counts are guessing, and tend to guess too many.
    mean = np.average(n_labels, weights=weights)
    spread = np.sqrt(np.average((n_labels - mean) ** 2, weights=weights)) / mean
    best = max(evidence.values())
    enough = best - abs(best) * min(round(spread, 9), _MOST_SHORTFALL)
    return min(k for k, score in evidence.items() if score >= enough), evidence


def _lack_structure(space: Workspace, agreement: float) -> bool:
    def look_random(coreset: Coreset) -> bool:
        enough = coreset.repeats.sum() >= _FEWEST_SAMPLES_TO_DOUBT
        return enough and are_independent(coreset, np.zeros(len(coreset), np.int32), 1, strict=True)

    sizes = start_size(space.ensemble.n_samples), _ROWS
    return agreement < 0.8 and all(look_random(space.coreset_of(size, 1)) for size in sizes)
