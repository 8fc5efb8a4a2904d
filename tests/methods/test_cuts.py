import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

import consensa as cs
from consensa import _tuning
from consensa._solvers import spectral
from consensa._solvers.descent import descend
from tests import reference
from tests.helpers import ari, members, needs_kahypar, needs_metis, planted, same_partition, shaped

STREHL_GHOSH = members("1112233", "2223311", "1122333", "12?12??")
HGPA = pytest.param(cs.hgpa, marks=needs_kahypar)


@pytest.mark.parametrize("balanced", [False, pytest.param(True, marks=needs_metis)])
@pytest.mark.parametrize("method", [cs.cspa, HGPA, cs.mcla, cs.hbgf])
def test_strehl_and_ghosh(method, balanced):
    assert method(STREHL_GHOSH, 3, balanced=balanced).labels.tolist() == [0, 0, 0, 1, 1, 2, 2]


@needs_metis
@pytest.mark.parametrize("n", [100, 30_000])
@pytest.mark.parametrize("method", [cs.cspa, HGPA, cs.hbgf])
def test_balanced_parts_are_equal(method, n):
    truth = np.arange(n) >= 0.9 * n
    result = method([truth] * 5, 2, balanced=True)
    assert result.sizes[0] <= 0.52 * n
    assert len(set(result.labels[truth])) == 1
    labels, truth = planted(n, k=4, redrawn=0.1)
    assert ari(method(labels, 4, balanced=True), truth) > 0.9


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("thorough_kmeans")
def test_cspa_is_the_cut_of_the_explicit_matrix(seed):
    labels, _ = planted(150, 20, 4, 0.65, decay=0.8, seed=seed)
    matrix = reference.coassociation(labels)
    roots = np.sqrt(matrix.sum(axis=1))
    vectors = np.linalg.eigh(matrix / np.outer(roots, roots))[1][:, -4:]
    expected = spectral.split(vectors, np.ones(150), 4, np.random.default_rng([0, 0]))
    assert same_partition(cs.cspa(labels, 4), expected)


@pytest.mark.parametrize("method", [cs.cspa, cs.hbgf, cs.lwgp, cs.mcla, cs.mixture, cs.consensus])
def test_over_a_thousand_clusters(method):
    labels, truth = planted(12_000, 10, 1200, 0.1)
    assert ari(method(labels, 1200), truth) > 0.99


def test_descent_ends_where_no_move_lowers_the_cut():
    rng = np.random.default_rng(0)
    graph = reference.coassociation(planted(90, 12, 4, 0.5)[0])
    mass, start = rng.integers(1, 4, 90), rng.integers(4, size=90)

    def cut(clusters):
        inside = (clusters == np.arange(4)[:, None]) * mass
        return (1 - (inside @ graph * inside).sum(axis=1) / (inside @ graph @ mass)).sum()

    found = descend(csr_array(graph), None, mass, start, 4)
    moves = (np.where(np.arange(90) == i, c, found) for i in range(90) for c in range(4))
    assert min(map(cut, moves)) > cut(found) - 0.005
    assert cut(found) < cut(start) - 0.3


def test_the_iterative_solver_finds_repeated_eigenvalues():
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(600, 600)))[0]
    spectrum = np.append([1, 1, 1, 1, 0.9], np.linspace(0.8, 0, 595))
    values, _ = spectral.top_eigenpairs(basis * spectrum @ basis.T, 5, np.random.default_rng(1))
    assert np.allclose(values, spectrum[:5], atol=1e-4)


@pytest.mark.parametrize("method", [cs.cspa, cs.hbgf, cs.lwgp, cs.mcla, cs.lwea, cs.consensus])
def test_many_thousand_base_clusters(method):
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=6000)
    assert same_partition(
        method(truth[:, None] * 100 + rng.integers(100, size=(6000, 20)), 4), truth
    )


@pytest.mark.parametrize("method", [cs.eac, cs.lwea])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_linkage_equals_scipy_on_the_explicit_matrix(method, missing):
    labels = planted(120, 25, 4, 0.5, missing=missing)[0].repeat(np.arange(120) % 3 + 1, axis=0)
    # Unequal weights break the ties that would let two correct trees differ.
    weights = np.random.default_rng(0).random(25) + 1 if method is cs.eac else None
    reliability = reference.reliability(labels) if method is cs.lwea else None
    distance = 1 - reference.coassociation(labels, weights, reliability)
    expected = hierarchy.average(squareform(distance, checks=False).clip(0))
    result = method(labels, 6, weights=weights)
    assert hierarchy.is_valid_linkage(result.linkage)
    assert np.allclose(result.linkage[:, 2], expected[:, 2], atol=1e-6)
    assert same_partition(result, hierarchy.fcluster(expected, 6, "maxclust"))
    assert same_partition(result, hierarchy.fcluster(result.linkage, 6, "maxclust"))


@pytest.mark.parametrize("n", [900, 25_000])
def test_the_tree_over_groups_covers_all_samples(n, monkeypatch):
    monkeypatch.setattr(_tuning, "LINKAGE_LEAVES", 100)
    monkeypatch.setattr(_tuning, "LINKAGE_LEAF_GROUPS", 100)
    labels, _ = planted(n, k=4)
    labels[7] = -1
    result = cs.eac(labels, 4)
    assert result.linkage[-1, 3] == n
    assert hierarchy.is_monotonic(result.linkage)
    assert same_partition(result, hierarchy.fcluster(result.linkage, 5, "maxclust"))


@pytest.mark.parametrize("method", [cs.eac, cs.lwea, cs.hbgf, cs.lwgp, cs.consensus])
def test_cuts_follow_elongated_classes(method):
    labels, truth = shaped(1500)
    result = method(labels[:1000], 3)
    assert ari(result.predict(labels), truth) > 0.99
