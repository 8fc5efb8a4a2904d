"""The distribution of co-association over the pairs of samples."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import seed_from
from .._data.block import Block
from .._data.coreset import distinct_rows, rows_at
from .._data.pairs import Pairs
from .._data.voters import Voters
from .coassociation import pair_coassociation

STEPS = 100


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
        low, high = whole_steps(lower, upper)
        return float(self.below[high] - self.at_most[low])


def whole_steps(lower: float, upper: float) -> tuple[int, int]:
    if 0 <= lower < upper <= 1:
        low, high = round(lower * STEPS), round(upper * STEPS)
        if abs(low - lower * STEPS) + abs(high - upper * STEPS) < 1e-9:
            return low, high
    raise ValueError("lower and upper must be multiples of 0.01 with 0 <= lower < upper <= 1.")


def cdf_of(voters: Voters, random_state: Any) -> ConsensusCDF:
    limit = math.isqrt(int(2 * _tuning.MOST_EXACT_COMPARISONS / len(voters.weights)))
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
    size = min(1_000_000, _tuning.CDF_SAMPLED_LABELS // (2 * m))
    first = rng.integers(n, size=size)
    chosen = np.append(first, (first + rng.integers(1, n, size=size)) % n)
    rows = rows_at(voters.source, chosen)
    shares = pair_coassociation(rows, voters.weights, *np.arange(2 * size).reshape(2, size))
    place = STEPS * shares[~np.isnan(shares)]
    bins = np.floor(place + 1e-9) + np.ceil(place - 1e-9)
    return np.bincount(bins.astype(np.int64), minlength=2 * STEPS + 2)
