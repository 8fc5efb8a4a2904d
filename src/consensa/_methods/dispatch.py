"""Every method, by name."""

from collections.abc import Callable
from typing import Any

from .._checks import one_of
from .._fit.options import Options
from .._model.result import Consensus
from .auto import auto
from .graph import cspa, hbgf, lwgp
from .hgpa import hgpa
from .linkage import eac, lwea
from .majority import majority_vote, weighted_vote
from .majority_linkage import majority_linkage
from .mcla import mcla
from .median import median_partition
from .mixture import mixture
from .similarity import ipc
from .voting import ipvc, ivc

_FUNCTIONS: tuple[Callable[..., Consensus], ...] = (
    auto, majority_vote, weighted_vote, ivc, ipvc, ipc, cspa, hgpa, mcla, hbgf, eac, lwea, lwgp,
    mixture, median_partition, majority_linkage,
)  # fmt: skip
METHODS = {function.__name__: function for function in _FUNCTIONS}


def consensus(
    data: Any, n_clusters: int | None = None, *, method: str = "auto",
    features: Any = None, graph: Any = None,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
    **method_options: Any,
) -> Consensus:  # fmt: skip
    """Combine several clusterings of the same samples into one.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
        Labels of shape (n_samples, n_members), or one label vector a member.
    n_clusters : int, optional
        By default it is chosen from the ensemble.
    method : str, default "auto"
        The name of a method's function, such as "ipvc". Each takes the options below.
    features : array of shape (n_samples, n_features), optional
        What the samples were clustered on. Only the default method uses it. Of an AnnData, its
        option `representation` says which matrix.
    graph : graph or adjacency matrix, optional
        The network whose nodes were clustered. Only the default method uses it.
    weights, sample_axis, missing_label
        As for `Ensemble`.
    min_support : float, default 0.0
        A sample that less than this share of the members' weight labels gets -1.
    previous : Consensus, or labels of shape (n_samples,), optional
        An earlier result, loaded model or labelling, whose cluster names carry over.
    random_state : int, NumPy generator or None, default 0
    n_threads : int, optional
        By default what OpenMP and the CPU quota allow. It does not change the result.
    progress : bool, optional
        Show progress; by default on a terminal, for long work.
    out : array of shape (n_samples,), optional
        A signed integer array (memory map, Zarr, HDF5) to write the labels to.
    **method_options
        The method's own, such as `n_init`.

    Returns
    -------
    Consensus

    Examples
    --------
    >>> cs.consensus([[0, 0, 1, 1], ["b", "b", "a", "a"], [7, 7, 7, 3]]).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())._asdict()
    function = METHODS[one_of(method, METHODS, "method")]
    for name, value in (("features", features), ("graph", graph)):
        if value is not None:
            if function is not auto:
                raise ValueError(
                    f"Only the default method uses {name}; {method} takes labels alone."
                )
            options[name] = value
    if function is majority_linkage:
        if n_clusters is not None:
            raise ValueError(
                "majority_linkage takes no n_clusters: set its threshold, or use method='eac'."
            )
        return function(data, **options, **method_options)
    return function(data, n_clusters, **options, **method_options)
