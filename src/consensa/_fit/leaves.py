"""The leaves of a tree over the coreset, and the co-association between them."""

import numpy as np

from .. import _tuning
from .._checks import check_memory
from .._data.block import has_gaps
from .._data.cells import Cells, occupied_cells
from .._data.coreset import Coreset
from .._data.pairs import Pairs
from .._data.vocabulary import starts_of
from .groups import group_rows, settle
from .job import Job
from .many_clusters import are_many, linked
from .rules import member_totals
from .specks import Bulk, by_falling_size


def leaf_groups(job: Job) -> np.ndarray:
    """Groups of similar rows. Outliers would draw all the seeds, so they are grouped apart.

    Those that no cut could give a cluster are at -1.
    """
    coreset = job.coreset
    if are_many(coreset, job.k):
        return linked(coreset, max(job.k, _tuning.LINKAGE_LEAVES))
    bulk = Bulk(coreset, job.k)
    most = min(_tuning.LINKAGE_LEAF_GROUPS, len(coreset) // _tuning.ROWS_PER_LEAF)
    most = max(most, job.k + 2 * min(job.k, _tuning.LINKAGE_LEAF_GROUPS))
    check_memory(9 * most**2, f"A tree of {most:,} groups")
    groups, n_groups = group_rows(bulk.part, most, job.rng())
    if job.k > _tuning.SETTLE_SEEDS_ABOVE:
        groups, n_groups = settle(bulk.part, groups, n_groups)
    specks = by_falling_size(bulk.specks(), coreset)[0]
    return np.where((specks >= 0) & (specks < job.k), n_groups + specks, bulk.spelt_out(groups))


def group_similarity(
    coreset: Coreset, groups: np.ndarray, reliability: np.ndarray | None
) -> np.ndarray:
    """The upper triangle of the mean co-association of the samples of each two groups."""
    n_groups = int(groups.max()) + 1
    if n_groups == len(coreset):
        check_memory(4 * n_groups**2, f"A tree of {n_groups:,} rows")
        pairs = Pairs(coreset.block.take(groups.argsort()), coreset.weights, reliability)
        return pairs.between_groups(starts_of(np.bincount(groups)))
    # From the groups' counts, so that no two rows are compared.
    counts, voters = coreset.block.count(groups, n_groups), coreset.voters
    scale = voters.cluster_weights / voters.weights.sum()
    roots = np.sqrt(scale if reliability is None else scale * reliability)
    cells, sizes = counts
    values = cells.values / sizes[cells.rows] * roots[cells.columns]
    together = cells.with_values(values.astype(np.float32)).products(n_groups)
    if not has_gaps(coreset.block.codes):
        return together
    labelled = member_totals(counts, voters) / sizes
    labelled *= np.sqrt(voters.weights / voters.weights.sum())[:, None]
    members, rows, values = occupied_cells(labelled)
    both = Cells(
        rows.astype(np.int32), members.astype(np.int32), values.astype(np.float32)
    ).products(n_groups)
    return np.divide(together, both, out=together, where=both > 0)
