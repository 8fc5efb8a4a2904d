"""Consensus as a latent class model, fitted by EM (Topchy, Jain and Punch 2005)."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any, Unpack

import numpy as np

from .. import _kernels
from .._threads import slabs
from ..engine.cuts import CUT_ROWS
from ..engine.iterate import Fit
from ..engine.iterative import Start
from ..engine.job import Job, run
from ..engine.likelihood import LogChances, log_chances
from ..engine.options import Options, public_method
from ..engine.rules import shares
from ..engine.starts import START_ROWS, best_of_starts, fit_digest
from ..ensemble.block import Block
from ..ensemble.cells import Counts
from ..ensemble.digest import Digest
from ..ensemble.voters import Voters
from ..model import Model
from ..result import Consensus

_TOLERANCE = 1e-5
# Samples are counted in parts of this many, and a smaller chance counts as none.
_PARTS = 2**20


@dataclass
class _Shares:
    """Row rows[i] has amounts[i] parts in the cluster clusters[i]."""

    rows: np.ndarray
    clusters: np.ndarray
    amounts: np.ndarray

    def count(self, block: Block, k: int) -> Counts:
        return reduce(Counts.plus, (
            replace(block.take(self.rows[part]), repeats=self.amounts[part]).count(
                self.clusters[part], k
            )
            for part in slabs(len(self.rows), 10 * block.codes.shape[1])
        ))  # fmt: skip


@dataclass
class _Run:
    shares: _Shares
    objective: float
    n_iter: int
    converged: bool


def _maximise(counts: Counts, voters: Voters) -> tuple[LogChances, np.ndarray]:
    sizes = counts.sizes / _PARTS + 0.5
    return log_chances(counts, voters, _PARTS), np.log(sizes / sizes.sum())


def _expect(digest: Digest, chances: LogChances, log_priors: np.ndarray) -> tuple[_Shares, float]:
    """Share the rows out among the clusters; also return the log-likelihood of all."""
    block, repeats, votes = digest.block, digest.repeats, chances.votes(log_priors)
    model = Model(len(log_priors), digest.weights, votes)
    best, tops, leads, scale = model.support(block)
    assert votes.temperature is not None
    nats = 1 / (scale * votes.temperature)
    sure = leads * nats > np.log(_PARTS)
    parts = [(np.flatnonzero(sure), best[sure], repeats[sure] * _PARTS)]
    logs, unsure = tops * nats, np.flatnonzero(~sure)
    for part in slabs(len(unsure), 20 * len(log_priors)):
        rows = unsure[part]
        scores = model.packed(block, mark=0).scores(block.take(rows))
        parts.append(_kernels.latent.share_rows(scores, tops, rows, repeats, nats, _PARTS, logs))
    # What the votes leave out, as the same for all clusters.
    common = np.log(chances.rates) + chances.floors.min(axis=1)[block.vocabulary.owners]
    total = (repeats * (logs + log_priors.min())).sum()
    total += (digest.sizes * digest.voters.cluster_weights * common).sum()
    return _Shares(*map(np.concatenate, zip(*parts, strict=True))), float(total)


def _em(digest: Digest, clusters: np.ndarray, k: int, max_iter: int) -> _Run:
    found = _Shares(np.arange(len(digest)), clusters, digest.repeats * _PARTS)
    n_votes, before, n_iter = digest.repeats.sum() * digest.weights.sum(), np.inf, 0
    while True:
        following, total = _expect(digest, *_maximise(found.count(digest.block, k), digest.voters))
        loss, n_iter = -total / n_votes, n_iter + 1
        converged = before - loss <= _TOLERANCE * abs(loss)
        if converged or n_iter == max_iter:
            return _Run(found, loss, n_iter, bool(converged))
        found, before = following, loss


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
    clusters = job.likeliest(best.shares.count(small.sample, k), small.sample_weight * _PARTS)
    return _em(digest, clusters, k, start.max_iter)


def _fit(job: Job, start: Start) -> Fit:
    best = _best_run(job, start)
    chances, log_priors = _maximise(best.shares.count(job.digest.sample, job.k), job.voters)
    fit = job.vote(chances.votes(log_priors))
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
