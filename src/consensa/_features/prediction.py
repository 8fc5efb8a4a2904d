"""Labels for new samples, from the members of a `ConsensusClustering`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._data.matrices import is_sparse
from .._model.result import Consensus
from .member import Member, is_estimator, is_pairwise

Predict = Callable[[Any], np.ndarray]


def votes(members: list[Member], X: Any) -> np.ndarray:
    return np.maximum(np.transpose([member.predict(X) for member in members]), -1)


def by_votes(members: list[Member], result: Consensus, X: Any) -> np.ndarray:
    return result.predict(votes(members, X), sample_axis=0)


def by_nearest(member: Member, X: Any, labels: np.ndarray) -> Predict:
    """The label of the nearest fitted sample, as this member's clusterer measures nearness."""
    from sklearn.base import clone

    last, steps, labels = member.clusterer, None, labels.copy()
    if not is_estimator(last) and member.pairwise:
        return _refuse
    if hasattr(last, "steps"):
        steps, last = clone(last[:-1]) if len(last) > 1 else None, last[-1]
    if steps is not None:
        steps.set_params(
            **{x: member.seed for x in steps.get_params() if x.endswith("__random_state")}
        )
        X = steps.fit(X).transform(X)
    if is_pairwise(last):
        affinities = "precomputed" in (getattr(last, x, None) for x in ("affinity", "kernel"))
        return partial(_after, steps, partial(_by_matrix, labels, affinities))
    return partial(_after, steps, partial(_by_search, labels, X.copy(), _metric(last)))


def _refuse(X: Any) -> np.ndarray:
    raise ValueError(
        "New samples cannot be labelled, as a function does not say whether it takes distances or "
        "affinities. Fit them together with the others."
    )


def _after(steps: Any, predict: Predict, X: Any) -> np.ndarray:
    return predict(X if steps is None else steps.transform(X))


def _metric(clusterer: Any) -> dict[str, Any]:
    settings = {name: getattr(clusterer, name, None) for name in ("metric", "metric_params", "p")}
    if getattr(clusterer, "affinity", None) == "cosine":
        settings["metric"] = "cosine"
    return {name: value for name, value in settings.items() if value is not None}


def _by_search(labels: np.ndarray, fitted: Any, metric: dict[str, Any], X: Any) -> np.ndarray:
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=1, **metric).fit(fitted)
    return labels[search.kneighbors(X, return_distance=False)[:, 0]]


def _by_matrix(labels: np.ndarray, affinities: bool, X: Any) -> np.ndarray:
    """X is new by fitted samples. An entry that a sparse matrix lacks is far, whatever its kind."""
    if not is_sparse(X):
        X = np.asarray(X)
        if not affinities or X.max() != 1 or ((X > 0) & (X < 1)).any():
            return labels[X.argmax(axis=1) if affinities else X.argmin(axis=1)]
    from scipy.sparse import coo_array

    cells = coo_array(X)
    closeness, best = cells.data * (1.0 if affinities else -1.0), np.full(X.shape[0], -np.inf)
    np.maximum.at(best, cells.row, closeness)
    # All neighbours tie in a graph without weights, so the nearest vote.
    top = closeness == best[cells.row]
    places = cells.row[top], labels[cells.col[top]] + 1
    counts = coo_array((np.ones(top.sum()), places), (X.shape[0], labels.max() + 2))
    return np.ravel(counts.tocsr().argmax(axis=1)).astype(labels.dtype) - 1
