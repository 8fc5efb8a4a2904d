"""The default method with features or a graph."""

import pickle

import anndata
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import make_circles

import consensa as cs
from consensa import _tuning
from tests.helpers import ari

X, RINGS = make_circles(600, noise=0.04, factor=0.4, random_state=0)
# Nine members cut straight across the rings, and the last is right.
SIDES = (X @ np.array([np.cos(np.arange(9) / 20), np.sin(np.arange(9) / 20)]) > 0).astype(int)
MEMBERS = np.column_stack([SIDES, RINGS])


def network(n=1200, k=40, mixing=0.4, degree=12):
    rng, truth = np.random.default_rng(0), np.arange(n) % k
    heads = np.arange(n).repeat(degree // 2)
    within = (heads + k * rng.integers(1, n // k, len(heads))) % n
    tails = np.where(rng.random(len(heads)) < mixing, rng.integers(n, size=len(heads)), within)
    return np.unique(np.sort(np.c_[heads, tails]), axis=0), truth


def noisy(truth, share, m=12):
    rng, shape = np.random.default_rng(1), (len(truth), m)
    return np.where(
        rng.random(shape) < share, rng.integers(truth.max() + 1, size=shape), truth[:, None]
    )


EDGES, COMMUNITIES = network()
# Each member merges the communities in fours, as modularity does below its resolution limit.
COARSE = np.transpose(
    [np.random.default_rng(j).permutation(40)[COMMUNITIES] // 4 for j in range(8)]
)


@pytest.mark.parametrize("k", [2, None])
def test_the_one_member_that_fits_the_features_wins(k):
    assert ari(cs.consensus(MEMBERS, 2), RINGS) < 0.1
    result = cs.consensus(MEMBERS, k, features=X)
    assert ari(result, RINGS) == 1
    assert result.weights[-1] == 1 > 10 * result.weights[:-1].max()
    assert np.array_equal(result.predict(MEMBERS), result.labels)


def test_the_graph_finds_what_no_member_has(tmp_path):
    result = cs.consensus(SIDES, 2, features=X)
    assert ari(result, RINGS) == 1
    assert pickle.loads(pickle.dumps(result)).stability.min() == 1
    result.save(tmp_path / "model.npz")
    assert np.array_equal(cs.load(tmp_path / "model.npz").predict(SIDES), result.predict(SIDES))


def test_forms_of_features_go_by_name():
    names, order = np.array([f"s{i}" for i in range(600)]), np.arange(600)[::-1]
    members = pd.DataFrame(MEMBERS, names)
    cells = anndata.AnnData(obs=pd.DataFrame(index=names[order]), obsm={"X_pca": X[order]})
    wide = sparse.csr_array(np.pad(X, ((0, 0), (0, 20))))
    for features in (pd.DataFrame(X, names).iloc[order], cells, wide, X.tolist()):
        assert ari(cs.consensus(members, 2, features=features).labels, RINGS) == 1


def test_past_the_sample_size_all_rows_are_labelled(monkeypatch):
    monkeypatch.setattr(_tuning, "GRAPH_ROWS", 450)
    for members in (MEMBERS, SIDES):
        assert ari(cs.consensus(members, 2, features=X), RINGS) == 1


def test_features_serve_any_number_of_clusters(monkeypatch):
    monkeypatch.setattr(_tuning, "GRAPH_ROWS", 450)
    truth, rng = np.arange(3000) // 30, np.random.default_rng(0)
    points = 30.0 * np.c_[truth % 10, truth // 10] + rng.normal(size=(3000, 2))
    shifted = (points[:, 0] // 30 % 10).astype(int) + truth // 10 * 10
    members = np.c_[truth, shifted, shifted]
    assert ari(cs.consensus(members, 100), truth) < 0.6
    assert ari(cs.consensus(members, 100, features=points), truth) > 0.98
    monkeypatch.setattr(_tuning, "MOST_SEARCHED_ROWS", 1000)
    with pytest.raises(ValueError, match="graph of neighbours"):
        cs.consensus(members, 100, features=points.repeat(5, axis=1))


def test_samples_without_votes_stay_unlabelled():
    members = np.where(np.arange(600)[:, None] < 5, -1, MEMBERS)
    labels = cs.consensus(members, 2, features=X).labels
    assert (labels[:5] == -1).all() and ari(labels[5:], RINGS[5:]) == 1


@pytest.mark.parametrize("k", [40, None])
def test_communities_finer_than_every_member(k):
    result = cs.consensus(COARSE, k, graph=EDGES)
    assert (result.strategy, result.n_clusters) == ("communities", 40)
    assert ari(result, COMMUNITIES) > 0.99


def test_forms_of_graph_agree():
    names = np.array([f"n{i}" for i in range(1200)])
    matrix = sparse.coo_array((np.ones(len(EDGES)), EDGES.T), (1200, 1200))
    expected = cs.consensus(COARSE, graph=EDGES).labels
    plain = [matrix, matrix + matrix.T, igraph.Graph(EDGES.tolist()), nx.Graph(EDGES.tolist())]
    for graph in (*plain, np.c_[EDGES, np.full(len(EDGES), 0.5)]):
        assert np.array_equal(cs.consensus(COARSE, graph=graph).labels, expected)
    cells = anndata.AnnData(obs=pd.DataFrame(index=names), obsp={"connectivities": matrix.tocsr()})
    for graph in (names[EDGES], pd.DataFrame(names[EDGES]), nx.Graph(names[EDGES].tolist()), cells):
        result = cs.consensus(pd.DataFrame(COARSE, names).iloc[::-1], graph=graph)
        assert ari(result.labels[::-1], expected) > 0.99
    by_id = cs.consensus(pd.DataFrame(COARSE, 3 * np.arange(1200)).iloc[::-1], graph=3 * EDGES)
    assert ari(by_id.labels[::-1], expected) > 0.99


def test_member_order_label_names_and_threads_change_nothing():
    for members, guide in [(noisy(COMMUNITIES, 0.3), {"graph": EDGES}), (SIDES, {"features": X})]:
        one = cs.consensus(members, **guide, n_threads=1)
        other = cs.consensus(99 - members[:, ::-1], **guide, n_threads=2)
        assert np.array_equal(one.labels, other.labels)
        assert np.allclose(one.weights, other.weights[::-1])


@pytest.mark.parametrize("separation", [0, 1, 3])
def test_noise_and_weak_features_do_not_overrule_the_members(separation):
    rng, truth = np.random.default_rng(0), np.arange(900) % 3
    features = rng.normal(size=(900, 3)) + separation * np.eye(3)[truth]
    assert ari(cs.consensus(noisy(truth, 0.3), 3, features=features), truth) > 0.98


@pytest.mark.parametrize("mixing", [0.7, 1])
def test_random_and_weak_graphs_do_not_overrule_the_members(mixing):
    edges, truth = network(k=4, mixing=mixing, degree=6)
    assert ari(cs.consensus(noisy(truth, 0.3), graph=edges), truth) > 0.98


def test_a_graph_of_neighbours_is_not_tiled():
    from sklearn.neighbors import kneighbors_graph

    members = np.c_[RINGS, RINGS, KMeans(3, random_state=0).fit_predict(X)]
    assert ari(cs.consensus(members, graph=kneighbors_graph(X, 10)), RINGS) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"features": X[1:]}, "one row a sample"),
        ({"features": X[:, 0]}, "2-D"),
        ({"features": pd.DataFrame({"a": X[:, 0], "b": np.nan})}, "NaN .* 'b'"),
        ({"features": np.full((600, 1), "a")}, "numbers"),
        ({"features": X, "graph": EDGES}, "not both"),
        ({"graph": [(0, 600)]}, "601 nodes"),
        ({"graph": [(0, 1, np.nan)]}, "NaN"),
        ({"graph": [(0, 1, -1)]}, "negative"),
        ({"graph": X}, "fraction"),
        ({"graph": sparse.eye(600, 5)}, "square"),
        ({"graph": sparse.eye(599)}, "599 nodes"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cs.consensus(MEMBERS, 2, **given)


def test_a_node_that_the_members_lack_is_named():
    with pytest.raises(ValueError, match=r"members lack.*'z'"):
        cs.consensus(pd.DataFrame(MEMBERS[:3, :2], list("abc")), graph=[("a", "z")])


@pytest.mark.parametrize("seed", range(25))
def test_small_odd_inputs_give_the_clusters_asked_for(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(30, 120), int(rng.integers(2, 7))
    truth = np.arange(n) % rng.integers(2, 6)
    members = np.where(rng.random((n, 6)) < 0.1, -1, noisy(truth, 0.2, 6))
    pairs = rng.integers(n, size=(rng.choice([0, n, 20 * n]), 2))
    edges = np.r_[pairs[truth[pairs[:, 0]] == truth[pairs[:, 1]]], [[0, 1]]]
    for guide in (
        {"graph": edges},
        {"features": truth[:, None] + rng.integers(2, size=(n, 1)) / 4},
    ):
        assert cs.consensus(members, k, **guide).n_clusters == k
        assert cs.consensus(members, **guide).confidence.shape == (n,)
