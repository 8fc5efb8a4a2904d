"""Consensus as a latent class model, fitted by EM (Topchy, Jain and Punch 2005)."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np

from ..ensemble.digest import Digest
from ..result import Consensus
from .cuts import CUT_ROWS
from .iterate import Fit, shares
from .job import Job, Options, public_method, run
from .likelihood import log_chances, log_votes
from .starts import START_ROWS, best_of_starts, fit_digest
from .voting import Start

_TOLERANCE = 1e-5


@dataclass
class _Run:
    logs: np.ndarray
    log_priors: np.ndarray
    clusters: np.ndarray
    objective: float
    n_iter: int
    converged: bool


def _em(digest: Digest, clusters: np.ndarray, k: int, max_iter: int) -> _Run:
    voters, repeats = digest.voters, digest.repeats
    counts, sizes = digest.block.count(clusters, k), np.bincount(clusters, repeats, k)
    one_hot, transposed = digest.one_hot, digest.one_hot.T
    before, n_iter = np.inf, 0
    while True:
        logs, log_priors = log_chances(counts, voters), np.log((sizes + 0.5) / (sizes + 0.5).sum())
        scores = np.ascontiguousarray((one_hot @ (logs * voters.cluster_weights).T).T)
        scores += log_priors[:, None]
        top = scores.max(axis=0)
        chances = np.exp(np.maximum(scores - top, -60))
        totals = chances.sum(axis=0)
        loss = -float(np.average(top + np.log(totals), weights=repeats)) / voters.weights.sum()
        n_iter += 1
        converged = before - loss <= _TOLERANCE * abs(loss)
        if converged or n_iter == max_iter:
            return _Run(logs, log_priors, scores.argmax(axis=0), loss, n_iter, bool(converged))
        chances *= repeats / totals
        counts, sizes, before = (transposed @ chances.T).T, chances.sum(axis=1), loss


def _best_run(job: Job, start: Start) -> _Run:
    digest, k, rng = job.digest, job.k, job.rng()
    if start.init is not None:
        return _em(digest, job.likeliest(start.counts(job)), k, start.max_iter)
    small = job.digest_of(START_ROWS, k)
    best = best_of_starts(
        lambda _: _em(small, fit_digest(small, k, shares, rng, n_init=1), k, start.max_iter),
        start.n_init,
        k * small.block.codes.size,
    )
    if small is digest:
        return best
    counts = small.sample.count(best.clusters.astype(np.int32), k)
    return _em(digest, job.likeliest(counts), k, start.max_iter)


def _fit(job: Job, start: Start) -> Fit:
    best = _best_run(job, start)
    fit = job.vote(log_votes(job.digest.by_original_clusters(best.logs), best.log_priors))
    fit.objective, fit.n_iter, fit.converged = best.objective, best.n_iter, best.converged
    return fit


@public_method
def mixture(
    data: Any,
    n_clusters: int | None = None,
    *,
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """A mixture of multinomials, fitted by EM (Topchy, Jain and Punch 2005).

    Given its cluster, a sample's labels are independent draws. Past 20,000 distinct rows the
    model is fitted to a weighted sample of them.

    Parameters
    ----------
    {data}
    {iterative}
    {options}

    Returns
    -------
    Consensus
        ``membership()`` is the posterior. ``objective`` is minus the log-likelihood, per sample
        and member, and ``n_iter`` counts EM steps.

    Examples
    --------
    >>> cs.mixture([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    start = Start(init, n_init, max_iter)
    fit = partial(_fit, start=start)
    return run("mixture", fit, data, n_clusters, options, CUT_ROWS, start.own_k)
