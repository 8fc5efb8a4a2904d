"""Are the members independent, once a sample's cluster is known?"""

import math

import numpy as np

from .. import _kernels, _tuning
from .._data.coreset import Coreset


def are_independent(coreset: Coreset, clusters: np.ndarray, k: int, strict: bool = False) -> bool:
    """Compare some members' overlaps with all others to what the clusters alone would predict.

    Under independence the squared residuals sum to about their variance.
    """
    block, n = coreset.block, coreset.repeats.sum()
    n_drawn = coreset.n_drawn
    if k > _tuning.TESTED_CLUSTERS:
        # Some clusters of every size, and some members, stand for the rest.
        chosen = np.argsort(-np.bincount(clusters, coreset.repeats, k), kind="stable")
        chosen, numbers = chosen[:: -(-k // _tuning.TESTED_CLUSTERS)], np.full(k, -1, np.int32)
        numbers[chosen] = np.arange(k := len(chosen))
        rows = np.flatnonzero(numbers[clusters] >= 0)
        block = coreset.thinned(_tuning.TESTED_OTHERS).block.take(rows).without_unseen_labels()
        clusters = numbers[clusters[rows]]
        n, whole = coreset.repeats[rows].sum(), n
        n_drawn *= n / whole
    scale = (n_drawn if strict else min(n_drawn, _tuning.INDEPENDENCE_SAMPLES)) / n
    n_labels = block.vocabulary.n_labels
    testable = np.flatnonzero(
        (n_labels + k) * len(block.vocabulary) <= _tuning.MOST_TESTED_CELLS
    ).tolist()
    counts = block.count_slots(clusters, k)
    gaps = counts[:, block.offsets[:-1]].sum(axis=0)
    residual = variance = variance_squared = 0.0
    # Large tables are strong evidence on their own.
    n_tested = min(_tuning.TESTED_MEMBERS, 2 + _tuning.MOST_TESTED_CELLS // (8 * counts.size))
    for member in testable[:: max(1, len(testable) // n_tested)]:
        labels, among = np.subtract(block.codes[:, member], 1, dtype=np.int32), counts
        if gaps[member]:
            among = counts - block.count_slots(np.where(labels < 0, clusters, -1), k)
        observed = block.count_slots(labels, n_labels[member])
        sums = _kernels.latent.residuals(observed, among, block.offsets, member)
        residual += scale * sums[0]
        variance += sums[1]
        variance_squared += sums[2]
        if residual > 20 * variance + 20:
            return False
    # A table's cells move together, and most pairs of members are met twice.
    slack = 4 * math.sqrt(8 * variance_squared)
    return bool(
        testable
        and residual <= (1 if strict else _tuning.TOLERATED_RESIDUAL) * variance + slack + 1e-6
    )
