"""Scores by member that know the members' names."""

from typing import Any

import numpy as np

_FROM_PANDAS = {"index", "columns", "loc", "idxmax", "idxmin", "sort_values", "to_dict", "items"}


class MemberScores(np.ndarray):
    """An array of shape (n_members,) or (n_members, n_members) that also takes names as indices.

    Integers are positions, as in any array, and what is computed from it is a plain array. With
    pandas it has ``index``, ``columns``, ``loc``, ``idxmax``, ``idxmin``, ``sort_values``,
    ``items`` and ``to_dict``.

    Attributes
    ----------
    names : tuple

    Examples
    --------
    >>> scores = cs.metrics.member_agreement([0, 0, 1], {"a": [0, 0, 1], "b": [0, 1, 1]})
    >>> float(scores["b"]), float(scores[1])
    (-0.5, -0.5)
    """

    # Views, copies and transposes may lie in another order, so they inherit no names.
    names: tuple[Any, ...] | None = None

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        return np.asarray(self)[tuple(map(self._place, keys))]

    def _place(self, key: Any) -> Any:
        if isinstance(key, list):
            return [self._place(item) for item in key]
        if not isinstance(key, str):
            return key
        if self.names is None or key not in self.names:
            raise KeyError(key)
        return self.names.index(key)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array if array is self else np.asarray(array)[()]

    def __getattr__(self, name: str) -> Any:
        if name not in _FROM_PANDAS or self.names is None:
            raise AttributeError(f"'MemberScores' object has no attribute {name!r}")
        try:
            return getattr(self.to_pandas(), name)
        except ImportError as error:
            raise AttributeError(f"{name} needs pandas.") from error

    def __reduce__(self) -> Any:
        return by_member, (np.asarray(self), self.names)

    def __repr__(self) -> str:
        plain = repr(np.asarray(self))
        return plain if self.names is None else f"MemberScores({plain}, names={self.names})"

    def round(self, decimals: Any = 0, out: Any = None) -> Any:
        return by_member(np.asarray(self).round(decimals, out), self.names)

    def sort(self, *args: Any, **options: Any) -> None:
        self.names = None
        super().sort(*args, **options)

    def to_pandas(self) -> Any:
        """Return a Series, or a DataFrame for members by members."""
        import pandas as pd

        values, names = np.asarray(self), self.names and list(self.names)
        return pd.Series(values, names) if self.ndim == 1 else pd.DataFrame(values, names, names)


def by_member(scores: np.ndarray, names: tuple[Any, ...] | None) -> np.ndarray:
    if names is None:
        return scores
    named = scores.view(MemberScores)
    named.names = names
    return named
