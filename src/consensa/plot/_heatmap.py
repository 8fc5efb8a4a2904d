"""The ordered co-association matrix, under its annotations and its tree."""

from typing import Any

import numpy as np

from .._checks import TooLarge, check_memory, positive_int
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble, numbered_labels
from .._data.labellings import name_order
from .._data.names import positions
from .._data.pairs import Pairs
from .._data.voters import Voters
from .._methods.dispatch import consensus
from .._model.result import Consensus
from ._canvas import axes, boxes, room, set_names, swatch_legend
from ._dendrogram import Dendrogram
from ._tracks import Track, tracks_of

# As parts of the matrix's side.
_TRACK, _GAP, _TREE = 0.04, 0.008, 0.18
_LEGEND_ROWS = 26


def heatmap(
    data: Any,
    labels: Any = None,
    *,
    annotations: Any = None,
    tree: bool | None = None,
    size: int = 600,
    ax: Any = None,
) -> Any:
    """The co-association matrix, in the order of its tree, or by cluster and then by likeness.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    labels : Consensus, or a labelling of shape (n_samples,), optional
        By default ``consensus(data)``. Samples without a label are left out.
    annotations : data frame, dict of columns, or one column, optional
        A coloured track for each column, joined by sample name. Fractions, and whole numbers with
        over 20 values, get a colour scale; all else is categories. Missing values are white.
    tree : bool, optional
        By default the result's ``linkage`` is drawn, if it has one. True draws, failing that,
        average linkage within each cluster and then between them; False draws none.
    size : int, default 600
        At most this many samples are drawn, each cluster in proportion.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes
        Its ``row_order`` holds the samples drawn, from the top, as row numbers of `data`.

    Examples
    --------
    >>> members = [[0, 1, 0, 1], [0, 1, 0, 2]]
    >>> ax = cs.plot.heatmap(members, [0, 1, 0, 1], annotations={"sex": list("ffmm")})
    >>> ax.row_order
    array([0, 2, 1, 3])
    """
    ensemble = Ensemble(data)
    labels = consensus(ensemble) if labels is None else labels
    numbers, names = numbered_labels(labels, ensemble.n_samples, ensemble.index, -1, "labels")
    by_name = name_order(names)
    clusters = np.append(by_name.argsort(), -1)[np.asarray(numbers)]
    labelled = np.argsort(clusters, kind="stable")[np.count_nonzero(clusters < 0) :]
    if not (n := len(labelled)):
        raise ValueError("labels gives no sample a cluster.")
    rows = labelled[np.linspace(0, n - 1, min(positive_int(size, "size"), n), dtype=int)]

    matrix = _coassociation(ensemble, rows)
    own_tree = None if tree is False else _own_tree(labels, ensemble, rows)
    dendrogram = own_tree or Dendrogram.grow(matrix, clusters[rows])
    shows_tree = bool(tree or own_tree)
    order = np.lexsort([dendrogram.places] if shows_tree else [dendrogram.places, clusters[rows]])
    rows = rows[order]
    tracks = [] if annotations is None else tracks_of(annotations, ensemble, rows)

    legend = [entry for track in tracks for entry in [(track.name, None), *track.legend]]
    legend_columns = -(-len(legend) // _LEGEND_ROWS)
    ax = axes(ax, 6.4 + 1.1 * legend_columns, 5.2 + 0.2 * len(tracks) + 0.8 * shows_tree)
    image = ax.imshow(matrix[np.ix_(order, order)], "Blues", vmin=0, vmax=1, extent=(0, n, n, 0))
    _outline(ax, clusters[rows], names[by_name], n)
    top = _draw_tracks(ax, tracks, n)
    if shows_tree:
        dendrogram.draw(ax, n / len(rows), top - _GAP * n, -_TREE * n)
        top -= (_GAP + _TREE) * n
    share = n / (n - top)
    # Only a bar that is part of the axes can stand between the matrix and the legend.
    bar = ax.inset_axes((1.03, 0, 0.035, share)) if legend else None
    ax.figure.colorbar(image, bar, ax, label="co-association", shrink=share, anchor=(0, 0))
    if legend:
        # The legend stands clear of the colour bar's labels, whose width is in font sizes.
        place = {"loc": "center left", "bbox_to_anchor": (1.065, 0.5), "borderaxespad": 6}
        swatch_legend(ax, legend, ncols=legend_columns, fontsize=8, labelspacing=0.3, **place)
        ax.set_aspect("auto")
    drawn = f"{len(rows):,} of " if len(rows) < n else ""
    ax.set(xlabel=f"{drawn}{n:,} samples, by cluster", xlim=(0, n), ylim=(n, top), frame_on=not top)
    ax.row_order = rows
    return ax


def _coassociation(ensemble: Ensemble, rows: np.ndarray) -> np.ndarray:
    # The matrix, its ordered copy, and what matplotlib makes of that.
    check_memory(40 * len(rows) ** 2, f"A heat map of {len(rows):,} samples")
    voters = Voters.of(ensemble)
    block = Block.canonical(rows_at(voters.source, rows), voters.vocabulary)
    return Pairs(block, voters.weights).similarities(np.arange(len(rows)))


def _own_tree(labels: Any, ensemble: Ensemble, rows: np.ndarray) -> Dendrogram | None:
    try:
        if not isinstance(labels, Consensus) or labels.linkage is None:
            return None
    except TooLarge:  # It has too many clusters to keep one.
        return None
    places = positions(labels.index, ensemble.index, "labels")
    return Dendrogram.of(labels.linkage).pruned(rows if places is None else places[rows])


def _outline(ax: Any, clusters: np.ndarray, names: np.ndarray, n: int) -> None:
    """Frame each run of one cluster, and name those that have room. A tree may part a cluster."""
    firsts = np.flatnonzero(np.diff(clusters, prepend=-1))
    bounds = np.append(firsts, len(clusters)) * n / len(clusters)
    starts, ends = bounds[:-1], bounds[1:]
    boxes(ax, starts, ends, starts, ends, facecolors="none", edgecolors="C1", lw=0.7)
    font = 9 if len(firsts) <= 20 else 6
    centres, line = (starts + ends) / 2, font * n / room(ax).min()
    named: list[int] = []
    for run in np.argsort(starts - ends, kind="stable"):
        if np.abs(centres[named] - centres[run]).min(initial=np.inf) >= line:
            named.append(run)
    named.sort()
    texts = [str(name) for name in names[clusters[firsts[named]]]]
    fit_across = (0.7 * line * max(map(len, texts)) < np.diff(centres[named])).all()
    set_names(ax.xaxis, centres[named], texts, fontsize=font, rotation=0 if fit_across else 90)
    set_names(ax.yaxis, centres[named], texts, fontsize=font)


def _draw_tracks(ax: Any, tracks: list[Track], n: int) -> float:
    """Stack the tracks on the matrix, in its own coordinates, and return where they end."""
    tops = -(_TRACK + _GAP) * n * np.arange(len(tracks), 0, -1)
    for track, top in zip(tracks, tops, strict=True):
        extent = (0, n, top + _TRACK * n, top)
        ax.imshow(track.colours[None], extent=extent, interpolation="nearest")
    set_names(ax.yaxis, tops + _TRACK * n / 2, [t.name for t in tracks], minor=True, fontsize=8)
    ax.tick_params(which="minor", length=0)
    return float(tops.min(initial=0))
