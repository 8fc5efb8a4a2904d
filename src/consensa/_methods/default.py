"""The default method."""

from dataclasses import replace
from functools import partial

from .. import _tuning
from .._fit.cuts import extend_cut
from .._fit.diffusion import diffusion_tree, n_walkers
from .._fit.job import Job, Method
from .._fit.latent_class import LatentClassFit
from .._fit.likelihood import likelihoods
from .._fit.loop import Fit, converge
from .._fit.rules import shares
from .._fit.starts import start_size
from .._fit.tally import Sweep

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


DEFAULT = Method("auto", _fit, start_size)
