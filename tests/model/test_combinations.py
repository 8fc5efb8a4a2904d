"""Lasting names beside the other options and forms."""

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from consensa import metrics

TRUTH = np.arange(60) % 3
IDS = [f"s{i}" for i in range(60)]
NAMES = np.array(["gold", "iron", "tin"])[TRUTH]


def communities():
    return ({IDS[i] for i in np.flatnonzero(cluster == TRUTH)} for cluster in (2, 0, 1))


def test_text_names_change_no_score_where_some_samples_have_no_label():
    data = np.c_[TRUTH, TRUTH, TRUTH]
    data[:7, 1:] = -1
    plain, named = (cs.ivc(data, 3, min_support=0.5, previous=x) for x in (None, NAMES))
    assert named.labels[0] is None
    for score in (metrics.adjusted_rand_score, metrics.normalized_mutual_info_score):
        assert score(TRUTH, named) == pytest.approx(score(TRUTH, plain))
    assert metrics.silhouette_score(data, named) == pytest.approx(
        metrics.silhouette_score(data, plain)
    )


def test_a_generator_of_sets_keeps_its_sample_names():
    frame = pd.DataFrame({"a": TRUTH, "b": TRUTH}, index=IDS)
    assert (cs.ivc(frame, 3, previous=communities()).labels == (TRUTH + 1) % 3).all()
    assert len(cs.transitions(communities(), frame["a"]).to_frame()) == 3
    assert len(cs.transitions(frame["a"], communities()).to_frame()) == 3
    reference = pd.Series(NAMES, index=IDS)
    assert (cs.align(communities(), reference) == reference.sort_index()).all()


DAYS = pd.date_range("2020", periods=60).as_unit("ns")


@pytest.mark.parametrize(
    ("given", "index"),
    [(np.array(IDS, "S"), IDS), ([x.encode() for x in IDS], IDS), (DAYS.to_numpy(), DAYS)],
)
def test_ids_as_bytes_or_times_meet_a_pandas_index(given, index):
    result = cs.ivc(cs.Ensemble([TRUTH, TRUTH], id=given), 3)
    assert metrics.purity(pd.Series(TRUTH, index=index).iloc[::-1], result) == 1


def test_crossed_members_beside_singletons_are_no_long_table():
    i = np.arange(4000)
    assert cs.Ensemble(np.c_[i, i % 200, i // 200]).shape == (4000, 3)
    crossed = np.c_[i % 3, i % 200, i // 200]
    with pytest.raises(ValueError, match="sample_axis=0"):
        cs.Ensemble(crossed)
    assert cs.Ensemble(crossed, sample_axis=0).shape == (4000, 3)
