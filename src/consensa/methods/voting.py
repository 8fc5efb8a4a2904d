"""Iterative voting: IVC, IPVC and IPC (Nguyen and Caruana 2007)."""

from collections.abc import Callable
from typing import Any, Unpack

from .._checks import positive_int
from ..ensemble.cells import Counts
from ..result import Consensus
from .iterate import Fit, iterate, model_of, scored
from .job import Job, Options, public_method, run
from .rules import Rule, modes, shares
from .starts import fit_digest, start_size
from .tally import tally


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
        model = model_of(rule, counts, job.voters)
        found = iterate(job.rows, rule, model, digest.sample, start.max_iter)
        return scored(found, rule, job.voters)

    return run(method, fit, data, n_clusters, options, start_size, start.own_k)


@public_method
def ivc(
    data: Any,
    n_clusters: int | None = None,
    *,
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """Iterative voting consensus (Nguyen and Caruana 2007).

    A cluster's centre is each member's most common label in it. Each sample moves to the centre
    at the least Hamming distance, until nothing moves.

    Parameters
    ----------
    {data}
    {iterative}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the weighted share of labels that differ from their centre's.

    Examples
    --------
    >>> cs.ivc([[0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    return vote_iteratively("ivc", modes, data, n_clusters, Start(init, n_init, max_iter), options)


@public_method
def ipvc(
    data: Any,
    n_clusters: int | None = None,
    *,
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """Iterative probabilistic voting consensus (Nguyen and Caruana 2007).

    A sample's distance to a cluster is the sum over members of the share of the cluster's samples
    whose label differs from its own. Each sample moves to the nearest cluster, until nothing moves.
    If the moves run in a cycle, the method stops there with ``converged=False``.

    Parameters
    ----------
    {data}
    {iterative}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the mean distance of a sample to its cluster, per member.

    Examples
    --------
    >>> cs.ipvc([[0, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    start = Start(init, n_init, max_iter)
    return vote_iteratively("ipvc", shares, data, n_clusters, start, options)
