"""Every form of features, as a matrix of samples by features."""

from typing import Any

import numpy as np

from .._checks import is_a
from .names import names_of


def is_anndata(value: object) -> bool:
    return is_a(value, "anndata", "AnnData")


def is_sparse(value: object) -> bool:
    return hasattr(value, "tocsr")


def dense(X: Any) -> np.ndarray:
    return X.toarray() if is_sparse(X) else X


def default_representation(adata: Any) -> str:
    return "X_pca" if "X_pca" in adata.obsm else "X"


def as_features(X: Any, representation: str | None = None, what: str = "X") -> Any:
    """Return an array, a CSR matrix or a frame.

    Of an AnnData, `representation` is "X" or a key of `obsm` or `layers`; by default "X_pca" if it
    has that, and else "X".
    """
    if is_anndata(X):
        X = _representation(X, representation)
    elif representation is not None:
        raise TypeError("representation goes only with an AnnData.")
    X = X.tocsr() if is_sparse(X) else X if hasattr(X, "iloc") else np.asarray(X)
    if len(X.shape) != 2 or 0 in X.shape:
        raise ValueError(f"{what} must be 2-D, samples by features, but has shape {X.shape}.")
    return X


def _representation(adata: Any, key: str | None) -> Any:
    key = key or default_representation(adata)
    matrix = adata.X if key == "X" else adata.obsm.get(key, adata.layers.get(key))
    if matrix is None:
        held = [*["X"] * (adata.X is not None), *adata.obsm, *adata.layers]
        raise ValueError(f"The AnnData has no representation {key!r}; it has {held}.")
    return matrix.to_memory() if hasattr(matrix, "to_memory") else matrix


def row_names(X: Any) -> Any:
    """The samples' names, of a pandas frame or an AnnData; a list of rows has none."""
    return names_of(X) if is_anndata(X) or hasattr(X, "iloc") else None


def take(X: Any, places: np.ndarray, axis: int = 0) -> Any:
    table = getattr(X, "iloc", X)
    return table[:, places] if axis else table[places]


def as_numbers(X: Any, what: str = "X") -> Any:
    """Return features as a finite, numeric array or CSR matrix, without a copy if they are one."""
    columns = getattr(X, "columns", None)
    try:
        X = X if is_sparse(X) else np.asarray(X)
        X = X if X.dtype.kind in "biuf" else X.astype(np.float64, casting=_casting(X))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must hold only real numbers ({error}).") from None
    values = X.data if is_sparse(X) else X
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        bad = ~np.isfinite(values)
        place = int(X.indices[bad].min() if is_sparse(X) else bad.any(axis=0).argmax())
        name = place if columns is None else list(columns)[place]
        raise ValueError(f"{what} has NaN or infinity in column {name!r}.")
    return X


def _casting(X: Any) -> Any:
    return "unsafe" if X.dtype == object else "safe"
