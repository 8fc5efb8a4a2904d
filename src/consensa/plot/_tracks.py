"""Annotations of the samples, as colours and a legend."""

from collections.abc import Mapping
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from .._checks import require
from .._data.ensemble import Ensemble, numbered_labels
from .._data.factorize import FractionalLabels
from .._data.labellings import is_result, labels_and_names, name_order
from .._data.names import positions
from .._data.orientation import check_length

_MOST_WHOLE_CATEGORIES = 20
_MOST_IN_LEGEND = 40
_MISSING = (1.0, 1.0, 1.0)
_SCALES = ("Greens", "Purples", "Oranges", "Greys")


class Track(NamedTuple):
    """An RGB colour for each sample drawn, and the legend's texts with their colours."""

    name: str
    colours: np.ndarray
    legend: list[tuple[str, Any]]


def tracks_of(annotations: Any, ensemble: Ensemble, rows: np.ndarray) -> list[Track]:
    maps = require("matplotlib", "plot").colormaps
    # One supply of colours, so that tracks share none for as long as it lasts.
    pairs = maps["tab20"].colors
    palette = cycle([*pairs[::2], *pairs[1::2], *maps["tab20b"].colors, *maps["Dark2"].colors])
    scales, tracks = cycle(_SCALES), []
    for name, column in _columns(annotations).items():
        values, categories = _read(column, ensemble, f"annotation {name!r}")
        if categories is None:
            colours, legend = _by_scale(values[rows], maps[next(scales)])
        else:
            colours, legend = _by_category(values[rows], categories, palette)
        tracks.append(Track(str(name), colours, legend))
    return tracks


def _columns(annotations: Any) -> Mapping[Any, Any]:
    if hasattr(annotations, "columns") and len(annotations.shape) == 2:
        return {name: annotations[name] for name in annotations.columns}
    if isinstance(annotations, Mapping) and not any(map(np.isscalar, annotations.values())):
        return annotations
    name = getattr(annotations, "name", None)
    return {"annotation" if name is None else name: annotations}


def _read(column: Any, ensemble: Ensemble, what: str) -> tuple[np.ndarray, np.ndarray | None]:
    """Return each sample's number among the categories, and those; or its quantity, and None."""
    n, missing_label = ensemble.n_samples, -1 if is_result(column) else None
    try:
        numbers, names = numbered_labels(column, n, ensemble.index, missing_label, what)
    except FractionalLabels:
        vector, own = labels_and_names(column, what)
        values, places = np.asarray(vector, float), positions(own, ensemble.index, what)
        values = values if places is None else np.append(values, np.nan)[places]
        check_length(len(values), n, None, what)
        return values, None
    dtype = str(getattr(column, "dtype", "")).lower()
    if dtype.startswith("bool"):
        return np.asarray(numbers), names.astype(bool)
    is_plain = not (is_result(column) or dtype.startswith("categor"))
    if is_plain and names.dtype.kind in "iuf" and len(names) > _MOST_WHOLE_CATEGORIES:
        return np.append(names, np.nan)[np.asarray(numbers)], None
    return np.asarray(numbers), names


def _by_scale(values: np.ndarray, scale: Any) -> tuple[np.ndarray, list[tuple[str, Any]]]:
    known = np.isfinite(values)
    colours = np.full((len(values), 3), _MISSING)
    if not known.any():
        return colours, []
    ends = values[known].min(), values[known].max()
    marks = np.unique(np.linspace(*ends, 3))
    # The scale's palest end is left out, as it would pass for a missing value.
    colours[known], swatches = (
        scale(np.interp(x, ends, (0.15, 1)))[:, :3] for x in (values[known], marks)
    )
    decimals = max(0, 2 - int(np.log10(np.ptp(ends) or abs(ends[0]) or 1)))
    texts = [np.format_float_positional(mark, decimals, trim="-") for mark in marks]
    return colours, list(zip(texts, swatches, strict=True))


def _by_category(
    numbers: np.ndarray, names: np.ndarray, palette: Any
) -> tuple[np.ndarray, list[tuple[str, Any]]]:
    present = np.unique(numbers[numbers >= 0])
    present = present[name_order(names[present])]
    colours = np.full((len(names) + 1, 3), _MISSING)
    colours[present] = np.reshape(list(islice(palette, len(present))), (-1, 3))
    legend = [(str(names[number]), colours[number]) for number in present[:_MOST_IN_LEGEND]]
    if len(present) > len(legend):
        legend.append((f"and {len(present) - len(legend):,} more", "none"))
    return colours[numbers], legend
