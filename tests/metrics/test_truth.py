"""Scores against a truth: their definitions, unlabelled samples, and sample weights."""

import numpy as np
import pytest

from consensa import metrics
from tests.helpers import members, messy


def as_singles(labels):
    return np.where(labels < 0, labels.max() + 1 + np.arange(len(labels)), labels)


def by_definition(truth, labels, weights):
    """Weights are at most 1."""
    same_class, same_cluster = truth[:, None] == truth, labels[:, None] == labels
    overlap = (same_class & same_cluster) @ weights
    sizes = same_cluster @ weights, same_class @ weights
    pairs = np.triu(np.outer(weights, weights), 1)
    return (
        [np.average(overlap / size, weights=weights) for size in sizes],
        [
            pairs[same_class & same_cluster].sum() / pairs[s].sum()
            for s in (same_cluster, same_class)
        ],
        overlap / np.maximum(*sizes),
    )


@pytest.mark.kernel
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("missing", ["count", "drop"])
@pytest.mark.parametrize("lowest", [0, -1])
@pytest.mark.parametrize("k", [4, 60])
def test_the_definitions(k, lowest, missing, weighted):
    rng = np.random.default_rng(k)
    truth, labels = rng.integers(lowest, k, (2, 200))
    labels[:80] = truth[:80]
    weights = rng.random(200) if weighted else np.ones(200)
    kept = (truth >= 0) & ((labels >= 0) | (missing == "count"))
    bcubed, pairs, elements = by_definition(truth[kept], as_singles(labels)[kept], weights[kept])
    options = {"missing": missing, "sample_weight": weights if weighted else None}
    for b in (labels, np.where(labels < 0, np.nan, labels), labels.astype(str)):
        assert metrics.bcubed(truth, b, **options)[:2] == pytest.approx(bcubed)
        found = metrics.pair_scores(truth, b, **options)
        assert found == pytest.approx([*pairs, 2 / (1 / pairs[0] + 1 / pairs[1])])
        found = metrics.element_centric(truth, b, **options)
        assert np.allclose(found[kept], elements)
        assert np.isnan(found[~kept]).all()
        mean = metrics.external_scores(truth, b, **options)["element_centric"]
        assert mean == pytest.approx(np.average(elements, weights=weights[kept]))


def test_unlabelled_samples_count_against_the_score():
    truth, labels = members("0011", "0??1")
    assert metrics.purity(truth, labels) == metrics.matched_accuracy(truth, labels) == 0.5
    assert metrics.purity(truth, labels, missing="drop") == metrics.purity(labels, truth) == 1
    truth = np.arange(1000) % 5
    scores = metrics.external_scores(truth, np.where(np.arange(1000) < 20, truth, -1))
    assert scores["coverage"] == scores["purity"] == 0.02
    for name in ("adjusted_rand", "normalized_mutual_info", "bcubed_f1", "pair_f1", "pair_jaccard"):
        assert scores[name] < 0.05
    nothing = metrics.external_scores(truth, [None] * 1000)
    assert nothing["coverage"] == nothing["matched_accuracy"] == nothing["pair_recall"] == 0
    with pytest.raises(ValueError, match="missing must be"):
        metrics.purity(truth, truth, missing="skip")


def test_the_marks_are_those_of_an_ensemble():
    assert metrics.coverage([0, 0, 1, 1], [-1, -1, 1, 1]) == 1
    assert metrics.pair_scores(np.array([0, 0, 1, 1]), np.array([-1, -1, 1, 1])).f1 == 1
    assert metrics.coverage([0, 0, 1, 1], [-3, -2, -1, 0]) == 0.25
    assert metrics.coverage([0, 0, 1, 1], list("a?-b"), missing_label=["?", "-"]) == 0.5


def test_each_score_has_the_value_of_its_function():
    truth, labels = np.random.default_rng(0).integers([[0], [-1]], 5, (2, 100))
    scores = metrics.external_scores(truth, labels)
    for prefix, function in [("bcubed", metrics.bcubed), ("pair", metrics.pair_scores)]:
        for field, value in function(truth, labels)._asdict().items():
            assert scores.pop(f"{prefix}_{field}") == pytest.approx(value)
    for name, value in scores.items():
        function = getattr(metrics, name, None) or getattr(metrics, f"{name}_score")
        assert value == pytest.approx(np.mean(function(truth, labels)))


@pytest.mark.parametrize("seed", range(3))
def test_whole_weights_equal_repeated_samples(seed):
    ensemble = messy(seed)
    times = np.random.default_rng(seed).integers(4, size=len(ensemble))
    repeated = ensemble.repeat(times, axis=0)
    for score in (metrics.external_scores, metrics.pair_scores, metrics.pair_counts):
        expected = score(*repeated.T[:2])
        assert score(*ensemble.T[:2], sample_weight=times) == pytest.approx(expected)
    for score in (
        metrics.anmi,
        metrics.rand_distance,
        metrics.member_agreement,
        metrics.cluster_agreement,
    ):
        expected = score(repeated[:, 0], repeated)
        assert np.allclose(score(ensemble[:, 0], ensemble, sample_weight=times), expected)
    assert np.allclose(metrics.pairwise(ensemble, sample_weight=times), metrics.pairwise(repeated))
    for other in (1, slice(None)):
        found = metrics.element_centric(ensemble[:, 0], ensemble[:, other], sample_weight=times)
        expected = metrics.element_centric(repeated[:, 0], repeated[:, other])
        assert np.allclose(found.repeat(times), expected, equal_nan=True)


def test_large_and_small_weights():
    truth, labels = members("0011", "0?11")
    assert metrics.pair_scores(truth, labels, sample_weight=[10**10] * 4).recall == pytest.approx(
        5 / 8
    )
    ids = np.arange(99)
    assert metrics.pair_scores(ids, ids[::-1], sample_weight=1 / (2 + ids)) == (1, 1, 1)


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1], [1, np.inf, 1]])
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        metrics.bcubed([0, 0, 1], [0, 1, 1], sample_weight=weights)


@pytest.mark.kernel
def test_counts_of_a_large_table_carry_past_a_byte():
    rng = np.random.default_rng(0)
    a, b = rng.integers(400, size=(2, 400_000))
    b[:300_000] = a[:300_000]
    expected = np.bincount(a * 400 + b).reshape(400, 400)
    assert (metrics.contingency_matrix(a, b.astype(np.int16)) == expected).all()
