"""Choose the number of clusters from the ensemble alone."""

import numpy as np

from .._checks import warn
from ..ensemble.cells import Counts
from ..ensemble.digest import Digest
from ..model import MOST_CLUSTERS
from .agreement import member_agreement
from .independence import are_independent
from .starts import start_size
from .tree import Tree
from .workspace import Workspace

_ROWS = 8192
_MOST_TRIED = 60
_FEWEST_SAMPLES_TO_DOUBT = 30
_MOST_SHORTFALL = 0.15


def _evidence(digest: Digest, counts: Counts, tree: Tree, most: int) -> dict[int, float]:
    ks = list(range(1, most + 1))
    if most > _MOST_TRIED:
        ks = sorted({round(k) for k in np.geomspace(1, most, _MOST_TRIED).tolist()})
    scores = member_agreement(digest, counts, [tree.cut(k) for k in ks])
    means = (scores * digest.weights).sum(axis=1) / digest.weights.sum()
    return dict(zip(ks, means.round(9).tolist(), strict=True))


def _median_count(n_labels: np.ndarray, weights: np.ndarray) -> int:
    below = np.cumsum(np.bincount(n_labels, weights))
    return int(below.searchsorted(below[-1] / 2, side="right"))


def choose_k(space: Workspace) -> tuple[int, dict[int, float]]:
    """Return k, and for each k tried the mean ARI to the members of a cut into that many."""
    n_labels, weights = space.voters.vocabulary.n_labels, space.voters.weights
    usual = _median_count(n_labels, weights)
    digest = space.digest_of(start_size(space.ensemble.n_samples), usual)
    usual = min(usual, len(digest))
    if len(digest.weights) == 1 or len(digest) == 1:
        return usual, {usual: 1.0}
    if usual > MOST_CLUSTERS:
        raise ValueError(f"The members have about {usual:,} clusters each: give n_clusters.")

    copies = space.copies(digest, usual)
    if copies.independent:
        evidence = _evidence(digest, copies.counts, copies.tree, usual)
        if not copies.rare and _lack_structure(space, evidence[usual]):
            warn("The members share no structure: they agree no more than chance would have them.")
            return 1, evidence
        return copies.n_distinct + len(copies.rare), evidence

    digest = space.digest_of(_ROWS, usual)
    groups, tree, _ = space.diffusion(digest, usual)
    counts = digest.block.count(groups, len(tree.heights) + 1)
    evidence = _evidence(digest, counts, tree, min(3 * usual // 2 + 2, len(tree.heights) + 1))
    # Members that differ in their counts are guessing, and tend to guess too many.
    mean = np.average(n_labels, weights=weights)
    spread = np.sqrt(np.average((n_labels - mean) ** 2, weights=weights)) / mean
    best = max(evidence.values())
    enough = best - abs(best) * min(round(spread, 9), _MOST_SHORTFALL)
    return min(k for k, score in evidence.items() if score >= enough), evidence


def _lack_structure(space: Workspace, agreement: float) -> bool:
    def look_random(digest: Digest) -> bool:
        enough = digest.repeats.sum() >= _FEWEST_SAMPLES_TO_DOUBT
        return enough and are_independent(digest, np.zeros(len(digest), np.int32), 1, strict=True)

    sizes = start_size(space.ensemble.n_samples), _ROWS
    return agreement < 0.8 and all(look_random(space.digest_of(size, 1)) for size in sizes)
