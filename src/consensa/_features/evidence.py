"""The evidence for each k: its stability, and how it compares with reference data."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _tuning
from .._data.ensemble import Ensemble
from .._data.voters import Voters
from .._progress import progress_bar
from .._scores.cdf import ConsensusCDF, cdf_of
from .references import Null
from .resampling import Resampling
from .significance import gap_test


@dataclass(frozen=True)
class Evidence:
    """Each field has one entry a k. Without references, what needs them is NaN."""

    ks: np.ndarray
    ensembles: list[Ensemble]
    cdfs: list[ConsensusCDF]
    filled: np.ndarray  # some resample has k clusters
    gaps: np.ndarray
    p_values: np.ndarray
    significant: np.ndarray
    band: np.ndarray  # the references' least and greatest ambiguity


def gather(
    X: Any, resampling: Resampling, n_references: int, alpha: float, seed: int,
    progress: bool | None,
) -> Evidence:  # fmt: skip
    ks = np.array(resampling.ks)
    n_resampled = min(n_references, _tuning.RESAMPLED_REFERENCES)
    n_tested = n_references and max(n_references, _tuning.LEAST_REFERENCES)
    n_fits = len(ks) * (resampling.n_resamples * (1 + n_resampled) + n_tested)
    (gaps, p_values), band = np.full((2, len(ks)), np.nan), np.full((len(ks), 2), np.nan)
    with progress_bar(progress, "resampling", " fits", n_fits):
        ensembles = resampling.ensembles(X, seed)
        if n_references:
            null = Null(X, resampling, np.random.default_rng(seed))
            gaps, p_values = gap_test(null, n_tested, seed)
            band = _reference_band(null, n_resampled, seed)
    cdfs = [_cdf(ensemble, seed) for ensemble in ensembles]
    filled = np.array([ensemble.n_clusters.max() for ensemble in ensembles]) >= ks
    return Evidence(ks, ensembles, cdfs, filled, gaps, p_values, filled & ~(p_values > alpha), band)


def ambiguity_of(cdf: ConsensusCDF) -> float:
    joined = 1 - cdf.at_most[10]
    return min(float(cdf.pac() / joined), 1.0) if joined else 0.0


def _cdf(ensemble: Ensemble, seed: int) -> ConsensusCDF:
    """Of many samples, only some are paired: all pairs would cost more than the clustering."""
    if ensemble.n_samples <= (size := _tuning.SELECTION_CDF_ROWS):
        return cdf_of(Voters.of(ensemble), seed)
    rows = np.random.default_rng(seed).choice(ensemble.n_samples, size, replace=False)
    some = Ensemble(ensemble.to_numpy()[rows], sample_axis=0)
    return replace(cdf_of(Voters.of(some), seed), error=1 / math.sqrt(2 * size))


def _reference_band(null: Null, count: int, seed: int) -> np.ndarray:
    rng, found = np.random.default_rng([seed, 0, 3]), []
    for _ in range(count):
        ensembles = null.resampling.ensembles(null.named(null.draw(rng)), seed)
        found.append([ambiguity_of(_cdf(ensemble, seed)) for ensemble in ensembles])
    return np.quantile(found, [0, 1], axis=0).T
