"""Pictures of a consensus. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from . import metrics
from ._checks import one_of, positive_int, require
from ._data.block import Block
from ._data.coreset import rows_at
from ._data.ensemble import Ensemble, numbered_labels
from ._data.pairs import Pairs
from ._data.voters import Voters
from ._features.selection import KSelection
from ._methods.dispatch import consensus
from ._model.result import Consensus
from ._scores.crosstab import labels_in
from ._scores.tables import cells_of
from ._solvers.linkage import Tree

_MOST_TICKS = 30


def _axes(ax: Any) -> Any:
    return (
        require("matplotlib.pyplot", "plot").subplots(layout="constrained")[1] if ax is None else ax
    )


def _polygons(ax: Any, xs: Any, ys: Any, **style: Any) -> None:
    """One artist for all rows of xs and ys; an artist each takes seconds for thousands."""
    from matplotlib.collections import PolyCollection

    corners: Any = np.stack(np.broadcast_arrays(xs, ys), axis=2)
    ax.add_collection(PolyCollection(corners, **style))
    ax.autoscale_view()


def _sides(low: Any, high: Any) -> np.ndarray:
    return np.stack(np.broadcast_arrays(low, low, high, high), axis=1)


def _boxes(ax: Any, left: Any, right: Any, bottom: Any, top: Any, **style: Any) -> None:
    _polygons(ax, _sides(left, right), np.roll(_sides(bottom, top), 1, axis=1), **style)


def _whole_ticks(axis: Any) -> None:
    axis.get_major_locator().set_params(integer=True)


def heatmap(data: Any, labels: Any = None, *, size: int = 600, ax: Any = None) -> Any:
    """The co-association matrix, ordered by cluster and, within each, by likeness.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    labels : Consensus, or array of shape (n_samples,), optional
        By default ``consensus(data)``.
    size : int, default 600
        At most about this many samples are drawn, each cluster in proportion.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.heatmap([[0, 0, 1, 1], [0, 0, 1, 2]], [0, 0, 1, 1])
    """
    ensemble = Ensemble(data)
    labels = labels_in(consensus(ensemble) if labels is None else labels)
    numbers, names = numbered_labels(labels, ensemble.n_samples, ensemble.index, -1, "labels")
    ranks = np.append(names.argsort().argsort(), -1)[np.asarray(numbers)]
    order = np.argsort(ranks, kind="stable")[np.count_nonzero(ranks < 0) :]
    chosen = order[
        np.linspace(0, len(order) - 1, min(positive_int(size, "size"), len(order)), dtype=int)
    ]
    voters, clusters = Voters.of(ensemble), ranks[chosen]
    block = Block.canonical(rows_at(voters.source, chosen), voters.vocabulary)
    matrix = Pairs(block, voters.weights).similarities(np.arange(len(chosen)))
    # Finer cuts of one tree break the ties of coarser ones, so that similar samples lie together.
    tree = Tree.grow(-matrix, np.ones(len(chosen)))
    alike = np.lexsort([*(tree.cut(2**level) for level in range(8, 0, -1)), clusters])

    ax, n = _axes(ax), len(order)
    image = ax.imshow(matrix[np.ix_(alike, alike)], "Blues", vmin=0, vmax=1, extent=(0, n, n, 0))
    ax.figure.colorbar(image, ax=ax, label="co-association")
    sizes = np.bincount(ranks[order])
    ends = sizes.cumsum()
    starts = ends - sizes
    _boxes(ax, starts, ends, starts, ends, facecolors="none", edgecolors="C1", lw=0.7)
    shown = sizes > n / (2 * _MOST_TICKS)
    for set_ticks in (ax.set_xticks, ax.set_yticks):
        set_ticks((starts + sizes / 2)[shown], np.sort(names)[shown])
    ax.set(xlabel=f"{n:,} samples, by cluster", xlim=(0, n), ylim=(n, 0))
    return ax


def k_curves(selection: KSelection | Consensus, kind: str = "ambiguity", *, ax: Any = None) -> Any:
    """The evidence for each number of clusters.

    Parameters
    ----------
    selection : KSelection, or a Consensus that chose its k
    kind : {"ambiguity", "pac", "delta_area", "cdf"}, default "ambiguity"
        The curve of a KSelection. A Consensus has one curve, its ``k_evidence``.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.k_curves(cs.consensus([[0, 0, 1, 1], [0, 0, 1, 2]]))
    """
    one_of(kind, ("ambiguity", "pac", "delta_area", "cdf"), "kind")
    if isinstance(selection, Consensus) and "k_evidence" not in selection.details:
        raise ValueError("This result did not choose its k: leave n_clusters out.")
    ax = _axes(ax)
    if isinstance(selection, Consensus):
        curves, best = {"consensus": selection.k_evidence}, selection.n_clusters
        title = "mean ARI to the members"
    elif kind == "cdf":
        for k, cdf in selection.cdf.items():
            width = 3 if k == selection.best_k else 1.2
            ax.step(cdf.values, cdf.at_most, where="post", label=f"k = {k}", lw=width)
        ax.set(xlabel="co-association", ylabel="share of pairs at or below", ylim=(0, 1.02))
        ax.legend(ncols=2)
        return ax
    else:
        curves, best = {"data": getattr(selection, kind)}, selection.best_k
        title = {"pac": "PAC", "delta_area": "gain in area under the CDF"}.get(kind, kind)
        if kind == "ambiguity":
            curves["structureless reference"] = selection.reference_ambiguity
    for (name, curve), style in zip(curves.items(), ("o-", "s--"), strict=False):
        ax.plot(list(curve), list(curve.values()), style, label=name, markersize=4)
    ax.axvline(best, color="gray", linestyle=":", label=f"chosen: k = {best}")
    ax.set(xlabel="number of clusters", ylabel=title)
    _whole_ticks(ax.xaxis)
    ax.legend()
    return ax


def members(data: Any, result: Consensus, *, ax: Any = None) -> Any:
    """Each member's agreement with the consensus, and its weight.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    result : Consensus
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
    agreement = metrics.member_agreement(result, ensemble)
    weights = ensemble.weights if result.weights is None else result.weights
    order, places = np.argsort(-agreement, kind="stable"), np.arange(ensemble.n_members)
    ax = _axes(ax)
    _boxes(ax, 0, agreement[order], places - 0.4, places + 0.4, label="ARI to the consensus")
    if np.ptp(weights):
        ax.plot(weights[order] / weights.max(), places, "C1D", label="weight, of the largest")
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    names = ensemble.member_names or places
    shown = places[:: -(-len(places) // _MOST_TICKS)]
    ax.set_yticks(shown, [str(names[member]) for member in order[shown]], parse_math=False)
    ax.set(xlabel="ARI to the consensus", ylabel="member", ylim=(len(places) - 0.4, -0.6))
    ax.set_xlim(min(0, np.nanmin(agreement)), 1.03)
    return ax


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
    # One key sorts by cluster and then by confidence, many times faster than two.
    sizes, keys = result.sizes, 2.0 * np.asarray(result) + np.asarray(result.confidence)
    ranked = np.sort(keys)[-sizes.sum() :]
    places = sizes.cumsum() - sizes + np.outer([0.05, 0.25, 0.5, 0.75, 0.95], sizes - 1)
    low, first, median, third, high = np.interp(places, np.arange(len(ranked)), ranked) % 2
    ax, places = _axes(ax), np.arange(result.n_clusters)
    ax.vlines(places, low, high, "C0", lw=1)
    _boxes(ax, places - 0.3, places + 0.3, first, third, facecolors="C0")
    ax.hlines(median, places - 0.3, places + 0.3, "C1", lw=2)
    if len(places) <= _MOST_TICKS // 2:
        ax.set_xticks(places, [f"{c}\n({size:,})" for c, size in enumerate(result.sizes)])
    ax.set(xlabel="cluster (samples)", ylabel="confidence")
    return ax


def _stacked(
    tops: np.ndarray, own: np.ndarray, other: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """Where each band meets its own cluster's bar, with the bands in order of their other ends."""
    order = np.lexsort((other, own))
    above = shares[order].cumsum() - shares[order]
    above -= above[own[order].searchsorted(own[order])]
    return tops[own] + above[order.argsort()]


def splits(selection: KSelection | Mapping[int, Any], *, ax: Any = None) -> Any:
    """How samples flow between clusters as k grows.

    Parameters
    ----------
    selection : KSelection, or a mapping from k to labels of shape (n_samples,)
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.splits({2: [0, 0, 1, 1], 3: [0, 0, 1, 2]})
    """
    by_k = selection.labels_by_k if isinstance(selection, KSelection) else selection
    ks = sorted(by_k)
    levels = Ensemble([labels_in(by_k[k]) for k in ks], sample_axis=1).to_numpy()
    levels = levels[levels.min(axis=1) >= 0].T
    # A cluster stands where its samples stood before, so that bands seldom cross.
    for before, after in pairwise(levels):
        centres = np.bincount(after, before) / np.maximum(np.bincount(after), 1)
        after[:] = centres.argsort(kind="stable").argsort()[after]
    ax, n = _axes(ax), levels.shape[1]
    tops = []
    for x, level in enumerate(levels):
        sizes = np.bincount(level) / n
        tops.append(sizes.cumsum() - sizes + np.linspace(0, 0.15, len(sizes) + 2)[1:-1])
        _boxes(ax, [x - 0.06], [x + 0.06], tops[-1], tops[-1] + sizes, facecolors="0.25", zorder=2)
    along = np.linspace(0, 1, 30)
    for x, (before, after) in enumerate(pairwise(levels)):
        a, b, counts = cells_of(before, after)
        left, right = _stacked(tops[x], a, b, counts / n), _stacked(tops[x + 1], b, a, counts / n)
        edges = left[:, None] + (right - left)[:, None] * along**2 * (3 - 2 * along)
        outlines = np.hstack([edges, edges[:, ::-1] + counts[:, None] / n])
        colours = [f"C{cluster % 10}" for cluster in a]
        _polygons(ax, x + np.append(along, along[::-1]), outlines, facecolors=colours, alpha=0.55)
    ax.set_xticks(range(len(ks)), ks)
    ax.set(xlabel="number of clusters", ylabel="samples", yticks=[], ylim=(1.17, -0.02))
    return ax
