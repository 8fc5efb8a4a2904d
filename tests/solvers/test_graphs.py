"""Neighbours and graphs, against their definitions."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from consensa._solvers.graph import Graph, compact
from consensa._solvers.graph_tree import GraphTree, conductances
from consensa._solvers.neighbours import Landmarks, neighbours, shared_neighbour_graph
from tests.helpers import ari

pytestmark = pytest.mark.kernel


def random_graph(seed, n=60, density=0.06):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((n, n)) * (rng.random((n, n)) < density), 1)
    graph = Graph.of(sparse.csr_array(upper + upper.T))
    return graph, dense(graph)


def dense(graph):
    return sparse.csr_array((graph.weights, graph.ends, graph.bounds), (len(graph),) * 2).toarray()


@pytest.mark.parametrize(("d", "form"), [(2, np.array), (20, np.array), (20, sparse.csr_array)])
def test_neighbours_are_the_nearest_others(d, form):
    points = np.random.default_rng(d).integers(3, size=(150, d))[np.arange(200) % 150] + 1000.0
    distances, places = neighbours(form(points), 7)
    every = cdist(points, points) + np.diag(np.full(200, np.inf))
    assert np.allclose(distances, np.sort(every)[:, :7])
    assert np.allclose(np.take_along_axis(every, places, 1), distances)
    near = np.eye(200)
    np.put_along_axis(near, places, 1, 1)
    expected = (near + near.T - 2 * np.eye(200)) * (near @ near.T)
    assert np.array_equal(shared_neighbour_graph(places, np.ones((200, 7))).toarray(), expected)


def test_landmarks_find_themselves():
    points = np.random.default_rng(0).normal(size=(2500, 10))
    assert np.array_equal(Landmarks.of(points).find(points), np.arange(2500))


@pytest.mark.parametrize("seed", range(4))
def test_cuts_contraction_and_moves(seed):
    graph, weights = random_graph(seed)
    labels = compact(np.random.default_rng(seed).integers(5, size=60))
    one_hot = np.eye(5)[labels]
    between = one_hot.T @ weights @ one_hot
    assert np.allclose(dense(graph.contracted(labels)), between)
    assert np.allclose(graph.cuts(labels), [between.sum(1) - between.diagonal(), between.sum(1)])
    gains = weights - np.outer(graph.degrees, graph.degrees) / weights.sum()
    steps = [labels, graph.groups(1, labels), graph.merged(graph.groups(1, labels), 1)]
    before, moved, merged = (gains[x[:, None] == x].sum() for x in steps)
    assert before < moved <= merged + 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_average_linkage(seed):
    graph, weights = random_graph(seed)
    tree, labels = GraphTree.grow(graph, 60), np.arange(60, dtype=np.int32)
    for k in range(60, 0, -1):
        assert ari(tree.cut(k), labels) == 1
        cut, volumes = graph.cuts(labels)
        assert np.isclose(tree.normalised_cuts(np.array([k]))[0], conductances(cut, volumes).sum())
        one_hot = np.eye(k)[labels]
        density = np.triu(one_hot.T @ weights @ one_hot, 1) / np.outer(volumes, volumes).clip(1e-9)
        if not density.any():
            break
        a, b = np.unravel_index(density.argmax(), density.shape)
        labels = compact(np.where(labels == b, a, labels))
