"""The options that every method takes. `consensus` describes them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .._data.ensemble import Ensemble
from .._threads import thread_limit


class Options(NamedTuple):
    weights: Any = None
    sample_axis: int | None = None
    missing_label: Any = -1
    min_support: float = 0.0
    previous: Any = None
    random_state: Any = 0
    n_threads: int | None = None
    progress: bool | None = None
    out: Any = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Options":
        """Pick the options out of a method's `locals()`."""
        return cls(*map(arguments.__getitem__, cls._fields))

    def open(self, data: Any) -> Ensemble:
        with thread_limit(self.n_threads):
            return Ensemble(
                data, weights=self.weights, sample_axis=self.sample_axis,
                missing_label=self.missing_label,
            )  # fmt: skip
