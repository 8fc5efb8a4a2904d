"""The co-association of pairs of samples: its distribution, and on request the matrix itself."""

from typing import Any

import numpy as np

from .._checks import check_memory
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.pairs import Pairs
from .._data.voters import Voters
from .._scores.cdf import ConsensusCDF, cdf_of, whole_steps
from .._threads import chunks


def consensus_cdf(ensemble: Any, *, random_state: Any = 0, **options: Any) -> ConsensusCDF:
    """The distribution of co-association, without the n x n matrix.

    It is exact while distinct rows**2 * members / 2 is at most 2.5e11 (70,000 rows of 100
    members). Past that it is estimated from random pairs, and ``error`` says how closely.

    Parameters
    ----------
    ensemble : Ensemble, or anything that one takes
    random_state : int, NumPy generator or None, default 0
    weights, sample_axis, missing_label
        As for `Ensemble`.

    Returns
    -------
    ConsensusCDF

    Examples
    --------
    >>> float(cs.metrics.consensus_cdf([[0, 0, 1, 1], [0, 1, 1, 1]]).at_most[0].round(3))
    0.333
    """
    return cdf_of(Voters.of(Ensemble(ensemble, **options)), random_state)


def pac(ensemble: Any, lower: float = 0.1, upper: float = 0.9, **options: Any) -> float:
    """The proportion of ambiguous clustering: pairs that the members neither join nor part.

    `consensus_cdf` states when it is exact, and gives the error when it is not.

    Parameters
    ----------
    ensemble : Ensemble, or anything that one takes
    lower, upper : float, default 0.1 and 0.9
        A pair is ambiguous if its co-association is strictly between these multiples of 0.01.
    weights, sample_axis, missing_label
        As for `Ensemble`.

    Returns
    -------
    float
        From 0 to 1; lower is more stable.

    Examples
    --------
    >>> round(cs.metrics.pac([[0, 0, 1, 1], [0, 1, 1, 1]]), 4)
    0.5
    """
    whole_steps(lower, upper)
    return consensus_cdf(ensemble, **options).pac(lower, upper)


def coassociation(data: Any, *, dtype: Any = np.float64, **options: Any) -> np.ndarray:
    """Build the n x n matrix that nothing else here needs; refuse if memory cannot hold it.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    dtype : float dtype, default float64
    weights, sample_axis, missing_label
        As for `Ensemble`.

    Returns
    -------
    ndarray of shape (n_samples, n_samples)
        The weight of the members that join two samples, over that of the members that label both;
        0 if none does. The diagonal is 1.

    Examples
    --------
    >>> cs.coassociation([[0, 0, 1], [0, 1, 1]])[0]
    array([1. , 0.5, 0. ])
    """
    if np.dtype(dtype).kind != "f":
        raise TypeError(f"dtype must be a float type, not {np.dtype(dtype)}.")
    ensemble = Ensemble(data, **options)
    n = ensemble.n_samples
    check_memory(n * n * np.dtype(dtype).itemsize, f"The co-association matrix of {n:,} samples")
    voters = Voters.of(ensemble)
    rows = rows_at(voters.source, np.arange(n))
    pairs = Pairs(Block.canonical(rows, voters.vocabulary), voters.weights)
    matrix = np.empty((n, n), dtype)
    for part in chunks(n, 200 * n):
        matrix[part] = pairs.similarities(np.arange(part.start, part.stop))
    np.fill_diagonal(matrix, 1)
    return matrix
