"""Soft members."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.mixture import GaussianMixture

import consensa as cs
from tests.helpers import every_method, planted

LABELS, TRUTH = planted(300, 5, 3, 0.2)
ONE_HOT = np.eye(LABELS.max() + 1)[LABELS.T]
NOISE = np.random.default_rng(0).dirichlet(np.ones(ONE_HOT.shape[2]), (5, 300))
SOFT = 0.8 * ONE_HOT + 0.2 * NOISE


def k_for(method):
    return None if method == "majority_linkage" else 3


@every_method
def test_a_one_hot_matrix_equals_its_labels(method):
    data = [
        ONE_HOT[0],
        ONE_HOT[1].astype(bool),
        csr_array(ONE_HOT[2]),
        ONE_HOT[3].tolist(),
        LABELS[:, 4],
    ]
    result, expected = (cs.consensus(x, k_for(method), method=method) for x in (data, LABELS))
    assert np.array_equal(result, expected)
    assert result.objective == expected.objective


@every_method
def test_every_method_fits_saves_and_predicts(method, tmp_path):
    data = {"a": SOFT[0], "hard": LABELS[:, 1], "off": SOFT[2], "b": SOFT[3], "c": SOFT[4]}
    result = cs.consensus(data, k_for(method), method=method, weights=[2, 1, 0, 2, 2])
    assert cs.metrics.adjusted_rand_score(TRUTH, result.labels) > 0.6
    assert result.weights.tolist() == [2, 1, 0, 2, 2]
    result.save(tmp_path / "model")
    model, new = cs.load(tmp_path / "model"), {name: data[name][:99:-1] for name in sorted(data)}
    for given in (new, cs.Ensemble(new)):
        assert np.array_equal(model.predict(given), result.labels[:99:-1])


def test_a_mark_of_zero_spares_column_zero():
    hard = LABELS[:, 1] + 1
    expected = cs.ipvc([SOFT[0], hard, ONE_HOT[2]], 3)
    result = cs.ipvc([SOFT[0], hard, ONE_HOT[2]], 3, missing_label=0)
    assert np.array_equal(result.confidence, expected.confidence)
    assert cs.Ensemble([[{0}, {1}], [0, 1]], missing_label=0).n_clusters.tolist() == [2, 1]


def test_votes_go_by_share():
    sure = np.repeat([0, 1], 20)
    leaning = np.vstack([np.eye(2)[sure], [0.6, 0.4]])
    result = cs.majority_vote([np.append(sure, 1), leaning, leaning], 2)
    assert result.labels[-1] == result.labels[20]
    assert result.membership()[-1].max() == pytest.approx(0.6, abs=0.03)


def test_a_sure_member_outvotes_two_that_barely_lean():
    sure, other = np.arange(200) // 100, np.arange(200) % 2
    leaning = 0.45 + 0.1 * np.eye(2)[other]
    assert np.array_equal(cs.ipvc([leaning, leaning, sure], 2), sure)


def test_hard_and_soft_stand_in_for_each_other_in_predict():
    hard, soft = cs.ipvc(LABELS, 3), cs.ipvc(list(SOFT), 3)
    assert np.array_equal(hard.predict(list(SOFT)), hard)
    assert np.array_equal(soft.predict(LABELS), soft.predict(list(ONE_HOT)))


def test_the_order_of_the_columns_does_not_matter():
    expected = cs.consensus(list(SOFT), 3).confidence
    assert np.array_equal(cs.consensus(list(SOFT[:, :, ::-1]), 3).confidence, expected)


def test_members_stay_the_users_and_join_by_name():
    frames = [pd.DataFrame(SOFT[0]), pd.DataFrame(SOFT[1])[:0:-1]]
    gap = np.vstack([np.full(SOFT.shape[2], np.nan), SOFT[1, 1:]])
    expected = cs.ipvc([SOFT[0], gap], 3).confidence
    for ensemble in (cs.Ensemble(frames), cs.Ensemble.concat([frames[:1], frames[1:]])):
        assert ensemble.shape == (300, 2)
        assert ensemble.member(1)[0] == -1
        assert np.array_equal(cs.ipvc(ensemble, 3).confidence, expected)
    assert np.allclose(cs.metrics.pairwise(list(SOFT)), cs.metrics.pairwise(LABELS))


@pytest.mark.parametrize("row", [[0.5, 0.4], [1.5, -0.5], [0, 0], [np.nan, 1], [np.inf, 0]])
def test_rows_must_be_shares(row):
    with pytest.raises(ValueError, match=r"member 1 .* sum to 1.* row 2"):
        cs.consensus([[0, 1, 1], np.array([[1, 0], [0, 1], row])])


def test_on_overlapping_mixtures_shares_are_no_worse_than_their_arg_max():
    gains = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        truth = rng.integers(4, size=600)
        X = 1.2 * rng.normal(size=(4, 8))[truth] + rng.normal(size=(600, 8))
        views = [X[:, rng.choice(8, 2, replace=False)] for _ in range(6)]
        soft = [GaussianMixture(4, random_state=0).fit(x).predict_proba(x) for x in views]
        results = cs.consensus(soft, 4), cs.consensus([x.argmax(axis=1) for x in soft], 4)
        gains.append(-np.diff([cs.metrics.adjusted_rand_score(truth, x) for x in results]))
    assert np.mean(gains) > 0
