"""Read new samples in the terms of the ensemble that a model was fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data.ensemble import Ensemble, default_axis
from .._data.forms import is_series
from .._data.sources import Source
from .._data.vocabulary import Vocabulary
from .model import Model


@dataclass(frozen=True, eq=False)
class Predictor:
    """`voters` are the places, among the input's `n_members`, of the members that the model has."""

    model: Model
    vocabulary: Vocabulary
    voters: np.ndarray
    n_members: int
    member_names: tuple[Any, ...] | None
    missing_label: Any
    sample_axis: int | None

    def read(self, data: Any, sample_axis: int | None) -> Source:
        if not isinstance(data, Ensemble):
            data = self._as_ensemble(data, sample_axis)
        columns = self._columns(data)[self.voters]
        whole = np.array_equal(columns, np.arange(data.n_members))
        return data.source.view(None if whole else columns, self.vocabulary)

    def _as_ensemble(self, data: Any, sample_axis: int | None) -> Ensemble:
        if _is_one_row(data):
            if isinstance(data, Mapping) or is_series(data):
                data = {name: [label] for name, label in data.items()}
            else:
                data = [[label] for label in data]
        if isinstance(data, Mapping) and sample_axis is None:
            sample_axis = 1
        if self._has_names(data) and not sample_axis:
            # Other columns may be anything, such as ids or features.
            data = data[list(self.member_names or ())]
        if sample_axis is None:
            sample_axis = self._orientation(data)
        return Ensemble(data, sample_axis=sample_axis, missing_label=self.missing_label)

    def _has_names(self, data: Any) -> bool:
        if self.member_names is None or not hasattr(data, "iloc"):
            return False
        names = set(self.member_names)
        return len(names) == self.n_members and names <= set(data.columns)

    def _orientation(self, data: Any) -> int:
        """As the container suggests, or else as the fitted data were said to lie."""
        axis = default_axis(data)
        if axis and len(data):
            shape = (len(data), len(data[0]) if hasattr(data[0], "__len__") else 0)
        elif isinstance(data, np.ndarray) and data.ndim == 2:
            shape = data.shape
        else:
            return axis
        if self.sample_axis is not None and shape[1 - self.sample_axis] == self.n_members:
            return self.sample_axis
        return 0 if shape == (1, self.n_members) else axis

    def _columns(self, ensemble: Ensemble) -> np.ndarray:
        fitted, given = self.member_names, ensemble.member_names
        if fitted is not None and given is not None and fitted != given:
            places = {name: place for place, name in enumerate(given)}
            if absent := [name for name in fitted if name not in places]:
                raise ValueError(f"data lacks the member {absent[0]!r}, which the model has.")
            if len(set(fitted)) < len(fitted) or any(given.count(name) > 1 for name in fitted):
                raise ValueError("data repeats member names, so its columns must be as fitted.")
            return np.array([places[name] for name in fitted])
        if ensemble.n_members != self.n_members:
            raise ValueError(
                f"data has {ensemble.n_members} members, but the model has {self.n_members}. "
                "If it lies the other way round, pass sample_axis."
            )
        return np.arange(self.n_members)


def _is_one_row(data: Any) -> bool:
    if isinstance(data, Mapping | list | tuple):
        items = data.values() if isinstance(data, Mapping) else data
        return bool(len(data)) and not any(np.iterable(x) and not np.isscalar(x) for x in items)
    return is_series(data) or (type(data) is np.ndarray and data.ndim == 1 and not data.dtype.names)


def check_out(out: Any, n_samples: int, n_clusters: int) -> None:
    if out is None:
        return
    if getattr(out, "shape", None) != (n_samples,):
        raise ValueError(f"out must be an array of shape ({n_samples},).")
    if out.dtype.kind != "i" or np.iinfo(out.dtype).max < n_clusters - 1:
        raise ValueError(
            f"out must have a signed integer type that holds -1 to {n_clusters - 1}, "
            f"not {out.dtype}."
        )
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only.")
