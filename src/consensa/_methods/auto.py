"""The default method."""

from typing import Any

from .._fit.options import Options
from .._fit.run import run
from .._model.result import Consensus
from .default import DEFAULT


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
    return run(DEFAULT, data, n_clusters, options)
