"""What all pictures draw with. Many shapes make one artist, as an artist each takes seconds."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._checks import require

LARGEST_FONT, SMALLEST_FONT = 9.0, 5.0


def axes(ax: Any, width: float = 6.4, height: float = 4.8) -> Any:
    """Return `ax`, or else the axes of a new figure of this many inches."""
    if ax is not None:
        return ax
    pyplot = require("matplotlib.pyplot", "plot")
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def room(ax: Any) -> np.ndarray:
    """The axes' width and height in points, before the layout engine has had its say."""
    return np.asarray(ax.bbox.size * 72 / ax.figure.dpi)


def font_for(points: float) -> float:
    """The size of text for lines that are this far apart."""
    return float(np.clip(0.8 * points, SMALLEST_FONT, LARGEST_FONT))


def set_names(axis: Any, places: Any, names: Iterable[Any], **style: Any) -> None:
    """Name ticks by the user's words, in which a dollar sign is no formula."""
    axis.set_ticks(places, [str(name) for name in names], parse_math=False, **style)


def polygons(ax: Any, xs: Any, ys: Any, **style: Any) -> None:
    """Draw a polygon for each row of xs and ys."""
    from matplotlib.collections import PolyCollection

    corners: Any = np.stack(np.broadcast_arrays(xs, ys), axis=2)
    ax.add_collection(PolyCollection(corners, **style))
    ax.autoscale_view()


def boxes(ax: Any, left: Any, right: Any, bottom: Any, top: Any, **style: Any) -> None:
    polygons(ax, _sides(left, right), np.roll(_sides(bottom, top), 1, axis=1), **style)


def _sides(low: Any, high: Any) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(low, low, high, high))


def lines(ax: Any, xs: Any, ys: Any, **style: Any) -> None:
    """Draw a line for each row of xs and ys."""
    from matplotlib.collections import LineCollection

    points: Any = np.stack(np.broadcast_arrays(xs, ys), axis=2)
    ax.add_collection(LineCollection(points, **style))


def s_curves(x: int, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the xs, and a row of ys each, of curves from (x, left) to (x + 1, right)."""
    along = np.linspace(0, 1, 30)
    return x + along, left[:, None] + np.outer(right - left, along**2 * (3 - 2 * along))


def swatch_legend(ax: Any, entries: list[tuple[str, Any]], **style: Any) -> None:
    """Each entry is a text and its colour; one without a colour is a heading."""
    from matplotlib.patches import Patch

    patches = [Patch(facecolor="none" if colour is None else colour) for _, colour in entries]
    legend = ax.legend(patches, [" "] * len(entries), frameon=False, handlelength=1, **style)
    for text, (words, colour) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=words, parse_math=False, weight="bold" if colour is None else "normal")
