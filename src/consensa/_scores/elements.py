"""Element-centric similarity, sample by sample."""

import numpy as np

from .formulas import ratio
from .tables import cell_numbers, self_pairs


def similarity_by_sample(
    a: np.ndarray, b: np.ndarray, weights: np.ndarray | None, alone: bool
) -> np.ndarray:
    """NaN for a sample at -1, unless that is only in `b` and it counts as a cluster `alone`."""
    cells, rows, columns = cell_numbers(a, b)
    sizes = np.bincount(cells, weights, len(rows))
    counted = (rows >= 0) & (alone | (columns >= 0))
    in_a, in_b = (np.bincount(side + 1, sizes * counted)[side + 1] for side in (rows, columns))
    larger = np.maximum(in_a, in_b * (columns >= 0))
    scores = np.divide(sizes, larger, out=np.full(len(rows), np.nan), where=counted & (larger > 0))
    scores = scores.take(cells)
    if alone and b.min(initial=0) < 0:
        singles = np.flatnonzero((b < 0) & (a >= 0))
        own = 1 if weights is None else ratio(self_pairs(weights[singles]), weights[singles], 0)
        scores[singles] = ratio(own, larger[cells[singles]], 1)
    return scores
