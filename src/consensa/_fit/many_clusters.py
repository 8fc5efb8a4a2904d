"""Fits for very many small clusters, whose work and memory follow the labels and never k."""

from dataclasses import replace

import numpy as np

from .. import _kernels, _tuning
from .._checks import check_memory
from .._data.block import Block
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.sources import Resident
from .._data.voters import Voters
from .._model.model import Model, Overrides
from .agglomeration import distinct_block, majority_clusters
from .job import Job
from .loop import Fit, scored
from .rules import disagreement, shares
from .sweep import sweep
from .tally import Sweep
from .workspace import Workspace


def are_many(coreset: Coreset, k: int) -> bool:
    """Whether k clusters of these rows are better found by linkage than from seeds."""
    are_small = len(coreset) < _tuning.ROWS_PER_SMALL_CLUSTER * k
    return k > _tuning.MOST_CLUSTERS or (k >= _tuning.MANY_CLUSTERS and are_small)


def linked(coreset: Coreset, k: int | None) -> np.ndarray:
    """The coreset's rows in k clusters or, without k, in those of a majority: a start."""
    return majority_clusters(coreset.block, coreset.weights, k=k, distinct=True, exact=False)[0]


def fit_many_clusters(space: Workspace, k: int | None) -> Fit:
    """The default's fit: majority linkage, carried a little further where no majority objects."""
    return fit_linkage(space.voters, _tuning.NEAR_MAJORITY, k, is_default=True)


def fit_linkage(
    voters: Voters, threshold: float, k: int | None = None, *, is_default: bool = False
) -> Fit:
    """Link all rows, not a sample: most small clusters would have no row in one."""
    source = voters.source
    if isinstance(source, Resident):
        block = source.block
    else:
        check_memory(
            _tuning.BYTES_PER_LABEL * source.n_samples * source.n_members,
            f"Linking {source.n_samples:,} samples on one machine",
        )
        block = Block.canonical(np.concatenate(list(source.map(Block.ranks))), source.vocabulary)
    block, rows = distinct_block(block)
    clusters, k = majority_clusters(
        block, voters.weights, threshold=threshold, k=k, keep_held=is_default and k is None,
        distinct=True, exact=not is_default,
    )  # fmt: skip
    counts = block.count(clusters, k)
    model, objective = model_of_rows(block, clusters, counts, voters)
    done = Sweep(counts, clusters=clusters[rows])
    if not isinstance(source, Resident):
        done = Sweep(counts, done.first_samples())
    return Fit(model, done, objective)


def extend_many(job: Job, clusters: np.ndarray, k: int) -> Fit:
    """The coreset's rows keep their clusters; any other row gets the one it is most typical of."""
    sample, clusters = job.coreset.sample, clusters.astype(np.int32, copy=False)
    model, _ = model_of_rows(sample, clusters, sample.count(clusters, k), job.voters)
    return scored(model, sweep(job.rows.source, model), shares, job.voters)


def model_of_rows(
    block: Block, clusters: np.ndarray, counts: Counts, voters: Voters
) -> tuple[Model, float]:
    """A model that gives the block's distinct rows their clusters, and the objective of `ipvc`."""
    votes = shares(counts, voters)
    objective = disagreement(counts, votes, voters)
    # Or else each stray sample would lengthen the lists of the large base clusters that it is in.
    _kernels.rules.silence_minor(*counts.cells[1:], _tuning.MINOR_SHARE, votes.cells.values)
    model = Model(len(counts.sizes), voters.weights, votes)
    if len(others := np.flatnonzero(model.clusters(block) != clusters)):
        overrides = Overrides(block.ranks(block.codes[others]), clusters[others])
        model = replace(model, overrides=overrides)
    return model, objective
