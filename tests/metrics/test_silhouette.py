import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics as theirs

from consensa import _tuning, metrics
from consensa._threads import thread_limit


def by_definition(distances, labels):
    np.fill_diagonal(distances, 0)
    inside = labels[:, None] == np.unique(labels)
    sums, sizes = distances @ inside, inside.sum(axis=0)
    others = inside @ sizes - 1
    a = sums[inside] / np.maximum(others, 1)
    b = np.where(inside, np.inf, sums / sizes).min(axis=1)
    return (b - a) / np.maximum(np.maximum(a, b), 1e-300) * (others > 0)


def blobs(sizes, d, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    return rng.normal(size=(len(sizes), d))[labels] + rng.normal(size=(len(labels), d)), labels


@pytest.mark.kernel
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine"])
@pytest.mark.parametrize(
    ("sizes", "d"),
    [([2, 1], 2), ([3, 600, 1, 40, 1100, 7], 5), ([1, 2, 3] * 100, 16), ([64, 65, 30, 130], 600)],
)
def test_the_definition_on_any_threads(metric, sizes, d):
    X, labels = blobs(sizes, d)
    found = metrics.silhouette_samples(X, labels, metric=metric)
    assert np.allclose(found, by_definition(cdist(X, X, metric), labels), rtol=0, atol=1e-10)
    with thread_limit(1):
        assert (metrics.silhouette_samples(X, labels, metric=metric) == found).all()


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_array])
def test_no_digits_are_lost(metric, form, monkeypatch):
    monkeypatch.setattr(_tuning, "DENSE_ENOUGH", 0)
    X, labels = blobs([40] * 4, 6)
    near_duplicates = X * 1e-7 + 10 * (labels[:, None] // 2)
    duplicates = 0 * X + 0.1 + (labels[:, None] // 2)
    for hard in (X + 1e8, near_duplicates, duplicates, (X + 1e4).astype("f4")):
        expected = by_definition(cdist(hard, hard, metric), labels)
        found = metrics.silhouette_samples(form(hard), labels, metric=metric)
        assert np.allclose(found, expected, rtol=0, atol=1e-6)
    for scale in (1e-200, 1e200):
        found = metrics.silhouette_score(form(X * scale), labels, metric=metric)
        assert found == pytest.approx(metrics.silhouette_score(X, labels, metric=metric))


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
def test_wide_sparse_features_with_empty_rows(metric):
    rng = np.random.default_rng(0)
    X, labels = rng.random((200, 300)) * (rng.random((200, 300)) < 0.01), rng.integers(5, size=200)
    X[labels == 2] = 0
    expected = theirs.silhouette_samples(X, labels, metric=metric)
    for form in (X, sparse.csr_matrix(X), sparse.coo_array(X)):
        assert np.allclose(metrics.silhouette_samples(form, labels, metric=metric), expected)


@pytest.mark.filterwarnings("ignore:Data was converted")
@pytest.mark.parametrize(
    "options",
    [
        *({"metric": name} for name in ("l1", "l2", "chebyshev", "correlation", "seuclidean")),
        *({"metric": name} for name in ("mahalanobis", "jaccard", "russellrao", "nan_euclidean")),
        {"metric": "minkowski", "p": 3},
        {"metric": lambda u, v, power: (abs(u - v) ** power).sum(), "power": 0.5},
        {"squared": True, "n_jobs": 1},
        {"sample_size": 30, "random_state": 3},
    ],
)
def test_other_metrics_and_samples_equal_scikit_learn(options):
    X, labels = blobs([20, 30, 10], 4)
    X[:, 1:][X[:, 1:] < -1] = 0
    expected = theirs.silhouette_score(X, labels, **options)
    assert metrics.silhouette_score(X, labels, **options) == pytest.approx(expected)


@pytest.mark.parametrize("form", [np.asarray, sparse.lil_matrix, sparse.csc_array])
def test_precomputed_distances_in_several_blocks(form):
    X, labels = blobs([600, 500], 3)
    for options in ({}, {"sample_size": 99, "random_state": 0}):
        found = metrics.silhouette_score(
            form(cdist(X, X, "cityblock")), labels, metric="precomputed", **options
        )
        assert found == pytest.approx(metrics.silhouette_score(X, labels, metric="l1", **options))


@pytest.mark.parametrize(
    ("X", "labels", "metric", "message"),
    [
        ([[0], [1], [2]], [0, 1, 2], "euclidean", "Number of labels is 3"),
        ([[0], [1], [2]], [0, 0], "euclidean", "2 labels"),
        ([[0], [np.nan], [2]], [0, 0, 1], "cosine", "NaN"),
        ([[0], [1], [2]], [0, 0, 1], "nearness", "nearness"),
        ([[0, 0], [1, 2], [2, 1]], [0, 0, 1], "correlation", "NaN"),
        ([[0], [1], [2]], [0, 0, 1], "precomputed", "square"),
        (np.ones((3, 3)), [0, 0, 1], "precomputed", "non-zero"),
        (np.eye(3) - 1, [0, 0, 1], "precomputed", "Negative"),
    ],
)
def test_bad_input(X, labels, metric, message):
    with pytest.raises(ValueError, match=message):
        metrics.silhouette_score(X, labels, metric=metric)
