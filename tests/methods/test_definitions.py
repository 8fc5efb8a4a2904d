"""The graph methods against dense versions that follow their papers."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

import consensa as cs
from consensa._data.coreset import make_coreset
from consensa._data.voters import Voters
from consensa._fit.leaves import group_similarity
from consensa._solvers.descent import _csr_parts, _moved
from tests import reference
from tests.helpers import ari, planted

SEEDS = pytest.mark.parametrize("seed", range(3))


def noisy(seed):
    """Noisy enough that the methods differ from the truth, and from each other."""
    return planted(200, 12, 4, 0.6, decay=0.8, missing=0.1, seed=seed)


def one_hot(labels):
    keys = [(j, x) for j, member in enumerate(labels.T) for x in sorted(set(member) - {-1})]
    return np.column_stack([labels[:, j] == x for j, x in keys]).astype(float), keys


def best_kmeans(vectors, k):
    points = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return KMeans(k, n_init=10, random_state=0).fit_predict(points)


def eigenvectors(graph, k):
    roots = np.sqrt(graph.sum(axis=1))
    return np.linalg.eigh(graph / np.outer(roots, roots))[1][:, -k:]


@SEEDS
@pytest.mark.parametrize("method", [cs.hbgf, cs.lwgp])
@pytest.mark.usefixtures("thorough_kmeans")
def test_the_cut_of_the_whole_bipartite_graph(method, seed):
    labels, truth = noisy(seed)
    edges, keys = one_hot(labels)
    if method is cs.lwgp:
        edges *= [*map(reference.reliability(labels).get, keys)]
    n, n_base = edges.shape
    graph = np.block([[np.zeros((n, n)), edges], [edges.T, np.zeros((n_base, n_base))]])
    expected = best_kmeans(eigenvectors(graph, 4)[:n], 4)
    assert ari(method(labels, 4), expected) > 0.97 > ari(truth, expected)


@SEEDS
def test_mcla_votes_by_the_cut_of_the_jaccard_graph(seed):
    labels, _ = noisy(seed)
    edges, _ = one_hot(labels)
    shared, sizes = edges.T @ edges, edges.sum(axis=0)
    meta = best_kmeans(eigenvectors(shared / (sizes + sizes[:, None] - shared), 4), 4)
    association = np.column_stack([edges[:, meta == c].mean(axis=1) for c in range(4)])
    found = cs.mcla(labels, 4).labels
    names = np.array([association[found == c].sum(axis=0).argmax() for c in range(4)])
    assert np.allclose(association[np.arange(200), names[found]], association.max(axis=1))


def coreset_of(labels):
    return make_coreset(Voters.of(cs.Ensemble(labels)), len(labels), 0, np.random.default_rng)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_groups_have_the_mean_coassociation_of_their_rows(missing):
    labels = planted(60, 15, 5, 0.7, missing=missing)[0]
    groups = np.arange(60, dtype=np.int32) % 7
    inside, voted = groups == np.arange(7)[:, None], (labels >= 0) * 1.0
    both = voted @ voted.T
    expected = (
        inside @ (reference.coassociation(labels) * both) @ inside.T / (inside @ both @ inside.T)
    )
    assert np.allclose(
        group_similarity(coreset_of(labels), groups, None), np.triu(expected), atol=1e-6
    )


@pytest.mark.kernel
def test_row_sums_are_a_product_with_the_one_hot_matrix():
    coreset = coreset_of(noisy(0)[0])
    values = np.random.default_rng(0).integers(1000, size=len(coreset.sizes))
    assert np.array_equal(coreset.row_sums(values), coreset.one_hot @ values)


@pytest.mark.kernel
def test_a_vertex_moves_to_its_best_linked_cluster():
    rng = np.random.default_rng(0)
    left, right = (rng.random(s) * (rng.random(s) < 0.2) for s in [(50, 20), (20, 9)])
    degrees, costs, clusters = rng.random(50), rng.random(9), rng.integers(9, size=50)
    links = left @ right
    gains = np.where(
        links > links.max(axis=1, keepdims=True) / 2, links - np.outer(degrees, costs), -np.inf
    )
    moved = _moved(_csr_parts(csr_array(left)), csr_array(right), degrees, costs, clusters)
    assert np.array_equal(moved, np.where(links.any(axis=1), gains.argmax(axis=1), clusters))


@pytest.mark.kernel
def test_the_coresets_order_follows_content_and_not_place_or_name():
    rng = np.random.default_rng(0)
    labels = rng.integers(6, size=(300, 8))
    shuffle = rng.permutation(len(labels))
    one, other = coreset_of(labels), coreset_of(5 - labels[shuffle])
    assert sorted(one.order) == list(range(len(labels)))
    assert np.array_equal(one.order, shuffle[other.order])
