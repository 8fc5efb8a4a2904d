import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

import consensa as cs
from consensa import _tuning, metrics
from consensa._data.cells import Cells
from consensa._scores import formulas
from consensa._scores.tables import one_table
from tests import reference
from tests.helpers import members, messy, planted


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.kernel
def test_pair_counts(seed):
    a, b = messy(seed).T[:2]
    expected = reference.pair_counts(a, b)
    for x in (a, np.where(a < 0, -1, a * 10**12), np.where(a < 0, np.nan, a)):
        found = metrics.pair_counts(x, b)
        assert found == expected
        assert {type(count) for count in found} == {int}
    assert metrics.symmetric_difference(a, b) == expected[1] + expected[2]


def test_pair_counts_stay_exact_past_64_bits():
    size = 5 * 10**9
    table = one_table(Cells(np.array([0, 1]), np.array([0, 0]), np.array([size, size])), 2, 1)
    assert [count[0] for count in table.pairs] == [0, size**2, 0, size * (size - 1)]


def test_the_textbook_example():
    classes, clusters = list("xxxxxo" + "xooood" + "xxddd"), [0] * 6 + [1] * 6 + [2] * 5
    assert metrics.pair_counts(classes, clusters) == (72, 20, 24, 20)
    scores = metrics.external_scores(classes, clusters)
    assert scores["purity"] == metrics.purity(classes, clusters) == 12 / 17
    found = [scores[name] for name in ("rand", "adjusted_rand", "normalized_mutual_info")]
    assert found == pytest.approx([0.676471, 0.242915, 0.364562], abs=1e-6)


def test_rand_distance_to_an_ensemble():
    labels, *others = members("0011", "0011", "0111", "0101")
    assert metrics.member_agreement(labels, others, "rand_distance").tolist() == [0, 1 / 2, 2 / 3]
    assert metrics.rand_distance(labels, others) == pytest.approx(7 / 18)
    assert metrics.symmetric_difference(labels, others) == pytest.approx(7 / 3)
    assert metrics.rand_distance(labels, others, weights=[0, 3, 1]) == pytest.approx(13 / 24)
    assert metrics.pair_counts(labels, others).n11 == 1
    assert cs.compat.get_rand_distance(np.array([labels, *others]), 2) == pytest.approx(7 / 18)


def test_anmi_of_strehl_and_ghosh():
    ensemble = cs.Ensemble(members("1112233", "2223311", "1122333", "12?12??"))
    scores = sorted((metrics.anmi(p, ensemble), p) for p in reference.partitions(7) if max(p) == 2)
    assert len(scores) == 301
    assert scores[-1] == (pytest.approx(0.71782, abs=1e-5), [0, 0, 0, 1, 1, 2, 2])
    assert scores[-2][0] == pytest.approx(0.71589, abs=1e-5)
    assert metrics.anmi([0, 0], [[0, 0]]) == 0


def test_matched_accuracy():
    assert metrics.matched_accuracy(*members("0011", "0122")) == 0.75
    assert metrics.matched_accuracy(*members("0000", "0011")) == 0.5


def test_own_scores_skip_missing_labels_and_join_series():
    a, b = pd.Series([0, 0, 1, 1, -1], list("vwxyz")), pd.Series([7, 5, 5, 6, 6], list("zyxwv"))
    assert metrics.variation_of_information(a, b) == metrics.rand_distance(a, b) == 0
    assert metrics.pair_jaccard(a, b) == 1
    assert metrics.purity([0, -1, -1], [0, 0, 0], missing_label=None) == 2 / 3
    with pytest.raises(ValueError, match="No sample"):
        metrics.purity([0, -1], [None, 0], missing="drop")


@pytest.mark.parametrize("name", formulas.SCORES)
@pytest.mark.parametrize("labels", [messy(2), planted(2500, 3, 1400, missing=0.1)[0]])
def test_ensemble_scores_equal_single_ones(name, labels):
    def single(a, b):
        return metrics.external_scores(a, b, names=[name], missing="drop")[name]

    expected = np.array([[single(a, b) for b in labels.T] for a in labels.T])
    assert np.allclose(metrics.pairwise(labels, name), expected)
    assert np.allclose(metrics.member_agreement(labels[:, 1], labels, name), expected[1])


def test_cluster_agreement():
    labels, truth = planted(90, 5, 3)
    matrix = reference.coassociation(labels)
    expected = [(matrix[np.ix_(truth == c, truth == c)].sum() - 30) / (30 * 29) for c in range(3)]
    assert np.allclose(metrics.cluster_agreement(truth, labels), expected)


def test_a_million_clusters_a_side():
    ids = np.arange(2_000_000)
    scores = metrics.external_scores(ids // 2, ids[::-1] // 2)
    assert scores["adjusted_rand"] == scores["matched_accuracy"] == 1
    assert metrics.pair_counts(ids // 2, (ids + 1) // 2).n11 == 0


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("missing", [0, 0.5])
@pytest.mark.kernel
def test_pac_and_cdf_are_exact(weighted, missing):
    labels = planted(1300, 10, 3, 0.2, missing=missing)[0]
    weights = np.random.default_rng(0).random(10) if weighted else None
    matrix = reference.coassociation(labels, weights)
    values = matrix[np.triu_indices(1300, 1)]
    values = np.sort(values[~np.isnan(values)].round(10))
    cdf = metrics.consensus_cdf(labels, weights=weights)
    assert np.allclose(cdf.at_most, values.searchsorted(cdf.values, "right") / len(values))
    assert metrics.pac(labels, weights=weights) == pytest.approx(
        ((values > 0.1) & (values < 0.9)).mean()
    )
    np.fill_diagonal(matrix, 1)
    assert np.allclose(cs.coassociation(labels, weights=weights), np.nan_to_num(matrix))


def test_sampled_pairs_come_with_their_error(monkeypatch):
    labels = planted(3000, missing=0.2)[0]
    exact = metrics.consensus_cdf(labels)
    monkeypatch.setattr(_tuning, "MOST_EXACT_COMPARISONS", 1e5)
    sampled = metrics.consensus_cdf(labels)
    assert exact.error == 0 < sampled.error < 0.001
    assert np.abs(sampled.at_most - exact.at_most).max() < 5 * sampled.error


def test_a_matrix_beyond_memory_is_refused():
    with pytest.raises(MemoryError, match="GB"):
        cs.coassociation(np.zeros((3_000_000, 2), np.uint8))


@pytest.mark.parametrize("per_cluster", [1, 2, 3, 8])
@pytest.mark.parametrize("kept", [0, 0.3])
def test_matched_accuracy_of_many_small_clusters(per_cluster, kept):
    rng = np.random.default_rng(per_cluster)
    a, b = rng.integers(400, size=(2, 400 * per_cluster))
    b = np.where(rng.random(len(a)) < kept, a, b)
    table = cs.metrics.contingency_matrix(a, b)
    best = table[linear_sum_assignment(table, maximize=True)].sum()
    assert cs.metrics.matched_accuracy(a, b) == best / len(a)
