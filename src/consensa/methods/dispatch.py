"""Every method, by name."""

from collections.abc import Callable
from typing import Any

from .._checks import one_of
from ..result import Consensus
from .auto import auto
from .graph import cspa, hbgf, lwgp
from .hypergraph import hgpa
from .linkage import eac, lwea
from .majority import majority_vote, weighted_vote
from .median import median_partition
from .meta import mcla
from .mixture import mixture
from .similarity import ipc
from .voting import ipvc, ivc

_FUNCTIONS: tuple[Callable[..., Consensus], ...] = (
    auto, majority_vote, weighted_vote, ivc, ipvc, ipc, cspa, hgpa, mcla, hbgf, eac, lwea, lwgp,
    mixture, median_partition,
)  # fmt: skip
METHODS = {function.__name__: function for function in _FUNCTIONS}


def consensus(
    data: Any, n_clusters: int | None = None, *, method: str = "auto", **options: Any
) -> Consensus:
    """Combine several clusterings of the same samples into one.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
        Labels of shape (n_samples, n_members), or one label vector a member.
    n_clusters : int, optional
        By default it is chosen from the ensemble, and ``result.k_evidence`` shows why.
    method : str, default "auto"
        "auto", or the name of a method's function, such as "ipvc".
    **options
        Passed to the method. All take `weights`, `sample_axis`, `missing_label`, `random_state`,
        `n_threads`, `progress` and `out`; see `ivc`.

    Returns
    -------
    Consensus

    Examples
    --------
    >>> cs.consensus([[0, 0, 1, 1], ["b", "b", "a", "a"], [7, 7, 7, 3]]).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    return METHODS[one_of(method, METHODS, "method")](data, n_clusters, **options)
