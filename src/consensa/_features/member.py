"""One run of a clusterer, which may be an estimator or a function."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._data.ensemble import numbered_labels
from .._data.matrices import is_sparse, take


@dataclass(frozen=True)
class Member:
    """One run, on some rows and columns; None means all."""

    clusterer: Any
    k: int | None
    seed: int
    rows: np.ndarray | None = None
    columns: np.ndarray | None = None
    pairwise: bool = False

    def fit(self, X: Any) -> tuple[np.ndarray, "Member"]:
        """Return the labels, -1 for none, and the member with its fitted model, if it has one."""
        labels, model = self._labels(self._part(X))
        n = X.shape[0] if self.rows is None else len(self.rows)
        if (
            model is not None
            and getattr(labels, "shape", None) == (n,)
            and labels.dtype.kind == "i"
        ):
            labels = np.maximum(labels, -1)
        else:
            labels, model = numbered_labels(labels, n, None, -1, "The clusterer's result")[0], None
        if self.rows is not None:
            labels, own = np.full(X.shape[0], -1, labels.dtype), labels
            labels[self.rows] = own
        return labels, replace(self, clusterer=model)

    @property
    def can_predict(self) -> bool:
        return hasattr(self.clusterer, "predict") and not self.pairwise

    def predict(self, X: Any) -> np.ndarray:
        return self.clusterer.predict(X if self.columns is None else take(X, self.columns, 1))

    def _part(self, X: Any) -> Any:
        if self.rows is not None:
            X = take(X, self.rows)
            X = take(X, self.rows, 1) if self.pairwise else X
        return X if self.columns is None else take(X, self.columns, 1)

    def _labels(self, X: Any) -> tuple[Any, Any]:
        seeds = ("random_state",) if is_estimator(self.clusterer) else ("random_state", "seed")
        names = _parameters(self.clusterer)
        arguments = {name: self.seed for name in names if name.rpartition("__")[2] in seeds}
        if self.k is not None and (name := k_parameter(self.clusterer)):
            arguments[name] = self.k
        if not is_estimator(self.clusterer):
            return self.clusterer(X, **arguments), None
        from sklearn.base import clone

        model = clone(self.clusterer, safe=False)
        if hasattr(model, "get_params"):
            model.set_params(**arguments)
        else:
            vars(model).update(arguments)
        if hasattr(model, "fit_predict"):
            return model.fit_predict(X), model
        model.fit(X)
        return model.labels_ if hasattr(model, "labels_") else model.predict(X), model


def is_estimator(clusterer: Any) -> bool:
    return hasattr(clusterer, "fit") or hasattr(clusterer, "fit_predict")


def _parameters(clusterer: Any) -> Any:
    if not is_estimator(clusterer):
        return inspect.signature(clusterer).parameters
    return clusterer.get_params() if hasattr(clusterer, "get_params") else vars(clusterer)


def k_parameter(clusterer: Any) -> str | None:
    """The parameter that sets the number of clusters; of a pipeline, only its last step's."""
    prefix = f"{clusterer.steps[-1][0]}__" if hasattr(clusterer, "steps") else ""
    counts = ("n_clusters", "n_components" if is_estimator(clusterer) else "k")
    names = _parameters(clusterer)
    return next((prefix + count for count in counts if prefix + count in names), None)


def is_pairwise(clusterer: Any) -> bool:
    """Whether it is set to take a matrix of distances or affinities, samples by samples."""
    if isinstance(clusterer, list | tuple):
        return any(map(is_pairwise, clusterer))
    first = clusterer.steps[0][1] if hasattr(clusterer, "steps") else clusterer
    settings = (getattr(first, name, None) for name in ("metric", "affinity", "kernel"))
    return any(isinstance(value, str) and value.startswith("precomputed") for value in settings)


def is_symmetric(X: Any) -> bool:
    """No table of features is, so a function that is given such a matrix takes it as pairwise."""
    if (
        X.shape[0] != X.shape[1]
        or (X := X if is_sparse(X) else np.asarray(X)).dtype.kind not in "biuf"
    ):
        return False
    X = X.astype(np.float64, copy=False)
    return bool(abs(X - X.T).max() <= 1e-6 * abs(X).max())
