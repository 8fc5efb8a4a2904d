"""Every score joins its inputs by name, and takes a labelling in any form."""

import pickle
from types import SimpleNamespace

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import consensa as cs
from consensa import metrics
from tests.helpers import planted

LABELS, TRUTH = planted(60, 4, 3, 0.3)
FRAME = pd.DataFrame(LABELS, [f"s{row}" for row in range(60)], list("abcd"))
SHUFFLED = FRAME.sample(frac=1, random_state=0)
OF_TWO = [
    "adjusted_rand_score", "normalized_mutual_info_score", "contingency_matrix", "purity",
    "matched_accuracy", "bcubed", "pair_scores", "pair_counts", "rand_distance", "element_centric",
    "variation_of_information",
]  # fmt: skip


def sets_of(series):
    return [set(names) for names in series.groupby(series).groups.values()]


@pytest.mark.parametrize("name", OF_TWO)
def test_two_labellings(name):
    score, result = getattr(metrics, name), cs.consensus(FRAME, 3)
    expected = score(result.labels, LABELS[:, 1])
    for other in (SHUFFLED.b, SHUFFLED.b.to_dict(), SimpleNamespace(membership=list(LABELS[:, 1]))):
        assert np.allclose(score(result, other), expected)
    assert np.allclose(np.sort(score(result, sets_of(SHUFFLED.b)), None), np.sort(expected, None))


def test_results_go_by_name_and_two_series_by_position_in_scikit_learns_scores():
    assert metrics.adjusted_rand_score(cs.consensus(FRAME, 3), cs.consensus(SHUFFLED, 3)) == 1
    assert metrics.adjusted_rand_score(FRAME.a, SHUFFLED.a) < 0.2
    assert metrics.purity(FRAME.a, SHUFFLED.a) == 1


def test_samples_that_one_side_lacks():
    part = SHUFFLED.a[:15]
    assert metrics.purity(FRAME.a, part) == metrics.coverage(FRAME.a, part) == 0.25
    assert metrics.purity(part, FRAME.a) == 1
    with pytest.warns(UserWarning, match="15 samples"):
        assert metrics.rand_score(FRAME.a, part.to_dict()) == 1
    with pytest.raises(ValueError, match="no sample name"):
        metrics.purity(FRAME.a, pd.Series(TRUTH))
    with pytest.raises(ValueError, match="duplicate"):
        metrics.purity(FRAME.a, pd.concat([part, part]))


def test_sets():
    a, b = ([frozenset(nodes) for nodes in side] for side in ([(0, 1), (2, 3)], [(0, 2), (1, 3)]))
    for pair in ((a, b), (a, [0, 1, 0, 1]), ([0, 0, 1, 1], iter(b))):
        assert metrics.adjusted_rand_score(*pair) == -0.5
    assert metrics.rand_distance(a, [a, b]) == metrics.rand_distance(a, b) / 2 == 1 / 3
    assert metrics.purity([0, 0, 1, 1], [{2, 3}]) == 0.5
    with pytest.raises(ValueError, match="two sets"):
        metrics.adjusted_rand_score(a, [{0, 1}, {1, 2, 3}])


@pytest.mark.parametrize(
    "name", ["anmi", "member_agreement", "cluster_agreement", "item_consensus", "element_centric"]
)
def test_a_labelling_and_an_ensemble(name):
    score = getattr(metrics, name)
    assert np.allclose(score(FRAME.a, SHUFFLED), score(LABELS[:, 0], LABELS))


@pytest.mark.parametrize("name", ["silhouette_samples", "davies_bouldin_score"])
def test_features(name):
    score = getattr(metrics, name)
    assert np.allclose(score(FRAME, SHUFFLED.a), score(LABELS, LABELS[:, 0]))
    assert np.allclose(score(FRAME, FRAME.a[:9:-1]), score(LABELS[10:], LABELS[10:, 0]))
    with pytest.raises(ValueError, match="lacks a name"):
        score(FRAME[10:], FRAME.a[:-10])


def test_sample_weights():
    expected = metrics.bcubed(*LABELS.T[:2], sample_weight=LABELS[:, 2])
    for weights in (SHUFFLED.c, SHUFFLED.c.to_dict()):
        assert metrics.bcubed(FRAME.a, FRAME.b, sample_weight=weights) == pytest.approx(expected)


def test_streamed_labels_with_gaps():
    a, b = np.where(LABELS[:, 2:] == 0, np.nan, LABELS[:, :2]).T
    expected = metrics.external_scores(a, b)
    assert metrics.external_scores(a, da.from_array(b, 25)) == pytest.approx(expected)


def test_scores_by_member_have_names_and_stay_arrays():
    scores, plain = metrics.member_agreement(TRUTH, FRAME), metrics.member_agreement(TRUTH, LABELS)
    assert type(plain) is type(scores[::-1]) is type(scores + 1) is np.ndarray
    assert scores["c"] == scores[2] == scores.loc["c"] == plain[2]
    assert isinstance(scores.mean(), float)
    assert list(pickle.loads(pickle.dumps(scores.round(2))).index) == list("abcd")
    table = metrics.pairwise(FRAME)
    assert table["a", "d"] == table[0, 3] == table.to_pandas().loc["a", "d"]
    scores.sort()
    with pytest.raises(KeyError):
        scores["c"]
