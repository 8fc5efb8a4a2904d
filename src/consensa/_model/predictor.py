"""Read new samples in the terms of the ensemble that a model was fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import is_a
from .._data.combine import with_stand_ins
from .._data.ensemble import Ensemble
from .._data.missing import main_mark
from .._data.orientation import checked_axis, fitted_axis
from .._data.reading import Opened, check_not_empty, column_names, read, resolved
from .._data.sources import Source
from .._data.vocabulary import Vocabulary
from .._lazy import cached_property
from .model import Model


@dataclass(frozen=True, eq=False)
class Predictor:
    """`voters` are the places, among the input's `n_members`, of the members that the model has.

    A soft member's place comes once for each of its stand-ins.
    """

    model: Model
    vocabulary: Vocabulary
    voters: np.ndarray
    n_members: int
    member_names: tuple[Any, ...] | None
    missing_label: Any
    sample_axis: int | None

    def read(self, data: Any, sample_axis: int | None) -> Source:
        if isinstance(data, Ensemble):
            opened = Opened(data.source, data.member_names, seats=data.seats)
        else:
            opened = self._open(resolved(data), checked_axis(sample_axis))
        source = opened.source
        columns = self._columns(opened.member_names, source.n_members)[self.voters]
        if opened.seats:
            source, columns = self._stand_ins(opened, columns)
        whole = np.array_equal(columns, np.arange(source.n_members))
        return source.view(None if whole else columns, self.vocabulary)

    @cached_property
    def _mark(self) -> Any:
        """Labels that the model lacks are no votes anyway, so a mark serves only for speed."""
        mark = main_mark(self.missing_label)
        names = self.vocabulary.names
        return None if (names == mark).any() or (names == str(mark)).any() else mark

    def _open(self, data: Any, sample_axis: int | None) -> Opened:
        if _is_one_row(data):
            if hasattr(data, "items"):
                data = {name: [label] for name, label in data.items()}
            else:
                data = [[label] for label in data]
            sample_axis = 1
        elif sample_axis is None and isinstance(data, list | tuple) and self._are_records(data):
            sample_axis = 0
        # Other columns may be anything, such as ids or features.
        columns = None
        if self.member_names is not None and sample_axis != (not isinstance(data, Mapping)):
            wanted, known = set(self.member_names), column_names(data)
            known = list(data) if isinstance(data, Mapping) else known
            if len(wanted) == self.n_members and wanted.issubset(known or ()):
                columns = list(self.member_names)
        if sample_axis is None:
            sample_axis = fitted_axis(data, self.n_members, self.sample_axis)
        opened = read(data, sample_axis, self._mark, columns)
        check_not_empty(opened.source.n_samples, opened.source.n_members)
        return opened

    def _are_records(self, items: Sequence[Any]) -> bool:
        """Whether each item is a dict of one sample, by the members' names."""
        names = {name for name in self.member_names or () if isinstance(name, str)}
        return all(isinstance(x, Mapping) and not names.isdisjoint(x) for x in items)

    def _stand_ins(self, opened: Opened, columns: np.ndarray) -> tuple[Source, np.ndarray]:
        """Deal new shares as the fitted ones were; where those were hard, the likeliest votes."""
        members, first, counts = np.unique(columns, return_index=True, return_counts=True)
        orders = {
            member: self.vocabulary.names[self.vocabulary.span(voter)]
            for member, voter, count in zip(members.tolist(), first, counts, strict=True)
            if count > 1 and member in opened.seats
        }
        seats = {member: opened.seats[member] for member in orders}
        source, owners = with_stand_ins(opened.source, members, seats, orders)
        within = np.arange(len(columns)) - self.voters.searchsorted(self.voters)
        last = owners.searchsorted(columns, side="right") - 1
        return source, np.minimum(owners.searchsorted(columns) + within, last)

    def _columns(self, given: tuple[Any, ...] | None, n_given: int) -> np.ndarray:
        fitted = self.member_names
        if fitted is not None and given is not None and fitted != given:
            places = {name: place for place, name in enumerate(given)}
            if absent := [name for name in fitted if name not in places]:
                raise ValueError(f"data lacks the member {absent[0]!r}, which the model has.")
            if len(set(fitted)) < len(fitted) or any(given.count(name) > 1 for name in fitted):
                raise ValueError("data repeats member names, so its columns must be as fitted.")
            return np.array([places[name] for name in fitted])
        if n_given != self.n_members:
            raise ValueError(
                f"data has {n_given} members, but the model has {self.n_members}. "
                "If it lies the other way round, pass sample_axis."
            )
        return np.arange(self.n_members)


def _is_one_row(data: Any) -> bool:
    if isinstance(data, Mapping | list | tuple):
        items = data.values() if isinstance(data, Mapping) else data
        return bool(len(data)) and all(map(_is_label, items))
    is_vector = is_a(data, "pandas", "Series") or type(data) is np.ndarray
    return is_vector and data.ndim == 1 and not data.dtype.names


def _is_label(item: Any) -> bool:
    return np.isscalar(item) or not (np.iterable(item) or hasattr(item, "membership"))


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
