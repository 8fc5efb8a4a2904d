"""A result by member, and by cluster."""

from typing import Any

import numpy as np

from .. import metrics
from .._data.ensemble import Ensemble
from .._model.result import Consensus
from .._scores.succession import Clustering
from ._canvas import SMALLEST_FONT, axes, boxes, font_for, room, set_names


def members(data: Any, result: Any, *, ax: Any = None) -> Any:
    """Each member's agreement with the consensus, and its weight.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    result : Consensus, or a labelling of shape (n_samples,)
        The weights are the result's; for a labelling, the ensemble's.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> data = {"a": [0, 0, 1, 1], "b": [0, 0, 1, 2]}
    >>> ax = cs.plot.members(data, cs.consensus(data, 2))
    """
    ensemble = Ensemble(data)
    agreement = np.asarray(metrics.member_agreement(result, ensemble))
    weights = _weights(result, ensemble)
    order, places = np.argsort(-agreement, kind="stable"), np.arange(ensemble.n_members)
    ax = axes(ax, height=np.clip(1.2 + 0.14 * len(places), 4.8, 10))
    boxes(ax, 0, agreement[order], places - 0.4, places + 0.4)
    shown, font = _with_room(len(places), room(ax)[1])
    heaviest = weights.max()
    ax.plot(weights[order] / heaviest, places, "C1D", markersize=font / 2)
    above = ax.secondary_xaxis("top", functions=(lambda x: x * heaviest, lambda x: x / heaviest))
    above.set_xlabel("weight (\N{BLACK DIAMOND})")
    above.set_color("C1")
    names = ensemble.member_names or places
    set_names(ax.yaxis, shown, [names[member] for member in order[shown]], fontsize=font)
    ax.set(xlabel="ARI to the consensus", ylabel="member", ylim=(len(places) - 0.4, -0.6))
    ax.set_xlim(np.nanmin(agreement, initial=0), 1.03)
    return ax


def _weights(result: Any, ensemble: Ensemble) -> np.ndarray:
    """The result's weights, in the order of the ensemble's members."""
    if not isinstance(result, Consensus) or result.weights is None:
        return ensemble.weights
    fitted = result._require_labeller().predictor.member_names
    names = ensemble.member_names
    if fitted and names and fitted != names:
        by_name = dict(zip(fitted, result.weights, strict=True))
        if by_name.keys() >= set(names):
            return np.array([by_name[name] for name in names])
    elif len(result.weights) == ensemble.n_members:
        return result.weights
    raise ValueError("data has other members than result. To compare them, pass its labels alone.")


def _with_room(n_ticks: int, points: float) -> tuple[np.ndarray, float]:
    """Return the evenly spaced ticks whose names fit in this length, and the size of their text."""
    step = int(np.ceil(1.25 * SMALLEST_FONT * n_ticks / points))
    return np.arange(0, n_ticks, step), font_for(points * step / n_ticks)


def confidence(result: Consensus, *, ax: Any = None) -> Any:
    """The quartiles, and the 5th and 95th percentiles, of confidence in each cluster.

    Parameters
    ----------
    result : Consensus
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.confidence(cs.consensus([[0, 0, 1, 1], [0, 0, 1, 2]], 2))
    """
    clustering = Clustering.of(result, "result")
    # One key sorts by cluster and then by confidence, many times faster than two.
    sizes, keys = clustering.sizes(), 2.0 * clustering.places + np.asarray(result.confidence)
    ranked = np.sort(keys)[-sizes.sum() :]
    places = sizes.cumsum() - sizes + np.outer([0.05, 0.25, 0.5, 0.75, 0.95], sizes - 1)
    low, first, median, third, high = np.interp(places, np.arange(len(ranked)), ranked) % 2
    ax, places = axes(ax), np.arange(len(sizes))
    ax.vlines(places, low, high, "C0", lw=1)
    boxes(ax, places - 0.3, places + 0.3, first, third, facecolors="C0")
    ax.hlines(median, places - 0.3, places + 0.3, "C1", lw=2)
    shown, font = _with_room(len(places), room(ax)[0])
    texts = [f"{clustering.names[cluster]} ({sizes[cluster]:,})" for cluster in shown]
    fit_across = 0.6 * font * max(map(len, texts)) * len(texts) < room(ax)[0]
    set_names(ax.xaxis, shown, texts, fontsize=font, rotation=0 if fit_across else 90)
    ax.set(xlabel="cluster (samples)", ylabel="confidence")
    return ax
