"""What the graph and linkage methods share: a cut of the coreset, extended to all samples."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .. import _tuning
from .._data.cells import Counts
from .job import Job
from .likelihood import likelihoods
from .loop import Fit, scored
from .rescue import with_rare_clusters
from .rules import shares
from .specks import completed, cut_bulk
from .sweep import sweep


def within_budget(job: Job) -> Job:
    """The job with a coreset of fewer rows, if the members are very many."""
    most = max(_tuning.START_ROWS, _tuning.CUT_LABELS // len(job.coreset.weights))
    return job if len(job.coreset) <= most else replace(job, coreset=job.coreset_of(most, job.k))


def extend_cut(job: Job, clusters: np.ndarray, k: int, counts: Counts | None = None) -> Fit:
    """The coreset's rows keep their clusters; any other row gets its likeliest, by the counts."""
    if counts is None:
        clusters = completed(job.coreset, clusters, k)
        counts = job.coreset.sample.count(clusters, k)
    votes = likelihoods(counts, job.voters, job.coreset.sample_weight)
    # Members are far from independent, so memberships rest on their mean, not on their product.
    assert votes.temperature is not None
    votes = votes._replace(
        bias=None, temperature=votes.temperature * math.fsum(job.voters.weights.tolist())
    )
    model = job.overridden(clusters, k, votes)
    return scored(model, sweep(job.rows.source, model), shares, job.voters)


def rescue_and_extend(job: Job, clusters: np.ndarray) -> Fit:
    clusters, counts = with_rare_clusters(job, clusters) or (clusters, None)
    return extend_cut(job, clusters, job.k, counts)


def cut_and_extend(cut: Callable[[Job], np.ndarray], job: Job) -> Fit:
    job = within_budget(job)
    clusters = cut_bulk(job.coreset, job.k, lambda part, k: cut(replace(job, coreset=part, k=k)))
    return rescue_and_extend(job, clusters)
