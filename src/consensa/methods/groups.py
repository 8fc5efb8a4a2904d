"""Weighted groups of similar rows, for the methods whose cost is not linear in the rows."""

import numpy as np

from ..ensemble.digest import Digest


def group_rows(digest: Digest, most: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Gather the digest's rows into at most `most` groups of similar ones."""
    if len(digest) <= most:
        return np.arange(len(digest), dtype=np.int32), len(digest)
    return digest.pairs.spread(rng.random(most))
