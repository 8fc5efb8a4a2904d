"""What the graph and linkage methods share: a cut of the digest, extended to all samples."""

import math
from collections.abc import Callable

import numpy as np

from ..ensemble.digest import Digest
from ..model import Model
from .iterate import Fit, shares, spread_within
from .job import Job
from .likelihood import log_chances, log_votes
from .sweep import sweep, worst_served

CUT_ROWS = 20_000


def group_rows(digest: Digest, most: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Gather the digest's rows into at most `most` groups of similar ones."""
    if len(digest) <= most:
        return np.arange(len(digest), dtype=np.int32), len(digest)
    return digest.pairs.spread(rng.random(most))


def fill_empty(digest: Digest, clusters: np.ndarray, k: int) -> np.ndarray:
    """Give each cluster without rows the one that fits its own cluster worst."""
    if np.bincount(clusters, minlength=k).all():
        return clusters
    model = Model(k, digest.weights, shares(digest.block.count(clusters, k), digest.voters))
    rows, empty = worst_served(model, digest.block, clusters, np.bincount(clusters, minlength=k))
    clusters[rows] = empty
    return clusters


def extend_cut(job: Job, clusters: np.ndarray, k: int) -> Fit:
    """The digest's rows keep their clusters; any other row gets its likeliest."""
    clusters = fill_empty(job.digest, clusters.astype(np.int32), k)
    votes = log_votes(log_chances(job.digest.sample.count(clusters, k), job.voters))
    # Members are far from independent, so memberships rest on their mean, not on their product.
    assert votes.temperature is not None
    votes = votes._replace(temperature=votes.temperature * math.fsum(job.voters.weights.tolist()))
    model = job.pinned(clusters, votes)
    done = sweep(job.voters.source, model)
    return Fit(model, done, spread_within(done.counts, job.voters))


def cut_with(cut: Callable[[Job], np.ndarray]) -> Callable[[Job], Fit]:
    def fit(job: Job) -> Fit:
        n_rows = len(job.digest)
        clusters = np.arange(n_rows) % job.k if job.k in (1, n_rows) else cut(job)
        return extend_cut(job, clusters, job.k)

    return fit


def cluster_trust(digest: Digest, theta: float = 0.4) -> np.ndarray:
    """exp(-E / (theta m)), E being the members' summed entropy, in bits, inside a base cluster."""
    vocabulary = digest.block.vocabulary
    rows, columns, counts = digest.overlap_cells
    owners = vocabulary.owners[columns]
    places = rows * len(digest.weights) + owners
    # The cells are in order, so those of one base cluster and one member lie together.
    run = np.cumsum(np.diff(places, prepend=-1) != 0) - 1
    chances = counts / np.bincount(run, counts)[run]
    entropy = np.bincount(rows, -digest.weights[owners] * chances * np.log2(chances))
    return np.exp(-entropy / (theta * digest.weights.sum()))
