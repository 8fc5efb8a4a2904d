"""The co-association of pairs of samples: its distribution, and on request the matrix itself."""

from typing import Any

import numpy as np

from .._checks import check_memory
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.graphs import Edges, as_edges
from .._data.matrices import is_sparse
from .._data.names import positions
from .._data.pairs import Pairs
from .._data.voters import Voters
from .._scores.cdf import ConsensusCDF, cdf_of, whole_steps
from .._scores.coassociation import pair_coassociation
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


def coassociation(data: Any, *, pairs: Any = None, dtype: Any = np.float64, **options: Any) -> Any:
    """The co-association of some pairs, or the whole n x n matrix if memory can hold it.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    pairs : array-like of shape (n_pairs, 2), graph or sparse matrix, optional
        Only these pairs: by name if the samples have names, and else by row number.
    dtype : float dtype, default float64
    weights, sample_axis, missing_label
        As for `Ensemble`.

    Returns
    -------
    ndarray of shape (n_samples, n_samples), or (n_pairs,)
        The weight of the members that join two samples, over that of the members that label both;
        0 if none does. The diagonal is 1. Sparse `pairs` give a CSR matrix of the same pattern.

    Examples
    --------
    >>> cs.coassociation([[0, 0, 1], [0, 1, 1]])[0]
    array([1. , 0.5, 0. ])
    >>> cs.coassociation([[0, 0, 1], [0, 1, 1]], pairs=[(0, 1), (0, 2)])
    array([0.5, 0. ])
    """
    if np.dtype(dtype).kind != "f":
        raise TypeError(f"dtype must be a float type, not {np.dtype(dtype)}.")
    ensemble = Ensemble(data, **options)
    if pairs is not None:
        return _on_pairs(ensemble, pairs, dtype)
    n = ensemble.n_samples
    check_memory(n * n * np.dtype(dtype).itemsize, f"The co-association matrix of {n:,} samples")
    voters = Voters.of(ensemble)
    rows = rows_at(voters.source, np.arange(n))
    every = Pairs(Block.canonical(rows, voters.vocabulary), voters.weights)
    matrix = np.empty((n, n), dtype)
    for part in chunks(n, 200 * n):
        matrix[part] = every.similarities(np.arange(part.start, part.stop))
    np.fill_diagonal(matrix, 1)
    return matrix


def _on_pairs(ensemble: Ensemble, pairs: Any, dtype: Any) -> Any:
    if isinstance(pairs, list | tuple | np.ndarray) and not len(pairs):
        return np.empty(0, dtype)
    edges, voters = as_edges(pairs), Voters.of(ensemble)
    ends = np.array([edges.heads, edges.tails])
    rows = _rows_of_nodes(edges, ensemble)[ends]
    if (absent := ends[rows < 0]).size:
        node = absent[:1] if edges.names is None else edges.names[absent[:1]]
        raise ValueError(f"pairs holds {node.tolist()[0]!r}, which is no sample of the ensemble.")
    used = np.zeros(ensemble.n_samples, bool)
    used[rows] = True
    first, second = (used.cumsum() - 1)[rows]
    codes = rows_at(voters.source, used.nonzero()[0]) if rows.size else np.empty((0, 1), np.uint8)
    shares = np.nan_to_num(pair_coassociation(codes, voters.weights, first, second))
    shares = np.where(first == second, 1, shares).astype(dtype, copy=False)
    if is_sparse(pairs):
        return type(pairs.tocsr())((shares, tuple(ends)), pairs.shape)
    return shares


def _rows_of_nodes(edges: Edges, ensemble: Ensemble) -> np.ndarray:
    """Whole numbers are names where the samples' names are whole numbers."""
    nodes, index = np.arange(edges.n_nodes), ensemble.index
    names = (
        nodes if edges.numbered and index is not None and index.dtype.kind in "iu" else edges.names
    )
    if names is not None and index is None:
        if names.dtype.kind not in "iu":
            raise ValueError("pairs holds names, but the ensemble's samples have none.")
        index = np.arange(ensemble.n_samples)
    places = positions(index, names, "pairs")
    return np.where(nodes < ensemble.n_samples, nodes, -1) if places is None else places
