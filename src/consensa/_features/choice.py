"""From the evidence for each k to the best k, and the others that are good."""

import numpy as np

from .. import _tuning
from .evidence import Evidence, ambiguity_of


def choose(evidence: Evidence, by_gap: bool) -> tuple[int, list[int]]:
    """The gap judges compact clusters; without it, clusters may have any shape."""
    ks, gaps, eligible = evidence.ks, evidence.gaps, evidence.significant
    if not eligible.any():
        return 1, [1]
    ambiguity, slack = np.array(list(map(ambiguity_of, evidence.cdfs))), _tuning.AS_STABLE
    if by_gap:
        # The gap of real data keeps rising with k, so it counts for each cluster. A finer and
        # tighter k that is beyond doubt wins all the same.
        scores = gaps / ks * (1 - ambiguity) ** _tuning.STABILITY_POWER
        k = ks[np.where(eligible, scores, -np.inf).argmax()]
        finer = eligible & (ks > k) & (ambiguity <= slack)
        best = ks[np.where(finer | (ks == k), gaps, -np.inf).argmax()]
        eligible = eligible & (np.diff(gaps, prepend=0) > 0)
    else:
        # The largest k that is about as stable as any.
        eligible = eligible | (evidence.filled & (2 * ambiguity + slack < evidence.band[:, 0]))
        best = ks[eligible & (ambiguity <= ambiguity[eligible].min() + slack)][-1]
    # Past the last k the ambiguity may go on falling, so that is no dip.
    around = np.concatenate([[np.inf], ambiguity, [0]])
    dips = ambiguity <= np.maximum(np.minimum(around[:-2], around[2:]), slack)
    return int(best), ks[(eligible & dips) | (ks == best)].tolist()
