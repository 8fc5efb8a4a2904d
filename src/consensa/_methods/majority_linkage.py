"""Majority linkage.

Rule: merge the two groups of highest mean co-association, while that is above the threshold.
Objective: at one half, each merge lowers the mean Rand distance to the members.
"""

from functools import partial
from numbers import Real
from typing import Any

from .._fit.job import Job, Method
from .._fit.loop import Fit
from .._fit.many_clusters import fit_linkage
from .._fit.options import Options
from .._fit.run import run
from .._model.result import Consensus


def _fit(job: Job, threshold: float) -> Fit:
    return fit_linkage(job.voters, threshold)


def majority_linkage(
    data: Any, *, threshold: float = 0.5,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Average linkage on co-association, until no two groups average above a threshold.

    It finds its own number of clusters, and has no limit on it. Where labels are missing, each
    pair of samples counts by the weight of the members that label both. Up to 2,500 distinct rows
    the linkage is exact. Past that it merges in rounds, among groups that meet in a base cluster.

    Parameters
    ----------
    threshold : float in [0, 1), default 0.5
        A higher one gives more clusters.
    data, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.majority_linkage([[0, 0, 1, 1, 2], [0, 0, 1, 2, 2], [0, 1, 2, 2, 3]]).labels
    array([0, 0, 1, 1, 2], dtype=int32)
    """
    options = Options.among(locals())
    if not isinstance(threshold, Real) or isinstance(threshold, bool):
        raise TypeError(f"threshold must be a number, not {threshold!r}.")
    if not 0 <= threshold < 1:
        raise ValueError(f"threshold must be at least 0 and below 1, not {threshold}.")
    fit = partial(_fit, threshold=float(threshold))
    return run(Method("majority_linkage", fit, coreset_size=1, finds_k=True), data, None, options)
