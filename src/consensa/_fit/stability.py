"""How much of a result comes back when its members are drawn again, with replacement."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from .. import _tuning
from .._data.ensemble import Ensemble
from .._model.result import Refits
from .._scores.tables import cells_of
from .._solvers.assignment import best_matches
from .job import Job
from .loop import Fit
from .options import Options

Refit = Callable[..., tuple[Job, Fit]]


def stability_of(job: Job, refit: Refit) -> Refits:
    """Hold on to no more of the job than the refits need."""
    return partial(
        _stability, refit, job.ensemble, job.voters.members, job.coreset.merged_into, job.seed
    )


def _stability(
    refit: Refit, ensemble: Ensemble, voters: np.ndarray, merged_into: np.ndarray, seed: int,
    places: np.ndarray, sizes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """Return how often each sample keeps its cluster, and each cluster's mean best Jaccard."""
    # In the coreset's order, so that the order of the members does not change the draws.
    members = voters[merged_into.argsort(kind="stable")]
    # A soft member stands there once for each of its voters.
    members = members[np.sort(np.unique(members, return_index=True)[1])]
    rng, n_refits = np.random.default_rng([seed, 2]), _tuning.STABILITY_REFITS
    kept, jaccards = np.zeros(len(places), np.uint8), np.zeros(len(sizes))
    for _ in range(n_refits):
        options = Options(weights=_drawn_weights(ensemble, members, rng), random_state=rng)
        job, fit = refit(data=ensemble, options=options)
        again = fit.sweep.clusters
        if again is None or len(again) < len(places):
            again = np.asarray(job.voters.source.collect(fit.model.clusters, np.int32))
        rows, columns, shared = cells = cells_of(places, again)
        unions = sizes[rows] + np.bincount(columns, shared)[columns] - shared
        best = np.zeros(len(sizes))
        np.maximum.at(best, rows, shared / unions)
        jaccards += best
        # No label is -2, so a cluster without a match keeps none, and nor does the last, -1.
        matches, matched = np.full(len(sizes) + 1, -2, np.int32), best_matches(cells)
        matches[matched.rows] = matched.columns
        kept += matches[places] == again
    return kept / n_refits, jaccards / n_refits


def _drawn_weights(ensemble: Ensemble, members: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    m, weights = len(members), np.zeros(ensemble.n_members)
    drawn = rng.integers(m, size=math.ceil(_tuning.STABILITY_DRAWN * m))
    times = np.bincount(drawn, minlength=m).clip(_tuning.UNDRAWN_WEIGHT)
    weights[members] = ensemble.weights[members] * times
    return weights
