"""The steps of every call: read the data, settle k, make the coreset, fit, and finish."""

from typing import Any

import numpy as np

from .. import _tuning
from .._checks import TooLarge, positive_int, seed_from, warn
from .._data.cells import Counts, one_a_column
from .._data.voters import Voters
from .._model.model import Model, Overrides
from .._model.predictor import check_out
from .._model.result import Consensus
from .._model.votes import NO_VOTES
from .._progress import progress_bar
from .._threads import thread_limit
from .choose_k import choose_k
from .finish import finish
from .job import Job, Method
from .loop import Fit
from .options import Options
from .tally import Sweep
from .workspace import Workspace


def run(method: Method, data: Any, n_clusters: int | None, options: Options) -> Consensus:
    k = None if n_clusters is None else positive_int(n_clusters, "n_clusters")
    with thread_limit(options.n_threads), progress_bar(options.progress, method.name):
        ensemble, details = options.open(data), {}
        space = Workspace(ensemble, Voters.of(ensemble), seed_from(options.random_state), {})
        if k is None and method.own_k is not None:
            k = method.own_k(space)
        if k is None:
            k, details["k_evidence"] = choose_k(space)
        n, size = ensemble.n_samples, method.coreset_size
        check_out(options.out, n, min(k, n))
        coreset = space.coreset_of(size(n) if callable(size) else size, min(k, n))
        job = Job(
            ensemble, space.voters, space.seed, space.memo, method, options, k,
            min(k, len(coreset)), coreset,
        )  # fmt: skip
        fit = (method.fit if job.k <= _tuning.MOST_CLUSTERS else method.fit_many or _as_rows)(job)
        if (found := fit.model.n_clusters) < k and n_clusters is not None:
            why = "the partitioner filled" if found != job.k else "the data have"
            what = "parts" if found != job.k else "distinct rows"
            warn(f"n_clusters is {k}, but {why} only {found} {what}.")
        return finish(job, fit._replace(details={**fit.details, **details}))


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
    counts = Counts(one_a_column(order[:0], order[:0]), coreset.repeats)
    return Fit(model, Sweep(counts, clusters=order), 0.0)
