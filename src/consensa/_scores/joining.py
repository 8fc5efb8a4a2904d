"""Put what a score is given on the same samples: by name where both sides have names."""

import warnings
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from .._checks import is_a
from .._data.ensemble import is_deferred, numbered_labels
from .._data.factorize import FractionalLabels, as_vector, factorize, name_array
from .._data.labellings import is_dask, is_list_of_sets, is_result, labels_and_names, listed
from .._data.matrices import as_features, is_anndata, is_sparse, take
from .._data.names import names_of, positions, rows_by_name


class Joined(NamedTuple):
    """Two label vectors, and the names of their samples or None."""

    a: Any
    b: Any
    names: Any


def joined(a: Any, b: Any, what: tuple[str, str], shared_only: bool = False) -> Joined:
    """Put `b` on the samples of `a`, unlabelled where it lacks one; or both on those they share."""
    a, b = listed(a), listed(b)
    (x, names), (y, others) = _vector(a, b, what[0]), _vector(b, a, what[1])
    if others is None and is_list_of_sets(a):
        return Joined(_by_row(a, len(y), what[0]), y, None)
    if names is None and is_list_of_sets(b):
        return Joined(x, _by_row(b, len(x), what[1]), None)
    if (places := positions(others, names, what[1])) is None:
        return Joined(x, y, others if names is None else names)
    if shared_only and len(shared := np.flatnonzero(places >= 0)) < max(len(names), len(others)):
        warnings.warn(
            f"Scoring the {len(shared):,} samples that both sides name, of {len(names):,} in "
            f"{what[0]} and {len(others):,} in {what[1]}.",
            stacklevel=4,
        )
        return Joined(_at(x, shared, what[0]), _at(y, places[shared], what[1]), names[shared])
    return Joined(x, _at(y, places, what[1]), names)


def joined_as_in_scikit_learn(a: Any, b: Any, what: tuple[str, str]) -> Joined:
    if is_a(a, "pandas", "Series") and is_a(b, "pandas", "Series"):
        return Joined(as_vector(a, what[0]), as_vector(b, what[1]), None)
    return joined(_unnamed(a), _unnamed(b), what, shared_only=True)


def _unnamed(labels: Any) -> Any:
    """Text names put None for -1, which scikit-learn refuses; but names must change no score."""
    if not is_result(labels) or getattr(labels.labels, "dtype", None) != np.dtype(object):
        return labels
    numbers, _ = factorize(labels.labels, None, "labels")
    return SimpleNamespace(labels=numbers, index=labels.index)


def _vector(labels: Any, other: Any, what: str) -> tuple[Any, Any]:
    vector, names = labels_and_names(labels, what)
    # Dask's names are costly, and of no use against a side without any.
    if is_dask(labels) and (is_dask(other) or names_of(other) is not None):
        names = names_of(labels)
    return vector if is_deferred(vector) else as_vector(vector, what), names


def _by_row(sets: Any, n_samples: int, what: str) -> np.ndarray:
    return np.ma.masked_less(numbered_labels(sets, n_samples, None, None, what)[0], 0)


def _at(vector: Any, places: np.ndarray, what: str) -> np.ndarray:
    """The labels at some places; masked at -1."""
    numbers, names = numbered_labels(vector, None, None, None, what)
    numbers = np.append(numbers, -1)[places]
    labels = np.append(names, 0)[numbers]
    return labels if numbers.min() >= 0 else np.ma.masked_array(labels, numbers < 0)


def sample_weights(sample_weight: Any, n_samples: int, names: Any) -> np.ndarray:
    """Whole weights come back as int64, so that their sums are exact."""
    values, own = labels_and_names(sample_weight, "sample_weight")
    try:
        weights = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"sample_weight must be numbers, one a sample ({error}).") from error
    weights = rows_by_name(weights, names, "sample_weight", own)
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight must have shape ({n_samples},), not {weights.shape}.")
    # The adjusted Rand index takes the fourth power of the total.
    if not (weights >= 0).all() or not 1e-60 < (total := weights.sum()) < 1e60:
        raise ValueError("sample_weight must be finite and not negative, and sum to 1e-60 to 1e60.")
    return (
        weights.astype(np.int64)
        if total < 2**53 and (weights == weights.round()).all()
        else weights
    )


def sorted_numbers(labels: Any, what: str) -> tuple[np.ndarray, np.ndarray]:
    labels = np.asarray(labels)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"Input {what} contains NaN or infinity.") from None
    names, numbers = np.unique(labels, return_inverse=True)
    return numbers.reshape(labels.shape), name_array(names.tolist())


def labelled_rows(X: Any, labels: Any) -> tuple[Any, np.ndarray, np.ndarray | None]:
    """Return features as a matrix, each row's label as a number, and the rows kept if not all.

    Rows are left out only where the labelling names a part of them, and nothing else.
    """
    labels = _unnamed(listed(labels))
    names = names_of(X) if is_anndata(X) or hasattr(X, "iloc") else None
    if not is_deferred(X) or hasattr(X, "columns"):
        X = as_features(X)
        X = X if is_sparse(X) else np.asarray(X)
    if len(X.shape) != 2 or 0 in X.shape or X.dtype.kind == "c":
        raise ValueError(f"X must be a real 2D array of samples, not of shape {X.shape}.")
    kept = None
    if names is not None and (own := names_of(labels)) is not None and len(own) < len(names):
        kept = np.sort(rows_by_name(np.arange(len(names)), own, "X", names))
        X, names = take(X, kept), names[kept]
    try:
        numbers, _ = numbered_labels(labels, X.shape[0], names, None, "labels")
    except FractionalLabels:
        numbers, _ = sorted_numbers(labels_and_names(labels, "labels")[0], "labels")
        numbers, _ = numbered_labels(numbers, X.shape[0], None, None, "labels")
        numbers = rows_by_name(numbers, names, "labels", names_of(labels))
    if (numbers := np.asarray(numbers)).min() < 0:
        raise ValueError("Input labels contains NaN or None, or lacks a name in the index of X.")
    return X, numbers, kept


def check_cluster_count(k: int, n_samples: int) -> None:
    if not 1 < k < n_samples:
        raise ValueError(
            f"Number of labels is {k}. Valid values are 2 to n_samples - 1 (inclusive)."
        )
