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
