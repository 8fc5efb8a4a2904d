"""How far to trust each base cluster (Huang, Wang and Lai 2018)."""

import numpy as np

from ..ensemble.digest import Digest

_THETA = 0.4
_FEWEST_JUDGES, _WORK = 50, 200_000_000


def cluster_trust(digest: Digest) -> np.ndarray:
    """exp(-E / (theta m)), E being the members' summed entropy, in bits, inside a base cluster."""
    block = digest.block
    judges = digest.thinned(max(_FEWEST_JUDGES, _WORK // block.codes.size))
    entropy = np.zeros(len(block.vocabulary))
    for judge, weight in enumerate(judges.weights):
        k = judges.block.vocabulary.n_labels[judge]
        _, clusters, counts = block.count(judges.block.member_labels(judge), k).cells
        chances = counts / np.bincount(clusters, counts)[clusters]
        entropy -= weight * np.bincount(clusters, chances * np.log2(chances), len(entropy))
    return np.exp(-entropy / (_THETA * judges.weights.sum()))
