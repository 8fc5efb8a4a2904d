"""How far to reliability each base cluster (Huang, Wang and Lai 2018)."""

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset


def cluster_reliability(coreset: Coreset) -> np.ndarray:
    """exp(-E / (theta m)), E being the members' summed entropy, in bits, inside a base cluster."""
    block = coreset.block
    judges = coreset.thinned(max(_tuning.LWEA_FEWEST_JUDGES, _tuning.LWEA_WORK // block.codes.size))
    entropy = np.zeros(len(block.vocabulary))
    for judge, weight in enumerate(judges.weights):
        k = judges.block.vocabulary.n_labels[judge]
        _, clusters, counts = block.count(judges.block.member_labels(judge), k).cells
        chances = counts / np.bincount(clusters, counts)[clusters]
        entropy -= weight * np.bincount(clusters, chances * np.log2(chances), len(entropy))
    return np.exp(-entropy / (_tuning.LWEA_THETA * judges.weights.sum()))
