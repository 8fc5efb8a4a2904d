"""The steps of every call: read the data, settle k, make the coreset, fit, and finish."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import TooLarge, positive_int, seed_from, warn
from .._data.voters import Voters
from .._model.model import Model, Overrides
from .._model.predictor import check_out
from .._model.result import Consensus
from .._model.votes import NO_VOTES
from .._progress import progress_bar
from .._threads import thread_limit
from .choose_k import choose_k
from .finish import check_options, finish
from .job import Job, Method
from .loop import Fit
from .options import Options
from .previous import read_previous
from .tally import Sweep
from .workspace import Workspace


def run(method: Method, data: Any, n_clusters: int | None, options: Options) -> Consensus:
    n_clusters = None if n_clusters is None else positive_int(n_clusters, "n_clusters")
    check_options(options)
    with thread_limit(options.n_threads), progress_bar(options.progress, method.name):
        job, details = start_job(method, data, n_clusters, options)
        fit = _fit_for(job)(job)
        check_out(options.out, job.ensemble.n_samples, fit.model.n_clusters)
        if details:
            fit = fit._replace(details={**fit.details, **details})
        result = finish(job, fit, partial(_refit, method, n_clusters=n_clusters))
    if n_clusters is not None and (found := result.n_clusters) < n_clusters:
        why = f"the data have only {found} distinct rows"
        if found < fit.model.n_clusters:
            why = f"only {found} have samples of enough support"
        elif found < job.k and not method.finds_k:
            why = f"the partitioner filled only {found} parts"
        warn(f"n_clusters is {n_clusters}, but {why}.")
    return result


def start_job(
    method: Method, data: Any, n_clusters: int | None, options: Options
) -> tuple[Job, dict[str, Any]]:
    """Return the job, and the evidence for its k if that was chosen."""
    ensemble, k, details = options.open(data), n_clusters, {}
    if options.previous is not None:
        # Read now, so that a bad one is refused before the fit.
        previous = read_previous(options.previous, ensemble.index, ensemble.n_samples, ensemble)
        options = options._replace(previous=previous)
    space = Workspace(ensemble, Voters.of(ensemble), seed_from(options.random_state), {})
    if method.finds_k:
        k = 1
    if k is None and method.own_k is not None:
        k = method.own_k(space)
    if k is None:
        k, details["k_evidence"] = choose_k(space)
    n, size = ensemble.n_samples, method.coreset_size
    check_out(options.out, n, min(n_clusters or k, n))
    coreset = space.coreset_of(size(n) if callable(size) else size, min(k, n))
    job = Job(
        ensemble, space.voters, space.seed, space.memo, method, options, n_clusters, k,
        min(k, len(coreset)), coreset,
    )  # fmt: skip
    return job, details


def _fit_for(job: Job) -> Callable[[Job], Fit]:
    return job.method.fit if job.k <= _tuning.MOST_CLUSTERS else job.method.fit_many or _as_rows


def _refit(method: Method, data: Any, n_clusters: int | None, options: Options) -> tuple[Job, Fit]:
    job = replace(start_job(method, data, n_clusters, options)[0], coreset_only=True)
    return job, _fit_for(job)(job)


def _as_rows(job: Job) -> Fit:
    """Each distinct row is a cluster: the one answer that any method can give at any k."""
    coreset, k = job.coreset, job.k
    if k < len(coreset) or not coreset.exact:
        raise TooLarge(
            f"{k:,} clusters are past the limit of {_tuning.MOST_CLUSTERS:,} for "
            f"{job.method.name}: use the default method, ivc or majority_linkage."
        )
    order = np.arange(k, dtype=np.int32)
    model = Model(k, job.voters.weights, NO_VOTES, Overrides(coreset.sample.codes, order))
    counts = coreset.sample.count(order, k)
    return Fit(model, Sweep(counts, clusters=order), 0.0)
