"""Weighted groups of similar rows, for the methods whose cost is not linear in the rows."""

import numpy as np

from ..ensemble.digest import Digest
from ..ensemble.factorize import number_rows
from .iterate import model_of
from .rules import shares

_MOST_VERTICES = 300
_ROWS_PER_GROUP = 20


def group_rows(digest: Digest, most: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Gather the digest's rows into at most `most` groups of similar ones."""
    if len(digest) <= most:
        return np.arange(len(digest), dtype=np.int32), len(digest)
    return digest.pairs.spread(rng.random(most))


def settled_groups(digest: Digest, k: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Groups for a partitioner into k parts: few, and large enough that noise averages out."""
    if len(digest) <= max(_MOST_VERTICES, 2 * k):
        return group_rows(digest, len(digest), rng)
    most = max(6 * k, min(len(digest) // _ROWS_PER_GROUP, _MOST_VERTICES // 3))
    groups, n_groups = group_rows(digest, most, rng)
    return settle(digest, *settle(digest, groups, n_groups))


def settle(digest: Digest, groups: np.ndarray, n_groups: int) -> tuple[np.ndarray, int]:
    """Move each row to the group that it is most typical of, and drop the groups left empty."""
    model = model_of(shares, digest.block.count(groups, n_groups), digest.voters)
    numbers, used = number_rows(model.clusters(digest.block))
    return numbers, len(used)
