"""The default method."""

from dataclasses import replace
from functools import partial
from typing import Any

from .. import _tuning
from .._fit.cuts import extend_cut
from .._fit.diffusion import diffusion_tree, n_walkers
from .._fit.job import Job, Method
from .._fit.latent_class import LatentClassFit
from .._fit.likelihood import likelihoods
from .._fit.loop import Fit, converge
from .._fit.options import Options
from .._fit.rules import shares
from .._fit.run import run
from .._fit.starts import start_size
from .._fit.tally import Sweep
from .._model.result import Consensus

_MAX_ITER = 100
# What still moves after that is samples that are tied, and they move by chance.
_TOLERANCE = 1e-3


def _fit(job: Job) -> Fit:
    coreset, k = job.coreset, job.k
    latent = job.once(LatentClassFit, coreset, k)
    if latent.independent or k in (1, len(coreset)):
        fit = converge(
            job.rows, likelihoods, Sweep(latent.start()), coreset.sample, _MAX_ITER,
            first_rule=partial(likelihoods, prior=coreset.sample_weight), scored_by=shares,
            tolerance=_TOLERANCE,
        )  # fmt: skip
        return fit._replace(details={"strategy": "likelihood"})
    coreset = job.coreset_of(_tuning.CUT_ROWS, k)
    groups, tree, steps = job.once(diffusion_tree, coreset, n_walkers(k))
    fit = extend_cut(replace(job, coreset=coreset), tree.cut(k)[groups], k)
    return fit._replace(details={"strategy": "diffusion", "walk_length": steps})


def auto(
    data: Any, n_clusters: int | None = None, *,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """The default method: find out how the members err, and combine them accordingly.

    If the members are independent once a sample's cluster is known, they are noisy copies of one
    partition, and each sample gets its likeliest cluster. If not, their disagreements trace the
    shape of the data, and samples are linked by where short random walks from them end up.

    Parameters
    ----------
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``strategy`` is "likelihood" or "diffusion". ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.consensus([[0, 0, 1, 1], [1, 1, 0, 0]], method="auto").strategy
    'likelihood'
    """
    options = Options.among(locals())
    return run(Method("auto", _fit, start_size), data, n_clusters, options)
