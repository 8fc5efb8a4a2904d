"""A model that labels features by their nearest prototype, and its file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data import distances
from .._data.matrices import as_features, as_numbers, is_anndata, take
from .._files import FilePath
from .._formats import expect
from .._threads import chunks
from .archive import checked_array, open_archive, restored, storable, write_archive

FORMAT, VERSION = "consensa feature model", 1


@dataclass(frozen=True, eq=False, repr=False)
class FeatureModel:
    """Labels new samples from their features. `KSelection.save` writes one, and `load` reads it.

    Attributes
    ----------
    prototypes : ndarray of shape (n_prototypes, n_features)
        The clusters' centres, or else the fitted samples.
    clusters : ndarray of shape (n_prototypes,)
    distance : str
    feature_names : tuple or None
    representation : str or None
    """

    prototypes: np.ndarray
    clusters: np.ndarray
    distance: str
    feature_names: tuple[Any, ...] | None = None
    representation: str | None = None

    @property
    def n_clusters(self) -> int:
        return int(self.clusters.max()) + 1

    def predict(self, X: Any) -> np.ndarray:
        """Label new samples.

        Parameters
        ----------
        X : array, sparse matrix, data frame or AnnData of shape (n_samples, n_features)
            Features are matched by name if they have names, and had them in the fit.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        representation = self.representation if is_anndata(X) else None
        names, X = feature_names(X, representation), as_features(X, representation)
        if names and self.feature_names and names != self.feature_names:
            X = take(X, _places(names, self.feature_names), 1)
        X = as_numbers(X)
        if X.shape[1] != self.prototypes.shape[1]:
            raise ValueError(
                f"X has {X.shape[1]} features, but the model has {self.prototypes.shape[1]}."
            )
        work = 30 * (len(self.prototypes) + X.shape[1])
        found = [self.remoteness(X[part]).argmin(axis=1) for part in chunks(X.shape[0], work)]
        return self.clusters[np.concatenate(found)]

    def remoteness(self, X: Any) -> np.ndarray:
        """(samples, prototypes): each row is in the order of its distances."""
        if self.distance not in distances.WITH_COORDINATES:
            return distances.between(X, self.prototypes, self.distance)
        origin = self.prototypes[0]
        shifted = self.prototypes - origin
        points = distances.dense(distances.coordinates(X, self.distance)) - origin
        return np.square(shifted).sum(axis=1) - 2 * points @ shifted.T

    def save(self, path: FilePath) -> None:
        """Write the model, atomically; `load` reads it."""
        header = {
            "format": FORMAT,
            "version": VERSION,
            "distance": self.distance,
            "feature_names": storable(self.feature_names),
            "representation": self.representation,
        }
        write_archive(path, header, {"prototypes": self.prototypes, "clusters": self.clusters})

    @classmethod
    def read(cls, path: FilePath) -> "FeatureModel":
        with open_archive(path, FORMAT, VERSION) as (header, arrays):
            least = np.finfo(float).min
            prototypes = checked_array(arrays, "prototypes", np.float64, None, None, low=least)
            clusters = checked_array(arrays, "clusters", np.int32, len(prototypes))
            names, representation = restored(header["feature_names"]), header["representation"]
            expect(header["distance"] in distances.NAMES, "distance")
            expect(names is None or len(names) == prototypes.shape[1], "feature_names")
            expect(isinstance(representation, str | None), "representation")
            return cls(prototypes, clusters, header["distance"], names, representation)

    def __repr__(self) -> str:
        return (
            f"FeatureModel(n_clusters={self.n_clusters}, n_features={self.prototypes.shape[1]}, "
            f"distance={self.distance!r})"
        )


def feature_names(X: Any, representation: str | None) -> tuple[Any, ...] | None:
    if is_anndata(X):
        if representation not in X.obsm:
            return tuple(X.var_names)
        X = X.obsm[representation]
    names = getattr(X, "column_names", getattr(X, "columns", None))
    return None if names is None else tuple(names)


def _places(names: tuple[Any, ...], wanted: tuple[Any, ...]) -> np.ndarray:
    places = {name: place for place, name in enumerate(names)}
    if len(places) < len(names) or len(set(wanted)) < len(wanted):
        raise ValueError("Some features share a name, so X must have the fitted ones, in order.")
    if absent := [name for name in wanted if name not in places]:
        raise ValueError(f"X lacks {len(absent)} of the fitted features, such as {absent[0]!r}.")
    return np.array([places[name] for name in wanted])
