"""Weights for sites, from how well each one's clusters fit its own attributes."""

from typing import Any

import numpy as np

from .. import _tuning
from .._checks import one_of
from .._data.ensemble import Ensemble
from .._data.names import rows_by_name
from .._data.orientation import known_axis
from .._scores.scatter import davies_bouldin
from .._solvers.kmeans import kmeans

WEIGHTINGS = ("calibrated", "inverse")


def rows_for(features: Any, ensemble: Ensemble, what: str) -> np.ndarray:
    """One row of features a sample; a pandas frame goes by index."""
    X = np.asarray(rows_by_name(features, ensemble.index, what))
    if X.shape[:1] != (ensemble.n_samples,):
        raise ValueError(f"{what} has shape {X.shape}: give it one row a sample.")
    return X.reshape(len(X), -1)


def _labelled(X: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (X, labels) if labels.min() >= 0 else (X[labels >= 0], labels[labels >= 0])


def labelled_davies_bouldin(X: np.ndarray, labels: np.ndarray) -> float:
    """For labels 0 to k - 1, leaving out -1; infinite where the index is undefined."""
    X, labels = _labelled(X, labels)
    return davies_bouldin(X, labels) if 0 < labels.max(initial=0) < len(labels) - 1 else np.inf


def site_scores(X: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Return a site's index, and that of k-means on structureless data of the same spread."""
    X, labels = _labelled(X, labels)
    if not len(X) or (score := labelled_davies_bouldin(X, labels)) == np.inf:
        return np.inf, 1.0
    k = int(labels.max()) + 1
    rng = np.random.default_rng(0)
    spread = np.asarray(X[:: -(-len(X) // _tuning.SITE_ROWS_FOR_SPREAD)], np.float64).std(axis=0)
    spread = spread / spread.max() if spread.any() else np.ones(len(spread))
    noise = (
        rng.standard_normal((min(len(X), max(_tuning.SITE_NULL_ROWS, 20 * k)), len(spread)))
        * spread
    )
    return score, davies_bouldin(noise, kmeans(noise, np.ones(len(noise)), k, rng, 2))


def weights_from(site_rows: np.ndarray, weighting: str) -> np.ndarray:
    """From one row of `site_scores` a site."""
    scores, null_scores = site_rows.T
    if weighting == "inverse":
        # A perfect site outweighs the rest, but finitely.
        return 1 / np.maximum(scores, 1e-9)
    gain = 1 - scores / np.maximum(null_scores, 1e-9)
    return np.where(
        np.isinf(scores),
        0,
        np.clip(gain / _tuning.SITE_FULL_WEIGHT_GAIN, _tuning.SITE_LEAST_WEIGHT, 1),
    )


def view_weights(views: Any, ensemble: Ensemble, weighting: str) -> np.ndarray:
    one_of(weighting, WEIGHTINGS, "weighting")
    if hasattr(views, "keys") and not hasattr(views, "columns"):
        if absent := set(ensemble.member_names or ()) - set(views):
            raise ValueError(f"views has no entry for member {absent.pop()!r}.")
        views = [views[name] for name in ensemble.member_names or views]
    if len(views) != ensemble.n_members:
        raise ValueError(f"views has {len(views)} entries for {ensemble.n_members} members.")
    scores = [
        site_scores(rows_for(view, ensemble, f"views[{member}]"), ensemble.member(member))
        for member, view in enumerate(views)
    ]
    return weights_from(np.array(scores), weighting)


def davies_bouldin_weights(
    views: Any, members: Any, *, weighting: str = "calibrated", **options: Any
) -> np.ndarray:
    """Weigh each site by the Davies-Bouldin index of its labels on its own attributes.

    Parameters
    ----------
    views : list of arrays of shape (n_samples, n_features of that site)
    members : Ensemble, or anything that one takes
        One clustering a view.
    weighting : {"calibrated", "inverse"}, default "calibrated"
        "calibrated" is bounded by 1, and asks how much better the index is than on structureless
        data. "inverse" is 1 / index, which favours sites with few attributes, even of pure noise.
    **options
        `sample_axis` and `missing_label`, as for `Ensemble`.

    Returns
    -------
    ndarray of shape (n_members,)
        For the `weights` of any method. 0 where the index is infinite or undefined.

    Examples
    --------
    >>> views = [[[0], [1], [4], [5]], [[0], [2], [0], [2]]]
    >>> cs.davies_bouldin_weights(views, [[0, 0, 1, 1], [0, 0, 1, 1]], weighting="inverse")
    array([4., 0.])
    """
    options["sample_axis"] = known_axis(members, options.get("sample_axis"))
    return view_weights(views, Ensemble(members, **options), weighting)
