"""What the graph and linkage methods share: a cut of the coreset, extended to all samples."""

import math
from collections.abc import Callable

import numpy as np

from .._data.coreset import Coreset
from .job import Job
from .likelihood import likelihoods
from .loop import Fit, model_of, scored
from .rules import shares
from .sweep import sweep, worst_served


def fill_empty(coreset: Coreset, clusters: np.ndarray, k: int) -> np.ndarray:
    """Give each cluster without rows the one that fits its own cluster worst."""
    if np.bincount(clusters, minlength=k).all():
        return clusters
    model = model_of(shares, coreset.block.count(clusters, k), coreset.voters)
    scores = model.support(coreset.block)[1]
    rows, empty = worst_served(scores, clusters, np.bincount(clusters, minlength=k))
    clusters[rows] = empty
    return clusters


def extend_cut(job: Job, clusters: np.ndarray, k: int) -> Fit:
    """The coreset's rows keep their clusters; any other row gets its likeliest."""
    clusters = fill_empty(job.coreset, clusters.astype(np.int32), k)
    votes = likelihoods(
        job.coreset.sample.count(clusters, k), job.voters, job.coreset.sample_weight
    )
    # Members are far from independent, so memberships rest on their mean, not on their product.
    assert votes.temperature is not None
    votes = votes._replace(
        bias=None, temperature=votes.temperature * math.fsum(job.voters.weights.tolist())
    )
    model = job.overridden(clusters, k, votes)
    return scored(model, sweep(job.rows.source, model), shares, job.voters)


def cut_and_extend(cut: Callable[[Job], np.ndarray], job: Job) -> Fit:
    n_rows = len(job.coreset)
    clusters = np.arange(n_rows) % job.k if job.k in (1, n_rows) else cut(job)
    return extend_cut(job, clusters, job.k)
