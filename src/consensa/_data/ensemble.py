"""The Ensemble: m clusterings of n samples, encoded once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from .._checks import is_a
from .block import Block
from .combine import concatenated, pivoted
from .distributed import Distributed
from .factorize import as_missing_label, as_vector, factorize, without_missing
from .forms import taken
from .labellings import is_dask, is_list_of_sets, is_result, labels_and_names, listed
from .missing import main_mark, marked, may_be_signs
from .names import as_names, check_ids, names_of, positions
from .orientation import check_length, check_orientation, checked_axis, cure_for, default_axis
from .reading import Opened, check_not_empty, chosen_columns, column_names, ids_of, read, resolved
from .roles import ID_NAME, check_members, check_not_draws, check_not_long
from .sources import Source
from .stored import is_stored_array, stream_array


class Ensemble:
    """Several clusterings ("members") of the same samples, encoded once for repeated use.

    Parameters
    ----------
    data : array, data frame, list, dict or path
        A 2-D array or data frame of shape (n_samples, n_members), or a list, tuple or dict with
        one clustering a member: a label vector, a result, a dict from sample to label, a list of
        sets, an object with ``.membership``, or an (n_samples, k) matrix whose rows sum to 1.
        Labels are integers, whole floats, strings, booleans or categories. Memory maps, Zarr and
        HDF5 arrays, ``.npy`` and Parquet paths and Dask collections are read block by block.
    id : column name or array of shape (n_samples,), optional
        The column of a table that names the samples, or the names themselves.
    columns : list, optional
        The columns of a table that are members. By default all, and then one that looks like
        ids or a measurement is refused.
    weights : array of shape (n_members,) or mapping, optional
        Finite, not negative and not all zero. A mapping or Series goes by member name.
    sample_axis : {0, 1}, optional
        The axis along which samples run. Required if members outnumber samples.
    missing_label : label, list of labels or None, default -1
        Means "no vote", as NaN, None, null and masked entries always do. The default also covers
        HDBSCAN's -2 and -3, and spares members whose only labels are -1 and 1, unless another
        has -1 as a mark; a list is exact.

    Attributes
    ----------
    n_samples, n_members : int
    weights : ndarray of shape (n_members,)
    member_names : tuple or None
        Column names or dict keys.
    index : pandas.Index, ndarray or None
        The samples' names, where the input has them.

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
    sample_axis: int | None
    weights: np.ndarray
    seats: Mapping[int, np.ndarray]

    def __init__(
        self,
        data: Any,
        *,
        id: Any = None,
        columns: Iterable[Any] | None = None,
        weights: Any = None,
        sample_axis: int | None = None,
        missing_label: Any = -1,
    ) -> None:
        missing_label = as_missing_label(missing_label)
        if isinstance(data, Ensemble):
            if missing_label not in (-1, data.missing_label) or not (id is columns is None):
                raise ValueError(
                    "data is an Ensemble already: give id, columns or missing_label to make it."
                )
            self.__dict__.update(data.__dict__)
        else:
            self.sample_axis, self.missing_label = checked_axis(sample_axis), missing_label
            self._open(resolved(data), id, columns)
            self.weights = np.ones(self.n_members)
        if weights is not None:
            self.weights = checked_weights(weights, self.n_members, self.member_names)

    def _open(self, data: Any, id: Any, columns: Iterable[Any] | None) -> None:
        id_column = id if np.isscalar(id) else None
        opened = self._read(data, chosen_columns(data, id_column, columns))
        self.source = _without_marks(opened.source, self.missing_label, opened.unmarked)
        self.member_names, self.seats = opened.member_names, opened.seats
        is_table = self.member_names is not None and column_names(data) is not None
        if id is None:
            self.index = opened.names()
        elif id_column is not None and is_table and self.sample_axis == 1:
            self.index, self.member_names = opened.names(), tuple(ids_of(data, id).tolist())
        else:
            self.index = as_names(id) if id_column is None else ids_of(data, id)
            check_length(len(self.index), self.n_samples, self.n_members, "id")
            check_ids(self.index)
        if columns is None and self.sample_axis != 1:
            self._check_roles(data, is_table)

    def _check_roles(self, data: Any, is_table: bool) -> None:
        names = self.member_names or ()
        if self.sample_axis is None and not default_axis(data):
            check_not_draws(self.source)
        if is_table and any(isinstance(name, str) for name in names):
            check_members(self)
        elif isinstance(data, Mapping) and self.sample_axis is None:
            # Each entry was put there as a member, so only its name can tell otherwise.
            check_members(self, {name for name in names if not ID_NAME.fullmatch(str(name))})
        elif self.sample_axis is None and not default_axis(data):
            check_not_long(self.source, names or range(self.n_members))

    def _read(self, data: Any, columns: list[Any] | None) -> Opened:
        opened = read(data, self.sample_axis, main_mark(self.missing_label), columns)
        source = opened.source
        check_not_empty(source.n_samples, source.n_members)
        if self.sample_axis is None and source.n_members > source.n_samples:
            check_orientation(source.n_samples, source.n_members, cure_for(data))
        found = source.vocabulary
        if self.missing_label == -1 and may_be_signs(found.names, found.starts, found.n_labels):
            return read(data, self.sample_axis, None, columns)
        return opened

    @classmethod
    def from_long(
        cls,
        table: Any,
        *,
        sample: Any,
        member: Any,
        label: Any,
        weights: Any = None,
        missing_label: Any = -1,
    ) -> Self:
        """Read a table that has one row for each sample and member.

        Parameters
        ----------
        table : data frame, 2-D array, dict of columns or Parquet path
        sample, member, label : column names
            Samples and members come in order of first appearance. An absent row is no vote.
        weights, missing_label
            As for `Ensemble`.

        Returns
        -------
        Ensemble

        Examples
        --------
        >>> rows = {"id": ["a", "b", "b", "c"], "run": [1, 1, 2, 2], "label": [0, 0, 5, 6]}
        >>> cs.Ensemble.from_long(rows, sample="id", member="run", label="label").to_numpy().T
        array([[ 0,  0, -1],
               [-1,  0,  1]], dtype=int32)
        """
        wide = pivoted(resolved(table), sample, member, label)
        return cls(wide, weights=weights, sample_axis=0, missing_label=missing_label)

    @classmethod
    def concat(cls, ensembles: Iterable[Any]) -> Self:
        """Put the members of several ensembles into one, in memory, with their weights.

        Parameters
        ----------
        ensembles : list of Ensemble, or of anything that one takes
            Joined on the union of their sample names, or by position if some have none.

        Returns
        -------
        Ensemble
            A member name that occurs twice gets its ensemble's place in front, as in "1:name".

        Examples
        --------
        >>> first, second = cs.Ensemble([{"a": 0, "b": 0}]), cs.Ensemble([{"c": 1, "b": 2}])
        >>> both = cs.Ensemble.concat([first, second])
        >>> both.index.tolist(), both.shape
        (['a', 'b', 'c'], (3, 2))
        """
        parts = [Ensemble(ensemble) for ensemble in ensembles]
        if not parts:
            raise ValueError("ensembles is empty.")
        weights = np.concatenate([part.weights for part in parts])
        # Each part has lost its own marks already, and they may be labels in another.
        whole = cls(concatenated(parts), weights=weights, sample_axis=0, missing_label=None)
        whole.missing_label = parts[0].missing_label
        return whole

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


def _without_marks(source: Source, missing_label: Any, unmarked: Sequence[int] = ()) -> Source:
    """Only a whole member shows which of its labels are marks, so blocks cannot drop them all."""
    dropped = marked(source.vocabulary.names, source.vocabulary.starts, missing_label)
    if dropped is None:
        return source
    return source.without(dropped & ~np.isin(source.vocabulary.owners, unmarked))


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
    vector, own = labels_and_names(labels := listed(labels), what)
    if index is not None and is_dask(labels):
        own = names_of(labels)
    elif index is None and n_samples is not None and is_list_of_sets(labels):
        # Sets have no order, so against samples without names they must hold row numbers.
        if own.dtype == object or own.min(initial=0) < 0 or own.max(initial=0) >= n_samples:
            raise ValueError(f"{what} holds sets of names, but the other input has no names.")
        index = np.arange(n_samples)
    if missing_label is not None and (is_result(labels) or is_list_of_sets(labels)):
        missing_label = (-1,)
    places = positions(own, index, what)
    numbers, names = _numbered(vector, missing_label, what)
    if places is not None:
        numbers, kept = factorize(taken(np.asarray(numbers), places), -1, what)
        names = names[kept]
    if n_samples is not None:
        check_length(len(numbers), n_samples, None, what)
    return numbers, names


def _numbered(vector: Any, missing_label: Any, what: str) -> tuple[Any, np.ndarray]:
    if not is_deferred(vector):
        return without_missing(*factorize(as_vector(vector, what), None, what), missing_label)
    source = _without_marks(vector_source(vector, None, what), missing_label)
    numbers = source.collect(partial(Block.member_labels, member=0), np.int32)
    return numbers, source.vocabulary.names


def checked_weights(weights: Any, n_members: int, names: tuple[Any, ...] | None) -> np.ndarray:
    by_name = (
        is_a(weights, "pandas", "Series") and names is not None and set(names) & set(weights.index)
    )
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
