"""One pass over all rows: reassign them, and count the result."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np

from .. import _tuning
from .._data.block import Block
from .._data.late_counts import LateCounts
from .._data.sources import Resident, Source
from .._model.model import Model, Overrides
from .margins import sweep_deferred, sweep_resident
from .tally import Sweep, add_sweeps, count_block, tally_block


def sweep(source: Source, model: Model, before: Sweep | None = None, again: bool = False) -> Sweep:
    """`again` says that sweeps with similar tables will follow."""
    k, n_labels = model.n_clusters, source.n_samples * source.n_members
    n_votes = len(model.votes.cells.rows)
    if (
        again
        and k <= _tuning.MOST_CLUSTERS
        and n_labels * (1 + k // 16) > max(_tuning.SWEEP_WITHOUT_MARGINS, 30 * n_votes)
        and model.overrides is None
    ):
        if isinstance(source, Resident):
            return sweep_resident(source.block, model, before)
        return sweep_deferred(source, model, before)
    if isinstance(source, Resident):
        clusters = model.clusters(source.block)
        if again or before is not None:
            return count_block(source.block, clusters, k, before)
        return Sweep(LateCounts(source.block, clusters, k), None, clusters)
    return reduce(add_sweeps, source.map(partial(_reassign_block, model=model)))


def _reassign_block(block: Block, model: Model) -> Sweep:
    return tally_block(block, model.clusters(block), model.n_clusters)


def refilled(source: Source, model: Model, done: Sweep, spare: Block) -> tuple[Model, Sweep]:
    """Give each cluster that a sweep left empty the worst-served of the spare rows."""
    if np.count_nonzero(done.sizes) == len(done.sizes):
        return model, done
    rows, empty = worst_served(model.top_scores(spare), model.clusters(spare), done.sizes)
    model = replace(model, overrides=Overrides(spare.codes[rows], empty))
    return model, sweep(source, model, done)


def worst_served(
    scores: np.ndarray, clusters: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a row of low score for each cluster of size 0, and those clusters; none is emptied."""
    empty = np.flatnonzero(sizes == 0).astype(np.int32)
    order, kept = np.argsort(scores, kind="stable"), np.full(len(sizes), -1)
    # Each cluster keeps its best row.
    np.maximum.at(kept, clusters[order], np.arange(len(order)))
    return np.delete(order, kept[kept >= 0])[: len(empty)], empty
