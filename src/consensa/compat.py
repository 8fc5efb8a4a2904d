"""The signatures of other packages, so that only an import line has to change.

As in those packages, -1 is a label like any other. NaN is no vote.
"""

from importlib.util import find_spec
from os import PathLike
from typing import Any

import numpy as np

from . import metrics
from ._checks import is_integer, one_of
from ._data.ensemble import Ensemble
from ._methods.dispatch import consensus

_SOLVERS = {"cspa": "cspa", "hgpa": "hgpa", "mcla": "mcla", "hbgf": "hbgf", "nmf": "ipvc"}


def cluster_ensembles(
    base_clusters: Any = None,
    nclass: Any = None,
    solver: Any = "hbgf",
    random_state: Any = None,
    verbose: bool = False,
    *,
    cluster_runs: Any = None,
    N_clusters_max: int | None = None,
    hdf5_file_name: Any = None,
) -> np.ndarray:
    """As in ClusterEnsembles, ensembleclustering and Cluster_Ensembles.

    The last one's order of arguments works too: ``(cluster_runs, hdf5_file_name, verbose,
    N_clusters_max)``.

    Parameters
    ----------
    base_clusters, cluster_runs : array of shape (n_members, n_samples)
        One or the other. NaN and infinity are no vote; -1 is a label.
    nclass, N_clusters_max : int, optional
        By default the most clusters of any member.
    solver : {"cspa", "hgpa", "mcla", "hbgf", "nmf", "all"}, default "hbgf"
        "nmf" runs `ipvc`: orthogonal NMF of the co-association matrix has the same objective.
        "all" keeps the best by ANMI, and includes "hgpa" if the `partition` extra is installed.
    random_state : int, optional
    verbose : bool, default False
        Print each solver's ANMI.
    hdf5_file_name : ignored
        No file is needed.

    Returns
    -------
    ndarray of shape (n_samples,)

    Examples
    --------
    >>> cs.compat.cluster_ensembles(np.array([[1, 1, 2, 2], [2, 2, 1, np.nan]]))
    array([0, 0, 1, 1])
    """
    if (base_clusters is None) == (cluster_runs is None):
        raise TypeError("Give either base_clusters or cluster_runs.")
    if isinstance(nclass, str | PathLike):
        nclass = None
    if isinstance(solver, bool):  # Only Cluster_Ensembles has a flag in third place.
        solver, verbose, random_state, nclass = "hbgf", solver, None, random_state
    if is_integer(random_state):
        random_state = abs(random_state)
    ensemble = _ensemble(cluster_runs if base_clusters is None else base_clusters, sample_axis=1)
    k = next(k for k in (nclass, N_clusters_max, ensemble.n_clusters.max()) if k is not None)
    solvers = [one_of(solver, [*_SOLVERS, "all"], "solver")]
    if solver == "all":
        solvers = [name for name in _SOLVERS if name != "hgpa" or find_spec("mtkahypar")]
    found = [_labels(ensemble, k, _SOLVERS[name], random_state) for name in solvers]
    if len(found) == 1 and not verbose:
        return found[0]
    scores = [metrics.anmi(labels, ensemble) for labels in found]
    if verbose:
        print(*(f"{name}: ANMI {x:.4f}" for name, x in zip(solvers, scores, strict=True)), sep="\n")
    return found[int(np.argmax(scores))]


def CSPA(
    hdf5_file_name: Any, cluster_runs: Any, verbose: bool = False, N_clusters_max: int | None = None
) -> np.ndarray:
    """As in Cluster_Ensembles: `cluster_ensembles` with ``solver="cspa"``.

    Examples
    --------
    >>> cs.compat.CSPA("unused.h5", np.array([[1, 1, 2, 2], [2, 2, 1, 1]]))
    array([0, 0, 1, 1])
    """
    return cluster_ensembles(cluster_runs, N_clusters_max, "cspa", verbose=verbose)


def HGPA(
    hdf5_file_name: Any, cluster_runs: Any, verbose: bool = False, N_clusters_max: int | None = None
) -> np.ndarray:
    """As in Cluster_Ensembles: `cluster_ensembles` with ``solver="hgpa"``.

    Examples
    --------
    >>> cs.compat.HGPA("unused.h5", np.array([[1, 1, 2, 2], [2, 2, 1, 1]]))  # doctest: +SKIP
    array([0, 0, 1, 1])
    """
    return cluster_ensembles(cluster_runs, N_clusters_max, "hgpa", verbose=verbose)


def MCLA(
    hdf5_file_name: Any, cluster_runs: Any, verbose: bool = False, N_clusters_max: int | None = None
) -> np.ndarray:
    """As in Cluster_Ensembles: `cluster_ensembles` with ``solver="mcla"``.

    Examples
    --------
    >>> cs.compat.MCLA("unused.h5", np.array([[1, 1, 2, 2], [2, 2, 1, 1]]))
    array([0, 0, 1, 1])
    """
    return cluster_ensembles(cluster_runs, N_clusters_max, "mcla", verbose=verbose)


def _ensemble(labels: Any, *, sample_axis: int, weights: Any = None) -> Ensemble:
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "f" and np.isinf(labels).any():
        labels = np.where(np.isinf(labels), np.nan, labels)
    return Ensemble(labels, sample_axis=sample_axis, weights=weights, missing_label=None)


def _labels(ensemble: Ensemble, k: Any, method: str, random_state: Any, **more: Any) -> np.ndarray:
    seed = 0 if random_state is None else random_state
    return np.asarray(consensus(ensemble, k, method=method, random_state=seed, **more), np.int64)


def iterative_voting_consensus(
    clusters: Any,
    max_value: int,
    n_iter: int = 5,
    tol: float = 0.1,
    verbose: bool = True,
    pi_init: Any = None,
    weights: Any = None,
) -> np.ndarray:
    """As in iterative-voting-consensus, through `ivc`.

    Parameters
    ----------
    clusters : array of shape (n_samples, n_members)
    max_value : int
        The number of clusters.
    n_iter : int, default 5
        The most sweeps over all samples.
    tol : ignored
        Sweeps end only when nothing moves.
    verbose : bool, default True
        Show progress on a terminal, for long work.
    pi_init : array of shape (n_samples,), optional
        A sample at -1 starts in no cluster.
    weights : array of shape (n_members,), optional

    Returns
    -------
    ndarray of shape (n_samples,)

    Examples
    --------
    >>> cs.compat.iterative_voting_consensus(np.array([[0, 1], [0, 1], [1, 0]]), 2)
    array([0, 0, 1])
    """
    return _vote("ivc", clusters, max_value, n_iter, verbose, pi_init, weights)


def iterative_probabilistic_voting_consensus(
    clusters: Any,
    max_value: int,
    n_iter: int = 5,
    tol: float = 0.1,
    verbose: bool = True,
    pi_init: Any = None,
    weights: Any = None,
) -> np.ndarray:
    """As in iterative-voting-consensus, through `ipvc`.

    Parameters
    ----------
    clusters, max_value, n_iter, tol, verbose, pi_init, weights
        As for `iterative_voting_consensus`.

    Returns
    -------
    ndarray of shape (n_samples,)

    Examples
    --------
    >>> cs.compat.iterative_probabilistic_voting_consensus(np.array([[0, 1], [0, 1], [1, 0]]), 2)
    array([0, 0, 1])
    """
    return _vote("ipvc", clusters, max_value, n_iter, verbose, pi_init, weights)


def _vote(
    method: str, clusters: Any, k: int, n_iter: int, verbose: bool, init: Any, weights: Any
) -> np.ndarray:
    ensemble, progress = _ensemble(clusters, sample_axis=0, weights=weights), verbose and None
    if isinstance(init, np.ndarray):
        init = np.ma.masked_equal(init, -1)
    return _labels(ensemble, k, method, None, init=init, max_iter=n_iter, progress=progress)


def find_consensus(
    clustering_matrix: Any,
    n_clusters: int | None = None,
    tol: float = 0.1,
    init: str = "orthogonal",
    random_state: Any = None,
    verbose: bool = False,
) -> np.ndarray:
    """As in ccHBGF, through `hbgf`.

    Parameters
    ----------
    clustering_matrix : array of shape (n_samples, n_members)
    n_clusters : int, optional
        By default the most clusters of any member.
    tol, init, verbose : ignored
    random_state : int or NumPy generator, optional

    Returns
    -------
    ndarray of shape (n_samples,)

    Examples
    --------
    >>> cs.compat.find_consensus(np.array([[0, 1], [0, 1], [1, 0]]))
    array([0, 0, 1])
    """
    ensemble = _ensemble(clustering_matrix, sample_axis=0)
    return _labels(ensemble, n_clusters or ensemble.n_clusters.max(), "hbgf", random_state)


ccHBGF = find_consensus


def get_rand_distance(x: Any, n_clusters: int | None = None) -> float:
    """The mean Rand distance of a consensus to its members.

    Parameters
    ----------
    x : array of shape (1 + n_members, n_samples)
        Row 0 is the consensus.
    n_clusters : ignored

    Returns
    -------
    float

    Examples
    --------
    >>> round(cs.compat.get_rand_distance([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1]]), 4)
    0.25
    """
    rows = _ensemble(x, sample_axis=1).to_numpy()
    return metrics.rand_distance(rows[:, 0], rows[:, 1:])
