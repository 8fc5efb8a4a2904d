"""The Ensemble: m clusterings of n samples, encoded once."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from .block import Block
from .distributed import Distributed
from .encode import encode
from .factorize import as_missing_label, as_vector, factorize, without_missing
from .forms import as_table, check_two_dimensions, is_series
from .labellings import is_dask, is_list_of_sets, labels_and_names
from .missing import is_missing
from .names import names_of, positions
from .orientation import check_length, check_orientation, checked_axis, cure_for
from .orientation import default_axis as default_axis
from .sources import Resident, Source
from .stored import is_parquet, is_stored_array, open_path, stream_array, stream_parquet
from .vocabulary import Vocabulary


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
            self.sample_axis = checked_axis(sample_axis)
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
        if self.sample_axis is None:
            check_orientation(n, m, cure_for(data))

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
    """Number a labelling in any form, on the samples that `index` names, or else by position.

    Return an int32 number a sample, -1 where it has no label, and each number's label.
    """
    vector, own = labels_and_names(labels, what)
    if index is not None and is_dask(labels):
        own = names_of(labels)
    elif index is None and n_samples is not None and is_list_of_sets(labels):
        # Sets have no order, so against samples without names they must hold row numbers.
        if own.dtype == object or own.min(initial=0) < 0 or own.max(initial=0) >= n_samples:
            raise ValueError(f"{what} holds sets of names, but the other input has no names.")
        index = np.arange(n_samples)
    places = positions(own, index, what)
    numbers, names = _numbered(vector, missing_label, what)
    if places is not None:
        numbers, kept = factorize(np.append(numbers, np.int32(-1))[places], -1, what)
        names = names[kept]
    if n_samples is not None:
        check_length(len(numbers), n_samples, None, what)
    return numbers, names


def _numbered(vector: Any, missing_label: Any, what: str) -> tuple[Any, np.ndarray]:
    if not is_deferred(vector):
        return without_missing(*factorize(as_vector(vector, what), None, what), missing_label)
    source = vector_source(vector, None, what)
    vocabulary = source.vocabulary
    if not (kept := ~is_missing(vocabulary.names, missing_label)).all():
        starts = np.array([0, kept.sum()])
        source = source.view(
            None, Vocabulary(starts, vocabulary.names[kept], vocabulary.first_rows[kept])
        )
    numbers = source.collect(partial(Block.member_labels, member=0), np.int32)
    return numbers, source.vocabulary.names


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
