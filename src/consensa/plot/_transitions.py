"""The flow diagram between two clusterings."""

from typing import Any

import numpy as np

from .._methods.transitions import Transitions
from .._methods.transitions import transitions as compute_transitions
from ._canvas import axes, boxes, font_for, polygons, room, s_curves, set_names, swatch_legend
from ._levels import arranged, heading

_COLOURS = {"kept": "C0", "split": "C1", "merged": "C4", "new": "C2", "gone": "C3"}
_BAR = 0.04


def transitions(before: Any, after: Any = None, *, ax: Any = None) -> Any:
    """How samples flow from one clustering's clusters to another's, coloured by event.

    A bar is as long as its cluster is large; the part that no band meets is samples that the other
    side lacks. Grey bands are too thin to link two clusters. A side shows at most 50 clusters.

    Parameters
    ----------
    before, after : result or labelling
        As for `consensa.transitions`, whose result may be given alone instead.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.transitions(list("aaaaabbcc"), list("xxxyyzzzz"))
    """
    if isinstance(before, Transitions) != (after is None):
        raise TypeError("Give two clusterings, or the result of consensa.transitions alone.")
    found = before if after is None else compute_transitions(before, after)
    all_sizes = found.sizes_before, found.sizes_after
    (left, right), (table,) = arranged(all_sizes, [found.flows])
    names = found.names_before[left].tolist(), found.names_after[right].tolist()
    sizes = found.sizes_before[left], found.sizes_after[right]
    colours = _colours(found, *names)

    most = max(*table.shape, 1)
    ax = axes(ax, height=max(4.8, 1.2 + 0.2 * most))
    # Gaps take up to half of the height, which leaves the smallest cluster room for its name.
    gap = max(sizes[0].sum(), sizes[1].sum(), 1) * min(0.04, 1 / most)
    tops = [(own + gap).cumsum() - own - gap / 2 - (own + gap).sum() / 2 for own in sizes]
    half = max(*((own + gap).sum() for own in sizes), gap) / 2

    rows, columns = table.nonzero()
    starts = (tops[0][:, None] + table.cumsum(axis=1) - table)[rows, columns]
    ends = (tops[1] + table.cumsum(axis=0) - table)[rows, columns]
    xs, ys = s_curves(0, starts, ends)
    outlines = np.hstack([ys, ys[:, ::-1] + table[rows, columns, None]])
    bands = [
        colours.get((names[0][a], names[1][b]), "0.7") for a, b in zip(rows, columns, strict=True)
    ]
    polygons(ax, np.append(xs, xs[::-1]), outlines, facecolors=bands, alpha=0.55)

    font = font_for(1.5 * gap * room(ax)[1] / (2 * half))
    for side, (x, where) in enumerate([(-_BAR, "left"), (1, "right")]):
        keys = [(None, name) if side else (name, None) for name in names[side]]
        bars = [colours.get(key, "0.25") for key in keys]
        boxes(ax, x, x + _BAR, tops[side], tops[side] + sizes[side], facecolors=bars)
        edge = ax.secondary_yaxis(where) if side else ax
        texts = map("{} ({:,})".format, names[side], sizes[side])
        set_names(edge.yaxis, tops[side] + sizes[side] / 2, texts, fontsize=font)
        edge.tick_params(length=0)
        edge.spines[:].set_visible(False)
    set_names(ax.xaxis, (0, 1), map(heading, ("before", "after"), table.shape, map(len, all_sizes)))
    ax.set(xlim=(-_BAR, 1 + _BAR), ylim=(half, -half), ylabel="cluster (samples)")
    counts = [(f"{event}: {count:,}", _COLOURS[event]) for event, count in found.counts.items()]
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3}
    swatch_legend(ax, counts, ncols=5, fontsize=9, columnspacing=1, **place)
    return ax


def _colours(found: Transitions, before: list[Any], after: list[Any]) -> dict[Any, str]:
    """Of the links between these clusters, and of the new and the gone, with None opposite."""
    left, right = {None, *before}, {None, *after}
    rows = zip(found.table["before"], found.table["after"], found.table["event"], strict=True)
    return {(a, b): _COLOURS[event] for a, b, event in rows if a in left and b in right}
