"""One call of a method: its k, its digest, and the making of its result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .._checks import TooLarge, positive_int, seed_from, warn
from .._progress import progress_bar
from .._threads import thread_limit
from ..ensemble.cells import Counts, one_a_column
from ..ensemble.digest import Digest
from ..ensemble.ensemble import numbered_labels
from ..ensemble.sources import Resident
from ..ensemble.voters import Voters
from ..model import MOST_CLUSTERS, Model, Pins
from ..packing import Votes
from ..predictor import Predictor, check_out
from ..result import Consensus
from .choose_k import choose_k
from .iterate import Fit
from .likelihood import likelihoods
from .options import DEFAULTS, Options, open_ensemble
from .sweep import sweep_and_refill
from .tally import Sweep
from .workspace import Workspace


class Job(Workspace):
    """One call of one method. `k` is the `asked` clusters, lowered to what the data can give."""

    asked: int
    k: int
    digest: Digest

    @property
    def rows(self) -> Voters:
        """What a sweep goes over: all samples, or their distinct rows if those are far fewer."""
        if self.digest.exact and 2 * len(self.digest) < self.ensemble.n_samples:
            return replace(self.voters, source=Resident(self.digest.sample))
        return self.voters

    def numbered(self, labels: Any, what: str) -> tuple[Any, np.ndarray]:
        ensemble = self.ensemble
        return numbered_labels(
            labels, ensemble.n_samples, ensemble.index, ensemble.missing_label, what
        )

    def vote(self, votes: Votes, before: Sweep | None = None) -> Fit:
        """Label all rows by one table; the objective is the caller's to set."""
        model = Model(self.k, self.voters.weights, votes)
        model, done = sweep_and_refill(self.rows.source, model, self.digest.sample, before)
        return Fit(model, done, np.nan)

    def likeliest(self, counts: Counts, sample: float = 1) -> np.ndarray:
        """Carry clusters, given by their counts, over to the digest's rows."""
        votes = likelihoods(counts, self.voters, sample)
        return Model(len(counts.sizes), self.voters.weights, votes).clusters(self.digest.sample)

    def pinned(self, clusters: np.ndarray, k: int, votes: Votes) -> Model:
        """A model that labels the digest's rows as given, and all others by the table."""
        sample = self.digest.sample
        model = Model(k, self.voters.weights, votes)
        others = np.flatnonzero(model.clusters(sample) != clusters)
        pins = Pins(sample.codes[others], clusters[others]) if len(others) else None
        return replace(model, pins=pins)


def run(
    method: str,
    fit: Callable[[Job], Fit],
    data: Any,
    n_clusters: int | None,
    options: Options,
    digest_size: Callable[[int], int] | int,
    own_k: Callable[[Job], int] | None = None,
) -> Consensus:
    """`digest_size` may depend on the number of samples. `own_k` stands in for `choose_k`."""
    if unknown := options.keys() - DEFAULTS.keys():
        raise TypeError(f"Method {method!r} has no option {min(unknown)!r}.")
    settings: dict[str, Any] = DEFAULTS | dict(options)
    if n_clusters is not None:
        n_clusters = positive_int(n_clusters, "n_clusters")
    with thread_limit(settings["n_threads"]), progress_bar(settings["progress"], method):
        ensemble = open_ensemble(data, options)
        job = Job(ensemble, seed_from(settings["random_state"]))
        details: dict[str, Any] = {}
        if n_clusters is not None:
            k = n_clusters
        elif own_k is not None:
            k = own_k(job)
        else:
            k, details["k_evidence"] = choose_k(job)
        size = digest_size(ensemble.n_samples) if callable(digest_size) else digest_size
        job.digest = job.digest_of(size, min(k, ensemble.n_samples))
        job.asked, job.k = k, min(k, len(job.digest))
        check_out(settings["out"], ensemble.n_samples, min(k, ensemble.n_samples))
        done = _without_table(job) if job.k > MOST_CLUSTERS else fit(job)
        if (found := done.model.n_clusters) < k and n_clusters is not None:
            why = "the partitioner filled" if found != job.k else "the data have"
            what = "parts" if found != job.k else "distinct rows"
            warn(f"n_clusters is {k}, but {why} only {found} {what}.")
        done.details.update(details)
        return _result(method, job, done, settings["out"], settings["n_threads"])


def _without_table(job: Job) -> Fit:
    digest, k = job.digest, job.k
    if k < len(digest) or not digest.exact:
        raise TooLarge(f"{k:,} clusters are past the limit of {MOST_CLUSTERS:,}: lower n_clusters.")
    # Each distinct row is a cluster, and they are in order of first appearance.
    order = np.arange(k, dtype=np.int32)
    model = Model(k, job.voters.weights, None, Pins(digest.sample.codes, order))
    return Fit(model, Sweep(Counts(one_a_column(order[:0], order[:0]), digest.repeats), order), 0.0)


def by_size(sizes: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's label, largest first and ties by first sample, and the sorted sizes."""
    order = np.lexsort((first, -sizes))
    return order.argsort().astype(np.int32), sizes[order]


def _result(method: str, job: Job, fit: Fit, out: Any, n_threads: int | None) -> Consensus:
    ensemble, voters = job.ensemble, job.voters
    names, sizes = by_size(fit.sweep.sizes, fit.sweep.first_samples())
    model = replace(fit.model, names=names)
    if fit.sweep.clusters is None or len(fit.sweep.clusters) < ensemble.n_samples:
        labels = voters.source.collect(model.labels, np.int32, out=out)
    else:
        labels = model.named(fit.sweep.clusters)
        if out is not None:
            out[:], labels = labels, out
    predictor = Predictor(
        model, voters.vocabulary, voters.members, ensemble.n_members, ensemble.member_names,
        ensemble.missing_label, ensemble.sample_axis,
    )  # fmt: skip
    return Consensus(
        method=method,
        sizes=sizes,
        objective=float(fit.objective),
        n_iter=fit.n_iter,
        converged=fit.converged,
        weights=ensemble.weights,
        index=ensemble.index,
        # Some details speak of clusters by label, and can be made only now.
        details={key: x(names) if callable(x) else x for key, x in fit.details.items()},
        _labels=labels,
        _predictor=predictor,
        _source=voters.source,
        _n_threads=n_threads,
        _tree=fit.tree,
    )
