"""The co-association of pairs of samples: its distribution, and on request the matrix itself."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._checks import check_memory, seed_from
from .._threads import slabs
from ..ensemble import Ensemble
from ..ensemble.block import Block
from ..ensemble.digest import distinct_rows, rows_at
from ..ensemble.pairs import Pairs
from ..ensemble.voters import Voters
from ._docs import with_docs

STEPS = 100
MOST_EXACT_COMPARISONS = 2.5e11
_SAMPLED_LABELS = 40_000_000


@dataclass(frozen=True)
class ConsensusCDF:
    """The distribution of co-association over the pairs of samples that some member labels.

    Attributes
    ----------
    values : ndarray of shape (101,)
        0, 0.01, ..., 1.
    at_most, below : ndarray of shape (101,)
        The share of pairs with co-association <= and < each value.
    error : float
        0 if all pairs were counted; else a bound on the standard error of any share.
    """

    values: np.ndarray
    at_most: np.ndarray
    below: np.ndarray
    error: float

    @property
    def area(self) -> float:
        """The area under the CDF, by steps of 0.01."""
        return float((self.at_most[:-1] + self.below[1:]).sum() / (2 * STEPS))

    def pac(self, lower: float = 0.1, upper: float = 0.9) -> float:
        """The share of pairs strictly between two multiples of 0.01."""
        low, high = _steps(lower, upper)
        return float(self.below[high] - self.at_most[low])


def _steps(lower: float, upper: float) -> tuple[int, int]:
    if 0 <= lower < upper <= 1:
        low, high = round(lower * STEPS), round(upper * STEPS)
        if abs(low - lower * STEPS) + abs(high - upper * STEPS) < 1e-9:
            return low, high
    raise ValueError("lower and upper must be multiples of 0.01 with 0 <= lower < upper <= 1.")


@with_docs
def consensus_cdf(ensemble: Any, *, random_state: Any = 0, **options: Any) -> ConsensusCDF:
    """The distribution of co-association, without the n x n matrix.

    It is exact while distinct rows**2 * members / 2 is at most 2.5e11 (70,000 rows of 100
    members). Past that it is estimated from random pairs, and ``error`` says how closely.

    Parameters
    ----------
    {ensemble}
    random_state : int, NumPy generator or None, default 0
    {options}

    Returns
    -------
    ConsensusCDF

    Examples
    --------
    >>> float(cs.metrics.consensus_cdf([[0, 0, 1, 1], [0, 1, 1, 1]]).at_most[0].round(3))
    0.333
    """
    voters = Voters.of(Ensemble(ensemble, **options))
    limit = math.isqrt(int(2 * MOST_EXACT_COMPARISONS / len(voters.weights)))
    rows, repeats = distinct_rows(voters.source, limit)
    if repeats is None:
        counts = _sampled_histogram(voters, np.random.default_rng(seed_from(random_state)))
    else:
        block = Block.canonical(rows, voters.vocabulary, repeats)
        counts = Pairs(block, voters.weights).histogram(STEPS)
    total = counts[:-1].sum()
    if not total:
        raise ValueError("No member labels two samples, so there is no pair to judge.")
    running = np.cumsum(np.append(0, counts[:-1])) / total
    error = 0.5 / math.sqrt(total) if repeats is None else 0.0
    return ConsensusCDF(np.arange(STEPS + 1) / STEPS, running[1::2], running[::2], error)


def _sampled_histogram(voters: Voters, rng: np.random.Generator) -> np.ndarray:
    n, m = voters.source.n_samples, len(voters.weights)
    size = min(1_000_000, _SAMPLED_LABELS // (2 * m))
    first = rng.integers(n, size=size)
    chosen = np.append(first, (first + rng.integers(1, n, size=size)) % n)
    a, b = np.split(rows_at(voters.source, chosen), 2)
    sum_weights = partial(np.einsum, "ij,j->i")
    both = sum_weights((a > 0) & (b > 0), voters.weights)
    place = STEPS * sum_weights((a > 0) & (a == b), voters.weights)[both > 0] / both[both > 0]
    bins = np.floor(place + 1e-9) + np.ceil(place - 1e-9)
    return np.bincount(bins.astype(np.int64), minlength=2 * STEPS + 2)


@with_docs
def pac(ensemble: Any, lower: float = 0.1, upper: float = 0.9, **options: Any) -> float:
    """The proportion of ambiguous clustering: pairs that the members neither join nor part.

    `consensus_cdf` states when it is exact, and gives the error when it is not.

    Parameters
    ----------
    {ensemble}
    lower, upper : float, default 0.1 and 0.9
        A pair is ambiguous if its co-association is strictly between these multiples of 0.01.
    {options}

    Returns
    -------
    float
        From 0 to 1; lower is more stable.

    Examples
    --------
    >>> round(cs.metrics.pac([[0, 0, 1, 1], [0, 1, 1, 1]]), 4)
    0.5
    """
    _steps(lower, upper)
    return consensus_cdf(ensemble, **options).pac(lower, upper)


@with_docs
def coassociation(data: Any, *, dtype: Any = np.float64, **options: Any) -> np.ndarray:
    """Build the n x n matrix that nothing else here needs; refuse if memory cannot hold it.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    dtype : float dtype, default float64
    {options}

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
    for part in slabs(n, 200 * n):
        matrix[part] = pairs.similarities(np.arange(part.start, part.stop))
    np.fill_diagonal(matrix, 1)
    return matrix
