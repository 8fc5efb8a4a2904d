"""Iterative voting: IVC and IPVC.

Rule: a label votes for a cluster by its share there (IPVC), or if it is the mode there (IVC).
Objective: the mean shortfall from 1 of the votes that samples get for their own cluster.
Steps: take the best of several seeded starts on the coreset, or for many small clusters the
linkage into k; sweep all rows until none moves.
"""

from functools import partial
from typing import Any

from .._fit.job import Job, Method
from .._fit.loop import Fit, converge
from .._fit.many_clusters import are_many, linked
from .._fit.options import Options
from .._fit.rules import Rule, modes, shares
from .._fit.run import run
from .._fit.start_options import Start
from .._fit.starts import start_counts, start_size
from .._fit.tally import Sweep
from .._model.result import Consensus


def _vote(rule: Rule, start: Start, job: Job) -> Fit:
    coreset = job.coreset
    if start.init is not None:
        counts = start.counts(job)
    elif are_many(coreset, job.k):
        counts = coreset.sample.count(linked(coreset, job.k), job.k)
    else:
        counts = start_counts(job, rule, start.n_init, start.max_iter)
    return converge(job.rows, rule, Sweep(counts), coreset.sample, start.max_iter)


def voting(name: str, rule: Rule, start: Start) -> Method:
    fit = partial(_vote, rule, start)
    return Method(name, fit, start_size, start.own_k, fit_many=fit)


def ivc(
    data: Any, n_clusters: int | None = None, *, init: Any = None, n_init: int | None = None,
    max_iter: int = 100,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Iterative voting consensus.

    A cluster's centre is each member's most common label in it. Each sample moves to the centre
    at the least Hamming distance, until nothing moves.

    Parameters
    ----------
    init : array of shape (n_samples,), optional
        Labels to start from, in place of the seeded starts.
    n_init : int, optional
        The number of starts. By default up to 10, fewer for a large k or once the best recurs.
        Many small clusters get one start, from average linkage.
    max_iter : int, default 100
        The most sweeps over the samples.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is the weighted share of labels that differ from their centre's.

    References
    ----------
    Nguyen and Caruana (2007). Consensus clusterings. ICDM.

    Examples
    --------
    >>> cs.ivc([[0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    return run(voting("ivc", modes, Start(init, n_init, max_iter)), data, n_clusters, options)


def ipvc(
    data: Any, n_clusters: int | None = None, *, init: Any = None, n_init: int | None = None,
    max_iter: int = 100,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Iterative probabilistic voting consensus.

    A sample's distance to a cluster is the sum over members of the share of the cluster's samples
    whose label differs from its own. Each sample moves to the nearest cluster, until nothing moves.
    If the moves run in a cycle, the method stops there with ``converged=False``.

    Parameters
    ----------
    init, n_init, max_iter
        As for `ivc`.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is the mean distance of a sample to its cluster, per member.

    References
    ----------
    Nguyen and Caruana (2007). Consensus clusterings. ICDM.

    Examples
    --------
    >>> cs.ipvc([[0, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    return run(voting("ipvc", shares, Start(init, n_init, max_iter)), data, n_clusters, options)
