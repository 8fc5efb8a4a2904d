"""From features: ensembles and estimators."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.metrics import make_scorer, pairwise_distances
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import consensa as cs
from tests.helpers import ari, planted


def blobs(k, n=180):
    truth = np.arange(n) % k
    angles = 2 * np.pi * truth / k
    return np.random.default_rng(k).normal(size=(n, 2)) + 5 * k * np.c_[
        np.cos(angles), np.sin(angles)
    ], truth


X, TRUTH = blobs(3)


def by_sign(X, seed):
    return np.where(X @ np.random.default_rng(seed).normal(size=X.shape[1]) > 0, "up", "down")


def test_the_ensemble_is_the_same_for_any_n_jobs():
    for clusterer, ks in [(None, range(2, 6)), ([GaussianMixture(3), KMeans(2)], None)]:
        options = {
            "n_members": 6,
            "n_clusters": ks,
            "sample_fraction": 0.7,
            "feature_fraction": 0.5,
        }
        one, two = (cs.make_ensemble(X, clusterer, n_jobs=jobs, **options) for jobs in (1, 2))
        assert np.array_equal(one, two)
        assert ((one.to_numpy() < 0).sum(axis=0) == 54).all()


@pytest.mark.parametrize(
    ("data", "clusterer"),
    [
        (sparse.coo_matrix(X), None),
        (pd.DataFrame(X), GaussianMixture()),
        (X, make_pipeline(PCA(2), KMeans())),
        (pairwise_distances(X), AgglomerativeClustering(metric="precomputed", linkage="average")),
        (
            X,
            lambda X, n_clusters, random_state: KMeans(
                n_clusters, random_state=random_state
            ).fit_predict(X),
        ),
    ],
)
def test_kinds_of_clusterer(data, clusterer):
    ensemble = cs.make_ensemble(
        data, clusterer, n_members=4, n_clusters=[3, 5], sample_fraction=0.9
    )
    assert ensemble.n_clusters.tolist() == [3, 3, 5, 5]


def test_given_subsets():
    ensemble = cs.make_ensemble(X, by_sign, feature_subsets=[[0], [1]], sample_subsets=[TRUTH > 0])
    assert ensemble.n_members == 2
    assert ari(ensemble.member(1)[TRUTH > 0], X[TRUTH > 0, 1] > 0) == 1
    assert (ensemble.member(0)[TRUTH == 0] == -1).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusterer": KMeans}, "instance"),
        ({"clusterer": by_sign, "n_clusters": 3}, "no parameter"),
        ({"clusterer": lambda X: [0]}, "1 labels"),
        ({"sample_fraction": 0}, "sample_fraction"),
        ({"feature_subsets": [[5]]}, "feature_subsets"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cs.make_ensemble(X, **options)


def not_for_labels(estimator):
    checks = ["check_clustering", "check_positive_only_tag_during_fit"]
    return (
        dict.fromkeys(checks, "feeds fractions") if isinstance(estimator, cs.LabelConsensus) else {}
    )


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [cs.ConsensusClustering(n_members=5), cs.LabelConsensus()],
    expected_failed_checks=not_for_labels,
)
def test_scikit_learn_checks(estimator, check):
    assert check(estimator) is None


@pytest.mark.parametrize("base", [None, AgglomerativeClustering(3), HDBSCAN(copy=True)])
def test_new_samples_are_predicted(base):
    model = cs.ConsensusClustering(base, 3, n_members=6, sample_fraction=0.9).fit(X[:120])
    assert ari(model.predict(X), TRUTH) == 1
    assert model.confidence_.shape == (120,)


def test_pipeline_and_grid_search():
    pipeline = make_pipeline(StandardScaler(), cs.ConsensusClustering(n_members=5))
    grid = {"consensusclustering__n_clusters": [2, 3, 6]}
    search = GridSearchCV(pipeline, grid, scoring=make_scorer(ari), cv=2).fit(X, TRUTH)
    assert search.best_params_ == {"consensusclustering__n_clusters": 3}


def test_label_consensus_is_the_plain_function():
    labels, _ = planted(12, 30, 2)
    model = clone(cs.LabelConsensus(2, method="ivc", method_options={"n_init": 2}))
    expected = cs.ivc(labels, 2, n_init=2, sample_axis=0)
    for data in (labels, labels.tolist(), pd.DataFrame(labels).astype(str)):
        assert np.array_equal(model.fit_predict(data), expected.labels)
        assert np.array_equal(model.predict(data[:1]), expected.labels[:1])


def test_digits():
    digits = load_digits()
    models = (cs.ConsensusClustering(n_clusters=10, random_state=seed) for seed in range(5))
    assert np.mean([ari(model.fit_predict(digits.data), digits.target) for model in models]) >= 0.75
