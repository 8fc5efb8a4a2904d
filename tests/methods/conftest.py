import pytest
from sklearn.cluster import KMeans

from consensa._solvers import spectral


@pytest.fixture
def thorough_kmeans(monkeypatch):
    """On noisy eigenvectors, ten starts may end in another optimum, and hide what is tested."""

    def kmeans(points, weights, k, _):
        return KMeans(k, n_init=100, random_state=0).fit_predict(points, sample_weight=weights)

    monkeypatch.setattr(spectral, "kmeans", kmeans)
