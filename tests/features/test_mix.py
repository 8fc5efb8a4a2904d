"""The estimator's own members, its predictions, and ensembles of graphs."""

import pickle
import random

import anndata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.cluster import (
    DBSCAN,
    HDBSCAN,
    AffinityPropagation,
    AgglomerativeClustering,
    KMeans,
    SpectralClustering,
)
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsTransformer, kneighbors_graph, radius_neighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import consensa as cs
from consensa import _tuning
from tests.helpers import ari

RINGS = make_circles(900, noise=0.04, factor=0.4, random_state=0)
BLOBS = X, TRUTH = make_blobs(240, centers=[[0, 0], [0, 12], [12, 0]], random_state=0)
OLD, NEW = X[:180], X[180:]


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(
    ("data", "truth"), [RINGS, BLOBS, make_blobs(400, 20, centers=5, random_state=1)]
)
def test_compact_and_winding_clusters(data, truth, given, monkeypatch):
    monkeypatch.setattr(_tuning, "GRAPH_ROWS", 700)
    model = cs.ConsensusClustering(n_clusters=truth.max() + 1 if given else None).fit(data[40:])
    model = pickle.loads(pickle.dumps(model))
    assert np.array_equal(model.predict(data[40:]), model.labels_)
    assert ari(model.predict(data), truth) == 1
    assert model.ensemble_.n_samples == len(model.confidence_) == len(data) - 40


def test_rings_among_many_dimensions():
    wide = sparse.csr_array(np.pad(RINGS[0], ((0, 0), (0, 40))))
    assert ari(cs.ConsensusClustering(n_clusters=2).fit_predict(wide), RINGS[1]) == 1


@pytest.mark.parametrize(
    "options", [{}, {"sample_fraction": 0.6}, {"estimator": DBSCAN(1, min_samples=10)}]
)
def test_predict_agrees_with_labels_where_rows_repeat(options):
    data = np.random.default_rng(0).integers(12, size=(300, 2)).astype(float)
    model = cs.ConsensusClustering(n_clusters=3, n_members=6, **options).fit(data)
    assert np.array_equal(model.predict(data), model.labels_)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(
    ("base", "prepare"),
    [
        (
            make_pipeline(StandardScaler(), AgglomerativeClustering(3)),
            lambda rows: rows * [1e5, 1],
        ),
        (
            make_pipeline(KNeighborsTransformer(n_neighbors=20), DBSCAN(3, metric="precomputed")),
            np.array,
        ),
        (DBSCAN(3, metric="precomputed"), lambda rows: pairwise_distances(rows, OLD)),
        (
            AffinityPropagation(affinity="precomputed", preference=-600, damping=0.9),
            lambda rows: -(pairwise_distances(rows, OLD) ** 2),
        ),
        (
            SpectralClustering(3, affinity="precomputed"),
            lambda rows: sparse.csr_matrix(pairwise_distances(rows, OLD) < 4, dtype=float),
        ),
        (
            SpectralClustering(3, affinity="precomputed_nearest_neighbors"),
            lambda rows: pairwise_distances(rows, OLD),
        ),
    ],
)
def test_new_samples_are_near_as_the_member_sees_it(base, prepare):
    model = cs.ConsensusClustering(base, 3, n_members=2).fit(prepare(OLD))
    assert ari(np.append(model.labels_, model.predict(prepare(NEW))), TRUTH) == 1


def test_names_carry_through():
    frame = pd.DataFrame(X, [f"c{i}" for i in range(240)])
    cells = anndata.AnnData(np.zeros((240, 1)), obs=frame[[]], obsm={"umap": X})
    for data, options in [(frame, {}), (cells, {"representation": "umap"})]:
        assert cs.make_ensemble(data, n_members=2, **options).index.equals(frame.index)
        model = cs.ConsensusClustering(n_clusters=3, n_members=4, **options).fit(data)
        assert model.result_.index.equals(frame.index) and ari(model.predict(data), TRUTH) == 1


def test_min_support():
    labels = np.c_[TRUTH, TRUTH, TRUTH]
    labels[0, 1:] = -1
    assert (cs.LabelConsensus(3, min_support=0.5).fit_predict(labels) < 0).nonzero()[0] == [0]


def test_a_mixed_list_gives_k_to_those_that_have_one():
    ensemble = cs.make_ensemble(X, [KMeans(), HDBSCAN(copy=True)], n_members=2, n_clusters=7)
    assert ensemble.n_clusters.tolist() == [7, 3]


def test_workers_get_the_configuration():
    def configured(X):
        return np.arange(len(X)) % (2 + sklearn.get_config()["assume_finite"])

    from joblib import parallel_config

    with sklearn.config_context(assume_finite=True), parallel_config(backend="threading"):
        assert cs.make_ensemble(X, configured, n_members=2, n_jobs=2).n_clusters.tolist() == [3, 3]


def test_leiden_is_seeded_and_keeps_names():
    graph, state = nx.les_miserables_graph(), random.getstate()
    ensemble = cs.make_ensemble(graph, "leiden", resolutions=[0.2, 5], n_members=4)
    assert random.getstate() == state
    assert list(ensemble.index) == list(graph)
    assert ensemble.n_clusters[::2].max() < ensemble.n_clusters[1::2].min()
    assert np.array_equal(ensemble, cs.make_ensemble(graph, resolutions=[0.2, 5], n_members=4))


def test_a_graph_is_sampled_on_both_axes():
    graph = radius_neighbors_graph(X, 4)
    for clusterer in ("leiden", lambda part: sparse.csgraph.connected_components(part)[1]):
        ensemble = cs.make_ensemble(graph, clusterer, sample_fraction=0.75)
        assert ((ensemble.to_numpy() < 0).sum(axis=0) == 60).all()
        assert ari(cs.consensus(ensemble, 3, graph=graph), TRUTH) == 1
    with pytest.raises(ValueError, match="no features"):
        cs.make_ensemble(kneighbors_graph(X, 5), "leiden", feature_fraction=0.5)
