"""How far to trust each base cluster (Huang, Wang and Lai 2018)."""

import numpy as np

from ..ensemble.digest import Digest

_THETA = 0.4


def cluster_trust(digest: Digest) -> np.ndarray:
    """exp(-E / (theta m)), E being the members' summed entropy, in bits, inside a base cluster."""
    vocabulary = digest.block.vocabulary
    rows, columns, counts = digest.overlap_cells
    owners = vocabulary.owners[columns]
    places = rows * len(digest.weights) + owners
    # The cells are in order, so those of one base cluster and one member lie together.
    run = np.cumsum(np.diff(places, prepend=-1) != 0) - 1
    chances = counts / np.bincount(run, counts)[run]
    entropy = np.bincount(rows, -digest.weights[owners] * chances * np.log2(chances))
    return np.exp(-entropy / (_THETA * digest.weights.sum()))
