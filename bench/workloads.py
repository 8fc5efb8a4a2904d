"""Seeded synthetic ensembles with a known answer."""

from typing import Any

import numpy as np


def planted(
    n: int,
    m: int = 20,
    k: int = 10,
    redrawn: Any = 0.3,
    *,
    missing: float = 0.0,
    decay: float = 1.0,
    seed: int = 0,
    dtype: Any = np.int64,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (n, m) labels and the truth, whose cluster sizes fall as decay**i.

    Each member is the truth with its labels renamed and a share of them redrawn at random;
    `redrawn` is that share, or one a member.
    """
    rng = np.random.default_rng(seed)
    bounds = np.cumsum(decay ** np.arange(k))
    truth = rng.permutation(np.searchsorted(bounds / bounds[-1], (np.arange(n) + 0.5) / n))
    labels = np.empty((m, n), dtype)
    for member, share in zip(labels, np.broadcast_to(redrawn, m), strict=True):
        member[:] = rng.permutation(k)[truth]
        noisy = rng.random(n) < share
        member[noisy] = rng.integers(k, size=noisy.sum())
        if missing:
            member[rng.random(n) < missing] = -1
    return np.ascontiguousarray(labels.T), truth
