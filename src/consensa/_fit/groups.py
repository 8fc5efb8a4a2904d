"""Weighted groups of similar rows, for the methods whose cost is not linear in the rows."""

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset
from .._data.factorize import number_rows
from .loop import model_of
from .rules import shares


def group_rows(coreset: Coreset, most: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Gather the coreset's rows into at most `most` groups of similar ones."""
    if len(coreset) <= most:
        return np.arange(len(coreset), dtype=np.int32), len(coreset)
    few = coreset.thinned(_tuning.GROUPING_MEMBERS)
    # A row that none of those members labels could not be compared.
    return (few if few.block.codes.any(axis=1).all() else coreset).pairs.spread(rng.random(most))


def settled_groups(coreset: Coreset, k: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Groups for a partitioner into k parts: few, and large enough that noise averages out."""
    if len(coreset) <= max(_tuning.PARTITIONER_VERTICES, 2 * k):
        return group_rows(coreset, len(coreset), rng)
    most = max(
        6 * k, min(len(coreset) // _tuning.ROWS_PER_GROUP, _tuning.PARTITIONER_VERTICES // 3)
    )
    groups, n_groups = group_rows(coreset, most, rng)
    return settle(coreset, *settle(coreset, groups, n_groups))


def settle(coreset: Coreset, groups: np.ndarray, n_groups: int) -> tuple[np.ndarray, int]:
    """Move each row to the group that it is most typical of, and drop the groups left empty."""
    model = model_of(shares, coreset.block.count(groups, n_groups), coreset.voters)
    numbers, used = number_rows(model.clusters(coreset.block))
    return numbers, len(used)
