"""The inputs of compare."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, rand_score

import consensa as cs
from tests.helpers import planted

LABELS, TRUTH = planted(200, 6, 3, 0.4)


def test_each_result_keeps_its_own_labels():
    out, methods = np.empty(200, int), ["ivc", "majority_linkage"]
    results = cs.compare(LABELS, 2, methods=methods, out=out).results
    assert np.array_equal(results["ivc"], cs.ivc(LABELS, 2))
    assert results["majority_linkage"].labels is out


def test_sparse_features():
    X = np.eye(3)[TRUTH] * np.arange(200)[:, None]
    dense, sparse = (cs.compare(LABELS, 3, methods="ivc", features=x)[0] for x in (X, csr_array(X)))
    assert sparse["davies_bouldin"] == pytest.approx(dense["davies_bouldin"])


def test_unlabelled_samples_count_against_the_scores():
    truth = [0, 0, 1, 1, 2, 2]
    row = cs.compare([[0, 0, 1, 1, -1, -1]], 2, methods="ivc", truth=truth)[0]
    alone = [0, 0, 1, 1, 2, 3]
    expected = 4 / 6, rand_score(truth, alone), adjusted_rand_score(truth, alone)
    assert (row["purity"], row["rand"], row["ari"]) == pytest.approx(expected)
