"""Are the members independent, once a sample's cluster is known?"""

import math

import numpy as np

from .._blas import serial_blas
from ..ensemble.digest import Digest
from .likelihood import member_totals

_MOST_MEMBERS = 10
_MOST_CELLS = 1 << 22
# A model is good enough if it misses by little, judged on no more than so many samples.
_MOST_SAMPLES, _TOLERATED = 2048, 1.3


def are_independent(digest: Digest, clusters: np.ndarray, k: int, strict: bool = False) -> bool:
    """Compare some members' overlaps with all others to what the clusters alone would predict.

    Under independence the squared residuals sum to about their variance.
    """
    block, voters, vocabulary = digest.block, digest.voters, digest.block.vocabulary
    n = digest.repeats.sum()
    n_drawn = digest.n_drawn
    scale = (n_drawn if strict else min(n_drawn, _MOST_SAMPLES)) / n
    testable = np.flatnonzero((vocabulary.n_labels + k) * len(vocabulary) <= _MOST_CELLS)
    counts = block.count(clusters, k)
    labelled = member_totals(counts, voters)
    chances = counts / np.maximum(labelled, 1)
    residual = variance = variance_squared = 0.0
    # Large tables are strong evidence on their own.
    n_tested = min(_MOST_MEMBERS, 2 + _MOST_CELLS // (8 * counts.size))
    for member in testable[:: max(1, len(testable) // n_tested)]:
        own, labels = vocabulary.span(member), block.member_labels(member)
        mine, theirs, both = chances[:, own].T, chances, labelled
        if labels.min() < 0:
            among = block.count(np.where(labels < 0, labels, clusters), k)
            both = member_totals(among, voters)
            theirs = among / np.maximum(both, 1)
        expected = both * theirs
        # Where the other member has gaps, this one's labels vary among the rest as well.
        overlap = both / np.maximum(labelled[:, own.start, None], 1)
        with serial_blas(len(mine) * expected.size):
            gaps = block.count(labels, vocabulary.n_labels[member]) - mine @ expected
            variances = (mine * (1 - mine)) @ (expected * (1 - theirs * overlap))
        gaps[:, own] = variances[:, own] = 0
        residual += scale * np.square(gaps).sum()
        variance += variances.sum()
        variance_squared += np.square(variances).sum()
        if residual > 20 * variance + 20:
            return False
    # A table's cells move together, and most pairs of members are met twice.
    slack = 4 * math.sqrt(8 * variance_squared)
    return (
        bool(len(testable)) and residual <= (1 if strict else _TOLERATED) * variance + slack + 1e-6
    )
