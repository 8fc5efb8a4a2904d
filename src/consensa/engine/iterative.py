"""How an iterative method starts and stops, and the run of a rule from start to result."""

from collections.abc import Callable
from typing import Any

from .._checks import positive_int
from ..ensemble.cells import Counts
from ..result import Consensus
from .iterate import Fit, minimise
from .job import Job, run
from .options import Options
from .rules import Rule
from .starts import fit_digest, start_size
from .tally import Sweep, tally


class Start:
    """The options of an iterative method that say where it starts and when it stops."""

    def __init__(self, init: Any, n_init: int | None, max_iter: int) -> None:
        if isinstance(init, str):
            raise TypeError(f"init must be labels of shape (n_samples,) or None, not {init!r}.")
        self.init = init
        self.n_init = None if n_init is None else positive_int(n_init, "n_init")
        self.max_iter = positive_int(max_iter, "max_iter")

    @property
    def own_k(self) -> Callable[[Job], int] | None:
        if self.init is None:
            return None
        return lambda job: max(1, len(job.numbered(self.init, "init")[1]))

    def counts(self, job: Job) -> Counts:
        """Count the given start; clusters that it lacks are empty."""
        labels, names = job.numbered(self.init, "init")
        if len(names) > job.k and job.k < len(job.digest):
            raise ValueError(f"init has {len(names)} clusters, but n_clusters is {job.k}.")
        cells, sizes = tally(job.voters.source, labels, max(job.k, len(names))).counts
        return Counts(cells.where(cells.rows < job.k), sizes[: job.k])


def vote_iteratively(
    method: str, rule: Rule, data: Any, n_clusters: int | None, start: Start, options: Options
) -> Consensus:
    def fit(job: Job) -> Fit:
        digest = job.digest
        if start.init is None:
            clusters = fit_digest(digest, job.k, rule, job.rng(), start.n_init, start.max_iter)
            counts = digest.sample.count(clusters, job.k)
        else:
            counts = start.counts(job)
        return minimise(job.rows, rule, Sweep(counts), digest.sample, start.max_iter)

    return run(method, fit, data, n_clusters, options, start_size, start.own_k)
