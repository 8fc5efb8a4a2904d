"""The cluster tree of an ordered ensemble."""

from collections.abc import Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from .._data.cells import Cells
from .._data.ensemble import Ensemble
from .._features.resolution import ResolutionSelection
from .._features.selection_result import KSelection
from .._scores.tables import cells_of
from ._canvas import axes, font_for, lines, room, s_curves, set_names
from ._levels import arranged, heading

# An edge that brings less of its later cluster than this is clutter.
_LEAST_SHARE = 0.05


def splits(selection: Any, *, ax: Any = None) -> Any:
    """The cluster tree: each level's clusters with their sizes and stability, and their heirs.

    A disc's area shows the cluster's size, and its colour its stability: the selection's
    ``cluster_consensus`` or ``cluster_stability``, and for other input its best Jaccard index with
    the level before and the level after, as a mean. An edge's width shows the samples that it
    carries; those under 5% of the later cluster are left out. A level shows at most 50 clusters.

    Parameters
    ----------
    selection : KSelection, ResolutionSelection, Ensemble, or anything that an Ensemble takes
        The levels are the members in their order, or in rising order for a dict keyed by numbers.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.splits({2: [0, 0, 1, 1], 3: [0, 0, 1, 2]})
    """
    ensemble, titles, axis_title = _levels_of(selection)
    vocabulary, levels = ensemble.source.vocabulary, ensemble.to_numpy().T.copy()
    names = [vocabulary.names[vocabulary.span(level)] for level in range(len(levels))]
    sizes = [np.bincount(level + 1)[1:] for level in levels]
    flows = [cells_of(before, after) for before, after in pairwise(levels)]
    stability, meaning = _stability(selection, names, sizes, flows)
    shown, tables = arranged(sizes, flows)
    if not (most := max(map(len, shown))):
        raise ValueError("selection gives no sample a cluster.")

    ax = axes(ax, np.clip(2 + 0.9 * len(levels), 6.4, 30), max(4.8, 1 + 0.2 * most))
    width, height = room(ax)
    ys = [(np.arange(len(clusters)) + 0.5) / max(len(clusters), 1) for clusters in shown]
    # One scale for all discs, the largest at which none touches its neighbour.
    scale = min(
        min(30, 0.4 * width / len(levels), 0.9 * height / len(clusters)) ** 2 / own.max()
        for clusters, own in zip(shown, sizes, strict=True)
        if len(own)
    )
    for x, table in enumerate(tables):
        before, after = np.nonzero(table >= _LEAST_SHARE * sizes[x + 1][shown[x + 1]])
        widths = np.maximum(8 * table[before, after] / table.max(initial=1), 0.4)
        widths = np.minimum(widths, np.sqrt(scale * table[before, after]) / 3)
        lines(ax, *s_curves(x, ys[x][before], ys[x + 1][after]), lw=widths, colors="0.8", zorder=1)
    for x, (clusters, y) in enumerate(zip(shown, ys, strict=True)):
        areas = np.maximum(scale * sizes[x][clusters], 9)
        style = {"cmap": "viridis", "vmin": 0, "vmax": 1, "edgecolors": "0.2", "lw": 0.4}
        discs = ax.scatter(np.full(len(y), x), y, areas, stability[x][clusters], **style)
        if len(y):
            texts = [f"{names[x][cluster]} ({sizes[x][cluster]:,})" for cluster in clusters]
            font = font_for(min(height / len(y), 1.2 * width / len(levels) / max(map(len, texts))))
            _label(ax, x, y, texts, np.sqrt(areas) / 2, font)
    ax.figure.colorbar(discs, ax=ax, label=meaning, aspect=35, pad=0.02)
    headings = list(map(heading, titles, map(len, shown), map(len, sizes)))
    fit_across = 6 * max(len(str(title)) for title in titles) < width / len(levels)
    set_names(ax.xaxis, range(len(levels)), headings, rotation=0 if fit_across else 90)
    ax.set(xlabel=axis_title, ylabel="cluster (samples)", yticks=[], frame_on=False)
    ax.set(xlim=(-0.3, len(levels) - 0.2), ylim=(1.01, -0.01))
    return ax


def _levels_of(selection: Any) -> tuple[Ensemble, list[Any], str]:
    axis_title = "level"
    if isinstance(selection, KSelection):
        selection, axis_title = selection.labels_by_k, "number of clusters"
    elif isinstance(selection, ResolutionSelection):
        selection, axis_title = selection.labels_by_resolution, "resolution"
    if isinstance(selection, Mapping) and all(isinstance(key, Real) for key in selection):
        keys = sorted(selection)
        ensemble = Ensemble([selection[key] for key in keys], sample_axis=1)
        if keys == ensemble.n_clusters.tolist():
            axis_title = "number of clusters"
        return ensemble, [f"{key:g}" for key in keys], axis_title
    ensemble = Ensemble(selection)
    return ensemble, list(ensemble.member_names or range(ensemble.n_members)), axis_title


def _stability(
    selection: Any, names: list[np.ndarray], sizes: list[np.ndarray], flows: list[Cells]
) -> tuple[list[np.ndarray], str]:
    """Return each level's stability by cluster, and what it is."""
    if isinstance(selection, KSelection):
        return list(map(np.take, selection.cluster_consensus.values(), names)), "cluster consensus"
    if isinstance(selection, ResolutionSelection):
        return list(map(np.take, selection.cluster_stability.values(), names)), "stability"
    bests: list[list[np.ndarray]] = [[] for _ in sizes]
    for level, (rows, columns, counts) in enumerate(flows):
        either = np.bincount(rows, counts)[rows] + np.bincount(columns, counts)[columns] - counts
        for side, clusters in enumerate((rows, columns), level):
            bests[side].append(np.zeros(len(sizes[side])))
            np.maximum.at(bests[side][-1], clusters, counts / either)
    means = [
        np.mean(bests[level] or [np.ones(len(own))], axis=0) for level, own in enumerate(sizes)
    ]
    return means, "stability across levels"


def _label(ax: Any, x: int, ys: Any, texts: list[str], radii: Any, font: float) -> None:
    # The labels lie within the axes, and measuring them all for the layout is slow.
    style = {"textcoords": "offset points", "va": "center", "parse_math": False, "in_layout": False}
    for y, text, radius in zip(ys, texts, radii, strict=True):
        ax.annotate(text, (x, y), (radius + 2, 0), fontsize=font, **style)
