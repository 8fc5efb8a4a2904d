"""The Ensemble: m clusterings of n samples, encoded once."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from .block import Block
from .distributed import Distributed, is_dask
from .encode import encode
from .factorize import as_missing_label, as_vector, factorize
from .forms import as_table, check_two_dimensions, is_series, on_index
from .sources import Resident, Source
from .stored import is_parquet, is_stored_array, open_path, stream_array, stream_parquet


class Ensemble:
    """Several clusterings ("members") of the same samples, encoded once for repeated use.

    Parameters
    ----------
    data : array, data frame, list, dict or path
        A 2-D array or data frame of shape (n_samples, n_members), or a list, tuple or dict with
        one label vector a member. Labels are integers, whole floats, strings, booleans or
        categories. Memory maps, Zarr and HDF5 arrays, ``.npy`` and ``.parquet`` paths and Dask
        collections are read block by block.
    weights : array of shape (n_members,) or mapping, optional
        Finite, not negative and not all zero. A mapping or Series goes by member name.
    sample_axis : {0, 1}, optional
        The axis along which samples run. Required if members outnumber samples.
    missing_label : label or None, default -1
        Means "no vote", as NaN, None, null and masked entries always do.

    Attributes
    ----------
    n_samples, n_members : int
    weights : ndarray of shape (n_members,)
    member_names : tuple or None
        Column names or dict keys.
    index : pandas.Index or None
        The samples' names, for pandas input.

    Examples
    --------
    >>> ensemble = cs.Ensemble({"a": [0, 0, 1, 1], "b": ["x", "x", "y", None]})
    >>> ensemble
    Ensemble(4 samples, 2 members, 2 clusters each)
    >>> ensemble.to_numpy()[:, 1]
    array([ 0,  0,  1, -1], dtype=int32)
    """

    source: Source
    member_names: tuple[Any, ...] | None
    index: Any
    missing_label: Any
    weights: np.ndarray

    def __init__(
        self,
        data: Any,
        *,
        weights: Any = None,
        sample_axis: int | None = None,
        missing_label: Any = -1,
    ) -> None:
        if isinstance(data, Ensemble):
            if missing_label not in (-1, data.missing_label):
                raise ValueError("data is already an Ensemble: give missing_label when making it.")
            self.__dict__.update(data.__dict__)
        else:
            if not (sample_axis is None or (np.ndim(sample_axis) == 0 and sample_axis in (0, 1))):
                raise ValueError(f"sample_axis must be 0, 1 or None, not {sample_axis!r}.")
            self.sample_axis = None if sample_axis is None else int(sample_axis)
            self.missing_label = as_missing_label(missing_label)
            self.member_names = self.index = None
            self._open(open_path(data) if isinstance(data, str | os.PathLike) else data)
            self.weights = np.ones(self.n_members)
        if weights is not None:
            self.weights = checked_weights(weights, self.n_members, self.member_names)

    def _open(self, data: Any) -> None:
        if is_dask(data):
            check_two_dimensions(data.shape)
            source = Distributed(data, self.sample_axis, self.missing_label)
            self.source, self.member_names = source, source.member_names
        elif is_stored_array(data):
            check_two_dimensions(data.shape)
            self.source = stream_array(data, self.sample_axis, self.missing_label)
        elif is_parquet(data):
            if self.sample_axis:
                raise ValueError("sample_axis must be 0 for Parquet.")
            self.source, self.member_names = stream_parquet(data, self.missing_label)
        else:
            table = as_table(data, self.sample_axis)
            self._check_shape(table.n_samples, table.n_members, data)
            self.member_names, self.index = table.member_names, table.index
            self.source = Resident(encode(table, self.missing_label))
        self._check_shape(self.n_samples, self.n_members, data)

    def _check_shape(self, n: int, m: int, data: Any) -> None:
        if m == 0 or n == 0:
            raise ValueError(f"data is empty: it has {n} samples and {m} members.")
        if m > n and self.sample_axis is None:
            axis = default_axis(data)
            raise ValueError(
                f"data reads as {n} samples and {m} members, which looks the wrong way round. "
                f"Pass sample_axis={1 - axis} for {m} samples, or sample_axis={axis} to confirm."
            )

    @property
    def n_samples(self) -> int:
        return self.source.n_samples

    @property
    def n_members(self) -> int:
        return self.source.n_members

    @property
    def shape(self) -> tuple[int, int]:
        """(n_samples, n_members)."""
        return self.n_samples, self.n_members

    @property
    def n_clusters(self) -> np.ndarray:
        """The number of clusters of each member, of shape (n_members,)."""
        return self.source.vocabulary.n_labels.copy()

    def to_numpy(self) -> np.ndarray:
        """Return the labels as an (n_samples, n_members) array of 0, 1, ..., and -1 if missing."""
        return np.asarray(self.source.collect(_numbers, np.int32, self.n_members))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.to_numpy(), dtype)

    def member(self, place: int) -> np.ndarray:
        """Return one column of `to_numpy`, of shape (n_samples,)."""
        labels = partial(Block.member_labels, member=range(self.n_members)[place])
        return np.asarray(self.source.collect(labels, np.int32))

    def __repr__(self) -> str:
        fewest, most = self.n_clusters.min(), self.n_clusters.max()
        clusters = f"{most}" if fewest == most else f"{fewest} to {most}"
        return (
            f"Ensemble({self.n_samples:,} samples, {self.n_members:,} members, "
            f"{clusters} clusters each)"
        )


def _numbers(block: Block) -> np.ndarray:
    return block.ranks().astype(np.int32) - 1


def default_axis(data: Any) -> int:
    return int(isinstance(data, list | tuple | Mapping))


def is_deferred(labels: Any) -> bool:
    return is_dask(labels) or is_stored_array(labels)


def vector_source(labels: Any, missing_label: Any, what: str) -> Source:
    """Open a stored or distributed label vector as an ensemble of one."""
    if len(labels.shape) != 1:
        raise ValueError(f"{what} must be 1D, one label a sample, but has shape {labels.shape}.")
    if is_dask(labels):
        return Distributed(labels, 0, missing_label)
    return stream_array(labels, 0, missing_label)


def numbered_labels(
    labels: Any, n_samples: int | None, index: Any, missing_label: Any, what: str
) -> tuple[Any, np.ndarray]:
    """Number one more labelling of an ensemble's samples; return the numbers and their names."""
    if is_deferred(labels):
        source = vector_source(labels, missing_label, what)
        numbers = source.collect(partial(Block.member_labels, member=0), np.int32)
        names = source.vocabulary.names
    else:
        vector = as_vector(on_index(labels, index, what), what)
        numbers, names = factorize(vector, missing_label, what)
    if n_samples not in (None, len(numbers)):
        raise ValueError(f"{what} has {len(numbers)} labels, but there are {n_samples} samples.")
    return numbers, names


def checked_weights(weights: Any, n_members: int, names: tuple[Any, ...] | None) -> np.ndarray:
    by_name = is_series(weights) and names is not None and set(names) & set(weights.index)
    if by_name or isinstance(weights, Mapping):
        keys = range(n_members) if names is None else names
        if absent := [key for key in keys if key not in weights]:
            raise ValueError(f"weights has no entry for member {absent[0]!r}.")
        weights = [weights[key] for key in keys]
    try:
        checked = np.array(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"weights must be numbers, one a member ({error}).") from error
    if checked.shape != (n_members,):
        raise ValueError(f"weights must have shape ({n_members},), not {checked.shape}.")
    if not np.isfinite(checked).all() or (checked < 0).any() or not checked.any():
        raise ValueError("weights must be finite, not negative, and not all zero.")
    return checked
