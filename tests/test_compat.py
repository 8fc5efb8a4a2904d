import numpy as np
import pytest

from consensa import compat
from tests.helpers import ari, needs_kahypar, planted

RUNS = np.array(
    [
        [1, 1, 1, 2, 2, 3, 3],
        [2, 2, 2, 3, 3, 1, 1],
        [4, 4, 2, 2, 3, 3, 3],
        [1, 2, np.nan, 1, 2, np.nan, np.nan],
    ]
)
EXPECTED = [0, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "solver", ["cspa", pytest.param("hgpa", marks=needs_kahypar), "mcla", "hbgf", "nmf", "all"]
)
def test_cluster_ensembles(solver):
    assert compat.cluster_ensembles(RUNS, solver=solver).tolist() == EXPECTED


def test_the_older_keywords(scratch, capsys):
    found = compat.cluster_ensembles(
        cluster_runs=RUNS, N_clusters_max=3, hdf5_file_name="x", verbose=True
    )
    assert found.tolist() == EXPECTED
    assert "ANMI 0.7178" in capsys.readouterr().out
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    "function",
    [
        compat.iterative_voting_consensus,
        compat.iterative_probabilistic_voting_consensus,
        compat.find_consensus,
    ],
)
def test_samples_in_rows(function):
    for n in (15, 500):
        labels, truth = planted(n, 20, 3, 0.1)
        assert ari(function(labels, 3), truth) == 1


def test_a_given_start():
    labels, truth = planted(300, 9, 3)
    found = compat.iterative_voting_consensus(labels, 3, pi_init=truth, weights=[1] + [0] * 8)
    assert ari(found, labels[:, 0]) == 1


@pytest.mark.parametrize(
    "function",
    [
        lambda labels, k: compat.cluster_ensembles(labels.T),
        lambda labels, k: compat.cluster_ensembles(labels.T, k, "all"),
        lambda labels, k: compat.CSPA("x.h5", labels.T),
        lambda labels, k: compat.MCLA("x.h5", labels.T, N_clusters_max=k),
        pytest.param(lambda labels, k: compat.HGPA("x.h5", labels.T), marks=needs_kahypar),
        compat.iterative_voting_consensus,
        compat.iterative_probabilistic_voting_consensus,
        compat.ccHBGF,
    ],
)
def test_negative_labels_are_clusters(function):
    truth = np.arange(40) % 4
    found = function(np.column_stack([truth - 3] * 3), 4)
    assert found.min() == 0
    assert ari(found, truth) == 1


def test_the_rand_distance_counts_negative_labels():
    assert compat.get_rand_distance([[0, 0, 0, 0], [-1, -1, 0, 0]]) == pytest.approx(4 / 6)


def test_the_older_order_of_arguments():
    assert compat.cluster_ensembles(RUNS, "x.h5").tolist() == EXPECTED
    assert compat.cluster_ensembles(RUNS, None, False, 2).max() == 1
    assert compat.cluster_ensembles(RUNS, "x.h5", False, N_clusters_max=2).max() == 1


def test_infinity_and_negative_seeds_are_taken():
    runs = np.nan_to_num(RUNS, nan=np.inf)
    assert compat.cluster_ensembles(runs, random_state=-1).tolist() == EXPECTED


def test_a_start_may_leave_samples_out():
    labels, truth = planted(300, 9, 3, 0.1)
    start = np.where(np.arange(300) < 30, truth, -1)
    assert ari(compat.iterative_voting_consensus(labels, 3, pi_init=start), truth) == 1
