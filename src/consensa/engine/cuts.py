"""What the graph and linkage methods share: a cut of the digest, extended to all samples."""

import math
from collections.abc import Callable

import numpy as np

from ..ensemble.digest import Digest
from .iterate import Fit, model_of, scored
from .job import Job
from .likelihood import likelihoods
from .rules import shares
from .sweep import sweep, worst_served

CUT_ROWS = 20_000


def fill_empty(digest: Digest, clusters: np.ndarray, k: int) -> np.ndarray:
    """Give each cluster without rows the one that fits its own cluster worst."""
    if np.bincount(clusters, minlength=k).all():
        return clusters
    model = model_of(shares, digest.block.count(clusters, k), digest.voters)
    rows, empty = worst_served(model, digest.block, clusters, np.bincount(clusters, minlength=k))
    clusters[rows] = empty
    return clusters


def extend_cut(job: Job, clusters: np.ndarray, k: int) -> Fit:
    """The digest's rows keep their clusters; any other row gets its likeliest."""
    clusters = fill_empty(job.digest, clusters.astype(np.int32), k)
    votes = likelihoods(job.digest.sample.count(clusters, k), job.voters, job.digest.sample_weight)
    # Members are far from independent, so memberships rest on their mean, not on their product.
    assert votes.temperature is not None
    votes = votes._replace(
        bias=None, temperature=votes.temperature * math.fsum(job.voters.weights.tolist())
    )
    model = job.pinned(clusters, k, votes)
    return scored(Fit(model, sweep(job.rows.source, model), np.nan), shares, job.voters)


def cut_with(cut: Callable[[Job], np.ndarray]) -> Callable[[Job], Fit]:
    def fit(job: Job) -> Fit:
        n_rows = len(job.digest)
        clusters = np.arange(n_rows) % job.k if job.k in (1, n_rows) else cut(job)
        return extend_cut(job, clusters, job.k)

    return fit
