"""Test each k against reference data: the gap (Tibshirani et al. 2001), and its p-value."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels, _tuning
from .._progress import advance
from .._threads import in_threads, threads_for
from .references import Null


class Gaps(NamedTuple):
    """By k: Gaussian references' mean log scatter less the data's, and the p-value."""

    gaps: np.ndarray
    p_values: np.ndarray


def gap_test(null: Null, n_references: int, seed: int) -> Gaps:
    resampling, n = null.resampling, null.samples.shape[0]
    if not resampling.is_named:
        resampling = replace(resampling, clusterer="kmeans")
    own, everyone, n_ks = resampling.matrix(null.samples), np.ones(n, bool), len(resampling.ks)

    def log_scatters(numbers: range, make: Callable[[Any], np.ndarray]) -> list[np.ndarray]:
        """For each number, by k, the log of the share of the scatter that is within clusters."""

        def once(number: int) -> np.ndarray:
            rng = np.random.default_rng([seed, number, 1])
            squares = make(rng)
            found = np.vstack([resampling.on_matrix(squares, everyone, rng) for _ in range(2)])
            left = _kernels.resample.scatters(squares, found).reshape(2, n_ks).min(axis=0)
            total = squares.sum(dtype=np.float64) / (2 * n)
            # Below this, all is rounding.
            return np.log(np.maximum(left / (total or 1), 1e-9))

        return in_threads(once, numbers, threads_for(10 * n * n * n_ks * len(numbers)))

    # The test must give the data one try, like each reference, but the gap need not be so noisy.
    tries = log_scatters(range(step := _tuning.REFERENCE_BATCH), lambda _: own)
    scatters = tries[:1]
    for start in range(0, n_references, step):
        numbers = range(step + start, step + min(start + step, n_references))
        scatters += log_scatters(numbers, lambda rng: resampling.matrix(null.draw(rng)))
        advance(len(numbers) * n_ks)
        counts = as_extreme(np.array(scatters))
        if counts.min() > _tuning.EXCEEDANCES_TO_STOP:
            break
    gaussian = scatters[1:]
    if null.is_uniform:
        # A box splits well in two, and a gap to it would favour larger k.
        gaussian = log_scatters(
            range(step), lambda rng: resampling.matrix(null.draw(rng, gaussian=True))
        )
    return Gaps(np.mean(gaussian, axis=0) - np.mean(tries, axis=0), counts / len(scatters))


def as_extreme(scatters: np.ndarray) -> np.ndarray:
    """For each k (column), the rows whose best k is as far below the rest as row 0 is at that k.

    Taking each row's best allows for the several k (Westfall and Young 1993). Row 0, the data, is
    treated like every other, which makes the share of such rows an exact p-value.
    """
    spread = np.maximum(scatters.std(axis=0), 1e-6)
    scores = (scatters.mean(axis=0) - scatters) / spread
    return (scores.max(axis=1)[:, None] >= scores[0]).sum(axis=0)
