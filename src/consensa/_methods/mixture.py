"""Consensus as a latent class model, fitted by EM.

Rule: a label votes for a cluster by the log of its chance there.
Objective: minus the log-likelihood, a sample's labels being independent given its cluster.
Steps: run EM from several starts on a small coreset, again on a larger one, and label all rows.
"""

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from .. import _kernels, _tuning
from .._data.block import Block
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.voters import Voters
from .._fit.cuts import within_budget
from .._fit.job import Job, Method
from .._fit.likelihood import LogChances, likelihoods, log_chances
from .._fit.loop import Fit
from .._fit.options import Options
from .._fit.rescue import with_rare_clusters
from .._fit.rules import shares
from .._fit.run import run
from .._fit.start_options import Start
from .._fit.starts import best_of_starts, fit_coreset
from .._model.model import Model
from .._model.result import Consensus
from .._threads import chunks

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
            for part in chunks(len(self.rows), 10 * block.codes.shape[1])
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


def _expect(coreset: Coreset, chances: LogChances, log_priors: np.ndarray) -> tuple[_Shares, float]:
    """Share the rows out among the clusters; also return minus the log-likelihood of a vote."""
    block, repeats, votes = coreset.block, coreset.repeats, chances.votes(log_priors)
    model = Model(len(log_priors), coreset.weights, votes)
    best, tops, margins, scale = model.support(block)
    assert votes.temperature is not None
    nats = 1 / (scale * votes.temperature)
    sure = margins * nats > np.log(_PARTS)
    parts = [(np.flatnonzero(sure), best[sure], repeats[sure] * _PARTS)]
    logs, unsure = tops * nats, np.flatnonzero(~sure)
    for part in chunks(len(unsure), 20 * len(log_priors)):
        rows = unsure[part]
        scores = model.packed(block, mark=0).scores(block.take(rows))
        parts.append(_kernels.latent.share_rows(scores, tops, rows, repeats, nats, _PARTS, logs))
    # What the votes leave out, as the same for all clusters.
    common = np.log(chances.rates) + chances.floors.min(axis=1)[block.vocabulary.owners]
    total = (repeats * (logs + log_priors.min())).sum()
    total += (coreset.sizes * coreset.voters.cluster_weights * common).sum()
    loss = -total / (repeats.sum() * coreset.weights.sum())
    return _Shares(*map(np.concatenate, zip(*parts, strict=True))), float(loss)


def _em(coreset: Coreset, clusters: np.ndarray, k: int, max_iter: int) -> _Run:
    found = _Shares(np.arange(len(coreset)), clusters, coreset.repeats * _PARTS)
    before, n_iter = np.inf, 0
    while True:
        following, loss = _expect(
            coreset, *_maximise(found.count(coreset.block, k), coreset.voters)
        )
        n_iter += 1
        converged = before - loss <= _tuning.EM_TOLERANCE * abs(loss)
        if converged or n_iter == max_iter:
            return _Run(found, loss, n_iter, bool(converged))
        found, before = following, loss


def _best_run(job: Job, start: Start) -> _Run:
    coreset, k, rng = job.coreset, job.k, job.rng()
    if start.init is not None:
        return _em(coreset, job.likeliest(start.counts(job)), k, start.max_iter)
    small = job.coreset_of(_tuning.START_ROWS, k)
    best = best_of_starts(
        lambda _: _em(small, fit_coreset(small, k, shares, rng, n_init=1), k, start.max_iter),
        start.n_init,
        k * small.block.codes.size,
    )
    if small is coreset:
        return best
    clusters = job.likeliest(best.shares.count(small.sample, k), small.sample_weight * _PARTS)
    return _em(coreset, clusters, k, start.max_iter)


def _fit(job: Job, start: Start) -> Fit:
    job = within_budget(job)
    coreset, best = job.coreset, _best_run(job, start)
    counts, loss = best.shares.count(coreset.sample, job.k), best.objective
    rescued = start.init is None and with_rare_clusters(job, job.likeliest(counts, _PARTS))
    if rescued:
        cells, sizes = rescued[1]
        counts = Counts(cells.with_values(cells.values * _PARTS), sizes * _PARTS)
    chances, log_priors = _maximise(counts, job.voters)
    if rescued:
        original = replace(coreset, block=coreset.sample, weights=job.voters.weights)
        loss = _expect(original, chances, log_priors)[1]
    votes = chances.votes(log_priors)
    if not coreset.exact:
        # For the rows that it has not seen, a sample's stray labels would pass for evidence.
        votes = likelihoods(counts, job.voters, coreset.sample_weight * _PARTS)
    return Fit(*job.vote(votes), loss, best.n_iter, best.converged)


def mixture(
    data: Any, n_clusters: int | None = None, *, init: Any = None, n_init: int | None = None,
    max_iter: int = 100,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """A mixture of multinomials, fitted by EM.

    Given its cluster, a sample's labels are independent draws. Past 20,000 distinct rows the
    model is fitted to a weighted sample of them.

    Parameters
    ----------
    init, n_init, max_iter
        As for `ivc`.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``membership()`` is the posterior. ``objective`` is minus the log-likelihood, per sample
        and member, and ``n_iter`` counts EM steps.

    References
    ----------
    Topchy, Jain and Punch (2005). Clustering ensembles: models of consensus and weak
    partitions. TPAMI 27.

    Examples
    --------
    >>> cs.mixture([[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]], 2).labels
    array([0, 0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    start = Start(init, n_init, max_iter)
    fit = partial(_fit, start=start)
    return run(Method("mixture", fit, _tuning.CUT_ROWS, start.own_k), data, n_clusters, options)
