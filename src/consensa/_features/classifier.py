"""Turn the labels of features into a model for new samples."""

from typing import Any

import numpy as np

from .. import _tuning
from .._data.distances import WITH_COORDINATES, coordinates, dense
from .._data.matrices import as_numbers
from .._model.prototypes import FeatureModel
from .members import is_pairwise
from .resampling import Resampling


def classifier(X: Any, labels: np.ndarray, resampling: Resampling) -> FeatureModel | None:
    """The nearest centre, or else the nearest sample; None if neither stands for the clusterer."""
    distance, needed = resampling.distance, _tuning.RULE_REPRODUCES
    if not resampling.is_named:
        try:
            X = as_numbers(X)
        except ValueError:
            return None
        if is_pairwise(resampling.clusterer):
            return None
    labelled = np.flatnonzero(labels >= 0)
    X, labels = X if len(labelled) == len(labels) else X[labelled], labels[labelled]
    points = coordinates(X, distance) if distance in WITH_COORDINATES else X
    tried = np.arange(len(labels))[:: 1 + len(labels) // _tuning.TESTED_SAMPLES]
    if distance in WITH_COORDINATES:
        clusters = np.arange(labels.max() + 1, dtype=np.int32)
        centres = np.array([np.ravel(points[labels == c].mean(0, np.float64)) for c in clusters])
        model = FeatureModel(centres, clusters, distance)
        if resampling.clusterer == "kmeans":
            return model
        if (model.predict(X[tried]) == labels[tried]).mean() >= needed:
            return model
    model = FeatureModel(dense(points).copy(), labels.astype(np.int32), distance)
    if resampling.is_named:
        return model
    # An estimator may scale or select the features, and so have other neighbours.
    others = model.remoteness(X[tried])
    others[np.arange(len(tried)), tried] = np.inf
    return model if (labels[others.argmin(axis=1)] == labels[tried]).mean() >= needed else None
