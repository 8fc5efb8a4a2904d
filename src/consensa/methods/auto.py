"""The default method."""

from functools import partial
from typing import Any, Unpack

from ..engine.cuts import CUT_ROWS, extend_cut
from ..engine.iterate import Fit, iterate, model_of, scored
from ..engine.job import Job, run
from ..engine.likelihood import likelihoods
from ..engine.options import Options, public_method
from ..engine.rules import shares
from ..engine.starts import start_size
from ..result import Consensus

_MAX_ITER = 100
# What still moves after that is samples that are tied, and they move by chance.
_TOLERANCE = 1e-3


def _fit(job: Job) -> Fit:
    digest, k = job.digest, job.k
    copies = job.copies(digest, k)
    if copies.independent or k in (1, len(digest)):
        rule = partial(likelihoods, sample=digest.sample_weight)
        model = model_of(rule, copies.start(), job.voters)
        fit = iterate(job.rows, likelihoods, model, digest.sample, _MAX_ITER, None, _TOLERANCE)
        fit.details["strategy"] = "likelihood"
        return scored(fit, shares, job.voters)
    job.digest = job.digest_of(CUT_ROWS, k)
    groups, tree, steps = job.diffusion(job.digest, k)
    fit = extend_cut(job, tree.cut(k)[groups], k)
    fit.details.update(strategy="diffusion", walk_length=steps)
    return fit


@public_method
def auto(data: Any, n_clusters: int | None = None, **options: Unpack[Options]) -> Consensus:
    """The default method: find out how the members err, and combine them accordingly.

    If the members are independent once a sample's cluster is known, they are noisy copies of one
    partition, and each sample gets its likeliest cluster. If not, their disagreements trace the
    shape of the data, and samples are linked by where short random walks from them end up.

    Parameters
    ----------
    {data}
    {options}

    Returns
    -------
    Consensus
        ``strategy`` is "likelihood" or "diffusion". ``objective`` is that of `ipvc`.

    Examples
    --------
    >>> cs.consensus([[0, 0, 1, 1], [1, 1, 0, 0]], method="auto").strategy
    'likelihood'
    """
    return run("auto", _fit, data, n_clusters, options, start_size)
