import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import consensa as cs
from tests.helpers import ari

REPORT = Path(__file__).parents[1] / "fixtures" / "report-v1.json"
RNG = np.random.default_rng(0)
TRUTH = RNG.integers(3, size=300)
VIEWS = [RNG.normal(size=(300, 3)) + 5 * np.eye(3)[TRUTH] for _ in range(2)]
VIEWS += [RNG.normal(size=(300, d)) for d in (1, 1, 4)]
LABELS = [KMeans(3, n_init=2, random_state=0).fit_predict(view) for view in VIEWS]


def test_noise_sites_weigh_little_though_their_index_is_good():
    weights = cs.davies_bouldin_weights(VIEWS, LABELS)
    assert weights[:2].tolist() == [1, 1]
    assert weights[2:].max() < 0.3
    inverse = cs.davies_bouldin_weights(VIEWS, LABELS, weighting="inverse")
    assert inverse[2] == 1 / cs.metrics.davies_bouldin_score(VIEWS[2], LABELS[2]) > 0.7 * inverse[0]


def test_the_weighted_vote_shows_its_work():
    result = cs.weighted_vote(LABELS, 3, views=VIEWS)
    assert ari(result, TRUTH) > 0.97
    assert result.reference in (0, 1)
    assert sorted(result.matching[0].values()) == [0, 1, 2]
    assert np.array_equal(result.labels, cs.majority_vote(LABELS, 3, weights=result.weights))


@pytest.mark.parametrize("weighting", ["calibrated", "inverse"])
def test_a_site_without_an_index_weighs_nothing(weighting):
    views, labels = [[0, 2, 0, 2], [0, 1, 4, 5]], [[0, 0, 1, 1], [0, 0, 0, 0]]
    assert cs.davies_bouldin_weights(views, labels, weighting=weighting).tolist() == [0, 0]
    with pytest.raises(ValueError, match="weight 0"):
        cs.weighted_vote(labels, 2, views=views)


def test_reports_join_by_id_in_any_row_order(tmp_path):
    results = []
    for shuffle in range(2):
        for site, view in enumerate(VIEWS):
            frame = pd.DataFrame(view, index=[f"{i:03}" for i in range(300)]).iloc[10 * site :]
            cs.site_report(frame.sample(frac=1, random_state=shuffle), 3).save(tmp_path / f"{site}")
        results.append(cs.weighted_vote(cs.read_reports(sorted(tmp_path.iterdir())), 3))
    assert results[0].index[7] == "007"
    assert ari(results[0], TRUTH) > 0.97
    assert np.array_equal(*results)
    keys = {"format", "version", "ids", "labels", "davies_bouldin", "null_davies_bouldin"}
    assert set(json.loads((tmp_path / "0").read_text())) == keys


@pytest.mark.parametrize(
    ("ids", "message"), [("aab", "more than once"), ([1, None, 2], "no value")]
)
def test_bad_ids(ids, message):
    with pytest.raises(ValueError, match=message):
        cs.site_report([[0], [1], [5]], 2, ids=list(ids))


def test_version_1_report_opens():
    report = cs.SiteReport.load(REPORT)
    assert (report.ids, report.labels.tolist()) == (["007", "b", "c", "d"], [0, 0, 1, 1])
    assert report.davies_bouldin == pytest.approx(0.25)


def test_damaged_and_newer_reports():
    text = REPORT.read_bytes()
    content = json.loads(text)
    damaged = [text[:cut] for cut in range(len(text) - 1)]
    for key in content:
        damaged.append(json.dumps({k: v for k, v in content.items() if k != key}))
        damaged += [
            json.dumps(content | {key: bad}) for bad in ([], {}, "x", -1, [0.5] * 4, [2**40] * 4)
        ]
    for bad in damaged:
        with pytest.raises(ValueError, match="damaged"):
            cs.SiteReport.parse(bad, "report")
    with pytest.raises(ValueError, match="upgrade"):
        cs.SiteReport.parse(json.dumps(content | {"version": 2}), "report")


def test_compare_scores_what_it_is_given():
    X = np.hstack(VIEWS)
    table = cs.compare(LABELS, 3, methods=["ivc", "mcla"], truth=TRUTH, features=X)
    labels = cs.mcla(LABELS, 3).labels
    assert table[1]["ari"] == pytest.approx(ari(TRUTH, labels))
    assert table[1]["davies_bouldin"] == pytest.approx(cs.metrics.davies_bouldin_score(X, labels))
    assert len(repr(table).splitlines()) == 3
    assert list(cs.compare(LABELS, 3)[0]) == ["method", "n_clusters", "anmi", "seconds"]
